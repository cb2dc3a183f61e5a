//! The search engines. None calls another or chooses its own work limit; the solver's strategy sequences them on one
//! [`SearchContext`].

pub(crate) mod batched_ida;
pub(crate) mod class_ida;
pub(crate) mod classic;
mod context;
mod memory_usage;
pub(crate) mod suboptimal;

pub(crate) use context::SearchContext;
use memory_usage::MemoryUsage;
