//! `bodyc codegen`.

use bodyc_runtime::Pack;

use super::arguments::{Codegen, Reporting};
use super::console::{Console, Failure, Outcome};
use crate::codegen::generate;
use crate::compiler::Suspects;
use crate::diagnostic::Format;

pub fn run(arguments: &Codegen, console: &mut Console<'_>) -> Outcome {
    let mut compiler =
        console.compiler(arguments.content.path.as_deref(), arguments.content.layers.as_ref())?;
    console.update(&mut compiler, &Suspects::default());
    let bytes = compiler.bake().unwrap_or_default();
    console.judge(&compiler, &Reporting { format: Format::Human, deny_warnings: false }, "Codegen")?;
    let pack = Pack::open(&bytes).map_err(|error| Failure::Wrong(error.to_string()))?;
    let code = generate(arguments.lang, &pack, compiler.own_fields());
    let Some(path) = &arguments.output else {
        return console.print(|out| out.write_all(code.as_bytes()));
    };
    // Most edits change no name, and must not make the game compile again.
    if console.files.read_all(path, code.len() as u64).is_ok_and(|old| old == code.as_bytes()) {
        return Ok(());
    }
    console.check_not_an_input(&compiler, path)?;
    console.write(path, code.as_bytes())
}
