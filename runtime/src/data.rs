//! Reads the custom fields that a game declares in `bodyc.toml` and writes under `data`.

use core::convert::identity;
use core::fmt;

use zerocopy::IntoBytes;

use crate::directory::Pack;
use crate::error::{LookupError, LookupFault};
use crate::id::{Id, Key};
use crate::iterators::{Counted, ascending, union};
use crate::layout::{DatumRecord, MAX_NESTING, Run, Section, U32, ValueRecord, form, operation, value};
use crate::modify::{ActiveStatuses, Modifiers, round};
use crate::record::Record;
use crate::table::Records;

/// The values of the game's own fields on one type, part, status or record, with defaults filled in. It is also the
/// members of a struct, or the entries of a map.
///
/// `bodyc codegen` writes a method for each field, so that names and kinds are checked when the game is
/// compiled.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pack: Pack<'a>,
    pub(crate) run: Run,
    active: ActiveStatuses<'a>,
    /// The id of its dotted path, by which its modifiers are found.
    path: Id,
    /// How many structs and maps it lies in.
    depth: u8,
}

/// One of a game's own fields, with its value or its list of values.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    record: DatumRecord,
    modifiers: Modifiers<'a>,
    /// The `path` and `depth` of the table that holds it.
    table: Id,
    depth: u8,
}

/// The value of a field, or one item of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f32),
    /// A `bool`.
    Bool(bool),
    /// A `string`.
    String(&'a str),
    /// A `color`, as sRGB red, green and blue.
    Color([u8; 3]),
    /// An `enum`'s word.
    Enum(&'a str),
    /// A `type`'s name.
    Type(&'a str),
    /// A `status`'s name.
    Status(&'a str),
    /// A `path`, relative to the project.
    Path(&'a str),
    /// A `vector`.
    Vector([f32; 3]),
    /// The record that the field names.
    Record(Record<'a>),
    /// A struct's members.
    Struct(Data<'a>),
    /// A map's entries, each of which is a field named by its key.
    Map(Data<'a>),
}

macro_rules! typed_access {
    ($($kind:literal: $single:ident, $as_single:ident -> $output:ty = $variant:ident($convert:expr);)*) => {
        impl<'a> Value<'a> {$(
            #[doc = concat!("What it holds, if it is ", $kind, ".")]
            pub fn $as_single(self) -> Option<$output> {
                if let Value::$variant(held) = self { Some($convert(held)) } else { None }
            }
        )*}

        impl<'a> Data<'a> {$(
            #[doc = concat!("The value of a field that is ", $kind, ".")]
            ///
            /// # Errors
            ///
            /// When the field has no value here, is a list, or is of another kind.
            pub fn $single<'k>(&self, field: impl Into<Key<'k>>) -> Result<$output, LookupError> {
                let key = field.into();
                let field = self.get(key).ok_or_else(|| LookupError::new(LookupFault::UnknownField, key))?;
                let value = field.value().and_then(Value::$as_single);
                value.ok_or_else(|| LookupError::new(LookupFault::WrongKind, field.name().into()))
            }
        )*}
    };
}

typed_access! {
    "an `int`": int, as_int -> i64 = Int(identity);
    "a `float`": float, as_float -> f32 = Float(identity);
    "a `bool`": bool, as_bool -> bool = Bool(identity);
    "a `string`": string, as_string -> &'a str = String(identity);
    "a `color`": color, as_color -> [u8; 3] = Color(identity);
    "an `enum`": word, as_word -> &'a str = Enum(identity);
    "a `type`": type_id, as_type_id -> Id = Type(Id::of);
    "a `status`": status_id, as_status_id -> Id = Status(Id::of);
    "a `path`": path, as_path -> &'a str = Path(identity);
    "a `vector`": vector, as_vector -> [f32; 3] = Vector(identity);
    "a record": record, as_record -> Record<'a> = Record(identity);
    "a struct": members, as_members -> Data<'a> = Struct(identity);
    "a map": map, as_map -> Data<'a> = Map(identity);
}

impl<'a> Data<'a> {
    pub(crate) fn new(pack: Pack<'a>, run: Run) -> Data<'a> {
        Data { pack, run, active: ActiveStatuses::default(), path: const { Id::of("data") }, depth: 0 }
    }

    /// The fields of the type, part or status at `index`. `owners` is the section that has a run for each of those.
    pub(crate) fn of(pack: Pack<'a>, owners: Section, index: usize) -> Data<'a> {
        Data::new(pack, *pack.table::<Run>(owners).checked(index))
    }

    pub(crate) fn modified_by(self, active: ActiveStatuses<'a>) -> Data<'a> {
        Data { active, ..self }
    }

    /// Where its fields are stored. Within one pack, and with no status applied, tables at one place are equal. It is for
    /// the compiler, and no part of the stable interface.
    #[doc(hidden)]
    #[inline]
    pub fn place(&self) -> core::ops::Range<usize> {
        self.run.range()
    }

    /// The fields that are stored for this owner alone, and the defaults that it shares with others.
    pub(crate) fn split(&self) -> [Data<'a>; 2] {
        let runs = match self.stored().next() {
            Some(first) if first.form == form::DEFAULTS => {
                [Run { first: self.run.first + 1, count: self.run.count - 1 }, first.values]
            }
            _ => [self.run, Run { first: U32::ZERO, count: U32::ZERO }],
        };
        runs.map(|run| Data { run, ..*self })
    }

    fn stored(&self) -> Records<'a, DatumRecord> {
        self.pack.table(Section::Data).run(self.run)
    }

    /// Every field that has a value here, by name.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = Field<'a>> + Clone + use<'a> {
        let data = *self;
        let name = move |record: &DatumRecord| data.pack.name_bytes(record.name);
        let [own, defaults] = self.split().map(|part| part.stored());
        let modifiers = Modifiers::of(self.pack, self.active, self.path, None);
        let known_count = (defaults.len() == 0 && modifiers.is_empty()).then_some(own.len());
        // A status can set a field that has no value, or a key that a map lacks.
        let [set, fallbacks] = [operation::SET, operation::FALLBACK]
            .map(|operation| ascending(modifiers.with(operation).map(|record| record.as_datum()), name));
        let records = union(union(union(own.copied(), defaults.copied(), name), set, name), fallbacks, name);
        Counted::new(records, known_count).map(move |record| {
            let modifiers =
                Modifiers::of(data.pack, data.active, data.path, Some(data.pack.name_id(record.name)));
            data.field(modifiers.replacement().map_or(record, |set| set.as_datum()), modifiers)
        })
    }

    /// The field with this name or id, unless it does not apply here or is optional and not written.
    pub fn get<'k>(&self, field: impl Into<Key<'k>>) -> Option<Field<'a>> {
        let key = field.into();
        let modifiers = Modifiers::of(self.pack, self.active, self.path, Some(key.id));
        let [own, defaults] = self.split().map(|part| part.stored().copied());
        let [set, fallback] = [operation::SET, operation::FALLBACK]
            .map(|operation| modifiers.with(operation).next().map(|record| record.as_datum()));
        let mut records = set.into_iter().chain(own).chain(defaults).chain(fallback);
        let record = records
            .find(|record| key.matches(self.pack.name_id(record.name), || self.pack.name(record.name)))?;
        Some(self.field(record, modifiers))
    }

    fn field(&self, record: DatumRecord, modifiers: Modifiers<'a>) -> Field<'a> {
        Field { record, modifiers, table: self.path, depth: self.depth }
    }
}

impl<'a> Field<'a> {
    pub(crate) fn unmodified(pack: Pack<'a>, record: DatumRecord) -> Field<'a> {
        let data = Data::new(pack, record.values);
        data.field(record, Modifiers::of(pack, data.active, data.path, None))
    }

    /// The id of its name.
    pub fn id(&self) -> Id {
        self.modifiers.pack.name_id(self.record.name)
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        self.modifiers.pack.name(self.record.name)
    }

    /// Its value, unless it is a list.
    pub fn value(&self) -> Option<Value<'a>> {
        self.stored().next().filter(|_| !self.is_list()).map(|record| self.read(record))
    }

    /// A list's items in order, or else its one value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let field = *self;
        let items = move |operation| field.modifiers.items(operation).filter(move |_| field.is_list());
        // Equal values are stored once, so their records are equal too.
        let is_kept = move |item: &&ValueRecord| {
            items(operation::REMOVE).all(|gone| gone.as_bytes() != item.as_bytes())
        };
        let records = self.stored().chain(items(operation::APPEND)).filter(is_kept);
        let known_count = self.modifiers.is_empty().then_some(self.stored().len());
        Counted::new(records, known_count).map(move |record| field.read(record))
    }

    pub(crate) fn is_list(&self) -> bool {
        self.record.form != form::SINGLE
    }

    fn stored(&self) -> Records<'a, ValueRecord> {
        self.modifiers.pack.table(Section::Values).run(self.record.values)
    }

    fn read(&self, record: &ValueRecord) -> Value<'a> {
        let pack = self.modifiers.pack;
        let bits = record.bits.get();
        let text = || pack.name(U32::new(bits as u32));
        let float = |record: &ValueRecord, axis| {
            self.modifiers.number(f32::from_bits(record.bits.get() as u32).into(), axis) as f32 + 0.0
        };
        let [.., red, green, blue] = bits.to_be_bytes();
        match record.kind.get() {
            value::FLOAT => Value::Float(float(record, 0)),
            value::BOOL => Value::Bool(bits != 0),
            value::STRING => Value::String(text()),
            value::COLOR => Value::Color([red, green, blue]),
            value::ENUM => Value::Enum(text()),
            value::TYPE => Value::Type(text()),
            value::STATUS => Value::Status(text()),
            value::PATH => Value::Path(text()),
            value::RECORD => Value::Record(Record::at(pack, bits as usize)),
            value::VECTOR => {
                let values = pack.table::<ValueRecord>(Section::Values);
                Value::Vector(
                    [0, 1, 2].map(|axis| float(values.checked(record.run().range().start + axis), axis)),
                )
            }
            value::STRUCT => Value::Struct(self.table(record.run())),
            value::MAP => Value::Map(self.table(record.run())),
            value::OPERAND => Value::Float(f64::from_bits(bits) as f32),
            _ if self.modifiers.is_empty() => Value::Int(bits.cast_signed()),
            _ => Value::Int(round(self.modifiers.number(bits.cast_signed() as f64, 0))),
        }
    }

    /// The struct or map that it holds. One that lies too deep is empty, so that walking any pack comes to an end.
    fn table(&self, run: Run) -> Data<'a> {
        let Modifiers { pack, active, .. } = self.modifiers;
        let run = if self.depth < MAX_NESTING { run } else { Run { count: U32::ZERO, ..run } };
        let table = Data { depth: self.depth + 1, ..Data::new(pack, run) };
        // The items of a list have no paths, so no modifier reaches inside them.
        if active.is_empty() || self.is_list() {
            return table;
        }
        Data {
            active,
            path: self.table.followed_by(b".").followed_by(pack.name_bytes(self.record.name)),
            ..table
        }
    }
}

/// Two are equal if they have the same fields with the same values, even in different packs.
impl PartialEq for Data<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(one, other): (Field<'_>, Field<'_>)| {
            (one.id(), one.is_list()) == (other.id(), other.is_list()) && one.values().eq(other.values())
        };
        self.fields().len() == other.fields().len() && self.fields().zip(other.fields()).all(is_same)
    }
}

impl fmt::Debug for Data<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.fields()).finish()
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = ", self.name())?;
        f.debug_list().entries(self.values()).finish()
    }
}
