// The captain walks through a gate and up a step, and is shot at. docs/engines.md says how to build it.

using System;
using Bodyc;

static class Shrine
{
    static int Main(string[] arguments)
    {
        if (arguments.Length != 1)
        {
            Console.Error.WriteLine("usage: Shrine PACK");
            return 1;
        }
        using (var pack = Pack.Load(arguments[0]))
        using (var sim = Sim.New(pack))
        {
            Say($"armor {pack.Value(Owner.Type("captain"), "armor", ValueKind.Int).Integer}");

            sim.AddBox(new Aabb(new Vec3(-20, -1, -20), new Vec3(20, 0, 20)));
            sim.AddBox(new Aabb(new Vec3(-3, 0, 8), new Vec3(3, 0.25, 14)));
            sim.AddModel("torii", new Placement { Position = new Vec3(0, 0, 5) });
            sim.AddModel("crate", new Placement { Position = new Vec3(6, 2, 0), Yaw = 30 });
            var hero = sim.Spawn("captain", new Spawn { Position = new Vec3(0, 0, 0) });
            sim.Steer(hero, Steering.Toward(new Vec3(0, 0, 1)));

            for (int tick = 1; tick <= 120; tick++)
            {
                sim.Tick();
                foreach (var happened in sim.Events())
                {
                    if (happened.Kind == EventKind.Landed) Say($"tick {tick}: something lands at {happened.Amount:F1} m/s");
                }
            }

            var feet = sim.Body(hero).Position;
            Say($"the captain is {feet.Z:F2} m along and {feet.Y:F3} m up");
            var aim = feet + new Vec3(0, 2, 0);
            var hit = sim.Ray(aim + new Vec3(10, 0, 0), aim, Stops.Shots);
            if (hit.Part == "head") Say($"a head shot, for {hit.Multiplier:F0} times the damage");
            Say($"hash {sim.Hash():x16}");
        }
        return 0;
    }

    static void Say(FormattableString line) => Console.WriteLine(FormattableString.Invariant(line));
}
