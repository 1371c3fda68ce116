//! Finds what a body stands on. Only a downward probe decides that, and never the body's velocity.

use super::clip_planes::Planes;
use super::{HEIGHT_TOLERANCE, MARGIN, Mover, SKIN, TOUCH_TOLERANCE};
use crate::body::Surface;
use crate::math::{Vec3, max, min};
use crate::world::Hit;

/// How far a body that was in the air looks for ground.
pub(super) const SHORT_PROBE: f64 = 2.0 * SKIN;
/// How far a walking body first looks for ground.
const NEAR_PROBE: f64 = 4.0 * SKIN;
/// How far past an edge to look for its tread. The second distance gets past a rounded nosing.
const INSETS: [f64; 2] = [0.005, 0.05];

/// A sloping face that is shorter than this is a bevel on an edge, and not a ramp.
const SHORTEST_RAMP: f64 = 0.25;

/// Ground that a body can stand on.
#[derive(Clone, Copy)]
pub(super) struct Support {
    /// Where the body's feet rest on this ground.
    pub position: Vec3,
    pub ground: Surface,
    pub footing: Footing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footing {
    Face,
    Edge,
    /// An edge whose contact is too steep to stand on, but which has a tread behind it. The vector is the
    /// contact's horizontal normal.
    SteepEdge(Vec3),
}

/// Why there is no support.
pub(super) enum NoSupport {
    Nothing,
    Steep,
}

/// The rise of a plane for each horizontal metre.
pub(super) fn gradient(normal: Vec3) -> f64 {
    normal.horizontal().length() / normal.y
}

impl Mover<'_> {
    /// Looks just under a body that is not walking. Returns the ground, and where it would rest on it.
    pub fn probe_ground(&mut self, further: f64) -> Option<(Vec3, Surface)> {
        self.support(self.body.position, SHORT_PROBE + further, None)
            .ok()
            .map(|support| (support.position, support.ground))
    }

    /// Whether a body in the air can land on what it has hit. A wide round foot meets an edge at a gentle
    /// angle even when that edge is more than a step above it.
    #[inline]
    pub(super) fn can_land_on(&self, hit: &Hit) -> bool {
        let height = self.convex.rounding() * (1.0 - hit.normal.y);
        self.is_walkable(hit.normal)
            && (height <= self.body.stats.step_height + HEIGHT_TOLERANCE || !hit.is_on_edge())
    }

    /// Whether the walkable face at `point` goes on downhill, or meets the floor there.
    pub fn is_ramp(&self, point: Vec3, normal: Vec3) -> bool {
        let Some(downhill) = normal.horizontal().unit() else { return true };
        let fall = SHORTEST_RAMP * gradient(normal);
        let top = point + downhill * SHORTEST_RAMP + Vec3::up(SKIN);
        self.surroundings.ray(top, -Vec3::Y, 1.25 * fall + 2.0 * SKIN).is_some()
    }

    /// Follows the ground from `old` down slopes, and down drops of no more than a step.
    pub(super) fn follow_ground(&mut self, old: &Surface, from: Vec3) -> Option<Support> {
        let stats = self.body.stats;
        let start = self.body.position;
        let stride = (from - start).horizontal().length() * min(stats.steepest, 2.0);
        let reach = stats.step_height + stride + max(from.y - start.y, 0.0) + 2.0 * SHORT_PROBE;
        let found = self.support(from, reach, Some(old.point.y)).ok()?;
        let new = &found.ground;
        let limit = stats.step_height + HEIGHT_TOLERANCE;

        let drop = old.point.y - new.point.y;
        if drop > limit {
            let slope = (new.point - old.point).horizontal().length()
                * max(gradient(old.normal), gradient(new.normal));
            // A round foot that runs down stairs skips edges, and a pitched shape goes from resting on one
            // end to resting on the other.
            let is_skipping = (found.footing != Footing::Face || self.body.shape.heading.y != 0.0)
                && start.y - found.position.y <= limit;
            if drop > limit + slope && !is_skipping {
                return None;
            }
        }
        // A body rolls over an edge only if there is ground within a step below. Otherwise it falls.
        if let Footing::SteepEdge(outward) = found.footing
            && found.position.y < start.y - 1e-6
        {
            self.surroundings.ray(new.point + outward * INSETS[1], -Vec3::Y, limit)?;
        }
        Some(found)
    }

    /// Sweeps down from `from`. A body that stood at the height `base` may also stand on a step's edge.
    pub(super) fn support(
        &mut self,
        from: Vec3,
        reach: f64,
        base: Option<f64>,
    ) -> Result<Support, NoSupport> {
        let shape = self.convex.moved(from);
        let sweep_down =
            |length: f64| self.surroundings.sweep(&self.surroundings.move_sweep(&shape, -Vec3::Y, length));
        // The ground is nearly always just below, and a short sweep passes far fewer colliders on the way to the same hit.
        let near = (reach > 2.0 * NEAR_PROBE).then(|| sweep_down(NEAR_PROBE)).flatten();
        let near = near.filter(|hit| hit.distance < NEAR_PROBE - HEIGHT_TOLERANCE);
        let hit = near.or_else(|| sweep_down(reach)).ok_or(NoSupport::Nothing)?;
        let rise = if hit.depth > MARGIN + TOUCH_TOLERANCE {
            self.body.request_overlap_check();
            0.0
        } else {
            let rise = min((MARGIN + hit.depth) / max(hit.normal.y, 1e-9), 2.0 * SKIN) - hit.distance;
            // A flat foot that only just reaches over an edge must not hover above its tread.
            let is_level_on_edge = hit.is_on_edge() && self.body.shape.heading.y == 0.0;
            if is_level_on_edge { min(rise, hit.point.y + SKIN - from.y) } else { rise }
        };

        let is_landing = base.is_none();
        let (ground, footing) = if self.is_footing(&hit, is_landing) {
            self.footing(&hit)
        } else {
            // The sweep can hit a steep slope or an edge beside the body just before the floor under it.
            let lowered = from + Vec3::up(min(rise, 0.0));
            if let Some((ground, footing)) = self.nearby_footing(lowered, is_landing) {
                return Ok(Support { position: lowered, ground, footing });
            }
            let outward = hit.normal.horizontal().unit().ok_or(NoSupport::Steep)?;
            let top = base.ok_or(NoSupport::Steep)? + self.body.stats.step_height;
            (self.tread(&hit, top).ok_or(NoSupport::Steep)?, Footing::SteepEdge(outward))
        };
        let rise = if rise > 1e-6 {
            rise * self.advance(from, Vec3::up(rise)).0
        } else if rise > -1e-9 {
            0.0
        } else {
            rise
        };
        Ok(Support { position: from + Vec3::up(rise), ground, footing })
    }

    #[inline]
    fn is_footing(&self, hit: &Hit, is_landing: bool) -> bool {
        if is_landing { self.can_land_on(hit) } else { self.is_walkable(hit.normal) }
    }

    #[inline]
    fn footing(&self, hit: &Hit) -> (Surface, Footing) {
        if !hit.is_on_edge() {
            return (Surface::of(hit), Footing::Face);
        }
        // An edge with no tread, such as the top of a fence, is level. It must not act as a slope.
        let tread = || self.tread(hit, hit.point.y + SKIN).map_or(Vec3::Y, |tread| tread.normal);
        let normal = if self.is_walkable(hit.face_normal) { hit.face_normal } else { tread() };
        (Surface { normal, ..Surface::of(hit) }, Footing::Edge)
    }

    /// Finds walkable ground within the skin, or else steep faces that hold the body up between them.
    fn nearby_footing(&mut self, position: Vec3, is_landing: bool) -> Option<(Surface, Footing)> {
        self.surroundings.contacts(
            &self.convex.moved(position),
            SHORT_PROBE + HEIGHT_TOLERANCE,
            self.contacts,
        );
        if let Some(floor) =
            self.contacts.iter().filter(|hit| self.is_footing(hit, is_landing)).min_by(Hit::by_depth)
        {
            return Some(self.footing(floor));
        }
        self.contacts.sort_unstable_by(|a, b| Hit::by_depth(&a, &b));
        let mut planes = Planes::default();
        for hit in self.contacts.iter().take(6) {
            planes.add(hit.normal);
        }
        let is_held_between = |normal: &Vec3| planes.normals().iter().all(|plane| plane.y < normal.y - 1e-6);
        let normal = (planes.clip(-Vec3::Y) + Vec3::Y).unit();
        let normal = normal.filter(|&normal| self.is_walkable(normal)).filter(is_held_between)?;
        let slope = self.contacts.iter().find(|hit| hit.normal.y > 0.0)?;
        // A foot that is wedged on an edge is on no slope, and must not be launched as from one.
        let is_on_edge = self.contacts.iter().any(|hit| hit.normal.y > 1e-6 && hit.is_on_edge());
        let normal = if is_on_edge { Vec3::Y } else { normal };
        // Steep faces touch the foot high up. Their contact points must not add to the height of a step.
        Some((Surface { normal, point: position, ..Surface::of(slope) }, Footing::Edge))
    }

    /// The walkable surface just behind a contact, if it is no higher than `top`.
    pub(super) fn tread(&self, hit: &Hit, top: f64) -> Option<Surface> {
        let inward = -hit.normal.horizontal().unit()?;
        INSETS.into_iter().find_map(|inset| {
            let place = hit.point + inward * inset;
            let slope = inset * min(self.body.stats.steepest, 2.0);
            let bottom = min(hit.point.y, top) - slope - HEIGHT_TOLERANCE;
            let found = self
                .surroundings
                .surface_below(place.with_y(top + slope + 2.0 * HEIGHT_TOLERANCE), bottom)?;
            let tread = Some(Surface::of(&found)).filter(|tread| self.is_walkable(tread.normal))?;
            let point = hit.point.with_y(tread.height_at(hit.point));
            (point.y <= top + HEIGHT_TOLERANCE).then_some(Surface { point, ..tread })
        })
    }
}
