//! The simulation's state: everything that a snapshot holds and a hash covers.

use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::error::Error;
use crate::event::{Event, Happened};
use crate::level::{Fixture, LoadedLevels, Projectile, Prop, TriggerOverlap, Volume};
use crate::serialization::digest;
use crate::settings::Settings;
use crate::slots::{Slots, TrackedSlots};
use crate::thing::{Kind, Thing};

/// Every thing in a simulation. All other data can be worked out from this and the pack.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub settings: Settings,
    pub tick: u64,
    pub bodies: Slots<Body>,
    pub solids: TrackedSlots<Fixture>,
    pub props: Slots<Prop>,
    pub volumes: TrackedSlots<Volume>,
    pub projectiles: Slots<Projectile>,
    /// The events since the last tick ended. The game sees them when the next tick ends.
    pub pending_events: Vec<Event>,
    #[serde(default)]
    pub levels: LoadedLevels,
    /// Sorted.
    #[serde(default)]
    pub trigger_overlaps: Vec<TriggerOverlap>,
}

impl State {
    pub fn new(settings: Settings) -> State {
        State {
            settings,
            tick: 0,
            bodies: Slots::default(),
            solids: TrackedSlots::default(),
            props: Slots::default(),
            volumes: TrackedSlots::default(),
            projectiles: Slots::default(),
            pending_events: Vec::new(),
            levels: LoadedLevels::default(),
            trigger_overlaps: Vec::new(),
        }
    }

    /// A hash of every field. The parts of the level that have not changed lately are not read again.
    pub fn hash(&self) -> u64 {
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
        } = self;
        let level = [solids.hash(), volumes.hash(), levels.hash()];
        digest(&(settings, tick, bodies, props, projectiles, pending_events, trigger_overlaps, level))
    }

    /// Every handle, in order: solids, props, bodies, volumes, projectiles.
    pub fn things(&self) -> impl Iterator<Item = Thing> + '_ {
        (self.solids.handles())
            .chain(self.props.handles())
            .chain(self.bodies.handles())
            .chain(self.volumes.handles())
            .chain(self.projectiles.handles())
    }

    /// Whether a body, solid, prop or volume still exists.
    pub fn has(&self, thing: Thing) -> bool {
        self.fixture(thing).is_ok() || self.bodies.get(thing).is_ok() || self.volumes.get(thing).is_ok()
    }

    /// The fixture of a solid or a prop.
    pub fn fixture(&self, thing: Thing) -> Result<&Fixture, Error> {
        if thing.kind() == Kind::Prop { Ok(&self.props.get(thing)?.fixture) } else { self.solids.get(thing) }
    }

    pub fn fixture_mut(&mut self, thing: Thing) -> Result<&mut Fixture, Error> {
        if thing.kind() == Kind::Prop {
            Ok(&mut self.props.get_mut(thing)?.fixture)
        } else {
            self.solids.get_mut(thing)
        }
    }

    pub fn remove(&mut self, thing: Thing) -> Result<(), Error> {
        match thing.kind() {
            Kind::Body => self.bodies.remove(thing),
            Kind::Prop => self.props.remove(thing),
            Kind::Volume => self.volumes.remove(thing),
            Kind::Projectile => self.projectiles.remove(thing),
            Kind::Solid | Kind::Host => self.solids.remove(thing),
        }
    }

    #[inline]
    pub fn user_data(&self, thing: Thing) -> Result<u64, Error> {
        Ok(match thing.kind() {
            Kind::Body => self.bodies.get(thing)?.user_data,
            Kind::Volume => self.volumes.get(thing)?.user_data,
            Kind::Projectile => self.projectiles.get(thing)?.user_data,
            Kind::Solid | Kind::Prop | Kind::Host => self.fixture(thing)?.user_data,
        })
    }

    pub fn user_data_mut(&mut self, thing: Thing) -> Result<&mut u64, Error> {
        Ok(match thing.kind() {
            Kind::Body => &mut self.bodies.get_mut(thing)?.user_data,
            Kind::Volume => &mut self.volumes.get_mut(thing)?.user_data,
            Kind::Projectile => &mut self.projectiles.get_mut(thing)?.user_data,
            Kind::Solid | Kind::Prop | Kind::Host => &mut self.fixture_mut(thing)?.user_data,
        })
    }

    /// Gives each event the user data of its thing, if that still exists.
    pub fn add_user_data(&self, events: &mut [Event]) {
        for event in events {
            event.user_data = self.user_data(event.thing).unwrap_or(event.user_data);
        }
    }

    pub fn report(&mut self, thing: Thing, what: Happened) {
        self.pending_events.push(Event::new(thing, what));
    }

    /// Fails if another body or prop would exceed `max_bodies`.
    pub fn check_capacity(&self) -> Result<(), Error> {
        if self.bodies.len() + self.props.len() < self.settings.max_bodies {
            Ok(())
        } else {
            Err(Error::Full)
        }
    }

    /// Fails unless `thing` is a body or prop that still exists.
    pub fn check_movable(&self, thing: Thing) -> Result<(), Error> {
        if thing.kind() == Kind::Prop {
            self.props.get(thing).map(drop)
        } else {
            self.bodies.get(thing).map(drop)
        }
    }
}
