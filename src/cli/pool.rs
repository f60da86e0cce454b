//! `pool`: looking at, correcting and erasing people.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::Output;
use super::person_export::export;
use super::reading::Reading;
use crate::pool::Person;
use crate::text::one_line;
use crate::workspace::Workspace;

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
        let vocabulary = workspace.vocabulary()?;
        let reading = Reading::of(person, &vocabulary);
        output.print(&reading, || reading.describe())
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

pub(super) fn apply_retention(workspace: &Workspace) -> Result<()> {
    let erased = workspace.apply_retention()?;
    if erased > 0 {
        eprintln!("People erased because their retention period is over: {erased}.");
    }
    Ok(())
}
