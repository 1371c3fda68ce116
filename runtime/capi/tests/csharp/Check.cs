using System;
using System.Runtime.CompilerServices;
using Bodyc;

static class Check
{
    internal static readonly Vec3 Above = new Vec3(0, 2, 0), Under = new Vec3(0, -2, 0);
    static int checks, failures;

    internal static void Expect(bool isTrue, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        checks++;
        if (isTrue) return;
        failures++;
        Console.Error.WriteLine($"{file}:{line}: failed");
    }

    internal static bool Near(double found, double wanted) => Math.Abs(found - wanted) < 1e-4;

    internal static bool Near(Vec3 found, Vec3 wanted) => Near((found - wanted).Length, 0);

    internal static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); } catch (T thrown) { return thrown; }
        return null;
    }

    /// <summary>Says how it went, and returns the exit code.</summary>
    internal static int Report(string subject)
    {
        Console.WriteLine($"{subject}: {checks} checks, {failures} failed");
        return failures == 0 ? 0 : 1;
    }
}
