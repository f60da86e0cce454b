//! The part of an analysis that the index keeps, so that ranking never reads a resume.

use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::passages::{Job, Period};
use super::person::{Person, PersonKey};
use crate::ontology::SkillId;
use crate::text::is_protected_column;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Profile<'a> {
    pub key: PersonKey,
    pub tie_key: u32,
    pub skills: Vec<Held>,
    pub periods: Vec<Period>,
    /// Imported columns, and the location under [`LOCATION`].
    #[serde(borrow)]
    pub fields: Vec<(&'a str, &'a str)>,
}

/// No imported column has an empty name.
pub const LOCATION: &str = "";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Held {
    pub skill: SkillId,
    pub strength: u8,
    pub jobs: u32,
}

impl<'a> Profile<'a> {
    pub fn new(person: &'a Person, analysis: &Analysis<'a>) -> Self {
        let resume = &person.resume;
        let location = resume.location.as_deref().map(|place| (LOCATION, place));
        Self {
            key: person.key,
            tie_key: person.tie_key(),
            skills: analysis
                .skills
                .iter()
                .map(|(&skill, evidence)| Held { skill, strength: evidence.strength, jobs: evidence.jobs })
                .collect(),
            periods: analysis.jobs.iter().map(Job::period).collect(),
            fields: resume
                .fields
                .iter()
                .filter(|(name, _)| !is_protected_column(name))
                .map(|(name, value)| (name.as_str(), value.as_str()))
                .chain(location)
                .collect(),
        }
    }
}
