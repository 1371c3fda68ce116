//! Swimming, sinking, and climbing out.

use super::foot::LAUNCHED;
use super::{Immersion, Senses};
use crate::TICK;
use crate::body::{Figure, Mode, Surface};
use crate::math::{Vec3, greater, lesser};
use crate::moving::{Mover, SKIN};

/// A leap ashore peaks this far above the ledge, which leaves a few ticks to get over it.
const CLEARANCE: f64 = 0.02;
/// How far behind the face of a shore its top is looked for.
const INSET: f64 = 0.05;
/// A leap that has been falling for this many seconds has missed.
const MISSED: f64 = 0.15;

impl Mover<'_> {
    /// It starts when the liquid reaches its waist. It stops only in the shallows or the air, since the
    /// swimming stance floats far higher than that.
    pub(super) fn is_swimming(&self, liquid: &Immersion) -> bool {
        let (feet, memory) = (self.body.position.y, &self.body.memory);
        let is_afloat = memory.mode == Mode::Swim && memory.ground.is_none() && feet < liquid.surface;
        self.look.swims_in.contains(&liquid.liquid) && (is_afloat || liquid.reaches(self.body.waist()))
    }

    pub(super) fn swim(&mut self, senses: &Senses) -> Option<f64> {
        let liquid = senses.liquid?;
        let movement = &self.look.movement;
        let limit = self.body.hindered(movement.swim_speed.into());
        let wanted = self.floating_wish(limit) * limit;
        // The button that it rises by must not also throw it off a ladder.
        (self.body.memory.air_jumps_used, self.body.memory.is_jump_spent) = (0, self.body.steering.jump);

        // It floats with its middle at the surface. Above that there is nothing to push against.
        let depth = liquid.surface - self.body.centre().y;
        // Holding itself up at the surface takes nothing from its stroke.
        let stroke = self.free_wish(limit).flat() * limit;
        let wanted = if depth.abs() < 1e-6 && wanted.y > 0.0 { stroke } else { wanted };
        let landing = if depth < -1e-6 {
            let rising = self.body.memory.momentum.y;
            self.brake(movement.swim_friction, 0.0);
            self.body.memory.momentum.y = rising;
            let drive = self.pursue_steadily(wanted.flat());
            self.fall(drive + liquid.current.flat(), senses.pull)
        } else {
            self.body.memory.momentum += senses.pull * TICK;
            self.brake(movement.swim_friction, 0.0);
            let mut drive = self.pursue_steadily(wanted) + liquid.current;
            let momentum = &mut self.body.memory.momentum;
            // Strokes and currents stop at the surface. A blast or a rope does not.
            if momentum.y <= limit * 1.01 && senses.pull.y <= 0.0 && (momentum.y + drive.y) * TICK > depth {
                (momentum.y, drive.y) = (0.0, depth / TICK);
            }
            self.drift(drive).1
        };
        if let Some(block) = self.body.memory.block {
            self.try_shore(&block.surface, wanted.flat(), liquid.surface);
        }
        landing
    }

    /// Leaps just high enough, if it is swimming at something with standing room on top.
    fn try_shore(&mut self, shore: &Surface, wanted: Vec3, surface: f64) -> Option<()> {
        let inward =
            -shore.normal.flat().unit().filter(|outward| outward.dot(wanted) < -0.1 * wanted.length())?;
        let (feet, outfit) = (self.body.position, &self.body.outfit);
        let reach = f64::from(self.look.movement.shore_height);
        let highest = lesser(surface, feet.y + outfit.standing_height) + reach + SKIN;
        let standing = Figure::of(self.look.stance(self.land_stance()), outfit.scale, self.body.gaze.ahead);
        let radius = standing.radius();

        let ledge = [INSET, radius, 2.0 * radius].into_iter().find_map(|inset| {
            let top = self.around.surface_below((shore.point + inward * inset).with_y(highest), feet.y)?;
            let hover = Vec3::up(SKIN + radius * top.normal.flat().length() / top.normal.y);
            let has_room =
                |offset: Vec3| !self.around.overlaps(&standing.at(top.point + hover + offset), 0.0);
            (self.is_walkable(top.normal) && (has_room(Vec3::ZERO) || has_room(inward * radius)))
                .then_some(top.point.y)
        })?;
        let (rise, gravity) = (ledge + CLEARANCE - feet.y, -self.weight().y);
        if gravity > 0.0 && self.advance(feet, Vec3::up(rise)).1.is_none() {
            self.leave_ground();
            self.body.memory.momentum = Vec3::up((2.0 * gravity * rise).sqrt());
            self.body.memory.vault = Some(wanted + inward * greater(1.0 - wanted.dot(inward), 0.0));
        }
        Some(())
    }

    /// The leap ashore. It presses on all the way up, or it would come down where it started.
    pub(super) fn vault(&mut self) -> Option<f64> {
        let push = self.body.memory.vault?;
        let rising = self.body.memory.momentum.y;
        self.body.memory.momentum = Vec3::up(rising);
        let landing = self.fall(push, Vec3::ZERO);
        let (weight, is_player) = (self.weight(), self.is_player());
        let memory = &mut self.body.memory;
        let is_over = match &memory.ground {
            Some(ground) => memory.momentum.dot(ground.normal) <= LAUNCHED,
            None => memory.momentum.y <= weight.y * MISSED,
        };
        if is_over {
            memory.vault = None;
            memory.momentum = if is_player { memory.velocity } else { memory.momentum };
        }
        landing
    }

    /// The upward acceleration that holds a body which cannot swim to its sinking speed.
    pub(super) fn drag(&self) -> Vec3 {
        let (movement, falling) = (&self.look.movement, -self.body.memory.momentum.y);
        let sink_speed = f64::from(movement.sink_speed);
        let kept =
            greater(falling - sink_speed, 0.0) * greater(1.0 - f64::from(movement.swim_friction) * TICK, 0.0);
        Vec3::up(greater((falling - sink_speed - kept) / TICK - self.weight().y, 0.0))
    }
}
