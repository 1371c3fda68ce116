//! Reloading the pack of a running simulation.

use bodyc_runtime::{Generation, Id};
use bodyc_sim::{Filter, Geometry, Placement, SKIN, Settings, Simulation, Spawn, Steering, Thing, Vec3};

use crate::support::{Needs, Rig, assert_near, bake, build, each_world, v};

const TYPES: &str = "
[body.human]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
stance.crouch = { height = 1.1 }
health = 100
movement.speed = 4
[body.pet]
shape = { kind = 'sphere', radius = 0.3 }
[status.slowed]
speed = 0.5
duration = 9
[model.plinth]
shape = { kind = 'box', width = 2, height = 1, depth = 2 }
[model.crate]
shape = { kind = 'box', width = 1, height = 1.0, depth = 1 }
physics = { immovable = false, mass = 20 }
";

fn edited(changes: &[(&str, &str)]) -> Generation {
    bake(&changes.iter().fold(TYPES.to_owned(), |text, (old, new)| {
        assert!(text.contains(old));
        text.replace(old, new)
    }))
}

fn start(make: &dyn Fn() -> Rig) -> (Rig, Thing) {
    let mut rig = make().floored();
    rig.reload(edited(&[]));
    let body = rig.spawn("human", [0.0; 3]);
    rig.add_status(body, "slowed").unwrap();
    (rig, body)
}

#[test]
fn a_body_keeps_its_stance_statuses_and_share_of_health_and_grows_when_there_is_room() {
    each_world(Needs::Boxes, |make| {
        let (mut rig, body) = start(make);
        rig.set_stance(body, Some(Id::of("crouch"))).and_then(|()| rig.damage(body, 50.0)).unwrap();
        rig.block([-9.0, 1.2, -1.0], [9.0, 2.0, 1.0]);
        rig.run(60);
        let report = rig.reload(edited(&[
            ("height = 1.1", "height = 1.5"),
            ("health = 100", "health = 30"),
            ("speed = 4", "speed = 6"),
        ]));
        assert_eq!(report, Default::default());
        assert_eq!(
            (rig.of(body).stance(), rig.of(body).health(), rig.of(body).speed_limit()),
            (Id::of("crouch"), 15.0, 3.0)
        );
        assert_near(rig.of(body).statuses().next().unwrap().1.unwrap(), 8.0, 1e-9);
        assert!(rig.of(body).is_waiting() && rig.height(body) < 1.11);
        rig.press(body, Steering::toward(Vec3::Z));
        rig.until(60, |rig| rig.height(body) == 1.5);
    });
}

#[test]
fn placed_models_get_their_new_colliders_and_physics() {
    each_world(Needs::Boxes, |make| {
        let (mut rig, _) = start(make);
        let (_, prop) = (rig.model("plinth", [9.0, 0.0, 0.0]), rig.model("crate", [-9.0, 0.0, 0.0]));
        let body = rig.spawn("human", [9.0, 1.0, 0.0]);
        rig.reload(edited(&[
            ("height = 1,", "height = 1.25,"),
            ("height = 1.0", "height = 3"),
            ("mass = 20", "mass = 5"),
        ]));
        let top = |x: f64| rig.ray([x, 9.0, 0.0], [x, 0.0, 0.0], Filter::MOVE).unwrap().point.y;
        assert_eq!((top(9.0), top(-9.0), rig.solid(prop).unwrap().mass()), (1.25, 3.0, 5.0));
        rig.run(1);
        assert_near(rig.at(body), v(9.0, 1.25 + SKIN, 0.0), 1e-6);
    });
}

#[test]
fn what_lost_its_type_keeps_the_old_one_through_a_snapshot_until_the_type_returns() {
    let (mut rig, body) = start(&Rig::plain);
    let (plinth, pet) = (rig.model("plinth", [9.0, 0.0, 0.0]), rig.spawn("pet", [-9.0, 0.0, 0.0]));
    rig.add_status(pet, "slowed").unwrap();
    let without = edited(&[
        ("body.human", "body.other"),
        ("model.plinth", "model.another"),
        ("status.slowed", "status.else"),
    ]);
    let report = rig.reload(without.clone());
    assert_eq!((report.orphans, report.lost_statuses), (vec![plinth, body], vec![(pet, Id::of("slowed"))]));
    assert_eq!(rig.reload(without.clone()).orphans, [plinth, body]);

    rig.press(body, Steering::toward(Vec3::X).crouch(true));
    let mut copy = Simulation::new(without, Settings::default()).unwrap();
    copy.restore(&rig.snapshot()).unwrap();
    (0..300).for_each(|_| copy.tick());
    rig.run(300);
    assert_eq!(copy.hash(), rig.hash());
    assert_near(rig.at(body).x, 7.6 - SKIN, 1e-6);
    assert!(
        rig.of(body).is_orphan()
            && rig.of(body).wears().name() == "human"
            && rig.of(body).speed_limit() == 2.0
    );

    assert_eq!(rig.reload(edited(&[("speed = 4", "speed = 8")])), Default::default());
    assert!(!rig.of(body).is_orphan() && rig.of(body).speed_limit() == 4.0);
}

#[test]
fn a_renamed_type_or_status_is_followed() {
    let (mut rig, body) = start(&Rig::plain);
    let renamed = [
        ("[body.human]", "[body.person]\nrenamed_from = ['human']"),
        ("[status.slowed]", "[status.weary]\nrenamed_from = ['slowed']"),
    ];
    assert_eq!(rig.reload(edited(&renamed)), Default::default());
    assert_eq!(
        (rig.of(body).own_type(), rig.of(body).statuses().next().unwrap().0),
        (Id::of("person"), Id::of("weary"))
    );
    rig.remove_status(body, "slowed").unwrap();
    assert_eq!(rig.of(body).speed_limit(), 4.0);
}

#[test]
fn a_saved_game_is_adopted_after_a_patch_and_never_restored_by_mistake() {
    let (mut rig, body) = start(&Rig::plain);
    rig.damage(body, 50.0).unwrap();
    let saved = rig.snapshot();
    let mut patched = Simulation::new(
        edited(&[("health = 100", "health = 300"), ("radius = 0.4", "radius = 0.5")]),
        Settings::default(),
    )
    .unwrap();
    assert_eq!(patched.restore(&saved), Err(bodyc_sim::Error::OtherPack));
    patched.adopt(&saved).unwrap();
    assert_eq!(
        (patched.body(body).unwrap().health(), patched.body(body).unwrap().shape().size()[0]),
        (150.0, 1.0)
    );

    let mut gutted = Simulation::new(edited(&[("body.human", "body.other")]), Settings::default()).unwrap();
    assert_eq!(gutted.adopt(&saved).unwrap_err().to_string(), "the pack has no type `human`");
    assert_eq!(gutted.things().count(), 0);
}

#[test]
fn a_snapshot_holds_only_the_types_of_its_orphans_and_only_while_they_last() {
    let filler = |index| format!("[body.b{index}]\nshape = {{ kind = 'sphere', radius = {} }}\n", index + 1);
    let large = TYPES.to_owned() + &String::from_iter((0..500).map(filler));
    let mut sim = Simulation::new(bake(&large), Settings::default()).unwrap();
    let plinth = sim.add_model("plinth", Placement::default()).unwrap();
    let pet = sim.spawn("pet", Spawn::at([9.0, 0.0, 0.0])).unwrap();
    assert!(sim.pack().as_bytes().len() > 100_000);
    let before = sim.snapshot().len();

    let patched = bake(
        &large
            .replace("model.plinth", "model.x")
            .replace("body.pet", "body.y")
            .replace("body.human", "body.z"),
    );
    assert_eq!(sim.reload(patched.clone()).orphans, [plinth, pet]);
    assert!(sim.snapshot().len() < before + 2000);
    let mut copy = Simulation::new(patched, Settings::default()).unwrap();
    copy.restore(&sim.snapshot()).unwrap();
    for sim in [&mut sim, &mut copy] {
        // An orphan can still take its old pack's statuses, and swap to another deleted type.
        sim.add_status(pet, "slowed").and_then(|()| sim.swap(pet, "human")).unwrap();
        assert_eq!(sim.body(pet).unwrap().speed_limit(), 4.0 * 0.5);
        assert_eq!(sim.solid(plinth).unwrap().model().unwrap().name(), "plinth");
        sim.remove(plinth).and_then(|()| sim.remove(pet)).unwrap();
        assert!(sim.snapshot().len() < before);
    }
}

#[test]
fn simulations_and_reloads_share_a_walk_surface_until_it_changes() {
    let bridge_pack = |keys: &str| {
        let folder = tempfile::tempdir().unwrap();
        let model = include_bytes!("../../../../content/models/bridge.glb");
        std::fs::write(folder.path().join("bridge.glb"), model).unwrap();
        std::fs::write(
            folder.path().join("types.toml"),
            format!("[model.bridge]\nmesh = 'bridge.glb'\n{keys}"),
        )
        .unwrap();
        build(folder.path())
    };
    let deck = |sim: &Simulation| {
        let pieces = sim.pieces(sim.things().next().unwrap()).unwrap();
        let mut meshes = pieces.iter().filter_map(|piece| match piece.geometry() {
            Geometry::Mesh(mesh, _) => Some(mesh.clone()),
            _ => None,
        });
        meshes.next().unwrap()
    };
    let pack = bridge_pack("");
    let [first, mut second] = [(); 2].map(|()| {
        let mut sim = Simulation::new(pack.clone(), Settings::default()).unwrap();
        sim.add_model("bridge", Placement::default()).unwrap();
        sim
    });
    let original = deck(&first);
    let is_shared = |sim: &Simulation| std::ptr::eq(deck(sim).triangles(), original.triangles());
    assert!(is_shared(&second));
    second.reload(bridge_pack("physics.friction = 0.9"));
    assert!(is_shared(&second));

    second.reload(bridge_pack("scale = 2"));
    assert!(!is_shared(&second) && is_shared(&first));
    assert!(deck(&second).points().eq(original.points().map(|point| point * 2.0)));
}
