//! Explains a level: each value of each of its things, and whether a file or the layout gave it.

use super::explainer::Explainer;
use super::explanation::{Explanation, Origin, Reason};
use crate::language::{Entry, Value, key};
use crate::source::Span;

impl Explainer<'_> {
    /// `top` is the level's final table.
    pub fn explain_level(&mut self, top: &Value) {
        let layout = self.root.get(key::LAYOUT).map(|layout| layout.entry.span);
        self.explain_entries(top.entries(), &[], "", layout);
    }

    fn explain_entries(&mut self, entries: &[Entry], outer: &[u64], prefix: &str, layout: Option<Span>) {
        let mut shown = Vec::from_iter(
            entries.iter().filter(|entry| ![key::DOUBT.id, key::COLLIDER.id].contains(&entry.id)),
        );
        shown.sort_by_key(|entry| (!entry.value.entries().is_empty(), &entry.key));
        for entry in shown {
            let ids = [outer, &[entry.id]].concat();
            let path = format!("{prefix}{}", entry.key);
            if let Value::Table(table) = &entry.value {
                self.explain_entries(&table.0, &ids, &format!("{path}."), layout);
                continue;
            }
            let value = entry.value.to_string();
            let mut reasons = self.history(&ids, &path, &path, None);
            match self.root.at(&ids) {
                Some(written) if written.value().text().is_some() && entry.value.text().is_none() => {
                    let why = "that marker's place".to_owned();
                    reasons.push(Reason::new(Origin::Derived, format!("= {value}"), String::new(), why));
                }
                Some(_) => {}
                None => {
                    let (origin, why) = match entry.id {
                        _ if Some(entry.span) == layout => (Origin::Written, "by the layout"),
                        id if id == key::YAW.id => (Origin::Derived, "as its marker faces"),
                        _ => (Origin::Derived, "as for the volume that it is a copy of"),
                    };
                    let place = self.compiler.sources().place(entry.span);
                    reasons.push(Reason::new(origin, format!("= {value}"), place, why.to_owned()));
                }
            }
            self.explanations.push(Explanation { path, value, reasons });
        }
    }
}
