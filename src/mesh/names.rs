//! The rule that makes a node a collider, and the names that nearly follow it.

use super::model::ColliderKind;

/// Unreal's prefixes for convex, box, sphere and capsule collision, and ours at the wrong end.
const PREFIXES: [(&str, &str); 6] = [
    ("UCX_", "_COL"),
    ("UBX_", "_COL"),
    ("USP_", "_COL"),
    ("UCP_", "_COL"),
    ("COL_", "_COL"),
    ("WALK_", "_WALK"),
];

/// Words that ask for collision here or in another engine, in lower case.
const WORDS: [(&str, &str); 7] = [
    ("col", "_COL"),
    ("colonly", "_COL"),
    ("convcol", "_COL"),
    ("convcolonly", "_COL"),
    ("collider", "_COL"),
    ("collision", "_COL"),
    ("walk", "_WALK"),
];

/// A node's name without the `.001` that an editor adds to each copy.
pub fn base_name(node: &str) -> &str {
    let mut base = node;
    while let Some((stem, number)) = base.rsplit_once('.')
        && number.len() >= 3
        && is_number(number)
    {
        base = stem;
    }
    base
}

/// What a trimmed node name asks for.
pub(super) fn kind_of(name: &str) -> Option<ColliderKind> {
    match base_name(name).rsplit_once('_')?.1 {
        "COL" => Some(ColliderKind::Hull),
        "WALK" => Some(ColliderKind::Walk),
        _ => None,
    }
}

/// `name` with the suffix for `kind`, placed before any copy number.
pub(super) fn marked(name: &str, kind: ColliderKind) -> String {
    let (base, copy) = name.split_at(base_name(name).len());
    let suffix = match kind {
        ColliderKind::Hull => "_COL",
        ColliderKind::Walk => "_WALK",
    };
    format!("{base}{suffix}{copy}")
}

/// The collider name that was probably meant by `name`, which is not one.
pub(super) fn intended(name: &str) -> Option<String> {
    let (base, copy) = name.split_at(base_name(name).len());
    let renamed = with_suffix_mended(base).or_else(|| {
        PREFIXES.iter().find_map(|(prefix, suffix)| Some(format!("{}{suffix}", base.strip_prefix(prefix)?)))
    })?;
    Some(renamed + copy)
}

fn with_suffix_mended(name: &str) -> Option<String> {
    let mut only_copy_marks_follow = true;
    let mut end = name.len();
    for (start, separator) in name.rmatch_indices(is_separator) {
        let token = &name[start + separator.len()..end];
        let word = token.trim_end_matches(|letter: char| letter.is_ascii_digit());
        // Capitals are deliberate anywhere, but `Hero_walk_cycle` and `Side walk` are plain English.
        let deliberate = matches!(word, "COL" | "WALK") || (only_copy_marks_follow && separator != " ");
        if deliberate && let Some((_, suffix)) = WORDS.iter().find(|(w, _)| w.eq_ignore_ascii_case(word)) {
            let stem = name[..start].trim_end_matches(is_separator);
            let tail = name[start + separator.len() + word.len()..].trim_matches(is_separator);
            return Some(match tail {
                "" => format!("{stem}{suffix}"),
                _ if is_number(tail) => format!("{stem}{suffix}.{tail:0>3}"),
                _ => format!("{stem}_{tail}{suffix}"),
            });
        }
        only_copy_marks_follow &= ["", "lod", "copy"].iter().any(|mark| mark.eq_ignore_ascii_case(word));
        end = start;
    }
    // `RockCOL` has lost its underscore. `PROTOCOL` never had one.
    ["COL", "WALK"].iter().find_map(|word| {
        let stem = name.strip_suffix(word).filter(|stem| stem.ends_with(char::is_lowercase))?;
        Some(format!("{stem}_{word}"))
    })
}

fn is_separator(letter: char) -> bool {
    matches!(letter, '_' | '-' | '.' | ' ' | '(' | ')')
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
