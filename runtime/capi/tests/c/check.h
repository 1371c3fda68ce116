// What the C tests share. `game` is the sample game's pack, and `odd` that of the folder beside this file.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "bodyc.h"

extern BodycPack *game, *odd;

void expect(bool is_true, const char *what, const char *file, int line);
void expect_near(double found, double wanted, double tolerance, const char *what, const char *file, int line);

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define NEAR(found, wanted, tolerance) \
    expect_near((double)(found), (double)(wanted), tolerance, #found, __FILE__, __LINE__)
#define SAME(found, wanted) NEAR(found, wanted, 1e-6)
#define OK(call) EXPECT((call) == BODYC_CODE_OK)
#define FAILS(call, code, words) EXPECT((call) == BODYC_CODE_##code && strstr(bodyc_last_error(), words) != NULL)
#define VEC(x, y, z) ((BodycVec3){x, y, z})
#define BOX(x0, y0, z0, x1, y1, z1) ((BodycAabb){{x0, y0, z0}, {x1, y1, z1}})
#define SOME(number) {.value = number, .is_set = 1}
#define A(type, ...) (&(Bodyc##type)BODYC_INIT(Bodyc##type, __VA_ARGS__))

#define GRAVITY 22.6

bool says(BodycText text, const char *wanted);
// A simulation of `game` with a floor at height 0.
BodycSim *on_floor(void);
BodycThing spawn_at(BodycSim *sim, const char *type, BodycVec3 position);
BodycBodyState body_of(BodycSim *sim, BodycThing body);
BodycSolidState solid_of(BodycSim *sim, BodycThing solid);
uint64_t hash_of(BodycSim *sim);
void run(BodycSim *sim, int ticks);
// Ticks until this happens to the thing. The event is all zeros if it has not in 20 seconds.
BodycSimEvent await(BodycSim *sim, BodycThing thing, BodycEventKind kind);

void test_packs(const char *game_path, const char *odd_path, const char *scratch_path);
void test_sims(void);
void test_bones(const char *puppet_path);
void test_networking(void);
void test_guards(void);
void test_hosts(void);
void test_an_engine(void);

#endif
