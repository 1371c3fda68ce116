//! Makes changes to a type file's text. Every byte that a change does not concern stays as it is.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::outline::{Form, Node};
use super::toml_value::{Action, Change, TomlValue};
use crate::diagnostic::{Edit, apply_edits, words};
use crate::language::key;
use crate::source::{FileId, SourceFile, Sources, Span};

const SPACES: [char; 2] = [' ', '\t'];

/// What one change comes to.
enum Splice {
    /// Edits that can be made together with others to the same definition.
    Shared(Vec<Edit>),
    /// Edits that alter the definition's structure, so that the file is parsed again before its next change.
    Alone(Vec<Edit>),
    /// Simpler changes, to be made in its place.
    Instead(Vec<Change>),
}

/// Makes the changes to one file of `sources`. Each queue holds those of one definition, in order. The error says why the
/// file could not be parsed.
pub fn splice(file: FileId, mut queues: Vec<VecDeque<Change>>, sources: &mut Sources) -> Result<(), String> {
    while !queues.is_empty() {
        let source = &sources[file];
        let splicer = Splicer { file: source, root: Node::of_file(&source.text)? };
        let mut edits = Vec::new();
        // A new header goes after any line that is added at the same place.
        let mut later_edits = Vec::new();
        for queue in &mut queues {
            let earlier = edits.len();
            while let Some(change) = queue.pop_front() {
                match splicer.splice(&change) {
                    // What these do depends on the edits that are waiting to be made.
                    Splice::Alone(_) | Splice::Instead(_) if edits.len() > earlier => {
                        queue.push_front(change);
                        break;
                    }
                    Splice::Shared(more) => edits.extend(more),
                    Splice::Instead(changes) => changes.into_iter().rev().for_each(|it| queue.push_front(it)),
                    Splice::Alone(more) => {
                        later_edits.extend(more);
                        break;
                    }
                }
            }
        }
        queues.retain(|queue| !queue.is_empty());
        if let Some(fixed) = apply_edits(edits.iter().chain(&later_edits), sources).pop() {
            sources.set(&Arc::new(SourceFile::new(file, &source.path, fixed.text, source.encoding)));
        }
    }
    Ok(())
}

struct Splicer<'a> {
    file: &'a SourceFile,
    root: Node,
}

fn dotted<'k>(keys: impl IntoIterator<Item = &'k String>) -> String {
    Vec::from_iter(keys.into_iter().map(|key| words::key(key))).join(".")
}

/// The keys of the header for the last of these nodes. A header does not number the items of a list.
fn header_keys<'n>(chain: &[&'n Node]) -> impl Iterator<Item = &'n String> {
    chain.windows(2).filter(|pair| pair[0].form != Form::HeaderArray).map(|pair| &pair[1].key)
}

impl Splicer<'_> {
    fn splice(&self, Change { path, action }: &Change) -> Splice {
        let chain = self.root.follow(path);
        let (node, missing) = (chain[chain.len() - 1], &path[chain.len() - 1..]);
        let instead = |actions: Vec<Action>| {
            Splice::Instead(actions.into_iter().map(|action| Change { path: path.clone(), action }).collect())
        };
        match (action, missing) {
            (Action::Set(value), []) if node.is_value() => {
                Splice::Shared(vec![self.edit(node.span.clone(), value.to_string())])
            }
            (Action::Set(_), []) => instead(vec![Action::Remove { keep: path.len() - 1 }, action.clone()]),
            (Action::Set(value), _) => self.insert(&chain, path, value),
            (&Action::Remove { keep }, []) => self.remove(&chain, path, keep),
            // `collision = "hulls"` is short for a table that holds only that `kind`.
            (&Action::Remove { keep }, [last])
                if node.form == Form::Plain && last == key::short_form_of(&node.key).name =>
            {
                self.remove(&chain, &path[..path.len() - 1], keep)
            }
            (Action::Remove { .. }, _) | (Action::EnsureTable, []) => Splice::Shared(Vec::new()),
            (Action::EnsureTable, _) if node.form == Form::Implicit => {
                // A new definition goes at the end of the file, and any other table beside its siblings.
                let end = if chain.len() <= 3 {
                    self.file.text.trim_end_matches(['\r', '\n']).len()
                } else {
                    node.end()
                };
                self.header_after(end, format!("[{}]", dotted(header_keys(&chain).chain(missing))))
            }
            (Action::EnsureTable, _) => match self.insert(&chain, path, &TomlValue::Table(Vec::new())) {
                Splice::Shared(edits) => Splice::Alone(edits),
                other => other,
            },
        }
    }

    /// `chain` leads to the last table or list of `path` that the file has.
    fn insert(&self, chain: &[&Node], path: &[String], value: &TomlValue) -> Splice {
        let (node, missing) = (chain[chain.len() - 1], &path[chain.len() - 1..]);
        let holder = chain.iter().rposition(|node| node.form != Form::Dotted).unwrap_or_default();
        let keys = chain[holder + 1..].iter().map(|node| &node.key).chain(missing);
        let statement = format!("{} = {value}", dotted(keys));
        let last = node.last_value().or(chain[holder].last_value());
        let short_form = key::short_form_of(&node.key).name;
        match (chain[holder].form, last) {
            (Form::Plain, _) if missing == [short_form] => {
                Splice::Alone(vec![self.edit(node.span.clone(), value.to_string())])
            }
            (Form::Plain, _) => {
                let table =
                    format!("{{ {short_form} = {}, {statement} }}", &self.file.text[node.span.clone()]);
                Splice::Alone(vec![self.edit(node.span.clone(), table)])
            }
            (Form::Array, Some(last)) => Splice::Shared(vec![self.after_item(last, &value.to_string())]),
            (Form::Inline, Some(last)) => Splice::Shared(vec![self.after_item(last, &statement)]),
            (form @ (Form::Array | Form::Inline), None) => {
                let text = if form == Form::Array { value.to_string() } else { format!(" {statement} ") };
                let inside = node.span.start + 1;
                Splice::Alone(vec![self.edit(inside..self.skip_spaces(inside), text)])
            }
            (Form::HeaderArray, _) => {
                let members = if let TomlValue::Table(members) = value { &members[..] } else { &[] };
                let lines = members.iter().map(|(key, value)| format!("\n{} = {value}", words::key(key)));
                let header = format!("[[{}]]", dotted(header_keys(chain)));
                self.header_after(node.end(), header + &String::from_iter(lines))
            }
            (_, Some(last)) => Splice::Shared(vec![self.line_after(last, &statement)]),
            (Form::Header, None) => Splice::Shared(vec![self.line_after(chain[holder], &statement)]),
            (_, None) => {
                let header = format!("[{}]", dotted(header_keys(&chain[..=holder])));
                self.header_after(chain[holder].end(), format!("{header}\n{statement}"))
            }
        }
    }

    /// Adds an item to an array or an inline table, on a line of its own if the last item has one.
    fn after_item(&self, last: &Node, item: &str) -> Edit {
        let after = self.file.text[last.span.end..].trim_start_matches(SPACES).strip_prefix(',');
        let ends_line =
            after.is_some_and(|after| after.trim_start_matches(SPACES).starts_with(['\r', '\n', '#']));
        match self.indent(last.start) {
            Some(_) if ends_line => self.line_after(last, &format!("{item},")),
            _ => self.edit(last.span.end..last.span.end, format!(", {item}")),
        }
    }

    fn line_after(&self, node: &Node, line: &str) -> Edit {
        let end = self.line_end(node.span.end);
        self.edit(end..end, format!("\n{}{line}", self.indent(node.start).unwrap_or_default()))
    }

    fn header_after(&self, offset: usize, lines: String) -> Splice {
        let end = self.line_end(offset);
        Splice::Alone(vec![self.edit(end..end, format!("\n\n{lines}"))])
    }

    /// `chain` leads all the way along `path`.
    fn remove(&self, chain: &[&Node], path: &[String], keep: usize) -> Splice {
        let (node, parent) = (chain[chain.len() - 1], chain[chain.len() - 2]);
        let remove = |path: Vec<String>, keep| Change { path, action: Action::Remove { keep } };
        if parent.children.len() == 1
            && path.len() - 1 > keep
            && matches!(parent.form, Form::Inline | Form::Dotted)
        {
            // An inline table goes with its last value. The dotted keys on the way to it are part of one statement.
            let is_emptied =
                |node: &&&Node| node.children.len() == 1 && matches!(node.form, Form::Inline | Form::Dotted);
            let mut emptied = chain[keep + 1..chain.len() - 1].iter().rev().take_while(is_emptied);
            if let Some(levels) = emptied.position(|node| node.form == Form::Inline) {
                return Splice::Instead(vec![remove(path[..path.len() - levels - 1].to_vec(), keep)]);
            }
        }
        match node.form {
            Form::Dotted => {
                let inside = |child: &Node| remove([path, &[child.key.trim().to_owned()]].concat(), keep);
                Splice::Instead(node.children.iter().map(inside).collect())
            }
            _ => {
                let mut edits = Vec::new();
                self.delete(node, &mut edits);
                Splice::Alone(edits)
            }
        }
    }

    /// Deletes each header and statement of the node, with its comma. Comments stay.
    fn delete(&self, node: &Node, edits: &mut Vec<Edit>) {
        if !node.is_value() {
            node.children.iter().for_each(|child| self.delete(child, edits));
            if node.form != Form::Header {
                return;
            }
        }
        let text = &self.file.text;
        let after = self.skip_spaces(node.span.end);
        let has_comma = text[after..].starts_with(',');
        let end = if has_comma { self.skip_spaces(after + 1) } else { after };
        let before = text[..node.start].trim_end_matches(SPACES);
        let range = match () {
            () if self.indent(node.start).is_some() && self.line_end(end) == end => {
                let line_break = ["\r\n", "\n", "\r"].into_iter().find(|mark| text[end..].starts_with(mark));
                before.len()..end + line_break.map_or(0, str::len)
            }
            () if has_comma => node.start..end,
            () if before.ends_with(',') => before.len() - 1..node.span.end,
            () if before.ends_with(['{', '[']) => before.len()..end,
            () => node.start..end,
        };
        edits.push(self.edit(range, String::new()));
    }

    /// The spaces before `offset`, if nothing else comes before it on its line.
    fn indent(&self, offset: usize) -> Option<&str> {
        let before = self.file.text[..offset].trim_end_matches(SPACES);
        (before.is_empty() || before.ends_with(['\r', '\n'])).then(|| &self.file.text[before.len()..offset])
    }

    fn skip_spaces(&self, offset: usize) -> usize {
        self.file.text.len() - self.file.text[offset..].trim_start_matches(SPACES).len()
    }

    fn line_end(&self, offset: usize) -> usize {
        self.file.line_end(Span::new(self.file.id, offset..offset)).end as usize
    }

    fn edit(&self, range: Range<usize>, text: String) -> Edit {
        Edit { span: Span::new(self.file.id, range), text }
    }
}
