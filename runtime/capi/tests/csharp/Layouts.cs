using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Bodyc;

/// <summary>Writes where the runtime puts each field, as C that compiles only if the header agrees.</summary>
static class Layouts
{
    internal static void Print()
    {
        Console.WriteLine("#include \"bodyc.h\"");
        var shared = typeof(Sim).Assembly.GetTypes().Where(type => type.Namespace == "Bodyc" && type.IsValueType);
        foreach (var type in shared.Where(type => !type.IsEnum && !type.IsNested && type != typeof(Filter)))
        {
            string name = "Bodyc" + Regex.Replace(type.Name, "^Raw", "");
            Console.WriteLine($"_Static_assert(sizeof({name}) == {Marshal.SizeOf(type)}, \"{name}\");");
            foreach (var field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            {
                string member = Regex.Replace(field.Name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
                if (member == "bits") continue;
                long offset = (long)Marshal.OffsetOf(type, field.Name);
                Console.WriteLine($"_Static_assert(offsetof({name}, {member}) == {offset}, \"{name}.{member}\");");
            }
        }
    }
}
