//! The `bodyc` command: parses the arguments, runs one subcommand, and returns an exit code.

// One module for each command.
mod build;
mod check;
mod codegen;
mod diff;
mod explain;
mod init;
mod inspect;
mod reach;
mod schema;
mod sheet;
mod sim;
mod test;
mod view;
mod watch;

// Code that the commands share.
mod arguments;
mod command_context;
mod depfile;
mod failure;
mod fixes;
mod huge_pages;
mod output;
mod overwrite_guard;
mod packs;
mod paths;
mod progress_bar;
mod reach_report;
mod rebuild;
mod scene_score;
mod summary;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use self::command_context::Console;
use self::failure::{CommandResult, Failure};
use self::overwrite_guard::Inputs;
use crate::source::{Disk, Files};

/// Runs a command line on the real disk and standard streams, and returns its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    match Arguments::try_parse_from(arguments.into_iter().map(Into::into)) {
        Ok(arguments) => {
            let out = &mut io::BufWriter::new(io::stdout());
            let styled = &mut anstream::stderr();
            // Without colour nothing prints an escape code, so the text need not be searched for them.
            let is_plain = styled.current_choice() == anstream::ColorChoice::Never;
            let err: &mut dyn Write = if is_plain { &mut io::stderr() } else { styled };
            Console::for_process(&Disk, out, err).finish(|console| dispatch(arguments.command, console))
        }
        Err(error) => {
            let _ = error.print();
            error.exit_code() as u8
        }
    }
}

/// Runs a command line on any file system, with no terminal.
pub fn run_on(files: &dyn Files, arguments: &[&str], out: &mut dyn Write, err: &mut dyn Write) -> u8 {
    Console::new(files, out, err).finish(|console| {
        let parsed = Arguments::try_parse_from(["bodyc"].iter().chain(arguments));
        dispatch(parsed.map_err(|error| Failure::Usage(error.to_string()))?.command, console)
    })
}

fn dispatch(command: Command, console: &mut Console<'_>) -> CommandResult {
    match command {
        Command::Init(arguments) => init::run(&arguments, console),
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Build(arguments) => build::run(&arguments, console),
        Command::Inspect(arguments) => inspect::run(&arguments, console),
        Command::Explain(arguments) => explain::run(&arguments, console),
        Command::Schema(arguments) => schema::run(&arguments, console),
        Command::Watch(arguments) => watch::run(&arguments, console),
        Command::View(arguments) => view::run(&arguments, console),
        Command::Lsp(lsp) => crate::lsp::serve(console.files, lsp.watching.poll).map_err(Failure::Invalid),
        Command::Sim(arguments) => sim::run(&arguments, console),
        Command::Test(arguments) => test::run(&arguments, console),
        Command::Reach(arguments) => reach::run(&arguments, console),
        Command::Diff(arguments) => diff::run(&arguments, console),
        Command::Sheet(command) => sheet::run(&command, console),
        Command::Codegen(arguments) => codegen::run(&arguments, console),
        Command::Completions(arguments) => {
            // clap panics when a write fails, so it is given a buffer and not the pipe.
            let mut script = Vec::new();
            clap_complete::generate(arguments.shell, &mut Arguments::command(), "bodyc", &mut script);
            let output = console.output(&arguments.destination, Inputs::None)?;
            console.write(&output, |out| out.write_all(&script))
        }
    }
}
