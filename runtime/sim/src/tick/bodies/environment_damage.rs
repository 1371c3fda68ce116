//! Applies fall, liquid and drowning damage.

use crate::event::{Cause, Happened};
use crate::operations::BodyContext;
use crate::operations::combat::{Damage, apply_damage};

/// Updates a body's breath and damages it, after its move. `landing_speed` is its impact speed if it landed.
#[inline]
pub(super) fn apply_environment_damage(context: &mut BodyContext<'_>, landing_speed: Option<f64>) {
    let archetype = context.archetype();
    let tick_length = context.timestep.seconds;
    let liquid = context.zones().environment_of(context.body, context.archetype()).liquid;
    let medium = context.zones().medium_at(context.body.eye());
    let body = &mut *context.body;
    let was_alive = body.is_alive();

    let is_submerged =
        liquid.is_some_and(|liquid| liquid.reaches(body.position.y + body.stats.standing_height));
    if is_submerged {
        body.clear_fall_speeds();
    }
    let is_holding_breath = was_alive && !archetype.breathes_in.contains(&medium);
    let is_drowning = is_holding_breath && body.motor.breath_spent + tick_length / 2.0 > archetype.breath;
    body.motor.breath_spent = if is_drowning {
        archetype.breath
    } else if is_holding_breath {
        body.motor.breath_spent + tick_length
    } else {
        0.0
    };

    if let Some(speed) = landing_speed {
        let speed = if is_submerged { 0.0 } else { speed };
        context.report(Happened::Landed { speed });
        damage(context, archetype.material.landing_damage(speed), Cause::Fall);
    }
    if was_alive && let Some(liquid) = liquid {
        damage(context, liquid.harm * tick_length, Cause::Liquid);
    }
    if is_drowning {
        damage(context, archetype.drown_damage * tick_length, Cause::Drowning);
    }
}

fn damage(context: &mut BodyContext<'_>, amount: f64, cause: Cause) {
    apply_damage(context.thing, Some(context.body), Damage::new(amount, cause), context.events);
}
