//! The page's files, which are built into the binary.

macro_rules! page_files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// The name and text of every file that the server serves. None is read from disk at run time.
pub const PAGE: &[(&str, &str)] = page_files![
    "base.css",
    "camera.js",
    "catalogue.js",
    "dom.js",
    "format.js",
    "gizmos.js",
    "icon.svg",
    "index.html",
    "inspector.css",
    "inspector.js",
    "labels.js",
    "legend.js",
    "lineup.js",
    "main.js",
    "math.js",
    "name-list.css",
    "name-list.js",
    "name-picker.js",
    "palette.js",
    "playtest-controls.js",
    "playtest.js",
    "problems.css",
    "problems.js",
    "project.js",
    "protocol.js",
    "reach-panel.js",
    "readout.js",
    "renderer.js",
    "replay.js",
    "scene-meshes.js",
    "scene-results.js",
    "scene-view.js",
    "scenes.css",
    "selection.js",
    "shaders.js",
    "theme.js",
    "timeline.js",
    "type-view.js",
    "values.js",
    "verdict-list.js",
    "viewport.css",
    "viewport.js",
];

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
