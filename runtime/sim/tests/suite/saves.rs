//! Loading a saved game onto the present level, after a patch.

use bodyc_runtime::Id;
use bodyc_sim::{
    Error, Filter, Happened, LoadReport, Omission, Placement, Pose, Replay, SKIN, Settings, Simulation,
    Solid, Spawn, Thing, Vec3, Volume,
};
use fastrand::Rng;

use crate::determinism::forged;
use crate::random_games::Game;
use crate::support::{Case, assert_near, bake, bounds, v};

const TYPES: &str = "
[body.human]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
[body.pet]
shape = { kind = 'sphere', radius = 0.3 }
[status.slowed]
speed = 0.5
[model.flowerpot]
shape = { kind = 'box', width = 0.3, height = 0.3, depth = 0.3 }
physics.immovable = false
[model.plinth]
shape = { kind = 'box', width = 2, height = 1, depth = 2 }
";

const KEEP: &str = "
[level.keep]
solid.floor = { min = [-50, -1, -50], max = [50, 0, 50] }
solid.gate = { model = 'plinth', at = [0, 0, 10] }
solid.statue = { model = 'plinth', at = [0, 0, 20] }
solid.wall = { min = [-1, 0, 30], max = [1, 2, 31] }
solid.pot = { model = 'flowerpot', at = [5, 0, 0] }
solid.lift = { min = [-21, 0, -1], max = [-19, 1, 1], path = [[-21, 9, -1]], speed = 1 }
volume.alarm = { kind = 'trigger', min = [-22, 0, -2], max = [-18, 20, 2] }
body.guard = { type = 'human', at = [9, 0, 0] }
";

/// A simulation of `text`, without the lines that start with any of `deleted`, and with some `changes`.
fn patched(text: &str, deleted: &[&str], changes: &[(&str, &str)]) -> Simulation {
    let kept = text.lines().filter(|line| !deleted.iter().any(|start| line.starts_with(start)));
    let text = changes.iter().fold(Vec::from_iter(kept).join("\n"), |text, (old, new)| {
        assert!(text.contains(old));
        text.replace(old, new)
    });
    Simulation::new(bake(&text), Settings::default()).unwrap()
}

fn run(sim: &mut Simulation, ticks: usize) -> Vec<Happened> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        sim.tick();
        events.extend(sim.events().iter().map(|event| event.what));
    }
    events
}

fn block(sim: &mut Simulation, min: [f64; 3], max: [f64; 3]) -> Thing {
    sim.add_solid(&Solid::between(min, max), Placement::default()).unwrap()
}

fn floor(sim: &mut Simulation) -> Thing {
    block(sim, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])
}

/// The height of whatever is at `z`, on the line x = 0.
fn top_at(sim: &Simulation, z: f64) -> f64 {
    sim.ray([0.0, 50.0, z], [0.0, -1.0, z], Filter::MOVE).unwrap().point.y
}

fn sentences(report: &LoadReport) -> Vec<String> {
    report.left_out.iter().map(ToString::to_string).collect()
}

#[test]
fn deleted_types_and_statuses_are_left_out_by_name_and_the_rest_is_loaded() {
    let mut old = patched(TYPES, &[], &[]);
    floor(&mut old);
    let pot = old.add_model("flowerpot", Placement::at([3.0, 1.0, 0.0])).unwrap();
    let hero = old.spawn("human", Spawn::at([0.0, 0.0, 2.0])).unwrap();
    let pet = old.spawn("pet", Spawn::at([0.0, 5.0, 0.0])).unwrap();
    old.add_status(hero, "slowed")
        .and_then(|()| old.damage(hero, 25.0))
        .and_then(|()| old.set_user_data(pet, 7))
        .unwrap();

    let changes = [("flowerpot", "vase"), ("status.slowed", "status.weary"), ("body.pet", "model.pet")];
    let mut sim = patched(TYPES, &[], &changes);
    floor(&mut sim);
    let report = sim.load_save(&old.snapshot()).unwrap();
    assert_eq!(
        sentences(&report),
        [
            "prop 0 at [3.00, 1.00, 0.00] was left out: the pack has no type `flowerpot`",
            "body 0 at [0.00, 0.01, 2.00] lost a status: the pack has no status `slowed`",
            "body 1 at [0.00, 5.00, 0.00] was left out: the pack has no type `pet`",
        ]
    );
    let facts = Vec::from_iter(
        report.left_out.iter().map(|entry| (entry.thing, entry.reason, entry.id, entry.user_data)),
    );
    assert_eq!(facts[0], (pot, Omission::DeletedType, Some(Id::of("flowerpot")), 0));
    assert_eq!(
        facts[1..],
        [
            (hero, Omission::DeletedStatus, Some(Id::of("slowed")), 0),
            (pet, Omission::DeletedType, Some(Id::of("pet")), 7)
        ]
    );
    let body = sim.body(hero).unwrap();
    assert_eq!((body.health(), body.statuses().count(), sim.things().count()), (75.0, 0, 2));
}

#[test]
fn a_level_that_the_game_builds_keeps_its_patch_and_takes_the_saved_state_of_what_was_not_patched() {
    // The patch adds a wall before all the rest, so that every handle changes, and lowers another.
    let build = |sim: &mut Simulation, is_patched: bool| {
        if is_patched {
            block(sim, [-1.0, 0.0, 40.0], [1.0, 4.0, 41.0]);
            sim.add_volume(Volume::ladder(bounds([40.0; 3], [41.0; 3]))).unwrap();
        }
        floor(sim);
        let lift = block(sim, [-21.0, 0.0, -1.0], [-19.0, 1.0, 1.0]);
        sim.set_path(lift, &[Vec3::Y * 9.0], 1.0, 0.0).unwrap();
        let door = sim
            .add_model(if is_patched { "pedestal" } else { "plinth" }, Placement::at([0.0, 0.0, 10.0]))
            .unwrap();
        let alarm = sim.add_volume(Volume::trigger(bounds([-22.0, 0.0, -2.0], [-18.0, 20.0, 2.0]))).unwrap();
        let wall = block(sim, [-1.0, 0.0, 30.0], [1.0, if is_patched { 1.0 } else { 2.0 }, 31.0]);
        [lift, door, alarm, wall]
    };
    let mut old = patched(TYPES, &[], &[]);
    let [old_lift, old_door, old_alarm, old_wall] = build(&mut old, false);
    let hero = old.spawn("human", Spawn::at([-20.0, 1.0, 0.0])).unwrap();
    old.set_pose(old_door, Pose::at([0.0, 0.0, 15.0])).and_then(|()| old.set_user_data(old_door, 1)).unwrap();
    run(&mut old, 120);

    let mut sim = patched(TYPES, &[], &[("[model.plinth]", "[model.pedestal]\nrenamed_from = ['plinth']")]);
    let [lift, door, alarm, _] = build(&mut sim, true);
    let report = sim.load_save(&old.snapshot()).unwrap();
    assert_eq!(
        sentences(&report),
        [format!("{old_wall} at [0.00, 1.00, 30.50] was left out: the level has no solid there")]
    );
    assert_eq!(report.new_handles[1..], [(old_lift, lift), (old_door, door), (old_alarm, alarm)]);
    assert_eq!([10.0, 15.0, 30.5, 40.5].map(|z| top_at(&sim, z)), [0.0, 1.0, 1.0, 4.0]);
    assert_eq!((sim.user_data(door), sim.ticks()), (Ok(1), 120));

    // The hero rides on without landing again, and without entering the trigger again.
    assert_eq!(sim.body(hero).unwrap().ground().unwrap().thing, lift);
    assert!(run(&mut sim, 60).iter().all(|what| matches!(what, Happened::Contact { .. })));
    assert_near(sim.body(hero).unwrap().position(), v(-20.0, 1.0 + 3.0 + SKIN, 0.0), 1e-6);
}

#[test]
fn a_body_is_freed_from_a_new_wall_and_falls_where_its_floor_has_gone() {
    let mut old = patched(TYPES, &[], &[]);
    floor(&mut old);
    block(&mut old, [9.0, 0.0, -1.0], [11.0, 2.0, 1.0]);
    let [walled, dropped] = [[0.0; 3], [10.0, 2.0, 0.0]].map(|at| old.spawn("human", Spawn::at(at)).unwrap());
    let mut sim = patched(TYPES, &[], &[]);
    floor(&mut sim);
    block(&mut sim, [-5.0, 0.0, -5.0], [5.0, 9.0, 0.1]);
    sim.load_save(&old.snapshot()).unwrap();
    run(&mut sim, 1);
    assert_near(sim.body(walled).unwrap().position().z, 0.5, 0.01);
    run(&mut sim, 60);
    assert_near(sim.body(dropped).unwrap().position().y, SKIN, 1e-6);
}

#[test]
fn a_packs_level_gets_its_patch_whether_it_is_loaded_fresh_played_in_or_not_loaded() {
    let text = [TYPES, KEEP].concat();
    let mut old = patched(&text, &[], &[]);
    old.load_level("keep").unwrap();
    let [gate, statue, guard] =
        ["gate", "statue", "guard"].map(|name| old.level_thing("keep", name).unwrap());
    old.set_pose(gate, Pose::at([0.0, 0.0, 15.0])).and_then(|()| old.remove(statue)).unwrap();
    old.teleport(guard, [-20.0, 1.0, 0.0]).unwrap();
    run(&mut old, 120);
    let save = old.snapshot();

    let changes = [
        ("flowerpot", "vase"),
        ("max = [1, 2, 31] }", "max = [1, 3, 31] }\nsolid.added = { min = [-1, 0, 40], max = [1, 4, 41] }"),
        ("body.guard", "body.cook = { type = 'human', at = [15, 0, 0] }\nbody.guard"),
    ];
    for start in ["not loaded", "fresh", "played in"] {
        let _case = Case(start.into());
        let mut sim = patched(&text, &["solid.pot"], &changes);
        if start != "not loaded" {
            sim.load_level("keep").unwrap();
        }
        if start == "played in" {
            for name in ["gate", "added", "guard", "alarm"] {
                sim.remove(sim.level_thing("keep", name).unwrap()).unwrap();
            }
        }
        let lift = sim.level_thing("keep", "lift");
        sim.start_recording();
        let report = sim.load_save(&save).unwrap();
        assert_eq!(
            Vec::from_iter(report.left_out.iter().map(|entry| entry.name.as_deref())),
            [Some("flowerpot")]
        );
        assert_eq!([10.0, 15.0, 20.0, 30.5, 40.5].map(|z| top_at(&sim, z)), [0.0, 1.0, 0.0, 3.0, 4.0]);
        assert_eq!((sim.level_thing("keep", "guard"), sim.things().count()), (Ok(guard), 5 + 2 + 1));
        assert!(lift.is_err() || lift == sim.level_thing("keep", "lift"));
        assert!(sim.level_thing("keep", "cook").is_ok() && sim.level_thing("keep", "statue").is_err());

        assert!(run(&mut sim, 60).iter().all(|what| matches!(what, Happened::Contact { .. })));
        assert_near(sim.body(guard).unwrap().position().y, 1.0 + 3.0 + SKIN, 1e-6);
        let mut replayed = patched(&text, &["solid.pot"], &changes);
        Replay::open(&sim.finish_recording().unwrap()).unwrap().play(&mut replayed).unwrap();
        assert_eq!(replayed.hash(), sim.hash());
    }
}

#[test]
fn a_level_that_a_patch_deleted_gives_way_to_the_present_one() {
    let text = [TYPES, KEEP].concat();
    let mut old = patched(&text, &[], &[]);
    old.load_level("keep").unwrap();
    let mut sim = patched(&text, &["solid.pot", "body.guard"], &[("level.keep", "level.ruin")]);
    sim.load_level("ruin").unwrap();
    let report = sim.load_save(&old.snapshot()).unwrap();
    assert_eq!(Vec::from_iter(report.left_out.iter().map(|entry| entry.reason)), [Omission::NotInLevel; 6]);
    assert_eq!((Vec::from_iter(sim.loaded_levels()), sim.things().count()), (vec![Id::of("ruin")], 6 + 2));
}

#[test]
fn a_renamed_level_is_the_saved_one() {
    let text = [TYPES, KEEP].concat();
    let mut old = patched(&text, &[], &[]);
    old.load_level("keep").unwrap();
    old.remove(old.level_thing("keep", "gate").unwrap()).unwrap();
    let mut sim = patched(&text, &[], &[("[level.keep]", "[level.ruin]\nrenamed_from = ['keep']")]);
    sim.load_level("ruin").unwrap();
    assert_eq!(sim.load_save(&old.snapshot()), Ok(LoadReport::default()));
    assert_eq!((Vec::from_iter(sim.loaded_levels()), sim.things().count()), (vec![Id::of("ruin")], 7));
}

#[test]
fn with_no_patch_a_save_brings_back_everything_where_it_was() {
    let build = || Game::new(&mut Rng::with_seed(4), true, 8);
    let mut old = build();
    for tick in 0..200 {
        old.play(&mut Rng::with_seed(tick));
        old.sim.tick();
    }
    let mut new = build();
    assert_eq!(new.sim.load_save(&old.sim.snapshot()), Ok(LoadReport::default()));
    assert!(new.sim.things().eq(old.sim.things()));
    for thing in old.sim.things() {
        let pose = |sim: &Simulation| {
            sim.solid(thing).map(|solid| solid.pose()).or(sim.body(thing).map(|body| body.pose()))
        };
        assert_eq!(pose(&new.sim), pose(&old.sim));
    }
}

#[test]
fn damaged_saves_change_nothing_and_forged_ones_cannot_panic() {
    let mut sim = patched(&[TYPES, KEEP].concat(), &["solid.statue", "solid.wall", "body.guard"], &[]);
    sim.load_level("keep").unwrap();
    block(&mut sim, [1.0; 3], [2.0; 3]);
    sim.spawn("human", Spawn::at([-20.0, 1.0, 0.0])).unwrap();
    run(&mut sim, 2);
    let save = sim.snapshot();
    assert_eq!((sim.load_save(&save[1..]), sim.snapshot() == save), (Err(Error::Damaged), true));
    let mut opened = 0;
    for offset in 0..save.len() - 8 {
        for byte in [0x00, 0x01, 0x05, 0x7f] {
            let _case = Case(format!("{byte} at {offset}"));
            if sim.load_save(&forged(&save, |bytes| bytes[offset] = byte)).is_ok() {
                opened += 1;
                run(&mut sim, 1);
                sim.restore(&save).unwrap();
            }
        }
    }
    assert!(opened > save.len());
}
