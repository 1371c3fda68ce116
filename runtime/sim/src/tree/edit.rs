//! Adding, moving and removing items.
//!
//! Each edit leaves the tree a little looser. Once there have been enough to pay for it, it is built again.

use super::build::halve;
use super::{Child, Extent, Node, Place, Tree};
use crate::math::Bounds;

/// An item may be nudged this many times, on average, between builds.
const NUDGES: usize = 48;
/// A build follows a leap by half of the items, or the adding of a twelfth of them.
const WEAR_OF_LEAPING: usize = 2 * NUDGES;
const WEAR_OF_ADDING: usize = 12 * NUDGES;

impl Tree {
    /// Adds `item`, or moves it.
    pub fn set(&mut self, item: u32, bounds: &Bounds) {
        let extent = Extent::of(bounds);
        match self.home(item).map(|(node, slot)| (node, slot, self.nodes[node].extent(slot))) {
            Some((_, _, old)) if old == extent => return,
            Some((node, slot, old)) if old.meets(&extent) => {
                self.nodes[node].set_extent(slot, &extent);
                self.widen_above(node, &extent);
                self.wear += 1;
            }
            old => {
                self.remove(item);
                self.add(item, extent);
                self.wear += if old.is_some() { WEAR_OF_LEAPING } else { WEAR_OF_ADDING };
            }
        }
        if self.wear > self.count * NUDGES {
            self.rebuild();
        }
    }

    pub fn remove(&mut self, item: u32) {
        let Some((mut node, mut slot)) = self.home(item) else { return };
        self.homes[item as usize] = Place::NONE;
        self.count -= 1;
        loop {
            self.nodes[node].set_extent(slot, &Extent::EMPTY);
            self.nodes[node].children[slot] = Child::NONE;
            match self.nodes[node].parent.get() {
                Some(above) if self.nodes[node].used().next().is_none() => {
                    self.spare_nodes.push(node as u32);
                    (node, slot) = above;
                }
                _ => break,
            }
        }
        while let Some((parent, slot)) = self.nodes[node].parent.get() {
            let whole = self.nodes[node].whole();
            self.nodes[parent].set_extent(slot, &whole);
            node = parent;
        }
    }

    #[inline]
    pub fn has(&self, item: u32) -> bool {
        self.home(item).is_some()
    }

    #[inline]
    fn home(&self, item: u32) -> Option<(usize, usize)> {
        self.homes.get(item as usize)?.get()
    }

    #[inline]
    fn widen_above(&mut self, mut node: usize, extent: &Extent) {
        while let Some((parent, slot)) = self.nodes[node].parent.get() {
            let old = self.nodes[parent].extent(slot);
            let wider = old.join(extent);
            if wider == old {
                break;
            }
            self.nodes[parent].set_extent(slot, &wider);
            node = parent;
        }
    }

    fn add(&mut self, item: u32, extent: Extent) {
        if self.homes.len() <= item as usize {
            self.homes.resize(item as usize + 1, Place::NONE);
        }
        self.count += 1;
        // Room is taken now, so that moving items later never allocates.
        self.nodes.reserve((2 * self.count + 1).saturating_sub(self.nodes.len()));
        self.spare_nodes.reserve(self.count.saturating_sub(self.spare_nodes.len()));
        self.workbench.reserve(self.count.saturating_sub(self.workbench.len()));
        if self.nodes.is_empty() {
            self.nodes.push(Node::EMPTY);
        }
        let (node, neighbour, depth) = self.cheapest_leaf(&extent);
        self.widen_above(node, &extent);
        let entry = (extent, Child::item(item));
        // A built tree is full, so a split would run to its root and deepen all of it.
        if self.nodes[node].used().count() == 4 && depth <= self.count.ilog(4) + 1 {
            let old = (self.nodes[node].extent(neighbour), self.nodes[node].children[neighbour]);
            let pair = self.fill(None, &[old, entry]);
            self.seat(node, neighbour, &pair);
        } else {
            self.lodge(node, entry);
        }
    }

    /// A node, the slot of the item in it that `extent` would swell least, and the node's depth.
    fn cheapest_leaf(&self, extent: &Extent) -> (usize, usize, u32) {
        let (mut index, mut depth) = (0, 0);
        loop {
            let node = &self.nodes[index];
            let growth = |&slot: &usize| node.extent(slot).join(extent).area() - node.extent(slot).area();
            let slot = node.used().min_by(|a, b| growth(a).total_cmp(&growth(b))).unwrap_or(0);
            if node.children[slot].is_item() {
                return (index, slot, depth);
            }
            (index, depth) = (node.children[slot].index(), depth + 1);
        }
    }

    /// Puts `entry` in `node`. A full node splits, as in a B-tree, so no order of adding makes a long chain.
    fn lodge(&mut self, node: usize, entry: (Extent, Child)) {
        let Node { children, parent, .. } = self.nodes[node];
        if let Some(slot) = children.iter().position(|&child| child == Child::NONE) {
            return self.seat(node, slot, &entry);
        }
        let mut entries = [entry; 5];
        (0..4).for_each(|slot| entries[slot] = (self.nodes[node].extent(slot), children[slot]));
        let (first, second) = halve(&mut entries, 1);
        self.nodes[node] = Node { parent, ..Node::EMPTY };
        let sibling = self.fill(None, second);
        match parent.get() {
            Some((above, slot)) => {
                let shrunk = self.fill(Some(node), first);
                self.seat(above, slot, &shrunk);
                self.lodge(above, sibling);
            }
            None => {
                let other = self.fill(None, first);
                self.fill(Some(node), &[other, sibling]);
            }
        }
    }

    /// Seats `entries` in an empty node, or else a new one, and returns the entry for that node.
    fn fill(&mut self, node: Option<usize>, entries: &[(Extent, Child)]) -> (Extent, Child) {
        let node = node.or_else(|| self.spare_nodes.pop().map(|node| node as usize)).unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.nodes.len() - 1
        });
        entries.iter().enumerate().for_each(|(slot, entry)| self.seat(node, slot, entry));
        (self.nodes[node].whole(), Child::node(node))
    }
}
