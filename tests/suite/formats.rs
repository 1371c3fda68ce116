//! Tests of each `--format`, and of how each escapes users' text.

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_holds};

const TYPO: &str = "# game/types/é.toml\n[body.\"é\"]\nshape = { kind = \"sphere\", raduis = 1 }";

fn output(project: &Project, format: &str) -> String {
    let run = project.run(&["check", "game", "--format", format]);
    assert_eq!(run.code, 1);
    if format == "human" { run.err } else { run.out }
}

#[test]
fn json_counts_characters_from_one_and_names_files_from_the_project() {
    let line =
        output(&Project::new(&TYPO.replace("sphere", "🙂")), "json").lines().nth(1).unwrap().to_owned();
    assert!(line.starts_with(r#"{"severity":"error","code":"unknown-key","message":"#));
    let place = json!({ "file": "types/é.toml", "line": 2, "column": 23, "end_line": 2, "end_column": 29 });
    let diagnostic: Json = serde_json::from_str(&line).unwrap();
    assert_holds(
        &diagnostic,
        json!({ "help": "did you mean `radius`?", "labels": [place], "fixes": [{ "safe": false, "edits": [place] }] }),
    );
    assert_eq!(
        (&diagnostic["labels"][0]["primary"], &diagnostic["fixes"][0]["edits"][0]["text"]),
        (&json!(true), &json!("radius"))
    );
}

#[test]
fn the_other_formats_name_files_from_the_working_folder() {
    let project = Project::new(TYPO);
    assert_eq!(
        output(&project, "short"),
        "game/types/é.toml:2:28: error[unknown-key]: unknown key `raduis` in `shape`\n"
    );
    assert_eq!(
        output(&project, "github"),
        "::error file=game/types/é.toml,line=2,endLine=2,col=28,endColumn=34,title=unknown-key::\
         game/types/é.toml:2:28: unknown key `raduis` in `shape` [unknown-key]%0Ahelp: did you mean `radius`?\n"
    );
    let location = json!({ "physicalLocation": {
        "artifactLocation": { "uri": "game/types/%C3%A9.toml" },
        "region": { "startLine": 2, "startColumn": 28, "endLine": 2, "endColumn": 34 },
    } });
    let run = json!({
        "tool": { "driver": { "name": "bodyc", "rules": [{ "id": "unknown-key" }] } },
        "results": [{ "ruleId": "unknown-key", "level": "error", "locations": [location] }],
    });
    assert_holds(
        &serde_json::from_str(&output(&project, "sarif")).unwrap(),
        json!({ "version": "2.1.0", "runs": [run] }),
    );
}

fn sarif_uri(log: &str) -> Json {
    let log: Json = serde_json::from_str(log).unwrap();
    log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone()
}

#[test]
fn an_annotation_names_each_of_its_places_in_its_message() {
    let project = Project::new("# game/a.toml\n[status.x]\n# game/b.toml\n\n[status.x]");
    let annotation = output(&project, "github");
    let message = annotation.splitn(3, "::").nth(2).unwrap();
    assert!(
        message.starts_with("game/b.toml:2:9: ") && message.contains("%0Asee game/a.toml:1:9: "),
        "{message}"
    );
}

#[test]
fn sarif_places_a_fault_of_the_whole_project_on_its_first_file() {
    for (files, uri) in [
        (&["a.toml", "bodyc.toml"][..], "game/bodyc.toml"),
        (&["b.toml", "a.toml"], "game/a.toml"),
        (&["readme.txt"], "game/bodyc.toml"),
    ] {
        let project = Project::default();
        files.iter().for_each(|name| project.files.write(format!("game/{name}"), ""));
        let run = |format| project.run(&["test", "game", "--format", format]);
        assert!(run("json").json_lines().iter().all(|diagnostic| diagnostic["labels"] == json!([])));
        assert_eq!(sarif_uri(&run("sarif").out), uri, "{files:?}");
    }
}

#[test]
#[cfg(unix)]
fn ci_formats_give_an_absolute_path_for_a_file_above_the_working_folder() {
    let folder = crate::support::Folder::new("");
    folder.write("my game/é.toml", "[body.a]");
    folder.write("tools/readme.txt", "");
    let game = folder.path("my game").canonicalize().unwrap().display().to_string();
    let run = |path: &str, format: &str| {
        let mut command = folder.command(&["check", path, "--format", format]);
        String::from_utf8(command.current_dir(folder.path("tools")).output().unwrap().stdout).unwrap()
    };
    for path in ["../my game", &game, &format!("/{game}")] {
        assert_eq!(
            sarif_uri(&run(path, "sarif")),
            format!("file://{}/%C3%A9.toml", game.replace(' ', "%20"))
        );
        assert!(run(path, "github").starts_with(&format!("::error file={game}/é.toml,line=1,")));
    }
    assert!(run("../my game", "short").starts_with("../my game/é.toml:1:7: "));
}

#[test]
fn a_clean_project_prints_an_empty_log_or_nothing() {
    let project = Project::with_human("");
    assert_eq!(project.run(&["check", "--format", "json"]).ok().out, "");
    let log = serde_json::from_str(&project.run(&["check", "--format", "sarif"]).ok().out).unwrap();
    assert_holds(&log, json!({ "runs": [{ "results": [] }] }));
}

#[test]
fn users_text_cannot_start_a_line_steer_a_terminal_or_add_an_annotation() {
    let hostile = r"x\n::error::pwned\r\u001b[2J%0A\u009b\u202e[a](b){0}";
    let project = Project::default();
    let text = format!(
        "[body.a]\n\"{hostile}\" = 1\nextends = \"{hostile}\"\nmesh = \"a\\u2028::b\"\n[body.b]\n# \u{1b}[2J\n"
    );
    project.files.write("game/::a,b:\n::error::c%.toml", text);
    let count = project.run(&["check", "game", "--format", "json"]).json_lines().len();
    assert_eq!(count, 4);

    for format in ["human", "short", "github"] {
        let text = output(&project, format);
        assert!(
            !text.contains(|it: char| (it.is_control() && it != '\n') || "\u{202e}\u{2028}".contains(it)),
            "{text}"
        );
        let commands = text.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if format == "github" { count } else { 0 }, "{text}");
        assert!(format == "human" || text.lines().count() == count, "{text}");
    }
    let annotation = output(&project, "github");
    assert!(
        annotation.starts_with("::error file=game/%3A%3Aa%2Cb%3A␊%3A%3Aerror%3A%3Ac%25.toml,line=")
            && annotation.contains("%250A")
    );
    let log: Json = serde_json::from_str(&output(&project, "sarif")).unwrap();
    assert!(log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains(r"\[a\](b){{0}}"));
}

#[test]
fn a_label_far_along_a_line_or_at_the_end_of_a_file_is_drawn() {
    let far = Project::new(&format!(
        "# game/a.toml\n[body.a]\nabstract = true\nswims_in = [{}3]",
        "\"é\", ".repeat(15_000)
    ));
    let text = output(&far, "human");
    assert!(
        text.contains("a.toml:3:75013") && text.contains("this is a number") && text.len() < 2000,
        "{text}"
    );
    assert!(output(&Project::new("# game/a.toml\n[body.a]\nhealth"), "human").contains("expected `=`"));
}
