//! Builds the 3x3 lookup tables, so that the judges' problem has no start-up cost.

#[allow(dead_code)]
#[path = "src/puzzle"]
mod puzzle {
    mod geometry;
    mod metric;
    mod size;
    mod step;
    pub(crate) use self::{
        geometry::Geometry,
        metric::{Metric, Push},
        size::Size,
        step::Move,
    };
}
#[path = "src/lookup_table/reverse_bfs.rs"]
#[allow(dead_code)]
mod reverse_bfs;
#[path = "src/runtime/bits.rs"]
mod runtime;

use std::{env, fs, io, path::Path};

use fearless_simd::{Level, dispatch};
use puzzle::{Metric, Move, Size};

fn main() -> io::Result<()> {
    // Cargo also runs the script again whenever one of its modules changes.
    println!("cargo::rerun-if-changed=build.rs");
    let is_big_endian = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|endian| endian == "big");
    let to_bytes = if is_big_endian { u64::to_be_bytes } else { u64::to_le_bytes };
    let output_directory = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for metric in [Metric::Stm, Metric::Mtm] {
        let space = reverse_bfs::StateSpace { size: Size::EIGHT, blank_goal_cell: 8, metric };
        let mut table = vec![0; space.table_len()];
        dispatch!(Level::new(), simd => space.build_table(simd, Move::ALL, &mut table, |_| ()));
        let bytes: Vec<u8> = table.into_iter().flat_map(to_bytes).collect();
        fs::write(Path::new(&output_directory).join(format!("{metric}.bin")), bytes)?;
    }
    Ok(())
}
