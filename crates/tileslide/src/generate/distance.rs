//! Boards at an exact distance from the goal.

use super::{GenerateError, Scrambler};
use crate::{
    lookup_table::{self, RelabelledBoard, StateSpace},
    puzzle::{Board, Metric, Puzzle},
    runtime::{SearchLimits, Shared, StopReason},
    solver::Solver,
    tables::TableKey,
};

/// A state space and a distance from its goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LayerKey(StateSpace, usize);

struct Layer {
    /// Empty if the distance exceeds `max_distance`.
    boards: Vec<RelabelledBoard>,
    max_distance: usize,
}

impl TableKey for LayerKey {
    type Table = Layer;
}

impl Scrambler {
    /// A board exactly `distance` moves from the goal in the metric of `solver`. Up to 10 numbered cells, it is uniformly
    /// random among those.
    pub fn at_distance(&mut self, distance: usize, solver: &Solver) -> Result<Board, GenerateError> {
        let size = self.goal.size();
        if size.cells() > lookup_table::MAX_CELLS || !self.goal.is_numbered() {
            return self.walk_to_distance(distance, solver);
        }
        let layer = load_layer(LayerKey(StateSpace::from_goal(&self.goal, solver.options().metric), distance), solver)?;
        if layer.boards.is_empty() {
            return Err(GenerateError::ImpossibleDistance { size, distance, max_distance: layer.max_distance });
        }
        Ok(layer.boards[self.sample_index(layer.boards.len())].to_board(&self.goal))
    }

    /// Hill climbing: it keeps each random walk that does not reduce the distance, until that is `distance`. Only
    /// distances guide it, so the boards do not depend on how the solver finds them.
    fn walk_to_distance(&mut self, distance: usize, solver: &Solver) -> Result<Board, GenerateError> {
        const MAX_FAILED_ATTEMPTS: usize = 2000;
        let (size, metric) = (self.goal.size(), solver.options().metric);
        let (supported_distance, diameter) = get_distance_limits(&self.goal, metric);
        if let Some(max_distance) = diameter.filter(|&diameter| distance > diameter) {
            return Err(GenerateError::ImpossibleDistance { size, distance, max_distance });
        }
        if distance > supported_distance {
            return Err(GenerateError::UnsupportedDistance { size, distance, max_distance: supported_distance });
        }
        let (mut board, mut current_distance, mut failed_attempt_count) = (self.solved_board.clone(), 0, 0);
        while current_distance < distance && failed_attempt_count < MAX_FAILED_ATTEMPTS {
            // A walk of the remaining distance cannot overshoot; a longer one escapes a local maximum.
            let move_count = distance - current_distance + 2 * self.sample_index(failed_attempt_count.min(8) + 1);
            let candidate = match metric {
                Metric::Stm => self.walk(board.clone(), move_count),
                Metric::Mtm => self.walk_pushes(board.clone(), move_count),
            };
            let solution = solver.prove(&Puzzle::from_boards(candidate.clone(), self.goal.clone()), None);
            let Some(solution) = solution.filter(|solution| solution.is_optimal()) else { break };
            let length = solution.length();
            failed_attempt_count =
                if length > current_distance && length <= distance { 0 } else { failed_attempt_count + 1 };
            if (current_distance..=distance).contains(&length) {
                (board, current_distance) = (candidate, length);
            }
        }
        if current_distance == distance {
            Ok(board)
        } else {
            Err(GenerateError::UnsupportedDistance { size, distance, max_distance: current_distance })
        }
    }

    /// `board` after `push_count` random pushes along alternating axes.
    fn walk_pushes(&mut self, mut board: Board, push_count: usize) -> Board {
        let (size, first_axis) = (board.size(), self.sample_index(2));
        for axis in (first_axis..).take(push_count).map(|index| index % 2) {
            let mut target = <[usize; 2]>::from(size.to_coordinates(board.blank()));
            let side = [size.height(), size.width()][axis];
            target[axis] = (target[axis] + 1 + self.sample_index(side - 1)) % side;
            let push = board.moves_to_push(target[0] * size.width() + target[1]);
            board.apply_moves(push.iter()).expect("the target cell is on the board");
        }
        board
    }
}

fn load_layer(key: LayerKey, solver: &Solver) -> Result<Shared<Layer>, StopReason> {
    let (LayerKey(space, distance), registry) = (key, solver.registry());
    let limits = SearchLimits { monitor: None, ..solver.create_limits() };
    registry.get_or_build(key, &limits, || {
        let peak_bytes = (space.table_len() * size_of::<u64>()) as u64 + space.estimate_scratch_bytes();
        let (reservation, mut boards, mut layer_count) = (registry.reserve(peak_bytes, &limits)?, Vec::new(), 0);
        space.for_each_layer(|layer| {
            if layer_count == distance {
                boards.extend(layer);
            }
            layer_count += 1;
        });
        let bytes = size_of_val(&boards[..]) as u64;
        Ok(reservation.into_shared(Layer { boards, max_distance: layer_count - 1 }, bytes))
    })
}

/// The greatest distance that hill climbing reaches in seconds, and one that no board exceeds, where that is known.
fn get_distance_limits(goal: &Board, metric: Metric) -> (usize, Option<usize>) {
    let size = goal.size();
    if !goal.is_numbered() && size.cells() > Solver::MAX_ALWAYS_OPTIMAL_CELLS {
        // Without PDBs, the heuristics for interchangeable tiles are weak and slow.
        return (
            if metric == Metric::Stm {
                12
            } else if size.cells() <= 100 {
                5
            } else {
                2
            },
            None,
        );
    }
    if metric == Metric::Mtm {
        let supported_distance = match size.cells() {
            ..=12 => 30,
            13..=16 => 34,
            17..=25 => 16,
            26..=36 => 14,
            37..=100 => 10,
            101..=900 => 6,
            _ => 4,
        };
        return (supported_distance, None);
    }
    // The diameters for a blank in a corner are from complete searches by Korf and others (OEIS A151944).
    let (supported_distance, diameter) = match (size.width().max(size.height()), size.width().min(size.height())) {
        (4, 3) => (48, 53),
        (6, 2) => (72, 80),
        (7, 2) => (94, 108),
        (5, 3) => (73, 84),
        (4, 4) => (70, 80),
        (8, 2) => (116, 140),
        _ if size.cells() <= 25 => return (70, None),
        _ => return (50, None),
    };
    let corners = [0, size.width() - 1, size.cells() - size.width(), size.cells() - 1];
    let corner_distance = corners.into_iter().map(|corner| size.manhattan_distance(corner, goal.blank())).min();
    (supported_distance, corner_distance.map(|distance| diameter + distance))
}
