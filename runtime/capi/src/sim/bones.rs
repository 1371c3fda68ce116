//! Hit parts that follow animation.

use super::Sim;
use crate::boundary::{Code, Fault, Handle, Items, Out};
use crate::values::{Id, Place, Thing};

/// Moves a living body's parts with its bones. Give one place for each of `bodyc_pack_bones` of the type that it wears,
/// in the model space of its mesh, or none to put the parts back where its stance has them.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_pose_bones(
    sim: Handle<Sim>,
    body: Thing,
    places: Items<Place>,
    count: usize,
) -> Code {
    sim.change(|sim| {
        let places = places.get(count)?;
        places.iter().try_for_each(|place| place.pose().map(drop))?;
        Ok(sim.pose_bones(body.get(), places.iter().filter_map(|place| place.pose().ok()))?)
    })
}

/// Where one of a body's bones is in the world. The bone of a loose part follows it, so draw a ragdoll with this.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_bone_place(sim: Handle<Sim>, body: Thing, bone: Id, place: Out<Place>) -> Code {
    sim.read(|sim| {
        let missing =
            || Fault::new(Code::NotFound, format!("no part of the body rides the bone {}", bone.get()));
        place.put(sim.body(body.get())?.bone_pose(bone.get()).ok_or_else(missing)?)
    })
}
