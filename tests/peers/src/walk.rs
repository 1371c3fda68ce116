//! Times one body's tick against another engine's.

use std::fmt::Display;

use bodyc_sim::{Settings, TICK};

use crate::clock::Laps;
use crate::level::{HEIGHT, Level, MAX_SLOPE, RADIUS, SPEED, STEP_HEIGHT, turn};
use crate::target::Target;

const TICKS: usize = 240;
/// The engines take turns of this many ticks: enough to warm the caches, and too few for the machine's load to change.
const TURN: usize = 20;

/// The level's walkers, in some engine.
pub trait Crowd {
    fn steer(&mut self, walker: usize, direction: [f32; 3]);
    fn tick(&mut self);
    fn feet(&self, walker: usize) -> [f64; 3];
}

/// Follows a walk by its positions alone, and then prints its faults.
pub trait Judge: Display {
    /// Records where a walker is at the end of a tick.
    fn record(&mut self, walker: usize, feet: [f64; 3]);
}

/// An engine's name, and a function that builds its crowd at the start of the walk.
pub type Engine<'a> = (&'a str, &'a dyn Fn() -> Box<dyn Crowd>);

pub fn gravity() -> f32 {
    -Settings::default().gravity.y as f32
}

/// The `Rules` of the drivers in C and C++.
pub fn rules() -> [f32; 7] {
    [HEIGHT, RADIUS, SPEED, STEP_HEIGHT, MAX_SLOPE, gravity(), TICK as f32]
}

/// Each of the level's blocks as those drivers' `Block`.
pub fn block_numbers(level: &Level) -> Vec<[f32; 7]> {
    Vec::from_iter(level.blocks.iter().map(|it| {
        let ([x, y, z], [width, height, depth]) = (it.centre, it.size);
        [x, y, z, width, height, depth, it.yaw]
    }))
}

pub fn compare<J: Judge>(
    walkers: usize,
    judge: impl Fn() -> J,
    rounds: usize,
    sides: [Engine<'_>; 2],
    target: Target,
) {
    let mut laps = [Laps::default(), Laps::default()];
    let mut validators = [judge(), judge()];
    for round in 0..rounds {
        let mut crowds = sides.map(|side| side.1());
        for first in (0..TICKS).step_by(TURN) {
            for (side, crowd) in crowds.iter_mut().enumerate() {
                for tick in first..first + TURN {
                    steer(&mut **crowd, walkers, tick);
                    laps[side].time(tick, || crowd.tick());
                    // Every round is the same walk, so only the first is validated.
                    if round == 0 {
                        (0..walkers).for_each(|walker| validators[side].record(walker, crowd.feet(walker)));
                    }
                }
            }
        }
    }
    let times = laps.map(|it| it.nanoseconds_each(TICKS * walkers));
    for side in 0..2 {
        println!("  {}: {:.0} ns a body-tick; {}", sides[side].0, times[side], validators[side]);
    }
    println!("  {:.1} times as fast", times[1] / times[0]);
    target.print_verdict(times[1] / times[0]);
}

fn steer(crowd: &mut dyn Crowd, walkers: usize, tick: usize) {
    for walker in 0..walkers {
        if let Some(direction) = turn(walker, tick, crowd.feet(walker).map(|term| term as f32)) {
            crowd.steer(walker, direction);
        }
    }
}
