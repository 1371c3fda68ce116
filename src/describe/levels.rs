//! One level as JSON, with the keys that a type file would use. They are a contract: more may be added, and none may
//! change.

use bodyc_runtime::blueprint::Setting;
use bodyc_runtime::{Level, Marker, Pack, Placed, PlacedKind, Stops};
use serde_json::{Value as Json, json};

use super::leaf::exact_number;
use super::values::{Points, of_part, of_shape};
use crate::language::scene::DEFAULT_LAYER;

/// Each table of a level, as a type file and as the JSON name it.
pub const TABLES: [(&str, &str); 4] =
    [("solid", "solids"), ("volume", "volumes"), ("body", "bodies"), ("marker", "markers")];

pub fn of_level(level: &Level<'_>, pack: &Pack<'_>, points: Points) -> Json {
    let mut described = json!({ "id": level.id().to_string() });
    if let Some(layout) = level.layout() {
        described["layout"] = json!(layout.path());
        described["hidden_nodes"] = layout.hidden_nodes().collect();
    }
    for (table, key) in TABLES {
        let placements = level.placements().filter(|placed| placed.kind().table() == table);
        let placements = placements.map(|placed| (placed.name(), of_placed(&placed, pack, points)));
        let markers =
            level.markers().filter(|_| table == "marker").map(|marker| (marker.name, of_marker(&marker)));
        let mut things = Vec::from_iter(placements.chain(markers));
        things.sort_by_key(|&(name, _)| name);
        described[key] = things.into_iter().collect();
    }
    described
}

fn of_marker(marker: &Marker<'_>) -> Json {
    json!({ "at": vector(marker.position), "yaw": exact_number(marker.yaw), "radius": exact_number(marker.radius) })
}

fn of_placed(placed: &Placed<'_>, pack: &Pack<'_>, points: Points) -> Json {
    let blueprint = placed.blueprint();
    let subject = &blueprint.subject;
    let mut described = match placed.kind() {
        PlacedKind::Shape => json!({ "kind": "shape", "shape": placed.shape().map(of_shape) }),
        PlacedKind::Model => json!({ "kind": "model", "model": subject }),
        PlacedKind::Collision => {
            json!({ "kind": "collision", "part": placed.collision().map(|part| of_part(part, points)) })
        }
        PlacedKind::Liquid => json!({ "kind": "liquid", "liquid": subject }),
        PlacedKind::Ladder => json!({ "kind": "ladder" }),
        PlacedKind::Portal => json!({ "kind": "portal" }),
        PlacedKind::Trigger => json!({ "kind": "trigger" }),
        PlacedKind::Body => json!({ "type": subject }),
        _ => json!({ "kind": "box" }),
    };
    match placed.bounds() {
        Some((min, max)) => {
            described["min"] = vector(min);
            described["max"] = vector(max);
        }
        None => {
            described["at"] = vector(blueprint.position);
            described["scale"] = exact_number(blueprint.scale);
        }
    }
    match blueprint.degrees {
        _ if matches!(placed.kind(), PlacedKind::Box | PlacedKind::Collision) => {}
        [0.0, yaw, 0.0] => described["yaw"] = exact_number(yaw),
        degrees => described["rotation"] = vector(degrees),
    }
    if let Some(stance) = &blueprint.stance {
        described["stance"] = json!(stance);
    }
    for &(key, value @ [number, ..]) in &blueprint.settings {
        let value = match key {
            Setting::Max | Setting::Shape | Setting::Size => continue,
            Setting::Path if described.get(key.name()).is_some() => continue,
            Setting::Path => blueprint.all(key).map(vector).collect(),
            Setting::Stops => Stops::from_bits(number as u8).names().collect(),
            Setting::Layers | Setting::Mask => layers(number as u32, pack),
            Setting::Active | Setting::Gravity | Setting::Held => json!(number != 0.0),
            Setting::Steer => json!(if number == 0.0 { "direct" } else { "player" }),
            Setting::Velocity
            | Setting::Spin
            | Setting::Pivot
            | Setting::Conveyor
            | Setting::Current
            | Setting::To => vector(value),
            _ => exact_number(number),
        };
        *key.name().split('.').fold(&mut described, |table, step| &mut table[step]) = value;
    }
    described
}

fn layers(bits: u32, pack: &Pack<'_>) -> Json {
    let names = [DEFAULT_LAYER].into_iter().chain(pack.collision_layers().skip(1));
    names.zip(0..u32::BITS).filter(|&(_, bit)| bits >> bit & 1 == 1).map(|(name, _)| name).collect()
}

fn vector(value: [f64; 3]) -> Json {
    value.into_iter().map(exact_number).collect()
}
