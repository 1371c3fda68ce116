//! What things collide as, in place: for drawing them, or for giving them to a host's physics.

use bodyc_sim::{self as sim, Form, Geometry};

use super::Sim;
use super::queries::Hit;
use crate::boundary::{Choice, Code, Fault, Handle, List, Out, Result, growing};
use crate::convex::{Convex, points_of};
use crate::values::{Aabb, Corners, Id, Stops, Thing, Vec3};

/// A thing's shape, or one of its parts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Piece {
    pub size: u64,
    /// It has no form if the piece is a mesh.
    pub convex: Convex,
    pub bounds: Aabb,
    /// Its owner's velocity.
    pub velocity: Vec3,
    /// Which part it is, unless it is its owner's shape.
    pub part: Id,
    /// That part's index among the parts of its type.
    pub part_index: u32,
    pub stops: Choice<Stops>,
    pub layers: u32,
    /// How many triangles a hull or a mesh has.
    pub triangle_count: u32,
}

growing!(Piece.triangle_count);

fn triangles_of(piece: &sim::Piece) -> &[[u32; 3]] {
    match piece.geometry() {
        Geometry::Convex(convex) if let Form::Hull { triangles, .. } = convex.form() => triangles,
        Geometry::Mesh(mesh, _) => mesh.triangles(),
        Geometry::Convex(_) => &[],
        _ => &[],
    }
}

fn describe(piece: &sim::Piece) -> Piece {
    Piece {
        size: 0,
        convex: if let Geometry::Convex(convex) = piece.geometry() { convex.into() } else { Convex::none() },
        bounds: piece.bounds().into(),
        velocity: piece.velocity().into(),
        part: piece.part().into(),
        part_index: piece.part_index().unwrap_or(0),
        stops: piece.stops().into(),
        layers: piece.layers(),
        triangle_count: triangles_of(piece).len() as u32,
    }
}

/// The indices of a thing's triggers follow those of its solid pieces.
fn piece_at(sim: &Sim, thing: Thing, index: u32) -> Result<sim::Piece> {
    let piece =
        sim.pieces(thing.get())?.into_iter().chain(sim.trigger_pieces(thing.get())?).nth(index as usize);
    piece
        .ok_or_else(|| Fault::new(Code::BadValue, format!("{} has no piece with index {index}", thing.get())))
}

/// What a solid or prop collides as, or what shots hit of a body. Triggers are left out.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_pieces(
    sim: Handle<Sim>,
    thing: Thing,
    pieces: List<Piece>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| pieces.fill(capacity, count, sim.pieces(thing.get())?.iter().map(describe)))
}

/// The parts with `solid = false` of a solid, prop or body. Their indices as pieces follow those of `bodyc_sim_pieces`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_trigger_pieces(
    sim: Handle<Sim>,
    thing: Thing,
    pieces: List<Piece>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| pieces.fill(capacity, count, sim.trigger_pieces(thing.get())?.iter().map(describe)))
}

/// Where a line first hits one piece, whatever is in between.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_piece_ray(
    sim: Handle<Sim>,
    thing: Thing,
    piece_index: u32,
    from: Vec3,
    to: Vec3,
    hit: Out<Hit>,
) -> Code {
    sim.read(|sim| {
        let piece = piece_at(sim, thing, piece_index)?;
        let mut nearest = None;
        if let Some(ray) = sim::Ray::new(from.position()?, to.position()?, sim::Filter::ALL) {
            piece.ray(&ray, &mut nearest);
        }
        hit.put(nearest)
    })
}

/// The points, in the world, of a piece that is a hull or a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_piece_points(
    sim: Handle<Sim>,
    thing: Thing,
    piece_index: u32,
    points: List<Vec3>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| match piece_at(sim, thing, piece_index)?.geometry() {
        Geometry::Convex(convex) => points.fill(capacity, count, points_of(convex)),
        Geometry::Mesh(mesh, pose) => {
            points.fill(capacity, count, mesh.points().map(|it| pose.apply(it).into()))
        }
        _ => points.fill(capacity, count, []),
    })
}

/// The triangles of a piece that is a hull or a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_piece_triangles(
    sim: Handle<Sim>,
    thing: Thing,
    piece_index: u32,
    triangles: List<Corners>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| {
        let piece = piece_at(sim, thing, piece_index)?;
        triangles.fill(capacity, count, triangles_of(&piece).iter().map(|&corners| corners.into()))
    })
}
