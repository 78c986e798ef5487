//! The bytes of constants. An attribute is interned for ever, so it only refers to them.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock, Weak};

use bytes::Bytes;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// From this size, bytes are not compared, and can be released before their scope ends.
const LARGE: usize = 16 << 10;

/// Shared bytes, which last until the end of the [`Blob::scope`] that made them.
#[derive(Clone, Debug)]
pub enum Blob {
    /// Equal contents have one slot.
    Small(&'static Slot),
    /// Also a resource. It may lie in the input file. Its memory is given back once no op of its `Ir` refers to it.
    Large(Arc<RwLock<Option<Arc<Bytes>>>>),
}

/// Small bytes, while some scope holds them. An empty slot is used again for contents with the same hash.
#[derive(Debug)]
pub struct Slot {
    hash: u64,
    bytes: RwLock<Weak<Bytes>>,
}

#[derive(Default)]
struct Scope {
    /// By the address of the slot.
    small: FxHashMap<usize, Arc<Bytes>>,
    large: Vec<Blob>,
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.large.iter().for_each(|blob| blob.set(None));
    }
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

/// The slot for these contents, and the bytes that keep it filled.
fn find_slot(bytes: &[u8]) -> (&'static Slot, Arc<Bytes>) {
    static SLOTS: LazyLock<Mutex<FxHashMap<u64, Vec<&'static Slot>>>> = LazyLock::new(Mutex::default);
    let hash = FxBuildHasher.hash_one(bytes);
    let mut table = SLOTS.lock().unwrap_or_else(PoisonError::into_inner);
    let slots = table.entry(hash).or_default();
    let mut empty = None;
    for &slot in slots.iter() {
        match Blob::Small(slot).get() {
            Some(held) if **held == *bytes => return (slot, held),
            Some(_) => {}
            None => empty = Some(slot),
        }
    }
    let slot = empty.unwrap_or_else(|| {
        let slot = &*Box::leak(Box::new(Slot { hash, bytes: RwLock::default() }));
        slots.push(slot);
        slot
    });
    let held = Arc::new(Bytes::copy_from_slice(bytes));
    *slot.bytes.write().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&held);
    (slot, held)
}

impl Blob {
    /// Runs one compilation, and then frees the blobs that it made on this thread. No constant may outlive it.
    /// Outside a scope, small blobs are kept for ever.
    pub fn scope<T>(work: impl FnOnce() -> T) -> T {
        let outer = SCOPE.replace(Some(Scope::default()));
        let result = work();
        SCOPE.set(outer);
        result
    }

    pub fn new(bytes: impl Into<Bytes>) -> Blob {
        let bytes = bytes.into();
        SCOPE.with_borrow_mut(|scope| {
            if bytes.len() >= LARGE {
                let blob = Blob::Large(Arc::new(RwLock::new(Some(Arc::new(bytes)))));
                if let Some(scope) = scope {
                    scope.large.push(blob.clone());
                }
                return blob;
            }
            let (slot, held) = find_slot(&bytes);
            let blob = Blob::Small(slot);
            match scope {
                Some(scope) => _ = scope.small.insert(blob.address(), held),
                None => std::mem::forget(held),
            }
            blob
        })
    }

    /// A resource whose bytes come later in the file, or never.
    pub(crate) fn pending() -> Blob {
        Blob::Large(Arc::default())
    }

    pub(crate) fn set(&self, bytes: Option<Bytes>) {
        if let Blob::Large(cell) = self {
            *cell.write().unwrap_or_else(PoisonError::into_inner) = bytes.map(Arc::new);
        }
    }

    pub fn get(&self) -> Option<Arc<Bytes>> {
        match self {
            Blob::Small(slot) => slot.bytes.read().unwrap_or_else(PoisonError::into_inner).upgrade(),
            Blob::Large(cell) => cell.read().unwrap_or_else(PoisonError::into_inner).clone(),
        }
    }

    /// The same for equal blobs only. It differs from run to run, so nothing may be ordered by it.
    pub fn address(&self) -> usize {
        match self {
            Blob::Small(slot) => std::ptr::from_ref(*slot) as usize,
            Blob::Large(cell) => Arc::as_ptr(cell) as usize,
        }
    }

    /// The address of a blob that can be released early.
    pub(crate) fn identity(&self) -> Option<usize> {
        matches!(self, Blob::Large(_)).then(|| self.address())
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Blob::Small(slot) = self {
            state.write_u64(slot.hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_last_until_every_scope_that_made_them_has_ended() {
        let make = || Blob::new(b"only this test has these bytes".to_vec());
        let (small, large) = Blob::scope(|| {
            let small = make();
            assert_eq!(small, Blob::scope(make));
            assert!(small.get().is_some());
            (small, Blob::new(vec![1; LARGE]))
        });
        assert!(small.get().is_none() && large.get().is_none());
        Blob::scope(|| assert_eq!(make(), small, "the slot is used again"));
    }
}
