//! Saving and restoring the whole state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::Generation;
use serde_bytes::{ByteBuf, Bytes};

use super::Input;
use super::envelope::{SNAPSHOT, open, seal};
use crate::content::Catalogue;
use crate::error::Error;
use crate::geometry::Triangles;
use crate::level::{Fixture, Solid, Source};
use crate::simulation::stage::Change;
use crate::simulation::{Simulation, State};
use crate::stored::digest;
use crate::world::Geometry;

/// The state, the meshes of plain solids by their hash, and the old packs that orphans wear.
type Stored = (State, BTreeMap<u64, Arc<Triangles>>, BTreeMap<u64, ByteBuf>);

impl Simulation {
    /// A hash of the whole state. Two runs that agree on it agree on everything but their packs.
    pub fn hash(&self) -> u64 {
        digest(&self.state)
    }

    /// A hash of the latest pack's bytes.
    pub fn pack_hash(&self) -> u64 {
        self.catalogue.hash
    }

    /// The whole state as bytes, level included. It needs only the pack to be restored.
    pub fn snapshot(&self) -> Vec<u8> {
        let meshes = self.state.solids.iter().filter_map(|(_, solid)| {
            match (solid.source, &solid.model.components[..]) {
                (Source::Triangles(hash), [only]) => match &only.geometry {
                    Geometry::Mesh(mesh, _) => Some((hash, &mesh.shared)),
                    Geometry::Convex(_) => None,
                },
                _ => None,
            }
        });
        let packs =
            self.catalogue.older.iter().map(|(hash, pack)| (hash, Bytes::new(pack.pack().as_bytes())));
        seal(
            SNAPSHOT,
            self.catalogue.hash,
            &(&self.state, BTreeMap::from_iter(meshes), BTreeMap::from_iter(packs)),
        )
    }

    /// Replaces everything, settings too, with a snapshot. Going on from it gives the same bits as before.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPack`] or [`Error::OtherRevision`] if it would not; [`Simulation::adopt`] takes those.
    /// Also when the bytes are damaged, or the world cannot hold a solid.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let (stamp, stored) = open(snapshot, SNAPSHOT)?;
        stamp.check(self.catalogue.hash)?;
        self.install(stored)?;
        self.note(|| Input::Restore(ByteBuf::from(snapshot)));
        Ok(())
    }

    /// Restores a snapshot that was made with any pack or revision, as a saved game is after a patch.
    ///
    /// Everything takes its type from the present pack, as in a [reload](Simulation::reload).
    ///
    /// # Errors
    ///
    /// When the present pack lacks one of its types, the bytes are damaged, or the world cannot hold a solid.
    pub fn adopt(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let (stamp, stored) = open(snapshot, SNAPSHOT)?;
        self.install(stored)?;
        if stamp.pack_hash != self.catalogue.hash {
            self.take_pack(self.catalogue.current.clone());
        }
        self.note(|| Input::Adopt(ByteBuf::from(snapshot)));
        Ok(())
    }

    fn install(&mut self, (mut state, meshes, packs): Stored) -> Result<(), Error> {
        state.check().map_err(|_| Error::Damaged)?;
        let mut catalogue = self.catalogue.with_older(
            packs
                .into_iter()
                .map(|(hash, bytes)| {
                    Ok((hash, Generation::new(bytes.into_vec()).map_err(|_| Error::Damaged)?))
                })
                .collect::<Result<_, Error>>()?,
        );
        for (_, body) in state.bodies.iter_mut() {
            body.outfit = body.wardrobe.outfit(&mut catalogue)?;
        }
        let props = state.props.iter_mut().map(|(thing, prop)| (thing, &mut prop.fixture));
        for (thing, fixture) in state.solids.iter_mut().chain(props) {
            let present = self.state.fixture(thing).ok();
            find_model(fixture, present, &meshes, &mut catalogue)?;
        }

        let (old_state, old_catalogue) =
            (std::mem::replace(&mut self.state, state), std::mem::replace(&mut self.catalogue, catalogue));
        if let Err(error) = self.restage(&old_state) {
            self.catalogue = old_catalogue;
            let refused = std::mem::replace(&mut self.state, old_state);
            // The world held all of this a moment ago.
            let _ = self.restage(&refused);
            return Err(error);
        }
        self.events.clear();
        self.ledger.overflow = Default::default();
        self.make_room();
        Ok(())
    }

    /// Brings the indices from `before` to the present state. Solids that are the same in both are left alone.
    fn restage(&mut self, before: &State) -> Result<(), Error> {
        let (now, stage) = (&self.state, &mut self.stage);
        let is_in = |state: &State, thing, solid: &Fixture| {
            state.solids.get(thing).is_ok_and(|it| it.is_staged_as(solid))
        };
        before
            .solids
            .iter()
            .filter(|&(thing, solid)| !is_in(now, thing, solid))
            .for_each(|it| stage.remove(it.0));
        before.props.iter().for_each(|it| stage.remove(it.0));
        before.bodies.iter().for_each(|it| stage.remove(it.0));
        before.volumes.iter().for_each(|it| stage.remove(it.0));

        now.props.iter().for_each(|(thing, prop)| stage.put_prop(thing, prop));
        now.bodies
            .iter()
            .for_each(|(thing, body)| stage.put_body(thing, body, &self.catalogue[body.outfit.look]));
        now.volumes.iter().for_each(|(thing, volume)| stage.put_volume(thing, volume));
        let mut new = now.solids.iter().filter(|&(thing, solid)| !is_in(before, thing, solid));
        new.try_for_each(|(thing, solid)| stage.put_solid(thing, solid, Change::Pieces))
    }
}

fn find_model(
    fixture: &mut Fixture,
    present: Option<&Fixture>,
    meshes: &BTreeMap<u64, Arc<Triangles>>,
    catalogue: &mut Catalogue,
) -> Result<(), Error> {
    fixture.model = match (fixture.source, present) {
        (Source::Model { edition, id }, _) => catalogue.model(edition, id.into())?.1,
        (source, Some(present)) if present.source == source => present.model.clone(),
        (source, _) => {
            let triangles =
                if let Source::Triangles(hash) = source { meshes.get(&hash).cloned() } else { None };
            Solid { source, triangles }.model().map_err(|_| Error::Damaged)?
        }
    };
    fixture.check().map_err(|_| Error::Damaged)
}

impl State {
    /// What the calls check of their arguments, for a state that came through none of them.
    fn check(&self) -> Result<(), Error> {
        self.settings.check()?;
        let slots = [
            self.bodies.is_sound(),
            self.solids.is_sound(),
            self.props.is_sound(),
            self.volumes.is_sound(),
            self.projectiles.is_sound(),
        ];
        Error::unless(slots == [true; 5], "slots")?;
        self.volumes.iter().try_for_each(|it| it.1.check())?;
        self.projectiles.iter().try_for_each(|it| it.1.check())?;
        self.bodies.iter().try_for_each(|(_, body)| {
            let vectors =
                [body.position, body.memory.momentum, body.figure.heading, body.gaze.ahead, body.gaze.view];
            Error::unless(
                vectors.iter().all(|it| it.is_sound())
                    && body.figure.primitive.is_sound()
                    && body.steering.wish.is_sound(),
                "body",
            )?;
            body.wardrobe.differences.check()
        })
    }
}
