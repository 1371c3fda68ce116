//! The grapple rope.

use crate::TICK;
use crate::body::Hook;
use crate::event::{Happened, Release};
use crate::math::{Pose, Vec3};
use crate::simulation::Simulation;
use crate::thing::{Kind, Thing};
use crate::world::Filter;

impl Simulation {
    pub(in crate::simulation) fn release_rope(&mut self, thing: Thing, why: Release) {
        if self.state.bodies[thing].memory.hook.take().is_some() {
            self.state.report(thing, Happened::RopeReleased { why });
        }
    }

    /// Moves a body's hook, and returns the acceleration that the rope gives the body.
    #[inline]
    pub(super) fn work_rope(&mut self, thing: Thing) -> Vec3 {
        let Some(hook) = self.state.bodies[thing].memory.hook else { return Vec3::ZERO };
        let body = &self.state.bodies[thing];
        let next = match hook.anchor {
            _ if body.steering.jump && !body.memory.was_jump_held => Err(Release::Jump),
            None => self.fly_hook(thing, hook),
            Some(anchor) => self.follow_anchor(anchor, hook),
        };
        let body = &mut self.state.bodies[thing];
        match next {
            Ok(next) => body.memory.hook = Some(next),
            Err(why) => self.release_rope(thing, why),
        }
        let Ok(Hook { anchor: Some(to), position, .. }) = next else { return Vec3::ZERO };
        if hook.anchor.is_none() {
            self.state.bodies[thing].forgive_fall();
            self.state.report(thing, Happened::RopeAttached { to });
        }
        let body = &self.state.bodies[thing];
        let rope = &self.catalogue[body.outfit.look].rope;
        let taut = (position - body.centre()).split().filter(|(_, length)| *length > rope.slack.into());
        taut.map_or(Vec3::ZERO, |(direction, _)| direction * f64::from(rope.pull))
    }

    fn fly_hook(&self, thing: Thing, hook: Hook) -> Result<Hook, Release> {
        let rope = &self.catalogue[self.state.bodies[thing].outfit.look].rope;
        if (f64::from(hook.ticks_flown) + 0.5) * TICK > rope.timeout.into() {
            return Err(Release::Missed);
        }
        let position = hook.position + hook.aim * (f64::from(rope.speed) * TICK);
        let Some(hit) = self.ray(hook.position, position, Filter::SHOT.ignoring(&[thing])) else {
            return Ok(Hook { position, ticks_flown: hook.ticks_flown.saturating_add(1), ..hook });
        };
        let hook = Hook { position: hit.point, anchor: Some(hit.thing), ..hook };
        match hit.thing.kind() {
            Kind::Body if !rope.grabs_bodies => Err(Release::Missed),
            // A host's solid has no pose that we know, so the hook goes on at the velocity that it had.
            Kind::Host => Ok(Hook { aim: hit.velocity, ..hook }),
            _ => {
                let (pose, trips) = self.anchorage(hit.thing).map_err(|_| Release::Missed)?;
                Ok(Hook { aim: pose.undo(hit.point), trips, ..hook })
            }
        }
    }

    fn follow_anchor(&self, anchor: Thing, hook: Hook) -> Result<Hook, Release> {
        if anchor.kind() == Kind::Host {
            return Ok(Hook { position: hook.position + hook.aim * TICK, ..hook });
        }
        let (pose, trips) = self.anchorage(anchor)?;
        if trips == hook.trips {
            Ok(Hook { position: pose.apply(hook.aim), ..hook })
        } else {
            Err(Release::Portal)
        }
    }

    /// Where an anchor is, and how many trips it has made.
    fn anchorage(&self, anchor: Thing) -> Result<(Pose, u32), Release> {
        if let Ok(body) = self.state.bodies.get(anchor) {
            return match (body.is_active, body.is_alive()) {
                (false, _) => Err(Release::Gone),
                (_, false) => Err(Release::Death),
                _ => Ok((Pose::at(body.position), body.trips)),
            };
        }
        let fixture = self.state.fixture(anchor).ok().filter(|it| it.is_active).ok_or(Release::Gone)?;
        Ok((fixture.placement.pose, self.state.props.get(anchor).map_or(0, |prop| prop.trips)))
    }
}
