//! Warns of a `pose` that moves no part, or whose `time` is after the end of its clip.

use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::key;
use crate::resolve::{Draft, Finished, pose_value};

/// A time that is late by less than this many seconds is the clip's length, rounded.
const MAX_ROUNDING: f64 = 0.01;

pub fn check<'a>(draft: &mut Draft<'a>, finished: &Finished<'a>) {
    for stance in &finished.stances {
        let Some((frame, pose)) = draft.frame_of(stance.name).zip(stance.merged.get(key::POSE)) else {
            continue;
        };
        if finished.bones.is_empty() && !draft.is_partial {
            let warning =
                Diagnostic::new(Code::IdlePose, format!("no part of `{}` rides a bone", draft.name))
                    .label(pose.entry.key_span, "so this moves nothing");
            return draft.diagnostics.push(warning.help("give a part a `bone`, or remove the `pose`"));
        }
        let Some(time) = pose_value(draft.root, stance.merged, key::TIME) else { continue };
        if time.value().number().is_some_and(|seconds| seconds > frame.duration + MAX_ROUNDING) {
            let message = format!("this pose of `{}` is after the end of its clip", draft.name);
            let mut warning = Diagnostic::new(Code::LatePose, message)
                .label(time.entry.whole(), "this gives its last frame");
            if let Some(clip) = pose_value(draft.root, stance.merged, key::CLIP) {
                warning =
                    warning.label(clip.entry.span, format!("this lasts {} s", words::metres(frame.duration)));
            }
            draft.diagnostics.push(warning.help("give `time` in seconds, not in frames"));
        }
    }
}
