// Hit parts that ride bones. The puppet is that of the simulation's own tests.

#include "check.h"

static BodycHit shot_from_above(BodycSim *sim, double x, double z) {
    BodycHit hit = BODYC_EMPTY(BodycHit);
    OK(bodyc_sim_ray(sim, VEC(x, 9, z), VEC(x, 0, z), A(Filter, .stops = BODYC_STOPS_SHOTS), &hit));
    return hit;
}

void test_bones(const char *puppet_path) {
    BodycPack *pack = NULL;
    OK(bodyc_pack_load(puppet_path, &pack));
    BodycId puppet = bodyc_id("puppet"), shoulder = bodyc_id("shoulder");
    BodycBoneInfo bones[2] = {BODYC_EMPTY(BodycBoneInfo)}, bone = BODYC_EMPTY(BodycBoneInfo);
    BodycPartInfo parts[3] = {BODYC_EMPTY(BodycPartInfo)};
    size_t count = 0;
    OK(bodyc_pack_parts(pack, puppet, 0, parts, 3, &count));
    EXPECT(parts[0].bone == shoulder && parts[1].bone == bodyc_id("neck") && parts[2].bone == 0);
    OK(bodyc_pack_part_bone(pack, puppet, 0, 0, &bone));
    EXPECT(says(bone.name, "shoulder") && bone.node == 2);
    SAME(bone.place.position.y, 1.4);
    SAME(bone.place.rotation.z, -sqrt(0.5));
    FAILS(bodyc_pack_part_bone(pack, puppet, 0, 2, &bone), NOT_FOUND, "rides no bone");
    OK(bodyc_pack_bones(pack, puppet, bones, 2, &count));
    EXPECT(count == 2 && bones[0].id < bones[1].id);

    BodycSim *sim = NULL;
    OK(bodyc_sim_new(pack, NULL, NULL, &sim));
    BodycThing body = spawn_at(sim, "puppet", VEC(0, 0, 0));
    // The arm is 0.6 m long, and points straight up from a shoulder that has moved out to x = 5.
    BodycPlace places[2] = {bones[0].place, bones[1].place}, place;
    BodycPlace *raised = &places[bones[1].id == shoulder];
    *raised = (BodycPlace){.position = {5, 1.4, 0}};
    OK(bodyc_sim_pose_bones(sim, body, places, 2));
    NEAR(shot_from_above(sim, 5, 0).point.y, 2, 1e-4);
    EXPECT(shot_from_above(sim, 5, 0).part == bodyc_id("arm") && shot_from_above(sim, 0.7, 0).thing == 0);
    OK(bodyc_sim_bone_place(sim, body, shoulder, &place));
    SAME(place.position.x, 5);
    FAILS(bodyc_sim_bone_place(sim, body, bodyc_id("tail"), &place), NOT_FOUND, "rides the bone");

    uint64_t hash = hash_of(sim);
    FAILS(bodyc_sim_pose_bones(sim, body, places, 1), BAD_VALUE, "one pose for each bone");
    FAILS(bodyc_sim_pose_bones(sim, body, NULL, 2), BAD_POINTER, "null");
    raised->rotation.w = (double)NAN;
    FAILS(bodyc_sim_pose_bones(sim, body, places, 2), BAD_VALUE, "finite");
    EXPECT(hash_of(sim) == hash);
    OK(bodyc_sim_pose_bones(sim, body, NULL, 0));
    NEAR(shot_from_above(sim, 0.7, 0).point.y, 1.45, 1e-4);
    OK(bodyc_sim_free(sim));
    OK(bodyc_pack_free(pack));
}
