//! The text that each kind of edit leaves in the type files.

use super::sheet::{GAME, Sheet, text_of};
use crate::support::Project;

/// Applies the edits, and expects that in `file` each old text has become its new one and nothing else has changed.
#[track_caller]
fn assert_rewrites(game: &str, flags: &str, edits: &str, file: &str, changes: &[(&str, &str)]) {
    let project = Project::new(game);
    let mut expected = text_of(&project, file);
    for (old, new) in changes {
        assert_eq!(expected.matches(old).count(), 1, "{old}");
        expected = expected.replace(old, new);
    }
    Sheet::export(&project, &format!("--all-fields {flags}")).with(edits).apply(&project, "").ok();
    assert_eq!(text_of(&project, file), expected, "{edits}");
}

#[track_caller]
fn assert_types(edits: &str, changes: &[(&str, &str)]) {
    assert_rewrites(GAME, "--abstract", edits, "types.toml", changes);
}

#[track_caller]
fn assert_weapons(edits: &str, changes: &[(&str, &str)]) {
    assert_rewrites(GAME, "--kind weapon", edits, "types.toml", changes);
}

const CAPTAIN_END: &str = "[\"tar\"]\n";

#[test]
fn a_written_line_changes_in_place_and_heirs_follow() {
    let project = Project::new(GAME);
    project.run(&["build", "-o", "old"]).ok();
    let printed = Sheet::export(&project, "").with("soldier health 90").apply(&project, "").ok();
    assert_eq!(project.baked()["types"]["captain"]["health"], 180);
    project.run(&["build", "-o", "new"]).ok();
    assert!(printed.out.contains("health 80 → 90"));
    assert_eq!(printed.out, project.run(&["diff", "old", "new"]).ok().out);

    assert_types("soldier health 90", &[("80  # tuned", "90  # tuned")]);
    assert_types("human shape.radius 0.3", &[("radius = 0.4", "radius = 0.3")]);
    assert_types("soldier data.weapon SNIPER", &[("weapon = \"rifle\"", "weapon = \"sniper\"")]);
}

#[test]
fn an_inherited_value_gets_a_line_or_joins_its_table() {
    assert_types("captain sight.range 70", &[(CAPTAIN_END, "[\"tar\"]\nsight.range = 70\n")]);
    assert_types("human stance.crouch.speed 0.5", &[("1.1 }", "1.1, speed = 0.5 }")]);
    assert_types(
        "soldier blood #F00",
        &[("weapon = \"rifle\"\n", "weapon = \"rifle\"\nblood = \"#ff0000\"\n")],
    );
    assert_rewrites(
        GAME,
        "--kind status",
        "bloated modify.add.health -5 | bloated override.scale 1.1 | bloated duration",
        "types.toml",
        &[
            ("duration = 5\n", ""),
            ("radius = 0.5\n", "radius = 0.5\nmodify.add.health = -5\noverride.scale = 1.1\n"),
        ],
    );
}

#[test]
fn arithmetic_keeps_its_form() {
    assert_types("captain health 200", &[("health = 2", "health = 2.5")]);
    assert_types("captain health 200 | soldier health 50", &[("health = 2", "health = 4"), ("80", "50")]);
    assert_types("captain swims_in water; lava; tar", &[("[\"tar\"]", "[\"tar\", \"lava\"]")]);
    assert_types("captain swims_in tar", &[(CAPTAIN_END, "[\"tar\"]\nremove.swims_in = [\"water\"]\n")]);
    assert_types("captain swims_in water", &[("append.swims_in = [\"tar\"]\n", "")]);
    // No factor makes anything of zero.
    assert_weapons(
        "rifle range 0 | sniper range 5",
        &[("range = 30", "range = 0"), ("multiply.range = 2", "range = 5")],
    );
}

#[test]
fn a_length_is_divided_by_the_scale_that_the_row_will_have() {
    assert_types("captain shape.height 2.5", &[(CAPTAIN_END, "[\"tar\"]\nshape.height = 2\n")]);
    assert_types(
        "captain shape.height 3 | captain scale 2",
        &[("1.25", "2"), (CAPTAIN_END, "[\"tar\"]\nshape.height = 1.5\n")],
    );
    // A cell that comes true by the other edits needs no line.
    assert_types("captain shape.height 3.6 | captain scale 2", &[("1.25", "2")]);
    assert_types("human shape.radius 0.3 | human stance.crouch.radius 0.3", &[("0.4", "0.3")]);
}

#[test]
fn a_new_kind_of_shape_loses_the_sizes_that_it_does_not_use() {
    let sphere = [("\"box\", width = 1, height = 1, depth = 1", "\"sphere\", radius = 2")];
    assert_types("crate shape.kind sphere | crate shape.radius 2", &sphere);
    assert_types(
        "crate shape.kind sphere | crate shape.radius 2 | crate shape.width | crate shape.depth",
        &sphere,
    );
}

#[test]
fn an_emptied_cell_removes_or_unsets() {
    assert_types("soldier data.weapon", &[("data.weapon = \"rifle\"\n", "")]);
    assert_types("captain data.weapon", &[(CAPTAIN_END, "[\"tar\"]\nunset = [\"data.weapon\"]\n")]);
    assert_types("human swims_in", &[("1.1 }\n", "1.1 }\nswims_in = []\n")]);
    let crouch = ["kind", "height", "radius", "turn", "eye_height", "speed"]
        .map(|key| format!("captain stance.crouch.{key}"));
    assert_types(&crouch.join(" | "), &[(CAPTAIN_END, "[\"tar\"]\nunset = [\"stance.crouch\"]\n")]);
    assert_weapons("rifle data.name", &[("\"Rifle\"", "\"\"")]);
}

#[test]
fn a_list_of_structs_is_edited_by_item() {
    assert_weapons(
        "rifle warheads[0].damage 20 | rifle warheads[0].versus.light 2",
        &[("15, versus.heavy = 0.1", "20, versus.heavy = 0.1, versus.light = 2")],
    );
    assert_weapons("rifle warheads[0].versus.heavy", &[("15, versus.heavy = 0.1", "15")]);
    assert_weapons(
        "rifle warheads[1].damage 3 | rifle warheads[1].element Fire",
        &[("# impact\n", "# impact\n  { damage = 3, element = \"fire\" },\n")],
    );
    assert_weapons(
        "sniper warheads[0].damage 60",
        &[("range = 2\n", "range = 2\nwarheads = [{ damage = 60, versus = { heavy = 0.1 } }]\n")],
    );

    let two = format!("{GAME}append.warheads = [{{ damage = 4 }}, {{ damage = 5 }}]\n");
    let check = |edits, changes| assert_rewrites(&two, "--kind weapon", edits, "types.toml", changes);
    check(
        "sniper warheads[2].damage 6 | rifle warheads[0].damage 9",
        &[("damage = 5", "damage = 6"), ("15", "9")],
    );
    check("sniper warheads[1].damage | sniper warheads[1].versus.light", &[("{ damage = 4 }, ", "")]);
}

#[test]
fn tables_with_headers_keep_them() {
    let game = format!(
        "{GAME}\n[[weapon.sniper.warheads]]\n  damage = 1 # first\n\n[[weapon.sniper.warheads]]\n  damage = 2\n"
    );
    let check = |edits, changes| assert_rewrites(&game, "--kind weapon", edits, "types.toml", changes);
    check("sniper warheads[0].element fire", &[("# first\n", "# first\n  element = \"fire\"\n")]);
    check(
        "sniper warheads[2].damage 3",
        &[("damage = 2\n", "damage = 2\n\n[[weapon.sniper.warheads]]\ndamage = 3\n")],
    );
    check(
        "sniper warheads[0].damage | sniper warheads[0].versus.light",
        &[("[[weapon.sniper.warheads]]\n  damage = 1 # first", "  # first")],
    );
    check("sniper muzzle -1; 0; 0.5", &[("range = 2\n", "range = 2\nmuzzle = [-1, 0, 0.5]\n")]);
}

#[test]
fn the_last_patch_that_touches_a_value_is_the_one_to_change() {
    let game = "# bodyc.toml\nlayers = ['base', 'dlc']\n\
                # base/a.toml\n[body.a]\nshape = { kind = 'sphere', radius = 1 }\nhealth = 80\n\
                # dlc/a.toml\n[patch.body.a]\nadd.health = 10\n";
    assert_rewrites(game, "", "a health 100 | a breath 5", "dlc/a.toml", &[("10", "20")]);
    assert_rewrites(game, "", "a health 100 | a breath 5", "base/a.toml", &[("80\n", "80\nbreath = 5\n")]);

    let project = Project::new(game);
    Sheet::export(&project, "--layers base").with("a health 50").apply(&project, "--layers base").ok();
    assert_eq!(project.baked()["types"]["a"]["health"], 60);
}

#[test]
fn a_model_of_a_kit_gets_a_patch() {
    let game = "[kit.k]\nmeshes = ['arch.glb', 'bridge.glb']\nphysics.friction = 0.8\n\n[patch.model.arch]\ncollision = 'box'";
    assert_rewrites(
        game,
        "",
        "bridge physics.friction 0.1 | arch collision.tolerance 2 | arch scale 2",
        "types.toml",
        &[(
            "'box'",
            "{ kind = 'box', tolerance = 2 }\nscale = 2\n\n[patch.model.bridge]\nphysics.friction = 0.1",
        )],
    );
}

#[test]
fn a_clips_name_stays_short_until_it_needs_a_time() {
    let game = "[body.a]\nmesh = 'doll.glb'\nshape = { kind = 'sphere', radius = 1, pose = 'Bow' }\n\
                part.head = { kind = 'sphere', bone = 'head' }\n";
    let edits = [("'Bow'", "{ clip = 'Bow', time = 0.5 }"), ("'head'", "\"arm\"")];
    assert_rewrites(game, "", "a shape.pose.time 0.5 | a part.head.bone arm", "types.toml", &edits);
}

#[test]
fn a_path_is_written_relative_to_its_file() {
    let game = "# types/a.toml\n[model.a]\nmesh = \"..\\bridge.glb\"\n[model.b]\nMesh = '../arch.glb'\ncollision = 'box'\n";
    assert_rewrites(
        game,
        "",
        "b mesh bridge.glb | b collision.kind hull",
        "types/a.toml",
        &[("'../arch.glb'", "\"../bridge.glb\""), ("'box'", "\"hull\"")],
    );
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let text = |health: &str| {
        format!("# é\r\n[body.a]\r\n\tshape = {{ kind = 'sphere', radius = 1 }}  # round{health}")
    };
    let utf16 =
        |text: String| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes));
    let with_mark = |text: String| format!("\u{feff}{text}").into_bytes();
    for encode in [utf16, with_mark, String::into_bytes] {
        let project = Project::default();
        project.files.write("a.toml", encode(text("")));
        Sheet::export(&project, "").with("a health 5").apply(&project, "").ok();
        assert_eq!(project.files.bytes("a.toml").unwrap(), encode(text("\r\n\thealth = 5")));
    }
}

#[test]
fn a_dry_run_prints_the_same_changes_and_warnings_and_writes_nothing() {
    let project = Project::new(GAME);
    let before = text_of(&project, "types.toml");
    let sheet = Sheet::export(&project, "").with("soldier stance.crouch.height 1.9");
    let dry = sheet.apply(&project, "--dry-run").ok();
    assert_eq!(text_of(&project, "types.toml"), before);
    assert!(
        dry.err.starts_with("warning[crouch-taller]")
            && dry.err.ends_with("Would write 1 cell into types.toml.\n")
    );
    assert!(dry.out.contains("1.1 → 1.9") && dry.out == sheet.apply(&project, "").ok().out);
}
