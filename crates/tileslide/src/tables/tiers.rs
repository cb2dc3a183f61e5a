//! Pattern databases in the registry. A goal has several tiers of them, each larger and stronger than the last.

use std::{io, sync::OnceLock, time::Duration};

use super::{
    Cache, TableKey, TableRegistry,
    loader::{BitsKey, PdbLoader},
};
use crate::{
    pdb::PdbKey,
    runtime::{HugePageBuffer, SearchLimits, Shared, StopReason, sort_by_rank},
};

/// The approximate cost of a node on one core, to compare with the costs of tables and with time limits.
pub(crate) const NODE_COST_NS: u64 = 30;
/// An upper bound on a tier's own bytes, besides its PDBs.
const TIER_BYTES: u64 = 30_000;

/// The searches for such goals on PDBs of kind `K` record their work under this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TiersKey<K: PdbKey>(K::Goal);

/// A goal and the index of one of its tiers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TierKey<K: PdbKey>(TiersKey<K>, usize);

impl<K: PdbKey> TableKey for TiersKey<K> {
    type Table = Vec<Tier<K>>;
}

impl<K: PdbKey> TableKey for TierKey<K> {
    type Table = K::Tier;
}

struct Tier<K: PdbKey> {
    plan: K::TierPlan,
    /// Its distinct PDBs, each with its cost when first asked for, which depends on the disk cache.
    pdbs: Vec<(K, OnceLock<u64>)>,
}

impl<K: PdbKey> Tier<K> {
    fn new((plan, keys): (K::TierPlan, Vec<K>)) -> Self {
        let distinct_keys = keys.iter().enumerate().filter(|&(index, key)| !keys[..index].contains(key));
        let mut pdbs: Vec<_> = distinct_keys.map(|(_, &key)| (key, OnceLock::new())).collect();
        // The largest is built first, while the most memory is free for its scratch space.
        sort_by_rank(&mut pdbs, |(key, _)| [usize::MAX - (key.estimate_build_ns() / 1000) as usize, 0, 0]);
        Self { plan, pdbs }
    }
}

/// One search's access to the tiers of its goal.
pub(crate) struct PdbHandle<'a, K: PdbKey> {
    registry: &'a TableRegistry,
    cache: Option<&'a Cache>,
    goal: TiersKey<K>,
    tiers: Shared<Vec<Tier<K>>>,
}

impl<'a, K: PdbKey> PdbHandle<'a, K> {
    pub fn new(
        registry: &'a TableRegistry,
        cache: Option<&'a Cache>,
        goal: K::Goal,
        limits: &SearchLimits,
    ) -> Result<Self, StopReason> {
        let goal = TiersKey(goal);
        let tiers = registry.get_or_build(goal, limits, || {
            let tiers: Vec<_> = K::plan_tiers(goal.0).into_iter().map(Tier::new).collect();
            let bytes =
                tiers.iter().map(|tier| size_of_val(tier) + 2 * size_of_val(&tier.pdbs[..])).sum::<usize>() as u64;
            Ok(registry.create_reservation().into_shared(tiers, bytes))
        })?;
        Ok(Self { registry, cache, goal, tiers })
    }

    fn loader(&self) -> PdbLoader<'a> {
        PdbLoader { registry: self.registry, cache: self.cache }
    }

    pub fn tier_count(&self) -> usize {
        self.tiers.len()
    }

    /// Records `node_count` generated nodes, and returns the total of all searches for this goal.
    pub fn record_nodes(&self, node_count: u64) -> u64 {
        self.registry.record_work(self.goal, node_count.saturating_mul(NODE_COST_NS)) / NODE_COST_NS
    }

    /// Tier `index`, counted from the weakest. A failure to save one of its PDBs goes to `on_save_error`.
    pub fn load_tier(
        &self,
        index: usize,
        limits: &SearchLimits,
        on_save_error: &mut dyn FnMut(io::Error),
    ) -> Result<Shared<K::Tier>, StopReason> {
        self.registry.get_or_build(TierKey(self.goal, index), limits, || self.build_tier(index, limits, on_save_error))
    }

    /// Tier `index`, if it is in memory, or if it fits the limits and `node_count` nodes cost more than loading it.
    pub fn load_tier_if_amortized(
        &self,
        index: usize,
        node_count: u64,
        limits: &SearchLimits,
    ) -> Result<Option<Shared<K::Tier>>, StopReason> {
        let is_amortized = || {
            let cost_ns = self.estimate_tier_cost_ns(index);
            cost_ns < node_count.saturating_mul(NODE_COST_NS) && check_time_for_build(cost_ns, limits).is_ok()
        };
        let build = || self.build_tier(index, limits, &mut |_| ());
        self.registry.get_or_build_if(TierKey(self.goal, index), limits, is_amortized, build)
    }

    /// The strongest tier that `node_count` nodes amortize, or else the weakest.
    pub fn load_best_tier(&self, node_count: u64, limits: &SearchLimits) -> Result<Shared<K::Tier>, StopReason> {
        for index in (1..self.tier_count()).rev() {
            if let Some(pdb) = self.load_tier_if_amortized(index, node_count, limits)? {
                return Ok(pdb);
            }
        }
        self.registry.get_or_build(TierKey(self.goal, 0), limits, || {
            check_time_for_build(self.estimate_tier_cost_ns(0), limits)?;
            self.build_tier(0, limits, &mut |_| ())
        })
    }

    fn estimate_tier_cost_ns(&self, index: usize) -> u64 {
        let missing_pdbs = self.tiers[index].pdbs.iter().filter(|&&(key, _)| self.registry.get(BitsKey(key)).is_none());
        let estimate_cost_ns =
            |key: K| if self.loader().is_cached(key) { key.estimate_load_ns() } else { key.estimate_build_ns() };
        missing_pdbs.map(|(key, cost_ns)| cost_ns.get_or_init(|| estimate_cost_ns(*key))).sum()
    }

    fn build_tier(
        &self,
        index: usize,
        limits: &SearchLimits,
        on_save_error: &mut dyn FnMut(io::Error),
    ) -> Result<Shared<K::Tier>, StopReason> {
        // The other searches for this goal are likely to be waiting for the tier, so it may use every thread.
        let (tier, limits) = (&self.tiers[index], &SearchLimits { search_count: None, ..*limits });
        // Refuse before any PDB is built or any table is evicted for one.
        let (mut inputs, mut total_bytes) = (Vec::new(), 0);
        for &(key, _) in &tier.pdbs {
            let (pdb_index, held_pdb) = (self.loader().load_index(key, limits)?, self.registry.get(BitsKey(key)));
            let needs_build = held_pdb.is_none() && !self.loader().is_cached(key);
            total_bytes += HugePageBuffer::count_bytes(key.count_bytes(&pdb_index));
            limits.check_memory(total_bytes + if needs_build { key.estimate_scratch_bytes(&pdb_index) } else { 0 })?;
            inputs.push((key, pdb_index, held_pdb));
        }
        let load_pdb = |(key, pdb_index, held_pdb): (K, _, Option<_>)| {
            let build = || self.loader().load_or_build_pdb(key, pdb_index, limits, on_save_error);
            held_pdb.map_or_else(|| self.registry.get_or_build(BitsKey(key), limits, build), Ok)
        };
        let pdbs = inputs.into_iter().map(load_pdb).collect::<Result<Vec<_>, _>>()?;
        let pdb = K::assemble_tier(self.goal.0, &tier.plan, &pdbs);
        let pdb = self.registry.reserve(TIER_BYTES, limits)?.into_shared(pdb, TIER_BYTES);
        self.remove_weaker_tiers(index);
        Ok(pdb)
    }

    /// Tier 0 stays for the searches that must always use the same tier.
    fn remove_weaker_tiers(&self, index: usize) {
        let is_needed =
            |key| [0, index].iter().flat_map(|&index| &self.tiers[index].pdbs).any(|(other, _)| *other == key);
        for weaker_index in 1..index {
            self.registry.remove(TierKey(self.goal, weaker_index));
            let keys = self.tiers[weaker_index].pdbs.iter().map(|&(key, _)| key);
            keys.filter(|&key| !is_needed(key)).for_each(|key| self.registry.remove(BitsKey(key)));
        }
    }
}

/// A build that takes over half of the time left leaves too little to use its result.
fn check_time_for_build(cost_ns: u64, limits: &SearchLimits) -> Result<(), StopReason> {
    limits.check_time_left(Duration::from_nanos(2 * cost_ns))
}
