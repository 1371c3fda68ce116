//! The calls that save and restore checkpoints for rollback, and that query them for lag compensation.

use super::Simulation;
use crate::error::Error;
use crate::geometry::Convex;
use crate::math::Vec3;
use crate::saving::{Checkpoint, Recording};
use crate::spatial::PastQueries;
use crate::world::{Filter, Hit};

impl Simulation {
    /// Replaces the contents of `checkpoint` with the present state.
    ///
    /// The cost depends on the bodies, props, projectiles and moving solids, and not on the size of the level. Once the
    /// checkpoint has grown to fit them, this allocates nothing, unless a recording is being made.
    pub fn save_checkpoint(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.save(&mut self.state, &self.catalogue);
        checkpoint.recording = self.recording.as_mut().map(Recording::share);
    }

    /// Goes back, or forward, to a checkpoint. The run then continues exactly as the original did.
    ///
    /// The checkpoint may come from another simulation that has the same pack. A recording goes back with the state, so its
    /// replay holds only the calls that led to the end. If the checkpoint is from before the recording, the recording starts
    /// again from there.
    ///
    /// # Errors
    ///
    /// When the checkpoint is empty or was saved with another pack or tick rate, or the world cannot hold a solid.
    #[doc(alias("rollback", "rewind"))]
    pub fn restore_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        checkpoint.restore(&mut self.state, &mut self.catalogue, &mut self.broad_phase)?;
        self.forget_last_tick();
        if let Some(recording) = &mut self.recording {
            recording.rewind(checkpoint.recording.as_ref(), &self.state, &self.catalogue);
        }
        Ok(())
    }

    /// As [`Simulation::ray`], against bodies as `checkpoint` has them. Solids and props are as they are now.
    ///
    /// Each body is `fraction` of the way through the tick before the checkpoint, as
    /// [`position_at`](crate::BodyView::position_at) would have drawn it, so 1 is the checkpoint itself. A body that has
    /// since been removed, or a corpse that has respawned, is not seen. Bodies are seen only by their hit parts, so
    /// [`Filter::MOVE`] sees none.
    ///
    /// # Errors
    ///
    /// When the checkpoint is empty, or `fraction` is not from 0 to 1.
    #[doc(alias("lag_compensation", "backward_reconciliation"))]
    pub fn ray_at(
        &self,
        checkpoint: &Checkpoint,
        fraction: f64,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>, Error> {
        Ok(self.past_queries(checkpoint, fraction)?.ray(from.into(), to.into(), filter))
    }

    /// As [`Simulation::cast`], against the bodies that [`Simulation::ray_at`] sees.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::ray_at`].
    pub fn cast_at(
        &self,
        checkpoint: &Checkpoint,
        fraction: f64,
        shape: &Convex,
        direction: impl Into<Vec3>,
        distance: f64,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>, Error> {
        Ok(self.past_queries(checkpoint, fraction)?.cast(shape, direction.into(), distance, filter))
    }

    /// As [`Simulation::overlap`], against the bodies that [`Simulation::ray_at`] sees.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::ray_at`].
    pub fn overlap_at(
        &self,
        checkpoint: &Checkpoint,
        fraction: f64,
        shape: &Convex,
        filter: Filter<'_>,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        self.past_queries(checkpoint, fraction)?.overlap(shape, filter, hits);
        Ok(())
    }

    fn past_queries<'a>(
        &'a self,
        checkpoint: &'a Checkpoint,
        fraction: f64,
    ) -> Result<PastQueries<'a>, Error> {
        Ok(PastQueries {
            past: checkpoint.past_bodies(fraction)?,
            state: &self.state,
            catalogue: &self.catalogue,
            broad_phase: &self.broad_phase,
        })
    }
}
