//! Run-time selection of vector instructions, and prefetching.
#![allow(unsafe_code)]

use fearless_simd::Level;

/// The best vector instructions that this processor has, for [`fearless_simd::dispatch`].
/// Building with `--cfg tileslide_portable` turns the detection off, to test the other path.
#[inline(always)]
pub(crate) fn detect_level() -> Level {
    if cfg!(tileslide_portable) { Level::baseline() } else { Level::new() }
}

/// Runs `work` compiled for AVX2, BMI2 and POPCNT if the processor has them. The source is the same
/// either way, and only code inlined into the closure benefits: mark the closure and its hot callees
/// `#[inline(always)]`.
#[inline(always)]
pub(crate) fn run_vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = detect_level().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Starts fetching the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot trap, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot trap, and every AArch64 processor has it.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
