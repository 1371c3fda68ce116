//! Benchmarks what statuses that stack, and many own fields, add to a build.

use std::fmt::Write;
use std::fs;

use tempfile::TempDir;

use crate::measure::{alternating, report, report_in};
use crate::process::{self, build, peak_megabytes};
use crate::target::Target;

pub fn project(settings: &str, types: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("project")).unwrap();
    fs::write(folder.path().join("project/bodyc.toml"), settings).unwrap();
    fs::write(folder.path().join("project/types.toml"), types).unwrap();
    folder
}

fn pack_megabytes(folder: &TempDir) -> f64 {
    fs::metadata(folder.path().join(process::COLD_PACK)).unwrap().len() as f64 / 1e6
}

pub fn own_fields(count: usize) -> String {
    String::from_iter(
        (0..count).map(|field| format!("field.f{field} = {{ type = 'int', default = {field} }}\n")),
    )
}

/// Bodies of different sizes, each of which changes three of `fields` own fields.
pub fn bodies(count: usize, fields: usize) -> String {
    let mut types =
        "[body.human]\nabstract = true\nshape = { kind = 'capsule', height = 1.8, radius = 0.4 }\n\
        stance.crouch.height = 1.1\npart.head = { kind = 'sphere', radius = 0.13, at = [0, 1.65, 0] }\n"
            .to_owned();
    for body in 0..count {
        let scale = 1.0 + body as f64 / count as f64;
        writeln!(types, "[body.b{body}]\nextends = 'human'\nscale = {scale}\nhealth = {}", 50 + body)
            .unwrap();
        for offset in 0..3 {
            writeln!(types, "data.f{} = {}", (body + offset) % fields, body + fields).unwrap();
        }
    }
    types
}

pub fn stacking_statuses() {
    let status = |status: usize| {
        let field = status % 10;
        format!(
            "[status.s{status}]\nmodify.multiply.health = 1.{status:03}\nmodify.add.data.f{field} = {status}\n"
        )
    };
    let alone = project(&own_fields(10), &bodies(500, 10));
    let buffed = project(&own_fields(10), &(bodies(500, 10) + &String::from_iter((1..=200).map(status))));
    let target = Target { must: 1.5, aim: 1.25 };
    let (more, fewer) = alternating(
        41,
        || process::cost(&mut build(buffed.path())),
        || process::cost(&mut build(alone.path())),
    );
    target.print_verdict(report(
        ("500 bodies and 200 `modify` statuses, CPU", more.cpu),
        ("the bodies alone", fewer.cpu),
    ));
    let [more, fewer] = [&buffed, &alone].map(|folder| peak_megabytes(&build(folder.path())));
    target.print_verdict(report_in("MB", ("peak memory", more), ("alone", fewer)));
    let [more, fewer] = [&buffed, &alone].map(|folder| 1e3 * pack_megabytes(folder));
    target.print_verdict(report_in("kB", ("the pack", more), ("alone", fewer)));
}

pub fn many_fields() {
    let [many, few] = [1000, 3].map(|fields| project(&own_fields(fields), &bodies(5000, fields)));
    let (more, fewer) =
        alternating(9, || process::cost(&mut build(many.path())), || process::cost(&mut build(few.path())));
    report(("5,000 types with 1,000 own fields, CPU", more.cpu), ("with 3", fewer.cpu));
    report_in("MB", ("the pack", pack_megabytes(&many)), ("with 3", pack_megabytes(&few)));
    Target { must: 5.0, aim: 3.0 }.print_verdict(pack_megabytes(&many));
}
