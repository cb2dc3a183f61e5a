//! The account of the memory in use, and the default limit on it.

use std::{
    ops::Deref,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{SearchLimits, StopReason};

/// Half of the free memory. Where that is unknown, as in a browser, an amount that a phone can provide.
pub(super) static DEFAULT_MAX_MEMORY: LazyLock<u64> =
    LazyLock::new(|| measure_free_memory().map_or(256 << 20, |free_bytes| free_bytes / 2));

/// The threads that fit `ulimit -v` beside the default memory limit. Each maps a stack and a 64 MB arena of the
/// allocator, and a build adds a pool to that of a batch.
pub(super) static MAX_THREAD_COUNT: LazyLock<usize> =
    LazyLock::new(|| usize::try_from(count_mappable_bytes(0) / (288 << 20)).unwrap_or(usize::MAX).max(1));

/// The sum of all live [`Reservation`]s. It has no limit of its own, as each call to a solver may set another.
#[derive(Clone, Default)]
pub(crate) struct MemoryPool(Arc<Counters>);

#[derive(Default)]
struct Counters {
    used_bytes: AtomicU64,
    /// Released since the last [`trim_allocator`], and so perhaps still resident.
    released_bytes: AtomicU64,
}

/// Bytes that count against the memory limit until this is dropped.
pub(crate) struct Reservation {
    pool: MemoryPool,
    bytes: u64,
}

/// A shared value whose memory stays reserved until its last clone is dropped.
pub(crate) type Shared<T> = Arc<Reserved<T>>;

pub(crate) struct Reserved<T> {
    value: T,
    _reservation: Reservation,
}

impl<T> Deref for Reserved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl MemoryPool {
    pub fn create_reservation(&self) -> Reservation {
        Reservation { pool: self.clone(), bytes: 0 }
    }
}

impl Reservation {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Fails, and changes nothing, if growing to `bytes` would take the pool over the limit.
    pub fn try_resize(&mut self, bytes: u64, limits: &SearchLimits) -> Result<(), StopReason> {
        let (counters, growth) = (&self.pool.0, bytes.saturating_sub(self.bytes));
        if growth == 0 {
            self.force_resize(bytes);
            return Ok(());
        }
        let add_growth = |used: u64| Some(used.saturating_add(growth)).filter(|&sum| limits.check_memory(sum).is_ok());
        let used_bytes = counters.used_bytes.try_update(Relaxed, Relaxed, add_growth).map_err(|used| {
            StopReason::MemoryLimit { required_bytes: used.saturating_add(growth), max_memory: limits.memory_limit() }
        })?;
        self.bytes = bytes;
        if limits.check_memory((used_bytes + growth).saturating_add(counters.released_bytes.load(Relaxed))).is_err() {
            counters.released_bytes.store(0, Relaxed);
            trim_allocator(limits);
        }
        Ok(())
    }

    /// Records memory that is already allocated, whatever the limit.
    pub fn force_resize(&mut self, bytes: u64) {
        let previous_bytes = std::mem::replace(&mut self.bytes, bytes);
        if bytes != previous_bytes {
            self.pool.0.used_bytes.fetch_add(bytes.wrapping_sub(previous_bytes), Relaxed);
            self.pool.0.released_bytes.fetch_add(previous_bytes.saturating_sub(bytes), Relaxed);
        }
    }

    /// Attaches this reservation to `value`, which holds `bytes`.
    pub fn into_shared<T>(mut self, value: T, bytes: u64) -> Shared<T> {
        self.force_resize(bytes);
        Arc::new(Reserved { value, _reservation: self })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.force_resize(0);
    }
}

/// Returns freed pages to the system. glibc otherwise keeps up to 64 MB of them for each thread, which is significant
/// under an explicit limit; so with one, it also fixes the thresholds that would rise to that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn trim_allocator(limits: &SearchLimits) {
    const THRESHOLD_BYTES: libc::c_int = 1 << 20;
    // SAFETY: these functions have no preconditions, and lock the allocator.
    unsafe {
        if limits.max_memory.is_some() {
            libc::mallopt(libc::M_MMAP_THRESHOLD, THRESHOLD_BYTES);
            libc::mallopt(libc::M_TRIM_THRESHOLD, THRESHOLD_BYTES);
        }
        libc::malloc_trim(0);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim_allocator(_: &SearchLimits) {}

#[cfg(not(target_family = "wasm"))]
fn measure_free_memory() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let (mut system, process_id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process_id]),
        false,
        ProcessRefreshKind::nothing().with_memory().without_tasks(),
    );
    // A cgroup's page cache can be evicted, so only its resident set counts as used.
    let cgroup = system.process(process_id).and_then(sysinfo::Process::cgroup_limits);
    let cgroup_bytes = cgroup.map_or(u64::MAX, |cgroup| cgroup.total_memory.saturating_sub(cgroup.rss));
    // On macOS "available" memory includes what programs are using. Without /proc, every reading is zero.
    let free_bytes = system.total_memory().saturating_sub(system.used_memory());
    let mapped_bytes = system.process(process_id).map_or(0, sysinfo::Process::virtual_memory);
    (system.total_memory() > 0).then_some(free_bytes.min(cgroup_bytes).min(count_mappable_bytes(mapped_bytes)))
}

#[cfg(target_family = "wasm")]
fn measure_free_memory() -> Option<u64> {
    None
}

/// The bytes that `ulimit -v` and `ulimit -d` still allow the process to map.
#[cfg(target_os = "linux")]
fn count_mappable_bytes(mapped_bytes: u64) -> u64 {
    use rustix::process::{Resource, getrlimit};
    let address_space = getrlimit(Resource::As).current.map(|limit| limit.saturating_sub(mapped_bytes));
    address_space.into_iter().chain(getrlimit(Resource::Data).current).min().unwrap_or(u64::MAX)
}

#[cfg(not(target_os = "linux"))]
fn count_mappable_bytes(_: u64) -> u64 {
    u64::MAX
}
