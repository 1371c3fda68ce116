//! Benchmarks a cold build against `taplo lint`, which checks the same files against our schema.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::generated_project::GeneratedProject;
use crate::measure::{TYPES, alternating, report, report_in};
use crate::process;
use crate::target::Target;

const CONFIGURATION: &str = "include = ['project/**/*.toml']\nschema.path = 'types.schema.json'\n";

pub fn against_linting() {
    let Ok(version) = Command::new("taplo").arg("--version").output() else {
        return println!("  NOT MEASURED: this row needs `taplo` on the path; conda-forge has it");
    };
    let project = GeneratedProject::new(TYPES);
    let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema/types.schema.json");
    fs::copy(schema, project.path().join("types.schema.json")).unwrap();
    fs::write(project.path().join("taplo.toml"), CONFIGURATION).unwrap();
    assert_uses_the_schema(&project);

    let theirs = || process::cost(lint(&project).stderr(Stdio::null()));
    let (ours, theirs) = alternating(11, || project.build(), theirs);
    let version = String::from_utf8_lossy(&version.stdout);
    Target { must: 4.0, aim: 8.0 }.print_verdict(report(
        (&format!("lint 10,000 types with {}, CPU", version.trim()), theirs.cpu),
        ("check and bake them, CPU", ours.cpu),
    ));
    let [ours, theirs] =
        [process::build(project.path()), lint(&project)].map(|it| process::peak_megabytes(&it));
    report_in("MB", ("check and bake them, peak memory", ours), ("lint them", theirs));
    Target { must: 33.0, aim: 25.0 }.print_verdict(ours);
}

fn lint(project: &GeneratedProject) -> Command {
    let mut command = Command::new("taplo");
    command.args(["lint", "--config", "taplo.toml"]).current_dir(project.path()).env("RUST_LOG", "error");
    command
}

/// Without a schema taplo checks only syntax, and passes.
fn assert_uses_the_schema(project: &GeneratedProject) {
    let file = project.files.last().unwrap();
    let text = fs::read_to_string(file).unwrap();
    fs::write(file, text.replacen("health", "helth", 1)).unwrap();
    let output = lint(project).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && stderr.contains("helth"), "taplo missed a planted typo: {stderr}");
    fs::write(file, text).unwrap();
}
