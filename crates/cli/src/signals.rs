//! SIGINT and SIGTERM cancel the search, and terminate the process once the best solution so far is written.

use std::{
    ffi::c_int,
    io::{self, IsTerminal, Read},
    sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst},
    time::Instant,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    low_level,
};

/// A second signal terminates the process immediately, except within this window: `timeout` sends its signal twice.
const DUPLICATE_WINDOW_MS: u64 = 1000;

/// The first signal, or 0, and its time since the handlers were installed.
static RECEIVED_SIGNAL: AtomicI32 = AtomicI32::new(0);
static RECEIVED_AT_MS: AtomicU64 = AtomicU64::new(u64::MAX);
/// While set, no output is pending, so a signal terminates the process immediately.
static IS_BLOCKED_ON_INPUT: AtomicBool = AtomicBool::new(false);
/// The starts and ends of writes to standard output, so it is odd during one.
static WRITE_EVENT_COUNT: AtomicU64 = AtomicU64::new(0);

#[allow(unsafe_code)]
pub fn install_handlers() {
    let start_time = Instant::now();
    for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        let handle_signal = move || {
            let now_ms = start_time.elapsed().as_millis() as u64;
            let first_ms = RECEIVED_AT_MS.fetch_min(now_ms, SeqCst).min(now_ms);
            let _ = RECEIVED_SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst);
            #[cfg(unix)]
            schedule_stall_check();
            if IS_BLOCKED_ON_INPUT.load(SeqCst) || now_ms - first_ms > DUPLICATE_WINDOW_MS {
                let _ = low_level::emulate_default_handler(signal);
            }
        };
        // SAFETY: the handler uses only atomics, the monotonic clock and the default action, which are
        // async-signal-safe. If registration fails, the signal still terminates the process.
        let _ = unsafe { low_level::register(signal, handle_signal) };
    }
    #[cfg(unix)]
    // SAFETY: the handler uses only atomics, `alarm` and the default action, which are async-signal-safe.
    let _ = unsafe { low_level::register(libc::SIGALRM, end_if_output_is_stalled) };
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn schedule_stall_check() {
    // SAFETY: `alarm` has no preconditions.
    unsafe { libc::alarm(1) };
}

/// After a signal, a reader that takes no output for a second must not keep the process alive.
#[cfg(unix)]
fn end_if_output_is_stalled() {
    static PREVIOUS_COUNT: AtomicU64 = AtomicU64::new(0);
    let count = WRITE_EVENT_COUNT.load(SeqCst);
    if !is_signal_received() {
        let _ = low_level::emulate_default_handler(libc::SIGALRM);
    } else if PREVIOUS_COUNT.swap(count, SeqCst) == count && count % 2 == 1 {
        raise_received_signal();
    }
    schedule_stall_check();
}

/// Runs a write to standard output.
pub fn track_write<T>(write: impl FnOnce() -> T) -> T {
    WRITE_EVENT_COUNT.fetch_add(1, SeqCst);
    let result = write();
    WRITE_EVENT_COUNT.fetch_add(1, SeqCst);
    result
}

/// Runs a call that may block on input. Every answer is written by then, so a signal may end the process.
pub fn wait_for_input<T>(call: impl FnOnce() -> T) -> T {
    IS_BLOCKED_ON_INPUT.store(true, SeqCst);
    raise_received_signal();
    let result = call();
    IS_BLOCKED_ON_INPUT.store(false, SeqCst);
    result
}

/// A shell starts its background jobs with SIGINT ignored.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

pub fn is_signal_received() -> bool {
    RECEIVED_SIGNAL.load(SeqCst) != 0
}

/// Re-raises the received signal, if any, so that the parent process sees it in the exit status.
pub fn raise_received_signal() {
    if is_signal_received() {
        let _ = low_level::emulate_default_handler(RECEIVED_SIGNAL.load(SeqCst));
    }
}

/// A pipe or terminal. A read blocks only when no output is pending, so a signal may then terminate the process.
pub struct InterruptibleSource<R> {
    pub source: R,
    pub is_idle: fn(&R) -> bool,
}

impl<R: Read + IsTerminal> Read for InterruptibleSource<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !(self.is_idle)(&self.source) {
            return self.source.read(buffer);
        }
        if self.source.is_terminal() {
            crate::progress::reset_display();
        }
        wait_for_input(|| self.source.read(buffer))
    }
}
