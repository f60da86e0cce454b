//! `pool export`: everything that is held about one person, as a zip.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::reading::Reading;
use crate::dialogue::wording::{CriterionView, Phrases};
use crate::pool::{Analysis, Person, PersonKey};
use crate::text::{Language, rounded};
use crate::workspace::Workspace;

pub(super) fn export(workspace: &Workspace, person: &Person, path: &Path) -> Result<()> {
    let ranker = workspace.ranker()?;
    let (analysis, phrases) =
        (Analysis::of(person, &ranker.vocabulary), Phrases::impersonal(Language::En, &ranker.vocabulary));
    let mut rankings = Vec::new();
    workspace.journal.decisions(0, |decision| {
        let is_theirs = |key: &PersonKey| *key == person.key;
        let score = decision.results.iter().find(|(key, _)| is_theirs(key)).map(|(_, score)| score);
        let actions: Vec<&String> = decision.actions.iter().filter(|(_, people)| people.iter().any(is_theirs)).map(|(name, _)| name).collect();
        if score.is_some() || !actions.is_empty() || decision.shortlist.contains(&person.key) {
            let reasons = decision.query.as_ref().map(|query| ranker.explain(query, person, &analysis).map(|explanation| phrases.short_reason(query, &explanation))).transpose()?;
            let criteria = CriterionView::of(decision.query.as_ref(), &ranker.vocabulary);
            rankings.push(json!({"at": super::operate::time(decision.at), "criteria": criteria, "score": score, "reasons": reasons, "actions": actions, "shortlisted": decision.shortlist.contains(&person.key)}));
        }
        Ok(())
    })?;
    let records: Vec<Value> = workspace
        .pool
        .records(person.key)?
        .into_iter()
        .map(|(source, record)| json!({"source": crate::documents::sources::file_name(&source), "record": record}))
        .collect();
    let screening = |(at, probability)| json!({"at": super::operate::time(at), "probability": rounded(probability, 2)});
    let screenings: Vec<Value> = workspace.journal.screenings(person.key)?.into_iter().map(screening).collect();
    let held = json!({
        "about": "Shortlister orders resumes by how they match a recruiter's criteria. A person makes every decision. Reasons are worked out from the resume as it is held today.",
        "reading": Reading::of(person, &ranker.vocabulary), "records": records, "notes": workspace.journal.remarks(person.key)?, "rankings": rankings,
        "screenings": screenings,
    });
    let mut zip = zip::ZipWriter::new(std::fs::File::create_new(path)?);
    let originals = workspace
        .pool
        .originals(person.key)?
        .into_iter()
        .zip(1..)
        .map(|((name, bytes), number)| (format!("files/{number}-{name}"), bytes));
    for (name, bytes) in [("person.json".to_owned(), serde_json::to_vec_pretty(&held)?)].into_iter().chain(originals) {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish().map(drop)?)
}
