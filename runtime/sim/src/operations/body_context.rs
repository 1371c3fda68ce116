//! Borrows one body together with what it needs in order to move.

use crate::body::Body;
use crate::content::{BodyArchetype, Catalogue};
use crate::event::{Event, Happened};
use crate::level::Volume;
use crate::math::{Bounds, Vec3};
use crate::moving::{Fixtures, Mover};
use crate::settings::Settings;
use crate::slots::Slots;
use crate::spatial::{BroadPhase, Zones};
use crate::state::State;
use crate::thing::Thing;
use crate::timestep::Timestep;
use crate::world::{Filter, Hit, Overlap, World};

/// The lists that a [`BodyContext`] works in. They are kept between uses only so that moving does not allocate.
pub(crate) struct BodyBuffers {
    /// What the body passes through.
    ignored: Vec<Thing>,
    contacts: Vec<Hit>,
    /// What a prop that the body pushes passes through.
    pub ignored_by_prop: Vec<Thing>,
}

impl Default for BodyBuffers {
    fn default() -> BodyBuffers {
        BodyBuffers {
            ignored: Vec::with_capacity(16),
            contacts: Vec::with_capacity(64),
            ignored_by_prop: Vec::with_capacity(16),
        }
    }
}

/// One body and its surroundings. It can change only that body, its entry in the broad phase, and the events.
pub(crate) struct BodyContext<'a> {
    pub thing: Thing,
    pub body: &'a mut Body,
    pub events: &'a mut Vec<Event>,
    pub catalogue: &'a Catalogue,
    pub timestep: Timestep,
    settings: &'a Settings,
    fixtures: Fixtures<'a>,
    volumes: &'a Slots<Volume>,
    broad_phase: &'a mut BroadPhase,
    buffers: &'a mut BodyBuffers,
}

impl<'a> BodyContext<'a> {
    /// `thing` must be a body that exists.
    #[inline]
    pub fn new(
        thing: Thing,
        state: &'a mut State,
        catalogue: &'a Catalogue,
        broad_phase: &'a mut BroadPhase,
        buffers: &'a mut BodyBuffers,
    ) -> BodyContext<'a> {
        BodyContext {
            thing,
            body: &mut state.bodies[thing],
            events: &mut state.pending_events,
            catalogue,
            timestep: state.settings.timestep(),
            settings: &state.settings,
            fixtures: Fixtures { solids: &state.solids, props: &state.props, tick: state.tick },
            volumes: &state.volumes,
            broad_phase,
            buffers,
        }
    }

    #[inline]
    pub fn archetype(&self) -> &'a BodyArchetype {
        &self.catalogue[self.body.stats.archetype]
    }

    #[inline]
    pub fn zones(&self) -> Zones<'_> {
        Zones::new(self.volumes, self.broad_phase)
    }

    pub fn report(&mut self, what: Happened) {
        self.events.push(Event::new(self.thing, what));
    }

    #[inline]
    pub fn update_broad_phase(&mut self) {
        self.broad_phase.update_body(self.thing, self.body, self.catalogue);
    }

    /// Prepares for several moves within `bounds`: it hints the indices, and lists the ignored props.
    #[inline]
    pub fn focus(&mut self, bounds: &Bounds, filter_allows: impl FnMut(Thing) -> bool) {
        self.broad_phase.level.world.focus(self.thing, bounds);
        if !self.broad_phase.props.is_empty() {
            self.broad_phase.props.focus(self.thing, bounds);
        }
        self.list_ignored_props(bounds, filter_allows);
    }

    /// Lists the props and blocking bodies near `bounds` that the body passes through, because of a mask or the game's pair filter.
    #[inline]
    pub fn list_ignored_props(&mut self, bounds: &Bounds, mut filter_allows: impl FnMut(Thing) -> bool) {
        let ignored = &mut self.buffers.ignored;
        ignored.clear();
        if !self.broad_phase.props.is_empty() {
            self.broad_phase.list_props(bounds, ignored);
            let layers = self.body.collision_layers();
            ignored.retain(|&prop| {
                !(layers.collides_with(self.fixtures.props[prop].collision_layers()) && filter_allows(prop))
            });
        }
        if self.broad_phase.blockers.shapes().is_some() {
            let layers = self.body.collision_layers();
            ignored.push(self.thing);
            let first = ignored.len();
            // The filter is asked in order of handle, since a game's answers may depend on that order.
            self.broad_phase.blockers.list(bounds, self.thing, ignored);
            ignored[first..].sort_unstable();
            let collides = |other: Thing| layers.collides_with(self.broad_phase.blockers.layers_of(other));
            ignored.extract_if(first.., |&mut other| collides(other) && filter_allows(other)).for_each(drop);
        }
    }

    /// Also ignores the blocking bodies that the body already overlaps, so that it can be eased out of them.
    pub fn ignore_overlapped_blockers(&mut self) {
        if let Some(blockers) = self.broad_phase.blockers.shapes() {
            let BodyBuffers { ignored, contacts, .. } = self.buffers;
            let filter = Filter { method: self.settings.method(), ..Filter::MOVE };
            contacts.clear();
            blockers.penetrations(
                &Overlap { shape: &self.body.shape.at(self.body.position), margin: 0.0, filter },
                contacts,
            );
            ignored.extend(contacts.iter().map(|hit| hit.thing));
        }
    }

    /// Lists the ignored props as far out as depenetration could move the body. No pair filter is asked.
    pub fn list_ignored_props_nearby(&mut self) {
        let reach = self.body.shape.bounds(self.body.position).grown(2.0 * self.body.shape.height());
        self.list_ignored_props(&reach, |_| true);
    }

    /// The character controller for this body. The ignored props must have been listed first.
    #[inline]
    pub fn mover(&mut self) -> Mover<'_> {
        let filter = Filter::MOVE.in_layers(self.body.mask).ignoring(&self.buffers.ignored);
        Mover {
            thing: self.thing,
            archetype: &self.catalogue[self.body.stats.archetype],
            surroundings: self.broad_phase.surroundings_with_blockers(filter, self.settings),
            fixtures: self.fixtures,
            carried: Vec3::ZERO,
            convex: self.body.shape.convex(),
            gravity: self.settings.gravity,
            timestep: self.timestep,
            lead: Vec3::ZERO,
            pressed_wall: None,
            contacts: &mut self.buffers.contacts,
            events: self.events,
            body: self.body,
        }
    }

    /// Runs `work` on a [`Mover`] that also passes through `other`.
    pub fn move_ignoring(&mut self, other: Thing, work: impl FnOnce(&mut Mover<'_>)) {
        self.buffers.ignored.push(other);
        work(&mut self.mover());
        self.buffers.ignored.pop();
    }

    /// Moves or reshapes the body outside its own step, and then updates the broad phase.
    pub fn adjust(&mut self, work: impl FnOnce(&mut Mover<'_>)) {
        self.list_ignored_props_nearby();
        work(&mut self.mover());
        self.update_broad_phase();
    }
}
