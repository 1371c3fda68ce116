//! `bodyc reach`, and `[[reach]]` in scenes.

#[path = "../../bench/box_field.rs"]
mod box_field;
mod closed_forms;
mod command;
mod rooms;
mod scenes;
mod untried;
mod work;
