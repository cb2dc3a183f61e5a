//! The classic searches, one per file, with the node counts of the literature. None generates the inverse of the
//! previous move or, in the multi-tile metric, any move along its axis.

pub(crate) mod astar;
pub(crate) mod bfs;
pub(crate) mod bidirectional;
pub(crate) mod idastar;
mod open_list;
pub(crate) mod reverse_table;
mod state;
mod visited;

pub(crate) use state::{MediumState, SmallState, State};
pub(crate) use visited::{HashedSet, RankedSet, VisitedSet};
