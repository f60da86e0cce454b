//! `audit`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Output;
use super::files::{read_model, read_table};
use super::output::aligned;
use crate::documents::table::{Table, column_key};
use crate::screening::audit::{GroupRate, rates};
use crate::settings::Settings;
use crate::workspace::Workspace;

const USUAL_IDS: [&str; 5] = ["id", "candidateid", "applicantid", "personid", "email"];
/// Below four fifths, a ratio is the usual sign of adverse impact.
const FOUR_FIFTHS: f64 = 0.8;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A table with each person's id and groups. It is read only here, and never stored
    demographics: PathBuf,
    /// Audit this screening model on --table, rather than the logged searches
    #[arg(long, requires = "table")]
    model: Option<PathBuf>,
    #[arg(long, requires = "model")]
    table: Option<PathBuf>,
    /// The column with the id [default: "id" or the like, else the first]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// A column to group by [default: those that hold a protected trait]
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// Count being shortlisted, rather than being listed
    #[arg(long, conflicts_with = "model")]
    shortlisted: bool,
    /// Only the searches from this day on
    #[arg(long, value_name = "DATE", value_parser = super::operate::day, conflicts_with = "model")]
    since: Option<jiff::civil::Date>,
}

pub(super) fn run(arguments: Arguments, settings: &Settings, output: &Output) -> Result<()> {
    let demographics = read_table(&arguments.demographics, &USUAL_IDS, settings)?;
    let named =
        |table: &Table, name: &str| table.find(name).context("name the id column that both tables have with --id");
    let id_column = arguments
        .id
        .as_ref()
        .map_or(Ok(demographics.column(&USUAL_IDS).unwrap_or(0)), |name| named(&demographics, name))?;
    let outcomes: Vec<(String, bool)> = match arguments.model.as_ref().zip(arguments.table.as_ref()) {
        Some((model, table)) => {
            let model = read_model(model)?;
            let table = read_table(table, &model.inputs(), settings)?;
            let (own_id, predictions) = (named(&table, &demographics.header[id_column])?, model.predict(&table)?);
            // A model that recommends nobody still orders people, so those above its median count as selected.
            let mut probabilities: Vec<f32> =
                predictions.iter().filter_map(|prediction| prediction.probability).collect();
            probabilities.sort_by(f32::total_cmp);
            let median = probabilities.get(probabilities.len() / 2).copied();
            table
                .rows
                .iter()
                .zip(predictions)
                .filter(|(_, prediction)| prediction.probability.is_some())
                .map(|(row, prediction)| {
                    (row.cell(own_id).to_owned(), prediction.recommended.unwrap_or(prediction.probability > median))
                })
                .collect()
        }
        None => logged_outcomes(
            &arguments,
            &Workspace::open(settings)?,
            column_key(&demographics.header[id_column]) == "email",
        )?,
    };
    let rates = rates(&outcomes, &demographics, id_column, &arguments.by)?;
    if output.is_json {
        return rates.iter().try_for_each(|rate| output.print(rate, String::new));
    }
    output.print(&(), || {
        rates.chunk_by(|a, b| a.attribute == b.attribute).map(describe).collect::<String>()
            + "A ratio under 0.80 is marked. This feeds an independent audit, and is not one."
    })
}

/// Everyone in the pool, and whether any logged search listed or shortlisted them.
fn logged_outcomes(arguments: &Arguments, workspace: &Workspace, by_email: bool) -> Result<Vec<(String, bool)>> {
    let mut selected = HashSet::new();
    workspace.journal.decisions(super::operate::start_of(arguments.since)?, |decision| {
        selected.extend(if arguments.shortlisted {
            decision.shortlist
        } else {
            decision.results.into_iter().map(|(key, _)| key).collect()
        });
        Ok(())
    })?;
    ensure!(
        !selected.is_empty(),
        "no logged search has {} anyone",
        if arguments.shortlisted { "shortlisted" } else { "listed" }
    );
    let mut outcomes = Vec::new();
    workspace.pool.for_each(|person| {
        outcomes.push((
            if by_email { person.resume.email.unwrap_or_default() } else { person.id },
            selected.contains(&person.key),
        ));
        Ok(())
    })?;
    Ok(outcomes)
}

fn describe(rates: &[GroupRate]) -> String {
    let ratio = |ratio: f64| format!("{}{ratio:.2}", if ratio < FOUR_FIFTHS { "! " } else { "" });
    let row = |rate: &GroupRate| {
        vec![
            rate.group.clone(),
            rate.people.to_string(),
            rate.selected.to_string(),
            format!("{:.1}", 100.0 * rate.rate),
            rate.impact_ratio.map_or("-".into(), ratio),
        ]
    };
    let header =
        [rates[0].attribute.as_str(), "People", "Selected", "Rate %", "Impact ratio"].map(str::to_owned).into();
    aligned(&[header].into_iter().chain(rates.iter().map(row)).collect::<Vec<_>>()) + "\n"
}
