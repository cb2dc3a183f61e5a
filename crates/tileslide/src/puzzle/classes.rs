//! Goals that more than one permutation satisfies. Tiles that the goal does not distinguish form a *class*, and each
//! cell of the goal requires one class or accepts any.

use std::{borrow::Cow, iter};

use rustc_hash::FxHashMap;

use super::{
    Board, GoalError, LabelCounts, Size,
    labels::{Labeling, WILDCARD},
};

/// Classes are numbered in the order of their first goal cells. The tiles that the goal does not name come last.
pub(crate) type Class = u16;
pub(crate) const BLANK_CLASS: Class = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClassGoal {
    pub size: Size,
    /// The class that each cell requires.
    pub cells: Vec<Option<Class>>,
    /// The number of tiles in each class. Those in excess of its cells end in wildcard cells.
    pub class_sizes: Vec<usize>,
}

/// A [`ClassGoal`] as the key of a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PackedGoal {
    pub size: Size,
    cells: [Option<u8>; Self::MAX_CELLS],
    class_sizes: [u8; Self::MAX_CELLS],
}

impl PackedGoal {
    pub const MAX_CELLS: usize = 25;

    /// `goal` must have at most [`PackedGoal::MAX_CELLS`].
    pub fn new(goal: &ClassGoal) -> Self {
        Self {
            size: goal.size,
            cells: std::array::from_fn(|cell| Some((*goal.cells.get(cell)?)? as u8)),
            class_sizes: std::array::from_fn(|class| goal.class_sizes.get(class).map_or(0, |&size| size as u8)),
        }
    }

    pub fn unpack(self) -> ClassGoal {
        ClassGoal {
            size: self.size,
            cells: self.cells[..self.size.cells()].iter().map(|class| class.map(Class::from)).collect(),
            class_sizes: self.class_sizes.into_iter().take_while(|&size| size > 0).map(usize::from).collect(),
        }
    }
}

impl ClassGoal {
    /// The classes of `goal`, and the class in each cell of `start`. The boards must have one size.
    pub fn new(start: &Board, goal: &Board) -> Result<(Self, Vec<Class>), GoalError> {
        // Numbered boards agree on their tiles even if one counts from 0.
        fn list_keys<'a>(board: &'a Board, other: &Board) -> Vec<Cow<'a, str>> {
            let uses_labels = board.has_labels() || other.has_labels();
            board
                .tiles()
                .iter()
                .map(|&tile| if uses_labels { board.get_label(tile) } else { tile.to_string().into() })
                .collect()
        }
        let (start_keys, goal_keys) = (list_keys(start, goal), list_keys(goal, start));
        if start_keys.iter().any(|key| key == WILDCARD) {
            return Err(GoalError::WildcardInStart);
        }
        let list_tile_keys = || start_keys.iter().enumerate().filter(|&(cell, _)| cell != start.blank());
        let has_wildcard = goal_keys.iter().any(|key| key == WILDCARD);
        // A goal need not place the blank, so its `0` or `.` may be a tile of the start.
        let blank_key = &goal_keys[goal.blank()];
        let places_blank = !(has_wildcard && list_tile_keys().any(|(_, key)| key == blank_key));

        let (mut classes, mut counts, mut class_count) = (FxHashMap::default(), Vec::new(), 1);
        let classify_cell = |(cell, key): (usize, &Cow<str>)| match goal.labeling.as_deref() {
            _ if key == WILDCARD => None,
            _ if cell == goal.blank() && places_blank => Some(BLANK_CLASS),
            labeling => {
                let index = *classes.entry(key.to_string()).or_insert(counts.len());
                if index == counts.len() {
                    let class = match labeling {
                        Some(Labeling::Groups(groups)) => groups[usize::from(goal.tiles()[cell])],
                        _ => class_count as Class,
                    };
                    class_count = class_count.max(usize::from(class) + 1);
                    counts.push((class, LabelCounts { label: key.to_string(), on_board: 0, in_goal: 0 }));
                }
                counts[index].1.in_goal += 1;
                Some(counts[index].0)
            }
        };
        let cells = goal_keys.iter().enumerate().map(classify_cell).collect();

        let (mut start_classes, mut class_sizes) = (vec![BLANK_CLASS; start_keys.len()], vec![0; class_count + 1]);
        for (cell, key) in list_tile_keys() {
            let index = *classes.entry(key.to_string()).or_insert(counts.len());
            if index == counts.len() {
                counts.push((class_count as Class, LabelCounts { label: key.to_string(), on_board: 0, in_goal: 0 }));
            }
            (start_classes[cell], counts[index].1.on_board) = (counts[index].0, counts[index].1.on_board + 1);
        }
        let is_mismatch = |counts: &LabelCounts| {
            counts.on_board < counts.in_goal || (counts.on_board > counts.in_goal && !has_wildcard)
        };
        let mismatches: Vec<_> = counts.into_iter().map(|(_, counts)| counts).filter(is_mismatch).collect();
        if !mismatches.is_empty() {
            return Err(GoalError::Labels(mismatches));
        }
        start_classes.iter().for_each(|&class| class_sizes[usize::from(class)] += 1);
        class_sizes.pop_if(|size| *size == 0);
        Ok((Self { size: goal.size(), cells, class_sizes }, start_classes))
    }

    #[inline]
    pub fn is_satisfied(&self, get_class: impl Fn(usize) -> usize) -> bool {
        self.cells
            .iter()
            .enumerate()
            .all(|(cell, class)| class.is_none_or(|class| get_class(cell) == usize::from(class)))
    }

    pub fn has_interchangeable_tiles(&self) -> bool {
        self.class_sizes.iter().any(|&size| size > 1)
    }

    /// The goal cell of the blank, if it has just one.
    pub fn find_blank_cell(&self) -> Option<usize> {
        let mut wildcard_cells = self.list_wildcard_cells();
        let only_wildcard = wildcard_cells.next().filter(|_| wildcard_cells.next().is_none());
        self.cells.iter().position(|&class| class == Some(BLANK_CLASS)).or(only_wildcard)
    }

    pub fn list_wildcard_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].is_none())
    }

    /// For each class, the ascending cells that hold it in `board`.
    pub fn group_cells(&self, board: impl IntoIterator<Item = Option<Class>>) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.class_sizes.len()];
        for (cell, class) in board.into_iter().enumerate() {
            class.into_iter().for_each(|class| groups[usize::from(class)].push(cell));
        }
        groups
    }

    /// For each class, the ascending cells that require it.
    pub fn list_class_cells(&self) -> Vec<Vec<usize>> {
        self.group_cells(self.cells.iter().copied())
    }

    /// The number of distinguishable boards, solvable or not. It may be infinite.
    pub fn count_boards(&self) -> f64 {
        let divisors = self.class_sizes.iter().flat_map(|&size| 1..=size);
        divisors.zip(1..).map(|(divisor, factor)| f64::from(factor) / divisor as f64).product()
    }

    /// The number of permutations of the tiles that satisfy the goal, solvable or not. It may be infinite.
    pub fn count_assignments(&self) -> f64 {
        let (mut remaining_sizes, mut wildcard_count) = (self.class_sizes.clone(), 0);
        let count_choices = |class: &Option<Class>| match class {
            Some(class) => {
                remaining_sizes[usize::from(*class)] -= 1;
                remaining_sizes[usize::from(*class)] + 1
            }
            None => {
                wildcard_count += 1;
                wildcard_count
            }
        };
        self.cells.iter().map(count_choices).map(|count| count as f64).product()
    }

    /// Each board of classes that satisfies the goal.
    pub fn list_boards(&self) -> impl Iterator<Item = Vec<Class>> {
        let class_cells = self.list_class_cells().into_iter().zip(&self.class_sizes).zip(0..=Class::MAX);
        let excess = class_cells.flat_map(|((cells, size), class)| iter::repeat_n(class, size - cells.len())).collect();
        let permutations = iter::successors(Some(excess), |excess: &Vec<Class>| {
            let mut excess = excess.clone();
            advance_permutation(&mut excess).then_some(excess)
        });
        permutations.map(|permutation| {
            let mut permutation = permutation.into_iter();
            self.cells.iter().filter_map(|class| class.or_else(|| permutation.next())).collect()
        })
    }
}

/// Steps to the next permutation in lexicographic order. After the last it steps to the first, and returns `false`.
pub(super) fn advance_permutation<T: Ord>(items: &mut [T]) -> bool {
    let pivot = items.array_windows().rposition(|[a, b]| a < b);
    if let Some(pivot) = pivot {
        items.swap(pivot, items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot));
    }
    items[pivot.map_or(0, |pivot| pivot + 1)..].reverse();
    pivot.is_some()
}
