//! Assignments: a goal cell for every tile, which makes a goal of classes one permutation.

use std::iter;

use super::{
    Size,
    classes::{BLANK_CLASS, Class, ClassGoal, advance_permutation},
};
use crate::runtime::sort_by_rank;

const UNASSIGNED: usize = usize::MAX;

/// For each cell, the goal cell of its tile or of the blank.
pub(super) type Assignment = Vec<usize>;

/// An assignment with short distances. It is solvable if any is.
pub(super) fn assign_goal_cells(goal: &ClassGoal, start: &[Class]) -> Assignment {
    let (size, mut tiles_by_class) = (goal.size, goal.group_cells(start.iter().copied().map(Some)));
    let (mut cells_by_class, blank) = (goal.list_class_cells(), tiles_by_class[usize::from(BLANK_CLASS)][0]);
    let blank_goal_cell = goal.find_blank_cell().unwrap_or_else(|| find_farthest_wildcard(goal));
    cells_by_class[usize::from(BLANK_CLASS)] = vec![blank_goal_cell];
    let mut assignment = vec![UNASSIGNED; start.len()];
    for (cells, tiles) in cells_by_class.iter_mut().zip(&mut tiles_by_class) {
        match_cells(size, cells, tiles, &mut assignment);
        if !cells.is_empty() && tiles.len() > 1 {
            improve_assignment(size, tiles, &mut assignment);
        }
    }
    // The other tiles end in wildcard cells, and stay if they are in one.
    let other_tiles: Vec<usize> = (0..start.len()).filter(|&cell| assignment[cell] == UNASSIGNED).collect();
    let is_wildcard = |cell: usize| goal.cells[cell].is_none() && cell != blank_goal_cell;
    let (placed_tiles, mut misplaced_tiles): (Vec<_>, Vec<_>) =
        other_tiles.iter().partition(|&&cell| is_wildcard(cell));
    let mut vacant_cells: Vec<_> =
        (0..start.len()).filter(|&cell| is_wildcard(cell) && assignment[cell] != UNASSIGNED).collect();
    placed_tiles.into_iter().for_each(|cell| assignment[cell] = cell);
    match_cells(size, &mut vacant_cells, &mut misplaced_tiles, &mut assignment);

    if !is_solvable(size, &assignment, blank) {
        // Any swap of two tiles flips the parity. One with the blank does so only between cells at an even distance.
        let groups = tiles_by_class.iter().chain([&other_tiles]);
        let tile_swap = groups.filter_map(|tiles| find_best_swap(size, tiles, &assignment)).min();
        let blank_swap = other_tiles.first().filter(|&&tile| {
            goal.cells[blank_goal_cell].is_none()
                && size.manhattan_distance(assignment[tile], blank_goal_cell).is_multiple_of(2)
        });
        if let Some((a, b)) = tile_swap.map(|(_, a, b)| (a, b)).or(blank_swap.map(|&tile| (tile, blank))) {
            assignment.swap(a, b);
        }
    }
    assignment
}

/// Every solvable assignment.
pub(super) fn list_assignments(goal: &ClassGoal, start: &[Class]) -> impl Iterator<Item = Assignment> {
    let tiles = goal.group_cells(start.iter().copied().map(Some)).concat();
    let cell_lists = goal.list_boards().flat_map(|board| {
        iter::successors(Some(goal.group_cells(board.into_iter().map(Some))), |groups| {
            let mut groups = groups.clone();
            groups.iter_mut().any(|cells| advance_permutation(cells)).then_some(groups)
        })
    });
    cell_lists.filter_map(move |groups| {
        let mut assignment = vec![0; tiles.len()];
        tiles.iter().zip(groups.iter().flatten()).for_each(|(&tile, &cell)| assignment[tile] = cell);
        is_solvable(goal.size, &assignment, tiles[0]).then_some(assignment)
    })
}

/// Each move is one transposition and one step of the blank, so the two parities must agree.
fn is_solvable(size: Size, assignment: &[usize], blank: usize) -> bool {
    let (mut cells, mut swap_count) = (assignment.to_vec(), 0);
    for cell in 0..cells.len() {
        while cells[cell] != cell {
            let target = cells[cell];
            cells.swap(cell, target);
            swap_count += 1;
        }
    }
    (swap_count + size.manhattan_distance(blank, assignment[blank])).is_multiple_of(2)
}

/// The wildcard cell farthest from the mean of the others. Solutions finish the lines far from the blank's cell first.
fn find_farthest_wildcard(goal: &ClassGoal) -> usize {
    let points =
        (0..goal.cells.len()).filter(|&cell| goal.cells[cell].is_some()).map(|cell| goal.size.to_coordinates(cell));
    let (count, sums) =
        points.fold((0, (0, 0)), |(count, sums), point| (count + 1, (sums.0 + point.0, sums.1 + point.1)));
    let measure_distance = |&cell: &usize| {
        let (row, column) = goal.size.to_coordinates(cell);
        (count * row).abs_diff(sums.0) + (count * column).abs_diff(sums.1)
    };
    goal.list_wildcard_cells().max_by_key(measure_distance).expect("the blank has a cell or a wildcard")
}

/// Gives each of `cells` one of `tiles`, which must be as many or more, by halving both along the longer axis.
fn match_cells(size: Size, cells: &mut [usize], tiles: &mut [usize], assignment: &mut [usize]) {
    let get_point = |cell: usize| <[usize; 2]>::from(size.to_coordinates(cell));
    if let [] | [_] = cells {
        for &mut cell in cells {
            let nearest_tile = tiles.iter().min_by_key(|&&tile| size.manhattan_distance(tile, cell));
            assignment[*nearest_tile.expect("each cell has a tile")] = cell;
        }
        return;
    }
    let measure_extent = |axis: usize| {
        let coordinates = cells.iter().map(|&cell| get_point(cell)[axis]);
        coordinates.clone().max().unwrap_or(0) - coordinates.min().unwrap_or(0)
    };
    let axis = usize::from(measure_extent(1) > measure_extent(0));
    let get_key = |&cell: &usize| [get_point(cell)[axis], get_point(cell)[1 - axis], 0];
    sort_by_rank(cells, get_key);
    sort_by_rank(tiles, get_key);
    let (low_cells, high_cells) = cells.split_at_mut(cells.len() / 2);
    let low_count = tiles.partition_point(|tile| get_key(tile) < get_key(&high_cells[0]));
    let (low_tiles, high_tiles) = tiles.split_at_mut(low_count.clamp(low_cells.len(), tiles.len() - high_cells.len()));
    match_cells(size, low_cells, low_tiles, assignment);
    match_cells(size, high_cells, high_tiles, assignment);
}

/// A row and a column.
type Point = [i32; 2];

/// The positions of the tile in `cell` and of its goal cell. An unassigned tile has none.
fn get_endpoints(size: Size, cell: usize, assignment: &[usize]) -> (Point, Option<Point>) {
    let get_point = |cell| <[usize; 2]>::from(size.to_coordinates(cell)).map(|coordinate| coordinate as i32);
    (get_point(cell), (assignment[cell] != UNASSIGNED).then(|| get_point(assignment[cell])))
}

/// The change in cost from swapping two goal cells. The Manhattan distance bounds the length, and the squares break its
/// many ties against long and crossing paths.
#[inline]
fn evaluate_swap(a: (Point, Option<Point>), b: (Point, Option<Point>)) -> i32 {
    let compute_cost = |from: Point, to: Option<Point>| {
        to.map_or(0, |to| {
            (0..2).map(|axis| (from[axis] - to[axis]).abs()).map(|distance| distance * (distance + 8)).sum()
        })
    };
    compute_cost(a.0, b.1) + compute_cost(b.0, a.1) - compute_cost(a.0, a.1) - compute_cost(b.0, b.1)
}

/// Hill climbing on swaps. `tiles` are in the order of [`match_cells`], so most pairs that it tries are close.
fn improve_assignment(size: Size, tiles: &[usize], assignment: &mut [usize]) {
    const MAX_ROUNDS: usize = 8;
    let mut endpoints: Vec<_> = tiles.iter().map(|&tile| get_endpoints(size, tile, assignment)).collect();
    let offsets =
        iter::successors(Some(1), |offset| Some(offset + 1 + offset / 8)).take_while(|&offset| offset < tiles.len());
    for _ in 0..MAX_ROUNDS {
        let mut has_improved = false;
        for offset in offsets.clone() {
            for (a, b) in (0..).zip(offset..tiles.len()) {
                if evaluate_swap(endpoints[a], endpoints[b]) < 0 {
                    (endpoints[a].1, endpoints[b].1, has_improved) = (endpoints[b].1, endpoints[a].1, true);
                    assignment.swap(tiles[a], tiles[b]);
                }
            }
        }
        if !has_improved {
            break;
        }
    }
}

/// The least change in cost from swapping the goal cells of two of the first `tiles`, and those two.
fn find_best_swap(size: Size, tiles: &[usize], assignment: &[usize]) -> Option<(i32, usize, usize)> {
    const MAX_TILE_COUNT: usize = 32;
    let endpoints: Vec<_> =
        tiles.iter().take(MAX_TILE_COUNT).map(|&tile| get_endpoints(size, tile, assignment)).collect();
    let pairs = (0..endpoints.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (evaluate_swap(endpoints[a], endpoints[b]), tiles[a], tiles[b])).min()
}
