//! Finding items.

use std::ops::ControlFlow;

use super::{Beam, Child, Tree, Window};
use crate::math::Bounds;

/// A small query seldom has more waiting. A short list is quicker to clear, and one that fills up recurses.
const FEW: usize = 16;

impl Tree {
    /// Visits every item whose bounds meet `bounds`.
    #[inline]
    pub fn each_in(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let _ = self.search(&Window::new(bounds), |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// The same, until `visit` breaks.
    #[inline]
    pub fn search(&self, window: &Window, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        self.search_from(Child::node(0), window, &mut visit)
    }

    fn search_from(
        &self,
        root: Child,
        window: &Window,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut waiting, mut count, mut next) = ([Child::node(0); FEW], 0, root);
        loop {
            if !next.is_item() {
                let node = &self.nodes[next.index()];
                let mut children = window.meets(&node.boxes).map(|slot| node.children[slot]);
                if let Some(first) = children.next() {
                    for child in children {
                        match waiting.get_mut(count) {
                            Some(room) => (*room, count) = (child, count + 1),
                            None => self.search_from(child, window, visit)?,
                        }
                    }
                    next = first;
                    continue;
                }
            } else if next != Child::NONE {
                visit(next.index() as u32)?;
            }
            let Some(&child) = waiting.get(count.wrapping_sub(1)) else { return ControlFlow::Continue(()) };
            (next, count) = (child, count - 1);
        }
    }

    /// Visits every item that `beam` may meet within `length`, roughly nearest first.
    ///
    /// `visit` returns how far is still of interest.
    #[inline]
    pub fn along(&self, beam: &Beam, length: f64, mut visit: impl FnMut(u32) -> f64) {
        if !self.is_empty() {
            self.along_from(Child::node(0), beam, Beam::limit(length), &mut visit);
        }
    }

    fn along_from(
        &self,
        root: Child,
        beam: &Beam,
        mut limit: f32,
        visit: &mut impl FnMut(u32) -> f64,
    ) -> f32 {
        let (mut waiting, mut count, mut next) = ([(Child::node(0), 0.0_f32); FEW], 0, root);
        loop {
            if !next.is_item() {
                let node = &self.nodes[next.index()];
                let (enter, mut slots) = beam.enter(&node.boxes, limit);
                if let Some(mut nearest) = slots.next() {
                    for mut slot in slots {
                        if enter[slot] < enter[nearest] {
                            (slot, nearest) = (nearest, slot);
                        }
                        match waiting.get_mut(count) {
                            Some(room) => (*room, count) = ((node.children[slot], enter[slot]), count + 1),
                            None => limit = self.along_from(node.children[slot], beam, limit, visit),
                        }
                    }
                    next = node.children[nearest];
                    continue;
                }
            } else if next != Child::NONE {
                limit = Beam::limit(visit(next.index() as u32));
            }
            loop {
                let Some(&(child, entered)) = waiting.get(count.wrapping_sub(1)) else { return limit };
                (next, count) = (child, count - 1);
                if entered <= limit {
                    break;
                }
            }
        }
    }
}
