//! Parting props from what they overlap.

use bodyc_runtime::Stops;

use super::Judge;
use super::props::Scope;
use super::volumes::keep_deepest_of_each;
use crate::math::{Bounds, Vec3};
use crate::moving::{MARGIN, SKIN, Style, TOUCH};
use crate::simulation::Simulation;
use crate::simulation::stage::shapes_of;
use crate::thing::{Kind, Thing};
use crate::world::{Filter, Hit, Overlap, World};

impl Simulation {
    pub(super) fn disturb_props(&mut self, bounds: &Bounds) {
        let mut near = std::mem::take(&mut self.scratch.near);
        self.list_props(bounds, &mut near);
        near.iter().for_each(|&prop| self.state.props[prop].is_disturbed = true);
        self.scratch.near = near;
    }

    /// Pushes a prop and what it overlaps apart. The level comes first, so that a lift's push is passed on.
    pub(super) fn push_out(&mut self, thing: Thing, judge: &mut Judge<'_>) {
        let may_move = self.scratch.time_left[thing.index() as usize] > 0.0;
        if !may_move || !std::mem::take(&mut self.state.props[thing].is_disturbed) {
            return;
        }
        let mut contacts = std::mem::take(&mut self.scratch.contacts);
        self.overlaps_of(thing, &mut contacts);
        let start = self.state.props[thing].fixture.placement.pose.position;
        for hit in &contacts {
            // An earlier push may already have parted them.
            let moved = self.state.props[thing].fixture.placement.pose.position - start;
            let depth = hit.depth - moved.dot(hit.normal);
            if depth > 0.0 && self.gives(thing, hit.thing) != [0.0; 2] && self.allows(thing, hit.thing, judge)
            {
                self.collide(thing, hit, depth);
                self.part_from(thing, hit, hit.normal * (depth + MARGIN), judge);
            }
        }
        self.scratch.contacts = contacts;
    }

    /// Shares `push` by mass, unless a lift is behind one side.
    fn part_from(&mut self, thing: Thing, hit: &Hit, mut push: Vec3, judge: &mut Judge<'_>) {
        let (other, is_driven) = (hit.thing, self.is_driven(thing));
        let [ours, theirs] = self.gives(thing, other);
        let is_other_driven = match other.kind() {
            Kind::Prop => self.is_driven(other),
            Kind::Body => false,
            _ => hit.velocity.dot(hit.normal) > 0.0,
        };
        if other.kind() == Kind::Body && is_driven {
            return self.drive_body(other, thing, -push, judge);
        }
        let ours = if is_driven && !is_other_driven && theirs > 0.0 { 0.0 } else { ours };
        let yields = other.kind() == Kind::Prop && !(is_other_driven && !is_driven && ours > 0.0);
        let theirs = if yields { theirs } else { 0.0 };
        // Whatever one side has no room for falls to the other.
        let all = |give: f64| f64::from(u8::from(give > 0.0));
        let turns =
            [(other, -1.0, theirs / (ours + theirs)), (thing, 1.0, all(ours)), (other, -1.0, all(theirs))];
        for (mover, sign, share) in turns.into_iter().filter(|turn| turn.2 > 0.0) {
            self.scratch.driven[mover.index() as usize] |= is_driven || is_other_driven;
            let scope = if self.is_driven(mover) { Scope::Level } else { Scope::AllButProps };
            let made = self.advance_prop(mover, push * (sign * share), scope, judge).0;
            push -= push * (share * made);
            self.state.props[mover].is_disturbed |= made > 0.0 || hit.depth > SKIN;
        }
    }

    fn is_driven(&self, prop: Thing) -> bool {
        self.scratch.driven[prop.index() as usize]
    }

    /// A lift is pushing `prop` into a body. If the body has no room, it finds that it is pinned in its next turn.
    fn drive_body(&mut self, body: Thing, prop: Thing, push: Vec3, judge: &mut Judge<'_>) {
        let reach =
            self.state.bodies[body].figure.bounds(self.state.bodies[body].position).swept(push).grown(SKIN);
        self.list_ignored(body, &reach, judge);
        self.scratch.ignored.push(prop);
        let mut mover = self.mover(body);
        if !mover.body.memory.trouble.holds() {
            mover.around = mover.against_a_lift();
            mover.slide(push, Style::Free);
        }
        mover.body.suspect();
        self.stage_body(body);
        self.disturb_props(&reach);
    }

    fn overlaps_of(&self, thing: Thing, contacts: &mut Vec<Hit>) {
        let (prop, ignored) = (&self.state.props[thing], [thing]);
        let filter = self.around(Filter::DEBRIS.in_layers(prop.mask).ignoring(&ignored)).filter;
        contacts.clear();
        for shape in shapes_of(thing, &prop.fixture) {
            // It needs most of its skin to slide over the seams of a floor.
            self.stage.level.penetrations(&Overlap { shape: &shape, margin: MARGIN / 2.0, filter }, contacts);
            let overlap =
                Overlap { shape: &shape, margin: -TOUCH, filter: Filter { stops: Stops::NONE, ..filter } };
            self.stage.props.penetrations(&overlap, contacts);
            self.each_body_in_way(thing, &overlap.bounds(), &filter, |body, tag| {
                contacts.extend(overlap.contact(body, tag, 0))
            });
        }
        keep_deepest_of_each(contacts);
    }
}
