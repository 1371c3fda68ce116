//! A playtest: a scene in which the user drives one body. The page's frames advance its clock, and saved
//! files reach it as hot reloads.

use bodyc_sim::{BodyView, Clock, Error, Filter, Pose, Rotation, Simulation, Steer, Steering, Thing, Vec3};
use serde::Deserialize;
use serde_json::json;

use super::project_snapshot::{GoodBuild, RunnableScene};
use super::render_state::{self, SceneRenderState};
use super::type_preview::max_slope;
use crate::diagnostic::words;
use crate::language::scene::Scene;
use crate::scene::{Adviser, Run};

/// How far the camera keeps from a wall, in metres.
const CAMERA_GAP: f64 = 0.25;

/// The crosshair is drawn this many metres away when the body looks at nothing nearer.
const AIM_RANGE: f64 = 200.0;

/// What the page sends each frame.
#[derive(Deserialize)]
pub struct FrameRequest {
    #[serde(default, rename = "orders")]
    commands: Vec<PlaytestCommand>,
    input: Option<PlayerInput>,
    /// How far behind the body the camera would like to be, in heights of the body.
    #[serde(default, rename = "leash")]
    camera_distance: f64,
    /// How many degrees further down than the body the camera looks.
    #[serde(default)]
    tilt: f64,
}

#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
enum PlaytestCommand {
    Start(StartOptions),
    Restart,
    Become {
        body: String,
    },
    Status {
        status: String,
        is_on: bool,
    },
    Rope,
    /// Asks for every mesh to be sent again.
    Redraw,
}

#[derive(Clone, Deserialize)]
struct StartOptions {
    scene: String,
    /// The name of the scene's body that the user takes over.
    #[serde(rename = "seat")]
    body_name: String,
    /// The type to spawn if the scene has no bodies.
    #[serde(rename = "spare")]
    fallback_type: String,
    /// The type that the user has chosen for the body, in place of the one in the scene.
    #[serde(skip)]
    chosen_type: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct PlayerInput {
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
    options: StartOptions,
    runnable: RunnableScene,
    /// The revision of the last build that was applied.
    revision: u64,
    run: Run,
    /// The body that the user drives.
    driver: Thing,
    clock: Clock,
    /// What the page has been sent. It is `None` when everything must be sent again.
    render_state: Option<SceneRenderState>,
    /// Whether the body has just been placed, and the page has not yet been told which way it faces.
    is_just_placed: bool,
    /// The yaw that the page last gave the body. Any difference is what a turntable has added since.
    page_yaw: Option<f64>,
    remark: Option<String>,
}

impl FrameRequest {
    /// Runs one frame of `playtest`, and returns the response. The first frame must carry a `start` order.
    pub fn play(self, playtest: &mut Option<Playtest>, build: &GoodBuild) -> Result<Vec<u8>, String> {
        if let Some(running) = playtest {
            running.apply_build(build)?;
        }
        for command in self.commands {
            match (command, playtest.as_mut()) {
                (PlaytestCommand::Start(options), _) => *playtest = Some(Playtest::start(options, build)?),
                (PlaytestCommand::Restart, Some(running)) => {
                    *running = Playtest::start(running.options.clone(), build)?
                }
                (PlaytestCommand::Redraw, Some(running)) => running.render_state = None,
                (command, Some(running)) => running.run_command(command),
                (_, None) => {}
            }
        }
        let playtest = playtest.as_mut().ok_or("it has not been started")?;
        // Input that was read before the body was placed would turn it away from the way that it should face.
        if let Some(input) = self.input.filter(|_| !playtest.is_just_placed) {
            playtest.advance(input).map_err(|error| error.to_string())?;
        }
        playtest.encode_frame(self.camera_distance, self.tilt, build)
    }
}

impl Playtest {
    fn start(options: StartOptions, build: &GoodBuild) -> Result<Playtest, String> {
        let runnable = build.runnable(&options.scene)?.clone();
        let mut run = runnable.start()?;
        let drivable_bodies = runnable.drivable_bodies();
        let body_name = drivable_bodies
            .iter()
            .find(|body_name| **body_name == options.body_name)
            .or(drivable_bodies.first());
        let taken_over = run.take_over(body_name.unwrap_or(&""));
        let heading = body_name.and_then(|body_name| heading(body_name, &run.now.scene));
        let simulation = &mut run.now.instance.simulation;
        if runnable.is_stale {
            simulation.reload(build.pack.clone());
        }
        let driver = match body_name {
            Some(_) => Ok(taken_over),
            None => simulation.spawn(options.fallback_type.as_str(), runnable.spawn_point()),
        };
        let driver = driver
            .and_then(|body| prepare_for_driving(body, heading, options.chosen_type.as_deref(), simulation));
        Ok(Playtest {
            driver: driver.map_err(|error| format!("there is no body to drive: {error}"))?,
            options,
            runnable,
            revision: build.revision,
            clock: Clock::new(run.now.instance.simulation.settings()),
            run,
            render_state: None,
            is_just_placed: true,
            page_yaw: None,
            remark: None,
        })
    }

    /// Applies a newer build. Changed types are hot-reloaded, and an edited scene restarts with the driven
    /// body where it was.
    fn apply_build(&mut self, build: &GoodBuild) -> Result<(), String> {
        if self.revision == build.revision {
            return Ok(());
        }
        self.revision = build.revision;
        if build.runnable(&self.options.scene).is_ok_and(|latest| latest.text() != self.runnable.text()) {
            let mut restarted = Playtest::start(self.options.clone(), build)?;
            if let Ok(before) = self.run.now.instance.simulation.body(self.driver) {
                let simulation = &mut restarted.run.now.instance.simulation;
                carry_over(&before, restarted.driver, simulation).map_err(|error| error.to_string())?;
                restarted.is_just_placed = false;
            }
            restarted.remark = Some("The scene was saved, so it has started again around you.".to_owned());
            *self = restarted;
            return Ok(());
        }
        let instance = &mut self.run.now.instance;
        if instance.simulation.pack().as_bytes() != build.pack.pack().as_bytes() {
            let orphans = instance.simulation.reload(build.pack.clone()).orphans;
            instance.name_level_things(&self.run.now.scene);
            self.remark = Some(match orphans.is_empty() {
                true => "Reloaded.".to_owned(),
                false => format!(
                    "Reloaded, but for what has lost its type and keeps the old one: {}.",
                    words::abbreviated_list(orphans.iter().map(|&thing| instance.name(thing)))
                ),
            });
        }
        self.render_state = None;
        Ok(())
    }

    fn run_command(&mut self, command: PlaytestCommand) {
        let simulation = &mut self.run.now.instance.simulation;
        let driver = self.driver;
        let done = match command {
            PlaytestCommand::Become { body } => {
                simulation.swap(driver, body.as_str()).map(|()| self.options.chosen_type = Some(body))
            }
            PlaytestCommand::Status { status, is_on: true } => simulation.add_status(driver, status.as_str()),
            PlaytestCommand::Status { status, is_on: false } => {
                simulation.remove_status(driver, status.as_str())
            }
            PlaytestCommand::Rope => simulation.fire_rope(driver),
            PlaytestCommand::Start(_) | PlaytestCommand::Restart | PlaytestCommand::Redraw => Ok(()),
        };
        if let Err(error) = done {
            self.remark = Some(format!("That cannot be done: {error}."));
        }
    }

    fn advance(&mut self, input: PlayerInput) -> Result<(), Error> {
        self.page_yaw = Some(input.yaw.rem_euclid(360.0));
        let steering = Steering::keys(input.forward, input.right)
            .jump(input.jump)
            .crouch(input.crouch)
            .sprint(input.sprint);
        let simulation = &mut self.run.now.instance.simulation;
        simulation.look(self.driver, input.yaw.rem_euclid(360.0), input.pitch)?;
        simulation.steer(self.driver, steering)?;
        for _ in 0..self.clock.advance(input.seconds) {
            self.run.step();
        }
        Ok(())
    }

    /// Encodes what the page needs to draw this frame.
    fn encode_frame(
        &mut self,
        camera_distance: f64,
        tilt: f64,
        build: &GoodBuild,
    ) -> Result<Vec<u8>, String> {
        let simulation = &self.run.now.instance.simulation;
        let fraction = self.clock.fraction();
        let body = simulation.body(self.driver).map_err(|error| error.to_string())?;
        let max_slope = max_slope(Some(body));
        if self.render_state.as_ref().is_some_and(|render_state| render_state.max_slope != max_slope) {
            self.render_state = None;
        }
        let is_fresh = self.render_state.is_none();
        let render_state = self.render_state.get_or_insert_with(|| SceneRenderState::new(max_slope));
        let adviser = Adviser {
            scene: &self.run.now.scene,
            scene_sources: self.runnable.compiler.sources(),
            compiler: &build.compiler,
            pack: build.pack.pack(),
        };
        let changes = render_state.changes(&self.run, fraction, Some(&adviser))?;
        let (mesh_groups, response) = render_state.take_new_mesh_groups();

        let eye = body.position_at(fraction) + Vec3::Y * body.eye_height();
        // The distance uses the standing height, so that crouching does not pull the camera in.
        let full_distance =
            camera_distance * f64::from(body.wears().stance("stand").shape().height()) * body.scale();
        let from_eye = |pitch: f64, distance: f64| {
            Pose::new(eye, Rotation::from_degrees([-pitch, body.yaw(), 0.0])).apply(Vec3::Z * distance)
        };
        let behind = from_eye((body.pitch() - tilt).clamp(-90.0, 90.0), -(full_distance + CAMERA_GAP));
        let driver = [self.driver];
        let filter = Filter::MOVE.ignoring(&driver);
        let wall = simulation.ray(eye, behind, filter);
        let target = simulation.ray(eye, from_eye(body.pitch(), AIM_RANGE), filter);
        Ok(response.finish(json!({
            "is_fresh": is_fresh,
            "looks": mesh_groups,
            "changes": changes,
            "driver": render_state::id(self.driver),
            "eye": eye.to_array(),
            "clearance": wall.map_or(full_distance, |hit| (hit.distance - CAMERA_GAP).max(0.0)),
            "aim": target.map_or(AIM_RANGE, |hit| hit.distance),
            "yaw": std::mem::take(&mut self.is_just_placed).then(|| body.yaw()),
            "turn": self.page_yaw.take().map_or(0.0, |yaw| body.yaw() - yaw),
            "remark": self.remark.take(),
        })))
    }
}

/// Gives `body` the place, motion, stance and statuses that the driven body had before its scene was restarted.
fn carry_over(before: &BodyView<'_>, body: Thing, simulation: &mut Simulation) -> Result<(), Error> {
    copy_statuses(before, body, simulation)?;
    simulation.set_stance(body, Some(before.stance()))?;
    simulation.force_resize(body)?;
    // A body that is waiting for room to grow must arrive at its old size, or it would be pushed out of where it is.
    let differences = simulation.body(body)?.differences();
    let share = f64::from(before.shape().height() / simulation.body(body)?.shape().height());
    if before.is_waiting() && share < 1.0 {
        let mut smaller = differences;
        smaller.scale = Some(differences.scale.unwrap_or(1.0) * share);
        simulation.set_differences(body, smaller)?;
        simulation.force_resize(body)?;
    }
    simulation.look(body, before.yaw(), before.pitch())?;
    simulation.teleport(body, before.position())?;
    simulation.set_differences(body, differences)?;
    simulation.set_velocity(body, before.velocity())?;
    simulation.steer(body, before.steering())?;
    simulation.set_stance(body, None)
}

/// A status that has since been deleted is left out.
fn copy_statuses(before: &BodyView<'_>, body: Thing, simulation: &mut Simulation) -> Result<(), Error> {
    for (status, _) in before.statuses() {
        if simulation.pack().status(status).is_ok() {
            simulation.add_status(body, status)?;
        }
    }
    Ok(())
}

/// Returns the yaw of the first `move` that the scene gives a body, which points at whatever the scene is
/// testing.
fn heading(body: &str, scene: &Scene) -> Option<f64> {
    let events = scene.events.iter().filter(|event| event.body.as_deref() == Some(body));
    let moves = events.filter_map(|event| Some((event.tick, event.r#move.as_deref()?)));
    let (_, &[x, .., z]) = moves.min_by_key(|&(tick, _)| tick)? else { return None };
    (x != 0.0 || z != 0.0).then(|| x.atan2(z).to_degrees())
}

/// Prepares a body for the user to drive, by undoing any setting of the scene that would prevent that.
fn prepare_for_driving(
    body: Thing,
    yaw: Option<f64>,
    chosen_type: Option<&str>,
    simulation: &mut Simulation,
) -> Result<Thing, Error> {
    simulation.set_active(body, true)?;
    simulation.set_steer(body, Steer::Player)?;
    simulation.set_stance(body, None)?;
    if let Some(yaw) = yaw {
        simulation.look(body, yaw, 0.0)?;
    }
    // If the chosen type has since been deleted, the body keeps the type that the scene gave it.
    if chosen_type.is_some_and(|chosen_type| simulation.swap(body, chosen_type).is_ok()) {
        simulation.force_resize(body)?;
    }
    Ok(body)
}
