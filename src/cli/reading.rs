//! What was read from a resume, as `extract` and `pool` show it: its fields, its jobs, and each skill with its evidence.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::documents::dates::End;
use crate::pool::{Analysis, Corrections, Job, Period, Person};
use crate::skills::Vocabulary;
use crate::text::{one_line, rounded};
use crate::workspace::today;

#[derive(Serialize)]
pub(super) struct Reading<'a> {
    id: &'a str,
    name: Option<&'a str>,
    email: Option<&'a str>,
    phone: Option<&'a str>,
    location: Option<&'a str>,
    years: Option<f64>,
    experiences: Vec<Job<'a>>,
    skills: Vec<Skill<'a>>,
    fields: &'a BTreeMap<String, String>,
    corrections: &'a Corrections,
    text: String,
    hidden_text: Option<&'a str>,
}

#[derive(Serialize)]
struct Skill<'a> {
    id: &'a str,
    label: &'a str,
    quote: String,
    strength: f64,
    job: Option<&'a str>,
    years: Option<f64>,
    last_used: Option<End>,
}

fn years<'a>(jobs: impl Iterator<Item = &'a Job<'a>>) -> Option<f64> {
    Period::total(jobs.map(Job::period), today()).map(|months| rounded(f32::from(months) / 12.0, 1))
}

impl<'a> Reading<'a> {
    pub fn of(person: &'a Person, vocabulary: &'a Vocabulary) -> Self {
        let (analysis, resume, ontology) = (Analysis::of(person, vocabulary), &person.resume, &vocabulary.ontology);
        let mut held: Vec<_> = analysis.skills.iter().filter(|(skill, _)| !ontology.is_role(**skill)).collect();
        held.sort_by_key(|(skill, evidence)| {
            (std::cmp::Reverse(evidence.strength), evidence.passage, evidence.span.start, **skill)
        });
        let skills = held.into_iter().map(|(&skill, evidence)| {
            let jobs =
                || analysis.jobs.iter().zip(0..32).filter(|(_, bit)| evidence.jobs >> bit & 1 == 1).map(|(job, _)| job);
            Skill {
                id: &ontology[skill].id,
                label: ontology[skill].label(),
                quote: analysis.quote(evidence),
                strength: rounded(f32::from(evidence.strength) / 255.0, 2),
                job: analysis.job_of(evidence).and_then(|job| job.title),
                years: years(jobs()),
                last_used: jobs().max_by_key(|job| job.period().end).and_then(|job| job.end),
            }
        });
        Self {
            id: &person.id,
            name: resume.name.as_deref(),
            email: resume.email.as_deref(),
            phone: resume.phone.as_deref(),
            location: resume.location.as_deref(),
            years: years(analysis.jobs.iter()),
            skills: skills.collect(),
            experiences: analysis.jobs,
            fields: &resume.fields,
            corrections: &person.corrections,
            text: resume.whole_text(),
            hidden_text: Some(resume.hidden_text.as_str()).filter(|hidden| !hidden.is_empty()),
        }
    }

    pub fn describe(&self) -> String {
        fn shown(value: Option<impl ToString>) -> String {
            value.map_or("unknown".into(), |value| one_line(&value.to_string(), 200))
        }
        let details = [
            ("Id", Some(self.id)),
            ("Name", self.name),
            ("Email", self.email),
            ("Phone", self.phone),
            ("Location", self.location),
        ];
        let mut lines = Vec::from(details.map(|(title, value)| format!("{title}: {}", shown(value))));
        lines.push(format!("Years: {}", shown(self.years)));
        lines.extend(self.fields.iter().map(|(name, value)| format!("{}: {}", one_line(name, 60), shown(Some(value)))));
        lines.extend(self.experiences.iter().map(|job| {
            let end = job.end.map(|end| if let End::On(date) = end { date.to_string() } else { "present".into() });
            format!("Job: {}, {} to {}", shown(job.title), shown(job.start), shown(end))
        }));
        let skill = |Skill { label, years, .. }: &Skill<'_>| {
            years.map_or(label.to_string(), |years| format!("{label} ({years:.1} years)"))
        };
        lines.push(format!("Skills: {}", self.skills.iter().map(skill).collect::<Vec<_>>().join(", ")));
        for (title, labels) in [("Added", &self.corrections.added), ("Removed", &self.corrections.removed)] {
            lines.extend(
                (!labels.is_empty()).then(|| format!("{title} by a recruiter: {}", one_line(&labels.join(", "), 1000))),
            );
        }
        lines.extend(self.hidden_text.map(|_| "It has hidden text, which is not scored.".into()));
        lines.join("\n")
    }
}
