//! How a solid moves: by its velocity, its path, its spin or `set_pose`, and how far that takes each point of it.

use serde::{Deserialize, Serialize};

use super::fixture::{Fixture, Placement};
use crate::error::Error;
use crate::math::{Pose, Rotation, Vec3};
use crate::serialization::digest;
use crate::timestep::Timestep;
use crate::world::SurfaceMotion;
use crate::{MAX_SPEED, validate};

/// What moves a solid's surface, apart from its velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drive {
    /// An axis in the world, times degrees a second.
    pub spin: Vec3,
    /// The point that it spins about, in its own space and before its scale.
    pub pivot: Vec3,
    /// The velocity of its belt, on its own axes.
    pub conveyor: Vec3,
}

/// The latest change that `set_pose` made.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PoseChange {
    /// The pose before it.
    from: Pose,
    /// The tick that followed it.
    tick: u64,
}

impl Fixture {
    /// The point that it spins about, in its own space. A prop spins about its centre.
    pub fn local_pivot(&self) -> Vec3 {
        if self.model.is_movable {
            self.centre()
        } else {
            self.placement.drive().pivot * self.placement.scale
        }
    }

    /// The point that it spins about, in the world.
    pub fn pivot(&self) -> Vec3 {
        self.placement.pose.apply(self.local_pivot())
    }

    /// Turns the fixture about its pivot by `turn`, which is an axis times degrees.
    pub fn turn(&mut self, turn: Vec3) {
        if turn != Vec3::ZERO {
            let pivot = self.local_pivot();
            let pose = &mut self.placement.pose;
            let turned = pose.rotation.spun(turn);
            pose.position += pose.rotation * pivot - turned * pivot;
            pose.rotation = turned;
            self.last_turn += turn;
        }
    }

    /// Forgets the last tick's move, so that the next one starts from here.
    pub fn clear_last_move(&mut self) {
        self.previous = self.placement.pose.position;
        self.last_turn = Vec3::ZERO;
    }

    /// Moves a solid by its velocity and spin for one tick.
    pub fn advance(&mut self, tick_length: f64) {
        self.moved_from = Some(self.origin());
        self.clear_last_move();
        if let Some(path) = &mut self.path {
            self.placement.velocity = path.advance(tick_length);
        }
        self.turn(self.placement.drive().spin * tick_length);
        self.placement.pose.position += self.placement.velocity * tick_length;
    }

    /// Whether a solid will move in the next tick, or moved in the last one.
    pub fn is_lift(&self) -> bool {
        [self.placement.velocity, self.placement.drive().spin, self.last_turn] != [Vec3::ZERO; 3]
            || self.previous != self.placement.pose.position
            || self.path.is_some()
    }

    /// How far a solid that has just advanced took a rider that was at `point`.
    #[inline]
    pub fn motion_from(&self, point: Vec3, tick_length: f64) -> Vec3 {
        let travel = self.placement.velocity * tick_length;
        if self.last_turn == Vec3::ZERO {
            return travel;
        }
        let arm = point - (self.pivot() - travel);
        travel + (Rotation::NONE.spun(self.last_turn) * arm - arm)
    }

    /// How far a solid that has just advanced took the part of it that is now at `point`.
    #[inline]
    pub fn motion_to(&self, point: Vec3, tick_length: f64) -> Vec3 {
        let travel = self.placement.velocity * tick_length;
        if self.last_turn == Vec3::ZERO {
            return travel;
        }
        let arm = point - self.pivot();
        travel + (arm - Rotation::NONE.spun(-self.last_turn) * arm)
    }

    /// The pose at this fraction of the way through the last tick.
    pub fn pose_at(&self, fraction: f64) -> Pose {
        let now = self.placement.pose;
        let position = self.previous + (now.position - self.previous) * fraction;
        if self.last_turn == Vec3::ZERO {
            return Pose { position, ..now };
        }
        // It is the pivot that moves in a straight line, and not the origin.
        let pivot = self.local_pivot();
        let start = now.rotation.spun(-self.last_turn) * pivot;
        let rotation = now.rotation.spun(self.last_turn * (fraction - 1.0));
        let position = position + start + (now.rotation * pivot - start) * fraction - rotation * pivot;
        Pose { position, rotation }
    }

    /// The velocity of a solid's surface, unless that is just the solid's own velocity.
    pub fn surface_motion(&self) -> Option<SurfaceMotion> {
        let drive = self.placement.drive.filter(|drive| [drive.spin, drive.conveyor] != [Vec3::ZERO; 2])?;
        Some(SurfaceMotion {
            velocity: self.placement.velocity,
            pivot: self.pivot(),
            angular_velocity: drive.spin.map(f64::to_radians),
            conveyor: self.placement.pose.rotation * drive.conveyor,
        })
    }

    /// The velocity of a conveyor's belt over a face with this normal.
    #[inline]
    pub fn belt_velocity(&self, normal: Vec3) -> Vec3 {
        self.surface_motion().map_or(Vec3::ZERO, |motion| motion.belt_velocity(normal))
    }

    /// Moves and turns the fixture at once, before the tick numbered `tick`.
    pub fn set_pose(&mut self, pose: Pose, tick: u64) {
        self.moved_from = Some(self.origin());
        if pose != self.placement.pose && self.pose_change.is_none_or(|change| change.tick != tick) {
            self.pose_change = Some(PoseChange { from: self.placement.pose, tick });
        }
        self.placement.pose = pose;
        self.clear_last_move();
    }

    /// How far a recent `set_pose` moved the part of the fixture that is now at `point`. A game may call that only
    /// once a frame, so a change counts for as many ticks as a frame can have.
    pub fn posed_motion(&self, point: Vec3, tick: u64, timestep: Timestep) -> Option<Vec3> {
        let is_recent =
            |change: &&PoseChange| tick.wrapping_sub(change.tick) < timestep.max_ticks_per_frame().into();
        let change = self.pose_change.as_ref().filter(is_recent)?;
        Some(point - change.from.apply(self.placement.pose.apply_inverse(point)))
    }

    /// A hash of the pose that the fixture was added with. A save's solid is recognised by it, wherever it has moved to.
    pub fn origin(&self) -> u64 {
        self.moved_from.unwrap_or_else(|| digest(&self.placement.pose))
    }

    /// Takes the switch and user data of the same solid in a save. If either has moved, it also takes the saved place and
    /// motion, unless a patch has changed its path.
    pub fn resume_from(&mut self, saved: &Fixture) {
        self.is_active = saved.is_active;
        self.user_data = saved.user_data;
        let paths = self.path.as_ref().zip(saved.path.as_ref());
        if self.moved_from.or(saved.moved_from).is_some()
            && paths.is_none_or(|(own, saved)| own.has_route_of(saved))
        {
            self.placement = Placement { stops: self.placement.stops, ..saved.placement };
            self.previous = saved.previous;
            self.pose_change = saved.pose_change;
            self.last_turn = saved.last_turn;
            self.path.clone_from(&saved.path);
            self.moved_from = saved.moved_from;
        }
    }

    pub(super) fn check_motion(&self) -> Result<(), Error> {
        if let Some(change) = &self.pose_change {
            validate::pose(&change.from)?;
        }
        if let Some(path) = &self.path {
            path.check()?;
        }
        validate::spin(self.last_turn)?;
        let Some(drive) = &self.placement.drive else { return Ok(()) };
        validate::spin(drive.spin)?;
        validate::position(drive.pivot)?;
        validate::velocity(drive.conveyor)?;
        let reach = (self.centre() - self.local_pivot()).length()
            + self.model.bounds.half_extents().length() * self.placement.scale;
        Error::unless(
            drive.spin.length().to_radians() * reach <= MAX_SPEED,
            "a spin must move no part of a solid faster than 10,000 m/s",
        )
    }
}
