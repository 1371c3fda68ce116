//! Finds types, statuses and records by name or id.

use crate::body::Body;
use crate::directory::Pack;
use crate::error::{LookupError, LookupFault};
use crate::id::Key;
use crate::layout::{AliasRecord, EntryRecord, Section, StatusRecord, TypeRecord, U32};
use crate::record::Record;
use crate::status::Status;
use crate::types::Type;

impl<'a> Pack<'a> {
    /// Every model and body type, in order of id.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'a>> + Clone + use<'a> {
        let pack = *self;
        (0..pack.count(Section::Types)).map(move |index| Type::at(pack, index))
    }

    /// Every status, in order of id.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = Status<'a>> + Clone + use<'a> {
        let pack = *self;
        (0..pack.count(Section::Statuses)).map(move |index| Status::at(pack, index))
    }

    /// The model or body type with this name or id, or with this in its `renamed_from`.
    ///
    /// # Errors
    ///
    /// When the type is unknown or abstract.
    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Result<Type<'a>, LookupError> {
        let key = key.into();
        self.table::<TypeRecord>(Section::Types)
            .search(0..self.count(Section::Types), key.id.to_bits(), |record| record.id.get())
            .map(|index| Type::at(*self, index))
            .filter(|found| key.matches(found.id(), || found.name()))
            .or_else(|| Some(Type::at(*self, self.alias_target(Section::TypeAliases, key)?)))
            .ok_or_else(|| self.missing(LookupFault::UnknownType, key))
    }

    /// The body type with this name or id.
    ///
    /// # Errors
    ///
    /// When the type is unknown, abstract or a model.
    pub fn body<'k>(&self, key: impl Into<Key<'k>>) -> Result<Body<'a>, LookupError> {
        let found = self.get(key)?;
        found.as_body().ok_or_else(|| LookupError::new(LookupFault::NotABody, found.name().into()))
    }

    /// The status with this name or id.
    ///
    /// # Errors
    ///
    /// When the status is unknown.
    pub fn status<'k>(&self, key: impl Into<Key<'k>>) -> Result<Status<'a>, LookupError> {
        let key = key.into();
        self.table::<StatusRecord>(Section::Statuses)
            .search(0..self.count(Section::Statuses), key.id.to_bits(), |record| record.id.get())
            .map(|index| Status::at(*self, index))
            .filter(|found| key.matches(found.id(), || found.name()))
            .or_else(|| Some(Status::at(*self, self.alias_target(Section::StatusAliases, key)?)))
            .ok_or_else(|| LookupError::new(LookupFault::UnknownStatus, key))
    }

    /// Every record of every kind, in order of id.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'a>> + Clone + use<'a> {
        let pack = *self;
        (0..pack.count(Section::Records)).map(move |index| Record::at(pack, index))
    }

    /// The record with this full name, such as `weapon.rifle`, or its id. Its old names find it too.
    ///
    /// # Errors
    ///
    /// When the record is unknown or abstract.
    pub fn record<'k>(&self, key: impl Into<Key<'k>>) -> Result<Record<'a>, LookupError> {
        let key = key.into();
        self.table::<EntryRecord>(Section::Records)
            .search(0..self.count(Section::Records), key.id.to_bits(), |record| record.id.get())
            .map(|index| Record::at(*self, index))
            .filter(|found| key.matches(found.id(), || found.full_name()))
            .or_else(|| Some(Record::at(*self, self.alias_target(Section::RecordAliases, key)?)))
            .ok_or_else(|| self.missing(LookupFault::UnknownRecord, key))
    }

    /// Each old full name that still finds a record, with that record.
    pub fn renamed_records(&self) -> impl ExactSizeIterator<Item = (&'a str, Record<'a>)> + Clone + use<'a> {
        let pack = *self;
        let aliases = self.table::<AliasRecord>(Section::RecordAliases);
        aliases
            .iter()
            .map(move |alias| (pack.name(alias.name), Record::at(pack, alias.target.get() as usize)))
    }

    /// Each old name that still finds a type, with that type.
    pub fn renamed_types(&self) -> impl ExactSizeIterator<Item = (&'a str, Type<'a>)> + Clone + use<'a> {
        let pack = *self;
        let aliases = self.table::<AliasRecord>(Section::TypeAliases);
        aliases.iter().map(move |alias| (pack.name(alias.name), Type::at(pack, alias.target.get() as usize)))
    }

    /// Each old name that still finds a status, with that status.
    pub fn renamed_statuses(&self) -> impl ExactSizeIterator<Item = (&'a str, Status<'a>)> + Clone + use<'a> {
        let pack = *self;
        let aliases = self.table::<AliasRecord>(Section::StatusAliases);
        aliases
            .iter()
            .map(move |alias| (pack.name(alias.name), Status::at(pack, alias.target.get() as usize)))
    }

    pub(crate) fn alias_target(&self, aliases: Section, key: Key<'_>) -> Option<usize> {
        let table = self.table::<AliasRecord>(aliases);
        let alias =
            table.get(table.search(0..self.count(aliases), key.id.to_bits(), |alias| alias.id.get())?)?;
        key.matches(key.id, || self.name(alias.name)).then_some(alias.target.get() as usize)
    }

    /// A name that is an ancestor's, and is not in the pack, is that of an abstract type or record.
    #[cold]
    fn missing(&self, unknown: LookupFault, key: Key<'_>) -> LookupError {
        let mut ancestors = self.table::<U32>(Section::Ancestors).iter();
        let ancestor = ancestors.find(|&&name| key.matches(self.name_id(name), || self.name(name)));
        // Only a record's full name has a dot.
        match ancestor.map(|&name| self.name(name)) {
            Some(name) if name.contains('.') == (unknown == LookupFault::UnknownRecord) => {
                LookupError::new(LookupFault::Abstract, name.into())
            }
            _ => LookupError::new(unknown, key),
        }
    }
}
