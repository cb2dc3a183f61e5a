//! A corrupt pattern database file is rebuilt byte for byte.
#![no_main]

use std::{fs, path::PathBuf, sync::LazyLock};

use tempfile::TempDir;
use tileslide::{Board, Cache, Solver};

fn prepare_tables(directory: &TempDir) {
    // `max_memory(0)` allows only the small tiers, which keeps each run short.
    let _ = Solver::new()
        .threads(1)
        .max_memory(0)
        .cache(Cache::new(directory.path()))
        .prepare(&Board::solved("5x3".parse().unwrap()));
}

static ORIGINAL_TABLE: LazyLock<(TempDir, PathBuf, Vec<u8>)> = LazyLock::new(|| {
    let directory = TempDir::new().unwrap();
    prepare_tables(&directory);
    let path = Cache::new(directory.path()).list().unwrap().remove(0).path;
    let bytes = fs::read(&path).unwrap();
    (directory, path, bytes)
});

libfuzzer_sys::fuzz_target!(|corruption: (Option<u32>, Vec<(u8, u32, u8)>)| {
    let ((directory, path, original_bytes), (new_length, bit_flips)) = (&*ORIGINAL_TABLE, corruption);
    let mut bytes = original_bytes.clone();
    for (shift, offset, mask) in bit_flips {
        // The shift biases the offset towards the header.
        bytes[(offset >> (shift % 32)) as usize % original_bytes.len()] ^= mask;
    }
    bytes.resize(new_length.map_or(original_bytes.len(), |length| length as usize % (2 * original_bytes.len())), 0);
    fs::write(path, bytes).unwrap();
    prepare_tables(directory);
    assert!(fs::read(path).unwrap() == *original_bytes);
});
