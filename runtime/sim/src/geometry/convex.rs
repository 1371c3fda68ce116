//! Convex solids in world space.

use std::hint::select_unpredictable;
use std::sync::Arc;

use bodyc_runtime::Shape;

use super::hull::Hull;
use super::primitive::Primitive;
use crate::math::{Bounds, Pose, Rotation, Vec3, clamp, is_size, max};

/// A convex solid at some place: the shape of a query, or a piece of a level.
///
/// A solid that is made from a size that is not positive, or a number that is not finite, hits nothing.
#[derive(Clone, Debug)]
pub struct Convex(pub(crate) Core);

#[derive(Clone, Debug)]
pub(crate) enum Core {
    Capsule(Capsule),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Triangle(Triangle),
    Hull { hull: Arc<Hull>, pose: Pose, scale: f64 },
}

/// Everything within `radius` of a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    pub pose: Pose,
    pub half: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub centre: Vec3,
    pub axis: Vec3,
    pub half_height: f64,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    /// A unit normal, on the side from which the corners run counter-clockwise.
    pub normal: Vec3,
}

/// The kind and measurements of a [`Convex`], from which a host engine or a renderer can make its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Form<'a> {
    /// Everything within `radius` of a segment. Equal ends make a sphere.
    Capsule {
        /// The centres of its two hemispheres.
        ends: [Vec3; 2],
        /// The radius, in metres.
        radius: f64,
    },
    /// A cylinder.
    Cylinder {
        /// The centres of its two caps.
        ends: [Vec3; 2],
        /// The radius, in metres.
        radius: f64,
    },
    /// A box.
    Box {
        /// The pose of its centre.
        pose: Pose,
        /// Its full extents.
        size: Vec3,
    },
    /// One triangle.
    Triangle([Vec3; 3]),
    /// A convex hull. Each point is multiplied by `scale`, then taken through `pose`.
    Hull {
        /// Its vertices.
        points: &'a [Vec3],
        /// Its surface, counter-clockwise from outside.
        triangles: &'a [[u32; 3]],
        /// The pose of its origin.
        pose: Pose,
        /// The multiplier for the points.
        scale: f64,
    },
}

impl Convex {
    /// A sphere.
    pub fn sphere(centre: impl Into<Vec3>, radius: f64) -> Convex {
        let centre = centre.into();
        Convex::capsule(centre, centre, radius)
    }

    /// A capsule, from the centres of its two hemispheres.
    #[inline]
    pub fn capsule(a: impl Into<Vec3>, b: impl Into<Vec3>, radius: f64) -> Convex {
        Convex(Core::Capsule(Capsule { ends: [a.into(), b.into()], radius }))
    }

    /// A cylinder, upright until it is turned about its centre.
    pub fn cylinder(centre: impl Into<Vec3>, height: f64, radius: f64, rotation: Rotation) -> Convex {
        let centre = centre.into();
        let axis = rotation.axes[1];
        Convex(Core::Cylinder(Cylinder { centre, axis, half_height: height / 2.0, radius }))
    }

    /// A box of this full `size`, turned about its centre.
    pub fn cuboid(centre: impl Into<Vec3>, size: impl Into<Vec3>, rotation: Rotation) -> Convex {
        Convex(Core::Cuboid(Cuboid { pose: Pose::new(centre, rotation), half: size.into() * 0.5 }))
    }

    /// One of a type's built-in solids, with the middle of its bounding box at `centre`.
    pub fn shape(shape: Shape, centre: impl Into<Vec3>, rotation: Rotation) -> Convex {
        Primitive::of(shape).at(centre.into(), &rotation)
    }

    pub(crate) fn filling(bounds: &Bounds) -> Convex {
        Convex::cuboid(bounds.centre(), bounds.max - bounds.min, Rotation::NONE)
    }

    /// Its kind and measurements.
    #[inline]
    pub fn form(&self) -> Form<'_> {
        match &self.0 {
            &Core::Capsule(Capsule { ends, radius }) => Form::Capsule { ends, radius },
            &Core::Cuboid(Cuboid { pose, half }) => Form::Box { pose, size: half * 2.0 },
            &Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
                Form::Cylinder { ends: [centre - axis * half_height, centre + axis * half_height], radius }
            }
            Core::Triangle(triangle) => Form::Triangle(triangle.corners),
            Core::Hull { hull, pose, scale } => {
                Form::Hull { points: &hull.points, triangles: &hull.triangles, pose: *pose, scale: *scale }
            }
        }
    }

    /// An axis-aligned box around it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match &self.0 {
            Core::Capsule(capsule) => Bounds::of_segment(capsule.ends).grown(capsule.radius),
            Core::Cuboid(Cuboid { pose, half }) => {
                Bounds::around(pose.position, pose.rotation.rotated_half_extents(*half))
            }
            Core::Cylinder(cylinder) => {
                let reach = |term: f64| {
                    term.abs() * cylinder.half_height + max(1.0 - term * term, 0.0).sqrt() * cylinder.radius
                };
                Bounds::around(cylinder.centre, cylinder.axis.map(reach))
            }
            Core::Triangle(triangle) => triangle.bounds(),
            Core::Hull { hull, pose, scale } => {
                Bounds::new(hull.bounds.min * *scale, hull.bounds.max * *scale).posed(pose)
            }
        }
    }

    /// The solid transformed from `pose`'s space to the world.
    pub fn posed(&self, pose: &Pose) -> Convex {
        self.transformed(1.0, |point| pose.apply(point), &pose.rotation)
    }

    /// The solid scaled about the origin.
    pub(crate) fn scaled(&self, scale: f64) -> Convex {
        self.transformed(scale, |point| point * scale, &Rotation::NONE)
    }

    #[inline]
    pub(crate) fn moved(&self, offset: Vec3) -> Convex {
        let mut moved = self.clone();
        match &mut moved.0 {
            Core::Capsule(capsule) => capsule.ends = capsule.ends.map(|end| end + offset),
            Core::Triangle(triangle) => triangle.corners = triangle.corners.map(|corner| corner + offset),
            Core::Cylinder(cylinder) => cylinder.centre += offset,
            Core::Cuboid(Cuboid { pose, .. }) | Core::Hull { pose, .. } => pose.position += offset,
        }
        moved
    }

    fn transformed(&self, factor: f64, transform_point: impl Fn(Vec3) -> Vec3, turn: &Rotation) -> Convex {
        let repose = |pose: &Pose| Pose::new(transform_point(pose.position), *turn * pose.rotation);
        Convex(match &self.0 {
            Core::Capsule(capsule) => Core::Capsule(Capsule {
                ends: capsule.ends.map(&transform_point),
                radius: capsule.radius * factor,
            }),
            Core::Cuboid(cuboid) => {
                Core::Cuboid(Cuboid { pose: repose(&cuboid.pose), half: cuboid.half * factor })
            }
            Core::Cylinder(cylinder) => Core::Cylinder(Cylinder {
                centre: transform_point(cylinder.centre),
                axis: turn.apply(cylinder.axis),
                half_height: cylinder.half_height * factor,
                radius: cylinder.radius * factor,
            }),
            Core::Triangle(triangle) => Core::Triangle(Triangle {
                corners: triangle.corners.map(&transform_point),
                normal: turn.apply(triangle.normal),
            }),
            Core::Hull { hull, pose, scale } => {
                Core::Hull { hull: hull.clone(), pose: repose(pose), scale: scale * factor }
            }
        })
    }

    /// How far the surface lies outside the core. This is zero for everything but a capsule.
    #[inline]
    pub(crate) fn rounding(&self) -> f64 {
        if let Core::Capsule(capsule) = &self.0 { capsule.radius } else { 0.0 }
    }

    /// A point of its core that is farthest along `direction`.
    #[inline(always)]
    pub(crate) fn support(&self, direction: Vec3) -> Vec3 {
        let side = |along: f64, half: f64| if along < 0.0 { -half } else { half };
        match &self.0 {
            Core::Capsule(capsule) => farthest(&capsule.ends, direction),
            Core::Cuboid(cuboid) => {
                cuboid.pose.apply(cuboid.pose.rotation.apply_inverse(direction).zip(cuboid.half, side))
            }
            Core::Cylinder(cylinder) => {
                // The axis is removed twice, because a direction along the axis leaves a rounding error that
                // can point anywhere.
                let outward = direction
                    .reject_from(cylinder.axis)
                    .unit()
                    .map(|outward| outward.reject_from(cylinder.axis));
                let cap = cylinder.centre
                    + cylinder.axis * side(direction.dot(cylinder.axis), cylinder.half_height);
                outward.map_or(cap, |outward| cap + outward * cylinder.radius)
            }
            Core::Triangle(triangle) => farthest(&triangle.corners, direction),
            Core::Hull { hull, pose, scale } => {
                pose.apply(hull.farthest(pose.rotation.apply_inverse(direction)) * *scale)
            }
        }
    }

    /// How far its core reaches from `origin` along `direction`, in multiples of that vector's length.
    #[inline(always)]
    pub(super) fn extent(&self, origin: Vec3, direction: Vec3) -> f64 {
        match &self.0 {
            Core::Hull { hull, pose, scale } => {
                (pose.position - origin).dot(direction)
                    + hull.extent(pose.rotation.apply_inverse(direction)) * scale
            }
            Core::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let along = |&corner: &Vec3| (corner - origin).dot(direction);
                max(max(along(a), along(b)), along(c))
            }
            _ => (self.support(direction) - origin).dot(direction),
        }
    }

    /// A first guess at the direction from it to an upright segment, with which a search can often stop at once.
    #[inline]
    pub(super) fn direction_to(&self, middle: Vec3, half_length: f64) -> Vec3 {
        let own_middle = self.middle();
        let point = middle.with_y(clamp(own_middle.y, middle.y - half_length, middle.y + half_length));
        let from_box = |pose: &Pose, min: Vec3, max: Vec3| {
            let local = pose.apply_inverse(point);
            pose.rotation.apply(local - local.max(min).min(max))
        };
        let outward = match &self.0 {
            Core::Cuboid(cuboid) => from_box(&cuboid.pose, -cuboid.half, cuboid.half),
            Core::Hull { hull, pose, scale } => {
                from_box(pose, hull.bounds.min * *scale, hull.bounds.max * *scale)
            }
            Core::Triangle(triangle) => {
                let bounds = triangle.bounds();
                point - point.max(bounds.min).min(bounds.max)
            }
            Core::Capsule(_) | Core::Cylinder(_) => Vec3::ZERO,
        };
        if outward == Vec3::ZERO { middle - own_middle } else { outward }
    }

    /// Half the height of a capsule's segment, and zero for any other solid.
    #[inline]
    pub(super) fn half_segment_height(&self) -> f64 {
        if let Core::Capsule(capsule) = &self.0 {
            (capsule.ends[1].y - capsule.ends[0].y).abs() / 2.0
        } else {
            0.0
        }
    }

    /// The capsule around a round solid that has been grown by `margin`.
    #[inline]
    pub(crate) fn enclosing_capsule(&self, margin: f64) -> Option<Capsule> {
        let (Form::Capsule { ends, radius } | Form::Cylinder { ends, radius }) = self.form() else {
            return None;
        };
        Some(Capsule { ends, radius: radius + margin })
    }

    /// Some point well inside it.
    #[inline(always)]
    pub(crate) fn middle(&self) -> Vec3 {
        match &self.0 {
            Core::Capsule(capsule) => (capsule.ends[0] + capsule.ends[1]) * 0.5,
            Core::Cuboid(cuboid) => cuboid.pose.position,
            Core::Cylinder(cylinder) => cylinder.centre,
            Core::Triangle(triangle) => {
                (triangle.corners[0] + triangle.corners[1] + triangle.corners[2]) * (1.0 / 3.0)
            }
            Core::Hull { hull, pose, scale } => pose.apply(hull.middle * *scale),
        }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        match &self.0 {
            Core::Capsule(capsule) => {
                is_size(capsule.radius) && capsule.ends[0].is_valid() && capsule.ends[1].is_valid()
            }
            Core::Cuboid(cuboid) => cuboid.half.to_array().into_iter().all(is_size) && cuboid.pose.is_valid(),
            Core::Cylinder(cylinder) => {
                is_size(cylinder.radius)
                    && is_size(cylinder.half_height)
                    && cylinder.centre.is_valid()
                    && cylinder.axis.is_valid()
            }
            Core::Triangle(triangle) => triangle.corners.iter().all(|corner| corner.is_valid()),
            Core::Hull { hull, pose, scale } => is_size(*scale) && pose.is_valid() && hull.is_valid,
        }
    }
}

#[inline]
fn farthest(points: &[Vec3], direction: Vec3) -> Vec3 {
    // Which point wins cannot be predicted, so the loop has no branch.
    let mut best = 0;
    let mut most = f64::NEG_INFINITY;
    for (index, point) in points.iter().enumerate() {
        let along = point.dot(direction);
        best = select_unpredictable(along > most, index, best);
        most = max(along, most);
    }
    points.get(best).copied().unwrap_or_default()
}

impl Triangle {
    /// `None` when it has no area.
    #[inline]
    pub fn new(corners: [Vec3; 3]) -> Option<Triangle> {
        let [a, b, c] = corners;
        Some(Triangle { corners, normal: (b - a).cross(c - a).unit()? })
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds::new(a.min(b).min(c), a.max(b).max(c))
    }

    #[inline]
    pub fn convex(self) -> Convex {
        Convex(Core::Triangle(self))
    }

    /// Whether it is straight above or below `point`.
    #[inline]
    pub fn is_vertically_in_line_with(&self, point: Vec3) -> bool {
        let [a, b, c] = self.corners;
        let (a, b, c) = (a - point, b - point, c - point);
        let turns_left = |from: Vec3, to: Vec3| from.x * to.z > from.z * to.x;
        let (ab, bc, ca) = (turns_left(a, b), turns_left(b, c), turns_left(c, a));
        (ab == bc) & (bc == ca)
    }

    #[inline]
    pub fn contains_projection_of(&self, point: Vec3) -> bool {
        let [a, b, c] = self.corners;
        let is_inside = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(self.normal) >= 0.0;
        is_inside(a, b) & is_inside(b, c) & is_inside(c, a)
    }
}
