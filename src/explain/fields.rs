//! Walks the fields of a type or status, and supplies the default for each one that is not written.

use super::derived::{self, Derived};
use super::explainer::{Explainer, Fallback};
use super::explanation::Origin;
use crate::diagnostic::words;
use crate::language::solids::SIZES;
use crate::language::{Field, Kind, Language, Value, key};
use crate::mesh::{ColliderKind, GENERATED};
use crate::resolve::{
    Draft, FieldOwner, Finished, Graph, MergedEntry, Part, PartGeometry, SizedSolid, Stance, path_ids,
    pose_value,
};

/// The fields of `table` that hold values, which leaves out directives such as `extends`.
pub fn value_fields(table: &Kind) -> impl Iterator<Item = &Field> {
    table.offered().filter(|field| !Language::is_directive(field.id))
}

impl Explainer<'_> {
    pub fn explain_type(&mut self, draft: &Draft<'_>, finished: &Finished<'_>) {
        let graph = draft.graph;
        let owner = draft.owner();
        let derived = derived::of_type(finished);
        for field in value_fields(graph.language.definition(draft.class)) {
            match field.name.as_str() {
                // An abstract type may be too incomplete to finish. Only its written values are then shown.
                "shape" | "stance" if finished.stances.is_empty() => self.written(&field.name),
                "collision" if self.root.get(key::COLLISION).is_none() => self.written(&field.name),
                "mesh_scale" | "markers" | "materials" if self.root.get(key::MESH).is_none() => {
                    self.written(&field.name)
                }
                "skeleton" if !finished.bones.is_empty() => {
                    let why = "a `bone` or a `pose` turns it on";
                    self.explain_value(
                        "skeleton",
                        &[],
                        Some(Fallback::new(Value::Bool(true), Origin::Derived, why)),
                    );
                }
                "skeleton" => self.written(&field.name),
                "shape" => self.stance("shape", &finished.stances[0], &field.kind, draft),
                "stance" => {
                    let kind = field.kind.child(0).unwrap_or(&field.kind);
                    for stance in &finished.stances[1..] {
                        self.stance(&format!("stance.{}", stance.name), stance, kind, draft);
                    }
                }
                "part" => {
                    let kind = field.kind.child(0).unwrap_or(&field.kind);
                    for same_name in finished.parts.chunk_by(|one, next| one.name == next.name) {
                        self.part(&same_name[0], kind, draft);
                    }
                    let is_left_out = |table: &&MergedEntry<'_>| {
                        finished.parts.iter().all(|part| !std::ptr::eq(part.merged, *table))
                    };
                    for table in self.root.named(key::PART).filter(is_left_out) {
                        self.written(&format!("part.{}", table.key()));
                    }
                }
                _ if self.explain_if_derived(&field.name, field.id, &derived) => {}
                _ => self.field("", field, &owner, graph),
            }
        }
    }

    pub fn field(&mut self, prefix: &str, field: &Field, owner: &FieldOwner<'_>, graph: &Graph) {
        let path = format!("{prefix}{}", field.name);
        match field.kind.long_form() {
            _ if field.id == key::DATA.id => self.own_fields(&format!("{path}."), owner, graph),
            Kind::Named { .. } => self.written(&path),
            Kind::Table(_) if [key::OVERRIDE.id, key::MODIFY.id].contains(&field.id) => self.written(&path),
            Kind::Table(_) => {
                for inner in field.kind.offered() {
                    self.field(&format!("{path}."), inner, owner, graph);
                }
            }
            _ if field.id == key::ALLOW.id => self.written(&path),
            _ => self.explain_value(&path, &[], Fallback::fixed_default(field.default.as_ref())),
        }
    }

    /// Explains whatever is written at or under `path`, and shows no defaults.
    fn written(&mut self, path: &str) {
        match self.root.at(&path_ids(path)) {
            Some(merged) if merged.is_table() => {
                let mut keys: Vec<&str> = merged.children().iter().map(MergedEntry::key).collect();
                keys.sort_unstable();
                for key in keys {
                    self.written(&format!("{path}.{key}"));
                }
            }
            _ => self.explain_value(path, &[], None),
        }
    }

    fn stance(&mut self, table: &str, stance: &Stance<'_>, kind: &Kind, draft: &Draft<'_>) {
        let derived = derived::of_stance(stance, draft);
        self.solid(table, &["shape"], &stance.solid, &derived);
        for field in kind.offered().filter(|field| !is_solid_key(field)) {
            let path = format!("{table}.{}", field.name);
            if self.explain_if_derived(&path, field.id, &derived) {
                continue;
            }
            if field.id == key::POSE.id {
                let is_posed = pose_value(self.root, stance.merged, key::CLIP).is_some();
                for inner in field.kind.offered().filter(|_| is_posed) {
                    let of_shape = format!("shape.pose.{}", inner.name);
                    let fallback = Fallback::fixed_default(inner.default.as_ref());
                    self.explain_value(&format!("{path}.{}", inner.name), &[&of_shape], fallback);
                }
            } else {
                self.explain_value(
                    &path,
                    &[&format!("shape.{}", field.name)],
                    Fallback::fixed_default(field.default.as_ref()),
                );
            }
        }
    }

    fn part(&mut self, part: &Part<'_>, kind: &Kind, draft: &Draft<'_>) {
        let table = format!("part.{}", part.name);
        let derived = derived::of_part(part, draft);
        if let Some(node) = part.node.map(|index| &draft.colliders()[index]) {
            let generated = draft.model.and_then(|model| model.generated.as_ref()?.outcome.as_ref().ok());
            let why = match generated.filter(|_| node.name == GENERATED) {
                Some(_) if node.kind == ColliderKind::Walk => {
                    "the drawn triangles, by `collision`".to_owned()
                }
                Some(accuracy) => {
                    let hulls =
                        draft.colliders().iter().filter(|collider| collider.name == GENERATED).count();
                    let hulls = words::counted(hulls, "hull");
                    let error = words::metres(accuracy.worst.distance);
                    format!("{hulls} generated by `collision`, whose greatest error is about {error} m")
                }
                None => "a collision node of `mesh`".to_owned(),
            };
            self.explain_value(
                &format!("{table}.node"),
                &[],
                Some(Fallback::new(Value::Text(node.name.as_str().into()), Origin::Derived, why)),
            );
        } else if let PartGeometry::Solid(solid) = part.form {
            self.solid(&table, &[], &solid, &derived);
        }
        let owner = FieldOwner { part: Some(part.name), ..draft.owner() };
        for field in kind.offered().filter(|field| !is_solid_key(field)) {
            match (field.name.as_str(), part.node) {
                ("node", _) | ("at" | "rotation", Some(_)) => {}
                ("bone", Some(_)) => {
                    let above = part.bone.as_ref().map(|bone| Value::Text(bone.bone.name.as_str().into()));
                    let why = "its node is under that bone in `mesh`";
                    let fallback = above.map(|name| Fallback::new(name, Origin::Derived, why));
                    self.explain_value(&format!("{table}.bone"), &[], fallback);
                }
                ("surface", _) => {
                    for inner in field.kind.offered() {
                        let of_owner = format!("surface.{}", inner.name);
                        let fallback = Fallback::fixed_default(inner.default.as_ref());
                        self.explain_value(&format!("{table}.{of_owner}"), &[&of_owner], fallback);
                    }
                }
                _ if self.explain_if_derived(&format!("{table}.{}", field.name), field.id, &derived) => {}
                _ => self.field(&format!("{table}."), field, &owner, draft.graph),
            }
        }
    }

    /// Explains a solid's kind and sizes. `beneath` names the table that it takes unwritten values from, if
    /// there is one.
    fn solid(&mut self, table: &str, beneath: &[&str], solid: &SizedSolid<'_>, derived: &[Derived]) {
        for size in [key::KIND].iter().chain(solid.kind.sizes()) {
            let path = format!("{table}.{}", size.name);
            if !self.explain_if_derived(&path, size.id, derived) {
                let others: Vec<String> =
                    beneath.iter().map(|base| format!("{base}.{}", size.name)).collect();
                let others: Vec<&str> = others.iter().map(String::as_str).collect();
                self.explain_value(&path, &others, None);
            }
        }
    }
}

fn is_solid_key(field: &Field) -> bool {
    [key::KIND, key::FIT].iter().chain(&SIZES).any(|key| key.id == field.id)
}
