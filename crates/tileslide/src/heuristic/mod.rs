//! Admissible heuristics. None counts the blank, each is zero only at the goal, and each is consistent: a move
//! changes it by at most one. A search therefore updates the parent's value incrementally.

mod classes;
mod linear_conflict;
mod manhattan;
mod misplaced;
mod multi_tile;
mod pdb;

pub(crate) use classes::ClassHeuristic;
pub(crate) use linear_conflict::LinearConflict;
pub(crate) use manhattan::Manhattan;
pub(crate) use misplaced::Misplaced;
use multi_tile::AxisHeuristic;
pub(crate) use multi_tile::{MisplacedPushes, PushesByAxis, count_crossing_pushes};
pub(crate) use pdb::PdbHeuristic;

use crate::puzzle::{Geometry, Instance, Move};

/// An admissible estimate of the distance to the goal, from the weakest to the strongest. In the multi-tile metric, the
/// first three are divided by the most tiles that a push can move, and the last is not available.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Heuristic {
    /// The number of tiles that are not in their goal cells.
    Misplaced,
    /// The sum of the rows and columns between each tile and its goal cell.
    Manhattan,
    /// Manhattan, plus two for each tile that must leave its goal row or column to let others pass.
    LinearConflict,
    /// Additive pattern databases, for up to 25 cells and distinct tiles. They are the same on every run.
    Pattern,
}

impl Heuristic {
    /// Every heuristic, the weakest first.
    pub const ALL: [Self; 4] = [Self::Misplaced, Self::Manhattan, Self::LinearConflict, Self::Pattern];
}

/// A board in any encoding, with the tiles of [`Instance::list_tiles`].
pub(crate) trait Tiles {
    fn get_tile(&self, cell: usize) -> usize;
}

impl Tiles for [u16] {
    #[inline(always)]
    fn get_tile(&self, cell: usize) -> usize {
        self[cell].into()
    }
}

/// The movement of a tile in one move. The blank goes the other way, and ends in `from`.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub step: Move,
    pub tile: usize,
    pub from: usize,
    pub to: usize,
}

impl Slide {
    /// `step` must be legal for a blank in `blank`.
    #[inline(always)]
    pub fn new(geometry: &Geometry, board: &(impl Tiles + ?Sized), blank: usize, step: Move) -> Self {
        let from = geometry.neighbour(blank, step);
        Self { step, tile: board.get_tile(from), from, to: blank }
    }

    /// The coordinate that changes: 0 for the row, 1 for the column.
    #[inline(always)]
    pub fn axis(self) -> usize {
        self.step as usize / 2
    }
}

/// A heuristic for one size and goal.
pub(crate) trait IncrementalHeuristic {
    /// What a node stores so that its successors' estimates are cheap.
    type Value: Clone;

    fn evaluate(&self, instance: &Instance) -> Self::Value;

    /// The value after `slide`, from the value and the board before it.
    fn update(&self, value: &Self::Value, board: &(impl Tiles + ?Sized), slide: Slide) -> Self::Value;

    /// The estimate, in moves.
    fn to_distance(&self, value: &Self::Value) -> usize;

    fn estimate_distance(&self, instance: &Instance) -> usize {
        self.to_distance(&self.evaluate(instance))
    }
}

/// Runs `$body` with the [`IncrementalHeuristic`] of a [`Heuristic`] for the metric and goal of `$instance`, so that each
/// gets a monomorphised search. `$pdb` is evaluated only if it is needed, and must fail unless additive PDBs apply.
macro_rules! with_heuristic {
    ($kind:expr, $instance:expr, $geometry:expr, |$heuristic:ident| $body:expr) => {
        with_heuristic!(
            $kind,
            $instance,
            $geometry,
            None::<&$crate::pdb::additive::AdditivePdb>.expect("the heuristic needs no PDB"),
            |$heuristic| $body
        )
    };
    ($kind:expr, $instance:expr, $geometry:expr, $pdb:expr, |$heuristic:ident| $body:expr) => {{
        use $crate::{heuristic::*, puzzle::Metric};
        let geometry = $geometry;
        macro_rules! run_body {
            ($value:expr) => {{
                let $heuristic = &$value;
                $body
            }};
        }
        match ($kind, geometry.metric) {
            (Heuristic::Pattern, _) => {
                let pdb = $pdb;
                run_body!(PdbHeuristic::new(&pdb))
            }
            (kind, _) if let Some(goal) = $instance.class_goal() => {
                run_body!(ClassHeuristic::new(kind, goal, geometry))
            }
            (Heuristic::Misplaced, Metric::Stm) => run_body!(Misplaced),
            (Heuristic::Misplaced, Metric::Mtm) => run_body!(MisplacedPushes(geometry.size)),
            (Heuristic::Manhattan, Metric::Stm) => run_body!(Manhattan(geometry)),
            (Heuristic::Manhattan, Metric::Mtm) => run_body!(PushesByAxis(Manhattan(geometry), geometry.size)),
            (Heuristic::LinearConflict, Metric::Stm) => run_body!(LinearConflict(geometry)),
            (Heuristic::LinearConflict, Metric::Mtm) => {
                run_body!(PushesByAxis(LinearConflict(geometry), geometry.size))
            }
        }
    }};
}
pub(crate) use with_heuristic;

/// The cell and the goal cell of every tile.
fn list_placements(instance: &Instance) -> impl Iterator<Item = (usize, usize)> {
    let goal_cells = instance.goal_cells.iter().map(|&goal_cell| usize::from(goal_cell));
    goal_cells.enumerate().filter(|&(cell, _)| cell != instance.blank)
}
