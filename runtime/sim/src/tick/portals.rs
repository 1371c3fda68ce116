//! Sends a body or a prop through a portal that it touched during its step.
//!
//! A thing that comes out inside a portal ignores portals until it has left them all.

use crate::event::{Event, Happened};
use crate::level::{Prop, Volume};
use crate::math::Vec3;
use crate::operations::BodyContext;
use crate::operations::teleport::teleport;
use crate::slots::Slots;
use crate::spatial::{BroadPhase, Zones};
use crate::thing::Thing;

/// Returns whether the body went through a portal. If so, the broad phase is already up to date.
#[inline]
pub(super) fn send_body_through_portal(context: &mut BodyContext<'_>) -> bool {
    if context.zones().is_empty() {
        return false;
    }
    let body = &*context.body;
    let touched =
        context.zones().portal_touched(&body.shape.at(body.position), body.position - body.previous);
    let was_ignoring = std::mem::replace(&mut context.body.motor.ignores_portals, touched.is_some());
    let Some((portal, to)) = touched.filter(|_| !was_ignoring) else { return false };
    context.report(Happened::Ported { portal });
    teleport(context, to);
    let shape = context.body.shape.at(context.body.position);
    context.body.motor.ignores_portals = context.zones().portal_touched(&shape, Vec3::ZERO).is_some();
    true
}

pub(super) fn send_prop_through_portal(
    thing: Thing,
    prop: &mut Prop,
    volumes: &Slots<Volume>,
    broad_phase: &mut BroadPhase,
    events: &mut Vec<Event>,
) {
    let zones = Zones::new(volumes, broad_phase);
    if zones.is_empty() {
        return;
    }
    let motion = prop.fixture.placement.pose.position - prop.fixture.previous;
    let touched = zones.portal_touched(&prop.fixture.bounding_box(), motion);
    let was_ignoring = std::mem::replace(&mut prop.ignores_portals, touched.is_some());
    let Some((portal, to)) = touched.filter(|_| !was_ignoring) else { return };
    prop.fixture.placement.pose.position = to;
    prop.fixture.previous = to;
    prop.base = None;
    prop.frame = None;
    prop.base_velocity = Vec3::ZERO;
    prop.own_motion = Vec3::ZERO;
    prop.needs_overlap_check = true;
    prop.teleport_count = prop.teleport_count.wrapping_add(1);
    prop.ignores_portals = zones.portal_touched(&prop.fixture.bounding_box(), Vec3::ZERO).is_some();
    broad_phase.update_prop(thing, prop);
    events.push(Event::new(thing, Happened::Ported { portal }));
}
