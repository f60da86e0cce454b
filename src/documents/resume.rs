//! What is known about one person, whatever file it came from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::dates::{Date, End};
use crate::text::fold;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Labels from a structured field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<String>,
    /// Jobs from a structured field. Without any, jobs are read from the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub experiences: Vec<Experience>,
    /// Other columns of a table. They can be filtered on and are never scored.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, String>,
    /// Text that a reader of the file would not see. It is never scored.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hidden_text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Experience {
    pub title: Option<String>,
    pub start: Option<Date>,
    pub end: Option<End>,
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<String>,
}

impl Resume {
    /// The running text, then the structured jobs and skills.
    pub fn whole_text(&self) -> String {
        let job = |job: &Experience| {
            [job.title.clone(), job.start.map(String::from), Some(job.text.clone()), Some(job.skills.join(", "))]
                .into_iter()
                .flatten()
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
                .join("\n")
        };
        let parts =
            [self.text.clone()].into_iter().chain(self.experiences.iter().map(job)).chain([self.skills.join(", ")]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// Recognises a row or an item in the next export by whom it names, wherever it then stands, or else as `written`.
    pub(super) fn key_without_id(&self, written: &str) -> String {
        match self.email.as_ref().or(self.phone.as_ref()) {
            Some(contact) => fold(&format!("{} {contact}", self.name.as_deref().unwrap_or_default())),
            None => format!("{:x}", xxhash_rust::xxh3::xxh3_128(written.as_bytes())),
        }
    }

    /// Takes what a newer record of the same person says, and keeps what it leaves out.
    pub fn update(&mut self, newer: Resume) {
        self.name = newer.name.or(self.name.take());
        self.email = newer.email.or(self.email.take());
        self.phone = newer.phone.or(self.phone.take());
        self.location = newer.location.or(self.location.take());
        // A table's one-line note must not displace a whole CV.
        let is_note = newer.text.len() < self.text.len() / 4 && !newer.fields.is_empty();
        if !newer.text.is_empty() && !is_note {
            (self.text, self.hidden_text) = (newer.text, newer.hidden_text);
        }
        if !newer.skills.is_empty() {
            self.skills = newer.skills;
        }
        if !newer.experiences.is_empty() {
            self.experiences = newer.experiences;
        }
        self.fields.extend(newer.fields);
    }
}
