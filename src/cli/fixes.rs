//! `check --fix`: writes the safe fixes into the files.

use std::collections::BTreeMap;

use super::console::Console;
use super::failure::{Failure, Outcome};
use crate::compiler::{Compiler, Suspects};
use crate::diagnostic::{apply_safe_fixes, words};
use crate::parse::is_toml;
use crate::source::SourceFile;

/// A syntax error hides the rest of its table, so one fix can uncover the next.
const MAX_ROUNDS: usize = 100;

pub fn apply(compiler: &mut Compiler, console: &mut Console<'_>) -> Outcome {
    let mut edits = BTreeMap::new();
    let mut rounds = 0..MAX_ROUNDS;
    let outcome = loop {
        match fix_once(compiler, console, &mut edits) {
            Ok(suspects) if !suspects.paths.is_empty() => drop(console.update(compiler, &suspects)),
            done => break done.map(drop),
        }
        if rounds.next().is_none() {
            break Ok(());
        }
    };
    for (path, count) in edits {
        console.say(format_args!("Made {} in {path}.", words::counted(count, "fix")));
    }
    outcome
}

/// Returns the files that it wrote.
fn fix_once(
    compiler: &Compiler,
    console: &Console<'_>,
    edits: &mut BTreeMap<String, usize>,
) -> Result<Suspects, Failure> {
    let mut written = Suspects::default();
    for fixed in apply_safe_fixes(compiler.diagnostics(), compiler.sources()) {
        let source = &compiler.sources()[fixed.file];
        let (path, as_read) =
            (compiler.project().root.join(&source.path), source.encoding.encode(&source.text));
        // A file whose bytes were guessed at, or that has been saved since, would lose something.
        let now = console.files.read_all(&path, as_read.len() as u64);
        // Two spellings of one key can both be TOML, where one spelling twice is not.
        let breaks_it = || {
            is_toml(source) && !is_toml(&SourceFile::new(source.id, "", fixed.text.clone(), source.encoding))
        };
        if now.is_ok_and(|now| now == as_read) && fixed.text != source.text && !breaks_it() {
            let bytes = source.encoding.encode(&fixed.text);
            console.files.replace(&path, &bytes).map_err(|error| Failure::file("write", &path, &error))?;
            *edits.entry(source.path.clone()).or_default() += fixed.edits;
            written.paths.insert(source.path.clone());
        }
    }
    Ok(written)
}
