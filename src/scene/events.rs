//! An event's keys as calls on the simulation, in the order in which the language lists them.

use bodyc_runtime::Id;
use bodyc_sim::{Blast, Error, Projectile, Thing, Vec3, Wish};

use super::conversions::refusal;
use super::stage::Stage;
use crate::diagnostic::{Code, Diagnostic};
use crate::language::scene::{self, Button, Event, Explosion, RopeAction, Stated};

impl Stage {
    /// Returns what kept it from having its effect, if anything did.
    pub(super) fn apply(&mut self, event: &Stated<Event>) -> Option<Diagnostic> {
        let applied = match event.body.as_ref().or(event.solid.as_ref()) {
            Some(name) => self.act_on(self.thing(name), event),
            None => self.set_off(event),
        };
        Some(match applied.err()? {
            Error::Dead(body) => {
                let message =
                    format!("`{}` is dead at tick {}, so it cannot be steered", self.name(body), event.tick);
                let warning = Diagnostic::new(Code::IdleEvent, message).label(event.line("body"), "");
                warning.help("bring it back first, with `respawn`")
            }
            error => refusal(error, "this event", event.span),
        })
    }

    fn act_on(&mut self, thing: Thing, event: &Event) -> Result<(), Error> {
        event.active.map(|is_active| self.simulation.set_active(thing, is_active)).transpose()?;
        if let Some(corpse) =
            event.respawn.map(|at| self.simulation.respawn(thing, at)).transpose()?.flatten()
        {
            self.add_corpse(corpse, thing);
        }
        self.dress(thing, event)?;
        let offset = self.member(thing).map_or(Vec3::ZERO, |member| member.offset);
        event.teleport.map(|to| self.simulation.teleport(thing, Vec3::from(to) - offset)).transpose()?;
        event.force_resize.then(|| self.simulation.force_resize(thing)).transpose()?;
        // A corpse takes no orders, but the rest still happens to it.
        let steered = self.steer(thing, event);
        let simulation = &mut self.simulation;
        event.held.map(|is_held| simulation.hold(thing, is_held)).transpose()?;
        event.velocity.map(|velocity| simulation.set_velocity(thing, velocity)).transpose()?;
        event.push.map(|change| simulation.push(thing, change)).transpose()?;
        event.damage.map(|amount| simulation.damage(thing, amount)).transpose()?;
        event.remove.then(|| simulation.remove(thing)).transpose()?;
        steered
    }

    fn dress(&mut self, body: Thing, event: &Event) -> Result<(), Error> {
        let simulation = &mut self.simulation;
        event.swap.as_deref().map(|name| simulation.swap(body, name)).transpose()?;
        event.swap_back.then(|| simulation.unswap(body)).transpose()?;
        event.remove_status.iter().try_for_each(|status| simulation.remove_status(body, status.as_str()))?;
        event.add_status.iter().try_for_each(|status| simulation.add_status(body, status.as_str()))?;
        if event.stance.is_some() || event.clear_stance {
            simulation.set_stance(body, event.stance.as_deref().map(Id::of))?;
        }
        Ok(())
    }

    fn steer(&mut self, thing: Thing, event: &Event) -> Result<(), Error> {
        let Event { yaw, pitch, r#move, hold, rope, .. } = event;
        if yaw.is_none() && pitch.is_none() && r#move.is_none() && hold.is_none() && rope.is_none() {
            return Ok(());
        }
        let simulation = &mut self.simulation;
        let body = Some(simulation.body(thing)?).filter(|body| body.is_alive()).ok_or(Error::Dead(thing))?;
        let mut steering = body.steering();
        simulation.look(thing, yaw.unwrap_or(body.yaw()), pitch.unwrap_or(body.pitch()))?;
        match r#move.as_deref() {
            Some(&[x, z]) => steering.wish = Wish::Toward(Vec3::new(x, 0.0, z)),
            Some(&[x, y, z]) => steering.wish = Wish::Toward(Vec3::new(x, y, z)),
            _ => {}
        }
        if let Some(held) = hold {
            [steering.jump, steering.crouch, steering.sprint] =
                [Button::Jump, Button::Crouch, Button::Sprint].map(|button| held.contains(&button));
        }
        simulation.steer(thing, steering)?;
        match rope {
            Some(RopeAction::Fire) => simulation.fire_rope(thing),
            Some(RopeAction::Drop) => simulation.drop_rope(thing),
            None => Ok(()),
        }
    }

    fn set_off(&mut self, event: &Event) -> Result<(), Error> {
        event.blast.as_ref().map(|it| self.simulation.blast(it.at, blast(it.explosion), None)).transpose()?;
        event.projectile.as_ref().map_or(Ok(()), |projectile| self.launch(projectile))
    }

    fn launch(&mut self, it: &scene::Projectile) -> Result<(), Error> {
        let mut projectile = Projectile::new(it.from, it.velocity);
        (projectile.radius, projectile.damage) = (it.radius.unwrap_or(0.0), it.damage);
        (projectile.owner, projectile.blast) =
            (it.owner.as_deref().map(|it| self.thing(it)), it.blast.map(blast));
        if let Some(model) = &it.model {
            projectile = projectile.like(&self.simulation.pack().get(model.as_str())?);
        }
        self.simulation.launch(projectile).map(drop)
    }
}

fn blast(Explosion { radius, damage, push }: Explosion) -> Blast {
    Blast::new(radius, damage, push)
}
