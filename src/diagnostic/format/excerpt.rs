//! Source excerpts, drawn by miette.
//!
//! miette sees only a cleaned copy of the lines to show: it panics on a label far along a line, loses
//! one at the end of a file, and prints control characters as they are.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents, ThemeStyles,
};

use super::{Renderer, is_printable_ascii, plain_text, visible};
use crate::diagnostic::{Label, Severity};
use crate::source::{Position, SourceFile};

/// Labels this many lines apart, or fewer, share an excerpt.
const MAX_LINE_GAP: usize = 3;
/// Lines longer than this many bytes are cut down to the part that a label is on.
const MAX_LINE_BYTES: usize = 200;
const BYTES_BEFORE_LABEL: usize = 40;

#[derive(Debug)]
pub struct Excerpt {
    /// `path:line:column` of its most important label.
    title: String,
    first_line: usize,
    text: String,
    labels: Vec<LabeledSpan>,
    is_primary: bool,
}

struct PlacedLabel<'a> {
    label: &'a Label,
    start: Position,
}

impl Excerpt {
    /// The primary label's excerpt comes first, and the rest keep the order of their labels.
    pub fn all(renderer: &Renderer<'_>, labels: &[Label]) -> Vec<Excerpt> {
        let mut groups: Vec<Vec<PlacedLabel<'_>>> = Vec::new();
        for label in labels {
            let file = &renderer.sources[label.span.file];
            let start = file.position(label.span.start);
            let is_near = |other: &PlacedLabel<'_>| {
                other.label.span.file == file.id
                    && other.start.line.abs_diff(start.line) <= MAX_LINE_GAP
                    && (other.start.line != start.line || file.line(start.line).len() <= MAX_LINE_BYTES)
            };
            let conflicts = |other: &PlacedLabel<'_>| other.start.line == start.line && !is_near(other);
            match groups.iter_mut().find(|group| group.iter().any(is_near) && !group.iter().any(conflicts)) {
                Some(group) => group.push(PlacedLabel { label, start }),
                None => groups.push(vec![PlacedLabel { label, start }]),
            }
        }
        groups.iter().enumerate().map(|(index, group)| Excerpt::new(renderer, group, index == 0)).collect()
    }

    fn new(renderer: &Renderer<'_>, group: &[PlacedLabel<'_>], is_primary: bool) -> Excerpt {
        let file = &renderer.sources[group[0].label.span.file];
        let line = group[0].start.line;
        let lines = || group.iter().map(|placed| placed.start.line);
        let first_line = lines().min().unwrap_or(line);
        let mut excerpt = Excerpt {
            title: renderer.place(group[0].label.span),
            first_line,
            text: String::new(),
            labels: Vec::new(),
            is_primary,
        };
        for line in first_line..=lines().max().unwrap_or(line) {
            let here = group.iter().filter(|placed| placed.start.line == line).map(|placed| placed.label);
            excerpt.push_line(file, file.line(line), &here.collect::<Vec<_>>());
        }
        excerpt
    }

    /// A label that runs on past its first line is shown to the end of that line.
    fn push_line(&mut self, file: &SourceFile, line: Range<usize>, labels: &[&Label]) {
        let mut shown = line.clone();
        if line.len() > MAX_LINE_BYTES {
            let focus = labels.first().map_or(line.start, |label| label.span.start as usize).min(line.end);
            shown.start =
                file.text.floor_char_boundary(focus.saturating_sub(BYTES_BEFORE_LABEL).max(line.start));
            shown.end = file.text.floor_char_boundary((shown.start + MAX_LINE_BYTES / 2).min(line.end));
        }
        let clean = |range: Range<usize>| -> Cow<'_, str> {
            let text = &file.text[range];
            if is_printable_ascii(text) {
                return text.into();
            }
            text.chars()
                .map(|character| if character == '\t' { character } else { visible(character) })
                .collect()
        };
        if shown.start > line.start {
            self.text.push('…');
        }
        for label in labels {
            let place = |offset: u32| {
                let offset = file.text.floor_char_boundary((offset as usize).clamp(shown.start, shown.end));
                self.text.len() + clean(shown.start..offset).len()
            };
            let (start, end) = (place(label.span.start), place(label.span.end));
            let message = Some(plain_text(&label.message)).filter(|message| !message.is_empty());
            self.labels.push(LabeledSpan::new(message, start, end - start));
        }
        self.text += &clean(shown.clone());
        self.text += if shown.end < line.end { "…\n" } else { "\n" };
    }

    pub fn draw(&self, severity: Severity, colour: bool) -> String {
        if self.text == "\n" && self.first_line == 1 {
            return format!("   ──[{}]\n", self.title.trim_end_matches(":1:1"));
        }
        let mut theme = GraphicalTheme::unicode_nocolor();
        if colour {
            theme.styles = ThemeStyles::ansi();
            theme.styles.highlights = vec![match severity {
                _ if !self.is_primary => theme.styles.advice,
                Severity::Error => theme.styles.error,
                Severity::Warning => theme.styles.warning,
            }];
        }
        let handler =
            GraphicalReportHandler::new_themed(theme).with_context_lines(0).without_primary_span_start();
        let mut drawn = String::new();
        // Writing to a string cannot fail. The first line is where miette would put a message.
        let _ = handler.render_report(&mut drawn, self);
        drawn.lines().skip(1).flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

impl SourceCode for Excerpt {
    /// Every request gets the whole excerpt, so that miette draws it as one frame.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (text, lines) = (self.text.as_bytes(), self.text.lines().count());
        let whole = (0, text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.title.clone(),
            text,
            whole,
            self.first_line - 1,
            0,
            lines,
        )))
    }
}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl std::error::Error for Excerpt {}

impl fmt::Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
