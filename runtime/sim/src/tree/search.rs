//! Finding items.

use std::ops::ControlFlow;

use wide::f32x4;

use super::{Child, Extent, Node, Tree};
use crate::math::{Bounds, Vec3};

/// A small query seldom has more waiting. A short list is quicker to clear, and one that fills up recurses.
const FEW: usize = 16;

impl Tree {
    /// Visits every item whose bounds meet `bounds`.
    #[inline]
    pub fn each_in(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let _ = self.search(bounds, |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// The same, until `visit` breaks.
    #[inline]
    pub fn search(&self, bounds: &Bounds, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        self.search_from(0, &Extent::of(bounds), &mut visit)
    }

    fn search_from(
        &self,
        root: u32,
        extent: &Extent,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (min, max) = (extent.min.map(f32x4::splat), extent.max.map(f32x4::splat));
        let (mut waiting, mut count, mut index) = ([0_u32; FEW], 0, root);
        loop {
            let node = &self.nodes[index as usize];
            let meets = |axis: usize| {
                f32x4::from_array(node.min[axis]).simd_le(max[axis])
                    & min[axis].simd_le(f32x4::from_array(node.max[axis]))
            };
            let mut slots = (meets(0) & meets(1) & meets(2)).to_bitmask();
            while slots != 0 {
                let child = node.children[slots.trailing_zeros() as usize % 4];
                slots &= slots - 1;
                if child.is_item() {
                    if child != Child::NONE {
                        visit(child.index() as u32)?;
                    }
                } else if let Some(room) = waiting.get_mut(count) {
                    (*room, count) = (child.index() as u32, count + 1);
                } else {
                    self.search_from(child.index() as u32, extent, visit)?;
                }
            }
            let Some(&next) = waiting.get(count.wrapping_sub(1)) else { return ControlFlow::Continue(()) };
            (index, count) = (next, count - 1);
        }
    }

    /// Visits every item that `start` may meet on its way along a unit `direction`, roughly nearest first.
    ///
    /// `visit` returns how far is still of interest.
    #[inline]
    pub fn along(&self, start: &Bounds, direction: Vec3, length: f64, mut visit: impl FnMut(u32) -> f64) {
        if self.is_empty() {
            return;
        }
        self.along_from(0, &Beam::new(start, direction), &mut (length as f32 * GENEROUS), &mut visit);
    }

    fn along_from(&self, root: u32, beam: &Beam, limit: &mut f32, visit: &mut impl FnMut(u32) -> f64) {
        let (mut waiting, mut count, mut index) = ([(0_u32, 0.0_f32); FEW], 0, root);
        loop {
            let node = &self.nodes[index as usize];
            let (enter, mut slots) = beam.enter(node, *limit);
            let first = count;
            while slots != 0 {
                let slot = slots.trailing_zeros() as usize % 4;
                slots &= slots - 1;
                let (child, entered) = (node.children[slot], enter[slot]);
                if child.is_item() {
                    if child != Child::NONE && entered <= *limit {
                        *limit = visit(child.index() as u32) as f32 * GENEROUS;
                    }
                } else if count < FEW {
                    waiting[count] = (child.index() as u32, entered);
                    // The nearest goes on top.
                    if count > first && waiting[count - 1].1 < entered {
                        waiting.swap(count - 1, count);
                    }
                    count += 1;
                } else {
                    self.along_from(child.index() as u32, beam, limit, visit);
                }
            }
            loop {
                let Some(&(next, entered)) = waiting.get(count.wrapping_sub(1)) else { return };
                (index, count) = (next, count - 1);
                if entered <= *limit {
                    break;
                }
            }
        }
    }
}

/// Distances are stretched by more than single precision loses.
const GENEROUS: f32 = 1.0 + 2e-6;

/// A moving box, ready to be tested against four others at once.
struct Beam {
    is_backward: [bool; 3],
    /// Its leading and trailing faces, by axis.
    front: [f32x4; 3],
    back: [f32x4; 3],
    /// The distance that it travels for each metre along the axis.
    pace: [f32x4; 3],
}

impl Beam {
    #[inline]
    fn new(start: &Bounds, direction: Vec3) -> Beam {
        let slack = (start.min.abs().max(start.max.abs()).largest() + 1.0) * 4e-7;
        let Extent { min, max } = Extent::of(&start.grown(slack));
        let mut beam = Beam {
            is_backward: [false; 3],
            front: [f32x4::ZERO; 3],
            back: [f32x4::ZERO; 3],
            pace: [f32x4::ZERO; 3],
        };
        for (axis, term) in direction.to_array().into_iter().enumerate() {
            let pace = 1.0 / (term.abs() as f32 + 1e-20);
            let terms = if term < 0.0 { [min[axis], max[axis], -pace] } else { [max[axis], min[axis], pace] };
            [beam.front[axis], beam.back[axis], beam.pace[axis]] = terms.map(f32x4::splat);
            beam.is_backward[axis] = term < 0.0;
        }
        beam
    }

    /// How far it goes before it meets each child, and a bit for each that it meets within `limit`.
    #[inline]
    fn enter(&self, node: &Node, limit: f32) -> ([f32; 4], u32) {
        let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(limit));
        for axis in 0..3 {
            let (near, far) =
                if self.is_backward[axis] { (&node.max, &node.min) } else { (&node.min, &node.max) };
            enter = enter.fast_max((f32x4::from_array(near[axis]) - self.front[axis]) * self.pace[axis]);
            leave = leave.fast_min((f32x4::from_array(far[axis]) - self.back[axis]) * self.pace[axis]);
        }
        (enter.to_array(), enter.simd_le(leave * GENEROUS).to_bitmask())
    }
}
