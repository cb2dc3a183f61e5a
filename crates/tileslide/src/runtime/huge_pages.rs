//! Buffers for large tables.

use std::ops::{Deref, DerefMut, Range};

use super::StopReason;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Zeroed bytes, aligned to 8. On Linux they bypass the allocator and request huge pages, without which every lookup
/// would also miss the TLB.
pub(crate) struct HugePageBuffer {
    #[cfg(target_os = "linux")]
    storage: memmap2::MmapMut,
    #[cfg(not(target_os = "linux"))]
    storage: Vec<u64>,
    range: Range<usize>,
}

impl HugePageBuffer {
    /// The memory that a buffer of `len` bytes takes. It uses a huge page wherever it fills half of one.
    pub fn count_bytes(len: usize) -> u64 {
        len.max(count_huge_page_bytes(len)) as u64
    }

    #[cfg(target_os = "linux")]
    pub fn new(len: usize) -> Result<Self, StopReason> {
        let huge_page_bytes = count_huge_page_bytes(len);
        let alignment = if huge_page_bytes > 0 { HUGE_PAGE_BYTES } else { 1 };
        // Older kernels do not align a mapping to a huge page. The padding is never touched, so it is not resident.
        let storage = memmap2::MmapMut::map_anon(len.max(huge_page_bytes) + alignment)
            .map_err(|_| StopReason::AllocationFailed(len as u64))?;
        let start = storage.as_ptr().align_offset(alignment);
        // A kernel without huge pages refuses the hint.
        let _ = storage.advise_range(memmap2::Advice::HugePage, start, huge_page_bytes);
        Ok(Self { storage, range: start..start + len })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn new(len: usize) -> Result<Self, StopReason> {
        let storage = bytemuck::allocation::try_zeroed_vec(len.div_ceil(8));
        Ok(Self { storage: storage.map_err(|()| StopReason::AllocationFailed(len as u64))?, range: 0..len })
    }
}

fn count_huge_page_bytes(len: usize) -> usize {
    if cfg!(target_os = "linux") { (len + HUGE_PAGE_BYTES / 2) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES } else { 0 }
}

impl Deref for HugePageBuffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.storage)[self.range.clone()]
    }
}

impl DerefMut for HugePageBuffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.storage)[self.range.clone()]
    }
}
