//! Comparing JSON with the part of it that a test is about.

use serde_json::Value as Json;

/// Whether `got` has everything that `want` has, with numbers equal to 32-bit precision.
pub fn holds(got: &Json, want: &Json) -> bool {
    match (got, want) {
        (Json::Number(got), Json::Number(want)) => {
            let (got, want) = (got.as_f64().unwrap(), want.as_f64().unwrap());
            (got - want).abs() <= 2e-6 * want.abs().max(0.1)
        }
        (Json::Array(got), Json::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| holds(got, want))
        }
        (Json::Object(_), Json::Object(want)) => want.iter().all(|(key, want)| holds(&got[key], want)),
        _ => got == want,
    }
}

#[track_caller]
pub fn assert_holds(got: &Json, want: Json) {
    assert!(holds(got, &want), "expected {want:#}\nin {got:#}");
}
