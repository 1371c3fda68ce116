//! Which of a model's nodes are bones, and the names by which a type finds its bones and clips.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::collider_sources::ColliderSource;
use super::data::MeshReader;
use super::errors::{Result, damaged};
use super::file::{Document, OptionalTables, Table};
use super::model::RigNames;
use super::node_tree::{NodeTree, normalized};
use super::options::ClipTime;
use crate::source::Stream;

const MAX_LISTED_NAMES: usize = 1000;

#[derive(Deserialize)]
struct SkinEntry {
    joints: Vec<u32>,
}

#[derive(Deserialize)]
struct ClipEntry {
    name: Option<String>,
}

/// A name of its own for each node or clip. glTF lets names repeat or be left out, so the first to have a name keeps it,
/// and any other adds `#` and its index.
pub(super) struct UniqueNames {
    pub by_index: BTreeMap<u32, String>,
    pub by_name: BTreeMap<String, u32>,
    /// In the order in which they were given.
    listed: Vec<String>,
}

impl UniqueNames {
    fn new<'a>(written: impl Iterator<Item = (u32, &'a str)> + Clone) -> UniqueNames {
        let mut names =
            UniqueNames { by_index: BTreeMap::new(), by_name: BTreeMap::new(), listed: Vec::new() };
        for (index, name) in written.clone().filter(|(_, name)| !name.is_empty()) {
            names.by_name.entry(name.to_owned()).or_insert(index);
        }
        for (index, name) in written {
            let mut name = name.to_owned();
            while name.is_empty() || *names.by_name.entry(name.clone()).or_insert(index) != index {
                name += &format!("#{index}");
            }
            if names.listed.len() < MAX_LISTED_NAMES {
                names.listed.push(name.clone());
            }
            names.by_index.insert(index, name);
        }
        names
    }

    fn of_clips(document: &Document) -> Result<UniqueNames> {
        let name = |clip| {
            Ok(normalized(&document.peek::<ClipEntry>(Table::Animations, clip)?.name.unwrap_or_default()))
        };
        let written: Vec<String> = (0..document.count(Table::Animations)).map(name).collect::<Result<_>>()?;
        Ok(UniqueNames::new((0..).zip(written.iter().map(String::as_str))))
    }
}

pub(super) struct Rig {
    /// The nodes that are joints of some skin.
    pub joints: BTreeSet<u32>,
    pub nodes: UniqueNames,
    pub clips: UniqueNames,
    /// For each node of the scene, the bone that a collider on it rides.
    bone_above: BTreeMap<u32, u32>,
}

impl Rig {
    pub fn read(document: &Document, scene: &NodeTree) -> Result<Rig> {
        let mut joints = BTreeSet::new();
        for skin in 0..document.count(Table::Skins) {
            joints.extend(document.peek::<SkinEntry>(Table::Skins, skin)?.joints);
        }
        if let Some(last) = joints.last().filter(|&&last| last >= scene.count()) {
            return Err(damaged(format!("a skin uses node {last}, which does not exist")));
        }
        let others = scene.members().filter(|node| !joints.contains(node));
        let nodes = Vec::from_iter(joints.iter().copied().chain(others));
        Ok(Rig {
            nodes: UniqueNames::new(nodes.iter().map(|&node| (node, scene.name(node)))),
            clips: UniqueNames::of_clips(document)?,
            bone_above: bones_above(scene, &joints),
            joints,
        })
    }

    /// The bone that a collider rides without being told. A skinned one rides the bone that has most of its vertices.
    pub fn bone_of(&self, source: &ColliderSource) -> Option<u32> {
        let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
        for &bone in source.pieces.iter().flat_map(|(soup, _)| &soup.bones).flatten() {
            *votes.entry(bone).or_default() += 1;
        }
        let most = votes.into_iter().max_by_key(|&(_, count)| count).map(|(bone, _)| bone);
        most.or_else(|| self.bone_above.get(&source.node).copied())
    }

    /// The nodes at one moment of a clip, and that clip's length. It is `None` if there is no such clip.
    pub fn frame(
        &self,
        at: &ClipTime,
        document: &Document,
        meshes: &mut MeshReader,
    ) -> Result<Option<(NodeTree, f64)>> {
        let Some(&clip) = self.clips.by_name.get(&at.clip) else { return Ok(None) };
        let frame = meshes
            .sample(clip, at.time)
            .and_then(|sample| Ok((NodeTree::read_animated(document, &sample.nodes)?, sample.duration)));
        frame.map(Some).map_err(|error| error.in_clip(&at.clip))
    }

    pub fn into_names(self) -> RigNames {
        RigNames { bones: self.nodes.listed, clips: self.clips.listed }
    }
}

/// The nearest joint at or above each node. A model with no skin animates its nodes themselves, so there it is the
/// nearest node above that has a name.
fn bones_above(scene: &NodeTree, joints: &BTreeSet<u32>) -> BTreeMap<u32, u32> {
    let children = BTreeSet::from_iter(scene.members().flat_map(|node| scene.children(node)).copied());
    let roots = scene.members().filter(|node| !children.contains(node));
    let mut pending = Vec::from_iter(roots.map(|root| (root, None)));
    let mut found = BTreeMap::new();
    while let Some((node, above)) = pending.pop() {
        let bone = if joints.contains(&node) { Some(node) } else { above };
        found.extend(bone.map(|bone| (node, bone)));
        let for_children = if joints.is_empty() && !scene.name(node).is_empty() { Some(node) } else { bone };
        pending.extend(scene.children(node).iter().map(|&child| (child, for_children)));
    }
    found
}

/// The names of a model's bones and clips. No buffer is read.
pub fn read_rig_names(file: &mut dyn Stream) -> Result<RigNames> {
    let document = Document::read(file, OptionalTables { materials: false, animations: true })?;
    Ok(Rig::read(&document, &NodeTree::read(&document)?)?.into_names())
}
