//! What differs between two packs.

mod comparison;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use self::comparison::Comparison;
use crate::directory::Pack;
use crate::id::Id;
use crate::level::Level;
use crate::status::Status;
use crate::types::Type;

/// What a new pack added, changed and removed. Needs the `alloc` feature.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Models and bodies, those that overrides make included.
    pub types: Delta,
    /// Statuses.
    pub statuses: Delta,
    /// Records of every kind.
    pub records: Delta,
    /// Levels. One that places a type which has changed is itself the same.
    pub levels: Delta,
}

/// Ids, each list ascending. A `renamed_from` id is listed only if it is gone, or now means something else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delta {
    /// Those that the old pack did not have under any name.
    pub added: Vec<Id>,
    /// Those of the old pack that now give other values, or a new name.
    pub changed: Vec<Id>,
    /// Those of the old pack that no longer resolve.
    pub removed: Vec<Id>,
}

impl Changes {
    /// Compares values, and not where they came from: a type that only changed its parents is the same.
    pub fn between(old: &Pack<'_>, new: &Pack<'_>) -> Changes {
        let mut comparison = Comparison::new(old, new);
        let mut types = Delta::new(
            [old.types(), new.types()],
            Type::id,
            |id| new.get(id).ok(),
            |old, new| comparison.types(old, new),
        );
        let mut statuses = Delta::new(
            [old.statuses(), new.statuses()],
            Status::id,
            |id| new.status(id).ok(),
            |old, new| comparison.statuses(old, new),
        );
        types.add_aliases(old.renamed_types().map(|(name, target)| [Id::of(name), target.id()]), |id| {
            Some(new.get(id).ok()?.id())
        });
        let old_names = old.renamed_statuses().map(|(name, target)| [Id::of(name), target.id()]);
        statuses.add_aliases(old_names, |id| Some(new.status(id).ok()?.id()));
        let mut records = Delta::new(
            [old.records(), new.records()],
            crate::Record::id,
            |id| new.record(id).ok(),
            |old, new| comparison.tables([old.data(), new.data()]),
        );
        let old_names = old.renamed_records().map(|(name, target)| [Id::of(name), target.id()]);
        records.add_aliases(old_names, |id| Some(new.record(id).ok()?.id()));
        let mut levels = Delta::new(
            [old.levels(), new.levels()],
            Level::id,
            |id| new.level(id).ok(),
            |old, new| comparison.levels(old, new),
        );
        let old_names = old.renamed_levels().map(|(name, target)| [Id::of(name), target.id()]);
        levels.add_aliases(old_names, |id| Some(new.level(id).ok()?.id()));
        Changes { types, statuses, records, levels }
    }

    /// Whether a game would see no difference.
    pub fn is_empty(&self) -> bool {
        *self == Changes::default()
    }
}

impl Delta {
    /// Adds the `renamed_from` names that are gone or now mean something else. Each comes with the id that it stood for.
    fn add_aliases(&mut self, old_names: impl Iterator<Item = [Id; 2]>, resolve: impl Fn(Id) -> Option<Id>) {
        for [old_name, meant] in old_names {
            match resolve(old_name) {
                None => self.removed.push(old_name),
                now if now != resolve(meant) => self.changed.push(old_name),
                Some(_) => {}
            }
        }
        self.changed.sort_unstable();
        self.removed.sort_unstable();
    }

    fn new<T>(
        [old, new]: [impl Iterator<Item = T>; 2],
        id: fn(&T) -> Id,
        find: impl Fn(Id) -> Option<T>,
        mut is_same: impl FnMut(&T, &T) -> bool,
    ) -> Delta {
        let mut delta = Delta::default();
        let mut new = new.peekable();
        let mut renamed = BTreeSet::new();
        for old in old {
            while let Some(added) = new.next_if(|new| id(new) < id(&old)) {
                delta.added.push(id(&added));
            }
            match new.next_if(|new| id(new) == id(&old)) {
                Some(new) if is_same(&old, &new) => {}
                Some(_) => delta.changed.push(id(&old)),
                None => match find(id(&old)) {
                    Some(new) => {
                        renamed.insert(id(&new));
                        delta.changed.push(id(&old));
                    }
                    None => delta.removed.push(id(&old)),
                },
            }
        }
        delta.added.extend(new.map(|new| id(&new)));
        delta.added.retain(|id| !renamed.contains(id));
        delta
    }
}
