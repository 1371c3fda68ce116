//! Files in the repository that are made from the code. `UPDATE=1` rewrites them.

use bodyc::internal::{Disk, codes_page, reference_page, run_on, scene_page};

use crate::support::{Project, repository};

#[track_caller]
fn check(path: &str, text: &str) {
    let path = repository().join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(stored == text, "{} is stale: run `UPDATE=1 cargo test generated`", path.display());
}

#[test]
fn schemas_are_current() {
    let bare = Project::new("# nothing");
    check("schema/types.schema.json", &bare.run(&["schema"]).ok().out);
    check("schema/settings.schema.json", &bare.run(&["schema", "--settings"]).ok().out);
    check("schema/scene.schema.json", &bare.run(&["schema", "--scene"]).ok().out);
}

#[test]
fn reference_pages_are_current() {
    check("docs/fields.md", &reference_page());
    check("docs/scene-keys.md", &scene_page());
    check("docs/codes/README.md", &codes_page());
}

#[test]
fn the_shipped_content_checks_with_no_warning() {
    let (content, mut out, mut err) = (repository().join("content"), Vec::new(), Vec::new());
    for layers in ["base,frost", "base"] {
        let code = run_on(
            &Disk,
            &["check", content.to_str().unwrap(), "--deny-warnings", "--layers", layers],
            &mut out,
            &mut err,
        );
        assert_eq!(code, 0, "{}", String::from_utf8_lossy(&err));
    }
}
