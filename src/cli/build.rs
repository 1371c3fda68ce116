//! `bodyc build`.

use std::time::Instant;

use super::arguments::Build;
use super::console::Console;
use super::depfile;
use super::failure::{Failure, Outcome};
use super::summary::{baked, took};
use crate::compiler::Compiler;
use crate::diagnostic::words;

pub fn run(arguments: &Build, console: &mut Console<'_>) -> Outcome {
    let start = Instant::now();
    console.check_output(&arguments.output)?;
    if arguments.depfile.as_ref() == Some(&arguments.output) {
        return Err(Failure::Usage("the depfile and the pack cannot be the same file".to_owned()));
    }
    let mut compiler = console.compile(console.project(&arguments.content)?);
    let outcome = bake(arguments, &mut compiler, console).map(|size| {
        let output = format!("{} ({})", arguments.output.display(), words::bytes(size));
        console.say(baked(&compiler, output, &took(&compiler, start)));
    });
    console.discard(compiler);
    outcome
}

/// Returns the size of the pack.
fn bake(arguments: &Build, compiler: &mut Compiler, console: &mut Console<'_>) -> Result<usize, Failure> {
    let pack = compiler.bake();
    console.judge(compiler, &arguments.reporting, "Build")?;
    let pack = pack.ok_or(Failure::Refused)?;
    console.check_not_an_input(compiler, &arguments.output)?;
    // The pack is written last, so that it is the newest thing in its folder.
    if let Some(path) = &arguments.depfile {
        console.check_not_an_input(compiler, path)?;
        let rule = depfile::rule(&arguments.output, compiler);
        for name in &rule.inexpressible {
            console.say(format_args!(
                "warning: a depfile cannot name `{name}`, so the pack will always be rebuilt"
            ));
        }
        console.write(path, rule.text.as_bytes())?;
    }
    console.write(&arguments.output, &pack)?;
    Ok(pack.len())
}
