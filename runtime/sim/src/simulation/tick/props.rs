//! Moving props.
//!
//! A prop is swept, as a body is, so it neither sinks into things nor passes through them, and one that
//! rests does not move at all. Only a spawn, a spin, a lift or debris makes an overlap to be pushed apart.

use bodyc_runtime::Stops;

use super::Judge;
use crate::geometry::Convex;
use crate::math::{Bounds, FARTHEST, Vec3, between};
use crate::moving::SKIN;
use crate::simulation::Simulation;
use crate::simulation::stage::shapes_of;
use crate::thing::{Kind, Thing};
use crate::world::{Filter, Hit, Probe, Tag};
use crate::{TICK, TOP_SPEED};

const PASSES: usize = 4;
/// A new prop looks this far down through others for a lift.
const TALLEST_STACK: usize = 16;

/// What a prop's sweep can meet.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Everything,
    /// The level and bodies. A push is passed on to other props in the next pass.
    AllButProps,
    Level,
    /// The level, but for this solid. Props and bodies have yet to be carried by their own lifts.
    LevelBut(Thing),
}

impl Simulation {
    fn each_prop(&mut self, mut visit: impl FnMut(&mut Simulation, Thing)) {
        for index in self.state.props.indices() {
            if let Some((thing, _)) = self.state.props.at(index).filter(|it| it.1.fixture.is_active) {
                visit(self, thing);
            }
        }
    }

    /// Finds what a prop that has just been put down rests on, so that it rides a lift from its first tick.
    pub(super) fn find_bases(&mut self, judge: &mut Judge<'_>) {
        let Some(down) = self.state.settings.gravity.unit().filter(|_| !self.stage.lifts.is_empty()) else {
            return;
        };
        self.each_prop(|sim, thing| {
            let prop = &sim.state.props[thing];
            let is_fresh = prop.base.is_none() && prop.is_disturbed && prop.slid == Vec3::ZERO;
            if !is_fresh || prop.is_held || !prop.fixture.material().has_gravity {
                return;
            }
            let mut under = thing;
            for _ in 0..TALLEST_STACK {
                let hit = sim.first_in_way(under, down * (2.0 * SKIN), Scope::Everything, judge).1;
                match hit.filter(|hit| sim.is_supporting(hit.normal)).map(|hit| (hit.thing, hit.thing.kind()))
                {
                    Some((prop, Kind::Prop)) => under = prop,
                    Some((solid, Kind::Solid)) => return sim.state.props[thing].base = Some(solid),
                    Some((body, Kind::Body)) => {
                        return sim.state.props[thing].base = sim.level_under(body).map(|it| it.thing);
                    }
                    _ => return,
                }
            }
        });
    }

    /// Displaces each prop with the lift that it rests on.
    pub(super) fn carry_props(&mut self, judge: &mut Judge<'_>) {
        self.each_prop(|sim, thing| {
            let prop = &mut sim.state.props[thing];
            prop.fixture.previous = prop.fixture.placement.pose.position;
            let Some(base) = prop.base else { return };
            let lift = sim.state.solids.get(base).ok().filter(|it| it.is_active);
            let carry = if base.kind() == Kind::Host {
                prop.carry
            } else {
                lift.map_or(Vec3::ZERO, |it| it.placement.velocity)
            };
            if carry != Vec3::ZERO || prop.carry != Vec3::ZERO {
                prop.fixture.placement.velocity += carry - prop.carry;
                (prop.carry, prop.is_disturbed) = (carry, true);
                sim.advance_prop(thing, carry * TICK, Scope::LevelBut(base), judge);
                sim.stage.put_prop(thing, &sim.state.props[thing]);
                sim.stir(&sim.state.props[thing].fixture.bounds());
            }
        });
    }

    pub(super) fn move_props(&mut self, judge: &mut Judge<'_>) {
        let slots = self.state.props.indices().len();
        self.scratch.time_left.clear();
        self.scratch.time_left.resize(slots, 0.0);
        self.scratch.starts.clear();
        self.scratch.starts.resize(slots, Default::default());
        self.scratch.driven.clear();
        self.scratch.driven.resize(slots, false);
        self.scratch.touchings.clear();

        self.each_prop(Simulation::integrate);
        for _ in 0..PASSES {
            self.each_prop(|sim, thing| sim.push_out(thing, judge));
        }
        let mut solved = 0;
        for _ in 0..PASSES {
            solved = self.solve_if_more_than(solved);
            self.each_prop(|sim, thing| sim.sweep_on(thing, judge));
        }
        self.solve_if_more_than(solved);
        self.each_prop(Simulation::finish_prop);
    }

    fn integrate(&mut self, thing: Thing) {
        let (slot, prop) = (thing.index() as usize, &self.state.props[thing]);
        let falls = prop.fixture.material().has_gravity && !prop.is_held;
        let gain = if falls { self.state.settings.gravity * TICK } else { Vec3::ZERO };
        let velocity = (prop.fixture.placement.velocity + gain).at_most(TOP_SPEED);
        self.scratch.starts[slot] = (prop.fixture.placement.pose.position, prop.pace());
        if !self.may_look_at_pairs(thing, &prop.fixture.bounds().swept((velocity - prop.carry) * TICK)) {
            return;
        }
        self.scratch.time_left[slot] = 1.0;
        let prop = &mut self.state.props[thing];
        (prop.fixture.placement.velocity, prop.base) = (velocity, None);
        if prop.spin != Vec3::ZERO {
            let (centre, pose) = (prop.fixture.centre(), &mut prop.fixture.placement.pose);
            let turned = pose.rotation.spun(prop.spin * TICK);
            pose.position += pose.rotation * centre - turned * centre;
            (pose.rotation, prop.is_disturbed) = (turned, true);
            self.stage.put_prop(thing, prop);
        }
    }

    /// Counts the props and bodies in its way against the cap. Past that, it holds still for this tick.
    fn may_look_at_pairs(&mut self, thing: Thing, bounds: &Bounds) -> bool {
        if self.ledger.overflow.pairs {
            return false;
        }
        let mut near = std::mem::take(&mut self.scratch.near);
        self.list_movables(bounds, &mut near);
        let pairs = near.iter().filter(|&&other| other > thing).count();
        self.scratch.near = near;
        self.ledger.grant(pairs) == pairs
    }

    /// The shapes of the bodies and corpses near `bounds`, if the prop stops bodies.
    pub(super) fn each_body_in_way(
        &self,
        thing: Thing,
        bounds: &Bounds,
        filter: &Filter<'_>,
        mut visit: impl FnMut(&Convex, &Tag),
    ) {
        if !self.stage.crowd.is_empty() && self.state.props[thing].fixture.stops(Stops::BODIES) {
            self.stage.crowd.each_in(bounds, |index| {
                if let Some((thing, body)) = self.state.bodies.at(index) {
                    let tag =
                        Tag { layers: body.layers, velocity: body.world_velocity(), ..Tag::whole(thing) };
                    if filter.sees(&tag) {
                        visit(&body.figure.at(body.position), &tag);
                    }
                }
            });
        }
    }

    /// Moves a prop for what is left of the tick, or until it meets something.
    fn sweep_on(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        let (slot, prop) = (thing.index() as usize, &self.state.props[thing]);
        let motion = (prop.fixture.placement.velocity - prop.carry) * (TICK * self.scratch.time_left[slot]);
        if motion.square() < 1e-18 {
            return;
        }
        let (share, hit) = self.advance_prop(thing, motion, Scope::Everything, judge);
        self.scratch.time_left[slot] *= 1.0 - share;
        if let Some(hit) = hit {
            self.state.props[thing].is_disturbed |= hit.depth > SKIN;
            self.collide(thing, &hit, -motion.dot(hit.normal) * (1.0 - share));
        }
    }

    /// Returns the share of `motion` that it made, and what stopped the rest.
    pub(super) fn advance_prop(
        &mut self,
        thing: Thing,
        motion: Vec3,
        scope: Scope,
        judge: &mut Judge<'_>,
    ) -> (f64, Option<Hit>) {
        let (share, hit) = self.first_in_way(thing, motion, scope, judge);
        if share > 0.0 && motion != Vec3::ZERO {
            let prop = &mut self.state.props[thing];
            let position = &mut prop.fixture.placement.pose.position;
            *position =
                (*position + motion * share).map(|term| between(term, -FARTHEST / 2.0, FARTHEST / 2.0));
            self.stage.put_prop(thing, prop);
        }
        (share, hit)
    }

    /// The same, without moving it.
    fn first_in_way(
        &mut self,
        thing: Thing,
        motion: Vec3,
        scope: Scope,
        judge: &mut Judge<'_>,
    ) -> (f64, Option<Hit>) {
        self.scratch.ignored.clear();
        self.scratch.ignored.push(thing);
        if let Scope::LevelBut(lift) = scope {
            self.scratch.ignored.push(lift);
        }
        loop {
            match self.sweep_prop(thing, motion, scope) {
                (_, Some(hit)) if !self.allows(thing, hit.thing, judge) => {
                    self.scratch.ignored.push(hit.thing)
                }
                found => return found,
            }
        }
    }

    fn sweep_prop(&self, thing: Thing, motion: Vec3, scope: Scope) -> (f64, Option<Hit>) {
        let prop = &self.state.props[thing];
        let around = self.around(Filter::DEBRIS.in_layers(prop.mask).ignoring(&self.scratch.ignored));
        around.advance_by(motion, |direction, length| {
            shapes_of(thing, &prop.fixture).fold(None, |nearest, shape| {
                let sweep = around.feeler(&shape, direction, length);
                let hit = if let Scope::Everything = scope {
                    around.sweep(&sweep)
                } else {
                    around.level.sweep(&sweep)
                };
                let mut nearest = Hit::first(nearest, hit, direction);
                if let Scope::Level | Scope::LevelBut(_) = scope {
                    return nearest;
                }
                self.each_body_in_way(thing, &sweep.bounds(), &sweep.filter, |body, tag| {
                    sweep.consider(body, tag, 0, &mut nearest)
                });
                nearest
            })
        })
    }

    fn finish_prop(&mut self, thing: Thing) {
        let prop = &mut self.state.props[thing];
        let (start, old_pace) = self.scratch.starts[thing.index() as usize];
        prop.slid = prop.fixture.placement.pose.position - start;
        prop.carry = if prop.base.is_some() { prop.carry } else { Vec3::ZERO };
        prop.fixture.placement.velocity = prop.fixture.placement.velocity.at_most(TOP_SPEED);
        // It may have run over debris, which does not stop it.
        prop.is_disturbed |= prop.slid != Vec3::ZERO;
        if old_pace != Vec3::ZERO || prop.pace() != Vec3::ZERO {
            self.stage.put_prop(thing, prop);
        }
        if !self.stage.zones.is_empty() {
            self.send_prop_through_portal(thing);
        }
    }
}
