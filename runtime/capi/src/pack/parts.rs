//! Parts and their geometry. Where a call takes a stance, 0 means the type's own parts.

use bodyc_runtime::{self as runtime, Geometry, Part, Solid};

use super::Pack;
use crate::boundary::{Choice, Code, Fault, Handle, List, Out, Result, fixed, growing};
use crate::shape::{Shape, ShapeKind};
use crate::values::{Bool, Corners, Id, Quat, Stops, Text, Vec3};

/// One named solid of a type.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PartInfo {
    pub size: u64,
    pub id: Id,
    /// Parts made from a model's nodes may share one.
    pub name: Text,
    /// For a hull or a walk surface, it has the extents of the bounding box.
    pub shape: Shape,
    /// The middle of its bounding box, from its owner's origin.
    pub centre: Vec3,
    /// About its centre. A hull's or walk surface's points are already in place.
    pub rotation: Quat,
    /// The same as it was written: degrees about X, Y and Z, applied Z, X, Y.
    pub rotation_degrees: Vec3,
    /// The area-weighted normal of a walk surface.
    pub mean_normal: Vec3,
    /// Its index among the parts of its type.
    pub index: u32,
    // Generated: the first fields of `PartInfo`.
    /// A multiplier for the damage of a hit on this part.
    pub damage: f32,
    // End of generated.
    pub stops: Choice<Stops>,
    /// Whether it was written with `solid = false`.
    pub is_trigger: Bool,
    /// Of a hull, in cubic metres.
    pub volume: f32,
    /// Of a hull or a walk surface, in square metres, in the standing stance.
    pub area: f32,
    /// The bone that it rides, if any.
    pub bone: Id,
    // Generated: the later fields of `PartInfo`.
    /// A multiplier for the friction and acceleration of a body that stands on the part. By default, the part
    /// uses its type's value.
    pub surface_grip: f32,
    /// A multiplier for the top speed of a body that stands on the part. By default, the part uses its type's
    /// value.
    pub surface_speed: f32,
    // End of generated.
}

/// A face of a hull: the points whose dot product with `normal` is `distance`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HullPlane {
    /// Of unit length, out of the hull.
    pub normal: Vec3,
    pub distance: f64,
}

growing!(PartInfo.area);
fixed!(HullPlane);

fn describe((index, part): (usize, Part<'_>)) -> PartInfo {
    let bounded = |kind, geometry: Geometry<'_>| {
        let (min, max) = geometry.bounds();
        Shape::sized(kind, std::array::from_fn(|axis| max[axis] - min[axis]))
    };
    let (shape, geometry) = match part.solid() {
        Solid::Shape(shape) => (shape.into(), None),
        Solid::Hull(hull) => (bounded(ShapeKind::Hull, hull), Some(hull)),
        Solid::Walk(walk) => (bounded(ShapeKind::Walk, walk), Some(walk)),
        _ => (Shape::sized(ShapeKind::None, [0.0; 3]), None),
    };
    PartInfo {
        size: 0,
        id: part.id().into(),
        name: part.name().into(),
        shape,
        centre: part.centre().into(),
        rotation: part.rotation().map(f64::from).into(),
        rotation_degrees: part.rotation_degrees().into(),
        mean_normal: geometry.map_or([0.0; 3], |it| it.mean_normal()).into(),
        index: index as u32,
        // Generated: the values of `PartInfo`.
        damage: part.damage(),
        surface_grip: part.surface().grip,
        surface_speed: part.surface().speed,
        // End of generated.
        stops: part.stops().into(),
        is_trigger: part.is_trigger().into(),
        volume: geometry.map_or(0.0, |it| it.volume()),
        area: geometry.map_or(0.0, |it| it.area()),
        bone: part.bone().map(|bone| bone.id()).into(),
    }
}

fn parts_of(
    pack: runtime::Pack<'_>,
    type_id: Id,
    stance: Id,
) -> Result<Box<dyn Iterator<Item = Part<'_>> + '_>> {
    Ok(match stance.optional() {
        Some(stance) => Box::new(pack.body(type_id.get())?.stance(stance).parts()),
        None => Box::new(pack.get(type_id.get())?.parts()),
    })
}

pub(super) fn part_at(pack: runtime::Pack<'_>, type_id: Id, stance: Id, index: u32) -> Result<Part<'_>> {
    let part = parts_of(pack, type_id, stance)?.nth(index as usize);
    part.ok_or_else(|| Fault::new(Code::BadValue, format!("the type has no part with index {index}")))
}

fn geometry_at(pack: runtime::Pack<'_>, type_id: Id, stance: Id, index: u32) -> Result<Geometry<'_>> {
    let part = part_at(pack, type_id, stance, index)?;
    match part.solid() {
        Solid::Hull(geometry) | Solid::Walk(geometry) => Ok(geometry),
        Solid::Shape(_) => Err(Fault::new(
            Code::WrongKind,
            format!("the part `{}` is not a hull or a walk surface", part.name()),
        )),
        _ => Err(Fault::new(Code::Internal, "the part is of an unknown kind")),
    }
}

/// A type's parts, sorted by name, as they lie in a stance. With none, shots hit a body's shape.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_parts(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    parts: List<PartInfo>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        parts.fill(capacity, count, parts_of(pack, type_id, stance)?.enumerate().map(describe))
    })
}

/// The vertices of a hull or a walk surface, in its owner's space.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_points(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    part_index: u32,
    points: List<Vec3>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        points.fill(capacity, count, geometry_at(pack, type_id, stance, part_index)?.points().map(Vec3::from))
    })
}

/// The triangles of a hull or a walk surface, which are the same in every stance.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_triangles(
    pack: Handle<Pack>,
    type_id: Id,
    part_index: u32,
    triangles: List<Corners>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| {
        let geometry = geometry_at(pack, type_id, Id::default(), part_index)?;
        triangles.fill(capacity, count, geometry.triangles().map(Corners::from))
    })
}

/// The faces of a hull. A walk surface has none.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_planes(
    pack: Handle<Pack>,
    type_id: Id,
    stance: Id,
    part_index: u32,
    planes: List<HullPlane>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    let plane = |it: runtime::Plane| HullPlane { normal: it.normal.into(), distance: it.distance.into() };
    pack.read_pack(|pack| {
        planes.fill(capacity, count, geometry_at(pack, type_id, stance, part_index)?.planes().map(plane))
    })
}

/// The name of every glTF material that some part has, in order of id.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_materials(
    pack: Handle<Pack>,
    names: List<Text>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_pack(|pack| names.fill(capacity, count, pack.materials().map(Text::from)))
}

/// The name of the material that a hit or a body's ground reports.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_material_name(pack: Handle<Pack>, material: Id, name: Out<Text>) -> Code {
    pack.read_pack(|pack| {
        let missing = || Fault::new(Code::NotFound, format!("the pack has no material {}", material.get()));
        name.put(Text::from(pack.material_name(material.get()).ok_or_else(missing)?))
    })
}
