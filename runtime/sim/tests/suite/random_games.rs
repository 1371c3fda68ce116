//! Seeded levels and games. They use no maths that differs between machines, so their hashes can be pinned.

use bodyc_runtime::{Id, Shape};
use bodyc_sim::{
    Blast, Bounds, Convex, Filter, Placement, Pose, Projectile, Rotation, Settings, Simulation, Solid, Spawn,
    Steering, Thing, Vec3, Volume,
};
use fastrand::Rng;

use crate::reference_geometry::{Kind, Obstacle, ReferenceShape};
use crate::support::{BLOCKERS, SHAPES, STEERS, bounds, grid, pack, v};

pub fn within(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * f64::from(random.u32(..)) / f64::from(u32::MAX)
}

pub fn vector(random: &mut Rng, reach: f64) -> Vec3 {
    [(); 3].map(|()| within(random, -reach, reach)).into()
}

/// A rotation that is often none or only a yaw, since those give ties and parallel edges.
pub fn rotation(random: &mut Rng) -> Rotation {
    match random.u8(..4) {
        0 => Rotation::NONE,
        1 => Rotation::from_degrees(vector(random, 180.0).into()),
        _ => Rotation::from_yaw(within(random, 0.0, 360.0)),
    }
}

pub fn random_shape(random: &mut Rng, kind: Kind, centre: Vec3, least: f64, most: f64) -> ReferenceShape {
    // The sizes are single precision, as in a pack.
    let [x, y, z] = [(); 3].map(|()| f64::from(within(random, least, most) as f32));
    let half = match kind {
        Kind::Box => v(x, y, z),
        Kind::Capsule if random.bool() => v(x, x, x),
        Kind::Capsule => v(x.min(y), x.max(y), x.min(y)),
        Kind::Cylinder => v(x, y, x),
    };
    ReferenceShape { kind, centre, rotation: rotation(random), half }
}

impl ReferenceShape {
    fn shape(&self) -> Shape {
        let [width, height, depth] = self.half.to_array().map(|half| 2.0 * half as f32);
        match self.kind {
            Kind::Box => Shape::Box { width, height, depth },
            Kind::Capsule => Shape::Capsule { height, radius: width / 2.0 },
            Kind::Cylinder => Shape::Cylinder { height, radius: width / 2.0 },
        }
    }

    pub fn convex(&self) -> Convex {
        Convex::shape(self.shape(), self.centre, self.rotation)
    }

    /// Whether this shape is more than `depth` inside another.
    pub fn overlaps(&self, other: &ReferenceShape, depth: f64) -> bool {
        (self.centre - other.centre).length() < self.half.length() + other.half.length()
            && Obstacle::of(other).meets(&self.shrunk(depth))
    }

    pub fn add_to(&self, sim: &mut Simulation) -> Thing {
        let base = self.centre - self.rotation * v(0.0, self.half.y, 0.0);
        sim.add_solid(&Solid::shape(self.shape()), Placement::at(base).turned(self.rotation)).unwrap()
    }
}

/// Adds the pack's boulder, and returns its faces.
pub fn add_boulder(sim: &mut Simulation, pose: Pose, scale: f64) -> Obstacle {
    sim.add_model("boulder", Placement::at(pose.position).turned(pose.rotation).scale(scale)).unwrap();
    let part = sim.pack().get("boulder").unwrap().parts().next().unwrap();
    let bodyc_runtime::Solid::Hull(hull) = part.solid() else { panic!("the boulder is a hull") };
    let points =
        Vec::from_iter(hull.points().map(|point| pose.apply(Vec3::from(point.map(f64::from)) * scale)));
    Obstacle::Polytope(
        hull.triangles().map(|corners| corners.map(|corner| points[corner as usize])).collect(),
    )
}

pub const HALF_WIDTH: f64 = 12.0;

pub struct Game {
    pub sim: Simulation,
    pub origin: Vec3,
    pub obstacles: Vec<Obstacle>,
    /// Each lift, with its shape and position at the start.
    pub lifts: Vec<(Thing, ReferenceShape, Vec3)>,
    /// The liquid that has a current.
    pub water: Option<Bounds>,
    /// The bodies that `move_by` will move in the next tick.
    pub displaced: Vec<Thing>,
    pub bodies: Vec<Thing>,
    /// Whether the game has buttons, lifts, liquids, statuses, props and weapons. Otherwise it has only
    /// walkers.
    has_all_features: bool,
}

impl Game {
    /// A walled yard of rough ground, crowded with everything that a body can be caught in.
    pub fn new(random: &mut Rng, has_all_features: bool, bodies: usize) -> Game {
        Game::at_rate(random, has_all_features, bodies, 60)
    }

    pub fn at_rate(random: &mut Rng, has_all_features: bool, bodies: usize, tick_rate: u32) -> Game {
        let origin = if random.bool() { Vec3::ZERO } else { v(4000.25, -300.5, 3000.125) };
        let mut settings = Settings::default();
        settings.tick_rate = tick_rate;
        let sim = Simulation::new(pack(), settings).unwrap();
        let mut game = Game {
            sim,
            origin,
            obstacles: Vec::new(),
            lifts: Vec::new(),
            water: None,
            displaced: Vec::new(),
            bodies: Vec::new(),
            has_all_features,
        };
        game.add_yard(random);
        (0..70).for_each(|_| game.add_clutter(random));
        (0..4).for_each(|_| game.add_walk_mesh(random));
        if has_all_features {
            game.add_lifts_volumes_and_props(random);
        }
        let types = [
            "human",
            "athlete",
            "hopper",
            "knight",
            "platformer",
            "dog",
            "spider",
            "gecko",
            "wisp",
            "capsule_guard",
            "box_guard",
        ];
        while game.bodies.len() < bodies {
            let name = if has_all_features && random.bool() {
                types[random.u8(..types.len() as u8) as usize]
            } else if random.u8(..4) == 0 {
                BLOCKERS[game.bodies.len() % 3]
            } else {
                SHAPES[game.bodies.len() % 4]
            };
            let steer = STEERS[usize::from(has_all_features && random.bool())];
            let at = game.free_spot(random);
            game.bodies.push(game.sim.spawn(name, Spawn::at(at).steer(steer)).unwrap());
        }
        game
    }

    fn spot(&self, random: &mut Rng, height: f64) -> Vec3 {
        self.origin + Vec3 { y: within(random, 0.0, height), ..vector(random, HALF_WIDTH - 1.5) }
    }

    fn free_spot(&self, random: &mut Rng) -> Vec3 {
        loop {
            let spot = self.spot(random, 3.0) + v(0.0, 1.0, 0.0);
            if !self.sim.check(&Convex::cuboid(spot + Vec3::Y, [1.7, 2.1, 1.7], Rotation::NONE), Filter::MOVE)
            {
                return spot;
            }
        }
    }

    fn add(&mut self, shape: ReferenceShape) {
        shape.add_to(&mut self.sim);
        self.obstacles.push(Obstacle::of(&shape));
    }

    fn add_sheet(&mut self, (points, triangles): (Vec<[f32; 3]>, Vec<[u32; 3]>), pose: Pose) {
        let corner = |index: u32| pose.apply(points[index as usize].map(f64::from).into());
        self.obstacles.extend(triangles.iter().map(|corners| Obstacle::Sheet(corners.map(corner))));
        self.sim
            .add_solid(
                &Solid::triangles(points, triangles).unwrap(),
                Placement::at(pose.position).turned(pose.rotation),
            )
            .unwrap();
    }

    fn add_yard(&mut self, random: &mut Rng) {
        let (mut points, triangles) = grid(HALF_WIDTH as u32 + 1, |_, _| 0.0);
        let roughness = [0.0, 0.15, 0.9][random.u8(..3) as usize];
        points.iter_mut().for_each(|point| point[1] = within(random, -roughness, 0.0) as f32);
        self.add_sheet((points, triangles), Pose::at(self.origin));
        // Walls 3 cm thick, and a lid.
        let wide = HALF_WIDTH + 1.0;
        let thin = 1.0 / 64.0;
        let walls = [-HALF_WIDTH, HALF_WIDTH]
            .into_iter()
            .flat_map(|at| [(v(at, 0.0, 0.0), v(thin, wide, wide)), (v(0.0, 0.0, at), v(wide, wide, thin))]);
        for (centre, half) in walls.chain([(v(0.0, 9.0, 0.0), v(wide, thin, wide))]) {
            self.add(ReferenceShape {
                kind: Kind::Box,
                centre: self.origin + centre,
                rotation: Rotation::NONE,
                half,
            });
        }
    }

    fn add_clutter(&mut self, random: &mut Rng) {
        let low = self.spot(random, 0.3);
        let high = self.spot(random, 3.0);
        let mut block = random_shape(random, Kind::Box, low, 0.2, 1.2);
        match random.u8(..12) {
            0..=2 => self.add(block),
            // Steps on both sides of the limit.
            3 | 4 => self.add(ReferenceShape { half: Vec3 { y: 0.125, ..block.half }, ..block }),
            // Sharp corners, and wedges overhead.
            5 => {
                let yaw = within(random, 0.0, 360.0);
                let angle = within(random, 8.0, 60.0);
                block.half = v(1.0 / 64.0, 1.5, 2.0);
                for rotation in [yaw, yaw + angle].map(Rotation::from_yaw) {
                    self.add(ReferenceShape { centre: low + rotation * v(0.0, 1.0, 2.0), rotation, ..block });
                }
            }
            6 => self.add(ReferenceShape {
                centre: high,
                half: v(2.0, 0.0625, 1.5),
                rotation: Rotation::from_degrees([
                    within(random, -60.0, 60.0),
                    within(random, 0.0, 360.0),
                    0.0,
                ]),
                ..block
            }),
            7 => self.add(random_shape(random, Kind::Capsule, low, 0.1, 1.0)),
            8 => self.add(random_shape(random, Kind::Cylinder, low, 0.1, 1.0)),
            9 => {
                let boulder =
                    add_boulder(&mut self.sim, Pose::new(low, block.rotation), within(random, 0.3, 1.2));
                self.obstacles.push(boulder);
            }
            _ => {
                let points =
                    Vec::from_iter((0..4).map(|_| vector(random, 2.0).to_array().map(|term| term as f32)));
                self.add_sheet((points, vec![[0, 1, 2], [2, 1, 3]]), Pose::new(low, block.rotation));
            }
        }
    }

    /// Adds a model whose only part is a `_WALK` mesh.
    fn add_walk_mesh(&mut self, random: &mut Rng) {
        let pose = Pose::new(self.spot(random, 0.3), rotation(random));
        let scale = within(random, 0.7, 2.0);
        self.sim
            .add_model("stairs", Placement::at(pose.position).turned(pose.rotation).scale(scale))
            .unwrap();
        let part = self.sim.pack().get("stairs").unwrap().parts().next().unwrap();
        let bodyc_runtime::Solid::Walk(walk) = part.solid() else { panic!("the stairs are a walk mesh") };
        let points =
            Vec::from_iter(walk.points().map(|point| pose.apply(Vec3::from(point.map(f64::from)) * scale)));
        self.obstacles
            .extend(walk.triangles().map(|corners| Obstacle::Sheet(corners.map(|at| points[at as usize]))));
    }

    fn add_lifts_volumes_and_props(&mut self, random: &mut Rng) {
        for _ in 0..8 {
            let spot = self.spot(random, 3.0);
            let shape = random_shape(random, Kind::Box, spot, 0.1, 1.5);
            let lift = shape.add_to(&mut self.sim);
            self.lifts.push((lift, shape, self.sim.solid(lift).unwrap().pose().position));
        }
        for index in 0..6 {
            let spot = self.spot(random, 1.0);
            let to = self.free_spot(random);
            let region = |half: Vec3| bounds((spot - half).into(), (spot + half).into());
            let volume = match index {
                0 => Volume::liquid("water", region(v(5.0, 2.0, 5.0))).current(vector(random, 2.0)),
                1 => Volume::liquid("lava", region(v(2.0, 1.0, 2.0))).harm(20.0),
                2 => Volume::portal(region(v(0.3, 1.0, 0.3)), to),
                3 => Volume::trigger(region(v(2.0, 2.0, 2.0))),
                _ => Volume::ladder(region(v(0.5, 4.0, 0.5))),
            };
            self.water.get_or_insert(region(v(5.0, 2.0, 5.0)));
            self.sim.add_volume(volume).unwrap();
        }
        for name in ["crate", "crate", "ball", "barrel", "shard"] {
            let at = self.free_spot(random);
            self.sim.add_model(name, Placement::at(at).velocity(vector(random, 5.0))).unwrap();
        }
        let at = self.spot(random, 0.0);
        self.drop_pile(random, at, 6);
    }

    /// Adds four walls, `half` from `place`.
    pub fn add_bin(&mut self, place: Vec3, half: f64) {
        for rotation in [0.0, 90.0, 180.0, 270.0].map(Rotation::from_yaw) {
            let centre = place + rotation * v(0.0, 3.0, half);
            self.add(ReferenceShape { kind: Kind::Box, centre, rotation, half: v(1.0, 4.0, 1.0 / 32.0) });
        }
    }

    /// Adds up to `count` small props in the air over `place`, wherever there is room.
    pub fn drop_pile(&mut self, random: &mut Rng, place: Vec3, count: u8) -> Vec<Thing> {
        let pile = (0..count).filter_map(|level| {
            let at = place + vector(random, 0.3) + Vec3::Y * (1.0 + 0.55 * f64::from(level));
            let name = ["crate", "ball", "barrel"][random.usize(..3)];
            let placement = Placement::at(at).scale(0.5).yaw(within(random, 0.0, 90.0));
            let is_taken = self
                .sim
                .check(&Convex::cylinder(at + Vec3::Y * 0.27, 0.6, 0.38, Rotation::NONE), Filter::ALL);
            (!is_taken).then(|| self.sim.add_model(name, placement).unwrap())
        });
        pile.collect()
    }

    /// Gives one tick's inputs. They depend only on `random` and on the state.
    pub fn play(&mut self, random: &mut Rng) {
        self.displaced.clear();
        // A higher tick rate gets no more inputs in a second, so that its bodies get as far between them.
        let rounds_in = |ticks: u64| (ticks * 60).div_ceil(self.sim.settings().tick_rate.into());
        if rounds_in(self.sim.ticks()) == rounds_in(self.sim.ticks() + 1) {
            return;
        }
        for index in 0..self.bodies.len() {
            let body = self.bodies[index];
            if random.u8(..25) == 0 {
                let mut wish = vector(random, 1.5);
                wish.y *= f64::from(u8::from(random.bool()));
                let [jump, crouch, sprint] = [(); 3].map(|()| self.has_all_features && random.u8(..4) == 0);
                self.sim
                    .steer(body, Steering::toward(wish).jump(jump).crouch(crouch).sprint(sprint))
                    .unwrap();
                self.sim.look(body, within(random, 0.0, 360.0), within(random, -60.0, 60.0)).unwrap();
            }
            if self.has_all_features && random.u8(..60) == 0 {
                self.make_random_call(body, random);
            } else if random.u16(..300) == 0 {
                self.sim.push(body, vector(random, 9.0)).unwrap();
            } else if self.has_all_features && random.u16(..300) == 0 {
                self.sim.move_by(body, vector(random, 0.1)).unwrap();
                self.displaced.push(body);
            }
        }
        for &(lift, _, home) in &self.lifts {
            if random.u8(..60) == 0 {
                let homeward = (home - self.sim.solid(lift).unwrap().pose().position) * 0.7;
                let velocity = if random.u8(..5) == 0 { Vec3::ZERO } else { vector(random, 2.0) + homeward };
                self.sim.set_velocity(lift, velocity).unwrap();
            }
            if random.u8(..60) == 0 {
                let spin = vector(random, 150.0);
                let spin = [Vec3::ZERO, spin, Vec3::Y * spin.y, Vec3::Y * spin.y][random.u8(..4) as usize];
                let conveyor = if random.u8(..3) == 0 { vector(random, 3.0) } else { Vec3::ZERO };
                self.sim.set_spin(lift, spin).unwrap();
                self.sim.set_conveyor(lift, conveyor).unwrap();
            }
        }
    }

    fn make_random_call(&mut self, body: Thing, random: &mut Rng) {
        let status = ["shrunk", "tiny", "slowed", "bloated", "spider_curse"][random.u8(..5) as usize];
        let spot = self.spot(random, 3.0);
        let free = self.free_spot(random);
        let sim = &mut self.sim;
        if !sim.body(body).unwrap().is_alive() {
            let corpse = sim.respawn(body, free).unwrap();
            return sim.remove(corpse.unwrap()).unwrap();
        }
        match random.u8(..12) {
            0..=2 => sim.add_status(body, status),
            3..=5 => sim.remove_status(body, status),
            6 => sim.set_stance(body, random.bool().then_some(Id::of("prone"))),
            7 => sim.swap(body, ["giant", "human", "box", "dog"][random.u8(..4) as usize]),
            8 => sim.unswap(body),
            9 => sim.fire_rope(body),
            10 => sim.blast(spot, Blast::new(4.0, 30.0, 12.0), None),
            _ => sim.launch(Projectile::new(spot, vector(random, 40.0))).map(drop),
        }
        .unwrap();
    }
}
