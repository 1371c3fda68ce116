//! Moving props.
//!
//! A prop is swept, as a body is, so it neither sinks into things nor passes through them, and one that
//! rests does not move at all. Only a spawn, a spin, a lift or debris makes an overlap to be pushed apart.

use bodyc_runtime::Stops;

use super::Judge;
use super::volumes::keep_deepest_of_each;
use crate::geometry::Convex;
use crate::math::{Bounds, FARTHEST, Vec3, between};
use crate::moving::{MARGIN, SKIN, TOUCH};
use crate::simulation::Simulation;
use crate::simulation::stage::shapes_of;
use crate::thing::{Kind, Thing};
use crate::world::{Filter, Hit, Overlap, Probe, Tag, World};
use crate::{TICK, TOP_SPEED};

const PASSES: usize = 4;

/// What a prop's sweep can meet.
#[derive(Clone, Copy)]
enum Scope {
    Everything,
    /// The level and bodies. A push is passed on to other props in the next pass.
    AllButProps,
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

    /// Pushes a prop and what it overlaps apart, shared by mass.
    fn push_out(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        if self.scratch.time_left[thing.index() as usize] == 0.0
            || !std::mem::take(&mut self.state.props[thing].is_disturbed)
        {
            return;
        }
        let mut contacts = std::mem::take(&mut self.scratch.contacts);
        self.overlaps_of(thing, &mut contacts);
        let start = self.state.props[thing].fixture.placement.pose.position;
        for hit in &contacts {
            // An earlier push may already have parted them.
            let depth =
                hit.depth - (self.state.props[thing].fixture.placement.pose.position - start).dot(hit.normal);
            let [ours, theirs] = self.gives(thing, hit.thing);
            let theirs = if hit.thing.kind() == Kind::Prop { theirs } else { 0.0 };
            if depth <= 0.0 || ours + theirs == 0.0 || !self.allows(thing, hit.thing, judge) {
                continue;
            }
            self.collide(thing, hit, depth);
            let mut left = hit.normal * (depth + MARGIN);
            // Whatever one side has no room for falls to the other.
            let all = |give: f64| f64::from(u8::from(give > 0.0));
            let turns = [
                (hit.thing, -1.0, theirs / (ours + theirs)),
                (thing, 1.0, all(ours)),
                (hit.thing, -1.0, all(theirs)),
            ];
            for (mover, sign, share) in turns {
                if share > 0.0 {
                    let made = self.advance_prop(mover, left * (sign * share), Scope::AllButProps, judge).0;
                    left -= left * (share * made);
                    self.state.props[mover].is_disturbed |= made > 0.0 || hit.depth > SKIN;
                }
            }
        }
        self.scratch.contacts = contacts;
    }

    fn overlaps_of(&self, thing: Thing, contacts: &mut Vec<Hit>) {
        let (prop, ignored) = (&self.state.props[thing], [thing]);
        let filter = self.around(Filter::DEBRIS.in_layers(prop.mask).ignoring(&ignored)).filter;
        contacts.clear();
        for shape in shapes_of(thing, &prop.fixture) {
            // It needs most of its skin to slide over the seams of a floor.
            self.stage.level.penetrations(&Overlap { shape: &shape, margin: MARGIN / 2.0, filter }, contacts);
            let overlap =
                Overlap { shape: &shape, margin: -TOUCH, filter: Filter { stops: Stops::NONE, ..filter } };
            self.stage.props.penetrations(&overlap, contacts);
            self.each_body_in_way(thing, &overlap.bounds(), &filter, |body, tag| {
                contacts.extend(overlap.contact(body, tag, 0))
            });
        }
        keep_deepest_of_each(contacts);
    }

    /// The shapes of the bodies and corpses near `bounds`, if the prop stops bodies.
    fn each_body_in_way(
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
    fn advance_prop(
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
        let (share, hit) = loop {
            match self.sweep_prop(thing, motion, scope) {
                (_, Some(hit)) if !self.allows(thing, hit.thing, judge) => {
                    self.scratch.ignored.push(hit.thing)
                }
                found => break found,
            }
        };
        if share > 0.0 && motion != Vec3::ZERO {
            let prop = &mut self.state.props[thing];
            let position = &mut prop.fixture.placement.pose.position;
            *position =
                (*position + motion * share).map(|term| between(term, -FARTHEST / 2.0, FARTHEST / 2.0));
            self.stage.put_prop(thing, prop);
        }
        (share, hit)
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
                if let Scope::LevelBut(_) = scope {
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
