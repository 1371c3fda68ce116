//! What one save costs: in the compiler, from end to end, and in memory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bodyc::internal::{Disk, Session};
use bodyc_runtime::Reloader;

use crate::compile::build;
use crate::content;
use crate::measure::{TYPES, cost, median, percentile, report, side_by_side};

const BODYC: &str = env!("CARGO_BIN_EXE_bodyc");

/// Gives the last type of a file, which nothing extends, a health that it has not had before.
struct Designer {
    files: Vec<PathBuf>,
    saves: usize,
}

impl Designer {
    /// The edited text, and where it goes.
    fn edit(&mut self) -> (PathBuf, String) {
        self.saves += 1;
        let path = self.files[1 + self.saves * 37 % (self.files.len() - 1)].clone();
        let text = fs::read_to_string(&path).unwrap();
        let (before, after) = text.rsplit_once("health = ").unwrap();
        (path, format!("{before}health = {}\n{}", 1000 + self.saves, after.split_once('\n').unwrap().1))
    }
}

fn desk() -> (tempfile::TempDir, Designer) {
    let folder = tempfile::tempdir().unwrap();
    let files = content::write(&folder.path().join("project"), TYPES);
    (folder, Designer { files, saves: 0 })
}

pub fn compilers_work() {
    let (folder, mut designer) = desk();
    let (project, pack) = (folder.path().join("project"), folder.path().join("game.bodypack"));
    let mut session = Session::new(&project);
    session.update(&Disk);
    let mut costs = Vec::new();
    let edits = || {
        for _ in 0..5 {
            let (path, text) = designer.edit();
            fs::write(path, text).unwrap();
            costs.push(cost(|| assert!(session.update(&Disk).types == 1 && session.pack().is_some())));
        }
    };
    let (_, cold) = side_by_side(15, edits, || build(&project, &pack));
    report(
        ("scan, compile and bake after a leaf edit, CPU", median(&costs).cpu),
        ("a cold build, CPU", cold.cpu),
    );
}

struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn command(verb: &str, folder: &Path, pack: &str) -> Command {
    let mut command = Command::new(BODYC);
    command
        .args([verb, "project", "-o", pack])
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

fn resident_megabytes(process: &Child) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let kilobytes: f64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

pub fn save_to_reload() {
    let (folder, mut designer) = desk();
    let watch = Watch(command("watch", folder.path(), "game.bodypack").spawn().unwrap());
    let pause = || std::thread::sleep(Duration::from_micros(200));
    let mut reloader = std::iter::repeat_with(|| {
        Reloader::open(folder.path().join("game.bodypack")).inspect_err(|_| pause())
    })
    .flatten()
    .next()
    .unwrap();

    let (mut latencies, mut cold, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    for save in 1..=1000 {
        // A designer's saves are far enough apart for `watch` to have finished saying what changed.
        std::thread::sleep(Duration::from_millis(20));
        let ((path, text), start) = (designer.edit(), Instant::now());
        fs::write(path, text).unwrap();
        while reloader.poll().unwrap().is_none_or(|changes| changes.types.changed.is_empty()) {
            pause();
        }
        latencies.push(start.elapsed().as_secs_f64() * 1e3);
        if save % 100 == 0 {
            memory.extend(resident_megabytes(&watch.0).map(|it| format!("{it:.0}")));
            cold.push(cost(|| {
                assert!(command("build", folder.path(), "cold.bodypack").status().unwrap().success())
            }));
        }
    }
    let cold = ("a cold build, wall time", median(&cold).wall);
    report(("save to reloaded pack, median", percentile(latencies.iter().copied(), 0.5)), cold);
    report(("the same, 95th percentile", percentile(latencies, 0.95)), cold);
    println!("  resident MB of `watch` after each 100 saves: {}", memory.join(", "));
}
