//! Process-wide interning, so that types and attributes are `Copy` and need no context.
//!
//! Interned values live until the process ends. The bytes of constants are the exception: see `Blob`.

use std::hash::{BuildHasher, Hash};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The hash is structural, so that the order of a hash map never depends on addresses.
pub(crate) struct Node<K> {
    pub kind: K,
    pub hash: u64,
}

pub(crate) type Table<K> = LazyLock<Mutex<FxHashMap<&'static K, &'static Node<K>>>>;

pub(crate) fn intern<K: Hash + Eq>(table: &Table<K>, kind: K) -> &'static Node<K> {
    let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(node) = table.get(&kind) {
        return node;
    }
    let hash = FxBuildHasher.hash_one(&kind);
    let node: &'static Node<K> = Box::leak(Box::new(Node { kind, hash }));
    table.insert(&node.kind, node);
    node
}

pub fn intern_str(text: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<FxHashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(name) = names.get(text) {
        return name;
    }
    let name: &'static str = Box::leak(text.into());
    names.insert(name);
    name
}

macro_rules! interned {
    ($handle:ident, $kind:ident) => {
        #[derive(Clone, Copy)]
        pub struct $handle(&'static $crate::intern::Node<$kind>);

        impl $handle {
            pub fn new(kind: $kind) -> Self {
                static TABLE: $crate::intern::Table<$kind> = std::sync::LazyLock::new(Default::default);
                Self($crate::intern::intern(&TABLE, kind))
            }

            pub fn kind(self) -> &'static $kind {
                &self.0.kind
            }
        }

        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $handle {}

        impl std::hash::Hash for $handle {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_u64(self.0.hash);
            }
        }

        impl std::fmt::Debug for $handle {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(crate) use interned;
