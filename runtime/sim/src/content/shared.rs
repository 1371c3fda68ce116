//! What every simulation of one loaded pack shares: the pack's hash, and the indices of its walk surfaces.
//!
//! Building those indices is most of the time that a large level takes to load. Sharing them changes no answer.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use bodyc_runtime::{Generation, Geometry};

use crate::geometry::Triangles;
use crate::serialization::digest_of_bytes;

#[derive(Default)]
struct Shared {
    hash: OnceLock<u64>,
    meshes: MeshCache,
}

/// The hash of a pack's bytes. It is worked out when it is first needed, which in a reload it seldom is.
pub(super) fn hash_of(pack: &Generation) -> u64 {
    let digest = || digest_of_bytes(pack.pack().as_bytes());
    pack.attachment::<Shared>().map_or_else(digest, |shared| *shared.hash.get_or_init(digest))
}

pub(super) fn meshes_of(pack: &Generation) -> Option<&MeshCache> {
    pack.attachment::<Shared>().map(|shared| &shared.meshes)
}

/// Indexed triangles, by a hash of their points and corners.
#[derive(Default)]
pub(crate) struct MeshCache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    used: BTreeMap<u64, Arc<Triangles>>,
    /// Those of the pack that this one replaced. They last only while something else holds them.
    offered: BTreeMap<u64, Weak<Triangles>>,
}

impl MeshCache {
    /// Finds or builds the index of a walk surface. A thread that asks meanwhile waits, and so does not build it again.
    pub fn get(&self, walk: &Geometry<'_>) -> Option<Arc<Triangles>> {
        let key = key_of(walk);
        let mut entries = self.lock();
        let known = entries.used.get(&key).cloned().or_else(|| entries.offered.get(&key)?.upgrade());
        let is_same = |known: &Arc<Triangles>| {
            let bits = |point: [f32; 3]| point.map(f32::to_bits);
            walk.points().map(bits).eq(known.points.iter().copied().map(bits))
                && walk.triangles().eq(known.corners.iter().copied())
        };
        let triangles = known.filter(is_same).or_else(|| build(walk))?;
        entries.used.insert(key, triangles.clone());
        Some(triangles)
    }

    /// Lets this cache reuse whatever has not changed since an earlier pack.
    pub fn inherit(&self, earlier: &MeshCache) {
        let offered = earlier.lock().used.iter().map(|(&key, it)| (key, Arc::downgrade(it))).collect();
        self.lock().offered = offered;
    }

    /// Frees the triangles that no simulation uses.
    pub fn release_unused(&self) {
        self.lock().used.retain(|_, triangles| Arc::strong_count(triangles) > 1);
    }

    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn build(walk: &Geometry<'_>) -> Option<Arc<Triangles>> {
    Triangles::new(walk.points().collect(), walk.triangles().collect()).map(Arc::new)
}

/// Two surfaces that differ only in their corners have one key, so the later one takes the other's place in the cache.
fn key_of(walk: &Geometry<'_>) -> u64 {
    walk.points().fold(walk.triangles().len() as u64, |key, point| {
        let [x, y, z] = point.map(|term| u64::from(term.to_bits()));
        (key.rotate_left(23) ^ x ^ (y << 16) ^ (z << 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
