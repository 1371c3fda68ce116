//! The phase that moves projectiles and applies their hits.

use crate::MAX_SPEED;
use crate::content::Catalogue;
use crate::event::{Cause, Event, Happened};
use crate::geometry::Convex;
use crate::level::Projectile;
use crate::math::Vec3;
use crate::moving::SKIN;
use crate::operations::combat::{Damage, damage, explode};
use crate::spatial::{BroadPhase, Queries, Surfaces};
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::timestep::Timestep;
use crate::world::{Filter, Hit};

/// How many metres a projectile looks behind itself for something that has swept past it in one standard tick.
const LOOK_BEHIND: f64 = 2.0;

/// Moves each projectile, and removes those that hit something or expire. `blast_targets` is only a buffer.
pub(crate) fn move_projectiles(
    state: &mut State,
    catalogue: &Catalogue,
    broad_phase: &mut BroadPhase,
    blast_targets: &mut Vec<Thing>,
) {
    let timestep = state.settings.timestep();
    for index in state.projectiles.indices() {
        let Some(thing) = state.projectiles.handle_at(index) else { continue };
        let from = state.projectiles[thing].position;
        let motion = integrate(&mut state.projectiles[thing], state.settings.gravity, timestep);
        let projectile = state.projectiles[thing];
        let event = |what| Event { thing, what, user_data: projectile.user_data };

        let queries = Queries::new(state, catalogue, broad_phase);
        if let Some(hit) = first_hit(&projectile, from, motion, timestep, &queries) {
            let Hit { thing: target, part, point, normal, material, .. } =
                Surfaces { state, catalogue }.with_hit_material(hit);
            let by = projectile.owner;
            state.pending_events.push(event(Happened::Struck { target, part, point, normal, material }));
            if matches!(target.kind(), Kind::Body | Kind::Prop) {
                let amount = projectile.damage * hit.multiplier;
                damage(target, Damage { amount, cause: Cause::Projectile, by, part }, state, broad_phase);
            }
            if let Some(blast) = &projectile.blast {
                // A blast exactly on the surface could not tell which side of a wall it was on.
                explode(point + normal * SKIN, blast, by, state, catalogue, broad_phase, blast_targets);
            }
        } else if projectile.lifetime < timestep.seconds / 2.0 || !projectile.position.is_valid() {
            state.pending_events.push(event(Happened::Expired));
        } else {
            continue;
        }
        let _ = state.projectiles.remove(thing);
    }
}

/// Advances a projectile by one tick as if nothing were in its way, and returns its motion.
fn integrate(projectile: &mut Projectile, gravity: Vec3, timestep: Timestep) -> Vec3 {
    let gain = if projectile.gravity { gravity * timestep.seconds } else { Vec3::ZERO };
    let new_velocity = (projectile.velocity + gain).clamp_length(MAX_SPEED);
    let motion = (projectile.velocity + new_velocity) * (timestep.seconds / 2.0);
    projectile.position += motion;
    projectile.velocity = new_velocity;
    projectile.lifetime -= timestep.seconds;
    motion
}

fn first_hit(
    projectile: &Projectile,
    from: Vec3,
    motion: Vec3,
    timestep: Timestep,
    queries: &Queries<'_>,
) -> Option<Hit> {
    let filter = Filter::SHOT.in_layers(projectile.mask).ignoring(projectile.owner.as_slice());
    let first_along = |from: Vec3, motion: Vec3| match projectile.radius {
        0.0 => queries.ray(from, from + motion, filter),
        radius => queries.cast(&Convex::sphere(from, radius), motion, motion.length(), filter),
    };
    // A thin door that comes the other way has already moved in this tick, and may have jumped over the projectile.
    let back = motion.unit().map_or(Vec3::ZERO, |ahead| -ahead);
    let passed = first_along(from, back * (LOOK_BEHIND * timestep.relative_length()))
        .filter(|hit| hit.velocity.dot(back) * timestep.seconds > hit.distance);
    let offset = passed.map_or(Vec3::ZERO, |hit| hit.velocity * timestep.seconds);
    first_along(from + offset, motion - offset)
}
