//! The entries of a glTF document, parsed as they are asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::json_index::{Entry, JsonIndex, OptionalTables, Table};
use super::json_scanner::{JsonScanner, StringSpan};
use super::{container, extensions};
use crate::mesh::Stream;
use crate::mesh::errors::{Result, bad_model, damaged, one_line};
use crate::mesh::limits::{self, Budget};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    asset: Option<Asset>,
    scene: Option<serde_json::Value>,
    extensions_used: Option<BTreeSet<String>>,
    extensions_required: Option<BTreeSet<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: serde_json::Value,
    min_version: Option<String>,
}

pub(in crate::mesh) struct Document {
    /// Where a `.glb` keeps its first buffer.
    pub binary_chunk: Option<Range<u64>>,
    pub default_scene: Option<u32>,
    /// Counts every byte that is read or unpacked for this document.
    pub data_bytes: Budget,
    /// Whether an optimiser may have changed nodes' transforms, to make up for storing positions as integers.
    pub is_quantized: bool,
    json: JsonIndex,
    physics: Vec<String>,
    /// Required extensions that we do not know.
    unknown: Vec<String>,
    /// The entries that use one of the `unknown` extensions, each with that extension's index.
    blocked: BTreeMap<Entry, usize>,
}

impl Document {
    pub fn read(file: &mut dyn Stream, keeps: OptionalTables) -> Result<Self> {
        let container = container::locate(file)?;
        let json = JsonIndex::scan(JsonScanner::new(file, container.json)?, keeps)?;
        let header: Header = parse(&json.header, || "the file's header".to_owned())?;
        check_version(header.asset)?;
        if let Some(key) = &json.non_list_table {
            return Err(damaged(format!("the file's `{key}` is not a list")));
        }
        let default_scene = header.scene.map(serde_json::from_value).transpose();
        let default_scene = default_scene.map_err(|_| damaged("the file's default scene is not a number"))?;

        let required = header.extensions_required.unwrap_or_default();
        let used = header.extensions_used.unwrap_or_default();
        let is_quantized = used.contains("KHR_mesh_quantization");
        let physics = used.union(&required).filter(|name| extensions::is_physics(name)).cloned().collect();
        let unknown: Vec<_> = required.into_iter().filter(|name| extensions::is_unfamiliar(name)).collect();
        let mut blocked = BTreeMap::new();
        for (index, name) in unknown.iter().enumerate() {
            blocked.extend(json.extension_users.get(name).into_iter().flatten().map(|&entry| (entry, index)));
        }
        let data_bytes = Budget::new(limits::DATA_BYTES);
        Ok(Self {
            binary_chunk: container.binary,
            default_scene,
            data_bytes,
            is_quantized,
            json,
            physics,
            unknown,
            blocked,
        })
    }

    pub fn count(&self, table: Table) -> u32 {
        self.json.tables.get(&table).map_or(0, |entries| entries.len() as u32)
    }

    /// Parses an entry that a collider's shape depends on. It fails if the entry uses an unknown required extension.
    pub fn get<T: DeserializeOwned>(&self, table: Table, index: u32) -> Result<T> {
        self.check_understood(table, index)?;
        self.peek(table, index)
    }

    /// Parses an entry, whatever extensions it uses.
    pub fn peek<T: DeserializeOwned>(&self, table: Table, index: u32) -> Result<T> {
        let subject = || format!("{} {index}", table.noun());
        let span = self.json.tables.get(&table).and_then(|entries| entries.get(index as usize));
        let span = span.ok_or_else(|| damaged(format!("{} is used but does not exist", subject())))?;
        self.data_bytes.add(span.len())?;
        parse(&self.json.text[span.clone()], subject)
    }

    pub fn check_understood(&self, table: Table, index: u32) -> Result<()> {
        match self.blocked.get(&(table, index)) {
            Some(&name) => Err(extensions::unsupported(&self.unknown[name])),
            None => Ok(()),
        }
    }

    /// Fails if an unknown required extension is used by no entry, since it might then change the meaning of them all.
    pub fn check_understood_as_a_whole(&self) -> Result<()> {
        match self.unknown.iter().find(|name| !self.json.extension_users.contains_key(*name)) {
            Some(name) => Err(extensions::unsupported(name)),
            None => Ok(()),
        }
    }

    pub fn buffer_uri(&self, buffer: u32) -> Option<&StringSpan> {
        self.json.buffer_uris.get(&buffer)
    }

    pub fn physics_extensions(&self) -> &[String] {
        &self.physics
    }
}

fn parse<T: DeserializeOwned>(text: &[u8], subject: impl Fn() -> String) -> Result<T> {
    limits::ENTRY_BYTES.check(text.len() as u64)?;
    serde_json::from_str(&String::from_utf8_lossy(text)).map_err(|cause| {
        // The line and column are those of our trimmed copy, and would mislead.
        let cause = cause.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        damaged(format!("{} is malformed: {}", subject(), one_line(cause)))
    })
}

fn check_version(asset: Option<Asset>) -> Result<()> {
    let Some(Asset { version, min_version }) = asset else {
        return Err(bad_model(
            "the file is JSON, but not glTF: it has no `asset`",
            "export the model as glTF 2.0",
        ));
    };
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    match min_version {
        _ if version.split('.').next() != Some("2") => Err(container::wrong_version(&one_line(version))),
        Some(needed) if needed != "2.0" => Err(container::wrong_version(&one_line(needed))),
        _ => Ok(()),
    }
}
