// Rollback, lag compensation, saves, and what a game keeps its own books by. A soldier walks at 5 m/s.

#include <stdlib.h>

#include "check.h"

static void rollback_and_lag_compensation(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0));
    BodycCheckpoint *past;
    BodycMaybe ticks;
    OK(bodyc_checkpoint_new(&past));
    OK(bodyc_checkpoint_ticks(past, &ticks));
    EXPECT(!ticks.is_set);
    FAILS(bodyc_sim_restore_checkpoint(sim, past), BAD_VALUE, "nothing has been saved");

    OK(bodyc_sim_steer(sim, hero, A(Steering, .vector = {1, 0, 0})));
    run(sim, 60);
    OK(bodyc_sim_set_user_data(sim, hero, 7));
    OK(bodyc_sim_save_checkpoint(sim, past));
    OK(bodyc_checkpoint_ticks(past, &ticks));
    SAME(ticks.value, 60);
    run(sim, 30);
    uint64_t hash = hash_of(sim), user_data;

    BodycHit hit = BODYC_EMPTY(BodycHit);
    BodycConvex ball = {.form = BODYC_FORM_SPHERE, .centre = {5, 1, -3}, .radius = 0.1};
    size_t count;
    OK(bodyc_sim_ray(sim, VEC(5, 1, -3), VEC(5, 1, 3), NULL, &hit));
    EXPECT(hit.thing == 0);
    OK(bodyc_sim_ray_at(sim, past, 1, VEC(5, 1, -3), VEC(5, 1, 3), NULL, &hit));
    EXPECT(hit.thing == hero);
    OK(bodyc_sim_cast_at(sim, past, 1, &ball, VEC(0, 0, 1), 6, NULL, &hit));
    EXPECT(hit.thing == hero);
    ball.centre.z = 0;
    OK(bodyc_sim_overlap_at(sim, past, 1, &ball, NULL, NULL, 0, &count));
    EXPECT(count > 0);
    FAILS(bodyc_sim_ray_at(sim, past, 2, VEC(5, 1, -3), VEC(5, 1, 3), NULL, &hit), BAD_VALUE, "fraction");

    OK(bodyc_sim_set_user_data(sim, hero, 8));
    OK(bodyc_sim_restore_checkpoint(sim, past));
    OK(bodyc_sim_user_data(sim, hero, &user_data));
    SAME(body_of(sim, hero).position.x, 5);
    run(sim, 30);
    EXPECT(user_data == 7 && hash_of(sim) == hash);
    OK(bodyc_checkpoint_free(past));
    OK(bodyc_sim_free(sim));
}

static void saves(void) {
    BodycSim *old = on_floor(), *patched;
    BodycThing hero = spawn_at(old, "soldier", VEC(0, 0, 0)), captain = spawn_at(old, "captain", VEC(3, 0, 0)), floor;
    size_t length, count;
    OK(bodyc_sim_snapshot(old, NULL, 0, &length));
    uint8_t *save = malloc(length);
    OK(bodyc_sim_snapshot(old, save, length, &length));

    OK(bodyc_sim_new(odd, NULL, NULL, &patched));
    OK(bodyc_sim_add_box(patched, BOX(9, 0, 9, 10, 1, 10), NULL, NULL));
    OK(bodyc_sim_add_box(patched, BOX(-100, -1, -100, 100, 0, 100), NULL, &floor));
    FAILS(bodyc_sim_adopt(patched, save, length), NOT_FOUND, "`captain`");
    FAILS(bodyc_sim_load_save(patched, save, length - 1), DAMAGED, "damaged");
    OK(bodyc_sim_load_save(patched, save, length));
    BodycLeftOut left_out = BODYC_EMPTY(BodycLeftOut);
    OK(bodyc_sim_left_out(patched, &left_out, 1, &count));
    EXPECT(count == 1 && left_out.thing == captain && left_out.reason == BODYC_OMISSION_DELETED_TYPE);
    EXPECT(says(left_out.name, "captain") && left_out.id == bodyc_id("captain") && left_out.position.x == 3);
    BodycNewHandle moved = BODYC_EMPTY(BodycNewHandle);
    OK(bodyc_sim_new_handles(patched, &moved, 1, &count));
    EXPECT(count == 1 && moved.saved == body_of(old, hero).ground.thing && moved.now == floor);
    SAME(body_of(patched, hero).convex.extents.y, 2);
    free(save);
    OK(bodyc_sim_free(old));
    OK(bodyc_sim_free(patched));
}

static void triggers_and_volumes(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0)), zone, lava, key;
    OK(bodyc_sim_add_trigger(sim, BOX(2, 0, -1, 4, 2, 1), &zone));
    OK(bodyc_sim_add_liquid(sim, "lava", BOX(20, 0, 0, 22, 2, 2), 5, VEC(0, 0, 1), &lava));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .vector = {1, 0, 0})));
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_TRIGGER_ENTERED).other == zone);
    BodycTriggerOverlap overlap = BODYC_EMPTY(BodycTriggerOverlap);
    size_t count;
    OK(bodyc_sim_trigger_overlaps(sim, &overlap, 1, &count));
    EXPECT(count == 1 && overlap.visitor == hero && overlap.trigger == zone && overlap.part == 0);
    EXPECT(await(sim, hero, BODYC_EVENT_KIND_TRIGGER_EXITED).other == zone);
    NEAR(body_of(sim, hero).position.x, 4.4, 5.0 / 60);

    BodycVolumeState volume = BODYC_EMPTY(BodycVolumeState);
    OK(bodyc_sim_volume(sim, lava, &volume));
    EXPECT(volume.kind == BODYC_VOLUME_KIND_LIQUID && volume.liquid == bodyc_id("lava") && volume.is_active);
    EXPECT(volume.harm == 5 && volume.current.z == 1 && volume.place.position.x == 21 && volume.bounds.max.x == 22);

    BodycPiece piece = BODYC_EMPTY(BodycPiece);
    BodycHit hit = BODYC_EMPTY(BodycHit);
    size_t solid_count;
    OK(bodyc_sim_add_model(sim, bodyc_id("gate_key"), A(Placement, .position = {0, 0, 9}), &key));
    OK(bodyc_sim_pieces(sim, key, NULL, 0, &solid_count));
    OK(bodyc_sim_trigger_pieces(sim, key, &piece, 1, &count));
    OK(bodyc_sim_piece_ray(sim, key, (uint32_t)solid_count, VEC(0, 9, 9), VEC(0, 0, 9), &hit));
    EXPECT(count == 1 && piece.part != 0 && hit.part == piece.part);
    SAME(hit.point.y, piece.bounds.max.y);
    OK(bodyc_sim_free(sim));
}

static void attackers_and_masks(void) {
    BodycSim *sim = on_floor();
    BodycThing ally = spawn_at(sim, "soldier", VEC(0, 0, 2)), foe = spawn_at(sim, "soldier", VEC(0, 0, 4)), rocket;
    OK(bodyc_sim_set_layers(sim, ally, 2));
    OK(bodyc_sim_launch(sim, A(Projectile, .position = {0, 1, 0}, .velocity = {0, 0, 30}, .hidden_layers = 2, .user_data = 9),
                        NULL, &rocket));
    BodycSimEvent event = await(sim, rocket, BODYC_EVENT_KIND_STRUCK);
    EXPECT(event.other == foe && event.user_data == 9);
    OK(bodyc_sim_damage_by(sim, foe, 1000, ally, bodyc_id("head")));
    event = await(sim, foe, BODYC_EVENT_KIND_KILLED);
    EXPECT(event.other == ally && event.id == bodyc_id("head") && event.cause == BODYC_CAUSE_GAME);
    OK(bodyc_sim_free(sim));
}

void test_networking(void) {
    rollback_and_lag_compensation();
    saves();
    triggers_and_volumes();
    attackers_and_masks();
}
