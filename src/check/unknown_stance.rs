//! A part that says how it lies in a stance which its type never had.

use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::key;
use crate::resolve::{Draft, Slot};

pub fn check(draft: &mut Draft<'_>) {
    if draft.root.is_doubtful() || draft.root.get(key::STANCE).is_some_and(Slot::is_doubtful) {
        return;
    }
    for pose in draft.root.named(key::PART).flat_map(|part| part.named(key::STANCE)) {
        // A stance that was unset takes its poses with it, quietly.
        if draft.steps.iter().any(|step| step.table.at(&[key::STANCE.id, pose.entry.id]).is_some()) {
            continue;
        }
        let span = pose.entry.key_span;
        let warning =
            Diagnostic::new(Code::UnknownStance, format!("`{}` has no stance `{}`", draft.name, pose.key()))
                .label(span, "so this is never used");
        draft.diagnostics.push(
            match words::nearest(pose.key(), draft.root.named(key::STANCE).take(64).map(Slot::key)) {
                Some(near) => warning.did_you_mean(near, span, words::key(near)),
                None => {
                    warning.help(format!("add `stance.{} = {{ … }}`, or remove this", words::key(pose.key())))
                }
            },
        );
    }
}
