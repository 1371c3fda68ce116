//! Finds what the orphans need of the packs that they came from, so that snapshots need store no more than that.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::{Generation, Id};

use crate::content::{Catalogue, OlderPacks};
use crate::level::Source;
use crate::state::State;

/// What the orphans use of one old pack.
#[derive(Default)]
pub(super) struct Used {
    types: Vec<Id>,
    /// Pieces of levels' own collision, by level and placement.
    collision: Vec<(Id, Id)>,
    has_bodies: bool,
}

/// The old packs that are in use, by their hash.
pub(super) fn used_older_packs(state: &State) -> BTreeMap<u64, Used> {
    let mut packs: BTreeMap<u64, Used> = BTreeMap::new();
    for source in state.things().filter_map(|thing| Some(state.fixture(thing).ok()?.source)) {
        if let Source::Model { source_pack: Some(hash), id } = source {
            packs.entry(hash).or_default().types.push(id);
        } else if let Source::Level { source_pack: Some(hash), level, placement } = source {
            packs.entry(hash).or_default().collision.push((level, placement));
        }
    }
    for type_state in state.bodies.iter().map(|(_, body)| &body.type_state) {
        if let Some(hash) = type_state.source_pack {
            let used = packs.entry(hash).or_default();
            used.types.extend([type_state.own_type, type_state.spawn_type]);
            used.has_bodies = true;
        }
    }
    packs
}

/// The catalogue's old packs, each cut down to what is in use.
pub(super) fn trim_older_packs(state: &State, catalogue: &Catalogue) -> OlderPacks {
    let trimmed = used_older_packs(state).into_iter().filter_map(|(hash, mut used)| {
        let whole = catalogue.older.get(&hash)?;
        if used.has_bodies {
            // An orphan may swap to any body type that only its old pack has.
            let written =
                whole.pack().types().filter_map(|found| found.as_body()).filter(|body| body.base().is_none());
            used.types.extend(
                written.map(|body| body.id()).filter(|&id| catalogue.current.pack().body(id).is_err()),
            );
        }
        let extract = Generation::new(whole.pack().extract(&used.types, &used.collision));
        Some((hash, extract.unwrap_or_else(|_| whole.clone())))
    });
    Arc::new(trimmed.collect())
}
