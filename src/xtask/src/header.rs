//! Makes `bodyc.h` from the source of the C interface, with cbindgen.

use std::fs;

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, Style};

use crate::declarations;
use crate::repository::Repository;

pub const HEADER: &str = "runtime/capi/include/bodyc.h";
const SOURCE_FOLDER: &str = "runtime/capi/src";

/// The source files, in the order of the header. Each file's first comment becomes the heading of its functions.
const SOURCES: &str = "boundary/fault values shape convex library \
    pack/mod pack/types pack/bodies pack/parts pack/bones pack/statuses pack/records pack/levels pack/fields host/table \
    sim/mod sim/level sim/loaded_levels sim/things sim/bodies sim/bones sim/combat \
    sim/body_state sim/solids sim/volumes sim/pieces sim/queries sim/events sim/record sim/checkpoints sim/saves";

/// Each wrapper type of `boundary`, with the pointer or enum that it is in C.
const WRAPPERS: [(&str, &str); 6] = [
    ("Handle<", "*mut "),
    ("Choice<", ""),
    ("In<", "*const "),
    ("Items<", "*const "),
    ("Out<", "*mut "),
    ("List<", "*mut "),
];

fn config() -> Config {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        no_includes: true,
        usize_is_size_t: true,
        line_length: 110,
        documentation_style: DocumentationStyle::C99,
        tab_width: 4,
        ..Config::default()
    };
    config.export.prefix = Some("Bodyc".to_owned());
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config
}

/// Only what C can see: the public items at the top level, which `rustfmt` leaves unindented.
fn exported(source: &str) -> String {
    let source = source.replace("\n\n ", "\n ");
    let is_public =
        |item: &&str| item.lines().any(|line| line.starts_with("pub ") && !line.contains("Result"));
    let mut text = Vec::from_iter(source.split("\n\n").filter(is_public)).join("\n");
    for (wrapper, spelling) in WRAPPERS {
        while let Some(start) = text.find(wrapper) {
            text.remove(start + text[start..].find('>').unwrap());
            text.replace_range(start..start + wrapper.len(), spelling);
        }
    }
    text
}

/// cbindgen gives an enum a type that differs between C, C23 and C++. Here it is always the integer.
fn with_plain_enums(text: &str) -> String {
    let mut is_skipping = false;
    let mut plain = String::new();
    for line in text.lines() {
        if line.starts_with("#if") || line.starts_with("#else") || line.starts_with("#endif") {
            is_skipping = line.starts_with("#if");
        } else if line.starts_with("enum ") {
            plain += "enum";
        } else if !is_skipping {
            plain += &format!("{line}\n");
        }
    }
    plain
}

pub fn generate(repository: &mut Repository) {
    let header = header_text(repository);
    let all_source = repository.read_all(SOURCE_FOLDER, |path| path.ends_with(".rs"));
    let exports = all_source.matches("\npub extern \"C\" fn ").count();
    assert_eq!(declarations::parse(&header).functions.len(), exports, "a file is missing from `SOURCES`");
    repository.set(HEADER, header);
}

fn header_text(repository: &Repository) -> String {
    let read = |name| repository.read(&format!("{SOURCE_FOLDER}/{name}.rs"));
    let sources = Vec::from_iter(SOURCES.split_whitespace().map(read));
    let joined = tempfile::Builder::new().suffix(".rs").tempfile().unwrap();
    fs::write(&joined, Vec::from_iter(sources.iter().map(|source| exported(source))).join("\n")).unwrap();
    let mut bytes = Vec::new();
    Builder::new().with_config(config()).with_src(&joined).generate().unwrap().write(&mut bytes);

    let text = with_plain_enums(str::from_utf8(&bytes).unwrap()).replace("#define Bodyc", "#define BODYC_");
    let mut blocks = Vec::from_iter(text.trim().split("\n\n").map(str::to_owned));
    for source in &sources {
        if let Some((first, _)) =
            source.split_once("\npub extern \"C\" fn ").and_then(|(_, rest)| rest.split_once('('))
        {
            let index = blocks.iter().position(|block| block.contains(&format!("{first}("))).unwrap();
            blocks.insert(
                index,
                format!("// == {}", source.lines().next().unwrap().trim_start_matches("//! ")),
            );
        }
    }
    include_str!("frame.h").replace("// DECLARATIONS", &blocks.join("\n\n"))
}
