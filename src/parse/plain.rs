//! Builds a document straight from the bytes of a faultless file in everyday TOML.
//!
//! It gives up at anything else, such as an escape, an exponent, a date or a slip, and leaves that file to
//! [`statements`](super::statements), which reads all of TOML at several times the cost.

use super::document::{Children, Document, Made, NodeId, ROOT, Raw, RawKey};
use super::limits::{MAX_DEPTH, MAX_TOKENS};
use crate::source::{SourceFile, Span};

/// Whether each byte may stand in a key with no quotes.
const IS_BARE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

pub fn parse(file: &SourceFile) -> Option<Document<'_>> {
    // No shorter file can pass a limit on tokens or nodes.
    if file.text.len() >= MAX_TOKENS {
        return None;
    }
    let document = Document::new(file.text.len());
    let mut scanner =
        Scanner { file, text: &file.text, at: 0, document, header: Vec::new(), keys: Vec::new() };
    scanner.skip_blank_lines();
    while scanner.peek().is_some() {
        scanner.statement()?;
        scanner.skip_blank_lines();
    }
    Some(scanner.document)
}

struct Scanner<'t> {
    file: &'t SourceFile,
    text: &'t str,
    at: usize,
    document: Document<'t>,
    /// The table for each key of the last header.
    header: Vec<NodeId>,
    /// A stack of the dotted keys being read.
    keys: Vec<RawKey<'t>>,
}

impl<'t> Scanner<'t> {
    fn statement(&mut self) -> Option<()> {
        match self.peek()? {
            b'[' => self.open()?,
            _ => self.pair(self.header.last().copied().unwrap_or(ROOT), 0)?,
        }
        (self.finish_line() || self.peek().is_none()).then_some(())
    }

    fn open(&mut self) -> Option<()> {
        let start = self.at;
        self.expect(b'[')?;
        let is_list = self.eat(b'[');
        self.header.clear();
        self.path()?;
        self.expect(b']')?;
        if is_list {
            self.expect(b']')?;
        }
        self.document.open(&self.keys, self.span_from(start), is_list, &mut self.header).ok()?;
        self.keys.clear();
        Some(())
    }

    fn pair(&mut self, table: NodeId, depth: u32) -> Option<()> {
        let base = self.keys.len();
        self.path()?;
        self.expect(b'=')?;
        self.skip_spaces();
        let value = self.value(depth)?;
        self.document.assign(table, &self.keys[base..], value).ok()?;
        self.keys.truncate(base);
        Some(())
    }

    /// Reads a dotted key onto the stack, with the spaces around it.
    fn path(&mut self) -> Option<()> {
        while self.keys.len() + self.header.len() < MAX_DEPTH as usize {
            self.skip_spaces();
            let start = self.at;
            let text = match self.peek()? {
                quote @ (b'"' | b'\'') => self.quoted(quote)?,
                _ => self.bare_key()?,
            };
            self.keys.push(RawKey { text: text.into(), span: self.span_from(start) });
            self.skip_spaces();
            if !self.eat(b'.') {
                return Some(());
            }
        }
        None
    }

    /// `depth` counts the lists and inline tables around it.
    fn value(&mut self, depth: u32) -> Option<NodeId> {
        let start = self.at;
        let raw = match self.peek()? {
            b'[' | b'{' if depth + 1 >= MAX_DEPTH => return None,
            b'[' => {
                return self.bracketed(Raw::List(Children::default(), Made::Inline), b']', |this, list| {
                    this.value(depth + 1).map(|item| this.document.push(list, item))
                });
            }
            b'{' => {
                let empty = Raw::Table(Children::default(), Made::Inline);
                return self.bracketed(empty, b'}', |this, table| this.pair(table, depth + 1));
            }
            quote @ (b'"' | b'\'') => Raw::Text(self.quoted(quote)?.into()),
            b't' | b'f' => Raw::Bool(self.bare_key()?.parse().ok()?),
            _ => Raw::Number(self.decimal()?),
        };
        Some(self.document.create(self.span_from(start), raw))
    }

    fn bracketed(
        &mut self,
        empty: Raw<'t>,
        closing: u8,
        read_item: impl Fn(&mut Self, NodeId) -> Option<()>,
    ) -> Option<NodeId> {
        let parent = self.document.create(self.span_from(self.at), empty);
        self.at += 1;
        self.skip_blank_lines();
        while self.peek()? != closing {
            read_item(self, parent)?;
            self.skip_blank_lines();
            if !self.eat(b',') {
                break;
            }
            self.skip_blank_lines();
        }
        self.expect(closing)?;
        self.document.node_mut(parent).span.end = self.at as u32;
        Some(parent)
    }

    fn bare_key(&mut self) -> Option<&'t str> {
        let start = self.at;
        let length = self.skip(|byte| IS_BARE[usize::from(byte)]);
        (length > 0).then(|| &self.text[start..self.at])
    }

    /// Three quotes read as an empty string with a quote after it, which no caller accepts.
    fn quoted(&mut self, quote: u8) -> Option<&'t str> {
        let start = self.at + 1;
        self.at = start;
        self.skip(|byte| is_printable(byte) && byte != quote && byte != b'\\');
        self.expect(quote)?;
        Some(&self.text[start..self.at - 1])
    }

    fn decimal(&mut self) -> Option<f64> {
        let start = self.at;
        self.eat(b'-');
        let digits = |this: &mut Self| this.skip(|byte| byte.is_ascii_digit()) > 0;
        // TOML has no leading zeros, and wants a digit on each side of a point.
        let is_number = (self.eat(b'0') || digits(self)) && (!self.eat(b'.') || digits(self));
        is_number.then(|| self.text[start..self.at].parse().ok())?
    }

    /// Passes spaces and a comment, and says whether it then passed the end of a line.
    fn finish_line(&mut self) -> bool {
        self.skip_spaces();
        if self.eat(b'#') {
            self.skip(is_printable);
        }
        if self.text.as_bytes()[self.at..].starts_with(b"\r\n") {
            self.at += 1;
        }
        self.eat(b'\n')
    }

    fn skip_blank_lines(&mut self) {
        self.skip_spaces();
        while matches!(self.peek(), Some(b'#' | b'\r' | b'\n')) && self.finish_line() {
            self.skip_spaces();
        }
    }

    fn skip_spaces(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t'));
    }

    /// Returns how many bytes it passed.
    fn skip(&mut self, passes: impl Fn(u8) -> bool) -> usize {
        let count = self.text.as_bytes()[self.at..].iter().take_while(|&&byte| passes(byte)).count();
        self.at += count;
        count
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        if is_next {
            self.at += 1;
        }
        is_next
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file.id, start..self.at)
    }
}

fn is_printable(byte: u8) -> bool {
    !byte.is_ascii_control() || byte == b'\t'
}
