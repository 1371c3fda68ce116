//! Finds the bones and clips that a body names, and fits its parts to those bones.

use serde::Deserialize;

use super::draft::Draft;
use super::merged_tree::MergedEntry;
use super::model_options::{pose_value, posed_stances};
use super::rotation::rigid;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::deserialize::Written;
use crate::language::key;
use crate::language::solids::{PartTraits, ShapeKind};
use crate::mesh::{Bone, Collider, Frame, PrimitiveShape, Skeleton, Transform, Vector};

const MAX_LISTED_NAMES: usize = 200;

/// The bone that a part rides.
#[derive(Clone, Debug)]
pub struct PartBone<'a> {
    pub bone: &'a Bone,
    /// Its position among the skeleton's bones.
    pub index: usize,
    /// Where the bone is for the part's present place, in the model's units.
    pub pose: Transform,
    /// The part's `at` and `rotation` before any `pose`.
    pub rest_at: [f64; 3],
    pub rest_rotation: [f64; 3],
}

impl<'a> Draft<'a> {
    fn skeleton(&self) -> Option<&'a Skeleton> {
        self.model?.skeleton.as_ref()
    }

    /// The bone that a part's table names, or else the one that its collider is under, and that bone's position.
    pub(super) fn bone_of(
        &self,
        table: &MergedEntry<'_>,
        collider: Option<&Collider>,
    ) -> Option<(usize, &'a Bone)> {
        let mut bones = self.skeleton()?.bones.iter().enumerate();
        match table.get(key::BONE) {
            Some(written) => bones.find(|(_, bone)| written.value().text() == Some(&bone.name)),
            None => {
                let node = collider?.bone?;
                bones.find(|(_, bone)| bone.node == node)
            }
        }
    }

    /// The solid of this kind around the vertices of a part's `bone`, in the type's units. It is turned as the part is:
    /// by its `rotation`, or not at all if it has only an `at`, or else the way that fits best.
    pub(super) fn fitted_to_bone(&self, table: &MergedEntry<'_>, kind: ShapeKind) -> Option<PrimitiveShape> {
        let (_, bone) = self.bone_of(table, None)?;
        let axes = if table.get(key::ROTATION).or(table.get(key::AT)).is_some() {
            rigid(Vector::ZERO, table.read::<PartTraits>().rotation).axes()
        } else {
            // A stance may give the part another kind, which must be turned the same way.
            let own_kind = table.get(key::KIND).and_then(|own| ShapeKind::deserialize(Written(own)).ok());
            bone.best_axes(own_kind.unwrap_or(kind))
        };
        let fitted = bone.enclosing(kind, axes);
        let [size, centre] =
            [fitted.size, fitted.centre].map(|lengths| (Vector(lengths) * self.mesh_scale).0);
        Some(PrimitiveShape { size, centre, ..fitted })
    }

    /// The frame that a stance's own `pose` gives, if it has one whose clip was found.
    pub fn frame_of(&self, stance: &str) -> Option<&'a Frame> {
        self.skeleton()?.frames.iter().find(|frame| frame.stance == stance)
    }

    /// Reports each `bone` and `pose` that names nothing.
    pub(super) fn check_bones_and_clips(&mut self) {
        let root = self.root;
        for part in root.named(key::PART) {
            if let Some(written) = part.get(key::BONE).filter(|_| self.bone_of(part, None).is_none()) {
                self.refuse_name(written, Code::UnknownBone);
            }
        }
        for (name, stance) in posed_stances(root) {
            let Some(pose) = stance.get(key::POSE).filter(|pose| !pose.is_poisoned()) else { continue };
            let is_time_sound = pose_value(root, stance, key::TIME).is_none_or(|time| !time.is_poisoned());
            match (pose.get(key::CLIP), pose_value(root, stance, key::CLIP)) {
                (Some(clip), _) if is_time_sound && self.frame_of(name).is_none() => {
                    self.refuse_name(clip, Code::UnknownClip)
                }
                (None, None) => {
                    let error = Diagnostic::new(
                        Code::MissingField,
                        format!("a `pose` of `{}` has no `clip`", self.name),
                    );
                    let help = "add `clip = \"…\"`, the name of an animation in `mesh`";
                    self.diagnostics.push(error.label(pose.entry.key_span, "").help(help));
                }
                _ => {}
            }
        }
    }

    fn refuse_name(&mut self, written: &MergedEntry<'_>, code: Code) {
        self.is_partial = true;
        let Some(name) = written.value().text() else { return };
        let noun = if code == Code::UnknownBone { "bone" } else { "clip" };
        let span = written.entry.span;
        let Some(mesh) = self.mesh_for(written, noun) else { return };
        let (Some(skeleton), Some(path)) = (self.skeleton(), mesh.value().text()) else { return };
        let names = if code == Code::UnknownBone { &skeleton.names.bones } else { &skeleton.names.clips };
        // A skeleton from before the last edit stands in while collision is being generated.
        if names.iter().any(|known| known == name) {
            return;
        }
        let error = Diagnostic::new(code, format!("`{path}` has no {noun} `{}`", words::clipped(name)))
            .label(span, "")
            .label(mesh.entry.span, "in this model");
        // Exporters put a prefix on names, as in `mixamorig:Head` and `Armature|Idle`.
        let with_prefix = || {
            let is_same = |known: &&String| {
                known.rsplit([':', '|']).next().is_some_and(|end| end.eq_ignore_ascii_case(name))
            };
            names.iter().find(is_same).map(String::as_str)
        };
        // A designer has no other list of these names, so the message gives all that a real rig has.
        let all = match names.len() {
            0..=MAX_LISTED_NAMES => words::listed(names, "and"),
            _ => words::abbreviated_list(names),
        };
        self.diagnostics.push(
            match with_prefix().or_else(|| words::nearest(name, names.iter().map(String::as_str))) {
                Some(near) => {
                    error.note(format!("it has {all}")).did_you_mean(near, span, words::quoted(near))
                }
                None if names.is_empty() => {
                    error.help(format!("it has none at all: export it with its {noun}s"))
                }
                None => error.help(format!("it has {all}")),
            },
        );
    }
}
