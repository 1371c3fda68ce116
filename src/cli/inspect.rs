//! `bodyc inspect`.

use std::path::Path;

use bodyc_runtime::Pack;

use super::arguments::Inspect;
use super::console::{Console, Failure, Outcome};
use crate::describe;

pub fn run(arguments: &Inspect, console: &mut Console<'_>) -> Outcome {
    let bytes = console.read_pack(&arguments.pack)?;
    let pack = open(&bytes, &arguments.pack)?;
    console.print(|out| match (arguments.json, arguments.csv) {
        (true, _) => describe::write_json(&pack, out),
        (_, true) => describe::write_csv(&pack, out),
        _ => describe::write_text(&pack, out),
    })
}

pub fn open<'a>(bytes: &'a [u8], path: &Path) -> Result<Pack<'a>, Failure> {
    Pack::open(bytes).map_err(|error| Failure::Wrong(format!("`{}`: {error}", path.display())))
}
