use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let baked = bodyc::Build::new("../../content").tell_cargo(true).run()?;
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("game.bodypack"), baked.pack())?;
    std::fs::write(out.join("content.rs"), baked.rust())?;
    Ok(())
}
