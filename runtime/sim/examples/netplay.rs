//! A server and two predicting clients, in one process, over links that delay and lose packets.
//!
//! ```sh
//! cargo run --release -- build content -o target/game.bodypack
//! cargo run -p bodyc-sim --example netplay -- target/game.bodypack
//! ```

use std::error::Error;

use bodyc_runtime::Generation;
use bodyc_sim::{
    Checkpoint, Filter, Hit, Placement, Settings, Simulation, Solid, Spawn, Steer, Steering, Thing, Vec3,
};
use fastrand::Rng;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const MATCH_TICKS: usize = 600;
/// The clients run this many ticks ahead of the server, so that their inputs usually arrive in time.
const LEAD: usize = 6;
/// The server remembers this many ticks, for judging shots.
const HISTORY: usize = 32;

/// What one player does in one tick.
#[derive(Clone, Copy, Default)]
struct Input {
    steering: Steering,
    /// The point that the player shot at, and the tick of the world that was on their screen.
    shot: Option<(Vec3, usize)>,
}

/// What the server decided for one player in one tick.
#[derive(Clone, Copy, Default)]
struct Outcome {
    steering: Steering,
    hit: Option<Hit>,
}

/// A packet repeats every item that the other side has not acknowledged, so a lost one costs only time.
struct Packet<T> {
    first_tick: usize,
    items: Vec<T>,
    /// How many of the other side's items the sender has.
    acknowledged: usize,
}

/// One direction of a connection. It delays a packet by 3 to 7 ticks, and loses one in five.
struct Link<T> {
    random: Rng,
    in_flight: Vec<(usize, Packet<T>)>,
}

impl<T: Copy> Link<T> {
    fn new(seed: u64) -> Link<T> {
        Link { random: Rng::with_seed(seed), in_flight: Vec::new() }
    }

    /// Sends the items of `log` from `first_tick` on.
    fn send(&mut self, now: usize, log: &[T], first_tick: usize, acknowledged: usize) {
        if self.random.u8(..5) > 0 {
            let packet = Packet { first_tick, items: log[first_tick..].to_vec(), acknowledged };
            self.in_flight.push((now + usize::from(self.random.u8(3..=7)), packet));
        }
    }

    /// Adds the new items that have arrived to `log`, and raises `acknowledged`.
    fn receive(&mut self, now: usize, log: &mut Vec<T>, acknowledged: &mut usize) {
        for (_, packet) in self.in_flight.extract_if(.., |(arrival, _)| *arrival <= now) {
            log.extend(packet.items.iter().skip(log.len() - packet.first_tick));
            *acknowledged = packet.acknowledged.max(*acknowledged);
        }
    }
}

/// The game itself. Every machine builds it in the same order, so the handles agree.
struct Game {
    sim: Simulation,
    players: [Thing; 2],
}

impl Game {
    fn new(pack: &Generation) -> Result<Game> {
        let mut sim = Simulation::new(pack.clone(), Settings::default())?;
        sim.add_solid(&Solid::between([-99.0, -1.0, -99.0], [99.0, 0.0, 99.0]), Placement::default())?;
        sim.add_model("crate", Placement::at([0.0, 0.0, 4.0]))?;
        let mut spawn = |x: f64| sim.spawn("player", Spawn::at([x, 0.0, 0.0]).steer(Steer::Player));
        let players = [spawn(-6.0)?, spawn(6.0)?];
        Ok(Game { sim, players })
    }

    fn tick(&mut self, outcomes: [Outcome; 2]) -> Result {
        for (player, outcome) in self.players.into_iter().zip(outcomes) {
            self.sim.steer(player, outcome.steering)?;
            if let Some(hit) = outcome.hit {
                self.sim.damage_by(hit.thing, hit.multiplier, Some(player), hit.part)?;
            }
        }
        self.sim.tick();
        Ok(())
    }
}

struct Server {
    game: Game,
    /// The state before tick `t` is at `t % HISTORY`.
    history: [Checkpoint; HISTORY],
    inputs: [Vec<Input>; 2],
    outcomes: Vec<[Outcome; 2]>,
}

impl Server {
    fn tick(&mut self) -> Result {
        let tick = self.outcomes.len();
        self.game.sim.save_checkpoint(&mut self.history[tick % HISTORY]);
        let outcomes = [self.judge(0, tick)?, self.judge(1, tick)?];
        self.outcomes.push(outcomes);
        self.game.tick(outcomes)
    }

    /// A player whose input is late keeps the same keys down. A shot is tested against what the shooter saw.
    fn judge(&self, index: usize, tick: usize) -> Result<Outcome> {
        let Game { sim, players } = &self.game;
        let shooter = sim.body(players[index])?;
        let Some(input) = self.inputs[index].get(tick) else {
            return Ok(Outcome { steering: shooter.steering(), hit: None });
        };
        let mut hit = None;
        if let Some((target, seen_tick)) = input.shot.filter(|&(_, seen_tick)| tick - seen_tick < HISTORY) {
            let eye = shooter.position() + Vec3::Y * shooter.eye_height();
            let filter = Filter::SHOT.ignoring(&players[index..=index]);
            hit = sim.ray_at(&self.history[seen_tick % HISTORY], 1.0, eye, target, filter)?;
        }
        Ok(Outcome { steering: input.steering, hit: hit.filter(|hit| hit.thing == players[1 - index]) })
    }
}

struct Client {
    index: usize,
    game: Game,
    /// The latest state that the server has confirmed.
    confirmed: Checkpoint,
    inputs: Vec<Input>,
    outcomes: Vec<[Outcome; 2]>,
}

impl Client {
    fn frame(&mut self, random: &mut Rng) -> Result {
        // Go back to what is certain, and run the ticks that the server has confirmed since.
        self.game.sim.restore_checkpoint(&self.confirmed)?;
        for &outcomes in &self.outcomes[self.game.sim.ticks() as usize..] {
            self.game.tick(outcomes)?;
        }
        self.game.sim.save_checkpoint(&mut self.confirmed);

        if self.inputs.len() < MATCH_TICKS {
            self.inputs.push(self.play(random)?);
        }
        // Predict the rest, guessing that the other player keeps the same keys down.
        let latest = self.outcomes.last().copied().unwrap_or_default();
        let mut guess = latest.map(|outcome| Outcome { hit: None, ..outcome });
        for input in &self.inputs[self.outcomes.len()..] {
            guess[self.index].steering = input.steering;
            self.game.tick(guess)?;
        }
        Ok(())
    }

    /// Stands in for a player, who runs about and shoots twice a second at where the other player is drawn.
    fn play(&self, random: &mut Rng) -> Result<Input> {
        let tick = self.inputs.len();
        let mut steering = self.inputs.last().map_or(Steering::default(), |input| input.steering);
        if tick.is_multiple_of(20) {
            let mut key = || f64::from(random.i8(-1..=1));
            steering = Steering::keys(key(), key()).jump(random.bool());
        }
        let chest = self.game.sim.body(self.game.players[1 - self.index])?.position() + Vec3::Y * 1.1;
        Ok(Input { steering, shot: (tick % 30 == 29).then_some((chest, self.outcomes.len())) })
    }
}

/// The two links between the server and one client, and how many of its items each end knows to have arrived.
struct Connection {
    up: Link<Input>,
    down: Link<[Outcome; 2]>,
    inputs_delivered: usize,
    outcomes_delivered: usize,
}

fn main() -> Result {
    let path = std::env::args().nth(1).ok_or("usage: netplay PACK")?;
    let pack = Generation::new(std::fs::read(path)?)?;
    let mut server = Server {
        game: Game::new(&pack)?,
        history: Default::default(),
        inputs: Default::default(),
        outcomes: Vec::new(),
    };
    let mut clients = Vec::new();
    for index in 0..2 {
        let mut client = Client {
            index,
            game: Game::new(&pack)?,
            confirmed: Checkpoint::new(),
            inputs: Vec::new(),
            outcomes: Vec::new(),
        };
        client.game.sim.save_checkpoint(&mut client.confirmed);
        let seed = 2 * index as u64;
        let connection = Connection {
            up: Link::new(seed),
            down: Link::new(seed + 1),
            inputs_delivered: 0,
            outcomes_delivered: 0,
        };
        clients.push((client, connection));
    }

    let mut random = Rng::with_seed(7);
    // The last second lets the final packets arrive.
    for now in 0..MATCH_TICKS + LEAD + 60 {
        for (client, Connection { up, down, inputs_delivered, outcomes_delivered }) in &mut clients {
            down.receive(now, &mut client.outcomes, inputs_delivered);
            client.frame(&mut random)?;
            up.send(now, &client.inputs, *inputs_delivered, client.outcomes.len());

            let inputs = &mut server.inputs[client.index];
            up.receive(now, inputs, outcomes_delivered);
            down.send(now, &server.outcomes, *outcomes_delivered, inputs.len());
        }
        if now >= LEAD && server.outcomes.len() < MATCH_TICKS {
            server.tick()?;
        }
    }

    let hits = server.outcomes.iter().flatten().filter(|outcome| outcome.hit.is_some()).count();
    println!("{hits} of {} shots hit", 2 * MATCH_TICKS / 30);
    let hash = server.game.sim.hash();
    println!("server   {hash:016x}");
    for (client, _) in &clients {
        println!("client {} {:016x}", client.index + 1, client.game.sim.hash());
    }
    if clients.iter().all(|(client, _)| client.game.sim.hash() == hash) {
        Ok(())
    } else {
        Err("the hashes differ".into())
    }
}
