//! A running scene as things to draw. Only what has changed since the last time is given.

use bodyc_runtime::{Id, Shape, Stops};
use bodyc_sim::{BodyView, Form, Kind, Rotation, SolidView, Thing, Vec3};
use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::figure::drawn;
use super::parcel::Parcel;
use super::pieces::{Pieces, Role};
use super::shapes::Mesh;
use crate::language::scene::{Scene, Stated, VolumeKind};
use crate::language::types::Stop;
use crate::scene::{self, Run};

/// A projectile may be a point, and has to be seen.
const LEAST_RADIUS: f64 = 0.04;

/// By the number of its handle, as text, since JavaScript's numbers are too short. `None` has gone.
pub type Change = (String, Option<Actor>);

#[derive(Clone, PartialEq, Serialize)]
pub struct Actor {
    name: String,
    at: [f64; 3],
    guises: Vec<Guise>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Box<Doing>>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Guise {
    look: usize,
    rotation: [f32; 4],
    scale: f32,
}

#[derive(Clone, PartialEq, Serialize)]
struct Doing {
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
    hook: Option<[f64; 3]>,
}

/// Things with the same key share their meshes.
#[derive(PartialEq, Eq, Hash)]
enum LookKey {
    /// A solid or volume that the scene itself describes.
    Written(Thing),
    Model(Id, Role),
    /// Its kind, and the bits of its size.
    Shape(&'static str, [u32; 3]),
    /// Of a type in a stance.
    Parts(Id, Id),
    Ball,
}

/// It holds meshes from one pack, so a reload needs a new one.
pub struct Troupe {
    /// That of the body for which `_WALK` triangles are coloured.
    pub max_slope: f32,
    numbers: HashMap<LookKey, usize>,
    /// The looks that the page has yet to be given, and their meshes.
    fresh: (Vec<Json>, Parcel),
    known: HashMap<Thing, Actor>,
}

impl Troupe {
    pub fn new(max_slope: f32) -> Troupe {
        Troupe {
            max_slope,
            numbers: HashMap::default(),
            fresh: Default::default(),
            known: HashMap::default(),
        }
    }

    /// With each thing this `fraction` of the way through its last tick.
    pub fn changes(&mut self, run: &Run, fraction: f64) -> Result<Vec<Change>, String> {
        let (mut gone, mut changes) = (std::mem::take(&mut self.known), Vec::new());
        for thing in run.now.stage.simulation.things() {
            let Some(actor) = self.actor(thing, run, fraction)? else { continue };
            if gone.remove(&thing).as_ref() != Some(&actor) {
                changes.push((id(thing), Some(actor.clone())));
            }
            self.known.insert(thing, actor);
        }
        changes.extend(gone.into_keys().map(|thing| (id(thing), None)));
        Ok(changes)
    }

    /// The looks that have been numbered since the last call, and the parcel that holds their meshes.
    pub fn take_looks(&mut self) -> (Vec<Json>, Parcel) {
        std::mem::take(&mut self.fresh)
    }

    fn actor(&mut self, thing: Thing, run: &Run, fraction: f64) -> Result<Option<Actor>, String> {
        let (simulation, mut name) = (&run.now.stage.simulation, run.now.stage.name(thing));
        let mut doing = None;
        let (at, guises) = if let Ok(body) = simulation.body(thing) {
            if !body.is_active() {
                return Ok(None);
            }
            name = if name.is_empty() { body.wears().name() } else { name };
            doing = Some(Box::new(Doing::of(&body, run)));
            (body.position_at(fraction), self.body(&body)?)
        } else if let Ok(solid) = simulation.solid(thing) {
            if !solid.is_active() {
                return Ok(None);
            }
            let look = self.solid(thing, &solid, name, &run.now.scene)?;
            (solid.position_at(fraction), vec![Guise::new(look, solid.pose().rotation, solid.scale())])
        } else if let Ok(shot) = simulation.projectile(thing) {
            let look = self.look(LookKey::Ball, || {
                Pieces::single(Role::Prop, Mesh::of(Shape::Sphere { radius: 1.0 })).into()
            })?;
            (shot.position, vec![Guise::new(look, Rotation::NONE, shot.radius.max(LEAST_RADIUS))])
        } else {
            let look = self.look(LookKey::Written(thing), || volume(name, &run.now.scene).into())?;
            (Vec3::ZERO, vec![Guise::new(look, Rotation::NONE, 1.0)])
        };
        Ok(Some(Actor { name: name.to_owned(), at: rounded(at), guises, body: doing }))
    }

    /// Its shape can lag behind what it wears, and need not turn with its parts, so they are two guises.
    fn body(&mut self, body: &BodyView<'_>) -> Result<Vec<Guise>, String> {
        let (shape, wears, turn) = (body.shape(), body.wears(), body.pose().rotation);
        let key = LookKey::Shape(shape.kind(), shape.size().map(f32::to_bits));
        let outer = self.look(key, || Pieces::single(Role::Mover, Mesh::standing(shape)).into())?;
        let outer_turn = if let Form::Box { pose, .. } = body.convex().form() { pose.rotation } else { turn };

        let stance = wears.stance(body.stance());
        let inner = self.look(LookKey::Parts(wears.id(), stance.id()), || Look {
            pieces: Pieces::of_parts(&stance),
            drawn: drawn(&wears),
        })?;
        // While it waits for room, the simulation keeps its parts within its height.
        let scale = body.scale().min(f64::from(shape.height() / stance.shape().height()));
        Ok(vec![Guise::new(outer, outer_turn, 1.0), Guise::new(inner, turn, scale)])
    }

    fn solid(
        &mut self,
        thing: Thing,
        solid: &SolidView<'_>,
        name: &str,
        scene: &Scene,
    ) -> Result<usize, String> {
        let Some(model) = solid.model() else {
            return self.look(LookKey::Written(thing), || plain_solid(name, scene).into());
        };
        let (role, max_slope) =
            (if thing.kind() == Kind::Prop { Role::Prop } else { Role::Level }, self.max_slope);
        self.look(LookKey::Model(model.id(), role), || Look {
            pieces: Pieces::of_model(&model, role, max_slope),
            drawn: drawn(&model),
        })
    }

    fn look(&mut self, key: LookKey, make: impl FnOnce() -> Look) -> Result<usize, String> {
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        let (Look { pieces, drawn }, (looks, parcel), number) = (make(), &mut self.fresh, self.numbers.len());
        looks.push(json!({ "pieces": pieces.pack(parcel)?, "drawn": drawn }));
        self.numbers.insert(key, number);
        Ok(number)
    }
}

struct Look {
    pieces: Pieces,
    drawn: Json,
}

impl From<Pieces> for Look {
    fn from(pieces: Pieces) -> Look {
        Look { pieces, drawn: Json::Null }
    }
}

impl Guise {
    fn new(look: usize, rotation: Rotation, scale: f64) -> Guise {
        Guise { look, rotation: rotation.to_quaternion().map(|it| it as f32), scale: scale as f32 }
    }
}

impl Doing {
    fn of(body: &BodyView<'_>, run: &Run) -> Doing {
        let (stage, wears) = (&run.now.stage, body.wears().name());
        Doing {
            own: stage.simulation.pack().get(body.own_type()).map_or(wears, |own| own.name()).to_owned(),
            wears: wears.to_owned(),
            statuses: stage.status_names(body).into_iter().map(str::to_owned).collect(),
            stance: stage.stance_name(body).to_owned(),
            mode: body.mode().name(),
            height: body.shape().height(),
            health: body.health() as f32,
            velocity: rounded(body.velocity()).map(|it| it as f32),
            is_waiting: body.is_waiting(),
            ground: body.ground().map(|ground| run.now.piece(ground.thing, ground.part)),
            stopped: run.now.what_stops(body),
            hook: body.hook().map(|hook| rounded(hook.position)),
        }
    }
}

pub fn id(thing: Thing) -> String {
    thing.to_bits().to_string()
}

/// To a tenth of a millimetre, so that what is at rest does not count as changing.
pub fn rounded(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|it| (it * 1e4).round() / 1e4)
}

fn named<'a, T>(name: &str, all: &'a [Stated<T>]) -> Option<&'a T> {
    all.binary_search_by(|it| it.name.as_str().cmp(name)).ok().map(|at| &*all[at])
}

fn plain_solid(name: &str, scene: &Scene) -> Pieces {
    let Some(solid) = named(name, &scene.solids) else { return Pieces::default() };
    let stops_bodies = solid.stops.as_deref().is_none_or(|stops| Stop::set(stops).contains(Stops::BODIES));
    let role = if stops_bodies { Role::Level } else { Role::Passable };
    match solid.shape.as_ref().map(scene::shape) {
        Some(shape) => Pieces::of_shape(role, shape),
        None => {
            Pieces::single(role, Mesh::between(solid.min.unwrap_or_default(), solid.max.unwrap_or_default()))
        }
    }
}

fn volume(name: &str, scene: &Scene) -> Pieces {
    let Some(volume) = named(name, &scene.volumes) else { return Pieces::default() };
    let role = match volume.kind {
        VolumeKind::Liquid => Role::Liquid,
        VolumeKind::Ladder => Role::Ladder,
        VolumeKind::Portal => Role::Portal,
        VolumeKind::Trigger => Role::Passable,
    };
    Pieces::single(role, Mesh::between(volume.min, volume.max))
}
