//! The tables that a solver holds: one registry in memory, and a cache of pattern databases on disk.

mod disk_cache;
mod loader;
mod lookup;
mod registry;
mod tiers;

pub use disk_cache::{Cache, CachedTable};
pub(crate) use loader::PdbLoader;
pub(crate) use lookup::LookupKey;
pub(crate) use registry::{TableKey, TableRegistry};
pub(crate) use tiers::{NODE_COST_NS, PdbHandle};
