//! Damage, death, blasts and projectiles.

use super::Simulation;
use super::stage::shapes_of;
use crate::body::{Steering, Trouble};
use crate::event::{Cause, Happened, Release};
use crate::geometry::{Convex, Separation, separation};
use crate::level::Blast;
use crate::math::{Vec3, greater};
use crate::moving::SKIN;
use crate::thing::{Kind, Thing};
use crate::world::Filter;
use crate::{TICK, TOP_SPEED};

/// A projectile looks this many metres behind it for what has swept over it in one tick.
const FASTEST_DOOR: f64 = 2.0;

impl Simulation {
    /// The one function through which all damage goes.
    pub(super) fn hurt(&mut self, thing: Thing, amount: f64, cause: Cause, by: Option<Thing>) {
        if amount <= 0.0 {
            return;
        }
        self.state.report(thing, Happened::Damaged { amount, cause, by });
        if let Ok(body) = self.state.bodies.get_mut(thing)
            && body.is_alive()
        {
            // Sixty sixtieths of its health must be all of it.
            body.health =
                if body.health - amount > 1e-9 * body.outfit.health { body.health - amount } else { 0.0 };
            if !body.is_alive() {
                (body.steering, body.wardrobe.pending) = (Steering::default(), None);
                (body.memory.grip, body.memory.vault) = (None, None);
                self.release_rope(thing, Release::Death);
                self.state.report(thing, Happened::Died);
            }
        }
    }

    /// Changes the velocity of a body or prop that can be pushed.
    pub(super) fn kick(&mut self, thing: Thing, change: Vec3) {
        if let Ok(prop) = self.state.props.get_mut(thing) {
            let velocity = &mut prop.fixture.placement.velocity;
            *velocity = if prop.is_held { *velocity } else { (*velocity + change).at_most(TOP_SPEED) };
        } else if let Ok(body) = self.state.bodies.get_mut(thing)
            && !self.catalogue[body.outfit.look].is_immovable
            && body.memory.trouble != Trouble::Pinned
        {
            body.memory.momentum = (body.memory.momentum + change).at_most(TOP_SPEED);
            body.memory.velocity = (body.memory.velocity + change).at_most(TOP_SPEED);
            self.stage_body(thing);
        }
    }

    pub(super) fn explode(&mut self, centre: Vec3, blast: &Blast, by: Option<Thing>) {
        let mut near = std::mem::take(&mut self.scratch.near);
        self.list_movables(&Convex::sphere(centre, blast.radius).bounds(), &mut near);
        for &thing in &near {
            let Some((strength, middle)) = self.exposure(thing, centre, blast.radius) else { continue };
            self.kick(thing, (middle - centre).unit().unwrap_or(Vec3::Y) * (blast.push * strength));
            self.hurt(thing, blast.damage * strength, Cause::Blast, by);
        }
        self.scratch.near = near;
    }

    /// The share of a blast that reaches its nearest point, and its middle. Cover must hide all of it.
    fn exposure(&self, thing: Thing, centre: Vec3, radius: f64) -> Option<(f64, Vec3)> {
        let (point, path) = (Convex::sphere(centre, 0.0), self.state.settings.path());
        let measure = |shape: Convex| separation(&point, Vec3::ZERO, &shape, path);
        let (nearest, middle, top): (Separation, Vec3, Vec3) = if thing.kind() == Kind::Body {
            let body = &self.state.bodies[thing];
            (measure(body.figure.at(body.position)), body.centre(), body.eye())
        } else {
            let prop = &self.state.props[thing].fixture;
            let nearest = shapes_of(thing, prop).map(measure).min_by(|a, b| a.gap.total_cmp(&b.gap))?;
            let middle = prop.placement.pose.apply(prop.centre());
            (nearest, middle, middle.with_y(prop.bounds().max.y))
        };
        let ignored = [thing];
        let is_open = |target: &Vec3| self.ray(centre, *target, Filter::BLAST.ignoring(&ignored)).is_none();
        let strength = 1.0 - greater(nearest.gap, 0.0) / radius;
        (strength > 0.0 && [middle, top, nearest.point].iter().any(is_open)).then_some((strength, middle))
    }

    pub(super) fn fly_projectile(&mut self, thing: Thing) {
        let gravity = self.state.settings.gravity;
        let it = &mut self.state.projectiles[thing];
        let after = (it.velocity + if it.gravity { gravity * TICK } else { Vec3::ZERO }).at_most(TOP_SPEED);
        let (from, motion) = (it.position, (it.velocity + after) * (TICK / 2.0));
        (it.position, it.velocity, it.lifetime) = (from + motion, after, it.lifetime - TICK);
        let it = *it;

        let filter = Filter::SHOT.ignoring(it.owner.as_slice());
        let first_along = |from: Vec3, motion: Vec3| match it.radius {
            0.0 => self.ray(from, from + motion, filter),
            radius => self.cast(&Convex::sphere(from, radius), motion, motion.length(), filter),
        };
        // A thin door that is coming the other way has already moved, perhaps clean past it.
        let back = motion.unit().map_or(Vec3::ZERO, |ahead| -ahead);
        let passed =
            first_along(from, back * FASTEST_DOOR).filter(|hit| hit.velocity.dot(back) * TICK > hit.distance);
        let lead = passed.map_or(Vec3::ZERO, |hit| hit.velocity * TICK);
        let hit = first_along(from + lead, motion - lead);
        if let Some(hit) = hit {
            let what =
                Happened::Struck { target: hit.thing, part: hit.part, point: hit.point, normal: hit.normal };
            self.state.report(thing, what);
            if matches!(hit.thing.kind(), Kind::Body | Kind::Prop) {
                self.hurt(hit.thing, it.damage * hit.multiplier, Cause::Projectile, it.owner);
            }
            if let Some(blast) = &it.blast {
                // On the surface itself, a blast could not tell which side of a wall it was on.
                self.explode(hit.point + hit.normal * SKIN, blast, it.owner);
            }
        } else if it.lifetime < TICK / 2.0 || !it.position.is_sound() {
            self.state.report(thing, Happened::Expired);
        } else {
            return;
        }
        let _ = self.state.projectiles.remove(thing);
    }
}
