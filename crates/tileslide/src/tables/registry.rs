//! One store for every table, with one memory account and one policy.
//!
//! - A table is built once, by the first thread that needs it and without a lock. Other threads that need the same
//!   key wait within their own limits; threads that need other keys do not wait.
//! - An optional table is built once it is *amortized*: the work recorded without it has cost as much as building it.
//! - When a table or a search needs memory, unused tables are evicted, least recently used first.

use std::{
    any::Any,
    hash::{BuildHasher, Hash},
    mem::DropGuard,
    sync::{Arc, Condvar, Mutex},
};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::runtime::{self, MemoryPool, Reservation, Reserved, SearchLimits, Shared, StopReason, lock};

/// Identifies one table of a type.
pub(crate) trait TableKey: Copy + Eq + Hash + Send + 'static {
    type Table: Send + Sync + 'static;
}

#[derive(Default)]
pub(crate) struct TableRegistry {
    entries: Mutex<Entries>,
    build_ended: Condvar,
    memory: MemoryPool,
}

#[derive(Default)]
struct Entries {
    by_key: HashTable<Entry>,
    /// Counts accesses, to order them.
    clock: u64,
}

struct Entry {
    key: Box<dyn Any + Send>,
    hash: u64,
    table: Option<Arc<dyn Any + Send + Sync>>,
    is_building: bool,
    last_access: u64,
    /// The cost of the work recorded under this key since the last eviction.
    work_ns: u64,
    refusal: Option<Refusal>,
}

/// A table did not fit. Another search may have held the memory, so it is retried with exponential backoff.
#[derive(Clone, Copy)]
struct Refusal {
    memory_limit: u64,
    request_count: u64,
    retry_interval: u64,
}

impl Refusal {
    const FIRST_RETRY_INTERVAL: u64 = 256;

    fn still_applies(self, limits: &SearchLimits) -> bool {
        self.request_count < self.retry_interval && limits.memory_limit() <= self.memory_limit
    }
}

impl Entries {
    fn access<K: TableKey>(&mut self, key: K) -> &mut Entry {
        let hash = FxBuildHasher.hash_one(key);
        let create_entry = || Entry {
            key: Box::new(key),
            hash,
            table: None,
            is_building: false,
            last_access: 0,
            work_ns: 0,
            refusal: None,
        };
        let entry = self.by_key.entry(hash, |entry| entry.key.downcast_ref() == Some(&key), |entry| entry.hash);
        let entry = entry.or_insert_with(create_entry).into_mut();
        self.clock += 1;
        entry.last_access = self.clock;
        entry
    }

    /// Removes the least recently used table that only the registry holds.
    fn evict(&mut self) -> Option<Arc<dyn Any + Send + Sync>> {
        let is_unused = |entry: &&mut Entry| entry.table.as_ref().is_some_and(|table| Arc::strong_count(table) == 1);
        let table = self.by_key.iter_mut().filter(is_unused).min_by_key(|entry| entry.last_access)?.table.take();
        // Each rebuild must be amortized again, which bounds the cost of thrashing.
        self.by_key.iter_mut().for_each(|entry| entry.work_ns = 0);
        table
    }
}

impl Entry {
    fn clone_table<T: Send + Sync + 'static>(&self) -> Option<Shared<T>> {
        Some(self.table.clone()?.downcast::<Reserved<T>>().expect("a key determines its table's type"))
    }
}

impl TableRegistry {
    /// The table, if it is in memory.
    pub fn get<K: TableKey>(&self, key: K) -> Option<Shared<K::Table>> {
        lock(&self.entries).access(key).clone_table()
    }

    /// Forgets a table that a better one has replaced. It is freed once no search uses it.
    pub fn remove(&self, key: impl TableKey) {
        let table = lock(&self.entries).access(key).table.take();
        drop(table);
    }

    pub fn is_building(&self, key: impl TableKey) -> bool {
        lock(&self.entries).access(key).is_building
    }

    /// Adds `cost_ns` to the work recorded under `key`, and returns the total.
    pub fn record_work(&self, key: impl TableKey, cost_ns: u64) -> u64 {
        let mut entries = lock(&self.entries);
        let entry = entries.access(key);
        entry.work_ns = entry.work_ns.saturating_add(cost_ns);
        entry.work_ns
    }

    /// The table from memory, from another thread's build, or else from `build`.
    pub fn get_or_build<K: TableKey>(
        &self,
        key: K,
        limits: &SearchLimits,
        build: impl FnOnce() -> Result<Shared<K::Table>, StopReason>,
    ) -> Result<Shared<K::Table>, StopReason> {
        let must_wait = |entries: &mut Entries| entries.access(key).is_building && !runtime::is_in_callback();
        let mut entries = runtime::wait_while(&self.entries, &self.build_ended, limits, must_wait)?;
        let entry = entries.access(key);
        if let Some(table) = entry.clone_table() {
            return Ok(table);
        }
        let is_duplicate = std::mem::replace(&mut entry.is_building, true);
        drop(entries);
        if is_duplicate {
            return build();
        }
        // After a failure or a panic, the next thread that needs the table builds it.
        let mut result = DropGuard::new(None::<Shared<K::Table>>, |table| {
            let mut entries = lock(&self.entries);
            let entry = entries.access(key);
            (entry.table, entry.is_building) = (table.map(|table| table as _), false);
            self.build_ended.notify_all();
        });
        Ok(result.insert(build()?).clone())
    }

    /// Like [`TableRegistry::get_or_build`] for an optional table: `None` if it is not amortized or does not fit.
    pub fn get_or_build_if<K: TableKey>(
        &self,
        key: K,
        limits: &SearchLimits,
        is_amortized: impl FnOnce() -> bool,
        build: impl FnOnce() -> Result<Shared<K::Table>, StopReason>,
    ) -> Result<Option<Shared<K::Table>>, StopReason> {
        let (table, refusal) = {
            let mut entries = lock(&self.entries);
            let entry = entries.access(key);
            entry.refusal.iter_mut().for_each(|refusal| refusal.request_count += 1);
            (entry.clone_table(), entry.refusal)
        };
        if table.is_some() || refusal.is_some_and(|refusal| refusal.still_applies(limits)) || !is_amortized() {
            return Ok(table);
        }
        match self.get_or_build(key, limits, build) {
            Err(reason) if reason.is_out_of_memory() => {
                let retry_interval =
                    refusal.map_or(Refusal::FIRST_RETRY_INTERVAL, |refusal| refusal.retry_interval.saturating_mul(4));
                let refusal = Refusal { memory_limit: limits.memory_limit(), request_count: 0, retry_interval };
                lock(&self.entries).access(key).refusal = Some(refusal);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn create_reservation(&self) -> Reservation {
        self.memory.create_reservation()
    }

    pub fn reserve(&self, bytes: u64, limits: &SearchLimits) -> Result<Reservation, StopReason> {
        let mut reservation = self.create_reservation();
        self.resize_reservation(&mut reservation, bytes, limits).map(|()| reservation)
    }

    /// Reserves `max_bytes`, or else all that the limit allows.
    pub fn reserve_up_to(&self, max_bytes: u64, limits: &SearchLimits) -> Reservation {
        let (mut reservation, mut bytes) = (self.create_reservation(), max_bytes);
        while let Err(StopReason::MemoryLimit { required_bytes, max_memory }) =
            self.resize_reservation(&mut reservation, bytes, limits)
        {
            bytes = bytes.saturating_sub(required_bytes - max_memory);
        }
        reservation
    }

    /// Evicts tables until `reservation` can have `bytes`.
    pub fn resize_reservation(
        &self,
        reservation: &mut Reservation,
        bytes: u64,
        limits: &SearchLimits,
    ) -> Result<(), StopReason> {
        // No eviction can make a request fit that exceeds the limit by itself.
        limits.check_memory(bytes)?;
        while let Err(reason) = reservation.try_resize(bytes, limits) {
            // The table is freed after the lock is released.
            let table = lock(&self.entries).evict();
            table.ok_or(reason)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::Barrier, thread, time::Duration};

    use super::*;
    use crate::runtime::Deadline;

    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct TestKey(u8);

    impl TableKey for TestKey {
        type Table = u8;
    }

    const LIMITS: SearchLimits =
        SearchLimits { deadline: None, max_memory: Some(100), max_threads: None, search_count: None, monitor: None };

    fn load_table(registry: &TableRegistry, id: u8, bytes: u64) -> Result<Shared<u8>, StopReason> {
        registry.get_or_build(TestKey(id), &LIMITS, || Ok(registry.reserve(bytes, &LIMITS)?.into_shared(id, bytes)))
    }

    fn list_held_tables(registry: &TableRegistry) -> Vec<u8> {
        (0..9).filter_map(|id| Some(**registry.get(TestKey(id))?)).collect()
    }

    #[test]
    fn evicts_least_recently_used_table() {
        let registry = TableRegistry::default();
        for id in [1, 2, 3, 1, 4] {
            load_table(&registry, id, 30).unwrap();
        }
        assert_eq!(list_held_tables(&registry), [1, 3, 4]);
    }

    #[test]
    fn counts_tables_in_use_and_never_evicts_them() {
        let registry = TableRegistry::default();
        let table = load_table(&registry, 1, 70).unwrap();
        let expected = StopReason::MemoryLimit { required_bytes: 110, max_memory: 100 };
        assert_eq!(load_table(&registry, 2, 40).err(), Some(expected));
        assert_eq!(registry.reserve_up_to(500, &LIMITS).bytes(), 30);
        drop(table);
        load_table(&registry, 2, 40).unwrap();
        assert_eq!(list_held_tables(&registry), [2]);
    }

    #[test]
    fn keeps_tables_when_request_exceeds_limit() {
        let registry = TableRegistry::default();
        load_table(&registry, 1, 10).unwrap();
        assert!(load_table(&registry, 2, 101).is_err());
        assert_eq!(list_held_tables(&registry), [1]);
    }

    #[test]
    fn retries_optional_table_after_memory_is_released() {
        let registry = TableRegistry::default();
        let build = || Ok(registry.reserve(60, &LIMITS)?.into_shared(1, 60));
        let is_loaded = || registry.get_or_build_if(TestKey(1), &LIMITS, || true, build).unwrap().is_some();
        let reservation = registry.reserve(50, &LIMITS).unwrap();
        assert!(!is_loaded());
        drop(reservation);
        assert_eq!((1..1000).find(|_| is_loaded()), Some(Refusal::FIRST_RETRY_INTERVAL));
    }

    #[test]
    fn waits_for_build_of_same_key_only_until_deadline() {
        let (registry, barrier) = (TableRegistry::default(), Barrier::new(2));
        thread::scope(|scope| {
            scope.spawn(|| {
                registry.get_or_build(TestKey(1), &LIMITS, || {
                    barrier.wait();
                    barrier.wait();
                    Ok(registry.create_reservation().into_shared(7, 0))
                })
            });
            barrier.wait();
            let time_limit = Duration::from_millis(5);
            let limits = SearchLimits { deadline: Some(Deadline::after(time_limit)), ..LIMITS };
            let same_key = registry.get_or_build(TestKey(1), &limits, || Err(StopReason::Cancelled));
            let other_key = load_table(&registry, 2, 10);
            barrier.wait();
            assert_eq!(same_key.err(), Some(StopReason::TimeLimit(time_limit)));
            assert_eq!(**other_key.unwrap(), 2);
            assert_eq!(**load_table(&registry, 1, 10).unwrap(), 7);
        });
    }
}
