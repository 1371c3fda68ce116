//! Moves the parts that are made from a model's nodes to where a pose puts them.

use super::draft::Draft;
use super::merged_tree::MergedEntry;
use super::parts::{FORM, NodeMove, Part, PartGeometry, applies_to_node};
use super::rotation::rigid;
use crate::language::key;
use crate::language::solids::PoseTraits;
use crate::mesh::{Vector, euler_degrees};

impl<'a> Draft<'a> {
    /// Applies a pose's `at` and `rotation` to a node and its copies. `standing` holds them as the model or a clip
    /// has them, and `posed` holds the same parts in a stance that is `squash` times as tall. With no `at`, their height is
    /// multiplied by `lowering`.
    ///
    /// A pose cannot resize a node, so one that is moved keeps its standing size. A head would otherwise be
    /// pressed flat when its body lies down.
    pub(super) fn move_nodes(
        &mut self,
        standing: &[Part<'a>],
        posed: &mut [Part<'a>],
        pose: &'a MergedEntry<'a>,
        [squash, lowering]: [f64; 2],
    ) {
        let table = standing[0].merged;
        self.refuse_geometry(table, pose, &FORM);
        let traits: PoseTraits = pose.read();
        let applies = |key| pose.get(key).is_some_and(|value| applies_to_node(value, table));
        let at = traits.at.filter(|_| applies(key::AT));
        let rotation = traits.rotation.filter(|_| applies(key::ROTATION));
        if at.is_none() && rotation.is_none() {
            return;
        }

        let middle @ Vector([x, y, z]) = self.middle_of(standing);
        let target = Vector(at.unwrap_or([x, y * lowering, z]));
        let degrees = rotation.unwrap_or_default();
        let turn = rigid(Vector::ZERO, degrees);
        let shift = target - turn.point(middle);
        for (part, standing) in posed.iter_mut().zip(standing) {
            part.form = standing.form;
            match part.form {
                PartGeometry::Solid(_) => {
                    part.at = (target + turn.point(Vector(standing.at) - middle)).0;
                    if standing.rotation == [0.0; 3] {
                        part.rotation = degrees;
                    } else if degrees != [0.0; 3] {
                        part.rotation = euler_degrees((turn * rigid(Vector::ZERO, standing.rotation)).axes());
                    }
                }
                PartGeometry::Node(_) => {
                    let transform = rigid(shift * (1.0 / self.mesh_scale), degrees);
                    let transform =
                        standing.moved.as_ref().map_or(transform, |first| transform * first.transform);
                    part.moved = Some(Box::new(NodeMove { transform, squash }));
                }
            }
        }
    }

    /// The middle of the bounding box of some parts that are made from nodes, in the type's units.
    fn middle_of(&self, parts: &[Part<'a>]) -> Vector {
        let mut least = Vector([f64::INFINITY; 3]);
        let mut greatest = Vector([f64::NEG_INFINITY; 3]);
        for (part, collider) in parts.iter().filter_map(|part| Some((part, &self.colliders()[part.node?]))) {
            let (min, max) = (Vector::from(collider.min), Vector::from(collider.max));
            // A primitive's hull only approximates it, and may be a little off its centre.
            let offset = match &collider.primitive {
                Some(primitive) => Vector(primitive.centre) - (min + max) * 0.5,
                None => Vector::ZERO,
            };
            let corners = [min + offset, max + offset];
            let [min, max] = part.bone.as_ref().map_or(corners, |bone| bone.motion().bounds(corners));
            least = least.min(min);
            greatest = greatest.max(max);
        }
        (least + greatest) * (0.5 * self.mesh_scale)
    }
}
