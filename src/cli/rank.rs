//! `rank`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::Output;
use crate::dialogue::wording::{CriterionView, MatchView, Phrases};
use crate::documents::sources::{Source, decode, extension, stem};
use crate::documents::table::MAX_TABLE_BYTES;
use crate::documents::{Format, Offer, json as json_documents};
use crate::pool::Analysis;
use crate::ranking::{Aggregate, Query, Ranker, Selection};
use crate::text::{Language, one_line};
use crate::workspace::{Workspace, today};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// JSON Lines of offers, or one offer as a document
    offers: PathBuf,
    /// How many people to list for each offer
    #[arg(long, default_value = "10", value_name = "N|all", value_parser = top)]
    top: usize,
    /// Add each person's matches
    #[arg(long)]
    explain: bool,
    #[arg(long, value_enum, default_value_t)]
    aggregate: Aggregate,
    #[arg(long, value_enum, default_value_t)]
    selection: Selection,
    /// For a drawn selection
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

fn top(text: &str) -> Result<usize, &'static str> {
    if text == "all" {
        Ok(usize::MAX)
    } else {
        text.parse().ok().filter(|&count| count > 0).ok_or("give a number from 1, or \"all\"")
    }
}

#[derive(Serialize)]
struct Line {
    offer: String,
    criteria: Vec<CriterionView>,
    candidates: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    id: String,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    matches: Option<Vec<MatchView>>,
    /// The name, and the reason on a line of its own.
    #[serde(skip)]
    remark: String,
}

pub(super) fn run(arguments: Arguments, workspace: &Workspace, output: &mut Output) -> Result<()> {
    let offers = read_offers(&arguments.offers, workspace)?;
    let ranker = workspace.ranker()?;
    ensure!(!ranker.roster.is_empty(), "the pool is empty; add resumes with `shortlister import`");
    for offer in offers {
        match offer {
            Ok(offer) => {
                let line = rank(&offer, &arguments, workspace, &ranker, arguments.explain || !output.is_json)?;
                output.print(&line, || describe(&line))?;
            }
            Err(error) => {
                output.fail();
                output.print(
                    &json!({"offer": null, "error": format!("{error:#}"), "criteria": [], "candidates": []}),
                    || format!("Failed: {error:#}."),
                )?;
            }
        }
    }
    Ok(())
}

fn read_offers(path: &Path, workspace: &Workspace) -> Result<Vec<Result<Offer>>> {
    let (name, bytes) = (path.to_string_lossy(), Source::read_path(path, MAX_TABLE_BYTES)?);
    if Format::of(&name, &bytes).is_some() {
        let text = workspace.workers.document(&name, &bytes).with_context(|| name.to_string())?.text;
        return Ok(vec![Ok(Offer { id: stem(&name).to_owned(), title: None, text })]);
    }
    if extension(&name) == "json"
        && let Ok(value) = json_documents::parse(&decode(&bytes))
    {
        let all = if let serde_json::Value::Array(all) = value { all } else { vec![value] };
        return Ok(all.into_iter().zip(1..).map(|(offer, number)| json_documents::offer(offer, number)).collect());
    }
    let offer = |(number, line): (u32, Result<String>)| {
        line.and_then(|line| json_documents::offer(json_documents::parse(&line)?, number))
            .with_context(|| format!("{name}, line {number}"))
    };
    Ok(json_documents::lines(&bytes[..]).map(offer).collect())
}

fn rank(
    offer: &Offer,
    arguments: &Arguments,
    workspace: &Workspace,
    ranker: &Ranker,
    reads_resumes: bool,
) -> Result<Line> {
    let query = Query {
        aggregate: arguments.aggregate,
        selection: arguments.selection,
        seed: arguments.seed,
        ..ranker.query_of(offer)?
    };
    let mut people = ranker.rank(&query, arguments.top, today())?.people;
    if people.len() < arguments.top && !query.criteria.is_empty() {
        people = ranker.rank_everyone(&query, today())?;
        people.truncate(arguments.top);
    }
    let phrases = Phrases::impersonal(Language::En, &ranker.vocabulary);
    let mut candidates = Vec::with_capacity(people.len());
    for ranked in people {
        let key = ranker.roster.key_at(ranked.position);
        let Some(id) = workspace.pool.id_of(key)? else { continue };
        let mut listed = Listed { id, score: ranked.score, matches: None, remark: String::new() };
        if let Some(person) = reads_resumes.then(|| workspace.pool.person(key)).transpose()?.flatten() {
            let explanation = ranker.explain(&query, &person, &Analysis::of(&person, &ranker.vocabulary))?;
            listed.remark = format!(
                "{}\n     {}",
                one_line(person.resume.name.as_deref().unwrap_or_default(), 60),
                phrases.short_reason(&query, &explanation)
            );
            listed.matches = arguments.explain.then(|| phrases.candidate(&query, None, &person, &explanation).matches);
        }
        candidates.push(listed);
    }
    Ok(Line { offer: offer.id.clone(), criteria: CriterionView::of(Some(&query), &ranker.vocabulary), candidates })
}

fn describe(line: &Line) -> String {
    let criteria: Vec<String> =
        line.criteria.iter().map(|criterion| format!("{} {:.0}", criterion.label, 100.0 * criterion.weight)).collect();
    let mut text = format!(
        "{}: {}\n",
        line.offer,
        if criteria.is_empty() { "it names no skill or job title".into() } else { criteria.join(", ") }
    );
    for (listed, number) in line.candidates.iter().zip(1..) {
        _ = writeln!(text, "{number:>3}. {:.0}% {} {}", 100.0 * listed.score, one_line(&listed.id, 60), listed.remark);
        for (matched, criterion) in
            listed.matches.iter().flatten().zip(&line.criteria).filter(|(matched, _)| matched.score > 0.0)
        {
            let evidence = [matched.sentence.clone(), matched.quote.as_ref().map(|quote| format!("\"{quote}\""))];
            _ = writeln!(
                text,
                "     {} {:.0}%. {}",
                criterion.label,
                100.0 * matched.score,
                evidence.into_iter().flatten().collect::<Vec<_>>().join(" ")
            );
        }
    }
    text
}
