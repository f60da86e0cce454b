//! `import` and `extract`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Output;
use crate::documents::MAX_DOCUMENT_BYTES;
use crate::documents::people_table::Meaning;
use crate::documents::sources::Source;
use crate::pool::{Person, VACANT};
use crate::workspace::Workspace;
use crate::workspace::import::Summary;

/// Of each kind of remark. Failures are all named.
const REMARKS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// What a table's column holds: id, name, first-name, last-name, email, phone, location, title, skills, text or field
    #[arg(long = "column", value_name = "MEANING=COLUMN", value_parser = column)]
    columns: Vec<(Meaning, String)>,
}

fn column(text: &str) -> Result<(Meaning, String), String> {
    let (meaning, name) = text.split_once('=').ok_or("write it as MEANING=COLUMN, such as skills=Tags")?;
    Ok((Meaning::from_str(meaning.trim(), true)?, name.trim().to_owned()))
}

pub(super) fn run(arguments: Arguments, workspace: &Workspace, output: &mut Output) -> Result<()> {
    super::pool::apply_retention(workspace)?;
    let summary = workspace.import(&arguments.paths, &arguments.columns, &crate::progress::bytes("Importing"))?;
    if !summary.failed.is_empty() {
        output.fail();
    }
    output.print(&summary, || describe(&summary))
}

fn describe(summary: &Summary) -> String {
    let Summary { added, updated, unchanged, people, .. } = summary;
    let mut text = format!(
        "Added {added}, updated {updated}, unchanged {unchanged}, merged {}, failed {}. People in the pool: {people}.\n",
        summary.merged.len(),
        summary.failed.len()
    );
    if summary.expired > 0 {
        _ = writeln!(
            text,
            "Left out, since their retention period is over and they have not changed: {}.",
            summary.expired
        );
    }
    let remarks: [Vec<String>; 4] = [
        summary
            .merged
            .iter()
            .map(|merged| format!("Merged: {} is the same person as {}.", merged.location, merged.id))
            .collect(),
        summary
            .qualified
            .iter()
            .map(|renamed| format!("Renamed: {} is {}, since its id is someone else's.", renamed.location, renamed.id))
            .collect(),
        summary
            .with_hidden_text
            .iter()
            .map(|location| format!("Hidden text: {location} has some, which is not scored."))
            .collect(),
        summary.skipped.iter().map(|path| format!("Skipped: {path} is not of a type that can be read.")).collect(),
    ];
    for lines in remarks {
        lines.iter().take(REMARKS_SHOWN).for_each(|line| _ = writeln!(text, "{line}"));
        if lines.len() > REMARKS_SHOWN {
            _ = writeln!(text, "And {} more, which --json lists.", lines.len() - REMARKS_SHOWN);
        }
    }
    summary.failed.iter().for_each(|failure| _ = writeln!(text, "Failed: {}: {}.", failure.location, failure.error));
    text
}

pub(super) fn extract(files: &[PathBuf], workspace: &Workspace, output: &mut Output) -> Result<()> {
    let vocabulary = workspace.vocabulary()?;
    let read = |path: &Path| -> Result<(Value, String)> {
        let bytes = Source::read_path(path, MAX_DOCUMENT_BYTES)
            .map_err(|error| anyhow::anyhow!(error.root_cause().to_string()))?;
        let record = workspace.read_resume(&path.to_string_lossy(), bytes, &vocabulary)?;
        let person = Person::new(VACANT, record.id, record.resume);
        let reading = super::reading::Reading::of(&person, &vocabulary);
        Ok((json!(reading), reading.describe()))
    };
    for some in files.chunks(64) {
        for (path, reading) in some.iter().zip(some.par_iter().map(|path| read(path)).collect::<Vec<_>>()) {
            let (mut line, text) = reading.unwrap_or_else(|error| {
                output.fail();
                (json!({"error": format!("{error:#}")}), format!("Failed: {error:#}."))
            });
            line["path"] = json!(path.to_string_lossy());
            output.print(&line, || format!("{}\n{text}\n ", path.display()))?;
        }
    }
    Ok(())
}
