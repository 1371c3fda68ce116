//! What a game keeps its own books by: user data, trigger events, attackers, masks, and reading volumes and pieces back.

use bodyc_runtime::Id;
use bodyc_sim::{
    Cause, Checkpoint, Convex, Error, Filter, Happened, Overlap, Pose, Projectile, Ray, Replay, Rotation,
    Settings, Simulation, Sweep, Thing, Vec3, Volume, VolumeKind,
};

use crate::support::{Rig, assert_near, bake, bounds, pack, v};

/// Each trigger that a thing has entered (`true`) or exited (`false`), with the part.
fn crossings(rig: &Rig, visitor: Thing) -> Vec<(bool, Thing, Option<Id>)> {
    rig.seen(visitor, |what| match what {
        Happened::TriggerEntered { trigger, part, .. } => Some((true, trigger, part)),
        Happened::TriggerExited { trigger, part, .. } => Some((false, trigger, part)),
        _ => None,
    })
}

fn trigger(rig: &mut Rig, from_z: f64, to_z: f64) -> Thing {
    rig.add_volume(Volume::trigger(bounds([-9.0, 0.0, from_z], [9.0, 3.0, to_z]))).unwrap()
}

#[test]
fn user_data_on_every_kind_of_thing_is_hashed_rolled_back_saved_and_replayed() {
    let mut rig = Rig::plain().floored();
    rig.start_recording();
    let things = [
        rig.block([5.0; 3], [6.0; 3]),
        rig.model("crate", [3.0, 0.0, 0.0]),
        rig.spawn("human", [0.0; 3]),
        trigger(&mut rig, 5.0, 6.0),
        rig.launch(Projectile::new([0.0, 9.0, 0.0], Vec3::Y)).unwrap(),
    ];
    let data = |sim: &Simulation| things.map(|thing| sim.user_data(thing).unwrap());
    assert_eq!(data(&rig), [0; 5]);
    for (thing, number) in things.into_iter().zip(1..) {
        let before = rig.hash();
        rig.set_user_data(thing, number).unwrap();
        assert_ne!(rig.hash(), before);
    }
    let mut checkpoint = Checkpoint::new();
    rig.save_checkpoint(&mut checkpoint);
    things.into_iter().for_each(|thing| rig.set_user_data(thing, u64::MAX).unwrap());
    rig.restore_checkpoint(&checkpoint).unwrap();

    let [mut restored, mut replayed] =
        [(); 2].map(|()| Simulation::new(pack(), Settings::default()).unwrap());
    restored.restore(&rig.snapshot()).unwrap();
    Replay::open(&rig.finish_recording().unwrap()).unwrap().play(&mut replayed).unwrap();
    assert_eq!([data(&rig), data(&restored), data(&replayed)], [[1, 2, 3, 4, 5]; 3]);

    rig.remove(things[1]).unwrap();
    let heir = rig.model("crate", [3.0, 0.0, 0.0]);
    assert_eq!((rig.user_data(things[1]), rig.user_data(heir)), (Err(Error::Gone(things[1])), Ok(0)));
}

#[test]
fn an_event_carries_its_things_user_data_even_when_a_projectile_has_ended() {
    let mut rig = Rig::plain().floored();
    let body = rig.spawn("human", [0.0; 3]);
    rig.set_user_data(body, 7).unwrap();
    for (user_data, lifetime, speed) in [(8, 1.0, 600.0), (9, 0.01, 1.0)] {
        let mut shot = Projectile::new([0.0, 1.0, -5.0], Vec3::Z * speed);
        shot.damage = 1.0;
        shot.lifetime = lifetime;
        shot.user_data = user_data;
        rig.launch(shot).unwrap();
    }
    rig.run(1);
    // The first shot strikes, the body is damaged, and the second shot expires.
    assert_eq!(Vec::from_iter(rig.events().iter().map(|event| event.user_data)), [8, 7, 9]);
}

#[test]
fn a_walk_through_two_triggers_enters_and_exits_each_once_at_its_faces() {
    let mut rig = Rig::plain().floored();
    let [first, second] = [trigger(&mut rig, 2.05, 4.05), trigger(&mut rig, 4.05, 6.05)];
    let body = rig.spawn("capsule", [0.0; 3]);
    rig.go(body, [0.0, 0.0, 6.0]);
    // The capsule's radius is 0.4 m, and it moves 0.1 m in a tick.
    for (count, z) in [(1, 1.7), (2, 3.7), (3, 4.5), (4, 6.5)] {
        rig.until(60, |rig| crossings(rig, body).len() == count);
        assert_near(rig.at(body).z, z, 1e-6);
        assert_eq!(rig.trigger_overlaps().len(), [1, 2, 1, 0][count - 1]);
    }
    assert_eq!(
        crossings(&rig, body),
        [(true, first, None), (true, second, None), (false, first, None), (false, second, None)]
    );
}

#[test]
fn a_fast_prop_that_crosses_a_thin_trigger_in_one_tick_enters_and_then_exits() {
    let mut rig = Rig::plain();
    let sheet = trigger(&mut rig, 5.0, 5.01);
    let rocket = rig.model("rocket", [0.0, 1.0, 0.0]);
    rig.set_velocity(rocket, Vec3::Z * 600.0).unwrap();
    rig.run(2);
    assert_eq!(crossings(&rig, rocket), [(true, sheet, None), (false, sheet, None)]);
}

#[test]
fn each_trigger_part_of_a_model_is_entered_and_read_back_by_itself() {
    let mut rig = Rig::plain().floored();
    rig.reload(bake(
        "[body.walker]\nshape = { kind = 'capsule', height = 1.8, radius = 0.4 }
         [model.mine]
         shape = { kind = 'box', width = 0.1, height = 0.1, depth = 0.1 }
         part.beep = { kind = 'sphere', radius = 3, at = [0, 1, 0], solid = false }
         part.boom = { kind = 'sphere', radius = 1, at = [0, 1, 0], solid = false }",
    ));
    let mine = rig.model("mine", [0.7, 0.0, 5.0]);
    let body = rig.spawn("walker", [0.0; 3]);
    rig.go(body, [0.0, 0.0, 6.0]);
    rig.run(100);
    let [beep, boom] = ["beep", "boom"].map(|name| Some(Id::of(name)));
    assert_eq!(
        crossings(&rig, body),
        [(true, mine, beep), (true, mine, boom), (false, mine, boom), (false, mine, beep)]
    );
    let parts = Vec::from_iter(
        rig.trigger_pieces(mine).unwrap().iter().map(|piece| (piece.part(), piece.bounds().max.z)),
    );
    assert_eq!((parts, rig.pieces(mine).unwrap().len()), (vec![(beep, 8.0), (boom, 6.0)], 1));
}

#[test]
fn every_entry_has_its_exit_however_the_overlap_ends() {
    type Ending = fn(&mut Rig, Thing, Thing) -> Result<(), Error>;
    let endings: [Ending; 7] = [
        |rig, body, _| rig.remove(body),
        |rig, body, _| rig.set_active(body, false),
        |rig, body, _| rig.damage(body, 1e3),
        |rig, body, _| rig.teleport(body, [0.0, 0.0, 9.0]),
        |rig, _, zone| rig.remove(zone),
        |rig, _, zone| rig.set_active(zone, false),
        |rig, _, zone| rig.set_pose(zone, Pose::at([0.0, 50.0, 0.0])),
    ];
    for end in endings {
        let mut rig = Rig::plain().floored();
        let zone = trigger(&mut rig, -1.0, 1.0);
        let body = rig.spawn("human", [0.0; 3]);
        rig.run(3);
        // A restored simulation knows that the body is already inside.
        let snapshot = rig.snapshot();
        rig.restore(&snapshot).unwrap();
        rig.run(3);
        end(&mut rig, body, zone).unwrap();
        rig.run(3);
        assert_eq!(crossings(&rig, body), [(true, zone, None), (false, zone, None)]);
    }
}

#[test]
fn a_veto_is_an_exit_and_a_full_tick_is_not() {
    let mut rig = Rig::set_up(|settings| {
        settings.max_pairs = 2;
        settings.max_contacts = 1;
    })
    .floored();
    let zone = trigger(&mut rig, -1.0, 1.0);
    let [first, second, third] =
        [(-4.0, 9.0), (0.0, 0.0), (4.0, 0.0)].map(|(x, z)| rig.spawn("human", [x, 0.0, z]));
    rig.run(1);
    rig.teleport(first, [-4.0, 0.0, 0.0]).unwrap();
    rig.run(3);
    assert!(rig.overflow().pairs && rig.overflow().contacts);
    assert_eq!(
        [first, second, third].map(|body| crossings(&rig, body)),
        [(); 3].map(|()| vec![(true, zone, None)])
    );
    rig.tick_filtered(|body, _| body != first);
    assert_eq!(Vec::from_iter(rig.trigger_overlaps().iter().map(|overlap| overlap.visitor)), [second, third]);
}

#[test]
fn damage_and_death_name_the_attacker_and_the_part() {
    let mut rig = Rig::plain().floored();
    rig.start_recording();
    let [shooter, shot, stabbed, fallen] =
        [[0.0, 0.0, -5.0], [0.0; 3], [5.0, 0.0, 0.0], [9.0, 99.0, 0.0]].map(|at| rig.spawn("human", at));
    let [head, torso] = ["head", "torso"].map(|name| Some(Id::of(name)));
    let mut bullet = Projectile::new([0.0, 1.65, -5.0], Vec3::Z * 600.0);
    bullet.owner = Some(shooter);
    bullet.damage = 50.0;
    rig.launch(bullet).unwrap();
    rig.damage_by(stabbed, 60.0, Some(shot), head).unwrap();
    rig.damage_by(stabbed, 60.0, Some(shooter), torso).unwrap();
    rig.damage_by(stabbed, 60.0, Some(shot), head).unwrap();
    rig.run(240);

    let killers = |body| {
        rig.seen(body, |what| {
            if let Happened::Killed { cause, by, part, .. } = what { Some((cause, by, part)) } else { None }
        })
    };
    assert_eq!(killers(shot), [(Cause::Projectile, Some(shooter), head)]);
    assert_eq!(killers(stabbed), [(Cause::Game, Some(shooter), torso)]);
    assert_eq!(killers(fallen), [(Cause::Fall, None, None)]);
    let wounds = rig.seen(stabbed, |what| {
        if let Happened::Damaged { by, part, .. } = what { Some((by?, part)) } else { None }
    });
    assert_eq!(wounds, [(shot, head), (shooter, torso), (shot, head)]);

    let mut replay = Replay::open(&rig.finish_recording().unwrap()).unwrap();
    let mut replayed = Simulation::new(pack(), Settings::default()).unwrap();
    replay.step(&mut replayed).unwrap();
    let events = Vec::from_iter(replayed.events().iter().map(|event| (event.thing, event.what)));
    assert!(events.len() > 5 && rig.log.starts_with(&events));
}

#[test]
fn a_projectile_passes_through_the_layers_that_its_mask_lacks() {
    for is_set_later in [false, true] {
        let mut rig = Rig::plain().floored();
        let [friend, foe] = [2.0, 4.0].map(|z| rig.spawn("human", [0.0, 0.0, z]));
        rig.set_layers(friend, 0b010).and_then(|()| rig.set_layers(foe, 0b100)).unwrap();
        let mut rocket = Projectile::new([0.0, 1.0, 0.0], Vec3::Z * 30.0);
        rocket.damage = 10.0;
        rocket.mask = if is_set_later { 0 } else { 0b101 };
        let rocket = rig.launch(rocket).unwrap();
        if is_set_later {
            rig.set_mask(rocket, 0b101).unwrap();
        }
        rig.run(20);
        assert_eq!([friend, foe].map(|body| rig.damage_to(body)), [0.0, 10.0]);
    }
}

#[test]
fn a_volume_reads_back_as_it_was_added_and_moved() {
    let mut rig = Rig::plain();
    let region = bounds([0.0; 3], [2.0, 4.0, 6.0]);
    for (volume, kind) in [
        (Volume::ladder(region), VolumeKind::Ladder),
        (Volume::trigger(region), VolumeKind::Trigger),
        (Volume::portal(region, Vec3::X), VolumeKind::Portal(Vec3::X)),
    ] {
        let thing = rig.add_volume(volume).unwrap();
        assert_eq!((rig.volume(thing).unwrap().kind(), rig.volume(thing).unwrap().bounds()), (kind, region));
    }
    let lava = rig.add_volume(Volume::liquid("Lava", region).harm(5.0).current(Vec3::Z)).unwrap();
    assert_eq!(rig.volume(lava).unwrap().pose(), Pose::at([1.0, 2.0, 3.0]));
    let turned = Pose::new([10.0, 0.0, 0.0], Rotation::from_yaw(90.0));
    rig.set_pose(lava, turned).and_then(|()| rig.set_active(lava, false)).unwrap();
    let view = rig.volume(lava).unwrap();
    assert_eq!(
        (view.kind(), view.harm(), view.current()),
        (VolumeKind::Liquid(Id::of("lava")), 5.0, Vec3::Z)
    );
    assert_eq!((view.pose(), view.is_active()), (turned, false));
    assert_eq!([view.bounds(), view.convex().bounds()], [bounds([7.0, -2.0, -1.0], [13.0, 2.0, 1.0]); 2]);
    let body = rig.spawn("human", [0.0; 3]);
    assert_eq!(rig.volume(body).unwrap_err(), Error::WrongKind(body));
}

#[test]
fn one_piece_can_be_asked_each_kind_of_query() {
    let mut rig = Rig::plain();
    let block = rig.block([-1.0, -1.0, 4.0], [1.0, 1.0, 5.0]);
    let piece = &rig.pieces(block).unwrap()[0];
    let [mut by_ray, mut by_ball] = [None; 2];
    piece.ray(&Ray::new(Vec3::ZERO, Vec3::Z * 9.0, Filter::ALL).unwrap(), &mut by_ray);
    let ball = Convex::sphere(Vec3::ZERO, 0.5);
    piece.sweep(&Sweep::new(&ball, Vec3::Z * 3.0, 9.0, Filter::ALL).unwrap(), &mut by_ball);
    assert_near(by_ray.unwrap().distance, 4.0, 1e-9);
    assert_near(by_ball.unwrap().distance, 3.5, 1e-4);
    let is_touched =
        |radius| piece.overlaps(&Overlap::new(&Convex::sphere(Vec3::ZERO, radius), Filter::ALL).unwrap());
    assert_eq!([3.9, 4.1].map(is_touched), [false, true]);

    for to in [Vec3::ZERO, v(f64::NAN, 0.0, 0.0), v(f64::INFINITY, 0.0, 0.0)] {
        assert!(
            Ray::new(Vec3::ZERO, to, Filter::ALL).is_none()
                && Ray::new(to, Vec3::ZERO, Filter::ALL).is_none()
        );
    }
}
