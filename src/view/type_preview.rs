//! Answers the `figure` request: the meshes and measurements of one type, read from the pack as a game would
//! read them.

use bodyc_runtime::{Body, Id, Pack, Stance, Status, Type, Worn};
use bodyc_sim::BodyView;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::binary_response::BinaryResponse;
use super::collision_meshes::{CollisionMeshes, DrawRole};
use super::project_snapshot::GoodBuild;
use crate::compiler::Compiler;
use crate::describe::stacking::applies;
use crate::language::FieldValues;
use crate::language::field_values::MAX_SLOPE;
use crate::mesh::{Accuracy, ClipTime};

/// The type that the page wants to draw.
#[derive(Deserialize)]
pub struct PreviewSubject {
    name: String,
    /// The statuses to apply, if the type is a body.
    #[serde(default)]
    statuses: Vec<String>,
    /// The body whose `max_slope` decides which `_WALK` triangles are coloured as walkable.
    walker: Option<String>,
}

pub fn of(
    subject: &PreviewSubject,
    build: &GoodBuild,
    response: &mut BinaryResponse,
) -> Result<Json, String> {
    let pack = &build.pack.pack();
    let found = pack.get(subject.name.as_str()).map_err(|error| error.to_string())?;
    let Some(body) = found.as_body() else {
        let walker = subject.walker.as_deref().and_then(|name| pack.body(name).ok());
        let max_slope = walker.map_or_else(|| max_slope(None), |walker| walker.max_slope());
        let mut preview = common_fields(&found, build);
        preview["max_slope"] = json!(max_slope);
        preview["poses"] = json!([model_pose(&found, max_slope, response)?]);
        return Ok(preview);
    };

    let active: Vec<Status<'_>> =
        subject.statuses.iter().filter_map(|name| pack.status(name.as_str()).ok()).collect();
    let worn = wear(pack, body, active.iter().map(Status::id))?;
    let mut preview = common_fields(&worn.body(), build);
    preview["name"] = json!(body.name());
    preview["max_slope"] = json!(worn.modified().max_slope());
    preview["poses"] = worn
        .modified()
        .stances()
        .map(|stance| stance_pose(&stance, clip_time(&worn.body(), stance.name(), &build.compiler), response))
        .collect::<Result<_, _>>()?;
    preview["body"] = json!({
        "wears": worn.body().name(),
        "scale": worn.scale(),
        "speed": worn.speed(),
        "step_height": worn.modified().step_height(),
        "idle": Json::from_iter(inapplicable_statuses(pack, body, &active)?),
    });
    Ok(preview)
}

fn model_pose(model: &Type<'_>, max_slope: f32, response: &mut BinaryResponse) -> Result<Json, String> {
    let pieces = CollisionMeshes::of_model(model, DrawRole::Solid, max_slope).encode(response)?;
    Ok(json!({ "name": "", "pieces": pieces }))
}

/// Returns the frame that a stance's own `pose` names, if it has one.
pub fn clip_time<'a>(body: &Type<'_>, stance: &str, compiler: &'a Compiler) -> Option<&'a ClipTime> {
    let request = compiler.analysis()?.mesh_of(body.id())?.request.options.skeleton.as_ref()?;
    request.poses.iter().find(|(name, _)| name == stance).map(|(_, at)| at)
}

fn stance_pose(
    stance: &Stance<'_>,
    frame: Option<&ClipTime>,
    response: &mut BinaryResponse,
) -> Result<Json, String> {
    Ok(json!({
        "name": stance.name(),
        "frame": frame,
        "pieces": CollisionMeshes::of_stance(stance).encode(response)?,
        "stance": {
            "kind": stance.shape().kind(),
            "size": stance.shape().size(),
            "eye_height": stance.eye_height(),
        },
    }))
}

/// Returns the slope limit of a body in a scene, or the language's default if there is no body.
pub fn max_slope(body: Option<BodyView<'_>>) -> f32 {
    body.map_or(FieldValues::default().number(MAX_SLOPE), |body| body.max_slope()) as f32
}

/// Returns the model file that a game would draw for a type, and its scale.
pub fn drawn(ty: &Type<'_>) -> Json {
    ty.mesh().map(|mesh| json!({ "model": mesh.path(), "scale": ty.scale() })).into()
}

fn common_fields(ty: &Type<'_>, build: &GoodBuild) -> Json {
    json!({ "name": ty.name(), "drawn": drawn(ty), "greatest_error": greatest_error(ty, build) })
}

/// Returns the point where a type's generated collision is farthest from its drawn mesh, and that distance,
/// both after `scale`.
fn greatest_error(ty: &Type<'_>, build: &GoodBuild) -> Option<Json> {
    let mesh = build.compiler.analysis()?.mesh_of(ty.id())?;
    let Accuracy { worst, is_loose, .. } = *mesh.model.generated.as_ref()?.outcome.as_ref().ok()?;
    let scale = f64::from(ty.scale()) / mesh.request.options.generation.as_ref()?.mesh_scale;
    let distance = worst.distance * scale;
    let at = worst.at.map(|length| length * scale);
    (distance > 0.0).then(|| json!({ "distance": distance, "at": at, "is_loose": is_loose }))
}

fn wear<'a>(
    pack: &Pack<'a>,
    body: Body<'a>,
    statuses: impl Iterator<Item = Id> + Clone,
) -> Result<Worn<'a>, String> {
    pack.wears(body.id(), None, statuses).map_err(|error| error.to_string())
}

/// Returns the statuses that do not apply to the body as it is now, or would not apply if they were added.
fn inapplicable_statuses<'a>(
    pack: &Pack<'a>,
    own: Body<'a>,
    active: &[Status<'a>],
) -> Result<Vec<&'a str>, String> {
    let worn = wear(pack, own, active.iter().filter(|status| status.has_wear()).map(Status::id))?;
    Ok(pack.statuses().filter(|status| !applies(status, &worn)).map(|status| status.name()).collect())
}
