//! A body's turn.

use super::Judge;
use super::ledger::Meeting;
use crate::TICK;
use crate::body::{Body, Steer, Trouble};
use crate::event::{Cause, Happened};
use crate::math::{Bounds, Vec3};
use crate::motor::Senses;
use crate::moving::{SKIN, Style};
use crate::simulation::Simulation;
use crate::thing::{Kind, Thing};
use crate::world::World;

/// A body that gives no cause is tested for overlap once in this many ticks.
const STAGGER: u64 = 8;

impl Simulation {
    #[inline]
    pub(super) fn move_body(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        let body = &mut self.state.bodies[thing];
        body.previous = body.position;
        if !body.is_active {
            return;
        }
        let ride = self.ride_of(&self.state.bodies[thing]);
        let reach = self.reach_of(&self.state.bodies[thing]);
        self.focus(thing, &ride.map_or(reach, |(_, motion)| reach.swept(motion)), judge);
        if let Some((lift, motion)) = ride {
            self.ride(thing, lift, motion);
        }
        self.try_swap(thing, false);
        let pull = self.work_rope(thing);
        let senses = Senses { pull, ..self.sense(&self.state.bodies[thing]) };

        let is_due = self.state.tick.wrapping_add(thing.index().into()).is_multiple_of(STAGGER);
        let mut mover = self.mover(thing);
        let is_jostled = mover.body.memory.trouble != Trouble::None;
        if is_due || !matches!(mover.body.memory.trouble, Trouble::None | Trouble::Stuck | Trouble::Wedged) {
            mover.mend();
        }
        let landing = mover.run(&senses);

        self.suffer(thing, landing);
        if !self.stage.props.is_empty() {
            self.lean_on_props(thing, judge);
            if is_jostled {
                self.disturb_props(
                    &self.state.bodies[thing].figure.bounds(self.state.bodies[thing].position),
                );
            }
        }
        if !self.take_portal(thing) {
            self.stage_body(thing);
        }
    }

    /// Readies the level and the props for a body's moves within `bounds`.
    #[inline]
    pub(super) fn focus(&mut self, thing: Thing, bounds: &Bounds, judge: &mut Judge<'_>) {
        self.stage.level.focus(thing, bounds);
        if !self.stage.props.is_empty() {
            self.stage.props.focus(thing, bounds);
        }
        self.list_ignored(thing, bounds, judge);
    }

    /// Lists the props near `bounds` that this body passes through.
    #[inline]
    pub(in crate::simulation) fn list_ignored(
        &mut self,
        thing: Thing,
        bounds: &Bounds,
        judge: &mut Judge<'_>,
    ) {
        self.scratch.ignored.clear();
        if !self.stage.props.is_empty() {
            let mut near = std::mem::take(&mut self.scratch.ignored);
            self.list_props(bounds, &mut near);
            near.retain(|&prop| !self.allows(thing, prop, judge));
            self.scratch.ignored = near;
        }
    }

    /// Around all that a usual tick asks about.
    #[inline]
    fn reach_of(&self, body: &Body) -> Bounds {
        let limit = body.speed_limit(&self.catalogue[body.outfit.look]);
        let wish = body.steering.wish.share(body.gaze.ahead, limit).at_most(1.0) * limit;
        let gain = if body.steer == Steer::Player { wish * 0.25 } else { wish };
        let stride = (body.memory.momentum + gain).length() * TICK + 4.0 * SKIN;
        let height = body.outfit.step_height + 2.0 * stride;
        let Bounds { min, max } = body.figure.bounds(body.position);
        let margin = Vec3::new(stride, height, stride);
        Bounds::new(min - margin, max + margin)
    }

    /// What carries a body, and how far that has moved since the body's last turn.
    #[inline]
    fn ride_of(&self, body: &Body) -> Option<(Thing, Vec3)> {
        let memory = &body.memory;
        let surface = memory.grip.as_ref().or(memory.ground.as_ref())?;
        let velocity = match surface.thing.kind() {
            Kind::Solid => {
                self.state.solids.get(surface.thing).ok().filter(|it| it.is_active)?.placement.velocity
            }
            Kind::Prop => self.state.props.get(surface.thing).ok().filter(|it| it.fixture.is_active)?.pace(),
            _ => surface.velocity,
        };
        let is_carried =
            (velocity != Vec3::ZERO || surface.velocity != Vec3::ZERO) && !memory.trouble.holds();
        is_carried.then_some((surface.thing, velocity * TICK))
    }

    fn ride(&mut self, thing: Thing, lift: Thing, motion: Vec3) {
        // The lift has already moved, perhaps into the body.
        self.scratch.ignored.push(lift);
        let mut mover = self.mover(thing);
        mover.around = mover.against_a_lift();
        mover.slide(motion, Style::Free);
        let memory = &mut mover.body.memory;
        for surface in [&mut memory.ground, &mut memory.grip].into_iter().flatten() {
            (surface.point, surface.velocity) = (surface.point + motion, motion / TICK);
        }
        mover.body.suspect();
        self.scratch.ignored.pop();
    }

    /// Falls, liquids and want of breath.
    #[inline]
    fn suffer(&mut self, thing: Thing, landing: Option<f64>) {
        let body = &self.state.bodies[thing];
        let (liquid, medium) = (self.sense(body).liquid, self.medium_at(body.eye()));
        let (body, look) = (&mut self.state.bodies[thing], &self.catalogue);
        let look = &look[body.outfit.look];
        let is_covered = liquid.is_some_and(|it| it.reaches(body.position.y + body.outfit.standing_height));
        if is_covered {
            body.forgive_fall();
        }
        let is_choking = body.is_alive() && !look.breathes_in.contains(&medium);
        let is_drowning = is_choking && body.memory.breath_spent + TICK / 2.0 > look.breath;
        body.memory.breath_spent = if is_drowning {
            look.breath
        } else if is_choking {
            body.memory.breath_spent + TICK
        } else {
            0.0
        };
        let (material, drowning, is_alive) = (look.material, look.drown_damage * TICK, body.is_alive());

        if let Some(speed) = landing {
            let speed = if is_covered { 0.0 } else { speed };
            self.state.report(thing, Happened::Landed { speed });
            self.hurt(thing, material.damage_of_landing(speed), Cause::Fall, None);
        }
        if let Some(liquid) = liquid.filter(|_| is_alive) {
            self.hurt(thing, liquid.harm * TICK, Cause::Liquid, None);
        }
        if is_drowning {
            self.hurt(thing, drowning, Cause::Drowning, None);
        }
    }

    /// Pushes the prop that stopped it, and reports that and the one that it stands on.
    fn lean_on_props(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        let memory = &self.state.bodies[thing].memory;
        let (block, ground) = (memory.block.filter(|block| !block.is_ledge), memory.ground);
        let pressed = block.map(|block| (block.surface, Some(block.velocity)));
        for (surface, velocity) in pressed.into_iter().chain(ground.map(|ground| (ground, None))) {
            let is_prop = self.state.props.get(surface.thing).is_ok();
            if is_prop && self.allows(thing, surface.thing, judge) {
                let closing = velocity.map_or(0.0, |velocity| self.shoulder(thing, &surface, velocity));
                let meeting = Meeting {
                    point: surface.point,
                    normal: surface.normal,
                    depth: closing * TICK,
                    is_trigger: false,
                };
                self.report_contact(thing, surface.thing, &meeting);
            }
        }
    }
}
