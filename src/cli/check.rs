//! `bodyc check`.

use std::time::Instant;

use super::arguments::Check;
use super::console::Console;
use super::failure::Outcome;
use super::fixes;
use super::summary::{contents, tally};
use crate::diagnostic::words;

pub fn run(arguments: &Check, console: &mut Console<'_>) -> Outcome {
    let start = Instant::now();
    let mut compiler = console.compile(console.project(&arguments.content)?.with_scenes());
    if arguments.fix {
        fixes::apply(&mut compiler, console)?;
    }
    let verdict = console.judge(&compiler, &arguments.reporting, "Check");
    let fixable = compiler.diagnostics().iter().filter(|it| it.fixes.iter().any(|fix| fix.safe)).count();
    if verdict.is_ok() {
        let (checked, time) = (contents(&compiler), words::duration(start.elapsed()));
        console.say(format_args!("Checked {checked} in {time}: {}.", tally(compiler.diagnostics())));
    }
    if fixable > 0 && !arguments.fix {
        console.say(format_args!("`bodyc check --fix` can mend {fixable} of them."));
    }
    console.discard(compiler);
    verdict
}
