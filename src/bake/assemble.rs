//! Gathers cooked types, statuses, records and levels into the sections of a pack. Everything is numbered in order of type id, so the
//! bytes do not depend on the order of files or of definitions.

use std::hint::black_box;
use std::sync::Arc;

use bodyc_runtime::Id;
use bodyc_runtime::layout::{
    AliasRecord, EffectRecord, EntryRecord, NONE, RotationRecord, Run, Section, U32, action,
};
use smol_str::SmolStr;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::bones::Bones;
use super::cook::{Cooked, CookedPart, cook_collider};
use super::levels::{CookedLevel, Levels};
use super::materials::Materials;
use super::models::{Geometries, Models};
use super::modifiers;
use super::own_data::OwnData;
use super::pool::{Names, Pool, append};
use super::records::{FullPart, FullStance, FullStatus, FullType, with_values};
use super::statuses::Effects;
use super::writer::Writer;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::settings::OwnTier;
use crate::mesh::Model;
use crate::resolve::{Alias, BakedType, Graph, StatusAction};

/// This many types fit in the processor's first-level cache.
const BATCH: usize = 16;
/// A few lines can ask for any number of copies of a large hull, so they are counted before any is made.
const MAX_MOVED_TRIANGLES: usize = 20_000_000;

/// A cooked type, with the path and contents of its model.
pub type TypeWithModel<'a> = (&'a Cooked, Option<(&'a str, &'a Model)>);

/// A pack, with what is needed to patch it. A clone shares both.
#[derive(Clone)]
pub struct Assembled {
    pub bytes: Arc<Vec<u8>>,
    pub(super) names: Arc<Names>,
}

/// `types` follow the graph's list of baked types, and `levels` its list of levels. `layers` are the levels' collision
/// layers. It fails if the pack would pass a limit.
pub fn assemble<'a>(
    graph: &'a Graph,
    types: &[TypeWithModel<'a>],
    levels: &[&'a CookedLevel],
    layers: &[SmolStr],
) -> Result<Assembled, Box<Diagnostic>> {
    let mut positions = vec![NONE; graph.types.nodes.len()];
    for (position, baked) in (0..).zip(&graph.bake_list.types).filter(|(_, baked)| baked.status.is_none()) {
        positions[baked.node as usize] = position;
    }
    let mut sections = Sections::new(graph, &positions, types);
    for (bake_list, types) in graph.bake_list.types.chunks(BATCH).zip(types.chunks(BATCH)) {
        prefetch(graph, bake_list, types);
        for (baked, &(cooked, mesh)) in bake_list.iter().zip(types) {
            sections.add_type(baked, cooked, mesh);
        }
    }
    let effects = Effects::new(graph, &positions, &sections.types);
    for &status in &graph.bake_list.statuses {
        sections.add_status(status, &effects);
    }
    for &node in &graph.bake_list.records {
        sections.add_record(node);
    }
    for level in levels {
        sections.add_level(level);
    }
    sections.levels.set_layers(layers, &mut sections.names);
    if sections.models.moved_triangles() > MAX_MOVED_TRIANGLES {
        let message = format!(
            "poses move nodes of more than {} triangles between them",
            words::grouped(MAX_MOVED_TRIANGLES)
        );
        let help = "each different `at` or `rotation` stores a copy of its node: share the poses, or simplify the nodes";
        return Err(Diagnostic::new(Code::Limit, message).help(help).into());
    }
    sections.write().ok_or_else(|| {
        Diagnostic::new(Code::Limit, "the pack would be larger than 4 GiB").help("split the project").into()
    })
}

/// Loads a batch of types into the processor's cache. In order of id they are scattered through memory, and in this tight
/// loop their cache misses overlap, where [`Sections::add_type`] would wait for each in turn.
fn prefetch(graph: &Graph, bake_list: &[BakedType], types: &[TypeWithModel<'_>]) {
    for &node in bake_list.iter().flat_map(|baked| graph.order(baked.node)) {
        let definition = &graph.types.node(node).definition;
        black_box((definition.id, definition.name.len()));
    }
    for (cooked, _) in types {
        black_box(cooked.record);
        for stance in &cooked.stances {
            black_box((stance.name.id, stance.record));
        }
        for part in &cooked.parts {
            black_box((part.name.id, part.record));
        }
        for name in cooked.liquids.iter().flat_map(|list| &list.names) {
            black_box(name.id);
        }
    }
}

/// A part with its custom fields, materials and bone, so that two parts are shared only if those are equal too.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct PartRow {
    record: FullPart,
    data: Run,
    materials: Run,
    bone: U32,
}

struct Sections<'a> {
    graph: &'a Graph,
    positions: &'a [u32],
    names: Names,
    /// The name of each node, once it has one.
    node_names: Vec<U32>,
    types: Vec<FullType>,
    stances: Pool<FullStance>,
    parts: Pool<PartRow>,
    rotations: Pool<RotationRecord>,
    liquids: Pool<U32>,
    models: Models<'a>,
    materials: Materials,
    bones: Bones,
    statuses: Vec<FullStatus>,
    effects: Vec<EffectRecord>,
    ancestries: Vec<Run>,
    ancestors: Pool<U32>,
    type_data: Vec<Run>,
    status_data: Vec<Run>,
    records: Vec<EntryRecord>,
    levels: Levels,
    data: OwnData<'a>,
}

impl<'a> Sections<'a> {
    fn new(graph: &'a Graph, positions: &'a [u32], types: &[TypeWithModel<'_>]) -> Sections<'a> {
        let count = graph.bake_list.types.len();
        Sections {
            graph,
            positions,
            names: Names::new(count + 64),
            node_names: vec![NONE.into(); positions.len()],
            types: Vec::with_capacity(count),
            stances: Pool::new(count, count * 3),
            parts: Pool::new(count, count * 2),
            rotations: Pool::new(0, 0),
            liquids: Pool::new(0, 0),
            models: Models::default(),
            materials: Materials::new(),
            bones: Bones::new(count),
            statuses: Vec::new(),
            effects: Vec::new(),
            ancestries: Vec::with_capacity(count),
            ancestors: Pool::new(count, count * 4),
            type_data: Vec::new(),
            status_data: Vec::new(),
            records: Vec::new(),
            levels: Levels::new(),
            data: OwnData::new(graph, types.iter().map(|&(cooked, _)| cooked)),
        }
    }

    fn node_name(&mut self, node: u32) -> U32 {
        let name = &mut self.node_names[node as usize];
        if *name == NONE {
            let definition = &self.graph.types.node(node).definition;
            *name = self.names.add(definition.id, &definition.name);
        }
        *name
    }

    fn add_type(&mut self, baked: &BakedType, cooked: &Cooked, mesh: Option<(&'a str, &'a Model)>) {
        let mut record = cooked.record;
        record.id = baked.id.to_bits().into();
        let (name, base, ancestors) = match baked.status {
            None => (self.node_name(baked.node), NONE, self.graph.ancestors(baked.node)),
            Some(_) => {
                let name = self.names.add(baked.id, &self.graph.name(baked.node, baked.status));
                (name, self.positions[baked.node as usize], self.graph.order(baked.node))
            }
        };
        record.name = name;
        record.base = base.into();
        record.mesh =
            mesh.map_or(NONE, |(path, model)| self.models.mesh(path, model, &mut self.names)).into();
        record.parts = self.parts(&cooked.parts, record.mesh);

        for stance in &cooked.stances {
            let mut stance_record = stance.record;
            stance_record.name = self.names.share(stance.name.id, &stance.name.text);
            stance_record.parts = self.parts(&stance.parts, record.mesh);
            self.stances.push(stance_record);
        }
        record.stances = self.stances.close();
        for list in cooked.liquids.iter() {
            for name in &list.names {
                self.liquids.push(self.names.share(name.id, &name.text));
            }
            list.field.write_run(record.as_mut_bytes(), self.liquids.close());
        }
        self.types.push(record);
        self.bones.add_type(&cooked.bones, &mut self.names);

        let ancestry = self.ancestry(ancestors);
        self.ancestries.push(ancestry);
        if !self.graph.declared.fields.fields.is_empty() {
            self.type_data.push(self.data.add_type(cooked, &mut self.names));
        }
    }

    fn ancestry(&mut self, ancestors: &[u32]) -> Run {
        for &ancestor in ancestors {
            let name = self.node_name(ancestor);
            self.ancestors.push(name);
        }
        self.ancestors.close()
    }

    fn add_record(&mut self, node: u32) {
        let definition = &self.graph.types.node(node).definition;
        let record = EntryRecord {
            id: definition.id.to_bits().into(),
            name: self.node_name(node),
            data: self.data.add_record(self.records.len(), &mut self.names),
            ancestors: self.ancestry(self.graph.ancestors(node)),
        };
        self.records.push(record);
    }

    fn add_level(&mut self, level: &'a CookedLevel) {
        let layout = level.layout.as_ref();
        let mesh = layout.map_or(NONE, |(path, model)| self.models.mesh(path, model, &mut self.names)).into();
        let parts =
            Vec::from_iter(level.placements.iter().map(|placement| match placement.collider.zip(layout) {
                Some((index, (_, model))) => {
                    self.parts(&[cook_collider(&model.colliders[index as usize], index)], mesh).first
                }
                None => NONE.into(),
            }));
        self.levels.add(level, mesh, &parts, &mut self.names);
    }

    fn parts(&mut self, parts: &[CookedPart], mesh: U32) -> Run {
        for part in parts {
            let mut record = part.record;
            record.name = self.names.share(part.name.id, &part.name.text);
            record.rotation = part.rotation.as_deref().map_or(NONE.into(), |&rotation| {
                self.rotations.push(rotation);
                self.rotations.close().first
            });
            if record.geometry != NONE {
                record.geometry =
                    self.models.geometry(mesh.get(), record.geometry.get(), part.moved.as_deref()).into();
            }
            let data = self.data.add_shared(OwnTier::Part, &part.data, &mut self.names);
            let collider = part.collider.map(|collider| self.models.collider(mesh.get(), collider));
            let materials = self.materials.ranges_of(collider, &mut self.names);
            let bone = self.bones.index_of(part.bone.as_deref(), &mut self.names);
            self.parts.push(PartRow { record, data, materials, bone });
        }
        self.parts.close()
    }

    fn add_status(&mut self, node: u32, effects: &Effects<'_>) {
        let definition = &self.graph.status_names.node(node).definition;
        let status = &self.graph.statuses[node as usize];
        let (outcome, listed) = effects.of(node);
        let action = match status.action {
            StatusAction::None => action::NONE,
            StatusAction::Wear => action::WEAR,
            StatusAction::Override => action::OVERRIDE,
        };
        let mut record: FullStatus = with_values(Section::Statuses, false, &status.values, 1.0);
        record.id = definition.id.to_bits().into();
        record.name = self.names.add(definition.id, &definition.name);
        record.action = if status.modifiers.is_empty() { action } else { action | action::MODIFIES }.into();
        record.outcome = outcome.into();
        record.effects = append(&mut self.effects, listed);
        self.statuses.push(record);
        self.status_data.push(self.data.add_status(node, &mut self.names));
    }

    fn write(mut self) -> Option<Assembled> {
        let modifiers = modifiers::records(self.graph, &mut self.data, &mut self.names);
        let bake_list = &self.graph.bake_list;
        let [type_aliases, status_aliases, record_aliases, level_aliases] = [
            &bake_list.type_aliases,
            &bake_list.status_aliases,
            &bake_list.record_aliases,
            &bake_list.level_aliases,
        ]
        .map(|all| {
            let record = |&Alias { id, ref name, target, .. }| alias(id, self.names.add(id, name), target);
            all.iter().map(record).collect::<Vec<_>>()
        });
        let parts: Vec<FullPart> = self.parts.records.iter().map(|row| row.record).collect();
        let part_data: Vec<Run> =
            self.parts.records.iter().map(|row| row.data).take_while(|_| self.data.has_part_fields).collect();
        let materials = self.materials.names();
        let part_materials: Vec<Run> = self
            .parts
            .records
            .iter()
            .map(|row| row.materials)
            .take_while(|_| !materials.is_empty())
            .collect();
        let part_bones: Vec<U32> =
            self.parts.records.iter().map(|row| row.bone).take_while(|_| !self.bones.is_empty()).collect();

        let geometries = Geometries::new(&self.models);

        let mut writer = Writer::default();
        writer.section(Section::Names, &self.names.records);
        writer.section(Section::Text, &self.names.text);
        writer.section(Section::Types, &self.types);
        writer.section(Section::Stances, &self.stances.records);
        writer.section(Section::Parts, &parts);
        writer.section(Section::Rotations, &self.rotations.records);
        writer.section(Section::Materials, &materials);
        writer.section(Section::PartMaterials, &part_materials);
        writer.section(Section::MaterialRanges, &self.materials.ranges.records);
        writer.section(Section::Liquids, &self.liquids.records);
        writer.section(Section::Statuses, &self.statuses);
        writer.section(Section::Effects, &self.effects);
        writer.section(Section::TypeAliases, &type_aliases);
        writer.section(Section::StatusAliases, &status_aliases);
        writer.section(Section::Ancestries, &self.ancestries);
        writer.section(Section::Ancestors, &self.ancestors.records);
        writer.section(Section::Records, &self.records);
        writer.section(Section::RecordAliases, &record_aliases);
        writer.section(Section::Modifiers, &modifiers);
        self.data.write(&self.type_data, &part_data, &self.status_data, &mut writer);
        self.bones.write(&part_bones, &mut writer);
        self.levels.write(&mut writer);
        writer.section(Section::LevelAliases, &level_aliases);
        self.models.write(&mut writer);
        geometries.write(&mut writer);
        Some(Assembled { bytes: Arc::new(writer.finish()?), names: Arc::new(self.names) })
    }
}

fn alias(id: Id, name: U32, target: u32) -> AliasRecord {
    AliasRecord { id: id.to_bits().into(), name, target: target.into() }
}
