//! The text of source files, spans in them, and their lines and columns.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Encoding;

/// Identifies a path for as long as its [`Sources`] lives. The order of ids has no meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Type files are far too small for an offset to pass 32 bits.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The span for a diagnostic about a whole file or folder.
    pub fn start_of(file: FileId) -> Span {
        Span::new(file, 0..0)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The span from the start of this one to the end of `last`, if `last` follows it in the same file.
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file { Span { end: last.end.max(self.end), ..self } } else { self }
    }
}

/// A line and a column. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Default)]
pub struct SourceFile {
    pub id: FileId,
    /// Relative to the project.
    pub path: String,
    pub text: String,
    pub encoding: Encoding,
    index: OnceLock<LineIndex>,
}

/// Built when a file first needs a line number, so that each position then costs only a short scan.
#[derive(Debug)]
struct LineIndex {
    line_starts: Vec<u32>,
    /// The number of characters before each multiple of [`BLOCK`] bytes.
    characters: Vec<u32>,
}

const BLOCK: usize = 256;

impl SourceFile {
    pub fn new(id: FileId, path: &str, text: String, encoding: Encoding) -> SourceFile {
        SourceFile { id, path: path.to_owned(), text, encoding, index: OnceLock::new() }
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.text.len() as u32);
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: self.characters_before(offset) - self.characters_before(starts[line - 1]) + 1,
        }
    }

    /// The byte range of a line, counted from 1, without its line ending. Past the last line the range is
    /// empty.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of =
            |index: usize| self.index().line_starts.get(index).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(line - 1);
        start..start + self.text[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    /// The end of the line that `span` ends on.
    pub fn line_end(&self, span: Span) -> Span {
        let rest = &self.text.as_bytes()[span.end as usize..];
        let end =
            span.end as usize + rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
        Span::new(self.id, end..end)
    }

    /// The line ending that the file uses, for text that is added to it.
    pub fn newline(&self) -> &'static str {
        match &self.text.as_bytes()[self.line(1).end..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        }
    }

    fn characters_before(&self, offset: u32) -> usize {
        let offset = offset as usize;
        let block = offset / BLOCK;
        self.index().characters[block] as usize
            + count_characters(&self.text.as_bytes()[block * BLOCK..offset])
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| ends_line(at));
            let later_lines = line_ends.map(|at| at as u32 + 1);
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += count_characters(block) as u32;
                Some(*total)
            });
            LineIndex {
                line_starts: [0].into_iter().chain(later_lines).collect(),
                characters: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

fn count_characters(utf8: &[u8]) -> usize {
    if utf8.is_ascii() {
        return utf8.len();
    }
    utf8.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// Every file that a span can be in.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
    ids: HashMap<String, FileId>,
}

impl Sources {
    /// The id of `path`. A path that is new has no text until it is given some.
    pub fn id(&mut self, path: &str) -> FileId {
        self.find(path).unwrap_or_else(|| {
            let id = FileId(self.files.len() as u32);
            self.files.push(Arc::new(SourceFile::new(id, path, String::new(), Encoding::Utf8)));
            self.ids.insert(path.to_owned(), id);
            id
        })
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    /// The file that was named first, which is `bodyc.toml` in a project that has one.
    pub fn first(&self) -> Option<&SourceFile> {
        self.files.first().map(|file| &**file)
    }

    pub fn set(&mut self, file: &Arc<SourceFile>) {
        self.files[file.id.0 as usize].clone_from(file);
    }

    /// Drops a file's text. The path keeps its id.
    pub fn forget(&mut self, id: FileId) {
        self.set(&Arc::new(SourceFile::new(id, &self[id].path, String::new(), Encoding::Utf8)));
    }

    /// The path and line of `span`, such as `types/humans.toml:3`.
    pub fn place(&self, span: Span) -> String {
        let file = &self[span.file];
        format!("{}:{}", file.path, file.position(span.start).line)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }
}
