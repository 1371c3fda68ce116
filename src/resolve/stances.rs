//! Works out a type's stances: the shape of each, and where the parts are in it.

use std::borrow::Cow;

use bodyc_runtime::fields;
use bodyc_runtime::layout::MAX_STANCES;

use super::draft::Draft;
use super::merged_tree::MergedEntry;
use super::parts::{Part, PartGeometry};
use super::solid::SizedSolid;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::field_values::EYE_HEIGHT;
use crate::language::solids::{DEFAULT_EYE_SHARE, PoseTraits, ShapeKind, ShapePlacement, Turn};
use crate::language::{Class, FieldValues, key};

#[derive(Debug)]
pub struct Stance<'a> {
    pub name: &'a str,
    pub merged: &'a MergedEntry<'a>,
    pub solid: SizedSolid<'a>,
    pub centre: [f64; 3],
    pub turn: Turn,
    pub eye_height: f64,
    pub values: FieldValues,
    /// The parts as they are in this stance, if it or any part has a pose for it.
    pub parts: Option<Vec<Part<'a>>>,
}

impl<'a> Draft<'a> {
    /// Returns no stances if `shape` is wrong, since each would then be wrong for the same reason.
    pub(super) fn stances(&mut self) -> Vec<Stance<'a>> {
        let Some(shape) = self.root.get(key::SHAPE) else { return Vec::new() };
        let Some(solid) = self.solid(&[shape], || "the shape".to_owned()) else {
            self.is_partial = true;
            return Vec::new();
        };
        let placement: ShapePlacement = shape.read();
        if let (Some(at), Class::Body) = (shape.get(key::AT), self.class) {
            let error =
                Diagnostic::new(Code::WrongTier, format!("the body `{}` inherits `shape.at`", self.name))
                    .label(at.entry.whole(), "only a model's shape can be moved")
                    .label(self.span, "a body's shape stands on its feet");
            self.diagnostics.push(error.help("add `unset = [\"shape.at\"]` to the body"));
        }
        // `shape.eye_height` is scaled to each stance's height, or a crouching body's eyes would be above it.
        let written_eyes = |table: &MergedEntry<'_>| table.get(key::EYE_HEIGHT)?.value().number();
        let share = written_eyes(shape).map_or(DEFAULT_EYE_SHARE, |eyes| eyes / solid.height());
        let stance = |name, merged: &'a MergedEntry<'a>, solid: SizedSolid<'a>, own: ShapePlacement| {
            let eye_height = written_eyes(merged).unwrap_or(share * solid.height());
            let mut values = FieldValues::default();
            values.read(&fields::stances::TABLE, shape);
            values.read(&fields::stances::TABLE, merged);
            values.set_number(EYE_HEIGHT, eye_height);
            Stance {
                name,
                merged,
                solid,
                centre: own.at.unwrap_or([0.0, solid.height() / 2.0, 0.0]),
                turn: own.turn.or(placement.turn).unwrap_or_default(),
                eye_height,
                values,
                parts: None,
            }
        };
        let others = self.root.named(key::STANCE);
        let mut stances = Vec::with_capacity(1 + others.clone().count());
        stances.push(stance("stand", shape, solid, placement));
        for merged in others {
            if stances.len() == MAX_STANCES {
                let error = Diagnostic::new(
                    Code::Limit,
                    format!("`{}` has more than {MAX_STANCES} stances", self.name),
                );
                self.diagnostics.push(error.label(merged.entry.key_span, ""));
                break;
            }
            let solid = self.solid(&[shape, merged], || format!("the stance `{}`", merged.key()));
            stances.extend(solid.map(|solid| stance(merged.key(), merged, solid, merged.read())));
        }
        stances[1..].sort_unstable_by_key(|stance| stance.name);
        stances
    }

    /// Returns the parts as they are in `stance`, or `None` if nothing poses them. A part is posed by its own
    /// `part.NAME.stance.NAME` table, and by the stance's `pose` if it rides a bone.
    pub(super) fn posed(
        &mut self,
        parts: &[Part<'a>],
        stance: &Stance<'a>,
        standing: f64,
    ) -> Option<Vec<Part<'a>>> {
        let pose_of = |part: &Part<'a>| {
            part.merged.get(key::STANCE)?.child(stance.merged.entry.id).filter(|pose| pose.is_table())
        };
        let frame = self.frame_of(stance.name).filter(|_| parts.iter().any(|part| part.bone.is_some()));
        if frame.is_none() {
            parts.iter().find_map(pose_of)?;
        }
        let squash = stance.solid.height() / standing;
        let mut parts = Cow::from(parts);
        if let Some(frame) = frame {
            parts.to_mut().iter_mut().for_each(|part| part.follow_bone(frame, squash, self.mesh_scale));
        }
        // A clip has already lowered the parts that it moves.
        let lowering = |part: &Part<'a>| if frame.is_some() && part.bone.is_some() { 1.0 } else { squash };
        let mut posed = parts.to_vec();
        for part in &mut posed {
            part.squash(lowering(part));
            if let Some(pose) = pose_of(part) {
                self.apply_pose(part, pose, stance);
            }
        }
        // A node's copies are separate parts with one table, and they move together.
        let mut first = 0;
        for copies in parts.chunk_by(|one, next| std::ptr::eq(one.merged, next.merged)) {
            if let Some(pose) = pose_of(&copies[0]).filter(|_| copies[0].node.is_some()) {
                self.move_nodes(
                    copies,
                    &mut posed[first..first + copies.len()],
                    pose,
                    [squash, lowering(&copies[0])],
                );
            }
            first += copies.len();
        }
        posed.retain(|part| part.is_enabled);
        Some(posed)
    }

    fn apply_pose(&mut self, part: &mut Part<'a>, pose: &'a MergedEntry<'a>, stance: &Stance<'a>) {
        let traits: PoseTraits = pose.read();
        part.values.read(&fields::parts::TABLE, pose);
        part.is_enabled = traits.enabled.unwrap_or(part.is_enabled);
        if pose.key() != stance.name {
            let message = format!("`{}` is in the wrong letter case", pose.key());
            self.diagnostics.push(Diagnostic::respelling(
                pose.entry.key_span,
                message,
                words::key(stance.name),
            ));
        }
        let (PartGeometry::Solid(squashed), None) = (part.form, part.node) else {
            return;
        };
        part.at = traits.at.unwrap_or(part.at);
        part.rotation = traits.rotation.unwrap_or(part.rotation);
        let what = || format!("the part `{}` in the stance `{}`", part.name, stance.name);
        if let Some(mut solid) = self.solid(&[part.merged, pose], what) {
            let keeps_height =
                std::ptr::eq(solid.sources[1], squashed.sources[1]) && solid.kind != ShapeKind::Sphere;
            if keeps_height {
                let least = if solid.kind == ShapeKind::Capsule { solid.size[0] } else { 0.0 };
                solid.size[1] = squashed.height().max(least);
            }
            part.form = PartGeometry::Solid(solid);
        }
    }
}
