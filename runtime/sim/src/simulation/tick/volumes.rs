//! Liquids, ladders, portals and triggers.

use bodyc_runtime::Id;

use super::Judge;
use super::ledger::Meeting;
use crate::body::Body;
use crate::event::Happened;
use crate::geometry::{Convex, ray};
use crate::level::{Prop, Volume, Zone};
use crate::math::{Bounds, Vec3, greater, lesser};
use crate::motor::{Immersion, Senses};
use crate::moving::SKIN;
use crate::simulation::Simulation;
use crate::simulation::stage::shapes_of;
use crate::thing::{Kind, Thing};
use crate::world::{Filter, Hit, Overlap, Sweep, World};

const AIR: Id = Id::of("air");
/// How many triggers one tick's move is followed through.
const MOST_CROSSED: usize = 16;

impl Simulation {
    /// Visits the liquids, ladders and portals that meet `bounds`, in no order.
    #[inline]
    fn each_zone(&self, bounds: &Bounds, mut visit: impl FnMut(Thing, &Volume)) {
        self.stage.zones.each_in(bounds, |index| {
            if let Some((thing, volume)) = self.state.volumes.at(index).filter(|it| it.1.bounds.meets(bounds))
            {
                visit(thing, volume);
            }
        });
    }

    #[inline]
    pub(in crate::simulation) fn sense(&self, body: &Body) -> Senses {
        if self.stage.zones.is_empty() { Senses::default() } else { self.sense_zones(body) }
    }

    fn sense_zones(&self, body: &Body) -> Senses {
        let mut senses = Senses::default();
        // A body that stands level with a ladder's top touches it.
        self.each_zone(&body.figure.bounds(body.position).swept(Vec3::up(-2.0 * SKIN)), |_, volume| {
            if volume.zone == Zone::Ladder {
                senses.ladder = Some(greater(senses.ladder.unwrap_or(f64::MIN), volume.bounds.max.y));
            }
        });
        Senses { liquid: self.immersion(body), ..senses }
    }

    /// The liquid that has most of the line from its feet to its standing height. Volumes of it are joined.
    fn immersion(&self, body: &Body) -> Option<Immersion> {
        let feet = body.position;
        let column =
            Bounds::new(feet, feet + Vec3::up(greater(body.outfit.standing_height, body.figure.height())));
        let mut most: Option<(f64, Thing, Id)> = None;
        self.each_zone(&column, |thing, volume| {
            let share = lesser(volume.bounds.max.y, column.max.y) - greater(volume.bounds.min.y, feet.y);
            if let Zone::Liquid(liquid) = volume.zone
                && share > 0.0
                && most.is_none_or(|(best, first, _)| share > best || (share == best && thing < first))
            {
                most = Some((share, thing, liquid));
            }
        });
        let (_, thing, liquid) = most?;
        let Volume { bounds, harm, current, .. } = self.state.volumes[thing];
        let mut found = Immersion { liquid, surface: bounds.max.y, bottom: bounds.min.y, harm, current };
        self.each_zone(&column, |_, volume| {
            if volume.zone == Zone::Liquid(liquid) && volume.bounds.meets(&bounds.grown(1e-6)) {
                found.surface = greater(found.surface, volume.bounds.max.y);
                found.bottom = lesser(found.bottom, volume.bounds.min.y);
            }
            if matches!(volume.zone, Zone::Liquid(_)) && volume.bounds.max.y > feet.y {
                found.harm = greater(found.harm, volume.harm);
            }
        });
        Some(found)
    }

    /// What there is to breathe at `point`.
    #[inline]
    pub(super) fn medium_at(&self, point: Vec3) -> Id {
        let mut first: Option<(Thing, Id)> = None;
        self.each_zone(&Bounds::new(point, point), |thing, volume| {
            if let Zone::Liquid(liquid) = volume.zone
                && first.is_none_or(|first| thing < first.0)
            {
                first = Some((thing, liquid));
            }
        });
        first.map_or(AIR, |first| first.1)
    }

    /// The first portal that something now within `bounds` has touched during `motion`, and where it leads.
    fn portal_passed(&self, bounds: &Bounds, motion: Vec3) -> Option<(Thing, Vec3)> {
        let mut first: Option<(Thing, Vec3)> = None;
        self.each_zone(&bounds.swept(-motion), |thing, volume| {
            let Zone::Portal(to) = volume.zone else { return };
            let grown = Bounds::around(volume.bounds.centre(), volume.bounds.half() + bounds.half());
            let is_crossed =
                |(back, length)| ray(bounds.centre(), back, length, &Convex::filling(&grown)).is_some();
            let is_touched = grown.contains(bounds.centre()) || (-motion).split().is_some_and(is_crossed);
            if is_touched && first.is_none_or(|first| thing < first.0) {
                first = Some((thing, to));
            }
        });
        first
    }

    /// Returns whether it went through one.
    #[inline]
    pub(super) fn take_portal(&mut self, thing: Thing) -> bool {
        if self.stage.zones.is_empty() {
            return false;
        }
        let body = &self.state.bodies[thing];
        let passed = self.portal_passed(&body.figure.bounds(body.position), body.position - body.previous);
        let was_shunning =
            std::mem::replace(&mut self.state.bodies[thing].memory.shuns_portals, passed.is_some());
        let Some((portal, to)) = passed.filter(|_| !was_shunning) else { return false };
        self.state.report(thing, Happened::Ported { portal });
        self.transport(thing, to);
        let body = &self.state.bodies[thing];
        let is_in_one = self.portal_passed(&body.figure.bounds(body.position), Vec3::ZERO).is_some();
        self.state.bodies[thing].memory.shuns_portals = is_in_one;
        true
    }

    pub(super) fn send_prop_through_portal(&mut self, thing: Thing) {
        let fixture = &self.state.props[thing].fixture;
        let passed =
            self.portal_passed(&fixture.bounds(), fixture.placement.pose.position - fixture.previous);
        let prop = &mut self.state.props[thing];
        let was_shunning = std::mem::replace(&mut prop.shuns_portals, passed.is_some());
        let Some((portal, to)) = passed.filter(|_| !was_shunning) else { return };
        (prop.fixture.placement.pose.position, prop.fixture.previous) = (to, to);
        (prop.base, prop.carry, prop.slid) = (None, Vec3::ZERO, Vec3::ZERO);
        (prop.is_disturbed, prop.trips) = (true, prop.trips.wrapping_add(1));
        self.stage.put_prop(thing, prop);
        let bounds = prop.fixture.bounds();
        self.state.props[thing].shuns_portals = self.portal_passed(&bounds, Vec3::ZERO).is_some();
        self.state.report(thing, Happened::Ported { portal });
    }

    pub(super) fn trip_triggers(&mut self, judge: &mut Judge<'_>) {
        if self.stage.triggers.is_empty() {
            return;
        }
        for index in self.state.props.indices() {
            if let Some((thing, _)) = self.state.props.at(index).filter(|it| it.1.fixture.is_active) {
                self.trip(thing, judge);
            }
        }
        for index in self.state.bodies.indices() {
            if let Some((thing, _)) = self.state.bodies.at(index).filter(|it| it.1.is_about()) {
                self.trip(thing, judge);
            }
        }
    }

    fn trip(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        if self.ledger.overflow.pairs {
            return;
        }
        let (mut contacts, mut ignored) =
            (std::mem::take(&mut self.scratch.contacts), std::mem::take(&mut self.scratch.near));
        contacts.clear();
        let mut test = |shape: Convex, mask: u32, motion: Vec3| {
            let filter = self.around(Filter::ALL.in_layers(mask)).filter;
            ignored.clear();
            ignored.push(thing);
            let overlap = Overlap { shape: &shape, margin: 0.0, filter: filter.ignoring(&ignored) };
            self.stage.triggers.penetrations(&overlap, &mut contacts);

            // A fast thing can cross a thin trigger between two ticks.
            let Vec3 { x, y, z } = shape.bounds().half();
            let Some((direction, length)) = motion.split().filter(|it| it.1 > lesser(lesser(x, y), z)) else {
                return;
            };
            let shape = &shape.moved(-motion);
            for _ in 0..MOST_CROSSED {
                let sweep = Sweep {
                    shape,
                    direction,
                    length,
                    margin: 0.0,
                    may_leave: false,
                    filter: filter.ignoring(&ignored),
                };
                let Some(hit) = self.stage.triggers.sweep(&sweep) else { break };
                ignored.push(hit.thing);
                contacts.extend((hit.distance > 0.0).then_some(hit));
            }
        };
        if thing.kind() == Kind::Body {
            let body = &self.state.bodies[thing];
            test(body.figure.at(body.position), body.mask, body.position - body.previous);
        } else {
            let Prop { fixture, mask, .. } = &self.state.props[thing];
            let motion = fixture.placement.pose.position - fixture.previous;
            shapes_of(thing, fixture).for_each(|shape| test(shape, *mask, motion));
        }
        self.scratch.near = ignored;
        keep_deepest_of_each(&mut contacts);
        for hit in &contacts[..self.ledger.grant(contacts.len())] {
            if self.allows(thing, hit.thing, judge) {
                let meeting =
                    Meeting { point: hit.point, normal: hit.normal, depth: hit.depth, is_trigger: true };
                self.report_contact(thing, hit.thing, &meeting);
            }
        }
        self.scratch.contacts = contacts;
    }
}

/// Leaves one contact for each thing, in order of thing.
pub(super) fn keep_deepest_of_each(contacts: &mut Vec<Hit>) {
    // Two pieces of one prop can tie on all else.
    let by_point =
        |a: &Hit, b: &Hit| a.point.to_array().map(f64::to_bits).cmp(&b.point.to_array().map(f64::to_bits));
    contacts.sort_unstable_by(|a, b| {
        a.thing.cmp(&b.thing).then(Hit::by_depth(&a, &b)).then_with(|| by_point(a, b))
    });
    contacts.dedup_by_key(|hit| hit.thing);
}
