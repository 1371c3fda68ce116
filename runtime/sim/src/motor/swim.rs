//! Swimming, sinking, and climbing out of a liquid.

use super::foot::LAUNCH_SPEED;
use super::integration::Forces;
use super::{Environment, Immersion};
use crate::body::{ActiveShape, Mode, Surface};
use crate::math::{Vec3, max, min};
use crate::moving::{Mover, SKIN};

/// A leap ashore peaks this far above the ledge, which leaves a few ticks to get over it.
const CLEARANCE: f64 = 0.02;
/// How far behind the face of a shore its top is looked for.
const INSET: f64 = 0.05;
/// A leap that has been falling for this many seconds has missed.
const VAULT_TIMEOUT: f64 = 0.15;
/// A swimmer stands up only where its waist will be this far above the surface.
const WADING_MARGIN: f64 = 0.02;

impl Mover<'_> {
    /// A body starts to swim when the liquid reaches its waist. It stops only in the shallows or in the air,
    /// since the swimming stance floats far higher than the waist.
    pub(super) fn is_swimming(&self, liquid: &Immersion) -> bool {
        if !self.archetype.swims_in.contains(&liquid.liquid) {
            return false;
        }
        let feet = self.body.position;
        let motor = &self.body.motor;
        if liquid.reaches(self.body.waist()) {
            true
        } else if motor.mode != Mode::Swim {
            false
        } else if motor.ground.is_none() && feet.y < liquid.surface {
            true
        } else {
            let to_surface = Vec3::up(min(liquid.surface - feet.y, 0.0));
            // A swimmer that slips off a bank is on its way back into the liquid.
            let is_aground = motor.ground.is_some()
                || motor.momentum.y <= 0.0
                || self.surroundings.advance(&self.convex.moved(feet), to_surface).1.is_some();
            is_aground && motor.vault.is_none() && self.would_sink_to_waist(liquid)
        }
    }

    /// Whether a swimmer that has run aground would sink back to its waist if it stood up. A bank holds a wide
    /// swimming stance higher than the body would stand there.
    fn would_sink_to_waist(&self, liquid: &Immersion) -> bool {
        let drop = self.body.waist() - liquid.surface - WADING_MARGIN;
        if drop <= 0.0 {
            // The waist may also be under a liquid that hangs in the air.
            return self.body.waist() >= liquid.bottom;
        }
        let standing = self.standing_shape();
        if standing == self.body.shape {
            return false;
        }
        let (fraction, hit) = self.surroundings.advance(&standing.at(self.body.position), Vec3::up(-drop));
        hit.is_none_or(|hit| fraction > 0.0 && !self.is_walkable(hit.normal))
    }

    /// The shape that the body takes when it stops swimming.
    pub(super) fn standing_shape(&self) -> ActiveShape {
        let stance = self.archetype.stance(self.land_stance());
        ActiveShape::of(stance, self.body.stats.scale, self.body.view.forward)
    }

    pub(super) fn swim(&mut self, environment: &Environment) -> Option<f64> {
        let liquid = environment.liquid?;
        let movement = &self.archetype.movement;
        let limit = self.body.modified_speed(movement.swim_speed.into());
        let wanted = self.floating_wish(limit) * limit;
        self.body.motor.air_jumps_used = 0;
        // The jump button also makes a swimmer rise, so it must not throw the body off a ladder that it then
        // reaches.
        self.body.motor.is_jump_spent = self.body.buttons().jump;

        // A body floats with its middle at the surface. Above that it has nothing to push against.
        let depth = liquid.surface - self.body.centre().y;
        // Staying up at the surface takes nothing from the horizontal stroke.
        let stroke = self.free_wish(limit).horizontal() * limit;
        let wanted = if depth.abs() < 1e-6 && wanted.y > 0.0 { stroke } else { wanted };
        let forces = Forces {
            wanted,
            accelerate: movement.accelerate.into(),
            friction: movement.swim_friction.into(),
            stop_speed: 0.0,
        };
        let landing = if depth < -1e-6 {
            let forces = Forces { wanted: wanted.horizontal(), ..forces };
            let direct_velocity = self.integrate(&forces, |mover, substep| {
                let rising = mover.body.motor.momentum.y;
                mover.apply_friction(&forces, substep);
                mover.body.motor.momentum.y = rising;
                mover.accelerate_without_overshoot(&forces, substep)
            });
            self.lead.y = 0.0;
            self.fall(direct_velocity + liquid.current.horizontal(), environment.pull)
        } else {
            let mut direct_velocity = self.float(&forces, environment.pull) + liquid.current;
            let momentum = &mut self.body.motor.momentum;
            // Strokes and currents stop at the surface. A blast or a rope does not.
            if momentum.y <= limit * 1.01
                && environment.pull.y <= 0.0
                && (momentum.y + direct_velocity.y + self.lead.y) * self.timestep.seconds > depth
            {
                momentum.y = 0.0;
                self.lead.y = 0.0;
                direct_velocity.y = depth / self.timestep.seconds;
            }
            self.move_without_gravity(direct_velocity).1
        };
        if let Some(block) = self.body.motor.block {
            self.try_to_leave_liquid(&block.surface, wanted.horizontal(), liquid.surface);
        }
        landing
    }

    /// Starts a leap that is just high enough, if the body is swimming at something with standing room on
    /// top.
    fn try_to_leave_liquid(&mut self, shore: &Surface, wanted: Vec3, surface: f64) -> Option<()> {
        let inward = -shore
            .normal
            .horizontal()
            .unit()
            .filter(|outward| outward.dot(wanted) < -0.1 * wanted.length())?;
        let feet = self.body.position;
        let stats = &self.body.stats;
        let reach = f64::from(self.archetype.movement.shore_height);
        let highest = min(surface, feet.y + stats.standing_height) + reach + SKIN;
        let standing = self.standing_shape();
        let radius = standing.radius();

        let ledge = [INSET, radius, 2.0 * radius].into_iter().find_map(|inset| {
            let top =
                self.surroundings.surface_below((shore.point + inward * inset).with_y(highest), feet.y)?;
            let hover = Vec3::up(SKIN + radius * top.normal.horizontal().length() / top.normal.y);
            let has_room =
                |offset: Vec3| !self.surroundings.overlaps(&standing.at(top.point + hover + offset), 0.0);
            (self.is_walkable(top.normal) && (has_room(Vec3::ZERO) || has_room(inward * radius)))
                .then_some(top.point.y)
        })?;
        let rise = ledge + CLEARANCE - feet.y;
        let gravity = -self.gravity_acceleration().y;
        if gravity > 0.0 && self.advance(feet, Vec3::up(rise)).1.is_none() {
            self.leave_ground();
            self.body.motor.momentum = Vec3::up((2.0 * gravity * rise).sqrt());
            self.body.motor.vault = Some(wanted + inward * max(1.0 - wanted.dot(inward), 0.0));
        }
        Some(())
    }

    /// Continues a leap ashore. The body pushes forward all the way up, or it would come down where it
    /// started.
    pub(super) fn vault(&mut self) -> Option<f64> {
        let push = self.body.motor.vault?;
        let rising = self.body.motor.momentum.y;
        self.body.motor.momentum = Vec3::up(rising);
        let landing = self.fall(push, Vec3::ZERO);
        let gravity = self.gravity_acceleration();
        let is_player = self.is_player();
        let motor = &mut self.body.motor;
        let is_over = match &motor.ground {
            Some(ground) => motor.momentum.dot(ground.normal) <= LAUNCH_SPEED,
            None => motor.momentum.y <= gravity.y * VAULT_TIMEOUT,
        };
        if is_over {
            motor.vault = None;
            if is_player {
                motor.momentum = motor.velocity;
            }
        }
        landing
    }

    /// The upward acceleration that holds a body which cannot swim to its sinking speed.
    pub(super) fn drag(&self) -> Vec3 {
        let movement = &self.archetype.movement;
        let falling = -self.body.motor.momentum.y;
        let sink_speed = f64::from(movement.sink_speed);
        let kept = max(falling - sink_speed, 0.0) * self.timestep.decay(movement.swim_friction.into());
        Vec3::up(max(
            (falling - sink_speed - kept) / self.timestep.seconds - self.gravity_acceleration().y,
            0.0,
        ))
    }
}
