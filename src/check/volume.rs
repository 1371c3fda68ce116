//! The space that a part takes up, for the rules that compare parts.

use crate::language::solids::ShapeKind;
use crate::mesh::{Collider, ColliderKind};
use crate::resolve::{Form, Part, Solid, quaternion};

type Vector = [f64; 3];

/// Surfaces this close count as touching.
const TOUCH: f64 = 1e-6;
/// Hulls with more points times planes than this are not compared.
const MAX_WORK: usize = 1 << 16;
/// A cylinder's rim is tested at this many points.
const RIM: u32 = 32;

pub struct Volume<'a> {
    form: Space<'a>,
    bounds: (Vector, Vector),
}

enum Space<'a> {
    /// `axes` are its own X, Y and Z in its owner's space.
    Solid {
        kind: ShapeKind,
        half: Vector,
        centre: Vector,
        axes: [Vector; 3],
    },
    Node(&'a Collider),
}

impl<'a> Volume<'a> {
    pub fn of(part: &Part<'a>) -> Volume<'a> {
        match part.form {
            Form::Solid(solid) => Volume::solid(&solid, part.at, part.rotation),
            Form::Node(_, node) => {
                Volume { form: Space::Node(node), bounds: (node.min.map(f64::from), node.max.map(f64::from)) }
            }
        }
    }

    pub fn solid(solid: &Solid<'_>, centre: Vector, rotation: Vector) -> Volume<'a> {
        let [x, y, z, w] = quaternion(rotation);
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let half = solid.size.map(|size| size / 2.0);
        let reach = |axis: usize| {
            let [x, y, z] = axes.map(|own| own[axis].abs());
            match solid.kind {
                ShapeKind::Sphere | ShapeKind::Capsule => half[0] + (half[1] - half[0]) * y,
                ShapeKind::Cylinder => half[0] * (x * x + z * z).sqrt() + half[1] * y,
                ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Stairs => dot(half, [x, y, z]),
            }
        };
        let corner = |sign: f64| std::array::from_fn(|axis| centre[axis] + sign * reach(axis));
        Volume {
            form: Space::Solid { kind: solid.kind, half, centre, axes },
            bounds: (corner(-1.0), corner(1.0)),
        }
    }

    pub fn bounds(&self) -> (Vector, Vector) {
        self.bounds
    }

    /// Everything here is convex, so it is enough to look at the other's extreme points.
    pub fn encloses(&self, other: &Volume<'_>) -> bool {
        let ((min, max), (inner_min, inner_max)) = (self.bounds, other.bounds);
        if (0..3).any(|axis| inner_min[axis] < min[axis] - TOUCH || inner_max[axis] > max[axis] + TOUCH) {
            return false;
        }
        let (points, radius) = other.skeleton();
        let is_cheap = !matches!(self.form, Space::Node(node) if node.planes.len() * points.len() > MAX_WORK);
        is_cheap && points.into_iter().all(|point| self.distance(point) + radius <= TOUCH)
    }

    /// Points whose hull, grown by the radius, is the volume.
    fn skeleton(&self) -> (Vec<Vector>, f64) {
        let (kind, [x, y, z], centre, axes) = match self.form {
            Space::Node(node) => {
                return (node.points.iter().map(|point| point.map(f64::from)).collect(), 0.0);
            }
            Space::Solid { kind, half, centre, axes } => (kind, half, centre, axes),
        };
        let signs =
            || (0..8).map(|corner: u32| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let (own, radius): (Vec<Vector>, f64) = match kind {
            ShapeKind::Sphere | ShapeKind::Capsule => (vec![[0.0, x - y, 0.0], [0.0, y - x, 0.0]], x),
            ShapeKind::Cylinder => {
                let rim = (0..RIM)
                    .map(|step| libm::sincos(std::f64::consts::TAU * f64::from(step) / f64::from(RIM)));
                (rim.flat_map(|(sin, cos)| [-y, y].map(|end| [x * cos, end, x * sin])).collect(), 0.0)
            }
            _ => {
                let corners = signs().filter(|sign| kind == ShapeKind::Box || sign[1] <= sign[2]);
                (corners.map(|sign| [x * sign[0], y * sign[1], z * sign[2]]).collect(), 0.0)
            }
        };
        let place =
            |point: Vector| std::array::from_fn(|axis| centre[axis] + dot(point, axes.map(|own| own[axis])));
        (own.into_iter().map(place).collect(), radius)
    }

    /// Negative inside, where it is exact.
    fn distance(&self, point: Vector) -> f64 {
        let (kind, half, centre, axes) = match self.form {
            Space::Node(node) if node.kind == ColliderKind::Walk => return f64::INFINITY,
            Space::Node(node) => {
                let height = |plane: &[f32; 4]| {
                    let [x, y, z, distance] = plane.map(f64::from);
                    dot([x, y, z], point) - distance
                };
                return node.planes.iter().map(height).fold(f64::NEG_INFINITY, f64::max);
            }
            Space::Solid { kind, half, centre, axes } => (kind, half, centre, axes),
        };
        let [x, y, z] = axes.map(|axis| dot(axis, point) - dot(axis, centre));
        let in_box = (x.abs() - half[0]).max(y.abs() - half[1]).max(z.abs() - half[2]);
        match kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                let beyond = (y.abs() - (half[1] - half[0])).max(0.0);
                (x * x + beyond * beyond + z * z).sqrt() - half[0]
            }
            ShapeKind::Cylinder => ((x * x + z * z).sqrt() - half[0]).max(y.abs() - half[1]),
            ShapeKind::Box => in_box,
            ShapeKind::Ramp | ShapeKind::Stairs => {
                in_box.max((y * half[2] - z * half[1]) / (half[1] * half[1] + half[2] * half[2]).sqrt())
            }
        }
    }
}

fn dot(one: Vector, other: Vector) -> f64 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}
