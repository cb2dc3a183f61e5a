//! `tileslide generate`

use std::{
    hash::{BuildHasher, RandomState},
    io::Write,
};

use anyhow::{Result, ensure};
use clap::Args;
use tileslide::{Board, Distribution, OnlineJudge, Scrambler, SolverOptions};

use crate::{
    Status,
    options::{JudgeOption, MetricOption, PuzzleOptions, ResourceOptions, create_solver},
    terminal::Stdout,
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleOptions,
    /// Number of boards or pairs
    #[arg(long, short, default_value_t = 1, value_name = "N")]
    count: u64,
    /// Random seed; the output is reproducible across platforms and releases [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Generate only boards whose optimal solution has this length
    #[arg(long, short, value_name = "MOVES")]
    distance: Option<usize>,
    /// Sample all permutations, half of which are unsolvable
    #[arg(long)]
    any: bool,
    /// Follow each board with its goal, which is random unless --goal is given
    #[arg(long)]
    pairs: bool,
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    judge: JudgeOption,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    const BUFFER_BYTES: usize = 64 << 10;
    let (judge, mut distribution) = (arguments.judge.judge, Distribution::new(arguments.distance, arguments.any)?);
    let goal = match judge {
        Some(judge) => {
            distribution = distribution.restrict_to_judge(judge, arguments.count)?;
            Board::solved(judge.size())
        }
        None => arguments.puzzle.goal_board()?,
    };
    let is_paired = arguments.pairs || judge.is_some_and(OnlineJudge::has_pairs);
    let has_random_goals = is_paired && arguments.puzzle.goal.is_none();
    ensure!(
        !is_paired || goal.is_numbered() || goal.has_labels(),
        "--pairs: the goals rows and fringe cannot be written as boards; pass one such as \"A A/B _\""
    );
    let flush_threshold = if distribution.needs_search(goal.size()) { 0 } else { BUFFER_BYTES };
    let mut scrambler = Scrambler::new(goal, arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let options = judge
        .into_iter()
        .try_fold(arguments.resources.to_options(&arguments.metric), SolverOptions::restrict_to_judge)?;
    let (solver, mut buffer) = (create_solver(options)?, Vec::new());
    let write_board = |board: &Board, buffer: &mut Vec<u8>| match judge {
        Some(judge) => judge.write_board(board, buffer),
        None => {
            board.write_line(buffer);
            buffer.push(b'\n');
        }
    };
    if let Some(judge) = judge {
        judge.write_header(arguments.count, &mut buffer);
    }
    for _ in 0..arguments.count {
        if has_random_goals {
            scrambler.randomize_goal();
        }
        scrambler.sample(distribution, &solver, |board| write_board(board, &mut buffer))?;
        if is_paired {
            write_board(scrambler.goal(), &mut buffer);
        }
        if buffer.len() > flush_threshold {
            Stdout.write_all(&buffer)?;
            buffer.clear();
        }
    }
    Stdout.write_all(&buffer)?;
    Ok(Status::Success)
}
