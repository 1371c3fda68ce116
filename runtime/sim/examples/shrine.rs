//! The captain walks through a gate and up a step, and is shot at. `shrine.c` and `Shrine.cs` in
//! `bodyc-capi` do the same, and print the same.
//!
//! ```sh
//! cargo run --release -- build content -o target/game.bodypack
//! cargo run -p bodyc-sim --example shrine -- target/game.bodypack
//! ```

use std::error::Error;

use bodyc_runtime::{Generation, Id};
use bodyc_sim::{Filter, Happened, Placement, Settings, Simulation, Solid, Spawn, Steering, Vec3};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: shrine PACK")?;
    let pack = Generation::new(std::fs::read(path)?)?;
    println!("armor {}", pack.pack().get("captain")?.data().int("armor")?);

    let mut sim = Simulation::new(pack, Settings::default())?;
    sim.add_solid(&Solid::between([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), Placement::default())?;
    sim.add_solid(&Solid::between([-3.0, 0.0, 8.0], [3.0, 0.25, 14.0]), Placement::default())?;
    sim.add_model("torii", Placement::at([0.0, 0.0, 5.0]))?;
    sim.add_model("crate", Placement::at([6.0, 2.0, 0.0]).yaw(30.0))?;
    let hero = sim.spawn("captain", Spawn::at([0.0, 0.0, 0.0]))?;
    sim.steer(hero, Steering::toward([0.0, 0.0, 1.0]))?;

    for tick in 1..=120 {
        sim.tick();
        for event in sim.events() {
            if let Happened::Landed { speed, .. } = event.what {
                println!("tick {tick}: something lands at {speed:.1} m/s");
            }
        }
    }

    let feet = sim.body(hero)?.position();
    println!("the captain is {:.2} m along and {:.3} m up", feet.z, feet.y);
    let aim = feet + Vec3::new(0.0, 2.0, 0.0);
    if let Some(hit) = sim.ray(aim + Vec3::new(10.0, 0.0, 0.0), aim, Filter::SHOT)
        && hit.part == Some(Id::of("head"))
    {
        println!("a head shot, for {:.0} times the damage", hit.multiplier);
    }
    println!("hash {:016x}", sim.hash());
    Ok(())
}
