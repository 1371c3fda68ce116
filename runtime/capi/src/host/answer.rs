//! Checking a host's answers, so that nothing impossible gets into the state.

use bodyc_sim::{self as sim, Bounds, Hit, Thing};

use super::table::{Answer, Question};
use crate::values::Vec3;

/// What a host that works in single precision may get wrong in a length, in metres and as a share.
const ROUNDING: f64 = 1e-3;
/// The same for the length of a normal, and for the cosine of a graze.
const LOOSE_NORMAL: f64 = 1e-2;
/// How far outside a question's reach a point may be. It is generous: it is there to catch a wrong space.
const STRAY: f64 = 0.25;
const TOP_SPEED: f64 = 10_000.0;

/// The rest of a sentence that starts with the callback's name.
pub type Problem = &'static str;

fn require(is_fine: bool, problem: Problem) -> Result<(), Problem> {
    if is_fine { Ok(()) } else { Err(problem) }
}

fn unit(normal: Vec3, problem: Problem) -> Result<sim::Vec3, Problem> {
    let normal = sim::Vec3::from(normal);
    let error = (normal.length() - 1.0).abs();
    require(error <= LOOSE_NORMAL, problem)?;
    // An exact host keeps its bits.
    Ok(if error < 1e-12 { normal } else { normal / normal.length() })
}

impl Answer {
    /// As a hit, with what rounding spoiled put right.
    pub fn hit(&self, question: &Question, ignored: &[u32]) -> Result<Hit, Problem> {
        let Answer { solid, distance, depth, point, .. } = *self;
        require(!ignored.contains(&solid), "hit a solid that was to be ignored")?;
        require(
            (-ROUNDING..=question.length * (1.0 + ROUNDING) + ROUNDING).contains(&distance),
            "gave a distance that is not from 0 to the question's length",
        )?;
        require(
            (-ROUNDING..=Vec3::FARTHEST).contains(&depth),
            "gave a depth that is negative or not finite",
        )?;
        require(distance <= ROUNDING || depth <= ROUNDING, "gave both a distance and a depth")?;

        let (Bounds { min, max }, point, slack) =
            (question.bounds.into(), sim::Vec3::from(point), depth + STRAY);
        let is_near = (0..3).all(|axis| (min[axis] - slack..=max[axis] + slack).contains(&point[axis]));
        require(is_near, "gave a point that the question does not reach")?;

        let distance = if distance > 0.0 { distance.min(question.length) } else { 0.0 };
        let mut hit = Hit::new(
            Thing::host(solid),
            distance,
            point,
            unit(self.normal, "gave a normal that is not of unit length")?,
        );
        let is_leaving = hit.normal.dot(question.direction.into()) > LOOSE_NORMAL;
        require(
            !is_leaving || distance == 0.0,
            "gave a normal that points along the motion, into the solid",
        )?;
        require(
            !is_leaving || question.may_leave == 0,
            "hit a solid that the shape may leave, and is leaving",
        )?;
        if self.face_normal != Vec3::default() {
            hit.face_normal = unit(self.face_normal, "gave a face normal that is not of unit length")?;
        }
        (hit.triangle, hit.depth, hit.velocity) =
            (self.triangle, if depth > 0.0 { depth } else { 0.0 }, self.velocity.into());
        require(
            hit.velocity.length() <= TOP_SPEED,
            "gave a velocity that is over 10,000 m/s, or not finite",
        )?;
        Ok(hit)
    }
}
