//! The plugin in a real headless `App`. The packs are baked by the program that `BODYC` names, or else by the debug build.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use bodyc_bevy::bodyc_runtime::Id;
use bodyc_bevy::bodyc_sim::{Happened, Projectile, Settings, Steering};
use bodyc_bevy::{
    Appearance, Body, BodycPlugin, Controls, InLevel, Level, Marker, Model, PackAsset, PackReloaded, Sim,
    SimError, SimEvent, SimThing,
};

const TYPES: &str = "
[body.soldier]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
movement.speed = 5
[status.shrunk]
scale = 0.5
[model.crate]
mesh = 'crate.glb'
scale = 2
physics.immovable = false
[level.yard]
solid.floor = { min = [-99, -1, -99], max = [99, 0, 99] }
solid.box = { model = 'crate', at = [9, 0, 0] }
volume.alarm = { kind = 'trigger', min = [-1, 0, 2], max = [1, 2, 4] }
body.sentry = { type = 'soldier', at = [-9, 0, 0], yaw = 90 }
marker.gate = { at = [1, 0, 2], yaw = 90 }
marker.well = { at = [3, 0, 4] }
";

/// At 50 Hz a tick is 20 ms, and a soldier's stride is 0.1 m.
const TICK: Duration = Duration::from_millis(20);

/// Every message of one kind so far.
#[derive(Resource)]
struct Seen<M>(Vec<M>);

fn collect<M: Message + Clone>(app: &mut App) {
    let keep =
        |mut messages: MessageReader<M>, mut seen: ResMut<Seen<M>>| seen.0.extend(messages.read().cloned());
    app.insert_resource(Seen::<M>(Vec::new())).add_systems(Update, keep);
}

/// An app, with `bodyc watch` baking its pack.
struct Game {
    app: App,
    folder: tempfile::TempDir,
    watcher: Child,
    yard: Entity,
}

impl Drop for Game {
    fn drop(&mut self) {
        let _ = self.watcher.kill().and_then(|()| self.watcher.wait());
    }
}

impl Game {
    fn new() -> Game {
        let repository = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        let folder = tempfile::tempdir().unwrap();
        let [content, assets] = ["content", "assets"].map(|name| folder.path().join(name));
        std::fs::create_dir(&content).unwrap();
        std::fs::write(content.join("types.toml"), TYPES).unwrap();
        std::fs::copy(format!("{repository}/content/models/crate.glb"), content.join("crate.glb")).unwrap();
        let bodyc = |verb: &str| {
            let mut command =
                Command::new(std::env::var("BODYC").unwrap_or(format!("{repository}/target/debug/bodyc")));
            command.arg(verb).arg(&content).arg("-o").arg(assets.join("game.bodypack"));
            command
        };
        assert!(bodyc("build").status().expect("build bodyc first").success());
        let watcher = bodyc("watch").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

        let mut settings = Settings::default();
        settings.tick_rate = 50;
        let file_path = assets.to_str().unwrap().to_owned();
        let assets =
            AssetPlugin { file_path, watch_for_changes_override: Some(true), ..AssetPlugin::default() };
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            assets,
            BodycPlugin::new("game.bodypack").settings(settings),
        ));
        collect::<SimEvent>(&mut app);
        collect::<SimError>(&mut app);
        collect::<PackReloaded>(&mut app);
        collect::<AssetLoadFailedEvent<PackAsset>>(&mut app);
        app.finish();
        app.cleanup();
        let yard = app.world_mut().spawn(Level::new("yard")).id();
        let mut game = Game { app, folder, watcher, yard };
        game.wait_for(|game| game.app.world().contains_resource::<Sim>());
        game
    }

    /// Runs frames in which no game time passes, until something has come from the disk.
    fn wait_for(&mut self, has_happened: impl Fn(&Game) -> bool) {
        let start = Instant::now();
        while !has_happened(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.frames(1, Duration::ZERO);
        }
    }

    fn frames(&mut self, count: u32, length: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        (0..count).for_each(|_| self.app.update());
    }

    fn edit(&mut self, changes: &[(&str, &str)]) {
        let text = changes.iter().fold(TYPES.to_owned(), |text, (old, new)| text.replace(old, new));
        let before = self.seen::<PackReloaded>().len();
        std::fs::write(self.folder.path().join("content/types.toml"), text).unwrap();
        self.wait_for(|game| game.seen::<PackReloaded>().len() > before);
    }

    fn seen<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Seen<M>>().0
    }

    fn sim(&mut self) -> Mut<'_, Sim> {
        self.app.world_mut().resource_mut()
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    fn named(&mut self, wanted: &str) -> Option<Entity> {
        let world = self.app.world_mut();
        world
            .query::<(Entity, &Name)>()
            .iter(world)
            .find(|(_, name)| name.as_str() == wanted)
            .map(|(entity, _)| entity)
    }

    fn walker(&mut self) -> Entity {
        let mut controls = Controls::default();
        controls.steering = Steering::toward([0.0, 0.0, 1.0]);
        self.app.world_mut().spawn((Body::new("soldier"), controls)).id()
    }
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 0.006), "{found} is not {wanted:?}");
}

#[test]
fn a_level_is_spawned_as_named_entities_and_goes_with_its_own() {
    let mut game = Game::new();
    let [floor, prop, alarm, sentry, gate] =
        ["floor", "box", "alarm", "sentry", "gate"].map(|name| game.named(name).unwrap());
    for entity in [floor, prop, alarm, sentry, gate] {
        assert_eq!(game.get::<InLevel>(entity).0, game.yard);
    }
    assert_eq!(
        (game.get::<Model>(prop), &*game.get::<Appearance>(prop).mesh),
        (&Model::new("crate"), "crate.glb")
    );
    assert_eq!((game.get::<Transform>(prop).scale, game.get::<Marker>(gate).radius), (Vec3::splat(2.0), 0.5));
    assert_eq!(game.get::<Body>(sentry), &Body::new("soldier"));
    assert_near(game.get::<Transform>(alarm).translation, [0.0, 1.0, 3.0]);
    for (entity, position) in [(sentry, [-9.0, 0.0, 0.0]), (gate, [1.0, 0.0, 2.0])] {
        assert_near(game.get::<Transform>(entity).translation, position);
        assert_near(game.get::<Transform>(entity).rotation * Vec3::Z, [1.0, 0.0, 0.0]);
    }

    game.app.world_mut().despawn(game.yard);
    game.frames(1, TICK);
    assert_eq!((game.named("gate"), game.named("sentry")), (None, None));
    assert_eq!((game.sim().things().count(), game.sim().loaded_levels().len()), (0, 0));
}

#[test]
fn a_body_moves_evenly_between_ticks_and_one_tick_behind() {
    let mut game = Game::new();
    let hero = game.walker();
    assert_eq!(game.app.world().resource::<Time<Fixed>>().timestep(), TICK);
    game.frames(1, TICK);
    for frame in 1..=12 {
        game.frames(1, TICK / 4);
        assert_near(game.get::<Transform>(hero).translation, [0.0, 0.0, 0.025 * frame as f32]);
    }
    assert_eq!(game.sim().ticks(), 4);

    let thing = game.get::<SimThing>(hero).get();
    game.sim().add_status(thing, "shrunk").unwrap();
    game.frames(1, TICK);
    assert_eq!(game.get::<Transform>(hero).scale, Vec3::splat(0.5));
    game.app.world_mut().despawn(hero);
    assert!(game.sim().body(thing).is_err());
}

#[test]
fn a_press_that_lasts_for_one_frame_between_ticks_counts() {
    let mut game = Game::new();
    let hero = game.app.world_mut().spawn((Body::player("soldier"), Controls::default())).id();
    game.frames(1, TICK);
    for is_down in [true, false] {
        game.app.world_mut().get_mut::<Controls>(hero).unwrap().steering = Steering::default().jump(is_down);
        game.frames(1, TICK / 4);
    }
    game.frames(10, TICK);
    assert!(game.get::<Transform>(hero).translation.y > 0.5);
}

#[test]
fn a_transform_places_turns_and_scales_what_is_spawned() {
    let mut game = Game::new();
    let place = Transform::from_xyz(20.0, 0.0, 5.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(1.5));
    let prop = game.app.world_mut().spawn((Model::new("crate"), place)).id();
    let body =
        game.app.world_mut().spawn((Body::new("soldier"), place.with_translation(Vec3::X * 30.0))).id();
    let stretched =
        game.app.world_mut().spawn((Model::new("crate"), place.with_scale(Vec3::new(1.0, 2.0, 1.0)))).id();
    game.frames(1, Duration::ZERO);
    for (entity, position, scale) in [(prop, [20.0, 0.0, 5.0], 3.0), (body, [30.0, 0.0, 0.0], 1.5)] {
        let transform = game.get::<Transform>(entity);
        assert_near(transform.translation, position);
        assert_near(
            transform.rotation * transform.scale.with_x(0.0).with_y(0.0),
            [1_f32.sin() * scale, 0.0, 1_f32.cos() * scale],
        );
    }
    assert_eq!(Vec::from_iter(game.seen::<SimError>().iter().map(|error| error.entity)), [Some(stretched)]);
}

#[test]
fn events_reach_readers_and_observers_and_a_projectile_has_an_entity_while_it_flies() {
    #[derive(Resource, Default)]
    struct Entered(Vec<Option<Entity>>);

    let mut game = Game::new();
    let hero = game.walker();
    game.app.init_resource::<Entered>().world_mut().entity_mut(hero).observe(
        |event: On<SimEvent>, sim: Res<Sim>, mut entered: ResMut<Entered>| {
            if let Happened::TriggerEntered { trigger, .. } = event.what {
                entered.0.push(sim.entity(trigger));
            }
        },
    );
    let mut rocket = Projectile::new([-9.0, 1.0, -5.0], [0.0, 0.0, 10.0]);
    rocket.damage = 500.0;
    let rocket = game.sim().launch(rocket).unwrap();
    game.frames(6, TICK);
    let rocket = game.sim().entity(rocket).unwrap();
    assert_near(game.get::<Transform>(rocket).translation, [-9.0, 1.0, -4.0]);
    game.frames(50, TICK);

    let [alarm, sentry] = ["alarm", "sentry"].map(|name| game.named(name));
    assert_eq!(game.app.world().resource::<Entered>().0, [alarm]);
    let subjects = |is_wanted: fn(&Happened) -> bool| {
        Vec::from_iter(
            game.seen::<SimEvent>().iter().filter(|event| is_wanted(&event.what)).map(|event| event.entity),
        )
    };
    assert_eq!(subjects(|what| matches!(what, Happened::Struck { .. })), [rocket]);
    assert_eq!(subjects(|what| matches!(what, Happened::Died)), [sentry.unwrap()]);
    assert!(game.app.world().get_entity(rocket).is_err());
}

#[test]
fn a_type_file_that_is_edited_mid_run_changes_the_running_game() {
    let mut game = Game::new();
    let hero = game.walker();
    let ogre = game.app.world_mut().spawn((Body::new("ogre"), Transform::from_xyz(40.0, 0.0, 0.0))).id();
    game.frames(11, TICK);
    let [error] = game.seen::<SimError>() else { panic!("one error, once") };
    assert_eq!(
        (error.entity, error.error.to_string()),
        (Some(ogre), "the pack has no type `ogre`".to_owned())
    );
    let gate = game.named("gate").unwrap();

    game.edit(&[
        ("speed = 5", "speed = 10\n[body.ogre]\nextends = 'soldier'\nscale = 2"),
        ("solid.box = { model = 'crate', at = [9,", "solid.chest = { model = 'crate', at = [19,"),
        ("[1, 0, 2]", "[7, 0, 2]"),
        ("marker.well", "marker.pond"),
    ]);
    assert_eq!(game.seen::<PackReloaded>()[0].changes.types.added, [Id::of("ogre")]);
    // Eleven ticks at 5 m/s, and all but the last of ten at 10 m/s.
    game.frames(10, TICK);
    assert_near(game.get::<Transform>(hero).translation, [0.0, 0.0, 1.1 + 1.8]);
    assert_eq!(game.get::<Transform>(ogre).scale, Vec3::splat(2.0));
    assert_near(game.get::<Transform>(gate).translation, [7.0, 0.0, 2.0]);
    assert_eq!(
        ["box", "well", "chest", "pond"].map(|name| game.named(name).is_some()),
        [false, false, true, true]
    );

    // A second save is followed too.
    game.edit(&[("speed = 5", "speed = 1")]);
    let thing = game.get::<SimThing>(hero).get();
    assert_eq!(game.sim().body(thing).unwrap().speed_limit(), 1.0);
}

#[test]
fn a_damaged_pack_leaves_the_game_running_on_the_last_good_one() {
    let mut game = Game::new();
    let hero = game.walker();
    game.watcher.kill().and_then(|()| game.watcher.wait()).unwrap();
    std::fs::write(game.folder.path().join("assets/game.bodypack"), "BODYPACK").unwrap();
    game.wait_for(|game| !game.seen::<AssetLoadFailedEvent<PackAsset>>().is_empty());
    game.frames(11, TICK);
    assert_near(game.get::<Transform>(hero).translation, [0.0, 0.0, 1.0]);
}
