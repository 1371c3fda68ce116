use bodyc_runtime::Generation;
use bodyc_sim::{Replay, Settings, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [pack, replay] = [1, 2].map(|place| std::env::args().nth(place).expect("usage: PACK REPLAY"));
    let mut replay = Replay::open(&std::fs::read(replay)?)?;
    let mut settings = Settings::default();
    settings.tick_rate = replay.tick_rate()?;
    let mut sim = Simulation::new(Generation::new(std::fs::read(pack)?)?, settings)?;
    replay.play(&mut sim)?;
    println!("tick {}: {:016x}", sim.ticks(), sim.hash());
    Ok(())
}
