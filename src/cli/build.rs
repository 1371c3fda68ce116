//! `bodyc build`: checks a project and writes its pack, and a depfile if one is asked for.

use std::path::Path;
use std::time::Instant;

use super::arguments::Build;
use super::command_context::Console;
use super::depfile;
use super::failure::{CommandResult, Failure};
use super::output::{Output, require_distinct};
use super::overwrite_guard::Inputs;
use super::summary::{baked_line, time_and_warnings};
use crate::compiler::Compiler;
use crate::diagnostic::words;

pub fn run(arguments: &Build, console: &mut Console<'_>) -> CommandResult {
    let start = Instant::now();
    // A mistake in the arguments is reported before the work of compiling.
    Outputs::new(arguments, Inputs::None, console)?;
    let mut compiler = console.compile_once(console.project(&arguments.content)?);
    let outcome = bake(arguments, &mut compiler, console).map(|size| {
        let output = format!("{} ({})", arguments.output.display(), words::bytes(size));
        console.print_status(baked_line(&compiler, output, &time_and_warnings(&compiler, start)));
    });
    console.discard(compiler);
    outcome
}

struct Outputs {
    pack: Output,
    depfile: Option<Output>,
    report: Option<Output>,
}

impl Outputs {
    fn new(arguments: &Build, inputs: Inputs<'_>, console: &Console<'_>) -> Result<Outputs, Failure> {
        let output = |path: &Path| Output::new(path, inputs, console.files);
        let pack = output(&arguments.output)?;
        let depfile = arguments.depfile.as_deref().map(output).transpose()?;
        let report =
            console.report_output(arguments.report.as_deref(), arguments.reporting.format, inputs)?;
        let all = [("pack", Some(&pack)), ("depfile", depfile.as_ref()), ("diagnostics", report.as_ref())];
        require_distinct(&all, console.files)?;
        Ok(Outputs { pack, depfile, report })
    }
}

/// Returns the size of the pack.
fn bake(arguments: &Build, compiler: &mut Compiler, console: &mut Console<'_>) -> Result<usize, Failure> {
    compiler.free_tables();
    console.return_free_memory();
    let pack = compiler.bake();
    let outputs = Outputs::new(arguments, Inputs::Project(compiler), console)?;
    console.report_and_check(compiler, &arguments.reporting, outputs.report.as_ref(), "Build")?;
    let pack = pack.ok_or(Failure::Reported)?;
    // The pack is written last, so that it is the newest thing in its folder.
    if let Some(output) = &outputs.depfile {
        let rule = depfile::rule(&arguments.output, compiler);
        for name in &rule.inexpressible {
            console.print_status(format_args!(
                "warning: a depfile cannot name `{name}`, so the pack will always be rebuilt"
            ));
        }
        console.write(output, |out| out.write_all(rule.text.as_bytes()))?;
    }
    console.write(&outputs.pack, |out| out.write_all(&pack))?;
    Ok(pack.len())
}
