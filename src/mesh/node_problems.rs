//! Collects the problems with single nodes, words them, and limits how many are reported.

use std::collections::{BTreeMap, BTreeSet};

use super::concavity::Concavity;
use super::errors::{error, quoted};
use super::file::PHYSICS;
use super::hull::Flatness;
use super::marker_names::{base_name, marked};
use super::model::{ColliderKind, Finding};
use super::node_tree::NearMiss;
use crate::diagnostic::Code;
use crate::language::collision::MarkerStyle;

/// How many findings of one code are given before the rest are only counted.
pub(super) const MAX_PER_CODE: usize = 10;

pub(super) enum NodeProblem {
    Flat(Flatness),
    NearMiss(NearMiss),
    NoMesh { kind: ColliderKind, children: Vec<String> },
    NoFaces,
    OutsideScene { has_scenes: bool },
    Concave(Concavity),
    FacesDown,
    Costly { vertices: usize, advised: usize },
}

/// A problem that a node has, perhaps along with its instances and its `.001` copies.
struct NodeCase {
    node: String,
    problem: NodeProblem,
    copies: usize,
    /// The different names among them all.
    names: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct NodeProblems {
    /// By code, then by base name.
    cases: BTreeMap<Code, BTreeMap<String, NodeCase>>,
    physics: Option<Finding>,
}

impl NodeProblems {
    pub fn add(&mut self, node: &str, problem: NodeProblem) {
        let cases = self.cases.entry(problem.code()).or_default();
        let Some(case) = cases.get_mut(base_name(node)) else {
            let case =
                NodeCase { node: node.to_owned(), problem, copies: 0, names: [node.to_owned()].into() };
            cases.insert(base_name(node).to_owned(), case);
            return;
        };
        case.copies += 1;
        case.names.insert(node.to_owned());
        if node < case.node.as_str() {
            case.node = node.to_owned();
            case.problem = problem;
        }
    }

    /// `extensions` are the file's own for physics, and `is_asked_for` says whether the type reads those.
    pub fn unused_physics(&mut self, extensions: &[String], is_asked_for: bool) {
        let is_readable = |name: &String| PHYSICS.contains(&name.as_str());
        let unused =
            Vec::from_iter(extensions.iter().filter(|name| !(is_asked_for && is_readable(name))).cloned());
        let read_by = unused.iter().any(is_readable).then_some(MarkerStyle::Physics);
        let help = match read_by.is_some() {
            true => "to use its shapes, add `markers = [\"physics\"]` to the type",
            false => {
                "export the model without that, or with `KHR_physics_rigid_bodies` or `OMI_physics_shape`"
            }
        };
        let message = format!("the file's own physics ({}) is not used", listed(&unused));
        self.physics =
            (!unused.is_empty()).then(|| Finding { read_by, ..error(Code::UnusedPhysics, message, help) });
    }

    pub fn finish(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (code, cases) in self.cases {
            let shown = if cases.len() > MAX_PER_CODE { MAX_PER_CODE - 1 } else { cases.len() };
            let mut cases = cases.into_values();
            findings.extend(cases.by_ref().take(shown).map(NodeCase::into_finding));
            let rest: Vec<String> = cases.map(|case| case.node).collect();
            if !rest.is_empty() {
                let message = format!("{} more nodes have the same problem: {}", rest.len(), listed(&rest));
                findings.push(error(code, message, "fix the ones above, and the next will be shown in full"));
            }
        }
        findings.extend(self.physics);
        findings
    }
}

impl NodeCase {
    fn into_finding(self) -> Finding {
        let name = if self.node.is_empty() { "an unnamed node".to_owned() } else { quoted(&self.node) };
        let (mut message, help) = self.problem.explain(&name);
        match self.copies {
            0 => {}
            1 => message += " (as with 1 copy of it)",
            copies => message += &format!(" (as with {copies} copies of it)"),
        }
        Finding {
            code: self.problem.code(),
            copies: self.names.into_iter().filter(|name| *name != self.node).collect(),
            node: Some(self.node).filter(|node| !node.is_empty()),
            message,
            help,
            read_by: if let NodeProblem::NearMiss(NearMiss::Foreign(style)) = self.problem {
                Some(style)
            } else {
                None
            },
        }
    }
}

impl NodeProblem {
    fn code(&self) -> Code {
        match self {
            Self::Flat(_) => Code::FlatCollider,
            Self::NearMiss(_) => Code::ColliderName,
            Self::NoMesh { .. } | Self::NoFaces => Code::EmptyCollider,
            Self::OutsideScene { .. } => Code::UnplacedCollider,
            Self::Concave(_) => Code::ConcaveCollider,
            Self::FacesDown => Code::WalkFacesDown,
            Self::Costly { .. } => Code::CostlyHull,
        }
    }

    /// The message and the help.
    fn explain(&self, name: &str) -> (String, String) {
        match self {
            Self::Flat(Flatness::Plane) => (
                format!("{name} is flat, so it has no inside to collide with"),
                "give it some thickness, or end its name in `_WALK` to make it a surface".into(),
            ),
            Self::Flat(Flatness::LineOrPoint) => (
                format!("{name} is only a line or a point, so it has no inside to collide with"),
                "give it a solid mesh, and check that neither it nor a parent is scaled to zero".into(),
            ),
            Self::Flat(Flatness::OnceRounded) => (
                format!("{name} is too thin to keep any volume so far from the origin"),
                "make it thicker, or move the model nearer to the origin".into(),
            ),
            Self::NearMiss(NearMiss::Misspelt { rename }) => (
                format!("{name} is named almost like a collider, but does not collide"),
                format!("if it should, rename it to {}", quoted(rename)),
            ),
            Self::NearMiss(NearMiss::Foreign(style)) => {
                let (tool, word) = match style {
                    MarkerStyle::Godot => ("Godot", "godot"),
                    MarkerStyle::Unreal => ("Unreal", "unreal"),
                    MarkerStyle::Physics => ("a physics extension", "physics"),
                };
                (
                    format!("{name} is marked as collision for {tool}, but does not collide"),
                    format!("if it should, add `markers = [\"{word}\"]` to the type"),
                )
            }
            Self::OutsideScene { has_scenes: true } => (
                format!("{name} does not collide, because it is not in the file's default scene"),
                "move it to that scene, or export only the scene that it is in".into(),
            ),
            Self::OutsideScene { has_scenes: false } => (
                format!("{name} does not collide, because the file has no scene to place it in"),
                "export the model with a scene".into(),
            ),
            Self::NearMiss(NearMiss::OnMeshData { rename, mesh }) => (
                format!("{name} does not collide: only its mesh data, {}, has the suffix", quoted(mesh)),
                format!("if it should, rename the object itself to {}", quoted(rename)),
            ),
            Self::NoMesh { kind, children } => match children.first() {
                None => (
                    format!("{name} has no mesh, so it collides with nothing"),
                    "put the name on a mesh object; an empty exports no shape, however it is displayed"
                        .into(),
                ),
                Some(child) => (
                    format!("{name} has no mesh, and its named children ({}) do not count", listed(children)),
                    format!(
                        "put the suffix on each child that should collide, as in {}, \
                         or join them into one mesh",
                        quoted(marked(child, *kind))
                    ),
                ),
            },
            Self::NoFaces => (
                format!("{name} has no faces, so it collides with nothing"),
                "fill in its faces, and check that neither it nor a parent is scaled to zero".into(),
            ),
            Self::Concave(Concavity::Pieces(pieces)) => (
                format!(
                    "{name} is in {pieces} separate pieces, and its hull also blocks the gaps between them"
                ),
                "separate the pieces into a `_COL` object each".into(),
            ),
            Self::Concave(Concavity::Fills(share)) => (
                format!(
                    "{name} is concave: it fills only {:.0}% of its hull, and the hollows block too",
                    (share * 100.0 + 1e-3).floor().min(89.0)
                ),
                "split it into convex `_COL` objects, or end its name in `_WALK` to keep its exact faces"
                    .into(),
            ),
            Self::FacesDown => (
                format!("{name} faces down, like a ceiling"),
                "if it is a floor, flip its normals (in Blender: Mesh > Normals > Flip)".into(),
            ),
            Self::Costly { vertices, advised } => (
                format!("the hull of {name} has {vertices} vertices, which makes it slow to collide with"),
                format!("simplify it to {advised} vertices or fewer; a few dozen are usually enough"),
            ),
        }
    }
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 3;
    let list = names.iter().take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{list} and {} more", names.len() - SHOWN) } else { list }
}
