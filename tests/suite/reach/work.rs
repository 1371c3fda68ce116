//! How much a search costs, in body-ticks, and that threads change nothing.

use serde_json::Value as Json;

use super::box_field::{ARGUMENTS, type_file};
use crate::support::{Folder, Project, finish, seeds};

fn search(types: &str) -> Json {
    let project = Project::new(&format!("# bodyc.toml\n# types.toml\n{types}"));
    serde_json::from_str(&project.run(&ARGUMENTS).ok().out).unwrap()
}

/// The benchmark allows 15 million for 100 × 100 m. `CASES=39` searches a field of that size.
#[test]
fn a_field_of_boxes_takes_at_most_1500_body_ticks_for_each_square_metre() {
    let area = seeds(256).end as f64;
    // Naming a blocker does not cost in proportion to the area, so the marker that has one is left out.
    let answer = search(&type_file(area.sqrt(), 1).replace("marker.top", "# marker.top"));
    let reached =
        Vec::from_iter(answer["results"].as_array().unwrap().iter().map(|result| &result["reached"]));
    assert_eq!(reached, [true; 3]);
    let ticks = answer["work"]["body_ticks"].as_f64().unwrap();
    println!("{ticks} body-ticks for {area} square metres");
    assert!(ticks <= 1500.0 * area);
}

#[test]
fn types_that_move_alike_share_a_search_and_others_do_not() {
    let one = search(&type_file(7.0, 1));
    let many = search(&type_file(7.0, 1_000));
    assert_eq!((&many["work"], many["results"].as_array().unwrap().len()), (&one["work"], 4_000));
    assert_eq!(one["work"]["searches"], 1);
    // Nothing in this field hurts, so health makes no difference.
    for (difference, searches) in
        [("health = 5", 1), ("scale = 1.1", 2), ("max_slope = 20", 2), ("movement.sprint = true", 2)]
    {
        let types = format!("[body.other]\nextends = 'walker_0'\n{difference}\n{}", type_file(6.0, 1));
        assert_eq!(search(&types)["work"]["searches"], searches, "{difference}");
    }
}

#[test]
fn answers_and_witnesses_are_the_same_at_any_number_of_threads() {
    let folder = Folder::new(&format!("# bodyc.toml\n# types.toml\n{}", type_file(10.0, 1)));
    let [one, two, five] = ["1", "2", "5"].map(|threads| {
        let mut command = folder.command(&ARGUMENTS);
        let answer = finish(command.args(["--witnesses", "out"]).env("RAYON_NUM_THREADS", threads)).ok().out;
        (answer, ["a", "b", "c"].map(|marker| folder.read(&format!("out/walker_0-{marker}.scene.toml"))))
    });
    assert!(one == two && one == five);
}

/// `script` gives the command a terminal. The search takes far longer than the bar waits, and is ended once that is seen.
#[cfg(target_os = "linux")]
#[test]
fn a_long_search_shows_how_many_places_it_has_found() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = Folder::new(&format!("# bodyc.toml\n# types.toml\n{}", type_file(100.0, 1)));
    let bodyc = folder.command(&ARGUMENTS);
    let mut terminal = Command::new("script")
        .args([
            "--quiet",
            "--flush",
            "--command",
            &format!("exec \"$BODYC\" {}", ARGUMENTS.join(" ")),
            "/dev/null",
        ])
        .envs([("BODYC", bodyc.get_program()), ("TERM", "xterm".as_ref()), ("SHELL", "/bin/sh".as_ref())])
        .current_dir(bodyc.get_current_dir().unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let frames = BufReader::new(terminal.stdout.take().unwrap()).split(b'\r');
    let mut frames = frames.map(|frame| String::from_utf8_lossy(&frame.unwrap()).into_owned());
    let shown = frames.find(|frame| frame.contains("Searching") && frame.contains(" places"));
    terminal.kill().unwrap();
    terminal.wait().unwrap();
    assert!(shown.unwrap().contains("0 of 1"));
}
