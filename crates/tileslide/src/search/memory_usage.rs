//! The size of a search's collections.

use std::ops::Add;

/// The most expansions between two checks of the limits.
pub(super) const MAX_POLL_INTERVAL: usize = 1024;

#[derive(Clone, Copy, Default)]
pub(crate) struct MemoryUsage {
    pub state_count: u64,
    pub bytes: u64,
    /// The bytes that the collections may allocate before the next check of the limits.
    pub growth_bytes: u64,
}

impl MemoryUsage {
    /// For a collection that doubles when it is full, and whose items own `heap_bytes` each.
    #[inline]
    pub fn new(len: usize, capacity: usize, slot_bytes: usize, heap_bytes: usize) -> Self {
        // An expansion adds at most three states.
        let may_grow = len + 3 * MAX_POLL_INTERVAL > capacity;
        let (state_count, buffer_bytes) = (len as u64, capacity as u64 * slot_bytes as u64);
        let growth_bytes = if may_grow { 2 * buffer_bytes } else { 0 };
        Self { state_count, bytes: buffer_bytes + state_count * heap_bytes as u64, growth_bytes }
    }

    #[inline]
    pub fn from_vec<T>(items: &Vec<T>, heap_bytes: usize) -> Self {
        Self::new(items.len(), items.capacity(), size_of::<T>(), heap_bytes)
    }
}

impl Add for MemoryUsage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            state_count: self.state_count + other.state_count,
            bytes: self.bytes + other.bytes,
            growth_bytes: self.growth_bytes + other.growth_bytes,
        }
    }
}
