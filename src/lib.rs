//! The bodyc compiler: it checks a game's body types and collision models, and bakes them into a pack.
//!
//! Most projects use the `bodyc` command. A game reads the pack with the `bodyc-runtime` crate.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod bake;
mod check;
mod cli;
mod compiler;
mod describe;
mod diagnostic;
mod explain;
#[doc(hidden)]
pub mod internal;
mod language;
mod mesh;
mod parse;
mod resolve;
mod source;
