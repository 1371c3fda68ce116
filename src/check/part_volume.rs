//! The convex volume of a part, with the containment test that the rules about parts use.

use parry3d::math::{Pose, Rot3, Vec3};
use parry3d::shape::{Ball, Capsule, ConvexPolyhedron, Cuboid, Cylinder, Shape};

use super::bounds_index::{Bounds, contains};
use crate::language::solids::ShapeKind;
use crate::mesh::{Collider, ColliderKind, Transform};
use crate::resolve::{Part, PartGeometry, SizedSolid, quaternion};

type Vector = [f64; 3];

/// Surfaces count as touching when their distance is under this fraction of the largest coordinate. The
/// tolerance is needed because parry works in single precision.
const TOUCH_TOLERANCE: f64 = 1e-5;
/// Hulls are not compared if the product of their numbers of points is over this.
const MAX_WORK: usize = 1 << 16;
/// A cylinder's rim is tested at this many points.
const RIM_POINTS: u32 = 32;
/// The faces of a ramp whose corners are in the order of [`corners`].
const RAMP_FACES: [[u32; 3]; 8] =
    [[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4], [0, 4, 5], [0, 5, 1], [0, 2, 4], [1, 5, 3]];

pub struct PartVolume<'a> {
    form: VolumeForm<'a>,
    bounds: Bounds,
}

enum VolumeForm<'a> {
    Solid { kind: ShapeKind, half: Vector, centre: Vector, rotation: [f64; 4] },
    Node { collider: &'a Collider, moved: Transform, scale: f64 },
}

impl<'a> PartVolume<'a> {
    pub fn of(part: &Part<'a>, mesh_scale: f64) -> PartVolume<'a> {
        match part.form {
            PartGeometry::Solid(solid) => PartVolume::solid(&solid, part.at, part.rotation),
            PartGeometry::Node(collider) => {
                let moved = part.moved.as_ref().map_or(Transform::IDENTITY, |moved| moved.transform);
                let corners = [collider.min.into(), collider.max.into()];
                let corners = part.moved.as_ref().map_or(corners, |moved| moved.bounds(collider));
                let bounds = corners.map(|corner| (corner * mesh_scale).0).into();
                PartVolume { form: VolumeForm::Node { collider, moved, scale: mesh_scale }, bounds }
            }
        }
    }

    pub fn solid(solid: &SizedSolid<'_>, centre: Vector, rotation: Vector) -> PartVolume<'a> {
        let rotation @ [x, y, z, w] = quaternion(rotation);
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let half = solid.size.map(|size| size / 2.0);
        let half_extent = |axis: usize| {
            let [x, y, z] = [axes[0][axis].abs(), axes[1][axis].abs(), axes[2][axis].abs()];
            match solid.kind {
                ShapeKind::Sphere | ShapeKind::Capsule => half[0] + (half[1] - half[0]) * y,
                ShapeKind::Cylinder => half[0] * (x * x + z * z).sqrt() + half[1] * y,
                ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => {
                    half[0] * x + half[1] * y + half[2] * z
                }
            }
        };
        let extents = [half_extent(0), half_extent(1), half_extent(2)];
        let corner = |sign: f64| std::array::from_fn(|axis| centre[axis] + sign * extents[axis]);
        PartVolume {
            form: VolumeForm::Solid { kind: solid.kind, half, centre, rotation },
            bounds: (corner(-1.0), corner(1.0)),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its bounds, grown by the distance at which surfaces count as touching. It encloses nothing that sticks out of them.
    pub fn loose_bounds(&self) -> Bounds {
        let (min, max) = self.bounds;
        let tolerance = self.tolerance();
        (min.map(|side| side - tolerance), max.map(|side| side + tolerance))
    }

    fn tolerance(&self) -> f64 {
        let (min, max) = self.bounds;
        TOUCH_TOLERANCE * min.into_iter().chain(max).map(f64::abs).fold(0.0, f64::max)
    }

    /// Whether `other` lies wholly inside this volume. Every volume is convex, so it is enough to test the
    /// other's extreme points.
    pub fn encloses(&self, other: &PartVolume<'_>) -> bool {
        if !contains(self.loose_bounds(), other.bounds) {
            return false;
        }
        let tolerance = self.tolerance();
        let (points, radius) = other.core_points();
        if let VolumeForm::Node { collider, .. } = self.form
            && collider.points.len() * points.len() > MAX_WORK
        {
            return false;
        }
        // Unless the shape counts as solid, parry gives a point inside it a negative distance.
        let is_inside = |shape: &dyn Shape, point| {
            f64::from(shape.distance_to_point(&self.pose(), point, radius == 0.0) + radius) <= tolerance
        };
        self.shape().is_some_and(|shape| points.into_iter().all(|point| is_inside(&*shape, point)))
    }

    /// Returns the volume as a parry shape in local space, or `None` for a walk surface, which has no inside.
    fn shape(&self) -> Option<Box<dyn Shape>> {
        let polyhedron = |points, faces| ConvexPolyhedron::from_convex_mesh(points, faces);
        let (kind, half) = match self.form {
            VolumeForm::Node { collider, .. } if collider.kind == ColliderKind::Walk => return None,
            VolumeForm::Node { collider, .. } => {
                return Some(Box::new(polyhedron(self.core_points().0, &collider.triangles)?));
            }
            VolumeForm::Solid { kind, half, .. } => (kind, to_f32(half)),
        };
        Some(match kind {
            ShapeKind::Sphere => Box::new(Ball::new(half.x)),
            ShapeKind::Capsule => Box::new(Capsule::new_y(half.y - half.x, half.x)),
            ShapeKind::Cylinder => Box::new(Cylinder::new(half.y, half.x)),
            ShapeKind::Box => Box::new(Cuboid::new(half)),
            ShapeKind::Ramp | ShapeKind::Stairs => Box::new(polyhedron(corners(kind, half), &RAMP_FACES)?),
        })
    }

    fn pose(&self) -> Pose {
        match self.form {
            VolumeForm::Solid { centre, rotation, .. } => {
                Pose::from_parts(to_f32(centre), Rot3::from_array(rotation.map(|component| component as f32)))
            }
            VolumeForm::Node { .. } => Pose::IDENTITY,
        }
    }

    /// Returns points and a radius, such that the points' convex hull grown by the radius is the volume. The
    /// points are in the space of the type that owns the part.
    fn core_points(&self) -> (Vec<Vec3>, f32) {
        let (kind, half) = match self.form {
            VolumeForm::Node { collider, moved, scale } => {
                let placed = |&point: &[f32; 3]| to_f32(moved.point(point.into()).0) * scale as f32;
                return (collider.points.iter().map(placed).collect(), 0.0);
            }
            VolumeForm::Solid { kind, half, .. } => (kind, to_f32(half)),
        };
        let (local, radius) = match kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                (vec![Vec3::Y * (half.x - half.y), Vec3::Y * (half.y - half.x)], half.x)
            }
            ShapeKind::Cylinder => {
                let rim = (0..RIM_POINTS)
                    .map(|step| libm::sincosf(std::f32::consts::TAU * step as f32 / RIM_POINTS as f32));
                (
                    rim.flat_map(|(sin, cos)| [-1.0, 1.0].map(|end| half * Vec3::new(cos, end, sin)))
                        .collect(),
                    0.0,
                )
            }
            ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => (corners(kind, half), 0.0),
        };
        (local.into_iter().map(|point| self.pose() * point).collect(), radius)
    }
}

/// Returns the corners of a box, or of the ramp inside it. X changes fastest, then Y, then Z.
fn corners(kind: ShapeKind, half: Vec3) -> Vec<Vec3> {
    let signs =
        (0..8).map(|corner: u32| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 })));
    signs.filter(|sign| kind == ShapeKind::Box || sign.y <= sign.z).map(|sign| sign * half).collect()
}

fn to_f32(vector: Vector) -> Vec3 {
    vector.map(|component| component as f32).into()
}
