using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Bodyc;
using static Check;

static class Tests
{
    static int Main(string[] arguments)
    {
        if (arguments[0] == "layouts")
        {
            Layouts.Print();
            return 0;
        }
        using (var pack = Pack.Open(File.ReadAllBytes(arguments[0])))
        {
            ReadsAPack(pack, arguments[0]);
            RunsAndReplays(pack);
            PropsSleep(pack);
            RunsAtAnotherTickRate(pack);
            TurnsAVolumeAndBlocks(pack);
            MovesByADisplacementOverMud(pack);
            RidesATurntable(pack);
            LoadsALevel(pack);
            Networking.Run(pack);
            MirrorsToUnity(pack);
            EveryEntryPointSurvivesZeros(pack);
        }
        using (var puppets = Pack.Open(File.ReadAllBytes(arguments[1]))) PosesBones(puppets);
        return Report("C#");
    }

    static void ReadsAPack(Pack pack, string path)
    {
        Bodyc.TypeInfo captain;
        using (var reloader = Reloader.Open(path))
        {
            var other = reloader.Current();
            captain = other.Type("captain");
            Expect(reloader.Poll() == null && pack.Changes(other).Length == 0);
            other.Dispose();
            Expect(Thrown<ObjectDisposedException>(() => other.Info()) != null);
        }
        Expect(captain.Name == "captain" && captain.IsBody && Near(captain.Shape.Height, 1.8 * 1.2));
        Expect(pack.Body("captain").LedgeGuard && (double?)pack.Status("shrunk").Duration == 20);
        Expect(pack.Names("captain", NameList.Ancestors).SequenceEqual(new[] { "human", "soldier" }));
        Expect(pack.MaterialName("stone") == "stone" && pack.Materials().Contains("wood"));
        Expect(Near(pack.Type("frozen_pond").SurfaceGrip, 0.1) && pack.Body("thief").CrouchJump);
        var drops = pack.Values(Owner.Type("captain"), "drops");
        Expect(drops.Select(it => it.Text).SequenceEqual(new[] { "ammo_box", "gate_key" }));
        Expect(pack.Wears("captain", Id.None, new Id[] { "spider_curse" }).Wears == "spider");
        var buffs = new Id[] { "fortified", "bleeding" };
        Expect(pack.ModifiedBody("captain", buffs).Health == 160 * 2 - 10);
        Expect(pack.ValueAt(Owner.Type("captain"), buffs, new Id[] { "armor" }, ValueKind.Int).Integer == 5 + 3);
        var secondDamage = new Id[] { "warheads", 1, "damage" };
        Expect(pack.ValueAt(Owner.Record("weapon.launcher"), null, secondDamage, ValueKind.Int).Integer == 30);
        Expect(pack.Records().Count(record => record.Kind == "loot") == 2);
        // There are more than a list has room for at first.
        Expect(pack.Types().Length > 30 && pack.Types().All(id => Id.Of(pack.Type(id).Name) == id));
        var unknown = Thrown<BodycException>(() => pack.Type("鳥"));
        Expect(unknown.Code == Code.NotFound && unknown.Message == "the pack has no type `鳥`");
        Expect(Thrown<ArgumentException>(() => Pack.Load(path + "\0.old")) != null);
        Expect(Library.LoadedVersion == Library.Version);
    }

    static void RunsAndReplays(Pack pack)
    {
        using (var sim = Sim.New(pack, new Settings { Gravity = new Vec3(0, -10, 0) }))
        using (var other = Sim.New(pack))
        {
            sim.StartRecording();
            var hero = sim.Spawn("soldier", new Spawn { Position = Above }, new Differences { Scale = 2 });
            sim.Steer(hero, Steering.Keys(1, 0));
            for (int tick = 0; tick < 60; tick++) sim.Tick();
            var body = sim.Body(hero);
            Expect(Near(body.Position.Y, 2 - 10 / 2) && Near(body.Shape.Height, 3.6) && body.IsAlive && !body.IsGrounded);

            var ball = Convex.Sphere(body.Position + Above, 5);
            Hit[] hits = null;
            Expect(sim.Overlap(ball, Stops.Shots, ref hits) == 2);
            Expect(hits[0].Part == "head" && hits[0].Thing.Kind == Kind.Body);
            Expect(sim.Check(ball) && !sim.Check(ball, new Filter(Stops.Shots, hero)));
            Expect(sim.Overlap(ball, Stops.Bodies).Length == 0);
            Expect(Thrown<BodycException>(() => sim.Look(hero, double.NaN, 0)).Code == Code.BadValue);

            var filter = new Filter(Stops.Shots, hero);
            long garbage = 0;
            // The first round is for whatever the runtime makes once.
            for (int round = 0; round < 2; round++)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                sim.Steer(hero, Steering.Keys(0, 1));
                sim.Tick();
                sim.Ray(sim.Body(hero).Position, Above, filter);
                sim.Overlap(ball, filter, ref hits);
                garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Expect(garbage == 0);

            byte[] recording = sim.FinishRecording();
            using (var replay = Replay.Open(recording)) replay.Play(other);
            using (var replay = Replay.Open(recording)) Expect(!replay.PlayThrough(other).HasDiverged);
            Expect(other.Hash() == sim.Hash() && Stamp.Of(recording).Revision == Library.Revision);
            other.Remove(hero);
            other.Restore(sim.Snapshot());
            Expect(other.Things().Single() == hero);
            other.StepBody(hero, 0);
            Expect(other.Hash() != sim.Hash());
            other.RestoreBody(hero, sim.SaveBody(hero));
            Expect(other.Hash() == sim.Hash());
        }
    }

    static void RunsAtAnotherTickRate(Pack pack)
    {
        using (var sim = Sim.New(pack, new Settings { TickRate = 30 }))
        using (var usual = Sim.New(pack, new Settings()))
        {
            var barrel = sim.AddModel("barrel");
            sim.StartRecording();
            for (int frame = 0; frame < 100; frame++)
                for (uint ticks = sim.AdvanceClock(0.01); ticks > 0; ticks--) sim.Tick();
            Expect(Math.Abs(sim.Solid(barrel).Velocity.Y + 22.6) < 1e-6);
            using (var replay = Replay.Open(sim.FinishRecording())) Expect(replay.TickRate() == 30 && replay.Ticks() == 30);
            Expect(Thrown<BodycException>(() => usual.Restore(sim.Snapshot())).Code == Code.OtherTickRate);
        }
    }

    static void PropsSleep(Pack pack)
    {
        using (var sim = Sim.New(pack, new Settings { Sleep = true, HasGravity = true }))
        {
            var barrel = sim.AddModel("barrel");
            for (int tick = 0; tick < 60; tick++) sim.Tick();
            Expect(sim.Solid(barrel).IsAsleep);
            sim.Push(barrel, Above);
            Expect(!sim.Solid(barrel).IsAsleep);
        }
    }

    static void TurnsAVolumeAndBlocks(Pack pack)
    {
        using (var sim = Sim.New(pack, new Settings { HasGravity = true }))
        {
            var guard = sim.Spawn("shield_bearer", new Spawn());
            Expect(sim.Overlap(Convex.Sphere(default(Vec3), 1), Stops.Bodies).Single().Thing == guard);
            var portal = sim.AddPortal(new Aabb(new Vec3(5, 0, -9), new Vec3(6, 2, 9)), new Vec3(0, 50, 0));
            sim.SetPlace(portal, new Place { Position = new Vec3(5.5, 1, 0), Rotation = Quat.FromDegrees(0, 90, 0) });
            sim.Tick();
            Expect(Near(sim.Body(guard).Position.Y, 50));
        }
    }

    static void MovesByADisplacementOverMud(Pack pack)
    {
        using (var sim = Sim.New(pack))
        {
            var mud = sim.AddBox(new Aabb(new Vec3(-5, -1, -5), new Vec3(5, 0, 5)));
            sim.Tune(mud, new Tuning { SurfaceSpeed = 0.5 });
            var hero = sim.Spawn("soldier", new Spawn());
            sim.MoveBy(hero, new Vec3(0, 0, 2));
            sim.Tick();
            Expect(Near(sim.Body(hero).Position.Z, 2) && Near(sim.Body(hero).SpeedLimit, 2.5));
        }
    }

    static void RidesATurntable(Pack pack)
    {
        using (var sim = Sim.New(pack))
        {
            var box = new Aabb(new Vec3(-5, -1, -5), new Vec3(5, 0, 5));
            var deck = sim.AddBox(box, new Placement { Spin = new Vec3(0, 90, 0) });
            var hero = sim.Spawn("soldier", new Spawn { Position = new Vec3(0, 0, 3) });
            for (int tick = 0; tick < 60; tick++) sim.Tick();
            Expect(Near(sim.Body(hero).Position.X, 3) && Near(sim.Body(hero).Yaw, 90));
            sim.SetSpin(deck, new Vec3(0, 0, 0));
            sim.SetConveyor(deck, new Vec3(0, 0, -2));
            for (int tick = 0; tick < 60; tick++) sim.Tick();
            Expect(Near(sim.Body(hero).Position.X, 1) && sim.Touches(hero).Single().Thing == deck);
        }
    }

    static Vec3 Cross(Vec3 a, Vec3 b) => new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

    // The formula is the same on axes of either hand.
    static Vec3 Turn(Quat by, Vec3 it)
    {
        var axis = new Vec3(by.X, by.Y, by.Z);
        return it + Cross(axis, Cross(axis, it) + it * by.W) * 2;
    }

    static void LoadsALevel(Pack pack)
    {
        Expect(pack.Level("crypt").Layout == "levels/crypt.gltf" && pack.Markers("crypt").Length == 6);
        Expect(pack.Placements("crypt").Count(it => it.PlacedType == "crypt_wall_doorway") == 4);
        using (var sim = Sim.New(pack))
        {
            sim.LoadLevel("crypt");
            var hero = sim.Spawn("captain", new Spawn { Position = pack.Marker("crypt", "entrance").Position });
            Expect(sim.Body(hero).Ground.Thing == sim.LevelThing("crypt", "crypt_floor"));
            sim.UnloadLevel("crypt");
            Expect(sim.LoadedLevels().Length == 0 && sim.Things().Length == 1);
        }
    }

    static void MirrorsToUnity(Pack pack)
    {
        var (turn, point) = (Quat.FromDegrees(20, 50, 70), new Vec3(1, 2, 3));
        Expect(Near(Turn(UnityAxes.Rotation(turn), UnityAxes.Vector(point)), UnityAxes.Vector(Turn(turn, point))));
        var spin = new Vec3(4, 5, 7);
        Expect(Near(Cross(UnityAxes.Spin(spin), UnityAxes.Vector(point)), UnityAxes.Vector(Cross(spin, point))));
        var bounds = UnityAxes.Bounds(new Aabb(point, spin));
        Expect(bounds.Min.X == -4 && bounds.Max.X == -1 && bounds.Max.Z == 7 && UnityAxes.Rotation(new Quat()).W == 1);
        var capsule = UnityAxes.Shape(Convex.Capsule(point, spin, 9));
        Expect(capsule.Start.X == -1 && capsule.End.X == -4 && capsule.Radius == 9);
        var answer = UnityAxes.Answer(new Answer { Point = point, Normal = spin, FaceNormal = spin, Velocity = point });
        Expect(answer.Point.X + answer.Normal.X + answer.FaceNormal.X + answer.Velocity.X == -10);
        Vec3[] corners = { point, spin, Above };
        Func<Vec3[], Corners, Vec3> front = (at, it) => Cross(at[it.B] - at[it.A], at[it.C] - at[it.A]);
        var triangle = new Corners { A = 0, B = 1, C = 2 };
        var mirrored = front(Array.ConvertAll(corners, UnityAxes.Vector), UnityAxes.Triangle(triangle));
        Expect(Near(mirrored, UnityAxes.Vector(front(corners, triangle))));

        // In Unity, a yaw of 90 faces +X, whose right is -Z, and a pitch of 30 looks down by a half.
        using (var sim = Sim.New(pack, host: new Floor()))
        {
            var hero = sim.Spawn("soldier", new Spawn { Yaw = UnityAxes.Yaw(90), Pitch = UnityAxes.Pitch(30) });
            sim.Steer(hero, Steering.Keys(0.8, 0.6));
            sim.Tick();
            Expect(Near(UnityAxes.Vector(sim.Body(hero).Velocity), new Vec3(4, 0, -3)));
            sim.FireRope(hero);
            double eyes = sim.Body(hero).HookPosition.Y;
            sim.Tick();
            Expect(Near(sim.Body(hero).HookPosition.Y - eyes, -60 * Library.Tick / 2));
        }
    }

    static void PosesBones(Pack pack)
    {
        var bones = pack.Bones("puppet");
        Expect(bones.Select(it => it.Name).OrderBy(it => it).SequenceEqual(new[] { "neck", "shoulder" }));
        Expect(pack.PartBone("puppet", default(Id), 1).Node == 1 && pack.Parts("puppet", default(Id))[0].Bone == "shoulder");
        using (var sim = Sim.New(pack))
        {
            // The giant is twice the puppet's size, and takes the same poses.
            var body = sim.Spawn("giant", new Spawn());
            var raised = new Place { Position = new Vec3(5, 1.4, 0) };
            sim.PoseBones(body, bones.Select(it => it.Name == "shoulder" ? raised : it.Place).ToArray());
            var shots = new Filter { Stops = Stops.Shots };
            Expect(Near(sim.Ray(new Vec3(10, 9, 0), new Vec3(10, 0, 0), shots).Point.Y, 4));
            Expect(Near(sim.BonePlace(body, "shoulder").Position, new Vec3(10, 2.8, 0)));
            Expect(Thrown<BodycException>(() => sim.PoseBones(body, new[] { raised })).Code == Code.BadValue);
            sim.PoseBones(body, null);
            Expect(Near(sim.BonePlace(body, "shoulder").Position, new Vec3(0.4, 2.8, 0)));
        }
    }

    static object Zero(Type type, IEnumerable<SafeHandle> handles) =>
        type.IsPointer ? IntPtr.Zero : handles.FirstOrDefault(type.IsInstanceOfType) ?? Activator.CreateInstance(type);

    /// <summary>Calls every function with null pointers and zeros, on live handles and then on stale ones.</summary>
    static void EveryEntryPointSurvivesZeros(Pack pack)
    {
        var sim = Sim.New(pack);
        var live = new SafeHandle[] { pack, sim };
        var stale = new SafeHandle[]
        {
            new Pack((IntPtr)1), new Sim((IntPtr)1), new Reloader((IntPtr)1), new Replay((IntPtr)1), new TriMesh((IntPtr)1),
            new Checkpoint((IntPtr)1),
        };
        var methods = typeof(Native).GetMethods(BindingFlags.Static | BindingFlags.NonPublic);
        Expect(methods.Length > 100);
        foreach (var method in methods.Where(it => it.ReturnType == typeof(Code)))
        {
            var types = method.GetParameters().Select(it => it.ParameterType).ToArray();
            Func<IEnumerable<SafeHandle>, Code> call = handles =>
                (Code)method.Invoke(null, types.Select(type => Zero(type, handles)).ToArray());
            var (withLive, withStale) = (call(live.Concat(stale)), call(stale));
            bool needsNothing = Regex.IsMatch(method.Name, "_(tick|start_recording|reload|free)$");
            bool isRefused = withStale == Code.StaleHandle || withStale == Code.BadPointer;
            bool isFine = withLive != Code.Internal && (withLive == Code.Ok) == needsNothing
                && (isRefused || !types[0].IsSubclassOf(typeof(SafeHandle)));
            if (!isFine) Console.Error.WriteLine($"{method.Name}: {withLive}, {withStale}");
            Expect(isFine);
        }
        sim.Dispose();
    }
}
