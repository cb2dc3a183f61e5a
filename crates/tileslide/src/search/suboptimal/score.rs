//! The beam's evaluation function: a weighted sum of features of a board.
//!
//! Distance alone does not distinguish tiles that can travel together from tiles that block each other. So besides
//! the features of single tiles, there is a weight for each pair of displacements of two nearby tiles. Pairs that are
//! symmetric to each other share a weight.

use super::area::Point;

/// The content of a cell: the blank, a wall, or a tile's displacement to its goal cell, clamped to
/// [`MAX_DISPLACEMENT`] along each axis. Each axis takes three bits, in two's complement.
pub(super) type DisplacementClass = usize;
pub(super) const CLASS_COUNT: usize = 64;
pub(super) const SOLVED: DisplacementClass = 0;
pub(super) const BLANK: DisplacementClass = 0o44;
pub(super) const WALL: DisplacementClass = 0o45;
/// A tile that may end in any wildcard cell. Its pairs have no weight.
pub(super) const FREE: DisplacementClass = 0o46;
/// The bits that are zero for a tile in its goal row, and in its goal column.
pub(super) const ROW_MASK: DisplacementClass = 0o70;
pub(super) const COLUMN_MASK: DisplacementClass = 0o07;
const MAX_DISPLACEMENT: isize = 3;

pub(super) fn classify_displacement((dx, dy): Point) -> DisplacementClass {
    let encode_axis = |offset: isize| (offset.clamp(-MAX_DISPLACEMENT, MAX_DISPLACEMENT) & 7) as usize;
    encode_axis(dy) << 3 | encode_axis(dx)
}

/// The offsets of a cell's pairs. The first four are in the order of the moves, and opposites are adjacent.
pub(super) const NEIGHBOURHOOD: [Point; 12] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, 1), (1, -1), (-1, 1), (0, -2), (0, 2), (-2, 0), (2, 0)];
/// The radius of [`NEIGHBOURHOOD`], and so the padding that a window needs.
pub(super) const PADDING: isize = 2;

/// By the class of a cell, an index in [`NEIGHBOURHOOD`], and the class of the cell at that offset.
pub(super) type PairTable<T> = [[[T; CLASS_COUNT]; NEIGHBOURHOOD.len()]; CLASS_COUNT];

/// Gives each pair and its symmetric images the next result of `next_value`.
#[cold]
fn fill_pair_table<T: Copy + Default>(mut next_value: impl FnMut() -> T) -> Box<PairTable<T>> {
    let range = -MAX_DISPLACEMENT..=MAX_DISPLACEMENT;
    let displacements = range.clone().flat_map(|dy| range.clone().map(move |dx| (dx, dy)));
    // Each class under each of the eight symmetries.
    let tile_classes = displacements.map(|displacement| list_images(displacement).map(classify_displacement));
    let classes: Vec<[DisplacementClass; 8]> = tile_classes.chain([[BLANK; 8], [WALL; 8]]).collect();
    let mut table = vec![[[None; CLASS_COUNT]; NEIGHBOURHOOD.len()]; CLASS_COUNT];
    for (index, &offset) in NEIGHBOURHOOD.iter().enumerate() {
        let indices =
            list_images(offset).map(|image| NEIGHBOURHOOD.iter().position(|&other| other == image).unwrap_or(index));
        for (a, b) in classes.iter().flat_map(|a| classes.iter().map(move |b| (a, b))) {
            if table[a[0]][index][b[0]].is_none() {
                let value = Some(next_value());
                for (symmetry, index) in indices.into_iter().enumerate() {
                    (table[a[symmetry]][index][b[symmetry]], table[b[symmetry]][index ^ 1][a[symmetry]]) =
                        (value, value);
                }
            }
        }
    }
    let table: Vec<_> = table.into_iter().map(|rows| rows.map(|row| row.map(Option::unwrap_or_default))).collect();
    table.try_into().ok().expect("there is an entry for each class")
}

fn list_images((x, y): Point) -> [Point; 8] {
    [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)]
}

pub(super) const TILE_FEATURE_COUNT: usize = 12;

/// `blank_distance` is the distance between the goal cells of the tile and of the blank.
fn compute_tile_features((dx, dy): Point, blank_distance: isize) -> [isize; TILE_FEATURE_COUNT] {
    let (major, minor) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
    let (distance, is_misplaced) = (major + minor, isize::from(major > 0));
    let sum_excess = |threshold: isize| (major - threshold).max(0) + (minor - threshold).max(0);
    [
        distance,
        major * major + minor * minor,
        major * minor,
        minor,
        is_misplaced,
        sum_excess(1),
        sum_excess(2),
        sum_excess(3),
        sum_excess(5),
        sum_excess(8),
        is_misplaced * blank_distance,
        distance * blank_distance,
    ]
}

pub(super) struct Weights {
    tile: [i16; TILE_FEATURE_COUNT],
    /// For each inverted pair of tiles in their goal line.
    pub conflict: i32,
    /// For each connected unsolved region, to which the blank must travel.
    pub region: i32,
    /// For each change of direction so far, in the multi-tile metric.
    pub turn: i32,
    /// A tile always moves into the blank's cell, so its entries have the blank's subtracted.
    pub pairs: Box<PairTable<i16>>,
}

impl Weights {
    pub fn new(tile: [i16; TILE_FEATURE_COUNT], conflict: i32, region: i32, turn: i32, pairs: &[i16]) -> Self {
        let mut values = pairs.iter();
        let mut pairs = fill_pair_table(|| *values.next().expect("every pair has a weight"));
        let blank = pairs[BLANK];
        for (_, tile) in pairs.iter_mut().enumerate().filter(|&(class, _)| class != BLANK) {
            tile.as_flattened_mut().iter_mut().zip(blank.as_flattened()).for_each(|(pair, blank)| *pair -= blank);
        }
        Self { tile, conflict, region, turn, pairs }
    }

    pub fn score_tile(&self, displacement: Point, blank_distance: isize) -> isize {
        let features = compute_tile_features(displacement, blank_distance);
        features.into_iter().zip(self.tile).map(|(feature, weight)| feature * isize::from(weight)).sum()
    }
}
