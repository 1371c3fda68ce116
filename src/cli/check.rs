//! `bodyc check`: reports a project's diagnostics, and with `--fix` applies the safe fixes first.

use std::time::Instant;

use super::arguments::Check;
use super::command_context::Console;
use super::failure::CommandResult;
use super::fixes;
use super::overwrite_guard::Inputs;
use super::summary::{contents, problem_counts};
use crate::diagnostic::words;

pub fn run(arguments: &Check, console: &mut Console<'_>) -> CommandResult {
    let start = Instant::now();
    let mut compiler = console.compile_once(console.project(&arguments.content)?.with_scenes());
    let (path, format) = (arguments.destination.output.as_deref(), arguments.reporting.format);
    let mut output = console.report_output(path, format, Inputs::Project(&compiler))?;
    if arguments.fix {
        fixes::apply(&mut compiler, console)?;
        // A line that has been fixed may name more inputs.
        output = console.report_output(path, format, Inputs::Project(&compiler))?;
    }
    let result = console.report_and_check(&compiler, &arguments.reporting, output.as_ref(), "Check");
    let fixable = compiler
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.fixes.iter().any(|fix| fix.safe))
        .count();
    if result.is_ok() {
        let (checked, time) = (contents(&compiler), words::duration(start.elapsed()));
        console.print_status(format_args!(
            "Checked {checked} in {time}: {}.",
            problem_counts(compiler.diagnostics())
        ));
    }
    if fixable > 0 && !arguments.fix {
        console.print_status(format_args!("`bodyc check --fix` can mend {fixable} of them."));
    }
    console.discard(compiler);
    result
}
