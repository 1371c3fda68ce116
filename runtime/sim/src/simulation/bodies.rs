//! The calls that spawn and steer bodies, and change their types and statuses.

use bodyc_runtime::{Id, Key};

use super::Simulation;
use crate::body::{ActiveStatus, Body, Differences, Spawn, Steer, Steering, ViewAngles};
use crate::error::Error;
use crate::math::Vec3;
use crate::operations::teleport::settle_in_place;
use crate::operations::type_changes::{apply_stats, forget_unused_archetypes, refit, swap_and_refit};
use crate::saving::Input;
use crate::thing::Thing;
use crate::validate;

impl Simulation {
    /// Makes a body of the type with this name or id, frees it from any solid, and finds its ground.
    ///
    /// # Errors
    ///
    /// When the type is unknown, abstract or a model, a number is bad, or the simulation is full.
    pub fn spawn<'k>(&mut self, body_type: impl Into<Key<'k>>, spawn: Spawn) -> Result<Thing, Error> {
        spawn.check()?;
        let spawn_type = self.pack().body(body_type)?.id();
        let body = Body::new(spawn_type, &spawn, &mut self.catalogue)?;
        let bounds = body.shape.bounds(body.position);
        self.state.check_capacity()?;
        let thing = self.state.bodies.insert(body)?;
        self.reserve_for_bodies();
        // A world allocates its own memory for a body the first time that it is given that body to focus on.
        self.broad_phase.level.world.focus(thing, &bounds);
        settle_in_place(&mut self.body_context(thing));
        self.record(|| Input::Spawn(spawn_type.to_bits(), spawn));
        Ok(thing)
    }

    /// Sets where a body wants to go and which buttons it holds. A corpse ignores the call.
    ///
    /// Call it every frame. A press that is over before the next tick still counts in that tick.
    #[inline]
    pub fn steer(&mut self, body: Thing, steering: Steering) -> Result<(), Error> {
        Error::unless(steering.wish.is_valid(), "a wish must be finite")?;
        let entry = self.state.bodies.get_mut(body)?;
        if entry.is_alive() && entry.steering != steering {
            entry.set_steering(steering);
            self.record(|| Input::Steer(body, steering));
        }
        Ok(())
    }

    /// Moves a body by `displacement` in the next tick, on top of its own motion. This is for root motion.
    ///
    /// The body slides, steps and follows the ground as it does when it walks, and its velocity does not change.
    /// An upward displacement holds it against gravity for that tick. Calls add up, to at most 100 m in a tick.
    #[doc(alias("root_motion", "displace", "move_and_slide"))]
    pub fn move_by(&mut self, body: Thing, displacement: impl Into<Vec3>) -> Result<(), Error> {
        let displacement = displacement.into();
        let pending = &mut self.state.bodies.get_mut(body)?.motor.displacement;
        validate::displacement(*pending + displacement)?;
        *pending += displacement;
        self.record(|| Input::MoveBy(body, displacement));
        Ok(())
    }

    /// Turns a body, in degrees. Pitch is clamped between straight down and straight up. A corpse ignores the
    /// call.
    pub fn look(&mut self, body: Thing, yaw: f64, pitch: f64) -> Result<(), Error> {
        validate::angles(yaw, pitch)?;
        let entry = self.state.bodies.get_mut(body)?;
        if entry.is_alive() && (entry.view.yaw, entry.view.pitch) != (yaw, pitch) {
            entry.view = ViewAngles::new(yaw, pitch);
            self.body_context(body).update_broad_phase();
            self.record(|| Input::Look(body, yaw, pitch));
        }
        Ok(())
    }

    /// Changes how a body is steered, as when a player takes it over.
    pub fn set_steer(&mut self, body: Thing, steer: Steer) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        self.body_context(body).mover().change_steer(steer);
        self.record(|| Input::SetSteer(body, steer));
        Ok(())
    }

    /// Asks for a stance, or with `None` stops asking. The stance overrides crouching, and swimming overrides
    /// the stance.
    ///
    /// A body whose type lacks the stance stands.
    pub fn set_stance(&mut self, body: Thing, stance: Option<Id>) -> Result<(), Error> {
        self.state.bodies.get_mut(body)?.asked_stance = stance;
        refit(&mut self.body_context(body), false);
        self.record(|| Input::SetStance(body, stance.map(Id::to_bits)));
        Ok(())
    }

    /// Puts a status on a body, or restarts its duration. The type that the body wears changes at once.
    pub fn add_status<'k>(&mut self, body: Thing, status: impl Into<Key<'k>>) -> Result<(), Error> {
        let (id, duration) = self.find_status(body, status.into())?;
        let ticks_left =
            duration.map(|seconds| self.state.settings.timestep().ticks_in(seconds.into()).max(1));
        let statuses = &mut self.state.bodies[body].type_state.statuses;
        match statuses.binary_search_by_key(&id, |active| active.status) {
            Ok(index) => statuses[index].ticks_left = ticks_left,
            Err(index) => statuses.insert(index, ActiveStatus { status: id, ticks_left }),
        }
        self.record(|| Input::AddStatus(body, id.to_bits()));
        self.update_stats(body)
    }

    /// Takes a status off a body, if it has it.
    pub fn remove_status<'k>(&mut self, body: Thing, status: impl Into<Key<'k>>) -> Result<(), Error> {
        let (id, _) = self.find_status(body, status.into())?;
        self.state.bodies[body].type_state.statuses.retain(|active| active.status != id);
        self.record(|| Input::RemoveStatus(body, id.to_bits()));
        self.update_stats(body)
    }

    /// Changes a body's own type, which is the one that it wears unless a status overrides it.
    ///
    /// The whole swap waits until the new shape has room.
    #[doc(alias("set_type", "morph"))]
    pub fn swap<'k>(&mut self, body: Thing, body_type: impl Into<Key<'k>>) -> Result<(), Error> {
        let key = body_type.into();
        let type_state = &self.state.bodies.get(body)?.type_state;
        let own_type = match self.pack().body(key) {
            Ok(found) => found.id(),
            // An orphan may also swap to a type that only its old pack has.
            Err(error) => self.catalogue.pack(type_state.source_pack)?.body(key).map_err(|_| error)?.id(),
        };
        type_state.resolve_swap(own_type, &mut self.catalogue)?;
        self.state.bodies[body].type_state.pending_type = Some(own_type);
        self.record(|| Input::Swap(body, own_type.to_bits()));
        self.swap_now(body, false);
        Ok(())
    }

    /// Swaps a body back to the type that it was spawned with.
    pub fn unswap(&mut self, body: Thing) -> Result<(), Error> {
        self.swap(body, self.state.bodies.get(body)?.type_state.spawn_type)
    }

    /// Completes any swap or change of shape that is waiting for room, and then frees the body from solids.
    pub fn force_resize(&mut self, body: Thing) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        self.swap_now(body, true);
        self.record(|| Input::ForceResize(body));
        Ok(())
    }

    /// Sets the overrides by which one body differs from its type.
    pub fn set_differences(&mut self, body: Thing, differences: Differences) -> Result<(), Error> {
        differences.check()?;
        self.state.bodies.get_mut(body)?.type_state.differences = differences;
        self.record(|| Input::SetDifferences(body, differences));
        self.update_stats(body)
    }

    /// Looks a status up in the pack that holds the body's type, and returns its id and duration.
    fn find_status(&self, body: Thing, key: Key<'_>) -> Result<(Id, Option<f32>), Error> {
        let status = self.catalogue.pack(self.state.bodies.get(body)?.type_state.source_pack)?.status(key)?;
        Ok((status.id(), status.duration()))
    }

    fn update_stats(&mut self, body: Thing) -> Result<(), Error> {
        let stats = self.state.bodies[body].type_state.stats(&mut self.catalogue)?;
        apply_stats(&mut self.body_context(body), stats);
        forget_unused_archetypes(&mut self.state, &mut self.catalogue);
        Ok(())
    }

    fn swap_now(&mut self, body: Thing, is_forced: bool) {
        let swap = self.state.bodies[body].type_state.resolve_pending_swap(&mut self.catalogue);
        swap_and_refit(&mut self.body_context(body), swap, is_forced);
    }
}
