//! The game's say in a tick, and which pairs of colliders meet.

use std::fmt;

use bodyc_runtime::Stops;
use bodyc_sim::{Kind, Thing};
use rapier3d::prelude::{
    ActiveHooks, ContactModificationContext, EventHandler, PairFilterContext, PhysicsHooks, SolverFlags,
};

use crate::roles::{Entry, Label, Role, Roles};

/// What [`Rapier::tick_with`](crate::Rapier::tick_with) calls. The default calls nothing.
#[derive(Clone, Copy)]
pub struct Callbacks<'a> {
    pub(crate) filter: Option<&'a (dyn Fn(Thing, Thing) -> bool + Sync)>,
    pub(crate) hooks: &'a dyn PhysicsHooks,
    pub(crate) events: &'a dyn EventHandler,
}

impl Default for Callbacks<'_> {
    fn default() -> Self {
        Callbacks { filter: None, hooks: &(), events: &() }
    }
}

impl<'a> Callbacks<'a> {
    /// With a filter that vetoes a pair by returning `false`, as in
    /// [`Simulation::tick_filtered`](bodyc_sim::Simulation::tick_filtered).
    ///
    /// It rules what tumbles as well, so it may be asked about a pair more than once in a tick.
    #[must_use]
    pub fn filter(self, filter: &'a (dyn Fn(Thing, Thing) -> bool + Sync)) -> Self {
        Callbacks { filter: Some(filter), ..self }
    }

    /// With hooks for those of the game's colliders that ask for them.
    #[must_use]
    pub fn hooks(self, hooks: &'a dyn PhysicsHooks) -> Self {
        Callbacks { hooks, ..self }
    }

    /// With a handler for the events that the game's colliders ask for.
    #[must_use]
    pub fn events(self, events: &'a dyn EventHandler) -> Self {
        Callbacks { events, ..self }
    }
}

impl fmt::Debug for Callbacks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callbacks").finish_non_exhaustive()
    }
}

/// Applies the simulation's rules to each pair with a prop or a part in it, and then the game's hooks.
pub(crate) struct Referee<'a> {
    pub roles: &'a Roles,
    pub callbacks: Callbacks<'a>,
}

impl Referee<'_> {
    fn allows(&self, a: &Entry, b: &Entry) -> bool {
        let is_loose = |it: &Entry| matches!(it.role, Role::Loose);
        if !is_loose(a) && !is_loose(b) {
            return true;
        }
        let is_stopped = |it: &Entry, by: &Entry| is_loose(it) && by.label.stops.contains(Stops::DEBRIS);
        let is_part = |it: &Entry| it.label.thing.kind() == Kind::Body;
        let wants = |it: &Label, other: &Label| it.mask & other.layers != 0;
        let (lesser, greater) = (a.label.thing.min(b.label.thing), a.label.thing.max(b.label.thing));
        // A body's parts overlap by design, and the limits of its joints keep it in shape.
        lesser != greater
            && (is_stopped(a, b) || is_stopped(b, a) || (is_part(a) && is_part(b)))
            && (!is_loose(a) || wants(&a.label, &b.label))
            && (!is_loose(b) || wants(&b.label, &a.label))
            && self.callbacks.filter.is_none_or(|filter| filter(lesser, greater))
    }
}

impl PhysicsHooks for Referee<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| self.roles.get(handle));
        if a.zip(b).is_some_and(|(a, b)| !self.allows(a, b)) {
            return None;
        }
        let asks_game = |entry: &Entry| {
            let hooks = pair.colliders.get(entry.handle).map(|it| it.active_hooks());
            !matches!(entry.role, Role::Loose)
                && hooks.is_some_and(|it| it.contains(ActiveHooks::FILTER_CONTACT_PAIRS))
        };
        if [a, b].into_iter().flatten().any(asks_game) {
            self.callbacks.hooks.filter_contact_pair(pair)
        } else {
            Some(SolverFlags::default())
        }
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext<'_>) -> bool {
        self.callbacks.hooks.filter_intersection_pair(pair)
    }

    fn modify_solver_contacts(&self, contacts: &mut ContactModificationContext<'_>) {
        self.callbacks.hooks.modify_solver_contacts(contacts);
    }
}
