//! Asking where things are. Queries work before the first tick. A null filter sees everything.

use bodyc_sim as sim;

use super::Sim;
use crate::boundary::{
    Choice, Code, Handle, In, Items, List, Out, Result, ensure, growing, plain, with_slice,
};
use crate::convex::Convex;
use crate::values::{Bool, Id, Stops, Thing, Vec3};

/// What a query sees.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Filter {
    pub size: u64,
    /// It sees only what stops all of these. Bodies and corpses stop only shots and sight.
    pub stops: Choice<Stops>,
    /// It sees only what is in some layer besides these.
    pub hidden_layers: u32,
    /// It does not see these.
    pub ignored: Items<Thing>,
    pub ignored_count: usize,
}

/// What a query found.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Hit {
    pub size: u64,
    /// What was hit. It is 0, like the rest, for a miss.
    pub thing: Thing,
    /// The id of the part that was hit, or 0 for the main shape.
    pub part: Id,
    /// That part's index among the parts of its type.
    pub part_index: u32,
    /// Which triangle, if it is a mesh.
    pub triangle: u32,
    /// The part's multiplier for damage.
    pub multiplier: f64,
    /// How far the query travelled. It is 0 for one that started in overlap.
    pub distance: f64,
    /// How deep that overlap was.
    pub depth: f64,
    /// On the target.
    pub point: Vec3,
    /// Out of the target, along the shortest line to the query.
    pub normal: Vec3,
    /// Of the face that was hit. On an edge, it is that of the face which most opposes the motion.
    pub face_normal: Vec3,
    /// The target's velocity.
    pub velocity: Vec3,
    /// The id of the glTF material's name, or 0. `bodyc_pack_material_name` gives the name.
    pub material: Id,
}

growing!(Filter.ignored_count, Hit.velocity);
plain!(Filter { size, stops, hidden_layers, ignored, ignored_count });

impl From<Option<sim::Hit>> for Hit {
    fn from(hit: Option<sim::Hit>) -> Hit {
        hit.map_or_else(Hit::default, |it| Hit {
            size: 0,
            thing: it.thing.into(),
            part: it.part.into(),
            part_index: it.part_index.unwrap_or(0),
            triangle: it.triangle,
            multiplier: it.multiplier,
            distance: it.distance,
            depth: it.depth,
            point: it.point.into(),
            normal: it.normal.into(),
            face_normal: it.face_normal.into(),
            velocity: it.velocity.into(),
            material: it.material.into(),
        })
    }
}

impl In<Filter> {
    pub(super) fn with_filter(self, work: impl FnOnce(sim::Filter<'_>) -> Result) -> Result {
        let Some(it) = self.optional()? else { return work(sim::Filter::ALL) };
        let filter = sim::Filter::stopping(it.stops.set()?).in_layers(!it.hidden_layers);
        let ignored = it.ignored.get(it.ignored_count)?.iter().map(|thing| thing.get());
        with_slice(ignored, |ignored| work(filter.ignoring(ignored)))
    }
}

impl Sim {
    /// Gives the caller the hits that `find` collects. It reuses one buffer, unless another call is using that.
    pub(super) fn list_hits(
        &self,
        hits: List<Hit>,
        capacity: usize,
        count: Out<usize>,
        find: impl FnOnce(&mut Vec<sim::Hit>) -> Result,
    ) -> Result {
        let mut spare = self.spare_hits.try_lock();
        let mut fresh = Vec::new();
        let found = spare.as_deref_mut().unwrap_or(&mut fresh);
        find(found)?;
        hits.fill(capacity, count, found.iter().map(|&hit| Some(hit).into()))
    }
}

pub(super) fn check_cast(direction: Vec3, distance: f64) -> Result {
    let is_finite = [direction.x, direction.y, direction.z, distance].iter().all(|it| it.is_finite());
    ensure(
        is_finite && distance >= 0.0,
        "a cast needs a finite direction, and a finite distance that is not negative",
    )
}

/// The first thing on a line. One that starts inside something hits it at once.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_ray(
    sim: Handle<Sim>,
    from: Vec3,
    to: Vec3,
    filter: In<Filter>,
    hit: Out<Hit>,
) -> Code {
    sim.read(|sim| filter.with_filter(|filter| hit.put(sim.ray(from.position()?, to.position()?, filter))))
}

/// The first thing that a shape hits as it moves. The direction may have any length. A cast that starts in
/// overlap gives distance 0 and the depth, and one that goes nowhere hits nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_cast(
    sim: Handle<Sim>,
    shape: In<Convex>,
    direction: Vec3,
    distance: f64,
    filter: In<Filter>,
    hit: Out<Hit>,
) -> Code {
    sim.read(|sim| {
        check_cast(direction, distance)?;
        filter.with_filter(|filter| hit.put(sim.cast(&shape.get()?.get()?, direction, distance, filter)))
    })
}

/// All that a shape overlaps, in order of thing, part and triangle.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_overlap(
    sim: Handle<Sim>,
    shape: In<Convex>,
    filter: In<Filter>,
    hits: List<Hit>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| {
        sim.list_hits(hits, capacity, count, |found| {
            filter.with_filter(|filter| {
                sim.overlap(&shape.get()?.get()?, filter, found);
                Ok(())
            })
        })
    })
}

/// Every solid, prop and blocking body that a body stands on or is up against, in order of thing, part and triangle.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_touches(
    sim: Handle<Sim>,
    body: Thing,
    hits: List<Hit>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| sim.list_hits(hits, capacity, count, |found| Ok(sim.touches(body.get(), found)?)))
}

/// Whether a shape overlaps anything. Touching is not overlapping.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_check(
    sim: Handle<Sim>,
    shape: In<Convex>,
    filter: In<Filter>,
    overlaps: Out<Bool>,
) -> Code {
    sim.read(|sim| filter.with_filter(|filter| overlaps.put(sim.check(&shape.get()?.get()?, filter))))
}

/// Whether one body can see the eyes or the middle of another, within its range and field of view.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_sees(sim: Handle<Sim>, looker: Thing, target: Thing, sees: Out<Bool>) -> Code {
    sim.read(|sim| sees.put(sim.sees(looker.get(), target.get())?))
}
