//! The vectorised path for batches of small boards, whose sizes or goals may differ from lane to lane.

use super::{DefaultGoal, output::JobOutput};
use crate::{
    answer::Answer,
    io::{Format, Style},
    lookup_table::{Entry, Labels, LookupTable, StateSpace, look_up_pairs},
    puzzle::{BoardBatch, Metric, Size},
    solver::{LookupSession, Solver},
};

/// Adds the answers of `starts` to `output`. `goals` is empty, or parallel to `starts`.
pub(super) fn solve_batches(
    solver: &Solver,
    starts: &[BoardBatch],
    goals: &[BoardBatch],
    default_goal: &mut DefaultGoal,
    style: Style,
    output: &mut JobOutput,
) {
    /// Looking up this many batches before formatting any lets their cache misses overlap.
    const CHUNK_LENGTH: usize = 8;
    let metric = solver.options().metric;
    let requests = list_table_requests(starts, goals, default_goal, metric);
    let mut session = LookupSession::new(solver);
    session.load_tables(&requests);
    let tables = BatchTables::new(&requests, &session, goals.is_empty().then_some(&mut *default_goal));
    let mut solve_lane = |index: usize, lane: usize, output: &mut JobOutput| {
        let (start, goal) = (starts[index].get_board(lane), goals.get(index).map(|goals| goals.get_board(lane)));
        let moves =
            session.find_loaded_solution(&start, goal.as_ref().unwrap_or_else(|| default_goal.get_board(start.size())));
        output.add_result(Some(start), Ok(Answer::from_shortest(moves, metric)), style);
    };
    let Some(tables) = tables.filter(|_| style.format != Format::Steps) else {
        for (index, batch) in starts.iter().enumerate() {
            (0..batch.len).for_each(|lane| solve_lane(index, lane, output));
        }
        return;
    };
    output.text.reserve(starts.len() * BoardBatch::LANES * if style.format == Format::Json { 80 } else { 32 });
    let mut entries = [[Entry::default(); BoardBatch::LANES]; CHUNK_LENGTH];
    for chunk_start in (0..starts.len()).step_by(CHUNK_LENGTH) {
        let indices = chunk_start..starts.len();
        for (entries, index) in entries.iter_mut().zip(indices.clone()) {
            tables.look_up(&starts[index], goals.get(index), entries);
        }
        for (entries, index) in entries.iter().zip(indices) {
            let (batch, mut first_lane) = (&starts[index], 0);
            let entries = &entries[..batch.len];
            // A full entry holds only a prefix of its solution.
            if entries.iter().fold(false, |any, entry| any | entry.is_full()) {
                for lane in (0..batch.len).filter(|&lane| entries[lane].is_full()) {
                    output.add_entries(batch, first_lane, &entries[first_lane..lane], style, metric);
                    solve_lane(index, lane, output);
                    first_lane = lane + 1;
                }
            }
            output.add_entries(batch, first_lane, &entries[first_lane..], style, metric);
        }
    }
}

/// Each state space that the batches need, with the number of its boards.
fn list_table_requests(
    starts: &[BoardBatch],
    goals: &[BoardBatch],
    default_goal: &mut DefaultGoal,
    metric: Metric,
) -> Vec<(StateSpace, usize)> {
    let Some(size) = goals.first().map(|batch| batch.get_size(0)) else {
        let create_request = |(size, count)| (StateSpace::from_goal(default_goal.get_board(size), metric), count);
        return BoardBatch::count_by_size(starts).map(create_request).collect();
    };
    let count_blanks = |cell: usize, batch: &BoardBatch| {
        usize::from(batch.cells[cell][..batch.len].iter().map(|&tile| u8::from(tile == 0)).sum::<u8>())
    };
    let create_request = |cell| {
        (StateSpace { size, blank_goal_cell: cell, metric }, goals.iter().map(|batch| count_blanks(cell, batch)).sum())
    };
    (0..size.cells()).map(create_request).filter(|&(_, count)| count > 0).collect()
}

/// The tables of one run of batches.
enum BatchTables<'a> {
    /// For the default goal in each size.
    BySize(Vec<(Size, &'a LookupTable, Labels)>),
    /// For pairs of one size, by the cell of the goal's blank.
    ByGoalBlank([Option<&'a LookupTable>; BoardBatch::MAX_CELLS]),
}

impl<'a> BatchTables<'a> {
    /// `None` unless `session` has the table of every request. `default_goal` is `None` for pairs.
    fn new(
        requests: &[(StateSpace, usize)],
        session: &'a LookupSession,
        default_goal: Option<&mut DefaultGoal>,
    ) -> Option<Self> {
        let spaces = requests.iter().map(|&(space, _)| space);
        let Some(default_goal) = default_goal else {
            let mut tables = [None; _];
            for space in spaces {
                tables[space.blank_goal_cell] = Some(session.get_table(space)?);
            }
            return Some(Self::ByGoalBlank(tables));
        };
        let describe_space = |space: StateSpace| {
            Some((space.size, session.get_table(space)?, Labels::new(default_goal.get_board(space.size))))
        };
        spaces.map(describe_space).collect::<Option<_>>().map(Self::BySize)
    }

    /// Writes the entry of each lane of `starts`.
    #[inline]
    fn look_up(&self, starts: &BoardBatch, goals: Option<&BoardBatch>, entries: &mut [Entry; BoardBatch::LANES]) {
        match (self, goals) {
            (Self::ByGoalBlank(tables), Some(goals)) => look_up_pairs(starts, goals, tables, entries),
            (Self::BySize(tables), _) => {
                for (size, lanes) in starts.size_groups() {
                    if let Some((_, table, labels)) = tables.iter().find(|(other, ..)| *other == size) {
                        table.look_up(starts, *labels, lanes, entries);
                    }
                }
            }
            (Self::ByGoalBlank(_), None) => unreachable!("goals are parallel to starts"),
        }
    }
}
