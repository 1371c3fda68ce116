//! Finds the items that a still or moving box intersects.

use std::ops::ControlFlow;

use super::{Child, QueryAabb, SweptAabb, SweptVolume, Tree};
use crate::math::Bounds;

/// A small query seldom needs a deeper stack. A short one is quicker to initialise, and a search that fills
/// it recurses.
const STACK_SIZE: usize = 16;

impl Tree {
    /// Visits every item whose bounds meet `bounds`.
    #[inline]
    pub fn for_each_in(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let _ = self.search(&QueryAabb::new(bounds), |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// Visits every item that `query` intersects, until `visit` breaks.
    #[inline]
    pub fn search(
        &self,
        query: &QueryAabb,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        self.search_from(Child::node(0), query, &mut visit)
    }

    fn search_from(
        &self,
        root: Child,
        query: &QueryAabb,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut stack = [Child::node(0); STACK_SIZE];
        let mut count = 0;
        let mut next = root;
        loop {
            if !next.is_item() {
                let node = &self.nodes[next.index()];
                let mut children = query.intersects(&node.boxes).map(|slot| node.children[slot]);
                if let Some(first) = children.next() {
                    for child in children {
                        match stack.get_mut(count) {
                            Some(room) => {
                                *room = child;
                                count += 1;
                            }
                            None => self.search_from(child, query, visit)?,
                        }
                    }
                    next = first;
                    continue;
                }
            } else if next != Child::NONE {
                visit(next.index() as u32)?;
            }
            let Some(&child) = stack.get(count.wrapping_sub(1)) else { return ControlFlow::Continue(()) };
            next = child;
            count -= 1;
        }
    }

    /// Visits every item that `volume` may meet within `length`, roughly nearest first.
    ///
    /// `visit` returns the distance beyond which items no longer matter.
    #[inline]
    pub fn sweep(&self, volume: &impl SweptVolume, length: f64, mut visit: impl FnMut(u32) -> f64) {
        if !self.is_empty() {
            self.sweep_from(Child::node(0), volume, SweptAabb::limit(length), &mut visit);
        }
    }

    fn sweep_from(
        &self,
        root: Child,
        volume: &impl SweptVolume,
        mut limit: f32,
        visit: &mut impl FnMut(u32) -> f64,
    ) -> f32 {
        let mut stack = [(Child::node(0), 0.0_f32); STACK_SIZE];
        let mut count = 0;
        let mut next = root;
        loop {
            if !next.is_item() {
                let node = &self.nodes[next.index()];
                let (enter, mut slots) = volume.enter(&node.boxes, limit);
                if let Some(mut nearest) = slots.next() {
                    for mut slot in slots {
                        if enter[slot] < enter[nearest] {
                            std::mem::swap(&mut slot, &mut nearest);
                        }
                        match stack.get_mut(count) {
                            Some(room) => {
                                *room = (node.children[slot], enter[slot]);
                                count += 1;
                            }
                            None => limit = self.sweep_from(node.children[slot], volume, limit, visit),
                        }
                    }
                    next = node.children[nearest];
                    continue;
                }
            } else if next != Child::NONE {
                limit = SweptAabb::limit(visit(next.index() as u32));
            }
            loop {
                let Some(&(child, entered)) = stack.get(count.wrapping_sub(1)) else { return limit };
                next = child;
                count -= 1;
                if entered <= limit {
                    break;
                }
            }
        }
    }
}
