//! IDA* on pattern databases. It expands nodes in batches, so that their cache misses overlap.
//!
//! `iteration` schedules the nodes of either metric; `single_tile` and `multi_tile` expand them.

mod automaton;
mod iteration;
mod multi_tile;
mod single_tile;

pub(crate) use automaton::{Automaton, AutomatonKey};
pub(crate) use iteration::Iteration;
pub(crate) use multi_tile::run_multi_tile_iteration;
pub(crate) use single_tile::{MAX_PARTITIONS, PathRange, SingleTileTree, TreeSample};
