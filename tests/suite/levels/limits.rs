//! The limits on a level's size. Those on paths, layers and a layout's nodes are with the other tests of their subjects.

use serde_json::json;

use super::{TYPES, assert_reports, keep, laid_out};
use crate::support::Project;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_level_has_at_most_100_000_of_each_table() {
    for table in ["solid", "volume", "body", "marker"] {
        let things = lines(100_001, |index| format!("t{index}={{}}"));
        let project = keep(&format!("[level.keep.{table}]\n{things}"));
        assert_reports(
            &project,
            "limit",
            &format!("a level may have 100,000 `{table}` tables, and this has 100,001"),
        );
    }
}

#[test]
fn bodies_and_props_count_together() {
    let bodies = lines(8_192, |index| format!("body.b{index}.type = 'soldier'"));
    let props = lines(8_193, |index| format!("solid.p{index}.model = 'barrel'"));
    assert_reports(&keep(&(bodies + &props)), "limit", "16,384 bodies and props, and this has 16,385");
}

#[test]
fn each_copy_of_a_model_counts_its_parts() {
    let copies = lines(5_001, |index| format!("solid.s{index}.model = 'heap'"));
    let parts = lines(200, |index| format!("part.p{index} = {{ kind = 'sphere', radius = 1 }}"));
    let project = keep(&format!("{copies}[model.heap]\n{parts}"));
    assert_reports(&project, "limit", "1,000,000 parts in its models, and this has 1,000,200");
}

#[test]
fn nothing_is_over_a_million_metres_from_the_origin() {
    keep("marker.edge.at = [1e6, -1e6, 0]").clean();
    assert_reports(&keep("marker.beyond.at = [1000001, 0, 0]"), "out-of-range", "1000000");
    let beyond = json!([{ "name": "wall", "translation": [0, 0, -1_000_001] }]);
    assert_reports(&laid_out(beyond, ""), "bad-placement", "more than 1,000 km");
}

#[test]
fn layers_count_across_all_the_levels() {
    let levels = |count| {
        lines(count, |index| {
            format!("[level.l{index}]\nsolid.s = {{ model = 'wall', layers = ['l{index}'] }}")
        })
    };
    Project::new(&format!("{TYPES}{}", levels(31))).clean();
    let found = Project::new(&format!("{TYPES}{}", levels(32))).diagnostics();
    assert!(found[0].to_string().contains("32 collision layers, and this has 33"), "{found:#?}");
}

#[test]
fn inherited_values_and_a_layouts_nodes_count_in_each_level_that_has_them() {
    let heirs = lines(1_300, |index| format!("[level.l{index}]\nextends = 'keep'"));
    let markers = lines(5_000, |index| format!("marker.m{index}.at = [0, 0, 0]"));
    let nodes = (0..1_000).map(|index| json!({ "name": format!("m{index}_MARKER") })).collect();
    for project in [keep(&(markers + &heirs)), laid_out(nodes, &heirs)] {
        assert_reports(&project, "limit", "more than 12,000,000 values between them");
    }
}
