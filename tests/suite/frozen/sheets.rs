//! The frozen spreadsheet.

use serde_json::json;

use super::{path, read};
use crate::support::{Folder, assert_holds, files_under, inspect};

/// The soldier's health and two of the archer's cells were edited. The captain's cell was not, so he follows the soldier.
#[test]
fn a_sheet_that_was_exported_from_the_second_project_applies_its_edits() {
    let folder = Folder::new("");
    for (path, bytes) in files_under(&path("project-2")) {
        folder.write(path.to_str().unwrap(), bytes);
    }
    folder.write("soldiers.csv", read("sheet-2.csv"));
    folder.run(&["sheet", "apply", "soldiers.csv"]).ok();
    folder.run(&["build", "-o", "game.bodypack"]).ok();
    assert_holds(
        &inspect(&folder.read("game.bodypack"))["types"],
        json!({
            "soldier": {"health": 90, "movement": {"speed": 5}},
            "captain": {"health": 90 * 2},
            "archer": {"movement": {"speed": 6.5}, "data": {"drops": ["ammo_box", "gate_key"]}},
        }),
    );
}
