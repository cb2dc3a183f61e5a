//! Times `Solver::distances`, as the baseline of the Python benchmark.
//!
//!     cargo run --release --example distances_time 4x4 10000

use std::{env, error::Error, time::Instant};

use tileslide::{Board, Cache, Scrambler, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [size, count] = &arguments[..] else {
        return Err(format!("expected 2 arguments (SIZE COUNT), found {}", arguments.len()).into());
    };
    let goal = Board::solved(size.parse()?);
    let mut scrambler = Scrambler::new(goal.clone(), 1);
    let tiles: Vec<u8> =
        (0..count.parse()?).flat_map(|_: usize| scrambler.solvable().tiles().to_vec()).map(|tile| tile as u8).collect();
    let solver = Solver::new().cache(Cache::for_user().ok_or("no cache directory: set TILESLIDE_CACHE_DIR")?);
    let mut min_seconds = f64::MAX;
    for _ in 0..3 {
        let start_time = Instant::now();
        solver.distances(&tiles, &goal)?;
        min_seconds = min_seconds.min(start_time.elapsed().as_secs_f64());
    }
    println!("{min_seconds}");
    Ok(())
}
