//! Every call that changes a simulation, as data.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::body::{Differences, Spawn, Steer, Steering};
use crate::level::{Blast, Placement, Projectile, Solid, Tuning, Volume};
use crate::math::{Pose, Vec3};
use crate::thing::Thing;

/// One recorded call. Variants are stored by name, so a name must never change. Ids are stored as their bits.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Input {
    Tick,
    /// A tick with a pair filter, and the pairs that the filter vetoed, sorted.
    FilteredTick(Vec<(Thing, Thing)>),
    /// The hash of the state at this point, which a replay checks.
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
    SetConveyor(Thing, Vec3),
    Hold(Thing, bool),
    Tune(Thing, Tuning),
    SetLayers(Thing, u32),
    SetMask(Thing, u32),
    Spawn(u64, Spawn),
    Steer(Thing, Steering),
    MoveBy(Thing, Vec3),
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
    /// The bytes are those of one `BonePose` for each bone of the body's type, or none.
    PoseBones(Thing, ByteBuf),
    SetPath(Thing, Vec<Vec3>, f64, f64),
    LoadLevel(u64),
    UnloadLevel(u64),
    AddLevelCollision(u64, u64, Placement),
    SetBodyState(Thing, ByteBuf),
    StepBody(Thing, u64),
    LoadSave(ByteBuf),
    SetUserData(Thing, u64),
    DamageBy(Thing, f64, Option<Thing>, Option<u64>),
}

impl Input {
    pub fn is_tick(&self) -> bool {
        matches!(self, Input::Tick | Input::FilteredTick(_))
    }
}
