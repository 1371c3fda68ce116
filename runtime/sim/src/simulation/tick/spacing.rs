//! Easing apart bodies that overlap. Their moves ignore each other, so this is all that parts them.

use super::Judge;
use super::ledger::Meeting;
use crate::TICK;
use crate::body::Body;
use crate::geometry::within;
use crate::math::{Vec3, facing};
use crate::moving::SKIN;
use crate::simulation::Simulation;
use crate::thing::Thing;

/// The fastest that a body is eased aside, in m/s.
const EASING: f64 = 3.0;
/// Spreads out bodies that stand on one spot, however many there are.
const GOLDEN_ANGLE: f64 = 137.507_764;

impl Simulation {
    pub(super) fn space_bodies(&mut self, judge: &mut Judge<'_>) {
        let (mut near, mut pushes) =
            (std::mem::take(&mut self.scratch.near), std::mem::take(&mut self.scratch.pushes));
        pushes.clear();
        pushes.resize(self.state.bodies.indices().len(), Vec3::ZERO);
        for index in self.state.bodies.indices() {
            let Some((thing, body)) = self.state.bodies.at(index).filter(|it| it.1.is_about()) else {
                continue;
            };
            near.clear();
            self.stage.crowd.each_in(&body.figure.bounds(body.position), |other| {
                if other > index {
                    near.extend(self.state.bodies.at(other).filter(|it| it.1.is_about()).map(|it| it.0));
                }
            });
            near.sort_unstable();
            for &other in &near[..self.ledger.grant(near.len())] {
                self.part(thing, other, &mut pushes, judge);
            }
            if self.ledger.overflow.pairs {
                break;
            }
        }
        self.scratch.near = near;
        for (index, &push) in (0..).zip(&pushes).filter(|it| *it.1 != Vec3::ZERO) {
            if let Some((thing, _)) = self.state.bodies.at(index) {
                self.ease(thing, push, judge);
            }
        }
        self.scratch.pushes = pushes;
    }

    /// Adds the level pushes that would part two bodies, shared by mass.
    fn part(&mut self, a: Thing, b: Thing, pushes: &mut [Vec3], judge: &mut Judge<'_>) {
        let (ours, theirs) = (&self.state.bodies[a], &self.state.bodies[b]);
        let path = self.state.settings.path();
        let Some(found) =
            within(&ours.figure.at(ours.position), &theirs.figure.at(theirs.position), 0.0, path)
        else {
            return;
        };
        let apart = (ours.position - theirs.position).flat();
        let direction = match found.normal.flat() {
            _ if apart.square() < 1e-12 => facing(GOLDEN_ANGLE * f64::from(a.index() + 2 * b.index()), 0.0),
            level if level.square() > 0.01 => level / level.length(),
            _ => apart / apart.length(),
        };
        let give = |body: &Body| {
            let look = &self.catalogue[body.outfit.look];
            if look.is_immovable { 0.0 } else { 1.0 / look.material.mass }
        };
        let gives = [give(ours), give(theirs)];
        if !self.allows(a, b, judge) {
            return;
        }
        if gives[0] + gives[1] > 0.0 {
            let push = direction * (-found.gap / (gives[0] + gives[1]));
            pushes[a.index() as usize] += push * gives[0];
            pushes[b.index() as usize] -= push * gives[1];
        }
        self.report_contact(
            a,
            b,
            &Meeting { point: found.point, normal: found.normal, depth: -found.gap, is_trigger: false },
        );
    }

    fn ease(&mut self, thing: Thing, push: Vec3, judge: &mut Judge<'_>) {
        let body = &self.state.bodies[thing];
        if body.memory.trouble.holds() {
            return;
        }
        let mut push = push.at_most(EASING * TICK);
        // A crowd takes at most half of a body's speed, so anyone can shoulder through.
        if let Some((heading, speed)) = body.memory.velocity.flat().split() {
            let excess = -push.dot(heading) - speed * TICK / 2.0;
            push += heading * if excess > 0.0 { excess } else { 0.0 };
        }
        let reach = body.figure.bounds(body.position).grown(EASING * TICK + 4.0 * SKIN);
        self.focus(thing, &reach.swept(Vec3::up(-body.outfit.step_height - 2.0 * EASING * TICK)), judge);
        self.mover(thing).shove(push);
        self.stage_body(thing);
    }
}
