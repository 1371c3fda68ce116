//! The field table: every built-in field that holds a plain value, declared once.
//!
//! The compiler's checks, the schemas, the pack's records and their validation, the Rust accessors, `inspect`, the C and
//! C# structs and the reference pages all come from here. To add a field, add an entry and run `cargo xtask generate`.
//!
//! | Key | Meaning |
//! |---|---|
//! | The comment | What designers and programmers read. Keep it to ASCII, since it reaches the C header |
//! | The word after the name | Its [`FieldKind`] |
//! | `default` | Its value where a type file does not write it. With none, the compiler works one out or bakes 0 |
//! | `body_default` | The default for a body, where that differs from a model's |
//! | `range` | The numbers that a type file may write and a pack may hold |
//! | `offset`, `bit` | Its place in its record. A new field goes at the record's end, and a released one never moves |
//! | `since` | The first pack format version that has it. For a new field, that is the one after the last release's |

use super::declare::declare_fields;
use super::spec::{
    FieldDef, FieldGroup, FieldKind, FieldSpec, FieldTable, Literal, NOT_NEGATIVE, POSITIVE, between,
};
use crate::body::{Body, Stance};
use crate::layout::Section;
use crate::part::Part;
use crate::status::Status;
use crate::types::Type;

declare_fields! {
    mod types for Type, in Section::Types, bodies_only: false;

    fields {
        /// Multiplies shapes, parts, mesh colliders, `eye_height` and a written `step_height`. The pack holds
        /// `scale` times `mesh_scale`, which is the scale at which a game draws the mesh.
        scale: Length { default: 1.0, range: POSITIVE, offset: 24, since: 1 },
    }

    /// How it behaves as a physical object.
    physics: Physics {
        /// Its mass in kilograms.
        mass: Number { default: 1.0, body_default: 80.0, range: POSITIVE, offset: 28, since: 1 },
        /// The friction of its surface against whatever it touches. How quickly a walking body stops is set
        /// by `movement.friction` instead.
        friction: Number { default: 0.4, range: between(0.0, 1.0), offset: 32, since: 1 },
        /// How much it bounces.
        restitution: Number { default: 0.0, range: between(0.0, 1.0), offset: 36, since: 1 },
        /// `true` means that nothing can push it. A model with `false` is a prop.
        immovable: Flag { default: true, body_default: false, offset: 18, bit: 0, since: 1 },
        /// Whether it falls.
        gravity: Flag { default: true, offset: 18, bit: 1, since: 1 },
    }

    /// The damage that it takes from landing.
    fall: Fall {
        /// The fastest landing that does no harm, in m/s. Under the usual gravity, 14 is a fall of 4.3 m.
        safe_speed: Number { default: 14.0, range: NOT_NEGATIVE, offset: 188, since: 1 },
        /// The damage for each m/s above `safe_speed`.
        damage: Number { default: 5.0, range: NOT_NEGATIVE, offset: 192, since: 1 },
        /// A landing's speed is the fastest speed of the fall during this many seconds before the landing.
        window: Number { default: 0.1, range: between(0.0, 0.2), offset: 196, since: 1 },
    }

    /// What it does to a body that walks on it.
    surface: TypeSurface {
        /// A multiplier for the friction and acceleration of a body that stands on it. Ice has about 0.1.
        grip: Number { default: 1.0, range: between(0.0, 100.0), offset: 220, since: 2 },
        /// A multiplier for the top speed of a body that stands on it. Mud has about 0.5.
        speed: Number { default: 1.0, range: between(0.0, 100.0), offset: 224, since: 2 },
    }
}

declare_fields! {
    mod bodies for Body, in Section::Types, bodies_only: true;

    fields {
        /// The body's full health. When a swap or a status changes this value, a living body keeps the same
        /// share of its health.
        health: Number { default: 100.0, range: POSITIVE, offset: 64, since: 1 },
        /// The colour of its blood.
        blood: Color { default: 0x8a0303, offset: 68, since: 1 },
        /// The tallest step that it walks up, in metres. By default, a fifth of its standing height.
        step_height: Length { range: NOT_NEGATIVE, offset: 56, since: 1 },
        /// The steepest ground that it stands on, in degrees.
        max_slope: Number { default: 46.0, range: between(0.0, 90.0), offset: 60, since: 1 },
        /// The liquids that the body can swim in. The body sinks in any other liquid.
        swims_in: Liquids { default: &["water"], offset: 76, since: 1 },
        /// Where it can breathe: `air`, or liquids.
        breathes_in: Liquids { default: &["air"], offset: 84, since: 1 },
        /// How long the body can hold its breath, in seconds.
        breath: Number { default: 20.0, range: NOT_NEGATIVE, offset: 72, since: 1 },
        /// The damage that it takes each second once its breath has run out.
        drown_damage: Number { default: 10.0, range: NOT_NEGATIVE, offset: 168, since: 1 },
    }

    /// How the body sees other bodies.
    sight: Sight {
        /// How far it sees, in metres.
        range: Number { default: 40.0, range: NOT_NEGATIVE, offset: 92, since: 1 },
        /// The width of the body's view from one edge to the other, in degrees.
        field_of_view: Number { default: 120.0, range: between(0.0, 360.0), offset: 96, since: 1 },
    }

    /// How it moves.
    movement: Movement {
        /// Its top speed on the ground, in m/s, before the multipliers of its stance and statuses.
        speed: Number { default: 9.0, range: NOT_NEGATIVE, offset: 100, since: 1 },
        /// Its upward speed at the start of a jump, in m/s.
        jump_speed: Number { default: 7.6, range: NOT_NEGATIVE, offset: 104, since: 1 },
        /// How quickly a player speeds up on the ground. Each second, the body gains this many times the
        /// speed that it is trying to reach.
        accelerate: Number { default: 10.0, range: NOT_NEGATIVE, offset: 108, since: 1 },
        /// How quickly a player speeds up in the air. Each second, the body gains this many times the speed
        /// that it is trying to reach.
        air_accelerate: Number { default: 1.0, range: NOT_NEGATIVE, offset: 112, since: 1 },
        /// How quickly the body slows down on the ground. Speed is lost at a rate of this many times the
        /// current speed each second.
        friction: Number { default: 6.0, range: NOT_NEGATIVE, offset: 116, since: 1 },
        /// A speed in m/s. Friction brakes a slower body as hard as if the body were moving at this speed, so
        /// a higher value gives a sharper stop.
        stop_speed: Number { default: 2.8, range: NOT_NEGATIVE, offset: 120, since: 1 },
        /// Its top speed in a liquid, in m/s.
        swim_speed: Number { default: 4.5, range: NOT_NEGATIVE, offset: 124, since: 1 },
        /// Steering in the air adds no speed once the body moves this fast in the steered direction, in m/s.
        /// 0 means no cap.
        air_speed_cap: OptionalNumber { default: 0.0, range: NOT_NEGATIVE, offset: 128, since: 1 },
        /// The multiplier for its speed while it sprints.
        sprint_speed: Number { default: 1.5, range: NOT_NEGATIVE, offset: 136, since: 1 },
        /// The seconds that it can sprint for. 0 means for ever.
        stamina: Number { default: 6.0, range: NOT_NEGATIVE, offset: 140, since: 1 },
        /// The seconds of stamina that the body regains for each second without sprinting.
        stamina_recovery: Number { default: 1.0, range: NOT_NEGATIVE, offset: 144, since: 1 },
        /// Its top speed on a ladder, in m/s.
        climb_speed: Number { default: 3.0, range: NOT_NEGATIVE, offset: 148, since: 1 },
        /// How quickly the body slows down in a liquid. Speed is lost at a rate of this many times the
        /// current speed each second.
        swim_friction: Number { default: 4.0, range: NOT_NEGATIVE, offset: 152, since: 1 },
        /// The speed at which the body sinks in a liquid that is not in `swims_in`, in m/s.
        sink_speed: Number { default: 3.0, range: NOT_NEGATIVE, offset: 156, since: 1 },
        /// The highest ledge that it climbs out onto, in metres above the liquid's surface.
        shore_height: Number { default: 1.2, range: NOT_NEGATIVE, offset: 160, since: 1 },
        /// How quickly the eyes catch up after a step or a change of stance. They move at this many times the
        /// remaining distance each second. 0 means at once.
        eye_catch_up: Number { default: 12.0, range: NOT_NEGATIVE, offset: 164, since: 1 },
        /// How many extra jumps the body can make in the air. 1 gives a double jump.
        air_jumps: Count { default: 0, range: between(0.0, 1000.0), offset: 132, since: 1 },
        /// Whether it flies instead of walking.
        fly: Flag { default: false, offset: 18, bit: 2, since: 1 },
        /// Whether it can sprint.
        sprint: Flag { default: false, offset: 18, bit: 3, since: 1 },
        /// Whether it jumps again on landing while jump stays held.
        auto_hop: Flag { default: false, offset: 18, bit: 4, since: 1 },
        /// Whether it can walk on walls.
        wall_walk: Flag { default: false, offset: 18, bit: 5, since: 1 },
        /// Whether the body climbs instead of swimming where a ladder stands in a liquid.
        prefer_ladders: Flag { default: false, offset: 18, bit: 6, since: 1 },
        /// Whether the body refuses to walk off a drop that is deeper than its `step_height`.
        ledge_guard: Flag { default: false, offset: 18, bit: 7, since: 1 },
        /// How long the body can still jump after walking off a ledge, in seconds.
        coyote_time: Number { default: 0.0, range: between(0.0, 10.0), offset: 200, since: 2 },
        /// A press of jump up to this many seconds before landing makes the body jump on landing, even if the
        /// button has been released.
        jump_buffer: Number { default: 0.0, range: between(0.0, 10.0), offset: 204, since: 2 },
        /// The share of a jump's upward speed that is lost when the button is released, so that a tap makes a
        /// low jump.
        jump_cut: Number { default: 0.0, range: between(0.0, 1.0), offset: 208, since: 2 },
        /// A multiplier for the gravity that acts on the body.
        gravity_scale: Number { default: 1.0, range: between(0.0, 100.0), offset: 212, since: 2 },
        /// Whether crouching in the air pulls its feet up, so that it can reach a higher ledge.
        crouch_jump: Flag { default: false, offset: 216, bit: 0, since: 2 },
    }

    /// Its grapple rope, if the game gives it one.
    rope: Rope {
        /// The speed of the hook, in m/s.
        speed: Number { default: 60.0, range: NOT_NEGATIVE, offset: 172, since: 1 },
        /// How long the hook flies before the shot counts as a miss, in seconds.
        timeout: Number { default: 1.0, range: NOT_NEGATIVE, offset: 176, since: 1 },
        /// The acceleration toward an attached hook, in metres per second squared.
        pull: Number { default: 45.0, range: NOT_NEGATIVE, offset: 180, since: 1 },
        /// Within this many metres of the hook, the rope does not pull.
        slack: Number { default: 1.5, range: NOT_NEGATIVE, offset: 184, since: 1 },
        /// Whether the hook holds on to other bodies.
        grabs_bodies: Flag { default: false, offset: 19, bit: 0, since: 1 },
    }
}

declare_fields! {
    mod stances for Stance, in Section::Stances, bodies_only: true;

    fields {
        /// The height of the eyes, in metres. In `shape`, the default is 0.9 of the height. In another
        /// stance, the default is the same share of the height as when standing.
        eye_height: Length { range: NOT_NEGATIVE, offset: 36, since: 1 },
        /// A multiplier for the body's speed in this stance.
        speed: Number { default: 1.0, range: NOT_NEGATIVE, offset: 40, since: 1 },
    }
}

declare_fields! {
    mod parts for Part, in Section::Parts, bodies_only: false;

    fields {
        /// A multiplier for the damage of a hit on this part.
        damage: Number { default: 1.0, range: NOT_NEGATIVE, offset: 40, since: 1 },
    }

    /// What it does to a body that walks on it.
    surface: PartSurface {
        /// A multiplier for the friction and acceleration of a body that stands on the part. By default, the
        /// part uses its type's value.
        grip: Number { default: 1.0, range: between(0.0, 100.0), offset: 48, since: 2 },
        /// A multiplier for the top speed of a body that stands on the part. By default, the part uses its
        /// type's value.
        speed: Number { default: 1.0, range: between(0.0, 100.0), offset: 52, since: 2 },
    }
}

declare_fields! {
    mod statuses for Status, in Section::Statuses, bodies_only: false;

    fields {
        /// Decides which status's `wear` counts, and which status's `override`, when a body has several. The
        /// highest priority wins, and a tie goes to the name that sorts first.
        priority: Integer { default: 0, range: between(i32::MIN as f64, i32::MAX as f64), offset: 16, since: 1 },
        /// A multiplier for the body's size. If the body has several statuses, their multipliers all apply.
        scale: Number { default: 1.0, range: POSITIVE, offset: 20, since: 1 },
        /// A multiplier for the body's speed. If the body has several statuses, their multipliers all apply.
        speed: Number { default: 1.0, range: NOT_NEGATIVE, offset: 24, since: 1 },
        /// How long the status lasts, in seconds. By default, the status lasts until the game removes it.
        duration: OptionalNumber { range: POSITIVE, offset: 28, since: 1 },
    }
}
