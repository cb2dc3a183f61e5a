//! What every search needs from the machine: limits, memory, threads and vector instructions.

mod bits;
mod huge_pages;
#[cfg(target_os = "linux")]
mod leased_mapping;
mod limits;
mod memory;
mod monitor;
mod ordered;
pub(crate) mod simd;
mod sort;
mod threads;

pub(crate) use bits::{SetBits, transpose};
pub(crate) use huge_pages::HugePageBuffer;
#[cfg(target_os = "linux")]
pub(crate) use leased_mapping::LeasedMapping;
pub use limits::StopReason;
pub(crate) use limits::{Deadline, SearchLimits};
pub(crate) use memory::{MemoryPool, Reservation, Reserved, Shared};
pub(crate) use monitor::is_in_callback;
pub use monitor::{Monitor, Progress};
pub(crate) use ordered::map_ordered;
pub(crate) use sort::sort_by_rank;
pub(crate) use threads::{ThreadPool, lock, wait_while};

/// Without threads or files, the code of long proofs would only add to a page's download.
pub(crate) const HAS_LONG_PROOFS: bool = !cfg!(target_family = "wasm");
