//! Changes a body's shape. Stances, statuses, swaps, reloads and turning all come through [`Mover::resize`].

use bodyc_runtime::{Id, Turn};

use super::ground::gradient;
use super::{HEIGHT_TOLERANCE, MARGIN, Mover, SKIN};
use crate::body::{ActiveShape, EffectiveStats, Mode};
use crate::content::BodyArchetype;
use crate::geometry::Convex;
use crate::math::{Vec3, clamp, max, min};
use crate::world::Hit;

pub(crate) const SWIM: Id = Id::of("swim");
const CROUCH: Id = Id::of("crouch");
const CORPSE: Id = Id::of("corpse");

/// A shape that overlaps by less than this fits.
const FIT_TOLERANCE: f64 = -1e-6;
/// The ground between a body's feet and a higher place is followed in this many strides.
const STRIDES: u8 = 8;

impl Mover<'_> {
    /// Gives the body the shape that it should have, if there is room. Otherwise the body goes on waiting.
    #[inline]
    pub fn refit(&mut self, is_forced: bool) {
        let wanted = self.wanted_shape(self.archetype, &self.body.stats);
        self.body.is_waiting = wanted != self.body.shape && !self.resize(&wanted, is_forced);
        let stance = self.archetype.stance(wanted.stance);
        if self.body.is_waiting && stance.turns() {
            // A turn that is blocked must not also hold up a crouch.
            let old = self.body.shape.heading;
            let heading = if stance.turn == Turn::Slope || old.y == 0.0 {
                old
            } else {
                old.horizontal().unit().unwrap_or(Vec3::Z)
            };
            let unturned = ActiveShape { heading, ..wanted };
            if unturned != self.body.shape && unturned != wanted {
                self.resize(&unturned, false);
            }
        }
    }

    /// The stance that the body takes when it is not swimming.
    pub fn land_stance(&self) -> Id {
        self.body.asked_stance.unwrap_or(if self.body.buttons().crouch { CROUCH } else { Id::STAND })
    }

    #[inline]
    pub fn wanted_shape(&self, archetype: &BodyArchetype, stats: &EffectiveStats) -> ActiveShape {
        let body = &*self.body;
        let stance = match body.motor.mode {
            _ if !body.is_alive() => {
                archetype.find(CORPSE).unwrap_or_else(|| archetype.stance(body.shape.stance))
            }
            Mode::Swim => archetype.stance(SWIM),
            _ => archetype.stance(self.land_stance()),
        };
        let level = ActiveShape::of(stance, stats.scale, body.view.forward);
        if stance.turn == Turn::Slope { self.pitched(level) } else { level }
    }

    /// Pitches a shape to the ground under its two ends. The result depends only on position, so it cannot
    /// flicker.
    fn pitched(&self, level: ActiveShape) -> ActiveShape {
        let Some(mut ground) = self.body.motor.ground else { return level };
        if !self.is_ramp(ground.point, ground.normal) {
            ground.normal = Vec3::Y;
        }
        let feet = self.body.position;
        let stats = &self.body.stats;
        let half = level.primitive.size.z * 0.35;
        let steepest = min(stats.steepest, 2.0);
        let reach = half * steepest + stats.step_height + SKIN;
        // An end that hangs over a drop does not dip into it, since that would lift the rest of the body.
        let is_joined = |hit: &Hit| {
            if hit.point.y >= ground.height_at(hit.point) - stats.step_height {
                self.could_walk_up(feet, hit.point, hit.face_normal)
            } else {
                self.could_walk_up(hit.point + Vec3::up(SKIN), ground.point, ground.normal)
            }
        };
        let height = |place: Vec3| {
            let found = self.surroundings.surface_below(place + Vec3::up(reach), place.y - 2.0 * reach);
            found
                .filter(|hit| self.is_walkable(hit.normal) && is_joined(hit))
                .map_or_else(|| ground.height_at(place), |hit| hit.point.y)
        };
        let rise = height(feet + level.heading * half) - height(feet - level.heading * half);
        // The gradient is rounded to about a thousandth, so that rounding errors do not count as a turn.
        let gradient = libm::round(clamp(rise / (2.0 * half), -steepest, steepest) * 1024.0) / 1024.0;
        match level.heading.with_y(gradient).unit() {
            Some(heading) if gradient != 0.0 => ActiveShape { heading, ..level },
            _ => level,
        }
    }

    /// Changes to the `wanted` shape, and returns whether that succeeded. The feet stay where they are,
    /// unless the body is crouch-jumping, or grips a surface, in which case it stays against that surface.
    pub fn resize(&mut self, wanted: &ActiveShape, is_forced: bool) -> bool {
        if !wanted.primitive.is_valid() {
            return false;
        }
        let old = self.body.shape;
        let shape = wanted.convex();
        let lift = if is_forced { 0.0 } else { self.crouch_jump_lift(wanted) };
        let mut position = self.body.position + Vec3::up(lift);
        if let Some(grip) = &self.body.motor.grip {
            let reach = |shape: &Convex| shape.rounding() - shape.support(-grip.normal).dot(grip.normal);
            position += grip.normal * (reach(&shape) - reach(&self.convex));
        }
        let is_within = position == self.body.position
            && wanted.heading == old.heading
            && wanted.primitive.fits_within(&old.primitive);
        if !is_within {
            match self.find_fit(&shape, position, wanted.radius()) {
                Some(raised) => {
                    self.pay_for_height(raised.y - position.y);
                    position = raised;
                }
                None if is_forced => self.body.request_overlap_check(),
                None => return false,
            }
        }
        self.body.motor.eye_lag += (position.y + wanted.eye_height) - self.body.eye().y;
        if let Some(tuck) = &mut self.body.motor.jump.tuck {
            *tuck += lift;
            // The eyes have not moved, so a camera must not be interpolated through the lift.
            self.body.previous.y += lift;
        }
        self.body.position = position;
        self.body.shape = *wanted;
        self.convex = shape;
        true
    }

    /// Slows a rising body that has been raised by `height`, so that it peaks no higher for that.
    pub fn pay_for_height(&mut self, height: f64) {
        let cost = 2.0 * max(-self.gravity_acceleration().y, 0.0) * height;
        let motor = &mut self.body.motor;
        let speed = motor.momentum.y;
        if cost > 0.0 && speed > 0.0 && motor.ground.is_none() {
            motor.momentum.y = max(speed * speed - cost, 0.0).sqrt();
            motor.velocity.y = min(motor.velocity.y, motor.momentum.y);
        }
    }

    /// How far the feet of a crouch-jumper rise as it changes to `wanted`, so that its head stays in place.
    /// Standing up lowers them by as much again, or repeated crouching would climb through the air.
    fn crouch_jump_lift(&self, wanted: &ActiveShape) -> f64 {
        let body = &*self.body;
        let Some(tuck) = body.motor.jump.tuck.filter(|_| body.motor.mode == Mode::Foot) else { return 0.0 };
        let shortened_by = body.shape.height() - wanted.height();
        if wanted.stance == body.shape.stance {
            0.0
        } else if wanted.stance == CROUCH && shortened_by > 0.0 {
            clamp(body.stats.standing_height - wanted.height() - tuck, 0.0, shortened_by)
        } else {
            clamp(shortened_by, -tuck, 0.0)
        }
    }

    /// Finds where `shape` fits. A wider foot rests higher on a slope or a step, so the position may be raised
    /// onto ground that the body could have walked up to.
    fn find_fit(&mut self, shape: &Convex, position: Vec3, radius: f64) -> Option<Vec3> {
        self.surroundings.contacts(&shape.moved(position), MARGIN, self.contacts);
        let is_cramped = !self.contacts.is_empty();
        let mut rise = 0.0;
        for hit in self.contacts.iter().filter(|hit| MARGIN - hit.depth < FIT_TOLERANCE) {
            // The seams of a floor push sideways too. If this contact is really a wall, the overlap test
            // below fails.
            let floor = [hit.normal, hit.face_normal].into_iter().find(|&normal| self.is_walkable(normal));
            rise = max(rise, floor.map_or(SKIN, |floor| (hit.depth + MARGIN) / floor.y));
        }
        let mut raised = position + Vec3::up(rise);
        if rise > 0.0 {
            let limit = min(radius * self.body.stats.steepest + SKIN, self.body.shape.height());
            if rise > limit || self.surroundings.overlaps(&shape.moved(raised), FIT_TOLERANCE) {
                return None;
            }
            // A contact's depth can ask for more height than the shape needs.
            let (spare, rest) = self.surroundings.advance(&shape.moved(raised), Vec3::up(-rise));
            if rest.is_some() {
                raised.y -= spare * rise;
            }
            // A body that grips a wall is raised along it, and is not standing on anything.
            if self.body.motor.grip.is_none()
                && rest.is_some_and(|rest| !self.could_walk_up(position, rest.point, rest.face_normal))
            {
                return None;
            }
        }
        if is_cramped {
            self.body.request_overlap_check();
        }
        Some(raised)
    }

    /// Whether the ground from `feet` to `target` rises only by slopes and steps that the body
    /// can take.
    fn could_walk_up(&self, feet: Vec3, target: Vec3, target_normal: Vec3) -> bool {
        let stats = &self.body.stats;
        let step = stats.step_height + HEIGHT_TOLERANCE;
        let mut height = feet.y - SKIN;
        if target.y - height <= step {
            return true;
        }
        let stride = (target - feet).horizontal() / f64::from(STRIDES);
        let greatest_rise = |normal: Vec3| {
            step + if self.is_walkable(normal) { stride.length() * gradient(normal) } else { 0.0 }
        };
        let reach = step + stride.length() * min(stats.steepest, 2.0) + SKIN;
        for index in 1..STRIDES {
            let top = (feet + stride * f64::from(index)).with_y(height + reach);
            if let Some(hit) = self.surroundings.surface_below(top, height)
                && self.is_walkable(hit.normal)
                && hit.point.y - height <= greatest_rise(hit.normal)
            {
                height = hit.point.y;
            }
        }
        target.y - height <= greatest_rise(target_normal)
    }
}
