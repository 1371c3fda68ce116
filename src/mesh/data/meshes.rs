//! Loads a node's mesh, with its default morph weights and its skin's rest pose applied.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;

use super::accessors::Accessors;
use super::animation::{self, Sample};
use super::buffers::Buffers;
use super::draco::GRID_STEP;
use super::instances::Instancing;
use super::primitive::PrimitiveReader;
use super::skin::Skin;
use crate::mesh::errors::Result;
use crate::mesh::file::{DRACO, Document, INSTANCING, Table};
use crate::mesh::limits::{self, Budget};
use crate::mesh::math::{Transform, Vector, bounds};
use crate::mesh::node_tree::NodeTree;
use crate::mesh::triangle_soup::TriangleSoup;
use crate::mesh::{OpenBuffer, Stream};

#[derive(Deserialize)]
struct NodeEntry {
    mesh: u32,
    skin: Option<u32>,
    weights: Option<Vec<f32>>,
    extensions: Option<serde_json::Value>,
}

/// The key of a posed mesh: the mesh, the skin, and the bits of the node's own morph weights.
type PoseKey = (u32, Option<u32>, Option<Vec<u32>>);

/// What one node draws.
pub(in crate::mesh) struct NodeMesh {
    pub soup: Arc<TriangleSoup>,
    /// From the soup's space to the world's.
    pub transform: Transform,
    pub instancing: Option<Instancing>,
}

impl NodeMesh {
    /// How many times it is drawn, which is at least once.
    pub fn count(&self) -> usize {
        self.instancing.as_ref().map_or(1, |instancing| instancing.count.max(1))
    }

    /// From the soup's space to the world's, for each time that it is drawn.
    pub fn places(&self) -> impl Iterator<Item = Result<Transform>> {
        let count = self.instancing.as_ref().map_or(1, |instancing| instancing.count);
        (0..count).map(|instance| match &self.instancing {
            Some(instancing) => Ok(self.transform * instancing.transform(instance)?),
            None => Ok(self.transform),
        })
    }
}

pub(in crate::mesh) struct MeshReader<'a, 'open> {
    accessors: Accessors<'a, 'open>,
    loaded_triangles: Budget,
    skins: BTreeMap<u32, Skin>,
    /// With each soup, whether a skin has already moved it to world space.
    soups: BTreeMap<PoseKey, (Arc<TriangleSoup>, bool)>,
}

impl<'a, 'open> MeshReader<'a, 'open> {
    pub fn new(
        document: &'a Document,
        model: &'a mut dyn Stream,
        open_buffer: &'a mut OpenBuffer<'open>,
    ) -> Self {
        Self {
            accessors: Accessors::new(document, Buffers::new(document, model, open_buffer)),
            loaded_triangles: Budget::new(limits::TRIANGLES),
            skins: BTreeMap::new(),
            soups: BTreeMap::new(),
        }
    }

    /// `node` must have a mesh.
    pub fn read(&mut self, scene: &NodeTree, node: u32) -> Result<NodeMesh> {
        let document = self.accessors.document;
        let entry: NodeEntry = document.get(Table::Nodes, node)?;
        let (soup, skinned) = self.posed(scene, &entry)?;
        // glTF places a skinned mesh by its joints alone.
        let transform = if skinned { Transform::IDENTITY } else { scene.world(document, node)? };
        let extension = entry.extensions.as_ref().and_then(|extensions| extensions.get(INSTANCING));
        let instancing =
            extension.map(|extension| Instancing::read(extension, &mut self.accessors)).transpose()?;
        Ok(NodeMesh { soup, transform, instancing })
    }

    /// A mesh as it stands in the file, on no node.
    pub fn read_mesh(&mut self, scene: &NodeTree, mesh: u32) -> Result<Arc<TriangleSoup>> {
        Ok(self.posed(scene, &NodeEntry { mesh, skin: None, weights: None, extensions: None })?.0)
    }

    /// One frame of the clip with this index. The document must have kept its animations.
    pub fn sample(&mut self, clip: u32, time: f64) -> Result<Sample> {
        animation::sample(clip, time, &mut self.accessors)
    }

    fn posed(&mut self, scene: &NodeTree, node: &NodeEntry) -> Result<(Arc<TriangleSoup>, bool)> {
        let weight_bits = node.weights.as_ref().map(|weights| weights.iter().map(|w| w.to_bits()).collect());
        let pose = (node.mesh, node.skin, weight_bits);
        if let Some(known) = self.soups.get(&pose) {
            return Ok(known.clone());
        }
        let loaded = self.load(scene, node)?;
        Ok(self.soups.entry(pose).or_insert(loaded).clone())
    }

    fn load(&mut self, scene: &NodeTree, node: &NodeEntry) -> Result<(Arc<TriangleSoup>, bool)> {
        self.accessors.document.check_understood_as_a_whole()?;
        let mesh: gltf::json::Mesh = self.accessors.document.get(Table::Meshes, node.mesh)?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let has_joints =
            mesh.primitives.iter().any(|p| p.attributes.contains_key(&Valid(Semantic::Joints(0))));
        let skin = match node.skin.filter(|_| has_joints).map(|skin| self.skins.entry(skin)) {
            None => None,
            Some(Entry::Occupied(known)) => Some(&*known.into_mut()),
            Some(Entry::Vacant(place)) => {
                let skin = Skin::read(*place.key(), scene, &mut self.accessors)?;
                Some(&*place.insert(skin))
            }
        };
        let mut soup = TriangleSoup::default();
        // glTF skips a primitive with no positions, so there is no need to unpack one.
        for primitive in
            mesh.primitives.iter().filter(|p| p.attributes.contains_key(&Valid(Semantic::Positions)))
        {
            let reader = PrimitiveReader::new(primitive, &mut self.accessors, &self.loaded_triangles)?;
            soup.append(&reader.read(weights, skin)?, &Transform::IDENTITY);
        }
        let mut extensions = mesh.primitives.iter().filter_map(|primitive| primitive.extensions.as_ref());
        if mesh.primitives.len() > 1 && extensions.any(|extensions| extensions.others.contains_key(DRACO)) {
            let (min, max) = bounds(&soup.points);
            soup.seam = Vector([(max - min).largest() * GRID_STEP; 3]);
        }
        Ok((Arc::new(soup), skin.is_some()))
    }
}
