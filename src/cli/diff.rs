//! `bodyc diff`: prints what changed between two packs.

use super::arguments::Diff as Arguments;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::overwrite_guard::Inputs;
use super::packs;
use crate::describe::Diff;
use crate::diagnostic::plain_text;

pub fn run(arguments: &Arguments, console: &mut Console<'_>) -> CommandResult {
    let old = packs::read(&arguments.old, console.files)?;
    let new = packs::read(&arguments.new, console.files)?;
    let output = console.output(&arguments.destination, Inputs::Packs(&[&arguments.old, &arguments.new]))?;
    let diff = Diff::new(&old.pack(), &new.pack());
    if arguments.json {
        console.write(&output, |out| writeln!(out, "{:#}", diff.to_json()))?;
    } else {
        let lines = [diff.lines(), diff.breaking_lines()].concat();
        console
            .write(&output, |out| lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line))))?;
        if lines.is_empty() {
            console.print_status("No value differs.");
        }
    }
    if arguments.deny_breaking && diff.is_breaking() {
        let advice = "restore it, or if a type, status, record or level was renamed, put its old name in `renamed_from`";
        return Err(Failure::Invalid(format!("an id of the old pack no longer resolves; {advice}")));
    }
    Ok(())
}
