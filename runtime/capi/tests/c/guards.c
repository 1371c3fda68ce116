// A caller's mistakes, each of which must get its code and its message, and change nothing.

#include <threads.h>

#include "check.h"

static void bad_handles(void) {
    BodycSim *sim = on_floor(), *next;
    OK(bodyc_sim_free(sim));
    next = on_floor();
    FAILS(bodyc_sim_tick(sim), STALE_HANDLE, "BodycSim");
    FAILS(bodyc_sim_free(sim), STALE_HANDLE, "freed");
    FAILS(bodyc_sim_tick((BodycSim *)game), STALE_HANDLE, "BodycSim");
    FAILS(bodyc_pack_free((BodycPack *)next), STALE_HANDLE, "BodycPack");
    FAILS(bodyc_sim_tick(NULL), BAD_POINTER, "null");
    OK(bodyc_sim_free(NULL));
    OK(bodyc_sim_free(next));

    BodycPack *pack = game;
    FAILS(bodyc_pack_load("no such file", &pack), UNREADABLE, "no such file: ");
    EXPECT(pack == NULL);
    FAILS(bodyc_pack_load("\xff", &pack), BAD_VALUE, "UTF-8");
    FAILS(bodyc_pack_open((const uint8_t *)"not a pack at all", 17, &pack), DAMAGED, "not a bodyc pack");
    FAILS(bodyc_pack_open(NULL, 17, &pack), BAD_POINTER, "null");
    FAILS(bodyc_pack_open((const uint8_t *)"", SIZE_MAX, &pack), BAD_VALUE, "no array");
    FAILS(bodyc_sim_new(game, NULL, NULL, NULL), BAD_POINTER, "BodycSim");
    FAILS(bodyc_sim_new(game, A(Settings, .gravity = {0, (double)NAN, 0}), NULL, &sim), BAD_VALUE, "gravity");
    EXPECT(bodyc_id(NULL) == 0 && bodyc_thing_kind(0) == BODYC_KIND_NONE && bodyc_host_solid(0) == -1);
    EXPECT(bodyc_version() == BODYC_VERSION);
}

static void bad_arguments(void) {
    BodycSim *sim = on_floor();
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0)), gone = spawn_at(sim, "dog", VEC(5, 0, 0));
    OK(bodyc_sim_remove(sim, gone));
    uint64_t before = hash_of(sim);
    BodycSpawn spawn = BODYC_EMPTY(BodycSpawn);
    BodycId dog = bodyc_id("dog");
    BodycHit hit = BODYC_EMPTY(BodycHit);
    FAILS(bodyc_sim_spawn(sim, bodyc_id("capitan"), &spawn, NULL, NULL), NOT_FOUND, "no type `capitan`");
    FAILS(bodyc_sim_spawn(sim, bodyc_id("human"), &spawn, NULL, NULL), NOT_FOUND, "abstract");
    FAILS(bodyc_sim_spawn(sim, bodyc_id("torii"), &spawn, NULL, NULL), WRONG_KIND, "a model");
    FAILS(bodyc_sim_spawn(sim, dog, NULL, NULL, NULL), BAD_POINTER, "BodycSpawn");
    FAILS(bodyc_sim_spawn(sim, dog, &(BodycSpawn){.yaw = 1}, NULL, NULL), BAD_SIZE, "sizeof(BodycSpawn)");
    FAILS(bodyc_sim_spawn(sim, dog, A(Spawn, .steer = 2), NULL, NULL), BAD_VALUE, "2 is not a `BodycSteer`");
    FAILS(bodyc_sim_spawn(sim, dog, A(Spawn, .reserved = 1), NULL, NULL), BAD_VALUE, "reserved");
    FAILS(bodyc_sim_spawn(sim, dog, &spawn, A(Differences, .scale = {.value = 2}), NULL), BAD_VALUE, "is_set");
    FAILS(bodyc_sim_add_box(sim, BOX(1, 1, 1, 0, 0, 0), NULL, NULL), BAD_VALUE, "above zero");
    FAILS(bodyc_sim_add_box(sim, BOX(0, 0, 0, 1, 1, 1), A(Placement, .stops = 256), NULL), BAD_VALUE, "stops");
    FAILS(bodyc_sim_add_model(sim, bodyc_id("door"), A(Placement, .yaw = 1, .rotation = {0, 0, 0, 1}), NULL), BAD_VALUE,
          "both");
    FAILS(bodyc_sim_look(sim, gone, 0, 0), GONE, "removed");
    FAILS(bodyc_sim_hold(sim, hero, 1), WRONG_KIND, "wrong kind");
    FAILS(bodyc_sim_tick_filtered(sim, NULL, NULL), BAD_POINTER, "filter");
    FAILS(bodyc_sim_body(sim, hero, &(BodycBodyState){0}), BAD_SIZE, "BodycBodyState");
    FAILS(bodyc_sim_ray(sim, VEC(0, 1, 0), VEC(0, 0, 0), A(Filter, .ignored_count = 1), &hit), BAD_POINTER, "null");
    FAILS(bodyc_sim_cast(sim, &(BodycConvex){0}, VEC(0, 1, 0), 1, NULL, &hit), BAD_VALUE, "form");

    const double bad[] = {(double)NAN, (double)INFINITY, -(double)INFINITY};
    for (size_t index = 0; index < 3; index++) {
        double it = bad[index];
        BodycConvex ball = {.form = BODYC_FORM_SPHERE, .radius = 1}, broken = {.form = BODYC_FORM_SPHERE, .radius = it};
        uint32_t ticks;
        FAILS(bodyc_sim_spawn(sim, dog, A(Spawn, .position = {it, 0, 0}), NULL, NULL), BAD_VALUE, "position");
        FAILS(bodyc_sim_steer(sim, hero, A(Steering, .vector = {it, 0, 0})), BAD_VALUE, "finite");
        FAILS(bodyc_sim_add_model(sim, bodyc_id("door"), A(Placement, .yaw = it), NULL), BAD_VALUE, "rotation");
        FAILS(bodyc_sim_add_model(sim, bodyc_id("door"), A(Placement, .rotation = {it, 0, 0, 1}), NULL), BAD_VALUE,
              "rotation");
        FAILS(bodyc_sim_ray(sim, VEC(0, 1, 0), VEC(0, it, 0), NULL, &hit), BAD_VALUE, "position");
        FAILS(bodyc_sim_cast(sim, &ball, VEC(0, 1, 0), it, NULL, &hit), BAD_VALUE, "distance");
        FAILS(bodyc_sim_cast(sim, &ball, VEC(0, it, 0), 1, NULL, &hit), BAD_VALUE, "direction");
        FAILS(bodyc_sim_cast(sim, &broken, VEC(0, 1, 0), 1, NULL, &hit), BAD_VALUE, "sizes");
        FAILS(bodyc_sim_advance_clock(sim, it, &ticks), BAD_VALUE, "seconds");
    }

    // A game that was built with a later header is served for as long as it leaves the later fields alone.
    struct {
        BodycSteering known;
        uint64_t later;
    } grown = {{.size = sizeof grown}, 1};
    FAILS(bodyc_sim_steer(sim, hero, &grown.known), BAD_SIZE, "too old");
    OK(bodyc_sim_steering(sim, hero, &grown.known));
    OK(bodyc_sim_steer(sim, hero, &grown.known));
    EXPECT(hash_of(sim) == before);
    OK(bodyc_sim_free(sim));
}

static BodycBool call_back_in(void *sim, BodycThing first, BodycThing second) {
    uint64_t hash;
    FAILS(bodyc_sim_remove(sim, first), BUSY, "in use");
    FAILS(bodyc_sim_hash(sim, &hash), BUSY, "in use");
    FAILS(bodyc_sim_free(sim), BUSY, "in use");
    BodycSim *other = on_floor();
    OK(bodyc_sim_free(other));
    return first == second;
}

// Ticks 50 times, however often it is turned away.
static int tick_among_others(void *sim) {
    for (int done = 0; done < 50; thrd_yield()) {
        BodycCode code = bodyc_sim_tick(sim);
        if (code != BODYC_CODE_OK && code != BODYC_CODE_BUSY) return 1;
        done += code == BODYC_CODE_OK;
    }
    return bodyc_sim_tick(NULL) == BODYC_CODE_BAD_POINTER ? 0 : 1;
}

static void callbacks_and_threads(void) {
    BodycSim *sim = on_floor();
    BodycThing first = spawn_at(sim, "soldier", VEC(0, 0, 0));
    spawn_at(sim, "soldier", VEC(0.1, 0, 0));
    OK(bodyc_sim_tick_filtered(sim, call_back_in, sim));
    SAME(body_of(sim, first).position.x, 0);

    thrd_t threads[4];
    for (int index = 0; index < 4; index++)
        EXPECT(thrd_create(&threads[index], tick_among_others, sim) == thrd_success);
    for (int index = 0, result = 1; index < 4; index++)
        EXPECT(thrd_join(threads[index], &result) == thrd_success && result == 0);
    EXPECT(strstr(bodyc_last_error(), "in use") != NULL);
    BodycSimInfo info = BODYC_EMPTY(BodycSimInfo);
    OK(bodyc_sim_info(sim, &info));
    EXPECT(info.ticks == 1 + 4 * 50);
    OK(bodyc_sim_free(sim));
}

void test_guards(void) {
    bad_handles();
    bad_arguments();
    callbacks_and_threads();
}
