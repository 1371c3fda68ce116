//! The fields of `[[event]]` and `[[query]]` tables, which act on a scene and question it while it runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_COORDINATE, MAX_SPEED, MAX_TICKS};
use crate::language::solids::Sizes;
use crate::language::types::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    /// It jumps once for each press, or on every landing with `movement.auto_hop`.
    Jump,
    /// It takes the stance `crouch`.
    Crouch,
    /// It runs faster while its stamina lasts, if its type has `movement.sprint`.
    Sprint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RopeAction {
    /// Shoots the hook the way that the body looks. A second shot lets go.
    Fire,
    /// Lets go, as a change of weapon does.
    Drop,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneEvent {
    /// The event applies after this tick, and before the next. Tick 0 is the start.
    #[serde(default)]
    #[schemars(range(max = MAX_TICKS))]
    pub tick: u32,
    /// The body or prop that the event happens to.
    #[schemars(extend("x-role" = "mover"))]
    pub body: Option<String>,
    /// In place of `body`: the solid or prop that the event happens to.
    #[schemars(extend("x-role" = "solid"))]
    pub solid: Option<String>,
    /// Switches the body or solid on or off. While switched off, it neither moves nor collides.
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub active: Option<bool>,
    /// Restarts the body here: at rest, with full health and no statuses. A dead body leaves its corpse
    /// behind.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["body"]))]
    pub respawn: Option<[f64; 3]>,
    /// Swaps the body to this type, as soon as there is room for the new shape.
    #[schemars(extend("x-role" = "spawned", "x-for" = ["body"]))]
    pub swap: Option<String>,
    /// `true` swaps the body back to the type that it was born with.
    #[serde(default)]
    #[schemars(extend("x-for" = ["body"]))]
    pub swap_back: bool,
    /// Statuses to take off the body.
    #[serde(default)]
    #[schemars(extend("x-role" = "status", "x-list" = "bare", "x-for" = ["body"]))]
    pub remove_status: Vec<String>,
    /// Statuses to put on the body. If the body already has a status, its `duration` starts again.
    #[serde(default)]
    #[schemars(extend("x-role" = "status", "x-list" = "bare", "x-for" = ["body"]))]
    pub add_status: Vec<String>,
    /// Keeps the body in this stance, whichever buttons are held, except while the body swims.
    #[schemars(extend("x-role" = "stance", "x-for" = ["body"]))]
    pub stance: Option<String>,
    /// `true` undoes `stance`.
    #[serde(default)]
    #[schemars(extend("x-for" = ["body"]))]
    pub clear_stance: bool,
    /// Moves the body or solid here at once. The point is for a body's feet, a solid's origin or a box's
    /// `min` corner.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE, "x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub teleport: Option<[f64; 3]>,
    /// If the body is waiting for room to change shape, `true` changes the shape now, even with no room.
    #[serde(default)]
    #[schemars(extend("x-for" = ["body"]))]
    pub force_resize: bool,
    /// The way that it faces, in degrees: 0 is +Z, and 90 is +X.
    #[schemars(extend("x-for" = ["body"]))]
    pub yaw: Option<f64>,
    /// How far up it looks, in degrees.
    #[schemars(range(min = -90, max = 90), extend("x-for" = ["body"]))]
    pub pitch: Option<f64>,
    /// The direction in which to move, on the world's axes, as a share of the body's top speed. `[0, 1]` is
    /// top speed along +Z, and larger numbers are no faster. The body keeps going until another event changes
    /// `move`.
    #[schemars(length(min = 2, max = 3), extend("x-most" = MAX_COORDINATE, "x-for" = ["body"]))]
    pub r#move: Option<Vec<f64>>,
    /// The buttons that the body holds down until another event changes `hold`. `[]` releases them all.
    #[schemars(extend("x-for" = ["body"]))]
    pub hold: Option<Vec<Button>>,
    /// Fires or drops the body's grapple rope.
    #[schemars(extend("x-for" = ["body"]))]
    pub rope: Option<RopeAction>,
    /// Whether the prop is held from now on. A held prop does not fall, and cannot be pushed.
    #[schemars(extend("x-for" = ["prop"]))]
    pub held: Option<bool>,
    /// Its new velocity, in m/s.
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub velocity: Option<[f64; 3]>,
    /// Its new spin, in degrees a second about X, Y and Z.
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["box", "shape", "model", "prop"]))]
    pub spin: Option<[f64; 3]>,
    /// The new velocity of the solid's surface, in m/s along the solid's own axes.
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["box", "shape", "model"]))]
    pub conveyor: Option<[f64; 3]>,
    /// A velocity to add to the current velocity, in m/s.
    #[schemars(extend("x-most" = MAX_SPEED, "x-for" = ["body", "prop"]))]
    pub push: Option<[f64; 3]>,
    /// Root motion: an extra distance for the body to move in the next tick, in metres.
    #[schemars(extend("x-most" = 50, "x-for" = ["body"]))]
    pub move_by: Option<[f64; 3]>,
    /// The health that the body loses.
    #[schemars(range(min = 0), extend("x-for" = ["body"]))]
    pub damage: Option<f64>,
    /// `true` takes it out of the scene for good.
    #[serde(default)]
    #[schemars(extend("x-for" = ["body", "box", "shape", "model", "prop"]))]
    pub remove: bool,
    /// An explosion.
    #[schemars(extend("x-for" = ["world"]))]
    pub blast: Option<PlacedExplosion>,
    /// A shot that takes time to arrive, and lasts ten seconds.
    #[schemars(extend("x-for" = ["world"]))]
    pub projectile: Option<ProjectileLaunch>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Explosion {
    /// How far the blast reaches, in metres. The blast weakens evenly from its centre, and has no effect at
    /// this distance.
    #[schemars(extend("exclusiveMinimum" = 0, "maximum" = MAX_COORDINATE))]
    pub radius: f64,
    /// The damage at the centre of the blast.
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub damage: f64,
    /// The speed of the knock-back at the centre of the blast, in m/s.
    #[serde(default)]
    #[schemars(range(min = 0, max = MAX_SPEED))]
    pub push: f64,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PlacedExplosion {
    /// The centre of the blast, in metres.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub at: [f64; 3],
    #[serde(flatten)]
    pub explosion: Explosion,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ProjectileLaunch {
    /// Where it starts, in metres.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub from: [f64; 3],
    /// The projectile's velocity at the start, in m/s.
    #[schemars(extend("x-most" = MAX_SPEED))]
    pub velocity: [f64; 3],
    /// The projectile's radius, in metres. With no `radius` and no `model`, the projectile is a point.
    #[schemars(range(min = 0, max = 1000))]
    pub radius: Option<f64>,
    /// In place of `radius`: a model type, which sets the projectile's size and whether the projectile falls.
    #[schemars(extend("x-role" = "placed"))]
    pub model: Option<String>,
    /// The damage of a direct hit on a body. The `damage` of the part that is hit multiplies this.
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub damage: f64,
    /// The body that fired the projectile. The projectile passes through this body.
    #[schemars(extend("x-role" = "body"))]
    pub owner: Option<String>,
    /// An explosion where it hits.
    pub blast: Option<Explosion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum QueryKind {
    /// What a bullet would hit: solids that stop `shots`, and the parts of bodies and corpses.
    Shot,
    /// What blocks a line of sight: solids and bodies that stop `sight`.
    Sight,
    /// What gives cover from an explosion: solids that stop `blasts`.
    Blast,
    /// What a thin probe finds: solids that stop `bodies`.
    Line,
    /// What `shape` runs into as its centre goes from `from` to `to`.
    Cast,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SceneQuery {
    /// The name by which expectations and the trace refer to the query. A query at another tick may have the
    /// same name.
    #[schemars(extend("x-role" = "name"))]
    #[expect(dead_code, reason = "it is read as the table's name")]
    name: String,
    /// The query is answered after this tick, before that tick's events. The default is the end of the scene.
    #[schemars(range(max = MAX_TICKS))]
    pub tick: Option<u32>,
    /// What to test along the line. `"shot"` finds what a bullet would hit, `"sight"` what blocks the view,
    /// `"blast"` what gives cover, and `"line"` a solid that stops bodies. `"cast"` moves a `shape` along the
    /// line.
    pub ask: QueryKind,
    /// Where it starts, in metres.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub from: [f64; 3],
    /// Where it ends.
    #[schemars(extend("x-role" = "marker", "x-most" = MAX_COORDINATE))]
    pub to: [f64; 3],
    /// A sphere, capsule, cylinder or box.
    #[schemars(extend("x-for" = ["cast"], "x-required" = true))]
    pub shape: Option<Sizes>,
    /// How `shape` is turned, in degrees about Y.
    #[schemars(extend("x-for" = ["cast"]))]
    pub yaw: Option<f64>,
    /// In place of `yaw`: a rotation in degrees about the fixed X, Y and Z axes. Z applies first, then X,
    /// then Y.
    #[schemars(extend("x-for" = ["cast"]))]
    pub rotation: Option<[f64; 3]>,
    /// The cast hits only things that stop everything in this list. By default, the cast can hit any solid,
    /// prop, body or corpse.
    #[schemars(extend("x-for" = ["cast"]))]
    pub stops: Option<Vec<Stop>>,
    /// A body or solid for the query to pass through, such as the shooter.
    #[schemars(extend("x-role" = "target"))]
    pub ignore: Option<String>,
    /// The collision layers that the query can hit. The default is every layer.
    #[schemars(extend("x-role" = "layer"))]
    pub mask: Option<Vec<String>>,
}
