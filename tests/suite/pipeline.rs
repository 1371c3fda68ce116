//! `init`, `inspect --csv`, `--depfile`, `codegen` and completions, as far as Rust alone can check them.

use crate::support::{Folder, Project};

#[test]
fn init_makes_a_clean_project_and_overwrites_nothing() {
    let folder = Folder::new("");
    folder.run(&["init", "my game"]).ok();
    assert!(folder.run(&["check", "my game", "--deny-warnings"]).ok().err.contains("3 types"));
    folder.run(&["schema", "my game", "-o", "my game/schema/types.schema.json", "--check"]).ok();

    let mine = "[body.human]\nshape = { kind = 'sphere', radius = 1 }";
    folder.write("my game/types/humans.toml", mine);
    folder.run(&["init", "my game"]).ok();
    assert_eq!(folder.read("my game/types/humans.toml"), mine.as_bytes());

    folder.write("older/people.toml", mine);
    folder.run(&["init", "older"]).ok();
    assert!(folder.run(&["check", "older"]).ok().err.contains("1 type "));
}

#[test]
fn csv_has_a_row_for_each_type_and_keeps_formulas_as_text() {
    let motto = |name: &str, text: &str| format!("[body.{name}]\nextends = 'human'\ndata.motto = {text}\n");
    let bodies = [
        motto("a", "'=1+1'"),
        motto("b", r#""say \"hi\",\nthen go""#),
        motto("-c", "' @SUM(A1)'"),
        motto("'é'", "'+1'\ndata.bias = -2"),
    ];
    let settings = "# bodyc.toml\nfield.motto.type = 'string'\nfield.bias = { type = 'int', default = 0 }";
    let project = Project::with_human(&format!("{}[status.slow]\nspeed = 0.5\n{settings}", bodies.concat()));
    project.run(&["build", "-o", "pack"]).ok();
    let text = project.run(&["inspect", "pack", "--csv"]).ok().out;

    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headers = reader.headers().unwrap().clone();
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    let column = |name: &str| -> Vec<&str> {
        rows.iter().map(|row| &row[headers.iter().position(|it| it == name).unwrap()]).collect()
    };
    assert_eq!(column("name"), ["'-c", "a", "b", "é", "slow"]);
    assert_eq!(column("data.motto"), ["' @SUM(A1)", "'=1+1", "say \"hi\",\nthen go", "'+1", ""]);
    assert_eq!(column("data.bias"), ["0", "0", "0", "-2", ""]);
    assert_eq!(
        [column("stance.crouch.height")[0], column("part.head.damage")[0], column("speed")[4]],
        ["1.1", "2", "0.5"]
    );
    assert!(text.starts_with("\u{feff}name,"));
}

#[test]
fn csv_marks_text_that_would_become_a_number_or_a_date_and_no_other() {
    let mottos = ["mar-1", "50%", "true", "'tis", "9mm"];
    let body = |(index, motto)| format!("[body.b{index}]\nextends = 'human'\ndata.motto = \"{motto}\"\n");
    let bodies = String::from_iter(mottos.iter().enumerate().map(body));
    let project = Project::with_human(&format!("{bodies}# bodyc.toml\nfield.motto.type = 'string'"));
    project.run(&["build", "-o", "pack"]).ok();
    let text = project.run(&["inspect", "pack", "--csv"]).ok().out;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let column = reader.headers().unwrap().iter().position(|heading| heading == "data.motto").unwrap();
    let cells = Vec::from_iter(reader.records().map(|row| row.unwrap()[column].to_owned()));
    assert_eq!(cells, ["'mar-1", "'50%", "true", "'tis", "9mm"]);
}

#[test]
fn a_build_reads_only_what_its_depfile_lists() {
    let project = Project::new(
        "# my game/bodyc.toml\nexclude = ['junk']\n# my game/a $b/#1.toml\n[model.a]\nmesh = '../../stairs.gltf'\n# my game/junk/x.toml\n?\n# other/x.toml\n?",
    );
    project.run(&["build", "my game", "-o", "out/game pack", "--depfile", "out/game.d"]).ok();
    let depfile = String::from_utf8(project.files.bytes("out/game.d").unwrap()).unwrap();
    let expected = [
        r"my\ game",
        r"my\ game/../stairs.bin",
        r"my\ game/../stairs.gltf",
        r"my\ game/a\ $$b",
        r"my\ game/a\ $$b/\#1.toml",
        r"my\ game/bodyc.toml",
    ];
    assert_eq!(
        depfile.split("\n\n").next().unwrap(),
        format!("out/game\\ pack: \\\n  {}", expected.join(" \\\n  "))
    );
    let mut opened = project.files.take_opened();
    opened.dedup();
    assert_eq!(
        opened,
        ["/my game/a $b/#1.toml", "/my game/bodyc.toml", "/stairs.bin", "/stairs.gltf"]
            .map(std::path::PathBuf::from)
    );
}

#[test]
fn names_that_would_share_a_constant_are_all_disambiguated() {
    let model = |name: &str| format!("[model.'{name}']\nshape = {{ kind = 'sphere', radius = 1 }}\n");
    let code = |names: &[&str]| {
        Project::new(&names.iter().map(|name| model(name)).collect::<String>())
            .run(&["codegen", "--lang", "c"])
            .ok()
            .out
    };
    assert!(code(&["a"]).contains("#define GAME_TYPE_A UINT64_C(0xaf63dc4c8601ec8c)"));
    assert!(code(&["ammo-box"]).contains("GAME_TYPE_AMMO_BOX "));
    let both = code(&["ammo-box", "ammo_box"]);
    assert!(!both.contains("GAME_TYPE_AMMO_BOX ") && both.matches("GAME_TYPE_AMMO_BOX_").count() == 2);
}

#[test]
fn completions_cover_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::default().run(&["completions", shell]).ok().out;
        assert!(script.contains("deny-breaking") && script.contains("codegen"), "{shell}");
    }
}

#[test]
fn the_library_gives_the_commands_pack_and_its_diagnostics() {
    let folder = Folder::new(
        "# good/a.toml\n[model.a]\nshape = { kind = 'Sphere', radius = 1 }\n# bad/a.toml\n[body.a]",
    );
    folder.run(&["build", "good", "-o", "pack"]).ok();
    let build = bodyc::Build::new(folder.path("good"));
    let baked = build.run().unwrap();
    assert!(baked.pack() == folder.read("pack") && baked.warnings().starts_with("warning[spelling]"));
    assert!(baked.inputs().any(|input| input == folder.path("good/a.toml")));
    assert!(build.deny_warnings(true).run().is_err());
    assert!(
        bodyc::Build::new(folder.path("bad"))
            .run()
            .unwrap_err()
            .to_string()
            .starts_with("error[shapeless-type]")
    );
}
