//! The space that a question can touch.

use std::ops::ControlFlow;

use bodyc_sim::{Bounds, Pose, Vec3};
use rapier3d::geometry::Aabb;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};

use crate::space::{inverse, largest, narrow, widen};

/// A box that moves in a straight line.
#[derive(Clone, Copy)]
pub struct Reach {
    pub centre: Vec3,
    pub half: Vec3,
    pub direction: Vec3,
    pub length: f64,
}

/// What a visit says: stop, or go on, with nothing of interest past this distance.
pub type Onward = ControlFlow<(), f64>;

fn absolute(vector: Vec3) -> Vec3 {
    vector.to_array().map(f64::abs).into()
}

impl Reach {
    pub fn new(start: &Bounds, margin: f64, direction: Vec3, length: f64) -> Reach {
        let (centre, half) = ((start.min + start.max) * 0.5, (start.max - start.min) * 0.5);
        Reach { centre, half, direction, length }.grown(margin.max(0.0))
    }

    fn grown(self, by: f64) -> Reach {
        Reach { half: self.half + Vec3::new(by, by, by), ..self }
    }

    /// Grown by more than single precision loses on coordinates as large as `extent`, or as its own.
    pub fn loosened(self, extent: f64) -> Reach {
        self.grown(1e-4 + 16.0 * f64::from(f32::EPSILON) * extent.max(largest(self.centre)))
    }

    /// In the space of `pose`.
    pub fn within(&self, pose: &Pose) -> Reach {
        let back = inverse(pose);
        let along = |axis: Vec3| absolute(back.rotation * axis) * self.half.dot(axis);
        Reach {
            centre: back.apply(self.centre),
            half: along(Vec3::X) + along(Vec3::Y) + along(Vec3::Z),
            direction: back.rotation * self.direction,
            length: self.length,
        }
    }

    /// The distances between which it meets a box, if it does.
    fn span(&self, aabb: &Aabb) -> Option<(f64, f64)> {
        let (low, high) =
            (widen(aabb.mins) - self.half - self.centre, widen(aabb.maxs) + self.half - self.centre);
        let (mut enters, mut leaves) = (0.0, self.length);
        for axis in 0..3 {
            let (low, high, speed) = (low[axis], high[axis], self.direction[axis]);
            if speed != 0.0 {
                let (first, last) = if speed > 0.0 { (low, high) } else { (high, low) };
                (enters, leaves) = (f64::max(enters, first / speed), f64::min(leaves, last / speed));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some((enters, leaves))
    }

    /// Visits the leaves of `tree` that it meets.
    pub fn search(mut self, tree: &Bvh, mut visit: impl FnMut(u32, &Reach) -> Onward) -> Onward {
        let mut is_stopped = false;
        tree.traverse(|node| {
            if self.span(&node.aabb()).is_none() {
                return TraversalAction::Prune;
            }
            match node.leaf_data().map(|leaf| visit(leaf, &self)) {
                Some(Onward::Continue(length)) => self.length = self.length.min(length),
                Some(Onward::Break(())) => {
                    is_stopped = true;
                    return TraversalAction::EarlyExit;
                }
                None => {}
            }
            TraversalAction::Continue
        });
        if is_stopped { Onward::Break(()) } else { Onward::Continue(self.length) }
    }

    /// Covers its way through a grid with short boxes, since one around a long diagonal would hold every cell.
    pub fn march(mut self, grid: &Aabb, cell: f64, mut visit: impl FnMut(&Aabb) -> Onward) -> Onward {
        let Some((enters, leaves)) = self.span(grid) else { return Onward::Continue(self.length) };
        let strides = ((leaves - enters) / (2.0 * cell.max(largest(self.half)))).clamp(1.0, 4096.0) as u32;
        let distance = |stride: u32| enters + (leaves - enters) * f64::from(stride) / f64::from(strides);
        for stride in 0..strides {
            if distance(stride) > self.length {
                break;
            }
            let [from, to] =
                [stride, stride + 1].map(|it| narrow(self.centre + self.direction * distance(it)));
            let (low, high) = (from.min(to) - narrow(self.half), from.max(to) + narrow(self.half));
            self.length = self.length.min(visit(&Aabb::new(low.max(grid.mins), high.min(grid.maxs)))?);
        }
        Onward::Continue(self.length)
    }
}
