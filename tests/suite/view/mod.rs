//! The server behind `bodyc view`. `tests/browser` drives the page itself.

mod scenes;
mod server;
mod types;
