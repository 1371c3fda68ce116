//! Stances, parts and liquids that none of the types in play has.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Checker;
use crate::bake::Cooked;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::scene::Section;
use crate::language::{key, name};
use crate::resolve::Outcome;
use crate::source::Span;

/// A body that could wear more types than this is taken to be able to wear anything.
const MAX_TYPES: usize = 256;

/// By name, every type that a body or solid wears at some time. `None` if that is not known.
type Wardrobes<'a> = HashMap<&'a str, Option<Vec<&'a Cooked>>>;

pub fn check(checker: &mut Checker<'_>) {
    let wardrobes = checker.wardrobes();
    checker.stances(&wardrobes);
    checker.parts(&wardrobes);
    checker.liquids(&wardrobes);
}

impl<'a> Checker<'a> {
    fn wardrobes(&self) -> Wardrobes<'a> {
        let mut events: HashMap<&str, Vec<Section<'a>>> = HashMap::default();
        for event in self.top.sections(key::EVENT) {
            events.entry(event.text(key::BODY).unwrap_or_default()).or_default().push(event);
        }
        let bodies =
            self.top.sections(key::BODY).into_iter().map(|body| {
                (body.name, self.worn_by(body, events.get(body.name).map_or(&[], Vec::as_slice)))
            });
        let solids = self.top.sections(key::SOLID).into_iter().map(|solid| {
            let model = solid.get(key::MODEL).map(|it| self.catalog.get(it.value.text()?));
            (solid.name, model.into_iter().collect::<Option<_>>().filter(|_| !solid.is_doubtful()))
        });
        bodies.chain(solids).collect()
    }

    fn worn_by(&self, body: Section<'a>, events: &[Section<'a>]) -> Option<Vec<&'a Cooked>> {
        let graph = self.catalog.graph;
        let named = |key| events.iter().filter_map(move |event| event.get(key));
        if named(key::SWAP).chain(named(key::ADD_STATUS)).any(|it| it.value.is_poisoned()) {
            return None;
        }
        let own =
            named(key::SWAP).chain([body.get(key::TYPE)?]).map(|it| graph.types.index_of(it.value.text()?));
        let statuses =
            named(key::ADD_STATUS).flat_map(|it| it.texts()).map(|(it, _)| graph.status_names.index_of(it));
        let (mut worn, statuses): (BTreeSet<u32>, BTreeSet<u32>) =
            (own.collect::<Option<_>>()?, statuses.collect::<Option<_>>()?);
        let is_unsound = statuses.iter().any(|&it| !graph.status_names.node(it).is_sound);
        if is_unsound || worn.len() * (1 + statuses.len()) > MAX_TYPES {
            return None;
        }
        let outcomes =
            |body: u32| statuses.iter().map(move |&it| (it, graph.statuses[it as usize].outcome(body)));
        let costumes = worn.iter().flat_map(|&own| outcomes(own));
        let costumes: Vec<u32> = costumes
            .filter_map(|(_, it)| if let Outcome::Wears(costume) = it { Some(costume) } else { None })
            .collect();
        worn.extend(costumes);
        let forms = worn.into_iter().flat_map(|body| {
            let overrides = outcomes(body).filter(|&(_, outcome)| outcome == Outcome::Overridden);
            overrides
                .map(|(status, _)| Some(status))
                .chain([None])
                .map(move |status| graph.name(body, status))
        });
        forms.map(|name| self.catalog.get(&name)).collect()
    }

    fn stances(&mut self, wardrobes: &Wardrobes<'a>) {
        let top = self.top;
        for section in [key::BODY, key::EVENT, key::EXPECT].into_iter().flat_map(|table| top.sections(table))
        {
            let Some((stance, span)) = section.texts(key::STANCE).next() else { continue };
            let body = section.text(key::BODY).unwrap_or(section.name);
            let Some(Some(types)) = wardrobes.get(body) else { continue };
            let stances = || types.iter().flat_map(|it| &it.stances).map(|it| it.name.text.as_str());
            if stances().all(|it| it != stance) {
                let warning =
                    Diagnostic::new(Code::UnknownStance, format!("`{body}` has no stance `{stance}`"));
                let warning =
                    warning.label(span, "").note("a body that is asked for a stance that it lacks stands");
                self.advise(warning, (stance, span), stances(), "its stances are");
            }
        }
    }

    fn parts(&mut self, wardrobes: &Wardrobes<'a>) {
        // Each target's parts are gathered once, and so are everyone's, under no name.
        let mut known: BTreeMap<Option<&str>, Option<BTreeSet<&str>>> = BTreeMap::new();
        for expectation in self.top.sections(key::EXPECT) {
            let Some((part, span)) = expectation.texts(key::PART).next() else { continue };
            let target = expectation.text(key::TARGET);
            if target.is_none() && (expectation.get(key::TARGET).is_some() || expectation.is_doubtful()) {
                continue;
            }
            let parts = known.entry(target).or_insert_with(|| {
                let types = match target {
                    Some(target) => wardrobes.get(target)?.clone()?,
                    None => every_type(wardrobes)?,
                };
                let posed =
                    |it: &'a Cooked| it.stances.iter().flat_map(|stance| &stance.parts).chain(&it.parts);
                Some(types.into_iter().flat_map(posed).map(|it| it.name.text.as_str()).collect())
            });
            let Some(parts) = parts.as_ref().filter(|parts| !parts.contains(part)) else { continue };
            let message = match target {
                Some(target) => format!("`{target}` has no part `{}`", words::clipped(part)),
                None => format!("nothing in this scene has a part `{}`", words::clipped(part)),
            };
            let error = Diagnostic::new(Code::UnknownName, message).label(span, "");
            self.advise(error, (part, span), parts.iter().copied(), "the parts are");
        }
    }

    /// A liquid that no body swims in is fine, unless its name is a slip for one that they do.
    fn liquids(&mut self, wardrobes: &Wardrobes<'a>) {
        let Some(types) = every_type(wardrobes) else { return };
        let known: BTreeSet<&str> =
            types.iter().flat_map(|it| it.liquids.iter().flatten()).map(|it| it.text.as_str()).collect();
        for volume in self.top.sections(key::VOLUME) {
            for (liquid, span) in volume.texts(key::LIQUID).filter(|(liquid, _)| !known.contains(liquid)) {
                if let Some(near) = words::nearest(liquid, known.iter().copied().take(100)) {
                    let message = format!("no body in this scene swims or breathes in `{liquid}`");
                    let warning = Diagnostic::new(Code::UnknownLiquid, message).label(span, "");
                    self.report(warning.did_you_mean(near, span, words::quoted(near)));
                }
            }
        }
    }

    /// Reports `diagnostic` with the nearest of `known`, unless only its letter case is amiss.
    fn advise<'k>(
        &mut self,
        diagnostic: Diagnostic,
        (written, span): (&str, Span),
        known: impl Iterator<Item = &'k str>,
        lead: &str,
    ) {
        if !self.has_room() {
            return self.report(diagnostic);
        }
        let known: BTreeSet<&str> = known.take(2000).collect();
        if let Some(right) = known.iter().find(|it| name::alike(it, written)) {
            self.respelt.insert(span, (*right).into());
            return self.report(Diagnostic::respelling(
                span,
                format!("`{written}` is in the wrong letter case"),
                words::quoted(right),
            ));
        }
        let marked = known.iter().copied().find(|it| it.strip_suffix("_COL") == Some(written));
        self.report(match marked.or_else(|| words::nearest(written, known.iter().copied())) {
            Some(near) => diagnostic.did_you_mean(near, span, words::quoted(near)),
            None if known.is_empty() => diagnostic.help("there are none: it is hit as a whole"),
            None => diagnostic.help(format!("{lead} {}", words::a_few(known))),
        });
    }
}

/// Each once, in no order.
fn every_type<'a>(wardrobes: &Wardrobes<'a>) -> Option<Vec<&'a Cooked>> {
    let all: Vec<&Vec<&Cooked>> = wardrobes.values().map(Option::as_ref).collect::<Option<_>>()?;
    let mut types: Vec<&Cooked> = all.into_iter().flatten().copied().collect();
    types.sort_unstable_by_key(|&it| std::ptr::from_ref(it));
    types.dedup_by_key(|it| std::ptr::from_ref(*it));
    Some(types)
}
