//! The keys that the compiler asks for by name.

use bodyc_runtime::Id;

/// A lower-case key with its hash worked out ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub name: &'static str,
    pub id: u64,
}

impl Key {
    const fn new(name: &'static str) -> Key {
        Key { name, id: Id::of(name).to_bits() }
    }
}

/// Left in a table in place of a key that could not be understood, so that what the table then lacks
/// is not reported as well. No name can clash with it.
pub const DOUBT: Key = Key::new("?");

macro_rules! keys {
    ($($constant:ident = $name:literal,)*) => {
        $(pub const $constant: Key = Key::new($name);)*

        #[cfg(test)]
        pub const ALL: &[Key] = &[$($constant,)*];
    };
}

keys! {
    ABSTRACT = "abstract",
    ADD = "add",
    ALLOW = "allow",
    APPEND = "append",
    APPLIES_TO = "applies_to",
    AT = "at",
    DAMAGE = "damage",
    DATA = "data",
    DEFAULT = "default",
    DEPTH = "depth",
    ENABLED = "enabled",
    EXCEPT = "except",
    EXCLUDE = "exclude",
    EXTENDS = "extends",
    EYE_HEIGHT = "eye_height",
    FIELD = "field",
    FIT = "fit",
    HEIGHT = "height",
    IMMOVABLE = "immovable",
    KIND = "kind",
    LINTS = "lints",
    MAX = "max",
    MESH = "mesh",
    MIN = "min",
    MULTIPLY = "multiply",
    NODE = "node",
    OPTIONAL = "optional",
    OVERRIDE = "override",
    PART = "part",
    PHYSICS = "physics",
    RADIUS = "radius",
    REMOVE = "remove",
    RENAMED_FROM = "renamed_from",
    ROTATION = "rotation",
    SCALE = "scale",
    SHAPE = "shape",
    STANCE = "stance",
    STEP_HEIGHT = "step_height",
    STEPS = "steps",
    STOPS = "stops",
    UNSET = "unset",
    VALUES = "values",
    WEAR = "wear",
    WEAR_FOR = "wear_for",
    WIDTH = "width",
}
