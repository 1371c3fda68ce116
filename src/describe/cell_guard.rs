//! Keeps a spreadsheet from running a CSV cell's text as a formula, changing it, or splitting it.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Puts an apostrophe in front of text that a spreadsheet would run as a formula, or would change.
pub fn guarded_text(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

pub fn needs_guard(text: &str) -> bool {
    text.trim() != text
        || text.starts_with('\'')
        || ["true", "false"].iter().any(|switch| text.eq_ignore_ascii_case(switch))
        || is_formula_number_or_date(text)
}

/// `inspect --csv` marks only this text, since programs rely on its cells and nothing reads them back.
pub fn is_formula_number_or_date(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || looks_like_a_number_or_date(text)
}

/// Recognises `007`, `1e5`, `3-4`, `50%`, `mar-1` and `9 am`, but not `9mm` or `tier_2`.
fn looks_like_a_number_or_date(text: &str) -> bool {
    let starts_with_a_digit = text.starts_with(|first: char| first.is_ascii_digit());
    let is_part_of_one = |word: &str| {
        let word = word.to_lowercase();
        (starts_with_a_digit && ["e", "t", "a", "p", "am", "pm"].contains(&word.as_str()))
            || (word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word)))
    };
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    text.contains(|digit: char| digit.is_ascii_digit())
        && !text.contains([';', '_', '#', '['])
        && words.all(is_part_of_one)
}

/// Quotes a cell that holds anything which some spreadsheet takes for a delimiter.
pub fn quoted_cell(text: String) -> String {
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
