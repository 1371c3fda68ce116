//! The read-only view of a body.

use bodyc_runtime::{Id, Shape};

use crate::body::{Body, Differences, Hook, Mode, Steer, Steering, Surface};
use crate::content::{BodyArchetype, Catalogue};
use crate::geometry::Convex;
use crate::math::{Pose, Vec3, max};
use crate::moving::{Blocked, block_reason};
use crate::spatial::{BroadPhase, Surfaces};
use crate::state::State;
use crate::world::Filter;

/// A body or a corpse, as it is now.
#[derive(Clone, Copy)]
pub struct BodyView<'a> {
    pub(crate) body: &'a Body,
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) broad_phase: &'a BroadPhase,
    pub(crate) state: &'a State,
}

impl<'a> BodyView<'a> {
    fn archetype(&self) -> &'a BodyArchetype {
        &self.catalogue[self.body.stats.archetype]
    }

    fn with_material(&self, surface: Surface) -> Surface {
        Surfaces { state: self.state, catalogue: self.catalogue }.with_material(surface)
    }

    /// The position of its feet.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    /// Where to draw it, this [fraction](crate::Clock::fraction) of the way from the last tick's start.
    pub fn position_at(&self, fraction: f64) -> Vec3 {
        self.body.previous + (self.body.position - self.body.previous) * fraction
    }

    /// The velocity of its own motion. A lift that carries it adds the velocity of its
    /// [ground](BodyView::ground).
    pub fn velocity(&self) -> Vec3 {
        self.body.motor.velocity
    }

    /// Its position and the way that it is turned: what to draw its mesh with.
    pub fn pose(&self) -> Pose {
        self.body.pose(self.archetype())
    }

    /// Its yaw, in degrees. At 0 it faces +Z, and at 90, +X.
    pub fn yaw(&self) -> f64 {
        self.body.view.yaw
    }

    /// Its pitch, in degrees above the horizontal.
    pub fn pitch(&self) -> f64 {
        self.body.view.pitch
    }

    /// The height of its eyes above its feet. The value follows a step or a new stance smoothly.
    pub fn eye_height(&self) -> f64 {
        self.body.shape.eye_height - self.body.motor.eye_lag
    }

    /// What it stands on, if anything.
    pub fn ground(&self) -> Option<Surface> {
        self.body.motor.ground.map(|ground| self.with_material(ground))
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.body.motor.ground.is_some()
    }

    /// The wall or ceiling that it clings to.
    pub fn grip(&self) -> Option<Surface> {
        self.body.motor.grip.map(|grip| self.with_material(grip))
    }

    /// What stopped it in the last tick or turned it aside, and why.
    pub fn blocked(&self) -> Option<Blocked> {
        let surroundings =
            self.broad_phase.surroundings(Filter::MOVE.in_layers(self.body.mask), &self.state.settings);
        let blocked = block_reason(self.body, self.body.motor.block.as_ref()?, &surroundings);
        Some(Blocked { surface: self.with_material(blocked.surface), ..blocked })
    }

    /// Its mode of movement.
    pub fn mode(&self) -> Mode {
        self.body.motor.mode
    }

    /// The stance that it is in, which may not yet be the one that it wants.
    pub fn stance(&self) -> Id {
        self.body.shape.stance
    }

    /// The shape that it collides as now.
    pub fn shape(&self) -> Shape {
        self.body.shape.primitive.shape()
    }

    /// The shape that it collides as now, in world space.
    pub fn convex(&self) -> Convex {
        self.body.shape.at(self.body.position)
    }

    /// Whether a new shape, a turn or a swap is waiting for room.
    pub fn is_waiting(&self) -> bool {
        self.body.is_waiting || self.body.type_state.pending_type.is_some()
    }

    /// The type that it uses now: a status's, a swapped one, or the one that it was spawned with.
    ///
    /// Its values include the `modify` of every status. Its lengths do not include [`BodyView::scale`].
    #[doc(alias("effective_type", "current_type"))]
    pub fn wears(&self) -> bodyc_runtime::Body<'a> {
        let pack = self.catalogue.pack(self.body.type_state.source_pack);
        pack.ok()
            .and_then(|pack| pack.body(self.archetype().id).ok())
            .expect("an archetype comes from its body's pack")
            .modified_by(&self.archetype().modifying)
    }

    /// The type that it was swapped to, or else the type that it was spawned with. Statuses do not change
    /// this.
    pub fn own_type(&self) -> Id {
        self.body.type_state.own_type
    }

    /// Whether a reload deleted its type, so that it keeps the old one.
    pub fn is_orphan(&self) -> bool {
        self.body.type_state.source_pack.is_some()
    }

    /// The product of its statuses' scales and its own.
    pub fn scale(&self) -> f64 {
        self.body.stats.scale
    }

    /// Its statuses in order of id, each with the seconds that it has left unless it lasts until removed.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = (Id, Option<f64>)> + use<'a> {
        let tick_length = self.state.settings.tick_length();
        self.body
            .type_state
            .statuses
            .iter()
            .map(move |active| (active.status, active.ticks_left.map(|ticks| ticks as f64 * tick_length)))
    }

    /// The overrides by which it differs from its type.
    pub fn differences(&self) -> Differences {
        self.body.type_state.differences
    }

    /// The tallest step that it walks up now, in metres.
    pub fn step_height(&self) -> f64 {
        self.body.stats.step_height
    }

    /// The steepest ground that it stands on now, in degrees.
    ///
    /// This is for bodyc's own tools. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn max_slope(&self) -> f64 {
        self.body.stats.max_slope
    }

    /// Its top speed on the ground now: `movement.speed` times the factors of stance, statuses, sprint and surface.
    pub fn speed_limit(&self) -> f64 {
        self.body.speed_limit(self.archetype())
    }

    /// The health that it has left.
    pub fn health(&self) -> f64 {
        self.body.health
    }

    /// The most health that it can have.
    #[doc(alias = "max_health")]
    pub fn greatest_health(&self) -> f64 {
        self.body.stats.health
    }

    /// Whether it is alive. A body that is not is a corpse.
    pub fn is_alive(&self) -> bool {
        self.body.is_alive()
    }

    /// Whether it moves and collides.
    pub fn is_active(&self) -> bool {
        self.body.is_active
    }

    /// Whether a moving solid has trapped it. If that solid stops and leaves no way out, the body is also
    /// stuck.
    pub fn is_pinned(&self) -> bool {
        self.body.motor.penetration.is_pinned()
    }

    /// Whether it is inside a solid, with no free space near.
    pub fn is_stuck(&self) -> bool {
        self.body.motor.penetration.is_stuck()
    }

    /// The seconds of breath that it has left.
    pub fn breath(&self) -> f64 {
        max(self.archetype().breath - self.body.motor.breath_spent, 0.0)
    }

    /// The seconds of sprinting that it has left.
    pub fn stamina(&self) -> f64 {
        max(f64::from(self.archetype().movement.stamina) - self.body.motor.stamina_spent, 0.0)
    }

    /// Its rope's hook, if that is out.
    pub fn hook(&self) -> Option<Hook> {
        self.body.motor.hook
    }

    /// How it is steered.
    pub fn steer(&self) -> Steer {
        self.body.steer
    }

    /// The steering input that it was last given.
    pub fn steering(&self) -> Steering {
        self.body.steering
    }

    /// The pose of one of its parts: the part's centre, and its rotation from the body's own space.
    pub fn part_pose(&self, part_index: u32) -> Option<Pose> {
        self.body.as_loose_part(self.archetype(), part_index).map(|loose| loose.pose)
    }

    /// Where one of its type's bones is in the world, if a part rides that bone in this stance.
    ///
    /// The bone of a loose part follows it, so this is what to draw a ragdoll with.
    pub fn bone_pose(&self, bone: Id) -> Option<Pose> {
        self.body.bone_pose(self.archetype(), bone)
    }

    /// Whether the part with this index has been cut off, or lies where a host has reported it.
    pub fn is_part_loose(&self, part_index: u32) -> bool {
        self.body.loose_part(self.archetype(), part_index).is_some()
    }

    /// Whether that part has been cut off.
    pub fn is_part_severed(&self, part_index: u32) -> bool {
        self.body.loose_part(self.archetype(), part_index).is_some_and(|loose| loose.is_severed)
    }

    /// The layers that it is in.
    pub fn layers(&self) -> u32 {
        self.body.layers
    }

    /// The layers that it collides with.
    pub fn mask(&self) -> u32 {
        self.body.mask
    }
}

impl std::fmt::Debug for BodyView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.body.fmt(f)
    }
}
