//! Every call that changes a simulation, as data.

use bodyc_runtime::{Generation, Id};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::body::{Differences, Steer, Steering};
use crate::error::Error;
use crate::level::{Blast, Placement, Projectile, Solid, Tuning, Volume};
use crate::math::{Pose, Vec3};
use crate::simulation::{Simulation, Spawn};
use crate::thing::Thing;

/// They are stored by name, so a name never changes. Ids are their bits.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::simulation) enum Input {
    Tick,
    /// With its vetoes, sorted.
    FilteredTick(Vec<(Thing, Thing)>),
    /// What the state hashed to at this point.
    Hash(u64),
    Reload(ByteBuf),
    Restore(ByteBuf),
    Adopt(ByteBuf),
    AddSolid(Solid, Placement),
    AddModel(u64, Placement),
    AddVolume(Volume),
    Remove(Thing),
    SetActive(Thing, bool),
    Teleport(Thing, Vec3),
    SetPose(Thing, Pose),
    SetVelocity(Thing, Vec3),
    Push(Thing, Vec3),
    SetSpin(Thing, Vec3),
    Hold(Thing, bool),
    Tune(Thing, Tuning),
    SetLayers(Thing, u32),
    SetMask(Thing, u32),
    Spawn(u64, Spawn),
    Steer(Thing, Steering),
    Look(Thing, f64, f64),
    SetSteer(Thing, Steer),
    SetStance(Thing, Option<u64>),
    AddStatus(Thing, u64),
    RemoveStatus(Thing, u64),
    Swap(Thing, u64),
    ForceResize(Thing),
    SetDifferences(Thing, Differences),
    Damage(Thing, f64),
    Heal(Thing, f64),
    Respawn(Thing, Vec3),
    Launch(Projectile),
    Blast(Vec3, Blast, Option<Thing>),
    FireRope(Thing),
    DropRope(Thing),
    Sever(Thing, u32),
    ReportPose(Thing, u32, Pose),
}

impl Input {
    pub fn is_tick(&self) -> bool {
        matches!(self, Input::Tick | Input::FilteredTick(_))
    }

    pub fn apply(&self, sim: &mut Simulation) -> Result<(), Error> {
        match *self {
            Input::Tick => sim.tick(),
            Input::FilteredTick(ref vetoes) => {
                sim.tick_filtered(|a, b| vetoes.binary_search(&(a, b)).is_err())
            }
            Input::Hash(hash) if hash == sim.hash() => {}
            Input::Hash(_) => return Err(Error::Diverged(sim.ticks())),
            Input::Reload(ref pack) => {
                _ = sim.reload(Generation::new(&pack[..]).map_err(|_| Error::Damaged)?)
            }
            Input::Restore(ref snapshot) => sim.restore(snapshot)?,
            Input::Adopt(ref snapshot) => sim.adopt(snapshot)?,
            Input::AddSolid(ref solid, placement) => _ = sim.add_solid(solid, placement)?,
            Input::AddModel(model, placement) => _ = sim.add_model(Id::from_bits(model), placement)?,
            Input::AddVolume(volume) => _ = sim.add_volume(volume)?,
            Input::Remove(thing) => sim.remove(thing)?,
            Input::SetActive(thing, is_active) => sim.set_active(thing, is_active)?,
            Input::Teleport(thing, position) => sim.teleport(thing, position)?,
            Input::SetPose(thing, pose) => sim.set_pose(thing, pose)?,
            Input::SetVelocity(thing, velocity) => sim.set_velocity(thing, velocity)?,
            Input::Push(thing, change) => sim.push(thing, change)?,
            Input::SetSpin(prop, spin) => sim.set_spin(prop, spin)?,
            Input::Hold(prop, is_held) => sim.hold(prop, is_held)?,
            Input::Tune(thing, tuning) => sim.tune(thing, tuning)?,
            Input::SetLayers(thing, layers) => sim.set_layers(thing, layers)?,
            Input::SetMask(thing, mask) => sim.set_mask(thing, mask)?,
            Input::Spawn(body_type, spawn) => _ = sim.spawn(Id::from_bits(body_type), spawn)?,
            Input::Steer(body, steering) => sim.steer(body, steering)?,
            Input::Look(body, yaw, pitch) => sim.look(body, yaw, pitch)?,
            Input::SetSteer(body, steer) => sim.set_steer(body, steer)?,
            Input::SetStance(body, stance) => sim.set_stance(body, stance.map(Id::from_bits))?,
            Input::AddStatus(body, status) => sim.add_status(body, Id::from_bits(status))?,
            Input::RemoveStatus(body, status) => sim.remove_status(body, Id::from_bits(status))?,
            Input::Swap(body, body_type) => sim.swap(body, Id::from_bits(body_type))?,
            Input::ForceResize(body) => sim.force_resize(body)?,
            Input::SetDifferences(body, differences) => sim.set_differences(body, differences)?,
            Input::Damage(thing, amount) => sim.damage(thing, amount)?,
            Input::Heal(body, amount) => sim.heal(body, amount)?,
            Input::Respawn(body, position) => _ = sim.respawn(body, position)?,
            Input::Launch(projectile) => _ = sim.launch(projectile)?,
            Input::Blast(centre, blast, by) => sim.blast(centre, blast, by)?,
            Input::FireRope(body) => sim.fire_rope(body)?,
            Input::DropRope(body) => sim.drop_rope(body)?,
            Input::Sever(body, part) => sim.sever(body, part)?,
            Input::ReportPose(body, part, pose) => sim.report_pose(body, part, pose)?,
        }
        Ok(())
    }
}
