//! Plays a recording back by making its calls on a simulation again.

use std::fmt;

use bodyc_runtime::{Generation, Id};
use serde_bytes::ByteBuf;

use crate::error::Error;
use crate::saving::envelope::{REPLAY, open};
use crate::saving::snapshot::Snapshot;
use crate::saving::{BodyState, Input, Stamp};
use crate::simulation::Simulation;

/// A snapshot, and every call and tick that followed it. Each reload is stored with its pack.
pub struct Replay {
    stamp: Stamp,
    start: ByteBuf,
    inputs: Vec<Input>,
    /// The index of the next input, or `None` before playing has started.
    next: Option<usize>,
}

/// How a run of [`Replay::play_through`] compared with its recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// The first tick whose hash differed from the recorded one. A replay holds a hash for every 60th tick, and
    /// for its end.
    pub diverged_at: Option<u64>,
    /// How many of the recorded calls were refused, such as one that heals a body which has died in this run.
    pub refused_calls: u64,
}

impl Replay {
    /// Opens a replay that was made with any pack, and by this or any earlier version.
    ///
    /// # Errors
    ///
    /// When the bytes are damaged, or in a later format.
    pub fn open(bytes: &[u8]) -> Result<Replay, Error> {
        let (stamp, (start, inputs)) = open(bytes, REPLAY)?;
        Ok(Replay { stamp, start, inputs, next: None })
    }

    /// The versions and the pack that the replay was made with.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// How many ticks the replay holds.
    pub fn ticks(&self) -> usize {
        self.inputs.iter().filter(|input| input.is_tick()).count()
    }

    /// The [tick rate](crate::Settings::tick_rate) that a simulation needs in order to play the replay.
    ///
    /// # Errors
    ///
    /// When the snapshot that it starts from is damaged.
    pub fn tick_rate(&self) -> Result<u32, Error> {
        Ok(Snapshot::read(&self.start)?.tick_rate())
    }

    /// The snapshot that the replay starts from.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Plays up to the end of the next tick, and returns whether there was one. The first call restores the start.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPack`] or [`Error::OtherRevision`], before anything is changed, if the replay would play
    /// differently here; [`Replay::play_through`] accepts such a replay. [`Error::OtherTickRate`] likewise, which
    /// nothing accepts. [`Error::Diverged`] if it plays
    /// differently anyway, as it may when a host's world has changed.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<bool, Error> {
        if self.next.is_none() {
            self.stamp.check(simulation.pack_hash())?;
            simulation.restore(&self.start)?;
        }
        let next = self.next.get_or_insert(0);
        while let Some(input) = self.inputs.get(*next) {
            apply(input, simulation)?;
            *next += 1;
            if input.is_tick() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays the rest of the replay.
    ///
    /// # Errors
    ///
    /// As for [`Replay::step`].
    pub fn play(&mut self, simulation: &mut Simulation) -> Result<(), Error> {
        while self.step(simulation)? {}
        Ok(())
    }

    /// Plays a replay of any pack or revision from its start to its end, and reports where it first differed.
    ///
    /// Its snapshots are [adopted](Simulation::adopt). Every recorded call is made, even after the run has
    /// diverged. A hash covers the whole state, so a revision that stores more differs at the first hash, even
    /// where everything moves as it did.
    ///
    /// # Errors
    ///
    /// When it was made at another tick rate, one of its snapshots cannot be adopted, or one of its packs is damaged.
    pub fn play_through(&self, simulation: &mut Simulation) -> Result<Playback, Error> {
        simulation.settings().check_same_rate(self.tick_rate()?)?;
        simulation.adopt(&self.start)?;
        let mut playback = Playback::default();
        for input in &self.inputs {
            match input {
                Input::Restore(snapshot) | Input::Adopt(snapshot) => simulation.adopt(snapshot)?,
                Input::Hash(_) if playback.diverged_at.is_some() => {}
                _ => match apply_from_any_pack(input, simulation) {
                    Ok(()) => {}
                    Err(Error::Diverged(tick)) => playback.diverged_at = Some(tick),
                    Err(Error::Damaged) => return Err(Error::Damaged),
                    Err(_) => playback.refused_calls += 1,
                },
            }
        }
        Ok(playback)
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Replay({} ticks, {:?})", self.ticks(), self.stamp)
    }
}

/// As [`apply`], but a body's state is taken whichever pack and revision it was made with.
fn apply_from_any_pack(input: &Input, sim: &mut Simulation) -> Result<(), Error> {
    let Input::SetBodyState(body, bytes) = input else { return apply(input, sim) };
    let (_, state) = BodyState::of_any_revision(bytes)?;
    sim.set_body_state(*body, &BodyState { pack_hash: sim.pack_hash(), ..state })
}

/// Makes the call that `input` records.
fn apply(input: &Input, sim: &mut Simulation) -> Result<(), Error> {
    match *input {
        Input::Tick => sim.tick(),
        Input::FilteredTick(ref vetoes) => sim.tick_filtered(|a, b| vetoes.binary_search(&(a, b)).is_err()),
        Input::Hash(hash) if hash == sim.hash() => {}
        Input::Hash(_) => return Err(Error::Diverged(sim.ticks())),
        Input::Reload(ref pack) => _ = sim.reload(Generation::new(&pack[..]).map_err(|_| Error::Damaged)?),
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
        Input::SetSpin(thing, spin) => sim.set_spin(thing, spin)?,
        Input::SetConveyor(solid, velocity) => sim.set_conveyor(solid, velocity)?,
        Input::Hold(prop, is_held) => sim.hold(prop, is_held)?,
        Input::Tune(thing, tuning) => sim.tune(thing, tuning)?,
        Input::SetLayers(thing, layers) => sim.set_layers(thing, layers)?,
        Input::SetMask(thing, mask) => sim.set_mask(thing, mask)?,
        Input::Spawn(body_type, spawn) => _ = sim.spawn(Id::from_bits(body_type), spawn)?,
        Input::Steer(body, steering) => sim.steer(body, steering)?,
        Input::MoveBy(body, displacement) => sim.move_by(body, displacement)?,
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
        Input::SetPath(solid, ref points, speed, wait) => sim.set_path(solid, points, speed, wait)?,
        Input::LoadLevel(level) => sim.load_level(Id::from_bits(level))?,
        Input::UnloadLevel(level) => sim.unload_level(Id::from_bits(level))?,
        Input::AddLevelCollision(level, name, placement) => {
            _ = sim.add_level_collision([level, name].map(Id::from_bits), placement)?
        }
        Input::Sever(body, part) => sim.sever(body, part)?,
        Input::ReportPose(body, part, pose) => sim.report_pose(body, part, pose)?,
        Input::PoseBones(body, ref bytes) => sim.pose_bones_as_recorded(body, bytes)?,
        Input::SetBodyState(body, ref bytes) => sim.set_body_state(body, &BodyState::from_bytes(bytes)?)?,
        Input::StepBody(body, tick) => sim.step_body(body, tick)?,
        Input::LoadSave(ref snapshot) => _ = sim.load_save(snapshot)?,
        Input::SetUserData(thing, user_data) => sim.set_user_data(thing, user_data)?,
        Input::DamageBy(thing, amount, by, part) => {
            sim.damage_by(thing, amount, by, part.map(Id::from_bits))?
        }
    }
    Ok(())
}
