//! Mistakes in numbers: decimal and thousands commas, units, and spellings that TOML refuses.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::field_context::Place;
use super::line::{Correction, Line, is_scalar};
use super::units;
use crate::diagnostic::words;
use crate::language::{key, scene};

const MINUS_SIGNS: [char; 2] = ['−', '–'];

/// A number as it was typed, cut into its pieces.
pub struct TypedNumber<'a> {
    sign: &'static str,
    /// The digits, with any points and commas among them.
    pub digits: &'a str,
    /// Whatever follows the digits, which is usually a unit.
    pub rest: &'a str,
}

impl<'a> TypedNumber<'a> {
    pub fn new(text: &'a str) -> TypedNumber<'a> {
        let negative = text.strip_prefix('-').or(text.strip_prefix(MINUS_SIGNS));
        let unsigned = negative.or(text.strip_prefix('+')).unwrap_or(text);
        let rest = unsigned.trim_start_matches(|next: char| next.is_ascii_digit() || ".,".contains(next));
        let digits = &unsigned[..unsigned.len() - rest.len()];
        TypedNumber { sign: if negative.is_some() { "-" } else { "" }, digits, rest }
    }

    /// The number that it is if `separator` groups its thousands and `point` starts its fraction.
    pub fn read_with(&self, separator: char, point: char) -> Option<String> {
        let (whole, fraction) = self.digits.split_once(point).unwrap_or((self.digits, ""));
        let is_valid =
            if whole.contains(separator) { is_grouped(whole, separator) } else { is_digits(whole) };
        (is_valid && is_digits(fraction)).then(|| {
            // The digits are copied, and not parsed and printed, so that none is rounded away.
            let whole = whole.replace(separator, "");
            let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
            [self.sign, whole, if fraction.is_empty() { "" } else { "." }, fraction].concat()
        })
    }

    fn with_decimal_comma(&self) -> Option<String> {
        self.read_with('.', ',')
    }

    fn with_decimal_point(&self) -> Option<String> {
        self.read_with(',', '.')
    }

    fn has_leading_zero(&self) -> bool {
        matches!(self.digits.as_bytes(), [b'0', b'0'..=b'9', ..])
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the digits are grouped as in `1,050,000`, or in the Indian way, `10,50,000`.
fn is_grouped(digits: &str, separator: char) -> bool {
    let groups: Vec<&str> = digits.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    groups.iter().all(|group| is_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && [2, 3].iter().any(|&length| middle.iter().all(|group| group.len() == length))
        && last.len() == 3
}

pub(super) fn starts_with_a_number(text: &str) -> bool {
    TypedNumber::new(text).digits.contains(|character: char| character.is_ascii_digit())
}

/// If a number with a comma between its digits starts at this token, returns its last token, its pieces, and
/// the range of its sign and digits.
fn number_with_commas<'a>(line: &Line<'a>, index: usize) -> Option<(usize, TypedNumber<'a>, Range<usize>)> {
    if !line.starts_a_value(index) || (index > 0 && line.is_comma_between_digits(index - 1)) {
        return None;
    }
    let mut last = line.last_word(index);
    while line.is_comma_between_digits(last + 1) && !line.is_key(line.last_word(last + 2)) {
        last = line.last_word(last + 2);
    }
    let range = line.range(index).start..line.range(last).end;
    let typed = TypedNumber::new(&line.file.text[range.clone()]);
    let range = range.start..range.end - typed.rest.len();
    typed.digits.contains(',').then_some((last, typed, range))
}

/// Finds a number with commas outside any list, as in `height = 1,8`.
pub(super) fn commas_in_a_value(line: &Line<'_>, index: usize) -> Option<Correction> {
    let place = line.place(index);
    let (last, typed, range) = number_with_commas(line, index).filter(|_| !place.is_in_list)?;
    if place.holds_text() {
        let range = range.start..line.range(last).end;
        return super::text::unquoted(&line.file.text[range.clone()], range, place);
    }
    let as_list = || {
        let list = format!("[{}]", line.file.text[range.clone()].replace(',', ", "));
        Correction::guess("a list needs square brackets", range.clone(), list)
    };
    Some(match (typed.with_decimal_comma(), typed.with_decimal_point()) {
        _ if place.holds_a_list() => as_list(),
        (None, None) if place.holds_one_number() => return None,
        (None, None) => as_list(),
        (None, Some(whole)) => Correction::guess("a number cannot have thousands commas", range, whole),
        (Some(decimal), Some(whole)) => {
            let cause = "this number has a decimal comma or a thousands comma, and TOML takes neither";
            likelier_first(cause, range, [decimal, whole], place)
        }
        (Some(decimal), None) => {
            let has_no_other_unit =
                typed.rest.is_empty() || place.unit.is_some_and(|unit| unit.is_spelt(typed.rest.trim()));
            let is_safe = place.holds_one_number() && has_no_other_unit && !typed.has_leading_zero();
            let cause = "this number has a decimal comma, and TOML needs a point";
            Correction::guess(cause, range, decimal).safe_if(is_safe && ends_the_value(line, last))
        }
    })
}

/// Whether no more of the value follows this token, as it does in `1,5, 2`.
fn ends_the_value(line: &Line<'_>, last: usize) -> bool {
    let mut after = (last + 1..).filter(|&next| line.kind(next) != TokenKind::Whitespace);
    let is_an_end = |next: usize| {
        matches!(
            line.kind(next),
            TokenKind::Eof | TokenKind::Newline | TokenKind::Comment | TokenKind::RightCurlyBracket
        )
    };
    match (after.next(), after.next()) {
        (Some(comma), Some(next)) if line.kind(comma) == TokenKind::Comma => {
            is_an_end(next) || line.is_key(line.last_word(next))
        }
        (next, _) => next.is_some_and(is_an_end),
    }
}

/// A measurement such as `1,750` is usually a decimal, and a count such as `1,000` is usually whole.
fn likelier_first(
    cause: &'static str,
    range: Range<usize>,
    readings: [String; 2],
    place: Place<'_>,
) -> Correction {
    let is_measured = place.unit.is_some_and(|unit| *unit != units::TICKS);
    let [decimal, whole] = readings;
    let (first, second) = if is_measured { (decimal, whole) } else { (whole, decimal) };
    Correction::guess(cause, range, first).or(Some(second))
}

/// Finds numbers with commas in a list, as in `[1,000, 2,050]`. A comma there may also part two items, so no
/// correction is safe, and there is none unless one of those items would be invalid.
pub(super) fn commas_in_a_list(line: &Line<'_>) -> Option<Vec<Correction>> {
    let found = line.find_all(|line, index| {
        let place = line.place(index);
        let (_, typed, range) = number_with_commas(line, index).filter(|_| place.is_in_list)?;
        let cause = "this list has a decimal comma or a thousands comma, and TOML takes neither";
        match (typed.with_decimal_comma(), typed.with_decimal_point()) {
            (Some(decimal), Some(whole)) => Some(likelier_first(cause, range, [decimal, whole], place)),
            (decimal, whole) => Some(Correction::guess(cause, range, decimal.or(whole)?)),
        }
    })?;
    let is_invalid = |found: &Correction| {
        let has_unit =
            line.file.text[found.range.end..].trim_start_matches(' ').starts_with(char::is_alphabetic);
        has_unit || !line.file.text[found.range.clone()].split(',').all(is_scalar)
    };
    found.iter().any(is_invalid).then_some(found)
}

/// The `tick_rate` among the first lines of a scene, which is read from the text since the file does not parse.
fn written_tick_rate(text: &str) -> Option<u32> {
    const MAX_BYTES: usize = 8192;
    let lines = text[..text.floor_char_boundary(MAX_BYTES)].lines().map(str::trim_start);
    lines.take_while(|line| !line.starts_with('[')).find_map(|line| {
        let value = line.strip_prefix(key::TICK_RATE.name)?.trim_start().strip_prefix('=')?;
        value.split('#').next()?.trim().parse().ok()
    })
}

/// Corrects the value at `range`, which starts with a number and is not valid TOML.
pub(super) fn spelling(line: &Line<'_>, index: usize, range: Range<usize>) -> Option<Correction> {
    const UNIT: &str =
        "a number takes no unit: lengths are metres, times seconds, masses kilograms, angles degrees";
    let place = line.place(index);
    let written = &line.file.text[range.clone()];
    let typed = TypedNumber::new(written);
    let unit = typed.rest.trim();
    let Some(number) = typed.with_decimal_point() else {
        return match typed.with_decimal_comma().filter(|_| typed.rest.is_empty()) {
            Some(whole) => Some(Correction::guess("a number cannot have thousands points", range, whole)),
            None => super::text::unquoted(written, range, place),
        };
    };
    let value: f64 = number.parse().ok()?;
    // In `[1,5, 2m]`, the error is all that keeps the list from being read as three numbers.
    let may_be_split = place.is_in_list && line.has_comma_between_digits;
    let is_certain = !may_be_split && !typed.has_leading_zero();

    Some(if unit.is_empty() && typed.has_leading_zero() {
        let cause = match index > 0 && line.is_comma_between_digits(index - 1) {
            true => "a number cannot start with a zero, and TOML takes no decimal comma or thousands comma",
            false => "a number cannot start with a zero",
        };
        Correction::guess(cause, range, number)
    } else if unit.is_empty() {
        Correction::guess("TOML does not spell a number this way", range, number).safe_if(is_certain)
    } else if place.unit.is_some_and(|ours| ours.is_spelt(unit)) {
        // Whoever writes `1.500 kg` may be grouping thousands with a point.
        let whole = typed.with_decimal_comma().filter(|whole| *whole != number);
        Correction::guess(UNIT, range, number).or(whole).safe_if(is_certain)
    } else if place.unit == Some(&units::TICKS) && units::SECONDS.is_spelt(unit) {
        let tick_rate = written_tick_rate(&line.file.text);
        let cause = match tick_rate {
            Some(_) => "a scene counts time in ticks, `tick_rate` to a second, and they take no unit",
            None => "a scene counts time in ticks, 60 to a second, and they take no unit",
        };
        let ticks = value * f64::from(tick_rate.unwrap_or(scene::DEFAULT_TICK_RATE));
        Correction::guess(cause, range, words::number(ticks.round()))
    } else if unit.chars().all(|character| character.is_ascii_digit() || character.is_whitespace()) {
        let joined = written.replace(MINUS_SIGNS, "-").replace(char::is_whitespace, "");
        Correction::guess("a number cannot have spaces in it", range, joined)
    } else if unit.contains(|character: char| character.is_ascii_digit()) {
        return None;
    } else if unit == "%" {
        let cause = "a number takes no `%`: a multiplier is a fraction, and any other value is an amount";
        Correction::guess(cause, range, words::number(value / 100.0)).or(Some(number))
    } else {
        Correction::guess(UNIT, range, words::number(value * units::conversion_factor(unit).unwrap_or(1.0)))
    })
}
