//! The `Simulation` type and the order of a tick. The other files in this folder hold its public calls.
//!
//! A call that changes the state checks its arguments, acts, and then records an [`Input`] for replays.

mod blueprints;
mod bodies;
mod body_states;
mod bones;
mod checkpoints;
mod combat;
mod levels;
mod queries;
mod saves;
mod snapshots;
mod things;

use std::any::Any;
use std::fmt;

use bodyc_runtime::{Generation, Pack};

use crate::body::BonePose;
use crate::content::Catalogue;
use crate::error::Error;
use crate::event::{Event, Overflow};
use crate::level::Fixture;
use crate::operations::{BodyBuffers, BodyContext, fixtures};
use crate::saving::{Input, Recording};
use crate::settings::Settings;
use crate::spatial::{BroadPhase, SolidChange};
use crate::state::State;
use crate::thing::Thing;
use crate::tick::{self, PairCache, PairFilter, Pairs, PropBuffers, SpacingBuffers, TriggerBuffers};
use crate::world::{Solids, World};

/// A level and everything in it.
///
/// Calls between ticks take effect at once, and are the inputs that a [`Replay`](crate::Replay) holds.
pub struct Simulation {
    state: State,
    catalogue: Catalogue,
    broad_phase: BroadPhase,
    buffers: Buffers,
    /// The events that the last tick reported.
    events: Vec<Event>,
    /// The caps that the last tick ran into.
    overflow: Overflow,
    recording: Option<Recording>,
}

/// Working memory, which is kept between ticks only so that a tick does not allocate.
struct Buffers {
    pair_cache: PairCache,
    ignored_by_prop: Vec<Thing>,
    body: BodyBuffers,
    bone_poses: Vec<BonePose>,
    spacing: SpacingBuffers,
    props: PropBuffers,
    blast_targets: Vec<Thing>,
    triggers: TriggerBuffers,
}

impl Default for Buffers {
    fn default() -> Buffers {
        Buffers {
            pair_cache: PairCache::default(),
            ignored_by_prop: Vec::with_capacity(16),
            body: BodyBuffers::default(),
            bone_poses: Vec::new(),
            spacing: SpacingBuffers::default(),
            props: PropBuffers::default(),
            blast_targets: Vec::with_capacity(64),
            triggers: TriggerBuffers::default(),
        }
    }
}

impl Simulation {
    /// An empty simulation in a world of [`Solids`].
    ///
    /// # Errors
    ///
    /// When a cap is zero, gravity is not finite, or the tick rate is out of range.
    pub fn new(pack: Generation, settings: Settings) -> Result<Simulation, Error> {
        Simulation::with_world(pack, settings, Solids::default())
    }

    /// An empty simulation whose solids are held by another [`World`], such as a host engine's.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::new`].
    pub fn with_world(pack: Generation, settings: Settings, world: impl World) -> Result<Simulation, Error> {
        settings.check()?;
        Ok(Simulation {
            state: State::new(settings),
            catalogue: Catalogue::new(pack),
            broad_phase: BroadPhase::new(Box::new(world), settings.tick_length()),
            buffers: Buffers::default(),
            events: Vec::new(),
            overflow: Overflow::default(),
            recording: None,
        })
    }

    /// Runs one tick, which is a sixtieth of a second unless [`Settings::tick_rate`] says otherwise.
    ///
    /// Lifts move, with what stands on them. Then each body moves; overlapping ones are eased apart; props
    /// and projectiles move; triggers report; and statuses run out.
    #[doc(alias("step", "update"))]
    pub fn tick(&mut self) {
        self.run_tick(None);
        if let Some(recording) = &mut self.recording {
            recording.add_tick(Input::Tick, &self.state);
        }
    }

    /// Runs a tick with a filter that may veto pairs by returning `false`.
    ///
    /// The filter is asked at most once about each pair that has a prop, a trigger or two bodies in it, before
    /// that pair has any effect. The lesser handle comes first. The things in a vetoed pair pass through each
    /// other and report nothing. A recording keeps the vetoes, so its replay needs no filter.
    pub fn tick_filtered(&mut self, mut filter: impl FnMut(Thing, Thing) -> bool) {
        self.run_tick(Some(&mut filter));
        if let Some(recording) = &mut self.recording {
            recording.add_tick(Input::FilteredTick(self.buffers.pair_cache.vetoes()), &self.state);
        }
    }

    /// The order of a tick.
    fn run_tick<'a>(&'a mut self, filter: Option<PairFilter<'a>>) {
        let Simulation { state, catalogue, broad_phase, buffers, .. } = self;
        let pairs = &mut Pairs::new(&state.settings, &mut buffers.pair_cache, filter);

        tick::find_prop_bases(state, broad_phase, pairs, &mut buffers.ignored_by_prop);
        tick::move_lifts(state, broad_phase);
        tick::carry_props(state, broad_phase, pairs, &mut buffers.ignored_by_prop);
        tick::step_bodies(state, catalogue, broad_phase, pairs, &mut buffers.body);
        if state.settings.spacing {
            tick::space_bodies(state, catalogue, broad_phase, pairs, &mut buffers.spacing, &mut buffers.body);
        }
        tick::move_props(state, catalogue, broad_phase, pairs, &mut buffers.props, &mut buffers.body);
        tick::move_projectiles(state, catalogue, broad_phase, &mut buffers.blast_targets);
        tick::report_triggers(state, broad_phase, pairs, &mut buffers.triggers);
        tick::expire_statuses(state, catalogue, broad_phase, &mut buffers.body);

        state.tick = state.tick.wrapping_add(1);
        self.overflow = pairs.overflow;
        std::mem::swap(&mut self.events, &mut state.pending_events);
        state.pending_events.clear();
        state.add_user_data(&mut self.events);
    }

    /// The settings that the simulation was made with.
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

    /// The events of the last tick, in order. Those caused by calls before that tick come first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Which caps the last tick ran into.
    pub fn overflow(&self) -> Overflow {
        self.overflow
    }

    /// The world, if it is a `W`.
    pub fn world<W: World>(&self) -> Option<&W> {
        (&*self.broad_phase.level.world as &dyn Any).downcast_ref()
    }

    /// The world, to change, if it is a `W`. Snapshots and replays do not include such changes.
    pub fn world_mut<W: World>(&mut self) -> Option<&mut W> {
        (&mut *self.broad_phase.level.world as &mut dyn Any).downcast_mut()
    }

    /// Adds a call that succeeded to the recording, if one is being made.
    #[inline]
    fn record(&mut self, call: impl FnOnce() -> Input) {
        if let Some(recording) = &mut self.recording {
            recording.add_call(call());
        }
    }

    /// Runs a call that is made of other calls, which a replay must not make a second time.
    fn unrecorded<T>(&mut self, work: impl FnOnce(&mut Simulation) -> T) -> T {
        let recording = self.recording.take();
        let result = work(self);
        self.recording = recording;
        result
    }

    fn edit_fixture(
        &mut self,
        thing: Thing,
        change: SolidChange,
        edit: impl FnOnce(&mut Fixture),
    ) -> Result<(), Error> {
        fixtures::edit(thing, change, &mut self.state, &mut self.broad_phase, edit)
    }

    /// `body` must be a body that exists.
    #[inline]
    fn body_context(&mut self, body: Thing) -> BodyContext<'_> {
        BodyContext::new(
            body,
            &mut self.state,
            &self.catalogue,
            &mut self.broad_phase,
            &mut self.buffers.body,
        )
    }

    /// Reserves the memory that a usual tick needs for the present number of bodies.
    fn reserve_for_bodies(&mut self) {
        let body_count = self.state.bodies.len();
        for events in [&mut self.events, &mut self.state.pending_events] {
            events.reserve((4 * body_count).saturating_sub(events.len()));
        }
        self.buffers.spacing.reserve(body_count);
        self.buffers.triggers.reserve(body_count, &mut self.state.trigger_overlaps);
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
