//! Moving in three dimensions: sweep, halt a skin before contact, and go on along the surface.

use super::Mover;
use super::planes::{Planes, lay};
use crate::math::Vec3;
use crate::world::Hit;

/// Enough for a corner of three planes, with one met twice.
pub(super) const SWEEPS: usize = 5;
/// A curved body's normals are not exact. When it meets a plane again, it is steered off by this share.
pub(super) const NUDGE: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Every surface is just a surface.
    Free,
    /// Walkable ground ends the fall, and steeper ground cannot be climbed by pushing at it.
    Falling,
}

#[derive(Default)]
pub(crate) struct Slid {
    /// The level parts of the normals of steep ground.
    banks: Planes,
    planes: Planes,
    /// The first surface that it could not stand on.
    pub blocker: Option<Hit>,
    /// The first that it could.
    pub floor: Option<Hit>,
    /// Whether that ended a fall.
    pub has_landed: bool,
}

impl Slid {
    #[inline]
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        let velocity = match &self.floor {
            Some(floor) if self.has_landed => lay(velocity, floor.normal),
            _ => velocity,
        };
        self.planes.clip(self.banks.clip(velocity))
    }
}

impl Mover<'_> {
    pub fn slide(&mut self, motion: Vec3, style: Style) -> Slid {
        let mut slid = Slid::default();
        let (mut left, mut nudge) = (1.0, Vec3::ZERO);
        for _ in 0..SWEEPS {
            let wanted = slid.clip(motion * left);
            let wanted = wanted + nudge * wanted.abs().largest();
            let (share, hit) = self.advance(self.body.position, wanted);
            self.body.position += wanted * share;
            left *= 1.0 - share;
            let Some(hit) = hit else { break };
            if !slid.planes.add(hit.normal) {
                nudge += hit.normal * NUDGE;
            }
            if self.is_walkable(hit.normal) {
                if slid.floor.is_none() {
                    (slid.floor, slid.has_landed) = (Some(hit), style == Style::Falling && motion.y <= 0.0);
                }
                continue;
            }
            if let Some(bank) =
                hit.normal.flat().unit().filter(|_| style == Style::Falling && hit.normal.y > 1e-6)
            {
                slid.banks.add(bank);
            }
            slid.blocker.get_or_insert(hit);
        }
        slid
    }
}
