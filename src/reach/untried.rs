//! Decides which answers could depend on a way of moving that the search does not try.
//!
//! Each such way has a stand-in that can do at least as much. A goal that the stand-in does not reach either is still a "no".

use std::collections::BTreeSet;

use bodyc_runtime::Id;
use bodyc_sim::{Bounds, Mode, Thing};

use super::abilities::{Abilities, CROUCH, Outline, SWIM};
use super::course::Goal;
use super::explorer::Explorer;
use super::graph::Graph;
use super::obstacles::{Blocker, BlockerKind, Tick};
use super::stand_ins::{Advantage, NO_ADVANTAGE, StandIns};
use super::traveller::Traveller;
use super::vectors::{horizontal, union};
use crate::diagnostic::words;
use crate::language::scene::Aid;

/// A fast body overshoots small landings, so these lesser multipliers for speed are tried first.
const LESSER_SPEEDS: [f64; 2] = [1.3, 2.0];

/// No stand-in is more than this many times as fast as the real body.
const MAX_SPEED: f64 = 10.0;

pub fn depends_on(subject: &str) -> String {
    format!("it may depend on {subject}, which is not tried")
}

/// The aids that the traveller has and that can move it, in words.
pub fn aids(traveller: &Traveller, abilities: &Abilities) -> Option<String> {
    let Abilities { rope, .. } = abilities;
    let is_given = |aid| traveller.aids.contains(&aid);
    let can_pull = rope.speed > 0.0 && rope.timeout > 0.0 && rope.pull > 0.0;
    let all = [
        (can_pull && (abilities.has_own_rope || is_given(Aid::Rope)), "the rope"),
        (!abilities.is_immovable && is_given(Aid::Blasts), "a blast"),
        (is_given(Aid::RootMotion), "root motion"),
    ];
    let usable =
        Vec::from_iter(all.into_iter().filter(|&(is_usable, _)| is_usable).map(|(_, name)| name.to_owned()));
    (!usable.is_empty()).then(|| words::joined(usable, "or"))
}

/// Says whether a way that a stand-in found has used its advantage.
type WayFilter<'a> = &'a dyn Fn(&[Tick]) -> bool;

/// For each of `goals`, the reason why it is undecided, if it is. `met` are the props and moving solids that the real body
/// came to.
pub fn doubts(
    stand_ins: &mut StandIns<'_>,
    goals: &[Goal],
    met: &BTreeSet<Thing>,
    budget: u64,
) -> Vec<Option<String>> {
    let explorer = stand_ins.explorer;
    let real = &explorer.entry.abilities;
    let run_speed = real.top_speed(Mode::Foot, true);
    let is_long_jump = |way: &[Tick]| {
        way.iter()
            .any(|(sample, _)| !sample.is_supported() && horizontal(sample.velocity).length() > run_speed)
    };
    let any_way = |_: &[Tick]| true;

    let mut candidates: Vec<(String, Vec<Advantage>, WayFilter<'_>)> = Vec::new();
    if let Some(aids) =
        aids(stand_ins.traveller, real).filter(|_| !real.movement.fly || explorer.was_harmed())
    {
        let flier = Advantage { flies: true, is_tough: explorer.was_harmed(), ..NO_ADVANTAGE };
        candidates.push((aids, vec![flier], &any_way));
    }
    let fastest = other_stances(explorer).into_iter().max_by(|a, b| a.1.speed.total_cmp(&b.1.speed));
    if let Some((name, stance)) = fastest {
        candidates.push((format!("its stance `{name}`"), faster(stance.speed / real.stand.speed), &any_way));
    }
    if real.is_player && !real.movement.fly && real.apex() > 0.0 {
        let speed = real.strafing_speed(breadth(stand_ins.graph));
        candidates.push(("strafe-jumping".to_owned(), faster(speed / run_speed), &is_long_jump));
    }

    let mut reasons = vec![None; goals.len()];
    for (subject, advantages, counts) in candidates {
        let open = Vec::from_iter((0..goals.len()).filter(|&goal| reasons[goal].is_none()));
        let open_goals = Vec::from_iter(open.iter().map(|&goal| goals[goal]));
        let trial =
            stand_ins.try_each(&advantages, &open_goals, budget, |_, way, _| counts(way).then_some(()));
        // A lift or a prop that only the stand-in came to may lead anywhere.
        let is_unfinished = trial.is_over_budget || !trial.met.is_subset(met);
        for (goal, verdict) in open.into_iter().zip(trial.verdicts) {
            reasons[goal] = (verdict.is_some() || is_unfinished).then(|| depends_on(&subject));
        }
    }
    reasons
}

/// Stand-ins that are up to `most` times as fast. There are none unless that is a gain.
fn faster(most: f64) -> Vec<Advantage> {
    let speeds = LESSER_SPEEDS.into_iter().filter(|&speed| speed < most).chain([most.min(MAX_SPEED)]);
    speeds.filter(|_| most > 1.001).map(|speed| Advantage { speed, ..NO_ADVANTAGE }).collect()
}

/// The level distance between opposite corners of the ground in `graph`.
fn breadth(graph: &Graph) -> f64 {
    let points = graph.nodes.iter().map(|node| Bounds::new(node.place.position, node.place.position));
    points.reduce(union).map_or(0.0, |bounds| horizontal(bounds.max - bounds.min).length())
}

/// The body's stances that the search does not take, by name.
fn other_stances(explorer: &Explorer<'_>) -> Vec<(String, Outline)> {
    explorer.drive(|driver| {
        let body = driver.body();
        let is_tried = |id| [Id::STAND, CROUCH, SWIM, Id::of("corpse")].contains(&id);
        let others = body.wears().stances().filter(|stance| !is_tried(stance.id()));
        others.map(|stance| (stance.name().to_owned(), Outline::of(&body, stance.id()))).collect()
    })
}

/// The reason why `blocker` may not stop the body after all: another stance, or a creature to stand on.
pub fn way_past(blocker: &Blocker, explorer: &Explorer<'_>, graph: &Graph) -> Option<String> {
    let fits = |stance: &Outline| match blocker.kind {
        BlockerKind::Headroom(room) => stance.size.y < room,
        BlockerKind::Opening(width) => stance.size.x.min(stance.size.z) < width,
        BlockerKind::Climb | BlockerKind::Other => false,
    };
    if let Some((name, _)) = other_stances(explorer).into_iter().find(|(_, stance)| fits(stance)) {
        return Some(format!("it may get through in its stance `{name}`, which is not tried"));
    }
    let course = explorer.course;
    let mut creatures = course.solid_creatures.iter().filter(|_| blocker.kind == BlockerKind::Climb);
    let (creature, _) = creatures.find(|(_, position)| graph.near(*position).is_some())?;
    Some(depends_on(&format!("standing on `{}`", course.name(*creature))))
}
