//! One value of a pack, in a form that is cheap to make and to compare, and how it is written in JSON.

use bodyc_runtime::{Id, Stops};
use serde_json::{Value as Json, json};

/// Equal leaves have equal JSON. So may two that differ, such as a whole number and a float.
#[derive(Clone, PartialEq)]
pub enum Leaf<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(&'a str),
    Id(Id),
    Colour([u8; 3]),
    Vector([f32; 3]),
    Stops(Stops),
    List(Vec<Leaf<'a>>),
    /// A struct or a map that is an item of a list.
    Table(Vec<(&'a str, Leaf<'a>)>),
    Json(Box<Json>),
}

impl<'a> Leaf<'a> {
    pub fn names(names: impl IntoIterator<Item = &'a str>) -> Leaf<'a> {
        Leaf::List(names.into_iter().map(Leaf::Text).collect())
    }

    pub fn count(count: usize) -> Leaf<'a> {
        Leaf::Int(count as i64)
    }

    pub fn to_json(&self) -> Json {
        match self {
            Leaf::Null => Json::Null,
            Leaf::Bool(value) => json!(value),
            Leaf::Int(value) => json!(value),
            Leaf::Float(value) => number(*value),
            Leaf::Text(text) => json!(text),
            Leaf::Id(id) => id.to_string().into(),
            Leaf::Colour([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}").into(),
            Leaf::Vector(vector) => vector.iter().copied().map(number).collect(),
            Leaf::Stops(stops) => stops.names().collect(),
            Leaf::List(items) => items.iter().map(Leaf::to_json).collect(),
            Leaf::Table(members) => members.iter().map(|(key, member)| (*key, member.to_json())).collect(),
            Leaf::Json(value) => Json::clone(value),
        }
    }
}

/// The shortest decimal that reads back as the same 32-bit number: 2.16, not 2.1600000858.
pub fn number(value: f32) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e7 {
        json!(value as i32)
    } else {
        json!(with_fewest_places(value).or_else(|| value.to_string().parse().ok()))
    }
}

/// Finds the shortest decimal of an everyday number by rounding it to more and more places, which is several times as
/// fast as printing it and reading it back.
fn with_fewest_places(value: f32) -> Option<f64> {
    let size = value.abs();
    if !(1e-3..1e6).contains(&size) {
        return None;
    }
    // Each product is exact.
    let rounded = |unit: f64| (f64::from(size) * unit + 0.5) as i64 as f64 / unit;
    let mut decimals = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].into_iter().map(rounded);
    decimals.find(|&decimal| decimal as f32 == size).map(|decimal| decimal.copysign(value.into()))
}

pub fn exact_number(value: f64) -> Json {
    match value as f32 {
        _ if value.fract() == 0.0 && value.abs() < 1e15 => json!(value as i64),
        rounded if f64::from(rounded) == value => number(rounded),
        _ => json!(value),
    }
}

#[cfg(test)]
mod tests {
    use super::with_fewest_places;

    #[test]
    fn rounding_gives_the_decimal_that_printing_does() {
        let spread = (1e-3_f32.to_bits()..1e6_f32.to_bits()).step_by(997).map(f32::from_bits);
        let short = (1..100_000).map(|thousandths| thousandths as f32 / -1000.0);
        let mut found = 0;
        for value in spread.chain(short) {
            if let Some(decimal) = with_fewest_places(value) {
                assert_eq!(Ok(decimal), value.to_string().parse(), "{value}");
                found += 1;
            }
        }
        assert!(found > 300_000, "{found}");
    }
}
