//! The world that asks both the built-in solids and the host.

use bodyc_sim::{
    self as sim, Bounds, Error, Filter, Hit, Overlap, Piece, Pose, Ray, Solids, Sweep, Thing, World,
};

use super::answer::Problem;
use super::table::{Answer, Ask, Host, Question};
use crate::boundary::{BadAnswer, Code, Fault, Result, ensure, report_bad_answer, with_slice};
use crate::convex::{Convex, points_of};
use crate::values::Vec3;

/// The contacts that there is room for at first.
const FEW_CONTACTS: usize = 8;
const MOST_CONTACTS: usize = 1 << 16;
/// The radius of the ball that stands for a ray's start, which is above the least that common engines take.
const RAY_START: f64 = 1e-4;
/// A motion that closes by less than this for each metre runs along a surface. It allows for single precision.
const PARALLEL: f64 = 1e-6;

pub struct Hosted {
    solids: Solids,
    host: Host,
}

// SAFETY: the library starts no thread, so `user` reaches only threads on which the host itself makes calls.
unsafe impl Send for Hosted {}
// SAFETY: as above. The header tells a host that queries on several threads at once ask it at once.
unsafe impl Sync for Hosted {}

/// A question, before it is put in C's terms.
#[derive(Clone, Copy)]
struct Asking<'a> {
    shape: Option<&'a sim::Convex>,
    origin: sim::Vec3,
    direction: sim::Vec3,
    length: f64,
    margin: f64,
    may_leave: bool,
    bounds: Bounds,
    filter: Filter<'a>,
}

impl<'a> Asking<'a> {
    fn still(shape: &'a sim::Convex, margin: f64, filter: Filter<'a>) -> Asking<'a> {
        let (Bounds { min, max }, grown) = (shape.bounds(), sim::Vec3::new(margin, margin, margin));
        let (origin, direction, bounds) =
            (sim::Vec3::ZERO, sim::Vec3::ZERO, Bounds::new(min - grown, max + grown));
        Asking {
            shape: Some(shape),
            origin,
            direction,
            length: 0.0,
            margin,
            may_leave: false,
            bounds,
            filter,
        }
    }

    fn put<R>(&self, work: impl FnOnce(&Question, &[u32]) -> R) -> R {
        let ignored = self.filter.ignore.iter().filter_map(|thing| thing.host_number());
        with_slice(ignored, |ignored| {
            with_slice(self.shape.into_iter().flat_map(points_of), |points: &[Vec3]| {
                let question = Question {
                    size: size_of::<Question>() as u64,
                    shape: self
                        .shape
                        .map_or(Convex { centre: self.origin.into(), ..Convex::none() }, Convex::from),
                    direction: self.direction.into(),
                    length: self.length,
                    margin: self.margin,
                    bounds: self.bounds.into(),
                    may_leave: self.may_leave.into(),
                    stops: self.filter.stops.into(),
                    layers: self.filter.layers,
                    ignored_count: ignored.len() as u32,
                    ignored: ignored.as_ptr(),
                    points: points.as_ptr(),
                };
                work(&question, ignored)
            })
        })
    }
}

fn complain(callback: &'static str, solid: Option<u32>, problem: Problem) {
    report_bad_answer(BadAnswer { callback, solid, problem });
}

impl Hosted {
    pub fn new(host: Host) -> Result<Hosted> {
        ensure(host.reserved == 0, "`reserved` must be 0")?;
        if [host.ray, host.sweep, host.penetrations].iter().any(Option::is_none) {
            return Err(Fault::new(Code::BadPointer, "a host needs `ray`, `sweep` and `penetrations`"));
        }
        Ok(Hosted { solids: Solids::default(), host })
    }

    /// How many answers the host has.
    fn count(&self, name: &'static str, ask: Ask, question: &Question, answers: &mut [Answer]) -> usize {
        let Some(ask) = ask else { return 0 };
        // SAFETY: the host promised a function of this type. The question and its arrays outlive the call,
        // there is room for as many answers as it is told, and any bits are an `Answer`.
        let count = unsafe { ask(self.host.user, question, answers.as_mut_ptr(), answers.len() as u32) };
        usize::try_from(count).inspect_err(|_| complain(name, None, "failed")).unwrap_or(0)
    }

    /// Visits each of the host's answers that is possible, and complains of the rest.
    fn each_hit(
        &self,
        name: &'static str,
        ask: Ask,
        asking: &Asking<'_>,
        room: &mut [Answer],
        mut visit: impl FnMut(Hit),
    ) {
        asking.put(|question, ignored| {
            let (mut answers, mut more) = (room, Vec::new());
            let mut count = self.count(name, ask, question, answers);
            // Only a question that does not move has a list for an answer.
            if asking.length == 0.0 && (answers.len() + 1..=MOST_CONTACTS).contains(&count) {
                more.resize(count, Answer::default());
                answers = &mut more;
                count = self.count(name, ask, question, answers);
            }
            let Some(answers) = answers.get(..count) else {
                return complain(name, None, "returned more answers than there can be room for");
            };
            for answer in answers {
                match answer.hit(question, ignored) {
                    Ok(hit) => visit(hit),
                    Err(problem) => complain(name, Some(answer.solid), problem),
                }
            }
        });
    }

    fn each_contact(&self, asking: &Asking<'_>, visit: impl FnMut(Hit)) {
        self.each_hit(
            "penetrations",
            self.host.penetrations,
            asking,
            &mut [Answer::default(); FEW_CONTACTS],
            visit,
        );
    }

    /// The first of `nearest` and what the host's cast finds.
    fn cast(
        &self,
        name: &'static str,
        ask: Ask,
        asking: &Asking<'_>,
        mut nearest: Option<Hit>,
    ) -> Option<Hit> {
        let mut consider = |hit| nearest = Hit::first(nearest, Some(hit), asking.direction);
        if self.host.casts_skip_start != 0 {
            let ball = sim::Convex::sphere(asking.origin, RAY_START);
            self.each_contact(
                &Asking::still(asking.shape.unwrap_or(&ball), asking.margin, asking.filter),
                |mut hit| {
                    let is_entering = -hit.normal.dot(asking.direction) > PARALLEL;
                    if asking.shape.is_some() && (is_entering || (hit.depth > 0.0 && !asking.may_leave)) {
                        consider(hit);
                    // The ball also meets a solid that the ray starts just outside of, which the ray itself finds.
                    } else if asking.shape.is_none() && hit.depth > RAY_START {
                        (hit.point, hit.depth) = (asking.origin, 0.0);
                        (hit.normal, hit.face_normal) = (-asking.direction, -asking.direction);
                        consider(hit);
                    }
                },
            );
        }
        self.each_hit(name, ask, asking, &mut [Answer::default()], consider);
        nearest
    }
}

impl World for Hosted {
    fn insert(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> std::result::Result<(), Error> {
        self.solids.insert(solid, pose, pieces)
    }

    fn shift(&mut self, solid: Thing, pose: &Pose, pieces: &[Piece]) -> std::result::Result<(), Error> {
        self.solids.shift(solid, pose, pieces)
    }

    fn remove(&mut self, solid: Thing) {
        self.solids.remove(solid);
    }

    fn focus(&mut self, body: Thing, bounds: &Bounds) {
        self.solids.focus(body, bounds);
    }

    fn ray(&self, ray: &Ray<'_>) -> Option<Hit> {
        let Ray { origin, direction, length, filter, .. } = *ray;
        let asking = Asking {
            shape: None,
            origin,
            direction,
            length,
            margin: 0.0,
            may_leave: false,
            bounds: ray.bounds(),
            filter,
        };
        self.cast("ray", self.host.ray, &asking, self.solids.ray(ray))
    }

    fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        let Sweep { shape, direction, length, margin, may_leave, filter, .. } = *sweep;
        let asking = Asking {
            direction,
            length,
            may_leave,
            bounds: sweep.bounds(),
            ..Asking::still(shape, margin, filter)
        };
        self.cast("sweep", self.host.sweep, &asking, self.solids.sweep(sweep))
    }

    fn overlaps(&self, overlap: &Overlap<'_>) -> bool {
        let (asking, mut is_met) = (Asking::still(overlap.shape, overlap.margin, overlap.filter), false);
        if self.solids.overlaps(overlap) {
            return true;
        }
        if self.host.overlaps.is_some() {
            return asking.put(|question, _| {
                self.count("overlaps", self.host.overlaps, question, &mut [Answer::default()]) > 0
            });
        }
        self.each_contact(&asking, |_| is_met = true);
        is_met
    }

    fn penetrations(&self, overlap: &Overlap<'_>, contacts: &mut Vec<Hit>) {
        self.solids.penetrations(overlap, contacts);
        self.each_contact(&Asking::still(overlap.shape, overlap.margin, overlap.filter), |hit| {
            contacts.push(hit)
        });
    }
}
