//! `bodyc-peers FOLDER ROW...`: the simulation beside other engines, each as a ratio from one run.
//!
//! The folder holds the packs of the level and of the room. `cargo bench -- peers`, at the top, bakes them and runs this.

mod box3d;
mod clock;
mod jolt;
#[path = "../../bench/level.rs"]
mod level;
mod ours;
mod parry;
mod queries;
mod rapier;
#[path = "../../bench/room.rs"]
#[expect(dead_code, reason = "whoever runs this has baked the room")]
mod room;
mod room_geometry;
#[path = "../../bench/target.rs"]
mod target;
mod walk;
mod walk_validator;
#[path = "../../bench/walkers.rs"]
#[expect(dead_code, reason = "`walk::compare` does the steering")]
mod walkers;

use bodyc_runtime::Generation;
use level::{BODIES, Level};
use ours::Ours;
use room_geometry::{RoomGeometry, RoomJudge};
use target::Target;
use walk::Engine;
use walk_validator::WalkValidator;
use walkers::Walkers;

type Failure = Box<dyn std::error::Error>;

fn main() -> Result<(), Failure> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (folder, rows) = arguments.split_first().ok_or("usage: bodyc-peers FOLDER ROW...")?;
    let open = |name: &str| -> Result<Generation, Failure> {
        Ok(Generation::new(std::fs::read(format!("{folder}/{name}.bodypack"))?)?)
    };
    let (pack, level) = (open("walker")?, Level::new());
    let ours: Engine<'_> = ("bodyc", &|| Box::new(Ours::new(Walkers::new(pack.clone(), &level, false))));
    let walk_beside = |peer: Engine<'_>, rounds: usize, target: Target| {
        walk::compare(BODIES, || WalkValidator::new(&level), rounds, [ours, peer], target);
    };

    for row in rows {
        println!("\npeers/{row}");
        match row.as_str() {
            "jolt" => walk_beside(
                ("Jolt", &|| Box::new(jolt::Jolt::new(&level))),
                7,
                Target { must: 5.0, aim: 10.0 },
            ),
            "box3d" => walk_beside(
                ("Box3D", &|| Box::new(box3d::Box3d::new(&level))),
                7,
                Target { must: 1.0, aim: 2.0 },
            ),
            "rapier" => walk_beside(
                ("Rapier", &|| Box::new(rapier::Rapier::new(&level))),
                3,
                Target { must: 25.0, aim: 40.0 },
            ),
            "room" => {
                for collision in room::COLLISIONS {
                    println!("  as {collision}");
                    room_beside_jolt(&open(collision)?);
                }
            }
            "parry" => queries::compare(
                &walkers::empty_level(pack.clone(), &level, false),
                &parry::Parry::new(&level),
            ),
            _ => return Err(format!("there is no row `{row}`").into()),
        }
    }
    Ok(())
}

fn room_beside_jolt(pack: &Generation) {
    let (geometry, starts) = (RoomGeometry::of(&room::empty_room(pack.clone())), room::starts());
    println!("  {} triangles and {} hulls", geometry.mesh.triangles.len(), geometry.hulls.len());
    let walkers = || Walkers::spawn(room::empty_room(pack.clone()), "walker", &starts);
    let sides: [Engine<'_>; 2] = [
        ("bodyc", &|| Box::new(Ours::new(walkers()))),
        ("Jolt", &|| Box::new(jolt::Jolt::in_room(&geometry, &starts))),
    ];
    walk::compare(
        starts.len(),
        || RoomJudge::new(&geometry, &starts),
        5,
        sides,
        Target { must: 3.0, aim: 8.0 },
    );
}
