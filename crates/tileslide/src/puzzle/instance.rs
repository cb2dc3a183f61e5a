use std::sync::Arc;

use super::{
    Board, Class, ClassGoal, Metric, Move, Moves, PerCell, Puzzle, Size,
    assignment::{Assignment, assign_goal_cells, list_assignments},
    classes::BLANK_CLASS,
};

/// A puzzle with each tile relabelled by its goal cell. All goals with the blank in the same cell are then
/// equivalent, and the instance is solved when `goal_cells[cell] == cell` for every cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub size: Size,
    /// For each cell, the goal cell of its tile or of the blank.
    pub goal_cells: PerCell<u16>,
    /// The cell that holds the blank.
    pub blank: usize,
    pub metric: Metric,
    /// If several permutations are solutions, `goal_cells` is just one of them.
    pub classes: Option<Arc<Classes>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Classes {
    pub goal: ClassGoal,
    /// The class of each tile, by its element of [`Instance::goal_cells`].
    by_tile: Vec<Class>,
}

impl Instance {
    pub fn new(puzzle: &Puzzle, metric: Metric) -> Self {
        if let Some((goal, start)) = puzzle.classify_tiles() {
            let instance = Self::from_classes(goal, &start, metric);
            let is_permutation = instance.count_assignments() <= 2.0 && instance.list_assignments().len() <= 1;
            return if is_permutation { instance.to_assigned() } else { instance };
        }
        let goal_cells_by_tile = puzzle.goal.to_cells_by_tile();
        let goal_cells = puzzle.start.tiles().iter().map(|&tile| goal_cells_by_tile[usize::from(tile)]).collect();
        Self { size: puzzle.size(), goal_cells, blank: puzzle.start.blank(), metric, classes: None }
    }

    /// `start` has the class in each cell.
    pub fn from_classes(goal: ClassGoal, start: &[Class], metric: Metric) -> Self {
        let (assignment, mut by_tile) = (assign_goal_cells(&goal, start), start.to_vec());
        assignment.iter().zip(start).for_each(|(&tile, &class)| by_tile[tile] = class);
        let blank = start.iter().position(|&class| class == BLANK_CLASS).expect("a board has a blank");
        let (size, classes) = (goal.size, Some(Arc::new(Classes { goal, by_tile })));
        Self { size, goal_cells: convert_assignment(assignment), blank, metric, classes }
    }

    pub fn class_goal(&self) -> Option<&ClassGoal> {
        self.classes.as_ref().map(|classes| &classes.goal)
    }

    /// For each cell, what the goal distinguishes of its tile: its class, or else its goal cell.
    pub fn list_tiles(&self) -> impl DoubleEndedIterator<Item = u16> {
        let classes = self.classes.as_deref();
        self.goal_cells.iter().map(move |&tile| classes.map_or(tile, |classes| classes.by_tile[usize::from(tile)]))
    }

    /// The instance whose only goal is `goal_cells`.
    pub fn to_assigned(&self) -> Self {
        Self { classes: None, ..self.clone() }
    }

    /// The number of permutations that satisfy the goal, solvable or not.
    pub fn count_assignments(&self) -> f64 {
        self.class_goal().map_or(1.0, ClassGoal::count_assignments)
    }

    /// An instance for each solvable permutation that satisfies a goal of classes.
    pub fn list_assignments(&self) -> Vec<Self> {
        let start: Vec<Class> = self.list_tiles().collect();
        let assignments = self.class_goal().into_iter().flat_map(|goal| list_assignments(goal, &start));
        assignments
            .map(|assignment| Self { goal_cells: convert_assignment(assignment), classes: None, ..*self })
            .collect()
    }

    /// The puzzle of `goal_cells`, with the tiles numbered in the order of the goal.
    pub fn to_puzzle(&self) -> Puzzle {
        let goal = Board::with_blank_at(self.size, self.blank_goal_cell());
        let tiles = self.goal_cells.iter().map(|&cell| goal.tiles()[usize::from(cell)]).collect();
        Puzzle::from_boards(Board::from_valid(self.size, tiles), goal)
    }

    pub fn blank_goal_cell(&self) -> usize {
        self.goal_cells[self.blank].into()
    }

    /// The lengths of all solutions are congruent modulo this.
    pub fn get_length_modulus(&self) -> usize {
        let has_one_blank_cell = self.class_goal().is_none_or(|goal| goal.find_blank_cell().is_some());
        if self.metric == Metric::Stm && has_one_blank_cell { 2 } else { 1 }
    }

    /// The least number from `length` on that is congruent to the lengths of the solutions.
    pub fn round_up_length(&self, length: usize) -> usize {
        length + (length + self.size.manhattan_distance(self.blank, self.blank_goal_cell())) % self.get_length_modulus()
    }

    pub fn is_solved(&self) -> bool {
        self.goal_cells.is_sorted()
    }

    /// `moves` must be legal.
    pub fn apply_moves(&mut self, moves: &[Move]) {
        for &step in moves {
            let next = self.size.neighbour(self.blank, step).expect("the moves are legal");
            self.goal_cells.swap(std::mem::replace(&mut self.blank, next), next);
        }
    }

    /// A solution up to where it first satisfies a goal of classes.
    pub fn trim_solution(&self, mut moves: Moves) -> Moves {
        let Some(goal) = self.class_goal() else { return moves };
        let (mut board, mut blank, strides) = (self.list_tiles().collect::<Vec<_>>(), self.blank, self.size.strides());
        let count_errors = |cell: usize, class| usize::from(goal.cells[cell].is_some_and(|required| required != class));
        let mut error_count: usize = board.iter().enumerate().map(|(cell, &class)| count_errors(cell, class)).sum();
        let is_needed = |step: &Move| {
            let (next, was_unsolved) = (blank.wrapping_add_signed(strides[*step as usize]), error_count > 0);
            error_count += count_errors(blank, board[next]) + count_errors(next, BLANK_CLASS);
            error_count -= count_errors(next, board[next]) + count_errors(blank, BLANK_CLASS);
            (board[blank], blank) = (board[next], next);
            was_unsolved
        };
        let len = moves.iter().take_while(is_needed).count();
        moves.truncate(len);
        moves
    }

    /// The instance of `goal_cells` with start and goal exchanged, which is the inverse permutation.
    pub fn to_reversed(&self) -> Self {
        let mut goal_cells = self.goal_cells.clone();
        for (cell, &goal_cell) in self.goal_cells.iter().enumerate() {
            goal_cells[usize::from(goal_cell)] = cell as u16;
        }
        Self { goal_cells, blank: self.blank_goal_cell(), classes: None, ..*self }
    }
}

fn convert_assignment(assignment: Assignment) -> PerCell<u16> {
    assignment.into_iter().map(|cell| cell as u16).collect()
}
