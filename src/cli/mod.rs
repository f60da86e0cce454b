//! The command line: arguments, settings, and what each command prints.

mod audit;
mod chat;
mod doctor;
mod eval;
mod files;
mod import;
mod model;
mod ontology;
mod operate;
mod output;
mod person_export;
mod pool;
mod rank;
mod reading;
mod screen;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::output::Output;
use crate::documents::worker;
use crate::settings::Settings;
use crate::workspace::Workspace;
use crate::workspace::faults::describe;

/// Ranks your own resumes against a job offer, and explains every point.
#[derive(Parser)]
#[command(
    name = "shortlister",
    version,
    after_help = "Examples:\n  shortlister chat --demo\n  shortlister import resumes/\n  shortlister chat"
)]
struct Arguments {
    /// Print one JSON object a line, and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// The settings file [default: shortlister/shortlister.toml in the user's configuration folder]
    #[arg(long, global = true, env = "SHORTLISTER_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Hold the conversation in the terminal
    #[command(
        after_help = "Examples:\n  shortlister chat --demo\n  echo '{\"thread\": \"a\", \"text\": \"find SQL\"}' | shortlister chat --json"
    )]
    Chat(chat::Arguments),
    /// Hold the conversation on Slack and Matrix
    #[command(after_help = "Example:\n  shortlister serve --config shortlister.toml")]
    Serve,
    /// Take resumes into the pool, from files, folders, zips and tables
    #[command(
        after_help = "Examples:\n  shortlister import resumes/ intake.zip\n  shortlister import export.xlsx --column \"skills=Tags\""
    )]
    Import(import::Arguments),
    /// Show what would be read from resumes, and store nothing
    #[command(after_help = "Example:\n  shortlister extract resume.pdf")]
    Extract {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Rank the pool against job offers
    #[command(
        after_help = "Examples:\n  shortlister rank offer.pdf --explain\n  shortlister rank offers.jsonl --top all --json"
    )]
    Rank(rank::Arguments),
    /// Link labels, one a line on standard input, to the ontology's skills
    #[command(after_help = "Example:\n  echo 'server-side development' | shortlister link")]
    Link,
    /// Look at, check and extend the ontology
    #[command(subcommand, after_help = "Example:\n  shortlister ontology show Django")]
    Ontology(ontology::Command),
    /// Look at, correct and erase the people in the pool
    #[command(subcommand, after_help = "Example:\n  shortlister pool show ada@example.org")]
    Pool(pool::Command),
    /// Screen a large intake from past decisions
    #[command(
        subcommand,
        after_help = "Example:\n  shortlister screen train past.csv --label hired --positive yes --out model.json"
    )]
    Screen(screen::Command),
    /// Report selection rates and impact ratios by group
    #[command(
        after_help = "Examples:\n  shortlister audit demographics.csv\n  shortlister audit demographics.csv --model model.json --table intake.csv"
    )]
    Audit(audit::Arguments),
    /// Measure the ranking on a set of careers, beside the paper's method and baselines
    #[command(after_help = "Example:\n  shortlister eval careers.jsonl --report evaluation.html")]
    Eval(eval::Arguments),
    /// Print the decision log: who asked what and when, and who was listed
    #[command(after_help = "Example:\n  shortlister log --since 2027-01-01 --json")]
    Log {
        #[arg(long, value_name = "DATE", value_parser = operate::day)]
        since: Option<jiff::civil::Date>,
    },
    /// Write the pool, the ontology and the sessions to one file, also while the bot runs
    #[command(after_help = "Example:\n  shortlister backup monday.zip")]
    Backup { file: PathBuf },
    /// Fill the data folder from a backup
    #[command(after_help = "Example:\n  shortlister restore monday.zip --replace")]
    Restore {
        file: PathBuf,
        /// Discard the pool that is there
        #[arg(long)]
        replace: bool,
    },
    /// Check the settings, tokens, scopes and stores, and say how to mend each fault
    #[command(after_help = "Example:\n  shortlister doctor")]
    Doctor,
    /// Train the models that are compiled in
    #[command(subcommand, after_help = "Example:\n  shortlister model train --hold-out")]
    Model(model::Command),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  shortlister completions bash > ~/.local/share/bash-completion/completions/shortlister"
    )]
    Completions { shell: clap_complete::Shell },
    #[command(name = worker::SUBCOMMAND, hide = true)]
    ReadFiles(worker::Limits),
}

/// A wrong argument or setting, as opposed to a bad input.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct Usage(anyhow::Error);

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // Whatever this program writes is personal data, so it is private to its owner.
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    let mut output = Output::new(arguments.json);
    match run(arguments, &mut output) {
        Ok(()) => ExitCode::from(u8::from(output.has_failures())),
        // The reader has what it wanted, as with `| head`.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("shortlister: {}", crate::text::printable(&describe(&error)));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn run(arguments: Arguments, output: &mut Output) -> Result<()> {
    let environment =
        || std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let settings = || anyhow::Ok(Settings::load(arguments.config.as_deref(), environment()).map_err(Usage)?);
    let workspace = || Workspace::open(&settings()?);
    match arguments.command {
        Command::Chat(arguments) => chat::run(arguments, settings()?, output),
        Command::Serve => chat::serve(&settings()?, output),
        Command::Import(arguments) => import::run(arguments, &workspace()?, output),
        Command::Extract { files } => import::extract(&files, &workspace()?, output),
        Command::Rank(arguments) => rank::run(arguments, &workspace()?, output),
        Command::Link => ontology::link(&workspace()?, output),
        Command::Ontology(command) => ontology::run(command, &workspace()?, output),
        Command::Pool(command) => pool::run(command, &workspace()?, output),
        Command::Screen(command) => screen::run(command, &settings()?, output),
        Command::Audit(arguments) => audit::run(arguments, &settings()?, output),
        Command::Eval(arguments) => eval::run(arguments, output),
        Command::Log { since } => operate::log(since, &workspace()?, output),
        Command::Backup { file } => operate::backup(&file, &workspace()?, output),
        Command::Restore { file, replace } => operate::restore(&file, replace, &settings()?, output),
        Command::Doctor => doctor::run(settings(), output),
        Command::Model(command) => model::run(command, &settings()?, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shortlister", &mut script);
            let script = String::from_utf8(script)?;
            output.print(&serde_json::json!({"script": script}), || script.clone())
        }
        Command::ReadFiles(limits) => worker::serve(limits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_an_example() {
        fn visit(command: &clap::Command) {
            assert!(
                command.get_after_help().is_some_and(|help| help.to_string().contains("shortlister ")),
                "{}",
                command.get_name()
            );
            command.get_subcommands().filter(|command| !command.is_hide_set()).for_each(visit);
        }
        Arguments::command().debug_assert();
        visit(&Arguments::command());
    }
}
