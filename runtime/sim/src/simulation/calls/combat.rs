//! Damage, death, weapons and the rope.

use crate::body::{Body, Hook, Memory, Steering};
use crate::check;
use crate::error::Error;
use crate::event::{Cause, Happened, Release};
use crate::level::{Blast, Projectile};
use crate::math::{Pose, Vec3, lesser};
use crate::simulation::{Input, Simulation};
use crate::thing::Thing;

impl Simulation {
    /// Damages a body, corpse or prop. A body whose health runs out becomes a corpse, under the same handle.
    pub fn damage(&mut self, thing: Thing, amount: f64) -> Result<(), Error> {
        check::damage(amount)?;
        self.check_movable(thing)?;
        self.hurt(thing, amount, Cause::Game, None);
        self.note(|| Input::Damage(thing, amount));
        Ok(())
    }

    /// Gives a living body health, up to its greatest.
    pub fn heal(&mut self, body: Thing, amount: f64) -> Result<(), Error> {
        check::damage(amount)?;
        let it = self.living(body)?;
        it.health = lesser(it.health + amount, it.outfit.health);
        self.note(|| Input::Heal(body, amount));
        Ok(())
    }

    /// Puts a body at `position`, at rest, with full health and no statuses. It keeps its handle and its swap.
    ///
    /// If it was dead, its corpse stays behind and is returned, unless the simulation is full.
    pub fn respawn(&mut self, body: Thing, position: impl Into<Vec3>) -> Result<Option<Thing>, Error> {
        let position = position.into();
        check::position(position)?;
        let remains = self.state.bodies.get(body)?.clone();
        let has_corpse = !remains.is_alive() && self.state.check_room().is_ok();
        let corpse = has_corpse.then(|| self.state.bodies.insert(remains)).transpose()?;
        if let Some(corpse) = corpse {
            self.stage_body(corpse);
            self.state.report(body, Happened::LeftCorpse { corpse });
        }
        self.release_rope(body, Release::Portal);
        let it = &mut self.state.bodies[body];
        it.wardrobe.statuses.clear();
        it.loose.clear();
        let outfit = it.wardrobe.outfit(&mut self.catalogue)?;
        self.put_on(body, outfit);
        let it = &mut self.state.bodies[body];
        (it.memory, it.steering, it.health, it.position) =
            (Memory::default(), Steering::default(), it.outfit.health, position);
        self.handle(body, |mover| mover.refit(true));
        self.transport(body, position);
        self.note(|| Input::Respawn(body, position));
        Ok(corpse)
    }

    /// Sets a projectile flying. It first moves in the next tick.
    pub fn launch(&mut self, projectile: Projectile) -> Result<Thing, Error> {
        projectile.check()?;
        if self.state.projectiles.len() >= self.state.settings.max_bodies {
            return Err(Error::Full);
        }
        let thing = self.state.projectiles.insert(projectile)?;
        self.note(|| Input::Launch(projectile));
        Ok(thing)
    }

    /// Sets off a blast now. Solids that stop blasts give cover; bodies and corpses do not.
    pub fn blast(&mut self, centre: impl Into<Vec3>, blast: Blast, by: Option<Thing>) -> Result<(), Error> {
        let centre = centre.into();
        check::position(centre)?;
        blast.check()?;
        self.explode(centre, &blast, by);
        self.note(|| Input::Blast(centre, blast, by));
        Ok(())
    }

    /// Fires a living body's rope from its eyes, the way that it looks. A second shot lets go.
    pub fn fire_rope(&mut self, body: Thing) -> Result<(), Error> {
        let it = self.living(body)?;
        match it.memory.hook {
            Some(_) => self.release_rope(body, Release::SecondShot),
            None => {
                it.memory.hook = Some(Hook {
                    position: it.eye(),
                    anchor: None,
                    aim: it.gaze.view,
                    ticks_flown: 0,
                    trips: 0,
                })
            }
        }
        self.note(|| Input::FireRope(body));
        Ok(())
    }

    /// Lets go of a body's rope, if it is out. Call it when the body changes weapon.
    pub fn drop_rope(&mut self, body: Thing) -> Result<(), Error> {
        self.state.bodies.get(body)?;
        self.release_rope(body, Release::Dropped);
        self.note(|| Input::DropRope(body));
        Ok(())
    }

    /// Cuts a part off a body or corpse. Shots hit it where it is now, until a pose is reported for it.
    pub fn sever(&mut self, body: Thing, part_index: u32) -> Result<(), Error> {
        self.loosen(body, part_index, None)?;
        self.note(|| Input::Sever(body, part_index));
        Ok(())
    }

    /// Says where a host's physics has put a corpse's part, or a severed one, so that shots hit it there.
    ///
    /// `pose` is as [`BodyView::part_pose`](crate::BodyView::part_pose) gives it.
    pub fn report_pose(&mut self, body: Thing, part_index: u32, pose: Pose) -> Result<(), Error> {
        check::pose(&pose)?;
        let it = self.body(body)?;
        Error::unless(
            !it.is_alive() || it.is_part_loose(part_index),
            "a living body's part must be severed before it is posed",
        )?;
        self.loosen(body, part_index, Some(pose))?;
        self.note(|| Input::ReportPose(body, part_index, pose));
        Ok(())
    }

    fn loosen(&mut self, body: Thing, part_index: u32, pose: Option<Pose>) -> Result<(), Error> {
        let it = self.state.bodies.get_mut(body)?;
        let found = it.loosened(&self.catalogue[it.outfit.look], part_index);
        let mut loose = found.ok_or(Error::BadValue("the body has no part with that index"))?;
        loose.is_severed |= pose.is_none();
        loose.pose = pose.unwrap_or(loose.pose);
        match it.loose.binary_search_by_key(&part_index, |it| it.part) {
            Ok(index) => it.loose[index] = loose,
            Err(index) => it.loose.insert(index, loose),
        }
        self.stage_body(body);
        Ok(())
    }

    fn living(&mut self, body: Thing) -> Result<&mut Body, Error> {
        Some(self.state.bodies.get_mut(body)?).filter(|it| it.is_alive()).ok_or(Error::Dead(body))
    }
}
