// Jolt's CharacterVirtual in the benchmark's level. jolt.rs declares the other side of these functions.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

using namespace JPH;

struct Block {
    Float3 centre, size;
    float yaw;
};

struct Rules {
    float height, radius, speed, step_height, max_slope, gravity, tick;
};

struct Crowd {
    Rules rules;
    // One layer, and filters that pass everything, are the least work.
    BroadPhaseLayerInterfaceTable layers{1, 1};
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_pair;
    PhysicsSystem system;
    TempAllocatorImpl scratch{1 << 20};
    // One body for all the boxes and hulls saves locking each.
    StaticCompoundShapeSettings convex_solids;
    std::vector<Ref<CharacterVirtual>> walkers;

    void add_solid(const ShapeSettings &shape) {
        BodyCreationSettings body(shape.Create().Get(), Vec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
        system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

extern "C" Crowd *jolt_new(const Rules *rules) {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    Crowd *crowd = new Crowd{*rules};
    crowd->layers.MapObjectToBroadPhaseLayer(0, BroadPhaseLayer(0));
    crowd->system.Init(2, 0, 1024, 1024, crowd->layers, crowd->every_tree, crowd->every_pair);
    return crowd;
}

extern "C" void jolt_add_mesh(Crowd *crowd, const Float3 *points, size_t point_count, const uint32 *corners,
                              size_t triangle_count) {
    IndexedTriangleList triangles;
    for (const uint32 *it = corners; it < corners + 3 * triangle_count; it += 3) {
        triangles.emplace_back(it[0], it[1], it[2], 0);
    }
    MeshShapeSettings mesh(VertexList(points, points + point_count), triangles);
    crowd->add_solid(mesh);
}

// Boxes and hulls get no rounding, since the default lets a walker 2 cm into a corner.
extern "C" void jolt_add_block(Crowd *crowd, const Block *block) {
    Quat yaw = Quat::sRotation(Vec3::sAxisY(), DegreesToRadians(block->yaw));
    crowd->convex_solids.AddShape(Vec3(block->centre), yaw, new BoxShape(0.5f * Vec3(block->size), 0));
}

extern "C" void jolt_add_hull(Crowd *crowd, const Float3 *points, size_t count) {
    Array<Vec3> corners;
    for (const Float3 *point = points; point < points + count; point++) corners.emplace_back(*point);
    crowd->convex_solids.AddShape(Vec3::sZero(), Quat::sIdentity(), new ConvexHullShapeSettings(corners, 0));
}

extern "C" void jolt_finish_level(Crowd *crowd) {
    if (!crowd->convex_solids.mSubShapes.empty()) crowd->add_solid(crowd->convex_solids);
    crowd->system.OptimizeBroadPhase();
}

extern "C" void jolt_spawn(Crowd *crowd, const Float3 *feet) {
    const Rules &rules = crowd->rules;
    CharacterVirtualSettings settings;
    settings.mShape = new CapsuleShape(rules.height / 2 - rules.radius, rules.radius);
    settings.mShapeOffset = Vec3(0, rules.height / 2, 0);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -rules.radius);
    settings.mMaxSlopeAngle = DegreesToRadians(rules.max_slope);
    // Less than its default gathers fewer contacts, and walks as far.
    settings.mPredictiveContactDistance = 0.03f;
    // Nothing here meets a triangle from behind.
    settings.mBackFaceMode = EBackFaceMode::IgnoreBackFaces;
    crowd->walkers.push_back(new CharacterVirtual(&settings, Vec3(*feet), Quat::sIdentity(), &crowd->system));
}

extern "C" void jolt_tick(Crowd *crowd, const Float3 *directions) {
    const Rules &rules = crowd->rules;
    const Vec3 gravity(0, -rules.gravity, 0);
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mStickToFloorStepDown = Vec3(0, -rules.step_height, 0);
    settings.mWalkStairsStepUp = Vec3(0, rules.step_height, 0);
    for (CharacterVirtual *walker : crowd->walkers) {
        Vec3 velocity = rules.speed * Vec3(*directions++);
        if (walker->GetGroundState() != CharacterBase::EGroundState::OnGround) {
            velocity.SetY(walker->GetLinearVelocity().GetY() - rules.gravity * rules.tick);
        }
        walker->SetLinearVelocity(velocity);
        walker->ExtendedUpdate(rules.tick, gravity, settings, {}, {}, {}, {}, crowd->scratch);
    }
}

extern "C" void jolt_feet(const Crowd *crowd, size_t index, Float3 *feet) {
    const CharacterVirtual *walker = crowd->walkers.at(index);
    // Jolt holds the shape this far above the position.
    (walker->GetPosition() + Vec3(0, walker->GetCharacterPadding(), 0)).StoreFloat3(feet);
}

extern "C" void jolt_free(Crowd *crowd) {
    delete crowd;
}
