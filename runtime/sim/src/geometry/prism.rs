//! The gap between two upright cylinders, boxes or capsules.
//!
//! Each is a flat outline that is drawn out along Y. So their gap follows from the gap between the outlines and the gap between
//! the heights, whether they overlap or not.

use super::closest_points::is_upright;
use super::convex::{Convex, Core};
use super::separation::{MIN_OVERLAP, Separation};
use crate::math::{Vec3, clamp, max};

/// A solid's core. A capsule's has a circle of no radius.
#[derive(Clone, Copy)]
pub(super) struct Prism {
    centre: Vec3,
    half_height: f64,
    outline: Outline,
}

#[derive(Clone, Copy)]
enum Outline {
    Circle(f64),
    Rectangle(Rectangle),
}

#[derive(Clone, Copy)]
struct Rectangle {
    /// Two horizontal unit vectors, at right angles.
    axes: [Vec3; 2],
    half: [f64; 2],
}

impl Prism {
    #[inline]
    pub fn of(convex: &Convex, offset: Vec3) -> Option<Prism> {
        let (half_height, outline) = match &convex.0 {
            Core::Capsule(capsule) => {
                let shaft = capsule.ends[1] - capsule.ends[0];
                is_upright(shaft).then(|| (shaft.y.abs() / 2.0, Outline::Circle(0.0)))?
            }
            Core::Cylinder(cylinder) if is_upright(cylinder.axis) => {
                (cylinder.half_height, Outline::Circle(cylinder.radius))
            }
            Core::Cuboid(cuboid) if is_upright(cuboid.pose.rotation.axes[1]) => {
                let [x, _, z] = cuboid.pose.rotation.axes;
                let rectangle = Rectangle {
                    axes: [x.horizontal(), z.horizontal()],
                    half: [cuboid.half.x, cuboid.half.z],
                };
                (cuboid.half.y, Outline::Rectangle(rectangle))
            }
            _ => return None,
        };
        Some(Prism { centre: convex.middle() + offset, half_height, outline })
    }

    /// The separation of the two cores. It is `None` for the few pairs of boxes that cross with no corner or middle in common.
    #[inline]
    pub fn separation(&self, target: &Prism) -> Option<Separation> {
        let between = self.centre - target.centre;
        let level = outlines(&self.outline, between.horizontal(), &target.outline);
        let up = if between.y < 0.0 { -1.0 } else { 1.0 };
        let vertical_gap = between.y.abs() - self.half_height - target.half_height;
        let found = if level.gap > 0.0 && vertical_gap > 0.0 {
            let apart = (level.normal * level.gap).with_y(up * vertical_gap);
            let (normal, gap) = apart.direction_and_length()?;
            Separation { gap, normal, point: level.point.with_y(up * target.half_height) }
        } else if vertical_gap >= level.gap - MIN_OVERLAP && level.gap <= 0.0 {
            let point = common_point(&self.outline, between.horizontal(), &target.outline)?;
            Separation {
                gap: vertical_gap,
                normal: Vec3::up(up),
                point: point.with_y(up * target.half_height),
            }
        } else {
            let height = clamp(between.y, -target.half_height, target.half_height);
            Separation { point: level.point.with_y(height), ..level }
        };
        Some(Separation { point: found.point + target.centre, ..found })
    }
}

/// The separation of an outline at `between` from a target at the origin.
#[inline]
fn outlines(query: &Outline, between: Vec3, target: &Outline) -> Separation {
    match (query, target) {
        (Outline::Circle(radius), _) => {
            let centre = target.separation_of(between);
            Separation { gap: centre.gap - radius, ..centre }
        }
        (_, &Outline::Circle(radius)) => {
            let centre = query.separation_of(-between);
            Separation { gap: centre.gap - radius, normal: -centre.normal, point: centre.normal * -radius }
        }
        (Outline::Rectangle(query), Outline::Rectangle(target)) => rectangles(query, between, target),
    }
}

/// A point that lies in both of two overlapping outlines, as near to the middle of one as it can be.
#[inline]
fn common_point(query: &Outline, between: Vec3, target: &Outline) -> Option<Vec3> {
    let in_target = target.clamp(between);
    if query.contains(in_target - between) {
        return Some(in_target);
    }
    Some(query.clamp(-between) + between).filter(|&in_query| target.contains(in_query))
}

#[inline]
fn rectangles(query: &Rectangle, between: Vec3, target: &Rectangle) -> Separation {
    let along = |axis: Vec3| {
        let distance = between.dot(axis);
        (distance.abs() - query.reach(axis) - target.reach(axis), if distance < 0.0 { -axis } else { axis })
    };
    let wider = |first: (f64, Vec3), second: (f64, Vec3)| if second.0 > first.0 { second } else { first };
    let of_target = wider(along(target.axes[0]), along(target.axes[1]));
    let of_query = wider(along(query.axes[0]), along(query.axes[1]));
    let (gap, normal) = wider(of_target, of_query);
    if gap > 0.0 {
        return parted_rectangles(query, between, target);
    }
    // Once they are just parted, one's corner touches the other's side. If two sides touch, clamping finds a point of both.
    let parted = between - normal * gap;
    let corner = if of_query.0 > of_target.0 {
        query.clamp(target.corner(normal) - parted) + parted
    } else {
        query.corner(-normal) + parted
    };
    Separation { gap, normal, point: target.clamp(corner) }
}

/// One of the closest points of two rectangles that do not overlap is a corner.
fn parted_rectangles(query: &Rectangle, between: Vec3, target: &Rectangle) -> Separation {
    let ours = query.corners().map(|corner| target.separation_of(corner + between));
    let theirs = target.corners().map(|corner| {
        let found = query.separation_of(corner - between);
        Separation { gap: found.gap, normal: -found.normal, point: corner }
    });
    ours.into_iter()
        .chain(theirs)
        .fold(ours[0], |best, other| if other.gap < best.gap { other } else { best })
}

impl Outline {
    /// The separation of a point from the outline.
    #[inline]
    fn separation_of(&self, point: Vec3) -> Separation {
        match self {
            &Outline::Circle(radius) => {
                let (normal, distance) = point.direction_and_length().unwrap_or((Vec3::X, 0.0));
                Separation { gap: distance - radius, normal, point: normal * radius }
            }
            Outline::Rectangle(rectangle) => rectangle.separation_of(point),
        }
    }

    /// The nearest point that is on or inside the outline.
    #[inline]
    fn clamp(&self, point: Vec3) -> Vec3 {
        match self {
            &Outline::Circle(radius) => point.clamp_length(radius),
            Outline::Rectangle(rectangle) => rectangle.clamp(point),
        }
    }

    #[inline]
    fn contains(&self, point: Vec3) -> bool {
        (self.clamp(point) - point).length_squared() <= MIN_OVERLAP * MIN_OVERLAP
    }
}

impl Rectangle {
    #[inline]
    fn at(&self, first: f64, second: f64) -> Vec3 {
        self.axes[0] * first + self.axes[1] * second
    }

    /// How far it reaches from its middle along a unit vector.
    #[inline]
    fn reach(&self, direction: Vec3) -> f64 {
        self.axes[0].dot(direction).abs() * self.half[0] + self.axes[1].dot(direction).abs() * self.half[1]
    }

    #[inline]
    fn corner(&self, direction: Vec3) -> Vec3 {
        let side = |axis: usize| self.half[axis].copysign(self.axes[axis].dot(direction));
        self.at(side(0), side(1))
    }

    fn corners(&self) -> [Vec3; 4] {
        let [first, second] = self.half;
        [self.at(first, second), self.at(-first, second), self.at(first, -second), self.at(-first, -second)]
    }

    #[inline]
    fn clamp(&self, point: Vec3) -> Vec3 {
        let term = |axis: usize| clamp(point.dot(self.axes[axis]), -self.half[axis], self.half[axis]);
        self.at(term(0), term(1))
    }

    #[inline]
    fn separation_of(&self, point: Vec3) -> Separation {
        let (first, second) = (point.dot(self.axes[0]), point.dot(self.axes[1]));
        let outside = [first.abs() - self.half[0], second.abs() - self.half[1]];
        let gap = max(outside[0], outside[1]);
        let beyond_corner = self.at(outside[0].copysign(first), outside[1].copysign(second));
        let (normal, gap) = if outside[0] > 0.0 && outside[1] > 0.0 {
            beyond_corner.direction_and_length().unwrap_or((self.axes[0], gap))
        } else if outside[0] >= outside[1] {
            (self.axes[0] * 1_f64.copysign(first), gap)
        } else {
            (self.axes[1] * 1_f64.copysign(second), gap)
        };
        Separation { gap, normal, point: point - normal * gap }
    }
}
