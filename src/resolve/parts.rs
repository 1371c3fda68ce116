//! Works out a type's parts, from its `part` tables and its model's collision nodes.

use bodyc_runtime::{Stops, fields};

use super::bones::PartBone;
use super::draft::Draft;
use super::merged_tree::MergedEntry;
use super::model_nodes::colliders_named;
use super::own_fields::{self, FieldOwner, OwnFieldValue};
use super::shared_list::SharedList;
use super::solid::{SizedSolid, has_sizes};
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::solids::{PartTraits, SIZES, ShapeKind};
use crate::language::types::Stop;
use crate::language::{FieldValues, Key, key, name};
use crate::mesh::{Collider, GENERATED, Transform, Vector, base_name};

/// One part of a type. Lengths are in the type's units, before `scale`.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    pub name: &'a str,
    /// The part's table, or the type's `mesh` for a node that no table names.
    pub merged: &'a MergedEntry<'a>,
    pub form: PartGeometry<'a>,
    /// If the part comes from a collider, that collider's position in the model.
    pub node: Option<usize>,
    pub at: [f64; 3],
    pub rotation: [f64; 3],
    /// Where a pose has put a hull or a walk surface.
    pub moved: Option<Box<NodeMove>>,
    pub bone: Option<Box<PartBone<'a>>>,
    pub values: FieldValues,
    pub stops: Stops,
    pub is_solid: bool,
    pub is_enabled: bool,
    pub data: SharedList<OwnFieldValue>,
}

/// A part's geometry.
#[derive(Clone, Copy, Debug)]
pub enum PartGeometry<'a> {
    Solid(SizedSolid<'a>),
    /// A hull or a walk surface, which is in the model's units.
    Node(&'a Collider),
}

/// How a pose moves a hull or a walk surface from its place in the model.
#[derive(Clone, Copy, Debug)]
pub struct NodeMove {
    /// A rotation and a translation, in the model's units.
    pub transform: Transform,
    /// The stance's height divided by the standing height.
    pub squash: f64,
}

impl NodeMove {
    /// The least and greatest corners of a box around the moved collider, in the model's units.
    pub fn bounds(&self, collider: &Collider) -> [Vector; 2] {
        self.transform.bounds([collider.min.into(), collider.max.into()])
    }
}

impl Part<'_> {
    pub fn is_written(&self) -> bool {
        self.merged.is_table()
    }

    /// Scales the part for a stance that is `factor` times as tall as standing. The runtime does the same.
    pub(super) fn squash(&mut self, factor: f64) {
        self.at[1] *= factor;
        if let PartGeometry::Solid(solid) = &mut self.form {
            solid.size[1] = match solid.kind {
                ShapeKind::Sphere => solid.size[1],
                ShapeKind::Capsule => (solid.size[1] * factor).max(solid.size[0]),
                _ => solid.size[1] * factor,
            };
        }
    }
}

/// The keys that give a built-in solid its form, apart from its sizes.
pub(super) const FORM: [Key; 2] = [key::KIND, key::FIT];
const FORM_AND_PLACE: [Key; 4] = [key::KIND, key::FIT, key::AT, key::ROTATION];

/// A table that makes parts of a model's nodes.
#[derive(Clone, Copy)]
struct NodeOwner<'a> {
    table: &'a MergedEntry<'a>,
    /// The name that it gives those parts.
    name: &'a str,
    /// Whether it names the node in full, `.001` and all.
    is_exact: bool,
}

impl<'a> Draft<'a> {
    /// Returns every part, disabled ones included, sorted by name and then by points. `stops` is the type's
    /// own, which is each part's default.
    pub(super) fn parts(&mut self, stops: Stops) -> Vec<Part<'a>> {
        let colliders = self.colliders();
        let mut parts = Vec::with_capacity(self.root.named(key::PART).count() + colliders.len());
        let mut owners: Vec<Option<NodeOwner<'a>>> = vec![None; colliders.len()];
        for table in self.root.named(key::PART) {
            let kind = table.get(key::KIND);
            let node = table.get(key::NODE).filter(|node| kind.is_none_or(|kind| kind.step <= node.step));
            let (name, node_name, nodes) = if let Some(node) = node {
                (table.key(), node.value().text().unwrap_or_default(), self.nodes_named(node, true))
            } else if kind.is_none()
                && let Some(node_name) = self.node_with_name_of(table)
            {
                (node_name, node_name, Some(colliders_named(colliders, node_name, true)))
            } else if kind.is_none() && self.may_name_an_unread_node(table) {
                continue;
            } else {
                let solid = self.solid(&[table], || format!("the part `{}`", table.key()));
                self.is_partial |= solid.is_none();
                if let Some(solid) = solid {
                    parts.push(self.part(table.key(), table, PartGeometry::Solid(solid), None, stops));
                }
                continue;
            };
            self.refuse_geometry(table, table, &FORM_AND_PLACE);
            self.is_partial |= nodes.is_none();
            for index in nodes.into_iter().flatten() {
                let is_exact = name::alike(node_name, &colliders[index].name);
                match owners[index] {
                    Some(other) if other.is_exact == is_exact => {
                        self.named_twice(other.table, table);
                        break;
                    }
                    Some(other) if other.is_exact => {}
                    _ => owners[index] = Some(NodeOwner { table, name, is_exact }),
                }
            }
        }

        let mut is_fitted = vec![false; colliders.len()];
        for &index in self.fits.iter().flat_map(|(_, nodes)| nodes) {
            is_fitted[index] = true;
        }
        for (index, collider) in colliders.iter().enumerate() {
            let form = PartGeometry::Node(collider);
            match (owners[index], self.root.get(key::MESH)) {
                (Some(owner), _) => parts.push(self.part(owner.name, owner.table, form, Some(index), stops)),
                (None, Some(mesh)) if !is_fitted[index] => {
                    parts.push(self.part(&collider.name, mesh, form, Some(index), stops))
                }
                (None, _) => {}
            }
        }
        parts.sort_by(|one, other| {
            fn points<'c>(part: &Part<'c>) -> &'c [[f32; 3]] {
                if let PartGeometry::Node(collider) = part.form { &collider.points } else { &[] }
            }
            let by_points = || points(one).partial_cmp(points(other)).unwrap_or(std::cmp::Ordering::Equal);
            one.name.cmp(other.name).then_with(by_points)
        });
        parts
    }

    /// The name of the collision node that a part's table is named after, if there is one.
    fn node_with_name_of(&mut self, table: &MergedEntry<'a>) -> Option<&'a str> {
        let written = table.key();
        if !colliders_named(self.colliders(), written, true).is_empty() {
            return Some(written);
        }
        let mut names = self.colliders().iter().take(10_000).map(|collider| base_name(&collider.name));
        let proper = names.find(|proper| name::alike(proper, written))?;
        let message = format!("`{written}` is in the wrong letter case");
        self.diagnostics.push(Diagnostic::respelling(table.entry.key_span, message, words::key(proper)));
        Some(proper)
    }

    /// Whether a table may be named after a node that is missing only because the model has an error, or is
    /// still being generated.
    fn may_name_an_unread_node(&self, table: &MergedEntry<'a>) -> bool {
        let is_unread =
            self.model.is_none() || (table.key() == GENERATED && self.root.get(key::COLLISION).is_some());
        is_unread && self.root.get(key::MESH).is_some() && !has_sizes(table)
    }

    fn part(
        &mut self,
        name: &'a str,
        merged: &'a MergedEntry<'a>,
        form: PartGeometry<'a>,
        node: Option<usize>,
        stops: Stops,
    ) -> Part<'a> {
        let mut traits = if merged.is_table() { merged.read() } else { PartTraits::default() };
        self.refuse_barred_stops(merged, true);
        let (form, at, rotation) = match form {
            PartGeometry::Solid(solid) => match self.fitted_to_bone(merged, solid.kind) {
                Some(fitted) if merged.get(key::AT).is_none() => {
                    let is_turned = merged.get(key::ROTATION).is_some();
                    (form, fitted.centre, if is_turned { traits.rotation } else { fitted.rotation })
                }
                _ => (form, traits.at, traits.rotation),
            },
            PartGeometry::Node(collider) => {
                traits.solid &= !collider.is_trigger || merged.get(key::SOLID).is_some();
                self.placed_node(collider, merged)
            }
        };
        let bone = self.bone_of(merged, node.map(|index| &self.colliders()[index])).map(|(index, bone)| {
            Box::new(PartBone { bone, index, pose: bone.rest, rest_at: at, rest_rotation: rotation })
        });
        let mut part = Part {
            name,
            merged,
            form,
            node,
            at,
            rotation,
            moved: None,
            bone,
            values: FieldValues::default(),
            stops: if traits.solid { traits.stops.as_deref().map_or(stops, Stop::set) } else { Stops::NONE },
            is_solid: traits.solid,
            is_enabled: traits.enabled,
            data: SharedList::default(),
        };
        part.values.read(&fields::parts::TABLE, merged);
        if !self.graph.declared.fields.fields.is_empty() {
            let owner = FieldOwner { part: Some(name), span: merged.entry.key_span, ..self.owner() };
            let mut found = Vec::new();
            part.data = own_fields::values(
                merged.get(key::DATA),
                merged.is_doubtful() || !part.is_enabled,
                &owner,
                &self.graph.declared,
                &self.graph.types,
                &mut found,
            )
            .into();
            // All the nodes of a model have the span of `mesh`, so they share one error.
            found.retain(|new| self.diagnostics.last().is_none_or(|last| last.span() != new.span()));
            self.diagnostics.append(&mut found);
        }
        part
    }

    /// A collider's geometry, centre and rotation. If the model gives the collider as a primitive, it becomes
    /// that built-in solid.
    fn placed_node(
        &self,
        collider: &'a Collider,
        merged: &'a MergedEntry<'a>,
    ) -> (PartGeometry<'a>, [f64; 3], [f64; 3]) {
        let Some(primitive) = &collider.primitive else {
            return (PartGeometry::Node(collider), [0.0; 3], [0.0; 3]);
        };
        let scaled = |lengths: [f64; 3]| lengths.map(|length| length * self.mesh_scale);
        let source = self.root.get(key::MESH).unwrap_or(merged);
        let solid =
            SizedSolid { kind: primitive.kind, size: scaled(primitive.size), steps: 0, sources: [source; 3] };
        (PartGeometry::Solid(solid), scaled(primitive.centre), primitive.rotation)
    }

    /// Reports one of `keys`, or a size, in `table`, which is the table of a part made from a node or one of that
    /// part's poses.
    pub(super) fn refuse_geometry(&mut self, part: &MergedEntry<'a>, table: &MergedEntry<'a>, keys: &[Key]) {
        let node = part.get(key::NODE);
        // With no `node`, a key that was not understood may have been meant as `kind`.
        if node.is_none() && part.is_doubtful() {
            return;
        }
        let mut written = keys.iter().chain(&SIZES).filter_map(|&key| table.get(key));
        let Some(merged) = written.find(|merged| applies_to_node(merged, part) && !merged.is_poisoned())
        else {
            return;
        };
        let error =
            Diagnostic::new(Code::BadShape, format!("a part made from a node has no `{}`", merged.key()))
                .label(merged.entry.whole(), "this would be ignored");
        self.diagnostics.push(match node {
            Some(node) => error
                .label(node.entry.whole(), "its size and place come from this node")
                .help("change the node in the model, or write `fit` in place of `node` for a built-in solid"),
            None => error.label(part.entry.key_span, "its size and place come from the node of this name").help(
                format!(
                    "change the node in the model, or give the part a `kind` and `fit = {}` for a built-in solid",
                    words::quoted(part.key())
                ),
            ),
        });
    }

    fn named_twice(&mut self, one: &MergedEntry<'a>, other: &MergedEntry<'a>) {
        let [one, other] = [one, other].map(|table| table.get(key::NODE).unwrap_or(table));
        let place = |merged: &MergedEntry<'_>| {
            if merged.is_table() { merged.entry.key_span } else { merged.entry.whole() }
        };
        let later = one.latest(other);
        let error = Diagnostic::new(
            Code::ConflictingFields,
            format!("two parts of `{}` name the same node", self.name),
        )
        .label(place(later), "named here")
        .label(place(one), "and here")
        .label(place(other), "and here");
        self.diagnostics.push(error.help("tune the node under one name, or `unset` the other part"));
    }
}

/// Whether a size or place counts for a part that is made from a node. Anything written before `node` is
/// silently ignored, like a size written before a change of `kind`.
pub(super) fn applies_to_node(value: &MergedEntry<'_>, part: &MergedEntry<'_>) -> bool {
    part.get(key::NODE).is_none_or(|node| value.step >= node.step)
}
