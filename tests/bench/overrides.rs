//! Benchmarks the commands that follow a build, on projects in which statuses with an `override` multiply the types.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::data::{bodies, own_fields, project};
use crate::edit::Watch;
use crate::measure::{Cost, alternating, median, percentile, report};
use crate::process::{self, COLD_PACK, build};
use crate::target::Target;

const BODIES: usize = 500;
const FIELDS: usize = 10;
const SAVES: usize = 15;

/// Every status overrides every body, and half of the statuses change its shape.
fn overridden_bodies(statuses: usize) -> TempDir {
    let status = |status: usize| {
        let shape = format!("override.shape.radius = 0.3{status:03}\n");
        format!(
            "[status.s{status}]\npriority = {status}\nallow = ['hidden-override']\n\
             override.multiply.health = 1.{status:03}\n{}",
            if status.is_multiple_of(2) { &shape } else { "" }
        )
    };
    project(&own_fields(FIELDS), &(bodies(BODIES, FIELDS) + &String::from_iter((1..=statuses).map(status))))
}

/// Replaces the first `old` in the project's types.
fn edit(folder: &TempDir, old: &str, new: &str) {
    let path = folder.path().join("project/types.toml");
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "the types have no `{old}`");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

pub fn reports() {
    let folder = overridden_bodies(20);
    let bake = |pack| process::cost(&mut process::bodyc("build", folder.path(), pack));
    bake("first");
    edit(&folder, "health = 50\n", "health = 49\n");
    bake("one_body");
    edit(&folder, "height = 1.8", "height = 1.85");
    bake("every_body");

    for (what, arguments) in [
        ("`inspect --csv` of 500 bodies × 20 overrides, CPU", ["inspect", COLD_PACK, "--csv"]),
        ("`diff` after an edit to one body", ["diff", "first", "one_body"]),
        ("`diff` after an edit to the height of them all", ["diff", "one_body", "every_body"]),
    ] {
        let run = || process::cost(process::command(folder.path()).args(arguments).args(["-o", "report"]));
        let (built, reported) = alternating(11, || process::cost(&mut build(folder.path())), run);
        Target { must: 1.5, aim: 0.5 }.print_verdict(report((what, reported.cpu), ("the build", built.cpu)));
    }
}

pub fn saves() {
    let folder = overridden_bodies(200);
    let mut command = process::bodyc("watch", folder.path(), "game.bodypack");
    let mut watch = Watch(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    let mut wait_for = |start: &str| while !lines.next().unwrap().unwrap().starts_with(start) {};
    wait_for("Baked");
    let written_at = || fs::metadata(folder.path().join("game.bodypack")).unwrap().modified().unwrap();

    let target = Target { must: 0.1, aim: 0.02 };
    for (what, line) in [
        ("a body's health", "health = 50"),
        ("a body's scale, which moves its parts", "scale = 1.002"),
        ("an own field of a body", "data.f3 = 11"),
        ("a radius in an `override`", "override.shape.radius = 0.3002"),
    ] {
        let mut last_line = line.to_owned();
        let (mut until_written, mut until_reported) = (Vec::new(), Vec::new());
        let cpu_before = cpu_so_far(&watch.0);
        for save in 1..=SAVES {
            let old_line = std::mem::replace(&mut last_line, format!("{line}{save:02}"));
            let old_pack = written_at();
            let start = Instant::now();
            edit(&folder, &format!("{old_line}\n"), &format!("{last_line}\n"));
            while written_at() == old_pack {
                std::thread::sleep(Duration::from_micros(500));
            }
            until_written.push(start.elapsed().as_secs_f64() * 1e3);
            wait_for("Rebuilt");
            until_reported.push(start.elapsed().as_secs_f64() * 1e3);
        }
        let cpu = cpu_so_far(&watch.0).zip(cpu_before).map(|(after, before)| (after - before) / SAVES as f64);

        let cold: [Cost; 3] = std::array::from_fn(|_| process::cost(&mut build(folder.path())));
        let cold = median(&cold);
        let [watched, built] =
            ["game.bodypack", COLD_PACK].map(|pack| fs::read(folder.path().join(pack)).unwrap());
        assert!(watched == built, "`watch` wrote another pack than `build`");
        let work = format!("500 bodies × 200 overrides, from saving {what} to the new pack, wall time");
        target.print_verdict(report((&work, percentile(until_written, 0.5)), ("a cold build", cold.wall)));
        report(("to the list of changes", percentile(until_reported, 0.5)), ("a cold build", cold.wall));
        if let Some(cpu) = cpu {
            target.print_verdict(report(("the whole save, CPU", cpu), ("a cold build", cold.cpu)));
        }
    }
}

/// The milliseconds of CPU that a running process has used, on Linux, which counts them in tens.
fn cpu_so_far(process: &Child) -> Option<f64> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| Some(10.0 * ticks.parse::<f64>().ok()?)).sum()
}
