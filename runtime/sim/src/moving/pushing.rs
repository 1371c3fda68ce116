//! Moves a body out of the way of a solid that has moved into it, or pins the body if it has no room.
//!
//! Solids move before bodies do, so a body finds them at the end of their move. It is first pushed clear, and
//! [`Mover::carried`] then keeps its own move from covering the same distance again.

use super::depenetration::{MIN_GAP, least_translation};
use super::{Mover, SKIN, SlideMode, Surroundings, TOUCH_TOLERANCE};
use crate::body::PenetrationState;
use crate::event::Happened;
use crate::level::{Fixture, Prop};
use crate::math::{Bounds, Vec3, clamp, max, min};
use crate::slots::Slots;
use crate::thing::Kind;
use crate::timestep::Timestep;
use crate::world::{Hit, Overlap, World};

/// The solids and props, for finding how far each has just moved.
#[derive(Clone, Copy)]
pub(crate) struct Fixtures<'a> {
    pub solids: &'a Slots<Fixture>,
    pub props: &'a Slots<Prop>,
    pub tick: u64,
}

impl Fixtures<'_> {
    /// How far the thing that was hit has just moved the part of it that is now at `point`.
    ///
    /// What `set_pose` has brought from beyond `farthest` was put in a new place, and did not travel there.
    fn motion_at(&self, hit: &Hit, point: Vec3, farthest: f64, timestep: Timestep) -> Vec3 {
        // A hit's velocity includes that of a conveyor's belt, which pushes nothing.
        let solid = self.solids.get(hit.thing).ok();
        let driven =
            solid.map_or(hit.velocity * timestep.seconds, |solid| solid.motion_to(point, timestep.seconds));
        let held = || self.props.get(hit.thing).ok().filter(|prop| prop.is_held).map(|prop| &prop.fixture);
        let posed = solid.or_else(held).and_then(|fixture| fixture.posed_motion(point, self.tick, timestep));
        driven + posed.filter(|motion| motion.length() <= farthest).unwrap_or_default()
    }
}

/// A contact with something that is moving.
pub(super) struct Pusher {
    hit: Hit,
    /// How far the point of contact has just moved.
    motion: Vec3,
    /// The farthest that any of it near the body has moved, and a skin.
    stride: f64,
}

impl<'a> Mover<'a> {
    /// The surroundings that can block a body which a lift is pushing. Props are left out, since they give
    /// way afterwards, unless the body already overlaps one that has failed to.
    pub fn surroundings_against_lift(&self) -> Surroundings<'a> {
        let shape = self.convex.moved(self.body.position);
        let overlap = Overlap { shape: &shape, margin: -SKIN, filter: self.surroundings.filter };
        Surroundings {
            props: self.surroundings.props.filter(|props| props.overlaps(&overlap)),
            ..self.surroundings
        }
    }

    /// What is left of the body's own `motion`, once any part that a push has already made is taken out.
    #[inline]
    pub fn without_carried(&mut self, motion: Vec3) -> Vec3 {
        if self.carried == Vec3::ZERO {
            return motion;
        }
        let (direction, length) =
            std::mem::take(&mut self.carried).direction_and_length().unwrap_or_default();
        motion - direction * clamp(motion.dot(direction), 0.0, length)
    }

    /// The velocity at which a wall draws away from the body's ground. A body that follows the wall keeps
    /// that much of its speed. It keeps none against a prop, with which it shares its momentum afterwards.
    pub(super) fn receding_velocity(&self, hit: &Hit, normal: Vec3) -> Vec3 {
        let ground_velocity = self.body.motor.ground.as_ref().map_or(Vec3::ZERO, |ground| ground.velocity);
        if is_level(hit) {
            normal * min((hit.velocity - ground_velocity).dot(normal), 0.0)
        } else {
            Vec3::ZERO
        }
    }

    /// The deepest of the body's contacts with something that is moving.
    pub(super) fn find_pusher(&self) -> Option<Pusher> {
        let farthest = 2.0 * self.body.shape.height();
        let motion_at = |hit: &Hit, point: Vec3| self.fixtures.motion_at(hit, point, farthest, self.timestep);
        let moving = self.contacts.iter().filter(|hit| motion_at(hit, hit.point) != Vec3::ZERO);
        let hit = *moving.min_by(Hit::by_depth)?;
        let motion = motion_at(&hit, hit.point);
        // The point of contact may be beside a hinge, where a door hardly moves.
        let Bounds { min: low, max: high } = self.body.shape.bounds(self.body.position);
        let corners = [low, high, Vec3 { x: high.x, ..low }, Vec3 { x: low.x, ..high }];
        let lengths = corners.into_iter().map(|corner| motion_at(&hit, corner).length());
        Some(Pusher { hit, motion, stride: lengths.fold(motion.length(), max) + SKIN })
    }

    /// Moves the body out of a moving solid's way. Returns `None` if that solid's motion did not cause the
    /// overlap.
    pub(super) fn yield_to(&mut self, pusher: &Pusher) -> Option<PenetrationState> {
        let Pusher { hit: ref lift, motion, stride } = *pusher;
        let depth = lift.depth - MIN_GAP;
        let was_pinned = self.body.motor.penetration.is_pinned();
        // Pushing a trapped body again and again would carry it through the platform.
        if was_pinned && depth > TOUCH_TOLERANCE && (depth > stride || motion.dot(lift.normal) < -1e-11) {
            return Some(PenetrationState::Pinned);
        }
        if depth <= TOUCH_TOLERANCE || depth > 2.0 * stride {
            return None;
        }
        let shape = self.convex.moved(self.body.position);
        let ignored = [lift.thing];
        let surroundings = if lift.thing.kind() == Kind::Prop {
            self.surroundings
        } else {
            self.surroundings_against_lift()
        };
        let others = Surroundings { filter: surroundings.filter.ignoring(&ignored), ..surroundings };
        let short = self.body.shape.least_width() / 4.0;

        // A fast solid may have passed the body's middle, where the shortest way out is on its wrong side. So
        // the body goes along with it, and then comes back as far as it can.
        let is_fast = stride > short;
        if is_fast {
            let ahead = motion * others.advance(&shape, motion).0;
            if !surroundings.overlaps(&shape.moved(ahead), -TOUCH_TOLERANCE) {
                let usual = std::mem::replace(&mut self.surroundings, surroundings);
                self.body.position += ahead;
                self.slide(-ahead, SlideMode::Free);
                self.surroundings = usual;
                return Some(PenetrationState::None);
            }
        }
        // The body must not be squeezed through a thin wall, or through or over the solid that pushes it.
        let highest = max(motion.y, 0.0) + self.body.stats.step_height;
        let is_clear = |translation: &Vec3| {
            translation.length() < short
                || (translation.y <= highest
                    && others.advance(&shape, *translation).1.is_none()
                    && !(is_fast && translation.dot(motion) < -short * motion.length()))
        };
        let translation = least_translation(&surroundings, &shape, 4.0 * stride, self.contacts);
        if let Some(translation) = translation.filter(is_clear) {
            self.body.position += translation;
            return Some(PenetrationState::None);
        }
        if !was_pinned {
            self.report(Happened::Pinned { by: lift.thing });
        }
        Some(PenetrationState::Pinned)
    }
}

/// Whether a hit is on the level, which nothing that runs into it can slow.
pub(super) fn is_level(hit: &Hit) -> bool {
    matches!(hit.thing.kind(), Kind::Solid | Kind::Host)
}
