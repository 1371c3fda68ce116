//! Changing what a body wears, and putting it somewhere new.

use bodyc_runtime::Id;

use super::Simulation;
use crate::body::{Outfit, Trouble};
use crate::content::Edition;
use crate::error::Error;
use crate::event::{Event, Happened, Release};
use crate::math::{Vec3, lesser};
use crate::moving::Mover;
use crate::thing::Thing;

impl Simulation {
    /// Moves or reshapes a body outside its own turn.
    pub(super) fn handle<R>(&mut self, thing: Thing, work: impl FnOnce(&mut Mover<'_>) -> R) -> R {
        self.list_ignored_nearby(thing);
        let result = work(&mut self.mover(thing));
        self.stage_body(thing);
        result
    }

    /// Lists the props that it passes through, as far as any remedy could take it.
    pub(super) fn list_ignored_nearby(&mut self, thing: Thing) {
        let body = &self.state.bodies[thing];
        let reach = body.figure.bounds(body.position).grown(2.0 * body.figure.height());
        self.list_ignored(thing, &reach, &mut None);
    }

    /// Works out again what it wears. That changes at once, and its shape when there is room.
    pub(super) fn redress(&mut self, thing: Thing) -> Result<(), Error> {
        let outfit = self.state.bodies[thing].wardrobe.outfit(&mut self.catalogue)?;
        self.put_on(thing, outfit);
        self.refit(thing, false);
        Ok(())
    }

    pub(super) fn put_on(&mut self, thing: Thing, outfit: Outfit) {
        let body = &mut self.state.bodies[thing];
        if outfit.health != body.greatest_health && body.is_alive() {
            body.health = lesser(body.health / body.greatest_health, 1.0) * outfit.health;
        }
        (body.outfit, body.greatest_health) = (outfit, outfit.health);
    }

    pub(super) fn refit(&mut self, thing: Thing, is_forced: bool) {
        self.handle(thing, |mover| {
            if mover.body.is_active {
                mover.refit(is_forced);
                if is_forced {
                    mover.mend();
                }
            }
        });
    }

    /// The pack that holds the type `own` for this body: the latest, or else the one that it has been left with.
    pub(super) fn edition_for(&self, thing: Thing, own: Id) -> Edition {
        if self.pack().body(own).is_ok() { None } else { self.state.bodies[thing].wardrobe.edition }
    }

    /// Makes its pending swap, if the new shape fits. Its ignored props must have been listed.
    pub(super) fn try_swap(&mut self, thing: Thing, is_forced: bool) -> Option<()> {
        let own = self.state.bodies[thing].wardrobe.pending?;
        let edition = self.edition_for(thing, own);
        let outfit = self.state.bodies[thing].wardrobe.outfit_as(own, edition, &mut self.catalogue).ok()?;
        let look = self.catalogue.shared(outfit.look);
        let mut mover = self.mover(thing);
        let wanted = mover.wanted_figure(&look, &outfit);
        if wanted == mover.body.figure || mover.resize(&wanted, is_forced) {
            let wardrobe = &mut mover.body.wardrobe;
            (wardrobe.own, wardrobe.edition, wardrobe.pending) = (own, edition, None);
            mover.body.is_waiting = false;
            self.put_on(thing, outfit);
        }
        Some(())
    }

    /// A forced move: a teleport, a portal or a respawn. Its velocity is kept.
    pub(super) fn transport(&mut self, thing: Thing, to: Vec3) {
        self.release_rope(thing, Release::Portal);
        let body = &mut self.state.bodies[thing];
        (body.position, body.trips) = (to, body.trips.wrapping_add(1));
        body.forgive_fall();
        let memory = &mut body.memory;
        (memory.ground, memory.grip, memory.block, memory.vault) = (None, None, None, None);
        (memory.eye_lag, memory.trouble) = (0.0, Trouble::None);
        self.arrive(thing);
    }

    /// Fits a body to the place where it has just been put.
    pub(super) fn arrive(&mut self, thing: Thing) {
        let senses = self.sense(&self.state.bodies[thing]);
        self.handle(thing, |mover| {
            if mover.body.is_active {
                mover.choose_mode(&senses);
                mover.refit(false);
                mover.check_overlap();
                mover.settle();
                mover.refit(false);
            }
            (mover.body.previous, mover.body.memory.eye_lag) = (mover.body.position, 0.0);
        });
    }

    pub(super) fn end_statuses(&mut self, thing: Thing) {
        let statuses = &mut self.state.bodies[thing].wardrobe.statuses;
        let before = statuses.len();
        statuses.retain_mut(|timed| {
            timed.ticks_left = timed.ticks_left.map(|ticks| ticks.saturating_sub(1));
            let is_over = timed.ticks_left == Some(0);
            let what = Happened::StatusEnded { status: timed.status };
            self.state.news.extend(is_over.then_some(Event { thing, what }));
            !is_over
        });
        if statuses.len() < before {
            // Its own type was found when it was last dressed, so this cannot fail.
            let _ = self.redress(thing);
        }
    }
}
