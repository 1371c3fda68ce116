//! Warns of a hit part that lies well outside the shape of its body.

use super::part_volume::PartVolume;
use crate::diagnostic::{Code, Culprit, Diagnostic, words};
use crate::language::{Class, key};
use crate::resolve::{Draft, Finished, Part, PartGeometry, Stance};

/// Arms, tails and hats stick out, so a part counts as outside only when the gap exceeds this fraction of the
/// body's size.
const MAX_GAP: f64 = 0.1;

pub fn check<'a>(draft: &mut Draft<'a>, finished: &Finished<'a>) {
    let Some(stand) = finished.stances.first().filter(|_| draft.class == Class::Body) else { return };
    let outside: Vec<_> = finished.parts.iter().filter_map(|part| warn(part, stand, draft)).collect();
    // Other stances squash their parts to fit, so only a part with its own pose for a stance needs checking
    // there.
    if outside.is_empty() {
        for stance in &finished.stances {
            let is_posed =
                |part: &&Part<'_>| part.merged.at(&[key::STANCE.id, stance.merged.entry.id]).is_some();
            let posed = stance.parts.iter().flatten().filter(is_posed);
            let outside: Vec<_> = posed.filter_map(|part| warn(part, stance, draft)).collect();
            draft.diagnostics.extend(outside);
        }
    }
    draft.diagnostics.extend(outside.into_iter().take(10));
}

fn warn<'a>(part: &Part<'a>, stance: &Stance<'a>, draft: &Draft<'a>) -> Option<Diagnostic> {
    // A limb that rides a bone is wherever the artist put it.
    if part.bone.is_some() {
        return None;
    }
    let (min, max) = PartVolume::of(part, draft.mesh_scale).bounds();
    let size = stance.solid.size;
    let gap_along = |axis: usize| {
        let (low, high) = (stance.centre[axis] - size[axis] / 2.0, stance.centre[axis] + size[axis] / 2.0);
        (min[axis] - high).max(low - max[axis])
    };
    let axis = (0..3).max_by(|&one, &other| gap_along(one).total_cmp(&gap_along(other)))?;
    let is_standing = stance.name == "stand";
    let is_checked =
        part.is_solid && (is_standing || part.moved.is_some() || matches!(part.form, PartGeometry::Solid(_)));
    if !is_checked || gap_along(axis) <= MAX_GAP * size[0].max(size[1]).max(size[2]) {
        return None;
    }

    let pose = part.merged.at(&[key::STANCE.id, stance.merged.entry.id]).filter(|_| !is_standing);
    let place = pose
        .map(|pose| pose.get(key::AT).unwrap_or(pose))
        .or(part.merged.get(key::AT))
        .unwrap_or(part.merged);
    let extent = stance.solid.sources[axis];
    let mut labels = [
        (place, format!("this puts `{}` {} m clear of the shape", part.name, words::metres(gap_along(axis)))),
        (extent, format!("the shape is {} m {}", words::number(size[axis]), ["wide", "tall", "deep"][axis])),
    ];
    if extent.step > place.step {
        labels.reverse();
    }
    let in_stance = if is_standing { String::new() } else { format!(" in the stance `{}`", stance.name) };
    let message = format!("the part `{}` of `{}` lies outside its shape{in_stance}", part.name, draft.name);
    let warning = labels
        .into_iter()
        .fold(Diagnostic::new(Code::PartOutsideShape, message), |warning, (merged, text)| {
            warning.label(merged.entry.whole(), text)
        });
    let warning = warning.culprit(Culprit::Part { owner: draft.name.into(), part: part.name.into() });
    Some(warning.help("move the part with `at`, `unset` it, or resize the whole body with `scale`"))
}
