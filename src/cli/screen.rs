//! `screen`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Output;
use super::files::{read_model, read_table, write};
use super::output::aligned;
use crate::dialogue::wording::{predictions_beside, reason_for};
use crate::documents::sources::extension;
use crate::documents::spreadsheet;
use crate::screening::{self, Kind, LeftOut, Metrics, Options, Prediction};
use crate::settings::Settings;
use crate::text::Language;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Compare the models on a table of past decisions, and keep the best
    #[command(
        after_help = "Example:\n  shortlister screen train past.csv --label hired --positive yes --out model.json --report report.html"
    )]
    Train(Train),
    /// Test every model on other tables with known outcomes
    #[command(after_help = "Example:\n  shortlister screen evaluate model.json 2025.csv 2026.csv")]
    Evaluate {
        model: PathBuf,
        #[arg(required = true)]
        tables: Vec<PathBuf>,
    },
    /// Give each row a probability, and the attributes that moved it most
    #[command(after_help = "Example:\n  shortlister screen predict model.json intake.xlsx --out screened.xlsx")]
    Predict {
        model: PathBuf,
        table: PathBuf,
        /// Also write the table with its predictions, as CSV or XLSX
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub(super) struct Train {
    /// Past applicants, one a row, as CSV or XLSX
    table: PathBuf,
    /// The column with the outcome
    #[arg(long, value_name = "COLUMN")]
    label: String,
    /// The outcome that means selected
    #[arg(long, value_name = "VALUE")]
    positive: String,
    /// Where to write the model
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Also write an HTML report with plots
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Keep this model rather than the best
    #[arg(long)]
    model: Option<Kind>,
    /// Use a column that looks like an identifier or a give-away. A protected one cannot be kept
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// Leave a column out
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// The same seed gives the same model
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn comparison_json(comparison: &[(Kind, Metrics)]) -> Value {
    comparison.iter().map(|(kind, metrics)| json!({"model": kind, "accuracy": metrics.accuracy, "auc": metrics.auc, "brier": metrics.brier, "confusion": metrics.confusion})).collect()
}

pub(super) fn run(command: Command, settings: &Settings, output: &mut Output) -> Result<()> {
    match command {
        Command::Train(arguments) => train(arguments, settings, output),
        Command::Evaluate { model, tables } => {
            let model = read_model(&model)?;
            tables.iter().try_for_each(|path| {
                let comparison = model.evaluate(&read_table(path, &model.inputs(), settings)?).with_context(|| path.display().to_string())?;
                let line = json!({"path": path, "model": model.kind, "accuracy": comparison[model.kind as usize].1.accuracy, "models": comparison_json(&comparison)});
                output.print(&line, || format!("{}\n{}", path.display(), aligned(&Metrics::table(&comparison))))
            })
        }
        Command::Predict { model: model_path, table: path, out } => {
            let model = read_model(&model_path)?;
            let table = read_table(&path, &model.inputs(), settings)?;
            let predictions = model.predict(&table).with_context(|| path.display().to_string())?;
            if !model.beats_baseline {
                eprintln!("This model does not beat the majority baseline, so it recommends nobody.");
            }
            if let Some(out) = out {
                let rows = predictions_beside(&table, &predictions, Language::En);
                write(
                    &out,
                    &spreadsheet::write(&rows, extension(&out.to_string_lossy()) != "xlsx")?,
                    &[&path, &model_path],
                )?;
            }
            if predictions.iter().any(|prediction| prediction.error.is_some()) {
                output.fail();
            }
            predictions.iter().try_for_each(|prediction| {
                let line = Line { prediction, reason: reason_for(prediction, Language::En) };
                output.print(&line, || describe(&line))
            })
        }
    }
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    prediction: &'a Prediction,
    reason: String,
}

fn describe(Line { prediction, reason }: &Line<'_>) -> String {
    let advice = prediction.recommended.map_or("", |is_first| if is_first { "Read first. " } else { "Read later. " });
    let missing = if prediction.missing.is_empty() {
        String::new()
    } else {
        format!(" Missing: {}.", prediction.missing.join(", "))
    };
    prediction.error.as_ref().map_or_else(
        || format!("Line {}: {advice}{reason}{missing}", prediction.line),
        |error| format!("Failed: {error}."),
    )
}

fn train(arguments: Train, settings: &Settings, output: &Output) -> Result<()> {
    let Train { table: path, label, positive, out, report, model: kind, keep, ignore, seed } = arguments;
    let table = read_table(&path, &[&label], settings)?;
    let progress = crate::progress::spinner("Training");
    let training = screening::train(&table, &Options { label, positive, kind, seed, keep, ignore })
        .with_context(|| path.display().to_string())?;
    drop(progress);
    let model = &training.model;
    write(&out, &serde_json::to_vec(model)?, &[&path])?;
    report.map_or(Ok(()), |report| write(&report, training.report()?.as_bytes(), &[&path, &out]))?;
    let line = json!({
        "model": model.kind, "beats_baseline": model.beats_baseline, "rows": model.rows, "rows_without_outcome": model.rows_without_outcome,
        "inputs": model.inputs(), "left_out": model.left_out, "models": comparison_json(&model.comparison),
    });
    output.print(&line, || {
        let left_out: String = model.left_out.iter().map(|column: &LeftOut| format!("Left out: {column}\n")).collect();
        let verdict = if model.beats_baseline {
            ""
        } else {
            " It does not beat the majority baseline, so it will recommend nobody."
        };
        let unlabelled = if model.rows_without_outcome > 0 {
            format!(", and {} without an outcome", model.rows_without_outcome)
        } else {
            String::new()
        };
        format!(
            "Rows: {}{unlabelled}\nInputs: {}\n{left_out}\n{}\nKept {} in {}.{verdict}",
            model.rows,
            model.inputs().join(", "),
            aligned(&Metrics::table(&model.comparison)),
            model.kind.name(),
            out.display()
        )
    })
}
