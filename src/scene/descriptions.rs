//! Describes in words where a thing is and what happened to it, for failed expectations and for summaries.

// The simulation's enums are `#[non_exhaustive]`, so each match needs a `_` arm. This lint fails as soon as
// such an arm would cover a real variant.
#![deny(clippy::wildcard_enum_match_arm)]

use bodyc_runtime::{Id, PlacedKind};
use bodyc_sim::{BodyView, Cause, Filter, Hit, Mode, Pose, Rotation, Surface, Thing, Vec3};

use super::blockage::{BlockCause, Blockage};
use super::history::DamageRun;
use super::number_format::{number, rounded, vector};
use super::state::SceneState;
use crate::describe::stacking::hidden_overrides;
use crate::diagnostic::{Diagnostic, TypeValue, words};
use crate::language::scene::{Expectation, Located, SceneQuery};

/// Returns the state of a body's rope, spelt as in scene files.
pub fn rope(body: &BodyView<'_>) -> &'static str {
    body.hook().map_or("none", |hook| if hook.anchor.is_some() { "attached" } else { "flying" })
}

fn describe_ticks([first, last]: [u32; 2]) -> String {
    if first == last { format!("at tick {first}") } else { format!("from tick {first} to {last}") }
}

impl SceneState {
    /// Returns one line for each body and prop, and one for the latest answer to each query.
    pub fn summary(&self) -> impl Iterator<Item = String> {
        let things = self.instance.movers().filter_map(|(name, thing)| {
            let state =
                self.simulation().body(thing).map(|body| format!("; it {}", self.describe_body(&body)));
            Some(format!("`{name}` is {}{}", self.describe_motion(thing)?, state.unwrap_or_default()))
        });
        things.chain(
            self.answers
                .iter()
                .map(|(name, (_, hit))| format!("`{name}` {}", self.describe_hit(hit.as_ref()))),
        )
    }

    /// Adds notes to a failed expectation that say where its subject is, what blocked it and what hurt it.
    pub(super) fn add_thing_notes(
        &self,
        mut error: Diagnostic,
        thing: Thing,
        expected: &Expectation,
    ) -> Diagnostic {
        let name = self.instance.name(thing);
        error.notes.extend(self.describe_motion(thing).map(|motion| format!("`{name}` is {motion}")));
        let Ok(body) = self.simulation().body(thing) else { return error };
        let Some(thing_history) = self.history.of(thing) else { return error };
        error.notes.push(format!("it {}", self.describe_body(&body)));
        let pack = self.simulation().pack();
        let statuses = Vec::from_iter(body.statuses().map(|(status, _)| status));
        if let Ok(worn) = pack.wears(body.own_type(), None, statuses.iter().copied()) {
            let hidden =
                hidden_overrides(&worn, statuses.iter().filter_map(|&status| pack.status(status).ok()));
            error.notes.extend(
                hidden
                    .into_iter()
                    .map(|hides| format!("{hides}: only one counts, though every `modify` does")),
            );
        }
        if let Some(blockage) = &thing_history.blockage {
            error.notes.push(format!(
                "{}, {}",
                describe_ticks(blockage.ticks),
                self.describe_blockage(blockage)
            ));
            if let Some(solid) = self
                .instance
                .object(blockage.blocked.surface.thing)
                .filter(|_| blockage.ticks[1] == self.tick)
            {
                let label = match blockage.cause {
                    BlockCause::Drop(_) => "it is at an edge of this",
                    BlockCause::Climbing(_) => "it is still climbing this",
                    BlockCause::Misfit(_) | BlockCause::Ceiling | BlockCause::Body | BlockCause::Wall => {
                        "this is in its way"
                    }
                };
                error = error.label(solid.span, label);
            }
        }
        let remaining = self.remaining_distance(thing, expected);
        error.notes.extend(remaining.map(|left| format!("it is on its way, with {} m to go", number(left))));
        error.notes.extend(
            thing_history
                .depenetration
                .map(|(tick, by)| format!("at tick {tick} it was moved out of a solid, by {}", vector(by))),
        );
        let is_about_health = expected.health.is_some() || expected.alive.is_some() || !body.is_alive();
        error.notes.extend(thing_history.damage.as_ref().filter(|_| is_about_health).map(describe_damage));
        error
    }

    /// Adds a note to a failed expectation that says what its query hit.
    pub(super) fn add_query_notes(
        &self,
        error: Diagnostic,
        query: &Located<SceneQuery>,
        hit: Option<&Hit>,
    ) -> Diagnostic {
        let tick = query.tick.unwrap_or(self.scene.settings.ticks);
        error.label(query.line("name"), "").note(format!(
            "at tick {tick}, `{}` {}",
            query.name,
            self.describe_hit(hit)
        ))
    }

    /// Says why one body does not see another, with the path of the value to change if there is one.
    pub(super) fn why_unseen(&self, viewer_thing: Thing, other: &str) -> (String, Option<&'static str>) {
        let simulation = self.simulation();
        let pair = [viewer_thing, self.instance.thing(other)];
        let [Ok(viewer), Ok(target)] = pair.map(|thing| simulation.body(thing)) else {
            return (format!("`{other}` has been removed"), None);
        };
        let [from, to] = [viewer, target].map(|body| body.position() + Vec3::Y * body.eye_height());
        let sight = viewer.wears().sight();
        let distance = (to - from).length();
        let ahead = Pose::new(Vec3::ZERO, Rotation::from_degrees([-viewer.pitch(), viewer.yaw(), 0.0]))
            .apply(Vec3::Z);
        let angle = libm::acos((ahead.dot(to - from) / distance).clamp(-1.0, 1.0)).to_degrees();
        match simulation.ray(from, to, Filter::SIGHT.ignoring(&pair)) {
            _ if !viewer.is_alive() => ("it is dead".to_owned(), None),
            _ if !(viewer.is_active() && target.is_active()) => {
                ("one of them is not active".to_owned(), None)
            }
            _ if distance > sight.range.into() => {
                let why = format!("`{other}` is {} m away, and it sees {} m", number(distance), sight.range);
                (why, Some("sight.range"))
            }
            _ if angle > (sight.field_of_view / 2.0).into() => {
                let why = format!(
                    "`{other}` is {}° from where it looks, and it sees {}° each way",
                    rounded(angle, 1),
                    sight.field_of_view / 2.0
                );
                (why, Some("sight.field_of_view"))
            }
            Some(hit) => (format!("{} is in the way", self.describe_part(hit.thing, hit.part)), None),
            None => (format!("`{other}` is just out of its sight"), None),
        }
    }

    /// Names a thing or one of its parts, as in "`Step1_COL` of `level`".
    pub fn describe_part(&self, thing: Thing, part: Option<Id>) -> String {
        let owner = self.instance.name(thing);
        self.instance
            .part_name(thing, part)
            .map_or(format!("`{owner}`"), |part| format!("`{part}` of `{owner}`"))
    }

    /// Names what a body touches, and its material if it has one.
    pub fn describe_surface(&self, surface: &Surface) -> String {
        let part = self.describe_part(surface.thing, surface.part);
        match self.instance.material_name(surface.material) {
            Some(material) => format!("{part}, which is `{}`", words::clipped(material)),
            None => part,
        }
    }

    pub fn describe_hit(&self, hit: Option<&Hit>) -> String {
        match hit {
            None => "hits nothing".to_owned(),
            Some(hit) if hit.depth > 0.0 => {
                format!("starts {} m inside {}", number(hit.depth), self.describe_part(hit.thing, hit.part))
            }
            Some(hit) => format!(
                "hits {} after {} m, at {}",
                self.describe_part(hit.thing, hit.part),
                number(hit.distance),
                vector(hit.point)
            ),
        }
    }

    /// Describes a thing's position and motion, as in "at [0, 0, 4], at rest on `floor`".
    fn describe_motion(&self, thing: Thing) -> Option<String> {
        let (place, velocity) = self.instance.motion(thing)?;
        let speed_text = match number(velocity.length()) {
            0.0 => "at rest".to_owned(),
            _ => format!("moving at {} m/s", vector(velocity)),
        };
        let footing = self.simulation().body(thing).map(|body| self.footing(&body));
        Some(format!("at {}, {speed_text}{}", vector(place), footing.unwrap_or_default()))
    }

    /// Says what a body stands on or is in, to follow its speed in a sentence.
    fn footing(&self, body: &BodyView<'_>) -> String {
        match body.mode() {
            _ if !body.is_active() => " and not active".to_owned(),
            _ if body.is_stuck() => " inside a solid".to_owned(),
            _ if body.is_pinned() => " and pinned by a lift".to_owned(),
            Mode::Swim => " in a liquid".to_owned(),
            Mode::Climb => {
                let tops = self.instance.volumes_around(body, PlacedKind::Ladder).map(|ladder| ladder.max.y);
                let is_at_top = tops.reduce(f64::max).is_some_and(|top| top <= body.position().y);
                if is_at_top { " at the top of a ladder" } else { " on a ladder" }.to_owned()
            }
            Mode::Foot | Mode::Wall | Mode::Fly => match body.ground().or(body.grip()) {
                Some(surface) => format!(" on {}", self.describe_surface(&surface)),
                None => " in the air".to_owned(),
            },
            _ => String::new(),
        }
    }

    /// Describes a body's type, stance and health, to follow the word "it" in a sentence.
    fn describe_body(&self, body: &BodyView<'_>) -> String {
        let wears = body.wears().name();
        let stance = self.instance.stance_name(body);
        let height = number(body.shape().height().into());
        let health = if body.is_alive() {
            format!("has {} health", number(body.health()))
        } else {
            "is dead".to_owned()
        };
        let waits = if body.is_waiting() { ", waits for room to change shape," } else { "" };
        format!("wears `{wears}`, is {height} m tall in `{stance}`{waits} and {health}")
    }

    /// Says what blocked a body in the last tick and why, if anything did, with the value that would let it pass.
    pub fn describe_current_blockage(&self, body: Thing) -> Option<(String, Option<TypeValue>)> {
        let recorded = self.history.of(body).and_then(|thing_history| thing_history.blockage.as_ref());
        let blockage = Blockage::now(body, &self.instance, self.tick, recorded)?;
        Some((self.describe_blockage(&blockage), blockage.value))
    }

    fn describe_blockage(&self, blockage: &Blockage) -> String {
        let solid = self.describe_part(blockage.blocked.surface.thing, blockage.blocked.surface.part);
        let why = match blockage.cause {
            BlockCause::Drop(step) => {
                return format!(
                    "its `ledge_guard` kept it on {solid}: the drop is more than its `step_height` of {} m",
                    number(step)
                );
            }
            BlockCause::Climbing(speed) => {
                let way = if speed > 0.0 { "up" } else { "down" };
                return format!("it was climbing {way} {solid}, at {} m/s", number(speed.abs()));
            }
            BlockCause::Misfit(misfit) => misfit.describe(3),
            BlockCause::Ceiling => "a ceiling".to_owned(),
            BlockCause::Wall => "a wall".to_owned(),
            BlockCause::Body => "a body that stops `bodies`".to_owned(),
        };
        let crouch = if blockage.fits_crouched { "; it would fit if it crouched" } else { "" };
        format!("{solid} stopped it: {why}{crouch}")
    }
}

fn describe_damage(DamageRun { cause, amount, ticks }: &DamageRun) -> String {
    let cause = match cause {
        Cause::Fall => "a fall",
        Cause::Liquid => "a liquid",
        Cause::Drowning => "drowning",
        Cause::Projectile => "a projectile",
        Cause::Blast => "a blast",
        Cause::Game => "an event",
        _ => "something",
    };
    format!("it was last hurt {}, for {} by {cause}", describe_ticks(*ticks), number(*amount))
}
