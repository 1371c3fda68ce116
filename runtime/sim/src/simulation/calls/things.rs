//! Building the level, and the calls that suit several kinds of thing.

use bodyc_runtime::Key;

use crate::check;
use crate::error::Error;
use crate::event::Release;
use crate::level::{Fixture, Placement, Prop, Solid, Source, Tuning, Volume};
use crate::math::{Bounds, Pose, Vec3};
use crate::moving::SKIN;
use crate::simulation::stage::Change;
use crate::simulation::{Input, Simulation};
use crate::thing::{Kind, Thing};

/// # Errors
///
/// Every call that returns a `Result` refuses a thing that is gone or of the wrong kind, and a number that is
/// out of range or not finite. It then changes nothing.
impl Simulation {
    /// Adds a solid that has no type. The next query sees it.
    pub fn add_solid(&mut self, solid: &Solid, placement: Placement) -> Result<Thing, Error> {
        let thing = self.add_fixture(Fixture::new(solid.source, solid.model()?, placement))?;
        self.note(|| Input::AddSolid(solid.clone(), placement));
        Ok(thing)
    }

    /// Places a model type, by name or id. One with `physics.immovable = false` becomes a prop.
    pub fn add_model<'k>(&mut self, model: impl Into<Key<'k>>, placement: Placement) -> Result<Thing, Error> {
        let (id, model) = self.catalogue.model(None, model.into())?;
        let thing = self.add_fixture(Fixture::new(Source::Model { edition: None, id }, model, placement))?;
        self.note(|| Input::AddModel(id.to_bits(), placement));
        Ok(thing)
    }

    /// Adds a liquid, ladder, portal or trigger.
    pub fn add_volume(&mut self, volume: Volume) -> Result<Thing, Error> {
        volume.check()?;
        let thing = self.state.volumes.insert(volume)?;
        self.stage.put_volume(thing, &volume);
        self.note(|| Input::AddVolume(volume));
        Ok(thing)
    }

    /// Removes anything.
    pub fn remove(&mut self, thing: Thing) -> Result<(), Error> {
        let state = &mut self.state;
        match thing.kind() {
            Kind::Body => state.bodies.remove(thing),
            Kind::Prop => state.props.remove(thing),
            Kind::Volume => state.volumes.remove(thing),
            Kind::Projectile => state.projectiles.remove(thing),
            Kind::Solid | Kind::Host => state.solids.remove(thing),
        }?;
        self.stage.remove(thing);
        self.note(|| Input::Remove(thing));
        Ok(())
    }

    /// Switches a body, solid, prop or volume on or off. While it is off it neither moves nor collides.
    pub fn set_active(&mut self, thing: Thing, is_active: bool) -> Result<(), Error> {
        match thing.kind() {
            Kind::Body => {
                if std::mem::replace(&mut self.state.bodies.get_mut(thing)?.is_active, is_active) != is_active
                {
                    self.release_rope(thing, Release::Gone);
                    self.arrive(thing);
                }
            }
            Kind::Volume => {
                let volume = self.state.volumes.get_mut(thing)?;
                volume.is_active = is_active;
                self.stage.put_volume(thing, volume);
            }
            _ => self.edit_fixture(thing, Change::Pieces, |it| {
                (it.is_active, it.previous) = (is_active, it.placement.pose.position)
            })?,
        }
        self.note(|| Input::SetActive(thing, is_active));
        Ok(())
    }

    /// Puts a body, solid or prop at `position` at once. It keeps its velocity, and carries nothing along.
    ///
    /// A body is then tested for overlap, its fall is forgiven, and ropes let go of it.
    pub fn teleport(&mut self, thing: Thing, position: impl Into<Vec3>) -> Result<(), Error> {
        let position = position.into();
        if thing.kind() != Kind::Body {
            return self.set_pose(thing, Pose { position, ..self.state.fixture(thing)?.placement.pose });
        }
        check::position(position)?;
        self.state.bodies.get(thing)?;
        self.transport(thing, position);
        self.note(|| Input::Teleport(thing, position));
        Ok(())
    }

    /// Moves and turns a solid or prop at once.
    pub fn set_pose(&mut self, thing: Thing, pose: Pose) -> Result<(), Error> {
        self.edit_fixture(thing, Change::Place, |it| {
            (it.placement.pose, it.previous) = (pose, pose.position)
        })?;
        self.note(|| Input::SetPose(thing, pose));
        Ok(())
    }

    /// Sets the velocity of a body, solid or prop. A solid that has one is a lift.
    pub fn set_velocity(&mut self, thing: Thing, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let velocity = velocity.into();
        check::velocity(velocity)?;
        if thing.kind() == Kind::Body {
            let memory = &mut self.state.bodies.get_mut(thing)?.memory;
            (memory.momentum, memory.velocity, memory.vault, memory.grip) = (velocity, velocity, None, None);
            self.stage_body(thing);
        } else {
            self.edit_fixture(thing, Change::Place, |it| it.placement.velocity = velocity)?;
        }
        self.note(|| Input::SetVelocity(thing, velocity));
        Ok(())
    }

    /// Adds to the velocity of a body or prop, unless it is immovable or held.
    pub fn push(&mut self, thing: Thing, change: impl Into<Vec3>) -> Result<(), Error> {
        let change = change.into();
        check::velocity(change)?;
        self.check_movable(thing)?;
        self.kick(thing, change);
        self.note(|| Input::Push(thing, change));
        Ok(())
    }

    /// Sets a prop's spin about its centre: an axis times degrees a second. Contacts do not change it.
    pub fn set_spin(&mut self, prop: Thing, spin: impl Into<Vec3>) -> Result<(), Error> {
        let spin = spin.into();
        Error::unless(spin.is_sound(), "a spin must be finite")?;
        self.state.props.get_mut(prop)?.spin = spin;
        self.note(|| Input::SetSpin(prop, spin));
        Ok(())
    }

    /// Holds a prop or lets it go. Taking hold stops it. While it is held it does not fall, and nothing pushes it.
    pub fn hold(&mut self, prop: Thing, is_held: bool) -> Result<(), Error> {
        let it = self.state.props.get_mut(prop)?;
        if is_held && !it.is_held {
            (it.fixture.placement.velocity, it.carry, it.base) = (Vec3::ZERO, Vec3::ZERO, None);
        }
        (it.is_held, it.is_disturbed) = (is_held, true);
        self.stage.put_prop(prop, it);
        self.note(|| Input::Hold(prop, is_held));
        Ok(())
    }

    /// Sets how a solid's or prop's `physics` differs from its type's. Bad values are clamped, not refused.
    pub fn tune(&mut self, thing: Thing, tuning: Tuning) -> Result<(), Error> {
        let tuning = tuning.clamped();
        self.fixture_mut(thing)?.tuning = tuning;
        self.note(|| Input::Tune(thing, tuning));
        Ok(())
    }

    /// Sets the layers that a body, solid or prop is in, as bits. Everything starts in layer 1 alone.
    pub fn set_layers(&mut self, thing: Thing, layers: u32) -> Result<(), Error> {
        if thing.kind() == Kind::Body {
            self.state.bodies.get_mut(thing)?.layers = layers;
            self.stage_body(thing);
        } else {
            self.edit_fixture(thing, Change::Pieces, |it| it.layers = layers)?;
        }
        self.note(|| Input::SetLayers(thing, layers));
        Ok(())
    }

    /// Sets the layers that a body or prop collides with: all of them, at first. Either side can veto a pair.
    pub fn set_mask(&mut self, thing: Thing, mask: u32) -> Result<(), Error> {
        if thing.kind() == Kind::Body {
            let body = self.state.bodies.get_mut(thing)?;
            body.mask = mask;
            body.suspect();
        } else {
            let prop = self.state.props.get_mut(thing)?;
            (prop.mask, prop.is_disturbed) = (mask, true);
        }
        self.note(|| Input::SetMask(thing, mask));
        Ok(())
    }

    pub(super) fn check_movable(&self, thing: Thing) -> Result<(), Error> {
        if thing.kind() == Kind::Prop {
            self.state.props.get(thing).map(drop)
        } else {
            self.state.bodies.get(thing).map(drop)
        }
    }

    fn add_fixture(&mut self, fixture: Fixture) -> Result<Thing, Error> {
        fixture.check()?;
        let bounds = fixture.bounds();
        let thing = if fixture.model.is_movable {
            self.state.check_room()?;
            let thing = self.state.props.insert(Prop::new(fixture))?;
            self.stage.put_prop(thing, &self.state.props[thing]);
            thing
        } else {
            self.stage.put_solid(self.state.solids.next()?, &fixture, Change::Pieces)?;
            self.state.solids.insert(fixture)?
        };
        self.stir(&bounds);
        Ok(thing)
    }

    pub(in crate::simulation) fn fixture_mut(&mut self, thing: Thing) -> Result<&mut Fixture, Error> {
        if thing.kind() == Kind::Prop {
            Ok(&mut self.state.props.get_mut(thing)?.fixture)
        } else {
            self.state.solids.get_mut(thing)
        }
    }

    fn edit_fixture(
        &mut self,
        thing: Thing,
        change: Change,
        edit: impl FnOnce(&mut Fixture),
    ) -> Result<(), Error> {
        let mut fixture = self.state.fixture(thing)?.clone();
        edit(&mut fixture);
        self.replace_fixture(thing, fixture, change)
    }

    pub(in crate::simulation) fn replace_fixture(
        &mut self,
        thing: Thing,
        fixture: Fixture,
        change: Change,
    ) -> Result<(), Error> {
        fixture.check()?;
        let bounds = fixture.bounds();
        if let Ok(prop) = self.state.props.get_mut(thing) {
            (prop.fixture, prop.is_disturbed) = (fixture, true);
            self.stage.put_prop(thing, prop);
        } else {
            self.stage.put_solid(thing, &fixture, change)?;
            self.state.solids[thing] = fixture;
        }
        self.stir(&bounds);
        Ok(())
    }

    /// Has every body and prop near `bounds` tested for overlap in its next turn.
    pub(in crate::simulation) fn stir(&mut self, bounds: &Bounds) {
        let mut near = std::mem::take(&mut self.scratch.near);
        self.list_movables(&bounds.grown(SKIN), &mut near);
        for &thing in &near {
            match self.state.props.get_mut(thing) {
                Ok(prop) => prop.is_disturbed = true,
                Err(_) => self.state.bodies[thing].suspect(),
            }
        }
        self.scratch.near = near;
    }
}
