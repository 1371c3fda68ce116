//! Says which value to change after a failure, and which lines set it.

use bodyc_runtime::Pack;

use crate::compiler::Compiler;
use crate::diagnostic::{Culprit, Diagnostic, TypeValue};
use crate::explain::{Explanation, Origin, Reason, Subject, explain, explain_under_statuses};
use crate::language::scene::Scene;
use crate::source::Sources;

/// The keys of a placed body that take the place of its type's.
const REPLACING_KEYS: [&str; 2] = ["step_height", "max_slope"];

/// A cap on how many different values are traced for one scene, since each one merges a whole type again.
const MAX_TRACED: usize = 100;

pub struct Adviser<'a> {
    pub scene: &'a Scene,
    /// The files that `scene` was read from.
    pub scene_sources: &'a Sources,
    /// The compiler that baked `pack`.
    pub compiler: &'a Compiler,
    pub pack: Pack<'a>,
}

impl Adviser<'_> {
    /// Gives a `help` to each failure that a type's value is to blame for.
    pub fn add_help(&self, diagnostics: &mut [Diagnostic]) {
        let mut traced: Vec<(TypeValue, Option<String>)> = Vec::new();
        for diagnostic in diagnostics {
            let Some(Culprit::Value(value)) = diagnostic.culprit.as_deref() else { continue };
            if traced.len() < MAX_TRACED && traced.iter().all(|(known, _)| known != value) {
                traced.push((value.clone(), self.advise(value)));
            }
            diagnostic.help = match traced.iter().find(|(known, _)| known == value) {
                Some((_, advice)) => advice.clone(),
                None => Some(format!("change `{}`; `bodyc explain` says where it is set", value.path)),
            };
        }
    }

    /// For example, "change `step_height` of `soldier`, which is set to 0.25 at types.toml:4".
    pub fn advise(&self, value: &TypeValue) -> Option<String> {
        let TypeValue { body, path, .. } = value;
        if REPLACING_KEYS.contains(&path.as_str())
            && let Some(place) = self.place_of_own_key(body, path)
        {
            return Some(format!(
                "change `{path}` of `{body}`, which is set at {place} in place of its type's"
            ));
        }
        let graph = &self.compiler.analysis()?.graph;
        let worn = self.pack.wears(value.own_type, None, value.statuses.iter().copied()).ok()?;
        let all = explain_under_statuses(&worn, &value.statuses, &self.pack, self.compiler)?.explanations;
        // A stance takes the sizes that it does not write from `shape`, and so does a stance that the type lacks.
        let standing =
            path.strip_prefix("stance.").and_then(|rest| Some(format!("shape.{}", rest.rsplit_once('.')?.1)));
        let find = |path: &str| all.iter().find(|explanation| explanation.path == path);
        let is_own = |explanation: &&Explanation| {
            standing.is_none() || explanation.reasons.iter().all(|reason| reason.origin != Origin::OtherKey)
        };
        let explanation = find(path).filter(is_own).or_else(|| find(standing.as_deref()?))?;

        let name = worn.body().base().unwrap_or(worn.body()).name();
        let mut steps = history(explanation);
        let is_length = crate::explain::is_length(path);
        if let Some(place) = self.place_of_own_key(body, "scale").filter(|_| is_length) {
            steps.push(format!("× the `scale` of `{body}` at {place}"));
        }
        let mut advice =
            format!("change `{}` of `{name}`, which is {}", explanation.path, steps.join(", then "));
        if explanation.reasons_in_effect().next()?.place.is_empty() {
            let definition = &graph.types.node(graph.types.index_of(name)?).definition;
            advice += &format!("; set it in the type at {}", self.compiler.sources().place(definition.span));
        }
        Some(advice)
    }

    /// Where the scene or its level writes `key` for one placed body.
    fn place_of_own_key(&self, body: &str, key: &str) -> Option<String> {
        if let Some(placed) = self.scene.bodies.iter().find(|placed| placed.name == body) {
            let (_, span) = placed.lines().find(|(written, _)| *written == key)?;
            return Some(self.scene_sources.place(span));
        }
        let level = format!("level.{}", self.scene.level.as_deref().filter(|_| !body.is_empty())?);
        let all = explain(Subject::named(&level, &self.compiler.analysis()?.graph)?, self.compiler);
        let path = format!("body.{body}.{key}");
        all.into_iter().find(|explanation| explanation.path == path)?.reasons.pop().map(|reason| reason.place)
    }
}

/// Each change that is still in effect, in the order in which they apply.
fn history(explanation: &Explanation) -> Vec<String> {
    let describe =
        |Reason { change, place, why, origin, .. }: &Reason| match (change.strip_prefix("= "), origin) {
            (Some(value), Origin::FixedDefault) => format!("{value} by default"),
            (Some(value), Origin::Written | Origin::OtherKey) => format!("set to {value} at {place}"),
            (Some(value), _) if place.is_empty() => format!("{value} ({why})"),
            (Some(value), _) => format!("{value} ({why}, at {place})"),
            (None, Origin::Scale) => format!("{change} by `scale` at {place}"),
            (None, Origin::StatusScale) => format!("{change} by {why} at {place}"),
            (None, _) => format!("{change} at {place}"),
        };
    explanation.reasons_in_effect().map(describe).collect()
}
