//! Warns of a part that takes its size from a node, and is left at the origin though the node is elsewhere.

use crate::diagnostic::{Code, Culprit, Diagnostic, words};
use crate::language::key;
use crate::resolve::{Draft, Finished, Part};

/// A node counts as centred on the origin if it is off by no more than this fraction of its size.
const MAX_OFFSET: f64 = 0.1;

pub fn check(draft: &mut Draft<'_>, finished: &Finished<'_>) {
    let warnings: Vec<_> = finished.parts.iter().filter_map(|part| warn(part, draft)).take(10).collect();
    draft.diagnostics.extend(warnings);
}

pub fn is_reported(part: &Part<'_>, draft: &Draft<'_>) -> bool {
    warn(part, draft).is_some()
}

fn warn(part: &Part<'_>, draft: &Draft<'_>) -> Option<Diagnostic> {
    let fit = part.merged.get(key::FIT)?;
    if part.node.is_some() || part.merged.get(key::BONE).is_some() || part.merged.get(key::AT).is_some() {
        return None;
    }
    let bounds = draft.fitted_bounds(fit)?;
    let size = bounds.iter().map(|(least, greatest)| greatest - least).fold(0.0, f64::max);
    let centre = bounds.map(|(least, greatest)| (least + greatest) / 2.0);
    if centre.iter().all(|offset| offset.abs() <= MAX_OFFSET * size) {
        return None;
    }
    let at = centre.map(|offset| words::metres(offset * draft.mesh_scale)).join(", ");
    let message = format!("the part `{}` of `{}` is at the origin, not at its node", part.name, draft.name);
    let warning = Diagnostic::new(Code::UnplacedPart, message)
        .label(fit.entry.whole(), "this gives a size, but no place")
        .help(format!("add `at = [{at}]`, or write `node` in place of `kind` and `fit`"));
    Some(warning.culprit(Culprit::Part { owner: draft.name.into(), part: part.name.into() }))
}
