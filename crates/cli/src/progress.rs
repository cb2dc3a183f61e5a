//! The progress bar on standard error.

use std::{
    io::{self, IsTerminal},
    sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use tileslide::{Monitor, Progress};

use crate::{signals, terminal};

/// The delay before the bar appears.
const DISPLAY_DELAY: Duration = Duration::from_millis(300);
/// While results come at least this often, the bar shows the batch and not its current search.
const MAX_BATCH_INTERVAL: Duration = Duration::from_millis(500);

static LOG_START_TIME: OnceLock<Instant> = OnceLock::new();
static DISPLAY: Mutex<Option<Display>> = Mutex::new(None);

/// Shows the solver's progress if standard error is a terminal, and cancels the search on a signal.
pub struct ProgressReporter;

struct Display {
    start_time: Instant,
    bar: Option<ProgressBar>,
    last_batch_time: Option<Instant>,
    iteration: Option<IterationStart>,
    /// The finished fraction and the remaining time of the current proof, at its last report.
    proof: Option<(f64, Duration)>,
}

/// The state at the start of the current IDA* iteration.
#[derive(Clone, Copy)]
struct IterationStart {
    f_bound: usize,
    time: Instant,
    node_count: u64,
}

fn lock_display() -> MutexGuard<'static, Option<Display>> {
    DISPLAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Without a terminal, prints each iteration of a proof and, at intervals, its estimated time.
pub fn enable_iteration_log() {
    LOG_START_TIME.get_or_init(Instant::now);
}

fn log_progress(progress: Progress, elapsed: Duration) {
    const ESTIMATE_INTERVAL: Duration = Duration::from_secs(60);
    static LAST_ESTIMATE: Mutex<Option<Duration>> = Mutex::new(None);
    let mut last_estimate = LAST_ESTIMATE.lock().unwrap_or_else(PoisonError::into_inner);
    let message = match progress {
        Progress::Iteration { f_bound, lower_bound, best, nodes } => {
            *last_estimate = None;
            format!("iteration {f_bound} ended: {}, {nodes} nodes", format_bounds(lower_bound, best))
        }
        Progress::Proving { lower_bound, best, done, remaining_time, .. }
            if last_estimate.is_none_or(|time| elapsed > time + ESTIMATE_INTERVAL) =>
        {
            *last_estimate = Some(elapsed);
            let bounds = format_bounds(lower_bound, Some(best));
            format!("proof {:.0}% done: {bounds}, about {:.0} s left", 100.0 * done, remaining_time.as_secs_f64())
        }
        _ => return,
    };
    terminal::print_message(format_args!("{:.1} s: {message}", elapsed.as_secs_f64()));
}

fn format_bounds(lower_bound: usize, best: Option<usize>) -> String {
    format!("at least {lower_bound} moves{}", best.map(|best| format!(", best {best}")).unwrap_or_default())
}

/// Erases the bar, and restarts its delay.
pub fn reset_display() {
    lock_display().take();
}

/// Erases the bar until the next report. A batch's bar stays unless standard output is a terminal too.
pub fn hide_for_output() {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    let mut display = lock_display();
    match &mut *display {
        Some(display) if display.is_quick_batch(Instant::now()) => _ = display.bar.take_if(|_| *IS_TERMINAL),
        _ => *display = None,
    }
}

impl Monitor for ProgressReporter {
    fn progress(&self, progress: Progress) {
        static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
        if *IS_TERMINAL {
            let (mut display, now) = (lock_display(), Instant::now());
            let initial = Display { start_time: now, bar: None, last_batch_time: None, iteration: None, proof: None };
            display.get_or_insert(initial).update(progress, now);
        } else if let Some(start_time) = LOG_START_TIME.get() {
            log_progress(progress, start_time.elapsed());
        }
    }

    fn cancelled(&self) -> bool {
        signals::is_signal_received()
    }
}

impl Display {
    fn is_quick_batch(&self, now: Instant) -> bool {
        self.last_batch_time.is_some_and(|time| now - time < MAX_BATCH_INTERVAL)
    }

    fn update(&mut self, progress: Progress, now: Instant) {
        let (done, message) = match progress {
            Progress::Batch { puzzle_count, done } => {
                (self.last_batch_time, self.iteration, self.proof) = (Some(now), None, None);
                let percentage = done.map(|done| format!(", {:.0}%", 100.0 * done)).unwrap_or_default();
                (done.unwrap_or(0.0), format!("{} answered{percentage}", HumanCount(puzzle_count)))
            }
            _ if self.is_quick_batch(now) => return,
            Progress::Building { done } => {
                self.iteration = None;
                (done, "building a pattern database".into())
            }
            Progress::Searching { lower_bound, best, .. } if self.proof.is_some() => {
                (0.0, format_bounds(lower_bound, best))
            }
            Progress::Searching { lower_bound, best, nodes, done } => {
                (done, format_bounds(lower_bound, best) + &self.format_speed(lower_bound, nodes, done, now))
            }
            Progress::Proving { lower_bound, best, done, remaining_time, .. } => {
                self.proof = Some((done, remaining_time));
                (done, format_bounds(lower_bound, Some(best)))
            }
            _ => return,
        };
        // The steps of a proof do not move its bar.
        let (done, message) = match self.proof {
            Some((done, time)) => (done, format!("{message}, about {} left", HumanDuration(time))),
            None => (done, message),
        };
        if now - self.start_time > DISPLAY_DELAY {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:16} {wide_msg}").expect("the template is valid");
                ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear)
            });
            bar.set_message(message);
            bar.set_position((1000.0 * done) as u64);
        }
    }

    /// The speed and remaining time of the current iteration, once it has run long enough to measure them.
    fn format_speed(&mut self, f_bound: usize, node_count: u64, done: f64, now: Instant) -> String {
        self.iteration.take_if(|start| start.f_bound != f_bound || node_count < start.node_count || done == 0.0);
        let start = *self.iteration.get_or_insert(IterationStart { f_bound, time: now, node_count });
        if now - start.time <= DISPLAY_DELAY {
            return String::new();
        }
        let seconds = (now - start.time).as_secs_f64();
        let nodes_per_second = (node_count - start.node_count) as f64 / seconds;
        let remaining_time = Duration::try_from_secs_f64(seconds * (1.0 - done) / done);
        let remaining_time = remaining_time.map(|time| format!(", {:#} left in this iteration", HumanDuration(time)));
        format!(", {}k nodes/s{}", HumanCount((nodes_per_second / 1e3) as u64), remaining_time.unwrap_or_default())
    }
}
