//! Writing the files that a command line names, and never over a source.

use std::path::Path;

use super::console::Console;
use super::failure::{Failure, Outcome};
use crate::compiler::Compiler;
use crate::source::FileKind;

impl Console<'_> {
    /// Writes a file that was named on the command line, unless that would destroy a source.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Outcome {
        self.check_output(path)?;
        self.files.replace(path, bytes).map_err(|error| Failure::file("write", path, &error))
    }

    pub fn check_not_an_input(&self, compiler: &Compiler, path: &Path) -> Outcome {
        let real = |path: &Path| self.files.real_path(path).ok();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut namesakes = compiler.inputs().files.iter().filter(|input| input.ends_with(&*name));
        if namesakes.any(|input| real(&compiler.project().root.join(input)) == real(path)) {
            return Err(Failure::Usage(format!("cannot write `{}`: the project reads it", path.display())));
        }
        Ok(())
    }

    pub fn check_output(&self, path: &Path) -> Outcome {
        let is_source = |extension: &std::ffi::OsStr| {
            ["toml", "glb", "gltf"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        };
        let why = match () {
            () if path.extension().is_some_and(is_source) => "that is the name of a type file or a model",
            () if self.files.stamp(path).is_ok_and(|stamp| stamp.kind == FileKind::Folder) => {
                "it is a folder"
            }
            () => return Ok(()),
        };
        Err(Failure::Usage(format!("cannot write `{}`: {why}", path.display())))
    }
}
