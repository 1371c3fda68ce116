//! `bodyc inspect`.

use super::arguments::Inspect;
use super::console::Console;
use super::failure::Outcome;
use super::packs;
use crate::describe;

pub fn run(arguments: &Inspect, console: &mut Console<'_>) -> Outcome {
    let generation = packs::read(&arguments.pack, console.files)?;
    let pack = generation.pack();
    console.print(|out| match (arguments.json, arguments.csv) {
        (true, _) => describe::write_json(&pack, out),
        (_, true) => describe::write_csv(&pack, out),
        _ => describe::write_text(&pack, out),
    })
}
