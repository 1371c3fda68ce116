//! The calls for damage, respawning, weapons, ropes and severed parts.

use bodyc_runtime::Id;

use super::Simulation;
use crate::body::{Body, Hook, MotorState, Steering};
use crate::error::Error;
use crate::event::{Cause, Happened, Release};
use crate::level::{Blast, Projectile};
use crate::math::{Pose, Vec3, min};
use crate::operations::combat::{Damage, damage, explode, release_rope};
use crate::operations::teleport::teleport;
use crate::saving::Input;
use crate::thing::Thing;
use crate::validate;

impl Simulation {
    /// Damages a body, corpse or prop. A body whose health runs out becomes a corpse, under the same handle.
    pub fn damage(&mut self, thing: Thing, amount: f64) -> Result<(), Error> {
        self.damage_by(thing, amount, None, None)
    }

    /// As [`Simulation::damage`], with the attacker and the part that was hit. The events of the damage, and of a death, carry
    /// both.
    ///
    /// `amount` is final, so multiply it by a [hit's `multiplier`](crate::Hit::multiplier) first. The attacker may be gone.
    pub fn damage_by(
        &mut self,
        thing: Thing,
        amount: f64,
        by: Option<Thing>,
        part: Option<Id>,
    ) -> Result<(), Error> {
        validate::damage(amount)?;
        self.state.check_movable(thing)?;
        damage(
            thing,
            Damage { amount, cause: Cause::Game, by, part },
            &mut self.state,
            &mut self.broad_phase,
        );
        self.record(|| Input::DamageBy(thing, amount, by, part.map(Id::to_bits)));
        Ok(())
    }

    /// Gives a living body health, up to its greatest.
    pub fn heal(&mut self, body: Thing, amount: f64) -> Result<(), Error> {
        validate::damage(amount)?;
        let entry = self.living_body(body)?;
        entry.health = min(entry.health + amount, entry.stats.health);
        self.record(|| Input::Heal(body, amount));
        Ok(())
    }

    /// Puts a body at `position`, at rest, with full health and no statuses. It keeps its handle and its swap.
    ///
    /// If the body was dead, its corpse stays behind as a new thing and is returned, unless the simulation is
    /// full. The corpse starts with no user data.
    pub fn respawn(&mut self, body: Thing, position: impl Into<Vec3>) -> Result<Option<Thing>, Error> {
        let position = position.into();
        validate::position(position)?;
        let remains = Body { user_data: 0, ..self.state.bodies.get(body)?.clone() };
        let mut corpse = None;
        if !remains.is_alive() && self.state.check_capacity().is_ok() {
            let thing = self.state.bodies.insert(remains)?;
            self.body_context(thing).update_broad_phase();
            self.state.report(body, Happened::LeftCorpse { corpse: thing });
            corpse = Some(thing);
        }
        release_rope(body, &mut self.state.bodies[body], Release::Portal, &mut self.state.pending_events);
        let entry = &mut self.state.bodies[body];
        entry.type_state.statuses.clear();
        entry.loose_parts.clear();
        entry.bone_poses.clear();
        let stats = entry.type_state.stats(&mut self.catalogue)?;
        entry.set_stats(stats);
        entry.motor = MotorState::default();
        entry.steering = Steering::default();
        entry.health = stats.health;
        entry.position = position;
        self.body_context(body).adjust(|mover| mover.refit(true));
        teleport(&mut self.body_context(body), position);
        self.record(|| Input::Respawn(body, position));
        Ok(corpse)
    }

    /// Sets a projectile flying. It first moves in the next tick.
    pub fn launch(&mut self, projectile: Projectile) -> Result<Thing, Error> {
        projectile.check()?;
        if self.state.projectiles.len() >= self.state.settings.max_bodies {
            return Err(Error::Full);
        }
        let thing = self.state.projectiles.insert(projectile)?;
        self.record(|| Input::Launch(projectile));
        Ok(thing)
    }

    /// Sets off a blast now. Solids that stop blasts give cover; bodies and corpses do not.
    pub fn blast(&mut self, centre: impl Into<Vec3>, blast: Blast, by: Option<Thing>) -> Result<(), Error> {
        let centre = centre.into();
        validate::position(centre)?;
        blast.check()?;
        let targets = &mut self.buffers.blast_targets;
        explode(centre, &blast, by, &mut self.state, &self.catalogue, &mut self.broad_phase, targets);
        self.record(|| Input::Blast(centre, blast, by));
        Ok(())
    }

    /// Fires a living body's rope from its eyes, the way that it looks. A second shot releases the rope.
    pub fn fire_rope(&mut self, body: Thing) -> Result<(), Error> {
        let entry = self.living_body(body)?;
        match entry.motor.hook {
            Some(_) => release_rope(
                body,
                &mut self.state.bodies[body],
                Release::SecondShot,
                &mut self.state.pending_events,
            ),
            None => {
                entry.motor.hook = Some(Hook {
                    position: entry.eye(),
                    anchor: None,
                    aim: entry.view.direction,
                    ticks_flown: 0,
                    trips: 0,
                })
            }
        }
        self.record(|| Input::FireRope(body));
        Ok(())
    }

    /// Lets go of a body's rope, if it is out. Call it when the body changes weapon.
    pub fn drop_rope(&mut self, body: Thing) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        release_rope(body, &mut self.state.bodies[body], Release::Dropped, &mut self.state.pending_events);
        self.record(|| Input::DropRope(body));
        Ok(())
    }

    /// Cuts a part off a body or corpse. Shots hit the part where it is now, until a pose is reported for it.
    #[doc(alias = "dismember")]
    pub fn sever(&mut self, body: Thing, part_index: u32) -> Result<(), Error> {
        self.set_loose_part(body, part_index, None)?;
        self.record(|| Input::Sever(body, part_index));
        Ok(())
    }

    /// Says where a host's physics has put a corpse's part, or a severed one, so that shots hit it there.
    ///
    /// `pose` is as [`BodyView::part_pose`](crate::BodyView::part_pose) gives it.
    pub fn report_pose(&mut self, body: Thing, part_index: u32, pose: Pose) -> Result<(), Error> {
        validate::pose(&pose)?;
        let view = self.body(body)?;
        Error::unless(
            !view.is_alive() || view.is_part_loose(part_index),
            "a living body's part must be severed before it is posed",
        )?;
        self.set_loose_part(body, part_index, Some(pose))?;
        self.record(|| Input::ReportPose(body, part_index, pose));
        Ok(())
    }

    /// Detaches a part at `pose`. With `None` it severs the part, which stays where it is.
    fn set_loose_part(&mut self, body: Thing, part_index: u32, pose: Option<Pose>) -> Result<(), Error> {
        let entry = self.state.bodies.get_mut(body)?;
        let found = entry.as_loose_part(&self.catalogue[entry.stats.archetype], part_index);
        let mut loose = found.ok_or(Error::BadValue("the body has no part with that index"))?;
        loose.is_severed |= pose.is_none();
        loose.pose = pose.unwrap_or(loose.pose);
        match entry.loose_parts.binary_search_by_key(&part_index, |other| other.part) {
            Ok(index) => entry.loose_parts[index] = loose,
            Err(index) => entry.loose_parts.insert(index, loose),
        }
        self.body_context(body).update_broad_phase();
        Ok(())
    }

    pub(super) fn living_body(&mut self, body: Thing) -> Result<&mut Body, Error> {
        let entry = self.state.bodies.get_mut(body)?;
        if entry.is_alive() { Ok(entry) } else { Err(Error::Dead(body)) }
    }
}
