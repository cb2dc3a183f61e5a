//! The number of boards at each distance from a goal.

use crate::{
    answer::{SolveError, check_cell_count},
    heuristic::Tiles,
    lookup_table::{self, StateSpace},
    puzzle::{Board, Geometry, Instance, Metric, Puzzle},
    runtime::SearchLimits,
    search::{
        SearchContext,
        classic::{HashedSet, MediumState, State, bfs},
    },
    tables::TableRegistry,
};

/// Every solvable board of one goal, counted by distance.
///
/// ```
/// use tileslide::{Board, Census, Size};
/// let census = Census::new(&Board::solved(Size::EIGHT))?;
/// assert_eq!(census.counts()[..4], [1, 2, 4, 8]);
/// assert_eq!((census.counts().len() - 1, census.hardest().len()), (31, 2));
/// # Ok::<(), tileslide::SolveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    counts: Vec<u64>,
    hardest: Vec<Board>,
}

impl Census {
    /// Searches the whole state space of a goal of up to 10 cells. With repeated labels or wildcards it may have up to
    /// 25 cells and 10 million boards, where those that the goal does not distinguish count as one.
    pub fn new(goal: &Board) -> Result<Self, SolveError> {
        Self::with_metric(goal, Metric::Stm)
    }

    /// Like [`Census::new`], with the distances in `metric`.
    pub fn with_metric(goal: &Board, metric: Metric) -> Result<Self, SolveError> {
        if !goal.is_numbered() {
            return Self::count_class_boards(goal, metric);
        }
        check_cell_count("a census", lookup_table::MAX_CELLS, goal.size())?;
        let (mut counts, mut last_layer) = (Vec::new(), Vec::new());
        StateSpace::from_goal(goal, metric).for_each_layer(|layer| {
            counts.push(layer.len() as u64);
            last_layer.clear();
            last_layer.extend(layer);
        });
        let mut hardest: Vec<_> = last_layer.into_iter().map(|board| board.to_board(goal)).collect();
        hardest.sort_by_key(Board::rank);
        Ok(Self { counts, hardest })
    }

    fn count_class_boards(goal: &Board, metric: Metric) -> Result<Self, SolveError> {
        const MAX_BOARD_COUNT: u64 = 10_000_000;
        let (size, solved_board) = (goal.size(), goal.to_start());
        check_cell_count("a census", MediumState::MAX_CELLS, size)?;
        let (class_goal, classes) =
            Puzzle::from_boards(solved_board.clone(), goal.clone()).classify_tiles().expect("the goal has labels");
        if class_goal.count_boards() > MAX_BOARD_COUNT as f64 {
            return Err(SolveError::TooManyBoards(MAX_BOARD_COUNT));
        }
        let cells_by_class = class_goal.group_cells(classes.iter().copied().map(Some));
        let (instance, registry) = (Instance::from_classes(class_goal, &classes, metric), TableRegistry::default());
        let (mut counts, mut last_layer) = (Vec::new(), Vec::new());
        let mut context = SearchContext::new(&instance, &registry, SearchLimits::default());
        bfs::visit_layers::<MediumState, HashedSet<_>>(
            &instance,
            &Geometry::new(size, metric),
            &mut context,
            |layer| {
                counts.push(layer.len() as u64);
                last_layer = layer.iter().map(|node| node.state).collect();
            },
        )?;
        let create_board = |state: MediumState| {
            let (mut board, mut cells_by_class) =
                (solved_board.clone(), cells_by_class.iter().map(|cells| cells.iter()).collect::<Vec<_>>());
            let mut take_tile =
                |cell| cells_by_class[state.get_tile(cell)].next().map_or(0, |&cell| solved_board.tiles()[cell]);
            board.permute_tiles(|tiles| {
                tiles.iter_mut().enumerate().for_each(|(cell, tile)| *tile = take_tile(cell));
                tiles.iter().position(|&tile| tile == 0).unwrap_or(0)
            });
            board
        };
        let mut hardest: Vec<_> = last_layer.into_iter().map(create_board).collect();
        hardest.sort_by_cached_key(Board::to_string);
        Ok(Self { counts, hardest })
    }

    /// The number of boards at each distance, from 0 to the greatest.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The boards at the greatest distance, in lexicographic order.
    pub fn hardest(&self) -> &[Board] {
        &self.hardest
    }
}
