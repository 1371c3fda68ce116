//! The rules that a pack's sections must keep. Each record is looked at once, so that even a hostile
//! pack is checked in time proportional to its size.

use crate::directory::Pack;
use crate::error::OpenError;
use crate::id::Id;
use crate::layout::{
    AliasRecord, BodyRecord, DatumRecord, EffectRecord, F32, GeometryRecord, MAX_STANCES, MeshRecord, NONE,
    NameRecord, PartRecord, Record, RotationRecord, Run, Section, ShapeRecord, StanceRecord, StatusRecord,
    TypeRecord, U32, U64, ValueRecord, Vec3, action, kind, outcome, tier, turn, value,
};

impl<'a> Pack<'a> {
    /// Checks `bytes` in full and reads them in place.
    ///
    /// # Errors
    ///
    /// Foreign, truncated, corrupt, too-new and malformed bytes each have their own [`OpenError`].
    /// No input makes this, or any method of the pack that it returns, panic.
    pub fn open(bytes: &'a [u8]) -> Result<Pack<'a>, OpenError> {
        let pack = Pack::locate(bytes)?;
        let checker = Checker::new(pack);
        checker.names()?;
        checker.geometry()?;
        checker.solids()?;
        checker.types()?;
        checker.statuses()?;
        checker.aliases()?;
        checker.lists()?;
        checker.data()?;
        Ok(pack)
    }
}

type Verdict = Result<(), OpenError>;

struct Checker<'a> {
    pack: Pack<'a>,
    counts: [usize; Section::ALL.len()],
}

impl<'a> Checker<'a> {
    fn new(pack: Pack<'a>) -> Self {
        Checker { pack, counts: core::array::from_fn(|index| pack.count(Section::ALL[index])) }
    }

    #[inline]
    fn each<R: Record>(&self, section: Section, mut holds: impl FnMut(&'a R) -> bool) -> Verdict {
        require(self.pack.table::<R>(section).iter().all(&mut holds), section)
    }

    #[inline]
    fn has(&self, section: Section, index: U32) -> bool {
        (index.get() as usize) < self.counts[section as usize]
    }

    #[inline]
    fn may_have(&self, section: Section, index: U32) -> bool {
        index == NONE || self.has(section, index)
    }

    #[inline]
    fn spans(&self, section: Section, run: Run) -> bool {
        run.range().end <= self.counts[section as usize]
    }

    /// For runs whose records are checked through their owner: each starts where the last one ended.
    #[inline]
    fn continues(&self, section: Section, run: Run, end: &mut usize) -> bool {
        core::mem::replace(end, run.range().end) == run.range().start && self.spans(section, run)
    }

    fn names(&self) -> Verdict {
        let text = str::from_utf8(self.pack.text()).map_err(|_| malformed(Section::Text))?;
        let mut end = 0;
        self.each(Section::Names, |name: &NameRecord| {
            self.continues(Section::Text, name.text, &mut end)
                && text.get(name.text.range()).is_some_and(|text| Id::of(text).to_bits() == name.id.get())
        })
    }

    fn geometry(&self) -> Verdict {
        self.each(Section::Points, |point: &Vec3| finite(point))?;
        self.each(Section::Planes, |plane: &[F32; 4]| finite(plane))?;
        let triangles = self.pack.table::<[U32; 3]>(Section::Triangles);
        let mut end = 0;
        self.each(Section::Geometries, |it: &GeometryRecord| {
            self.spans(Section::Points, it.points)
                && self.spans(Section::Planes, it.planes)
                && self.continues(Section::Triangles, it.triangles, &mut end)
                && it.triangles.count != 0
                && triangles.run(it.triangles).flatten().all(|&corner| corner < it.points.count)
                && [it.min, it.max, it.mean_normal].iter().all(|vector| finite(vector))
                && not_negative(&[it.volume, it.area])
        })?;
        self.each(Section::Meshes, |mesh: &MeshRecord| {
            self.has(Section::Names, mesh.path) && self.spans(Section::HiddenNodes, mesh.hidden_nodes)
        })
    }

    fn solids(&self) -> Verdict {
        self.each(Section::Rotations, |it: &RotationRecord| {
            let length: f32 = it.quaternion.iter().map(|term| term.get() * term.get()).sum();
            finite(&it.degrees) && (0.999..1.001).contains(&length)
        })?;
        self.each(Section::Parts, |part: &PartRecord| {
            let solid = match part.shape.kind.get() {
                kind::HULL | kind::WALK => self.has(Section::Geometries, part.geometry),
                _ => is_built_in(&part.shape) & (part.geometry == NONE),
            };
            solid
                && self.has(Section::Names, part.name)
                && self.may_have(Section::Rotations, part.rotation)
                && not_negative(&[part.damage])
        })?;
        self.each(Section::Stances, |stance: &StanceRecord| {
            is_built_in(&stance.shape)
                && self.has(Section::Names, stance.name)
                && (stance.turn <= turn::SLOPE)
                && not_negative(&[stance.eye_height, stance.speed])
                && self.spans(Section::Parts, stance.parts)
        })
    }

    fn types(&self) -> Verdict {
        let names = self.pack.table::<NameRecord>(Section::Names);
        let stances = self.pack.table::<StanceRecord>(Section::Stances);
        let (mut previous, mut stand) = (None, None);
        for it in self.pack.table::<TypeRecord>(Section::Types).iter() {
            let sound = (previous.replace(it.id) < Some(it.id))
                && names.get(it.name.get() as usize).is_some_and(|name| name.id == it.id)
                && (it.base == NONE || self.is_plain_body(it.base.get()))
                && self.may_have(Section::Meshes, it.mesh)
                && positive(&[it.scale, it.mass])
                && [it.friction, it.restitution].iter().all(|share| (0.0..=1.0).contains(&share.get()))
                && self.spans(Section::Stances, it.stances)
                && self.spans(Section::Parts, it.parts)
                && self.spans(Section::Liquids, it.body.swims_in)
                && self.spans(Section::Liquids, it.body.breathes_in)
                && (it.stances.range().len() <= MAX_STANCES);
            require(sound, Section::Types)?;

            let mut own = stances.run(it.stances);
            if it.stances.count == 0 && (it.tier == tier::BODY || it.parts.count == 0) {
                return Err(OpenError::Shapeless { id: Id::from_bits(it.id.get()) });
            }
            // Types share this name, so it is looked up only when it differs from the last one's.
            let stands = own.clone().next().is_none_or(|first| {
                stand.replace(first.name) == Some(first.name)
                    || names.at(first.name).id == Id::STAND.to_bits()
            });
            let fits_tier = match it.tier {
                tier::MODEL => it.stances.count <= 1 && it.base == NONE,
                tier::BODY => {
                    self.is_sound_body(&it.body) && own.all(|stance| stance.shape.kind <= kind::BOX)
                }
                _ => false,
            };
            let falls = not_negative(&[it.fall_safe_speed, it.fall_damage, it.fall_window]);
            require(stands && fits_tier && falls, Section::Types)?;
        }
        Ok(())
    }

    #[inline]
    fn is_sound_body(&self, it: &BodyRecord) -> bool {
        // Four neighbours in the record are one vector.
        let in_fours = not_negative(&[it.sight_range, it.field_of_view, it.speed, it.jump_speed])
            & not_negative(&[it.accelerate, it.air_accelerate, it.ground_friction, it.stop_speed])
            & not_negative(&[it.sprint_speed, it.stamina, it.stamina_recovery, it.climb_speed])
            & not_negative(&[it.swim_friction, it.sink_speed, it.shore_height, it.eye_catch_up])
            & not_negative(&[it.drown_damage, it.rope_speed, it.rope_timeout, it.rope_pull]);
        in_fours
            && positive(&[it.health])
            && not_negative(&[it.step_height, it.max_slope, it.breath])
            && not_negative(&[it.swim_speed, it.air_speed_cap, it.rope_slack])
    }

    fn body(&self, index: u32) -> Option<&'a TypeRecord> {
        self.pack.table::<TypeRecord>(Section::Types).get(index as usize).filter(|it| it.tier == tier::BODY)
    }

    fn is_plain_body(&self, index: u32) -> bool {
        self.body(index).is_some_and(|body| body.base == NONE)
    }

    fn is_outcome_of(&self, status: &StatusRecord, outcome: U32) -> bool {
        match (outcome.get(), status.action.get()) {
            (outcome::IMMUNE | outcome::KEEPS, action::NONE..=action::OVERRIDE) => true,
            (index, action::WEAR) => self.is_plain_body(index),
            (index, action::OVERRIDE) => self.body(index).is_some(),
            _ => false,
        }
    }

    fn statuses(&self) -> Verdict {
        let effects = self.pack.table::<EffectRecord>(Section::Effects);
        let (mut previous, mut end) = (None, 0);
        self.each(Section::Statuses, |it: &StatusRecord| {
            let mut previous_victim = None;
            previous.replace(it.id) < Some(it.id)
                && self.is_named(it.name, it.id)
                && positive(&[it.scale])
                && not_negative(&[it.speed, it.duration])
                && self.is_outcome_of(it, it.outcome)
                && self.continues(Section::Effects, it.effects, &mut end)
                && effects.run(it.effects).all(|effect| {
                    previous_victim.replace(effect.victim) < Some(effect.victim)
                        && self.has(Section::Types, effect.victim)
                        && self.is_outcome_of(it, effect.outcome)
                })
        })
    }

    fn lists(&self) -> Verdict {
        for section in [Section::Liquids, Section::Ancestors] {
            self.each(section, |&name: &U32| self.has(Section::Names, name))?;
        }
        self.beside(Section::Types, Section::Ancestries, Section::Ancestors)
    }

    /// `runs` is absent, or has a run of `items` for each record of `owners`.
    fn beside(&self, owners: Section, runs: Section, items: Section) -> Verdict {
        require([0, self.counts[owners as usize]].contains(&self.counts[runs as usize]), runs)?;
        self.each(runs, |&run: &Run| self.spans(items, run))
    }

    fn aliases(&self) -> Verdict {
        for (aliases, targets) in
            [(Section::TypeAliases, Section::Types), (Section::StatusAliases, Section::Statuses)]
        {
            let mut previous = None;
            self.each(aliases, |it: &AliasRecord| {
                previous.replace(it.id) < Some(it.id)
                    && self.is_named(it.name, it.id)
                    && self.has(targets, it.target)
                    && !self.is_taken(targets, it.id)
            })?;
        }
        Ok(())
    }

    fn data(&self) -> Verdict {
        self.beside(Section::Types, Section::TypeData, Section::Data)?;
        self.beside(Section::Parts, Section::PartData, Section::Data)?;
        self.beside(Section::Statuses, Section::StatusData, Section::Data)?;
        self.each(Section::Data, |it: &DatumRecord| {
            self.has(Section::Names, it.name)
                && self.spans(Section::Values, it.values)
                && (it.is_list != 0 || it.values.count == 1)
        })?;
        self.each(Section::Values, |it: &ValueRecord| match it.kind.get() {
            value::INT | value::BOOL | value::COLOR => true,
            value::FLOAT => f32::from_bits(it.bits.get() as u32).is_finite(),
            value::STRING..=value::PATH => it.bits.get() < self.counts[Section::Names as usize] as u64,
            _ => false,
        })
    }

    fn is_taken(&self, section: Section, id: U64) -> bool {
        let all = 0..self.counts[section as usize];
        match section {
            Section::Types => self.pack.table::<TypeRecord>(section).search(all, id, |it| it.id).is_some(),
            _ => self.pack.table::<StatusRecord>(section).search(all, id, |it| it.id).is_some(),
        }
    }

    fn is_named(&self, name: U32, id: U64) -> bool {
        self.has(Section::Names, name) && self.pack.name_id(name).to_bits() == id.get()
    }
}

fn malformed(section: Section) -> OpenError {
    OpenError::Malformed { section: section.tag() }
}

#[inline]
fn require(holds: bool, section: Section) -> Verdict {
    if holds { Ok(()) } else { Err(malformed(section)) }
}

#[inline]
fn is_built_in(shape: &ShapeRecord) -> bool {
    // Positive numbers are in the same order as their bits.
    let [width, height, depth] = shape.size.map(|length| length.get().to_bits());
    let proportioned = match shape.kind.get() {
        kind::CAPSULE => width == depth && height >= width,
        kind::CYLINDER => width == depth,
        kind::SPHERE => width == depth && width == height,
        other => other < kind::STAIRS || (other == kind::STAIRS && shape.steps != 0),
    };
    proportioned && positive(&shape.size) && finite(&shape.centre)
}

const INFINITY: u32 = f32::INFINITY.to_bits();

#[inline]
fn finite(numbers: &[F32]) -> bool {
    numbers.iter().all(|number| number.get().to_bits() & INFINITY != INFINITY)
}

#[inline]
fn positive(numbers: &[F32]) -> bool {
    numbers.iter().all(|number| (1..INFINITY).contains(&number.get().to_bits()))
}

/// It never stops early, which lets the compiler check several numbers at once.
#[inline]
fn not_negative(numbers: &[F32]) -> bool {
    numbers.iter().fold(true, |all, number| all & (number.get().to_bits() < INFINITY))
}
