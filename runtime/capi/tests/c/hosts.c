// A host of half spaces, answered by formula, against the built-in world with boxes in their place.

#include "check.h"

typedef struct {
    BodycVec3 normal;
    double offset;
} Wall;

// The floor is solid 0, and a wall at X = 3 is solid 1.
static Wall walls[] = {{{0, 1, 0}, 0}, {{-1, 0, 0}, -3}};

typedef struct {
    bool skips_start;
    // What to do to each answer, and how many times to repeat each contact.
    int fault;
    uint32_t copies;
} Physics;

static double dot(BodycVec3 a, BodycVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static BodycVec3 along(BodycVec3 from, BodycVec3 direction, double distance) {
    return VEC(from.x + direction.x * distance, from.y + direction.y * distance, from.z + direction.z * distance);
}

// The point of the question's shape that is deepest toward a wall.
static BodycVec3 deepest(const BodycQuestion *question, BodycVec3 normal) {
    const BodycConvex *shape = &question->shape;
    BodycVec3 point = shape->centre;
    if (shape->form == BODYC_FORM_SPHERE || shape->form == BODYC_FORM_CAPSULE) {
        point = along(dot(shape->start, normal) < dot(shape->end, normal) ? shape->start : shape->end, normal,
                      -shape->radius);
    }
    for (uint32_t index = 0; index < shape->point_count; index++) {
        if (dot(question->points[index], normal) < dot(point, normal)) point = question->points[index];
    }
    return point;
}

// How far the shape is outside the margin of a wall, with the answer for where it stands.
static double measure(const BodycQuestion *question, uint32_t solid, BodycAnswer *answer) {
    Wall wall = walls[solid];
    BodycVec3 point = deepest(question, wall.normal);
    double gap = dot(point, wall.normal) - wall.offset;
    *answer = (BodycAnswer){.solid = solid, .point = along(point, wall.normal, -gap), .normal = wall.normal};
    answer->depth = fmax(question->margin - gap, 0);
    return question->ignored_count == 1 && question->ignored[0] == solid ? 1e9 : gap - question->margin;
}

static int32_t spoil(int fault, BodycAnswer *answer) {
    switch (fault) {
    case 1: answer->distance = (double)NAN; break;
    case 2: answer->distance = 99; break;
    case 3: answer->normal.y = 2; break;
    case 4: answer->normal.y = -1; break;
    case 5: answer->point.z += 50; break;
    case 6: answer->depth = -1; break;
    case 7: answer->velocity.x = (double)INFINITY; break;
    case 8: answer->face_normal.x = (double)NAN; break;
    case 9: answer->solid = 1; break;
    case 10: return 2;
    case 11: return -1;
    case 12: answer->normal.y = 1.0005; break;
    default: break;
    }
    return 1;
}

static int32_t cast(void *user, const BodycQuestion *question, BodycAnswer *first, uint32_t capacity) {
    const Physics *physics = user;
    bool is_hit = false;
    for (uint32_t solid = 0; solid < 2 && capacity > 0; solid++) {
        BodycAnswer answer;
        double excess = measure(question, solid, &answer), closing = -dot(answer.normal, question->direction);
        if (excess < 0 ? physics->skips_start || (question->may_leave && closing <= 1e-7)
                       : closing <= 1e-7 || excess > question->length * closing) {
            continue;
        }
        if (excess > 0) {
            answer.distance = excess / closing;
            answer.point = along(along(answer.point, question->direction, answer.distance), answer.normal, excess);
        }
        if (!is_hit || answer.distance < first->distance) *first = answer;
        is_hit = true;
    }
    return is_hit ? spoil(physics->fault, first) : 0;
}

static int32_t penetrations(void *user, const BodycQuestion *question, BodycAnswer *answers, uint32_t capacity) {
    const Physics *physics = user;
    uint32_t count = 0;
    for (uint32_t solid = 0; solid < 2; solid++) {
        BodycAnswer answer;
        if (measure(question, solid, &answer) >= 0) continue;
        for (; answer.triangle <= physics->copies; answer.triangle++, count++) {
            if (count < capacity) answers[count] = answer;
        }
    }
    return (int32_t)count;
}

static int32_t always(void *user, const BodycQuestion *question, BodycAnswer *answers, uint32_t capacity) {
    (void)user, (void)question, (void)answers, (void)capacity;
    return INT32_MAX;
}

static BodycSim *hosted(Physics *physics) {
    BodycSim *sim;
    BodycHost host = BODYC_INIT(BodycHost, .user = physics, .ray = cast, .sweep = cast, .penetrations = penetrations);
    host.casts_skip_start = physics->skips_start;
    OK(bodyc_sim_new(game, NULL, &host, &sim));
    return sim;
}

// It starts sunk in the floor, slides along the wall, and climbs a step that the simulation holds itself.
static void a_host_moves_a_body_as_boxes_do(bool skips_start) {
    Physics physics = {.skips_start = skips_start};
    BodycSim *sims[] = {hosted(&physics), on_floor()};
    BodycThing hero = 0;
    OK(bodyc_sim_add_box(sims[1], BOX(3, 0, -50, 9, 9, 50), NULL, NULL));
    for (int side = 0; side < 2; side++) {
        OK(bodyc_sim_add_box(sims[side], BOX(-9, 0, 5, 3, 0.25, 50), NULL, NULL));
        hero = spawn_at(sims[side], "soldier", VEC(0, -0.1, 0));
        OK(bodyc_sim_steer(sims[side], hero, A(Steering, .vector = {1, 0, 1})));
    }
    EXPECT(body_of(sims[0], hero).ground.thing == bodyc_host_thing(0));
    for (int round = 0; round < 12; round++) {
        run(sims[0], 10);
        run(sims[1], 10);
        BodycVec3 apart = along(body_of(sims[0], hero).position, body_of(sims[1], hero).position, -1);
        NEAR(sqrt(dot(apart, apart)), 0, 1e-4);
    }
    NEAR(body_of(sims[0], hero).position.x, 3 - 0.4 - BODYC_SKIN, 1e-4);
    NEAR(body_of(sims[0], hero).position.y, 0.25 + BODYC_SKIN, 1e-4);

    BodycHit hit = BODYC_EMPTY(BodycHit);
    OK(bodyc_sim_ray(sims[0], VEC(4, 1, 0), VEC(0, 1, 0), NULL, &hit));
    EXPECT(bodyc_host_solid(hit.thing) == 1);
    SAME(hit.distance, 0);
    OK(bodyc_sim_cast(sims[0], &(BodycConvex){.form = BODYC_FORM_SPHERE, .radius = 0.5}, VEC(0, 1, 0), 1, NULL, &hit));
    SAME(hit.depth, 0.5);
    BodycConvex wedge = {.form = BODYC_FORM_RAMP, .centre = {0, 4, 0}, .extents = {1, 2, 1}};
    OK(bodyc_sim_cast(sims[0], &wedge, VEC(0, -1, 0), 9, NULL, &hit));
    SAME(hit.distance, 3);
    OK(bodyc_sim_free(sims[0]));
    OK(bodyc_sim_free(sims[1]));
}

// The wall comes to a millimetre from the body, which is within the margin.
static void a_body_in_contact_may_leave_and_may_not_enter(bool skips_start) {
    Physics physics = {.skips_start = skips_start};
    BodycSim *sim = hosted(&physics);
    for (int way = -1; way <= 1; way += 2) {
        BodycThing hero = spawn_at(sim, "soldier", VEC(2.5, 0, 9 * way));
        run(sim, 1);
        walls[1].offset = -2.901;
        OK(bodyc_sim_steer(sim, hero, A(Steering, .vector = {way, 0, 0})));
        run(sim, 1);
        NEAR(body_of(sim, hero).position.x, way < 0 ? 2.5 - 5 * BODYC_TICK : 2.5, BODYC_SKIN);
        walls[1].offset = -3;
    }
    OK(bodyc_sim_free(sim));
}

static void impossible_answers_are_dropped_and_reported(void) {
    const char *problems[] = {"distance", "distance",    "unit length", "along the motion", "point", "depth",
                              "velocity", "face normal", "ignored",     "more answers",     "failed"};
    Physics physics = {0};
    BodycSim *sim = hosted(&physics);
    BodycThing wall = bodyc_host_thing(1);
    BodycHit hit = BODYC_EMPTY(BodycHit);
    BodycFilter filter = BODYC_INIT(BodycFilter, .ignored = &wall, .ignored_count = 1);
    for (physics.fault = 1; physics.fault <= 11; physics.fault++) {
        FAILS(bodyc_sim_ray(sim, VEC(0, 2, 0), VEC(0, -2, 0), &filter, &hit), BAD_ANSWER, problems[physics.fault - 1]);
        EXPECT(hit.thing == 0 && strstr(bodyc_last_error(), "the host's `ray`") != NULL);
    }
    OK(bodyc_sim_ray(sim, VEC(0, 2, 0), VEC(0, -2, 0), &filter, &hit));
    NEAR(hit.normal.y, 1, 1e-12);

    physics.fault = 0;
    BodycThing hero = spawn_at(sim, "soldier", VEC(0, 0, 0));
    OK(bodyc_sim_steer(sim, hero, A(Steering, .vector = {0, 0, 1})));
    physics.fault = 1;
    FAILS(bodyc_sim_tick(sim), BAD_ANSWER, "`sweep` for solid 0");
    EXPECT(isfinite(body_of(sim, hero).position.y));

    BodycConvex ball = {.form = BODYC_FORM_SPHERE, .centre = {-9, 0, 0}, .radius = 1};
    size_t count;
    physics.copies = 99;
    OK(bodyc_sim_overlap(sim, &ball, NULL, NULL, 0, &count));
    EXPECT(count == 100);
    OK(bodyc_sim_free(sim));

    BodycHost host = BODYC_INIT(BodycHost, .ray = always, .sweep = always, .overlaps = always);
    FAILS(bodyc_sim_new(game, NULL, &host, &sim), BAD_POINTER, "penetrations");
    host.penetrations = always;
    OK(bodyc_sim_new(game, NULL, &host, &sim));
    FAILS(bodyc_sim_overlap(sim, &ball, NULL, NULL, 0, &count), BAD_ANSWER, "more answers");
    BodycBool overlaps = 0;
    OK(bodyc_sim_check(sim, &ball, NULL, &overlaps));
    EXPECT(overlaps == 1);
    OK(bodyc_sim_free(sim));
}

void test_hosts(void) {
    a_host_moves_a_body_as_boxes_do(false);
    a_host_moves_a_body_as_boxes_do(true);
    a_body_in_contact_may_leave_and_may_not_enter(false);
    a_body_in_contact_may_leave_and_may_not_enter(true);
    impossible_answers_are_dropped_and_reported();
}
