// The captain walks through a gate and up a step, and is shot at. docs/engines.md says how to build it.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bodyc.h"

static void check(BodycCode code) {
    if (code != BODYC_CODE_OK) {
        fprintf(stderr, "shrine: %s\n", bodyc_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: shrine PACK\n");
        return EXIT_FAILURE;
    }
    BodycPack *pack;
    check(bodyc_pack_load(argv[1], &pack));
    BodycOwner captain = {.id = bodyc_id("captain")};
    BodycValue armor = BODYC_EMPTY(BodycValue);
    check(bodyc_pack_value(pack, captain, bodyc_id("armor"), BODYC_VALUE_KIND_INT, &armor));
    printf("armor %" PRId64 "\n", armor.integer);

    BodycSim *sim;
    check(bodyc_sim_new(pack, NULL, NULL, &sim));
    check(bodyc_sim_add_box(sim, (BodycAabb){{-20, -1, -20}, {20, 0, 20}}, NULL, NULL));
    check(bodyc_sim_add_box(sim, (BodycAabb){{-3, 0, 8}, {3, 0.25, 14}}, NULL, NULL));
    BodycPlacement gate = BODYC_INIT(BodycPlacement, .position = {0, 0, 5});
    check(bodyc_sim_add_model(sim, bodyc_id("torii"), &gate, NULL));
    BodycPlacement aloft = BODYC_INIT(BodycPlacement, .position = {6, 2, 0}, .yaw = 30);
    check(bodyc_sim_add_model(sim, bodyc_id("crate"), &aloft, NULL));

    BodycThing hero;
    BodycSpawn start = BODYC_INIT(BodycSpawn, .position = {0, 0, 0});
    check(bodyc_sim_spawn(sim, captain.id, &start, NULL, &hero));
    BodycSteering ahead = BODYC_INIT(BodycSteering, .vector = {0, 0, 1});
    check(bodyc_sim_steer(sim, hero, &ahead));

    for (int tick = 1; tick <= 120; tick++) {
        check(bodyc_sim_tick(sim));
        BodycSimEvent events[64] = {BODYC_EMPTY(BodycSimEvent)};
        size_t count;
        check(bodyc_sim_events(sim, events, 64, &count));
        for (size_t index = 0; index < count; index++) {
            if (events[index].kind == BODYC_EVENT_KIND_LANDED) {
                printf("tick %d: something lands at %.1f m/s\n", tick, events[index].amount);
            }
        }
    }

    BodycBodyState body = BODYC_EMPTY(BodycBodyState);
    check(bodyc_sim_body(sim, hero, &body));
    printf("the captain is %.2f m along and %.3f m up\n", body.position.z, body.position.y);
    BodycVec3 aim = {body.position.x, body.position.y + 2, body.position.z};
    BodycFilter shots = BODYC_INIT(BodycFilter, .stops = BODYC_STOPS_SHOTS);
    BodycHit hit = BODYC_EMPTY(BodycHit);
    check(bodyc_sim_ray(sim, (BodycVec3){aim.x + 10, aim.y, aim.z}, aim, &shots, &hit));
    if (hit.part == bodyc_id("head")) {
        printf("a head shot, for %.0f times the damage\n", hit.multiplier);
    }
    uint64_t hash;
    check(bodyc_sim_hash(sim, &hash));
    printf("hash %016" PRIx64 "\n", hash);

    check(bodyc_sim_free(sim));
    check(bodyc_pack_free(pack));
    return EXIT_SUCCESS;
}
