//! Turns a type's merged tree into its final values.

use std::collections::BTreeSet;

use bodyc_runtime::{Stops, fields};

use super::bones::PartBone;
use super::draft::Draft;
use super::own_fields::{self, OwnFieldValue};
use super::parts::Part;
use super::stances::Stance;
use crate::language::field_values::{IMMOVABLE, SCALE, STEP_HEIGHT};
use crate::language::types::{STEPS_IN_A_HEIGHT, Stop, StopsField};
use crate::language::{Class, FieldValues, Value, key};

/// A type's final values. Lengths are in the type's own units: `scale` is applied once, at baking.
#[derive(Debug)]
pub struct Finished<'a> {
    pub scale: f64,
    /// The factor from the units of its model's colliders to its own units.
    pub mesh_scale: f64,
    pub stops: Stops,
    pub is_body: bool,
    pub values: FieldValues,
    pub step_height: f64,
    /// The stances: `stand` first, then the others by name.
    pub stances: Vec<Stance<'a>>,
    pub parts: Vec<Part<'a>>,
    /// Each bone that a part rides in some stance, as it is while the body stands.
    pub bones: Vec<PartBone<'a>>,
    pub data: Vec<OwnFieldValue>,
}

pub fn finish<'a>(draft: &mut Draft<'a>) -> Finished<'a> {
    let root = draft.root;
    let is_body = draft.class == Class::Body;
    let mut values = FieldValues::with_capacity(root.children().len());
    values.read(&fields::types::TABLE, root);
    let scale = values.number(SCALE);
    let stops = match root.read::<StopsField>().stops {
        Some(written) => Stop::set(&written),
        None => Stop::usual(is_body, values.flag(IMMOVABLE, is_body)),
    };
    draft.refuse_barred_stops(root, false);
    draft.find_fits();
    draft.check_bones_and_clips();

    let mut stances = draft.stances();
    // A body blocks others with its shape alone.
    let part_stops =
        if is_body { Stops::from_bits(stops.to_bits() & !Stops::BODIES.to_bits()) } else { stops };
    let mut parts = draft.parts(part_stops);
    let standing_frame = draft.frame_of("stand");
    for part in &mut parts {
        part.values.inherit_from(&values);
        if let Some(frame) = standing_frame {
            part.follow_bone(frame, 1.0, draft.mesh_scale);
        }
    }
    let standing = stances.first().map_or(0.0, |stand| stand.solid.height());
    for stance in stances.iter_mut().skip(1) {
        stance.parts = draft.posed(&parts, stance, standing);
    }
    let bones = ridden_bones(&parts, &stances);
    parts.retain(|part| part.is_enabled);

    let mut step_height = standing / STEPS_IN_A_HEIGHT;
    if is_body {
        values.read(&fields::bodies::TABLE, root);
        step_height = values.get(STEP_HEIGHT).and_then(Value::number).unwrap_or(step_height);
        values.set_number(STEP_HEIGHT, step_height);
    }
    let data = own_fields::values(
        root.get(key::DATA),
        root.is_doubtful(),
        &draft.owner(),
        &draft.graph.declared,
        &draft.graph.types,
        &mut draft.diagnostics,
    );
    Finished {
        scale,
        mesh_scale: draft.mesh_scale,
        stops,
        is_body,
        values,
        step_height,
        stances,
        parts,
        bones,
        data,
    }
}

/// `standing` includes the parts that are not enabled, since a stance may enable them.
fn ridden_bones<'a>(standing: &[Part<'a>], stances: &[Stance<'a>]) -> Vec<PartBone<'a>> {
    let all = standing.iter().chain(stances.iter().flat_map(|stance| stance.parts.iter().flatten()));
    let mut ridden = BTreeSet::new();
    ridden.extend(all.filter(|part| part.is_enabled).filter_map(|part| Some(part.bone.as_ref()?.index)));
    let bones = standing.iter().filter_map(|part| part.bone.as_deref());
    bones.filter(|bone| ridden.remove(&bone.index)).cloned().collect()
}
