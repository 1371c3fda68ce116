//! Opens a pack, and follows the captain through a curse.
//!
//! ```sh
//! cargo run --release -- build content -o target/game.bodypack
//! cargo run -p bodyc-runtime --example curse -- target/game.bodypack
//! ```

use std::error::Error;
use std::process::ExitCode;

use bodyc_runtime::{Id, Pack};

const CAPTAIN: Id = Id::of("captain");

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| "target/game.bodypack".to_owned());
    run(&path).map_or_else(
        |error| {
            eprintln!("{path}: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(path: &str) -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let pack = Pack::open(&bytes)?;

    let curse = pack.status("spider_curse")?;
    let cursed = 5.0..5.0 + curse.duration().unwrap_or(f32::INFINITY);
    for second in [0.0, cursed.start, cursed.end - 1.0, cursed.end] {
        let statuses = cursed.contains(&second).then_some(curse.id());
        let body = pack.wears(CAPTAIN, None, statuses)?.body();
        // The captain crouches throughout. A spider has no crouch, so it stands.
        let stance = body.stance("crouch");
        println!("{second:2} s: {} ({}): {}", body.name(), stance.name(), stance.shape());
    }
    Ok(())
}
