//! For this package's own binary, tests, benchmarks and fuzz targets. None of it is promised.

#![allow(missing_docs)]

use std::io::Cursor;

pub use crate::cli::run_on;
use bodyc_runtime::{Changes, Generation, Pack, Solid};
use bodyc_sim::{Settings, Simulation};

pub use crate::compiler::UpdateStats;
use crate::compiler::{Compiler, DirtyFiles, Project};
use crate::describe::Points;
pub use crate::diagnostic::Format;
use crate::diagnostic::{Code, Renderer};
use crate::language::collision::{CollisionKind, MarkerStyle};
pub use crate::language::reference::{page as reference_page, scene_page};
use crate::mesh::{self, GenerationSettings, ModelOptions, TypeName};
pub use crate::source::{Disk, Files, MemoryFiles};

/// A compiler on the project at one root.
pub struct Session(Compiler);

impl Session {
    pub fn new(root: impl Into<std::path::PathBuf>) -> Session {
        Session(Compiler::new(Project::folder(root).with_scenes()))
    }

    pub fn update(&mut self, files: &dyn Files) -> UpdateStats {
        self.0.update(files, &DirtyFiles::default(), &())
    }

    pub fn pack(&mut self) -> Option<Vec<u8>> {
        self.0.bake()
    }

    pub fn was_patched(&self) -> bool {
        self.0.was_patched()
    }

    pub fn diagnostics(&self, format: Format) -> String {
        Renderer::plain(self.0.sources(), "").text(format, self.0.diagnostics())
    }
}

/// Each code's name and page.
pub fn codes() -> impl Iterator<Item = (&'static str, &'static str)> {
    Code::ALL.iter().map(|code| (code.name(), code.page()))
}

/// Reads a model that has no files beside it in every way that a type can ask for, and counts its colliders.
pub fn read_model(bytes: &[u8]) -> usize {
    let kinds = [CollisionKind::Hulls, CollisionKind::Floor, CollisionKind::Stairs];
    let generation = |kind| GenerationSettings {
        kind,
        tolerance: 0.1,
        max_hulls: 4,
        mesh_scale: 1.0,
        nodes: None,
        except: Vec::new(),
    };
    let markers = vec![MarkerStyle::Godot, MarkerStyle::Unreal, MarkerStyle::Physics];
    let options = ModelOptions {
        markers,
        generation: Some(generation(kinds[bytes.len() % kinds.len()])),
        measures_drawn: true,
        reads_materials: true,
        skeleton: None,
        layout: None,
    };
    let mut no_buffers = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let mut read = |options: &ModelOptions| {
        mesh::read(&mut Cursor::new(bytes), &mut no_buffers, options, &()).colliders.len()
    };
    let named = |name: &str, is_body| TypeName {
        name: name.into(),
        target: name.into(),
        is_body,
        is_abstract: false,
    };
    let layout = Some([named("Cube", false), named("soldier", true)].into());
    let names = mesh::read_rig_names(&mut Cursor::new(bytes)).unwrap_or_default();
    let poses =
        names.clips.into_iter().take(2).map(|clip| ("stand".into(), mesh::ClipTime { clip, time: 0.25 }));
    let bones = names.bones.iter().take(4).map(Into::into).collect();
    let skeleton = Some(mesh::SkeletonRequest { bones, poses: poses.collect() });
    read(&ModelOptions::default())
        + read(&ModelOptions { skeleton, ..ModelOptions::default() })
        + read(&options)
        + read(&ModelOptions { layout, ..ModelOptions::default() })
}

/// The points and triangles that a model with no files beside it draws.
pub fn drawn_triangles(bytes: &[u8]) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let mut no_buffers = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let surface =
        mesh::read_surface(&mut Cursor::new(bytes), &mut no_buffers, mesh::NodeSelection::Drawn(&[]), None);
    surface.map(|it| (it.points, it.triangles)).unwrap_or_default()
}

/// `docs/codes/README.md`.
pub fn codes_page() -> String {
    let row = |code: &Code| {
        format!("| [`{0}`]({0}.md) | {1} | {2} |\n", code.name(), code.severity().name(), code.summary())
    };
    "# Diagnostic codes\n\n`bodyc explain CODE` prints these same pages. [Commands](../commands.md#lint-levels) says how to change a \
     warning's level.\n\n| Code | Level | Meaning |\n|---|---|---|\n"
        .to_owned()
        + &Code::ALL.iter().map(row).collect::<String>()
}

/// Asks a pack everything that it can be asked, and says whether it opened.
pub fn read_all_of_a_pack(bytes: &[u8]) -> bool {
    let Ok(pack) = Pack::open(bytes) else { return false };
    assert!(Changes::between(&pack, &pack).is_empty());
    if !crate::describe::expansion_limit::is_listable(&pack) {
        return true;
    }
    crate::describe::write_json(&pack, Points::Listed, &mut std::io::sink())
        .expect("a sink takes every write");
    let some_types = Vec::from_iter(pack.types().step_by(2).map(|found| found.id()));
    let pieces = pack
        .levels()
        .flat_map(|level| level.placements().take(1).map(move |placed| (level.id(), placed.id())));
    std::hint::black_box(Pack::open(&pack.extract(&some_types, &Vec::from_iter(pieces))).is_ok());
    for level in pack.levels() {
        // Whatever the pack holds, the simulation loads it or refuses it.
        let generation = Generation::new(bytes).expect("it has just been opened");
        let mut simulation =
            Simulation::new(generation, Settings::default()).expect("the defaults are valid");
        if simulation.load_level(level.id()).is_ok() {
            simulation.tick();
        }
    }
    for it in pack.types() {
        let worn = pack.wears(it.id(), None, pack.statuses().map(|status| status.id()).take(8));
        let worn = worn.as_ref().map(|worn| worn.modified());
        std::hint::black_box(worn.map(|body| crate::describe::of_type(&body, Points::Counted)).ok());
        let posed = worn.iter().flat_map(|body| body.stances()).flat_map(|stance| stance.parts());
        for part in it.parts().chain(posed) {
            std::hint::black_box(part.material_ranges().last());
            if let Solid::Hull(geometry) | Solid::Walk(geometry) = part.solid() {
                assert!(
                    geometry.triangles().flatten().all(|corner| (corner as usize) < geometry.points().len())
                );
                std::hint::black_box((geometry.planes().last(), geometry.points().last(), part.rotation()));
            }
        }
    }
    true
}
