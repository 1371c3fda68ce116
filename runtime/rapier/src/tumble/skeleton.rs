//! Finds a ragdoll's joints from where its parts are, since a pack names none.

use rapier3d::math::{Pose, Vector};
use rapier3d::prelude::{Collider, JointAxis, PhysicsWorld, RigidBodyHandle, SphericalJointBuilder};

/// How far a joint turns each way about each axis, in radians: 45 degrees.
const SWING: f32 = std::f32::consts::FRAC_PI_4;
/// The torque that resists a joint, for each kilogram that it bears. Without it a round limb rolls for ever.
const FRICTION: f32 = 0.5;
/// That friction is a motor which seeks stillness, at this rate a second.
const GRIP: f32 = 1e3;
/// Gaps that differ by less than this, in metres, are as good as each other.
const GRAIN: f32 = 0.01;

struct Bone<'a> {
    body: RigidBodyHandle,
    pose: Pose,
    collider: &'a Collider,
}

/// One way to hang a bone from another.
#[derive(Clone, Copy)]
struct Link {
    parent: usize,
    anchor: Vector,
    /// The least wins: the narrowest gap, and then the highest anchor, as a shoulder is above an elbow.
    cost: (f32, f32),
}

impl Bone<'_> {
    /// The two ends of its longest axis, or of each axis that is about as long.
    fn ends(&self) -> impl Iterator<Item = Vector> {
        let around = self.collider.shape().compute_local_aabb();
        let (half, pose) = (around.half_extents(), *self.collider.position());
        let axes = Vector::AXES.into_iter().filter(move |axis| axis.dot(half) >= 0.9 * half.max_element());
        axes.flat_map(move |axis| [axis, -axis]).map(move |axis| pose * (around.center() + axis * half))
    }

    fn link_to(&self, bones: &[Bone<'_>], parent: usize) -> Option<Link> {
        let target = bones[parent].collider;
        let link = |anchor: Vector| {
            let gap = target.shape().distance_to_point(target.position(), anchor, true);
            Link { parent, anchor, cost: ((gap / GRAIN).round(), -anchor.y) }
        };
        self.ends().map(link).reduce(cheaper)
    }
}

fn cheaper(first: Link, second: Link) -> Link {
    if second.cost < first.cost { second } else { first }
}

/// Joins the parts into a tree that grows from the heaviest. Each hangs by whichever end is nearest to the rest.
pub fn join(physics: &mut PhysicsWorld, parts: impl Iterator<Item = RigidBodyHandle>) {
    let bone = |body| {
        let rigid = physics.bodies.get(body)?;
        Some(Bone {
            body,
            pose: *rigid.position(),
            collider: physics.colliders.get(*rigid.colliders().first()?)?,
        })
    };
    let mut bones = Vec::from_iter(parts.filter_map(bone));
    bones.sort_by(|a, b| b.collider.mass().total_cmp(&a.collider.mass()));

    let mut waiting =
        Vec::from_iter((1..bones.len()).filter_map(|it| Some((it, bones[it].link_to(&bones, 0)?))));
    let mut joints = Vec::new();
    while let Some(next) =
        (0..waiting.len()).reduce(|a, b| if waiting[b].1.cost < waiting[a].1.cost { b } else { a })
    {
        let (joined, link) = waiting.remove(next);
        for (other, best) in &mut waiting {
            *best = bones[*other].link_to(&bones, joined).map_or(*best, |link| cheaper(*best, link));
        }
        let (parent, child) = (&bones[link.parent], &bones[joined]);
        let frame = Pose::from_parts(link.anchor, parent.pose.rotation);
        let joint = SphericalJointBuilder::new()
            .local_frame1(parent.pose.inv_mul(&frame))
            .local_frame2(child.pose.inv_mul(&frame));
        let friction = FRICTION * child.collider.mass();
        let joint =
            [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().fold(joint, |it, axis| {
                it.limits(axis, [-SWING, SWING])
                    .motor_velocity(axis, 0.0, GRIP)
                    .motor_max_force(axis, friction)
            });
        joints.push((parent.body, child.body, joint));
    }
    for (parent, child, joint) in joints {
        physics.insert_impulse_joint(parent, child, joint);
    }
}
