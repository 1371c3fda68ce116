//! Measures what has stopped a body. The simulation judges every obstacle as if the body were walking, and knows
//! nothing of openings, so its account is refined here.

use bodyc_runtime::{PlacedKind, Shape};
use bodyc_sim::{Blocked, BodyView, Filter, Hit, Mode, Obstacle, Pose, Rotation, Thing, Vec3, Wish};

use super::instance::SceneInstance;
use super::misfit::{Misfit, SLACK, compass, heading_of, jump_apex, narrow_opening, walls_across};
use crate::diagnostic::TypeValue;

/// Rays start this many metres from a surface, so that they are clearly on one side of it.
const PROBE_GAP: f64 = 0.03;

/// A slit that is less than this share of a body's width is a seam between two solids, and no door.
const LEAST_OPENING: f64 = 0.2;

/// A body that is slower than this, in m/s, has been halted and not just turned aside.
const HALTED_SPEED: f64 = 0.5;

/// The top of a bank is looked for at each of these heights above the highest that the body climbs onto, in metres.
const BANK_HEIGHTS: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 8.0];

/// An unbroken run of ticks in which one obstacle blocked a body.
#[derive(Clone)]
pub struct Blockage {
    pub blocked: Blocked,
    pub ticks: [u32; 2],
    /// Where its feet were at the last of those ticks.
    pub feet: Vec3,
    pub cause: BlockCause,
    /// The value of its type that would have let it pass, if there is one.
    pub value: Option<TypeValue>,
    /// Whether the obstacle is a ceiling that the body could crouch under.
    pub fits_crouched: bool,
    shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockCause {
    Misfit(Misfit),
    /// It pushes at the wall behind a ladder, and rises at this speed.
    Climbing(f64),
    /// Its `ledge_guard` kept it from a drop of more than this step height.
    Drop(f64),
    Ceiling,
    Body,
    Wall,
}

impl Blockage {
    /// What blocked a body in the tick that has just run. `earlier` is the last blockage that it had.
    pub fn now(
        thing: Thing,
        instance: &SceneInstance,
        tick: u32,
        earlier: Option<&Blockage>,
    ) -> Option<Blockage> {
        let body = instance.simulation.body(thing).ok()?;
        let blocked = body.blocked()?;
        let (feet, shape) = (body.position(), body.shape());
        let earlier = earlier.filter(|earlier| {
            earlier.blocked.surface.thing == blocked.surface.thing
                && earlier.ticks[1].saturating_add(1) >= tick
        });
        let probe = Probe { instance, thing, body, blocked };
        let cause = match earlier.map(|earlier| (earlier, earlier.cause)) {
            // A body may lean on one wall for a whole scene, and looking for an opening takes dozens of rays.
            Some((earlier, cause @ (BlockCause::Wall | BlockCause::Misfit(Misfit::Opening { .. }))))
                if (earlier.blocked, earlier.feet, earlier.shape) == (blocked, feet, shape)
                    && earlier.ticks[1] > earlier.ticks[0].saturating_add(1) =>
            {
                cause
            }
            Some((_, BlockCause::Misfit(Misfit::Ledge { .. }))) => probe.cause(true),
            _ => probe.cause(body.steering().jump),
        };
        let path = match cause {
            BlockCause::Misfit(misfit) => Some(misfit.path(instance.stance_name(&body), shape)),
            BlockCause::Climbing(_) => Some("movement.climb_speed".to_owned()),
            BlockCause::Drop(_) => Some("movement.ledge_guard".to_owned()),
            BlockCause::Ceiling | BlockCause::Body | BlockCause::Wall => None,
        };
        Some(Blockage {
            blocked,
            ticks: [earlier.map_or(tick, |earlier| earlier.ticks[0]), tick],
            feet,
            cause,
            value: path.and_then(|path| instance.type_value(thing, path)),
            fits_crouched: matches!(cause, BlockCause::Misfit(Misfit::Headroom { room, .. })
                if crouching_height(&body) + SLACK <= room),
            shape,
        })
    }
}

/// The horizontal direction in which a body is steered.
pub fn steered_heading(body: &BodyView<'_>) -> Option<Vec3> {
    heading_of(match body.steering().wish {
        Wish::Toward(direction) | Wish::Velocity(direction) => direction,
        Wish::Keys { forward, right } => Rotation::from_yaw(body.yaw()) * Vec3::new(-right, 0.0, forward),
        _ => Vec3::ZERO,
    })
}

/// The height of a body in `crouch`, at the scale that it has now. A type with no such stance keeps its standing height.
fn crouching_height(body: &BodyView<'_>) -> f64 {
    f64::from(body.wears().stance("crouch").shape().height()) * body.scale()
}

struct Probe<'a> {
    instance: &'a SceneInstance,
    thing: Thing,
    body: BodyView<'a>,
    blocked: Blocked,
}

impl Probe<'_> {
    /// `has_jumped` says whether the body has been jumping at the obstacle.
    #[deny(clippy::wildcard_enum_match_arm, reason = "a new kind of obstacle needs words of its own")]
    fn cause(&self, has_jumped: bool) -> BlockCause {
        let body = &self.body;
        let rise = match self.blocked.obstacle {
            Obstacle::Body => return BlockCause::Body,
            Obstacle::Ledge => return BlockCause::Drop(body.step_height()),
            Obstacle::Headroom(room) => return self.headroom(room),
            Obstacle::Slope(degrees) if body.mode() == Mode::Foot => {
                let max_slope = body.max_slope();
                return BlockCause::Misfit(Misfit::Slope { degrees, max_slope });
            }
            Obstacle::Step(rise) => Some(rise),
            Obstacle::Slope(_) | Obstacle::Wall => None,
            _ => None,
        };
        let climb = body.velocity().y;
        let misfit = match body.mode() {
            Mode::Climb if climb.abs() > SLACK => return BlockCause::Climbing(climb),
            Mode::Swim => self.opening().or_else(|| self.shore()),
            Mode::Foot => self.opening().or_else(|| self.step_or_ledge(rise, has_jumped)),
            Mode::Climb | Mode::Wall | Mode::Fly => self.opening(),
            _ => None,
        };
        misfit.map_or(BlockCause::Wall, BlockCause::Misfit)
    }

    fn any_ray(&self, from: Vec3, motion: Vec3) -> Option<Hit> {
        let ignored = [self.thing];
        let filter = Filter::MOVE.ignoring(&ignored).in_layers(self.body.mask());
        self.instance.simulation.ray(from, from + motion, filter)
    }

    /// A ray that starts inside a solid hits nothing.
    fn ray(&self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.any_ray(from, motion).filter(|hit| hit.distance > 0.0)
    }

    fn inward(&self) -> Option<Vec3> {
        heading_of(-self.blocked.surface.normal)
    }

    /// The simulation measures `room` from the feet of a body that is off the ground, where it may have more below it.
    fn headroom(&self, room: f64) -> BlockCause {
        let height = f64::from(self.body.shape().height());
        if self.body.is_grounded() {
            return BlockCause::Misfit(Misfit::Headroom { room, height });
        }
        let beyond = self.blocked.surface.point + self.inward().unwrap_or_default() * SLACK;
        let under_ceiling = Vec3 { y: self.body.position().y + room - SLACK, ..beyond };
        match self.ray(under_ceiling, Vec3::Y * -height) {
            Some(floor) => BlockCause::Misfit(Misfit::Headroom { room: floor.distance + SLACK, height }),
            None => BlockCause::Ceiling,
        }
    }

    /// The narrowest opening at the point of contact, if the body is too wide for it.
    fn opening(&self) -> Option<Misfit> {
        if (Vec3 { y: 0.0, ..self.body.velocity() }).length() > HALTED_SPEED {
            return None;
        }
        let surface = self.blocked.surface;
        let feet = self.body.position();
        let contact = Vec3 { y: (surface.point.y - SLACK).max(feet.y + SLACK), ..surface.point };
        let middle = Vec3 { y: contact.y, ..feet };
        let found = [self.between_jambs(middle, contact), self.between_pillars(middle, contact)];
        let doors = found.into_iter().flatten().filter_map(|(walls, misfit)| {
            let Misfit::Opening { width, body_width } = misfit else { return None };
            let is_met = walls.iter().any(|wall| wall.thing == surface.thing);
            (is_met && width > LEAST_OPENING * body_width).then_some((width, misfit))
        });
        doors.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, misfit)| misfit)
    }

    /// The body's width along a horizontal axis.
    fn width_along(&self, axis: Vec3) -> f64 {
        let turn = Rotation::from_yaw(-libm::atan2(axis.x, axis.z).to_degrees());
        let bounds = self.body.convex().posed(&Pose::new(Vec3::ZERO, turn)).bounds();
        bounds.max.z - bounds.min.z
    }

    /// An opening with parallel sides, from whatever angle the body meets it. `middle` is on the body's axis, and level
    /// with `contact`.
    fn between_jambs(&self, middle: Vec3, contact: Vec3) -> Option<([Hit; 2], Misfit)> {
        let inward = self.inward()?;
        // A round body meets the corner of a jamb, so the opening is just beside the contact. A box may meet its face.
        let round_the_contact =
            compass().map(|direction| (middle, contact + Rotation::from_yaw(22.5) * direction * PROBE_GAP));
        let along = inward.cross(Vec3::Y);
        let front = along * self.width_along(along);
        let ahead = inward * ((contact - middle).dot(inward) + PROBE_GAP);
        let across_its_front = (-4..=4).map(|step| {
            let start = middle + front * (f64::from(step) / 8.0);
            (start, start + ahead)
        });
        let [width, _, depth] = self.body.shape().size().map(f64::from);
        let probes = round_the_contact.chain(across_its_front);
        probes.filter(|&(start, end)| self.any_ray(start, end - start).is_none()).find_map(|(_, origin)| {
            let ray = |from, motion| self.ray(from, motion);
            narrow_opening(origin, libm::hypot(width, depth), |axis| self.width_along(axis), ray)
        })
    }

    /// An opening of any shape straight ahead of the body, which is narrowest somewhere beyond the contact.
    fn between_pillars(&self, middle: Vec3, contact: Vec3) -> Option<([Hit; 2], Misfit)> {
        let heading = steered_heading(&self.body)?;
        let across = heading.cross(Vec3::Y);
        let body_width = self.width_along(across);
        let start = (contact - middle).dot(heading);
        // Two walls that only meet in a corner have no way through.
        if self.any_ray(middle, heading * (start + body_width)).is_some() {
            return None;
        }
        let measure = |depth: f64| {
            walls_across(middle + heading * depth, across, body_width, |from, motion| self.ray(from, motion))
        };
        // Each round samples the stretch around the narrowest place so far, four times as finely.
        let mut best = start + body_width / 2.0;
        let mut spacing = body_width / 8.0;
        for _ in 0..7 {
            let depths = (-4..=4).map(|step| best + f64::from(step) * spacing);
            let widths = depths.filter_map(|depth| Some((depth, measure(depth)?.1)));
            best = widths.min_by(|one, other| one.1.total_cmp(&other.1))?.0;
            spacing /= 4.0;
        }
        let (walls, width) = measure(best)?;
        (width < body_width + SLACK).then_some((walls, Misfit::Opening { width, body_width }))
    }

    /// `rise` is the simulation's measure of the obstacle's top, from the ground or else from the body's feet.
    fn step_or_ledge(&self, rise: Option<f64>, has_jumped: bool) -> Option<Misfit> {
        let body = &self.body;
        let step_height = body.step_height();
        let movement = body.wears().movement();
        let gravity = -self.instance.simulation.settings().gravity.y * f64::from(movement.gravity_scale);
        let jump_height =
            jump_apex(movement.jump_speed.into(), gravity) * (1.0 + f64::from(movement.air_jumps));
        if body.is_grounded() && !(has_jumped && jump_height > step_height) {
            return rise.map(|rise| Misfit::Step { rise, step_height });
        }
        let feet = body.position();
        let ground = match body.ground() {
            Some(ground) => ground.point.y,
            None => self.ray(feet + Vec3::Y * SLACK, Vec3::Y * -(jump_height + step_height))?.point.y,
        };
        let rise = self.top_above(ground + jump_height)? - ground;
        (rise > jump_height.max(step_height)).then_some(Misfit::Ledge { rise, jump_height })
    }

    /// A bank that is too high above the liquid in which the body swims.
    fn shore(&self) -> Option<Misfit> {
        let liquids = self.instance.volumes_around(&self.body, PlacedKind::Liquid);
        let surface = liquids.map(|liquid| liquid.max.y).reduce(f64::max)?;
        let shore_height = f64::from(self.body.wears().movement().shore_height);
        let rise = self.top_above(surface + shore_height)? - surface;
        (rise > shore_height).then_some(Misfit::Shore { rise, shore_height })
    }

    /// The height of the obstacle's top, if there is open air above the body all the way up to it. The search starts just
    /// above the height `least`.
    fn top_above(&self, least: f64) -> Option<f64> {
        let feet = self.body.position();
        let inside = self.blocked.surface.point + self.inward()? * PROBE_GAP;
        BANK_HEIGHTS.into_iter().find_map(|more| {
            let y = least + more;
            let [over_body, over_top] = [feet, inside].map(|point| Vec3 { y, ..point });
            let start = feet + Vec3::Y * SLACK;
            let is_open = self.any_ray(start, over_body - start).is_none()
                && self.any_ray(over_body, over_top - over_body).is_none();
            Some(self.ray(over_top, Vec3::Y * (feet.y - y)).filter(|_| is_open)?.point.y)
        })
    }
}
