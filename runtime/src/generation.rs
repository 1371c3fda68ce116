//! A pack that owns its bytes, and handles to its types.

use alloc::boxed::Box;
use alloc::sync::Arc;
#[cfg(feature = "std")]
use core::any::Any;
use core::fmt;
#[cfg(feature = "std")]
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::directory::{Pack, Positions};
use crate::error::{LookupError, LookupFault, OpenError};
use crate::id::{Id, Key};
use crate::types::Type;

/// One loaded pack, shared by counting references. Needs the `alloc` feature.
///
/// Whatever holds a clone keeps that pack alive, so a body can outlive the reload that deleted its type.
#[derive(Clone)]
pub struct Generation(Arc<Loaded>);

struct Loaded {
    bytes: Box<[u8]>,
    positions: Positions,
    serial: usize,
    #[cfg(feature = "std")]
    attachment: std::sync::OnceLock<Box<dyn Any + Send + Sync + RefUnwindSafe + UnwindSafe>>,
}

/// A type of one [`Generation`], found again with no search.
///
/// Any other generation refuses it, so it can never stand for the wrong type. Store ids, not handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    id: Id,
    serial: usize,
    index: usize,
}

impl Handle {
    /// The type's id, which finds it in later packs too.
    pub fn id(&self) -> Id {
        self.id
    }
}

impl Generation {
    /// Checks `bytes` as [`Pack::open`] does, and keeps them.
    ///
    /// # Errors
    ///
    /// As for [`Pack::open`].
    pub fn new(bytes: impl Into<Box<[u8]>>) -> Result<Generation, OpenError> {
        static SERIALS: AtomicUsize = AtomicUsize::new(0);
        let bytes = bytes.into();
        let positions = Pack::open(&bytes)?.positions();
        Ok(Generation(Arc::new(Loaded {
            bytes,
            positions,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            #[cfg(feature = "std")]
            attachment: std::sync::OnceLock::new(),
        })))
    }

    /// The value in which `bodyc-sim` keeps what it works out from this pack, or `None` if a value of another type was
    /// attached first. It is no part of the stable interface.
    #[doc(hidden)]
    #[cfg(feature = "std")]
    pub fn attachment<T: Any + Default + Send + Sync + RefUnwindSafe + UnwindSafe>(&self) -> Option<&T> {
        let attached: &dyn Any = &**self.0.attachment.get_or_init(|| Box::new(T::default()));
        attached.downcast_ref()
    }

    /// The pack. This costs nothing: it is not checked again.
    pub fn pack(&self) -> Pack<'_> {
        Pack::reopen(&self.0.bytes, self.0.positions)
    }

    /// A handle to the type with this name or id.
    ///
    /// # Errors
    ///
    /// As for [`Pack::get`].
    pub fn handle<'k>(&self, key: impl Into<Key<'k>>) -> Result<Handle, LookupError> {
        let found = self.pack().get(key)?;
        Ok(Handle { id: found.id(), serial: self.0.serial, index: found.index })
    }

    /// The type that `handle` was made for.
    ///
    /// # Errors
    ///
    /// [`LookupFault::StaleHandle`] if another generation made it. Get a new one from its [`Handle::id`].
    pub fn get(&self, handle: Handle) -> Result<Type<'_>, LookupError> {
        if handle.serial == self.0.serial {
            Ok(Type::at(self.pack(), handle.index))
        } else {
            Err(LookupError::new(LookupFault::StaleHandle, handle.id.into()))
        }
    }
}

impl fmt::Debug for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Generation").field(&self.pack()).finish()
    }
}
