//! Hot reloading: gives every thing in a running simulation its type from a new pack.

use bodyc_runtime::{Generation, Id};

use super::orphans::trim_older_packs;
use crate::body::Body;
use crate::content::{Catalogue, SourcePack};
use crate::operations::type_changes::refit;
use crate::operations::{BodyBuffers, BodyContext, fixtures};
use crate::spatial::{BroadPhase, SolidChange};
use crate::state::State;
use crate::thing::{Kind, Thing};

/// What a reload could not carry over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Things that keep their old type, because the new pack lacks it or the world cannot hold it.
    /// They take the new type at a later reload whose pack has it again.
    pub orphans: Vec<Thing>,
    /// Statuses that the new pack lacks, with the body that lost each.
    pub lost_statuses: Vec<(Thing, Id)>,
    /// New and edited placements that the simulation had no room for, or that the world cannot hold. Each is a
    /// level's id and the placement's. An edited one stays as it was, and the next reload tries again.
    pub refused_placements: Vec<(Id, Id)>,
}

pub(crate) fn reload(
    pack: Generation,
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
    body_buffers: &mut BodyBuffers,
) -> Reloaded {
    let previous = std::mem::replace(catalogue, catalogue.successor(pack)).current;

    let mut reloaded = Reloaded::default();
    let things = Vec::from_iter(state.things());
    for &thing in &things {
        let source_pack = match thing.kind() {
            Kind::Solid | Kind::Prop => reload_model(thing, &previous, state, catalogue, broad_phase),
            Kind::Body => reload_body(thing, &mut state.bodies[thing], &previous, catalogue, &mut reloaded),
            Kind::Host | Kind::Volume | Kind::Projectile => None,
        };
        if source_pack.is_some() {
            reloaded.orphans.push(thing);
        }
    }
    catalogue.older = trim_older_packs(state, catalogue);
    // Bodies are resized last, when every collider that they must fit beside is in place.
    for thing in things.into_iter().filter(|thing| thing.kind() == Kind::Body) {
        refit(&mut BodyContext::new(thing, state, catalogue, broad_phase, body_buffers), false);
    }
    reloaded
}

/// Gives a solid or prop its new model. Returns the old pack that it stays with, if it cannot have one.
fn reload_model(
    thing: Thing,
    previous_pack: &Generation,
    state: &mut State,
    catalogue: &mut Catalogue,
    broad_phase: &mut BroadPhase,
) -> SourcePack {
    let mut source = state.fixture(thing).ok()?.source;
    let source_pack = source.pack_mut()?.take();
    let renewed = source.load(catalogue).and_then(|(source, model)| {
        fixtures::edit(thing, SolidChange::Pieces, state, broad_phase, |fixture| {
            fixture.source = source;
            fixture.model = model;
        })
    });
    if renewed.is_ok() {
        return None;
    }
    let source_pack = source_pack.or_else(|| Some(catalogue.keep_older(previous_pack)));
    *state.fixture_mut(thing).ok()?.source.pack_mut()? = source_pack;
    source_pack
}

/// Gives a body its new type and statuses. Returns the old pack that it stays with, if its type is gone.
fn reload_body(
    thing: Thing,
    body: &mut Body,
    previous_pack: &Generation,
    catalogue: &mut Catalogue,
    reloaded: &mut Reloaded,
) -> SourcePack {
    let pack = catalogue.current.pack();
    let type_state = &mut body.type_state;
    // Looking up a renamed type by its old id gives its new id.
    let new_id_of = |id: Id| Some(pack.wears(id, None, []).ok()?.own().id());
    type_state.pending_type = type_state.pending_type.and_then(new_id_of);
    match new_id_of(type_state.own_type) {
        Some(own_type) => {
            type_state.source_pack = None;
            type_state.own_type = own_type;
            type_state.spawn_type = new_id_of(type_state.spawn_type).unwrap_or(type_state.spawn_type);
            type_state.statuses.retain_mut(|active| {
                let Ok(status) = pack.status(active.status) else {
                    reloaded.lost_statuses.push((thing, active.status));
                    return false;
                };
                active.status = status.id();
                true
            });
            type_state.statuses.sort_by_key(|active| active.status);
            type_state.statuses.dedup_by_key(|active| active.status);
        }
        None => {
            type_state.source_pack =
                type_state.source_pack.or_else(|| Some(catalogue.keep_older(previous_pack)))
        }
    }
    let stats = type_state.stats(catalogue).expect("its type is in the new pack, or its old one is kept");
    body.set_stats(stats);
    body.type_state.source_pack
}
