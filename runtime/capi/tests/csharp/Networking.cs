using System.Linq;
using Bodyc;
using static Check;

/// <summary>Rollback, lag compensation, saves and bookkeeping. A soldier walks at 5 m/s.</summary>
static class Networking
{
    internal static void Run(Pack pack)
    {
        RollsBackAndShootsThePast(pack);
        LoadsASave(pack);
        KeepsBooks(pack);
    }

    static Sim OnFloor(Pack pack)
    {
        var sim = Sim.New(pack);
        sim.AddBox(new Aabb { Min = new Vec3(-99, -1, -99), Max = new Vec3(99, 0, 99) });
        return sim;
    }

    static Thing Runner(Sim sim)
    {
        var hero = sim.Spawn("soldier", new Spawn());
        sim.Steer(hero, new Steering { Vector = new Vec3(1, 0, 0) });
        return hero;
    }

    static SimEvent[] Tick(Sim sim, int ticks) =>
        Enumerable.Range(0, ticks).SelectMany(_ => { sim.Tick(); return sim.Events(); }).ToArray();

    static void RollsBackAndShootsThePast(Pack pack)
    {
        using (var sim = OnFloor(pack))
        using (var past = Checkpoint.New())
        {
            var hero = Runner(sim);
            Tick(sim, 60);
            sim.SaveCheckpoint(past);
            var packet = sim.SaveBody(hero);
            Tick(sim, 30);
            var (hash, end) = (sim.Hash(), sim.SaveBody(hero));

            var (from, to) = (new Vec3(5, 1, -3), new Vec3(5, 1, 3));
            Expect(!sim.Ray(from, to).IsHit && sim.RayAt(past, 1, from, to).Thing == hero);
            Expect(sim.CastAt(past, 1, Convex.Sphere(from, 0.1), to - from, 6).Thing == hero);
            Hit[] hits = null;
            Expect(sim.OverlapAt(past, 1, Convex.Sphere(new Vec3(5, 1, 0), 0.1), Stops.Shots, ref hits) > 0);
            Expect(hits[0].Thing == hero && (double?)past.Ticks() == 60);

            sim.RestoreBody(hero, packet);
            for (ulong tick = 60; tick < 90; tick++) sim.StepBody(hero, tick);
            Expect(sim.SaveBody(hero).SequenceEqual(end));

            sim.SetUserData(hero, 8);
            sim.RestoreCheckpoint(past);
            Tick(sim, 30);
            Expect(sim.Hash() == hash && sim.UserData(hero) == 0);
        }
    }

    static void LoadsASave(Pack pack)
    {
        using (var old = OnFloor(pack))
        using (var patched = OnFloor(pack))
        {
            var hero = Runner(old);
            var gate = old.AddModel("torii");
            patched.LoadSave(old.Snapshot());
            var leftOut = patched.LeftOut().Single();
            Expect(leftOut.Thing == gate && leftOut.Name == "torii" && leftOut.Reason == Omission.NotInLevel);
            Expect(patched.Body(hero).IsAlive && patched.NewHandles().Length == 0);
        }
    }

    static void KeepsBooks(Pack pack)
    {
        using (var sim = OnFloor(pack))
        {
            var hero = Runner(sim);
            var zone = sim.AddTrigger(new Aabb { Min = new Vec3(2, 0, -1), Max = new Vec3(4, 2, 1) });
            Expect(Tick(sim, 30).Single(it => it.Kind == EventKind.TriggerEntered).Other == zone);
            Expect(sim.TriggerOverlaps().Single().Visitor == hero && sim.Volume(zone).Kind == VolumeKind.Trigger);
            sim.SetUserData(hero, 7);
            sim.DamageBy(hero, 1000, zone, "head");
            var events = Tick(sim, 1);
            var killed = events.Single(it => it.Kind == EventKind.Killed);
            Expect(killed.Other == zone && killed.Id == "head" && killed.UserData == 7);
            Expect(events.Last().Kind == EventKind.TriggerExited);
        }
    }
}
