//! `tileslide man`

use std::io::Write;

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use crate::{Status, terminal::Stdout};

/// Prints one page for all the commands, so that there is one file to install.
pub fn run(command: Command) -> Result<Status> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (page, mut output) = (Man::new(command.clone()), Vec::new());
    page.render_title(&mut output)?;
    page.render_name_section(&mut output)?;
    page.render_synopsis_section(&mut output)?;
    page.render_description_section(&mut output)?;
    render_subcommands(&command, &mut output)?;
    writeln!(
        output,
        ".SH EXIT STATUS\n0 on success; 1 if an answer is wrong or a search exceeded a limit; 2 on invalid input."
    )?;
    Stdout.write_all(&output)?;
    Ok(Status::Success)
}

fn render_subcommands(command: &Command, output: &mut Vec<u8>) -> Result<()> {
    for subcommand in command.get_subcommands() {
        let (page, mut sections) = (Man::new(subcommand.clone()), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(output, ".SH {}", subcommand.get_bin_name().unwrap_or_default().to_uppercase())?;
        output.extend(String::from_utf8(sections)?.replace(".SH ", ".SS ").bytes());
        render_subcommands(subcommand, output)?;
    }
    Ok(())
}
