//! Finds the boxes that contain another, without comparing every pair. It is a sweep and prune along one axis.

pub type Bounds = ([f64; 3], [f64; 3]);

pub struct BoundsIndex {
    axis: usize,
    /// In order of where they start along `axis`.
    boxes: Vec<IndexedBox>,
}

struct IndexedBox {
    bounds: Bounds,
    /// Its position among the boxes as they were given.
    position: usize,
    /// The furthest that it, or any box before it, reaches along the axis.
    furthest: f64,
}

impl BoundsIndex {
    pub fn new(all: impl Iterator<Item = Bounds>) -> BoundsIndex {
        let mut boxes = Vec::from_iter(all.enumerate().map(|(position, bounds)| IndexedBox {
            bounds,
            position,
            furthest: 0.0,
        }));
        let spreads = [0, 1, 2].map(|axis| {
            let starts = boxes.iter().map(|indexed| indexed.bounds.0[axis]);
            starts.clone().fold(f64::MIN, f64::max) - starts.fold(f64::MAX, f64::min)
        });
        let axis = (0..3).max_by(|&one, &other| spreads[one].total_cmp(&spreads[other])).unwrap_or_default();
        boxes.sort_unstable_by(|one, other| one.bounds.0[axis].total_cmp(&other.bounds.0[axis]));
        let mut furthest = f64::MIN;
        for indexed in &mut boxes {
            furthest = furthest.max(indexed.bounds.1[axis]);
            indexed.furthest = furthest;
        }
        BoundsIndex { axis, boxes }
    }

    /// The positions of the boxes that contain `inner`, in no particular order.
    pub fn containing(&self, inner: Bounds) -> impl Iterator<Item = usize> {
        let axis = self.axis;
        let end = self.boxes.partition_point(|indexed| indexed.bounds.0[axis] <= inner.0[axis]);
        let start = self.boxes[..end].partition_point(|indexed| indexed.furthest < inner.1[axis]);
        self.boxes[start..end]
            .iter()
            .filter(move |indexed| contains(indexed.bounds, inner))
            .map(|indexed| indexed.position)
    }
}

pub fn contains((min, max): Bounds, (inner_min, inner_max): Bounds) -> bool {
    // Each comparison is too hard to predict to be worth a branch.
    (0..3).fold(true, |holds, axis| holds & (min[axis] <= inner_min[axis]) & (inner_max[axis] <= max[axis]))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn the_index_finds_what_comparing_every_pair_does() {
        let rng = &mut Rng::with_seed(1);
        let mut pairs = 0;
        for count in 0..60 {
            let boxes = Vec::from_iter((0..count).map(|_| {
                let min = [(); 3].map(|()| f64::from(rng.i8(-3..3)));
                (min, min.map(|start| start + f64::from(rng.u8(..6))))
            }));
            let index = BoundsIndex::new(boxes.iter().copied());
            for &inner in &boxes {
                let mut found = Vec::from_iter(index.containing(inner));
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..count).filter(|&at| contains(boxes[at], inner))));
                pairs += found.len() - 1;
            }
        }
        assert!(pairs > 500, "{pairs}");
    }
}
