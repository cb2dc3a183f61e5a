//! Bit and byte manipulation. The build script compiles this file too.

use fearless_simd::{prelude::*, u8x16, u8x32};

/// The indices of the set bits, lowest first.
#[derive(Clone, Copy)]
pub struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = self.0.lowest_one()?;
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}

/// Element `lane` of vector `index` of the result is element `index` of `rows[lane]`.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, rows: &[u8x16<S>; 32]) -> [u8x32<S>; 16] {
    let mut vectors = [u8x32::splat(simd, 0); 16];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.combine_u8x16(rows[index], rows[index + 16]);
    }
    // Four perfect shuffles transpose sixteen vectors, here in both halves at once.
    interleave_halves(simd, interleave_halves(simd, interleave_halves(simd, interleave_halves(simd, vectors))))
}

#[inline(always)]
fn interleave_halves<S: Simd>(simd: S, vectors: [u8x32<S>; 16]) -> [u8x32<S>; 16] {
    let mut shuffled = vectors;
    for index in 0..8 {
        let ((first_low, first_high), (second_low, second_high)) =
            (simd.split_u8x32(vectors[index]), simd.split_u8x32(vectors[index + 8]));
        let (low, high) = (first_low.interleave(second_low), first_high.interleave(second_high));
        shuffled[2 * index] = simd.combine_u8x16(low.0, high.0);
        shuffled[2 * index + 1] = simd.combine_u8x16(low.1, high.1);
    }
    shuffled
}
