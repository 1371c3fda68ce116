//! Validates a pack's sections when it is opened. Each record is checked once, so that the time is proportional to
//! the pack's size whatever it holds.

use zerocopy::IntoBytes;

use crate::blueprint::Setting;
use crate::directory::Pack;
use crate::error::OpenError;
use crate::fields::{self, FieldKind, FieldSpec};
use crate::id::Id;
use crate::layout::{
    AliasRecord, BoneRecord, DatumRecord, EffectRecord, EntryRecord, Extended, F32, F64, GeometryRecord,
    LevelRecord, MAX_BONES, MAX_SETTINGS, MAX_STANCES, MAX_STATUSES_WITH_MODIFY, MarkerRecord,
    MaterialRangeRecord, MeshRecord, ModifierRecord, NONE, NameRecord, PartRecord, PlacementRecord, Record,
    RotationRecord, Run, Section, SettingRecord, ShapeRecord, StanceRecord, StatusRecord, TypeRecord, U32,
    U64, ValueRecord, Vec3, action, form, kind, operation, outcome, tier, turn, value,
};
use crate::placed::PlacedKind;

impl<'a> Pack<'a> {
    /// Checks `bytes` in full and reads them in place.
    ///
    /// # Errors
    ///
    /// Foreign, truncated, corrupt, too-new and malformed bytes each have their own [`OpenError`].
    /// No input makes this, or any method of the pack that it returns, panic.
    pub fn open(bytes: &'a [u8]) -> Result<Pack<'a>, OpenError> {
        let pack = Pack::locate(bytes)?;
        let validator = Validator::new(pack);
        validator.names()?;
        validator.geometry()?;
        validator.solids()?;
        validator.materials()?;
        validator.bones()?;
        validator.types()?;
        validator.statuses()?;
        validator.aliases()?;
        validator.lists()?;
        validator.data()?;
        validator.records()?;
        validator.modifiers()?;
        validator.placements()?;
        validator.levels()?;
        Ok(pack)
    }
}

type Checked = Result<(), OpenError>;

struct Validator<'a> {
    pack: Pack<'a>,
    counts: [usize; Section::ALL.len()],
}

impl<'a> Validator<'a> {
    fn new(pack: Pack<'a>) -> Self {
        Validator { pack, counts: core::array::from_fn(|index| pack.count(Section::ALL[index])) }
    }

    #[inline]
    fn each<R: Record>(&self, section: Section, mut holds: impl FnMut(&'a R) -> bool) -> Checked {
        require(self.pack.table::<R>(section).iter().all(&mut holds), section)
    }

    /// The same, for records that hold fields of the field table.
    #[inline]
    fn each_extended<R: Record>(
        &self,
        section: Section,
        holds: impl FnMut(&'a Extended<R>) -> bool,
    ) -> Checked {
        require(self.pack.table::<R>(section).iter().extended().all(holds), section)
    }

    #[inline]
    fn has_index(&self, section: Section, index: U32) -> bool {
        (index.get() as usize) < self.counts[section as usize]
    }

    #[inline]
    fn has_optional_index(&self, section: Section, index: U32) -> bool {
        index == NONE || self.has_index(section, index)
    }

    #[inline]
    fn has_run(&self, section: Section, run: Run) -> bool {
        run.range().end <= self.counts[section as usize]
    }

    /// Requires the run to start where the last one ended, so that no record in it is checked twice.
    #[inline]
    fn has_next_run(&self, section: Section, run: Run, end: &mut usize) -> bool {
        core::mem::replace(end, run.range().end) == run.range().start && self.has_run(section, run)
    }

    fn names(&self) -> Checked {
        let text = str::from_utf8(self.pack.text()).map_err(|_| malformed(Section::Text))?;
        let mut end = 0;
        self.each(Section::Names, |name: &NameRecord| {
            self.has_next_run(Section::Text, name.text, &mut end)
                && text.get(name.text.range()).is_some_and(|text| Id::of(text).to_bits() == name.id.get())
        })
    }

    fn geometry(&self) -> Checked {
        self.each(Section::Points, |point: &Vec3| finite(point))?;
        self.each(Section::Planes, |plane: &[F32; 4]| finite(plane))?;
        let triangles = self.pack.table::<[U32; 3]>(Section::Triangles);
        let mut end = 0;
        self.each(Section::Geometries, |record: &GeometryRecord| {
            self.has_run(Section::Points, record.points)
                && self.has_run(Section::Planes, record.planes)
                && self.has_next_run(Section::Triangles, record.triangles, &mut end)
                && record.triangles.count != 0
                && triangles.run(record.triangles).flatten().all(|&corner| corner < record.points.count)
                && [record.min, record.max, record.mean_normal].iter().all(|vector| finite(vector))
                && not_negative(&[record.volume, record.area])
        })?;
        self.each(Section::Meshes, |mesh: &MeshRecord| {
            self.has_index(Section::Names, mesh.path) && self.has_run(Section::HiddenNodes, mesh.hidden_nodes)
        })
    }

    fn solids(&self) -> Checked {
        self.each(Section::Rotations, |record: &RotationRecord| {
            finite(&record.degrees) && is_unit(&record.quaternion)
        })?;
        self.each_extended(Section::Parts, |part: &Extended<PartRecord>| {
            let solid = match part.shape.kind.get() {
                kind::HULL | kind::WALK => self.has_index(Section::Geometries, part.geometry),
                _ => is_valid_built_in(&part.shape) & (part.geometry == NONE),
            };
            solid
                && self.has_index(Section::Names, part.name)
                && self.has_optional_index(Section::Rotations, part.rotation)
                && fields::parts::all(in_range(part.as_bytes()))
        })?;
        self.each_extended(Section::Stances, |stance: &Extended<StanceRecord>| {
            is_valid_built_in(&stance.shape)
                && self.has_index(Section::Names, stance.name)
                && (stance.turn <= turn::SLOPE)
                && fields::stances::all(in_range(stance.as_bytes()))
                && self.has_run(Section::Parts, stance.parts)
        })
    }

    fn materials(&self) -> Checked {
        let mut previous = None;
        self.each(Section::Materials, |&name: &U32| {
            let id = self.pack.name_id(name);
            self.has_index(Section::Names, name) && previous.replace(id) < Some(id)
        })?;
        self.each(Section::MaterialRanges, |range: &MaterialRangeRecord| {
            self.has_optional_index(Section::Names, range.name)
        })?;
        self.parallel_runs(Section::Parts, Section::PartMaterials, Section::MaterialRanges)
    }

    fn bones(&self) -> Checked {
        let bones = self.pack.table::<BoneRecord>(Section::Bones);
        self.each(Section::Bones, |bone: &BoneRecord| {
            self.has_index(Section::Names, bone.name) && finite(&bone.position) && is_unit(&bone.quaternion)
        })?;
        self.parallel_runs(Section::Types, Section::TypeBones, Section::Bones)?;
        self.each(Section::TypeBones, |&run: &Run| {
            run.range().len() <= MAX_BONES && self.ids_ascend(bones.run(run).map(|bone| bone.name))
        })?;
        self.parallel(Section::Parts, Section::PartBones)?;
        self.each(Section::PartBones, |&bone: &U32| self.has_optional_index(Section::Bones, bone))
    }

    fn types(&self) -> Checked {
        let names = self.pack.table::<NameRecord>(Section::Names);
        let stances = self.pack.table::<StanceRecord>(Section::Stances);
        let mut previous_id = None;
        let mut stand_name = None;
        for record in self.pack.table::<TypeRecord>(Section::Types).iter().extended() {
            let bytes = record.as_bytes();
            // A model does not use a body's lists, but comparing two packs would still walk them.
            let has_valid_lists = fields::bodies::all(
                #[inline(always)]
                |field| {
                    field.kind != FieldKind::Liquids || self.has_run(Section::Liquids, field.read_run(bytes))
                },
            );
            let is_valid = (previous_id.replace(record.id) < Some(record.id))
                && names.get(record.name.get() as usize).is_some_and(|name| name.id == record.id)
                && (record.base == NONE || self.is_written_body(record.base.get()))
                && self.has_optional_index(Section::Meshes, record.mesh)
                && fields::types::all(in_range(bytes))
                && self.has_run(Section::Stances, record.stances)
                && self.has_run(Section::Parts, record.parts)
                && has_valid_lists
                && (record.stances.range().len() <= MAX_STANCES);
            require(is_valid, Section::Types)?;

            let mut own_stances = stances.run(record.stances);
            if record.stances.count == 0 && (record.tier == tier::BODY || record.parts.count == 0) {
                return Err(OpenError::Shapeless { id: Id::from_bits(record.id.get()) });
            }
            // Types share this name, so it is looked up only when it differs from the last type's.
            let starts_with_stand = own_stances.clone().next().is_none_or(|first| {
                stand_name.replace(first.name) == Some(first.name)
                    || names.at(first.name).id == Id::STAND.to_bits()
            });
            let fits_tier = match record.tier {
                tier::MODEL => record.stances.count <= 1 && record.base == NONE,
                tier::BODY => {
                    fields::bodies::all(in_range(bytes))
                        && own_stances.all(|stance| stance.shape.kind <= kind::BOX)
                }
                _ => false,
            };
            require(starts_with_stand && fits_tier, Section::Types)?;
        }
        Ok(())
    }

    fn body(&self, index: u32) -> Option<&'a TypeRecord> {
        self.pack
            .table::<TypeRecord>(Section::Types)
            .get(index as usize)
            .filter(|record| record.tier == tier::BODY)
    }

    fn is_written_body(&self, index: u32) -> bool {
        self.body(index).is_some_and(|body| body.base == NONE)
    }

    fn is_outcome_of(&self, status: &StatusRecord, outcome: U32) -> bool {
        match (outcome.get(), status.type_action()) {
            (outcome::IMMUNE | outcome::KEEPS, action::NONE..=action::OVERRIDE) => true,
            (index, action::WEAR) => self.is_written_body(index),
            (index, action::OVERRIDE) => self.body(index).is_some(),
            _ => false,
        }
    }

    fn statuses(&self) -> Checked {
        let effects = self.pack.table::<EffectRecord>(Section::Effects);
        let mut previous = None;
        let mut end = 0;
        self.each_extended(Section::Statuses, |record: &Extended<StatusRecord>| {
            let mut previous_victim = None;
            previous.replace(record.id) < Some(record.id)
                && self.is_named(record.name, record.id)
                && fields::statuses::all(in_range(record.as_bytes()))
                && self.is_outcome_of(record, record.outcome)
                && self.has_next_run(Section::Effects, record.effects, &mut end)
                && effects.run(record.effects).all(|effect| {
                    previous_victim.replace(effect.victim) < Some(effect.victim)
                        && self.has_index(Section::Types, effect.victim)
                        && self.is_outcome_of(record, effect.outcome)
                })
        })
    }

    fn lists(&self) -> Checked {
        for section in [Section::Liquids, Section::Ancestors] {
            self.each(section, |&name: &U32| self.has_index(Section::Names, name))?;
        }
        self.parallel_runs(Section::Types, Section::Ancestries, Section::Ancestors)
    }

    /// Requires that `runs` is absent, or has a run of `items` for each record of `owners`.
    fn parallel_runs(&self, owners: Section, runs: Section, items: Section) -> Checked {
        self.parallel(owners, runs)?;
        self.each(runs, |&run: &Run| self.has_run(items, run))
    }

    /// Requires that `section` is absent, or has a record for each one of `owners`.
    fn parallel(&self, owners: Section, section: Section) -> Checked {
        require([0, self.counts[owners as usize]].contains(&self.counts[section as usize]), section)
    }

    fn aliases(&self) -> Checked {
        for (aliases, targets) in [
            (Section::TypeAliases, Section::Types),
            (Section::StatusAliases, Section::Statuses),
            (Section::RecordAliases, Section::Records),
            (Section::LevelAliases, Section::Levels),
        ] {
            let mut previous = None;
            self.each(aliases, |record: &AliasRecord| {
                previous.replace(record.id) < Some(record.id)
                    && self.is_named(record.name, record.id)
                    && self.has_index(targets, record.target)
                    && !self.has_id(targets, record.id)
            })?;
        }
        Ok(())
    }

    fn data(&self) -> Checked {
        self.parallel_runs(Section::Types, Section::TypeData, Section::Data)?;
        self.parallel_runs(Section::Parts, Section::PartData, Section::Data)?;
        self.parallel_runs(Section::Statuses, Section::StatusData, Section::Data)?;
        self.each(Section::Data, |record: &DatumRecord| {
            self.has_index(Section::Names, record.name)
                && match record.form.get() {
                    form::SINGLE => self.has_run(Section::Values, record.values) && record.values.count == 1,
                    form::LIST => self.has_run(Section::Values, record.values),
                    form::DEFAULTS => self.has_run(Section::Data, record.values),
                    _ => false,
                }
        })?;
        self.each(Section::Values, |record: &ValueRecord| match record.kind.get() {
            value::INT | value::BOOL | value::COLOR => true,
            value::FLOAT => f32::from_bits(record.bits.get() as u32).is_finite(),
            value::STRING..=value::PATH => record.bits.get() < self.counts[Section::Names as usize] as u64,
            value::RECORD => record.bits.get() < self.counts[Section::Records as usize] as u64,
            value::VECTOR => self.has_run(Section::Values, record.run()) && record.run().count == 3,
            value::STRUCT | value::MAP => self.has_run(Section::Data, record.run()),
            value::OPERAND => f64::from_bits(record.bits.get()).is_finite(),
            _ => false,
        })
    }

    /// A record's ancestors are not checked, since their section is optional and a run past its end reads as empty.
    fn records(&self) -> Checked {
        let mut previous = None;
        self.each(Section::Records, |record: &EntryRecord| {
            previous.replace(record.id) < Some(record.id)
                && self.is_named(record.name, record.id)
                && self.has_run(Section::Data, record.data)
        })
    }

    fn modifiers(&self) -> Checked {
        let mut previous = None;
        self.each(Section::Modifiers, |record: &ModifierRecord| {
            let place = (self.pack.name_id(record.table), self.pack.name_id(record.key), record.operation);
            self.has_index(Section::Names, record.table)
                && self.has_index(Section::Names, record.key)
                && previous.replace(place) <= Some(place)
                && self.has_index(Section::Statuses, record.status)
                && (record.status.get() as usize) < MAX_STATUSES_WITH_MODIFY
                && record.operation <= operation::FALLBACK
                && self.has_run(Section::Values, record.values)
                && (record.is_list != 0 || record.values.count == 1)
                && record.min.get() <= record.max.get()
        })
    }

    fn placements(&self) -> Checked {
        let are_finite = |numbers: &[F64]| numbers.iter().all(|number| number.get().is_finite());
        require(
            self.counts[Section::CollisionLayers as usize] <= u32::BITS as usize,
            Section::CollisionLayers,
        )?;
        self.each(Section::CollisionLayers, |&name: &U32| self.has_index(Section::Names, name))?;
        self.each(Section::Settings, |record: &SettingRecord| {
            (record.key.get() as usize) < Setting::ALL.len() && are_finite(&record.value)
        })?;
        self.each(Section::Markers, |record: &MarkerRecord| {
            self.has_index(Section::Names, record.name)
                && are_finite(&record.position)
                && are_finite(&[record.yaw, record.radius])
                && record.radius.get() > 0.0
        })?;
        self.each(Section::Placements, |record: &PlacementRecord| {
            let Some(&kind) = PlacedKind::ALL.get(record.kind.get() as usize) else { return false };
            let is_named = self.has_index(Section::Names, record.subject);
            let has_subject = match kind {
                PlacedKind::Model | PlacedKind::Body => {
                    let found = self.pack.get(self.pack.name_id(record.subject));
                    is_named && found.is_ok_and(|found| found.is_body() == (kind == PlacedKind::Body))
                }
                PlacedKind::Liquid => is_named,
                _ => record.subject == NONE,
            };
            has_subject
                && self.has_index(Section::Names, record.name)
                && self.has_optional_index(Section::Names, record.stance)
                && self.has_optional_index(Section::Parts, record.part)
                && (record.part != NONE) == (kind == PlacedKind::Collision)
                && are_finite(&record.position)
                && are_finite(&record.degrees)
                && are_finite(&[record.scale])
                && record.scale.get() > 0.0
                && self.has_run(Section::Settings, record.settings)
                && record.settings.range().len() <= MAX_SETTINGS
        })
    }

    fn levels(&self) -> Checked {
        let placements = self.pack.table::<PlacementRecord>(Section::Placements);
        let markers = self.pack.table::<MarkerRecord>(Section::Markers);
        let mut previous = None;
        let mut placements_end = 0;
        let mut markers_end = 0;
        self.each(Section::Levels, |record: &LevelRecord| {
            previous.replace(record.id) < Some(record.id)
                && self.is_named(record.name, record.id)
                && self.has_optional_index(Section::Meshes, record.layout)
                && self.has_next_run(Section::Placements, record.placements, &mut placements_end)
                && self.has_next_run(Section::Markers, record.markers, &mut markers_end)
                && self.ids_ascend(placements.run(record.placements).map(|placement| placement.name))
                && self.ids_ascend(markers.run(record.markers).map(|marker| marker.name))
        })
    }

    fn ids_ascend(&self, names: impl Iterator<Item = U32>) -> bool {
        names.map(|name| self.pack.name_id(name)).is_sorted_by(|one, next| one < next)
    }

    /// Whether a section whose records start with ascending ids has this one.
    fn has_id(&self, section: Section, id: U64) -> bool {
        let all = 0..self.counts[section as usize];
        match section {
            Section::Types => {
                self.pack.table::<TypeRecord>(section).search(all, id, |record| record.id).is_some()
            }
            Section::Records => {
                self.pack.table::<EntryRecord>(section).search(all, id, |record| record.id).is_some()
            }
            Section::Levels => {
                self.pack.table::<LevelRecord>(section).search(all, id, |record| record.id).is_some()
            }
            _ => self.pack.table::<StatusRecord>(section).search(all, id, |record| record.id).is_some(),
        }
    }

    fn is_named(&self, name: U32, id: U64) -> bool {
        self.has_index(Section::Names, name) && self.pack.name_id(name).to_bits() == id.get()
    }
}

fn malformed(section: Section) -> OpenError {
    OpenError::Malformed { section: section.tag() }
}

#[inline]
fn require(holds: bool, section: Section) -> Checked {
    if holds { Ok(()) } else { Err(malformed(section)) }
}

#[inline(always)]
fn in_range(record: &[u8]) -> impl Fn(&FieldSpec) -> bool {
    #[inline(always)]
    move |field| field.is_in_range(record)
}

#[inline]
fn is_valid_built_in(shape: &ShapeRecord) -> bool {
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

fn is_unit(quaternion: &[F32; 4]) -> bool {
    let square: f32 = quaternion.iter().map(|term| term.get() * term.get()).sum();
    (0.999..1.001).contains(&square)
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

#[inline]
fn not_negative(numbers: &[F32]) -> bool {
    numbers.iter().all(|number| number.get().to_bits() < INFINITY)
}
