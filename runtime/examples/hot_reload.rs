//! A game loop that picks up a designer's edits. In two terminals:
//!
//! ```sh
//! cargo run --release -- watch content -o target/game.bodypack
//! cargo run -p bodyc-runtime --features reload --example hot_reload -- target/game.bodypack
//! ```
//!
//! Then change the height in `content/base/humans.toml`, and save.

use std::error::Error;
use std::time::Duration;

use bodyc_runtime::{Generation, Handle, Reloader};

const FRAME: Duration = Duration::from_micros(16_667);

/// A live body keeps its own generation, so it survives even the deletion of its type.
struct Actor {
    content: Generation,
    kind: Handle,
}

impl Actor {
    fn describe(&self) -> Result<String, Box<dyn Error>> {
        let kind = self.content.get(self.kind)?;
        Ok(format!("{} is a {}", kind.name(), kind.shape().ok_or("it has only parts")?))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "target/game.bodypack".to_owned());
    let mut reloader = Reloader::open(path)?;
    let mut captain =
        Actor { content: reloader.current().clone(), kind: reloader.current().handle("captain")? };
    println!("frame 0: {}", captain.describe()?);

    for frame in 1_u64.. {
        std::thread::sleep(FRAME);
        match reloader.poll() {
            Ok(None) => {}
            Ok(Some(changes)) => {
                let (types, content) = (changes.types, reloader.current());
                println!(
                    "frame {frame}: {} added, {} changed, {} removed",
                    types.added.len(),
                    types.changed.len(),
                    types.removed.len()
                );
                match content.handle(captain.kind.id()) {
                    Ok(kind) => captain = Actor { content: content.clone(), kind },
                    Err(error) => println!("frame {frame}: {error}, so the captain keeps his old one"),
                }
                println!("frame {frame}: {}", captain.describe()?);
            }
            Err(error) => println!("frame {frame}: keeping the old pack: {error}"),
        }
    }
    Ok(())
}
