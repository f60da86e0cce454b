//! What a conversation needs from the stores.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::reply::Note;
use super::session::Search;
use super::wording::Attachment;
use crate::documents::Offer;
use crate::ontology::Lesson;
use crate::pool::{Person, PersonKey};
use crate::ranking::{ListId, Ranker};

/// The stores, as seen by the sender of one message.
///
/// After a crash the message is handled again, so every change made here must be safe to repeat.
pub trait Desk {
    /// It reflects every change made through this desk, unless it is still the same one: then that is under way.
    fn ranker(&self) -> Result<Arc<Ranker>>;
    fn person(&self, key: PersonKey) -> Result<Option<Person>>;
    fn name(&self, key: PersonKey) -> Result<Option<String>>;
    /// By id, email address or name.
    fn find(&self, who: &str) -> Result<Vec<PersonKey>>;
    /// The newest file that the person came in, by name.
    fn original(&self, key: PersonKey) -> Result<Option<(String, Vec<u8>)>>;
    fn erase(&self, key: PersonKey) -> Result<()>;

    /// Oldest first.
    fn remarks(&self, key: PersonKey) -> Result<Vec<Remark>>;
    /// Everyone's latest status.
    fn statuses(&self) -> Result<Vec<(PersonKey, String)>>;
    /// Returns a mark by which [`Desk::retract`] finds all the remarks of this message.
    fn remark(&self, key: PersonKey, remark: &Remark) -> Result<String>;
    fn retract(&self, mark: &str) -> Result<()>;

    fn lessons(&self) -> Result<Vec<Lesson>>;
    /// False if it would make a skill its own ancestor.
    fn teach(&self, lesson: &Lesson) -> Result<bool>;
    fn unteach(&self, lesson: &Lesson) -> Result<()>;

    /// The team's named searches and the sender's others, latest first.
    fn searches(&self) -> Result<Vec<SavedSearch>>;
    fn name_search(&self, search: &Search, name: &str) -> Result<()>;

    /// `None` once the upload has expired.
    fn process(&self, upload: i64, task: Task<'_>) -> Result<Option<Processed>>;
    fn report(&self, report: i64) -> Result<Report>;
}

#[derive(Clone, Debug, Serialize)]
pub struct Remark {
    /// A status such as "interviewed", rather than a note.
    pub is_status: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct SavedSearch {
    pub name: Option<String>,
    pub search: Search,
}

/// Files that were dropped into the chat, kept until it is clear what they are for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub id: i64,
    pub kind: UploadKind,
    /// What was seen in it.
    pub report: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UploadKind {
    Resumes,
    Offer,
    /// One document that could be either.
    Document,
    Table,
    Unreadable,
}

pub enum Task<'a> {
    Import,
    ReadOffer,
    /// Train a screening model. The request names the outcome column.
    Learn {
        request: &'a str,
    },
    /// Apply the model that was learned from this other upload.
    Screen {
        model: i64,
        language: crate::text::Language,
    },
}

#[derive(Default)]
pub struct Processed {
    pub succeeded: bool,
    pub report: Option<i64>,
    /// The people who were imported or screened.
    pub list: Option<ListId>,
    pub offer: Option<Offer>,
}

/// The outcome of work on files. It may name people, so a reply holds only its number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub notes: Vec<Note>,
    pub file: Option<Attachment>,
}
