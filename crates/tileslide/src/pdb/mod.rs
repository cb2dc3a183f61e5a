//! Pattern databases (PDBs): the exact distances of an abstraction of the puzzle, as a lower bound on its own.
//!
//! With one goal board, the abstract graph is bipartite, so adjacent entries differ by exactly 1, and bit 1 of the distance
//! distinguishes d + 1 from d - 1. Only that bit is stored (Clausecker and Reinefeld, 2019). A search knows the
//! parent's distance; the root's is the length of a descent to the goal.

pub(crate) mod additive;
pub(crate) mod classes;
mod entry;

use std::{hash::Hash, ops::Deref};

pub(crate) use entry::Entry;

use crate::{
    puzzle::Size,
    runtime::{SearchLimits, Shared, StopReason},
};

/// The entries of a PDB, in memory or in a mapped file.
pub(crate) type PdbBits = Box<dyn Deref<Target = [u8]> + Send + Sync>;

pub(crate) struct Pdb<K: PdbKey> {
    pub key: K,
    pub index: Shared<K::Index>,
    pub bits: PdbBits,
}

/// The name of a PDB in the disk cache.
pub(crate) struct FileKey {
    pub size: Size,
    pub name: String,
    /// What the file's header records of the key.
    pub header: [u8; 12],
}

/// Identifies a PDB. Each implementing type is one kind of abstraction, and describes all that the registry and the
/// cache need to know about it.
pub(crate) trait PdbKey: Copy + Eq + Hash + Send + Sync + 'static {
    /// What the tiers depend on, such as a size and the goal cell of the blank.
    type Goal: Copy + Eq + Hash + Send + 'static;
    /// Numbers the abstract states. PDBs with equal index keys share one.
    type Index: Send + Sync + 'static;
    type IndexKey: Copy + Eq + Hash + Send + 'static;
    /// The PDBs that a search uses together, mapped to its goal.
    type Tier: Send + Sync + 'static;
    /// What a tier needs besides its PDBs.
    type TierPlan: Send + Sync + 'static;

    /// Each tier of a goal with the keys of its PDBs, weakest tier first.
    fn plan_tiers(goal: Self::Goal) -> Vec<(Self::TierPlan, Vec<Self>)>;
    fn assemble_tier(goal: Self::Goal, plan: &Self::TierPlan, pdbs: &[Shared<Pdb<Self>>]) -> Self::Tier;

    fn to_index_key(self) -> Self::IndexKey;
    fn count_index_bytes(self) -> u64;
    fn build_index(self) -> Self::Index;

    fn count_bytes(self, index: &Self::Index) -> usize;
    /// The bytes that [`PdbKey::build_bits`] needs besides its result.
    fn estimate_scratch_bytes(self, index: &Self::Index) -> u64;
    fn build_bits(self, index: &Self::Index, limits: &SearchLimits) -> Result<PdbBits, StopReason>;

    /// Approximate costs on one core, which need no index.
    fn estimate_build_ns(self) -> u64;
    fn estimate_load_ns(self) -> u64;
    /// `None` if the PDB is not cached on disk.
    fn to_file_key(self) -> Option<FileKey>;
}

const BYTES_LOADED_PER_NS: u64 = 20;
