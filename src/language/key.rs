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

/// A marker left in a table in place of a key that could not be understood. No key is reported as missing from such a
/// table, since the unknown key may have been that one. No name can clash with the marker.
pub const DOUBT: Key = Key::new("?");

/// The key by which a solid that a layout gave refers to its collider. No file can write it.
pub const COLLIDER: Key = Key::new("#collider");

/// The key whose value may be written in place of the whole table `table`, as in `pose = "Idle"` and `collision = "box"`.
pub fn short_form_of(table: &str) -> Key {
    if table.eq_ignore_ascii_case(POSE.name) { CLIP } else { KIND }
}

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
    ADD_STATUS = "add_status",
    ALLOW = "allow",
    APPEND = "append",
    APPLIES_TO = "applies_to",
    ASK = "ask",
    AT = "at",
    BLAST = "blast",
    BODY = "body",
    BONE = "bone",
    CLEAR_STANCE = "clear_stance",
    CLIP = "clip",
    COLLISION = "collision",
    DAMAGE = "damage",
    DATA = "data",
    DEFAULT = "default",
    DEPTH = "depth",
    ENABLED = "enabled",
    EVENT = "event",
    EXCEPT = "except",
    EXCLUDE = "exclude",
    EXPECT = "expect",
    EXTENDS = "extends",
    EYE_HEIGHT = "eye_height",
    FIELD = "field",
    FIT = "fit",
    FROM = "from",
    HEIGHT = "height",
    HEALTH = "health",
    HIT = "hit",
    HOLD = "hold",
    IMMOVABLE = "immovable",
    KEYS = "keys",
    KIND = "kind",
    LAYERS = "layers",
    LAYOUT = "layout",
    LEVEL = "level",
    LINTS = "lints",
    LIQUID = "liquid",
    MAP = "map",
    MARKER = "marker",
    MARKERS = "markers",
    MASK = "mask",
    MATERIALS = "materials",
    MAX = "max",
    MAX_HULLS = "max_hulls",
    MESH = "mesh",
    MESH_SCALE = "mesh_scale",
    MESHES = "meshes",
    MIN = "min",
    MODEL = "model",
    MODIFY = "modify",
    MOVE = "move",
    MOVEMENT = "movement",
    MULTIPLY = "multiply",
    NAME = "name",
    NODE = "node",
    NODES = "nodes",
    OF = "of",
    OPTIONAL = "optional",
    OVERRIDE = "override",
    PART = "part",
    PATH = "path",
    PHYSICS = "physics",
    POSE = "pose",
    PREFIX = "prefix",
    PROJECTILE = "projectile",
    QUERY = "query",
    RADIUS = "radius",
    REACH = "reach",
    REACHED = "reached",
    RECORD = "record",
    REMOVE = "remove",
    REMOVE_STATUS = "remove_status",
    RENAMED_FROM = "renamed_from",
    ROTATION = "rotation",
    SCALE = "scale",
    SEES = "sees",
    SHAPE = "shape",
    SKELETON = "skeleton",
    SOLID = "solid",
    SPEED = "speed",
    SPIN = "spin",
    SPRINT_SPEED = "sprint_speed",
    STANCE = "stance",
    STANDS_ON = "stands_on",
    STEP_HEIGHT = "step_height",
    STEPS = "steps",
    STOPS = "stops",
    STRUCT = "struct",
    SWAP = "swap",
    SWAP_BACK = "swap_back",
    TARGET = "target",
    TELEPORT = "teleport",
    TICK = "tick",
    TICKS = "ticks",
    TICK_RATE = "tick_rate",
    TIME = "time",
    TO = "to",
    TOLERANCE = "tolerance",
    TOUCHED = "touched",
    TYPE = "type",
    UNSEEN = "unseen",
    UNSET = "unset",
    UNTIL = "until",
    UNTOUCHED = "untouched",
    VALUES = "values",
    VELOCITY = "velocity",
    VOLUME = "volume",
    WAIT = "wait",
    WEAR = "wear",
    WEAR_FOR = "wear_for",
    WEARS = "wears",
    WIDTH = "width",
    WITHIN = "within",
    YAW = "yaw",
}
