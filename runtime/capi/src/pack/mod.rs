//! Opens packs, and reloads them when their files change.

mod bodies;
mod bones;
mod fields;
mod levels;
mod parts;
mod records;
mod statuses;
mod types;

use std::ffi::c_char;

use bodyc_runtime::{self as runtime, Changes, Delta, Generation};

use crate::boundary::{Code, Fault, Handle, HandleTarget, Items, List, Out, Result, Table, call, growing};
use crate::values::{Bool, Id};

/// One loaded pack. It never changes.
pub struct Pack(pub Generation);

/// Follows a pack file while the game runs. It starts no thread.
pub struct Reloader(runtime::Reloader);

/// What a pack says of itself.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PackInfo {
    pub size: u64,
    pub format_version: u32,
    /// The CRC-32 in its header.
    pub checksum: u32,
}

/// What became of a type, status, record or level.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum ChangeKind {
    /// The old pack did not have it under any name.
    Added = 1,
    /// It gives other values, or has a new name.
    Changed = 2,
    /// It no longer resolves.
    Removed = 3,
}

/// One difference between two packs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Change {
    pub size: u64,
    /// Its id in the old pack, unless it was added.
    pub id: Id,
    pub kind: ChangeKind,
    /// Whether it is a status.
    pub is_status: Bool,
}

growing!(PackInfo.checksum, Change.is_status);

impl HandleTarget for Pack {
    fn table() -> &'static Table<Pack> {
        static TABLE: Table<Pack> = Table::new();
        &TABLE
    }
}

impl HandleTarget for Reloader {
    fn table() -> &'static Table<Reloader> {
        static TABLE: Table<Reloader> = Table::new();
        &TABLE
    }
}

impl Handle<Pack> {
    /// The body of an exported function that reads the pack.
    fn read_pack(self, work: impl FnOnce(runtime::Pack<'_>) -> Result) -> Code {
        self.read(|pack| work(pack.0.pack()))
    }

    /// The body of an exported function that reports what `newer` changes.
    fn read_changes(self, newer: Handle<Pack>, work: impl FnOnce(Changes) -> Result) -> Code {
        self.read_pack(|pack| work(newer.with(|newer| Ok(Changes::between(&pack, &newer.0.pack())))?))
    }
}

fn open_reloader(path: Items<c_char>) -> Result<runtime::Reloader> {
    let path = path.text()?;
    runtime::Reloader::open(path).map_err(|error| {
        let Fault { code, message } = error.into();
        Fault::new(code, format!("{path}: {message}"))
    })
}

fn change_list(
    Delta { added, changed, removed, .. }: Delta,
    is_status: Bool,
) -> impl Iterator<Item = Change> {
    [(ChangeKind::Added, added), (ChangeKind::Changed, changed), (ChangeKind::Removed, removed)]
        .into_iter()
        .flat_map(move |(kind, ids)| {
            ids.into_iter().map(move |id| Change { size: 0, id: id.into(), kind, is_status })
        })
}

/// Checks a pack's bytes, and keeps a copy of them.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_open(bytes: Items<u8>, byte_count: usize, pack: Out<Handle<Pack>>) -> Code {
    call(|| pack.make(|| Ok(Some(Pack(Generation::new(bytes.get(byte_count)?)?)))))
}

/// Reads and checks a pack file.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_load(path: Items<c_char>, pack: Out<Handle<Pack>>) -> Code {
    call(|| pack.make(|| Ok(Some(Pack(open_reloader(path)?.current().clone())))))
}

/// Frees the handle. A simulation keeps its pack for as long as it needs it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_free(pack: Handle<Pack>) -> Code {
    pack.free()
}

/// The pack's version and checksum.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_info(pack: Handle<Pack>, info: Out<PackInfo>) -> Code {
    pack.read_pack(|pack| {
        info.put(PackInfo { size: 0, format_version: pack.format_version(), checksum: pack.checksum() })
    })
}

/// What a newer pack adds, changes and removes: types first, then statuses.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_changes(
    pack: Handle<Pack>,
    newer: Handle<Pack>,
    changes: List<Change>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_changes(newer, |found| {
        changes.fill(capacity, count, change_list(found.types, 0).chain(change_list(found.statuses, 1)))
    })
}

/// The records that a newer pack adds, changes and removes.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_record_changes(
    pack: Handle<Pack>,
    newer: Handle<Pack>,
    changes: List<Change>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_changes(newer, |found| changes.fill(capacity, count, change_list(found.records, 0)))
}

/// The levels that a newer pack adds, changes and removes.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_pack_level_changes(
    pack: Handle<Pack>,
    newer: Handle<Pack>,
    changes: List<Change>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    pack.read_changes(newer, |found| changes.fill(capacity, count, change_list(found.levels, 0)))
}

/// Loads the pack at a path, and starts to follow it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_reloader_open(path: Items<c_char>, reloader: Out<Handle<Reloader>>) -> Code {
    call(|| reloader.make(|| Ok(Some(Reloader(open_reloader(path)?)))))
}

/// Frees the handle. The packs that it gave stay open.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_reloader_free(reloader: Handle<Reloader>) -> Code {
    reloader.free()
}

/// A new handle to the newest good pack.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_reloader_current(reloader: Handle<Reloader>, pack: Out<Handle<Pack>>) -> Code {
    call(|| pack.make(|| reloader.with(|reloader| Ok(Some(Pack(reloader.0.current().clone()))))))
}

/// A handle to the file's pack if that is new, and else null. It is cheap enough for every frame.
/// A missing, half-written or bad file fails once, and the old pack stays current.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_reloader_poll(reloader: Handle<Reloader>, pack: Out<Handle<Pack>>) -> Code {
    call(|| pack.make(|| reloader.with_mut(|it| Ok(it.0.poll()?.map(|_| Pack(it.0.current().clone()))))))
}
