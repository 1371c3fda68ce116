//! Tests that need other programs. `.ci/run` installs those, and runs these with `--ignored`.

mod codegen;
mod editors;
mod pipelines;
mod tool;
