//! Converts a saved state to another tick rate, so that a saved game outlasts a patch which changes the rate.

use crate::state::State;

/// Gives every timer the time that it had left, to the nearest tick of `tick_rate`. The count of ticks stays as it is.
pub(super) fn retime(state: &mut State, tick_rate: u32) {
    let old_rate = std::mem::replace(&mut state.settings.tick_rate, tick_rate);
    if old_rate == tick_rate {
        return;
    }
    // A float saturates as it is cast, so no count can overflow.
    let scale = f64::from(tick_rate) / f64::from(old_rate);
    let convert = |ticks: f64| ticks * scale + 0.5;
    for (_, body) in state.bodies.iter_mut() {
        for status in &mut body.type_state.statuses {
            status.ticks_left = status.ticks_left.map(|ticks| (convert(ticks as f64) as u64).max(1));
        }
        let motor = &mut body.motor;
        let ticks_flown = motor.hook.as_mut().map(|hook| &mut hook.ticks_flown);
        for ticks in
            [&mut motor.jump.coyote_ticks, &mut motor.jump.buffer_ticks].into_iter().chain(ticks_flown)
        {
            *ticks = convert((*ticks).into()) as u32;
        }
        for ticks in [&mut motor.held_ticks, &mut motor.hold_delay] {
            *ticks = convert((*ticks).into()) as u8;
        }
        motor.fall_ticks_left = 0;
    }
    for (_, solid) in state.solids.iter_mut() {
        if let Some(path) = &mut solid.path {
            solid.placement.pose.position += path.retime(old_rate, tick_rate);
        }
    }
    for (_, prop) in state.props.iter_mut() {
        prop.rest_ticks = convert(prop.rest_ticks.into()) as u8;
        prop.own_motion = prop.own_motion / scale;
        if let Some(frame) = &mut prop.frame {
            frame.ticks_left = convert(frame.ticks_left.into()) as u32;
        }
    }
}
