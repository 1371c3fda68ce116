//! Says whether a type, status, record or level has the same values in two packs.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use zerocopy::IntoBytes;

use crate::data::{Data, Value};
use crate::directory::Pack;
use crate::fields::{self, FieldKind, FieldSpec};
use crate::id::Id;
use crate::layout::{
    BoneRecord, EffectRecord, Extended, F32, GeometryRecord, MaterialRangeRecord, MeshRecord, NONE,
    NameRecord, PartRecord, Record, RotationRecord, Run, Section, StanceRecord, StatusRecord, TypeRecord,
    U32, U64, Vec3,
};
use crate::level::Level;
use crate::modifier_list::Modifier;
use crate::status::Status;
use crate::table::Table;
use crate::types::Type;

/// A pack with the tables that every type is compared through.
struct PackTables<'a> {
    pack: Pack<'a>,
    names: Table<'a, NameRecord>,
    stances: Table<'a, StanceRecord>,
    parts: Table<'a, PartRecord>,
    liquids: Table<'a, U32>,
    has_data: bool,
    has_part_data: bool,
    /// The modifiers of each status, by its id.
    modifiers: BTreeMap<Id, Vec<Modifier<'a>>>,
}

impl<'a> PackTables<'a> {
    fn new(pack: Pack<'a>) -> PackTables<'a> {
        let mut modifiers: BTreeMap<Id, Vec<Modifier<'a>>> = BTreeMap::new();
        for modifier in pack.modifiers() {
            modifiers.entry(modifier.status().id()).or_default().push(modifier);
        }
        PackTables {
            pack,
            modifiers,
            names: pack.table(Section::Names),
            stances: pack.table(Section::Stances),
            parts: pack.table(Section::Parts),
            liquids: pack.table(Section::Liquids),
            has_data: pack.count(Section::Data) > 0,
            has_part_data: pack.count(Section::PartData) > 0,
        }
    }
}

/// Two packs being compared. Each method takes something from the old pack and something from the new one, and says
/// whether they are equal. Indices are followed and not compared, since they mean something only in their own pack.
pub(super) struct Comparison<'a> {
    sides: [PackTables<'a>; 2],
    /// Whether an index of a type means the same in both packs.
    has_same_type_ids: bool,
    /// Whether the packs differ only in their own fields and in the records of types, stances and parts, as they do after
    /// an edit to a number. Any other index then means the same in both.
    has_same_other_sections: bool,
    /// Whether the [`OWN_FIELD_SECTIONS`] are equal byte for byte.
    has_same_own_fields: bool,
    /// The answers so far, which are kept because many parts can share one large hull.
    geometries: BTreeMap<[u32; 2], bool>,
    /// The same for runs of material ranges.
    materials: BTreeMap<[[U32; 2]; 2], bool>,
    /// The same for runs of fields, which types share as their defaults, structs and maps.
    tables: BTreeMap<[(u32, u32); 2], bool>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &Pack<'a>, new: &Pack<'a>) -> Comparison<'a> {
        Comparison {
            sides: [PackTables::new(*old), PackTables::new(*new)],
            has_same_type_ids: type_ids(old).eq(type_ids(new)),
            has_same_other_sections: has_same_other_sections(old, new),
            has_same_own_fields: OWN_FIELD_SECTIONS.iter().all(|&section| is_same_section(old, new, section)),
            geometries: BTreeMap::new(),
            materials: BTreeMap::new(),
            tables: BTreeMap::new(),
        }
    }

    pub fn types(&mut self, old: &Type<'_>, new: &Type<'_>) -> bool {
        let (a, b) = (old.record, new.record);
        if self.has_same_other_sections && old.index == new.index && self.has_same_bytes([a, b]) {
            return self.has_same_own_fields || self.own_fields(old);
        }
        let same_field = self.same_field([a.as_bytes(), b.as_bytes()]);
        let has_same_fields = fields::types::all(same_field) && fields::bodies::all(same_field);
        has_same_fields
            && (a.id, a.tier, a.stops) == (b.id, b.tier, b.stops)
            && self.each([a.stances, b.stances], Self::stance)
            && self.each([a.parts, b.parts], Self::part)
            && self.meshes([a.mesh, b.mesh])
            && self.each([old, new].map(|it| it.pack.bone_run(it.index)), Self::bone)
            && self.data(Section::TypeData, [old.index, new.index])
    }

    /// Compares the own fields of a type and of its parts, all of which have the same indices in both packs.
    fn own_fields(&mut self, baked: &Type<'_>) -> bool {
        let posed = self.sides[0].stances.run(baked.record.stances).map(|stance| stance.parts);
        let mut parts = posed.chain([baked.record.parts]).flat_map(Run::range);
        self.data(Section::TypeData, [baked.index; 2])
            && (self.sides.iter().all(|side| !side.has_part_data)
                || parts.all(|part| self.data(Section::PartData, [part; 2])))
    }

    /// Whether the records of two types, and those of their stances and parts, are equal byte for byte.
    fn has_same_bytes(&self, [a, b]: [&Extended<TypeRecord>; 2]) -> bool {
        let [old, new] = &self.sides;
        let has_same_parts = |parts: Run| old.parts.run_bytes(parts) == new.parts.run_bytes(parts);
        a.as_bytes() == b.as_bytes()
            && old.stances.run_bytes(a.stances) == new.stances.run_bytes(a.stances)
            && has_same_parts(a.parts)
            && old
                .stances
                .run(a.stances)
                .all(|stance| stance.parts.count == 0 || has_same_parts(stance.parts))
    }

    pub fn levels(&mut self, old: &Level<'_>, new: &Level<'_>) -> bool {
        self.meshes([old.record.layout, new.record.layout])
            && old.markers().eq(new.markers())
            && old.placements().len() == new.placements().len()
            && old.placements().zip(new.placements()).all(|(a, b)| {
                let parts = [a.record.part, b.record.part];
                a.id() == b.id()
                    && a.blueprint() == b.blueprint()
                    && (are_none(parts) || self.part(parts.map(|part| part.get() as usize)))
            })
    }

    /// Compares values and not bytes, since only one of the records may be long enough to hold a field.
    #[inline(always)]
    fn same_field(&self, [old, new]: [&[u8]; 2]) -> impl Fn(&FieldSpec) -> bool + Copy {
        #[inline(always)]
        move |field| match field.kind {
            FieldKind::Liquids => self.liquids([field.read_run(old), field.read_run(new)]),
            _ => field.read(old) == field.read(new),
        }
    }

    fn each(&mut self, [old, new]: [Run; 2], is_same: fn(&mut Self, [usize; 2]) -> bool) -> bool {
        old.count == new.count && old.range().zip(new.range()).all(|indices| is_same(self, indices.into()))
    }

    fn names(&self, [old, new]: [U32; 2]) -> bool {
        self.sides[0].names.at(old).id == self.sides[1].names.at(new).id
    }

    fn liquids(&self, runs: [Run; 2]) -> bool {
        let [old, new] = [0, 1].map(|side| self.sides[side].liquids.run(runs[side]));
        old.len() == new.len() && old.zip(new).all(|(&old, &new)| self.names([old, new]))
    }

    fn stance(&mut self, [old, new]: [usize; 2]) -> bool {
        let (a, b) = (self.sides[0].stances.extended(old), self.sides[1].stances.extended(new));
        a.first.as_bytes() == StanceRecord { name: a.name, parts: a.parts, ..b.first }.as_bytes()
            && fields::stances::all(self.same_field([a.as_bytes(), b.as_bytes()]))
            && self.names([a.name, b.name])
            && self.each([a.parts, b.parts], Self::part)
    }

    fn part(&mut self, [old, new]: [usize; 2]) -> bool {
        let (a, b) = (self.sides[0].parts.extended(old), self.sides[1].parts.extended(new));
        let bones = [self.sides[0].pack.bone_index(old), self.sides[1].pack.bone_index(new)];
        let rotations = || {
            self.records::<RotationRecord>(Section::Rotations, [a.rotation, b.rotation])
                .map(|it| it.map(IntoBytes::as_bytes))
        };
        a.first.as_bytes()
            == PartRecord { name: a.name, rotation: a.rotation, geometry: a.geometry, ..b.first }.as_bytes()
            && fields::parts::all(self.same_field([a.as_bytes(), b.as_bytes()]))
            && self.names([a.name, b.name])
            && (are_none([a.rotation, b.rotation]) || rotations()[0] == rotations()[1])
            && self.geometry([a.geometry, b.geometry])
            && self.materials([old, new])
            && (are_none(bones) || self.bone(bones.map(|bone| bone.get() as usize)))
            && self.data(Section::PartData, [old, new])
    }

    fn bone(&mut self, indices: [usize; 2]) -> bool {
        matches!(self.records::<BoneRecord>(Section::Bones, indices.map(|index| U32::new(index as u32))), [Some(a), Some(b)]
            if self.names([a.name, b.name]) && a.as_bytes() == BoneRecord { name: a.name, ..*b }.as_bytes())
    }

    fn materials(&mut self, parts: [usize; 2]) -> bool {
        let runs = [0, 1].map(|side| self.sides[side].pack.material_run(parts[side]));
        let ranges = |side: usize| {
            let pack = self.sides[side].pack;
            let ranges = pack.table::<MaterialRangeRecord>(Section::MaterialRanges).run(runs[side]);
            ranges.map(move |range| {
                (range.first_triangle, (range.name != NONE).then(|| pack.name_id(range.name)))
            })
        };
        let key = runs.map(|run| [run.first, run.count]);
        runs.iter().all(|run| run.count == 0)
            || *self.materials.entry(key).or_insert_with(|| ranges(0).eq(ranges(1)))
    }

    fn records<R: Record>(&self, section: Section, indices: [U32; 2]) -> [Option<&'a R>; 2] {
        [0, 1].map(|side| self.sides[side].pack.table(section).get(indices[side].get() as usize))
    }

    fn runs<R: Record>(&self, section: Section, runs: [Run; 2]) -> bool {
        let [old, new] = [0, 1]
            .map(|side| self.sides[side].pack.table::<R>(section).run(runs[side]).map(IntoBytes::as_bytes));
        old.eq(new)
    }

    fn geometry(&mut self, indices: [U32; 2]) -> bool {
        if are_none(indices) {
            return true;
        }
        if let Some(&known) = self.geometries.get(&indices.map(U32::get)) {
            return known;
        }
        let [Some(a), Some(b)] = self.records::<GeometryRecord>(Section::Geometries, indices) else {
            return false;
        };
        let is_same = self.runs::<Vec3>(Section::Points, [a.points, b.points])
            && self.runs::<[U32; 3]>(Section::Triangles, [a.triangles, b.triangles])
            && self.runs::<[F32; 4]>(Section::Planes, [a.planes, b.planes]);
        *self.geometries.entry(indices.map(U32::get)).or_insert(is_same)
    }

    fn meshes(&self, indices: [U32; 2]) -> bool {
        are_none(indices)
            || matches!(self.records::<MeshRecord>(Section::Meshes, indices), [Some(a), Some(b)]
                if self.names([a.path, b.path]) && self.runs::<U32>(Section::HiddenNodes, [a.hidden_nodes, b.hidden_nodes]))
    }

    fn data(&mut self, owners: Section, indices: [usize; 2]) -> bool {
        let [old, new] = &self.sides;
        !(old.has_data || new.has_data)
            || self.tables([Data::of(old.pack, owners, indices[0]), Data::of(new.pack, owners, indices[1])])
    }

    pub fn tables(&mut self, tables: [Data<'a>; 2]) -> bool {
        self.remembered(tables, |comparison, tables| {
            let [[old_own, old_defaults], [new_own, new_defaults]] = tables.map(|table| table.split());
            // Most edits leave the defaults alone, and those are then compared once for all types.
            let has_same_parts = old_defaults.run.count != 0
                && comparison.remembered([old_defaults, new_defaults], Self::fields)
                && comparison.fields([old_own, new_own]);
            has_same_parts || comparison.fields(tables)
        })
    }

    fn remembered(&mut self, tables: [Data<'a>; 2], compare: fn(&mut Self, [Data<'a>; 2]) -> bool) -> bool {
        let place = |table: &Data<'_>| (table.run.first.get(), table.run.count.get());
        let key = [place(&tables[0]), place(&tables[1])];
        if let Some(&known) = self.tables.get(&key) {
            return known;
        }
        let is_same = compare(self, tables);
        *self.tables.entry(key).or_insert(is_same)
    }

    fn fields(&mut self, tables: [Data<'a>; 2]) -> bool {
        let [old, new] = tables.map(|table| table.fields());
        old.len() == new.len()
            && old.zip(new).all(|(a, b)| {
                (a.id(), a.is_list(), a.values().len()) == (b.id(), b.is_list(), b.values().len())
                    && a.values().zip(b.values()).all(|(a, b)| self.values(a, b))
            })
    }

    fn values(&mut self, old: Value<'a>, new: Value<'a>) -> bool {
        match (old, new) {
            (Value::Struct(old), Value::Struct(new)) | (Value::Map(old), Value::Map(new)) => {
                self.tables([old, new])
            }
            _ => old == new,
        }
    }

    fn modifiers(&mut self, status: Id) -> bool {
        let [old, new] = [0, 1].map(|side| self.sides[side].modifiers.remove(&status).unwrap_or_default());
        old.len() == new.len()
            && old.iter().zip(&new).all(|(a, b)| a.means_same_as(b, |a, b| self.values(a, b)))
    }

    /// A status that reaches a new body, or no longer reaches a deleted one, is still the same.
    pub fn statuses(&mut self, old: &Status<'_>, new: &Status<'_>) -> bool {
        let (a, b) = (old.record, new.record);
        let [old_pack, new_pack] = [0, 1].map(|side| self.sides[side].pack);
        let treats_alike = |victim: Id| {
            let (Ok(before), Ok(after)) = (old_pack.body(victim), new_pack.body(victim)) else { return true };
            let wears_alike = match (old.wears(&before), new.wears(&after)) {
                (Some(was), Some(now)) => new_pack.get(was.id()).is_ok_and(|it| it.id() == now.id()),
                (was, now) => was.is_none() && now.is_none(),
            };
            wears_alike && old.applies_to(&before) == new.applies_to(&after)
        };
        let listed = |pack: Pack<'a>, record: &StatusRecord| {
            let effects = pack.table::<EffectRecord>(Section::Effects).run(record.effects);
            effects.map(move |effect| Type::at(pack, effect.victim.get() as usize).id())
        };
        let default_outcomes = self.records::<TypeRecord>(Section::Types, [a.outcome, b.outcome]);
        let has_same_default = match default_outcomes {
            [Some(was), Some(now)] => was.id == now.id,
            _ => a.outcome == b.outcome,
        };
        (a.id, a.action) == (b.id, b.action)
            && fields::statuses::all(self.same_field([a.as_bytes(), b.as_bytes()]))
            && self.data(Section::StatusData, [old.index, new.index])
            && self.modifiers(old.id())
            && match has_same_default {
                true if self.has_same_type_ids
                    && self.runs::<EffectRecord>(Section::Effects, [a.effects, b.effects]) =>
                {
                    true
                }
                true => listed(old_pack, a).chain(listed(new_pack, b)).all(treats_alike),
                false => old_pack.types().map(|it| it.id()).all(treats_alike),
            }
    }
}

fn type_ids<'a>(pack: &Pack<'a>) -> impl Iterator<Item = U64> + use<'a> {
    pack.table::<TypeRecord>(Section::Types).iter().map(|record| record.id)
}

/// The sections that hold own fields, or point to them.
const OWN_FIELD_SECTIONS: [Section; 7] = [
    Section::TypeData,
    Section::PartData,
    Section::StatusData,
    Section::Data,
    Section::Values,
    Section::Records,
    Section::Modifiers,
];

/// Whether the types, stances and parts have the same number and size of records in both packs, and every other section
/// is equal, apart from the [`OWN_FIELD_SECTIONS`].
fn has_same_other_sections(old: &Pack<'_>, new: &Pack<'_>) -> bool {
    Section::ALL.iter().all(|&section| match section {
        Section::Types | Section::Stances | Section::Parts => {
            old.count(section) == new.count(section)
                && old.section_bytes(section).len() == new.section_bytes(section).len()
        }
        _ => OWN_FIELD_SECTIONS.contains(&section) || is_same_section(old, new, section),
    })
}

fn is_same_section(old: &Pack<'_>, new: &Pack<'_>, section: Section) -> bool {
    old.count(section) == new.count(section) && old.section_bytes(section) == new.section_bytes(section)
}

fn are_none(indices: [U32; 2]) -> bool {
    indices.iter().all(|&index| index == NONE)
}
