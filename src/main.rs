//! The `bodyc` command.

fn main() -> std::process::ExitCode {
    bodyc::internal::run(std::env::args_os()).into()
}
