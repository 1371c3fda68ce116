//! The files that commands write: `-o`, what an output may not replace, and what a rewritten file keeps.

use crate::support::{Folder, Project};

const BALL: &str = "[body.ball]\nshape = { kind = 'sphere', radius = 1 }\n";
const SCENE: &str =
    "# a.scene.toml\nticks = 2\nbody.b.type = 'ball'\nexpect = [{ body = 'b', alive = true }]\n";

#[test]
fn a_file_gets_what_standard_output_would() {
    let project = Project::new(&format!("{BALL}Health = 5\n[status.'été']\n{SCENE}"));
    project.run(&["build", "-o", "new"]).ok();
    project.files.write("old", Project::new(BALL).pack());
    for command in [
        "check --format json",
        "check --format sarif --deny-warnings",
        "check --format github",
        "test --format short",
        "inspect new --json",
        "inspect new --csv",
        "inspect new",
        "diff old new --json",
        "diff old new",
        "explain ball",
        "explain syntax",
        "explain",
        "sim a.scene.toml --trace",
        "sim a.scene.toml",
        "schema",
        "codegen --lang c",
        "completions powershell",
        "build -o pack --format json",
    ] {
        let arguments: Vec<&str> = command.split(' ').collect();
        let flag = if arguments[0] == "build" { "--report" } else { "-o" };
        let printed = project.run(&arguments);
        let [written, dashed] =
            ["out", "-"].map(|path| project.run(&[&arguments[..], &[flag, path]].concat()));
        assert!(!printed.out.is_empty() && written.out.is_empty() && dashed.out == printed.out, "{command}");
        assert_eq!(project.files.bytes("out").unwrap(), printed.out.as_bytes(), "{command}");
        assert_eq!(written.code, printed.code, "{command}");
    }
    assert_eq!(project.files.bytes("-"), None);
}

#[test]
fn a_report_is_written_whether_or_not_anything_is_wrong() {
    let project = Project::new(&format!("{BALL}helth = 1\n{SCENE}"));
    let report = || String::from_utf8(project.files.bytes("report").unwrap()).unwrap();
    assert_eq!(project.run(&["build", "-o", "pack", "--report", "report"]).code, 1);
    assert!(report().starts_with("error[unknown-key]") && project.files.bytes("pack").is_none());

    project.files.write("types.toml", BALL);
    project.run(&["check", "--format", "json", "-o", "report"]).ok();
    assert_eq!(report(), "");
    project.run(&["test", "-o", "report"]).ok();
    assert_eq!(report(), "ok      a.scene.toml: 1 expectation held\n");
}

#[test]
fn a_dash_is_standard_output_or_is_refused() {
    let folder = Folder::new(BALL);
    folder.run(&["build", "-o", "pack"]).ok();
    assert!(folder.command(&["build", "-o", "-"]).output().unwrap().stdout == folder.read("pack"));
    for command in ["build -o - --format json", "build -o - --depfile -", "watch -o -", "schema -o - --check"]
    {
        let run = folder.run(&command.split(' ').collect::<Vec<_>>());
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains("standard output"), "{run:#?}");
    }
    assert!(!folder.path("-").exists());
}

#[test]
fn init_overwrites_nothing_through_a_folder_that_is_missing() {
    let folder = Folder::new(&format!("{BALL}# bodyc.toml\nexclude = []\n"));
    folder.run(&["init", "missing/.."]).ok();
    assert_eq!(folder.read("bodyc.toml"), b"exclude = []\n");
}

#[test]
fn a_read_only_file_is_not_fixed_or_replaced() {
    let misspelt = BALL.replace("sphere", "Sphere");
    let folder = Folder::new(&format!("{misspelt}# other.toml\n[status.a]\nSpeed = 2\n"));
    folder.run(&["codegen", "--lang", "c", "-o", "game.h"]).ok();
    let header = folder.read("game.h");
    for name in ["types.toml", "game.h"] {
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
    }

    let run = folder.run(&["check", "--fix", "--deny-warnings"]);
    assert!(run.code == 1 && run.err.contains("cannot fix `types.toml`: it is read-only"), "{run:#?}");
    assert_eq!(folder.read("types.toml"), misspelt.as_bytes());
    assert_eq!(folder.read("other.toml"), b"[status.a]\nspeed = 2\n");

    // A header that is up to date need not be written.
    folder.run(&["codegen", "--lang", "c", "-o", "game.h"]).ok();
    let run = folder.run(&["codegen", "--lang", "rust", "-o", "game.h"]);
    assert!(run.code == 2 && run.err.contains("read-only") && folder.read("game.h") == header, "{run:#?}");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::process::Command;

    use super::*;
    use crate::support::{Run, finish, fixture};

    /// Runs a shell script in the folder, with the command as `$0`.
    fn shell(folder: &Folder, script: &str) -> Run {
        finish(
            Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_bodyc")]).current_dir(folder.path("")),
        )
    }

    fn names(folder: &Folder, path: &str) -> Vec<String> {
        let entries = fs::read_dir(folder.path(path)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn no_output_replaces_an_input_by_any_path() {
        let models = "[model.a]\nmesh = 'art/stairs.gltf'\ndata.sound = 'art/step.wav'\n";
        let folder = Folder::new(&format!(
            "{BALL}{models}{SCENE}# bodyc.toml\nfield.sound = {{ type = 'path', optional = true }}\n"
        ));
        let model = String::from_utf8(fixture("stairs.gltf").unwrap()).unwrap();
        folder.write("art/stairs.gltf", model.replace("stairs.bin", "stairs.raw"));
        folder.write("art/stairs.raw", fixture("stairs.bin").unwrap());
        folder.write("art/step.wav", "RIFF");
        folder.run(&["build", "-o", "art/game.pack"]).ok();
        symlink(".", folder.path(".here")).unwrap();

        let of_the_project = [
            "build -o",
            "build -o .pack --depfile",
            "build -o .pack --report",
            "watch -o",
            "check --fix -o",
            "test -o",
            "sim a.scene.toml --trace -o",
            "explain ball -o",
            "schema -o",
            "schema --scene -o",
            "codegen --lang c -o",
        ];
        let of_a_pack = ["inspect art/game.pack -o", "diff art/game.pack art/game.pack -o"];
        // A build reads no scene, so a hard link to one is safe only because outputs are renamed into place.
        for (input, commands, is_always_read) in [
            ("types.toml", &of_the_project[..], true),
            ("bodyc.toml", &of_the_project, true),
            ("a.scene.toml", &of_the_project, false),
            ("art/stairs.gltf", &of_the_project, true),
            ("art/stairs.raw", &of_the_project, true),
            ("art/step.wav", &of_the_project, true),
            ("art/game.pack", &of_a_pack, true),
        ] {
            let before = folder.read(input);
            symlink(input, folder.path(".soft")).unwrap();
            fs::hard_link(folder.path(input), folder.path(".hard")).unwrap();
            let mut paths = vec![input.to_owned(), ".soft".to_owned()];
            paths.extend(["art/..", "missing/..", ".here"].map(|way| format!("{way}/{input}")));
            paths.extend(is_always_read.then(|| ".hard".to_owned()));
            for command in commands {
                for path in &paths {
                    let run = folder.run(&command.split(' ').chain([path.as_str()]).collect::<Vec<_>>());
                    assert!(run.code == 2 && run.err.contains("cannot write"), "{command} {path}: {run:#?}");
                    assert!(folder.read(input) == before, "{command} {path}");
                }
            }
            [".soft", ".hard"].iter().for_each(|link| fs::remove_file(folder.path(link)).unwrap());
        }
        // This is the buffer on a drive that ignores letter case.
        assert_eq!(folder.run(&["build", "-o", "Art/Stairs.RAW"]).code, 2);
        assert!(!folder.path(".pack").exists());
    }

    #[test]
    fn a_buffer_that_was_not_read_is_kept_and_a_pack_may_be_called_bin() {
        let folder = Folder::new(BALL);
        folder.write("unused.bin", fixture("stairs.bin").unwrap());
        assert!(folder.run(&["build", "-o", "unused.bin"]).err.contains("a model's buffer"));
        assert_eq!(Some(folder.read("unused.bin")), fixture("stairs.bin"));
        for _ in 0..2 {
            folder.run(&["build", "-o", "game.bin"]).ok();
        }
    }

    #[test]
    fn two_outputs_are_never_one_file() {
        let folder = Folder::new(BALL);
        symlink("pack", folder.path("soft.d")).unwrap();
        let is_refused = |arguments: &str| {
            let run = shell(&folder, &format!("\"$0\" build -o pack {arguments}"));
            run.code == 2 && run.err.contains("cannot be the same file")
        };
        for path in ["pack", "./pack", "missing/../pack", "soft.d", "PACK"] {
            assert!(
                is_refused(&format!("--depfile {path}")) && is_refused(&format!("--report {path}")),
                "{path}"
            );
        }
        assert!(is_refused("--depfile other --report other"));
        assert_eq!(names(&folder, ""), ["soft.d", "types.toml"]);

        folder.run(&["build", "-o", "pack"]).ok();
        fs::hard_link(folder.path("pack"), folder.path("hard")).unwrap();
        assert!(is_refused("--depfile hard"));
        assert_eq!(shell(&folder, "\"$0\" build -o pack --format json >> pack").code, 2);
        folder.run(&["build", "-o", "/dev/null", "--depfile", "/dev/null"]).ok();
    }

    #[test]
    fn a_dangling_link_is_kept_and_its_target_is_written() {
        let folder = Folder::new(BALL);
        for (target, link) in [("build/game.pack", "out.pack"), ("new.toml", "bad.pack"), (".loop", ".loop")]
        {
            symlink(target, folder.path(link)).unwrap();
        }
        folder.run(&["build", "-o", "out.pack"]).ok();
        assert!(
            folder.path("out.pack").is_symlink() && folder.read("build/game.pack").starts_with(b"BODYPACK")
        );
        for link in ["bad.pack", ".loop"] {
            assert_eq!(folder.run(&["build", "-o", link]).code, 2);
            assert!(folder.path(link).is_symlink() && !folder.path(link).exists());
        }
    }

    #[test]
    fn an_open_descriptor_is_added_to() {
        let folder = Folder::new(BALL);
        let schema = folder.run(&["schema", "--settings"]).ok().out;
        for script in [
            "echo a > f; \"$0\" schema --settings -o /dev/stdout >> f; echo b >> f",
            "echo a > f; \"$0\" schema --settings -o /dev/fd/3 3>> f; echo b >> f",
            "{ echo a; \"$0\" schema --settings -o /dev/stdout; echo b; } > f",
            "{ echo a >&2; \"$0\" schema --settings -o /dev/stderr; echo b >&2; } 2> f",
        ] {
            shell(&folder, script).ok();
            assert!(folder.read("f") == format!("a\n{schema}b\n").as_bytes(), "{script}");
        }
    }

    #[test]
    fn a_fixed_file_keeps_its_links_owner_and_permissions() {
        for has_hard_link in [false, true] {
            let folder = Folder::new("# game/bodyc.toml\n\n");
            folder.write("real.txt", BALL.replace("1", "'1'"));
            symlink("../real.txt", folder.path("game/a.toml")).unwrap();
            if has_hard_link {
                fs::hard_link(folder.path("real.txt"), folder.path("hard.txt")).unwrap();
            }
            fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
            // Only root can give the file to someone else.
            let _ = chown(folder.path("real.txt"), Some(1234), Some(5678));
            let traits = || {
                let file = folder.path("real.txt").metadata().unwrap();
                (file.uid(), file.gid(), file.mode(), file.nlink())
            };
            let before = traits();

            folder.run(&["check", "game", "--fix"]).ok();
            assert!(traits() == before && folder.path("game/a.toml").is_symlink());
            assert_eq!(folder.read(if has_hard_link { "hard.txt" } else { "real.txt" }), BALL.as_bytes());
        }
    }

    #[test]
    fn an_interrupted_write_keeps_the_old_file_and_the_next_write_cleans_up() {
        let folder = Folder::new(BALL);
        folder.write("out/schema.json", "old");
        // The system kills a process that writes past this limit on a file's size.
        assert_ne!(shell(&folder, "ulimit -c 0; ulimit -f 1; \"$0\" schema -o out/schema.json").code, 0);
        assert!(folder.read("out/schema.json") == b"old" && names(&folder, "out").len() == 2);

        folder.write("out/.bodyc-config", "the user's");
        let in_use = fs::File::create(folder.path("out/.bodyc-in0use.tmp")).unwrap();
        in_use.lock().unwrap();
        folder.run(&["build", "-o", "out/pack"]).ok();
        assert_eq!(names(&folder, "out"), [".bodyc-config", ".bodyc-in0use.tmp", "pack", "schema.json"]);
    }
}

#[test]
fn a_pack_is_replaced_while_a_game_keeps_opening_it() {
    let folder = Folder::new(BALL);
    let path = folder.path("game.bodypack");
    let build = |health: u32| {
        folder.write("types.toml", format!("{BALL}health = {health}"));
        folder.run(&["build", "-o", "game.bodypack"]).ok();
    };
    build(1);
    let mut game = bodyc_runtime::Reloader::open(&path).unwrap();
    std::thread::scope(|scope| {
        let builds = scope.spawn(|| (2..=5).for_each(build));
        while !builds.is_finished() {
            let _ = game.poll();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    });
    let pack = folder.read("game.bodypack");
    assert_eq!(bodyc_runtime::Pack::open(&pack).unwrap().body("ball").unwrap().health(), 5.0);
}
