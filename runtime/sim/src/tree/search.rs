//! Finding items.

use std::ops::ControlFlow;

use wide::f32x4;

use super::{Child, Extent, Tree};
use crate::math::{Bounds, Vec3};

/// Each level leaves at most three nodes waiting, and splitting keeps the depth under 32.
const WAITING: usize = 128;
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
        // The slack covers what single precision loses.
        let slack = (start.min.abs().max(start.max.abs()).largest() + 1.0) * 4e-7;
        let Extent { min, max } = Extent::of(&start.grown(slack));
        let is_backward = direction.to_array().map(|term| term < 0.0);
        let ends = |is_front: bool| {
            [0, 1, 2].map(|i| f32x4::splat(if is_backward[i] == is_front { min[i] } else { max[i] }))
        };
        let (front, back) = (ends(true), ends(false));
        let pace = [0, 1, 2].map(|axis| {
            let pace = (1.0 / (direction[axis].abs() + 1e-20)) as f32;
            f32x4::splat(if is_backward[axis] { -pace } else { pace })
        });
        const GENEROUS: f32 = 1.0 + 2e-6;
        let mut limit = length as f32;

        let (mut waiting, mut count) = ([(0_u32, 0.0_f32); WAITING], 1);
        while count > 0 {
            count -= 1;
            let (index, entered) = waiting[count % WAITING];
            if entered > limit * GENEROUS {
                continue;
            }
            let node = &self.nodes[index as usize];
            let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(limit));
            for axis in 0..3 {
                let (near, far) =
                    if is_backward[axis] { (&node.max, &node.min) } else { (&node.min, &node.max) };
                enter = enter.fast_max((f32x4::from_array(near[axis]) - front[axis]) * pace[axis]);
                leave = leave.fast_min((f32x4::from_array(far[axis]) - back[axis]) * pace[axis]);
            }
            let mut slots = enter.simd_le(leave * GENEROUS).to_bitmask();
            let (enter, first) = (enter.to_array(), count);
            while slots != 0 {
                let slot = slots.trailing_zeros() as usize % 4;
                slots &= slots - 1;
                let child = node.children[slot];
                if !child.is_item() {
                    // The nearest goes on top.
                    let mut place = count;
                    while place > first && waiting[(place - 1) % WAITING].1 < enter[slot] {
                        waiting[place % WAITING] = waiting[(place - 1) % WAITING];
                        place -= 1;
                    }
                    waiting[place % WAITING] = (child.index() as u32, enter[slot]);
                    count += 1;
                } else if child != Child::NONE && enter[slot] <= limit * GENEROUS {
                    limit = visit(child.index() as u32) as f32;
                }
            }
        }
    }
}
