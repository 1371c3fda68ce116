//! Turns a running scene into things for the page to draw, and sends only what has changed since the last
//! frame.

use bodyc_runtime::blueprint::Setting;
use bodyc_runtime::{Id, Level, PlacedKind, Shape, Stops};
use bodyc_sim::{BodyView, Bounds, Form, Kind, Pose, Rotation, SolidView, Thing, Vec3};
use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::binary_response::BinaryResponse;
use super::collision_meshes::{CollisionMeshes, DrawRole};
use super::render_mesh::RenderMesh;
use super::type_preview::drawn;
use crate::diagnostic::{TypeValue, plain_text};
use crate::scene::{self, Adviser, Run, SceneObject};

/// A projectile may be a point, so it is drawn with at least this radius.
const MIN_PROJECTILE_RADIUS: f64 = 0.04;

/// A thing's id and its new state, which is `None` if the thing has gone. The id is the handle's bits as
/// text, since a JavaScript number cannot hold 64 bits.
pub type Change = (String, Option<RenderObject>);

/// One thing in the scene, as the page draws it.
#[derive(Clone, PartialEq, Serialize)]
pub struct RenderObject {
    name: String,
    at: [f64; 3],
    #[serde(rename = "guises")]
    appearances: Vec<Appearance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Box<BodyState>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_marker: bool,
}

/// One group of meshes, placed at a thing's position.
#[derive(Clone, PartialEq, Serialize)]
struct Appearance {
    /// The index of the mesh group, counted in the order in which the groups were sent.
    #[serde(rename = "look")]
    mesh_group: usize,
    rotation: [f32; 4],
    scale: f32,
}

/// What the page's readout shows of a body.
#[derive(Clone, PartialEq, Serialize)]
struct BodyState {
    own: String,
    wears: String,
    statuses: Vec<String>,
    stance: String,
    mode: &'static str,
    height: f32,
    health: f32,
    velocity: [f32; 3],
    is_waiting: bool,
    ground: Option<String>,
    stopped: Option<String>,
    /// The value that would let it pass what stopped it, and where that is set.
    help: Option<String>,
    hook: Option<[f64; 3]>,
    rope: &'static str,
    /// The seconds that it has left, and the most that it can have.
    breath: [f32; 2],
    /// The same for sprinting, if its type sprints.
    stamina: Option<[f32; 2]>,
    is_stuck: bool,
    is_pinned: bool,
}

/// Things with the same key share their meshes.
#[derive(PartialEq, Eq, Hash)]
enum MeshGroupKey {
    /// A solid or volume that the scene itself describes.
    SceneObject(Thing),
    Model(Id, DrawRole),
    /// A body's shape, by its kind and the bits of its size.
    Shape(&'static str, [u32; 3]),
    /// The hit parts of a type in a stance.
    Parts(Id, Id),
    Projectile,
    Marker,
    Layout,
}

/// Tracks what a page has been sent of one scene. Its meshes come from one pack, so a reload needs a new one.
pub struct SceneRenderState {
    /// The slope limit that decides which `_WALK` triangles are coloured as walkable.
    pub max_slope: f32,
    group_indices: HashMap<MeshGroupKey, usize>,
    /// The mesh groups that have not been sent yet, and the response that holds their meshes.
    unsent: (Vec<Json>, BinaryResponse),
    last_sent: HashMap<Thing, RenderObject>,
    has_sent_scenery: bool,
    advice: HashMap<TypeValue, Option<String>>,
}

impl SceneRenderState {
    pub fn new(max_slope: f32) -> SceneRenderState {
        SceneRenderState {
            max_slope,
            group_indices: HashMap::default(),
            unsent: Default::default(),
            last_sent: HashMap::default(),
            has_sent_scenery: false,
            advice: HashMap::default(),
        }
    }

    /// Returns what has changed since the last call. Positions are interpolated `fraction` of the way through
    /// the last tick. With an `adviser`, each blocked body says which value to change.
    pub fn changes(
        &mut self,
        run: &Run,
        fraction: f64,
        adviser: Option<&Adviser<'_>>,
    ) -> Result<Vec<Change>, String> {
        let mut gone = std::mem::take(&mut self.last_sent);
        let mut changes =
            if std::mem::replace(&mut self.has_sent_scenery, true) { Vec::new() } else { self.scenery(run)? };
        for thing in run.now.instance.simulation.things() {
            let Some(render_object) = self.render_object(thing, run, fraction, adviser)? else { continue };
            if gone.remove(&thing).as_ref() != Some(&render_object) {
                changes.push((id(thing), Some(render_object.clone())));
            }
            self.last_sent.insert(thing, render_object);
        }
        changes.extend(gone.into_keys().map(|thing| (id(thing), None)));
        Ok(changes)
    }

    /// Takes the mesh groups that are new since the last call, and the response that holds their meshes.
    pub fn take_new_mesh_groups(&mut self) -> (Vec<Json>, BinaryResponse) {
        std::mem::take(&mut self.unsent)
    }

    /// What is drawn but is no thing of the simulation: the markers, and whatever the level's layout only draws.
    fn scenery(&mut self, run: &Run) -> Result<Vec<Change>, String> {
        let scene = &run.now.scene;
        let pack = run.now.instance.simulation.pack();
        let level = scene.level.as_deref().and_then(|name| pack.level(name).ok());
        let of_level = level
            .iter()
            .flat_map(Level::markers)
            .map(|marker| (marker.name, marker.position, marker.yaw, marker.radius));
        let own =
            scene.markers.iter().map(|marker| (marker.name.as_str(), marker.at, marker.yaw, marker.radius));
        let mut changes = Vec::new();
        for (name, at, yaw, radius) in of_level.chain(own) {
            let mesh_group = self.mesh_group(MeshGroupKey::Marker, || marker_meshes().into())?;
            let appearances = vec![Appearance::new(mesh_group, Rotation::from_yaw(yaw), radius)];
            let object = RenderObject { name: name.to_owned(), at, appearances, body: None, is_marker: true };
            changes.push((format!("marker {name}"), Some(object)));
        }
        if let Some(layout) = level.and_then(|level| level.layout()) {
            let drawn = json!({ "model": layout.path(), "scale": 1 });
            let mesh_group = self.mesh_group(MeshGroupKey::Layout, || MeshGroup {
                pieces: CollisionMeshes::default(),
                drawn,
            })?;
            let appearances = vec![Appearance::new(mesh_group, Rotation::NONE, 1.0)];
            let object =
                RenderObject { name: String::new(), at: [0.0; 3], appearances, body: None, is_marker: false };
            changes.push(("layout".to_owned(), Some(object)));
        }
        Ok(changes)
    }

    fn render_object(
        &mut self,
        thing: Thing,
        run: &Run,
        fraction: f64,
        adviser: Option<&Adviser<'_>>,
    ) -> Result<Option<RenderObject>, String> {
        let simulation = &run.now.instance.simulation;
        let mut name = run.now.instance.name(thing);
        let mut body_state = None;
        let (at, appearances) = if let Ok(body) = simulation.body(thing) {
            if !body.is_active() {
                return Ok(None);
            }
            name = if name.is_empty() { body.wears().name() } else { name };
            let (stopped, value) = run.now.describe_current_blockage(thing).unzip();
            let help = value.flatten().zip(adviser).and_then(|(value, adviser)| {
                self.advice
                    .entry(value)
                    .or_insert_with_key(|value| adviser.advise(value))
                    .as_deref()
                    .map(plain_text)
            });
            body_state = Some(Box::new(BodyState { stopped, help, ..BodyState::of(&body, run) }));
            (body.position_at(fraction), self.body(&body)?)
        } else if let Ok(solid) = simulation.solid(thing) {
            if !solid.is_active() {
                return Ok(None);
            }
            let mesh_group = self.solid(thing, &solid, run)?;
            let pose = solid.pose_at(fraction);
            (pose.position, vec![Appearance::new(mesh_group, pose.rotation, solid.scale())])
        } else if let Ok(shot) = simulation.projectile(thing) {
            let mesh_group = self.mesh_group(MeshGroupKey::Projectile, || {
                CollisionMeshes::single(DrawRole::Prop, RenderMesh::of(Shape::Sphere { radius: 1.0 })).into()
            })?;
            (
                shot.position,
                vec![Appearance::new(mesh_group, Rotation::NONE, shot.radius.max(MIN_PROJECTILE_RADIUS))],
            )
        } else {
            let mesh_group =
                self.mesh_group(MeshGroupKey::SceneObject(thing), || plain_meshes(thing, run, 0.0).into())?;
            let turn = run.now.instance.object(thing).map(SceneObject::turn);
            let Pose { position, rotation } = turn.unwrap_or_default();
            (position, vec![Appearance::new(mesh_group, rotation, 1.0)])
        };
        Ok(Some(RenderObject {
            name: name.to_owned(),
            at: rounded(at),
            appearances,
            body: body_state,
            is_marker: false,
        }))
    }

    /// A body has two appearances, its shape and its parts, because the shape can lag behind the worn type
    /// and need not rotate with the parts.
    fn body(&mut self, body: &BodyView<'_>) -> Result<Vec<Appearance>, String> {
        let shape = body.shape();
        let wears = body.wears();
        let rotation = body.pose().rotation;
        let key = MeshGroupKey::Shape(shape.kind(), shape.size().map(f32::to_bits));
        let shape_group = self.mesh_group(key, || {
            CollisionMeshes::single(DrawRole::Mover, RenderMesh::standing(shape)).into()
        })?;
        let shape_rotation =
            if let Form::Box { pose, .. } = body.convex().form() { pose.rotation } else { rotation };

        let stance = wears.stance(body.stance());
        let parts_group = self.mesh_group(MeshGroupKey::Parts(wears.id(), stance.id()), || MeshGroup {
            pieces: CollisionMeshes::of_parts(&stance),
            drawn: drawn(&wears),
        })?;
        // While a body waits for room to grow, the simulation keeps its parts within its current height.
        let scale = body.scale().min(f64::from(shape.height() / stance.shape().height()));
        Ok(vec![
            Appearance::new(shape_group, shape_rotation, 1.0),
            Appearance::new(parts_group, rotation, scale),
        ])
    }

    fn solid(&mut self, thing: Thing, solid: &SolidView<'_>, run: &Run) -> Result<usize, String> {
        let max_slope = self.max_slope;
        let Some(model) = solid.model() else {
            return self
                .mesh_group(MeshGroupKey::SceneObject(thing), || plain_meshes(thing, run, max_slope).into());
        };
        let role = if thing.kind() == Kind::Prop { DrawRole::Prop } else { DrawRole::Level };
        self.mesh_group(MeshGroupKey::Model(model.id(), role), || MeshGroup {
            pieces: CollisionMeshes::of_model(&model, role, max_slope),
            drawn: drawn(&model),
        })
    }

    /// Returns the index of the mesh group for `key`. The first call for a key builds the group with `make`.
    fn mesh_group(&mut self, key: MeshGroupKey, make: impl FnOnce() -> MeshGroup) -> Result<usize, String> {
        if let Some(&index) = self.group_indices.get(&key) {
            return Ok(index);
        }
        let MeshGroup { pieces, drawn } = make();
        let (mesh_groups, response) = &mut self.unsent;
        let index = self.group_indices.len();
        mesh_groups.push(json!({ "pieces": pieces.encode(response)?, "drawn": drawn }));
        self.group_indices.insert(key, index);
        Ok(index)
    }
}

struct MeshGroup {
    pieces: CollisionMeshes,
    drawn: Json,
}

impl From<CollisionMeshes> for MeshGroup {
    fn from(pieces: CollisionMeshes) -> MeshGroup {
        MeshGroup { pieces, drawn: Json::Null }
    }
}

impl Appearance {
    fn new(mesh_group: usize, rotation: Rotation, scale: f64) -> Appearance {
        Appearance {
            mesh_group,
            rotation: rotation.to_quaternion().map(|component| component as f32),
            scale: scale as f32,
        }
    }
}

impl BodyState {
    fn of(body: &BodyView<'_>, run: &Run) -> BodyState {
        let instance = &run.now.instance;
        let wears = body.wears().name();
        let movement = body.wears().movement();
        // Whole tenths keep a body that only holds its breath from changing on every tick.
        let seconds = |left: f64| scene::rounded(left, 1) as f32;
        BodyState {
            own: instance.simulation.pack().get(body.own_type()).map_or(wears, |own| own.name()).to_owned(),
            wears: wears.to_owned(),
            statuses: instance.status_names(body).into_iter().map(str::to_owned).collect(),
            stance: instance.stance_name(body).to_owned(),
            mode: body.mode().name(),
            height: body.shape().height(),
            health: body.health() as f32,
            velocity: rounded(body.velocity()).map(|component| component as f32),
            is_waiting: body.is_waiting(),
            ground: body.ground().map(|ground| run.now.describe_surface(&ground)),
            stopped: None,
            help: None,
            rope: scene::rope(body),
            breath: [seconds(body.breath()), body.wears().breath()],
            stamina: movement.sprint.then(|| [seconds(body.stamina()), movement.stamina]),
            is_stuck: body.is_stuck(),
            is_pinned: body.is_pinned(),
            hook: body.hook().map(|hook| rounded(hook.position)),
        }
    }
}

pub fn id(thing: Thing) -> String {
    thing.to_bits().to_string()
}

/// Rounds to a tenth of a millimetre, so that a thing at rest does not count as changing.
pub fn rounded(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|component| (component * 1e4).round() / 1e4)
}

/// A disc with a radius of 1, and a bar that points along +Z.
fn marker_meshes() -> CollisionMeshes {
    let mut mesh = RenderMesh::standing(Shape::Cylinder { height: 0.04, radius: 1.0 });
    mesh.append(RenderMesh::between([-0.05, 0.0, 0.0], [0.05, 0.08, 1.4]));
    CollisionMeshes::single(DrawRole::Passable, mesh)
}

/// The meshes of a solid that has no type, or of a volume.
fn plain_meshes(thing: Thing, run: &Run, max_slope: f32) -> CollisionMeshes {
    let instance = &run.now.instance;
    let Some(object) = instance.object(thing) else { return CollisionMeshes::default() };
    let blueprint = &object.blueprint;
    let stops = blueprint.number(Setting::Stops).map_or(Stops::ALL, |bits| Stops::from_bits(bits as u8));
    let role = match blueprint.kind {
        PlacedKind::Liquid => DrawRole::Liquid,
        PlacedKind::Ladder => DrawRole::Ladder,
        PlacedKind::Portal => DrawRole::Portal,
        PlacedKind::Trigger => DrawRole::Passable,
        _ if !stops.contains(Stops::BODIES) => DrawRole::Passable,
        _ if stops.contains(Stops::SIGHT) => DrawRole::Level,
        _ => DrawRole::Clip,
    };
    let collision = blueprint.collision.and_then(|[level, name]| {
        instance.simulation.pack().level(level).ok()?.placement(name).ok()?.collision()
    });
    match (collision, blueprint.shape(), object.bounds()) {
        (Some(part), ..) => CollisionMeshes::of_collision(part, role, max_slope),
        (None, Some(shape), _) => CollisionMeshes::of_shape(role, shape),
        (None, None, Some(Bounds { min, max })) => {
            CollisionMeshes::single(role, RenderMesh::between(min.to_array(), max.to_array()))
        }
        (None, None, None) => CollisionMeshes::default(),
    }
}
