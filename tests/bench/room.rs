//! A furnished room of 20 × 20 m, built from a kit. The peers are given the same one.

use std::fs;
use std::path::{Path, PathBuf};

use bodyc_runtime::Generation;
use bodyc_sim::{Placement, Settings, Simulation};

use crate::level::{self, noise};

pub const WALKERS: usize = 100;
/// The two kinds of collision that the room is baked with.
pub const COLLISIONS: [&str; 2] = ["triangles", "hulls"];

/// Each piece's name in the sample game's kit, and its file in KayKit's Dungeon Remastered.
const PIECES: [(&str, &str); 8] = [
    ("floor", "floor_tile_large.gltf"),
    ("floor_grate", "floor_tile_big_grate.gltf"),
    ("floor_rubble", "floor_tile_large_rocks.gltf"),
    ("wall", "wall.gltf"),
    ("wall_window", "wall_window_closed.gltf"),
    ("pillar", "pillar.gltf"),
    ("table", "table_medium.gltf"),
    ("urn", "barrel_large.gltf"),
];

const CYLINDER: &str = "[body.ogre]
shape = { kind = 'cylinder', height = 3, radius = 1 }
movement.speed = 5
";

/// The folder that `--kit=FOLDER` names, or else the sample game's kit.
pub fn kit_folder(repository: &Path) -> PathBuf {
    let named = std::env::args().find_map(|argument| argument.strip_prefix("--kit=").map(PathBuf::from));
    named.unwrap_or_else(|| repository.join("content/models/crypt"))
}

/// Writes a project of the kit's pieces, with the capsule `walker` and the cylinder `ogre`.
pub fn write_project(kit: &Path, collision: &str, project: &Path) {
    for (ours, theirs) in PIECES {
        let model = [ours, theirs].iter().find_map(|name| fs::read(kit.join(format!("{name}.glb"))).ok());
        let model = model.unwrap_or_else(|| panic!("the kit needs `{ours}.glb` or `{theirs}.glb`"));
        fs::write(project.join(format!("{ours}.glb")), model).unwrap();
    }
    let kit = format!("[kit.room]\nmeshes = '*.glb'\ncollision = '{collision}'\n");
    fs::write(project.join("types.toml"), [level::TYPES, CYLINDER, &kit].concat()).unwrap();
}

/// The middle of one of the five rows of tiles.
fn middle(row: usize) -> f64 {
    row as f64 * 4.0 - 8.0
}

/// The room with no bodies in it. They will pass through each other.
pub fn empty_room(pack: Generation) -> Simulation {
    let mut settings = Settings::default();
    settings.spacing = false;
    let mut sim = Simulation::new(pack, settings).unwrap();
    let mut place = |model: &str, [x, z]: [f64; 2], quarter_turns: usize| {
        sim.add_model(model, Placement::at([x, 0.0, z]).yaw(90.0 * quarter_turns as f64)).unwrap();
    };
    for tile in 0..25 {
        let model = ["floor", "floor", "floor_rubble", "floor", "floor", "floor_grate", "floor"][tile % 7];
        place(model, [middle(tile % 5), middle(tile / 5)], tile % 4);
    }
    for row in 0..5 {
        let model = ["wall", "wall_window"][row % 2];
        for side in [-10.0, 10.0] {
            place(model, [middle(row), side], 0);
            place(model, [side, middle(row)], 1);
        }
    }
    // The furniture stands on every second corner between the tiles.
    for corner in (0..16).filter(|corner| (corner + corner / 4) % 2 == 0) {
        let model = ["pillar", "table", "urn"][corner % 3];
        place(model, [middle(corner % 4) + 2.0, middle(corner / 4) + 2.0], 0);
    }
    sim
}

/// Where each body's feet start: over the middle of a tile, and above any rubble.
pub fn starts() -> Vec<[f32; 3]> {
    let start = |index: usize| {
        let [x, z] = [(index % 5, 1), (index / 5 % 5, 2)]
            .map(|(row, stream)| middle(row) as f32 + 0.2 * noise(index, stream) - 0.1);
        [x, 0.7, z]
    };
    (0..WALKERS).map(start).collect()
}
