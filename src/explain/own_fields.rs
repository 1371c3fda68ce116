//! Walks a game's own fields, down through their structs and maps, and supplies their defaults.

use super::explainer::{Explainer, Fallback};
use super::explanation::Origin;
use crate::language::{Place, name};
use crate::resolve::{FieldOwner, Graph, MergedEntry, path_ids};

impl Explainer<'_> {
    /// `prefix` is what comes before a field's name in a path, such as `data.`.
    pub fn own_fields(&mut self, prefix: &str, owner: &FieldOwner<'_>, graph: &Graph) {
        for own in graph.own_fields(owner.class).fields.iter().filter(|own| owner.carries(own, &graph.types))
        {
            self.own_value(&format!("{prefix}{}", own.field.name), Place::of(own), graph);
        }
    }

    fn own_value(&mut self, path: &str, place: Place<'_>, graph: &Graph) {
        let merged = self.root.at(&path_ids(path));
        let mut keys: Vec<&str> = match graph.declared.struct_of(place.own) {
            _ if merged.is_none() && place.default.is_none() => Vec::new(),
            _ if place.is_map() => {
                let written = merged.map_or(&[][..], MergedEntry::children).iter().map(MergedEntry::key);
                let defaults = place.default.map_or(&[][..], |(map, _)| map.entries());
                written.chain(defaults.iter().map(|entry| entry.key.as_str())).collect()
            }
            Some(structure) if !place.own.is_list => {
                structure.fields.iter().map(|own| own.field.name.as_str()).collect()
            }
            _ => Vec::new(),
        };
        if keys.is_empty() {
            let fallback = place.default.map(|(value, span)| {
                let why = format!("the default, from {}", self.compiler.sources().place(span));
                Fallback::new(value.clone(), Origin::Default, why)
            });
            return self.explain_value(path, &[], fallback);
        }
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            if let Some(inner) = graph.declared.inside(place, name::fold_id(key)) {
                self.own_value(&format!("{path}.{key}"), inner, graph);
            }
        }
    }
}
