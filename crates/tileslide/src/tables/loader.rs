//! One pattern database at a time: from the registry, from the disk cache, or built.

use std::{io, time::Duration};

use super::{Cache, TableKey, TableRegistry};
use crate::{
    pdb::{Pdb, PdbKey},
    runtime::{HugePageBuffer, SearchLimits, Shared, StopReason},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct IndexKey<K: PdbKey>(K::IndexKey);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BitsKey<K>(pub K);

impl<K: PdbKey> TableKey for IndexKey<K> {
    type Table = K::Index;
}

impl<K: PdbKey> TableKey for BitsKey<K> {
    type Table = Pdb<K>;
}

#[derive(Clone, Copy)]
pub(crate) struct PdbLoader<'a> {
    pub registry: &'a TableRegistry,
    pub cache: Option<&'a Cache>,
}

impl PdbLoader<'_> {
    /// A PDB that the registry keeps.
    pub fn load_shared_pdb<K: PdbKey>(self, key: K, limits: &SearchLimits) -> Result<Shared<Pdb<K>>, StopReason> {
        let build = || self.load_or_build_pdb(key, self.load_index(key, limits)?, limits, &mut |_| ());
        self.registry.get_or_build(BitsKey(key), limits, build)
    }

    /// A PDB that is unlikely to be needed again. If it must be built, neither the registry nor the cache keeps it.
    pub fn load_private_pdb<K: PdbKey>(self, key: K, limits: &SearchLimits) -> Result<Shared<Pdb<K>>, StopReason> {
        if self.registry.get(BitsKey(key)).is_some() || self.is_cached(key) {
            return self.load_shared_pdb(key, limits);
        }
        Self { cache: None, ..self }.load_or_build_pdb(key, self.load_index(key, limits)?, limits, &mut |_| ())
    }

    pub(super) fn is_cached<K: PdbKey>(self, key: K) -> bool {
        self.cache.zip(key.to_file_key()).is_some_and(|(cache, file_key)| cache.contains(&file_key))
    }

    pub(super) fn load_index<K: PdbKey>(self, key: K, limits: &SearchLimits) -> Result<Shared<K::Index>, StopReason> {
        self.registry.get_or_build(IndexKey::<K>(key.to_index_key()), limits, || {
            let bytes = key.count_index_bytes();
            Ok(self.registry.reserve(bytes, limits)?.into_shared(key.build_index(), bytes))
        })
    }

    /// Loads a PDB from the disk cache, or else builds and saves it. A cache that fails only costs time.
    pub(super) fn load_or_build_pdb<K: PdbKey>(
        self,
        key: K,
        index: Shared<K::Index>,
        limits: &SearchLimits,
        on_save_error: &mut dyn FnMut(io::Error),
    ) -> Result<Shared<Pdb<K>>, StopReason> {
        let bytes = HugePageBuffer::count_bytes(key.count_bytes(&index));
        let mut reservation = self.registry.reserve(bytes, limits)?;
        let mut build = || {
            self.registry.resize_reservation(&mut reservation, bytes + key.estimate_scratch_bytes(&index), limits)?;
            key.build_bits(&index, limits)
        };
        let bits = match self.cache.zip(key.to_file_key()) {
            Some((cache, file_key)) => {
                let lock_timeout = Duration::from_nanos(4 * key.estimate_build_ns());
                cache.load_or_build(&file_key, key.count_bytes(&index), lock_timeout, limits, build, on_save_error)?
            }
            None => build()?,
        };
        Ok(reservation.into_shared(Pdb { key, index, bits }, bytes))
    }
}
