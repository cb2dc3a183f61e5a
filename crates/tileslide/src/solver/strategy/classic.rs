//! The named algorithms: the state encoding, visited set and heuristic of each.

use super::{MAX_ALWAYS_OPTIMAL_CELLS, Strategy};
use crate::{
    answer::{Solution, SolveError, Stats, check_cell_count},
    heuristic::{Heuristic, with_heuristic},
    lookup_table,
    pdb::additive::{self, AdditivePdb, PatternKey},
    puzzle::{Geometry, Instance, Metric, Move, Moves, Push},
    runtime::Shared,
    search::classic::{
        HashedSet, MediumState, RankedSet, SmallState, State, VisitedSet, astar, bfs, bidirectional, idastar,
        reverse_table,
    },
    solver::{Algorithm, Index},
};

impl Strategy<'_> {
    pub fn run_classic_search(mut self) -> Result<Solution, SolveError> {
        let (instance, method, cell_count) = (self.instance, self.options.method, self.cell_count());
        let (size, max_side) = (instance.size, Push::MAX_LEN + 1);
        if instance.metric == Metric::Mtm && method.has_visited_set() && size.width().max(size.height()) > max_side {
            return Err(SolveError::SideTooLong { max_side, size });
        }
        // The Cantor index is the default where a search is likely to fill it.
        let index = method.index().unwrap_or(match method.algorithm() {
            _ if instance.classes.is_some() => Index::Hash,
            Algorithm::Table => Index::Cantor,
            Algorithm::Bfs if cell_count <= lookup_table::MAX_CELLS => Index::Cantor,
            _ => Index::Hash,
        });
        if index == Index::Cantor && instance.classes.is_some() {
            return Err(SolveError::InterchangeableTiles("index cantor"));
        }
        let geometry = &Geometry::new(instance.size, instance.metric);
        let moves = match (method.algorithm(), index) {
            (Algorithm::Table, _) => {
                check_cell_count("algorithm table", RankedSet::MAX_CELLS, instance.size)?;
                match index {
                    Index::Cantor => reverse_table::find_path::<RankedSet>(instance, geometry, &mut self.context)?,
                    Index::Hash => reverse_table::find_path::<HashedSet<_>>(instance, geometry, &mut self.context)?,
                }
            }
            (_, Index::Cantor) => {
                check_cell_count("index cantor", RankedSet::MAX_CELLS, instance.size)?;
                self.find_path::<SmallState, RankedSet>(geometry)?
            }
            _ if cell_count <= SmallState::MAX_CELLS => self.find_path::<SmallState, HashedSet<_>>(geometry)?,
            _ if cell_count <= MediumState::MAX_CELLS => self.find_path::<MediumState, HashedSet<_>>(geometry)?,
            _ => self.find_path::<Box<[u16]>, HashedSet<_>>(geometry)?,
        };
        let (moves, context): (Moves, _) = (moves.into_iter().collect(), &self.context);
        Ok(Solution {
            lower_bound: derive_lower_bound(&moves, instance, method.weight(), context.lower_bound),
            moves,
            metric: instance.metric,
            stats: Stats {
                expanded: context.expanded_count,
                generated: context.generated_count,
                peak_memory: Some(context.peak_memory),
            },
        })
    }

    fn find_path<S: State, V: VisitedSet<S>>(&mut self, geometry: &Geometry) -> Result<Vec<Move>, SolveError> {
        let (instance, method) = (self.instance, self.options.method);
        Ok(match (method.algorithm(), method.heuristic()) {
            (Algorithm::Astar, Some(kind)) => {
                with_heuristic!(kind, instance, geometry, self.load_fixed_tier()?, |heuristic| {
                    astar::find_path::<S, V, _>(instance, geometry, heuristic, method.weight(), &mut self.context)?
                })
            }
            (_, Some(kind)) => with_heuristic!(kind, instance, geometry, self.load_fixed_tier()?, |heuristic| {
                idastar::find_path(instance, geometry, heuristic, u64::MAX, &mut self.context)?
                    .expect("only a solution ends it")
            }),
            (Algorithm::Bidirectional, _) => bidirectional::find_path::<S, V>(instance, geometry, &mut self.context)?,
            _ => bfs::find_path::<S, V>(instance, geometry, &mut self.context)?,
        })
    }

    /// The instance need be solvable only for [`Heuristic::Pattern`].
    pub fn evaluate_heuristic(self, kind: Heuristic) -> Result<usize, SolveError> {
        let geometry = &Geometry::new(self.instance.size, self.instance.metric);
        Ok(with_heuristic!(kind, self.instance, geometry, self.load_fixed_tier()?, |heuristic| heuristic
            .estimate_distance(self.instance)))
    }

    /// Always the same tier, so that values and counts are reproducible.
    fn load_fixed_tier(&self) -> Result<Shared<AdditivePdb>, SolveError> {
        if self.instance.metric == Metric::Mtm {
            return Err(SolveError::InadmissiblePattern);
        } else if self.instance.classes.is_some() {
            return Err(SolveError::InterchangeableTiles("heuristic pattern"));
        }
        check_cell_count("heuristic pattern", additive::MAX_CELLS, self.instance.size)?;
        // Up to 16 cells the second tier builds in milliseconds. Above, even the first may take seconds.
        let index = usize::from(self.cell_count() <= MAX_ALWAYS_OPTIMAL_CELLS);
        Ok(self.open_tiers::<PatternKey>(self.instance)?.load_tier(index, &self.context.limits, &mut |_| ())?)
    }
}

/// The lower bound that follows from a solution that is at most `weight` times the shortest.
fn derive_lower_bound(moves: &Moves, instance: &Instance, weight: f64, known_bound: usize) -> usize {
    /// Keeps a quotient that is a whole number from being rounded up past itself.
    const EPSILON: f64 = 1e-6;
    instance.round_up_length(known_bound.max((moves.count(instance.metric) as f64 / weight - EPSILON).ceil() as usize))
}
