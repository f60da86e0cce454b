//! `log`, `backup` and `restore`.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::Output;
use crate::pool::PersonKey;
use crate::settings::Settings;
use crate::text::rounded;
use crate::workspace::Workspace;

pub(super) fn time(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).map_or(String::new(), |time| time.to_string())
}

pub(super) fn day(text: &str) -> Result<jiff::civil::Date, &'static str> {
    text.parse().map_err(|_| "write the date as YYYY-MM-DD")
}

/// The start of the day, in seconds since 1970.
pub(super) fn start_of(day: Option<jiff::civil::Date>) -> Result<i64> {
    day.map_or(Ok(0), |day| Ok(day.to_zoned_datetime(jiff::tz::TimeZone::UTC)?.timestamp().as_second()))
}

pub(super) fn log(since: Option<jiff::civil::Date>, workspace: &Workspace, output: &Output) -> Result<()> {
    let id = |key: PersonKey| anyhow::Ok(workspace.pool.id_of(key)?.unwrap_or_else(|| format!("erased-{}", key.0)));
    let ids = |keys: &[PersonKey]| keys.iter().map(|&key| id(key)).collect::<Result<Vec<_>>>();
    workspace.journal.decisions(start_of(since)?, |decision| {
        let mut line = serde_json::to_value(&decision)?;
        line["at"] = json!(time(decision.at));
        line["actions"] = decision
            .actions
            .iter()
            .map(|(name, people)| Ok(json!({"do": name, "candidates": ids(people)?})))
            .collect::<Result<Value>>()?;
        line["results"] = decision
            .results
            .iter()
            .map(|&(key, score)| Ok(json!({"id": id(key)?, "score": rounded(score, 4)})))
            .collect::<Result<Value>>()?;
        line["shortlist"] = json!(ids(&decision.shortlist)?);
        if let Some(query) = &decision.query {
            line["query"]["hidden"] = json!(ids(&query.hidden)?);
        }
        let listed = ids(&decision.results.iter().map(|&(key, _)| key).collect::<Vec<_>>())?;
        output.print(&line, || {
            format!(
                "{}  {}  {}  {}",
                time(decision.at),
                decision.user,
                decision.actions.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "),
                listed.join(", ")
            )
        })
    })
}

pub(super) fn backup(file: &Path, workspace: &Workspace, output: &Output) -> Result<()> {
    let folder = workspace.settings.data.display();
    let revisions = workspace.pool.revisions()?;
    anyhow::ensure!(
        revisions.people > 0 || revisions.ontology > 0,
        "{folder} holds nothing yet; is it the right data folder?"
    );
    let skipped = workspace.backup(file)?;
    let remark =
        if skipped.is_empty() { "" } else { " The terminal's own threads are left out, since a chat has them open." };
    output.print(&json!({"path": file, "skipped": skipped}), || format!("Wrote {}.{remark}", file.display()))
}

pub(super) fn restore(file: &Path, replace: bool, settings: &Settings, output: &Output) -> Result<()> {
    let people = Workspace::restore(settings, file, replace)?;
    output.print(&json!({"people": people}), || {
        format!("Restored. People in the pool: {people}. Anyone erased since the backup must be erased again.")
    })
}
