//! An in-memory copy of the parts of the state that change, for rollback.

use std::fmt;
use std::sync::Arc;

use super::recording::Recording;
use crate::body::Body;
use crate::content::{BodyArchetype, Catalogue, OlderPacks};
use crate::error::Error;
use crate::event::Event;
use crate::level::{Fixture, LoadedLevels, Projectile, Prop, TriggerOverlap, Volume};
use crate::settings::Settings;
use crate::slots::{SavedSlots, Slots};
use crate::spatial::{BroadPhase, PastBodies, SolidChange};
use crate::state::State;

/// The state of a simulation at one moment, kept in memory. It is empty until
/// [`Simulation::save_checkpoint`](crate::Simulation::save_checkpoint) fills it.
///
/// It holds a copy of each body, prop and projectile, and shares the still parts of the level with other checkpoints. Keep
/// one for each tick that the game may go back to, and save into the oldest.
#[derive(Default)]
#[doc(alias("rollback", "history"))]
pub struct Checkpoint {
    /// It is `None` while the checkpoint is empty.
    pack_hash: Option<u64>,
    older_packs: OlderPacks,
    /// The archetype of each body, in order of handle. The catalogue may forget or renumber them.
    archetypes: Vec<Arc<BodyArchetype>>,
    /// The recording as it stood, if one was being made.
    pub(crate) recording: Option<Recording>,

    settings: Settings,
    tick: u64,
    bodies: Slots<Body>,
    solids: SavedSlots<Fixture>,
    props: Slots<Prop>,
    volumes: SavedSlots<Volume>,
    projectiles: Slots<Projectile>,
    pending_events: Vec<Event>,
    levels: LoadedLevels,
    trigger_overlaps: Vec<TriggerOverlap>,
}

const EMPTY: Error = Error::BadValue("nothing has been saved in the checkpoint");

impl Checkpoint {
    /// An empty checkpoint.
    pub fn new() -> Checkpoint {
        Checkpoint::default()
    }

    /// How many ticks had run when it was saved, or `None` if it is empty.
    pub fn ticks(&self) -> Option<u64> {
        self.pack_hash.map(|_| self.tick)
    }

    pub(crate) fn save(&mut self, state: &mut State, catalogue: &Catalogue) {
        // The pattern names every field, so that a new one cannot be forgotten here.
        let State {
            settings,
            tick,
            bodies,
            solids,
            props,
            volumes,
            projectiles,
            pending_events,
            levels,
            trigger_overlaps,
        } = state;
        self.settings = *settings;
        self.tick = *tick;
        self.bodies.copy_from(bodies, Body::copy_from);
        solids.save(&mut self.solids);
        self.props.copy_from(props, Prop::clone_from);
        volumes.save(&mut self.volumes);
        self.projectiles.copy_from(projectiles, Projectile::clone_from);
        self.pending_events.clone_from(pending_events);
        self.levels.clone_from(levels);
        self.trigger_overlaps.clone_from(trigger_overlaps);

        self.pack_hash = Some(catalogue.hash());
        self.older_packs.clone_from(&catalogue.older);
        self.archetypes.clear();
        self.archetypes.extend(bodies.iter().map(|(_, body)| catalogue.shared(body.stats.archetype).clone()));
    }

    /// Replaces a simulation's state with this one. On an error, nothing has changed.
    pub(crate) fn restore(
        &self,
        state: &mut State,
        catalogue: &mut Catalogue,
        broad_phase: &mut BroadPhase,
    ) -> Result<(), Error> {
        if self.pack_hash.ok_or(EMPTY)? != catalogue.hash() {
            return Err(Error::OtherPack);
        }
        state.settings.check_same_rate(self.settings.tick_rate)?;
        let State {
            settings,
            tick,
            bodies,
            solids,
            props,
            volumes,
            projectiles,
            pending_events,
            levels,
            trigger_overlaps,
        } = state;
        // Only a solid can be refused, so the solids go first.
        solids
            .restore(&self.solids, |old, new| broad_phase.replace_solid(old, new, SolidChange::Placement))?;
        volumes.restore(&self.volumes, |old, new| {
            broad_phase.replace_volume(old, new);
            Ok(())
        })?;
        broad_phase.remove_missing(bodies, &self.bodies);
        broad_phase.remove_missing(props, &self.props);

        *settings = self.settings;
        *tick = self.tick;
        bodies.copy_from(&self.bodies, Body::copy_from);
        props.copy_from(&self.props, Prop::clone_from);
        projectiles.copy_from(&self.projectiles, Projectile::clone_from);
        pending_events.clone_from(&self.pending_events);
        levels.clone_from(&self.levels);
        trigger_overlaps.clone_from(&self.trigger_overlaps);

        if !Arc::ptr_eq(&catalogue.older, &self.older_packs) {
            *catalogue = catalogue.with_older(self.older_packs.clone());
        }
        for ((_, body), archetype) in bodies.iter_mut().zip(&self.archetypes) {
            if !catalogue.has_at(body.stats.archetype, archetype) {
                body.stats =
                    body.type_state.stats(catalogue).expect("the packs are those that it was saved with");
            }
        }
        broad_phase.update_movables(state, catalogue);
        Ok(())
    }

    /// The bodies, each this `fraction` of the way through the tick before the checkpoint.
    pub(crate) fn past_bodies(&self, fraction: f64) -> Result<PastBodies<'_>, Error> {
        self.pack_hash.ok_or(EMPTY)?;
        Error::unless((0.0..=1.0).contains(&fraction), "a fraction of a tick must be from 0 to 1")?;
        Ok(PastBodies { bodies: &self.bodies, archetypes: &self.archetypes, fraction })
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ticks() {
            Some(tick) => write!(f, "Checkpoint(tick {tick}: {} bodies)", self.bodies.len()),
            None => f.write_str("Checkpoint(empty)"),
        }
    }
}
