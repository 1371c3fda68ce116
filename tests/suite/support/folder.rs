//! A project on the disk, and the real binary run on it.

use std::path::PathBuf;
use std::process::Command;

use super::files::{models_named, split_files};
use super::process::{Run, finish};

/// A project in a temporary folder, for the real binary.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new(text: &str) -> Folder {
        let folder = Folder(tempfile::Builder::new().prefix("bodyc test ").tempdir().unwrap());
        split_files(text).into_iter().for_each(|(path, text)| folder.write(&path, text));
        models_named(text).into_iter().for_each(|(path, bytes)| folder.write(&path, bytes));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bodyc"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        finish(&mut self.command(arguments))
    }
}
