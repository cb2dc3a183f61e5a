//! Validation of a partly filled grid.

use super::Tile;

/// Every reason why a grid of numbers is not a [`Board`](super::Board).
/// [`BoardError`](super::BoardError) gives only the first.
///
/// ```
/// let flaws = tileslide::Flaws::find(&[1, 1, 9, 0]);
/// assert_eq!((flaws.repeated, flaws.out_of_range, flaws.missing), (vec![0, 1], vec![2], vec![2, 3]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flaws {
    /// The cells whose tile is in another cell too.
    pub repeated: Vec<usize>,
    /// The cells whose number is out of range.
    pub out_of_range: Vec<usize>,
    /// The tiles that are in no cell, lowest first. The blank is tile 0.
    pub missing: Vec<Tile>,
}

impl Flaws {
    /// The flaws of a grid in row-major order. 0 is the blank or a cell not yet filled, so it may repeat.
    pub fn find(numbers: &[Tile]) -> Self {
        let mut counts = vec![0usize; numbers.len()];
        for &number in numbers {
            if let Some(count) = counts.get_mut(usize::from(number)) {
                *count += 1;
            }
        }
        let missing = (0..=Tile::MAX).zip(&counts).filter(|&(_, &count)| count == 0).map(|(tile, _)| tile).collect();
        let mut flaws = Self { missing, ..Self::default() };
        for (cell, &number) in numbers.iter().enumerate() {
            match counts.get(usize::from(number)) {
                None => flaws.out_of_range.push(cell),
                Some(2..) if number != 0 => flaws.repeated.push(cell),
                Some(_) => {}
            }
        }
        flaws
    }
}

#[cfg(test)]
mod tests {
    use super::Flaws;

    #[test]
    fn accepts_valid_board() {
        assert_eq!(Flaws::find(&[4, 1, 2, 5, 0, 3]), Flaws::default());
    }

    #[test]
    fn reports_unfilled_cells_as_missing_tiles() {
        assert_eq!(Flaws::find(&[0, 2, 0, 0]), Flaws { missing: vec![1, 3], ..Flaws::default() });
    }

    #[test]
    fn reports_missing_blank() {
        assert_eq!(Flaws::find(&[1, 2, 3, 4]), Flaws { repeated: vec![], out_of_range: vec![3], missing: vec![0] });
    }
}
