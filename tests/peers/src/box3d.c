// Box3D's character mover in the benchmark's level. box3d.rs declares the other side of these functions.
//
// Box3D gives the parts of a mover, and no whole one. This is the least work that walks the level with them: the capsule floats
// one step above the ground, and a ray holds it there.

#include <box3d/box3d.h>
#include <float.h>
#include <stdlib.h>

enum { MAX_PLANES = 8, MAX_PASSES = 5 };

typedef struct {
    b3Vec3 centre, size;
    float yaw;
} Block;

typedef struct {
    float height, radius, speed, step_height, max_slope, gravity, tick;
} Rules;

typedef struct {
    b3Vec3 feet;
    float fall_speed;
} Walker;

typedef struct {
    Rules rules;
    b3WorldId world;
    b3MeshData *terrain;
} Level;

typedef struct {
    b3CollisionPlane planes[MAX_PLANES];
    int count;
} Planes;

Level *box3d_new(const Rules *rules, b3Vec3 *points, int point_count, int32_t *corners, int triangle_count, const Block *blocks,
                 int block_count) {
    Level *level = malloc(sizeof(Level));
    b3WorldDef world = b3DefaultWorldDef();
    b3MeshDef mesh = {.vertices = points, .indices = corners, .vertexCount = point_count, .triangleCount = triangle_count};
    *level = (Level){*rules, b3CreateWorld(&world), b3CreateMesh(&mesh, NULL, 0)};

    b3BodyDef body = b3DefaultBodyDef();
    b3ShapeDef shape = b3DefaultShapeDef();
    b3CreateMeshShape(b3CreateBody(level->world, &body), &shape, level->terrain, (b3Vec3){1, 1, 1});
    for (const Block *block = blocks; block < blocks + block_count; block++) {
        body.position = block->centre;
        body.rotation = b3MakeQuatFromAxisAngle((b3Vec3){0, 1, 0}, block->yaw * B3_PI / 180);
        b3BoxHull box = b3MakeBoxHull(block->size.x / 2, block->size.y / 2, block->size.z / 2);
        b3CreateHullShape(b3CreateBody(level->world, &body), &shape, &box.base);
    }
    b3World_RebuildStaticTree(level->world);
    return level;
}

static bool add_planes(b3ShapeId shape, const b3PlaneResult *found, int count, void *context) {
    (void)shape;
    Planes *planes = context;
    for (int index = 0; index < count && planes->count < MAX_PLANES; index++) {
        planes->planes[planes->count++] = (b3CollisionPlane){found[index].plane, FLT_MAX, 0, true};
    }
    return true;
}

static void move(const Level *level, Walker *walker, b3Vec3 direction) {
    const Rules *rules = &level->rules;
    b3QueryFilter filter = b3DefaultQueryFilter();
    b3Capsule capsule = {{0, rules->step_height + rules->radius, 0}, {0, rules->height - rules->radius, 0}, rules->radius};
    b3Vec3 target = b3MulAdd(walker->feet, rules->speed * rules->tick, direction);
    target.y -= walker->fall_speed * rules->tick;

    for (int pass = 0; pass < MAX_PASSES; pass++) {
        Planes planes;
        planes.count = 0;
        b3World_CollideMover(level->world, walker->feet, &capsule, filter, add_planes, &planes);
        b3Vec3 motion = b3SolvePlanes(b3Sub(target, walker->feet), planes.planes, planes.count).delta;
        float fraction = b3World_CastMover(level->world, walker->feet, &capsule, motion, filter, NULL, NULL);
        walker->feet = b3MulAdd(walker->feet, fraction, motion);
        if (fraction == 1 || fraction * b3Length(motion) < 0.01f) break;
    }

    b3Vec3 knee = {walker->feet.x, walker->feet.y + rules->step_height, walker->feet.z};
    b3RayResult ground = b3World_CastRayClosest(level->world, knee, (b3Vec3){0, -2 * rules->step_height, 0}, filter);
    walker->fall_speed = ground.hit ? 0 : walker->fall_speed + rules->gravity * rules->tick;
    if (ground.hit) walker->feet.y = ground.point.y + 0.02f;
}

void box3d_tick(const Level *level, Walker *walkers, const b3Vec3 *directions, int count) {
    for (int index = 0; index < count; index++) move(level, &walkers[index], directions[index]);
}

void box3d_free(Level *level) {
    b3DestroyWorld(level->world);
    b3DestroyMesh(level->terrain);
    free(level);
}
