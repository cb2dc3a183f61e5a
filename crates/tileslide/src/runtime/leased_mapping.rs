//! A file mapping whose bytes cannot change, on Linux.
//!
//! Truncating a mapped file makes later reads fail with SIGBUS. So the mapping holds a read lease: the kernel suspends
//! any process that opens the file for writing, and sends SIGIO. The handler replaces the mapping with a private copy
//! at the same address, and then releases the lease.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io,
    mem::DropGuard,
    ops::Deref,
    os::{
        fd::{AsFd, AsRawFd},
        unix::fs::FileExt,
    },
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::SystemTime,
};

use memmap2::{Mmap, MmapMut, MmapOptions};
use signal_hook_registry::SigId;

pub(crate) struct LeasedMapping {
    /// Unregisters the handler, which holds the other reference to `state`.
    _handler: DropGuard<SigId, fn(SigId)>,
    state: Arc<State>,
    offset: usize,
}

struct State {
    mapping: Mmap,
    file: File,
    modified_time: Option<SystemTime>,
    is_copied: AtomicBool,
}

impl LeasedMapping {
    /// Maps `len` bytes from `offset`. It fails if the file is shorter or open for writing, if this user does not own
    /// it, or if its file system has no leases.
    pub fn new(file: File, offset: usize, len: usize) -> io::Result<Self> {
        // SAFETY: nothing reads the mapping until the lease is held, and from then on the handler keeps its bytes or
        // ends the process.
        let mapping = unsafe { MmapOptions::new().len(offset + len).map(&file) }?;
        let state =
            Arc::new(State { mapping, modified_time: file.metadata()?.modified().ok(), file, is_copied: false.into() });
        let handler_state = state.clone();
        // SAFETY: the handler allocates nothing and takes no lock; it uses only atomics and system calls.
        let id =
            unsafe { signal_hook_registry::register(libc::SIGIO, move || handler_state.copy_if_lease_is_breaking()) }?;
        let handler = DropGuard::new(id, (|id| _ = signal_hook_registry::unregister(id)) as fn(SigId));
        // Without an owner, the signal would be addressed to this thread as if it were a process, and be lost.
        if state.control_lease(libc::F_SETOWN, std::process::id().cast_signed()) != 0
            || state.control_lease(libc::F_SETLEASE, libc::F_RDLCK) != 0
        {
            return Err(io::Error::last_os_error());
        }
        if state.file.metadata()?.len() < (offset + len) as u64 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Self { _handler: handler, state, offset })
    }
}

impl State {
    fn control_lease(&self, command: libc::c_int, argument: libc::c_int) -> libc::c_int {
        // SAFETY: the descriptor is open, and the lease commands take an integer.
        unsafe { libc::fcntl(self.file.as_raw_fd(), command, argument) }
    }

    fn copy_if_lease_is_breaking(&self) {
        if self.control_lease(libc::F_GETLEASE, 0) == libc::F_RDLCK || self.is_copied.swap(true, SeqCst) {
            return;
        }
        // The kernel breaks a lease by force after 45 s, which a suspended process cannot prevent.
        if self.replace_with_copy().is_none()
            || self.file.metadata().and_then(|metadata| metadata.modified()).ok() != self.modified_time
        {
            let _ =
                rustix::io::write(io::stderr().as_fd(), b"error: a cached table was overwritten while it was mapped\n");
            std::process::abort();
        }
        self.control_lease(libc::F_SETLEASE, libc::F_UNLCK);
    }

    /// It works in chunks, so that the file's pages and their copies are never resident together.
    fn replace_with_copy(&self) -> Option<()> {
        const CHUNK_BYTES: usize = 2 << 20;
        for (chunk, offset) in self.mapping.chunks(CHUNK_BYTES).zip((0..).step_by(CHUNK_BYTES)) {
            let (mut copy, len) = (MmapMut::map_anon(chunk.len()).ok()?, chunk.len());
            self.file.read_exact_at(&mut copy, offset).ok()?;
            let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
            // SAFETY: the call atomically replaces the pages of `chunk` with equal ones, which `mapping` then owns.
            if unsafe { libc::mremap(copy.as_mut_ptr().cast(), len, len, flags, chunk.as_ptr()) } == libc::MAP_FAILED {
                return None;
            }
            std::mem::forget(copy);
        }
        Some(())
    }
}

impl Deref for LeasedMapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.state.mapping[self.offset..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_bytes_when_file_is_overwritten() {
        let (directory, bytes) =
            (tempfile::tempdir().unwrap(), (0..5_000_000).map(|index| index as u8).collect::<Vec<_>>());
        let path = directory.path().join("table");
        std::fs::write(&path, &bytes).unwrap();
        let map_file = || LeasedMapping::new(File::open(&path).unwrap(), 64, bytes.len() - 64).unwrap();
        let mappings = [(); 2].map(|()| std::thread::scope(|scope| scope.spawn(map_file).join().unwrap()));
        std::fs::write(&path, "shorter").unwrap();
        assert!(mappings.iter().all(|mapping| **mapping == bytes[64..]));
        assert!(LeasedMapping::new(File::open(&path).unwrap(), 64, bytes.len() - 64).is_err());
    }
}
