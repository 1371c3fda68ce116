//! What keeps a scene from running for ever, or filling memory.

use std::collections::BTreeSet;

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, words};
use crate::language::scene::{Section, USUAL_LAYER};
use crate::language::{Case, Entry, key};

const MAX_TABLES: usize = 100_000;
const MAX_MOVERS: usize = 16_384;
const MAX_PARTS: usize = 1_000_000;
/// Ticks times all that is moved or checked on each: a minute or two.
const MAX_WORK: u64 = 30_000_000;
/// This many solids that do not move cost a tick as much as one body does.
const STILL_SOLIDS: usize = 100;
const MAX_LAYERS: usize = 32;

fn limit(what: &str, most: usize, has: usize) -> Diagnostic {
    let (most, has) = (words::grouped(most), words::grouped(has));
    Diagnostic::new(Code::Limit, format!("a scene may have {most} {what}, and this has {has}"))
}

/// This comes before any other rule, so that none of them has more than this to do.
pub fn too_many_tables(top: Section<'_>) -> Option<Diagnostic> {
    top.value.entries().iter().find_map(|entry| {
        let count = entry.value.entries().len() + entry.value.items().len();
        let error = || limit(&format!("`{}` tables", entry.key), MAX_TABLES, count).label(entry.key_span, "");
        (count > MAX_TABLES).then(error)
    })
}

pub fn check(checker: &mut Checker<'_>) {
    let top = checker.top;
    let movers =
        checker.roll.members(false).filter(|it| matches!(it.cases, [Case::Body | Case::Prop])).count();
    let solids = top.sections(key::SOLID);
    let models = solids.iter().filter_map(|solid| checker.catalog.get(solid.text(key::MODEL)?));
    let parts: usize = models.map(|model| model.parts.len()).sum();
    if movers > MAX_MOVERS {
        checker.report(limit("bodies and props", MAX_MOVERS, movers).label(top.span, ""));
    } else if parts > MAX_PARTS {
        checker.report(limit("parts in its models", MAX_PARTS, parts).label(top.span, ""));
    } else if let Some(ticks) = top.get(key::TICKS) {
        checker.work(ticks, movers);
    }
    checker.layers();
}

impl Checker<'_> {
    fn work(&mut self, ticks: &Entry, movers: usize) {
        let (top, events) = (self.top, self.top.sections(key::EVENT));
        let count =
            |sections: &[Section<'_>], key| sections.iter().filter(|it| it.get(key).is_some()).count();
        let is_lift = |solid: &&Section<'_>| {
            solid.get(key::VELOCITY).is_some()
                && self.roll.find(solid.name, false).is_some_and(|it| it.cases != [Case::Prop])
        };
        let started: BTreeSet<&str> = events
            .iter()
            .filter(|it| it.get(key::VELOCITY).is_some())
            .filter_map(|it| it.text(key::SOLID))
            .collect();
        let solids = top.sections(key::SOLID);
        let lifts = solids.iter().filter(is_lift).count() + started.len();
        let expectations = top.sections(key::EXPECT);
        let touched =
            expectations.iter().flat_map(|it| it.texts(key::TOUCHED).chain(it.texts(key::UNTOUCHED)));
        let is_a_zone = |name| {
            self.roll.find(name, false).is_some_and(|it| matches!(it.cases, [Case::Liquid | Case::Ladder]))
        };
        let zones = touched.filter(|&(name, _)| is_a_zone(name)).count();
        let each_tick =
            (movers + lifts + zones + solids.len() / STILL_SOLIDS + count(&events, key::PROJECTILE)) as u64;
        let watched = |it: &Section<'_>| {
            let named =
                [key::SEES, key::UNSEEN, key::TOUCHED, key::UNTOUCHED].map(|key| it.texts(key).count());
            let span = it.number(key::UNTIL)? - it.number(key::TICK).unwrap_or(0.0);
            Some(span as u64 * (1 + named.iter().sum::<usize>() as u64))
        };
        let watching: u64 = expectations.iter().filter_map(watched).sum();
        // A blast may reach everything that moves.
        let blasts = ((count(&events, key::BLAST) + count(&events, key::PROJECTILE)) * movers) as u64;
        let work = ticks.value.number().unwrap_or(0.0) as u64 * each_tick + watching + blasts;
        if work > MAX_WORK {
            let error = limit("steps of work", MAX_WORK as usize, work as usize)
                .label(ticks.whole(), "")
                .note("a step is one tick of one body, prop, lift, projectile or `until`");
            self.report(error.help("shorten it, or split it"));
        }
    }

    fn layers(&mut self) {
        let top = self.top;
        let sections = [key::BODY, key::SOLID, key::QUERY].map(|table| top.sections(table)).concat();
        let mut layers = BTreeSet::from([USUAL_LAYER]);
        layers.extend(sections.iter().flat_map(|it| it.texts(key::LAYERS)).map(|(layer, _)| layer));
        if layers.len() > MAX_LAYERS {
            return self.report(limit("collision layers", MAX_LAYERS, layers.len()).label(top.span, ""));
        }
        let is_hidden = |it: &Section<'_>| {
            it.is_doubtful() || it.get(key::LAYERS).is_some_and(|it| it.value.is_poisoned())
        };
        if sections.iter().any(is_hidden) {
            return;
        }
        for (layer, span) in
            sections.iter().flat_map(|it| it.texts(key::MASK)).filter(|(it, _)| !layers.contains(it))
        {
            let error = Diagnostic::new(
                Code::UnknownName,
                format!("nothing in this scene is in the layer `{layer}`"),
            );
            let error = error.label(span, "");
            self.report(match words::nearest(layer, layers.iter().copied()) {
                Some(near) => error.did_you_mean(near, span, words::quoted(near)),
                None => error.help(format!("its layers are {}", words::a_few(&layers))),
            });
        }
    }
}
