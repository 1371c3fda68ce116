//! The field model: what each key may hold.

use arcstr::ArcStr;
use smol_str::SmolStr;

use super::name::fold_id;
use super::scene_table_kind::Case;
use super::value::Value;
use crate::diagnostic::{Code, words};

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: ArcStr,
    pub id: u64,
    pub doc: SmolStr,
    pub kind: Kind,
    /// Only a fixed default is here. One that depends on other fields is described in `doc`.
    pub default: Option<Value>,
    /// How many values its default holds, if that is a table. Each table that is written here gets a copy of them.
    pub default_size: usize,
    /// Whether its keywords also include the names of the project's structs and kinds of record.
    pub takes_declared_names: bool,
    /// In a scene: the cases in which it means something, or none for all.
    pub only_for: Vec<Case>,
    /// In a scene: whether it must be written wherever it means something.
    pub is_required: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Number(Bounds),
    /// Three numbers.
    Vector {
        each: Bounds,
        /// Whether `[x, z]` will do.
        may_be_flat: bool,
        /// Whether it is a point in a scene or a level, for which a marker's name will do.
        takes_marker: bool,
    },
    Keyword(Vec<Word>),
    Text(Role),
    List {
        item: Box<Kind>,
        /// Built-in lists are sorted sets. Others keep their order and their repeats.
        is_set: bool,
        /// Whether one item may stand without brackets.
        may_be_bare: bool,
    },
    Table(Vec<Field>),
    /// A table whose keys the designer chooses.
    Named {
        keys: Role,
        item: Box<Kind>,
    },
    /// A value, or a table that says more: `5`, or `{ min = 4 }`. A keyword is short for the table with
    /// that `kind`, and a clip's name for the one with that `clip`.
    Either {
        plain: Box<Kind>,
        table: Box<Kind>,
    },
    /// It is checked later, against a kind that the same file declares.
    Deferred,
    /// A real field that cannot be written here. `why` finishes a sentence that starts with its name.
    Refused {
        code: Code,
        why: &'static str,
        help: &'static str,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: SmolStr,
    pub doc: SmolStr,
    /// Whether it is a real keyword that belongs to the other tier.
    pub is_refused: bool,
}

/// What a piece of text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Anything at all, kept exactly.
    Free,
    /// A new name.
    Name,
    Stance,
    Liquid,
    Type,
    Status,
    Node,
    /// The name of any node, in which `*` matches any text.
    NodePattern,
    /// The name of a node that a part can ride.
    Bone,
    /// The name of an animation.
    Clip,
    Path,
    Color,
    /// A dotted path to a field.
    Field,
    /// The type or record that one of the game's own fields names.
    #[serde(skip)]
    Baked(Target),
    /// The name of something in a level, which may end in a copy number.
    Placement,

    // The rest are found only in scenes and levels.
    /// A level that is baked.
    Level,
    Marker,
    /// A body type that is baked.
    Spawned,
    /// A model type that is baked.
    Placed,
    /// A body type, with `+` and a status if an `override` made it.
    Worn,
    Part,
    /// A collision layer.
    Layer,
    Body,
    /// A body or a prop.
    Mover,
    Solid,
    /// A body or a solid.
    Target,
    /// A body, a solid or a volume.
    Thing,
    Query,
}

/// What one of the game's own fields may name. Both members are positions in its [`Declarations`](super::Declarations).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// With none, it names a model or a body.
    pub record_kind: Option<u16>,
    /// The type or record that it must be, or descend from.
    pub family: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    /// Whether `min` itself is out.
    pub is_open: bool,
    pub is_whole: bool,
}

impl Bounds {
    pub const ANY: Bounds =
        Bounds { min: f64::NEG_INFINITY, max: f64::INFINITY, is_open: false, is_whole: false };

    /// What is wrong with `value`, as the end of a sentence that starts with the field's name.
    pub fn fault(&self, value: f64) -> Option<String> {
        if !value.is_finite() {
            Some("must be a finite number".to_owned())
        } else if value < self.min || value > self.max || (self.is_open && value == self.min) {
            Some(format!("must be {}", self.describe()))
        } else if !fits_f32(value) {
            Some(format!(
                "is too {} for a 32-bit number",
                if value.abs() > 1.0 { "large" } else { "close to zero" }
            ))
        } else {
            None
        }
    }

    /// "greater than 0", "from 0 to 1", or nothing for any number.
    pub fn describe(&self) -> String {
        let (min, max) = (words::number(self.min), words::number(self.max));
        match (self.min.is_finite(), self.max.is_finite()) {
            (true, true) if self.is_open => format!("greater than {min} and at most {max}"),
            (true, true) => format!("from {min} to {max}"),
            (true, false) if self.is_open => format!("greater than {min}"),
            (true, false) => format!("at least {min}"),
            (false, true) => format!("at most {max}"),
            (false, false) => String::new(),
        }
    }
}

/// Whether the pack can hold it without turning it into infinity or zero.
fn fits_f32(value: f64) -> bool {
    value == 0.0 || (value as f32).is_normal()
}

impl Field {
    pub fn new(name: &str, doc: &str, kind: Kind) -> Field {
        Field {
            name: name.into(),
            id: fold_id(name),
            doc: doc.into(),
            kind,
            default: None,
            default_size: 0,
            takes_declared_names: false,
            only_for: Vec::new(),
            is_required: false,
        }
    }

    /// Whether it means something in any of `cases`.
    pub fn suits(&self, cases: &[Case]) -> bool {
        self.only_for.is_empty() || cases.iter().any(|case| self.only_for.contains(case))
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.kind, Kind::Refused { .. })
    }
}

impl Word {
    pub fn new(text: &str, doc: &str) -> Word {
        Word { text: text.into(), doc: doc.into(), is_refused: false }
    }
}

impl Role {
    /// Names that the simulation knows, whose letter case is therefore fixed.
    pub fn known_words(self) -> &'static [&'static str] {
        match self {
            Role::Stance => &["crouch", "swim", "stand"],
            Role::Liquid => &["water", "air"],
            _ => &[],
        }
    }

    /// What it may name among the things that its own scene defines.
    pub fn cases(self) -> &'static [Case] {
        use Case::*;
        match self {
            Role::Body => &[Body],
            Role::Mover => &[Body, Prop],
            Role::Solid => &Case::SOLIDS,
            Role::Target => &[Body, Box, Shape, Model, Prop],
            Role::Thing => &[Body, Box, Shape, Model, Prop, Liquid, Ladder, Portal, Trigger],
            Role::Query => &Case::QUERIES,
            _ => &[],
        }
    }
}

impl Kind {
    /// A table's fields, refused ones too. Anything else has none.
    pub fn fields(&self) -> &[Field] {
        match self {
            Kind::Table(fields) => fields,
            Kind::Either { table, .. } => table.fields(),
            _ => &[],
        }
    }

    /// The fields that can be written.
    pub fn offered(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields().iter().filter(|field| !field.is_refused())
    }

    pub fn field(&self, id: u64) -> Option<&Field> {
        self.fields().iter().find(|field| field.id == id)
    }

    /// What the key with this id holds, in a table of either sort.
    pub fn child(&self, id: u64) -> Option<&Kind> {
        match self {
            Kind::Named { item, .. } => Some(item),
            _ => self.field(id).map(|field| &field.kind),
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.long_form(), Kind::Table(_) | Kind::Named { .. })
    }

    /// The keyword that is short for a table, or else itself.
    pub fn short_form(&self) -> &Kind {
        match self {
            Kind::Either { plain, .. } if self.is_table() => plain,
            _ => self,
        }
    }

    /// The table that a keyword is short for, or else itself.
    pub fn long_form(&self) -> &Kind {
        match self {
            Kind::Either { plain, table } if matches!(**plain, Kind::Keyword(_) | Kind::Text(Role::Clip)) => {
                table
            }
            _ => self,
        }
    }

    /// Whether a marker's name may be written for it.
    pub fn takes_marker(&self) -> bool {
        match self {
            Kind::Vector { takes_marker, .. } => *takes_marker,
            Kind::Either { plain, .. } => plain.takes_marker(),
            _ => false,
        }
    }

    /// A list's item, or else itself.
    pub fn single(&self) -> &Kind {
        if let Kind::List { item, .. } = self { item } else { self }
    }

    /// "a number", "a list of names".
    pub fn describe(&self) -> String {
        match self {
            Kind::Bool => "`true` or `false`".to_owned(),
            Kind::Number(bounds) if bounds.is_whole => "a whole number".to_owned(),
            Kind::Number(_) => "a number".to_owned(),
            Kind::Vector { may_be_flat: true, .. } => "`[x, z]` or `[x, y, z]`".to_owned(),
            Kind::Vector { takes_marker: true, .. } => "`[x, y, z]` or a marker's name".to_owned(),
            Kind::Vector { .. } => "three numbers, `[x, y, z]`".to_owned(),
            Kind::Keyword(all) if all.len() > 8 => "a keyword".to_owned(),
            Kind::Keyword(all) => words::listed(
                all.iter().filter(|word| !word.is_refused).map(|word| words::quoted(&word.text)),
                "or",
            ),
            Kind::Text(role) => match role {
                Role::Free => "text in quotes",
                Role::Baked(Target { record_kind: Some(_), .. }) => "a record's name in quotes",
                Role::Type | Role::Baked(_) | Role::Spawned | Role::Placed | Role::Worn => {
                    "a type's name in quotes"
                }
                Role::Level => "a level's name in quotes",
                Role::Status => "a status's name in quotes",
                Role::Node | Role::NodePattern => "a node's name in quotes",
                Role::Bone => "a bone's name in quotes",
                Role::Clip => "a clip's name in quotes",
                Role::Path => "a path in quotes",
                Role::Color => "a colour such as `\"#8a0303\"`",
                Role::Field => "a field's path in quotes",
                _ => "a name in quotes",
            }
            .to_owned(),
            Kind::Either { plain, table } => {
                let keys = words::listed(table.offered().map(|field| &field.name), "or");
                format!("{}, or a table with {keys}", plain.describe())
            }
            Kind::List { item, .. } if item.is_table() => "a list of tables".to_owned(),
            Kind::List { item, may_be_bare: true, .. } => format!("{}, or a list of them", item.describe()),
            Kind::List { item, .. } => format!("a list, each item {}", item.describe()),
            Kind::Table(_) | Kind::Named { .. } => "a table".to_owned(),
            Kind::Deferred | Kind::Refused { .. } => "a value".to_owned(),
        }
    }
}
