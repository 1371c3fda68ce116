using System;

namespace Bodyc
{
    /// <summary>What a query sees. The default is everything.</summary>
    public struct Filter
    {
        /// <summary>It sees only what stops all of these. Bodies and corpses stop only shots and sight.</summary>
        public Stops Stops;
        /// <summary>It sees only what is in some layer besides these.</summary>
        public uint HiddenLayers;
        /// <summary>It does not see these. It may be null.</summary>
        public Thing[] Ignored;

        /// <summary>What stops all of <paramref name="stops"/>, but for some things.</summary>
        public Filter(Stops stops, params Thing[] ignored)
        {
            Stops = stops;
            HiddenLayers = 0;
            Ignored = ignored;
        }

        public static implicit operator Filter(Stops stops) => new Filter { Stops = stops };

        internal unsafe RawFilter Raw(Thing* ignored) => new RawFilter
        {
            size = (ulong)sizeof(RawFilter),
            stops = Stops,
            hiddenLayers = HiddenLayers,
            ignored = ignored,
            ignoredCount = Calls.Length(Ignored),
        };
    }

    public partial struct Hit
    {
        /// <summary>Whether anything was hit.</summary>
        public bool IsHit => Thing != Thing.None;
    }

    public sealed unsafe partial class Sim
    {
        /// <summary>The first thing on a line. One that starts inside something hits it at once.</summary>
        public Hit Ray(Vec3 from, Vec3 to, Filter filter = default(Filter))
        {
            var hit = new Hit { size = (ulong)sizeof(Hit) };
            fixed (Thing* ignored = filter.Ignored)
            {
                var raw = filter.Raw(ignored);
                Calls.Check(Native.bodyc_sim_ray(this, from, to, &raw, &hit));
            }
            return hit;
        }

        /// <summary>The first thing that a shape hits as it moves. One that starts in overlap gives the depth.</summary>
        public Hit Cast(Convex shape, Vec3 direction, double distance, Filter filter = default(Filter))
        {
            var hit = new Hit { size = (ulong)sizeof(Hit) };
            fixed (Thing* ignored = filter.Ignored)
            {
                var raw = filter.Raw(ignored);
                Calls.Check(Native.bodyc_sim_cast(this, &shape, direction, distance, &raw, &hit));
            }
            return hit;
        }

        /// <summary>All that a shape overlaps, in order of thing, part and triangle.</summary>
        public Hit[] Overlap(Convex shape, Filter filter = default(Filter))
        {
            Hit[] hits = null;
            int count = Overlap(shape, filter, ref hits);
            Array.Resize(ref hits, count);
            return hits;
        }

        /// <summary>The same, into an array that is replaced if it is too small. It returns the count.</summary>
        public int Overlap(Convex shape, Filter filter, ref Hit[] hits)
        {
            for (var count = UIntPtr.Zero; ;)
            {
                Calls.Reserve(ref hits, count);
                fixed (Thing* ignored = filter.Ignored)
                fixed (Hit* first = hits)
                {
                    var raw = filter.Raw(ignored);
                    first->size = (ulong)sizeof(Hit);
                    var code = Native.bodyc_sim_overlap(this, &shape, &raw, first, (UIntPtr)hits.Length, &count);
                    if (Calls.Fits(code)) return (int)count;
                }
            }
        }

        /// <summary>Whether a shape overlaps anything. Touching is not overlapping.</summary>
        public bool Check(Convex shape, Filter filter = default(Filter))
        {
            uint overlaps;
            fixed (Thing* ignored = filter.Ignored)
            {
                var raw = filter.Raw(ignored);
                Calls.Check(Native.bodyc_sim_check(this, &shape, &raw, &overlaps));
            }
            return overlaps != 0;
        }

        /// <summary>
        /// As <see cref="Ray"/>, against bodies as a checkpoint has them, and solids and props as they are now. Each body is
        /// <paramref name="fraction"/> of the way through the tick before the checkpoint, so 1 is the checkpoint itself.
        /// </summary>
        public Hit RayAt(Checkpoint checkpoint, double fraction, Vec3 from, Vec3 to, Filter filter = default(Filter))
        {
            var hit = new Hit { size = (ulong)sizeof(Hit) };
            fixed (Thing* ignored = filter.Ignored)
            {
                var raw = filter.Raw(ignored);
                Calls.Check(Native.bodyc_sim_ray_at(this, checkpoint, fraction, from, to, &raw, &hit));
            }
            return hit;
        }

        /// <summary>As <see cref="Cast"/>, against the bodies that <see cref="RayAt"/> sees.</summary>
        public Hit CastAt(
            Checkpoint checkpoint, double fraction, Convex shape, Vec3 direction, double distance, Filter filter = default(Filter))
        {
            var hit = new Hit { size = (ulong)sizeof(Hit) };
            fixed (Thing* ignored = filter.Ignored)
            {
                var raw = filter.Raw(ignored);
                Calls.Check(Native.bodyc_sim_cast_at(this, checkpoint, fraction, &shape, direction, distance, &raw, &hit));
            }
            return hit;
        }

        /// <summary>
        /// All that a shape overlaps, with the bodies that <see cref="RayAt"/> sees. The array is replaced if it is too small.
        /// It returns the count.
        /// </summary>
        public int OverlapAt(Checkpoint checkpoint, double fraction, Convex shape, Filter filter, ref Hit[] hits)
        {
            for (var count = UIntPtr.Zero; ;)
            {
                Calls.Reserve(ref hits, count);
                fixed (Thing* ignored = filter.Ignored)
                fixed (Hit* first = hits)
                {
                    var raw = filter.Raw(ignored);
                    first->size = (ulong)sizeof(Hit);
                    var code = Native.bodyc_sim_overlap_at(
                        this, checkpoint, fraction, &shape, &raw, first, (UIntPtr)hits.Length, &count);
                    if (Calls.Fits(code)) return (int)count;
                }
            }
        }
    }
}
