//! Times only the search, with the largest pattern databases preloaded.
//!
//!     cargo run --release --example search_time THREADS < boards.txt

use std::{env, error::Error, io, time::Instant};

use tileslide::{Board, Cache, Goal, Reader, Solver, Style};

fn main() -> Result<(), Box<dyn Error>> {
    let thread_count = env::args().nth(1).ok_or("expected the argument THREADS, found none")?.parse()?;
    let text = io::read_to_string(io::stdin())?;
    let first_board = Reader::new(text.as_bytes()).next().ok_or("expected a board on standard input, found none")??;
    let solver = Solver::new()
        .optimal(true)
        .threads(thread_count)
        .cache(Cache::for_user().ok_or("no cache directory: set TILESLIDE_CACHE_DIR")?);

    let start_time = Instant::now();
    solver.prepare(&Board::solved(first_board.size()))?;
    let (table_seconds, start_time) = (start_time.elapsed().as_secs_f64(), Instant::now());
    let summary =
        solver.solve_stream(Reader::new(text.as_bytes()), &Goal::Last, Style::default(), io::sink(), |_| ())?;
    let (search_seconds, node_count) = (start_time.elapsed().as_secs_f64(), summary.stats.generated);
    println!(
        "tables {table_seconds:.3} s, search {search_seconds:.3} s, {node_count} nodes, {:.1} ns each",
        1e9 * search_seconds / node_count as f64
    );
    Ok(())
}
