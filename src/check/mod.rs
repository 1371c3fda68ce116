//! Rules about finished types, one to a file, and about scenes.

mod buried_part;
mod costly_prop;
mod crouch_taller;
mod id_collision;
mod idle_fit;
mod implausible_size;
mod overflow;
mod part_outside_shape;
pub mod scene;
mod shapeless;
mod unknown_stance;
mod volume;

pub use shapeless::explains;

use crate::resolve::{Draft, Finished};

pub fn check<'a>(draft: &mut Draft<'a>, finished: &Finished<'a>) {
    shapeless::check(draft, finished);
    id_collision::check(draft, finished);
    idle_fit::check(draft, finished);
    unknown_stance::check(draft);
    costly_prop::check(draft, finished);
    // When a type's size is wrong, how its pieces compare says nothing new.
    if overflow::check(draft, finished) && implausible_size::check(draft, finished) {
        crouch_taller::check(draft, finished);
        part_outside_shape::check(draft, finished);
        buried_part::check(draft, finished);
    }
}
