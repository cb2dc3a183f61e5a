//! Layouts: which tiles share a class.
//!
//! A layout partitions the goal's cells, in some traversal order, into classes of nearly equal size, which maximises the
//! number of abstract states. Layouts with different traversals complement each other.

use crate::{
    puzzle::{Size, Symmetry},
    runtime::sort_by_rank,
};

/// The class of each goal cell. Classes are numbered by descending size; the blank's cell and the padding have 0.
pub(super) type Layout = [u8; 16];

/// The sort key of a cell, from its `(row, column)` and the board's `(height, width)`.
type Traversal = fn((usize, usize), (usize, usize)) -> [usize; 3];

/// A tier uses a prefix of these.
const TRAVERSALS: [Traversal; 6] = [
    |(row, column), _| [row, column, 0],
    |(row, column), _| [column, row, 0],
    // The top half, then the bottom half: 2x2 blocks on a 4x4 board.
    |(row, column), (height, _)| [2 * row / height, column, row],
    // Diagonals.
    |(row, column), _| [row + column, column, 0],
    // The first line, the inner lines crosswise, then the last line.
    |(row, column), (height, _)| [usize::from(row > 0) + usize::from(row == height - 1), column, row],
    |(row, column), (_, width)| [usize::from(column > 0) + usize::from(column == width - 1), row, column],
];

/// The layouts of each tier for a goal, weakest tier first. Transposed goals have tiers of the same lengths.
#[cold]
pub(super) fn select_tiers(size: Size, blank_goal_cell: usize) -> Vec<Vec<Layout>> {
    // The number of classes and of layouts in each tier.
    let tiers: &[(usize, usize)] = match size.cells() {
        ..=6 => &[(3, 2)],
        7..=10 => &[(3, 2), (5, 4)],
        11..=12 => &[(3, 2), (4, 4), (5, 6)],
        _ => &[(2, 4), (3, 4), (4, 2), (4, 6)],
    };
    // Work on the image with the blank nearest the bottom right, where the last class is.
    let flips = Symmetry::all().filter(|symmetry| !symmetry.transpose);
    let flip = flips.max_by_key(|flip| flip.map_cell(size, blank_goal_cell)).unwrap_or_default();
    let create_layout = |class_count: usize, traversal: &Traversal| {
        let mut cells: Vec<usize> = (0..size.cells()).filter(|&cell| cell != blank_goal_cell).collect();
        let dimensions = (size.height(), size.width());
        sort_by_rank(&mut cells, |&cell| traversal(size.to_coordinates(flip.map_cell(size, cell)), dimensions));
        let mut layout = Layout::default();
        let (class_size, larger_count) = (cells.len() / class_count, cells.len() % class_count);
        let classes = (0..class_count)
            .flat_map(|class| std::iter::repeat_n(class as u8, class_size + usize::from(class < larger_count)));
        cells.into_iter().zip(classes).for_each(|(cell, class)| layout[cell] = class);
        layout
    };
    let create_tier = |&(class_count, layout_count): &(usize, usize)| {
        TRAVERSALS[..layout_count].iter().map(|traversal| create_layout(class_count, traversal)).collect()
    };
    tiers.iter().map(create_tier).collect()
}
