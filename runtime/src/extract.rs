//! Copies a few types out of a pack, into a small pack of their own. A snapshot stores the types of orphans in this way.
//!
//! It works as a compacting garbage collector does: it marks every record that the wanted ones lead to, and then copies
//! the marked records in their old order. So whatever was sorted stays sorted, and a run stays a run.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::offset_of;
use core::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use crate::directory::Pack;
use crate::fields::{self, FieldKind};
use crate::id::Id;
use crate::layout::{
    AliasRecord, BoneRecord, CHECKSUM_START, DatumRecord, DirectoryEntry, EffectRecord, EntryRecord,
    GeometryRecord, Header, LevelRecord, MAGIC, MarkerRecord, MaterialRangeRecord, MeshRecord,
    ModifierRecord, NONE, NameRecord, PartRecord, PlacementRecord, Run, Section, StanceRecord, StatusRecord,
    TypeRecord, U32, ValueRecord, form, value,
};

/// A member of a record that refers to other records: its offset, and their section.
#[derive(Clone, Copy)]
enum Link {
    Index(usize, Section),
    Run(usize, Section),
    /// A run that keeps only those of its records that are wanted for another reason.
    WeakRun(usize, Section),
    /// An index that becomes `NONE` unless its record is wanted for another reason.
    WeakIndex(usize, Section),
}

/// Each section that has one record for each record of another, with that other.
const PARALLEL: [(Section, Section); 7] = [
    (Section::TypeData, Section::Types),
    (Section::Ancestries, Section::Types),
    (Section::TypeBones, Section::Types),
    (Section::PartBones, Section::Parts),
    (Section::PartData, Section::Parts),
    (Section::PartMaterials, Section::Parts),
    (Section::StatusData, Section::Statuses),
];

/// Every link in one record.
fn links(section: Section, record: &[u8]) -> Vec<Link> {
    macro_rules! links {
        ($record:ty: $($member:ident => $link:ident($target:ident)),*) => {
            [$(Link::$link(offset_of!($record, $member), Section::$target)),*].to_vec()
        };
    }
    match section {
        Section::Names => links!(NameRecord: text => Run(Text)),
        Section::Types => {
            let links = RefCell::new(links!(TypeRecord: name => Index(Names), base => Index(Types),
                mesh => Index(Meshes), stances => Run(Stances), parts => Run(Parts)));
            fields::bodies::all(|field| {
                let liquids =
                    (field.kind == FieldKind::Liquids).then_some(Link::Run(field.offset, Section::Liquids));
                links.borrow_mut().extend(liquids);
                true
            });
            links.into_inner()
        }
        Section::Stances => links!(StanceRecord: name => Index(Names), parts => Run(Parts)),
        Section::Parts => {
            links!(PartRecord: name => Index(Names), rotation => Index(Rotations), geometry => Index(Geometries))
        }
        Section::Meshes => links!(MeshRecord: path => Index(Names), hidden_nodes => Run(HiddenNodes)),
        Section::Geometries => {
            links!(GeometryRecord: points => Run(Points), triangles => Run(Triangles), planes => Run(Planes))
        }
        Section::MaterialRanges => links!(MaterialRangeRecord: name => Index(Names)),
        Section::Statuses => {
            links!(StatusRecord: name => Index(Names), outcome => Index(Types), effects => WeakRun(Effects))
        }
        Section::Effects => links!(EffectRecord: victim => Index(Types), outcome => Index(Types)),
        Section::TypeAliases => links!(AliasRecord: name => Index(Names), target => Index(Types)),
        Section::StatusAliases => links!(AliasRecord: name => Index(Names), target => Index(Statuses)),
        Section::RecordAliases => links!(AliasRecord: name => Index(Names), target => Index(Records)),
        Section::LevelAliases => links!(AliasRecord: name => Index(Names), target => Index(Levels)),
        Section::Data => match read::<U32>(record, offset_of!(DatumRecord, form)).get() {
            form::DEFAULTS => links!(DatumRecord: name => Index(Names), values => Run(Data)),
            _ => links!(DatumRecord: name => Index(Names), values => Run(Values)),
        },
        Section::Values => match read::<U32>(record, offset_of!(ValueRecord, kind)).get() {
            value::STRING..=value::PATH => links!(ValueRecord: bits => Index(Names)),
            value::RECORD => links!(ValueRecord: bits => Index(Records)),
            value::VECTOR => links!(ValueRecord: bits => Run(Values)),
            value::STRUCT | value::MAP => links!(ValueRecord: bits => Run(Data)),
            _ => Vec::new(),
        },
        Section::Records => {
            links!(EntryRecord: name => Index(Names), data => Run(Data), ancestors => Run(Ancestors))
        }
        Section::Modifiers => links!(ModifierRecord: table => Index(Names), key => Index(Names),
            status => Index(Statuses), values => Run(Values)),
        Section::Levels => links!(LevelRecord: name => Index(Names), layout => WeakIndex(Meshes),
            placements => WeakRun(Placements), markers => WeakRun(Markers)),
        Section::Placements => links!(PlacementRecord: name => Index(Names), subject => Index(Names),
            stance => Index(Names), part => Index(Parts), settings => Run(Settings)),
        Section::Markers => links!(MarkerRecord: name => Index(Names)),
        Section::Liquids | Section::Materials | Section::CollisionLayers | Section::Ancestors => {
            [Link::Index(0, Section::Names)].to_vec()
        }
        Section::TypeData | Section::PartData | Section::StatusData => [Link::Run(0, Section::Data)].to_vec(),
        Section::Bones => links!(BoneRecord: name => Index(Names)),
        Section::TypeBones => [Link::Run(0, Section::Bones)].to_vec(),
        Section::PartBones => [Link::Index(0, Section::Bones)].to_vec(),
        Section::PartMaterials => [Link::Run(0, Section::MaterialRanges)].to_vec(),
        Section::Ancestries => [Link::Run(0, Section::Ancestors)].to_vec(),
        Section::Rotations
        | Section::HiddenNodes
        | Section::Points
        | Section::Triangles
        | Section::Planes
        | Section::Settings
        | Section::Text => Vec::new(),
    }
}

fn read<T: FromBytes>(record: &[u8], offset: usize) -> T {
    let member = record.get(offset..).and_then(|rest| T::read_from_prefix(rest).ok());
    member.map_or_else(T::new_zeroed, |(member, _)| member)
}

impl Pack<'_> {
    /// The bytes of a pack that has only these types, and these pieces of levels' own collision. Each piece is a level's id
    /// and a placement's. If a type is a body, the pack also has every status, and what those make the bodies wear.
    ///
    /// It is for the simulation, and no part of the stable interface.
    #[doc(hidden)]
    pub fn extract(&self, types: &[Id], collision: &[(Id, Id)]) -> Vec<u8> {
        let mut marks = Marks::new(*self);
        let types = types.iter().filter_map(|&id| self.get(id).ok());
        for found in types.clone() {
            marks.mark(Section::Types, found.index..found.index + 1);
        }
        for &(level, placement) in collision {
            marks.mark_placement(level, placement);
        }
        if types.clone().any(|found| found.is_body()) {
            marks.mark(Section::Statuses, 0..usize::MAX);
            marks.mark(Section::Modifiers, 0..usize::MAX);
            // A body takes one `wear`, and then the type that it wears takes one `override`.
            for _ in 0..2 {
                marks.mark_referrers(Section::Effects, offset_of!(EffectRecord, victim), Section::Types);
            }
        }
        marks.mark_referrers(Section::TypeAliases, offset_of!(AliasRecord, target), Section::Types);
        marks.mark_referrers(Section::StatusAliases, offset_of!(AliasRecord, target), Section::Statuses);
        marks.mark_referrers(Section::LevelAliases, offset_of!(AliasRecord, target), Section::Levels);
        marks.mark_referrers(Section::Materials, 0, Section::Names);
        marks.copy()
    }
}

/// The records that will be copied.
struct Marks<'a> {
    pack: Pack<'a>,
    /// For each section and record: 0 if it is not marked, and otherwise the end of a run of marked records that starts there.
    /// Records share runs, and this lets a run that is met again be skipped.
    marked_until: Vec<Vec<u32>>,
}

impl<'a> Marks<'a> {
    fn new(pack: Pack<'a>) -> Marks<'a> {
        let marked_until = Section::ALL.iter().map(|&section| alloc::vec![0; pack.count(section)]).collect();
        Marks { pack, marked_until }
    }

    fn is_marked(&self, section: Section, index: usize) -> bool {
        self.marked_until[section as usize].get(index).is_some_and(|&end| end != 0)
    }

    /// Marks the records of `range` that exist, and all that they lead to.
    fn mark(&mut self, section: Section, range: Range<usize>) {
        let mut pending = alloc::vec![(section, range)];
        while let Some((section, range)) = pending.pop() {
            let marked_until = &mut self.marked_until[section as usize];
            let end = range.end.min(marked_until.len());
            let mut index = range.start;
            while index < end {
                let known = marked_until[index] as usize;
                marked_until[index] = known.max(end) as u32;
                if known == 0 {
                    let record = self.pack.record_bytes(section, index);
                    pending
                        .extend(links(section, record).into_iter().filter_map(|link| link.targets(record)));
                    let parallel = PARALLEL.iter().filter(|(_, owner)| *owner == section);
                    pending.extend(parallel.map(|&(parallel, _)| (parallel, index..index + 1)));
                }
                index = known.max(index + 1);
            }
        }
    }

    /// Marks each record of `section` whose index at `offset` is that of a marked record of `target`.
    fn mark_referrers(&mut self, section: Section, offset: usize, target: Section) {
        for index in 0..self.pack.count(section) {
            let referred = read::<U32>(self.pack.record_bytes(section, index), offset);
            if self.is_marked(target, referred.get() as usize) {
                self.mark(section, index..index + 1);
            }
        }
    }

    fn mark_placement(&mut self, level: Id, placement: Id) -> Option<()> {
        let pack = self.pack;
        let levels = pack.table::<LevelRecord>(Section::Levels);
        let id = pack.level(level).ok()?.id().to_bits();
        let level = levels.search(0..pack.count(Section::Levels), id, |level| level.id.get())?;
        let placements = pack.table::<PlacementRecord>(Section::Placements);
        let run = levels.get(level)?.placements.range();
        let placement = placements.search(run, placement, |record| pack.name_id(record.name))?;
        self.mark(Section::Levels, level..level + 1);
        self.mark(Section::Placements, placement..placement + 1);
        Some(())
    }

    /// Writes the marked records as a pack.
    fn copy(&self) -> Vec<u8> {
        let kept = Vec::from_iter(Section::ALL.iter().map(|&section| {
            Vec::from_iter((0..self.pack.count(section)).filter(|&index| self.is_marked(section, index)))
        }));
        let sections = Section::ALL.iter().zip(&kept).filter(|(_, indices)| !indices.is_empty());
        let section_count = sections.clone().count();
        let word = |number: usize| U32::new(number as u32);

        let start = size_of::<Header>() + section_count * size_of::<DirectoryEntry>();
        let mut directory = Vec::new();
        let mut records = Vec::new();
        for (&section, indices) in sections {
            directory.push(DirectoryEntry {
                tag: section.tag(),
                offset: word(start + records.len()),
                count: word(indices.len()),
                stride: word(self.pack.record_bytes(section, 0).len()),
            });
            for &index in indices {
                let record = self.pack.record_bytes(section, index);
                let at = records.len();
                records.extend_from_slice(record);
                for link in links(section, record) {
                    link.renumber(&mut records[at..], self.pack, &kept);
                }
            }
        }

        let old: Header = read(self.pack.as_bytes(), 0);
        let header = Header { length: word(start + records.len()), sections: word(section_count), ..old };
        let mut bytes = [header.as_bytes(), directory.as_bytes(), &records].concat();
        let checksum = crc32fast::hash(&bytes[CHECKSUM_START..]);
        bytes[MAGIC.len()..CHECKSUM_START].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

impl Link {
    /// The records that must be kept if `record` is.
    fn targets(self, record: &[u8]) -> Option<(Section, Range<usize>)> {
        match self {
            Link::Index(offset, target) => {
                Some((target, Run { first: read(record, offset), count: 1.into() }.range()))
            }
            Link::Run(offset, target) => Some((target, read::<Run>(record, offset).range())),
            Link::WeakRun(..) | Link::WeakIndex(..) => None,
        }
    }

    /// Rewrites the link in `record`. `kept` lists, for each section, the old indices of the records that are copied.
    fn renumber(self, record: &mut [u8], pack: Pack<'_>, kept: &[Vec<usize>]) {
        match self {
            Link::Index(offset, target) | Link::WeakIndex(offset, target) => {
                let old = read::<U32>(record, offset).get() as usize;
                // A number past the end is no index, but `NONE` or an outcome.
                if old < pack.count(target) {
                    let new = kept[target as usize].binary_search(&old).map_or(NONE, |index| index as u32);
                    let _ = U32::new(new).write_to_prefix(&mut record[offset..]);
                }
            }
            Link::Run(offset, target) | Link::WeakRun(offset, target) => {
                let old = read::<Run>(record, offset).range();
                let [first, end] = [old.start, old.end]
                    .map(|old| kept[target as usize].partition_point(|&index| index < old) as u32);
                let _ = Run { first: first.into(), count: (end - first).into() }
                    .write_to_prefix(&mut record[offset..]);
            }
        }
    }
}
