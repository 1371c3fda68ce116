//! Clocks, and how figures are printed.

use std::time::Instant;

use cpu_time::ProcessTime;

pub const TYPES: usize = 10_000;

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Of all of this process's threads, in the kernel too.
    pub cpu: f64,
    pub wall: f64,
}

pub fn cost(work: impl FnOnce()) -> Cost {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    work();
    Cost { cpu: cpu.elapsed().as_secs_f64() * 1e3, wall: wall.elapsed().as_secs_f64() * 1e3 }
}

pub fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

/// Runs the two by turns, so that a busy machine slows both, and gives the median of each.
pub fn side_by_side(rounds: usize, mut ours: impl FnMut(), mut theirs: impl FnMut()) -> (Cost, Cost) {
    let (ours, theirs): (Vec<Cost>, Vec<Cost>) =
        (0..rounds).map(|_| (cost(&mut ours), cost(&mut theirs))).unzip();
    (median(&ours), median(&theirs))
}

pub fn median(costs: &[Cost]) -> Cost {
    Cost {
        cpu: percentile(costs.iter().map(|it| it.cpu), 0.5),
        wall: percentile(costs.iter().map(|it| it.wall), 0.5),
    }
}

pub fn report((ours, our_time): (&str, f64), (theirs, their_time): (&str, f64)) {
    println!("  {ours}: {our_time:.2} ms; {theirs}: {their_time:.2} ms; ratio {:.3}", our_time / their_time);
}
