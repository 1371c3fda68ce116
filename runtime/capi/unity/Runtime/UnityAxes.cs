namespace Bodyc
{
    /// <summary>
    /// Between bodyc's right-handed axes and Unity's left-handed ones, by mirroring X. Each method is its own
    /// inverse, so it serves in both directions. Everything else in this package is on bodyc's axes.
    /// </summary>
    public static class UnityAxes
    {
        /// <summary>A position, direction, normal or velocity. Sizes stay as they are.</summary>
        public static Vec3 Vector(Vec3 it) => new Vec3(0 - it.X, it.Y, it.Z);

        /// <summary>A rotation. All zeros, which bodyc takes for no turn, becomes the identity.</summary>
        public static Quat Rotation(Quat it)
        {
            bool isUnset = it.X == 0 && it.Y == 0 && it.Z == 0 && it.W == 0;
            return new Quat { X = it.X, Y = 0 - it.Y, Z = 0 - it.Z, W = isUnset ? 1 : it.W };
        }

        /// <summary>An axis times a rate of turn.</summary>
        public static Vec3 Spin(Vec3 it) => new Vec3(it.X, 0 - it.Y, 0 - it.Z);

        /// <summary>A body's yaw, and Unity's Euler angle about Y.</summary>
        public static double Yaw(double degrees) => 0 - degrees;

        /// <summary>A body's pitch, which rises, and Unity's Euler angle about X, which dips.</summary>
        public static double Pitch(double degrees) => 0 - degrees;

        /// <summary>A position and a rotation.</summary>
        public static Place Place(Place it) =>
            new Place { Position = Vector(it.Position), Rotation = Rotation(it.Rotation) };

        /// <summary>An axis-aligned box, whose least X becomes its greatest.</summary>
        public static Aabb Bounds(Aabb it) =>
            new Aabb(new Vec3(0 - it.Max.X, it.Min.Y, it.Min.Z), new Vec3(0 - it.Min.X, it.Max.Y, it.Max.Z));

        /// <summary>A triangle of mirrored points, so that it keeps its front.</summary>
        public static Corners Triangle(Corners it) => new Corners { A = it.A, B = it.C, C = it.B };

        /// <summary>The shape of a query or a question.</summary>
        public static Convex Shape(Convex it)
        {
            it.Centre = Vector(it.Centre);
            it.Rotation = Rotation(it.Rotation);
            it.Start = Vector(it.Start);
            it.End = Vector(it.End);
            return it;
        }

        /// <summary>A host's answer.</summary>
        public static Answer Answer(Answer it)
        {
            it.Point = Vector(it.Point);
            it.Normal = Vector(it.Normal);
            it.FaceNormal = Vector(it.FaceNormal);
            it.Velocity = Vector(it.Velocity);
            return it;
        }
    }
}
