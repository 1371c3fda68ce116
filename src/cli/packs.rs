//! Opening a pack, from a file or straight from the compiler.

use std::io;
use std::path::Path;

use bodyc_runtime::{Generation, Pack, Status};

use super::failure::Failure;
use crate::compiler::Compiler;
use crate::describe::expansion_limit;
use crate::diagnostic::words;
use crate::language::name;
use crate::source::Files;

pub fn read(path: &Path, files: &dyn Files) -> Result<Generation, Failure> {
    let bytes = files.read_all(path, u32::MAX.into()).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => {
            Failure::Invalid(format!("`{}` is larger than a pack can be", path.display()))
        }
        _ => Failure::file("read", path, &error),
    })?;
    let invalid = |why: String| Failure::Invalid(format!("`{}`: {why}", path.display()));
    let generation = Generation::new(bytes).map_err(|error| invalid(error.to_string()))?;
    if !expansion_limit::is_listable(&generation.pack()) {
        let limit = words::grouped(expansion_limit::MAX_VALUES_IN_STRUCTS);
        return Err(invalid(format!(
            "the pack is damaged: one entry's structs hold more than {limit} values"
        )));
    }
    Ok(generation)
}

/// Bakes and opens the pack. Returns `None` if the compiler has no pack, as when the types have errors.
pub fn bake(compiler: &mut Compiler) -> Result<Option<Generation>, Failure> {
    let opened = compiler.bake().map(Generation::new).transpose();
    opened.map_err(|error| Failure::Invalid(format!("the baked pack cannot be opened: {error}")))
}

/// The status that a `--status` flag names, by its present name or an old one, in any letter case.
pub fn status<'a>(pack: Pack<'a>, written: &str) -> Result<Status<'a>, Failure> {
    let written = name::normal(written.trim());
    let mut names = pack.statuses().map(|status| (status.name(), status)).chain(pack.renamed_statuses());
    let found = names.find(|(known, _)| name::alike(known, &written)).map(|(_, status)| status);
    let known = pack.statuses().map(|status| status.name());
    found.ok_or_else(|| Failure::unknown("there is no status", &written, known))
}
