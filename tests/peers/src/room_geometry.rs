//! The room's collision as plain data, and a judge of walks in it that measures with parry, which neither engine uses.

use std::fmt;

use bodyc_sim::{Form, Geometry, Simulation, Vec3};
use rapier3d::parry::query::distance;
use rapier3d::parry::shape::{Cuboid, Segment};
use rapier3d::prelude::{Pose, TriMesh, Vector};

use crate::level::{HEIGHT, RADIUS};
use crate::walk::Judge;

/// A walker that is deeper than this in a solid is at fault, in metres.
const MAX_PENETRATION: f32 = 1e-3;

/// Points in world space, and their triangles.
#[derive(Default)]
pub struct Surface {
    pub points: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn add(&mut self, points: impl Iterator<Item = Vec3>, triangles: &[[u32; 3]]) {
        let first = self.points.len() as u32;
        self.points.extend(points.map(|point| point.to_array().map(|term| term as f32)));
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
}

#[derive(Default)]
pub struct RoomGeometry {
    /// All of the walk surfaces, as one.
    pub mesh: Surface,
    pub hulls: Vec<Surface>,
}

impl RoomGeometry {
    pub fn of(room: &Simulation) -> RoomGeometry {
        let mut geometry = RoomGeometry::default();
        for piece in room.things().flat_map(|thing| room.pieces(thing).unwrap()) {
            let mut hull = Surface::default();
            match piece.geometry() {
                Geometry::Mesh(mesh, pose) => {
                    geometry.mesh.add(mesh.points().map(|point| pose.apply(point)), mesh.triangles());
                    continue;
                }
                Geometry::Convex(convex) => match convex.form() {
                    Form::Hull { points, triangles, pose, scale } => {
                        hull.add(points.iter().map(|&point| pose.apply(point * scale)), triangles);
                    }
                    Form::Box { pose, size } => {
                        let half = Vector::from(size.to_array().map(|term| term as f32 / 2.0));
                        let (points, triangles) = Cuboid::new(half).to_trimesh();
                        hull.add(
                            points.iter().map(|point| pose.apply(point.to_array().map(f64::from).into())),
                            &triangles,
                        );
                    }
                    other => panic!("a kit has no {other:?}"),
                },
                _ => panic!("a kit has only hulls and triangles"),
            }
            geometry.hulls.push(hull);
        }
        geometry
    }
}

pub struct RoomJudge {
    surfaces: TriMesh,
    feet: Vec<Vector>,
    walked: f32,
    ticks_inside: usize,
    deepest: f32,
}

impl RoomJudge {
    pub fn new(geometry: &RoomGeometry, starts: &[[f32; 3]]) -> RoomJudge {
        let mut all = Surface::default();
        for surface in geometry.hulls.iter().chain([&geometry.mesh]) {
            all.add(surface.points.iter().map(|point| point.map(f64::from).into()), &surface.triangles);
        }
        let surfaces =
            TriMesh::new(all.points.into_iter().map(Vector::from).collect(), all.triangles).unwrap();
        let feet = starts.iter().map(|&feet| feet.into()).collect();
        RoomJudge { surfaces, feet, walked: 0.0, ticks_inside: 0, deepest: 0.0 }
    }
}

impl Judge for RoomJudge {
    fn record(&mut self, walker: usize, feet: [f64; 3]) {
        let feet = Vector::from(feet.map(|term| term as f32));
        self.walked += (feet - self.feet[walker]).with_y(0.0).length();
        self.feet[walker] = feet;
        let axis = Segment::new(feet + Vector::Y * RADIUS, feet + Vector::Y * (HEIGHT - RADIUS));
        let depth =
            RADIUS - distance(&Pose::IDENTITY, &self.surfaces, &Pose::IDENTITY, &axis).unwrap().distance;
        self.ticks_inside += usize::from(depth > MAX_PENETRATION);
        self.deepest = self.deepest.max(depth);
    }
}

impl fmt::Display for RoomJudge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_left = |feet: &&Vector| feet.y < -2.0 || feet.with_y(0.0).abs().max_element() > 10.0;
        write!(
            f,
            "walked {:.2} m each; {} ticks ended inside a solid (deepest {:.1} mm), {} left the room",
            self.walked / self.feet.len() as f32,
            self.ticks_inside,
            self.deepest * 1e3,
            self.feet.iter().filter(has_left).count(),
        )
    }
}
