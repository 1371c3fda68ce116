//! Runs another program in a project, with our binary on its path.

use std::process::Command;

use crate::support::{Folder, Run, finish};

const BODYC: &str = env!("CARGO_BIN_EXE_bodyc");

pub fn tool(folder: &Folder, line: &[&str]) -> Run {
    let binaries = std::path::Path::new(BODYC).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    finish(
        Command::new(line[0])
            .args(&line[1..])
            .current_dir(folder.path(""))
            .env("PATH", path)
            .env("NO_COLOR", "1"),
    )
}
