//! Rapier's `KinematicCharacterController`.

use bodyc_sim::TICK;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, SharedShape, Vector};

use crate::level::{HEIGHT, Level, MAX_SLOPE, RADIUS, SPEED, STEP_HEIGHT};
use crate::parry::{blocks, terrain};
use crate::walk::{Crowd, gravity};

pub struct Rapier {
    world: PhysicsWorld,
    walkers: Vec<Walker>,
}

struct Walker {
    centre: Vector,
    velocity: Vector,
}

const TO_CENTRE: Vector = Vector::new(0.0, HEIGHT / 2.0, 0.0);

impl Rapier {
    pub fn new(level: &Level) -> Rapier {
        let mut world = PhysicsWorld::new();
        for (pose, shape) in blocks(level).chain([(Pose::IDENTITY, SharedShape::new(terrain(level)))]) {
            world.insert_collider(ColliderBuilder::new(shape).position(pose), None);
        }
        // It builds the broad phase. The walkers have no colliders, so no other step is needed.
        world.step();
        let walker = |&feet| Walker { centre: Vector::from_array(feet) + TO_CENTRE, velocity: Vector::ZERO };
        Rapier { world, walkers: level.starts.iter().map(walker).collect() }
    }
}

impl Crowd for Rapier {
    fn steer(&mut self, walker: usize, direction: [f32; 3]) {
        let velocity = &mut self.walkers[walker].velocity;
        *velocity = (Vector::from(direction) * SPEED).with_y(velocity.y);
    }

    fn tick(&mut self) {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.02),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(STEP_HEIGHT),
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: false,
            }),
            max_slope_climb_angle: MAX_SLOPE.to_radians(),
            min_slope_slide_angle: MAX_SLOPE.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(STEP_HEIGHT)),
            ..KinematicCharacterController::default()
        };
        let (queries, shape) = (self.world.query_pipeline(), Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS));
        let (tick, gravity) = (TICK as f32, gravity());
        for Walker { centre, velocity } in &mut self.walkers {
            let pose = Pose::from_translation(*centre);
            let moved = controller.move_shape(tick, &queries, &shape, &pose, *velocity * tick, |_| {});
            *centre += moved.translation;
            velocity.y = if moved.grounded { 0.0 } else { velocity.y - gravity * tick };
        }
    }

    fn feet(&self, walker: usize) -> [f64; 3] {
        (self.walkers[walker].centre - TO_CENTRE).to_array().map(f64::from)
    }
}
