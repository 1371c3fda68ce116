//! Benchmarks collision generation: a kit against parry's VHACD and from the cache, and one large scanned mesh.
//!
//! The kit is the `.glb` files in the folder that `--kit=FOLDER` names, or else the sample game's.

use std::f32::consts::{PI, TAU};
use std::fs;
use std::path::Path;
use std::process::Command;

use parry3d::math::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use crate::art::{self, Triangles};
use crate::measure::{self, alternating, report};
use crate::target::Target;
use crate::{process, room};

/// A folder whose project is a kit of these files.
fn project(models: &[Vec<u8>]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("project");
    fs::create_dir(&project).unwrap();
    for (index, model) in models.iter().enumerate() {
        fs::write(project.join(format!("piece{index}.glb")), model).unwrap();
    }
    fs::write(project.join("types.toml"), "[kit.all]\nmeshes = '*.glb'\ncollision = 'hulls'").unwrap();
    folder
}

fn cold_build(folder: &Path) -> Command {
    let mut build = process::build(folder);
    build.arg("--no-cache");
    build
}

pub fn against_vhacd() {
    let files = room::kit_folder(Path::new(env!("CARGO_MANIFEST_DIR"))).read_dir().unwrap();
    let mut paths = Vec::from_iter(files.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == "glb"));
    paths.sort();
    let models = Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()));
    let folder = project(&models);
    let on = |threads: &str| process::cost(cold_build(folder.path()).env("RAYON_NUM_THREADS", threads));

    let meshes = Vec::from_iter(models.iter().map(|model| bodyc::internal::drawn_triangles(model)));
    let vhacd = || {
        for (points, triangles) in &meshes {
            let points = Vec::from_iter(points.iter().map(|&point| Vec3::from(point)));
            let pieces = VHACD::decompose(&VHACDParameters::default(), &points, triangles, true);
            std::hint::black_box(pieces.compute_exact_convex_hulls(&points, triangles));
        }
    };
    let (ours, theirs) = alternating(3, || on("1"), || measure::cost(vhacd));
    let label = format!("building a kit of {} pieces, CPU", models.len());
    Target { must: 1.0, aim: 1.0 / 3.0 }
        .print_verdict(report((&label, ours.cpu), ("parry's VHACD", theirs.cpu)));

    let (two, one) = alternating(3, || on("2"), || on("1"));
    Target { must: 1.6, aim: 1.9 }
        .print_verdict(report(("on one thread, wall time", one.wall), ("on two", two.wall)));

    let cached = || process::cost(&mut process::build(folder.path()));
    cached();
    let (warm, cold) = alternating(3, cached, || on("2"));
    Target { must: 0.05, aim: 0.02 }
        .print_verdict(report(("from the cache, wall time", warm.wall), ("cold", cold.wall)));
}

pub fn scan() {
    let folder = project(&[art::glb(&[("scan", boulder(708))])]);
    let mut megabytes = 0.0;
    let cost = measure::cost(|| megabytes = process::peak_megabytes(&cold_build(folder.path())));
    println!("  a scan of a million triangles: {:.1} s, {megabytes:.0} MB", cost.wall / 1e3);
    Target { must: 1000.0, aim: 500.0 }.print_verdict(megabytes);
}

/// A rock 4 m across, with hollows 0.5 m deep and a fine grain, in `2 × steps²` triangles.
fn boulder(steps: u16) -> Triangles {
    let point = |ring: u16, side: u16| {
        let [down, around] =
            [PI * f32::from(ring), TAU * f32::from(side % steps)].map(|it| it / f32::from(steps));
        let [x, y, z] = [down.sin() * around.cos(), down.cos(), down.sin() * around.sin()];
        let waves = |count: f32| (count * x).sin() * (count * y + 1.0).sin() * (count * z + 2.0).sin();
        [x, y, z].map(|it| it * (2.0 + 0.4 * waves(4.0) + 0.05 * waves(17.0) + 0.005 * waves(190.0)))
    };
    let quads = (0..steps).flat_map(|ring| (0..steps).map(move |side| (ring, side)));
    let corners = |(ring, side): (u16, u16)| {
        [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(down, on)| point(ring + down, side + on))
    };
    quads.map(corners).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}
