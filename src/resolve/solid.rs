//! Works out a built-in solid's kind and three extents from its `kind`, its sizes and its `fit`.

use serde::Deserialize;

use super::draft::Draft;
use super::merged_tree::MergedEntry;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::deserialize::Written;
use crate::language::solids::{SIZES, ShapeKind};
use crate::language::{Class, Key, key, name};
use crate::mesh::base_name;

/// A built-in solid whose sizes are known. They are in its owner's units, before `scale`.
#[derive(Clone, Copy, Debug)]
pub struct SizedSolid<'a> {
    pub kind: ShapeKind,
    /// Full extents along X, Y and Z.
    pub size: [f64; 3],
    pub steps: u16,
    /// The value that gave each extent.
    pub sources: [&'a MergedEntry<'a>; 3],
}

impl SizedSolid<'_> {
    pub fn height(&self) -> f64 {
        self.size[1]
    }

    pub fn radius(&self) -> f64 {
        self.size[0] / 2.0
    }
}

/// The tables that describe one solid: a `shape` or a part, and then any stance or pose that overrides it.
pub type SolidTables<'l, 'a> = &'l [&'a MergedEntry<'a>];

impl<'a> Draft<'a> {
    /// Returns `None` if the solid is wrong, in which case an error has been reported here or earlier.
    pub(super) fn solid(
        &mut self,
        tables: SolidTables<'_, 'a>,
        what: impl Fn() -> String,
    ) -> Option<SizedSolid<'a>> {
        let is_input = |merged: &&MergedEntry<'_>| {
            [key::DOUBT, key::KIND, key::FIT, key::BONE]
                .iter()
                .chain(&SIZES)
                .any(|key| key.id == merged.entry.id)
        };
        if tables
            .iter()
            .flat_map(|table| table.children())
            .any(|merged| is_input(&merged) && merged.is_poisoned())
        {
            return None;
        }
        let Some((depth, merged_kind)) =
            tables.iter().enumerate().rev().find_map(|(at, table)| Some((at, table.get(key::KIND)?)))
        else {
            let error = self.no_kind(tables[0], &what());
            return self.refuse(error);
        };
        let kind = ShapeKind::deserialize(Written(merged_kind)).ok()?;
        let kind_name = merged_kind.value().text().unwrap_or_default();
        if kind.is_for_models() && self.class == Class::Body {
            let error = Diagnostic::new(
                Code::WrongTier,
                format!("the body `{}` inherits a `{kind_name}`", self.name),
            )
            .label(merged_kind.entry.whole(), "only a model can have this kind")
            .label(self.span, "this is a body")
            .help("give the body a `kind` of its own");
            return self.refuse(error);
        }

        let mut missing = Vec::new();
        let mut solid = SizedSolid { kind, size: [0.0; 3], steps: 0, sources: [merged_kind; 3] };
        for &size in kind.sizes() {
            let found = match (self.size(tables, size)?, tables[0].get(key::BONE)) {
                (None, Some(bone)) => Some((self.size_from_bone(tables[0], bone, kind, size)?, bone)),
                (found, _) => found,
            };
            let Some((value, source)) = found else {
                missing.push(size.name);
                continue;
            };
            let (axes, extent): (&[usize], f64) = match size {
                key::WIDTH => (&[0], value),
                key::HEIGHT => (&[1], value),
                key::DEPTH => (&[2], value),
                key::RADIUS if kind == ShapeKind::Sphere => (&[0, 1, 2], value * 2.0),
                key::RADIUS => (&[0, 2], value * 2.0),
                _ => (&[], 0.0),
            };
            for &axis in axes {
                solid.size[axis] = extent;
                solid.sources[axis] = source;
            }
            if size == key::STEPS {
                solid.steps = value as u16;
            }
        }

        let unused = SIZES.iter().filter(|size| !kind.sizes().contains(size));
        let written =
            unused.filter_map(|&size| tables[depth..].iter().rev().find_map(|table| table.get(size)));
        let mut ignored = written.filter(|size| size.step >= merged_kind.step).peekable();
        let sizes = || words::listed(kind.sizes().iter().map(|size| size.name), "and");
        if let Some(first) = ignored.peek() {
            let error = Diagnostic::new(Code::BadShape, format!("a `{kind_name}` has no `{}`", first.key()));
            let error =
                ignored.fold(error, |error, size| error.label(size.entry.whole(), "this would be ignored"));
            let error = error.label(merged_kind.entry.whole(), format!("{} has this kind", what()));
            return self.refuse(error.help(format!("a `{kind_name}` takes {}", sizes())));
        }
        if !missing.is_empty() {
            let message = format!("{} of `{}` has no {}", what(), self.name, words::listed(&missing, "or"));
            let error = Diagnostic::new(Code::BadShape, message)
                .aspect(missing.join(" "))
                .label(merged_kind.entry.whole(), format!("a `{kind_name}` needs {}", sizes()))
                .help(format!(
                    "add {}",
                    words::listed(missing.iter().map(|size| format!("{size} = …")), "and")
                ));
            let is_own = merged_kind.step as usize + 1 == self.steps.len();
            return self.refuse(if is_own { error } else { error.label(self.span, "in this type") });
        }
        self.refuse_short_capsule(solid, &what)
    }

    /// Finds one size, and the value that gave it. Returns `None` after an error that has been reported, and
    /// `Some(None)` if no table gives the size.
    fn size(&mut self, tables: SolidTables<'_, 'a>, size: Key) -> Option<Option<(f64, &'a MergedEntry<'a>)>> {
        for table in tables.iter().rev() {
            if let Some(written) = table.get(size) {
                return Some(Some((written.value().number()?, written)));
            }
            if let Some(fit) = table.get(key::FIT).filter(|_| size != key::STEPS) {
                let [x, y, z] = self.fitted_extents(fit)?;
                let value = match size {
                    key::WIDTH => x,
                    key::HEIGHT => y,
                    key::DEPTH => z,
                    _ => x.max(z) / 2.0,
                };
                if value <= 0.0 {
                    let error = Diagnostic::new(
                        Code::BadShape,
                        format!("this node is flat, so it gives no `{}`", size.name),
                    );
                    return self.refuse(
                        error
                            .label(fit.entry.span, "")
                            .help(format!("write `{} = …` beside `fit`", size.name)),
                    );
                }
                return Some(Some((value, fit)));
            }
        }
        Some(None)
    }

    /// One size of the solid around the vertices of a part's bone. Returns `None` after an error that has been reported.
    fn size_from_bone(
        &mut self,
        table: &MergedEntry<'_>,
        bone: &MergedEntry<'_>,
        kind: ShapeKind,
        size: Key,
    ) -> Option<f64> {
        /// An extent that is less than this share of the greatest comes from rounding.
        const FLAT: f64 = 1e-5;
        let extents @ [width, height, depth] = self.fitted_to_bone(table, kind)?.size;
        let value = match size {
            key::HEIGHT => height,
            key::DEPTH => depth,
            key::RADIUS => width / 2.0,
            _ => width,
        };
        let greatest = extents.into_iter().fold(0.0, f64::max);
        if value > FLAT * greatest {
            return Some(value);
        }
        let why =
            if greatest > 0.0 { "what this bone moves is flat" } else { "this bone moves no vertex most" };
        let error = Diagnostic::new(Code::BadShape, format!("{why}, so it gives no `{}`", size.name));
        let help = format!("write `{} = …` beside `bone`, or name another bone", size.name);
        self.refuse(error.label(bone.entry.span, "").help(help))
    }

    fn refuse_short_capsule(
        &mut self,
        mut solid: SizedSolid<'a>,
        what: &impl Fn() -> String,
    ) -> Option<SizedSolid<'a>> {
        let [width, height, _] = solid.size;
        if solid.kind != ShapeKind::Capsule || height >= width {
            return Some(solid);
        }
        // Arithmetic, or a model's 32-bit bounds, can leave a sphere-like capsule short by a rounding error.
        // A size that is fitted to a bone gives way to one that is written.
        let [across, tall, _] = solid.sources;
        if height >= width * (1.0 - 1e-6) || tall.entry.id == key::BONE.id {
            solid.size[1] = width;
            return Some(solid);
        }
        if across.entry.id == key::BONE.id {
            solid.size = [height; 3];
            return Some(solid);
        }
        let mut labels = [
            (tall.entry.whole(), format!("{} m tall", words::number(height))),
            (across.entry.whole(), format!("{} m wide", words::number(width))),
        ];
        if across.step > tall.step {
            labels.reverse();
        }
        let message = format!("{} of `{}` is a capsule that is shorter than it is wide", what(), self.name);
        let error = labels
            .into_iter()
            .fold(Diagnostic::new(Code::BadShape, message), |error, (at, text)| error.label(at, text));
        let error =
            error.note("a capsule's `height` is from tip to tip, so it is at least twice its `radius`");
        self.refuse(error.help(format!(
            "make `height` at least {}, or `radius` at most {}, or use a `cylinder`",
            words::number(width),
            words::number(height / 2.0)
        )))
    }

    fn no_kind(&self, table: &MergedEntry<'_>, what: &str) -> Diagnostic {
        let error = Diagnostic::new(Code::MissingField, format!("{what} of `{}` has no `kind`", self.name))
            .label(table.entry.key_span, "neither this nor an ancestor says what kind of solid it is");
        let likely = match (table.get(key::RADIUS), table.get(key::HEIGHT)) {
            (Some(_), Some(_)) => "capsule",
            (Some(_), None) => "sphere",
            (None, _) => "box",
        };
        let add_kind = format!("add `kind = \"{likely}\"`");
        let is_part = self.root.named(key::PART).any(|part| std::ptr::eq(part, table));
        if !is_part || has_sizes(table) || self.colliders().is_empty() {
            return error.help(add_kind);
        }
        let nodes = || self.colliders().iter().take(10_000).map(|collider| base_name(&collider.name));
        let marked = format!("{}_COL", table.key());
        let near =
            nodes().find(|node| name::alike(node, &marked)).or_else(|| words::nearest(table.key(), nodes()));
        match near {
            Some(near) if name::is_legal(near) => {
                error.did_you_mean(near, table.entry.key_span, words::key(near))
            }
            Some(near) => {
                error.help(format!("to tune the model's node, add `node = {}`", words::quoted(near)))
            }
            None => error.help(format!(
                "{add_kind}, or name the part after a node of `mesh`, which has {}",
                words::abbreviated_list(nodes())
            )),
        }
    }
}

/// Whether a table gives any size of a built-in solid.
pub(super) fn has_sizes(table: &MergedEntry<'_>) -> bool {
    SIZES.iter().chain([&key::FIT]).any(|&key| table.get(key).is_some())
}
