//! Body types and their stances.

use core::fmt;
use core::ops::Deref;

use zerocopy::IntoBytes;

use crate::fields::FieldReader;
use crate::id::{Id, Key};
use crate::layout::{Extended, NONE, Section, StanceRecord, turn};
use crate::modify::{ActiveStatuses, Modifiers};
use crate::part::Part;
use crate::shape::Shape;
use crate::types::Type;

/// A body type. It has everything that a [`Type`] has, too.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a>(pub(crate) Type<'a>);

/// A body's shape while it stands, crouches, swims or does whatever else the game names.
#[derive(Clone, Copy)]
pub struct Stance<'a> {
    pub(crate) owner: Type<'a>,
    record: &'a Extended<StanceRecord>,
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

    /// This type with the `modify` of the statuses in [`Worn::modifying`](crate::Worn::modifying). It is for the
    /// simulation, and no part of the stable interface.
    #[doc(hidden)]
    pub fn modified_by(self, statuses: &'a [u64]) -> Body<'a> {
        Body(Type { active: ActiveStatuses(statuses), ..self.0 })
    }

    /// Applies the statuses' modifiers for a numeric field, such as `health`, to `start` and not to the type's own value. The
    /// result is not clamped. It is for the simulation, and no part of the stable interface.
    #[doc(hidden)]
    pub fn modify(&self, field: Id, start: f64) -> f64 {
        let modifiers = Modifiers::of(self.pack, self.active, Id::of(""), Some(field));
        let replacement = modifiers.replacement().and_then(|record| modifiers.values(record).next());
        modifiers.number(replacement.map_or(start, |new| f32::from_bits(new.bits.get() as u32).into()), 0)
    }

    /// Every stance: `stand` first, then the rest by name.
    pub fn stances(&self) -> impl ExactSizeIterator<Item = Stance<'a>> + Clone + use<'a> {
        let owner = self.0;
        let records = self.pack.table(Section::Stances).run(self.record.stances).extended();
        records.map(move |record| Stance { owner, record })
    }

    /// The stance with this name or id, or `stand` if the type lacks it.
    pub fn stance<'k>(&self, key: impl Into<Key<'k>>) -> Stance<'a> {
        let key = key.into();
        self.stances().find(|stance| key.matches(stance.id(), || stance.name())).unwrap_or_else(|| Stance {
            owner: self.0,
            record: self.pack.table(Section::Stances).extended(self.record.stances.first.get() as usize),
        })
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
        Part::all(self.owner.pack, run, self.owner.part_scaling(squash, posed))
    }

    /// Reads any field of the field table. It is for the compiler, and no part of the stable interface.
    #[doc(hidden)]
    #[inline]
    pub fn field_reader(&self) -> FieldReader<'a> {
        FieldReader {
            pack: self.owner.pack,
            record: self.record.as_bytes(),
            status_scale: self.owner.status_scale,
            active: Default::default(),
        }
    }
}

impl fmt::Debug for Stance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stance({:?}, {:?})", self.name(), self.shape())
    }
}
