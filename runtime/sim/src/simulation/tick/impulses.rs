//! What contacts do to velocities.

use bodyc_runtime::Stops;

use super::ledger::Meeting;
use crate::TICK;
use crate::body::{Steer, Surface};
use crate::content::Material;
use crate::event::{Cause, Happened};
use crate::level::Prop;
use crate::math::{Vec3, greater, lesser};
use crate::moving::lay;
use crate::simulation::Simulation;
use crate::thing::{Kind, Thing};
use crate::world::Hit;

/// An approach slower than this, in m/s, does not bounce.
const GENTLE: f64 = 1.0;
const ITERATIONS: usize = 8;
/// A contact whose normal opposes gravity this well holds a prop up.
const SUPPORTING: f64 = 0.5;

/// A prop against something, which it may not move into for the rest of the tick.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    prop: Thing,
    other: Thing,
    /// Out of the other.
    normal: Vec3,
    /// The other's, unless it is a prop.
    velocity: Vec3,
    friction: f64,
    /// The inverse of each side's mass.
    gives: [f64; 2],
    /// The impulses so far.
    pushed: f64,
    rubbed: Vec3,
    /// How far up the prop is, and the order in which it was found.
    rank: (f64, usize),
}

impl Simulation {
    /// How much each gives way. A prop gives way only to what stops debris, and to bodies that it stops.
    pub(super) fn gives(&self, prop: Thing, other: Thing) -> [f64; 2] {
        let ours = &self.state.props[prop];
        if let Ok(theirs) = self.state.props.get(other) {
            let give =
                |it: &Prop, to: &Prop| if to.fixture.stops(Stops::DEBRIS) { it.inverse_mass() } else { 0.0 };
            return [give(ours, theirs), give(theirs, ours)];
        }
        let look = self.state.bodies.get(other).map(|body| &self.catalogue[body.outfit.look]);
        [
            ours.inverse_mass(),
            look.ok().filter(|look| !look.is_immovable).map_or(0.0, |look| 1.0 / look.material.mass),
        ]
    }

    fn material(&self, thing: Thing) -> Material {
        match self.state.bodies.get(thing) {
            Ok(body) => self.catalogue[body.outfit.look].material,
            Err(_) => self.state.fixture(thing).map_or_else(|_| Material::default(), |it| it.material()),
        }
    }

    fn velocity_of(&self, thing: Thing) -> Option<Vec3> {
        self.state.props.get(thing).ok().map(|prop| prop.fixture.placement.velocity)
    }

    /// A prop has met `hit`, and would have gone `depth` into it.
    pub(super) fn collide(&mut self, prop: Thing, hit: &Hit, depth: f64) {
        let (other, normal, gravity) = (hit.thing, hit.normal, self.state.settings.gravity);
        let (ours, theirs) = (self.material(prop), self.material(other));
        let mut gives = self.gives(prop, other);
        if self
            .state
            .bodies
            .get(other)
            .is_ok_and(|body| body.memory.ground.is_some() && normal.y > SUPPORTING)
        {
            // The ground takes what falls on a body's head.
            gives[1] = 0.0;
        }
        let height = -self.state.props[prop].fixture.placement.pose.position.dot(gravity);
        let rank = (height, self.scratch.touchings.len());
        let friction = (ours.friction * theirs.friction).sqrt();
        let mut touching = Touching {
            prop,
            other,
            normal,
            velocity: hit.velocity,
            friction,
            gives,
            pushed: 0.0,
            rubbed: Vec3::ZERO,
            rank,
        };

        let relative = self.relative_velocity(&touching);
        let closing = -relative.dot(normal);
        // What one tick of a strong gravity adds must not keep a resting prop bouncing.
        let is_hard = closing > greater(GENTLE, 1.5 * gravity.length() * TICK);
        let bounce = if is_hard { greater(ours.restitution, theirs.restitution) } else { 0.0 };
        if closing > 0.0 && gives[0] + gives[1] > 0.0 && (bounce > 0.0 || other.kind() == Kind::Body) {
            let push = (1.0 + bounce) * closing / (gives[0] + gives[1]);
            let impulse =
                normal * push - (relative.across(normal) / (gives[0] + gives[1])).at_most(friction * push);
            self.apply(&touching, impulse);
            if other.kind() == Kind::Body {
                self.kick(other, impulse * -gives[1]);
                touching.velocity -= impulse * gives[1];
            }
        }
        touching.gives[1] = if other.kind() == Kind::Prop { gives[1] } else { 0.0 };
        self.scratch.touchings.push(touching);

        self.report_contact(prop, other, &Meeting { point: hit.point, normal, depth, is_trigger: false });
        if is_hard && self.is_supporting(normal) {
            self.state.report(prop, Happened::Landed { speed: closing });
            self.hurt(prop, ours.damage_of_landing(closing), Cause::Fall, None);
        }
    }

    /// A body that wanted `velocity` was stopped by a prop, and shares its speed. Returns how fast they closed.
    pub(super) fn shoulder(&mut self, thing: Thing, surface: &Surface, velocity: Vec3) -> f64 {
        let (prop, body) = (surface.thing, &self.state.bodies[thing]);
        let is_walking = body.memory.ground.is_some() && surface.normal.y > -SUPPORTING;
        let normal =
            if is_walking { surface.normal.flat().unit().unwrap_or_default() } else { surface.normal };
        let carried = body.memory.ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        let closing =
            greater((self.velocity_of(prop).unwrap_or_default() - velocity - carried).dot(normal), 0.0);
        let [theirs, ours] = self.gives(prop, thing);
        if theirs > 0.0 {
            let push = closing / (ours + theirs);
            self.kick(prop, normal * (-push * theirs));
            // Its move took all its speed toward the prop, and it should have lost only its share.
            let body = &mut self.state.bodies[thing];
            let kept = normal * lesser(velocity.dot(normal) + push * ours, 0.0);
            let kept =
                body.memory.ground.filter(|_| is_walking).map_or(kept, |ground| lay(kept, ground.normal));
            body.memory.velocity += kept;
            // A direct body's level speed is its wish, which it will have again anyway.
            body.memory.momentum += match body.steer {
                Steer::Player => kept,
                Steer::Direct => Vec3::up(if is_walking { 0.0 } else { kept.y }),
            };
        }
        closing
    }

    /// Solves every contact of this tick, unless it has only the `solved` ones. Returns how many it has.
    pub(super) fn solve_if_more_than(&mut self, solved: usize) -> usize {
        let mut touchings = std::mem::take(&mut self.scratch.touchings);
        if touchings.len() > solved {
            touchings.sort_unstable_by(|a, b| a.rank.0.total_cmp(&b.rank.0).then(a.rank.1.cmp(&b.rank.1)));
            for _ in 0..ITERATIONS {
                touchings.iter_mut().for_each(|touching| self.resolve(touching));
            }
            touchings.iter().for_each(|touching| self.rest(touching));
        }
        self.scratch.touchings = touchings;
        self.scratch.touchings.len()
    }

    fn resolve(&mut self, touching: &mut Touching) {
        let (give, normal) = (touching.gives[0] + touching.gives[1], touching.normal);
        if give > 0.0 {
            let relative = self.relative_velocity(touching);
            let pushed = greater(touching.pushed - relative.dot(normal) / give, 0.0);
            let rubbed =
                (touching.rubbed - relative.across(normal) / give).at_most(touching.friction * pushed);
            self.apply(touching, normal * (pushed - touching.pushed) + (rubbed - touching.rubbed));
            (touching.pushed, touching.rubbed) = (pushed, rubbed);
        }
    }

    /// From the bottom up, what is held up stops what is on it. Iterating alone would leave a stack sagging.
    fn rest(&mut self, touching: &Touching) {
        let base = match (touching.other.kind(), self.state.props.get(touching.other)) {
            (_, Ok(under)) => under.base.map(|base| (base, under.carry)),
            (Kind::Body, _) => self.level_under(touching.other).map(|ground| (ground.thing, ground.velocity)),
            _ => Some((touching.other, touching.velocity)),
        };
        let Some((base, carry)) =
            base.filter(|_| self.is_supporting(touching.normal) && touching.gives[0] > 0.0)
        else {
            return;
        };
        let closing = -self.relative_velocity(touching).dot(touching.normal);
        // One that is bouncing off is not resting.
        if closing > -GENTLE / 10.0 {
            let mut alone = Touching { gives: [touching.gives[0], 0.0], ..*touching };
            self.resolve(&mut alone);
            let prop = &mut self.state.props[touching.prop];
            (prop.base, prop.carry) = (Some(base), carry);
            if (prop.fixture.placement.velocity - carry).square() < 1e-12 {
                prop.fixture.placement.velocity = carry;
            }
        }
    }

    /// The ground of a body that stands on the level, and not on a prop.
    pub(super) fn level_under(&self, body: Thing) -> Option<Surface> {
        self.state.bodies[body].memory.ground.filter(|ground| ground.thing.kind() != Kind::Prop)
    }

    pub(super) fn is_supporting(&self, normal: Vec3) -> bool {
        self.state.settings.gravity.unit().is_some_and(|down| -down.dot(normal) > SUPPORTING)
    }

    fn relative_velocity(&self, touching: &Touching) -> Vec3 {
        self.state.props[touching.prop].fixture.placement.velocity
            - self.velocity_of(touching.other).unwrap_or(touching.velocity)
    }

    fn apply(&mut self, touching: &Touching, impulse: Vec3) {
        self.state.props[touching.prop].fixture.placement.velocity += impulse * touching.gives[0];
        if let Ok(other) = self.state.props.get_mut(touching.other) {
            other.fixture.placement.velocity -= impulse * touching.gives[1];
        }
    }
}
