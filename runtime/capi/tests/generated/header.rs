//! Runs cbindgen, with the boundary's wrappers spelled as the pointers and enums that they stand for.

use std::fs;

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, Style};

use crate::at;

/// In the order of the header. Each one's first comment heads its functions.
const SOURCES: &str = "boundary/fault values shape convex library \
    pack/mod pack/types pack/bodies pack/parts pack/statuses pack/fields host/table \
    sim/mod sim/level sim/things sim/bodies sim/combat \
    sim/states sim/solids sim/pieces sim/queries sim/events sim/record";

const WRAPPERS: [(&str, &str); 6] = [
    ("Handle<", "*mut "),
    ("Choice<", ""),
    ("In<", "*const "),
    ("Items<", "*const "),
    ("Out<", "*mut "),
    ("List<", "*mut "),
];

fn config() -> Config {
    let mut config = Config::default();
    (config.language, config.style) = (Language::C, Style::Type);
    (config.no_includes, config.usize_is_size_t, config.line_length) = (true, true, 110);
    (config.documentation_style, config.tab_width) = (DocumentationStyle::C99, 4);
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

pub fn generate() -> String {
    let read = |name| fs::read_to_string(at(format!("src/{name}.rs"))).unwrap();
    let sources = Vec::from_iter(SOURCES.split_whitespace().map(read));
    let joined = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bodyc_exports.rs");
    fs::write(&joined, Vec::from_iter(sources.iter().map(|source| exported(source))).join("\n")).unwrap();
    let mut bytes = Vec::new();
    Builder::new().with_config(config()).with_src(joined).generate().unwrap().write(&mut bytes);

    let text = with_plain_enums(str::from_utf8(&bytes).unwrap()).replace("#define Bodyc", "#define BODYC_");
    let mut blocks = Vec::from_iter(text.trim().split("\n\n").map(str::to_owned));
    for source in &sources {
        if let Some((first, _)) =
            source.split_once("\npub extern \"C\" fn ").and_then(|it| it.1.split_once('('))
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
