//! End-to-end tests, in one binary so that they link once.

mod commands;
mod diagnostics;
mod diff;
mod external;
mod formats;
mod generated;
mod incremental;
mod inheritance;
mod language;
mod limits;
mod lsp;
mod naive;
mod own_content;
mod pack;
mod pages;
mod pipeline;
mod reload;
mod reproducible;
mod rungs;
mod saved_forms;
mod scene_files;
mod scenes;
mod support;
mod view;
mod watch;
mod world;
