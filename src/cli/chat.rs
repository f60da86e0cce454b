//! `chat` and `serve`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;

use super::{Output, Usage};
use crate::chat::terminal::Terminal;
use crate::engine::{Engine, Seat};
use crate::settings::Settings;
use crate::workspace::Workspace;

const DEMO_RESUMES: &[u8] = include_bytes!("../../examples/demo-resumes.jsonl");

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Use 100 fictional resumes, apart from your own pool. Nothing is kept afterwards
    #[arg(long)]
    demo: bool,
    /// The conversation to go on with
    #[arg(long, default_value = "main")]
    thread: String,
    /// Save exports and pictures here [default: exports in the data folder, and no pictures]
    #[arg(long, value_name = "FOLDER")]
    files: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, mut settings: Settings, output: &mut Output) -> Result<()> {
    let demo_folder = arguments.demo.then(tempfile::tempdir).transpose()?;
    if let Some(folder) = &demo_folder {
        settings.data = folder.path().to_owned();
    }
    let workspace = Arc::new(Workspace::open(&settings)?);
    if arguments.demo {
        workspace.import_files("demo", &[("demo.jsonl".into(), DEMO_RESUMES.into())], &ProgressBar::hidden())?;
    }
    super::pool::apply_retention(&workspace)?;
    let engine = Engine::open(workspace.clone(), Seat::Terminal)?;
    let terminal = Terminal { engine: &engine, files: arguments.files };
    if output.is_json {
        if !terminal.answer_json(std::io::stdin().lock(), &mut std::io::stdout().lock())? {
            output.fail();
        }
    } else {
        let ranker = workspace.ranker()?;
        let people = ranker.roster.len();
        std::thread::spawn(move || ranker.warm_up());
        let start = match people {
            _ if arguments.demo => format!("This is a demo on {people} fictional resumes. Try: find Angular, CMS, SQL"),
            0 => {
                "The pool is empty. Add resumes with \"shortlister import\", or try \"shortlister chat --demo\".".into()
            }
            _ => format!("People in the pool: {people}. Paste a job offer, or try: find Angular, SQL"),
        };
        terminal.converse(&arguments.thread, &format!("{start}\n\"help\" says more, and Ctrl-D leaves."))?;
    }
    engine.tidy_if_grown()
}

pub(super) fn serve(settings: &Settings, output: &Output) -> Result<()> {
    let platforms = [settings.uses_slack().map_err(Usage)?, settings.uses_matrix().map_err(Usage)?];
    if platforms == [false; 2] {
        return Err(Usage(anyhow!("neither Slack nor Matrix is set up: set SHORTLISTER_SLACK_BOT_TOKEN and SHORTLISTER_SLACK_APP_TOKEN, or SHORTLISTER_MATRIX_HOMESERVER, SHORTLISTER_MATRIX_USER and SHORTLISTER_MATRIX_PASSWORD")).into());
    }
    let built = [("slack", cfg!(feature = "slack")), ("matrix", cfg!(feature = "matrix"))];
    if let Some((_, (feature, _))) = platforms.iter().zip(built).find(|(is_set, (_, is_built))| **is_set && !is_built) {
        return Err(Usage(anyhow!("this build lacks the {feature} feature")).into());
    }
    start_logging(output.is_json);
    #[cfg(feature = "server")]
    crate::chat::server::serve(Engine::open(Arc::new(Workspace::open(settings)?), Seat::Server)?)?;
    Ok(())
}

/// Only this program's own events are logged: the libraries' may hold tokens and whole messages.
fn start_logging(is_json: bool) {
    use tracing_subscriber::prelude::*;
    let level = std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(tracing::Level::INFO);
    let own = tracing_subscriber::filter::Targets::new().with_target("shortlister", level);
    let lines = tracing_subscriber::fmt::layer().with_target(false);
    tracing_subscriber::registry()
        .with(if is_json { lines.json().boxed() } else { lines.with_writer(std::io::stderr).boxed() })
        .with(own)
        .init();
    // A panic's own message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!("a panic at {}", panic.location().map_or(String::new(), ToString::to_string))
    }));
}
