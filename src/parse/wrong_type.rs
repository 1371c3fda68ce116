//! What a value of the wrong sort was probably meant to be.

use super::document::{Made, Node, Raw};
use super::reader::Reader;
use crate::diagnostic::{Code, Diagnostic, Fix, words};
use crate::language::{Kind, Value, key};
use crate::source::Span;

impl<'t> Reader<'_, 't> {
    pub fn wrong_type(&mut self, node: &Node<'t>, kind: &Kind) -> Value {
        let found = match node.raw {
            Raw::Bool(_) => "a switch".to_owned(),
            Raw::Number(_) => "a number".to_owned(),
            Raw::Text(_) | Raw::BadEscape => "text".to_owned(),
            Raw::Date => "a date".to_owned(),
            Raw::List(_, Made::Header) => "a list of tables".to_owned(),
            Raw::List(items, _) => format!("a list of {}", items.count),
            Raw::Table(..) => "a table".to_owned(),
        };
        let written = self.file.slice(node.span);
        let each = if node.key.span == Span::default() { "each item of " } else { "" };
        let mut error =
            Diagnostic::new(Code::WrongType, format!("{each}`{}` must be {}", self.place(), kind.describe()))
                .label(node.span, format!("this is {found}"));
        let right = match (kind, &node.raw) {
            (Kind::Named { .. }, Raw::List(_, Made::Header)) => {
                error = error.help(format!("start each one with `[{}.NAME]`", self.place()));
                None
            }
            (Kind::List { item, .. }, Raw::Table(_, made)) if item.is_table() => {
                error = error.help(format!("start each one with `[[{}]]`", self.place()));
                matches!(made, Made::Header | Made::Inline).then(|| format!("[{written}]"))
            }
            (Kind::Either { .. }, Raw::List(items, Made::Inline)) if items.count == 2 => {
                let ends: Vec<&str> =
                    self.document.children(node).map(|it| self.file.slice(it.span)).collect();
                Some(format!("{{ min = {}, max = {} }}", ends[0], ends[1]))
            }
            (_, Raw::List(_, Made::Header)) => written.get(1..written.len() - 1).map(str::to_owned),
            (Kind::List { .. }, Raw::Text(_)) => Some(format!("[{written}]")),
            (Kind::Text(_), Raw::Number(_)) => Some(words::quoted(written)),
            (Kind::Bool, &Raw::Number(number @ (0.0 | 1.0))) => Some((number == 1.0).to_string()),
            (Kind::Table(_), Raw::Text(_)) if kind.field(key::KIND.id).is_some() => {
                Some(format!("{{ kind = {written} }}"))
            }
            (Kind::Vector { .. }, Raw::List(items, _)) if items.count > 3 => with_decimal_points(written)
                .inspect(|_| {
                    error.code = Code::Syntax;
                    error.message = "this list has a decimal comma, and TOML needs a point".to_owned();
                }),
            (Kind::Number(_) | Kind::Either { .. }, Raw::Text(text)) => {
                Some(text.trim().replace(',', ".")).filter(|it| it.parse::<f64>().is_ok())
            }
            _ => None,
        };
        self.report(match right {
            Some(right) => {
                error.help(format!("write `{}`", words::clipped(&right))).fix(Fix::guess(node.span, right))
            }
            None => error,
        })
    }
}

/// `[0, 1,65, 0]` as `[0, 1.65, 0]`, if that leaves three numbers.
fn with_decimal_points(list: &str) -> Option<String> {
    let numbers: Vec<String> =
        list.trim_matches(['[', ']']).split(", ").map(|it| it.trim().replace(',', ".")).collect();
    (numbers.len() == 3 && numbers.iter().all(|it| it.parse::<f64>().is_ok()))
        .then(|| format!("[{}]", numbers.join(", ")))
}
