//! Builds one collider from its source meshes, and finds its problems.

use std::cmp::Ordering;

use super::collider_sources::{ColliderSource, ShapeFit};
use super::errors::{Result, damaged};
use super::hull::{self, Hull, HullOutcome};
use super::math::{Vector, area_vector, bounds, corners};
use super::model::{Collider, ColliderKind};
use super::node_problems::NodeProblem;
use super::triangle_soup::TriangleSoup;
use super::{concavity, limits, primitive_shapes, walk_surface};

const COSTLY_HULL_VERTICES: usize = 256;

pub(super) struct BuiltCollider {
    pub collider: Option<Collider>,
    pub problems: Vec<NodeProblem>,
}

impl BuiltCollider {
    fn nothing(problem: NodeProblem) -> Self {
        Self { collider: None, problems: vec![problem] }
    }
}

pub(super) fn build(part: &ColliderSource) -> Result<BuiltCollider> {
    let built = in_world_space(part).and_then(|soup| match part.kind {
        ColliderKind::Hull => build_hull(part, &soup),
        ColliderKind::Walk => Ok(build_walk(part, &soup)),
    });
    let mut built = built.map_err(|error| error.in_node(part.name))?;
    if let Some(collider) = &mut built.collider {
        collider.is_trigger = part.is_trigger;
        collider.bone = part.bone;
    }
    Ok(built)
}

/// Orders colliders by name, then by points.
pub(super) fn order(a: &Collider, b: &Collider) -> Ordering {
    let by_points = || a.points.partial_cmp(&b.points).expect("a collider's points are finite");
    a.name
        .cmp(&b.name)
        .then_with(by_points)
        .then_with(|| (&a.triangles, &a.materials, a.bone).cmp(&(&b.triangles, &b.materials, b.bone)))
}

pub(super) fn in_world_space(part: &ColliderSource) -> Result<TriangleSoup> {
    let mut soup = TriangleSoup::default();
    for (piece, transform) in &part.pieces {
        soup.append(piece, transform);
    }
    checked(soup)
}

/// Rejects points that are NaN or too far from the origin, and flushes tiny coordinates to zero.
pub(super) fn checked(mut soup: TriangleSoup) -> Result<TriangleSoup> {
    // Exact predicates stop being exact if their products underflow.
    const NEGLIGIBLE: f64 = 1e-30;
    for coordinate in soup.points.iter_mut().flat_map(|point| &mut point.0) {
        if coordinate.is_nan() {
            return Err(damaged("its position, rotation or scale is not a number"));
        }
        limits::DISTANCE.check(coordinate.abs() as u64)?;
        if coordinate.abs() < NEGLIGIBLE {
            *coordinate = 0.0;
        }
    }
    Ok(soup)
}

fn build_hull(part: &ColliderSource, soup: &TriangleSoup) -> Result<BuiltCollider> {
    if soup.points.is_empty() {
        return Ok(BuiltCollider::nothing(NodeProblem::NoFaces));
    }
    let hull = match hull::build(&soup.points, soup.noise)? {
        HullOutcome::Solid(hull) => hull,
        HullOutcome::Flat(flatness) => return Ok(BuiltCollider::nothing(NodeProblem::Flat(flatness))),
    };
    let primitive = match part.fit {
        ShapeFit::None => None,
        ShapeFit::Known(primitive) => Some(primitive),
        ShapeFit::ToPoints(kind) => primitive_shapes::fit(kind, &soup.points),
    };
    let mut problems = Vec::new();
    if primitive.is_none() {
        problems.extend(concavity::find(soup, &hull).map(NodeProblem::Concave));
        if hull.points.len() > COSTLY_HULL_VERTICES {
            problems.push(NodeProblem::Costly { vertices: hull.points.len(), advised: COSTLY_HULL_VERTICES });
        }
    }
    let collider = Collider { primitive: primitive.map(Box::new), ..of_hull(part.name, hull) };
    Ok(BuiltCollider { collider: Some(collider), problems })
}

fn build_walk(part: &ColliderSource, soup: &TriangleSoup) -> BuiltCollider {
    let Some(surface) = walk_surface::build(soup) else {
        return BuiltCollider::nothing(NodeProblem::NoFaces);
    };
    let problems = Vec::from_iter(surface.faces_down().then_some(NodeProblem::FacesDown));
    BuiltCollider { collider: Some(of_walk(part.name, surface)), problems }
}

pub(super) fn of_hull(name: &str, hull: Hull) -> Collider {
    let surface = with_common_fields(name, ColliderKind::Hull, &hull.points, hull.triangles);
    Collider { planes: hull.planes, volume: hull.volume, ..surface }
}

pub(super) fn of_walk(name: &str, surface: walk_surface::WalkSurface) -> Collider {
    let mean_normal = surface.mean_normal().to_f32();
    Collider {
        mean_normal,
        ..with_common_fields(name, ColliderKind::Walk, &surface.points, surface.triangles)
    }
}

/// Makes a collider with the fields that hulls and walk surfaces have in common.
fn with_common_fields(
    name: &str,
    kind: ColliderKind,
    points: &[Vector],
    triangles: Vec<[u32; 3]>,
) -> Collider {
    let (min, max) = bounds(points);
    Collider {
        name: name.to_owned(),
        kind,
        points: points.iter().map(|point| point.to_f32()).collect(),
        area: triangles.iter().map(|&triangle| area_vector(corners(points, triangle)).length()).sum(),
        triangles,
        planes: Vec::new(),
        min: min.to_f32(),
        max: max.to_f32(),
        volume: 0.0,
        mean_normal: [0.0; 3],
        primitive: None,
        is_trigger: false,
        materials: Vec::new(),
        bone: None,
    }
}
