//! Stores the values of a game's own fields, with each distinct value, struct and map held once.
//!
//! A table of fields may be stored whole, as format version 1 requires, or as its differences from a shared table of
//! defaults. Structs and records always take the second form. Types, parts and statuses take it once it saves much.

use bodyc_runtime::layout::{DatumRecord, Run, Section, ValueRecord, form, tier, value};
use foldhash::HashMap;
use zerocopy::IntoBytes;

use super::cook::Cooked;
use super::pool::{Names, Pool};
use super::records::{colour, number};
use super::writer::Writer;
use crate::language::settings::{OwnTier, OwnType};
use crate::language::{OwnField, OwnTable, Value};
use crate::resolve::{Graph, OwnFieldValue, SharedList};

/// Defaults are shared if an owner has this many, and if they would otherwise be stored more than `MAX_COPIES` times in
/// all. A smaller project keeps the first format version, and so still opens in every runtime.
const MIN_SHARED_DEFAULTS: usize = 8;
const MAX_COPIES: usize = 4096;

pub fn value_kind(of: OwnType) -> u32 {
    match of {
        OwnType::Int => value::INT,
        OwnType::Float => value::FLOAT,
        OwnType::Bool => value::BOOL,
        OwnType::Color => value::COLOR,
        OwnType::String => value::STRING,
        OwnType::Enum => value::ENUM,
        OwnType::Type => value::TYPE,
        OwnType::Status => value::STATUS,
        OwnType::Path => value::PATH,
        OwnType::Record(_) => value::RECORD,
        OwnType::Vector => value::VECTOR,
        OwnType::Struct(_) => value::STRUCT,
    }
}

/// The fields that one sort of owner may have values for.
#[derive(Clone, Copy)]
struct Scope<'a> {
    table: &'a OwnTable,
    /// The tier of a type, part or status. A struct or a record has every field of its table.
    tier: Option<OwnTier>,
    shares_defaults: bool,
}

impl<'a> Scope<'a> {
    /// A struct or a kind of record.
    fn of_table(table: &'a OwnTable) -> Scope<'a> {
        Scope { table, tier: None, shares_defaults: true }
    }

    /// A tier of which the pack has `owners` members.
    fn of_tier(graph: &'a Graph, tier: OwnTier, owners: usize) -> Scope<'a> {
        let scope = Scope { table: &graph.declared.fields, tier: Some(tier), shares_defaults: false };
        let defaults = scope.fields().filter(|(_, own)| own.field.default.is_some()).count();
        Scope { shares_defaults: defaults >= MIN_SHARED_DEFAULTS && defaults * owners > MAX_COPIES, ..scope }
    }

    fn fields(self) -> impl Iterator<Item = (usize, &'a OwnField)> {
        let has = move |own: &OwnField| {
            self.tier
                .is_none_or(|tier| tier == own.tier || (tier, own.tier) == (OwnTier::Body, OwnTier::Model))
        };
        self.table.fields.iter().enumerate().filter(move |(_, own)| has(own))
    }
}

/// Each field's position and value, in order of position. A field with no value is one that the owner does not carry.
type Differences<'v> = [(usize, Option<&'v Value>)];

pub struct OwnData<'a> {
    graph: &'a Graph,
    pub has_part_fields: bool,
    /// The own fields of each [`OwnTier`].
    scopes: [Scope<'a>; 4],
    data: Pool<DatumRecord>,
    pub values: Pool<ValueRecord>,
    /// Each field's default, by the field's address.
    defaults: HashMap<*const OwnField, DatumRecord>,
    /// Each shared table of defaults, by its scope and the fields that it leaves out.
    default_tables: HashMap<(*const OwnTable, Option<OwnTier>, Vec<usize>), Run>,
    /// Where each list that several owners share is stored, by the list's address.
    shared_lists: HashMap<*const OwnFieldValue, Run>,
}

impl<'a> OwnData<'a> {
    pub fn new<'c>(graph: &'a Graph, types: impl Iterator<Item = &'c Cooked>) -> OwnData<'a> {
        let has_part_fields = graph.declared.fields.fields.iter().any(|own| own.tier == OwnTier::Part);
        let parts = types.take_while(|_| has_part_fields).map(|cooked| cooked.parts.len()).sum();
        let owners = [
            (OwnTier::Model, graph.bake_list.types.len()),
            (OwnTier::Body, graph.bake_list.types.len()),
            (OwnTier::Status, graph.statuses.len()),
            (OwnTier::Part, parts),
        ];
        OwnData {
            graph,
            has_part_fields,
            scopes: owners.map(|(tier, owners)| Scope::of_tier(graph, tier, owners)),
            data: Pool::new(0, 0),
            values: Pool::new(0, 0),
            defaults: HashMap::default(),
            default_tables: HashMap::default(),
            shared_lists: HashMap::default(),
        }
    }

    pub fn add_type(&mut self, cooked: &Cooked, names: &mut Names) -> Run {
        let tier = if cooked.record.tier == tier::BODY { OwnTier::Body } else { OwnTier::Model };
        self.add_shared(tier, &cooked.data, names)
    }

    pub fn add_status(&mut self, node: u32, names: &mut Names) -> Run {
        self.add(self.scopes[OwnTier::Status as usize], &self.graph.statuses[node as usize].data, names)
    }

    /// `position` is the record's place in the list of those to bake.
    pub fn add_record(&mut self, position: usize, names: &mut Names) -> Run {
        let graph = self.graph;
        let class = graph.types.node(graph.bake_list.records[position]).definition.class;
        self.add(Scope::of_table(graph.own_fields(class)), &graph.records[position], names)
    }

    /// Stores the fields of a type or a part. A list that many of them share is converted only the first time.
    pub fn add_shared(&mut self, tier: OwnTier, list: &SharedList<OwnFieldValue>, names: &mut Names) -> Run {
        let address = list.shared_address();
        if let Some(&run) = address.and_then(|address| self.shared_lists.get(&address)) {
            return run;
        }
        let run = self.add(self.scopes[tier as usize], list, names);
        self.shared_lists.extend(address.map(|address| (address, run)));
        run
    }

    fn add(&mut self, scope: Scope<'a>, values: &[OwnFieldValue], names: &mut Names) -> Run {
        self.table(scope, &Vec::from_iter(values.iter().map(|own| (own.field, own.value.as_ref()))), names)
    }

    fn table(&mut self, scope: Scope<'a>, differences: &Differences<'_>, names: &mut Names) -> Run {
        if !scope.shares_defaults {
            return self.whole_table(scope, differences, names);
        }
        let left_out = Vec::from_iter(differences.iter().copied().filter(|(_, value)| value.is_none()));
        let key =
            (&raw const *scope.table, scope.tier, left_out.iter().map(|&(position, _)| position).collect());
        let defaults = self
            .default_tables
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.whole_table(scope, &left_out, names));
        self.default_tables.insert(key, defaults);

        let mut fields = vec![DatumRecord { name: 0.into(), form: form::DEFAULTS.into(), values: defaults }];
        for &(position, value) in differences {
            let own = &scope.table.fields[position];
            let datum = value.map(|value| self.field(own, value, names));
            // A value that equals the default is left out, so that writing it changes no byte.
            let default = datum.and_then(|_| self.default(own, names));
            fields.extend(
                datum.filter(|datum| default.is_none_or(|default| default.as_bytes() != datum.as_bytes())),
            );
        }
        match fields.len() {
            1 => defaults,
            _ => self.data.add(&fields[usize::from(defaults.count == 0)..]),
        }
    }

    fn whole_table(&mut self, scope: Scope<'a>, differences: &Differences<'_>, names: &mut Names) -> Run {
        let mut differences = differences.iter().peekable();
        let datum = |(position, own)| match differences.next_if(|(field, _)| *field == position) {
            Some((_, value)) => value.map(|value| self.field(own, value, names)),
            None => self.default(own, names),
        };
        let fields = Vec::from_iter(scope.fields().filter_map(datum));
        self.data.add(&fields)
    }

    fn default(&mut self, own: &'a OwnField, names: &mut Names) -> Option<DatumRecord> {
        let default = own.field.default.as_ref()?;
        let datum =
            self.defaults.get(&(&raw const *own)).copied().unwrap_or_else(|| self.field(own, default, names));
        self.defaults.insert(own, datum);
        Some(datum)
    }

    pub fn field(&mut self, own: &'a OwnField, value: &Value, names: &mut Names) -> DatumRecord {
        if !own.is_map {
            return self.datum(&own.field.name, own, value, names);
        }
        let mut entries = Vec::from_iter(value.entries());
        entries.sort_by_key(|entry| &entry.key);
        let entries =
            Vec::from_iter(entries.iter().map(|entry| self.datum(&entry.key, own, &entry.value, names)));
        let map = holding_run(value::MAP, self.data.add(&entries));
        DatumRecord {
            values: self.values.add(&[map]),
            name: names.share_text(&own.field.name),
            form: form::SINGLE.into(),
        }
    }

    /// Stores the value of the field `own`, or of one entry if that is a map, under `name`.
    pub fn datum(&mut self, name: &str, own: &'a OwnField, value: &Value, names: &mut Names) -> DatumRecord {
        let (form, values) = if own.is_list {
            let items =
                Vec::from_iter(value.items().iter().map(|item| self.single(own.of, &item.value, names)));
            (form::LIST, self.values.add(&items))
        } else {
            let single = self.single(own.of, value, names);
            (form::SINGLE, self.values.add(&[single]))
        };
        DatumRecord { name: names.share_text(name), form: form.into(), values }
    }

    pub fn single(&mut self, of: OwnType, single: &Value, names: &mut Names) -> ValueRecord {
        let graph = self.graph;
        let amount = single.number().unwrap_or_default();
        let text = single.text().unwrap_or_default();
        let bits: u64 = match of {
            OwnType::Int => (amount as i64).cast_unsigned(),
            OwnType::Float => number(amount).get().to_bits().into(),
            OwnType::Bool => (*single == Value::Bool(true)).into(),
            OwnType::Color => colour(text).into(),
            OwnType::String | OwnType::Enum | OwnType::Path | OwnType::Type | OwnType::Status => {
                names.share_text(text).get().into()
            }
            OwnType::Record(kind) => {
                let id_of = |&node: &u32| graph.types.node(node).definition.id;
                let id = graph.find(Some(kind), text).as_ref().map(id_of);
                graph.bake_list.records.partition_point(|node| Some(id_of(node)) < id) as u64
            }
            OwnType::Vector => {
                let axes = Vec::from_iter(
                    single.items().iter().map(|axis| self.single(OwnType::Float, &axis.value, names)),
                );
                return holding_run(value::VECTOR, self.values.add(&axes));
            }
            OwnType::Struct(position) => {
                let table = &graph.declared.structs[usize::from(position)];
                let written = single.entries().iter();
                let mut members = Vec::from_iter(
                    written.filter_map(|entry| Some((table.position(entry.id)?, Some(&entry.value)))),
                );
                members.sort_by_key(|&(position, _)| position);
                return holding_run(value::STRUCT, self.table(Scope::of_table(table), &members, names));
            }
        };
        ValueRecord { kind: value_kind(of).into(), bits: bits.into() }
    }

    pub fn needs_version_2(&self) -> bool {
        needs_version_2(self.data.records.iter(), self.values.records.iter())
    }

    /// Writes the fields and their values, and the run of fields that each type, part and status has.
    pub fn write<'w>(
        &'w self,
        types: &'w [Run],
        parts: &'w [Run],
        statuses: &'w [Run],
        writer: &mut Writer<'w>,
    ) {
        writer.section(Section::Data, &self.data.records);
        writer.section(Section::Values, &self.values.records);
        let owners =
            [(Section::TypeData, types), (Section::PartData, parts), (Section::StatusData, statuses)];
        for (section, runs) in owners.into_iter().filter(|(_, runs)| runs.iter().any(|run| run.count != 0)) {
            writer.section(section, runs);
        }
        if self.needs_version_2() {
            writer.require_version(2);
        }
    }
}

/// Whether a runtime that knows only the first format version would misread one of these.
pub fn needs_version_2<'r>(
    mut data: impl Iterator<Item = &'r DatumRecord>,
    mut values: impl Iterator<Item = &'r ValueRecord>,
) -> bool {
    data.any(|datum| datum.form == form::DEFAULTS) || values.any(|record| record.kind > value::PATH)
}

fn holding_run(kind: u32, run: Run) -> ValueRecord {
    ValueRecord { kind: kind.into(), bits: zerocopy::transmute!(run) }
}
