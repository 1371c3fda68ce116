//! Checks that a tick of a random game takes no body higher than its speed, jump and step allow.

use bodyc_sim::{
    BodyView, Bounds, Convex, Event, Filter, Form, Geometry, Happened, Hit, Mode, Rotation, Simulation,
    Steer, Thing, Vec3,
};

use crate::random_games::Game;
use crate::support::GRAVITY;

const TOLERANCE: f64 = 0.01;

/// What a body had before a tick.
#[derive(Clone, Copy)]
pub struct HeightWatch {
    body: Thing,
    bounds: Bounds,
    speed: f64,
    /// The peak of its flight, or of a jump that it may start.
    peak: f64,
    step_height: f64,
    is_grounded: bool,
    /// Whether its ground slopes or moves.
    may_be_launched: bool,
}

fn is_on_slope(body: &BodyView<'_>) -> bool {
    body.ground().is_some_and(|ground| ground.normal.y < 1.0 - 1e-9)
}

fn rise(speed: f64) -> f64 {
    speed.max(0.0).powi(2) / (2.0 * GRAVITY)
}

/// Whether something may raise a body, because it moves or has a slope that can be walked up.
fn may_raise(hit: &Hit, game: &Game) -> bool {
    let is_lift = game.lifts.iter().any(|lift| lift.0 == hit.thing);
    let is_upright = |rotation: Rotation| (rotation * Vec3::Y).y > 1.0 - 1e-9;
    let is_ramp = |geometry: &Geometry| match geometry {
        Geometry::Convex(convex) => {
            !matches!(convex.form(), Form::Box { pose, .. } if is_upright(pose.rotation))
        }
        _ => (0.6..1.0 - 1e-9).contains(&hit.face_normal.y.abs()),
    };
    is_lift
        || hit.thing.kind() != bodyc_sim::Kind::Solid
        || game.sim.pieces(hit.thing).unwrap().iter().any(|piece| is_ramp(piece.geometry()))
}

impl HeightWatch {
    /// `None` unless the body is on foot, with no rope out, and not fresh from a portal. `last` is the watch of the tick before.
    pub fn new(sim: &Simulation, thing: Thing, last: Option<HeightWatch>) -> Option<HeightWatch> {
        let body = sim.body(thing).unwrap();
        let movement = body.wears().movement();
        let can_jump = body.is_grounded() || movement.air_jumps > 0 || movement.coyote_time > 0.0;
        let may_jump = can_jump && (body.steering().jump || movement.jump_buffer > 0.0);
        let is_ported = |event: &Event| event.thing == thing && matches!(event.what, Happened::Ported { .. });
        let is_known =
            body.mode() == Mode::Foot && body.hook().is_none() && !sim.events().iter().any(is_ported);
        // An overhang turns a direct body's wish downward. That lowers its velocity, but not the jump behind it.
        let overhang = body.blocked().map_or(0.0, |blocked| (-blocked.surface.normal.y).max(0.0));
        let hidden = if body.steer() == Steer::Direct { overhang * body.speed_limit() } else { 0.0 };
        let upward =
            (body.velocity().y + hidden).max(if may_jump { movement.jump_speed.into() } else { 0.0 });
        // A body that steers under a sloping ceiling is held down only until it is past.
        let earlier_peak = last
            .filter(|_| body.blocked().is_some() && !body.is_grounded())
            .map_or(f64::MIN, |last| last.peak);
        is_known.then(|| HeightWatch {
            body: thing,
            bounds: body.convex().bounds(),
            speed: body.velocity().length(),
            peak: earlier_peak.max(body.position().y + rise(upward)),
            step_height: body.step_height(),
            is_grounded: body.is_grounded(),
            may_be_launched: is_on_slope(&body)
                || body.ground().is_some_and(|ground| ground.velocity != Vec3::ZERO),
        })
    }

    /// Checks the tick that has run since. Returns whether there was nothing near to excuse a gain.
    pub fn check(&self, game: &Game) -> bool {
        let body = game.sim.body(self.body).unwrap();
        let now = body.convex().bounds();
        let [low, high] = [f64::min, f64::max].map(|pick| {
            let corners = [self.bounds.min, self.bounds.max, now.min, now.max];
            Vec3::from(
                [0, 1, 2].map(|axis| corners.iter().fold(now.min[axis], |so_far, at| pick(so_far, at[axis]))),
            )
        });
        let size =
            high - low + Vec3::new(1.0, 1.0, 1.0) * (0.1 + self.speed * game.sim.settings().tick_length());
        let mut near = Vec::new();
        game.sim.overlap(&Convex::cuboid((low + high) / 2.0, size, Rotation::NONE), Filter::MOVE, &mut near);
        let is_in_water = game.water.is_some_and(|water| {
            (0..3).all(|axis| low[axis] < water.max[axis] && high[axis] > water.min[axis])
        });
        near.retain(|hit| hit.thing != self.body);
        let is_tucking = body.wears().movement().crouch_jump
            && now.max.y - now.min.y < self.bounds.max.y - self.bounds.min.y - TOLERANCE;
        let is_helped = is_in_water || is_tucking || game.displaced.contains(&self.body);
        if body.mode() != Mode::Foot || is_helped || near.iter().any(|hit| may_raise(hit, game)) {
            return false;
        }
        // The crease between two steep faces can be a ramp.
        let is_steep = |hit: &Hit| (0.01..0.7).contains(&hit.face_normal.y.abs());
        if self.may_be_launched || (is_on_slope(&body) && near.iter().any(is_steep)) {
            return false;
        }
        // A shape that pitches rests on one end, with its feet in the air.
        let height = body.position().y.min(now.min.y);
        // A body that is eased out of another may take a second step.
        let is_contact =
            |event: &Event| event.thing == self.body && matches!(event.what, Happened::Contact { .. });
        let steps = if game.sim.events().iter().any(is_contact) { 2.0 } else { 1.0 };
        // A long tick may take a step in each of its strides.
        let strides = 60_u32.div_ceil(game.sim.settings().tick_rate);
        let steps = steps + f64::from(strides - 1);
        let step_height = steps * self.step_height.max(body.step_height());
        assert!(height <= self.peak + step_height + TOLERANCE, "it rose over {}: {body:?}", self.peak);
        let peak = height + rise(body.velocity().y);
        // A body may turn or grow onto a step, and jump from there in the same tick.
        let has_jumped = self.is_grounded && body.steering().jump;
        assert!(
            peak <= self.peak.max(height) + TOLERANCE + if has_jumped { step_height } else { 0.0 },
            "its peak went from {} to {peak}: {body:?}",
            self.peak
        );
        true
    }
}
