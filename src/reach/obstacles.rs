//! Measures what a body would meet along a way that another body took, and says it in words.

use bodyc_runtime::{Id, PlacedKind};
use bodyc_sim::{Blocked, Hit, Kind, Mode, Obstacle, Surface, Thing, Vec3};

use super::abilities::Abilities;
use super::course::{Course, Zone};
use super::driver::{Driver, Sample};
use super::vectors::{grown, heading_of, horizontal, nearest_in, up};
use crate::scene::{Misfit, SLACK, narrow_opening, rounded, vector};

/// The way is measured at points this many metres apart.
const SPACING: f64 = 0.04;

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
    /// The path of the value of the body's type that would let it pass, if there is one.
    pub path: Option<String>,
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
        Blocker {
            thing: Some(surface.thing),
            part: surface.part,
            at: surface.point,
            reason,
            kind,
            path: None,
        }
    }

    pub fn at(at: Vec3, reason: String) -> Blocker {
        Blocker { thing: None, part: None, at, reason, kind: BlockerKind::Other, path: None }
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
        let blocker = |hit: &Hit, misfit| Blocker {
            thing: Some(hit.thing),
            part: hit.part,
            ..self.misfit(hit.point, misfit, mode)
        };
        if let Some((ceiling, floor)) = ray(middle, up(height)).zip(ray(middle, up(-height)))
            && ceiling.distance + floor.distance < height + SLACK
        {
            return Some(blocker(
                &ceiling,
                Misfit::Headroom { room: ceiling.distance + floor.distance, height },
            ));
        }
        let width = |axis: Vec3| 2.0 * outline.half_extent(axis, outline.yaw_for(axis.cross(Vec3::Y)));
        let lifts = [height / 2.0, (self.real.step_height + 0.02).min(height / 2.0), 0.75 * height];
        lifts.into_iter().find_map(|lift| {
            let ([wall, _], misfit) = narrow_opening(feet + up(lift), 2.0 * outline.radius(), width, ray)?;
            Some(blocker(&wall, misfit))
        })
    }

    /// The blocker for a misfit of the body in its smallest stance for `mode`.
    fn misfit(&self, at: Vec3, misfit: Misfit, mode: Mode) -> Blocker {
        let (stance, when) = match mode {
            Mode::Swim => ("swim", " as it swims"),
            _ if self.real.crouch.is_some() => ("crouch", " when it crouches"),
            _ => ("stand", ""),
        };
        let (kind, when) = match misfit {
            Misfit::Headroom { room, .. } => (BlockerKind::Headroom(room), when),
            Misfit::Opening { width, .. } => (BlockerKind::Opening(width), ""),
            _ => (BlockerKind::Climb, ""),
        };
        let path = Some(misfit.path(stance, self.real.outline(mode, true).shape));
        Blocker { kind, path, ..Blocker::at(at, misfit.describe(2) + when) }
    }

    fn misfit_on(&self, surface: &Surface, misfit: Misfit, mode: Mode) -> Blocker {
        Blocker { thing: Some(surface.thing), part: surface.part, ..self.misfit(surface.point, misfit, mode) }
    }

    fn step(&self, rise: f64) -> Misfit {
        let (step_height, jump_height) = (self.real.step_height, self.real.jump_height());
        if jump_height > step_height {
            Misfit::Ledge { rise, jump_height }
        } else {
            Misfit::Step { rise, step_height }
        }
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
            let degrees = libm::acos(new.normal.y).to_degrees();
            return Some(self.misfit_on(
                new,
                Misfit::Slope { degrees, max_slope: real.max_slope },
                Mode::Foot,
            ));
        }
        let span = horizontal(new.point - old.point);
        let is_ramp = !was_airborne && new.normal.y < 0.999 && rise < 2.0 * span.length();
        if rise > climb + 1e-3 && !is_ramp {
            return Some(self.misfit_on(new, self.step(rise), Mode::Foot));
        }
        if real.fall_damage(-rise) >= real.health {
            let damage = rounded(real.fall_damage(-rise), 0);
            let reason = format!(
                "a fall of {} does {damage} damage, and it has {} health",
                metres(-rise),
                rounded(real.health, 1)
            );
            let path = Some("fall.safe_speed".to_owned());
            return Some(Blocker { path, ..Blocker::on(old, BlockerKind::Other, reason) });
        }
        let range = real.top_speed(Mode::Foot, true) * real.flight_time(rise, real.max_jumps());
        let gap = if was_airborne { self.gap(old.point, new.point) } else { 0.0 };
        let misfit = Misfit::Gap { width: gap, jump_length: range };
        (gap > range.max(real.stand.radius())).then(|| self.misfit_on(new, misfit, Mode::Foot))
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
        let shore_height = f64::from(self.real.movement.shore_height);
        (rise > shore_height + SLACK)
            .then(|| self.misfit_on(shore, Misfit::Shore { rise, shore_height }, Mode::Swim))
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
        let (reason, path) = match liquid {
            _ if to.breath <= 0.0 || to.health == from.health => {
                (format!("it drowns, with {breath} s of breath"), "breath")
            }
            Some(_) => (format!("the liquid takes all of its {health} health"), "health"),
            None => (format!("the falls on the way take all of its {health} health"), "health"),
        };
        let thing = liquid.map(|zone| zone.thing);
        Some(Blocker { thing, path: Some(path.to_owned()), ..Blocker::at(to.position, reason) })
    }

    /// The simulation's own account of what stopped the body.
    pub fn describe(&self, blocked: &Blocked) -> Blocker {
        let surface = &blocked.surface;
        let mode = self.driver.now.mode;
        let other = |kind, reason: &str| Blocker::on(surface, kind, reason.to_owned());
        let misfit = match blocked.obstacle {
            Obstacle::Headroom(room) => {
                Misfit::Headroom { room, height: self.real.outline(mode, true).size.y }
            }
            Obstacle::Step(rise) => self.step(rise),
            Obstacle::Slope(degrees) => Misfit::Slope { degrees, max_slope: self.real.max_slope },
            Obstacle::Ledge => {
                let path = Some("movement.ledge_guard".to_owned());
                return Blocker { path, ..other(BlockerKind::Other, "a drop, and it has `ledge_guard`") };
            }
            _ if surface.thing.kind() == Kind::Prop => return other(BlockerKind::Climb, "a prop"),
            _ => return other(BlockerKind::Other, "a wall, with no way found through it or over it"),
        };
        self.misfit_on(surface, misfit, mode)
    }
}
