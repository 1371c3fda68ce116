//! What a type asks of its model file: which markers to read, and what to generate or measure.

use bodyc_runtime::layout::MAX_STANCES;

use super::assets::{Assets, ModelRequest};
use super::merged_tree::MergedEntry;
use crate::language::collision::{CollisionFields, MeshFields};
use crate::language::{Class, Key, key};
use crate::mesh::{ClipTime, GenerationSettings, ModelOptions, SkeletonRequest};

/// Works out the request from `root`, the type's merged values. Returns `None` if it has no `mesh` that could
/// be read.
pub fn model_request(root: &MergedEntry<'_>, class: Class, assets: &Assets) -> Option<ModelRequest> {
    let (path, plain) = assets.models.get_key_value(root.get(key::MESH)?.value().text()?)?;
    let MeshFields { mesh_scale, mut markers, materials, skeleton } = root.read();
    markers.sort_unstable();
    markers.dedup();

    let is_sound = |key| root.get(key).is_none_or(|merged| !merged.is_poisoned());
    let written = root.get(key::COLLISION).filter(|_| is_sound(key::COLLISION) && is_sound(key::MESH_SCALE));
    let generation = written.and_then(|table| {
        let CollisionFields { kind, tolerance, max_hulls, nodes, except } = table.read();
        let set = |mut patterns: Vec<&str>| {
            patterns.sort_unstable();
            patterns.dedup();
            patterns.into_iter().map(Into::into).collect()
        };
        Some(GenerationSettings {
            kind: kind?,
            tolerance,
            max_hulls,
            mesh_scale,
            nodes: nodes.map(set),
            except: set(except),
        })
    });

    // Two checks need the drawn size: one compares a body's height with its mesh's, and the other suggests a
    // shape for a model that has none.
    let has_solids = [key::SHAPE, key::PART, key::COLLISION].iter().any(|&key| root.get(key).is_some());
    let measures_drawn = class == Class::Body || (!has_solids && plain.colliders.is_empty());
    Some(ModelRequest {
        path: path.clone(),
        options: ModelOptions {
            markers,
            generation,
            measures_drawn,
            reads_materials: materials,
            skeleton: skeleton_request(root, skeleton).filter(|_| class == Class::Body),
            layout: None,
        },
    })
}

/// A type that asks for nothing gets no skeleton, even if its collision nodes are under bones. Its pack then stays
/// as it was before parts could ride them.
fn skeleton_request(root: &MergedEntry<'_>, is_asked_for: bool) -> Option<SkeletonRequest> {
    let bones = root.named(key::PART).filter_map(|part| part.get(key::BONE)?.value().text());
    let mut bones = Vec::from_iter(bones.map(Into::into));
    bones.sort_unstable();
    bones.dedup();
    let poses = Vec::from_iter(posed_stances(root).filter_map(|(name, stance)| {
        let clip = pose_value(root, stance, key::CLIP)?.value().text()?.to_owned();
        let time = pose_value(root, stance, key::TIME).map_or(Some(0.0), |time| time.value().number())?;
        Some((name.into(), ClipTime { clip, time }))
    }));
    (is_asked_for || !bones.is_empty() || !poses.is_empty()).then_some(SkeletonRequest { bones, poses })
}

/// The name and table of each stance that has a `pose` of its own. `shape` is the stance `stand`.
pub(super) fn posed_stances<'m, 'a>(
    root: &'m MergedEntry<'a>,
) -> impl Iterator<Item = (&'a str, &'m MergedEntry<'a>)> {
    let others = root.named(key::STANCE).map(|stance| (stance.key(), stance));
    let all = root.get(key::SHAPE).map(|shape| ("stand", shape)).into_iter().chain(others);
    all.take(MAX_STANCES).filter(|(_, stance)| stance.get(key::POSE).is_some())
}

/// One key of a stance's `pose`, or else of the `pose` of `shape`.
pub fn pose_value<'m, 'a>(
    root: &'m MergedEntry<'a>,
    stance: &'m MergedEntry<'a>,
    wanted: Key,
) -> Option<&'m MergedEntry<'a>> {
    [Some(stance), root.get(key::SHAPE)].into_iter().find_map(|table| table?.at(&[key::POSE.id, wanted.id]))
}
