//! Measures what a body would meet along a way that another body took, and says it in words.

use bodyc_runtime::{Id, PlacedKind};
use bodyc_sim::{Blocked, Hit, Kind, Mode, Obstacle, Surface, Thing, Vec3};

use super::abilities::Abilities;
use super::course::{Course, Zone};
use super::driver::{Driver, Sample};
use super::vectors::{facing, grown, heading_of, horizontal, nearest_in, up};
use crate::scene::{rounded, vector};

/// The way is measured at points this many metres apart.
const SPACING: f64 = 0.04;

/// A body needs this much more room than its own size, in metres: a skin on each side.
const SLACK: f64 = 0.01;

/// The body after one tick, and its ground.
pub type Tick = (Sample, Option<Surface>);

#[derive(Clone, Debug)]
pub struct Blocker {
    /// The solid or volume, if one is to blame.
    pub thing: Option<Thing>,
    pub part: Option<Id>,
    pub at: Vec3,
    pub reason: String,
    pub kind: BlockerKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockerKind {
    /// A ceiling, with this many metres under it.
    Headroom(f64),
    /// A pair of walls, this many metres apart.
    Opening(f64),
    /// Something to get up or across, which a prop in the right place could help with.
    Climb,
    Other,
}

fn metres(length: f64) -> String {
    format!("{} m", rounded(length, 2))
}

impl Blocker {
    fn on(surface: &Surface, kind: BlockerKind, reason: String) -> Blocker {
        Blocker { thing: Some(surface.thing), part: surface.part, at: surface.point, reason, kind }
    }

    pub fn at(at: Vec3, reason: String) -> Blocker {
        Blocker { thing: None, part: None, at, reason, kind: BlockerKind::Other }
    }

    /// Says what is in the way, where, and why.
    pub fn describe(&self, course: &Course) -> String {
        let at = vector(Vec3::from(self.at.to_array().map(|term| rounded(term, 2))));
        let Some(name) = self.thing.map(|thing| course.name(thing)) else {
            return format!("at {at}, {}", self.reason);
        };
        let part = self.part.and_then(|part| course.part_name(part)).filter(|&part| part != name);
        let part = part.map_or(String::new(), |part| format!("`{part}` of "));
        format!("{part}`{name}` stops it at {at}: {}", self.reason)
    }

    pub fn out_of_range(nearest: Vec3, distance: f64, has_ground: bool) -> Blocker {
        let ground = if has_ground { "" } else { "there is no ground at the marker, and " };
        let reason = format!("{ground}it came no nearer than {}", metres(distance));
        Blocker { kind: BlockerKind::Climb, ..Blocker::at(nearest, reason) }
    }
}

pub struct Inspector<'a> {
    /// The driver of the body that took the way.
    pub driver: &'a Driver<'a>,
    /// The body that is asked about.
    pub real: &'a Abilities,
}

impl Inspector<'_> {
    pub fn first_obstacle(&self, way: &[Tick]) -> Option<Blocker> {
        // A step that the body could jump is an obstacle only if nothing else explains the failure.
        let step = self.real.step_height;
        let is_tough = self.driver.abilities.health > self.real.health;
        (self.inspect(way, self.real.jump_height().max(step)))
            .or_else(|| is_tough.then(|| self.harm(way))?)
            .or_else(|| self.inspect(way, step))
    }

    /// `climb` is the greatest rise that is no obstacle.
    fn inspect(&self, way: &[Tick], climb: f64) -> Option<Blocker> {
        let mut last_ground = way.first()?.1;
        let mut was_airborne = false;
        let mut last_surface = None;
        way.windows(2).find_map(|pair| {
            let [(from, _), (to, ground)] = pair else { return None };
            let motion = to.position - from.position;
            let count = if to.has_ported { 0 } else { (motion.length() / SPACING) as u32 + 1 };
            let point = |index| from.position + motion * (f64::from(index) / f64::from(count));
            let mut found = (1..=count).find_map(|index| self.tight_spot(point(index), to.mode));
            if let Some((old, new)) = last_ground.zip(*ground).filter(|_| !to.has_ported) {
                found = found.or_else(|| self.between_grounds(&old, &new, was_airborne, climb));
            }
            // A stand-in that climbs over a liquid stands for a body that swims in it.
            if matches!(from.mode, Mode::Swim | Mode::Climb) {
                last_surface = self.liquid_under(from.position).map(|liquid| liquid.bounds.max.y);
            }
            if let Some(shore) = ground.filter(|_| to.mode == Mode::Foot) {
                found = found.or(last_surface.take().and_then(|surface| self.high_shore(surface, &shore)));
            }
            was_airborne = !to.is_supported();
            if to.is_supported() || to.has_ported {
                last_ground = *ground;
            }
            found
        })
    }

    /// A ceiling or a pair of walls that leaves the body no room at `feet`.
    fn tight_spot(&self, feet: Vec3, mode: Mode) -> Option<Blocker> {
        let outline = self.real.outline(mode, true);
        let height = outline.size.y;
        let middle = feet + up(self.driver.abilities.outline(mode, true).size.y / 2.0);
        let ray = |from: Vec3, motion: Vec3| self.driver.ray(from, motion).filter(|hit| hit.distance > 0.0);
        let blocker = |hit: &Hit, kind, reason| Blocker {
            thing: Some(hit.thing),
            part: hit.part,
            at: hit.point,
            reason,
            kind,
        };
        if let Some((ceiling, floor)) = ray(middle, up(height)).zip(ray(middle, up(-height)))
            && ceiling.distance + floor.distance < height + SLACK
        {
            let room = ceiling.distance + floor.distance;
            return Some(blocker(&ceiling, BlockerKind::Headroom(room), self.headroom(room, mode)));
        }
        let reach = 2.0 * outline.radius() + SLACK;
        let lifts = [height / 2.0, (self.real.step_height + 0.02).min(height / 2.0), 0.75 * height];
        lifts.into_iter().flat_map(|lift| (0..8).map(move |turn| (lift, turn))).find_map(|(lift, turn)| {
            let origin = feet + up(lift);
            let outward = heading_of(ray(origin, facing(45.0 * f64::from(turn)) * reach)?.normal)?;
            let (one, other) = ray(origin, outward * -reach).zip(ray(origin, outward * reach))?;
            let width = one.distance + other.distance;
            let own = 2.0 * outline.half_extent(outward, outline.yaw_for(outward.cross(Vec3::Y)));
            let reason = format!("an opening {} wide, and it is {} wide", metres(width), metres(own));
            (other.normal.dot(outward) < -0.9 && width < own + SLACK)
                .then(|| blocker(&one, BlockerKind::Opening(width), reason))
        })
    }

    fn headroom(&self, room: f64, mode: Mode) -> String {
        let stance = match mode {
            Mode::Swim => " as it swims",
            _ if self.real.crouch.is_some() => " when it crouches",
            _ => "",
        };
        format!(
            "{} of headroom, and it is {} tall{stance}",
            metres(room),
            metres(self.real.outline(mode, true).size.y)
        )
    }

    fn step(&self, rise: f64) -> String {
        let (step, jump) = (self.real.step_height, self.real.jump_height());
        if jump > step {
            format!("a ledge {} up, and it jumps {}", metres(rise), metres(jump))
        } else {
            format!("a step of {}, and its `step_height` is {}", metres(rise), metres(step))
        }
    }

    fn slope(&self, degrees: f64) -> String {
        format!(
            "a slope of {}°, and its `max_slope` is {}°",
            rounded(degrees, 1),
            rounded(self.real.max_slope, 1)
        )
    }

    /// A slope, step, fall or gap between one ground and the next. `climb` is the greatest rise that is no obstacle.
    fn between_grounds(
        &self,
        old: &Surface,
        new: &Surface,
        was_airborne: bool,
        climb: f64,
    ) -> Option<Blocker> {
        let real = self.real;
        let rise = new.point.y - old.point.y;
        if new.normal.y < real.least_up {
            return Some(Blocker::on(
                new,
                BlockerKind::Climb,
                self.slope(libm::acos(new.normal.y).to_degrees()),
            ));
        }
        let span = horizontal(new.point - old.point);
        let is_ramp = !was_airborne && new.normal.y < 0.999 && rise < 2.0 * span.length();
        if rise > climb + 1e-3 && !is_ramp {
            return Some(Blocker::on(new, BlockerKind::Climb, self.step(rise)));
        }
        if real.fall_damage(-rise) >= real.health {
            let damage = rounded(real.fall_damage(-rise), 0);
            let reason = format!(
                "a fall of {} does {damage} damage, and it has {} health",
                metres(-rise),
                rounded(real.health, 1)
            );
            return Some(Blocker::on(old, BlockerKind::Other, reason));
        }
        let range = real.top_speed(Mode::Foot, true) * real.flight_time(rise, real.max_jumps());
        let gap = if was_airborne { self.gap(old.point, new.point) } else { 0.0 };
        let reason = || format!("a gap of {}, and its jump carries it {}", metres(gap), metres(range));
        (gap > range.max(real.stand.radius())).then(|| Blocker::on(new, BlockerKind::Climb, reason()))
    }

    /// The shortest way across the gap that a jump from `from` to `to` crossed.
    fn gap(&self, from: Vec3, to: Vec3) -> f64 {
        let Some(heading) = horizontal(to - from).unit() else { return 0.0 };
        let (top, depth) = (from.y.max(to.y) + 0.1, (from.y - to.y).abs() + 0.1 + self.real.step_height);
        let count = (horizontal(to - from).length() / (SPACING / 4.0)) as u32;
        let spot = |index: u32| Vec3 { y: top, ..from + heading * (f64::from(index) * SPACING / 4.0) };
        let open =
            Vec::from_iter((0..count).filter(|&index| self.driver.ray(spot(index), up(-depth)).is_none()));
        let side = open.get(open.len() / 2).and_then(|&middle| {
            self.driver.ray(Vec3 { y: to.y - 0.03, ..spot(middle) }, horizontal(to - from))
        });
        let squareness =
            side.and_then(|hit| heading_of(hit.normal)).map_or(1.0, |normal| normal.dot(heading).abs());
        open.len() as f64 * SPACING / 4.0 * squareness
    }

    /// The highest liquid that `feet` are in or over.
    fn liquid_under(&self, feet: Vec3) -> Option<&Zone> {
        let liquids = self.driver.course.zones.iter().filter(|zone| {
            let nearest = nearest_in(&grown(zone.bounds, 0.1), feet);
            zone.kind == PlacedKind::Liquid && horizontal(nearest - feet) == Vec3::ZERO && nearest.y <= feet.y
        });
        liquids.max_by(|a, b| a.bounds.max.y.total_cmp(&b.bounds.max.y))
    }

    /// A shore that is too high for a body which swims at the height `surface`.
    fn high_shore(&self, surface: f64, shore: &Surface) -> Option<Blocker> {
        let rise = shore.point.y - surface;
        let most = f64::from(self.real.movement.shore_height);
        let reason =
            format!("a shore {} above the surface, and its `shore_height` is {}", metres(rise), metres(most));
        (rise > most + SLACK).then(|| Blocker::on(shore, BlockerKind::Climb, reason))
    }

    /// The first thing on a tough stand-in's way that takes health or breath. The real body had already lost some when
    /// it came to the start of that way.
    fn harm(&self, way: &[Tick]) -> Option<Blocker> {
        let (from, to) = way
            .windows(2)
            .map(|pair| (&pair[0].0, &pair[1].0))
            .find(|(from, to)| to.health < from.health)
            .or_else(|| {
                let (holding, _) = way.iter().find(|(sample, _)| sample.breath < self.real.breath)?;
                Some((holding, holding))
            })?;
        let liquid = self.liquid_under(to.position).filter(|liquid| to.position.y <= liquid.bounds.max.y);
        let health = rounded(self.real.health, 1);
        let breath = rounded(self.real.breath, 1);
        let reason = match liquid {
            _ if to.breath <= 0.0 || to.health == from.health => {
                format!("it drowns, with {breath} s of breath")
            }
            Some(_) => format!("the liquid takes all of its {health} health"),
            None => format!("the falls on the way take all of its {health} health"),
        };
        Some(Blocker { thing: liquid.map(|zone| zone.thing), ..Blocker::at(to.position, reason) })
    }

    /// The simulation's own account of what stopped the body.
    pub fn describe(&self, blocked: &Blocked) -> Blocker {
        let (kind, reason) = match blocked.obstacle {
            Obstacle::Headroom(room) => {
                (BlockerKind::Headroom(room), self.headroom(room, self.driver.now.mode))
            }
            Obstacle::Step(rise) => (BlockerKind::Climb, self.step(rise)),
            Obstacle::Slope(degrees) => (BlockerKind::Climb, self.slope(degrees)),
            Obstacle::Ledge => (BlockerKind::Other, "a drop, and it has `ledge_guard`".to_owned()),
            _ if blocked.surface.thing.kind() == Kind::Prop => (BlockerKind::Climb, "a prop".to_owned()),
            _ => (BlockerKind::Other, "a wall, with no way found through it or over it".to_owned()),
        };
        Blocker::on(&blocked.surface, kind, reason)
    }
}
