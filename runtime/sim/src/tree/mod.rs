//! A bounding volume hierarchy with four children to a node, so that one SIMD comparison tests them all.
//!
//! The layout follows Holger Dammertz, Johannes Hanika and Alexander Keller, "Shallow Bounding Volume
//! Hierarchies for Fast SIMD Ray Tracing of Incoherent Rays", 2008.
//!
//! A tree's shape depends on its history, so nothing may depend on the order in which it visits items.

mod build;
mod edit;
mod node;
mod search;
mod simd_aabb;

pub(crate) use node::Aabb;
use node::{Child, Node, NodeSlot};
pub(crate) use simd_aabb::{
    Aabb4, QueryAabb, RoundedAabb, SlotMask, SweptAabb, SweptRoundedAabb, SweptVolume,
};

/// A dynamic tree of boxes. Its items are small integers that the owner chooses.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The root is first.
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    /// For each item, the node and slot that hold it.
    item_slots: Vec<NodeSlot>,
    count: usize,
    /// How much edits have loosened the tree since it was last built.
    degradation: usize,
    /// Kept so that building again does not allocate.
    rebuild_buffer: Vec<(Aabb, Child)>,
}

impl Tree {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

#[cfg(test)]
mod tests {
    use super::{SweptAabb, Tree};
    use crate::math::{Bounds, Vec3};

    #[test]
    fn it_finds_what_a_scan_finds_through_any_edits() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut somewhere = move || {
            let mut term = |scale: f64| (random.f64() * scale * 8.0).round() / 8.0;
            let centre = Vec3::new(term(60.0), term(10.0), term(60.0));
            (Bounds::around(centre, Vec3::new(term(3.0), term(3.0), term(3.0))), random.usize(..300))
        };
        let (mut tree, mut items) = (Tree::default(), [None; 300]);
        for round in 0..20_000 {
            let (bounds, item) = somewhere();
            items[item] = match (items[item], round % 3) {
                (Some(_), 0) => None,
                (Some(old), 1) => Some(Bounds::moved(&old, Vec3::splat(0.125))),
                _ => Some(bounds),
            };
            match &items[item] {
                Some(bounds) => tree.set(item as u32, bounds),
                None => tree.remove(item as u32),
            }
            let (query, _) = somewhere();
            let mut found = Vec::new();
            tree.for_each_in(&query, |item| found.push(item as usize));
            found.sort_unstable();
            let scanned =
                (0..300).filter(|&item| items[item].is_some_and(|bounds| bounds.intersects(&query)));
            assert_eq!(found, Vec::from_iter(scanned));

            // Along an axis, a sweep meets just what its whole extent does.
            let direction = [Vec3::X, -Vec3::Y, -Vec3::Z][round % 3];
            let length = 7.0625;
            found.clear();
            tree.sweep(&SweptAabb::new(&query.grown(0.01), direction), length, |item| {
                found.push(item as usize);
                length
            });
            found.sort_unstable();
            let swept = query.grown(0.01).swept(direction * length);
            assert!(
                found
                    .into_iter()
                    .eq((0..300).filter(|&item| items[item].is_some_and(|bounds| bounds.intersects(&swept))))
            );
        }
    }
}
