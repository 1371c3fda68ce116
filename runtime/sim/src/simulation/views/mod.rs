//! Reading the state.

mod body;
mod solid;

pub use body::BodyView;
pub use solid::SolidView;

use super::Simulation;
use crate::error::Error;
use crate::level::Projectile;
use crate::thing::{Kind, Thing};
use crate::world::Piece;

impl Simulation {
    /// Every thing, in order: solids, props, bodies, volumes, projectiles.
    pub fn things(&self) -> impl Iterator<Item = Thing> + '_ {
        let state = &self.state;
        (state.solids.iter().map(|it| it.0))
            .chain(state.props.iter().map(|it| it.0))
            .chain(state.bodies.iter().map(|it| it.0))
            .chain(state.volumes.iter().map(|it| it.0))
            .chain(state.projectiles.iter().map(|it| it.0))
    }

    /// A body or a corpse.
    ///
    /// # Errors
    ///
    /// When it is gone, or is something else.
    #[inline]
    pub fn body(&self, body: Thing) -> Result<BodyView<'_>, Error> {
        Ok(BodyView { simulation: self, body: self.state.bodies.get(body)? })
    }

    /// A solid or a prop.
    ///
    /// # Errors
    ///
    /// When it is gone, or is something else.
    pub fn solid(&self, solid: Thing) -> Result<SolidView<'_>, Error> {
        Ok(SolidView {
            simulation: self,
            fixture: self.state.fixture(solid)?,
            prop: self.state.props.get(solid).ok(),
        })
    }

    /// A projectile in flight.
    ///
    /// # Errors
    ///
    /// When it is gone, or is something else.
    pub fn projectile(&self, projectile: Thing) -> Result<&Projectile, Error> {
        self.state.projectiles.get(projectile)
    }

    /// What a solid or prop collides as, or what shots hit of a body, in place. Triggers are left out.
    ///
    /// # Errors
    ///
    /// When it is gone, or is something else.
    pub fn pieces(&self, thing: Thing) -> Result<Vec<Piece>, Error> {
        if thing.kind() != Kind::Body {
            let fixture = self.state.fixture(thing)?;
            return Ok(fixture.pieces(thing, fixture.placement.velocity, false).collect());
        }
        let (body, mut pieces) = (self.body(thing)?, Vec::new());
        body.body.each_piece(thing, body.look(), |piece, is_trigger| {
            pieces.extend((!is_trigger).then_some(piece))
        });
        Ok(pieces)
    }
}
