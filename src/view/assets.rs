//! The page's files, which are built into the binary.

macro_rules! page_files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// Every file that can be asked for. None is read from a disk.
pub const PAGE: &[(&str, &str)] = page_files![
    "base.css",
    "camera.js",
    "catalogue.js",
    "choices.js",
    "controls.js",
    "dom.js",
    "film.js",
    "gallery.js",
    "icon.svg",
    "index.html",
    "inspector.css",
    "inspector.js",
    "labels.js",
    "legend.js",
    "lineup.js",
    "list.css",
    "list.js",
    "main.js",
    "marks.js",
    "math.js",
    "palette.js",
    "picker.js",
    "playtest.js",
    "problems.css",
    "problems.js",
    "project.js",
    "protocol.js",
    "readout.js",
    "renderer.js",
    "scenes.css",
    "shaders.js",
    "stage.js",
    "theatre.js",
    "theme.js",
    "timeline.js",
    "values.js",
    "viewport.css",
    "viewport.js",
    "words.js",
];

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
