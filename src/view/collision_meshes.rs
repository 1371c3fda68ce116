//! Builds the meshes of a type's collision, grouped by the role that decides their colour on the page.

use std::collections::BTreeMap;

use bodyc_runtime::{Geometry, Part, Shape, Solid, Stance, Stops, Type};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::binary_response::{BinaryResponse, check_size};
use super::render_mesh::RenderMesh;
use crate::mesh::{GENERATED, base_name};

/// Each mesh costs the page a draw call or two, so a model with more parts than this has them merged by role.
const MAX_NAMED_PARTS: usize = 256;

/// What a mesh shows. `page/palette.js` gives each role its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DrawRole {
    /// The shape that a body moves as.
    Stance,
    /// A body's shape in a scene, where it shows through walls.
    Mover,
    /// A body's part whose damage multiplier is 1 or less.
    Hit,
    /// A body's part whose damage multiplier is above 1.
    Weak,
    /// A model's built-in solid or `_COL` hull.
    Solid,
    /// An immovable solid in a scene.
    Level,
    /// A solid with no type that stops bodies and not sight, such as an invisible wall.
    Clip,
    /// A prop or a projectile in a scene.
    Prop,
    /// A hull that was generated from the drawn mesh, outside a scene.
    Generated,
    /// `_WALK` triangles that the chosen body can stand on.
    Walkable,
    /// `_WALK` triangles that are too steep for the chosen body.
    Steep,
    /// A trigger, or whatever else bodies pass through.
    Passable,
    Liquid,
    Ladder,
    Portal,
    /// Geometry that is drawn but does not collide, such as the steps of stairs.
    Drawn,
}

#[derive(Default)]
pub struct CollisionMeshes {
    /// Keyed by role and by part name. The name is empty for a type's `shape`.
    meshes: BTreeMap<(DrawRole, String), RenderMesh>,
    /// The total size of the meshes, including any that were left out for exceeding the limit.
    bytes: usize,
}

impl CollisionMeshes {
    pub fn single(role: DrawRole, mesh: RenderMesh) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::default();
        pieces.add(role, "", mesh);
        pieces
    }

    /// The meshes of a built-in shape that stands on the origin.
    pub fn of_shape(role: DrawRole, shape: Shape) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::default();
        pieces.add_shape(role, "", shape, |mesh| mesh.moved([0.0, shape.height() / 2.0, 0.0]));
        pieces
    }

    pub fn of_stance(stance: &Stance<'_>) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::of_parts(stance);
        pieces.add(DrawRole::Stance, "", RenderMesh::standing(stance.shape()));
        pieces
    }

    pub fn of_parts(stance: &Stance<'_>) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::default();
        for part in stance.parts() {
            let role = if part.is_trigger() {
                DrawRole::Passable
            } else if part.damage() > 1.0 {
                DrawRole::Weak
            } else {
                DrawRole::Hit
            };
            pieces.add(role, part.name(), mesh_of(&part));
        }
        pieces
    }

    /// The meshes of a model. Whatever stops bodies gets the role `solid`, and `max_slope` decides which
    /// `_WALK` triangles are walkable.
    pub fn of_model(model: &Type<'_>, solid: DrawRole, max_slope: f32) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::default();
        let role = |stops: Stops| if stops.contains(Stops::BODIES) { solid } else { DrawRole::Passable };
        if let Some((shape, centre)) = model.shape().zip(model.shape_centre()) {
            pieces.add_shape(role(model.stops()), "", shape, |mesh| mesh.moved(centre));
        }
        let merges_parts = model.parts().len() > MAX_NAMED_PARTS;
        for part in model.parts() {
            if check_size(pieces.bytes).is_err() {
                break;
            }
            let name = if merges_parts { "" } else { part.name() };
            let role = role(part.stops());
            match part.solid() {
                Solid::Shape(shape) => {
                    pieces.add_shape(role, name, shape, |mesh| mesh.placed(part.centre(), part.rotation()));
                }
                Solid::Walk(geometry) if role == solid => pieces.add_walk(name, geometry, max_slope),
                Solid::Hull(_) if role == DrawRole::Solid && part.name() == GENERATED => {
                    pieces.add(DrawRole::Generated, name, mesh_of(&part));
                }
                _ => pieces.add(role, name, mesh_of(&part)),
            }
        }
        pieces
    }

    /// The mesh of a piece of a level's own collision.
    pub fn of_collision(part: Part<'_>, role: DrawRole, max_slope: f32) -> CollisionMeshes {
        let mut pieces = CollisionMeshes::default();
        match part.solid() {
            Solid::Walk(geometry) if role == DrawRole::Level => pieces.add_walk("", geometry, max_slope),
            _ => pieces.add(role, "", mesh_of(&part)),
        }
        pieces
    }

    fn add(&mut self, role: DrawRole, name: &str, mesh: RenderMesh) {
        self.bytes += mesh.bytes();
        if check_size(self.bytes).is_ok() {
            self.meshes.entry((role, name.to_owned())).or_default().append(mesh);
        }
    }

    fn add_shape(
        &mut self,
        role: DrawRole,
        name: &str,
        shape: Shape,
        place: impl Fn(RenderMesh) -> RenderMesh,
    ) {
        self.add(role, name, place(RenderMesh::of(shape)));
        if let Some(steps) = RenderMesh::steps(shape) {
            self.add(DrawRole::Drawn, name, place(steps));
        }
    }

    fn add_walk(&mut self, name: &str, geometry: Geometry<'_>, max_slope: f32) {
        let whole = RenderMesh { points: geometry.points().collect(), ..RenderMesh::default() };
        // Walk triangles block from both sides, so whichever side faces up is the ground.
        let least_up = bodyc_sim::least_up(max_slope.into());
        let (walkable, steep): (Vec<_>, Vec<_>) =
            geometry.triangles().partition(|&triangle| whole.normal(triangle).0[1].abs() >= least_up);
        for (role, triangles) in [(DrawRole::Walkable, walkable), (DrawRole::Steep, steep)] {
            if !triangles.is_empty() {
                self.add(role, name, RenderMesh::faceted(whole.points.clone(), triangles));
            }
        }
    }

    pub fn encode(self, response: &mut BinaryResponse) -> Result<Json, String> {
        check_size(self.bytes)?;
        let piece = |((role, name), mesh): ((DrawRole, String), RenderMesh)| {
            Ok(json!({ "role": role, "name": base_name(&name), "part": name, "mesh": response.add(&mesh)? }))
        };
        self.meshes.into_iter().map(piece).collect()
    }
}

#[deny(clippy::wildcard_enum_match_arm, reason = "a new kind of solid needs a mesh of its own")]
fn mesh_of(part: &Part<'_>) -> RenderMesh {
    match part.solid() {
        Solid::Shape(shape) => RenderMesh::of(shape).placed(part.centre(), part.rotation()),
        Solid::Hull(geometry) | Solid::Walk(geometry) => {
            RenderMesh::faceted(geometry.points().collect(), geometry.triangles().collect())
        }
        _ => RenderMesh::default(),
    }
}
