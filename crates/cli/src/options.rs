//! Options that several commands share.

use std::{
    ffi::{OsStr, OsString},
    num::NonZero,
    path::PathBuf,
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use strum::VariantNames;
use tileslide::{Board, Cache, Goal, Metric, OnlineJudge, Reader, Size, Solver, SolverOptions};

use crate::{
    input::{Input, ReadSettings},
    progress::ProgressReporter,
};

/// Parses one of the library's enums by name, with the names in `--help` and in completions.
pub fn parse_enum<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

/// Reads `--goal`: a name, a board or a file.
pub fn read_goal(argument: &OsStr, settings: ReadSettings) -> Result<Goal> {
    let text = argument.to_string_lossy();
    if let Some(goal) = Goal::from_name(&text) {
        return Ok(goal);
    }
    let settings = ReadSettings { allows_labels: true, ..settings };
    let input = Input::from_single_source(&[argument.into()], settings)?;
    if let Input::File(path) = &input {
        ensure!(
            path.exists(),
            "--goal: expected last, first, snail, rows, fringe, a board or a file, found `{}`",
            text.escape_debug()
        );
    }
    input.read_with(settings, Reader::read_goal).map(Goal::Board).context("--goal")
}

// The option groups have no doc comments, because clap would use them as the command's help text.
#[derive(Args)]
pub struct PuzzleOptions {
    /// Goal state: last, first, snail, rows, fringe, a board or a file. A board may have letters, repeats and ? for any
    /// tile: "1 2 3/8 0 4/7 6 5", "N O O N/? ? ? ?" [default: last]
    #[arg(long, short, allow_hyphen_values = true)]
    pub goal: Option<OsString>,
    /// Board size, width first; required for a non-square board without row separators
    #[arg(long, short, value_name = "WxH")]
    size: Option<Size>,
}

impl PuzzleOptions {
    fn read_goal(&self, blank: Option<&str>) -> Result<Goal> {
        let settings = ReadSettings { size: self.size, blank, ..Default::default() };
        self.goal.as_ref().map_or(Ok(Goal::Last), |argument| read_goal(argument, settings))
    }

    /// The goal for commands that read no board. Its size comes from `--size` or `--goal`, and defaults to 3x3.
    pub fn goal_board(&self) -> Result<Board> {
        Ok(self.read_goal(None)?.board_or_default(self.size)?)
    }
}

#[derive(Args)]
pub struct ReadOptions {
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
    /// Token that denotes the blank in ambiguous input; the tiles may then be numbered from 0
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    blank: Option<String>,
}

impl ReadOptions {
    /// Returns the default goal and the reader settings.
    pub fn resolve(&self, is_paired: bool, judge: Option<OnlineJudge>) -> Result<(Goal, ReadSettings<'_>)> {
        let blank = self.blank.as_deref();
        let goal = self.puzzle.read_goal(blank)?;
        let (size, has_goal_option) = (self.puzzle.size.or(goal.size()), self.puzzle.goal.is_some());
        let allows_labels = matches!(&goal, Goal::Board(goal) if goal.has_labels());
        Ok((goal, ReadSettings { size, blank, is_paired, has_goal_option, allows_labels, judge }))
    }
}

#[derive(Args)]
pub struct MetricOption {
    /// What counts as one move: sliding one tile (stm), or pushing any number in a row or column (mtm)
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Metric>())]
    pub metric: Metric,
}

#[derive(Args)]
pub struct PairsOption {
    /// Read the boards as start, goal, start, goal
    #[arg(long, conflicts_with = "goal")]
    pub pairs: bool,
}

#[derive(Args)]
pub struct JudgeOption {
    /// Use the input and output formats of this online judge
    #[arg(long, value_parser = parse_enum::<OnlineJudge>(), conflicts_with_all = ["goal", "size", "pairs"])]
    pub judge: Option<OnlineJudge>,
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceOptions {
    /// Maximum number of threads [default: one per core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<u16>>,
    /// Memory limit for tables and searches, such as 500MB or 2GiB [default: half of the free memory]
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<ByteSize>,
    #[command(flatten)]
    pub cache: CacheOptions,
}

impl ResourceOptions {
    pub fn to_options(&self, metric: &MetricOption) -> SolverOptions {
        SolverOptions {
            metric: metric.metric,
            threads: self.threads.map(|count| count.get().into()),
            max_memory: self.max_memory.map(|bytes| bytes.as_u64()),
            cache: self.cache.to_cache(),
            ..SolverOptions::default()
        }
    }

    pub fn create_solver(&self, metric: &MetricOption) -> Result<Solver> {
        create_solver(self.to_options(metric))
    }
}

pub fn create_solver(options: SolverOptions) -> Result<Solver> {
    Ok(Solver::new().monitor(Arc::new(ProgressReporter)).with_options(options)?)
}

#[derive(Args)]
pub struct CacheOptions {
    /// Pattern database cache [default: $TILESLIDE_CACHE_DIR, or tileslide in the user's cache directory]
    #[arg(long, value_name = "DIRECTORY")]
    cache_dir: Option<PathBuf>,
}

impl CacheOptions {
    pub fn to_cache(&self) -> Option<Cache> {
        self.cache_dir.as_ref().map(Cache::new).or_else(Cache::for_user).map(Cache::enable_mapping)
    }
}

/// Clap adds the rejected value to the error message.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 10 or 0.5")
}
