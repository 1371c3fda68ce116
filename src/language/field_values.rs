//! The values that one type, stance, part or status has for the fields of the runtime's field table.

use bodyc_runtime::fields::{self, FieldDef, FieldSpec, FieldTable};

use super::deserialize::Tree;
use super::value::Value;

// These are the fields that the compiler itself works with.
pub const SCALE: &FieldSpec = fields::types::TABLE.spec("", "scale");
pub const IMMOVABLE: &FieldSpec = fields::types::TABLE.spec("physics", "immovable");
pub const STEP_HEIGHT: &FieldSpec = fields::bodies::TABLE.spec("", "step_height");
#[cfg(feature = "cli")]
pub const MAX_SLOPE: &FieldSpec = fields::bodies::TABLE.spec("", "max_slope");
pub const EYE_HEIGHT: &FieldSpec = fields::stances::TABLE.spec("", "eye_height");
pub const PRIORITY: &FieldSpec = fields::statuses::TABLE.spec("", "priority");
pub const PART_DAMAGE: &FieldSpec = fields::parts::TABLE.spec("", "damage");
/// The fields that a part takes from its owner unless it writes them: the owner's, and then the part's.
const PART_DEFAULTS: [[&FieldSpec; 2]; 2] = [
    [fields::types::TABLE.spec("surface", "grip"), fields::parts::TABLE.spec("surface", "grip")],
    [fields::types::TABLE.spec("surface", "speed"), fields::parts::TABLE.spec("surface", "speed")],
];

/// It holds only what was written or worked out, and every other field has its default.
#[derive(Clone, Debug, Default)]
pub struct FieldValues(Vec<(&'static FieldSpec, Value)>);

impl FieldValues {
    pub fn with_capacity(count: usize) -> FieldValues {
        FieldValues(Vec::with_capacity(count))
    }

    /// Takes the values that a checked tree has for `table`, in place of any earlier ones. Poisoned values are left out.
    pub fn read<'a>(&mut self, table: &FieldTable, tree: impl Tree<'a>) {
        for (key, child) in tree.children() {
            if let Some(value) = child.leaf() {
                self.read_one(table.fields, key, value);
            } else if let Some(group) = table.groups.iter().find(|group| group.name == key) {
                for (key, value) in child.children().filter_map(|(key, member)| Some((key, member.leaf()?))) {
                    self.read_one(group.fields, key, value);
                }
            }
        }
    }

    fn read_one(&mut self, fields: &'static [FieldDef], key: &str, value: &Value) {
        if let Some(field) = fields.iter().find(|field| field.name == key)
            && !value.is_poisoned()
        {
            self.0.push((&field.spec, value.clone()));
        }
    }

    /// Gives a part its owner's value for each of [`PART_DEFAULTS`] that it does not write.
    pub fn inherit_from(&mut self, owner: &FieldValues) {
        for [of_owner, of_part] in PART_DEFAULTS {
            if let (Some(value), None) = (owner.get(of_owner), self.get(of_part)) {
                self.0.push((of_part, value.clone()));
            }
        }
    }

    pub fn set_number(&mut self, field: &'static FieldSpec, number: f64) {
        self.0.push((field, Value::Number(number)));
    }

    /// The field's value, unless it has its default.
    pub fn get(&self, field: &FieldSpec) -> Option<&Value> {
        let is_wanted = |other: &FieldSpec| (other.offset, other.bit) == (field.offset, field.bit);
        self.0.iter().rev().find(|(other, _)| is_wanted(other)).map(|(_, value)| value)
    }

    /// The value or the default of a number that has the same default in models and bodies.
    pub fn number(&self, field: &FieldSpec) -> f64 {
        match (self.get(field), field.default) {
            (Some(&Value::Number(number)), _) | (_, Some(fields::Literal::Number(number))) => number,
            _ => 0.0,
        }
    }

    pub fn flag(&self, field: &FieldSpec, is_body: bool) -> bool {
        match self.get(field) {
            Some(value) => *value == Value::Bool(true),
            None => field.default_for(is_body) == Some(fields::Literal::Flag(true)),
        }
    }

    /// Where a field comes twice, the later value counts.
    pub fn iter(&self) -> impl Iterator<Item = (&'static FieldSpec, &Value)> {
        self.0.iter().map(|(field, value)| (*field, value))
    }
}
