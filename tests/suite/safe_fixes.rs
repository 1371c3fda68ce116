//! No fix that `check --fix` applies may change a value.

use fastrand::Rng;
use serde_json::json;

use crate::support::{Project, seeds};

const SETTINGS: &str = "# bodyc.toml
field.loot = { type = 'int', list = true, optional = true }
field.weight = { type = 'float', optional = true }
field.range = { type = 'float', optional = true }
field.motto = { type = 'string', optional = true }
field.tags = { type = 'string', list = true, optional = true }";

const BODY: &str =
    "[body.a]\nshape = { kind = 'sphere', radius = 1 }\npart.p.kind = 'sphere'\npart.p.radius = 1\n";

/// Runs `--fix` on a body with one more `line`. Returns what the line became, and the run's exit code and messages.
fn fix(line: &str) -> (String, i32, String) {
    let project = Project::new(&format!("{BODY}{line}\n{SETTINGS}"));
    let run = project.run(&["check", "--fix"]);
    let text = String::from_utf8(project.files.bytes("types.toml").unwrap()).unwrap();
    (text.strip_prefix(BODY).unwrap().trim_end().to_owned(), run.code, run.err)
}

#[test]
fn an_ambiguous_line_is_left_alone_with_its_cause_and_a_suggestion() {
    for (line, cause, suggestion) in [
        (
            "data.loot = [1,000, 2,050]",
            "thousands comma",
            "`data.loot = [1000, 2050]` or `data.loot = [1.000, 2.050]`",
        ),
        ("data.loot = [1,500, 2,050]", "thousands comma", "[1500, 2050]"),
        ("data.loot = [\n  1,000,\n]", "thousands comma", "`1000,`"),
        ("data.loot = 1,5", "square brackets", "[1, 5]"),
        ("health = 1,050,000", "thousands commas", "= 1050000"),
        ("health = 1,050.5", "thousands commas", "= 1050.5"),
        ("health = 1.050.000", "thousands points", "= 1050000"),
        ("health = 1\u{a0}050", "spaces", "= 1050"),
        ("health = 050", "start with a zero", "= 50"),
        ("health = #100", "no value", "remove the key"),
        ("part.p.at = [0,05, 1]", "decimal comma", "[0.05, 1]"),
        ("part.p.at = [0,05,1]", "decimal comma", "[0,5,1]"),
        ("part.p.at = [1,5m, 2m]", "decimal comma", "[1.5m, 2m]"),
        ("part.p.at = [1,5, 2m]", "no unit", "[1,5, 2]"),
        ("physics.mass = 1,500kg", "thousands comma", "= 1500kg"),
        ("physics.mass = 1.500 kg", "no unit", "= 1500"),
        ("sight.range = 5M", "no unit", "= 5"),
        ("data.range = 5m", "no unit", "= 5"),
        ("multiply.shape.radius = 2m", "no unit", "= 2"),
        ("stance.crouch.speed = 3m/s", "no unit", "= 3"),
        ("[status.slow]\nspeed = 3m/s", "no unit", "= 3"),
        ("[body.a.data]\nrange = 5m", "no unit", "= 5"),
        ("multiply.health = 50%", "no `%`", "= 0.5`"),
        ("health = 50%", "no `%`", "= 50`"),
        ("data.motto = .45", "needs quotes", "\".45\""),
        ("data.motto = 007", "needs quotes", "\"007\""),
        ("data.motto = 1,5 times", "needs quotes", "\"1,5 times\""),
        ("data.motto = ‘the dogs’ # 1 fans’", "curly quotes", "\"the dogs\""),
        ("data.tags = [‘tar, ‘lava’]", "curly quotes", "\"tar, ‘lava\""),
        ("data.tags = [\n  café au lait,\n]", "needs quotes", "\"café au lait\""),
        ("blood = #add later", "colour", "\"#add\""),
    ] {
        let (fixed, code, messages) = fix(line);
        // A space that cannot be seen may become one that can.
        assert_eq!((fixed, code), (line.replace('\u{a0}', " "), 1), "{messages}");
        assert!(messages.contains(cause) && messages.contains(suggestion), "{line}\n{messages}");
    }
}

#[test]
fn a_line_with_one_reading_is_fixed() {
    for (line, expected) in [
        ("health = 1,05", "health = 1.05"),
        ("health = 1.050,5", "health = 1050.5"),
        ("data.weight = 0,500", "data.weight = 0.500"),
        ("data.weight = −.12345678901234567890", "data.weight = -0.12345678901234567890"),
        ("movement = { speed = 4,5 m/s, jump_speed = 7,5 }", "movement = { speed = 4.5, jump_speed = 7.5 }"),
        ("part.p.at = [1m,.5m, 2 m]", "part.p.at = [1,0.5, 2]"),
        ("part.p.at = [\n  1m,\n  .5,\n  2,\n]", "part.p.at = [\n  1,\n  0.5,\n  2,\n]"),
        ("[body.a.physics]\nmass = 80\u{a0}KG", "[body.a.physics]\nmass = 80"),
        ("data.motto = ‘Don’t’ # Bob’s", "data.motto = \"Don’t\" # Bob’s"),
        ("blood = #f00 # red", "blood = \"#f00\" # red"),
        ("[status.été]", "[status.\"été\"]"),
    ] {
        let (fixed, code, messages) = fix(line);
        assert_eq!((fixed.as_str(), code), (expected, 0), "{messages}");
    }
}

#[test]
fn a_range_in_a_scene_has_the_unit_of_its_field() {
    for (line, expected) in [
        ("speed = { max = 5m/s }", "speed = { max = 5 }"),
        ("at.y.max = 5m", "at.y.max = 5"),
        ("speed = { max = 5m }", "speed = { max = 5m }"),
        ("health.max = 5m", "health.max = 5m"),
    ] {
        let scene = |line: &str| format!("ticks = 1\nbody.b.type = 'a'\n[[expect]]\nbody = 'b'\n{line}\n");
        let project = Project::new(&format!("{BODY}# a.scene.toml\n{}", scene(line)));
        project.run(&["check", "--fix"]);
        assert_eq!(String::from_utf8(project.files.bytes("a.scene.toml").unwrap()).unwrap(), scene(expected));
    }
}

/// A random number, and one of the ways in which a person types it.
fn typed_number(rng: &mut Rng, is_whole: bool, unit: &str) -> (f64, String) {
    let group = |rng: &mut Rng| format!("{:03}", rng.choice([0, 5, 50, 500, 125]).unwrap());
    let mut groups = vec![rng.choice([0, 1, 2, 12, 250]).unwrap().to_string()];
    if groups[0] != "0" {
        groups.extend((0..rng.choice([0, 0, 1, 2]).unwrap()).map(|_| group(rng)));
    }
    let fraction = if is_whole { "" } else { rng.choice(["", "5", "05", "25", "050", "750"]).unwrap() };
    let value = format!("{}.{fraction}0", groups.concat()).parse().unwrap();

    let styles = [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\u{202f}", ","), ("'", ".")];
    let (separator, point) = rng.choice(styles).unwrap();
    // With nothing after it, `1.500` is valid TOML for 1.5, whatever the writer meant.
    let separator = if separator == "." && fraction.is_empty() && unit.is_empty() { "" } else { separator };
    let mut text = groups.join(separator);
    if !fraction.is_empty() {
        if text == "0" && point == "." && rng.bool() {
            text.clear();
        }
        text = [&text, point, fraction].concat();
    }
    (value, text + unit)
}

/// A random value, its key, and one of the ways in which a person types it.
fn typed_value(rng: &mut Rng) -> (&'static str, serde_json::Value, String) {
    let list =
        |rng: &mut Rng, items: Vec<String>| format!("[{}]", items.join(rng.choice([", ", ","]).unwrap()));
    let text = |rng: &mut Rng| {
        let pieces =
            ["run", " ", "Bob’s", "dogs’", "“", "”", ", ", " # 1", "1,5", ".5", "é", "\u{a0}", "=", "\\n"];
        let text: String = (0..rng.usize(1..4)).map(|_| rng.choice(pieces).unwrap()).collect();
        let (opening, closing) = rng.choice([("“", "”"), ("‘", "’"), ("„", "“"), ("«", "»")]).unwrap();
        (json!(text), [opening, &text, closing].concat())
    };
    match rng.u8(..6) {
        0 | 1 => {
            let fields = [("health", ""), ("data.weight", ""), ("sight.range", "m"), ("physics.mass", " kg")];
            let (key, unit) = rng.choice(fields).unwrap();
            let (value, typed) = typed_number(rng, false, unit);
            (key, json!(value), typed)
        }
        2 => {
            let (values, typed): (Vec<f64>, _) =
                (0..rng.usize(1..4)).map(|_| typed_number(rng, true, "")).unzip();
            ("data.loot", json!(values), list(rng, typed))
        }
        3 => {
            // A list that is one number short must not be made whole by splitting a number.
            let unit = rng.choice(["", "m"]).unwrap();
            let (values, typed): (Vec<f64>, _) =
                (0..rng.usize(2..4)).map(|_| typed_number(rng, false, unit)).unzip();
            ("part.p.at", json!(values), list(rng, typed))
        }
        4 => {
            let (value, typed) = text(rng);
            ("data.motto", value, typed)
        }
        _ => {
            let (values, typed): (Vec<_>, _) = (0..2).map(|_| text(rng)).unzip();
            ("data.tags", json!(values), list(rng, typed))
        }
    }
}

fn as_json(value: &toml::Value) -> serde_json::Value {
    match value {
        toml::Value::Integer(number) => json!(*number as f64),
        toml::Value::Float(number) => json!(number),
        toml::Value::String(text) => json!(text),
        toml::Value::Array(items) => items.iter().map(as_json).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_fixed_line_holds_the_value_that_its_writer_meant() {
    let (mut mended, mut left) = (0, 0);
    for seed in seeds(1200) {
        let (key, meant, typed) = typed_value(&mut Rng::with_seed(seed));
        let (fixed, ..) = fix(&format!("{key} = {typed}"));
        let fixed = fixed.strip_prefix(&format!("{key} = ")).unwrap();
        if fixed == typed {
            left += 1;
        } else if let Ok(table) = format!("value = {fixed}").parse::<toml::Table>() {
            assert_eq!(as_json(&table["value"]), meant, "seed {seed}: `{key} = {typed}` became `{fixed}`");
            mended += 1;
        } else {
            // The line still has an error. Whoever mends it needs every digit that was typed.
            let mut kept = fixed.chars();
            let has_every_digit =
                typed.chars().filter(char::is_ascii_digit).all(|digit| kept.any(|it| it == digit));
            assert!(has_every_digit, "seed {seed}: `{key} = {typed}` became `{fixed}`");
        }
    }
    assert!(mended > 200 && left > 200, "{mended} and {left}");
}

/// Bodies and a status that spell the same parts, stances and parents in different ways.
fn respelt_project(rng: &mut Rng) -> String {
    let spell = |rng: &mut Rng, word: &str| match rng.u8(..3) {
        0 => word.to_uppercase(),
        _ => word.to_owned(),
    };
    let writes = |rng: &mut Rng| {
        let mut lines = Vec::new();
        if rng.bool() {
            lines.push(format!(
                "part.{} = {{ kind = '{}', radius = '0.25' }}",
                spell(rng, "head"),
                spell(rng, "sphere")
            ));
        }
        if rng.bool() {
            lines.push(format!("stance.{}.{} = 0.5", spell(rng, "curl"), spell(rng, "radius")));
        }
        lines
    };
    let mut text =
        "[body.base]\nshape = { kind = 'sphere', radius = 1 }\nrenamed_from = ['old']\n".to_owned();
    for index in 0..4 {
        let mut parents: Vec<String> =
            (0..index).filter(|_| rng.bool()).map(|parent| format!("b{parent}")).collect();
        if parents.is_empty() {
            parents.push(rng.choice(["base", "old"]).unwrap().to_owned());
        }
        let parents: Vec<String> = parents.iter().map(|parent| spell(rng, parent)).collect();
        text += &format!("[body.b{index}]\nextends = {parents:?}\n{}\n", writes(rng).join("\n"));
    }
    text + "[status.odd.override]\nhealth = 5\n" + &writes(rng).join("\n")
}

#[test]
fn fixing_a_project_that_builds_leaves_its_pack_the_same() {
    let mut fixed = 0;
    for seed in seeds(150) {
        let text = respelt_project(&mut Rng::with_seed(seed));
        let project = Project::new(&text);
        let Some(before) = project.session().pack() else { continue };
        fixed += usize::from(project.run(&["check", "--fix"]).ok().err.contains("Made "));
        assert!(project.pack() == before, "seed {seed}:\n{text}");
    }
    assert!(fixed > 75, "{fixed}");
}
