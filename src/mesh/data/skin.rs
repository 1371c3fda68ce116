//! Applies a skin's pose to a mesh, by linear blend skinning.

use super::accessors::Accessors;
use super::array::Array;
use super::index;
use crate::mesh::errors::{Result, damaged};
use crate::mesh::file::Table;
use crate::mesh::math::{Transform, Vector};
use crate::mesh::node_tree::NodeTree;
use crate::mesh::triangle_soup::{F32_NOISE, TriangleSoup};

pub(super) struct Skin {
    /// From the mesh's space to the world's, for each joint.
    joints: Vec<Transform>,
    /// The node of each joint.
    nodes: Vec<u32>,
}

impl Skin {
    pub fn read(skin: u32, scene: &NodeTree, accessors: &mut Accessors) -> Result<Self> {
        let document = accessors.document;
        let entry: gltf::json::Skin = document.get(Table::Skins, skin)?;
        document.data_bytes.add_each(entry.joints.len(), size_of::<Transform>())?;
        let binds = entry.inverse_bind_matrices.map(|binds| accessors.get(index(binds), 16, "bind matrices"));
        let binds = binds.transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.count < entry.joints.len()) {
            return Err(damaged("its skin has more bones than bind matrices"));
        }
        let joints = entry.joints.iter().enumerate().map(|(joint, &node)| {
            let bind = binds.as_ref().map_or(Transform::IDENTITY, |b| Transform::from_columns(b.get(joint)));
            Ok(scene.world(document, index(node))? * bind)
        });
        Ok(Self {
            joints: joints.collect::<Result<_>>()?,
            nodes: entry.joints.iter().copied().map(index).collect(),
        })
    }

    /// Moves `soup` to world space. `vertices` gives each point's place in the joint and weight arrays.
    pub fn pose(
        &self,
        soup: &mut TriangleSoup,
        vertices: &[u32],
        influences: &[(&Array, &Array)],
    ) -> Result<()> {
        let mut mirrored = 0.0;
        let mut noise = Vector::ZERO;
        for (point, &vertex) in soup.points.iter_mut().zip(vertices) {
            let mut sum = Vector::ZERO;
            let mut total = 0.0;
            let mut heaviest = (0.0, None);
            for (joints, weights) in influences {
                let pairs =
                    joints.get::<4>(vertex as usize).into_iter().zip(weights.get::<4>(vertex as usize));
                for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                    if weight > heaviest.0 {
                        heaviest = (weight, self.nodes.get(joint as usize).copied());
                    }
                    let joint = self.joints.get(joint as usize);
                    let joint =
                        joint.ok_or_else(|| damaged("a vertex follows a bone that its skin lacks"))?;
                    sum = sum + joint.point(*point) * weight;
                    total += weight;
                    mirrored += if joint.mirrors() { weight } else { -weight };
                    noise = noise.max(joint.spread(soup.noise));
                }
            }
            // Quantized weights need not sum to one. A vertex with none stays where it was bound.
            if total != 0.0 {
                *point = sum * (1.0 / total);
            }
            noise = noise.max(point.abs() * F32_NOISE);
            soup.bones.push(heaviest.1);
        }
        if mirrored > 0.0 {
            soup.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        soup.noise = noise;
        Ok(())
    }
}
