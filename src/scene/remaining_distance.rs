//! Measures how far a body still has to go, when an expectation finds it on its way to the right place.

use bodyc_sim::{Bounds, Kind, Mode, Thing, Vec3};

use super::blockage::steered_heading;
use super::misfit::heading_of;
use super::state::SceneState;
use crate::language::scene::Expectation;

/// A body is on its way if it is steered, and moves, within 30° of straight towards the place.
const MIN_HEADING_COSINE: f64 = 0.866;

impl SceneState {
    /// The distance along the ground, if the body is walking or swimming towards a place where it should be by now.
    pub(super) fn remaining_distance(&self, thing: Thing, expected: &Expectation) -> Option<f64> {
        let body = self.simulation().body(thing).ok()?;
        let history = self.history.of(thing)?;
        let is_walking = body.mode() == Mode::Foot && body.is_grounded();
        if !(is_walking || body.mode() == Mode::Swim) {
            return None;
        }
        let headings = [steered_heading(&body)?, heading_of(body.velocity())?];
        let is_untouched = |name: &&String| !history.touches.contains_key(&self.instance.thing(name));
        let names = expected.touched.iter().flatten().filter(is_untouched).chain(&expected.stands_on);
        let to_named = names.filter_map(|name| self.offset_to(self.instance.thing(name), body.position()));
        to_named.chain([horizontal_offset(body.position(), &allowed_positions(expected))]).find_map(
            |offset| {
                let direction = offset.unit()?;
                headings
                    .iter()
                    .all(|heading| heading.dot(direction) > MIN_HEADING_COSINE)
                    .then(|| offset.length())
            },
        )
    }

    /// The offset from `point` to a volume's bounds, or to those of the nearest collider of anything else.
    fn offset_to(&self, thing: Thing, point: Vec3) -> Option<Vec3> {
        if thing.kind() == Kind::Volume {
            return Some(horizontal_offset(point, &self.instance.object(thing)?.world_bounds()?));
        }
        let pieces = self.simulation().pieces(thing).ok()?;
        let offsets = pieces.iter().map(|piece| horizontal_offset(point, &piece.bounds()));
        offsets.min_by(|one, other| one.length().total_cmp(&other.length()))
    }
}

/// The box that `at`, `min` and `max` allow. It is infinite along an axis that they do not limit.
fn allowed_positions(expected: &Expectation) -> Bounds {
    let within = expected.radius.unwrap_or(expected.within);
    let ranges = [0, 1, 2].map(|axis| expected.position_range(axis, within));
    Bounds::new(
        ranges.map(|(min, _)| min.unwrap_or(f64::NEG_INFINITY)),
        ranges.map(|(_, max)| max.unwrap_or(f64::INFINITY)),
    )
}

/// The offset from `point` to the nearest part of `place`, ignoring height.
fn horizontal_offset(point: Vec3, place: &Bounds) -> Vec3 {
    let along = |axis: usize| point[axis].max(place.min[axis]).min(place.max[axis]) - point[axis];
    Vec3::new(along(0), 0.0, along(2))
}
