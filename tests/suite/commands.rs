//! Tests of the real binary: paths, exit codes and streams.

use std::process::Stdio;

use crate::support::{Folder, Project, finish};

const BALL: &str = "[model.ball]\nshape = { kind = 'sphere', radius = 1 }\n";

#[test]
fn exit_codes_tell_content_from_usage() {
    let folder = Folder::new(&format!(
        "# good/a.toml\n{BALL}# warned/a.toml\n{BALL}Scale = 2\n# bad/a.toml\n[body.a]"
    ));
    folder.write("empty/notes.txt", "");
    for (arguments, code) in [
        ("check good", 0),
        ("check warned", 0),
        ("check warned --deny-warnings", 1),
        ("build warned -o refused --deny-warnings", 1),
        ("build bad -o refused", 1),
        ("check empty", 1),
        ("inspect good/a.toml", 1),
        ("explain nonsense --project good", 1),
        ("check missing", 2),
        ("check good --format xml", 2),
        ("build good", 2),
        ("build good -o bad", 2),
        ("build good -o good/a.toml", 2),
        ("build good -o good/a.toml/pack", 2),
        ("inspect missing", 2),
        ("inspect good", 2),
        ("schema --check", 2),
        ("frobnicate", 2),
    ] {
        let run = folder.run(&arguments.split(' ').collect::<Vec<_>>());
        assert!(run.code == code && run.out.is_empty() && !run.err.is_empty(), "{arguments}: {run:#?}");
    }
    assert!(!folder.path("refused").exists());
    assert_eq!(folder.read("good/a.toml"), BALL.as_bytes());
}

#[test]
fn a_path_means_its_project_or_else_itself() {
    let folder = Folder::new(&format!(
        "# game/bodyc.toml\n\n# game/a.toml\n{BALL}# game/deep/b.toml\n[model.b]\nextends = 'ball'\n# loose/a.toml\n{BALL}# loose/b.toml\n[body.b]"
    ));
    let types = |arguments: &[&str], from: &str| {
        finish(folder.command(arguments).current_dir(folder.path(from))).ok().err
    };
    assert!(types(&["check", "game/deep/b.toml"], "").contains("2 types"));
    assert!(types(&["check", "b.toml"], "game/deep").contains("2 types"));
    assert!(types(&["check"], "game/deep").contains("2 types"));
    assert!(types(&["check", "loose/a.toml"], "").contains("1 type "));
    assert_eq!(finish(folder.command(&["check"]).current_dir(folder.path("loose"))).code, 1);
}

#[test]
fn build_replaces_the_pack_in_one_step_and_says_one_line() {
    let folder = Folder::new(BALL);
    let run = folder.run(&["build", "-o", "out/game.bodypack"]).ok();
    assert!(
        run.err.starts_with("Baked 1 type and 0 statuses into out/game.bodypack")
            && run.err.lines().count() == 1
    );
    let first = folder.read("out/game.bodypack");

    // A hard link to the old file shows that it was not written over.
    std::fs::hard_link(folder.path("out/game.bodypack"), folder.path("held")).unwrap();
    folder.write("types.toml", BALL.replace('1', "2"));
    folder.run(&["build", "-o", "out/game.bodypack"]).ok();
    assert!(folder.read("held") == first && folder.read("out/game.bodypack") != first);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
    assert!(folder.run(&["inspect", "out/game.bodypack"]).ok().out.contains("sphere of radius 2 m"));
}

#[test]
fn colour_follows_the_environment() {
    let folder = Folder::new("[body.a]");
    let is_coloured = |variables: &[(&str, &str)]| {
        finish(folder.command(&["check"]).envs(variables.iter().copied())).err.contains('\u{1b}')
    };
    assert!(
        !is_coloured(&[])
            && is_coloured(&[("CLICOLOR_FORCE", "1")])
            && !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
    );
}

#[test]
fn a_closed_pipe_does_not_panic_or_change_the_exit_code() {
    let folder = Folder::new("[body.a]");
    for (arguments, code) in [(&["schema"][..], 0), (&["check", "--format", "json"], 1), (&["check"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder
            .command(arguments)
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status();
        assert_eq!(status.unwrap().code(), Some(code));
    }
}

#[test]
fn schema_holds_the_projects_fields_and_check_notices_when_it_is_stale() {
    let project = Project::new(
        "[body.broken\n# bodyc.toml\nfield.armor = { type = 'int', max = 9, doc = 'Takes the edge off.' }",
    );
    project.run(&["schema", "-o", "schema.json"]).ok();
    let schema: serde_json::Value =
        serde_json::from_slice(&project.files.bytes("schema.json").unwrap()).unwrap();
    let armor = &schema["definitions"]["model.data"]["properties"]["armor"];
    crate::support::assert_holds(
        armor,
        serde_json::json!({ "type": "integer", "maximum": 9, "description": "Takes the edge off." }),
    );
    project.run(&["schema", "-o", "schema.json", "--check"]).ok();
    project.files.write("bodyc.toml", "");
    assert_eq!(project.run(&["schema", "-o", "schema.json", "--check"]).code, 1);
}

#[test]
fn explain_shows_every_line_that_contributed_to_a_value() {
    let project = Project::with_human(
        "[body.soldier]\nextends = 'human'\nshape.height = 1.7\nhealth = 80\n\
         [body.captain]\nextends = 'soldier'\nscale = 1.2\nadd.shape.height = 0.1\nunset = ['health', 'stance.swim']\n\
         [status.bloated]\noverride.shape.radius = 0.5",
    );
    let explain = |subject: &str| project.run(&["explain", subject]).ok().out;
    assert_eq!(
        explain("captain.shape.height"),
        "captain.shape.height = 2.16\n    \
         = 1.8  human.toml:3  by `human` (overridden)\n    \
         = 1.7  types.toml:3  by `soldier`\n    \
         + 0.1  types.toml:8  by `captain`\n    \
         × 1.2  types.toml:7  `scale`, by `captain`\n"
    );
    assert_eq!(
        explain("captain.health"),
        "captain.health = 100\n    \
         = 80   types.toml:4  by `soldier` (overridden)\n    \
         unset  types.toml:9  by `captain`\n    \
         = 100                the default\n"
    );
    assert_eq!(explain("soldier.max_slope"), "soldier.max_slope = 46  # the default\n");
    assert_eq!(
        explain("soldier.step_height"),
        "soldier.step_height = 0.34  # the default: a fifth of the standing height\n"
    );
    assert!(
        explain("soldier+bloated.stance.crouch.radius")
            .ends_with("= 0.5  types.toml:11  by the `override` of `bloated`, as `shape.radius`\n")
    );
    assert!(
        explain("bloated").contains("override.shape.radius = 0.5")
            && explain("human").contains("part.head.damage = 2")
    );
    for misspelt in ["captain.shape.hieght", "captain.height", "captain.hieght"] {
        let output = project.run(&["explain", misspelt]).err;
        assert!(output.contains("did you mean `captain.shape.height`?"), "{output}");
    }
}

#[test]
fn explain_reads_only_the_models_of_its_subject() {
    let project = Project::with_human(
        "[model.gate]\nmesh = 'torii.glb'\n[model.box]\nmesh = 'crate.glb'\ncollision = 'box'\n\
         [model.big_box]\nextends = 'box'\nscale = 2\n[model.plan]\nabstract = true\nmesh = 'torii.glb'\n\
         [body.cat]\nextends = 'human'\n[status.boxed]\noverride.health = 5",
    );
    for (subject, model) in [
        ("gate", Some("/torii.glb")),
        ("big_box", Some("/crate.glb")),
        ("plan", Some("/torii.glb")),
        ("cat+boxed", None),
        ("boxed", None),
    ] {
        project.files.take_opened();
        let printed = project.run(&["explain", subject]).ok().out;
        let mut opened = project.files.take_opened();
        opened.retain(|path| path.extension().is_some_and(|extension| extension == "glb"));
        opened.dedup();
        assert_eq!(opened, Vec::from_iter(model.map(std::path::PathBuf::from)), "{subject}");
        // With `-o`, the whole project is compiled.
        assert_eq!(project.run(&["explain", subject, "-o", "-"]).ok().out, printed, "{subject}");
    }

    project.files.write("torii.glb", "not a model");
    project.run(&["explain", "cat"]).ok();
    for (subject, path, text) in [
        ("gate", "torii.glb", "still not a model"),
        ("plan", "torii.glb", "still not a model"),
        ("cat", "other.toml", "[body.dog]\nextends = 'wolf'"),
        ("cat", "bodyc.toml", "oops"),
    ] {
        project.files.write(path, text);
        let [narrow, whole] =
            [&[][..], &["-o", "-"]].map(|flags| project.run(&[&["explain", subject], flags].concat()));
        assert_eq!((narrow.code, &narrow.out, &narrow.err), (1, &whole.out, &whole.err), "{subject}, {path}");
    }
}
