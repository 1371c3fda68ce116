// Each call is seen to have its own effect. A soldier is a capsule of 1.8 by 0.4, and walks at 5 m/s.

#include <stdlib.h>

#include "check.h"

static void steering_and_wearing(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0)), wall;
    OK(bodyc_sim_add_box(sim, BOX(6, 0, -5, 7, 0.5, 5), NULL, &wall));
    OK(bodyc_sim_look(sim, hero, 90, 10));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .wish = BODYC_WISH_KEYS, .vector = {0, 0, 1})));
    run(sim, 60);
    uint32_t ticks;
    OK(bodyc_sim_advance_clock(sim, 2.25 * BODYC_TICK, &ticks));
    BodycBodyState body = body_of(sim, hero);
    EXPECT(ticks == 2 && body.is_grounded && body.is_alive && body.ground.thing != 0 && body.grip.thing == 0);
    SAME(body.position.x, 5);
    SAME(body.previous_position.x, 5 - 5 * BODYC_TICK);
    SAME(body.drawn_position.x, 5 - 0.75 * 5 * BODYC_TICK);
    SAME(body.pitch, 10);
    SAME(body.rotation.y, sqrt(0.5));
    SAME(body.convex.extents.y, 1.8);
    run(sim, 30);
    BodycBlocked blocked = BODYC_EMPTY(BodycBlocked);
    OK(bodyc_sim_blocked(sim, hero, &blocked));
    EXPECT(blocked.obstacle == BODYC_OBSTACLE_STEP && blocked.surface.thing == wall);
    SAME(blocked.measure, 0.5);

    // Facing +X, its right is +Z. Crouching halves its speed, and so does this difference.
    OK(bodyc_sim_steer(sim, hero, A(Steering, .wish = BODYC_WISH_KEYS, .vector = {1, 0, 0}, .crouch = 1)));
    OK(bodyc_sim_set_differences(sim, hero, A(Differences, .speed = SOME(0.5), .health = SOME(10))));
    run(sim, 2);
    body = body_of(sim, hero);
    SAME(body.velocity.z, 1.25);
    SAME(body.greatest_health, 10);
    BodycSteering steering = BODYC_EMPTY(BodycSteering);
    BodycDifferences differences = BODYC_EMPTY(BodycDifferences);
    OK(bodyc_sim_steering(sim, hero, &steering));
    OK(bodyc_sim_differences(sim, hero, &differences));
    EXPECT(steering.vector.x > 0 && steering.crouch && !steering.jump && differences.speed.is_set &&
           !differences.scale.is_set);

    OK(bodyc_sim_teleport(sim, hero, VEC(-20, 0, 0)));
    OK(bodyc_sim_set_steer(sim, hero, BODYC_STEER_PLAYER));
    OK(bodyc_sim_swap(sim, hero, bodyc_id("archer")));
    OK(bodyc_sim_set_stance(sim, hero, bodyc_id("prone")));
    OK(bodyc_sim_force_resize(sim, hero));
    body = body_of(sim, hero);
    EXPECT(body.steer == BODYC_STEER_PLAYER && body.own_type == bodyc_id("archer") && body.stance == bodyc_id("prone"));
    OK(bodyc_sim_unswap(sim, hero));
    OK(bodyc_sim_add_status(sim, hero, bodyc_id("spider_curse")));
    OK(bodyc_sim_add_status(sim, hero, bodyc_id("shrunk")));
    body = body_of(sim, hero);
    EXPECT(body.wears == bodyc_id("spider") && body.own_type == bodyc_id("soldier"));
    OK(bodyc_sim_remove_status(sim, hero, bodyc_id("spider_curse")));
    BodycStatusState status = BODYC_EMPTY(BodycStatusState);
    size_t count;
    OK(bodyc_sim_statuses(sim, hero, &status, 1, &count));
    SAME(status.seconds_left.value, 20);
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_STATUS_ENDED).id == bodyc_id("shrunk"));
    OK(bodyc_sim_free(sim));
}

static void turntables_and_conveyors(void) {
    BodycSim *sim = on_floor();
    BodycThing deck;
    OK(bodyc_sim_add_box(sim, BOX(-5, 1, -5, 7, 2, 5), A(Placement, .spin = {0, 90, 0}, .pivot = {1, 0, 0}), &deck));
    BodycThing hero = spawn_at(sim, "soldier", VEC(1, 2, 3));
    run(sim, 60);
    SAME(body_of(sim, hero).position.x, 4);
    SAME(body_of(sim, hero).yaw, 90);
    BodycSolidState state = solid_of(sim, deck);
    SAME(state.pivot.x, 1);
    // The frame clock is at the start of the last tick, when it had turned by 88.5 degrees.
    SAME(state.drawn_rotation.y, sin(88.5 / 2 * acos(-1) / 180));

    // Its own +Z now points along +X.
    OK(bodyc_sim_set_spin(sim, deck, VEC(0, 0, 0)));
    OK(bodyc_sim_set_conveyor(sim, deck, VEC(0, 0, -2)));
    run(sim, 60);
    SAME(body_of(sim, hero).position.x, 2);
    SAME(solid_of(sim, deck).conveyor.z, -2);
    size_t count;
    BodycHit ground = BODYC_EMPTY(BodycHit);
    OK(bodyc_sim_touches(sim, hero, &ground, 1, &count));
    EXPECT(count == 1 && ground.thing == deck);
    SAME(ground.velocity.x, -2);
    OK(bodyc_sim_free(sim));
}

static void solids_and_queries(void) {
    BodycSim *sim = on_floor();
    BodycThing ramp, roof, hero = spawn_at(sim, "soldier", VEC(20, 0, 0)), dog = spawn_at(sim, "dog", VEC(20, 0, 5));
    BodycShape wedge = {.kind = BODYC_SHAPE_KIND_RAMP, .width = 2, .height = 1, .depth = 2};
    OK(bodyc_sim_add_shape(sim, wedge, A(Placement, .rotation = bodyc_quat_from_degrees(VEC(0, 90, 0)), .scale = 2),
                           &ramp));
    BodycTriMesh *mesh;
    OK(bodyc_tri_mesh_new((BodycVec3[]){{-1, 0, -1}, {0, 0, 2}, {1, 0, -1}}, 3, &(BodycCorners){0, 1, 2}, 1, &mesh));
    OK(bodyc_sim_add_mesh(sim, mesh, A(Placement, .position = {1, 5, 0}, .stops = BODYC_STOPS_SIGHT), &roof));
    OK(bodyc_tri_mesh_free(mesh));

    // The ramp now rises 2 m over the 4 m of X, so it is 1.5 m high at X = 1.
    BodycHit hit = BODYC_EMPTY(BodycHit);
    OK(bodyc_sim_ray(sim, VEC(1, 9, 0), VEC(1, -1, 0), A(Filter, .stops = BODYC_STOPS_SHOTS), &hit));
    EXPECT(hit.thing == ramp && bodyc_thing_kind(ramp) == BODYC_KIND_SOLID);
    SAME(hit.distance, 7.5);
    SAME(hit.normal.x, -1 / sqrt(5));
    OK(bodyc_sim_set_layers(sim, ramp, 2));
    OK(bodyc_sim_ray(sim, VEC(1, 9, 0), VEC(1, -1, 0),
                     A(Filter, .hidden_layers = 2, .ignored = &roof, .ignored_count = 1), &hit));
    SAME(hit.distance, 9);
    const BodycConvex shapes[] = {
        {.form = BODYC_FORM_SPHERE, .centre = {1, 9, 0}, .radius = 0.5},
        {.form = BODYC_FORM_CAPSULE, .start = {1, 9.25, 0}, .end = {1, 8.75, 0}, .radius = 0.25},
        {.form = BODYC_FORM_CYLINDER, .centre = {1, 9, 0}, .extents = {0, 1, 0}, .radius = 0.1},
        {.form = BODYC_FORM_BOX, .centre = {1, 9, 0}, .extents = {1, 0.2, 0.2}, .rotation = {0, 0, 1, 1}},
        {.form = BODYC_FORM_RAMP, .centre = {1, 9, 0}, .extents = {0.2, 1, 0.2}},
    };
    for (size_t index = 0; index < 5; index++) {
        OK(bodyc_sim_cast(sim, &shapes[index], VEC(0, -3, 0), 10, NULL, &hit));
        EXPECT(hit.thing == roof);
        NEAR(hit.distance, 3.5, 1e-4);
    }
    OK(bodyc_sim_cast(sim, shapes, VEC(0, 1, 0), 10, NULL, &hit));
    EXPECT(hit.thing == 0);

    BodycConvex ball = {.form = BODYC_FORM_SPHERE, .centre = {20, 0.25, 0}, .radius = 0.5};
    BodycHit hits[4] = {BODYC_EMPTY(BodycHit)};
    size_t count;
    OK(bodyc_sim_overlap(sim, &ball, NULL, hits, 4, &count));
    EXPECT(count == 2 && hits[1].thing == hero && hits[1].part == bodyc_id("torso") && hits[1].part_index == 1);
    SAME(hits[0].depth, 0.25);
    BodycBool answers[4];
    OK(bodyc_sim_check(sim, &ball, NULL, &answers[0]));
    OK(bodyc_sim_check(sim, shapes, NULL, &answers[1]));
    OK(bodyc_sim_sees(sim, hero, dog, &answers[2]));
    OK(bodyc_sim_sees(sim, dog, hero, &answers[3]));
    EXPECT(answers[0] && !answers[1] && answers[2] && !answers[3]);

    BodycPiece piece = BODYC_EMPTY(BodycPiece);
    BodycVec3 points[6];
    BodycCorners corners;
    OK(bodyc_sim_pieces(sim, ramp, &piece, 1, &count));
    EXPECT(piece.convex.form == BODYC_FORM_HULL && piece.convex.point_count == 6 && piece.layers == 2);
    SAME(piece.convex.extents.y, 2);
    SAME(piece.convex.centre.y, 1);
    OK(bodyc_sim_piece_points(sim, roof, 0, points, 6, &count));
    OK(bodyc_sim_piece_triangles(sim, roof, 0, &corners, 1, &count));
    SAME(points[corners.b].z + points[corners.b].y, 2 + 5);
    OK(bodyc_sim_remove(sim, roof));
    OK(bodyc_sim_things(sim, NULL, 0, &count));
    EXPECT(count == 4);
    OK(bodyc_sim_free(sim));
}

static BodycBool refuse(void *asked, BodycThing first, BodycThing second) {
    *(int *)asked += first < second;
    return 0;
}

static void props_and_volumes(void) {
    BodycSim *sim;
    OK(bodyc_sim_new(game, A(Settings, .has_gravity = 1, .max_bodies = 2, .no_spacing = 1), NULL, &sim));
    BodycSettings settings = BODYC_EMPTY(BodycSettings);
    OK(bodyc_sim_settings(sim, &settings));
    EXPECT(settings.gravity.y >= 0 && settings.max_pairs == 65536 && settings.no_spacing && !settings.no_closed_forms);
    BodycThing barrel, trigger, portal;
    OK(bodyc_sim_add_model(sim, bodyc_id("barrel"), A(Placement, .velocity = {1, 0, 0}), &barrel));
    OK(bodyc_sim_push(sim, barrel, VEC(2, 0, 0)));
    OK(bodyc_sim_set_spin(sim, barrel, VEC(0, 90, 0)));
    OK(bodyc_sim_set_mask(sim, barrel, 5));
    OK(bodyc_sim_tune(sim, barrel, A(Tuning, .mass = SOME(3), .friction = SOME(7), .gravity = SOME(0))));
    run(sim, 60);
    BodycSolidState prop = solid_of(sim, barrel);
    SAME(prop.place.position.x, 3);
    SAME(prop.place.rotation.y, sqrt(0.5));
    SAME(prop.mass + prop.friction + prop.restitution, 3 + 1 + 0.2);
    EXPECT(prop.model == bodyc_id("barrel") && !prop.has_gravity && prop.mask == 5 && prop.layers == 1);

    OK(bodyc_sim_add_trigger(sim, BOX(0, 0, -1, 9, 1, 1), &trigger));
    int asked = 0;
    size_t count;
    OK(bodyc_sim_tick_filtered(sim, refuse, &asked));
    OK(bodyc_sim_events(sim, NULL, 0, &count));
    EXPECT(asked == 1 && count == 0);
    BodycSimEvent contact = await(sim, trigger, BODYC_EVENT_KIND_CONTACT);
    EXPECT(contact.other == barrel && contact.is_trigger);
    OK(bodyc_sim_add_portal(sim, BOX(10, 0, -1, 11, 1, 1), VEC(0, 50, 0), &portal));
    EXPECT(await(sim, barrel, BODYC_EVENT_KIND_PORTED).other == portal);
    OK(bodyc_sim_set_place(sim, barrel, (BodycPlace){.position = {0, -50, 0}}));
    OK(bodyc_sim_hold(sim, barrel, 1));
    OK(bodyc_sim_set_velocity(sim, barrel, VEC(0, 0, 4)));
    OK(bodyc_sim_set_active(sim, barrel, 0));
    prop = solid_of(sim, barrel);
    EXPECT(prop.is_held && !prop.is_active && prop.place.position.y < -49 && prop.velocity.z > 3);

    OK(bodyc_sim_add_liquid(sim, "water", BOX(90, -9, -9, 110, 9, 9), 6, VEC(0, 0, 0), NULL));
    OK(bodyc_sim_add_ladder(sim, BOX(199, -9, -1, 201, 9, 1), NULL));
    BodycThing hero = spawn_at(sim, "soldier", VEC(100, 0, 0));
    BodycSimEvent harm = await(sim, hero, BODYC_EVENT_KIND_DAMAGED);
    EXPECT(harm.cause == BODYC_CAUSE_LIQUID && body_of(sim, hero).mode == BODYC_MODE_SWIM);
    SAME(harm.amount, 6 * BODYC_TICK);
    OK(bodyc_sim_teleport(sim, hero, VEC(200, 0, 0)));
    run(sim, 2);
    EXPECT(body_of(sim, hero).mode == BODYC_MODE_CLIMB);
    FAILS(bodyc_sim_add_model(sim, bodyc_id("crate"), NULL, NULL), FULL, "max_bodies");
    OK(bodyc_sim_free(sim));
}

static void sleeping(void) {
    BodycSim *sim;
    BodycThing shelf, barrel;
    OK(bodyc_sim_new(game, A(Settings, .sleep = 1), NULL, &sim));
    OK(bodyc_sim_add_box(sim, BOX(-1, -1, -1, 1, 0, 1), NULL, &shelf));
    OK(bodyc_sim_add_model(sim, bodyc_id("barrel"), NULL, &barrel));
    run(sim, 60);
    EXPECT(solid_of(sim, barrel).is_asleep);
    OK(bodyc_sim_remove(sim, shelf));
    run(sim, 1);
    SAME(solid_of(sim, barrel).velocity.y, -GRAVITY * BODYC_TICK);
    OK(bodyc_sim_free(sim));
}

static void turned_volumes_and_blocking(void) {
    BodycSim *sim = on_floor();
    BodycThing portal, guard = spawn_at(sim, "shield_bearer", VEC(0, 0, 2)), hero = spawn_at(sim, "soldier", VEC(0, 0, 0));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .wish = BODYC_WISH_KEYS, .vector = {0, 0, 1})));
    OK(bodyc_sim_add_portal(sim, BOX(5, 0, -9, 6, 2, 9), VEC(20, 0, 0), &portal));
    run(sim, 30);
    BodycBlocked blocked = BODYC_EMPTY(BodycBlocked);
    OK(bodyc_sim_blocked(sim, hero, &blocked));
    EXPECT(blocked.obstacle == BODYC_OBSTACLE_BODY && blocked.surface.thing == guard);
    // A quarter turn lays the long side of the portal across the hero.
    OK(bodyc_sim_set_place(sim, portal, (BodycPlace){{5.5, 1, 0.5}, {0, sqrt(0.5), 0, sqrt(0.5)}}));
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_PORTED).other == portal);
    OK(bodyc_sim_free(sim));
}

static void combat(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0)), foe = spawn_at(sim, "soldier", VEC(0, 0, 10)), shot, wall,
               corpse;
    OK(bodyc_sim_launch(sim,
                        A(Projectile, .position = {0, 1.65, 0}, .velocity = {0, 0, 60}, .damage = 15, .owner = hero),
                        NULL, &shot));
    BodycSimEvent struck = await(sim, shot, BODYC_EVENT_KIND_STRUCK);
    EXPECT(struck.other == foe && struck.id == bodyc_id("head"));
    NEAR(struck.point.z, 10 - 0.13, 1e-3);
    SAME(body_of(sim, foe).health, 80 - 2 * 15);
    OK(bodyc_sim_heal(sim, foe, 5));
    SAME(body_of(sim, foe).health, 55);

    BodycProjectile rocket =
        BODYC_INIT(BodycProjectile, .position = {0, 50, 0}, .like = bodyc_id("rocket"), .lifetime = 0.1);
    BodycBlast warhead = BODYC_INIT(BodycBlast, .radius = 3, .damage = 1000, .push = 2), read = BODYC_EMPTY(BodycBlast);
    OK(bodyc_sim_launch(sim, &rocket, &warhead, &shot));
    OK(bodyc_sim_projectile(sim, shot, &rocket));
    OK(bodyc_sim_warhead(sim, shot, &read));
    SAME(rocket.radius, 0.1);
    EXPECT(memcmp(&read, &warhead, sizeof read) == 0 && await(sim, shot, BODYC_EVENT_KIND_EXPIRED).thing == shot);
    OK(bodyc_sim_blast(sim, VEC(0, 1, 11), &warhead, hero));
    BodycSimEvent damaged = await(sim, foe, BODYC_EVENT_KIND_DAMAGED);
    EXPECT(damaged.cause == BODYC_CAUSE_BLAST && damaged.other == hero && !body_of(sim, foe).is_alive);
    FAILS(bodyc_sim_heal(sim, foe, 1), DEAD, "dead");

    BodycPartState head = BODYC_EMPTY(BodycPartState);
    OK(bodyc_sim_sever(sim, foe, 0));
    OK(bodyc_sim_report_part(sim, foe, 0, (BodycPlace){.position = {7, 1, 7}}));
    OK(bodyc_sim_part(sim, foe, 0, &head));
    EXPECT(head.is_loose && head.is_severed);
    SAME(head.place.position.x, 7);
    OK(bodyc_sim_respawn(sim, foe, VEC(30, 2, 0), &corpse));
    EXPECT(corpse != 0 && await(sim, foe, BODYC_EVENT_KIND_LEFT_CORPSE).other == corpse);
    NEAR(await(sim, foe, BODYC_EVENT_KIND_LANDED).amount, sqrt(2 * GRAVITY * 2), GRAVITY * BODYC_TICK);
    OK(bodyc_sim_damage(sim, foe, 80));
    EXPECT(await(sim, foe, BODYC_EVENT_KIND_DIED).thing == foe);

    OK(bodyc_sim_add_box(sim, BOX(-9, 0, 5, 9, 9, 6), NULL, &wall));
    OK(bodyc_sim_fire_rope(sim, hero));
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_ROPE_ATTACHED).other == wall && body_of(sim, hero).hook_anchor == wall);
    NEAR(body_of(sim, hero).hook_position.z, 5, 0.02);
    OK(bodyc_sim_drop_rope(sim, hero));
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_ROPE_RELEASED).release == BODYC_RELEASE_DROPPED);
    OK(bodyc_sim_free(sim));
}

static void snapshots_and_replays(void) {
    BodycSim *sim = on_floor(), *other, *stranger;
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0));
    size_t length, replay_length;
    OK(bodyc_sim_snapshot(sim, NULL, 0, &length));
    uint8_t *snapshot = malloc(length);
    OK(bodyc_sim_snapshot(sim, snapshot, length, &length));
    uint64_t start = hash_of(sim), ticks;
    uint8_t saved[2048];
    size_t saved_length;
    OK(bodyc_sim_save_body(sim, hero, saved, sizeof saved, &saved_length));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .vector = {1, 0, 0})));
    OK(bodyc_sim_step_body(sim, hero, 0));
    FAILS(bodyc_sim_restore_body(sim, hero, saved, saved_length - 1), DAMAGED, "damaged");
    EXPECT(hash_of(sim) != start);
    OK(bodyc_sim_restore_body(sim, hero, saved, saved_length));
    EXPECT(hash_of(sim) == start);
    FAILS(bodyc_sim_finish_recording(sim, NULL, 0, &replay_length), BAD_VALUE, "no recording");
    OK(bodyc_sim_start_recording(sim));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .wish = BODYC_WISH_VELOCITY, .vector = {1, 0, 2}, .jump = 1)));
    run(sim, 70);
    OK(bodyc_sim_finish_recording(sim, NULL, 0, &replay_length));
    uint8_t *bytes = malloc(replay_length);
    OK(bodyc_sim_finish_recording(sim, bytes, replay_length, &replay_length));

    BodycReplay *replay;
    BodycBool has_ticked;
    OK(bodyc_sim_new(game, NULL, NULL, &other));
    OK(bodyc_sim_new(odd, NULL, NULL, &stranger));
    OK(bodyc_replay_open(bytes, replay_length, &replay));
    OK(bodyc_replay_ticks(replay, &ticks));
    FAILS(bodyc_replay_play(replay, stranger), OTHER_PACK, "another pack");
    OK(bodyc_replay_step(replay, other, &has_ticked));
    OK(bodyc_replay_play(replay, other));
    EXPECT(ticks == 70 && has_ticked && hash_of(other) == hash_of(sim) && hash_of(sim) != start);
    BodycPlayback playback = BODYC_EMPTY(BodycPlayback);
    OK(bodyc_replay_play_through(replay, other, &playback));
    EXPECT(!playback.has_diverged && hash_of(other) == hash_of(sim));
    OK(bodyc_replay_play_through(replay, stranger, &playback));
    EXPECT(playback.has_diverged && playback.diverged_at == 60 && playback.refused_calls == 0);
    BodycStamp stamp = BODYC_EMPTY(BodycStamp);
    BodycSimInfo info = BODYC_EMPTY(BodycSimInfo);
    OK(bodyc_stamp_of(bytes, replay_length, &stamp));
    OK(bodyc_sim_info(other, &info));
    EXPECT(info.ticks == 70 && info.pack_hash == stamp.pack_hash && stamp.revision == bodyc_revision());
    OK(bodyc_replay_start(replay, bytes, replay_length, &replay_length));
    EXPECT(replay_length == length && memcmp(bytes, snapshot, length) == 0);

    FAILS(bodyc_sim_restore(sim, snapshot, length - 1), DAMAGED, "damaged");
    OK(bodyc_sim_restore(sim, snapshot, length));
    EXPECT(hash_of(sim) == start);
    OK(bodyc_sim_adopt(stranger, snapshot, length));
    SAME(body_of(stranger, hero).shape.radius, 0.25);
    free(snapshot);
    free(bytes);
    OK(bodyc_replay_free(replay));
    OK(bodyc_sim_free(sim));
    OK(bodyc_sim_free(other));
    OK(bodyc_sim_free(stranger));
}

static void root_motion(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0));
    OK(bodyc_sim_move_by(sim, hero, VEC(1, 0, 2)));
    FAILS(bodyc_sim_move_by(sim, hero, VEC(NAN, 0, 0)), BAD_VALUE, "displacement");
    run(sim, 2);
    SAME(body_of(sim, hero).position.z, 2);
    OK(bodyc_sim_free(sim));
}

static void surfaces(void) {
    BodycSim *sim = on_floor();
    BodycThing tile;
    OK(bodyc_sim_add_model(sim, bodyc_id("crypt_floor"), A(Placement, .position = {0, 5, 0}), &tile));
    OK(bodyc_sim_tune(sim, tile, A(Tuning, .surface_speed = SOME(0.5))));
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 5.1, 0));
    run(sim, 30);
    BodycBodyState body = body_of(sim, hero);
    SAME(body.speed_limit, 2.5);
    BodycHit hit = BODYC_EMPTY(BodycHit);
    OK(bodyc_sim_ray(sim, VEC(1, 9, 1), VEC(1, 0, 1), NULL, &hit));
    EXPECT(hit.material == bodyc_id("stone") && body.ground_material == hit.material && body.grip_material == 0);
    BodycText name;
    OK(bodyc_pack_material_name(game, hit.material, &name));
    EXPECT(says(name, "stone"));
    FAILS(bodyc_pack_material_name(game, bodyc_id("soldier"), &name), NOT_FOUND, "no material");
    size_t count;
    OK(bodyc_pack_materials(odd, &name, 1, &count));
    EXPECT(count == 0);
    OK(bodyc_sim_free(sim));
}

static void levels(void) {
    BodycId crypt = bodyc_id("crypt");
    BodycLevelInfo level = BODYC_EMPTY(BodycLevelInfo);
    BodycMarkerInfo vault = BODYC_EMPTY(BodycMarkerInfo);
    BodycPlacedInfo key = BODYC_EMPTY(BodycPlacedInfo), pool = key;
    size_t count, loaded;
    OK(bodyc_pack_levels(game, &level, 1, &count));
    EXPECT(count == 1 && level.id == crypt && says(level.layout, "levels/crypt.gltf"));
    OK(bodyc_pack_marker(game, crypt, bodyc_id("vault"), &vault));
    EXPECT(vault.position.x == 4 && vault.yaw == -90 && vault.radius == 0.5);
    OK(bodyc_pack_placement(game, crypt, bodyc_id("key"), &key));
    EXPECT(key.kind == BODYC_PLACED_KIND_MODEL && key.placed_type == bodyc_id("gate_key") && key.place.position.z == 4);
    OK(bodyc_pack_placement(game, crypt, bodyc_id("pool"), &pool));
    EXPECT(says(pool.liquid, "water") && pool.bounds.max.y == -0.5);
    FAILS(bodyc_pack_marker(game, crypt, bodyc_id("attic"), &vault), NOT_FOUND, "attic");

    BodycSim *sim;
    BodycThing sentry, lintel;
    OK(bodyc_sim_new(game, NULL, NULL, &sim));
    OK(bodyc_sim_load_level(sim, crypt));
    FAILS(bodyc_sim_load_level(sim, crypt), BAD_VALUE, "already loaded");
    OK(bodyc_pack_placements(game, crypt, NULL, 0, &count));
    OK(bodyc_sim_level_things(sim, crypt, NULL, 0, &loaded));
    EXPECT(loaded == count && count > 30);
    OK(bodyc_sim_level_thing(sim, crypt, bodyc_id("sentry"), &sentry));
    SAME(body_of(sim, sentry).position.z, 11.2);
    OK(bodyc_sim_level_thing(sim, crypt, bodyc_id("lintel_COL"), &lintel));
    OK(bodyc_sim_set_path(sim, lintel, &VEC(0, 1, 0), 1, 2, 0.5));
    run(sim, 75);
    EXPECT(solid_of(sim, lintel).has_path);
    SAME(solid_of(sim, lintel).place.position.y, 0.5);
    OK(bodyc_sim_unload_level(sim, crypt));
    OK(bodyc_sim_loaded_levels(sim, NULL, 0, &count));
    EXPECT(count == 0);
    FAILS(bodyc_sim_remove(sim, sentry), GONE, "removed");
    OK(bodyc_sim_free(sim));
}

static void tick_rates(void) {
    BodycSim *fast, *usual = on_floor();
    FAILS(bodyc_sim_new(game, A(Settings, .tick_rate = 19), NULL, &fast), BAD_VALUE, "from 20 to 240");
    OK(bodyc_sim_new(game, A(Settings, .tick_rate = 128), NULL, &fast));
    BodycSettings settings = BODYC_EMPTY(BodycSettings);
    OK(bodyc_sim_settings(usual, &settings));
    EXPECT(settings.tick_rate == 60);
    OK(bodyc_sim_settings(fast, &settings));
    uint32_t ticks, tick_rate;
    OK(bodyc_sim_advance_clock(fast, 1.0 / 16, &ticks));
    EXPECT(settings.tick_rate == 128 && ticks == 8);

    BodycThing hero = spawn_at(fast, "soldier", VEC(0, 0, 0));
    OK(bodyc_sim_start_recording(fast));
    run(fast, 128);
    SAME(body_of(fast, hero).position.y, -GRAVITY / 2);
    uint8_t bytes[4096];
    size_t length;
    BodycReplay *replay;
    OK(bodyc_sim_finish_recording(fast, bytes, sizeof bytes, &length));
    OK(bodyc_replay_open(bytes, length, &replay));
    OK(bodyc_replay_tick_rate(replay, &tick_rate));
    EXPECT(tick_rate == 128);
    FAILS(bodyc_replay_play(replay, usual), OTHER_TICK_RATE, "128 ticks a second");
    OK(bodyc_replay_free(replay));
    OK(bodyc_sim_free(fast));
    OK(bodyc_sim_free(usual));
}

void test_sims(void) {
    tick_rates();
    levels();
    surfaces();
    root_motion();
    steering_and_wearing();
    turntables_and_conveyors();
    solids_and_queries();
    props_and_volumes();
    sleeping();
    turned_volumes_and_blocking();
    combat();
    snapshots_and_replays();
}
