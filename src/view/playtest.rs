//! A scene with one body in a person's hands. The page's frames drive its clock, and saves reach it as reloads.

use bodyc_sim::{Clock, Error, Filter, Pose, Rotation, Simulation, Spawn, Steer, Steering, Thing, Vec3};
use serde::Deserialize;
use serde_json::json;

use super::figure::max_slope;
use super::snapshot::{Build, Staged};
use super::troupe::{self, Troupe};
use crate::diagnostic::words;
use crate::language::scene::Scene;
use crate::scene::Run;

/// How far the camera keeps from a wall, in metres.
const CAMERA_GAP: f64 = 0.25;

/// What the page sends each frame.
#[derive(Deserialize)]
pub struct Frame {
    #[serde(default)]
    orders: Vec<Order>,
    input: Option<Input>,
    /// How far behind the camera would like to be, in heights of the body.
    #[serde(default)]
    leash: f64,
}

#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
enum Order {
    Start(Casting),
    Restart,
    Become {
        body: String,
    },
    Status {
        status: String,
        is_on: bool,
    },
    Rope,
    /// Asks for every look again.
    Redraw,
}

#[derive(Clone, Deserialize)]
struct Casting {
    scene: String,
    /// The scene's body that is taken over.
    seat: String,
    /// The type that is put at the origin of a scene with no bodies.
    spare: String,
    /// The type that the driver has chosen to be, in place of the scene's.
    #[serde(skip)]
    chosen: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Input {
    seconds: f64,
    forward: f64,
    right: f64,
    jump: bool,
    crouch: bool,
    sprint: bool,
    yaw: f64,
    pitch: f64,
}

pub struct Playtest {
    casting: Casting,
    staged: Staged,
    /// That of the build which it has last taken in.
    revision: u64,
    run: Run,
    driver: Thing,
    clock: Clock,
    /// A jump that was pressed in a frame too short to have a tick.
    is_jump_due: bool,
    /// `None` when the page has to be given everything again.
    troupe: Option<Troupe>,
    /// Whether the page has yet to be told which way the body was put down.
    is_put_down: bool,
    remark: Option<String>,
}

impl Frame {
    /// Plays this frame of `playtest`, which the first frame has to start, and returns what to send back.
    pub fn play(self, playtest: &mut Option<Playtest>, build: &Build) -> Result<Vec<u8>, String> {
        playtest.iter_mut().try_for_each(|it| it.follow(build))?;
        for order in self.orders {
            match (order, playtest.as_mut()) {
                (Order::Start(casting), _) => *playtest = Some(Playtest::start(casting, build)?),
                (Order::Restart, Some(it)) => *it = Playtest::start(it.casting.clone(), build)?,
                (Order::Redraw, Some(it)) => it.troupe = None,
                (order, Some(it)) => it.obey(order),
                (_, None) => {}
            }
        }
        let playtest = playtest.as_mut().ok_or("it has not been started")?;
        // An input from before the body was put down would turn it from the way that it should face.
        if let Some(input) = self.input.filter(|_| !playtest.is_put_down) {
            playtest.advance(input).map_err(|error| error.to_string())?;
        }
        playtest.take(self.leash)
    }
}

impl Playtest {
    fn start(casting: Casting, build: &Build) -> Result<Playtest, String> {
        let staged = build.staged(&casting.scene)?.clone();
        let (mut run, seats) = (staged.start()?, staged.seats());
        let seat = seats.iter().find(|seat| **seat == casting.seat).or(seats.first());
        let seated = run.take_over(seat.unwrap_or(&""));
        let heading = seat.and_then(|seat| heading(seat, &run.now.scene));
        let simulation = &mut run.now.stage.simulation;
        if staged.is_stale {
            simulation.reload(build.pack.clone());
        }
        let driver = match seat {
            Some(_) => Ok(seated),
            None => simulation.spawn(casting.spare.as_str(), Spawn::at(Vec3::ZERO)),
        };
        let driver = driver.and_then(|it| hand_over(it, heading, casting.chosen.as_deref(), simulation));
        Ok(Playtest {
            driver: driver.map_err(|error| format!("there is no body to drive: {error}"))?,
            casting,
            staged,
            revision: build.revision,
            run,
            clock: Clock::default(),
            is_jump_due: false,
            troupe: None,
            is_put_down: true,
            remark: None,
        })
    }

    /// Takes in a newer build. New types reach the living bodies, and an edited scene is built again around the driver.
    fn follow(&mut self, build: &Build) -> Result<(), String> {
        if std::mem::replace(&mut self.revision, build.revision) == build.revision {
            return Ok(());
        }
        if build.staged(&self.casting.scene).is_ok_and(|it| it.text() != self.staged.text()) {
            let at = self.run.now.stage.motion(self.driver).map_or(Vec3::ZERO, |(at, _)| at);
            *self = Playtest { is_put_down: false, ..Playtest::start(self.casting.clone(), build)? };
            self.remark = Some("The scene was saved, so it has started again around you.".to_owned());
            return self
                .run
                .now
                .stage
                .simulation
                .teleport(self.driver, at)
                .map_err(|error| error.to_string());
        }
        let stage = &mut self.run.now.stage;
        if stage.simulation.pack().as_bytes() != build.pack.pack().as_bytes() {
            let orphans = stage.simulation.reload(build.pack.clone()).orphans;
            self.remark = Some(match orphans.is_empty() {
                true => "Reloaded.".to_owned(),
                false => format!(
                    "Reloaded, but for what has lost its type and keeps the old one: {}.",
                    words::a_few(orphans.iter().map(|&thing| stage.name(thing)))
                ),
            });
        }
        self.troupe = None;
        Ok(())
    }

    fn obey(&mut self, order: Order) {
        let (simulation, driver) = (&mut self.run.now.stage.simulation, self.driver);
        let done = match order {
            Order::Become { body } => {
                simulation.swap(driver, body.as_str()).map(|()| self.casting.chosen = Some(body))
            }
            Order::Status { status, is_on: true } => simulation.add_status(driver, status.as_str()),
            Order::Status { status, is_on: false } => simulation.remove_status(driver, status.as_str()),
            Order::Rope => simulation.fire_rope(driver),
            Order::Start(_) | Order::Restart | Order::Redraw => Ok(()),
        };
        if let Err(error) = done {
            self.remark = Some(format!("That cannot be done: {error}."));
        }
    }

    fn advance(&mut self, input: Input) -> Result<(), Error> {
        self.is_jump_due |= input.jump;
        self.run.now.stage.simulation.look(self.driver, input.yaw.rem_euclid(360.0), input.pitch)?;
        for _ in 0..self.clock.advance(input.seconds) {
            let jump = std::mem::take(&mut self.is_jump_due) || input.jump;
            let steering = Steering::keys(input.forward, input.right)
                .jump(jump)
                .crouch(input.crouch)
                .sprint(input.sprint);
            self.run.now.stage.simulation.steer(self.driver, steering)?;
            self.run.step();
        }
        Ok(())
    }

    fn take(&mut self, leash: f64) -> Result<Vec<u8>, String> {
        let (simulation, fraction) = (&self.run.now.stage.simulation, self.clock.fraction());
        let body = simulation.body(self.driver).map_err(|error| error.to_string())?;
        let max_slope = max_slope(Some(body));
        self.troupe.take_if(|troupe| troupe.max_slope != max_slope);
        let is_fresh = self.troupe.is_none();
        let troupe = self.troupe.get_or_insert_with(|| Troupe::new(max_slope));
        let changes = troupe.changes(&self.run, fraction)?;
        let (looks, parcel) = troupe.take_looks();

        let eye = body.position_at(fraction) + Vec3::Y * body.eye_height();
        // The standing height, so that crouching does not pull the camera in.
        let wanted = leash * f64::from(body.wears().stance("stand").shape().height()) * body.scale();
        let gaze = Rotation::from_degrees([-body.pitch(), body.yaw(), 0.0]);
        let behind = Pose::new(eye, gaze).apply(Vec3::Z * -(wanted + CAMERA_GAP));
        let wall = simulation.ray(eye, behind, Filter::MOVE);
        Ok(parcel.seal(json!({
            "is_fresh": is_fresh,
            "looks": looks,
            "changes": changes,
            "driver": troupe::id(self.driver),
            "eye": eye.to_array(),
            "clearance": wall.map_or(wanted, |hit| (hit.distance - CAMERA_GAP).max(0.0)),
            "yaw": std::mem::take(&mut self.is_put_down).then(|| body.yaw()),
            "remark": self.remark.take(),
        })))
    }
}

/// The yaw of the first `move` that the scene gives a body, which is toward whatever it is there to try.
fn heading(body: &str, scene: &Scene) -> Option<f64> {
    let events = scene.events.iter().filter(|event| event.body.as_deref() == Some(body));
    let moves = events.filter_map(|event| Some((event.tick, event.r#move.as_deref()?)));
    let (_, &[x, .., z]) = moves.min_by_key(|&(tick, _)| tick)? else { return None };
    (x != 0.0 || z != 0.0).then(|| x.atan2(z).to_degrees())
}

/// Undoes whatever the scene wrote that would keep a person from driving it.
fn hand_over(
    body: Thing,
    yaw: Option<f64>,
    chosen: Option<&str>,
    simulation: &mut Simulation,
) -> Result<Thing, Error> {
    simulation.set_active(body, true)?;
    simulation.set_steer(body, Steer::Player)?;
    simulation.set_stance(body, None)?;
    yaw.map_or(Ok(()), |yaw| simulation.look(body, yaw, 0.0))?;
    // A type that has been deleted since it was chosen leaves the scene's own.
    if chosen.is_some_and(|chosen| simulation.swap(body, chosen).is_ok()) {
        simulation.force_resize(body)?;
    }
    Ok(body)
}
