//! Rapier's world, and the record of what is in it.

use std::collections::BTreeMap;

use bodyc_runtime::Stops;
use bodyc_sim::{Pose, Thing};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle,
};

use crate::groups;
use crate::roles::{Label, Role, Roles};
use crate::shapes::Placed;
use crate::space::{carry, inverse, narrow_pose};

#[derive(Default)]
pub struct Engine {
    pub physics: PhysicsWorld,
    pub roles: Roles,
    /// The game's colliders. Each takes the next number, so a stale one never names another.
    pub hosts: BTreeMap<u32, ColliderHandle>,
    pub next_host: u32,
    /// The largest coordinate that a solid has had, which bounds what single precision has rounded away.
    pub extent: f64,
}

/// Friction and restitution, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Finish {
    pub friction: f32,
    pub restitution: f32,
}

/// A collider for one of the simulation's things, whose rigid body is at `owner`.
pub fn collider((shape, pose): Placed, owner: &Pose, stops: Stops) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .position(narrow_pose(&carry(&inverse(owner), &pose)))
        .collision_groups(groups::of_collider(stops))
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

impl Engine {
    pub fn attach(
        &mut self,
        collider: ColliderBuilder,
        body: RigidBodyHandle,
        label: Label,
        role: Role,
    ) -> ColliderHandle {
        let handle = self.physics.insert_collider(collider, Some(body));
        self.roles.set(handle, label, role);
        handle
    }

    /// Removes a rigid body with its joints and colliders, if the game has not.
    pub fn discard(&mut self, body: RigidBodyHandle) {
        for &handle in self.physics.bodies.get(body).map_or(&[][..], |it| it.colliders()) {
            if let Some(number) = self.roles.get(handle).and_then(|it| it.label.thing.host_number()) {
                self.hosts.remove(&number);
            }
            self.roles.forget(handle);
        }
        self.physics.remove_body(body);
    }

    /// Applies `change` to each of `thing`'s own colliders on a rigid body.
    pub fn relabel(&mut self, body: RigidBodyHandle, thing: Thing, change: impl Fn(&mut Label)) {
        for &handle in self.physics.bodies.get(body).map_or(&[][..], |it| it.colliders()) {
            if let Some(entry) = self.roles.get_mut(handle).filter(|it| it.label.thing == thing) {
                change(&mut entry.label);
            }
        }
    }
}
