//! Turns definitions into finished types.
//!
//! The [`Graph`] settles what concerns the whole project: names, layers, inheritance orders, and which bodies
//! each status applies to. Each baked type is then merged along its order and finished, in parallel.
//!
//! Each file uses only the files in the groups above its own, and a test checks that. The groups are
//! separated by blank lines.

// What the project's paths and names stand for.
mod assets;
mod namespace;

mod bind;

mod inheritance_order;

// The data that the later files fill in.
mod bake_list;
mod merged_tree;
mod shared_list;

mod modifiers;
mod own_fields;

mod status;

mod graph;

// Inheritance.
mod merge_state;
mod unset;

mod arithmetic;

mod merge;

// Building the graph. This comes after the merge because statuses and records are merged here.
mod value_limits;

mod build_bake_list;
mod build_records;
mod build_statuses;
mod reference_constraints;

mod build_graph;

// Finishing one type or level.
mod layout;
mod model_options;
mod rotation;

mod draft;

mod bones;
mod model_nodes;

mod solid;

mod parts;

mod clip_pose;

mod node_pose;

mod stances;

mod finish;

pub use arithmetic::apply_operation;
pub use assets::{Assets, ModelRequest, PathStatus};
pub use bake_list::{Alias, BakedType};
pub use bind::{Binder, LayeredFile, Namespaces, UseSite, model_diagnostic, suggest};
pub use bones::PartBone;
pub use draft::Draft;
pub use finish::{Finished, finish};
pub use graph::{Graph, Step};
pub use layout::with_layout;
pub use merge::merge;
pub use merged_tree::MergedEntry;
pub use model_options::{model_request, pose_value};
pub use modifiers::{ModifiedField, Modifier};
pub use namespace::{Namespace, Node, name_clash};
pub use own_fields::{FieldOwner, OwnFieldValue};
pub use parts::{NodeMove, Part, PartGeometry};
pub use rotation::quaternion;
pub use shared_list::SharedList;
pub use solid::SizedSolid;
pub use stances::Stance;
pub use status::{Status, StatusAction, StatusOutcome};
pub use unset::{check_unsets, path_ids};

#[cfg(test)]
mod tests {
    /// The first name of each path in `text` that starts with `super::`, including `super::{a, b}`.
    fn imported_files(text: &str) -> Vec<&str> {
        let paths = text.split("super::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
        let names = paths.filter_map(|path| path.trim().split([':', ';']).next());
        names.filter(|name| !name.is_empty()).collect()
    }

    #[test]
    fn each_file_uses_only_those_above_it() {
        let this_file = include_str!("mod.rs").replace('\r', "");
        let mut above: Vec<&str> = Vec::new();
        for group in this_file.split("\n\n") {
            let names =
                Vec::from_iter(group.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')));
            for name in &names {
                let path = format!("{}/src/resolve/{name}.rs", env!("CARGO_MANIFEST_DIR"));
                let text = std::fs::read_to_string(path).unwrap();
                assert!(!text.contains("crate::resolve"), "{name}.rs should import through `super`");
                for imported in imported_files(&text) {
                    assert!(above.contains(&imported), "{name}.rs uses `{imported}`, which is not above it");
                }
            }
            above.extend(names);
        }
        assert!(above.contains(&"finish"));
    }
}
