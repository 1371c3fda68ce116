//! Writes the whole state as a snapshot, and reads it back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bodyc_runtime::{Generation, Id};
use serde::Deserialize;
use serde_bytes::{ByteBuf, Bytes};

use super::envelope::{SNAPSHOT, Stamp, open, seal};
use super::orphans::used_older_packs;
use super::retime::retime;
use crate::body::Body;
use crate::content::Catalogue;
use crate::error::Error;
use crate::geometry::Triangles;
use crate::level::{Fixture, LoadedLevel, Solid, Source};
use crate::math::is_amount;
use crate::state::State;
use crate::validate;
use crate::world::Geometry;

/// A snapshot that has been decoded. Its things do not yet have their stats and models.
pub(crate) struct Snapshot {
    pub stamp: Stamp,
    pub state: State,
    meshes: Meshes,
    older_packs: BTreeMap<u64, ByteBuf>,
    /// The names of the types and statuses in use, for saying what a later pack lacks.
    pub names: Vec<String>,
}

/// The meshes of the solids that have no type, by their hash.
type Meshes = BTreeMap<u64, Arc<Triangles>>;

/// The fields of a [`Snapshot`] after its stamp, as they are stored.
#[derive(Deserialize)]
struct Stored(State, Meshes, BTreeMap<u64, ByteBuf>, #[serde(default)] Vec<String>);

pub(crate) fn write(state: &State, catalogue: &Catalogue) -> Vec<u8> {
    let meshes =
        state.solids.iter().filter_map(|(_, solid)| match (solid.source, &solid.model.components[..]) {
            (Source::Triangles(hash), [only]) => match &only.geometry {
                Geometry::Mesh(mesh, _) => Some((hash, &mesh.shared)),
                Geometry::Convex(_) => None,
            },
            _ => None,
        });
    let used = used_older_packs(state);
    let older_packs = catalogue.older.iter().filter(|(hash, _)| used.contains_key(hash));
    let older_packs =
        BTreeMap::from_iter(older_packs.map(|(hash, pack)| (hash, Bytes::new(pack.pack().as_bytes()))));
    seal(
        SNAPSHOT,
        catalogue.hash(),
        &(state, BTreeMap::from_iter(meshes), older_packs, names_in_use(state, catalogue)),
    )
}

fn names_in_use<'a>(state: &State, catalogue: &'a Catalogue) -> BTreeSet<&'a str> {
    let type_name = |source_pack, id: Id| Some(catalogue.pack(source_pack).ok()?.get(id).ok()?.name());
    let mut names = BTreeSet::new();
    for thing in state.things() {
        if let Ok(&Fixture { source: Source::Model { source_pack, id }, .. }) = state.fixture(thing) {
            names.extend(type_name(source_pack, id));
        } else if let Ok(Body { type_state, .. }) = state.bodies.get(thing) {
            let status_name =
                |id: Id| Some(catalogue.pack(type_state.source_pack).ok()?.status(id).ok()?.name());
            names.extend(type_name(type_state.source_pack, type_state.own_type));
            names.extend(type_state.statuses.iter().filter_map(|active| status_name(active.status)));
        }
    }
    names
}

impl Snapshot {
    pub fn read(bytes: &[u8]) -> Result<Snapshot, Error> {
        let (stamp, Stored(state, meshes, older_packs, names)) = open(bytes, SNAPSHOT)?;
        validate(&state).map_err(|_| Error::Damaged)?;
        Ok(Snapshot { stamp, state, meshes, older_packs, names })
    }

    pub fn tick_rate(&self) -> u32 {
        self.state.settings.tick_rate
    }

    /// The catalogue that goes with the snapshot: that of the `current` pack, with the snapshot's old packs.
    pub fn catalogue(&self, current: &Catalogue) -> Result<Catalogue, Error> {
        let open = |(&hash, bytes): (&u64, &ByteBuf)| {
            Ok((hash, Generation::new(&bytes[..]).map_err(|_| Error::Damaged)?))
        };
        Ok(current.with_older(Arc::new(self.older_packs.iter().map(open).collect::<Result<_, Error>>()?)))
    }

    /// Fills in the stats and models, which a snapshot does not store, and converts the state to the current tick rate.
    pub fn prepare(self, current: &State, catalogue: &mut Catalogue) -> Result<State, Error> {
        let Snapshot { mut state, meshes, names, .. } = self;
        retime(&mut state, current.settings.tick_rate);
        // The state holds only ids, so a type that is missing is looked up again to get its name into the error.
        let generation = catalogue.current.clone();
        let with_name = |error: Error| {
            let Error::Lookup(missing) = error else { return error };
            let name = names.iter().find(|name| Id::of(name) == missing.id());
            name.and_then(|name| generation.pack().get(name.as_str()).err()).map_or(error, Error::Lookup)
        };
        for (_, body) in state.bodies.iter_mut() {
            body.stats = body.type_state.stats(catalogue).map_err(with_name)?;
        }
        let props = state.props.iter_mut().map(|(thing, prop)| (thing, &mut prop.fixture));
        for (thing, fixture) in state.solids.iter_mut().chain(props) {
            load_model(fixture, current.fixture(thing).ok(), &meshes, catalogue).map_err(with_name)?;
        }
        Ok(state)
    }
}

/// Gives a decoded fixture its model. `current` is the fixture that has the same handle now, whose model may
/// be reused.
fn load_model(
    fixture: &mut Fixture,
    current: Option<&Fixture>,
    meshes: &Meshes,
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
    Error::unless(state.trigger_overlaps.is_sorted_by(|one, next| one < next), "triggers")?;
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
