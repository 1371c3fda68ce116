//! Making bodies, steering them and changing what they wear.

use bodyc_runtime::{Id, Key};
use serde::{Deserialize, Serialize};

use crate::body::{Body, Differences, Figure, Gaze, Memory, Steer, Steering, Timed, Wardrobe};
use crate::error::Error;
use crate::math::Vec3;
use crate::simulation::{Input, Simulation};
use crate::stored::optional_id;
use crate::thing::Thing;
use crate::{TICK, check};

/// How a body starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spawn {
    /// Of its feet.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In degrees. At 0 it faces +Z, and at 90, +X.
    pub yaw: f64,
    /// In degrees above the level.
    pub pitch: f64,
    /// How it is steered.
    pub steer: Steer,
    /// The stance to ask for, as [`Simulation::set_stance`] does.
    #[serde(with = "optional_id")]
    pub stance: Option<Id>,
    /// How it differs from its type.
    pub differences: Differences,
}

impl Spawn {
    /// A directly steered body at rest.
    pub fn at(position: impl Into<Vec3>) -> Spawn {
        Spawn { position: position.into(), ..Spawn::default() }
    }

    /// Steered this way.
    #[must_use]
    pub fn steer(self, steer: Steer) -> Spawn {
        Spawn { steer, ..self }
    }

    /// Facing this way.
    #[must_use]
    pub fn yaw(self, yaw: f64) -> Spawn {
        Spawn { yaw, ..self }
    }

    /// Already moving.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Spawn {
        Spawn { velocity: velocity.into(), ..self }
    }
}

impl Simulation {
    /// Makes a body of the type with this name or id, frees it from any solid, and finds its ground.
    ///
    /// # Errors
    ///
    /// When the type is unknown, abstract or a model, a number is bad, or the simulation is full.
    pub fn spawn<'k>(&mut self, body_type: impl Into<Key<'k>>, spawn: Spawn) -> Result<Thing, Error> {
        check::position(spawn.position)?;
        check::velocity(spawn.velocity)?;
        check::angles(spawn.yaw, spawn.pitch)?;
        spawn.differences.check()?;
        let born = self.pack().body(body_type)?.id();
        let wardrobe = Wardrobe {
            edition: None,
            born,
            own: born,
            pending: None,
            statuses: Vec::new(),
            differences: spawn.differences,
        };
        let (outfit, gaze) = (wardrobe.outfit(&mut self.catalogue)?, Gaze::new(spawn.yaw, spawn.pitch));
        let figure = Figure::of(
            self.catalogue[outfit.look].stance(spawn.stance.unwrap_or(Id::STAND)),
            outfit.scale,
            gaze.ahead,
        );
        Error::unless(figure.primitive.is_sound(), "a body must be less than 10,000 km across")?;
        self.state.check_room()?;
        let thing = self.state.bodies.insert(Body {
            position: spawn.position,
            previous: spawn.position,
            figure,
            is_waiting: false,
            memory: Memory { momentum: spawn.velocity, velocity: spawn.velocity, ..Memory::default() },
            steer: spawn.steer,
            steering: Steering::default(),
            gaze,
            asked_stance: spawn.stance,
            wardrobe,
            health: outfit.health,
            greatest_health: outfit.health,
            is_active: true,
            layers: 1,
            mask: u32::MAX,
            loose: Vec::new(),
            trips: 0,
            outfit,
        })?;
        self.make_room();
        // The world takes its own room for a body when it first hears of it.
        self.stage.level.focus(thing, &figure.bounds(spawn.position));
        self.arrive(thing);
        self.note(|| Input::Spawn(born.to_bits(), spawn));
        Ok(thing)
    }

    /// Sets where a body wants to go and which buttons it holds. A corpse takes no notice.
    #[inline]
    pub fn steer(&mut self, body: Thing, steering: Steering) -> Result<(), Error> {
        Error::unless(steering.wish.is_sound(), "a wish must be finite")?;
        let it = self.state.bodies.get_mut(body)?;
        if it.is_alive() && it.steering != steering {
            it.steering = steering;
            self.note(|| Input::Steer(body, steering));
        }
        Ok(())
    }

    /// Turns a body, in degrees. Pitch is held to straight up or down. A corpse takes no notice.
    pub fn look(&mut self, body: Thing, yaw: f64, pitch: f64) -> Result<(), Error> {
        check::angles(yaw, pitch)?;
        let it = self.state.bodies.get_mut(body)?;
        if it.is_alive() && (it.gaze.yaw, it.gaze.pitch) != (yaw, pitch) {
            it.gaze = Gaze::new(yaw, pitch);
            self.stage_body(body);
            self.note(|| Input::Look(body, yaw, pitch));
        }
        Ok(())
    }

    /// Changes how a body is steered, as when a player takes it over.
    pub fn set_steer(&mut self, body: Thing, steer: Steer) -> Result<(), Error> {
        let it = self.state.bodies.get_mut(body)?;
        if std::mem::replace(&mut it.steer, steer) == Steer::Direct && steer == Steer::Player {
            it.memory.momentum = it.memory.velocity;
        }
        self.note(|| Input::SetSteer(body, steer));
        Ok(())
    }

    /// Asks for a stance, or with `None` stops asking. It beats crouching, and swimming beats it.
    ///
    /// A type that lacks the stance stands.
    pub fn set_stance(&mut self, body: Thing, stance: Option<Id>) -> Result<(), Error> {
        self.state.bodies.get_mut(body)?.asked_stance = stance;
        self.refit(body, false);
        self.note(|| Input::SetStance(body, stance.map(Id::to_bits)));
        Ok(())
    }

    /// Puts a status on a body, or starts its time again. What the body wears changes at once.
    pub fn add_status<'k>(&mut self, body: Thing, status: impl Into<Key<'k>>) -> Result<(), Error> {
        let (id, duration) = self.find_status(body, status.into())?;
        let ticks_left = duration.map(|seconds| ((f64::from(seconds) / TICK + 0.5) as u64).max(1));
        let statuses = &mut self.state.bodies[body].wardrobe.statuses;
        match statuses.binary_search_by_key(&id, |timed| timed.status) {
            Ok(index) => statuses[index].ticks_left = ticks_left,
            Err(index) => statuses.insert(index, Timed { status: id, ticks_left }),
        }
        self.note(|| Input::AddStatus(body, id.to_bits()));
        self.redress(body)
    }

    /// Takes a status off a body, if it has it.
    pub fn remove_status<'k>(&mut self, body: Thing, status: impl Into<Key<'k>>) -> Result<(), Error> {
        let (id, _) = self.find_status(body, status.into())?;
        self.state.bodies[body].wardrobe.statuses.retain(|timed| timed.status != id);
        self.note(|| Input::RemoveStatus(body, id.to_bits()));
        self.redress(body)
    }

    /// Makes another type a body's own. The whole swap waits until the new shape has room.
    pub fn swap<'k>(&mut self, body: Thing, body_type: impl Into<Key<'k>>) -> Result<(), Error> {
        let (key, edition) = (body_type.into(), self.state.bodies.get(body)?.wardrobe.edition);
        let found = self
            .pack()
            .body(key)
            .or_else(|error| self.catalogue.pack(edition)?.body(key).map_err(|_| Error::from(error)));
        let own = found?.id();
        let edition = self.edition_for(body, own);
        self.state.bodies[body].wardrobe.outfit_as(own, edition, &mut self.catalogue)?;
        self.state.bodies[body].wardrobe.pending = Some(own);
        self.note(|| Input::Swap(body, own.to_bits()));
        self.swap_now(body, false);
        Ok(())
    }

    /// Swaps a body back to the type that it was born with.
    pub fn unswap(&mut self, body: Thing) -> Result<(), Error> {
        self.swap(body, self.state.bodies.get(body)?.wardrobe.born)
    }

    /// Makes any swap or change of shape that is waiting for room, and then frees the body from solids.
    pub fn force_resize(&mut self, body: Thing) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        self.swap_now(body, true);
        self.note(|| Input::ForceResize(body));
        Ok(())
    }

    /// Sets how one body differs from its type.
    pub fn set_differences(&mut self, body: Thing, differences: Differences) -> Result<(), Error> {
        differences.check()?;
        self.state.bodies.get_mut(body)?.wardrobe.differences = differences;
        self.note(|| Input::SetDifferences(body, differences));
        self.redress(body)
    }

    fn find_status(&self, body: Thing, key: Key<'_>) -> Result<(Id, Option<f32>), Error> {
        let status = self.catalogue.pack(self.state.bodies.get(body)?.wardrobe.edition)?.status(key)?;
        Ok((status.id(), status.duration()))
    }

    fn swap_now(&mut self, body: Thing, is_forced: bool) {
        self.list_ignored_nearby(body);
        self.try_swap(body, is_forced);
        self.refit(body, is_forced);
    }
}
