//! Reads the colliders that glTF's physics extensions attach to nodes.
//!
//! `KHR_physics_rigid_bodies` names a shape of `KHR_implicit_shapes`, a mesh, or a node. `OMI_physics_body`
//! names a shape of `OMI_physics_shape`, which may be a mesh. Motion, joints and materials are not read.

use std::sync::Arc;

use serde::Deserialize;

use super::collider_sources::{ColliderSource, ModelBudgets, ShapeFit};
use super::data::MeshReader;
use super::errors::{Result, bad_model, damaged, quoted};
use super::file::{Document, Table};
use super::math::{Transform, Vector};
use super::model::ColliderKind;
use super::node_tree::NodeTree;
use super::primitive_shapes::ImplicitShape;
use super::triangle_soup::TriangleSoup;

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeEntry {
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    #[serde(rename = "KHR_physics_rigid_bodies")]
    khronos: PhysicsBody,
    #[serde(rename = "OMI_physics_body")]
    omi: PhysicsBody,
    /// Early exporters name the shape on the node itself.
    #[serde(rename = "OMI_physics_shape")]
    omi_shape: Option<Attachment>,
}

#[derive(Default, Deserialize)]
struct PhysicsBody {
    collider: Option<Attachment>,
    trigger: Option<Attachment>,
}

#[derive(Deserialize)]
struct Attachment {
    geometry: Option<Geometry>,
    /// OMI writes -1 for a body whose shapes are all on its children.
    shape: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Geometry {
    shape: Option<u32>,
    mesh: Option<u32>,
    node: Option<u32>,
    convex_hull: bool,
}

#[derive(Deserialize)]
struct ShapeEntry {
    r#type: String,
    #[serde(flatten)]
    details: serde_json::Map<String, serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sizes {
    size: Option<[f64; 3]>,
    radius: Option<f64>,
    radius_top: Option<f64>,
    radius_bottom: Option<f64>,
    height: Option<f64>,
    size_x: Option<f64>,
    size_z: Option<f64>,
    mesh: Option<u32>,
}

enum PhysicsShape {
    Implicit(ImplicitShape),
    Plane([f64; 2]),
    Mesh(u32, ColliderKind),
    Node(u32, ColliderKind),
}

/// One part for each collider and each trigger in the scene.
pub(super) fn parts<'a>(
    document: &Document,
    scene: &'a NodeTree,
    meshes: &mut MeshReader,
    budgets: &ModelBudgets,
) -> Result<Vec<ColliderSource<'a>>> {
    let mut parts = Vec::new();
    for node in scene.members() {
        let name = Some(scene.name(node)).filter(|name| !name.is_empty()).unwrap_or("physics");
        let mut read = || {
            let Extensions { khronos, omi, omi_shape } =
                document.peek::<NodeEntry>(Table::Nodes, node)?.extensions;
            let attachments = [
                (khronos.collider, Table::ImplicitShapes, false),
                (khronos.trigger, Table::ImplicitShapes, true),
                (omi.collider.or(omi_shape), Table::OmiShapes, false),
                (omi.trigger, Table::OmiShapes, true),
            ];
            for (attachment, table, is_trigger) in attachments {
                let Some(attachment) = attachment else { continue };
                let Some(shape) = attachment.shape(document, table)? else { continue };
                let world = scene.world(document, node)?;
                // A node that is scaled to nothing has its shape switched off.
                if world.axes() != [Vector::ZERO; 3] {
                    let part = place(shape, world, document, scene, meshes, budgets)?;
                    parts.push(ColliderSource { name, node, is_trigger, ..part });
                }
            }
            Ok(())
        };
        read().map_err(|fault: super::Finding| fault.in_node(name))?;
    }
    Ok(parts)
}

impl Attachment {
    /// Returns `None` if the attachment has no shape of its own, like a trigger that is made of other nodes.
    fn shape(self, document: &Document, table: Table) -> Result<Option<PhysicsShape>> {
        let Geometry { shape, mesh, node, convex_hull } = self.geometry.unwrap_or_default();
        let kind = if convex_hull { ColliderKind::Hull } else { ColliderKind::Walk };
        match shape.or(self.shape.and_then(|index| u32::try_from(index).ok())) {
            Some(index) => document.peek::<ShapeEntry>(table, index)?.shape(table).map(Some),
            None => Ok(mesh
                .map(|index| PhysicsShape::Mesh(index, kind))
                .or(node.map(|index| PhysicsShape::Node(index, kind)))),
        }
    }
}

impl ShapeEntry {
    fn shape(&self, table: Table) -> Result<PhysicsShape> {
        let kind = self.r#type.as_str();
        let is_omi = table == Table::OmiShapes;
        let sizes = self.details.get(kind).map_or(Ok(Sizes::default()), Sizes::deserialize);
        let sizes = sizes.map_err(|_| damaged(format!("its {} shape is malformed", quoted(kind))))?;
        let radius = sizes.radius.unwrap_or(if is_omi || kind == "sphere" { 0.5 } else { 0.25 });
        let radii = [sizes.radius_bottom, sizes.radius_top].map(|given| given.unwrap_or(radius));
        let height = |usual_in_omi: f64| sizes.height.unwrap_or(if is_omi { usual_in_omi } else { 0.5 });

        let mut lengths = [sizes.height, sizes.size_x, sizes.size_z].into_iter().flatten().chain(radii);
        if lengths.any(|length| length < 0.0)
            || sizes.size.is_some_and(|size| size.iter().any(|&length| length < 0.0))
        {
            return Err(damaged(format!("its {} shape has a negative size", quoted(kind))));
        }
        let mesh = || sizes.mesh.ok_or_else(|| damaged(format!("its {} shape names no mesh", quoted(kind))));
        let implicit = match kind {
            "box" => ImplicitShape::Box { size: sizes.size.unwrap_or([1.0; 3]) },
            "sphere" => ImplicitShape::Capsule { length: 0.0, radii: [radius; 2] },
            // OMI's capsule once had a single `radius`, and its height was then from tip to tip.
            "capsule" if is_omi && sizes.radius.is_some() => {
                ImplicitShape::Capsule { length: (height(2.0) - 2.0 * radius).max(0.0), radii }
            }
            "capsule" => ImplicitShape::Capsule { length: height(1.0), radii },
            "cylinder" => ImplicitShape::Cylinder { length: height(2.0), radii },
            "convex" | "hull" => return Ok(PhysicsShape::Mesh(mesh()?, ColliderKind::Hull)),
            "trimesh" | "mesh" => return Ok(PhysicsShape::Mesh(mesh()?, ColliderKind::Walk)),
            "plane" => {
                let endless = || bad_model("its plane has no end", "give the plane a size, or use a box");
                return Ok(PhysicsShape::Plane(sizes.size_x.zip(sizes.size_z).ok_or_else(endless)?.into()));
            }
            _ => {
                let help = "use a box, a sphere, a capsule, a cylinder or a mesh";
                return Err(bad_model(format!("its shape is of the unknown type {}", quoted(kind)), help));
            }
        };
        Ok(PhysicsShape::Implicit(implicit))
    }
}

/// The part that `shape` makes on a node whose transform is `world`.
fn place(
    shape: PhysicsShape,
    world: Transform,
    document: &Document,
    scene: &NodeTree,
    meshes: &mut MeshReader,
    budgets: &ModelBudgets,
) -> Result<ColliderSource<'static>> {
    let alone = |soup: TriangleSoup| vec![(Arc::new(soup), world)];
    let (kind, pieces, fit) = match shape {
        PhysicsShape::Implicit(implicit) => {
            let fit = implicit.placed(&world).map_or(ShapeFit::None, ShapeFit::Known);
            (ColliderKind::Hull, alone(TriangleSoup::new(implicit.points(), Vec::new())), fit)
        }
        PhysicsShape::Plane([width, depth]) => {
            let corner = |[x, z]: [f64; 2]| Vector([x * width, 0.0, z * depth]);
            let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]].map(corner);
            (
                ColliderKind::Walk,
                alone(TriangleSoup::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]])),
                ShapeFit::None,
            )
        }
        PhysicsShape::Mesh(mesh, kind) => {
            (kind, vec![(meshes.read_mesh(scene, mesh)?, world)], ShapeFit::None)
        }
        PhysicsShape::Node(source, kind) => {
            // The source's own place is ignored: its meshes go where the collider's node is.
            let from_world = scene.world(document, source)?.inverse();
            let from_world =
                from_world.ok_or_else(|| damaged("the node that gives its mesh is scaled to zero"))?;
            let nodes = scene.with_descendants(vec![source]);
            document.data_bytes.add_each(nodes.len(), size_of::<Transform>())?;
            let mut pieces = Vec::new();
            for node in nodes.into_iter().filter(|&node| scene.has_mesh(node)) {
                let used = meshes.read(scene, node)?;
                budgets.triangles.add_each(used.count() - 1, used.soup.size().max(1))?;
                for place in used.places() {
                    pieces.push((Arc::clone(&used.soup), world * from_world * place?));
                }
            }
            (kind, pieces, ShapeFit::None)
        }
    };
    budgets.parts.add(1)?;
    pieces.iter().try_for_each(|(soup, _)| budgets.triangles.add(soup.size()))?;
    Ok(ColliderSource { name: "", node: 0, kind, pieces, fit, is_trigger: false, bone: None })
}
