//! Drops piles of props into random yards, and checks on every tick that they gain no energy and stay apart.

use bodyc_runtime::Shape;
use bodyc_sim::{SKIN, SolidView, TICK, Tuning, Vec3};
use fastrand::Rng;

use crate::random_games::{Game, HALF_WIDTH, vector, within};
use crate::reference_geometry::{Kind, ReferenceShape};
use crate::support::{Case, GRAVITY, cases, v};

const SECONDS: usize = 5;
/// A prop may be this far inside anything, in metres.
const ALLOWED: f64 = 1e-3;

fn reference_shape_of(prop: &SolidView<'_>) -> ReferenceShape {
    let shape = prop.model().unwrap().shape().unwrap();
    let kind = match shape {
        Shape::Box { .. } => Kind::Box,
        Shape::Cylinder { .. } => Kind::Cylinder,
        _ => Kind::Capsule,
    };
    let half = Vec3::from(shape.size().map(f64::from)) * (prop.scale() / 2.0);
    ReferenceShape {
        kind,
        centre: prop.pose().apply(v(0.0, half.y, 0.0)),
        rotation: prop.pose().rotation,
        half,
    }
}

/// A prop's energy in joules, and how uncertain that is: its velocity is the mean over a tick, and its skin
/// may lift it.
fn energy_of(prop: &SolidView<'_>, floor: f64) -> (f64, f64) {
    let speed = prop.velocity().length();
    let energy = speed * speed / 2.0 + GRAVITY * (prop.pose().position.y - floor);
    (prop.mass() * energy, prop.mass() * GRAVITY * (speed * TICK / 2.0 + SKIN))
}

/// Returns how many props there were, and how many of them ended at rest.
fn soak(seed: u64, tick_rate: u32) -> (usize, usize) {
    let random = &mut Rng::with_seed(seed);
    let mut game = Game::at_rate(random, false, 0, tick_rate);
    let mut props = Vec::new();
    for _ in 0..3 {
        let place = game.origin + Vec3 { y: 0.0, ..vector(random, HALF_WIDTH - 2.0) };
        if random.bool() {
            let half = within(random, 0.7, 1.0);
            game.add_bin(place, half);
        }
        props.extend(game.drop_pile(random, place, 13));
    }
    for &prop in &props {
        let mut tuning = Tuning::default();
        tuning.mass = Some([1.0, 5.0, 50.0][random.usize(..3)]);
        tuning.friction = Some([0.0, 0.4, 1.0][random.usize(..3)]);
        tuning.restitution = Some([0.0, 0.0, 0.7, 1.0][random.usize(..4)]);
        game.sim.tune(prop, tuning).unwrap();
        game.sim.push(prop, vector(random, 2.0)).unwrap();
    }
    let boxed = Vec::from_iter(game.obstacles.iter().map(|obstacle| (obstacle.bounds(), obstacle)));

    let mut most_energy = f64::MAX;
    for tick in 0..SECONDS * tick_rate as usize {
        let _case = Case(format!("seed {seed} at {tick_rate} Hz, tick {tick}"));
        game.sim.tick();
        let views = Vec::from_iter(props.iter().map(|&prop| game.sim.solid(prop).unwrap()));
        let energies = views.iter().map(|prop| energy_of(prop, game.origin.y));
        let (energy, doubt) = energies.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        assert!(energy - doubt <= most_energy, "the energy rose from {most_energy} J to {energy} J");
        most_energy = most_energy.min(energy + doubt);

        let shapes = Vec::from_iter(views.iter().map(reference_shape_of));
        for (index, shape) in shapes.iter().enumerate().filter(|(index, _)| (index + tick) % 4 == 0) {
            assert!(
                !shapes[..index].iter().any(|other| shape.overlaps(other, ALLOWED)),
                "{shape:?} has merged"
            );
            let is_near = |[min, max]: &[[f64; 3]; 2]| {
                (0..3)
                    .all(|axis| min[axis] - 0.5 < shape.centre[axis] && shape.centre[axis] < max[axis] + 0.5)
            };
            let mut near = boxed.iter().filter(|(bounds, _)| is_near(bounds));
            assert!(
                !near.any(|(_, obstacle)| obstacle.meets(&shape.shrunk(ALLOWED))),
                "{shape:?} is in a solid"
            );
        }
    }
    let is_at_rest = |&&prop: &&_| game.sim.solid(prop).unwrap().velocity().length() < 0.01;
    (props.len(), props.iter().filter(is_at_rest).count())
}

fn soak_all(tick_rate: u32, games: u64) {
    let counts = (0..cases(games)).map(|seed| soak(seed, tick_rate));
    let (props, at_rest) = counts.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    println!("{at_rest} of {props} props came to rest");
    // Empty yards would pass every check above, and so would props that never met anything.
    assert!(props as u64 > 10 * cases(games) && at_rest > props / 4);
}

#[test]
fn piles_of_props_gain_no_energy_and_never_merge() {
    soak_all(60, 4);
}

#[test]
fn piles_of_props_behave_at_the_lowest_and_the_highest_tick_rate() {
    soak_all(20, 2);
    soak_all(240, 1);
}
