//! Body types and their stances.

use core::fmt;
use core::ops::Deref;

use crate::id::{Id, Key};
use crate::layout::{NONE, Section, StanceRecord, flag, turn};
use crate::part::Part;
use crate::shape::Shape;
use crate::types::Type;

/// A body type. It has everything that a [`Type`] has, too.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a>(pub(crate) Type<'a>);

/// A body's shape while it stands, crouches, swims or does whatever else the game names.
#[derive(Clone, Copy)]
pub struct Stance<'a> {
    owner: Type<'a>,
    record: &'a StanceRecord,
}

/// How a body's shape follows the way that it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// It stays axis-aligned.
    None,
    /// It turns about Y.
    Yaw,
    /// It turns about Y and pitches to the ground under it.
    Slope,
}

/// How a body looks for others.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sight {
    /// In metres.
    pub range: f32,
    /// The full angle, in degrees.
    pub field_of_view: f32,
}

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// Top speed on the ground in m/s, before the multipliers of stance and statuses.
    pub speed: f32,
    /// Upward speed at the start of a jump, in m/s.
    pub jump_speed: f32,
    /// Speed gained each second on the ground, as a multiple of the wanted speed.
    pub accelerate: f32,
    /// The same in the air.
    pub air_accelerate: f32,
    /// Speed lost each second on the ground, as a multiple of the present speed.
    pub friction: f32,
    /// Below this speed in m/s, friction acts as it does at this speed.
    pub stop_speed: f32,
    /// Top speed in a liquid, in m/s.
    pub swim_speed: f32,
    /// The most speed that can be wished for in the air, in m/s.
    pub air_speed_cap: Option<f32>,
    /// The multiplier for its speed while it sprints.
    pub sprint_speed: f32,
    /// The seconds that it can sprint for. 0 means for ever.
    pub stamina: f32,
    /// The seconds of stamina that it regains each second while it does not sprint.
    pub stamina_recovery: f32,
    /// Its top speed on a ladder, in m/s.
    pub climb_speed: f32,
    /// The speed that it loses each second in a liquid, as a multiple of the speed that it has.
    pub swim_friction: f32,
    /// How fast it sinks in a liquid that it cannot swim in, in m/s.
    pub sink_speed: f32,
    /// The highest ledge that it climbs out onto, in metres above the liquid's surface.
    pub shore_height: f32,
    /// How fast its eyes follow a step or a new stance: the share of their lag lost each second. 0 means at once.
    pub eye_catch_up: f32,
    /// Extra jumps allowed before landing.
    pub air_jumps: u32,
    /// Whether it flies instead of walking.
    pub fly: bool,
    /// Whether it can sprint.
    pub sprint: bool,
    /// Whether it jumps again on landing while jump stays held.
    pub auto_hop: bool,
    /// Whether it can walk on walls.
    pub wall_walk: bool,
    /// Whether it climbs, and does not swim, where a ladder stands in a liquid.
    pub prefer_ladders: bool,
    /// Whether it refuses drops deeper than its step height.
    pub ledge_guard: bool,
}

/// A body's grapple rope.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rope {
    /// The speed of the hook, in m/s.
    pub speed: f32,
    /// The seconds that the hook flies before it has missed.
    pub timeout: f32,
    /// The acceleration toward an attached hook, in m/s².
    pub pull: f32,
    /// Within this many metres of the hook, the rope does not pull.
    pub slack: f32,
    /// Whether the hook holds on to other bodies.
    pub grabs_bodies: bool,
}

impl<'a> Type<'a> {
    /// This type as a body, unless it is a model.
    pub fn as_body(&self) -> Option<Body<'a>> {
        self.is_body().then_some(Body(*self))
    }
}

impl<'a> Body<'a> {
    /// The type that a status's `override` made this one from: `soldier` for `soldier+bloated`.
    pub fn base(&self) -> Option<Body<'a>> {
        (self.record.base != NONE).then(|| Body(Type::at(self.pack, self.record.base.get() as usize)))
    }

    /// Every stance: `stand` first, then the rest by name.
    pub fn stances(&self) -> impl ExactSizeIterator<Item = Stance<'a>> + Clone + use<'a> {
        let owner = self.0;
        self.pack.table(Section::Stances).run(self.record.stances).map(move |record| Stance { owner, record })
    }

    /// The stance with this name or id, or `stand` if the type lacks it.
    pub fn stance<'k>(&self, key: impl Into<Key<'k>>) -> Stance<'a> {
        let key = key.into();
        self.stances().find(|stance| key.matches(stance.id(), || stance.name())).unwrap_or_else(|| Stance {
            owner: self.0,
            record: self.pack.table(Section::Stances).at(self.record.stances.first),
        })
    }

    /// The tallest step that it walks up, in metres.
    pub fn step_height(&self) -> f32 {
        self.record.body.step_height.get() * self.status_scale
    }

    /// The steepest ground that it stands on, in degrees.
    pub fn max_slope(&self) -> f32 {
        self.record.body.max_slope.get()
    }

    /// Its greatest health.
    pub fn health(&self) -> f32 {
        self.record.body.health.get()
    }

    /// The colour of its blood, as sRGB red, green and blue.
    pub fn blood(&self) -> [u8; 3] {
        let [red, green, blue, _] = self.record.body.blood;
        [red, green, blue]
    }

    /// The liquids that it can swim in, sorted.
    pub fn swims_in(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        self.pack.names(Section::Liquids, self.record.body.swims_in)
    }

    /// Where it can breathe, sorted: `air`, or liquids.
    pub fn breathes_in(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        self.pack.names(Section::Liquids, self.record.body.breathes_in)
    }

    /// The seconds that it lasts where it cannot breathe.
    pub fn breath(&self) -> f32 {
        self.record.body.breath.get()
    }

    /// The damage that it takes each second once its breath has run out.
    pub fn drown_damage(&self) -> f32 {
        self.record.body.drown_damage.get()
    }

    /// Its `rope`.
    pub fn rope(&self) -> Rope {
        let body = &self.record.body;
        Rope {
            speed: body.rope_speed.get(),
            timeout: body.rope_timeout.get(),
            pull: body.rope_pull.get(),
            slack: body.rope_slack.get(),
            grabs_bodies: self.has_flag(flag::GRABS_BODIES),
        }
    }

    /// Its `sight`.
    pub fn sight(&self) -> Sight {
        let body = &self.record.body;
        Sight { range: body.sight_range.get(), field_of_view: body.field_of_view.get() }
    }

    /// Its `movement`.
    pub fn movement(&self) -> Movement {
        let body = &self.record.body;
        Movement {
            speed: body.speed.get(),
            jump_speed: body.jump_speed.get(),
            accelerate: body.accelerate.get(),
            air_accelerate: body.air_accelerate.get(),
            friction: body.ground_friction.get(),
            stop_speed: body.stop_speed.get(),
            swim_speed: body.swim_speed.get(),
            air_speed_cap: Some(body.air_speed_cap.get()).filter(|&cap| cap > 0.0),
            sprint_speed: body.sprint_speed.get(),
            stamina: body.stamina.get(),
            stamina_recovery: body.stamina_recovery.get(),
            climb_speed: body.climb_speed.get(),
            swim_friction: body.swim_friction.get(),
            sink_speed: body.sink_speed.get(),
            shore_height: body.shore_height.get(),
            eye_catch_up: body.eye_catch_up.get(),
            air_jumps: body.air_jumps.get(),
            fly: self.has_flag(flag::FLY),
            sprint: self.has_flag(flag::SPRINT),
            auto_hop: self.has_flag(flag::AUTO_HOP),
            wall_walk: self.has_flag(flag::WALL_WALK),
            prefer_ladders: self.has_flag(flag::PREFER_LADDERS),
            ledge_guard: self.has_flag(flag::LEDGE_GUARD),
        }
    }
}

impl<'a> Deref for Body<'a> {
    type Target = Type<'a>;

    fn deref(&self) -> &Type<'a> {
        &self.0
    }
}

impl<'a> Stance<'a> {
    /// The id of its name.
    pub fn id(&self) -> Id {
        self.owner.pack.name_id(self.record.name)
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        self.owner.pack.name(self.record.name)
    }

    /// What the body moves as. It stands on the body's origin, the feet.
    pub fn shape(&self) -> Shape {
        Shape::read(&self.record.shape, self.owner.status_scale, 1.0)
    }

    /// How the shape follows the way that the body faces.
    pub fn turn(&self) -> Turn {
        match self.record.turn.get() {
            turn::YAW => Turn::Yaw,
            turn::SLOPE => Turn::Slope,
            turn::NONE | 3.. => Turn::None,
        }
    }

    /// The height of the eyes above the feet, in metres.
    pub fn eye_height(&self) -> f32 {
        self.record.eye_height.get() * self.owner.status_scale
    }

    /// The multiplier for the body's speed.
    pub fn speed(&self) -> f32 {
        self.record.speed.get()
    }

    /// Whether some part says how it lies in this stance. If none does, they all follow its height.
    pub fn is_posed(&self) -> bool {
        self.record.posed != 0
    }

    /// The body's parts as they lie in this stance. With none, shots hit [`Stance::shape`].
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'a>> + Clone + use<'a> {
        let height = |stance: &StanceRecord| stance.shape.size[1].get();
        let squash = height(self.record) / height(self.owner.standing().unwrap_or(self.record));
        let posed = self.is_posed();
        let run = if posed { self.record.parts } else { self.owner.record.parts };
        Part::all(self.owner.pack, run, self.owner.sizing(squash, posed))
    }
}

impl fmt::Debug for Stance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stance({:?}, {:?})", self.name(), self.shape())
    }
}
