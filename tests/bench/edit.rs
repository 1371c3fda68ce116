//! Benchmarks one save: the compiler's time, the latency until a game reloads, and the memory of `watch`.

use std::fs;
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use bodyc::internal::{Disk, Session};
use bodyc_runtime::Reloader;

use crate::generated_project::GeneratedProject;
use crate::measure::{TYPES, alternating, cost, median, percentile, report};
use crate::process;
use crate::target::Target;

/// What a save changes in the last type of a file, which nothing extends.
#[derive(Clone, Copy)]
enum Edit {
    /// The health or the crouching height, which is patched into the previous pack.
    Number,
    /// The depth of a part, for which the pack is assembled again.
    Part,
}

impl Edit {
    /// Returns the path of a file, and its text with a value that it has not had before.
    fn text(self, project: &GeneratedProject, save: usize) -> (&PathBuf, String) {
        let (key, value) = match self {
            Edit::Number if save.is_multiple_of(2) => ("health = ", format!("1{save:04}")),
            Edit::Number => ("crouch = { height = ", format!("1.2{save:04}")),
            Edit::Part => ("depth = ", format!("0.3{save:04}")),
        };
        let path = &project.files[1 + save * 37 % (project.files.len() - 1)];
        let text = fs::read_to_string(path).unwrap();
        let (before, after) = text.rsplit_once(key).unwrap();
        let after = after.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
        (path, format!("{before}{key}{value}{after}"))
    }
}

pub fn incremental_compile() {
    let project = GeneratedProject::new(TYPES);
    let mut session = Session::new(project.path().join("project"));
    session.update(&Disk);
    let mut saves = 0;
    for (edit, what) in [(Edit::Number, "a number"), (Edit::Part, "a part")] {
        let save = || {
            saves += 1;
            let (path, text) = edit.text(&project, saves);
            fs::write(path, text).unwrap();
            cost(|| assert!(session.update(&Disk).types == 1 && session.pack().is_some()))
        };
        let (warm, cold) = alternating(21, save, || project.build());
        let work = format!("scan, compile and bake after an edit to {what}, CPU");
        report((&work, warm.cpu), ("a cold build, CPU", cold.cpu));
    }
}

/// A running `watch`, which is stopped when this is dropped.
pub struct Watch(pub Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn resident_megabytes(process: &Child) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let kilobytes: f64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

pub fn save_to_reload() {
    let project = GeneratedProject::new(TYPES);
    let watch = Watch(process::bodyc("watch", project.path(), "game.bodypack").spawn().unwrap());
    let pause = || std::thread::sleep(Duration::from_micros(200));
    let open = || Reloader::open(project.path().join("game.bodypack")).inspect_err(|_| pause());
    let mut reloader = std::iter::repeat_with(open).flatten().next().unwrap();

    let (mut numbers, mut parts, mut cold, mut memory) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for save in 1..=1000 {
        let (edit, latencies) =
            if save % 5 == 0 { (Edit::Part, &mut parts) } else { (Edit::Number, &mut numbers) };
        // A designer's saves are far enough apart for `watch` to have finished saying what changed.
        std::thread::sleep(Duration::from_millis(20));
        let (path, text) = edit.text(&project, save);
        let start = Instant::now();
        fs::write(path, text).unwrap();
        while reloader.poll().unwrap().is_none_or(|changes| changes.types.changed.is_empty()) {
            pause();
        }
        latencies.push(start.elapsed().as_secs_f64() * 1e3);
        if save % 100 == 0 {
            memory.extend(resident_megabytes(&watch.0).map(|megabytes| format!("{megabytes:.0}")));
            cold.push(project.build());
        }
    }
    let cold = ("a cold build, wall time", median(&cold).wall);
    for (latencies, what) in [(numbers, "a number"), (parts, "a part")] {
        let work = format!("save of {what} to reloaded pack, median");
        report((&work, percentile(latencies.iter().copied(), 0.5)), cold);
        Target { must: 1.0 / 3.0, aim: 0.1 }
            .print_verdict(report(("the same, 95th percentile", percentile(latencies, 0.95)), cold));
    }
    println!("  resident MB of `watch` after each 100 saves: {}", memory.join(", "));
}
