//! The calls that build the level, and those that apply to several kinds of thing.

use bodyc_runtime::Key;

use super::Simulation;
use crate::error::Error;
use crate::event::Release;
use crate::level::{Fixture, Path, Placement, Solid, Source, Tuning, Volume};
use crate::math::{Pose, Vec3};
use crate::operations::combat::{push, release_rope};
use crate::operations::fixtures;
use crate::operations::teleport::{settle_in_place, teleport};
use crate::saving::Input;
use crate::spatial::SolidChange;
use crate::thing::{Kind, Thing};
use crate::validate;

/// # Errors
///
/// Every call that returns a `Result` refuses a thing that is gone or of the wrong kind, and a number that is
/// out of range or not finite. A refused call changes nothing.
impl Simulation {
    /// Adds a solid that has no type. The next query sees it.
    pub fn add_solid(&mut self, solid: &Solid, placement: Placement) -> Result<Thing, Error> {
        let fixture = Fixture::new(solid.source, solid.model()?, placement);
        let thing = fixtures::add(fixture, &mut self.state, &mut self.broad_phase)?;
        self.record(|| Input::AddSolid(solid.clone(), placement));
        Ok(thing)
    }

    /// Places a model type, by name or id. One with `physics.immovable = false` becomes a prop.
    pub fn add_model<'k>(&mut self, model: impl Into<Key<'k>>, placement: Placement) -> Result<Thing, Error> {
        let (id, model) = self.catalogue.model(None, model.into())?;
        let fixture = Fixture::new(Source::Model { source_pack: None, id }, model, placement);
        let thing = fixtures::add(fixture, &mut self.state, &mut self.broad_phase)?;
        self.record(|| Input::AddModel(id.to_bits(), placement));
        Ok(thing)
    }

    /// Adds a liquid, ladder, portal or trigger.
    pub fn add_volume(&mut self, volume: Volume) -> Result<Thing, Error> {
        volume.check()?;
        let thing = self.state.volumes.insert(volume)?;
        self.broad_phase.update_volume(thing, &volume);
        fixtures::wake_props_on(thing, &mut self.state, &self.broad_phase);
        self.record(|| Input::AddVolume(volume));
        Ok(thing)
    }

    /// Removes anything.
    pub fn remove(&mut self, thing: Thing) -> Result<(), Error> {
        fixtures::wake_props_on(thing, &mut self.state, &self.broad_phase);
        self.state.remove(thing)?;
        self.broad_phase.remove(thing);
        self.record(|| Input::Remove(thing));
        Ok(())
    }

    /// Switches a body, solid, prop or volume on or off. While it is off it neither moves nor collides.
    pub fn set_active(&mut self, thing: Thing, is_active: bool) -> Result<(), Error> {
        match thing.kind() {
            Kind::Body => {
                let body = self.state.bodies.get_mut(thing)?;
                if body.is_active != is_active {
                    body.is_active = is_active;
                    release_rope(thing, body, Release::Gone, &mut self.state.pending_events);
                    settle_in_place(&mut self.body_context(thing));
                }
            }
            Kind::Volume => {
                let volume = self.state.volumes.get_mut(thing)?;
                volume.is_active = is_active;
                self.broad_phase.update_volume(thing, volume);
                fixtures::wake_props_on(thing, &mut self.state, &self.broad_phase);
            }
            _ => self.edit_fixture(thing, SolidChange::Pieces, |fixture| {
                fixture.is_active = is_active;
                fixture.clear_last_move();
            })?,
        }
        self.record(|| Input::SetActive(thing, is_active));
        Ok(())
    }

    /// Puts a body, solid or prop at `position` at once. It keeps its velocity, and whatever rides on it
    /// stays behind.
    ///
    /// A body is then tested for overlap, its fall so far will do no damage, and ropes let go of it.
    pub fn teleport(&mut self, thing: Thing, position: impl Into<Vec3>) -> Result<(), Error> {
        let position = position.into();
        if thing.kind() != Kind::Body {
            return self.set_pose(thing, Pose { position, ..self.state.fixture(thing)?.placement.pose });
        }
        validate::position(position)?;
        self.state.bodies.get(thing)?;
        teleport(&mut self.body_context(thing), position);
        self.record(|| Input::Teleport(thing, position));
        Ok(())
    }

    /// Moves and turns a solid, prop or volume at once. A volume's origin is its middle.
    ///
    /// This carries nothing, but a solid or a held prop pushes the bodies in its way, and pins those that have
    /// no room.
    pub fn set_pose(&mut self, thing: Thing, pose: Pose) -> Result<(), Error> {
        if thing.kind() == Kind::Volume {
            let volume = self.state.volumes.get(thing)?.posed(pose);
            volume.check()?;
            self.state.volumes[thing] = volume;
            self.broad_phase.update_volume(thing, &volume);
            fixtures::wake_props_on(thing, &mut self.state, &self.broad_phase);
        } else {
            let tick = self.state.tick;
            self.edit_fixture(thing, SolidChange::Placement, |fixture| fixture.set_pose(pose, tick))?;
        }
        self.record(|| Input::SetPose(thing, pose));
        Ok(())
    }

    /// Sets the velocity of a body, solid or prop. A solid that has a velocity is a lift, and leaves its path.
    ///
    /// A directly steered body's wish counts toward this velocity, and is not added to it again.
    pub fn set_velocity(&mut self, thing: Thing, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let velocity = velocity.into();
        validate::velocity(velocity)?;
        if thing.kind() == Kind::Body {
            self.state.bodies.get(thing)?;
            let mut context = self.body_context(thing);
            let environment = context.zones().environment_of(context.body, context.archetype());
            context.mover().replace_velocity(velocity, &environment);
            context.update_broad_phase();
        } else {
            self.edit_fixture(thing, SolidChange::Placement, |fixture| {
                fixture.placement.velocity = velocity;
                fixture.path = None;
            })?;
        }
        self.record(|| Input::SetVelocity(thing, velocity));
        Ok(())
    }

    /// Sends a solid's origin through `points` and back again, for ever, at `speed` in m/s.
    ///
    /// It leaves at once, and waits for `wait` seconds on reaching each end. With no points, the solid stops.
    #[doc(alias("elevator", "moving_platform"))]
    pub fn set_path(&mut self, solid: Thing, points: &[Vec3], speed: f64, wait: f64) -> Result<(), Error> {
        let start = self.state.solids.get(solid)?.placement.pose.position;
        self.edit_fixture(solid, SolidChange::Placement, |fixture| {
            fixture.placement.velocity = Vec3::ZERO;
            fixture.path = (!points.is_empty()).then(|| Path::new(start, points, speed, wait));
        })?;
        self.record(|| Input::SetPath(solid, points.to_vec(), speed, wait));
        Ok(())
    }

    /// Adds to the velocity of a body or prop, unless it is immovable or held.
    pub fn push(&mut self, thing: Thing, change: impl Into<Vec3>) -> Result<(), Error> {
        let change = change.into();
        validate::velocity(change)?;
        self.state.check_movable(thing)?;
        push(thing, change, &mut self.state, &self.catalogue, &mut self.broad_phase);
        self.record(|| Input::Push(thing, change));
        Ok(())
    }

    /// Sets the spin of a solid or prop: an axis in the world, times degrees a second.
    ///
    /// A solid turns about its [pivot](Placement::pivot). It carries and turns its riders, and pushes or pins the
    /// bodies in its way. A prop turns about its centre, and contacts do not change its spin.
    pub fn set_spin(&mut self, thing: Thing, spin: impl Into<Vec3>) -> Result<(), Error> {
        let spin = spin.into();
        validate::spin(spin)?;
        if thing.kind() == Kind::Solid {
            self.edit_fixture(thing, SolidChange::Placement, |solid| {
                solid.placement = solid.placement.spin(spin);
            })?;
        } else {
            self.state.props.get_mut(thing)?.spin = spin;
        }
        self.record(|| Input::SetSpin(thing, spin));
        Ok(())
    }

    /// Sets the velocity at which a solid's surface runs, on the solid's own axes. The solid itself stays put.
    pub fn set_conveyor(&mut self, solid: Thing, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let velocity = velocity.into();
        self.state.solids.get(solid)?;
        self.edit_fixture(solid, SolidChange::Placement, |fixture| {
            fixture.placement = fixture.placement.conveyor(velocity);
        })?;
        self.record(|| Input::SetConveyor(solid, velocity));
        Ok(())
    }

    /// Holds a prop or lets it go. Taking hold stops the prop. While held it does not fall, and nothing
    /// pushes it.
    pub fn hold(&mut self, prop: Thing, is_held: bool) -> Result<(), Error> {
        let entry = self.state.props.get_mut(prop)?;
        if is_held && !entry.is_held {
            entry.fixture.placement.velocity = Vec3::ZERO;
            entry.base_velocity = Vec3::ZERO;
            entry.base = None;
            entry.frame = None;
        }
        entry.is_held = is_held;
        entry.needs_overlap_check = true;
        self.broad_phase.update_prop(prop, entry);
        self.record(|| Input::Hold(prop, is_held));
        Ok(())
    }

    /// Sets how a solid's or prop's `physics` and `surface` differ from its type's. Bad values are clamped, not refused.
    pub fn tune(&mut self, thing: Thing, tuning: Tuning) -> Result<(), Error> {
        let tuning = tuning.clamped();
        self.state.fixture_mut(thing)?.tuning = tuning;
        fixtures::wake_props_on(thing, &mut self.state, &self.broad_phase);
        self.record(|| Input::Tune(thing, tuning));
        Ok(())
    }

    /// Sets the layers that a body, solid or prop is in, as bits. Everything starts in layer 1 alone.
    pub fn set_layers(&mut self, thing: Thing, layers: u32) -> Result<(), Error> {
        if thing.kind() == Kind::Body {
            self.state.bodies.get_mut(thing)?.layers = layers;
            self.body_context(thing).update_broad_phase();
        } else {
            self.edit_fixture(thing, SolidChange::Pieces, |fixture| fixture.layers = layers)?;
        }
        self.record(|| Input::SetLayers(thing, layers));
        Ok(())
    }

    /// Sets the layers that a body, prop or projectile collides with: all of them, at first. Either side can veto a pair of
    /// bodies or props.
    pub fn set_mask(&mut self, thing: Thing, mask: u32) -> Result<(), Error> {
        if thing.kind() == Kind::Body {
            let body = self.state.bodies.get_mut(thing)?;
            body.mask = mask;
            body.request_overlap_check();
            self.body_context(thing).update_broad_phase();
        } else if thing.kind() == Kind::Projectile {
            self.state.projectiles.get_mut(thing)?.mask = mask;
        } else {
            let prop = self.state.props.get_mut(thing)?;
            prop.mask = mask;
            prop.needs_overlap_check = true;
        }
        self.record(|| Input::SetMask(thing, mask));
        Ok(())
    }

    /// Gives any thing a number of the game's own, such as the id of its entity. The simulation stores it with the thing, so
    /// it is in hashes, snapshots, checkpoints and a body's state.
    pub fn set_user_data(&mut self, thing: Thing, user_data: u64) -> Result<(), Error> {
        *self.state.user_data_mut(thing)? = user_data;
        self.record(|| Input::SetUserData(thing, user_data));
        Ok(())
    }

    /// The number that [`Simulation::set_user_data`] gave a thing, or 0.
    pub fn user_data(&self, thing: Thing) -> Result<u64, Error> {
        self.state.user_data(thing)
    }
}
