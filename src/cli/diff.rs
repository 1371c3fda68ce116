//! `bodyc diff`.

use super::arguments::Diff as Arguments;
use super::console::Console;
use super::failure::{Failure, Outcome};
use super::packs;
use crate::describe::Diff;
use crate::diagnostic::plain_text;

pub fn run(arguments: &Arguments, console: &mut Console<'_>) -> Outcome {
    let (old, new) =
        (packs::read(&arguments.old, console.files)?, packs::read(&arguments.new, console.files)?);
    let diff = Diff::new(&old.pack(), &new.pack());
    if arguments.json {
        console.print(|out| writeln!(out, "{:#}", diff.to_json()))?;
    } else {
        let lines = [diff.lines(), diff.breaking_lines()].concat();
        console.print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", plain_text(line))))?;
        if lines.is_empty() {
            console.say("No value differs.");
        }
    }
    if arguments.deny_breaking && diff.is_breaking() {
        let cure = "restore it, or if a type or status was renamed, put its old name in `renamed_from`";
        return Err(Failure::Wrong(format!("an id of the old pack no longer resolves; {cure}")));
    }
    Ok(())
}
