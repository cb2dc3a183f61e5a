//! `tileslide tables`

use std::io::Write;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use clap::{Args, Subcommand};
use tileslide::{Cache, CachedTable, Size};

use crate::{
    Status,
    input::ReadSettings,
    options::{CacheOptions, MetricOption, ResourceOptions, read_goal},
    terminal::Stdout,
};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: TablesCommand,
}

#[derive(Subcommand)]
enum TablesCommand {
    /// List the cached pattern databases
    List(CacheOptions),
    /// Build every tier of pattern databases for a size now, instead of on demand
    Build {
        /// Board size of 11 to 25 cells, or to 16 in mtm, width first
        #[arg(value_name = "WxH")]
        size: Size,
        /// Goal state: last, first, snail, a board or a file
        #[arg(long, short, default_value = "last")]
        goal: String,
        #[command(flatten)]
        metric: MetricOption,
        #[command(flatten)]
        resources: ResourceOptions,
    },
    /// Delete the cached pattern databases; other files are kept
    Clear(CacheOptions),
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    match &arguments.command {
        TablesCommand::List(options) => print_tables(&require_cache(options)?)?,
        TablesCommand::Build { size, goal, metric, resources } => {
            let cache = require_cache(&resources.cache)?;
            let goal = read_goal(goal.as_ref(), ReadSettings { size: Some(*size), ..Default::default() })?;
            resources
                .create_solver(metric)?
                .prepare(&goal.board(*size)?)
                .with_context(|| format!("cannot build the {size} tables"))?;
            print_tables(&cache)?;
        }
        TablesCommand::Clear(options) => {
            let cache = require_cache(options)?;
            let removed_tables =
                cache.clear().with_context(|| format!("cannot clear {}", cache.directory().display()))?;
            writeln!(Stdout, "removed {} from {}", format_total(&removed_tables), cache.directory().display())?;
        }
    }
    Ok(Status::Success)
}

fn require_cache(options: &CacheOptions) -> Result<Cache> {
    options.to_cache().context("no cache directory: set --cache-dir or TILESLIDE_CACHE_DIR")
}

fn print_tables(cache: &Cache) -> Result<()> {
    let tables = cache.list().with_context(|| format!("cannot read {}", cache.directory().display()))?;
    for table in &tables {
        let name = table.path.file_name().unwrap_or_default().display();
        writeln!(Stdout, "{:>10}  {name}", ByteSize(table.bytes).display().si().to_string())?;
    }
    Ok(writeln!(Stdout, "{} in {}", format_total(&tables), cache.directory().display())?)
}

fn format_total(tables: &[CachedTable]) -> String {
    let bytes = ByteSize(tables.iter().map(|table| table.bytes).sum()).display().si();
    format!("{} table{} ({bytes})", tables.len(), if tables.len() == 1 { "" } else { "s" })
}
