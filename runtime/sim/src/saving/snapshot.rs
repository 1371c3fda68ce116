//! Writes the whole state as a snapshot, and reads it back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bodyc_runtime::Generation;
use serde_bytes::{ByteBuf, Bytes};

use super::envelope::{SNAPSHOT, Stamp, open, seal};
use super::retime::retime;
use crate::body::Body;
use crate::content::Catalogue;
use crate::error::Error;
use crate::geometry::Triangles;
use crate::level::{Fixture, LoadedLevel, Solid, Source};
use crate::math::is_amount;
use crate::spatial::BroadPhase;
use crate::state::State;
use crate::validate;
use crate::world::Geometry;

/// A snapshot that has been decoded, but not yet validated.
pub(crate) struct Snapshot {
    pub stamp: Stamp,
    state: State,
    /// The meshes of the solids that have no type, by their hash.
    meshes: BTreeMap<u64, Arc<Triangles>>,
    /// The old packs that hold the types of orphans, by their hash.
    older_packs: BTreeMap<u64, ByteBuf>,
}

pub(crate) fn write(state: &State, catalogue: &Catalogue) -> Vec<u8> {
    let meshes =
        state.solids.iter().filter_map(|(_, solid)| match (solid.source, &solid.model.components[..]) {
            (Source::Triangles(hash), [only]) => match &only.geometry {
                Geometry::Mesh(mesh, _) => Some((hash, &mesh.shared)),
                Geometry::Convex(_) => None,
            },
            _ => None,
        });
    let older_packs = catalogue.older.iter().map(|(hash, pack)| (hash, Bytes::new(pack.pack().as_bytes())));
    seal(SNAPSHOT, catalogue.hash, &(state, BTreeMap::from_iter(meshes), BTreeMap::from_iter(older_packs)))
}

impl Snapshot {
    pub fn read(bytes: &[u8]) -> Result<Snapshot, Error> {
        let (stamp, (state, meshes, older_packs)) = open(bytes, SNAPSHOT)?;
        Ok(Snapshot { stamp, state, meshes, older_packs })
    }

    pub fn tick_rate(&self) -> Result<u32, Error> {
        self.state.settings.check().map_err(|_| Error::Damaged)?;
        Ok(self.state.settings.tick_rate)
    }

    /// Replaces a simulation's state with this one, converted to its tick rate. On an error, nothing has changed.
    pub fn install(
        self,
        state: &mut State,
        catalogue: &mut Catalogue,
        broad_phase: &mut BroadPhase,
    ) -> Result<(), Error> {
        let (new_state, new_catalogue) = self.prepare(state, catalogue)?;
        if let Err(error) = broad_phase.update_all(state, &new_state, &new_catalogue) {
            // The world held all of the old state a moment ago, so going back cannot fail.
            let _ = broad_phase.update_all(&new_state, state, catalogue);
            return Err(error);
        }
        *state = new_state;
        *catalogue = new_catalogue;
        Ok(())
    }

    /// Validates the state, and fills in the stats and models, which a snapshot does not store.
    fn prepare(self, current: &State, catalogue: &Catalogue) -> Result<(State, Catalogue), Error> {
        let Snapshot { mut state, meshes, older_packs, .. } = self;
        validate(&state).map_err(|_| Error::Damaged)?;
        retime(&mut state, current.settings.tick_rate);
        let mut older = BTreeMap::new();
        for (hash, bytes) in older_packs {
            older.insert(hash, Generation::new(bytes.into_vec()).map_err(|_| Error::Damaged)?);
        }
        let mut catalogue = catalogue.with_older(older);
        for (_, body) in state.bodies.iter_mut() {
            body.stats = body.type_state.stats(&mut catalogue)?;
        }
        let props = state.props.iter_mut().map(|(thing, prop)| (thing, &mut prop.fixture));
        for (thing, fixture) in state.solids.iter_mut().chain(props) {
            load_model(fixture, current.fixture(thing).ok(), &meshes, &mut catalogue)?;
        }
        Ok((state, catalogue))
    }
}

/// Gives a decoded fixture its model. `current` is the fixture that has the same handle now, whose model may
/// be reused.
fn load_model(
    fixture: &mut Fixture,
    current: Option<&Fixture>,
    meshes: &BTreeMap<u64, Arc<Triangles>>,
    catalogue: &mut Catalogue,
) -> Result<(), Error> {
    fixture.model = match (fixture.source, current) {
        (source @ (Source::Model { .. } | Source::Level { .. }), _) => source.load(catalogue)?.1,
        (source, Some(current)) if current.source == source => current.model.clone(),
        (source, _) => {
            let triangles =
                if let Source::Triangles(hash) = source { meshes.get(&hash).cloned() } else { None };
            Solid { source, triangles }.model().map_err(|_| Error::Damaged)?
        }
    };
    fixture.check().map_err(|_| Error::Damaged)
}

/// Makes the checks that the public calls make of their arguments, since a decoded state has been through none.
fn validate(state: &State) -> Result<(), Error> {
    state.settings.check()?;
    let are_slots_valid = state.bodies.is_valid()
        && state.solids.is_valid()
        && state.props.is_valid()
        && state.volumes.is_valid()
        && state.projectiles.is_valid();
    Error::unless(are_slots_valid, "slots")?;
    let level_ids = BTreeSet::from_iter(state.levels.iter().map(|level| level.id));
    Error::unless(
        level_ids.len() == state.levels.len() && state.levels.iter().all(LoadedLevel::is_valid),
        "levels",
    )?;
    for (_, volume) in state.volumes.iter() {
        volume.check()?;
    }
    for (_, projectile) in state.projectiles.iter() {
        projectile.check()?;
    }
    state.bodies.iter().try_for_each(|(_, body)| validate_body(body))
}

pub(super) fn validate_body(body: &Body) -> Result<(), Error> {
    let vectors =
        [body.position, body.motor.momentum, body.shape.heading, body.view.forward, body.view.direction];
    let jump = &body.motor.jump;
    let is_valid = vectors.iter().all(|vector| vector.is_valid())
        && body.motor.air_frame.is_valid()
        && body.shape.primitive.is_valid()
        && body.steering.wish.is_valid()
        && body.motor.traction.is_valid()
        && body.bone_poses.iter().all(|given| given.is_valid())
        && body.bone_poses.is_sorted_by(|one, next| one.bone < next.bone)
        && validate::displacement(body.motor.displacement).is_ok()
        && [body.motor.ladder_reach, jump.rising_speed, jump.tuck.unwrap_or(0.0)].into_iter().all(is_amount);
    Error::unless(is_valid, "body")?;
    body.type_state.differences.check()
}
