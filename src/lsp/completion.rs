//! Completes keys, keywords, names, stances, nodes, bones, clips and paths.

use std::collections::BTreeMap;
use std::ops::Range;

use gen_lsp_types::{self as lsp, CompletionItemKind as ItemKind};

use super::level_names;
use super::project_view::ProjectView;
use super::protocol;
use super::scanner::{self, TomlWord};
use super::scene_symbols;
use super::semantics::{self, FieldContext, KeyContext};
use super::workspace::Workspace;
use crate::compiler::{is_scene_file, spelt_on_disk};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{key as as_key, quoted};
use crate::language::{Class, KIT, KIT_DOC, Kind, Language, Role, key, name};
use crate::mesh::{base_name, read_rig_names};
use crate::parse::short_name;
use crate::resolve::{Graph, MergedEntry, Namespace, Node, merge, model_request};
use crate::source::{FileKind, Files, SourceFile, path};

/// With more candidates than this, the editor is told to ask again as the user types.
const MAX_ITEMS: usize = 500;

/// One thing that could be typed at the cursor.
struct Candidate {
    kind: ItemKind,
    /// A few words that the editor shows beside the label.
    detail: String,
    doc: String,
}

/// Candidates by label.
type Candidates = BTreeMap<String, Candidate>;

pub fn complete(workspace: &mut Workspace<'_>, params: &lsp::CompletionParams) -> lsp::CompletionResponse {
    let nothing = lsp::CompletionResponse::CompletionItemList(Vec::new());
    let lsp::TextDocumentPositionParams { text_document, position } = &params.text_document_position_params;
    let Some((view, file)) = workspace.document(text_document) else { return nothing };
    let offset = protocol::offset(file, *position);
    let Some(word) = scanner::word_at(&file.text, offset) else { return nothing };
    let (replaced, closing_quote) = replaced_range(&word, &file.text, offset);
    let typed = file.text[replaced.start.min(offset)..offset].to_lowercase();
    let range = protocol::range(file, replaced);
    let mut found = candidates(view, file, &word);

    // A half-typed line is a syntax error, so the parser skips the rest of its table. The rest may hold the
    // `extends` or `mesh` that the answer depends on, so the file is compiled briefly without the line.
    let is_error_in_file = |diagnostic: &Diagnostic| {
        diagnostic.is_error() && diagnostic.span().is_some_and(|span| span.file == file.id)
    };
    let has_errors = !is_scene_file(&file.path) && view.compiler.diagnostics().iter().any(is_error_in_file);
    if has_errors && !word.is_in_header {
        let path = view.on_disk(&file.path);
        let line = file.line(file.position(offset as u32).line);
        let without_line = [&file.text[..line.start], &file.text[line.end..]].concat();
        if let Some(original) = workspace.files.set_text(&path, without_line) {
            workspace.update_without_publishing();
            if let Some((view, file)) = workspace.document(text_document) {
                found.extend(candidates(view, file, &word));
            }
            workspace.files.set_text(&path, original);
        }
    }

    let is_incomplete = found.len() > MAX_ITEMS;
    let likely =
        found.into_iter().filter(|(label, _)| !is_incomplete || label.to_lowercase().contains(&typed));
    let items = likely.take(MAX_ITEMS).map(|(label, Candidate { kind, detail, doc })| {
        let is_boolean =
            kind == ItemKind::Value && ["true", "false"].contains(&label.as_str()) && detail.is_empty();
        let new_text = match () {
            () if word.is_quoted => label.clone() + closing_quote,
            () if word.is_key => as_key(&label),
            () if is_boolean => label.clone(),
            () => quoted(&label),
        };
        lsp::CompletionItem {
            label,
            kind: Some(kind),
            detail: Some(detail),
            documentation: Some(doc.into()),
            text_edit: Some(lsp::TextEdit { range, new_text }.into()),
            ..Default::default()
        }
    });
    lsp::CompletionList { is_incomplete, items: items.collect(), ..Default::default() }.into()
}

/// The bytes that a completion replaces, and the quote that must follow it if the string is still open.
fn replaced_range(word: &TomlWord, text: &str, offset: usize) -> (Range<usize>, &'static str) {
    let Range { start, end } = word.range;
    let quote = if text[start..end].starts_with('"') { "\"" } else { "'" };
    match word.is_quoted {
        true if end - start > 1 && text[..end].ends_with(quote) => (start + 1..end - 1, ""),
        true => (start + 1..offset.max(start + 1), quote),
        false => (start..end, ""),
    }
}

fn candidates(view: ProjectView<'_>, file: &SourceFile, word: &TomlWord) -> Candidates {
    let mut candidates = Candidates::new();
    let mut add = |label: &str, kind: ItemKind, detail: &str, doc: &str| {
        candidates
            .insert(label.to_owned(), Candidate { kind, detail: detail.to_owned(), doc: doc.to_owned() });
    };
    for (table, thing) in level_names::candidates(view, file, word) {
        add(&thing.key, ItemKind::Value, table.name, "");
    }
    match (semantics::key_context(view, file, &word.path), word.is_key) {
        (Some(KeyContext::Top { is_patch }), true) => {
            for class in Class::BUILT_IN {
                add(class.name(), ItemKind::Keyword, "", class.doc());
            }
            for kind in view.compiler.language().iter().flat_map(|language| &language.declared.records) {
                add(&kind.name, ItemKind::Keyword, "record", "");
            }
            if !is_patch {
                add(KIT, ItemKind::Keyword, "", KIT_DOC);
                add(
                    "patch",
                    ItemKind::Keyword,
                    "",
                    "Changes to a type, status, record or level of an earlier layer.",
                );
            }
        }
        (Some(KeyContext::Names { class, is_patch: true }), true) => {
            let nodes = view
                .graph()
                .into_iter()
                .flat_map(|graph| &semantics::namespace(graph, class == Class::Status).nodes);
            for node in nodes.filter(|node| node.definition.class == class) {
                add(short_name(node.name()), ItemKind::Class, class.name(), "");
            }
        }
        (Some(KeyContext::Field(context)), is_key) => {
            let expected = if is_key { context.kind.single() } else { context.kind.single().short_form() };
            match (expected, is_key) {
                (table @ (Kind::Table(_) | Kind::Either { .. }), true) => {
                    for field in table.offered() {
                        add(&field.name, ItemKind::Property, &field.kind.describe(), &field.doc);
                    }
                }
                (Kind::Keyword(keywords), false) => {
                    for keyword in keywords.iter().filter(|keyword| !keyword.is_refused) {
                        add(&keyword.text, ItemKind::Keyword, "", &keyword.doc);
                    }
                    let takes_declared_names = context.field.is_some_and(|field| field.takes_declared_names);
                    if let Some(Language { declared, .. }) =
                        view.compiler.language().filter(|_| takes_declared_names)
                    {
                        for (tables, detail) in [(&declared.structs, "struct"), (&declared.records, "record")]
                        {
                            tables.iter().for_each(|table| add(&table.name, ItemKind::Struct, detail, ""));
                        }
                    }
                }
                (Kind::Bool, false) => {
                    add("true", ItemKind::Value, "", "");
                    add("false", ItemKind::Value, "", "");
                }
                (Kind::Text(Role::Path), false) => {
                    for path in file_paths(view, file, &word.text, &context) {
                        add(&path, ItemKind::File, "", "");
                    }
                }
                (point, false) if point.takes_marker() => {
                    for (name, detail) in scene_symbols::names(Role::Marker, view, file) {
                        add(&name, ItemKind::Value, detail, "");
                    }
                }
                // A level's things take the same names as a scene's.
                (Kind::Text(role), false)
                    if is_scene_file(&file.path)
                        || (context.is_in_level() && context.value_path.len() > 1) =>
                {
                    for (name, detail) in scene_symbols::names(*role, view, file) {
                        add(&name, ItemKind::Value, detail, "");
                    }
                }
                (Kind::Named { .. }, true) if is_scene_file(&file.path) => {}
                (Kind::Named { keys: role, .. }, true) | (Kind::Text(role), false) => {
                    for (name, kind, detail) in
                        view.graph().into_iter().flat_map(|graph| names(*role, &context, graph, view))
                    {
                        add(&name, kind, detail, "");
                    }
                }
                _ => {}
            }
        }
        _ => {}
    }
    candidates
}

fn names(
    role: Role,
    context: &FieldContext<'_>,
    graph: &Graph,
    view: ProjectView<'_>,
) -> Vec<(String, ItemKind, &'static str)> {
    let own = context.owner_symbol(graph).filter(|owner| !owner.is_status).map(|owner| owner.node);
    let field = context.value_path.first().map_or("", String::as_str);
    let record_kind = context.record_kind();
    let fits = |index: u32, node: &Node| match (role, field, context.owner.as_ref()) {
        _ if node.definition.class.record_kind() != record_kind => false,
        _ if (node.definition.class == Class::Level) != context.names_a_level() => false,
        (Role::Baked(target), ..) => {
            let of = target.family.and_then(|family| graph.declared.families[family as usize].0.value.text());
            let family = of.and_then(|of| graph.find(record_kind, of));
            !node.is_abstract && family.is_none_or(|family| graph.order(index).contains(&family))
        }
        (_, "extends", Some((class, _))) => {
            own.is_none_or(|own| !graph.order(index).contains(&own))
                && (*class != Class::Model || node.definition.class == Class::Model)
        }
        (_, "wear", _) => !node.is_abstract && node.definition.class == Class::Body,
        _ => true,
    };
    let defined = |among: &Namespace| {
        let nodes = (0..)
            .zip(&among.nodes)
            .filter(|&(index, node)| node.definition.class == Class::Status || fits(index, node));
        nodes
            .map(|(_, node)| {
                (short_name(node.name()).to_owned(), ItemKind::Class, node.definition.class.name())
            })
            .collect()
    };
    // A type can unset only what its ancestors wrote.
    let order =
        own.map_or(&[][..], |own| if role == Role::Field { graph.ancestors(own) } else { graph.order(own) });
    let steps: Vec<_> = graph.steps_of(order).collect();
    let class = own.map_or(Class::Model, |own| graph.types.node(own).definition.class);
    let root =
        merge(&steps, if class.has_full_names() { class } else { Class::Body }, graph, &mut Vec::new());
    let assets = view.compiler.analysis().map(|analysis| &analysis.assets);
    let request = assets.and_then(|assets| model_request(&root, class, assets));
    let model = assets.zip(request.as_ref()).and_then(|(assets, request)| assets.model(request));
    let (found, detail): (Vec<String>, _) = match role {
        Role::Type | Role::Baked(_) => return defined(&graph.types),
        Role::Name if context.is_family() => return defined(&graph.types),
        Role::Status => return defined(&graph.status_names),
        Role::Node | Role::NodePattern => {
            let names = model.into_iter().flat_map(|model| match role {
                Role::Node => model.colliders.iter().map(|collider| collider.name.clone()).collect(),
                _ => model.node_names.clone(),
            });
            (names.collect(), "node")
        }
        // The compiler has read these only if the type already names one, so they come from the file.
        Role::Bone | Role::Clip => {
            let on_disk = |path: &str| {
                view.on_disk(&spelt_on_disk(&view.compiler.project().root, path, FileKind::File, view.files))
            };
            let file = request.and_then(|request| view.files.open(&on_disk(&request.path)).ok());
            let names = file.and_then(|mut file| read_rig_names(&mut file).ok()).unwrap_or_default();
            if role == Role::Bone { (names.bones, "bone") } else { (names.clips, "clip") }
        }
        Role::Stance => {
            let written = graph
                .types
                .nodes
                .iter()
                .flat_map(Node::definitions)
                .filter_map(|definition| definition.table.get(key::STANCE));
            let theirs = written
                .flat_map(|stances| stances.value.entries())
                .filter(|stance| stance.id != key::DOUBT.id)
                .map(|stance| stance.key.to_string());
            (theirs.chain(["crouch", "swim"].map(str::to_owned)).collect(), "stance")
        }
        Role::Liquid => (role.known_words().iter().map(|&word| word.to_owned()).collect(), "liquid"),
        Role::Field => (dotted_paths(&root, ""), "inherited"),
        Role::Name if field == key::PART.name => {
            let nodes = model.iter().flat_map(|model| &model.colliders).map(|node| base_name(&node.name));
            let written = root.named(key::PART).map(MergedEntry::key);
            (written.chain(nodes.filter(|node| name::is_legal(node))).map(str::to_owned).collect(), "part")
        }
        Role::Name if context.declaration(&graph.declared).is_some() => (keys_in_use(context, graph), "key"),
        _ => (Vec::new(), ""),
    };
    found.into_iter().map(|name| (name, ItemKind::Value, detail)).collect()
}

/// The keys that any type or record writes in the map at the cursor.
fn keys_in_use(context: &FieldContext<'_>, graph: &Graph) -> Vec<String> {
    let ids = Vec::from_iter(context.value_path.iter().map(|key| name::fold_id(key)));
    let maps = graph
        .types
        .nodes
        .iter()
        .flat_map(Node::definitions)
        .filter_map(|definition| definition.table.at(&ids));
    let entries = maps.flat_map(|map| map.value.entries()).filter(|entry| entry.id != key::DOUBT.id);
    entries.map(|entry| entry.key.to_string()).collect()
}

fn dotted_paths(table: &MergedEntry<'_>, prefix: &str) -> Vec<String> {
    let values = table.children().iter().filter(|child| {
        child.entry.id != key::DOUBT.id && !(prefix.is_empty() && Language::is_directive(child.entry.id))
    });
    values
        .flat_map(|merged| {
            [
                vec![format!("{prefix}{}", merged.key())],
                dotted_paths(merged, &format!("{prefix}{}.", merged.key())),
            ]
            .concat()
        })
        .collect()
}

/// The entries of the folder that has been typed so far.
fn file_paths(
    view: ProjectView<'_>,
    file: &SourceFile,
    typed: &str,
    context: &FieldContext<'_>,
) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let listed = view
        .files
        .list(&view.on_disk(&view.written_path(file, folder, FileKind::Folder)))
        .unwrap_or_default();
    let is_mesh = context.field.is_some_and(|field| [key::MESH.id, key::MESHES.id].contains(&field.id));
    let entry = |name: &str, kind| match kind {
        _ if name.starts_with('.') => None,
        FileKind::Folder => Some(format!("{folder}{name}/")),
        _ => (!is_mesh || path::has_suffix(name, ".glb") || path::has_suffix(name, ".gltf"))
            .then(|| format!("{folder}{name}")),
    };
    listed.iter().filter_map(|listed| entry(&name::normal(listed.name.to_str()?), listed.kind)).collect()
}
