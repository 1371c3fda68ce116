//! The glTF node tree: each node's world transform, and which nodes are marked as collision.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::errors::{Result, damaged, quoted};
use super::file::{Document, Table};
use super::marker_names::MarkerKind;
use super::math::Transform;
use super::model::ColliderKind;
use super::{limits, marker_names};
use crate::language::collision::MarkerStyle;

/// What Blender's exporter calls each instance that an object's Geometry Nodes make.
const BLENDER_INSTANCE: &str = "GN Instance";

/// A node's JSON. The `gltf` crate's types are not used here, since its node rounds transforms to f32 and its
/// scene cannot be empty.
#[derive(Deserialize)]
struct NodeEntry {
    name: Option<String>,
    children: Option<Vec<u32>>,
    mesh: Option<u32>,
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
struct SceneEntry {
    nodes: Option<Vec<u32>>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// What a frame of a clip puts in place of a node's own translation, rotation and scale.
#[derive(Clone, Copy, Default)]
pub(super) struct Animated {
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
}

struct Node {
    /// Trimmed, in NFC, and empty if it has none.
    name: String,
    children: Vec<u32>,
    mesh: Option<u32>,
    /// Relative to the parent until the node is placed, and in world space afterwards. An error holds the index
    /// of the node whose transform could not be read.
    transform: std::result::Result<Transform, u32>,
    placed: bool,
}

/// A node whose name makes it a collider.
pub(super) struct Marker<'a> {
    pub node: u32,
    pub name: &'a str,
    pub mark: MarkerKind,
    /// The nodes that hold its own geometry.
    pub meshes: Vec<u32>,
    /// The nodes that each hold one of its Geometry Nodes instances.
    pub instances: Vec<u32>,
}

impl Marker<'_> {
    pub fn holders(&self) -> impl Iterator<Item = u32> {
        self.meshes.iter().chain(&self.instances).copied()
    }
}

/// Why a node that looks like a collider is not one.
pub(super) enum NearMiss {
    Misspelt {
        rename: String,
    },
    /// The suffix is on its mesh data, which has this name.
    OnMeshData {
        rename: String,
        mesh: String,
    },
    /// It is another tool's marker, which the type has not asked for.
    Foreign(MarkerStyle),
}

pub(super) struct NodeTree {
    nodes: Vec<Node>,
    /// The nodes of the default scene, ascending.
    members: Vec<u32>,
    pub has_scenes: bool,
}

impl NodeTree {
    pub fn read(document: &Document) -> Result<Self> {
        Self::read_animated(document, &BTreeMap::new())
    }

    /// The tree in one frame of a clip, which has these values for the nodes that it moves.
    pub fn read_animated(document: &Document, frame: &BTreeMap<u32, Animated>) -> Result<Self> {
        let count = document.count(Table::Nodes);
        limits::NODES.check(count.into())?;
        let nodes =
            (0..count).map(|index| Node::read(document, index, frame.get(&index))).collect::<Result<_>>()?;
        let has_scenes = document.default_scene.is_some() || document.count(Table::Scenes) > 0;
        let mut scene = Self { nodes, members: Vec::new(), has_scenes };
        if has_scenes {
            let entry: SceneEntry = document.get(Table::Scenes, document.default_scene.unwrap_or(0))?;
            scene.members = scene.place(&entry.nodes.unwrap_or_default())?;
            scene.members.sort_unstable();
        }
        scene.place_nodes_outside_scene();
        Ok(scene)
    }

    /// Works out world transforms from `roots` down, and returns the nodes reached.
    ///
    /// No node is entered twice and nothing recurses, so no shape of tree can make this costly.
    fn place(&mut self, roots: &[u32]) -> Result<Vec<u32>> {
        let mut reached = Vec::new();
        let mut pending: Vec<(u32, Option<u32>)> = roots.iter().map(|&root| (root, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            if self.node(index)?.placed {
                let node = self.describe(index);
                return Err(damaged(format!("{node} has two parents, or is its own ancestor")));
            }
            let above =
                parent.map_or(Ok(Transform::IDENTITY), |parent| self.nodes[parent as usize].transform);
            let node = &mut self.nodes[index as usize];
            node.transform = above.and_then(|above| Ok(above * node.transform?));
            node.placed = true;
            pending.extend(node.children.iter().map(|&child| (child, Some(index))));
            reached.push(index);
        }
        Ok(reached)
    }

    /// Places the nodes that are outside the scene, since some exporters leave a skin's joints out of it.
    fn place_nodes_outside_scene(&mut self) {
        let mut is_root: Vec<bool> = self.nodes.iter().map(|node| !node.placed).collect();
        for &child in self.nodes.iter().flat_map(|node| &node.children) {
            if let Some(is_root) = is_root.get_mut(child as usize) {
                *is_root = false;
            }
        }
        for root in (0..).zip(is_root).filter_map(|(index, is_root)| is_root.then_some(index)) {
            // An error outside the scene matters only if it leaves a joint unplaced, which `world` reports.
            _ = self.place(&[root]);
        }
    }

    pub fn world(&self, document: &Document, index: u32) -> Result<Transform> {
        let node = self.node(index)?;
        if !node.placed {
            return Err(damaged(format!("{} is in a broken part of the node tree", self.describe(index))));
        }
        node.transform.or_else(|culprit| {
            document.check_understood(Table::Nodes, culprit)?;
            Err(damaged(format!("the rotation of {} is not a unit quaternion", self.describe(culprit))))
        })
    }

    /// The nodes of the default scene, ascending.
    pub fn members(&self) -> impl ExactSizeIterator<Item = u32> {
        self.members.iter().copied()
    }

    pub fn is_member(&self, node: u32) -> bool {
        self.members.binary_search(&node).is_ok()
    }

    pub fn name(&self, node: u32) -> &str {
        &self.nodes[node as usize].name
    }

    /// The names of the scene's nodes, sorted. A scene with a great many gives only its first.
    pub fn some_names(&self) -> Vec<String> {
        const MAX_NAMES: usize = 200;
        let names = self.members().map(|node| self.name(node)).filter(|name| !name.is_empty());
        BTreeSet::from_iter(names.take(MAX_NAMES)).into_iter().map(str::to_owned).collect()
    }

    pub fn children(&self, node: u32) -> &[u32] {
        &self.nodes[node as usize].children
    }

    /// Takes nodes out of the scene, so that nothing more is read from them.
    pub fn leave_out(&mut self, nodes: &BTreeSet<u32>) {
        self.members.retain(|node| !nodes.contains(node));
    }

    pub fn has_mesh(&self, node: u32) -> bool {
        self.nodes[node as usize].mesh.is_some()
    }

    /// Returns `roots` and all of their descendants. The roots must exist, and a child that does not is left out.
    pub fn with_descendants(&self, mut roots: Vec<u32>) -> BTreeSet<u32> {
        let mut found = BTreeSet::new();
        while let Some(index) = roots.pop() {
            if let Some(node) = self.nodes.get(index as usize).filter(|_| !found.contains(&index)) {
                found.insert(index);
                roots.extend(&node.children);
            }
        }
        found
    }

    pub fn markers(&self, document: &Document, styles: &[MarkerStyle]) -> Vec<Marker<'_>> {
        // Godot also reads a suffix that is on the mesh data, and then always draws the node.
        let mut of_meshes: BTreeMap<u32, Option<MarkerKind>> = BTreeMap::new();
        let mut of_mesh_data = |node: u32| {
            let mesh = self.nodes[node as usize].mesh.filter(|_| styles.contains(&MarkerStyle::Godot))?;
            *of_meshes.entry(mesh).or_insert_with(|| {
                let name = mesh_name(document, mesh).filter(|name| marker_names::kind_of(name).is_none())?;
                marker_names::mark_in_style(&name, MarkerStyle::Godot).filter(|mark| mark.stays_visible)
            })
        };
        let marker = |node: u32| {
            let name = self.name(node);
            let mark = marker_names::mark_of(name, styles).or_else(|| of_mesh_data(node))?;
            Some(Marker {
                node,
                name,
                mark,
                meshes: self.mesh_holders(node),
                instances: self.instances(node),
            })
        };
        self.members().filter_map(marker).collect()
    }

    /// The names of marked nodes that are not in the default scene, and so are never placed.
    pub fn markers_left_out(&self, styles: &[MarkerStyle]) -> impl Iterator<Item = &str> {
        let outsiders = (0..self.count()).filter(|&node| !self.is_member(node));
        outsiders.map(|node| self.name(node)).filter(|name| marker_names::mark_of(name, styles).is_some())
    }

    /// The nodes whose own mesh is only collision, ascending.
    pub fn hidden(&self, markers: &[Marker]) -> Vec<u32> {
        let invisible = markers.iter().filter(|marker| !marker.mark.stays_visible);
        let mut hidden: Vec<u32> = invisible.flat_map(Marker::holders).collect();
        hidden.sort_unstable();
        hidden
    }

    /// The nodes that a renderer draws, ascending.
    pub fn drawn(&self, hidden: &[u32]) -> Vec<u32> {
        self.members().filter(|&node| self.has_mesh(node) && hidden.binary_search(&node).is_err()).collect()
    }

    /// The nodes that hold the geometry of each node whose name is wanted, ascending.
    pub fn holders_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<u32> {
        let named = self.members().filter(|&node| is_wanted(self.name(node)));
        let holders = named.flat_map(|node| [self.mesh_holders(node), self.instances(node)]).flatten();
        Vec::from_iter(BTreeSet::from_iter(holders))
    }

    /// The nodes that hold the Geometry Nodes instances under a node of the scene, however deeply they nest.
    fn instances(&self, parent: u32) -> Vec<u32> {
        let mut holders = Vec::new();
        let mut pending = vec![parent];
        while let Some(parent) = pending.pop() {
            for &child in &self.nodes[parent as usize].children {
                if marker_names::base_name(self.name(child)) == BLENDER_INSTANCE {
                    holders.extend(self.mesh_holders(child));
                    pending.push(child);
                }
            }
        }
        holders
    }

    /// The node itself if it has a mesh, else its unnamed children, where optimisers move meshes.
    pub fn mesh_holders(&self, index: u32) -> Vec<u32> {
        let node = &self.nodes[index as usize];
        if node.mesh.is_some() {
            return vec![index];
        }
        let holds_mesh = |child: &Node| child.name.is_empty() && child.mesh.is_some();
        node.children.iter().copied().filter(|&child| holds_mesh(&self.nodes[child as usize])).collect()
    }

    /// The children of a marker that have geometry, but whose names keep it from counting.
    pub fn ignored_children(&self, marker: &Marker) -> Vec<String> {
        let children = self.nodes[marker.node as usize].children.iter();
        children
            .filter(|&&child| !self.mesh_holders(child).is_empty())
            .map(|&child| self.nodes[child as usize].name.clone())
            .filter(|name| !name.is_empty() && marker_names::kind_of(name).is_none())
            .collect()
    }

    /// Nodes with geometry that look as if they were meant to collide, and do not.
    pub fn near_misses(&self, document: &Document, markers: &[Marker]) -> Vec<(&str, NearMiss)> {
        let holders: BTreeSet<u32> = markers.iter().flat_map(Marker::holders).collect();
        let marked: BTreeSet<u32> = markers.iter().map(|marker| marker.node).collect();
        // If a collider uses a mesh, the suffix on that mesh is not a mistake, even if another node draws it.
        let mut marked_meshes: BTreeMap<u32, Option<(String, ColliderKind)>> =
            holders.iter().filter_map(|&node| Some((self.nodes[node as usize].mesh?, None))).collect();
        let mut misses = Vec::new();
        for &index in &self.members {
            let name = self.nodes[index as usize].name.as_str();
            let own_holders = self.mesh_holders(index);
            let Some(mesh) = own_holders.first().and_then(|&node| self.nodes[node as usize].mesh) else {
                continue;
            };
            if marked.contains(&index) || holders.contains(&index) {
                continue;
            }
            let misspelt = || marker_names::intended(name).map(|rename| NearMiss::Misspelt { rename });
            if let Some(miss) = marker_names::foreign_style(name).map(NearMiss::Foreign).or_else(misspelt) {
                misses.push((name, miss));
                continue;
            }
            // Taking the name reports each mesh once, however many nodes share it.
            let marked = marked_meshes.entry(mesh).or_insert_with(|| marked_mesh(document, mesh));
            if let Some((mesh, kind)) = marked.take() {
                let rename = if name.is_empty() { mesh.clone() } else { marker_names::marked(name, kind) };
                misses.push((name, NearMiss::OnMeshData { rename, mesh }));
            }
        }
        misses
    }

    pub fn count(&self) -> u32 {
        self.nodes.len() as u32
    }

    fn node(&self, index: u32) -> Result<&Node> {
        self.nodes
            .get(index as usize)
            .ok_or_else(|| damaged(format!("node {index} is used but does not exist")))
    }

    fn describe(&self, index: u32) -> String {
        match self.nodes[index as usize].name.as_str() {
            "" => format!("node {index}"),
            name => format!("the node {}", quoted(name)),
        }
    }
}

impl Node {
    fn read(document: &Document, index: u32, animated: Option<&Animated>) -> Result<Self> {
        let entry: NodeEntry = document.peek(Table::Nodes, index)?;
        if animated.is_some() && entry.matrix.is_some() {
            return Err(damaged(format!("node {index} is animated, and has a `matrix`")));
        }
        let animated = animated.copied().unwrap_or_default();
        let transform = entry.matrix.map(Transform::from_columns).or_else(|| {
            Transform::from_parts(
                animated.translation.or(entry.translation).unwrap_or([0.0; 3]),
                animated.rotation.or(entry.rotation).unwrap_or([0.0, 0.0, 0.0, 1.0]),
                animated.scale.or(entry.scale).unwrap_or([1.0; 3]),
            )
        });
        let understood = document.check_understood(Table::Nodes, index).is_ok();
        Ok(Self {
            name: normalized(&entry.name.unwrap_or_default()),
            children: entry.children.unwrap_or_default(),
            mesh: entry.mesh,
            transform: transform.filter(|_| understood).ok_or(index),
            placed: false,
        })
    }
}

fn marked_mesh(document: &Document, mesh: u32) -> Option<(String, ColliderKind)> {
    let name = mesh_name(document, mesh)?;
    marker_names::kind_of(&name).map(|kind| (name, kind))
}

fn mesh_name(document: &Document, mesh: u32) -> Option<String> {
    Some(normalized(&document.peek::<Named>(Table::Meshes, mesh).ok()?.name))
}

pub(super) fn normalized(name: &str) -> String {
    name.trim().nfc().collect()
}
