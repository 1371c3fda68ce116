//! Rules about scenes: what their names stand for, and which of their keys go together.

mod catalog;
mod geometry;
mod keys;
mod limits;
mod names;
mod roll;
mod script;
mod timing;
mod wardrobe;

use foldhash::HashMap;
use smol_str::SmolStr;

pub use self::catalog::{Catalog, Results};
use self::roll::Roll;
use crate::diagnostic::Diagnostic;
use crate::language::Value;
use crate::language::scene::{Scene, Section};
use crate::parse::SceneFile;
use crate::resolve::Binder;
use crate::source::Span;

const MAX_DIAGNOSTICS: usize = 1000;

/// What every rule looks at, and where it reports.
struct Checker<'a> {
    top: Section<'a>,
    roll: &'a Roll,
    catalog: &'a Catalog<'a>,
    diagnostics: Vec<Diagnostic>,
    /// The proper spelling of each stance and part that was written in the wrong letter case.
    respelt: HashMap<Span, SmolStr>,
}

impl Checker<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        // Past the limit, an error is still kept if it is the only reason to refuse the scene.
        let is_first_error =
            || diagnostic.is_error() && !self.diagnostics.last().is_some_and(Diagnostic::is_error);
        if self.diagnostics.len() < MAX_DIAGNOSTICS || is_first_error() {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether there is still any use in looking for what a name was meant to be, which is dear.
    fn has_room(&self) -> bool {
        self.diagnostics.len() < MAX_DIAGNOSTICS
    }
}

fn whole(value: &Value, span: Span) -> Section<'_> {
    Section { name: "", span, value }
}

/// The scene, unless something is wrong with it or with a type that it names. `start` is its file's.
pub fn check(
    file: &SceneFile,
    start: Span,
    catalog: &Catalog<'_>,
    binder: Binder<'_>,
) -> (Option<Scene>, Vec<Diagnostic>) {
    let mut diagnostics = file.diagnostics.clone();
    if let Some(error) = limits::too_many_tables(whole(&file.top, start)) {
        diagnostics.push(error);
        return (None, diagnostics);
    }
    let mut top = file.top.clone();
    diagnostics.extend(names::bind_types(&mut top, catalog, binder));
    let roll = Roll::call(whole(&top, start), catalog, &file.lost_names, &mut diagnostics);
    names::bind_own(&mut top, &roll, &mut diagnostics);

    let mut checker = Checker {
        top: whole(&top, start),
        roll: &roll,
        catalog,
        diagnostics: Vec::new(),
        respelt: HashMap::default(),
    };
    for rule in [keys::check, geometry::check, script::check, timing::check, wardrobe::check, limits::check] {
        rule(&mut checker);
    }
    let Checker { diagnostics: found, respelt, .. } = checker;
    diagnostics.extend(found);
    names::respell(&mut top, &respelt);

    let top = whole(&top, start);
    let allowed = top.allowed();
    diagnostics.retain(|diagnostic| !allowed.contains(diagnostic.code));
    let is_sound = !top.value.is_poisoned() && !diagnostics.iter().any(Diagnostic::is_error);
    (is_sound.then(|| Scene::read(top)).flatten(), diagnostics)
}
