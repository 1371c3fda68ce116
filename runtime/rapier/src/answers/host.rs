//! The colliders that the game itself put in Rapier.

use bodyc_runtime::Stops;
use bodyc_sim::{Convex, Hit, Piece, Pose, Rotation, Thing, Vec3};
use rapier3d::geometry::{Aabb, HalfSpace, HeightField, Shape, TypedShape, Voxels};
use rapier3d::prelude::{Collider, RigidBody, RigidBodySet};

use super::facets::{plain, rounding};
use super::reach::{Onward, Reach};
use crate::engine::Engine;
use crate::roles::{Entry, Facets, Label, Role};
use crate::space::{carry, largest, narrow, upending, widen, widen_pose};

/// Half the size of the largest box that stands for a half-space, in metres.
const HORIZON: f64 = 1e6;

/// One convex part of a game's collider, in place.
pub struct Part<'a> {
    /// Its core.
    pub piece: Piece,
    /// How far its surface lies outside that.
    pub rounding: f64,
    /// Which triangle, voxel or part of a compound.
    index: u32,
    body: Option<&'a RigidBody>,
}

impl Part<'_> {
    /// Turns a hit on its core into a hit on it.
    pub fn finish(&self, hit: &mut Hit) {
        hit.triangle = self.index;
        hit.point += hit.normal * self.rounding;
        if let Some(body) = self.body {
            hit.velocity = widen(body.velocity_at_point(narrow(hit.point)));
        }
    }
}

/// Rapier passes a rigid body's switch on to its colliders only in its next step.
fn is_enabled(collider: &Collider, bodies: &RigidBodySet) -> bool {
    // Enabling has no effect on one that is off only because its body was.
    let is_off_by_body = || {
        let mut trial = collider.clone();
        trial.set_enabled(true);
        !trial.is_enabled()
    };
    let body = collider.parent().and_then(|parent| bodies.get(parent));
    body.is_none_or(RigidBody::is_enabled) && (collider.is_enabled() || is_off_by_body())
}

impl Engine {
    /// Numbers the game's new colliders, and has the next query see every one of them where it now is.
    pub fn survey(&mut self) {
        let Engine { physics, roles, hosts, next_host, .. } = self;
        physics.bodies.propagate_modified_body_positions_to_colliders(&mut physics.colliders);
        hosts.retain(|_, &mut handle| {
            let is_there = physics.colliders.contains(handle);
            if !is_there {
                roles.forget(handle);
            }
            is_there
        });
        for (handle, collider) in physics.colliders.iter() {
            if roles.get(handle).is_none() {
                let label =
                    Label { thing: Thing::host(*next_host), stops: Stops::ALL, layers: 1, mask: u32::MAX };
                roles.set(handle, label, Role::Host(Facets::default()));
                hosts.insert(*next_host, handle);
                *next_host = next_host.wrapping_add(1);
            }
            let Some(Entry { role: Role::Host(facets), .. }) = roles.get_mut(handle) else { continue };
            facets.update(collider.shared_shape());
            let aabb = collider.compute_aabb();
            if is_enabled(collider, &physics.bodies) && aabb.mins.is_finite() && aabb.maxs.is_finite() {
                physics.broad_phase.set_aabb(&physics.integration_parameters, handle, aabb);
            }
        }
    }

    /// Visits the parts of one of the game's colliders that `reach` may touch.
    pub(super) fn each_part(
        &self,
        entry: &Entry,
        facets: &Facets,
        reach: &Reach,
        visit: &mut dyn FnMut(&Part<'_>) -> Onward,
    ) -> Onward {
        let onward = Onward::Continue(reach.length);
        let Some(collider) = self.physics.colliders.get(entry.handle) else { return onward };
        let body = collider.parent().and_then(|parent| self.physics.bodies.get(parent));
        if collider.is_sensor() || !is_enabled(collider, &self.physics.bodies) {
            return onward;
        }
        let Label { thing, stops, layers, .. } = entry.label;
        let mut found = |core: Convex, rounding: f64, index: u32| {
            let piece = thing.host_number().and_then(|number| Piece::host(number, core, stops, layers));
            piece.map_or(onward, |piece| visit(&Part { piece, rounding, index, body }))
        };
        Walk { facets, reach, found: &mut found }.shape(collider.shape(), &widen_pose(collider.position()), 0)
    }
}

/// Takes a shape apart into convex cores.
struct Walk<'a> {
    facets: &'a Facets,
    reach: &'a Reach,
    /// Takes a core in the world, its rounding and its index.
    found: &'a mut dyn FnMut(Convex, f64, u32) -> Onward,
}

impl Walk<'_> {
    fn shape(&mut self, shape: &dyn Shape, pose: &Pose, index: u32) -> Onward {
        let onward = Onward::Continue(self.reach.length);
        match (shape.as_typed_shape(), shape.as_composite_shape()) {
            (TypedShape::HalfSpace(it), _) => self.half_space(it, pose, index),
            (TypedShape::HeightField(it), _) => self.height_field(it, pose),
            (TypedShape::Voxels(it), _) => self.voxels(it, pose),
            (TypedShape::Custom(_), _) | (_, None) => {
                let core = plain(shape).or_else(|| self.facets.parts.get(&index).cloned());
                core.map_or(onward, |core| (self.found)(core.posed(pose), rounding(shape), index))
            }
            (_, Some(whole)) => self.local(pose, &whole.bvh().root_aabb()).search(whole.bvh(), |leaf, _| {
                let mut onward = onward;
                whole.map_part_at(leaf, &mut |inner, part, _| {
                    onward = self.shape(part, &inner.map_or(*pose, |it| carry(pose, &widen_pose(it))), leaf);
                });
                onward
            }),
        }
    }

    fn local(&self, pose: &Pose, around: &Aabb) -> Reach {
        self.reach.within(pose).loosened(largest(widen(around.mins)).max(largest(widen(around.maxs))))
    }

    /// It is a box that reaches farther than the question does.
    fn half_space(&mut self, it: &HalfSpace, pose: &Pose, index: u32) -> Onward {
        let plane = carry(pose, &Pose::new(Vec3::ZERO, upending(widen(it.normal))));
        let Reach { centre, half, length, .. } = self.reach.within(&plane);
        let half = (2.0 * (centre.y.abs() + half.length()) + length + 1.0).min(HORIZON);
        let slab = Convex::cuboid([centre.x, -half, centre.z], [2.0 * half; 3], Rotation::NONE);
        (self.found)(slab.posed(&plane), 0.0, index)
    }

    fn height_field(&mut self, field: &HeightField, pose: &Pose) -> Onward {
        let (grid, cell) = (field.local_aabb(), field.cell_width().abs().max(field.cell_height().abs()));
        // Thicker, so that a level field is not missed for having no height.
        let grid = Aabb::new(grid.mins - narrow(Vec3::Y), grid.maxs + narrow(Vec3::Y));
        let length = self.reach.length;
        self.local(pose, &grid).march(&grid, cell.into(), |aabb| {
            let mut onward = Onward::Continue(length);
            field.map_elements_in_local_aabb(aabb, &mut |index, triangle| {
                if let (true, Some(core)) = (onward.is_continue(), plain(triangle)) {
                    onward = (self.found)(core.posed(pose), 0.0, index);
                }
            });
            onward
        })
    }

    fn voxels(&mut self, voxels: &Voxels, pose: &Pose) -> Onward {
        let (grid, size, length) = (voxels.local_aabb(), widen(voxels.voxel_size()), self.reach.length);
        self.local(pose, &grid).march(&grid, largest(size), |aabb| {
            let mut filled = voxels.voxels_intersecting_local_aabb(aabb).filter(|it| !it.state.is_empty());
            filled.try_fold(length, |_, voxel| {
                // From its coordinates, so that neighbours meet exactly.
                let corner = voxel.grid_coords.to_array();
                let centre = [0, 1, 2].map(|axis| (f64::from(corner[axis]) + 0.5) * size[axis]);
                let cube = Convex::cuboid(centre, size, Rotation::NONE);
                (self.found)(cube.posed(pose), 0.0, voxel.linear_id.flat_id() as u32)
            })
        })
    }
}
