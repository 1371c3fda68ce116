//! Describes projectiles and blasts.

use bodyc_runtime::Type;
use serde::{Deserialize, Serialize};

use crate::content::Model;
use crate::error::Error;
use crate::math::{Vec3, is_size, min};
use crate::slots::Slotted;
use crate::thing::{Kind, Thing};
use crate::validate;

/// An explosion. Its effect falls linearly from full strength at the centre to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub(crate) radius: f64,
    pub(crate) damage: f64,
    pub(crate) push: f64,
}

impl Blast {
    /// `push` is the speed, in m/s, that it gives to bodies, corpses and props.
    pub fn new(radius: f64, damage: f64, push: f64) -> Blast {
        Blast { radius, damage, push }
    }

    /// The radius, in metres.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The damage at the centre.
    pub fn damage(&self) -> f64 {
        self.damage
    }

    /// The speed that it gives at the centre, in m/s.
    pub fn push(&self) -> f64 {
        self.push
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless(is_size(self.radius), "a blast's radius must be finite and above zero")?;
        validate::damage(self.damage)?;
        validate::velocity(Vec3::up(self.push))
    }
}

/// A ball or a point that is swept tick by tick, and ends at the first thing that stops shots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The position of its centre.
    pub position: Vec3,
    /// Its velocity, in m/s.
    pub velocity: Vec3,
    /// Its radius, in metres. The default, 0, is a point.
    pub radius: f64,
    /// Whether it falls. By default it does not.
    pub gravity: bool,
    /// The damage of a direct hit, before the part's multiplier.
    pub damage: f64,
    /// The seconds that it has left. The default is 10.
    pub lifetime: f64,
    /// The thing that fired it, which it passes through.
    pub owner: Option<Thing>,
    /// The blast that goes off where it hits.
    pub blast: Option<Blast>,
    /// The layers that it can hit, as bits. The default is all of them. Its blast reaches every layer.
    #[serde(default = "all_layers")]
    pub mask: u32,
    /// Its [user data](crate::Simulation::user_data), which its events carry.
    #[serde(default)]
    pub user_data: u64,
}

fn all_layers() -> u32 {
    u32::MAX
}

impl Slotted for Projectile {
    const KIND: Kind = Kind::Projectile;
}

impl Projectile {
    /// A harmless point.
    pub fn new(position: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Projectile {
        let position = position.into();
        let velocity = velocity.into();
        Projectile {
            position,
            velocity,
            radius: 0.0,
            gravity: false,
            damage: 0.0,
            lifetime: 10.0,
            owner: None,
            blast: None,
            mask: all_layers(),
            user_data: 0,
        }
    }

    /// Takes a type's `physics.gravity`, and the radius of the largest ball that fits in the type's bounds.
    #[must_use]
    pub fn like(self, model: &Type<'_>) -> Projectile {
        let half = Model::of(model, None).bounds.half_extents();
        Projectile { radius: min(min(half.x, half.y), half.z), gravity: model.physics().gravity, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        validate::position(self.position)?;
        validate::velocity(self.velocity)?;
        validate::damage(self.damage)?;
        Error::unless(
            self.radius == 0.0 || is_size(self.radius),
            "a radius must be finite, and not negative",
        )?;
        Error::unless(is_size(self.lifetime), "a lifetime must be finite and above zero")?;
        self.blast.as_ref().map_or(Ok(()), Blast::check)
    }
}
