//! Turns one finished type into records. Lengths are scaled here, and each number is rounded to 32 bits once.

use std::borrow::Cow;
use std::sync::LazyLock;

use bodyc_runtime::fields::{self, FieldKind, FieldSpec};
use bodyc_runtime::layout::{NONE, RotationRecord, Section, ShapeRecord, Vec3, kind, tier, turn};
use bodyc_runtime::{Id, Stops};
use smol_str::SmolStr;
use zerocopy::{FromZeros, IntoBytes};

use super::bones::CookedBone;
use super::moved_collider::move_bits;
use super::records::{FullPart, FullStance, FullType, number, with_values};
use crate::language::FieldValues;
use crate::language::field_values::{IMMOVABLE, SCALE};
use crate::language::solids::{ShapeKind, Turn};
use crate::mesh::{Collider, ColliderKind};
use crate::resolve::{
    Finished, NodeMove, OwnFieldValue, Part, PartGeometry, SharedList, SizedSolid, Stance, quaternion,
};

/// One type's records. The indices and runs in them are filled in when the pack is assembled.
#[derive(Debug)]
pub struct Cooked {
    pub record: FullType,
    pub stances: Box<[CookedStance]>,
    pub parts: SharedList<CookedPart>,
    pub bones: Box<[CookedBone]>,
    /// A body's lists of liquids. A model has none, and the bodies that write none share the defaults.
    pub liquids: Cow<'static, [LiquidList]>,
    pub data: SharedList<OwnFieldValue>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiquidList {
    pub field: &'static FieldSpec,
    /// Sorted, with no repeats.
    pub names: Box<[Name]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub id: Id,
    pub text: SmolStr,
}

#[derive(Debug)]
pub struct CookedStance {
    pub name: Name,
    pub record: FullStance,
    pub parts: SharedList<CookedPart>,
}

#[derive(Debug)]
pub struct CookedPart {
    pub name: Name,
    /// Its `geometry` is a position among the model's colliders.
    pub record: FullPart,
    /// The position of the collider that it comes from, even if that is baked as a built-in solid.
    pub collider: Option<u32>,
    pub rotation: Option<Box<RotationRecord>>,
    pub moved: Option<Box<NodeMove>>,
    pub bone: Option<Box<CookedBone>>,
    pub data: SharedList<OwnFieldValue>,
}

impl Name {
    pub fn new(text: &str) -> Name {
        Name { id: Id::of(text), text: text.into() }
    }
}

impl CookedPart {
    /// Whether the two are equal in everything but their records.
    pub fn has_same_links(&self, other: &CookedPart) -> bool {
        fn links(part: &CookedPart) -> impl PartialEq {
            let CookedPart { name, record: _, collider, rotation, moved, bone, data } = part;
            let rotation = rotation.as_deref().map(IntoBytes::as_bytes);
            (name, collider, rotation, moved.as_deref().map(move_bits), bone, data)
        }
        links(self) == links(other)
    }
}

impl PartialEq for CookedPart {
    fn eq(&self, other: &CookedPart) -> bool {
        self.record.as_bytes() == other.record.as_bytes() && self.has_same_links(other)
    }
}

impl Cooked {
    /// Shares the parts and own fields that are equal to those of `base`. An `override` makes a copy of every body,
    /// and changes little in each.
    pub fn share_with(&mut self, base: &Cooked) {
        self.data.share_with(&base.data);
        share_parts(&mut self.parts, &base.parts);
        for stance in &mut self.stances {
            if let Some(same) = base.stances.iter().find(|other| other.name == stance.name) {
                share_parts(&mut stance.parts, &same.parts);
            }
        }
    }

    pub fn is_immovable(&self) -> bool {
        IMMOVABLE.read(self.record.as_bytes()) != 0
    }

    #[cfg(feature = "cli")]
    pub fn swims_in(&self) -> &[Name] {
        const SWIMS_IN: &FieldSpec = fields::bodies::TABLE.spec("", "swims_in");
        self.liquids.iter().find(|list| list.field == SWIMS_IN).map_or(&[], |list| &list.names)
    }
}

/// Both lists are sorted by name.
fn share_parts(parts: &mut SharedList<CookedPart>, base: &SharedList<CookedPart>) {
    parts.share_with(base);
    for part in parts.unshared_mut().iter_mut().filter(|part| !part.data.is_empty()) {
        if let Ok(same) = base.binary_search_by(|other| other.name.text.cmp(&part.name.text)) {
            part.data.share_with(&base[same].data);
        }
    }
}

pub fn cook(finished: Finished<'_>) -> Cooked {
    let Finished { scale, mesh_scale, stops, is_body, mut values, stances, parts, bones, data, .. } =
        finished;
    // The pack's `scale` is the final length of one unit of the model file, since the runtime scales only the drawn
    // mesh and its colliders by it. Like every length, it is multiplied by the type's `scale` as it is baked.
    values.set_number(SCALE, mesh_scale);
    let mut record: FullType = with_values(Section::Types, is_body, &values, scale);
    record.tier = if is_body { tier::BODY } else { tier::MODEL };
    record.stops = stops.to_bits();
    Cooked {
        record,
        stances: stances.iter().map(|stance| cook_stance(stance, scale, is_body)).collect(),
        parts: cook_parts(&parts, scale, is_body),
        bones: CookedBone::list(&bones),
        liquids: if is_body { body_liquids(&values) } else { Cow::default() },
        data: data.into(),
    }
}

fn body_liquids(values: &FieldValues) -> Cow<'static, [LiquidList]> {
    static DEFAULTS: LazyLock<Vec<LiquidList>> = LazyLock::new(|| liquid_lists(&FieldValues::default()));
    let writes_any = values.iter().any(|(field, _)| field.kind == FieldKind::Liquids);
    if writes_any { Cow::Owned(liquid_lists(values)) } else { Cow::Borrowed(&DEFAULTS) }
}

fn liquid_lists(values: &FieldValues) -> Vec<LiquidList> {
    let list = |field: &'static FieldSpec| {
        let mut names: Vec<&str> = match (values.get(field), field.default) {
            (Some(written), _) => written.items().iter().filter_map(|item| item.value.text()).collect(),
            (None, Some(fields::Literal::Liquids(names))) => names.to_vec(),
            (None, _) => Vec::new(),
        };
        names.sort_unstable();
        names.dedup();
        LiquidList { field, names: names.into_iter().map(Name::new).collect() }
    };
    let specs = fields::bodies::TABLE.fields.iter().map(|field| &field.spec);
    specs.filter(|field| field.kind == FieldKind::Liquids).map(list).collect()
}

fn cook_stance(stance: &Stance<'_>, scale: f64, is_body: bool) -> CookedStance {
    let turn = match stance.turn {
        Turn::None => turn::NONE,
        Turn::Yaw => turn::YAW,
        Turn::Slope => turn::SLOPE,
    };
    // A model can have only the defaults here, since its shape is not a stance that it moves in.
    let values = if is_body { &stance.values } else { &FieldValues::default() };
    let mut record: FullStance = with_values(Section::Stances, is_body, values, scale);
    record.shape = cook_shape(&stance.solid, stance.centre, scale);
    if is_body {
        record.turn = turn.into();
        record.posed = u16::from(stance.parts.is_some()).into();
    }
    let posed_parts = stance.parts.as_deref().unwrap_or_default();
    let parts = cook_parts(posed_parts, scale, is_body);
    CookedStance { name: Name::new(stance.name), record, parts }
}

fn cook_parts(parts: &[Part<'_>], scale: f64, is_body: bool) -> SharedList<CookedPart> {
    parts.iter().map(|part| cook_part(part, scale, is_body)).collect()
}

fn cook_part(part: &Part<'_>, scale: f64, is_body: bool) -> CookedPart {
    let (shape, geometry) = match part.form {
        PartGeometry::Solid(solid) => (cook_shape(&solid, part.at, scale), NONE),
        PartGeometry::Node(node) => (collider_shape(node), part.node.map_or(NONE, |index| index as u32)),
    };
    let mut record: FullPart = with_values(Section::Parts, is_body, &part.values, scale);
    record.shape = shape;
    record.geometry = geometry.into();
    record.stops = u16::from(part.stops.to_bits()).into();
    record.solid = u16::from(part.is_solid).into();
    let rotation = || RotationRecord {
        degrees: part.rotation.map(number),
        quaternion: quaternion(part.rotation).map(number),
    };
    let rotation = (part.rotation != [0.0; 3]).then(|| Box::new(rotation()));
    CookedPart {
        name: Name::new(part.name),
        record,
        collider: part.node.map(|index| index as u32),
        rotation,
        moved: part.moved.clone(),
        bone: part.bone.as_deref().map(|bone| Box::new(CookedBone::new(bone))),
        data: part.data.clone(),
    }
}

fn cook_shape(solid: &SizedSolid<'_>, centre: [f64; 3], scale: f64) -> ShapeRecord {
    let scaled = |lengths: [f64; 3]| -> Vec3 { lengths.map(|length| number(length * scale)) };
    let kind = shape_kind(solid.kind);
    ShapeRecord {
        kind: kind.into(),
        steps: solid.steps.into(),
        size: scaled(solid.size),
        centre: scaled(centre),
    }
}

pub fn shape_kind(shape: ShapeKind) -> u16 {
    match shape {
        ShapeKind::Capsule => kind::CAPSULE,
        ShapeKind::Cylinder => kind::CYLINDER,
        ShapeKind::Sphere => kind::SPHERE,
        ShapeKind::Box => kind::BOX,
        ShapeKind::Ramp => kind::RAMP,
        ShapeKind::Stairs => kind::STAIRS,
    }
}

/// The part for one collider of a level's layout, which has every default and stops everything.
pub fn cook_collider(collider: &Collider, index: u32) -> CookedPart {
    let mut record: FullPart = with_values(Section::Parts, false, &FieldValues::default(), 1.0);
    record.shape = collider_shape(collider);
    record.geometry = index.into();
    record.stops = u16::from(Stops::ALL.to_bits()).into();
    record.solid = 1.into();
    let name = Name::new(&collider.name);
    CookedPart {
        name,
        record,
        collider: Some(index),
        rotation: None,
        moved: None,
        bone: None,
        data: Vec::new().into(),
    }
}

fn collider_shape(collider: &Collider) -> ShapeRecord {
    let kind = if collider.kind == ColliderKind::Hull { kind::HULL } else { kind::WALK };
    ShapeRecord { kind: kind.into(), ..ShapeRecord::new_zeroed() }
}
