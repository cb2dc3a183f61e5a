//! Pattern databases on disk. A file is used only if its header and checksum are correct; otherwise it is rebuilt.
//!
//! A file is a header, then the table. The header has the magic number, the format version, the key and a checksum of
//! the table. A later change to a file does not affect a table that was loaded from it.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use twox_hash::XxHash3_64;

use crate::{
    pdb::{FileKey, PdbBits},
    runtime::{self, HugePageBuffer, SearchLimits, StopReason, ThreadPool},
};

const MAGIC: &[u8; 16] = b"tileslide table\n";
/// Increment it whenever the numbering of entries changes.
const FORMAT_VERSION: u32 = 2;
const HEADER_BYTES: usize = 64;
/// The unit in which threads read and hash a table.
const CHUNK_BYTES: usize = 2 << 20;
const TABLE_SUFFIX: &str = ".tileslide-table";
const LOCK_FILE_NAME: &str = "build.tileslide-lock";
const PARTIAL_SUFFIX: &str = ".tileslide-partial";

/// A directory of cached pattern databases. They are not user data: any of them can be deleted at any time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    directory: Arc<Path>,
    maps_files: bool,
}

/// A file in a [`Cache`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CachedTable {
    /// Its path. The file name starts with the board's size.
    pub path: PathBuf,
    /// Its length.
    pub bytes: u64,
}

impl Cache {
    /// The cache in `directory`, which is created when the first table is saved.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into().into(), maps_files: false }
    }

    /// On Linux, maps files instead of copying them, which is faster and lets processes share the memory. It handles
    /// SIGIO to learn of writes to those files, so it is for programs that leave that signal alone and do not fork.
    pub fn enable_mapping(self) -> Self {
        Self { maps_files: true, ..self }
    }

    /// The cache that the command line uses: `TILESLIDE_CACHE_DIR` if that is set, else `tileslide` in the
    /// user's cache directory. `None` if the user has no home directory.
    #[cfg(not(target_family = "wasm"))]
    pub fn for_user() -> Option<Self> {
        use etcetera::BaseStrategy;
        let directory = std::env::var_os("TILESLIDE_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
        directory.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tileslide"))).map(Self::new)
    }

    /// The directory.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The cached tables, sorted by name.
    pub fn list(&self) -> io::Result<Vec<CachedTable>> {
        self.list_files(TABLE_SUFFIX)
    }

    /// Deletes the cached tables and no other file, and returns them.
    pub fn clear(&self) -> io::Result<Vec<CachedTable>> {
        let tables = self.list()?;
        tables.iter().chain(&self.list_files(PARTIAL_SUFFIX)?).try_for_each(|file| fs::remove_file(&file.path))?;
        Ok(tables)
    }

    fn list_files(&self, suffix: &str) -> io::Result<Vec<CachedTable>> {
        let entries = match fs::read_dir(&self.directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let describe_file = |entry: &fs::DirEntry| {
            Some(CachedTable { path: entry.path(), bytes: entry.metadata().ok().filter(fs::Metadata::is_file)?.len() })
        };
        let entries = entries.iter().filter(|entry| entry.file_name().to_string_lossy().ends_with(suffix));
        let mut files: Vec<_> = entries.filter_map(describe_file).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn get_path(&self, key: &FileKey) -> PathBuf {
        self.directory.join(format!("{}-{}-v{FORMAT_VERSION}{TABLE_SUFFIX}", key.size, key.name))
    }

    /// Whether there is a file for `key`, valid or not.
    pub(super) fn contains(&self, key: &FileKey) -> bool {
        self.get_path(key).is_file()
    }

    /// The `len` bytes for `key`: from its file, or else from `build`, whose result is then saved. It waits up to
    /// `lock_timeout` for another process that is building.
    pub(super) fn load_or_build(
        &self,
        key: &FileKey,
        len: usize,
        lock_timeout: Duration,
        limits: &SearchLimits,
        build: impl FnOnce() -> Result<PdbBits, StopReason>,
        on_save_error: &mut dyn FnMut(io::Error),
    ) -> Result<PdbBits, StopReason> {
        if let Ok(bits) = self.load(key, len, limits) {
            return Ok(bits);
        }
        let _lock_file = self.acquire_build_lock(lock_timeout, limits)?;
        match self.load(key, len, limits) {
            Ok(bits) => return Ok(bits),
            // After any other error, another process may still be able to use the file.
            Err(error) if matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
                let _ = fs::remove_file(self.get_path(key));
            }
            Err(_) => {}
        }
        let bits = build()?;
        self.save(key, &bits, limits).unwrap_or_else(on_save_error);
        Ok(bits)
    }

    fn load(&self, key: &FileKey, len: usize, limits: &SearchLimits) -> io::Result<PdbBits> {
        let path = self.get_path(key);
        let (mut file, mut header) = (File::open(&path)?, [0; HEADER_BYTES]);
        file.read_exact(&mut header)?;
        if file.metadata()?.len() != (HEADER_BYTES + len) as u64 {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let (bits, checksum) = match self.map_table(file, key, len) {
            Some(bits) => compute_checksum(bits.chunks(CHUNK_BYTES), limits, Ok).map(|checksum| (bits, checksum))?,
            None => read_table(&path, len, limits)?,
        };
        if header == encode_header(key, checksum) { Ok(bits) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    #[cfg(target_os = "linux")]
    fn map_table(&self, file: File, key: &FileKey, len: usize) -> Option<PdbBits> {
        /// The searches of larger boards are long, and gain more from huge pages than a copy costs.
        const MAX_MAPPED_CELLS: usize = 16;
        let file = (self.maps_files && key.size.cells() <= MAX_MAPPED_CELLS).then_some(file)?;
        Some(Box::new(crate::runtime::LeasedMapping::new(file, HEADER_BYTES, len).ok()?))
    }

    #[cfg(not(target_os = "linux"))]
    fn map_table(&self, _: File, _: &FileKey, _: usize) -> Option<PdbBits> {
        None
    }

    /// Writes a table under a temporary name and renames it, so that a reader sees all of it or none.
    fn save(&self, key: &FileKey, bits: &[u8], limits: &SearchLimits) -> io::Result<()> {
        // Writing past `ulimit -f` would end the process with SIGXFSZ.
        #[cfg(unix)]
        if rustix::process::getrlimit(rustix::process::Resource::Fsize)
            .current
            .is_some_and(|limit| limit < (HEADER_BYTES + bits.len()) as u64)
        {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::create_dir_all(&self.directory)?;
        // A writer locks its partial file, so an unlocked one was left by a killed process.
        for CachedTable { path, .. } in self.list_files(PARTIAL_SUFFIX)? {
            if File::open(&path).is_ok_and(|file| file.try_lock_shared().is_ok()) {
                let _ = fs::remove_file(path);
            }
        }
        // With the default permissions, other users of the directory can read it.
        let create_file = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().suffix(PARTIAL_SUFFIX).make_in(&self.directory, create_file)?;
        let _ = file.as_file().try_lock();
        // The table is saved even after the deadline, since it took far longer to build.
        let limits = &SearchLimits { deadline: None, monitor: None, ..*limits };
        let checksum = compute_checksum(bits.chunks(CHUNK_BYTES), limits, Ok)?;
        file.write_all(&encode_header(key, checksum))?;
        file.write_all(bits)?;
        // Over NFS, replacing a file would fail another machine's read of it.
        match file.persist_noclobber(self.get_path(key)) {
            Err(failure) if !self.contains(key) => Err(failure.error),
            _ => Ok(()),
        }
    }

    /// Returns the locked file, or `None` after `timeout` or if the directory cannot be locked.
    fn acquire_build_lock(&self, timeout: Duration, limits: &SearchLimits) -> Result<Option<File>, StopReason> {
        const RETRY_INTERVAL: Duration = Duration::from_millis(2);
        // Windows cannot lock a directory.
        let open_lock_file = |()| {
            if cfg!(windows) { File::create(self.directory.join(LOCK_FILE_NAME)) } else { File::open(&self.directory) }
        };
        let Ok(lock_file) = fs::create_dir_all(&self.directory).and_then(open_lock_file) else { return Ok(None) };
        // The build that called the monitor may be what holds the lock.
        let timeout = if runtime::is_in_callback() { Duration::ZERO } else { timeout };
        for _ in 0..=timeout.as_millis() / RETRY_INTERVAL.as_millis() {
            limits.check()?;
            match lock_file.try_lock() {
                Ok(()) => return Ok(Some(lock_file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_INTERVAL),
                Err(TryLockError::Error(_)) => break,
            }
        }
        Ok(None)
    }
}

/// A copy of the table in a file, and its checksum.
fn read_table(path: &Path, len: usize, limits: &SearchLimits) -> io::Result<(PdbBits, u64)> {
    let mut bits = HugePageBuffer::new(len).map_err(io::Error::other)?;
    let checksum = compute_checksum(bits.chunks_mut(CHUNK_BYTES).enumerate(), limits, |(index, chunk)| {
        // Each thread needs a file position of its own.
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((HEADER_BYTES + index * CHUNK_BYTES) as u64))?;
        file.read_exact(chunk).map(|()| &*chunk)
    })?;
    Ok((Box::new(bits), checksum))
}

fn encode_header(key: &FileKey, checksum: u64) -> [u8; HEADER_BYTES] {
    let mut header = [0; HEADER_BYTES];
    header[..16].copy_from_slice(MAGIC);
    header[16..20].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
    header[20..32].copy_from_slice(&key.header);
    header[32..40].copy_from_slice(&checksum.to_le_bytes());
    header
}

/// The XXH3 of the XXH3s of the chunks. Threads call `read_chunk`, and hash its result while it is in the CPU cache.
fn compute_checksum<'a, C>(
    chunks: impl ExactSizeIterator<Item = C> + Send,
    limits: &SearchLimits,
    read_chunk: impl Fn(C) -> io::Result<&'a [u8]> + Sync,
) -> io::Result<u64> {
    let mut hashes = vec![[0; 8]; chunks.len()];
    let thread_count = if hashes.len() > 1 { limits.thread_count().min(hashes.len()) } else { 1 };
    let mut jobs = chunks.zip(&mut hashes);
    ThreadPool::scope(thread_count, limits, |pool| {
        pool.try_for_each(&mut jobs, |(chunk, hash)| {
            limits.check().map_err(io::Error::other)?;
            read_chunk(chunk).map(|bytes| *hash = XxHash3_64::oneshot(bytes).to_le_bytes())
        })
    })?;
    Ok(XxHash3_64::oneshot(hashes.as_flattened()))
}
