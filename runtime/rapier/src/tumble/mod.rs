//! What Rapier moves: props, severed pieces and ragdolls.
//!
//! Nothing tells it what the game has done. Each tick it compares the simulation with how it left it, so
//! pushes, teleports, reloads and restored snapshots all take effect without a call of their own.

mod bodies;
mod props;
mod remains;
mod skeleton;

pub(crate) use bodies::Bodies;
use bodyc_sim::{Blast, Vec3};
pub(crate) use props::Props;
use rapier3d::prelude::{ActiveHooks, ColliderBuilder};

use crate::engine::Finish;
use crate::shapes::Placed;
use crate::space::largest;

/// What Rapier moves, and what it tells the simulation. Everything is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tumbling {
    /// Whether props roll and topple. Otherwise the simulation moves them, and they are obstacles to the rest.
    pub props: bool,
    /// Whether corpses go limp. Severed pieces fall either way.
    pub ragdolls: bool,
    /// Whether the simulation is told where parts lie, so that shots hit them there.
    pub read_back: bool,
}

impl Default for Tumbling {
    fn default() -> Tumbling {
        Tumbling { props: true, ragdolls: true, read_back: true }
    }
}

/// A blast, and its centre.
pub(crate) type Burst = (Vec3, Blast);

/// Past this, in metres along any axis, single precision is coarser than a millimetre.
const RANGE: f64 = 16_384.0;

fn is_in_range(position: Vec3) -> bool {
    largest(position) < RANGE
}

/// Shares `mass` among shapes by volume, but so that none has under `least` of the largest's share.
fn share_mass<'a>(mass: f64, shapes: impl Iterator<Item = &'a Placed>, least: f64) -> Vec<f32> {
    // A speck's volume may be zero, or not a number.
    let volume = |it: &Placed| f64::from(it.0.mass_properties(1.0).mass()).max(1e-30);
    let volumes = Vec::from_iter(shapes.map(volume));
    let floor = least * volumes.iter().copied().fold(0.0, f64::max);
    let total: f64 = volumes.iter().map(|it| it.max(floor)).sum();
    // Beyond these, an inertia leaves single precision's range.
    volumes.iter().map(|it| (mass.clamp(1e-3, 1e9) * it.max(floor) / total) as f32).collect()
}

fn loose(collider: ColliderBuilder, mass: f32, finish: Finish) -> ColliderBuilder {
    collider
        .mass(mass)
        .friction(finish.friction)
        .restitution(finish.restitution)
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
}
