//! The distances of an array of boards.

use fearless_simd::dispatch;

use super::{Algorithm, BatchDriver, BatchItem, LookupSession, Solver, Workload};
use crate::{
    answer::Solution,
    lookup_table::{self, Entry, Labels, LookupTable, StateSpace},
    puzzle::{Board, BoardBatch, BoardError, GoalError, Puzzle},
    runtime::simd,
};

/// Why [`Solver::distances`] failed, with the index of the first board that has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DistancesError {
    /// The numbers are not a board.
    #[error("board {0}: {1}")]
    Board(usize, BoardError),
    /// The goal has labels that numbered boards lack.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// A limit or the monitor stopped the search before it proved the distance.
    #[error("board {0}: the search was stopped before it proved the distance")]
    Unproven(usize),
}

impl Solver {
    /// The exact distance from `goal` of each board in `numbers`, or -1 if it is unsolvable. The boards are
    /// concatenated, each in row-major order as for [`Board::new`]. This is the layout of an integer array in NumPy;
    /// [`Solver::solve_batch`] has typed results.
    ///
    /// ```
    /// use tileslide::{Board, Solver};
    /// let goal = Board::solved("2x2".parse()?);
    /// assert_eq!(Solver::new().distances(&[0, 1, 3, 2, 2, 1, 3, 0], &goal)?, [2, -1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distances<N: Copy + Into<i128> + Sync>(
        &self,
        numbers: &[N],
        goal: &Board,
    ) -> Result<Vec<i32>, DistancesError> {
        const LOOKUPS_PER_ITEM: usize = 512 * BoardBatch::LANES;
        let (solver, size) = (&self.clone().method(Algorithm::Auto), goal.size());
        Board::solved(size).check_goal(goal)?;
        let board_count = numbers.len().div_ceil(size.cells());
        let (mut session, space) = (LookupSession::new(solver), StateSpace::from_goal(goal, self.options.metric));
        if size.cells() <= lookup_table::MAX_CELLS && goal.is_numbered() {
            session.load_tables(&[(space, board_count)]);
        }
        let table = session.get_table(space).filter(|_| goal.is_numbered());
        let item_len = if table.is_some() { LOOKUPS_PER_ITEM } else { 1 };

        let (mut distances, mut emitted_count) = (vec![0; board_count], 0);
        let chunks = numbers.chunks(item_len * size.cells()).zip(distances.chunks_mut(item_len));
        let items = chunks.zip((0..).step_by(item_len)).map(|((numbers, distances), first_index)| {
            let puzzle_count = distances.len();
            BatchItem {
                value: (first_index, numbers, distances),
                workload: if table.is_some() {
                    Workload::Fixed { puzzle_count, cost: puzzle_count }
                } else {
                    Workload::Solve(size)
                },
                done: Some((first_index + puzzle_count) as f64 / board_count as f64),
            }
        });
        let run_job = |job: Vec<(usize, &[N], &mut [i32])>| {
            let mut end_index = 0;
            let outcome = job.into_iter().try_for_each(|(first_index, numbers, distances)| {
                end_index = first_index + distances.len();
                let batches =
                    numbers.chunks(BoardBatch::LANES * size.cells()).zip(distances.chunks_mut(BoardBatch::LANES));
                for ((numbers, distances), index) in batches.zip((first_index..).step_by(BoardBatch::LANES)) {
                    if !table.is_some_and(|table| look_up_distances(table, numbers, goal, distances)) {
                        solver.prove_distances(index, numbers, goal, table, distances)?;
                    }
                }
                Ok::<(), DistancesError>(())
            });
            (outcome.map(|()| end_index), 0)
        };
        BatchDriver::new(solver).run(
            items,
            |job| job,
            run_job,
            |outcome| outcome.map(|count| emitted_count = count),
        )?;
        if emitted_count == board_count { Ok(distances) } else { Err(DistancesError::Unproven(emitted_count)) }
    }

    fn prove_distances<N: Copy + Into<i128>>(
        &self,
        first_index: usize,
        numbers: &[N],
        goal: &Board,
        table: Option<&LookupTable>,
        distances: &mut [i32],
    ) -> Result<(), DistancesError> {
        for (index, (numbers, distance)) in (first_index..).zip(numbers.chunks(goal.size().cells()).zip(distances)) {
            let board = Board::new(goal.size(), numbers).map_err(|error| DistancesError::Board(index, error))?;
            let solution = match table {
                Some(table) => {
                    table.find_solution(&board, goal).map(|moves| Solution::from_shortest(moves, table.metric()))
                }
                None => self.prove(&Puzzle::from_boards(board, goal.clone()), None),
            };
            *distance = match solution {
                None => -1,
                Some(solution) if solution.is_optimal() => solution.length() as i32,
                _ => return Err(DistancesError::Unproven(index)),
            };
        }
        Ok(())
    }
}

/// Writes the distances of one [`BoardBatch`], unless a board is invalid or its solution exceeds one entry.
fn look_up_distances<N: Copy + Into<i128>>(
    table: &LookupTable,
    numbers: &[N],
    goal: &Board,
    distances: &mut [i32],
) -> bool {
    let size = goal.size();
    let mut batch = BoardBatch::with_size(size, numbers.len() / size.cells());
    for (lane, board) in (0..BoardBatch::LANES).zip(numbers.chunks_exact(size.cells())) {
        for (cell, &number) in batch.cells.iter_mut().zip(board) {
            cell[lane] = u8::try_from(number.into()).unwrap_or(u8::MAX);
        }
    }
    dispatch!(simd::detect_level(), simd => batch.truncate_at_invalid(simd));
    let mut entries = [Entry::default(); BoardBatch::LANES];
    table.look_up(&batch, Labels::new(goal), batch.used_lanes(), &mut entries);
    for (distance, entry) in distances.iter_mut().zip(entries) {
        *distance = entry.to_moves().count(table.metric()) as i32 - i32::from(!entry.is_solvable());
    }
    batch.len == distances.len() && !entries.iter().any(|entry| entry.is_full())
}
