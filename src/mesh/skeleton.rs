//! Reads the bones that a body's parts ride: where they rest, which vertices they move, and where each pose puts them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::collider;
use super::data::MeshReader;
use super::drawn;
use super::errors::{Result, damaged};
use super::file::Document;
use super::hull::{self, HullOutcome};
use super::limits;
use super::math::{Transform, Vector, distinct};
use super::model::{Bone, Frame, Skeleton};
use super::node_tree::NodeTree;
use super::options::SkeletonRequest;
use super::rig::Rig;

pub(super) struct SkeletonReader<'a> {
    pub document: &'a Document,
    pub scene: &'a NodeTree,
    pub rig: Rig,
    /// The nodes that a renderer draws, ascending.
    pub drawn: Vec<u32>,
}

impl SkeletonReader<'_> {
    /// `of_colliders` are the bones that the model's colliders ride.
    pub fn read(
        self,
        request: &SkeletonRequest,
        of_colliders: impl Iterator<Item = u32>,
        meshes: &mut MeshReader,
    ) -> Result<Skeleton> {
        let named =
            request.bones.iter().filter_map(|name| self.rig.nodes.by_name.get(name.as_str()).copied());
        let named = BTreeSet::from_iter(named);
        let nodes = BTreeSet::from_iter(of_colliders.chain(named.iter().copied()));
        limits::BONES.check(nodes.len() as u64)?;
        let mut points = self.moved_points(&named, meshes)?;
        let mut bones = Vec::new();
        for node in nodes {
            bones.push(Bone {
                name: self.rig.nodes.by_index[&node].clone(),
                node,
                rest: self.pose_of(node, self.scene, &Transform::IDENTITY)?,
                points: outermost(points.remove(&node).unwrap_or_default()),
            });
        }
        bones.sort_by(|one, other| one.name.cmp(&other.name));

        let mut frames = Vec::new();
        for (stance, at) in &request.poses {
            let Some((posed, duration)) = self.rig.frame(at, self.document, meshes)? else { continue };
            let poses = bones.iter().map(|bone| self.pose_of(bone.node, &posed, &bone.rest));
            let poses = poses.collect::<Result<_>>().map_err(|error| error.in_clip(&at.clip))?;
            frames.push(Frame { stance: stance.clone(), duration, bones: poses });
        }
        Ok(Skeleton { bones, frames, names: self.rig.into_names() })
    }

    /// A bone that is scaled to nothing, as animators do to hide a limb, is turned as `fallback` is.
    fn pose_of(&self, node: u32, scene: &NodeTree, fallback: &Transform) -> Result<Transform> {
        let world = scene.world(self.document, node)?;
        let [x, y, z] = world.axes();
        let distance = world.point(Vector::ZERO).length();
        if ![x.length(), y.length(), z.length(), distance].iter().all(|length| length.is_finite()) {
            return Err(damaged("the position, rotation or scale of a bone is not a number"));
        }
        limits::DISTANCE.check(distance as u64)?;
        Ok(world.rigid(fallback))
    }

    /// For each of `bones`, the skinned vertices that it moves more than any other bone does. One that has none
    /// gets those of the meshes that hang from it.
    fn moved_points(
        &self,
        bones: &BTreeSet<u32>,
        meshes: &mut MeshReader,
    ) -> Result<BTreeMap<u32, Vec<Vector>>> {
        let mut points: BTreeMap<u32, Vec<Vector>> = BTreeMap::new();
        let mut gather =
            |nodes: &[u32]| collider::checked(drawn::gather(self.scene, nodes, meshes, limits::TRIANGLES)?);
        if bones.iter().any(|bone| self.rig.joints.contains(bone)) {
            let soup = gather(&self.drawn)?;
            for (&point, bone) in soup.points.iter().zip(&soup.bones) {
                if let Some(bone) = bone.filter(|bone| bones.contains(bone)) {
                    points.entry(bone).or_default().push(point);
                }
            }
        }
        for &bone in bones {
            if let Entry::Vacant(place) = points.entry(bone) {
                let soup = gather(&self.nearest_meshes(bone)?)?;
                self.document.data_bytes.add_each(soup.points.len(), size_of::<Vector>())?;
                place.insert(soup.points);
            }
        }
        Ok(points)
    }

    /// The drawn nodes at the first level at or under `bone` that has any. What is under another joint is left out.
    fn nearest_meshes(&self, bone: u32) -> Result<Vec<u32>> {
        let mut level = Vec::from_iter(Some(bone).filter(|&bone| self.scene.is_member(bone)));
        loop {
            self.document.data_bytes.add_each(level.len(), size_of::<Transform>())?;
            let drawn =
                Vec::from_iter(level.iter().copied().filter(|node| self.drawn.binary_search(node).is_ok()));
            if !drawn.is_empty() || level.is_empty() {
                return Ok(drawn);
            }
            let children = level.iter().flat_map(|&node| self.scene.children(node));
            level = children.copied().filter(|child| !self.rig.joints.contains(child)).collect();
        }
    }
}

/// A solid that holds the corners of the points' hull holds them all, and is much quicker to fit.
fn outermost(points: Vec<Vector>) -> Vec<Vector> {
    if points.is_empty() {
        return points;
    }
    match hull::build(&points, Vector::ZERO) {
        Ok(HullOutcome::Solid(hull)) => hull.points,
        Ok(HullOutcome::Flat(_)) | Err(_) => distinct(points),
    }
}
