//! Benchmarks how a build grows with the number of parts on each body.

use std::fmt::Write;

use crate::data::project;
use crate::measure::{alternating, report};
use crate::process::{self, build};
use crate::target::Target;

const BODIES: usize = 1000;

/// Bodies of different sizes that inherit `parts` hit boxes, which stand in layers of 5 × 5.
fn bodies(parts: usize) -> String {
    let mut types =
        "[body.golem]\nabstract = true\nshape = { kind = 'capsule', height = 1.8, radius = 0.4 }\n"
            .to_owned();
    for part in 0..parts {
        let [x, z] = [part % 5, part / 5 % 5].map(|step| step as f64 / 8.0 - 0.25);
        let y = (1 + part / 25) as f64 / 8.0;
        let solid = "kind = 'box', width = 0.15, height = 0.15, depth = 0.15";
        writeln!(types, "part.p{part} = {{ {solid}, at = [{x}, {y}, {z}] }}").unwrap();
    }
    for body in 0..BODIES {
        writeln!(types, "[body.b{body}]\nextends = 'golem'\nscale = 1.{body:03}").unwrap();
    }
    types
}

pub fn scaling() {
    let [many, few] = [250, 25].map(|parts| project("", &bodies(parts)));
    let cost = |folder: &tempfile::TempDir| process::cost(build(folder.path()).arg("--deny-warnings"));
    let (more, fewer) = alternating(9, || cost(&many), || cost(&few));
    Target { must: 12.0, aim: 10.0 }
        .print_verdict(report(("1,000 bodies of 250 parts, CPU", more.cpu), ("of 25", fewer.cpu)));
}
