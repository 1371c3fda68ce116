//! One cause gives one diagnostic, where it was written. The snapshots hold source and output together.

use bodyc::internal::Format;

use crate::support::{HUMAN, Project};

macro_rules! rendered {
    ($($name:ident: $source:expr,)*) => {$(
        #[test]
        fn $name() {
            let source: &str = &$source.replace("HUMAN", &format!("# human.toml{HUMAN}"));
            let rendered = Project::new(source).session().diagnostics(Format::Human);
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(stringify!($name), format!("{}\n{}\n{rendered}", source.trim(), "-".repeat(40)));
            });
        }
    )*};
}

rendered! {
    shapeless_art: r#"
[model.arch]
mesh = "arch.glb"

[model.gate]
mesh = "gate.glb"

[model.wide_gate]
extends = "gate"

[model.steps]
mesh = "steps.glb"
"#,
    loose_collision: r#"
[model.arch]
mesh = "arch.glb"
collision = { kind = "hulls", max_hulls = 1 }

[model.gate]
mesh = "gate.glb"
collision = { kind = "hulls", except = ["gate_dor"] }
"#,
    shapeless_body: r#"
# ghosts.toml
[body.ghost]
extends = ["spirit", "undead"]

[body.ghost_king]
extends = "ghost"
# undead.toml
[body.spirit]
abstract = true
extends = "human"
unset = ["shape", "part"]

[body.undead]
abstract = true
HUMAN"#,
    shapeless_model: "[model.barrel]\nmesh = \"lowercase.glb\"\n\n[model.optimised]\nmesh = \"crate.pack-default.glb\"",
    shapeless_body_with_a_mesh: "[body.dummy]\nmesh = \"bones.glb\"",
    bad_value_in_a_parent: format!(
        "[body.guard]\nextends = \"human\"\nhealth = -5\n{}HUMAN",
        (1..=6).map(|index| format!("[body.guard{index}]\nextends = \"guard\"\n")).collect::<String>()
    ),
    sizes_that_clash_across_files: "[body.ogre]\nextends = \"human\"\nshape.radius = 0.6\n\n[body.ogre_chief]\nextends = \"ogre\"\nHUMAN",
    override_that_breaks_one_victim: r#"
[body.soldier]
extends = "human"

[body.imp]
extends = "human"
stance.crouch.height = 0.9
# statuses.toml
[status.bloated]
override.shape.radius = 0.5
HUMAN"#,
    cycle: "[body.a]\nextends = \"b\"\n[body.heir]\nextends = \"a\"\n# more.toml\n[body.b]\nextends = \"c\"\n[body.c]\nextends = \"a\"",
    slips: r#"
[body.a]
shape = { kind = "capsule", height = 1,8, radius = 0,4 }
[body.b]
extends = “human”
[body.c]
shape.height = 180 cm
[body.d]
shape = { kind = "sphere", radius = 1 }
shape.turn = "yaw"
[body.e]
shape = { kind = "sphere", radius = 1
health = 3
[body.f]
extends = human
[body.g]
blood = #ff0000
[body.h]
health: 3
[body.i]
<<<<<<< HEAD
health = 1
=======
health = 2
>>>>>>> tuning
[body.鳥居]
[body.j]
part.p.at = [0, 1,65, 0]
part.p.kind = "spere"
shape = "capsule"
"#,
    misplaced_keys: "[body.a]\nextends = \"human\"\nheight = 2\nparent = \"x\"\nmovement.jumpSpeed = 3\n[body.a.shape]\nhealth = 3\n[bdy.b]\n[model.c]\nshape = { kind = \"sphere\", radius = 1, turn = \"yaw\" }\nHUMAN",
    checks_that_know_bodies: r#"
[body.child]
extends = "human"
shape.height = 1.0
step_height = 1.2

[body.tall]
extends = "human"
shape.height = 180

[body.stout]
extends = "human"
part.torso.height = 2.2
HUMAN"#,
    lost_arithmetic: "[body.elite]\nabstract = true\nmultiply.health = 2\n[body.soldier]\nextends = \"human\"\nhealth = 80\n[body.guard]\nextends = [\"elite\", \"soldier\"]\nHUMAN",
    awkward_lines: format!("[body.a]\n\tshape = {{ kind = \"\\u001b[31m\", radius = 1 }} # é\n[body.b]\nswims_in = [{}3]\n[body.c", "\"é\", ".repeat(40)),
}

/// Each case is added to a valid `soldier` that has a descendant, and must give exactly these codes.
#[test]
fn one_cause_gives_one_diagnostic() {
    for (text, expected) in [
        ("[body.x]\nshap = { kind = 'sphere', radius = 1 }", "unknown-key"),
        ("[body.x]\ncollider = { kind = 'sphere', radius = 1 }", "unknown-key"),
        ("[body.x]\nextend = 'human'", "unknown-key"),
        ("[body.x]\nshape = { knd = 'sphere', radius = 1 }", "unknown-key"),
        ("[body.x]\nshape = { kind = 'capsule', tall = 2, radius = 1 }", "unknown-key"),
        ("[bodies.x]\nextends = 'human'", "unknown-key"),
        ("[body.x]\nextends = 'nobody'\n[body.y]\nextends = 'nobody'\nunset = ['part.tail']", "unknown-type"),
        ("[body.x]\nextends = 3", "wrong-type"),
        ("[body.x]\nshape = 'capsule'", "wrong-type"),
        ("[[body.x]]\nextends = 'human'", "wrong-type"),
        ("[body.x]\nextends = 'human'\nmovement.air_jumps = 1.5", "wrong-type"),
        ("[body.x]\nextends = 'human'\nshape.radius = -1", "out-of-range"),
        ("[body.x]\nextends = 'human'\nscale = 3e38", "out-of-range"),
        ("[body.x]\nextends = 'human'\nshape.radius = 2", "bad-shape"),
        ("[body.x]\nshape = { kind = 'sphere', radius = 1, height = 2 }", "bad-shape"),
        ("[body.x]\nshape = { kind = 'box', width = 1 }", "bad-shape"),
        ("[body.x]\nstance.stand = { kind = 'sphere', radius = 1 }", "bad-shape"),
        ("[body.x]\nextends = 'human'\nstance.swim.height = 1", "bad-shape"),
        (
            "[body.x]\nextends = 'human'\nmesh = 'bones.glb'\npart.arm = { node = 'arm.L_COL', radius = 1 }",
            "bad-shape",
        ),
        ("[body.x]\nshape = { kind = 'ramp', width = 1, height = 1, depth = 1 }", "wrong-tier"),
        (
            "[model.m]\nshape = { kind = 'ramp', width = 1, height = 1, depth = 1 }\n[body.x]\nextends = 'm'",
            "wrong-tier",
        ),
        (
            "[model.m]\nshape = { kind = 'sphere', radius = 1, at = [0, 0, 0] }\n[body.x]\nextends = 'm'",
            "wrong-tier",
        ),
        ("[model.m]\nabstract = true\nstops = ['debris']\n[body.x]\nextends = ['human', 'm']", "wrong-tier"),
        ("[body.x]\nextends = 'human'\npart.head.stops = ['bodies']", "wrong-tier"),
        ("[body.x]\nextends = 'human'\nstops = ['blasts']", "wrong-tier"),
        ("[model.x]\nextends = 'human'", "wrong-tier"),
        ("[model.x]\nmesh = 'crate.glb'\n[status.s]\nwear = 'x'", "wrong-tier"),
        ("[model.x]\nmesh = 'gone.glb'\npart.p.node = 'A_COL'", "missing-file"),
        ("[model.x]\nmesh = '/crate.glb'", "missing-file"),
        ("[model.x]\nmesh = 'bad_missing_bin.gltf'", "missing-file"),
        ("[model.x]\nmesh = 'bad_glb_truncated.glb'\n[model.y]\nmesh = 'bad_glb_truncated.glb'", "bad-model"),
        ("[model.x]\nmesh = 'concave_l.glb'\n[model.y]\nmesh = 'concave_l.glb'", "concave-collider"),
        ("[model.x]\nmesh = 'centimetres.glb'", "implausible-size"),
        ("[body.x]\nshape = { kind = 'box', fit = 'A_COL' }", "missing-field"),
        ("[body.x]\nmesh = 'crate.glb'\nshape = { kind = 'box', fit = 'Crate' }", "unknown-node"),
        (
            "[model.x]\nmesh = 'crate.glb'\npart.a.node = 'Crate_COL'\npart.b.node = 'Crate_COL'",
            "conflicting-fields",
        ),
        ("[model.x]\nmesh = 'crate.glb'\npart.a = { node = 'Crate_COL', enabled = false }", "shapeless-type"),
        ("[body.x]\nextends = 'human'\n[status.s]\noverride.unset = ['shape']", "shapeless-type"),
        ("[body.x]\nextends = 'x'", "inheritance-cycle"),
        ("[body.x]\nextends = 'human'\n[body.x]\nhealth = 1", "duplicate-type"),
        ("[body.x]\nextends = 'human'\n# other.toml\n[model.X]", "duplicate-type"),
        ("[body.x]\nextends = 'human'\n[body.'é']\nextends = 'x'\n[body.'e\u{301}']", "duplicate-type"),
        ("[body.x]\nextends = 'human'\npart.A.solid = false\npart.a.solid = false", "duplicate-type"),
        (
            "[body.x]\nextends = 'human'\nstance = { gMPflVXtwGDXbIhP73TX = {}, LtHf1prlU1bCeYZEdqWf = {} }",
            "id-collision",
        ),
        ("[body.x]\nextends = 'human'\nunset = ['health']", "bad-unset"),
        ("[body.x]\nextends = 'human'\nunset = ['helth']", "bad-unset"),
        ("[body.x]\nextends = 'human'\nmultiply.blood = 2", "bad-arithmetic"),
        ("[body.x]\nextends = 'human'\nmultiply.part.tail.damage = 2", "bad-arithmetic"),
        ("[body.x]\nhealth 3\nextends = 'human'", "syntax"),
        ("[body.x\nextends = 'human'", "syntax"),
        ("body.x]\nextends = 'human'", "syntax"),
        ("[body.x]\nextends = ['human'\nhealth = 1\nbreath = 2", "syntax"),
        ("[body.x]\nextends = \"human\nhealth = 1", "syntax"),
        ("[body.x]\nextends = 'human'\nhealth = 1\nhealth = 2", "syntax"),
        ("[body]\ny.health = 1,5\nx.extends = 'human'", "syntax"),
        ("<<<<<<< a\n[body.x]\nextends = 'human'\n=======\n[body.x]\nextends = 'human'\n>>>>>>> b", "syntax"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1", "syntax"),
    ] {
        let heir = if text.contains("[model.x]") { "model" } else { "body" };
        let project = Project::with_human(&format!(
            "{text}\n# heirs.toml\n[{heir}.heir]\nextends = 'x'\n[body.soldier]\nextends = 'human'"
        ));
        assert_eq!(project.codes(), [expected], "{text}\n{}", project.session().diagnostics(Format::Human));
    }
}

#[test]
fn a_fault_hides_no_other() {
    let project = Project::with_human(
        "[body.a]\nhealth = 'much'\nhelth = 1\n\
         [body.b]\nbreath = -1\nshape height\n\
         [body.c]\nextends = 'human'\nshape.radius = 2\nunset = ['part.tail']\nmesh = 'gone.glb'",
    );
    let expected = [
        "shapeless-type",
        "wrong-type",
        "unknown-key",
        "out-of-range",
        "syntax",
        "bad-shape",
        "bad-unset",
        "missing-file",
    ];
    assert_eq!(project.codes(), expected);
}

#[test]
fn the_line_suggested_for_a_shapeless_type_fixes_it() {
    for text in [
        "[body.it]\nhealth = 1",
        "[model.it]",
        "[body.it]\nmesh = 'crate.glb'",
        "[body.it]\nextends = 'human'\nunset = ['shape']",
    ] {
        let help = Project::with_human(text).diagnostics()[0]["help"].as_str().unwrap().to_owned();
        assert_eq!(
            Project::with_human(&format!("{text}\n{}", help.lines().last().unwrap())).codes(),
            [""; 0],
            "{text}"
        );
    }
}

#[test]
fn warnings_have_levels_for_a_project_and_for_a_type() {
    let counter = "[model.counter]\nmesh = 'concave_l.glb'\n";
    let giant = "[body.giant]\nextends = 'human'\nScale = 20\n";
    let levels = |text: &str| -> Vec<String> {
        Project::with_human(text)
            .diagnostics()
            .iter()
            .map(|diagnostic| format!("{} {}", diagnostic["severity"], diagnostic["code"]).replace('"', ""))
            .collect()
    };
    assert_eq!(
        levels(&format!("{counter}allow = ['concave-collider']\n[model.heir]\nextends = 'counter'")),
        [""; 0]
    );
    assert_eq!(
        levels(&format!("{counter}allow = ['concave-collider']\n[model.other]\nmesh = 'concave_l.glb'")),
        ["warning concave-collider"]
    );
    assert_eq!(levels(&format!("{giant}allow = ['implausible-size', 'spelling']")), [""; 0]);
    assert_eq!(levels(&format!("{giant}allow = ['spelling', 'bad-shape']"))[1], "error wrong-type");
    let lints =
        "# bodyc.toml\nlints = { concave-collider = 'error', implausible-size = 'allow', spelling = 'warn' }";
    assert_eq!(levels(&format!("{counter}{giant}{lints}")), ["error concave-collider", "warning spelling"]);
    assert_eq!(
        levels(&format!("{counter}# bodyc.toml\nlints.syntax = 'allow'")),
        ["error unknown-key", "warning concave-collider"]
    );
    // A node that is only measured, or is switched off, gets no warning for being concave.
    assert_eq!(
        levels("[body.it]\nmesh = 'concave_l.glb'\nshape = { kind = 'box', fit = 'Counter_COL' }"),
        [""; 0]
    );
    assert_eq!(levels("[model.it]\nmesh = 'centimetres.glb'\nscale = 0.01"), [""; 0]);
}

#[test]
fn a_part_is_buried_only_when_it_is_wholly_inside() {
    let ball = |radius: f64, at: [f64; 3]| format!("kind = 'sphere', radius = {radius}, at = {at:?}");
    let rod = "kind = 'capsule', height = 2, radius = 0.2, at = [0, 1, 0]";
    let cube = "kind = 'box', width = 1, height = 1, depth = 1, at = [0, 1, 0]";
    let drum = "kind = 'cylinder', height = 1, radius = 0.5, at = [0, 1, 0]";
    for (outer, inner, is_buried) in [
        // A cube's corners are √3/2 = 0.866 from its centre, and a drum's rim √2/2 = 0.707.
        (ball(0.87, [0.0, 1.0, 0.0]), cube.to_owned(), true),
        (ball(0.86, [0.0, 1.0, 0.0]), cube.to_owned(), false),
        (ball(0.71, [0.0, 1.0, 0.0]), drum.to_owned(), true),
        (ball(0.70, [0.0, 1.0, 0.0]), drum.to_owned(), false),
        (drum.to_owned(), ball(0.1, [0.28, 1.0, 0.28]), true),
        (drum.to_owned(), ball(0.1, [0.29, 1.0, 0.29]), false),
        (format!("{rod}, rotation = [0, 0, -45]"), ball(0.1, [0.5, 1.5, 0.0]), true),
        (format!("{rod}, rotation = [0, 0, 45]"), ball(0.1, [0.5, 1.5, 0.0]), false),
        (format!("{cube}, stops = ['sight']"), ball(0.1, [0.0, 1.0, 0.0]), false),
        (cube.to_owned(), format!("{}, solid = false", ball(0.1, [0.0, 1.0, 0.0])), false),
        (cube.to_owned(), cube.to_owned(), true),
    ] {
        let text = format!(
            "[body.it]\nshape = {{ kind = 'sphere', radius = 1 }}\npart.outer = {{ {outer} }}\npart.inner = {{ {inner} }}"
        );
        assert_eq!(Project::new(&text).codes(), ["buried-part"][..usize::from(is_buried)], "{text}");
    }
    let in_a_hull = |y: f64| {
        Project::new(&format!(
            "[model.it]\nmesh = 'crate.glb'\npart.core = {{ {}, damage = 5 }}",
            ball(0.2, [0.0, y, 0.0])
        ))
        .codes()
    };
    assert_eq!([in_a_hull(0.79), in_a_hull(0.81)], [vec!["buried-part"], vec![]]);
}

#[test]
fn different_faults_in_descendants_are_not_merged() {
    let heir = |name: &str, size: &str| {
        format!("[body.{name}]\nextends = 'k'\nshape = {{ width = 1, {size} = 1 }}\n")
    };
    let text = [
        "[body.k]\nabstract = true\nshape.kind = 'box'\n".to_owned(),
        heir("a", "height"),
        heir("b", "depth"),
        heir("c", "depth"),
    ]
    .concat();
    let output: Vec<String> = Project::new(&text)
        .diagnostics()
        .iter()
        .map(|diagnostic| format!("{} {}", diagnostic["message"], diagnostic["notes"]))
        .collect();
    assert_eq!(
        output,
        [
            r#""the shape of `a` has no `depth`" []"#,
            r#""the shape of `b` has no `height`" ["the same goes for 1 other type: `c`"]"#
        ]
    );
}

#[test]
fn a_missing_or_spaced_number_is_not_called_a_string() {
    for (line, message) in
        [("health =", "this key has no value"), ("health = 10 000", "a number cannot have spaces in it")]
    {
        let diagnostics = Project::new(&format!("[body.a]\n{line}\n[\"body\".b]")).diagnostics();
        assert_eq!([&diagnostics[0]["message"], &diagnostics[1]["code"]], [message, "shapeless-type"]);
    }
}

#[test]
fn a_stance_that_is_written_outside_stance_is_given_its_path() {
    for (text, path) in [
        ("[body.a]\nextends = 'human'\ncrouch.height = 1", "stance.crouch"),
        ("[status.s]\noverride.swim = { height = 1 }", "stance.swim"),
    ] {
        let diagnostics = Project::with_human(text).diagnostics();
        assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
        assert_eq!(diagnostics[0]["help"], format!("did you mean `{path}`?"));
    }
}
