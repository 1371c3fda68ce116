//! What models and bodies have in common.

use bodyc_runtime::{Body, Type};
use zerocopy::TryFromBytes;

use super::Pack;
use crate::boundary::{Choice, Code, Handle, List, Out, Result, growing};
use crate::shape::{Shape, ShapeKind};
use crate::values::{Bool, Id, Stops, Text, Vec3};

/// A model or body type, with its final values. Every length already includes its `scale`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TypeInfo {
    pub size: u64,
    /// Its present id, even if it was found by an old one.
    pub id: Id,
    /// Such as `soldier`, or `soldier+bloated` for a type that a status's `override` made.
    pub name: Text,
    /// The glTF file that it is drawn with, relative to the project. It is empty if there is none.
    pub mesh: Text,
    /// Every body has one. A model may have only parts.
    pub shape: Shape,
    /// The middle of its shape's bounding box, from its origin.
    pub shape_centre: Vec3,
    /// Whether it is a body, and not a model.
    pub is_body: Bool,
    /// What its shape stops. Each part has its own `stops`.
    pub stops: Choice<Stops>,
    // Generated: the first fields of `TypeInfo`.
    /// Multiplies shapes, parts, mesh colliders, `eye_height` and a written `step_height`. The pack holds `scale`
    /// times `mesh_scale`, which is the scale at which a game draws the mesh.
    pub scale: f32,
    /// Its mass in kilograms.
    pub mass: f32,
    /// The friction of its surface against whatever it touches. How quickly a walking body stops is set by
    /// `movement.friction` instead.
    pub friction: f32,
    /// How much it bounces.
    pub restitution: f32,
    /// `true` means that nothing can push it. A model with `false` is a prop.
    pub is_immovable: Bool,
    /// Whether it falls.
    pub has_gravity: Bool,
    /// The fastest landing that does no harm, in m/s. Under the usual gravity, 14 is a fall of 4.3 m.
    pub fall_safe_speed: f32,
    /// The damage for each m/s above `safe_speed`.
    pub fall_damage: f32,
    /// A landing's speed is the fastest speed of the fall during this many seconds before the landing.
    pub fall_window: f32,
    // End of generated.
    /// How many parts it has.
    pub part_count: u32,
    // Generated: the later fields of `TypeInfo`.
    /// A multiplier for the friction and acceleration of a body that stands on it. Ice has about 0.1.
    pub surface_grip: f32,
    /// A multiplier for the top speed of a body that stands on it. Mud has about 0.5.
    pub surface_speed: f32,
    // End of generated.
}

/// The lists of names that a type has.
#[derive(Clone, Copy, TryFromBytes)]
#[repr(u32)]
#[allow(dead_code, reason = "only a caller makes one")]
pub enum NameList {
    /// The types that it inherits from, abstract ones too, in the order in which they apply.
    Ancestors = 1,
    /// The liquids that a body can swim in, sorted.
    SwimsIn = 2,
    /// Where a body can breathe, sorted: `air`, or liquids.
    BreathesIn = 3,
}

/// An old name that still finds something.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rename {
    pub size: u64,
    pub old_name: Text,
    /// The type that it finds, if it is a type's.
    pub type_id: Id,
    /// The status that it finds, if it is a status's.
    pub status: Id,
}

growing!(TypeInfo.part_count, Rename.status);

impl From<Type<'_>> for TypeInfo {
    fn from(any_type: Type<'_>) -> TypeInfo {
        TypeInfo {
            size: 0,
            id: any_type.id().into(),
            name: any_type.name().into(),
            mesh: any_type.mesh().map_or("", |mesh| mesh.path()).into(),
            shape: any_type.shape().map_or(Shape::sized(ShapeKind::None, [0.0; 3]), Shape::from),
            shape_centre: any_type.shape_centre().unwrap_or_default().into(),
            is_body: any_type.is_body().into(),
            stops: any_type.stops().into(),
            // Generated: the values of `TypeInfo`.
            scale: any_type.scale(),
            mass: any_type.physics().mass,
            friction: any_type.physics().friction,
            restitution: any_type.physics().restitution,
            is_immovable: any_type.physics().immovable.into(),
            has_gravity: any_type.physics().gravity.into(),
            fall_safe_speed: any_type.fall().safe_speed,
            fall_damage: any_type.fall().damage,
            fall_window: any_type.fall().window,
            surface_grip: any_type.surface().grip,
            surface_speed: any_type.surface().speed,
            // End of generated.
            part_count: any_type.parts().len() as u32,
        }
    }
}

/// The id of every model and body type, in order.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_types(
    pack: Handle<Pack>,
    types: List<Id>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| types.fill(capacity, count, pack.types().map(|it| it.id().into())))
}

/// A model or body type. An unknown or abstract one is an error.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_type(pack: Handle<Pack>, type_id: Id, info: Out<TypeInfo>) -> Code {
    pack.read_pack(|pack| info.put(pack.get(type_id.get())?))
}

/// One of a type's lists of names.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_names(
    pack: Handle<Pack>,
    type_id: Id,
    which: Choice<NameList>,
    names: List<Text>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    let id = type_id.get();
    pack.read_pack(|pack| match which.get()? {
        NameList::Ancestors => names.fill(capacity, count, pack.get(id)?.ancestors().map(Text::from)),
        which @ (NameList::SwimsIn | NameList::BreathesIn) => {
            list_names(pack.body(id)?, which, names, capacity, count)
        }
    })
}

pub(super) fn list_names(
    body: Body<'_>,
    which: NameList,
    names: List<Text>,
    capacity: usize,
    count: Out<usize>,
) -> Result {
    match which {
        NameList::Ancestors => names.fill(capacity, count, body.ancestors().map(Text::from)),
        NameList::SwimsIn => names.fill(capacity, count, body.swims_in().map(Text::from)),
        NameList::BreathesIn => names.fill(capacity, count, body.breathes_in().map(Text::from)),
    }
}

/// The indices of the glTF nodes whose mesh is collision. Do not draw those meshes.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_hidden_nodes(
    pack: Handle<Pack>,
    type_id: Id,
    nodes: List<u32>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        let mesh = pack.get(type_id.get())?.mesh();
        nodes.fill(capacity, count, mesh.into_iter().flat_map(|mesh| mesh.hidden_nodes()))
    })
}

/// Every name in the `renamed_from` of a type or status.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_renames(
    pack: Handle<Pack>,
    renames: List<Rename>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    let named =
        |name: &str| Rename { size: 0, old_name: name.into(), type_id: Id::default(), status: Id::default() };
    pack.read_pack(|pack| {
        let types = pack.renamed_types().map(|(name, it)| Rename { type_id: it.id().into(), ..named(name) });
        let statuses =
            pack.renamed_statuses().map(|(name, it)| Rename { status: it.id().into(), ..named(name) });
        renames.fill(capacity, count, types.chain(statuses))
    })
}
