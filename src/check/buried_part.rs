//! Warns of a part that can never be hit, because another part or the shape of the same type encloses it.

use bodyc_runtime::Stops;

use super::bounds_index::BoundsIndex;
use super::part_volume::PartVolume;
use super::unplaced_part;
use crate::diagnostic::{Code, Culprit, Diagnostic};
use crate::language::field_values::PART_DAMAGE;
use crate::language::{Class, key};
use crate::mesh::GENERATED;
use crate::resolve::{Draft, Finished, MergedEntry, Part, PartGeometry};

/// Parts that overlap are compared in pairs, so the number of a body's parts is limited.
const MAX_BODY_PARTS: usize = 256;

pub fn check<'a>(draft: &mut Draft<'a>, finished: &Finished<'a>) {
    let is_body = draft.class == Class::Body;
    if is_body && finished.parts.len() > MAX_BODY_PARTS {
        let error = Diagnostic::new(
            Code::Limit,
            format!("the body `{}` has more than {MAX_BODY_PARTS} parts", draft.name),
        );
        return draft
            .diagnostics
            .push(error.label(draft.span, "").help("a body's parts are its hit boxes; scenery is a model"));
    }
    // It is normal for a model's colliders to overlap, so only those with a damage multiplier are checked.
    let stops_shots = |part: &&Part<'_>| part.stops.contains(Stops::SHOTS);
    let is_generated =
        |part: &Part<'_>| matches!(part.form, PartGeometry::Node(node) if node.name == GENERATED);
    let is_target =
        |part: &Part<'_>| (is_body && !is_generated(part)) || part.values.number(PART_DAMAGE) != 1.0;
    if !finished.parts.iter().any(is_target) || (is_body && finished.parts.len() < 2) {
        return;
    }
    let shape = finished.stances.first().filter(|_| !is_body && finished.stops.contains(Stops::SHOTS));
    let enclosers: Vec<(Option<&Part<'_>>, &MergedEntry<'_>, PartVolume<'_>)> =
        (finished.parts.iter().filter(stops_shots))
            .map(|part| (Some(part), part.merged, PartVolume::of(part, finished.mesh_scale)))
            .chain(shape.map(|stance| {
                (None, stance.merged, PartVolume::solid(&stance.solid, stance.centre, [0.0; 3]))
            }))
            .collect();

    let by_bounds = BoundsIndex::new(enclosers.iter().map(|(_, _, volume)| volume.loose_bounds()));
    let mut candidates = Vec::new();

    let targets =
        enclosers.iter().enumerate().filter_map(|(index, (part, _, volume))| Some((index, (*part)?, volume)));
    for (index, part, volume) in targets.filter(|(_, part, _)| is_target(part)).take(MAX_BODY_PARTS) {
        candidates.clear();
        candidates.extend(by_bounds.containing(volume.bounds()).filter(|&at| at != index));
        candidates.sort_unstable();
        // A part that was left at the origin has been reported already.
        if candidates.is_empty() || unplaced_part::is_reported(part, draft) {
            continue;
        }
        // If two parts fill the same space, only the later one is reported as buried.
        // Parts that ride different bones come apart as the body moves.
        let bone_of = |part: &Part<'_>| part.bone.as_ref().map(|bone| bone.index);
        let buries = |at: usize| {
            enclosers[at].0.and_then(bone_of) == bone_of(part)
                && enclosers[at].2.encloses(volume)
                && (at < index || !volume.encloses(&enclosers[at].2))
        };
        let Some((encloser, merged, _)) = candidates.iter().find(|&&at| buries(at)).map(|&at| &enclosers[at])
        else {
            continue;
        };
        let encloser = encloser.map_or("its shape".to_owned(), |other| format!("`{}`", other.name));
        let mut labels = [
            (last_geometry_change(part.merged), "this is the buried part".to_owned()),
            (last_geometry_change(merged), "this encloses it".to_owned()),
        ];
        if labels[1].0.step > labels[0].0.step {
            labels = [
                (last_geometry_change(merged), format!("this makes {encloser} enclose it")),
                (last_geometry_change(part.merged), "this is the buried part".to_owned()),
            ];
        }
        let message =
            format!("the part `{}` of `{}` can never be hit: {encloser} encloses it", part.name, draft.name);
        let warning =
            labels.into_iter().fold(Diagnostic::new(Code::BuriedPart, message), |warning, (merged, text)| {
                warning.label(merged.entry.key_span, text)
            });
        let warning = warning.culprit(Culprit::Part { owner: draft.name.into(), part: part.name.into() });
        draft.diagnostics.push(warning.help("move it out with `at`, or make what encloses it smaller"));
    }
}

/// Returns the line to blame for a part's geometry: the latest key that changed its size or place, or else
/// its table.
fn last_geometry_change<'a>(table: &'a MergedEntry<'a>) -> &'a MergedEntry<'a> {
    let is_geometry = |merged: &&MergedEntry<'_>| {
        ![key::DAMAGE.id, key::DATA.id, key::STANCE.id].contains(&merged.entry.id)
    };
    table.children().iter().filter(is_geometry).fold(table, MergedEntry::latest)
}
