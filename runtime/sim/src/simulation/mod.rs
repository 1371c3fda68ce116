//! The one value that holds everything.

mod calls;
mod harm;
mod outfits;
mod queries;
mod record;
mod reload;
mod stage;
mod tick;
mod views;

use std::any::Any;
use std::fmt;

use bodyc_runtime::{Generation, Pack};
pub use calls::Spawn;
use record::{Input, Recording};
pub use record::{Replay, Stamp};
pub use reload::Reloaded;
use serde::{Deserialize, Serialize};
use stage::Stage;
use tick::{Ledger, Scratch};
pub use views::{BodyView, SolidView};

use crate::body::Body;
use crate::content::Catalogue;
use crate::error::Error;
use crate::event::{Event, Happened, Overflow};
use crate::level::{Fixture, Projectile, Prop, Volume};
use crate::moving::{Mover, Surroundings};
use crate::settings::Settings;
use crate::slots::Slots;
use crate::thing::{Kind, Thing};
use crate::world::{Filter, Solids, World};

/// A level and everything in it.
///
/// Calls between ticks take effect at once, and are the inputs that a [`Replay`] holds.
pub struct Simulation {
    state: State,
    catalogue: Catalogue,
    stage: Stage,
    /// What the last tick reported.
    events: Vec<Event>,
    ledger: Ledger,
    scratch: Scratch,
    recording: Option<Recording>,
}

/// All that a snapshot holds and a hash covers. Everything else can be worked out from it and the pack.
#[derive(Serialize, Deserialize)]
struct State {
    settings: Settings,
    tick: u64,
    bodies: Slots<Body>,
    solids: Slots<Fixture>,
    props: Slots<Prop>,
    volumes: Slots<Volume>,
    projectiles: Slots<Projectile>,
    /// What the next tick will report.
    news: Vec<Event>,
}

impl State {
    /// A solid, or that part of a prop.
    fn fixture(&self, thing: Thing) -> Result<&Fixture, Error> {
        if thing.kind() == Kind::Prop { Ok(&self.props.get(thing)?.fixture) } else { self.solids.get(thing) }
    }

    fn report(&mut self, thing: Thing, what: Happened) {
        self.news.push(Event { thing, what });
    }

    fn check_room(&self) -> Result<(), Error> {
        if self.bodies.len() + self.props.len() < self.settings.max_bodies {
            Ok(())
        } else {
            Err(Error::Full)
        }
    }
}

impl Simulation {
    /// An empty simulation in a world of [`Solids`].
    ///
    /// # Errors
    ///
    /// When a cap is zero or gravity is not finite.
    pub fn new(pack: Generation, settings: Settings) -> Result<Simulation, Error> {
        Simulation::with_world(pack, settings, Solids::default())
    }

    /// The same, with another answerer for the level.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::new`].
    pub fn with_world(pack: Generation, settings: Settings, world: impl World) -> Result<Simulation, Error> {
        settings.check()?;
        let (bodies, solids, props, volumes, projectiles, news) = Default::default();
        Ok(Simulation {
            state: State { settings, tick: 0, bodies, solids, props, volumes, projectiles, news },
            catalogue: Catalogue::new(pack),
            stage: Stage::new(Box::new(world)),
            events: Vec::new(),
            ledger: Ledger::default(),
            scratch: Scratch::default(),
            recording: None,
        })
    }

    /// What it was made with.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The latest pack.
    pub fn pack(&self) -> Pack<'_> {
        self.catalogue.current.pack()
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// What happened in the last tick, after what the calls before it caused.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Which caps the last tick ran into.
    pub fn overflow(&self) -> Overflow {
        self.ledger.overflow
    }

    /// The world, if it is a `W`.
    pub fn world<W: World>(&self) -> Option<&W> {
        (&*self.stage.level as &dyn Any).downcast_ref()
    }

    /// The same, to change. Snapshots and replays know nothing of what is done to it.
    pub fn world_mut<W: World>(&mut self) -> Option<&mut W> {
        (&mut *self.stage.level as &mut dyn Any).downcast_mut()
    }

    /// Keeps a call that succeeded, if a recording is being made.
    #[inline]
    fn note(&mut self, input: impl FnOnce() -> Input) {
        if let Some(recording) = &mut self.recording {
            recording.inputs.push(input());
        }
    }

    /// It passes through whatever is in `scratch.ignored`.
    #[inline]
    fn mover(&mut self, thing: Thing) -> Mover<'_> {
        let body = &mut self.state.bodies[thing];
        let filter = Filter { path: self.state.settings.path(), ..Filter::MOVE.in_layers(body.mask) };
        Mover {
            thing,
            look: &self.catalogue[body.outfit.look],
            around: Surroundings {
                level: &*self.stage.level,
                props: self.stage.any_props(),
                filter: filter.ignoring(&self.scratch.ignored),
            },
            shape: body.figure.convex(),
            gravity: self.state.settings.gravity,
            contacts: &mut self.scratch.contacts,
            events: &mut self.state.news,
            body,
        }
    }

    /// Brings the index of bodies up to date with one of them.
    #[inline]
    fn stage_body(&mut self, thing: Thing) {
        let body = &self.state.bodies[thing];
        self.stage.put_body(thing, body, &self.catalogue[body.outfit.look]);
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { tick, bodies, solids, props, .. } = &self.state;
        write!(
            f,
            "Simulation(tick {tick}: {} bodies, {} solids, {} props)",
            bodies.len(),
            solids.len(),
            props.len()
        )
    }
}
