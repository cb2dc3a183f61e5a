//! Partitions of the tiles into patterns.
//!
//! The distances of a partition's patterns add up to a lower bound. A *tier* is two partitions with patterns of up to
//! some size; its bound is the maximum of the two.

use crate::{
    puzzle::{Size, Symmetry},
    runtime::{SetBits, sort_by_rank},
};

/// More partitions prune more nodes, but their lookups cost more than that saves.
pub(crate) const PARTITION_COUNT: usize = 2;

/// The goal cells of each pattern, as bit sets.
pub(crate) type Partition = Vec<u32>;

/// The tiers of the 15-puzzle, with a letter for each pattern. Of those tried, these generated the fewest nodes. One
/// large pattern around the blank's goal cell accounts for the last few moves.
const FIFTEEN_PUZZLE_TIERS: [&str; 5] =
    [".aab aabb ccdd ccdd", ".aaa aabb ccbb cccb", ".aaa aaac bbbc bbbc", ".aaa aaaa cbbb cbbb", ".aaa aaaa bbbb bbbb"];

/// The partitions of each tier for a goal, weakest tier first.
#[cold]
pub(crate) fn select_tiers(size: Size, blank_goal_cell: usize) -> Vec<[Partition; PARTITION_COUNT]> {
    // Work on the image with the blank nearest the top left, so that symmetric goals share their PDBs.
    let map_goal = |symmetry: &Symmetry| (symmetry.map_size(size), symmetry.map_cell(size, blank_goal_cell));
    let symmetry = Symmetry::all().min_by_key(map_goal).unwrap_or_default();
    let (image_size, blank) = map_goal(&symmetry);
    let tiers = match (image_size.width(), image_size.height(), blank) {
        (4, 4, 0) => (FIFTEEN_PUZZLE_TIERS.into_iter().map(parse_partition))
            .map(|partition| {
                [reflect_partition(image_size, 0, &partition).expect("cell 0 is on a diagonal"), partition]
            })
            .collect(),
        (5, 5, _) => vec![create_pinwheels(image_size, blank)],
        _ => generate_partitions(image_size, blank),
    };
    let unmap_pattern = |pattern: u32| {
        (0..size.cells()).filter(|&cell| pattern >> symmetry.map_cell(size, cell) & 1 == 1).map(|cell| 1 << cell).sum()
    };
    tiers.into_iter().map(|tier| tier.map(|partition| partition.into_iter().map(unmap_pattern).collect())).collect()
}

fn parse_partition(text: &str) -> Partition {
    let cells = text.bytes().filter(|&letter| letter != b' ').enumerate();
    let select_cells = |name| cells.clone().filter(|&(_, letter)| letter == name).map(|(cell, _)| 1 << cell).sum();
    (b'a'..=b'd').map(select_cells).filter(|&pattern| pattern != 0).collect()
}

/// For 5x5: four 2x3 blocks around the centre, in both orientations. The centre joins the block that has the blank.
/// With the blank in a corner these are Korf and Felner's patterns (2002), and all goals need only seven PDBs.
fn create_pinwheels(size: Size, blank: usize) -> [Partition; PARTITION_COUNT] {
    const BLOCK: u32 = 0b00111_00111;
    const CENTRE: u32 = 1 << 12;
    let is_reflection = |symmetry: &Symmetry| symmetry.flip_rows ^ symmetry.flip_columns ^ symmetry.transpose;
    let create_pattern = |symmetry: Symmetry| {
        let block = symmetry.map_cells(size, BLOCK);
        if block >> blank & 1 == 1 { block ^ 1 << blank ^ CENTRE } else { block }
    };
    [false, true].map(|is_reflected| {
        Symmetry::all().filter(|symmetry| is_reflection(symmetry) == is_reflected).map(create_pattern).collect()
    })
}

/// The reflection in a diagonal, if the board is square and `blank` is on one.
fn reflect_partition(size: Size, blank: usize, partition: &Partition) -> Option<Partition> {
    let is_diagonal = |symmetry: &Symmetry| symmetry.transpose && symmetry.flip_rows == symmetry.flip_columns;
    let fixes_goal = |symmetry: &Symmetry| symmetry.map_size(size) == size && symmetry.map_cell(size, blank) == blank;
    let symmetry = Symmetry::all().filter(is_diagonal).find(fixes_goal)?;
    Some(partition.iter().map(|&pattern| symmetry.map_cells(size, pattern)).collect())
}

/// The tiers of any goal: one partition in row-major order, and another that shares no large pattern with it.
#[cold]
fn generate_partitions(size: Size, blank: usize) -> Vec<[Partition; PARTITION_COUNT]> {
    let pattern_sizes: &[usize] = match size.cells() - 1 {
        ..=8 => &[2, 4],
        9..=11 => &[4, 6, 8],
        12..=14 => &[4, 5, 7, 8],
        15 => &[4, 5, 6, 7, 8],
        16..=20 => &[5, 6, 7],
        21 => &[6, 7],
        _ => &[6],
    };
    let by_rows: Vec<usize> = (0..size.cells()).filter(|&cell| cell != blank).collect();
    let by_reversed_rows: Vec<usize> = by_rows.iter().rev().copied().collect();
    let mut by_columns = by_rows.clone();
    sort_by_rank(&mut by_columns, |&cell| [size.to_coordinates(cell).1, 0, 0]);
    let generate_tier = |&pattern_size: &usize| {
        // The first pattern, which is nearest to the blank, takes the remainder.
        let split_cells = |cells: &[usize]| {
            cells.rchunks(pattern_size).map(|cells| cells.iter().map(|cell| 1 << cell).sum()).collect()
        };
        let first = minimize_spread(size, split_cells(&by_rows));
        let candidates = [
            reflect_partition(size, blank, &first),
            Some(minimize_spread(size, split_cells(&by_columns))),
            Some(minimize_spread(size, split_cells(&by_reversed_rows))),
        ];
        let is_distinct = |partition: &Partition| {
            partition.iter().all(|pattern| pattern.count_ones() < 4 || !first.contains(pattern))
        };
        let second = candidates.into_iter().flatten().find(is_distinct).unwrap_or_else(|| split_cells(&by_columns));
        [first, second]
    };
    pattern_sizes.iter().map(generate_tier).collect()
}

/// Hill climbing on swaps between patterns, to make each one compact: nearby tiles conflict the most.
#[cold]
fn minimize_spread(size: Size, mut partition: Partition) -> Partition {
    let coordinates: Vec<(usize, usize)> = (0..size.cells()).map(|cell| size.to_coordinates(cell)).collect();
    // The sum of squared distances from the pattern's centroid, times 840, which every pattern size divides.
    let compute_spread = |pattern: u32| {
        let count = pattern.count_ones() as usize;
        let add_cell = |(row_sum, column_sum, square_sum), (row, column)| {
            (row_sum + row, column_sum + column, square_sum + row * row + column * column)
        };
        let (row_sum, column_sum, square_sum) =
            SetBits(pattern.into()).map(|cell| coordinates[cell]).fold((0, 0, 0), add_cell);
        840 / count * (count * square_sum - row_sum * row_sum - column_sum * column_sum)
    };
    loop {
        let pairs = (0..partition.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let swaps = pairs.flat_map(|(a, b)| {
            let (first, second) = (partition[a], partition[b]);
            let spread = compute_spread(first) + compute_spread(second);
            let masks = SetBits(first.into()).flat_map(move |x| SetBits(second.into()).map(move |y| 1 << x | 1 << y));
            masks.map(move |mask: u32| {
                (spread.saturating_sub(compute_spread(first ^ mask) + compute_spread(second ^ mask)), a, b, mask)
            })
        });
        let Some((1.., a, b, mask)) = swaps.max() else { return partition };
        partition[a] ^= mask;
        partition[b] ^= mask;
    }
}
