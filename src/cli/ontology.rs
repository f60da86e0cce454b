//! `ontology` and `link`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::Output;
use super::output::input_lines;
use crate::dialogue::wording::Phrases;
use crate::ontology::{Ontology, SkillId};
use crate::ranking::Target;
use crate::text::{Language, one_line, rounded};
use crate::workspace::{OntologySummary, Workspace};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a skill's place in the tree, its names and what it implies
    #[command(after_help = "Example:\n  shortlister ontology show Django")]
    Show { skill: String },
    /// Say how close two skills are. Each line of standard input has the one wanted, a tab, and the one held
    #[command(after_help = "Example:\n  printf 'MongoDB\\tSQL\\n' | shortlister ontology relate")]
    Relate,
    /// Find cycles, orphans, clashing names and missing labels in the built-in ontology, or in your own files
    #[command(after_help = "Examples:\n  shortlister ontology check\n  shortlister ontology check ours.skills")]
    Check { paths: Vec<PathBuf> },
    /// Add ESCO, O*NET's technology skills, SKOS in Turtle, or your own list as a table or a .skills file
    #[command(
        after_help = "Examples:\n  shortlister ontology import ESCO*.zip\n  shortlister ontology import ours.csv"
    )]
    Import {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Use only these, without the built-in ontology or earlier imports
        #[arg(long)]
        replace: bool,
    },
    /// Go back to the built-in ontology alone
    #[command(after_help = "Example:\n  shortlister ontology reset")]
    Reset,
}

pub(super) fn run(command: Command, workspace: &Workspace, output: &mut Output) -> Result<()> {
    match command {
        Command::Show { skill } => show(&skill, workspace, output),
        Command::Relate => relate(workspace, output),
        Command::Check { paths } => {
            let (ontology, first_layer) =
                if paths.is_empty() { (Ontology::built_in(), 0) } else { workspace.try_ontology(&paths)? };
            let problems = ontology.check(|skill| ontology[skill].layer >= first_layer);
            if !problems.is_empty() {
                output.fail();
            }
            let lines: String = problems.iter().map(|problem| format!("{problem}\n")).collect();
            output.print(&json!({"entries": ontology.node_count() - 1, "problems": problems}), || {
                format!("{lines}Entries: {}. Problems: {}.", ontology.node_count() - 1, problems.len())
            })
        }
        Command::Import { paths, replace } => {
            let summary = workspace
                .import_ontology(&paths, replace)
                .map_err(|error| anyhow!("{error:#}\nThe ontology is as it was."))?;
            output.print(&summary, || describe(&summary))
        }
        Command::Reset => workspace.reset_ontology().and_then(|()| {
            output.print(&json!({"reset": true}), || "The built-in ontology is in use, with the team's lessons.".into())
        }),
    }
}

fn describe(summary: &OntologySummary) -> String {
    let mut text = String::new();
    summary.imported.iter().for_each(|layer| {
        let remark = if layer.replaces { " It replaces the earlier import of that name." } else { "" };
        _ = writeln!(
            text,
            "{}: {} entries, of which {} were known.{remark}",
            layer.name, layer.entries, layer.already_known
        )
    });
    summary.reattached.iter().take(10).for_each(|problem| _ = writeln!(text, "Reattached: {problem}."));
    if summary.reattached.len() > 10 {
        _ = writeln!(text, "And {} more, which --json lists.", summary.reattached.len() - 10);
    }
    format!("{text}The ontology has {} skills and {} roles.", summary.skills, summary.roles)
}

fn show(label: &str, workspace: &Workspace, output: &Output) -> Result<()> {
    let vocabulary = workspace.vocabulary()?;
    let ontology = &vocabulary.ontology;
    let labels =
        |skills: &mut dyn Iterator<Item = SkillId>| skills.map(|skill| ontology[skill].label()).collect::<Vec<_>>();
    let unknown = || {
        anyhow!(
            "the ontology has no \"{label}\"; the nearest are {}",
            labels(&mut vocabulary.suggestions(label).into_iter()).join(", ")
        )
    };
    let skill = ontology.find(label).or_else(|| Some(vocabulary.spelled(label)?.0)).ok_or_else(unknown)?;
    let entry = &ontology[skill];
    let paths: Vec<Vec<&str>> = ontology
        .parents(skill)
        .map(|parent| labels(&mut ontology.path_up(parent, SkillId::ROOT).into_iter().rev().skip(1).chain([skill])))
        .collect();
    let (mut children, implies) =
        (labels(&mut ontology.children(skill)), labels(&mut ontology.implied(skill).iter().copied()));
    children.reverse();
    let names: Vec<Value> =
        entry.names.iter().map(|name| json!({"text": name.text, "language": name.language})).collect();
    output.print(&json!({"id": entry.id, "label": entry.label(), "paths": paths, "children": children, "implies": implies, "names": names}), || {
        let mut text: String = paths.iter().flat_map(|path| path.iter().enumerate()).map(|(depth, label)| format!("{}{label}\n", "  ".repeat(depth))).collect();
        let others = entry.names[1..].iter().map(|name| name.text.as_str()).collect();
        for (title, items) in [("Id", vec![entry.id.as_str()]), ("Narrower", children.clone()), ("Implies", implies.clone()), ("Also called", others)].into_iter().filter(|(_, items)| !items.is_empty()) {
            _ = writeln!(text, "{title}: {}", items.join(", "));
        }
        text
    })
}

fn relate(workspace: &Workspace, output: &mut Output) -> Result<()> {
    let ranker = workspace.ranker()?;
    let vocabulary = &ranker.vocabulary;
    let phrases = Phrases::impersonal(Language::En, vocabulary);
    for line in input_lines() {
        let line = line?;
        let Some((wanted, held)) = line.split_once('\t').map(|(wanted, held)| (wanted.trim(), held.trim())) else {
            output.fail();
            let error = "the line needs two labels with a tab between them";
            output.print(&json!({"similarity": 0.0, "ancestor": null, "sentence": null, "error": error}), || {
                format!("Failed: {error}.")
            })?;
            continue;
        };
        let skill = vocabulary.spelled(wanted).or_else(|| vocabulary.link(wanted).skill);
        let target = skill
            .map_or_else(|| Target::Phrase(one_line(wanted, 60)), |(skill, _)| Target::of(skill, &vocabulary.ontology));
        let view = phrases.match_view(String::new(), &ranker.relate(&target, held)?);
        let similarity = rounded(view.score, 4);
        let unsaid = if view.score > 0.0 { "They are the same skill." } else { "They are not close." };
        output
            .print(&json!({"similarity": similarity, "ancestor": view.ancestor, "sentence": view.sentence}), || {
                format!("{similarity:.2} {}", view.sentence.as_deref().unwrap_or(unsaid))
            })?;
    }
    Ok(())
}

pub(super) fn link(workspace: &Workspace, output: &Output) -> Result<()> {
    let vocabulary = workspace.vocabulary()?;
    let ontology = &vocabulary.ontology;
    let listed = |skills: &[(SkillId, f32)]| {
        skills.iter().map(|&(skill, confidence)| json!({"id": ontology[skill].id, "label": ontology[skill].label(), "confidence": rounded(confidence, 3)})).collect::<Vec<_>>()
    };
    for label in input_lines() {
        let label = label?;
        let link = vocabulary.link(&label[..label.floor_char_boundary(1000)]);
        let nearest = &link.nearest[..link.nearest.len().min(5)];
        let line = json!({
            "skill": link.skill.map(|(skill, _)| &ontology[skill].id),
            "via": link.skill.map(|(_, via)| via),
            "ancestor": link.ancestor.map(|group| &ontology[group].id),
            "nearest": listed(nearest),
            "ancestors": listed(&link.ancestors),
        });
        output.print(&line, || match (link.skill, link.ancestor) {
            (Some((skill, via)), _) => {
                format!("{label}: {} (by {})", ontology[skill].label(), format!("{via:?}").to_lowercase())
            }
            (None, Some(group)) => format!("{label}: some kind of {}", ontology[group].label()),
            (None, None) => format!(
                "{label}: no skill. Nearest: {}",
                nearest.iter().map(|&(skill, _)| ontology[skill].label()).collect::<Vec<_>>().join(", ")
            ),
        })?;
    }
    Ok(())
}
