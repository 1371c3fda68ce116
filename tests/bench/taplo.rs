//! A cold build beside `taplo lint`, which checks the same files against our schema.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::content::Desk;
use crate::measure::{TYPES, by_turns, report};
use crate::process;
use crate::target::Target;

const CONFIGURATION: &str = "include = ['project/**/*.toml']\nschema.path = 'types.schema.json'\n";

pub fn against_linting() {
    let Ok(version) = Command::new("taplo").arg("--version").output() else {
        return println!("  NOT MEASURED: this row needs `taplo` on the path; conda-forge has it");
    };
    let desk = Desk::new(TYPES);
    let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema/types.schema.json");
    fs::copy(schema, desk.path().join("types.schema.json")).unwrap();
    fs::write(desk.path().join("taplo.toml"), CONFIGURATION).unwrap();
    assert_uses_the_schema(&desk);

    let theirs = || process::cost(lint(&desk).stderr(Stdio::null()));
    let (ours, theirs) = by_turns(11, || desk.build(), theirs);
    let version = String::from_utf8_lossy(&version.stdout);
    Target { must: 4.0, aim: 8.0 }.judge(report(
        (&format!("lint 10,000 types with {}, CPU", version.trim()), theirs.cpu),
        ("check and bake them, CPU", ours.cpu),
    ));
}

fn lint(desk: &Desk) -> Command {
    let mut command = Command::new("taplo");
    command.args(["lint", "--config", "taplo.toml"]).current_dir(desk.path()).env("RUST_LOG", "error");
    command
}

/// Without a schema taplo checks only syntax, and passes.
fn assert_uses_the_schema(desk: &Desk) {
    let file = desk.files.last().unwrap();
    let text = fs::read_to_string(file).unwrap();
    fs::write(file, text.replacen("health", "helth", 1)).unwrap();
    let output = lint(desk).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("helth"), "taplo missed a planted typo: {said}");
    fs::write(file, text).unwrap();
}
