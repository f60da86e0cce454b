//! `pool`: looking at, correcting and erasing people.

use std::fmt::Write as _;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::Output;
use crate::dialogue::wording::Phrases;
use crate::pool::{Analysis, Period, Person, PersonKey};
use crate::skills::Vocabulary;
use crate::text::{Language, one_line};
use crate::workspace::{Workspace, today};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List everyone
    #[command(after_help = "Example:\n  shortlister pool list --json")]
    List,
    /// Show one person's skills and jobs
    #[command(after_help = "Example:\n  shortlister pool show \"Ada Lovelace\"")]
    Show(Who),
    /// Count the people and their commonest skills
    #[command(after_help = "Example:\n  shortlister pool stats")]
    Stats,
    /// Correct a person's skills. The correction survives new imports
    #[command(after_help = "Example:\n  shortlister pool correct c17 --add Docker --remove Chef")]
    Correct {
        #[command(flatten)]
        who: Who,
        #[arg(long, value_name = "SKILL", required_unless_present = "remove")]
        add: Vec<String>,
        #[arg(long, value_name = "SKILL")]
        remove: Vec<String>,
    },
    /// Write everything held about a person to a zip: records, files, notes, and their part in each ranking
    #[command(after_help = "Example:\n  shortlister pool export c17 --out c17.zip")]
    Export {
        #[command(flatten)]
        who: Who,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Erase people for good
    #[command(after_help = "Example:\n  shortlister pool forget c17 ada@example.org")]
    Forget {
        /// Ids, email addresses or whole names
        #[arg(required = true)]
        people: Vec<String>,
    },
}

#[derive(clap::Args)]
pub(super) struct Who {
    /// An id, an email address or a name
    person: String,
}

pub(super) fn run(command: Command, workspace: &Workspace, output: &Output) -> Result<()> {
    let show = |person: &Person| {
        let reading = reading(person, &*workspace.vocabulary()?);
        output.print(&reading, || describe(&reading))
    };
    match command {
        Command::List => list(workspace, output),
        Command::Show(who) => show(&find(workspace, &who.person)?),
        Command::Stats => stats(workspace, output),
        Command::Correct { who, add, remove } => {
            let (mut person, vocabulary) = (find(workspace, &who.person)?, workspace.vocabulary()?);
            for unknown in add.iter().filter(|typed| vocabulary.spelled(typed).is_none()) {
                eprintln!("The ontology lacks {unknown:?}, so it is kept as a phrase.");
            }
            let label = |typed: &String| {
                vocabulary
                    .spelled(typed)
                    .map_or(typed.clone(), |(skill, _)| vocabulary.ontology[skill].label().to_owned())
            };
            let (add, remove): (Vec<String>, Vec<String>) =
                (add.iter().map(label).collect(), remove.iter().map(label).collect());
            for (list, own) in [(&mut person.corrections.added, &add), (&mut person.corrections.removed, &remove)] {
                list.retain(|known| !add.contains(known) && !remove.contains(known));
                list.extend(own.iter().cloned());
            }
            workspace.pool.correct(person.key, &person.corrections)?;
            workspace.update_index(&crate::progress::steps("Indexing"))?;
            show(&person)
        }
        Command::Export { who, out } => {
            anyhow::ensure!(!out.exists(), "{} exists already", out.display());
            export(workspace, &find(workspace, &who.person)?, &out)
                .with_context(|| format!("cannot write {}", out.display()))?;
            output.print(&json!({"path": out}), || format!("Wrote {}.", out.display()))
        }
        Command::Forget { people } => {
            workspace.sweep()?;
            let mut keys = Vec::new();
            for who in &people {
                // Part of a name is too little to erase someone by.
                let person = find(workspace, who)?;
                anyhow::ensure!(
                    workspace.pool.find_exactly(who)?.contains(&person.key),
                    "\"{who}\" is only part of a name; to erase {}, give the id {}",
                    person.display_name(),
                    person.id
                );
                keys.push(person.key);
            }
            workspace.forget(&keys)?;
            output.print(&json!({"erased": keys.len()}), || {
                format!(
                    "Erased: {}. Backups, and messages already in Slack or Matrix, are separate copies.",
                    keys.len()
                )
            })
        }
    }
}

fn find(workspace: &Workspace, who: &str) -> Result<Person> {
    let people: Vec<Person> = workspace
        .pool
        .find(who)?
        .into_iter()
        .filter_map(|key| workspace.pool.person(key).transpose())
        .collect::<Result<_>>()?;
    match <[Person; 1]>::try_from(people) {
        Ok([person]) => Ok(person),
        Err(none) if none.is_empty() => bail!("nobody in the pool has the id, email address or name \"{who}\""),
        Err(several) => bail!(
            "\"{who}\" could be any of these ids: {}",
            several.iter().take(10).map(|person| person.id.as_str()).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn list(workspace: &Workspace, output: &Output) -> Result<()> {
    workspace.pool.for_each(|Person { id, resume, .. }| {
        let cells = || {
            [Some(&id), resume.name.as_ref(), resume.location.as_ref()]
                .map(|cell| cell.map_or(String::new(), |cell| one_line(cell, 200)))
                .join("\t")
        };
        output.print(&json!({"id": id, "name": resume.name, "location": resume.location}), cells)
    })
}

fn stats(workspace: &Workspace, output: &Output) -> Result<()> {
    let ranker = workspace.ranker()?;
    let (roster, ontology) = (&ranker.roster, &ranker.vocabulary.ontology);
    let skills: Vec<(&str, usize)> =
        roster.commonest(ontology, 20).into_iter().map(|(skill, people)| (ontology[skill].label(), people)).collect();
    let listed: Vec<Value> = skills.iter().map(|(label, people)| json!({"label": label, "people": people})).collect();
    output.print(&json!({"people": roster.len(), "columns": roster.columns(), "skills": listed}), || {
        let rows: Vec<Vec<String>> =
            skills.iter().map(|(label, people)| vec![label.to_string(), people.to_string()]).collect();
        let columns = Some(Vec::from_iter(roster.columns()).join(", "))
            .filter(|columns| !columns.is_empty())
            .map_or(String::new(), |columns| format!("Columns to filter on: {columns}\n"));
        format!("People: {}\n{columns}\n{}", roster.len(), super::output::aligned(&rows))
    })
}

/// What was read from a resume: its fields, its jobs, and each skill with its evidence.
pub(super) fn reading(person: &Person, vocabulary: &Vocabulary) -> Value {
    let (analysis, resume, ontology) = (Analysis::of(person, vocabulary), &person.resume, &vocabulary.ontology);
    let years = |periods: &mut dyn Iterator<Item = Period>| {
        Period::total(periods, today()).map(|months| (f64::from(months) / 1.2).round() / 10.0)
    };
    let mut skills: Vec<_> = analysis.skills.iter().filter(|(skill, _)| !ontology.is_role(**skill)).collect();
    skills.sort_by_key(|(skill, evidence)| {
        (std::cmp::Reverse(evidence.strength), evidence.passage, evidence.span.start, **skill)
    });
    let skills = skills.into_iter().map(|(&skill, evidence)| {
        let jobs = || {
            analysis
                .jobs
                .iter()
                .take(32)
                .enumerate()
                .filter(|(job, _)| evidence.jobs >> job & 1 == 1)
                .map(|(_, job)| job)
        };
        json!({
            "id": ontology[skill].id,
            "label": ontology[skill].label(),
            "quote": analysis.quote(evidence),
            "strength": (f64::from(evidence.strength) / 2.55).round() / 100.0,
            "job": analysis.job_of(evidence).and_then(|job| job.title),
            "years": years(&mut jobs().map(|job| job.period())),
            "last_used": jobs().max_by_key(|job| job.period().end).and_then(|job| job.end),
        })
    });
    json!({
        "id": person.id, "name": resume.name, "email": resume.email, "phone": resume.phone, "location": resume.location,
        "years": years(&mut analysis.jobs.iter().map(|job| job.period())),
        "experiences": analysis.jobs, "skills": skills.collect::<Vec<_>>(), "fields": resume.fields, "corrections": person.corrections,
        "text": resume.whole_text(), "hidden_text": Some(&resume.hidden_text).filter(|hidden| !hidden.is_empty()),
    })
}

/// A [`reading`] for a person.
pub(super) fn describe(reading: &Value) -> String {
    let plain = |value: &Value| {
        value.as_str().map_or_else(
            || if value.is_null() { "unknown".into() } else { value.to_string() },
            |text| one_line(text, 200),
        )
    };
    let items = |key: &str| reading[key].as_array().into_iter().flatten();
    let mut text = String::new();
    ["id", "name", "email", "phone", "location", "years"]
        .iter()
        .for_each(|key| _ = writeln!(text, "{}: {}", crate::text::capitalised(key), plain(&reading[key])));
    reading["fields"]
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(name, value)| _ = writeln!(text, "{}: {}", one_line(name, 60), plain(value)));
    items("experiences").for_each(|job| {
        _ = writeln!(text, "Job: {}, {} to {}", plain(&job["title"]), plain(&job["start"]), plain(&job["end"]))
    });
    let skill = |skill: &Value| {
        skill["years"]
            .as_f64()
            .map_or(plain(&skill["label"]), |years| format!("{} ({years} years)", plain(&skill["label"])))
    };
    _ = writeln!(text, "Skills: {}", items("skills").map(skill).collect::<Vec<_>>().join(", "));
    text + if reading["hidden_text"].is_string() { "It has hidden text, which is not scored." } else { "" }
}

fn export(workspace: &Workspace, person: &Person, path: &Path) -> Result<()> {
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
            let criteria = crate::chat::terminal::criteria_json(decision.query.as_ref(), &ranker.vocabulary);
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
    let held = json!({
        "about": "Shortlister orders resumes by how they match a recruiter's criteria. A person makes every decision. Reasons are worked out from the resume as it is held today.",
        "reading": reading(person, &ranker.vocabulary), "records": records, "notes": workspace.journal.remarks(person.key)?, "rankings": rankings,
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

pub(super) fn apply_retention(workspace: &Workspace) -> Result<()> {
    let erased = workspace.apply_retention()?;
    if erased > 0 {
        eprintln!("People erased because their retention period is over: {erased}.");
    }
    Ok(())
}
