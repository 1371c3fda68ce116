#include <stdio.h>
#include <stdlib.h>

#include "check.h"

BodycPack *game, *odd;
static int checks, failures;

void expect(bool is_true, const char *what, const char *file, int line) {
    checks++;
    if (!is_true) {
        failures++;
        fprintf(stderr, "%s:%d: %s\n    (the latest error: %s)\n", file, line, what, bodyc_last_error());
    }
}

void expect_near(double found, double wanted, double tolerance, const char *what, const char *file, int line) {
    char message[256];
    snprintf(message, sizeof message, "%s is %.9g, not %.9g", what, found, wanted);
    expect(fabs(found - wanted) <= tolerance, message, file, line);
}

bool says(BodycText text, const char *wanted) {
    return text.length == strlen(wanted) && memcmp(text.start, wanted, text.length) == 0;
}

BodycSim *on_floor(void) {
    BodycSim *sim;
    OK(bodyc_sim_new(game, NULL, NULL, &sim));
    OK(bodyc_sim_add_box(sim, BOX(-100, -1, -100, 100, 0, 100), NULL, NULL));
    return sim;
}

BodycThing spawn_at(BodycSim *sim, const char *type, BodycVec3 position) {
    BodycThing body = 0;
    OK(bodyc_sim_spawn(sim, bodyc_id(type), A(Spawn, .position = position), NULL, &body));
    return body;
}

BodycBodyState body_of(BodycSim *sim, BodycThing body) {
    BodycBodyState state = BODYC_EMPTY(BodycBodyState);
    OK(bodyc_sim_body(sim, body, &state));
    return state;
}

BodycSolidState solid_of(BodycSim *sim, BodycThing solid) {
    BodycSolidState state = BODYC_EMPTY(BodycSolidState);
    OK(bodyc_sim_solid(sim, solid, &state));
    return state;
}

uint64_t hash_of(BodycSim *sim) {
    uint64_t hash = 0;
    OK(bodyc_sim_hash(sim, &hash));
    return hash;
}

void run(BodycSim *sim, int ticks) {
    bool is_fine = true;
    while (ticks-- > 0) is_fine &= bodyc_sim_tick(sim) == BODYC_CODE_OK;
    EXPECT(is_fine);
}

BodycSimEvent await(BodycSim *sim, BodycThing thing, BodycEventKind kind) {
    BodycSimEvent events[32] = {BODYC_EMPTY(BodycSimEvent)};
    size_t count = 0;
    for (int tick = 0; tick < 20 * 60; tick++) {
        if (bodyc_sim_tick(sim) != BODYC_CODE_OK || bodyc_sim_events(sim, events, 32, &count) != BODYC_CODE_OK) break;
        for (size_t index = 0; index < count; index++) {
            if (events[index].thing == thing && events[index].kind == kind) return events[index];
        }
    }
    return (BodycSimEvent){0};
}

int main(int argc, char **argv) {
    if (argc != 5) return EXIT_FAILURE;
    OK(bodyc_pack_load(argv[1], &game));
    OK(bodyc_pack_load(argv[2], &odd));
    test_packs(argv[1], argv[2], argv[3]);
    test_sims();
    test_bones(argv[4]);
    test_networking();
    test_guards();
    test_hosts();
    test_an_engine();
    OK(bodyc_pack_free(game));
    OK(bodyc_pack_free(odd));
    printf("C: %d checks, %d failed\n", checks, failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
