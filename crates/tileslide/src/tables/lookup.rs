//! Lookup tables in the registry.

use super::{TableKey, TableRegistry};
use crate::{
    lookup_table::{LookupTable, StateSpace},
    puzzle::Order,
    runtime::{HugePageBuffer, SearchLimits, Shared, StopReason},
};

const BUILD_COST_PER_ENTRY_NS: u64 = 25;
/// The cost of solving one board without the table.
const SEARCH_COST_NS: u64 = 1024 * BUILD_COST_PER_ENTRY_NS;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LookupKey {
    pub space: StateSpace,
    pub order: Order,
}

impl TableKey for LookupKey {
    type Table = LookupTable;
}

impl TableRegistry {
    /// The table, if it fits and the boards so far and `board_count` more amortize it.
    pub fn load_lookup_table_if_amortized(
        &self,
        key: LookupKey,
        board_count: usize,
        limits: &SearchLimits,
    ) -> Option<Shared<LookupTable>> {
        let build_cost_ns = key.space.solvable_count() as u64 * BUILD_COST_PER_ENTRY_NS;
        let is_amortized = || self.record_work(key, board_count as u64 * SEARCH_COST_NS) > build_cost_ns;
        self.get_or_build_if(key, limits, is_amortized, || self.build_lookup_table(key, limits)).ok()?
    }

    pub fn prepare_lookup_table(&self, key: LookupKey, limits: &SearchLimits) -> Result<(), StopReason> {
        match LookupTable::get_embedded(key.space, key.order) {
            Some(_) => Ok(()),
            None => self.get_or_build(key, limits, || self.build_lookup_table(key, limits)).map(drop),
        }
    }

    fn build_lookup_table(&self, key: LookupKey, limits: &SearchLimits) -> Result<Shared<LookupTable>, StopReason> {
        let bytes = HugePageBuffer::count_bytes(key.space.table_len() * size_of::<u64>());
        let reservation = self.reserve(bytes + key.space.estimate_scratch_bytes(), limits)?;
        Ok(reservation.into_shared(LookupTable::build(key.space, key.order)?, bytes))
    }
}
