//! URIs and positions as the protocol has them: lines from 0, and columns in UTF-16 code units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_server::ErrorCode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::source::SourceFile;

pub type Answer = Result<Json, Refusal>;

pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    pub fn lacking(parameter: &str) -> Refusal {
        Refusal(ErrorCode::InvalidParams, format!("the request has no usable `{parameter}`"))
    }
}

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn path_of(uri: &Json) -> Option<PathBuf> {
    let rest = uri.as_str()?.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8().ok()?;
    Some(match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].into(),
        [b'/', ..] => path.as_ref().into(),
        _ => format!("//{path}").into(),
    })
}

pub fn uri_of(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let text = utf8_percent_encode(&text, ESCAPED).to_string();
    match text.strip_prefix("//") {
        Some(on_a_server) => format!("file://{on_a_server}"),
        None => format!("file:///{}", text.trim_start_matches('/')),
    }
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset(file: &SourceFile, position: &Json) -> Option<usize> {
    let (line, column) = (position["line"].as_u64()?, position["character"].as_u64()?);
    let line = file.line(usize::try_from(line.min(u32::MAX.into())).ok()? + 1);
    let mut units = 0;
    let reached = file.text[line.clone()].char_indices().find(|(_, character)| {
        units += character.len_utf16() as u64;
        units > column
    });
    Some(reached.map_or(line.end, |(at, _)| line.start + at))
}

pub fn range(file: &SourceFile, bytes: Range<usize>) -> Json {
    let position = |offset: usize| {
        let line = file.position(offset as u32).line;
        let before = file.text.get(file.line(line).start..offset).unwrap_or_default();
        json!({ "line": line - 1, "character": before.encode_utf16().count() })
    };
    json!({ "start": position(bytes.start), "end": position(bytes.end) })
}
