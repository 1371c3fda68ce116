//! Our document builders against the `toml` crate's, and against each other.

use fastrand::Rng;

use super::document::{Document, Node, ROOT, Raw};
use super::plain;
use super::statements::parse;
use crate::source::{Encoding, FileId, SourceFile};

fn as_toml(document: &Document<'_>, node: &Node<'_>) -> toml::Value {
    let children = document.children(node);
    match &node.raw {
        Raw::Bool(value) => (*value).into(),
        Raw::Number(value) => (*value).into(),
        Raw::Text(text) => text.as_ref().into(),
        Raw::BadEscape | Raw::Date => unreachable!("the pieces hold neither"),
        Raw::List(..) => toml::Value::Array(children.map(|it| as_toml(document, it)).collect()),
        Raw::Table(..) => {
            toml::Value::Table(children.map(|it| (it.key.text.to_string(), as_toml(document, it))).collect())
        }
    }
}

#[test]
fn random_documents_are_refused_or_read_as_toml_does() {
    let keys = ["a", "b", "a.a", "a.b", "b.a", "a.b.a", "'a'", "\"b\" . a"];
    let values = [
        "1.5",
        "true",
        "'x'",
        "{}",
        "[]",
        "{ a = 1.0, b.a = 2.0 }",
        "[\n[1.0],\n['a'], # c\n[true]\n]",
        "'''\n[a]\n'''",
        "[{ a.a = -0.5e1 }]",
    ];
    let junk = ["[", "]", "{", "=", ",", "\n", "\"", ".", " a"];
    let (mut agreed, mut refused) = (0, 0);
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..rng.u8(1..6) {
            let key = rng.choice(keys).unwrap();
            text += &match rng.u8(..6) {
                0 | 1 => format!("[{key}]\n"),
                2 => format!("[[{key}]]\n"),
                _ => format!("{key} = {}\n", rng.choice(values).unwrap()),
            };
        }
        if rng.u8(..4) == 0 {
            text.insert_str(rng.usize(..text.len()), rng.choice(junk).unwrap());
        }
        let file = SourceFile::new(FileId::default(), "", text.clone(), Encoding::Utf8);
        let ours = parse(&file);
        match text.parse::<toml::Table>().map(toml::Value::Table) {
            Ok(theirs) => {
                assert_eq!(ours.diagnostics, [], "{text}");
                assert_eq!(as_toml(&ours.document, ours.document.node(ROOT)), as_floats(theirs), "{text}");
                agreed += 1;
            }
            Err(error) => {
                assert!(!ours.diagnostics.is_empty(), "{text}\n{error}");
                refused += 1;
            }
        }
    }
    assert!(agreed > 1000 && refused > 1000, "{agreed} and {refused}");
}

fn as_floats(value: toml::Value) -> toml::Value {
    match value {
        toml::Value::Integer(number) => (number as f64).into(),
        toml::Value::Array(items) => toml::Value::Array(items.into_iter().map(as_floats).collect()),
        toml::Value::Table(table) => {
            toml::Value::Table(table.into_iter().map(|(key, it)| (key, as_floats(it))).collect())
        }
        other => other,
    }
}

#[test]
fn a_large_table_holds_each_key_once() {
    // So many keys that the index grows again and again.
    let count = 200_000;
    let text: String = (0..count).chain([count / 2]).map(|index| format!("k{index}=1\n")).collect();
    let file = SourceFile::new(FileId::default(), "", text, Encoding::Utf8);
    let parsed = parse(&file);
    assert_eq!(parsed.document.node(ROOT).child_count(), count);
    assert_eq!(parsed.diagnostics.len(), 1);
}

/// Every node with its places, in the order written.
fn outline(document: &Document<'_>, node: &Node<'_>) -> String {
    let children: String = document.children(node).map(|child| outline(document, child)).collect();
    format!("{node:?} [{children}]")
}

#[test]
fn whatever_is_read_as_plain_is_read_the_same_in_full() {
    let nested = |depth: usize| format!("deep = {}{}", "[".repeat(depth), "]".repeat(depth));
    let dotted = |depth: usize| format!("{}z = 1", "z.".repeat(depth));
    let extremes = [nested(31), nested(33), dotted(29), dotted(31), dotted(32)];
    let everyday = [
        "[body.a]",
        "[ body . 'é b' ] # c",
        "[[body.a.list]]",
        "[body]",
        "\t# é [x]",
        "",
        "a = -0",
        "b-2.\"c\" = 10.250",
        "1.5=0.1#c",
        "'' = ''",
        "c = [true, false,]",
        "d = [ # c\r\n [1, 2],\n\n \"x # y\" # c\n, {}\n]",
        "e = { a = 'x\"', b.c = [], b.d = 123456789012345678901 }",
        "f = {\n a = 1, # c\n}",
    ];
    let junk = Vec::from_iter("[]{}=,.#\"'\\ \t\r\n\0\u{7f}\u{85}\u{feff}é0_-+:eTx".chars());
    let (mut read, mut left) = (0, 0);
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = Vec::from_iter((0..rng.u8(1..5)).map(|_| rng.choice(everyday).unwrap()));
        lines.extend(extremes.get(rng.usize(..100)).map(String::as_str));
        let mut text = Vec::from_iter(lines.join(rng.choice(["\n", "\r\n"]).unwrap()).chars());
        for _ in 0..rng.u8(..3) {
            let at = rng.usize(..=text.len());
            let slip = rng.bool().then(|| *rng.choice(&junk).unwrap());
            text.splice(at..text.len().min(at + rng.usize(..2)), slip);
        }
        let file = SourceFile::new(FileId::default(), "", String::from_iter(text), Encoding::Utf8);
        let Some(quick) = plain::parse(&file) else {
            left += 1;
            continue;
        };
        let (full, text) = (parse(&file), &file.text);
        assert_eq!(full.diagnostics, [], "{text:?}");
        let [quick, full] = [quick, full.document].map(|it| outline(&it, it.node(ROOT)));
        assert_eq!(quick, full, "{text:?}");
        read += 1;
    }
    assert!(read > 5000 && left > 5000, "{read} and {left}");
}
