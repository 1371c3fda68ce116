//! The ledge guard. It watches the ground under the middle of the feet, so that no shape hangs over a drop.

use super::ground::Support;
use super::walk::Trek;
use super::{GRACE, Mover, SKIN};
use crate::body::Surface;
use crate::geometry::Convex;
use crate::math::{Vec3, lesser};

impl Mover<'_> {
    pub(super) fn is_safe(&self, ground: &Surface, trek: &Trek, support: &Option<Support>) -> bool {
        let (from, to) = (self.body.position, support.as_ref().map_or(trek.position, |it| it.position));
        let Some((heading, stride)) = (to - from).flat().split() else { return true };
        if support.is_none() {
            return false;
        }
        let (outfit, radius) = (&self.body.outfit, self.body.figure.radius());
        let steepest = lesser(outfit.steepest, 2.0);
        let depth = outfit.step_height + (radius + stride) * steepest + 2.0 * SKIN;
        let under = |feet: Vec3| {
            let top = feet + Vec3::up(outfit.step_height + SKIN);
            self.around.ray(top, -Vec3::Y, top.y - feet.y + depth)
        };
        let Some(before) = under(from) else {
            // It already hangs over an edge or a crack, and may go back or across.
            return under(to).is_some()
                || under(to + heading * radius).is_some()
                || heading.dot(ground.point - from) > 0.0;
        };
        let is_ground = |place: Vec3, run: f64| {
            under(place).is_some_and(|hit| {
                let is_level = hit.normal.y > 1.0 - 1e-9 && before.normal.y > 1.0 - 1e-9;
                let limit = outfit.step_height + GRACE + if is_level { 0.0 } else { run * steepest };
                self.is_walkable(hit.normal) && before.point.y - hit.point.y <= limit
            })
        };
        is_ground(to, stride) || is_ground(to + heading * radius, stride)
    }

    /// Walks along the ledge that `refused` went over, if it can, and else stays.
    pub(super) fn skirt_ledge(&mut self, ground: &Surface, motion: Vec3, trek: &mut Trek) -> Option<Support> {
        let (from, refused) = (self.body.position, std::mem::take(trek));
        // A ball dropped where the feet went rolls off the ledge at right angles to it.
        let radius = (refused.position - from).length() + 4.0 * SKIN;
        let ball = Convex::sphere(refused.position.with_y(from.y + 2.0 * radius), radius);
        let reach = 2.0 * radius + self.body.figure.radius();
        let touched = self.around.sweep(&self.around.feeler(&ball, -Vec3::Y, reach));
        let mut walls = refused.walls;
        if let Some(outward) = touched.and_then(|hit| hit.normal.flat().unit()) {
            walls.add(-outward);
            let support = self.try_walk(ground, walls.clip(motion), trek);
            if self.is_safe(ground, trek, &support) {
                trek.walls.normals().iter().for_each(|&wall| _ = walls.add(wall));
                trek.walls = walls;
                return support;
            }
        }
        motion.unit().into_iter().for_each(|heading| _ = walls.add(-heading));
        *trek = Trek { position: from, walls, ..Trek::default() };
        self.follow_ground(ground, from)
    }
}
