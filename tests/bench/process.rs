//! Measures the time and peak memory of a whole command, from its start to its exit.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::{ResourceUsage, Wait4};

use crate::measure::Cost;

/// Tells this program to do nothing but run its arguments, and print their peak memory.
const MEASURE_MEMORY: &str = "BODYC_BENCH_WEIGH";

/// What [`build`] writes.
pub const COLD_PACK: &str = "cold.bodypack";

/// `bodyc` with no arguments yet, in `folder`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bodyc"));
    command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// `bodyc VERB project -o PACK`, in `folder`.
pub fn bodyc(verb: &str, folder: &Path, pack: &str) -> Command {
    let mut command = command(folder);
    command.args([verb, "project", "-o", pack]);
    command
}

pub fn build(folder: &Path) -> Command {
    bodyc("build", folder, COLD_PACK)
}

pub fn cost(command: &mut Command) -> Cost {
    let start = Instant::now();
    let usage = run(command);
    Cost { cpu: (usage.utime + usage.stime).as_secs_f64() * 1e3, wall: start.elapsed().as_secs_f64() * 1e3 }
}

/// Returns the command's peak memory. On Linux a child's peak starts at its parent's, so the command is run from
/// a fresh copy of this program.
pub fn peak_megabytes(command: &Command) -> f64 {
    let mut parent = Command::new(std::env::current_exe().unwrap());
    parent.env(MEASURE_MEMORY, command.get_program()).args(command.get_args());
    let output = parent.current_dir(command.get_current_dir().unwrap()).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().unwrap() / 1e6
}

/// If [`peak_megabytes`] started this process, runs the command, prints its peak memory and returns true.
pub fn measure_memory_if_asked() -> bool {
    let Some(program) = std::env::var_os(MEASURE_MEMORY) else { return false };
    println!("{}", run(Command::new(program).args(std::env::args_os().skip(1))).maxrss);
    true
}

fn run(command: &mut Command) -> ResourceUsage {
    let ended = command.spawn().unwrap().wait4().unwrap();
    assert!(ended.status.success(), "{command:?} failed");
    ended.rusage
}
