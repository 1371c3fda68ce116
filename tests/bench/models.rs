//! Benchmarks a project whose build time goes on convex hulls, on two threads and on one, and beside `explain`.

use std::f64::consts::{PI, TAU};
use std::fs;

use serde_json::{Value, json};
use zerocopy::IntoBytes;
use zerocopy::little_endian::{F32, U32};

use crate::measure::{alternating, report};
use crate::mersenne_twister::MersenneTwister;
use crate::process;
use crate::target::Target;

const MODELS: usize = 200;
const COLLIDERS: usize = 20;

fn project_of_models() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("project");
    let random = &mut MersenneTwister::new(1);
    fs::create_dir(&project).unwrap();
    let mut types = String::new();
    for index in 0..MODELS {
        fs::write(project.join(format!("rocks{index}.glb")), model(random)).unwrap();
        types += &format!("[model.rocks{index}]\nmesh = 'rocks{index}.glb'\n");
    }
    fs::write(project.join("types.toml"), types).unwrap();
    folder
}

pub fn explaining_one() {
    let folder = project_of_models();
    let arguments = ["explain", "rocks7.part.Rock3_COL.damage", "--project", "project"];
    let (one, all) = alternating(
        5,
        || process::cost(process::command(folder.path()).args(arguments)),
        || process::cost(&mut process::build(folder.path())),
    );
    Target { must: 0.1, aim: 0.02 }.print_verdict(report(
        ("`explain` of one value among 200 models, CPU", one.cpu),
        ("a cold build", all.cpu),
    ));
}

pub fn against_one_thread() {
    let folder = project_of_models();
    let on = |threads: &str| {
        let mut build = process::bodyc("build", folder.path(), threads);
        process::cost(build.arg("--deny-warnings").env("RAYON_NUM_THREADS", threads))
    };
    let (two, one) = alternating(9, || on("2"), || on("1"));
    let [by_one, by_two] = ["1", "2"].map(|pack| fs::read(folder.path().join(pack)).unwrap());
    assert!(by_one == by_two, "the threads changed the pack");
    Target { must: 1.6, aim: 1.9 }.print_verdict(report(
        ("200 models of 20 colliders on one thread, wall time", one.wall),
        ("on two", two.wall),
    ));
}

/// A `.glb` file.
fn model(random: &mut MersenneTwister) -> Vec<u8> {
    let (mut binary, mut views) = (Vec::<u8>::new(), Vec::new());
    let mut view = |bytes: &[u8]| {
        views.push(json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() }));
        binary.extend(bytes);
        views.len() - 1
    };
    let [mut nodes, mut meshes, mut accessors]: [Vec<Value>; 3] = Default::default();
    for index in 0..COLLIDERS {
        let (points, triangles) = rock(random);
        let [corners, indices] = [points.as_bytes(), triangles.as_bytes()].map(&mut view);
        accessors.extend([
            json!({ "bufferView": corners, "componentType": 5126, "type": "VEC3", "count": points.len() }),
            json!({ "bufferView": indices, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len() }),
        ]);
        meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": corners }, "indices": indices }] }));
        let (sin, cos) = random.between(0.0, PI).sin_cos();
        nodes.push(json!({
            "name": format!("Rock{index}_COL"), "mesh": index,
            "translation": [index % 5 * 3, 0, index / 5 * 3], "rotation": [0, sin, 0, cos],
        }));
    }
    let document = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": Vec::from_iter(0..COLLIDERS) }], "nodes": nodes,
        "meshes": meshes, "accessors": accessors, "bufferViews": views, "buffers": [{ "byteLength": binary.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
}

/// A slightly lumpy ellipsoid of 20 to 128 vertices, which is what an artist's collider has.
fn rock(random: &mut MersenneTwister) -> (Vec<[F32; 3]>, Vec<[U32; 3]>) {
    let (rings, sides) = (3 + random.below(7), 6 + random.below(9));
    let radii = [(); 3].map(|()| random.between(0.3, 1.4));
    let mut point = |down: f64, around: f64| {
        let direction = [down.sin() * around.cos(), down.cos(), down.sin() * around.sin()];
        let lump = random.between(0.98, 1.0);
        [0, 1, 2].map(|axis| F32::new((direction[axis] * radii[axis] * lump) as f32))
    };
    let (mut points, mut triangles) = (vec![point(0.0, 0.0), point(PI, 0.0)], Vec::new());
    let at = |ring: u32, side: u32| match ring {
        0 => 0,
        _ if ring > rings => 1,
        _ => 2 + (ring - 1) * sides + side % sides,
    };
    for (ring, side) in (1..=rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let share = |step: u32, steps: u32| f64::from(step) / f64::from(steps);
        points.push(point(PI * share(ring, rings + 1), TAU * share(side, sides)));
        let (here, next) = (at(ring, side), at(ring, side + 1));
        let faces = [[at(ring - 1, side), next, here], [here, next, at(ring + 1, side + 1)]];
        triangles.extend(faces.map(|face| face.map(U32::new)));
    }
    (points, triangles)
}
