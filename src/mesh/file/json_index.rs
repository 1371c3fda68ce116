//! One pass over the JSON that keeps only what collision could need.
//!
//! Entries are kept as text and parsed on demand, so a fault in one that no collider uses is harmless.

use std::collections::BTreeMap;
use std::ops::Range;

use super::extensions;
use super::json_scanner::{JsonScanner, StringSpan};
use crate::mesh::errors::Result;
use crate::mesh::limits;

/// Members that collision never needs, and that may be large or malformed.
const DROPPED: [&str; 7] = ["extras", "camera", "min", "max", "target", "generator", "copyright"];
/// Lists of real numbers. They are copied as written, which keeps the sign of `-0.0`.
const REAL_LISTS: [&str; 6] = ["translation", "rotation", "scale", "matrix", "weights", "size"];
/// Nothing that is read nests deeper than this.
const MAX_DEPTH: u32 = 12;
/// One byte too many, so that a string cut to this length is refused when its entry is parsed.
const LONGEST_VALUE: usize = limits::ENTRY_BYTES.max as usize + 1;
/// The memory that recording an entry or an extension's name costs, beyond its text.
const RECORD_BYTES: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::mesh) enum Table {
    Scenes,
    Nodes,
    Meshes,
    Skins,
    Accessors,
    Views,
    Buffers,
    Materials,
    Animations,
    ImplicitShapes,
    OmiShapes,
}

impl Table {
    fn from_key(key: &str) -> Option<Self> {
        Some(match key {
            "scenes" => Self::Scenes,
            "nodes" => Self::Nodes,
            "meshes" => Self::Meshes,
            "skins" => Self::Skins,
            "accessors" => Self::Accessors,
            "bufferViews" => Self::Views,
            "buffers" => Self::Buffers,
            _ => return None,
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Scenes => "scene",
            Self::Nodes => "node",
            Self::Meshes => "mesh",
            Self::Skins => "skin",
            Self::Accessors => "accessor",
            Self::Views => "buffer view",
            Self::Buffers => "buffer",
            Self::Materials => "material",
            Self::Animations => "animation",
            Self::ImplicitShapes | Self::OmiShapes => "physics shape",
        }
    }
}

/// The tables that are kept only when a type asks for what is in them.
#[derive(Clone, Copy, Default)]
pub(in crate::mesh) struct OptionalTables {
    /// Without this, no primitive names a material either.
    pub materials: bool,
    pub animations: bool,
}

pub(super) type Entry = (Table, u32);

#[derive(Default)]
pub(super) struct JsonIndex {
    pub text: Vec<u8>,
    /// The top-level members that are not tables, as one object.
    pub header: Vec<u8>,
    pub tables: BTreeMap<Table, Vec<Range<usize>>>,
    /// A top-level member that should be a list and is not, as in glTF 1.
    pub non_list_table: Option<String>,
    pub buffer_uris: BTreeMap<u32, StringSpan>,
    /// The entries that use each unknown extension. The list is empty if only materials and the like use it.
    pub extension_users: BTreeMap<String, Vec<Entry>>,
    record_count: u64,
    keeps: OptionalTables,
}

impl JsonIndex {
    pub fn scan(mut json: JsonScanner, keeps: OptionalTables) -> Result<Self> {
        let mut outline = Self { keeps, ..Self::default() };
        let mut header = Vec::new();
        let mut more = json.open(b'{', b'}')?;
        while more {
            let key = json.key()?;
            match (Table::from_key(&key), key.as_str()) {
                (Some(table), _) if json.peek()? == b'[' => outline.table(&mut json, table)?,
                (Some(_), _) => {
                    outline.non_list_table = Some(key);
                    json.skip()?;
                }
                (None, "asset" | "scene" | "extensionsUsed" | "extensionsRequired") => {
                    let start = outline.text.len();
                    outline.push_key(&key);
                    outline.copy(&mut json, None, 0, true)?;
                    header.push(if header.is_empty() { b'{' } else { b',' });
                    header.extend(outline.text.drain(start..));
                    limits::ENTRY_BYTES.check(header.len() as u64)?;
                }
                (None, "materials") if keeps.materials && json.peek()? == b'[' => {
                    outline.table(&mut json, Table::Materials)?;
                }
                (None, "animations") if keeps.animations && json.peek()? == b'[' => {
                    outline.table(&mut json, Table::Animations)?;
                }
                (None, "materials" | "textures" | "images" | "samplers" | "animations" | "cameras") => {
                    outline.skip_recording_extensions(&mut json, false, 0)?;
                }
                (None, "extensions") if json.peek()? == b'{' => outline.physics_shapes(&mut json)?,
                (None, _) => json.skip()?,
            }
            more = json.more(b'}')?;
        }
        json.finish()?;
        outline.header = if header.is_empty() { b"{}".to_vec() } else { [&header[..], b"}"].concat() };
        Ok(outline)
    }

    /// Of the file's own extensions, only the lists of physics shapes are kept.
    fn physics_shapes(&mut self, json: &mut JsonScanner) -> Result<()> {
        let mut more = json.open(b'{', b'}')?;
        while more {
            match (json.key()?.as_str(), json.peek()?) {
                (extensions::IMPLICIT_SHAPES, b'{') => self.shape_list(json, Table::ImplicitShapes)?,
                (extensions::OMI_SHAPES, b'{') => self.shape_list(json, Table::OmiShapes)?,
                _ => json.skip()?,
            }
            more = json.more(b'}')?;
        }
        Ok(())
    }

    fn shape_list(&mut self, json: &mut JsonScanner, table: Table) -> Result<()> {
        let mut more = json.open(b'{', b'}')?;
        while more {
            match (json.key()?.as_str(), json.peek()?) {
                ("shapes", b'[') => self.table(json, table)?,
                _ => json.skip()?,
            }
            more = json.more(b'}')?;
        }
        Ok(())
    }

    fn table(&mut self, json: &mut JsonScanner, table: Table) -> Result<()> {
        let mut entries = Vec::new();
        let mut more = json.open(b'[', b']')?;
        while more {
            let start = self.text.len();
            self.record_count += 1;
            self.copy(json, Some((table, entries.len() as u32)), 0, true)?;
            entries.push(start..self.text.len());
            more = json.more(b']')?;
        }
        self.tables.insert(table, entries);
        Ok(())
    }

    fn copy(
        &mut self,
        json: &mut JsonScanner,
        entry: Option<Entry>,
        depth: u32,
        may_be_integer: bool,
    ) -> Result<()> {
        limits::STRUCTURE_BYTES.check(self.text.len() as u64 + self.record_count * RECORD_BYTES)?;
        match json.peek()? {
            _ if depth > MAX_DEPTH => {
                json.skip()?;
                self.text.extend(b"null");
            }
            b'{' => self.copy_object(json, entry, depth, false)?,
            b'[' => {
                self.text.push(b'[');
                let mut more = json.open(b'[', b']')?;
                while more {
                    self.copy(json, entry, depth + 1, may_be_integer)?;
                    self.text.push(b',');
                    more = json.more(b']')?;
                }
                self.close(b']');
            }
            b'"' => _ = json.string(&mut self.text, LONGEST_VALUE)?,
            _ => {
                let start = self.text.len();
                json.word(&mut self.text, LONGEST_VALUE)?;
                if may_be_integer && let Some(integer) = integer_written_as_real(&self.text[start..]) {
                    self.text.truncate(start);
                    self.text.extend(integer.to_string().bytes());
                }
            }
        }
        Ok(())
    }

    fn copy_object(
        &mut self,
        json: &mut JsonScanner,
        entry: Option<Entry>,
        depth: u32,
        of_extensions: bool,
    ) -> Result<()> {
        self.text.push(b'{');
        let mut more = json.open(b'{', b'}')?;
        while more {
            let key = json.key()?;
            if of_extensions && !extensions::is_read(&key) {
                self.record_extension_user(key, entry);
                json.skip()?;
            } else if let (Some((Table::Nodes, _)), 0, "extras", b'{') = (entry, depth, &*key, json.peek()?) {
                self.copy_placed_type(json, entry)?;
            } else if self.is_dropped(&key, entry) {
                json.skip()?;
            } else if let (Some((Table::Buffers, index)), 0, "uri", b'"') =
                (entry, depth, &*key, json.peek()?)
            {
                self.record_count += 1;
                self.buffer_uris.insert(index, json.string(&mut Vec::new(), 0)?);
            } else {
                self.push_key(&key);
                if key == "extensions" && json.peek()? == b'{' {
                    self.copy_object(json, entry, depth + 1, true)?;
                } else {
                    self.copy(json, entry, depth + 1, !REAL_LISTS.contains(&key.as_str()))?;
                }
                self.text.push(b',');
            }
            limits::STRUCTURE_BYTES.check(self.text.len() as u64 + self.record_count * RECORD_BYTES)?;
            more = json.more(b'}')?;
        }
        self.close(b'}');
        Ok(())
    }

    fn is_dropped(&self, key: &str, entry: Option<Entry>) -> bool {
        match (key, entry) {
            ("material", _) => !self.keeps.materials,
            ("target", Some((Table::Animations, _))) => false,
            _ => DROPPED.contains(&key),
        }
    }

    /// Of a node's `extras`, only `bodyc` is kept, which names the type that the node stands for in a layout.
    fn copy_placed_type(&mut self, json: &mut JsonScanner, entry: Option<Entry>) -> Result<()> {
        let mut more = json.open(b'{', b'}')?;
        while more {
            if json.key()? == "bodyc" {
                self.push_key("extras.bodyc");
                self.copy(json, entry, 1, false)?;
                self.text.push(b',');
            } else {
                json.skip()?;
            }
            more = json.more(b'}')?;
        }
        Ok(())
    }

    /// Skips a value that only affects appearance, and records which extensions it uses.
    fn skip_recording_extensions(
        &mut self,
        json: &mut JsonScanner,
        of_extensions: bool,
        depth: u32,
    ) -> Result<()> {
        const MAX_NAMES: usize = 4096;
        let (opener, closer) = match json.peek()? {
            b'{' if depth <= MAX_DEPTH => (b'{', b'}'),
            b'[' if depth <= MAX_DEPTH => (b'[', b']'),
            _ => return json.skip(),
        };
        let mut more = json.open(opener, closer)?;
        while more {
            let key = if opener == b'{' { json.key()? } else { String::new() };
            self.skip_recording_extensions(json, key == "extensions", depth + 1)?;
            if of_extensions && self.extension_users.len() < MAX_NAMES {
                self.record_extension_user(key, None);
            }
            more = json.more(closer)?;
        }
        Ok(())
    }

    fn record_extension_user(&mut self, extension: String, entry: Option<Entry>) {
        if extensions::is_unfamiliar(&extension) {
            let size = 1 + extension.len() as u64 / RECORD_BYTES;
            self.record_count += if entry.is_some() { size } else { 0 };
            self.extension_users.entry(extension).or_default().extend(entry);
        }
    }

    fn push_key(&mut self, key: &str) {
        serde_json::to_writer(&mut self.text, key).expect("writing a string to memory cannot fail");
        self.text.push(b':');
    }

    fn close(&mut self, closer: u8) {
        self.text.pop_if(|last| *last == b',');
        self.text.push(closer);
    }
}

/// The value of a whole number such as `4.0` or `4e0`. glTF allows these forms for any integer (section "JSON
/// Encoding" of the specification), but serde does not.
fn integer_written_as_real(word: &[u8]) -> Option<i64> {
    /// An `f64` holds every whole number up to here.
    const GREATEST: f64 = (1_u64 << 53) as f64;
    if word.iter().all(u8::is_ascii_digit) || word.len() == LONGEST_VALUE {
        return None;
    }
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    // Rust also parses forms that JSON forbids, such as `4.` and `+4`.
    let is_json = || serde_json::from_slice::<serde::de::IgnoredAny>(word).is_ok();
    (number.fract() == 0.0 && number.abs() <= GREATEST && is_json()).then_some(number as i64)
}
