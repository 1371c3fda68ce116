//! Each public function, enum variant and struct field of the runtime and the simulation is used by the C interface, or is
//! listed in `runtime/capi/rust-only.txt`. C# needs no such test: its generator fails if a C function has no method.
//!
//! A use is found by name, so a new method can pass by sharing its name with one that the C interface already calls.

use std::collections::BTreeSet;

use syn::{ImplItem, Item, Type, UseTree, Visibility};

use crate::repository::{Repository, paths_below};

const RUST_ONLY: &str = "runtime/capi/rust-only.txt";

enum Public {
    Function,
    Variant,
    Field,
}

/// The names that a crate's `lib.rs` exports.
fn exported_names(lib: &syn::File) -> BTreeSet<String> {
    fn add_leaves(tree: &UseTree, names: &mut BTreeSet<String>) {
        match tree {
            UseTree::Path(path) => add_leaves(&path.tree, names),
            UseTree::Group(group) => group.items.iter().for_each(|item| add_leaves(item, names)),
            UseTree::Name(name) => _ = names.insert(name.ident.to_string()),
            UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each item under its own name"),
        }
    }
    let mut names = BTreeSet::new();
    for item in &lib.items {
        if let Item::Use(export) = item
            && is_public(&export.vis)
            && !is_hidden(&export.attrs)
        {
            add_leaves(&export.tree, &mut names);
        }
    }
    names
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_hidden(attributes: &[syn::Attribute]) -> bool {
    let says_hidden = |list: &syn::MetaList| list.path.is_ident("doc") && list.tokens.to_string() == "hidden";
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(says_hidden))
}

/// Each public item of a crate, with the name of its type. A free function has an empty one.
fn public_items(repository: &Repository, source_folder: &str) -> Vec<(Public, String, String)> {
    let parse = |path: &str| syn::parse_file(&repository.read(path)).unwrap();
    let exported = exported_names(&parse(&format!("{source_folder}/lib.rs")));
    let mut found = Vec::new();
    let mut add = |kind, owner: &syn::Ident, name: &syn::Ident| {
        if exported.contains(&owner.to_string()) {
            let owner = if owner == name { String::new() } else { owner.to_string() };
            found.push((kind, owner, name.to_string()));
        }
    };
    let files = paths_below(source_folder).into_iter().filter(|path| path.ends_with(".rs"));
    for item in files.flat_map(|path| parse(&path).items) {
        match item {
            Item::Fn(function) if is_public(&function.vis) => {
                add(Public::Function, &function.sig.ident, &function.sig.ident);
            }
            Item::Enum(definition) if is_public(&definition.vis) => {
                for variant in &definition.variants {
                    add(Public::Variant, &definition.ident, &variant.ident);
                    for name in variant.fields.iter().filter_map(|field| field.ident.as_ref()) {
                        add(Public::Field, &definition.ident, name);
                    }
                }
            }
            Item::Struct(definition) if is_public(&definition.vis) => {
                let fields = definition.fields.iter().filter(|field| is_public(&field.vis));
                for name in fields.filter_map(|field| field.ident.as_ref()) {
                    add(Public::Field, &definition.ident, name);
                }
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let Type::Path(owner) = &*block.self_ty else { continue };
                for member in &block.items {
                    if let ImplItem::Fn(method) = member
                        && is_public(&method.vis)
                        && !is_hidden(&method.attrs)
                    {
                        add(Public::Function, &owner.path.segments.last().unwrap().ident, &method.sig.ident);
                    }
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether `text` has `wanted` as a whole word or path.
fn mentions(text: &str, wanted: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(wanted).any(|(at, _)| {
        let starts_word = !wanted.starts_with(is_in_name) || !text[..at].ends_with(is_in_name);
        starts_word && !text[at + wanted.len()..].starts_with(is_in_name)
    })
}

fn is_used(c_source: &str, kind: &Public, owner: &str, name: &str) -> bool {
    match kind {
        Public::Function => {
            c_source.contains(&format!(".{name}(")) || mentions(c_source, &format!("{owner}::{name}"))
        }
        // Where the C interface has an enum of the same name, only the path with the crate means the Rust one.
        Public::Variant
            if mentions(c_source, &format!("enum {owner}"))
                || mentions(c_source, &format!("struct {owner}")) =>
        {
            ["sim", "runtime"].iter().any(|krate| c_source.contains(&format!("{krate}::{owner}::{name}")))
        }
        Public::Variant => mentions(c_source, &format!("{owner}::{name}")),
        Public::Field => mentions(c_source, name),
    }
}

#[test]
fn every_public_item_reaches_c_or_is_listed_as_rust_only() {
    let repository = Repository::default();
    let c_source = repository.read_all("runtime/capi/src", |path| path.ends_with(".rs"));
    let c_source =
        Vec::from_iter(c_source.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
    let items = ["runtime/src", "runtime/sim/src"].map(|folder| public_items(&repository, folder));
    assert!(items.iter().all(|of_crate| of_crate.len() > 50), "the crates' items were not found");

    let list = repository.read(RUST_ONLY);
    let listed = BTreeSet::from_iter(
        list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace),
    );
    let mut unneeded = listed.clone();
    let mut missing = BTreeSet::new();
    for (kind, owner, name) in items.iter().flatten() {
        let path = if owner.is_empty() { name.clone() } else { format!("{owner}::{name}") };
        unneeded.remove(path.as_str());
        if !is_used(&c_source, kind, owner, name) && !listed.contains(path.as_str()) {
            missing.insert(path);
        }
    }
    assert!(
        missing.is_empty(),
        "give these to C in runtime/capi/src, or list them in {RUST_ONLY}: {missing:#?}"
    );
    assert!(unneeded.is_empty(), "{RUST_ONLY} lists what is not public: {unneeded:#?}");
}
