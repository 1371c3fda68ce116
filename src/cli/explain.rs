//! `bodyc explain`: prints a diagnostic code's page, or where a type's values come from.

use super::arguments::Explain;
use super::command_context::Console;
use super::failure::{CommandResult, Failure};
use super::overwrite_guard::Inputs;
use super::packs;
use crate::compiler::{Compiler, DirtyFiles, Needs, Project};
use crate::diagnostic::{Code, plain_text, words};
use crate::explain::{Explanation, Subject, UnderStatuses, explain, explain_under_statuses};
use crate::resolve::Graph;

pub fn run(arguments: &Explain, console: &mut Console<'_>) -> CommandResult {
    let Some(asked) = arguments.subject.as_deref().map(str::trim) else {
        let output = console.output(&arguments.destination, Inputs::None)?;
        return console.write(&output, |out| {
            Code::ALL.iter().try_for_each(|code| writeln!(out, "{:20} {}", code.name(), code.summary()))
        });
    };
    let code = Code::named(&asked.to_lowercase());
    let print_page = |code: Code, inputs: Inputs<'_>, console: &mut Console<'_>| {
        let output = console.output(&arguments.destination, inputs)?;
        console.write(&output, |out| out.write_all(code.page().as_bytes()))
    };
    if let Some(code) = code.filter(|_| arguments.project.is_none() && arguments.status.is_empty()) {
        return print_page(code, Inputs::None, console);
    }

    let project = console.locate(arguments.project.as_deref())?;
    let layers = arguments.layers.only.clone();
    let cache = arguments.caching.cache();
    let mut compiler = compile(asked, arguments, Project { layers, cache, ..project }, console);
    let (name, field) =
        compiler.analysis().map_or((asked, ""), |analysis| Subject::split(asked, &analysis.graph));
    let subject = compiler.analysis().and_then(|analysis| Subject::named(name, &analysis.graph));
    let subject = match (subject, code) {
        (Some(subject), _) => subject,
        (None, Some(code)) => return print_page(code, Inputs::Project(&compiler), console),
        (None, None) => return Err(unknown(name, &compiler)),
    };

    let UnderStatuses { notes, explanations } = match &arguments.status[..] {
        [] => UnderStatuses { notes: Vec::new(), explanations: explain(subject, &compiler) },
        statuses => under_statuses(subject, statuses, &mut compiler, console)?,
    };
    // `diff` names an item of a list, as in `warheads[0].damage`. A list is explained whole.
    let field = field.split_once('[').map_or(field, |(list, _)| list);
    let standing = field.strip_prefix("stance.stand").filter(|_| !matches!(subject, Subject::Record(_)));
    let field = standing.map_or(field.to_owned(), |rest| format!("shape{rest}"));
    let wanted: Vec<&Explanation> =
        explanations.iter().filter(|explanation| explanation.is_at_or_under(&field)).collect();
    let output = console.output(&arguments.destination, Inputs::Project(&compiler))?;
    console.write(&output, |out| {
        notes.iter().try_for_each(|note| writeln!(out, "# {}", plain_text(note)))?;
        wanted.iter().try_for_each(|explanation| {
            write!(out, "{}{explanation}", if field.is_empty() { String::new() } else { format!("{name}.") })
        })
    })?;
    if compiler.has_errors() {
        console.show_diagnostics(&compiler);
        return Err(Failure::Invalid("the project has errors, so these values may be incomplete".to_owned()));
    }
    if wanted.is_empty() {
        let help = nearest_path(&field, &explanations)
            .map_or(format!("`bodyc explain {name}` lists its values"), |near| {
                format!("did you mean `{name}.{near}`?")
            });
        return Err(Failure::Invalid(format!("`{name}` has no `{field}`; {help}")));
    }
    Ok(())
}

/// Compiles as little of the project as the answer needs.
fn compile(asked: &str, arguments: &Explain, project: Project, console: &Console<'_>) -> Compiler {
    let needs = |graph: &Graph| match Subject::named(Subject::split(asked, graph).0, graph)? {
        Subject::Type(node, status) => Some(Needs::Type(node, status)),
        Subject::Status(_) | Subject::Record(_) => Some(Needs::Nothing),
        Subject::Level(_) => None,
    };
    // `--status` reads a whole pack, and `-o` must know every input so as not to replace one.
    let needs_everything = !arguments.status.is_empty() || arguments.destination.output.is_some();
    let mut compiler = Compiler::new(project);
    if needs_everything || !compiler.compile_only(console.files, &*console.progress(), needs) {
        console.update(&mut compiler, &DirtyFiles::default());
    }
    compiler
}

fn under_statuses(
    subject: Subject,
    statuses: &[String],
    compiler: &mut Compiler,
    console: &mut Console<'_>,
) -> Result<UnderStatuses, Failure> {
    let (Some(generation), Some(analysis)) = (packs::bake(compiler)?, compiler.analysis()) else {
        console.show_diagnostics(compiler);
        return Err(Failure::Invalid("`--status` needs a project with no errors".to_owned()));
    };
    let graph = &analysis.graph;
    let pack = generation.pack();
    let find = |written: &String| packs::status(pack, written).map(|status| status.id());
    let mut ids = statuses.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let not_a_body = || Failure::Invalid("`--status` is for a body type that is not abstract".to_owned());
    let Subject::Type(node, overriding) = subject else { return Err(not_a_body()) };
    ids.extend(overriding.map(|status| graph.status_names.node(status).definition.id));
    let worn = pack
        .wears(graph.types.node(node).definition.id, None, ids.iter().copied())
        .map_err(|_| not_a_body())?;
    explain_under_statuses(&worn, &ids, &pack, compiler).ok_or_else(not_a_body)
}

/// Finds the field whose whole path, or else whose ending, is closest to `field`: `hieght` gives `shape.height`.
fn nearest_path<'a>(field: &str, explanations: &'a [Explanation]) -> Option<&'a str> {
    let paths = || explanations.iter().map(|explanation| explanation.path.as_str());
    let ends = paths().flat_map(|path| path.match_indices('.').map(|(dot, _)| &path[dot + 1..]));
    words::nearest(field, paths()).or_else(|| {
        let end = format!(".{}", words::nearest(field, ends)?);
        paths().find(|path| path.ends_with(&end))
    })
}

fn unknown(name: &str, compiler: &Compiler) -> Failure {
    let graphs = compiler.analysis().map(|analysis| &analysis.graph);
    let types = graphs.iter().flat_map(|graph| &graph.types.nodes);
    let kit_models = types.filter(|node| node.definition.kit.as_deref() == Some(name));
    if let Some(model) = kit_models.map(|node| node.name()).min() {
        return Failure::Invalid(format!(
            "`{name}` is a kit; name one of its models, as in `bodyc explain {model}`"
        ));
    }
    let nodes = graphs.iter().flat_map(|graph| graph.types.nodes.iter().chain(&graph.status_names.nodes));
    let names = nodes.map(|node| node.name().as_str()).chain(Code::ALL.iter().map(|code| code.name()));
    let help = match words::nearest(name, names) {
        Some(near) => format!("did you mean `{near}`?"),
        None if compiler.has_errors() => {
            "name a project that passes `bodyc check` with `--project`".to_owned()
        }
        None => "`bodyc explain` lists the codes".to_owned(),
    };
    Failure::Invalid(format!(
        "`{name}` is no diagnostic code, and no type, status, record or level of this project; {help}"
    ))
}
