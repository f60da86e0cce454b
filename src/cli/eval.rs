//! `eval`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Output;
use super::files::write;
use crate::documents::sources::Source;
use crate::documents::table::MAX_TABLE_BYTES;
use crate::evaluation::{Career, FineTuning, evaluate};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// JSON Lines of {"latest": {"title", "text"}, "earlier": [jobs]}
    careers: PathBuf,
    /// Write an HTML report with plots
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Also fine-tune the BERT baseline, for this many batches. It needs the bert feature
    #[arg(long, value_name = "STEPS")]
    bert_steps: Option<usize>,
    /// A model's name on Hugging Face, or a folder
    #[arg(long, default_value = crate::skills::model::DEFAULT_BERT)]
    bert: String,
}

pub(super) fn run(arguments: Arguments, output: &Output) -> Result<()> {
    let careers = Career::read_all(&Source::read_path(&arguments.careers, MAX_TABLE_BYTES)?)
        .with_context(|| arguments.careers.display().to_string())?;
    let deep = arguments.bert_steps.map(|steps| FineTuning { model: arguments.bert, steps });
    let evaluation = evaluate(&careers, arguments.seed, deep.as_ref(), &crate::progress::steps("Evaluating"))?;
    if let Some(report) = &arguments.report {
        write(report, evaluation.report()?.as_bytes(), &[&arguments.careers])?;
    }
    output.print(&evaluation, || evaluation.tables().map(|table| super::output::aligned(&table)).join("\n"))
}
