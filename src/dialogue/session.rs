//! One thread's state. It holds ids, criteria and numbers, and never a name or a resume's words.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::desk::Upload;
use super::turn::Input;
use crate::ontology::Lesson;
use crate::pool::PersonKey;
use crate::ranking::{Criterion, Filter, ListId, Query};
use crate::text::Language;

pub const USUAL_PAGE: u32 = 5;
const UNDO_STEPS: usize = 20;
const EARLIER_LISTS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub language: Language,
    pub search: Option<Search>,
    pub is_blind: bool,
    /// The choices of the open question.
    pub question: Vec<Vec<Action>>,
    pub upload: Option<Upload>,
    /// The people of the last import, of the last screening, and the upload that the model was learned from.
    pub imported: Option<ListId>,
    pub screened: Option<ListId>,
    pub model: Option<i64>,
    pub searches_started: u32,
    pub(super) history: Vec<Step>,
    /// The last few lists that were sent, latest last.
    pub(super) lists: Vec<SentList>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    pub id: i64,
    pub query: Query,
    /// What `restart` returns to.
    pub first_criteria: Vec<Criterion>,
    pub first_filters: Vec<Filter>,
    pub page_size: u32,
    /// Number 1 is the first. It grows with each further page.
    pub listed: Vec<PersonKey>,
    /// Where in `listed` the page in view starts.
    pub page_start: u32,
    pub passing: usize,
    pub shortlist: Vec<PersonKey>,
    pub is_watched: bool,
}

/// What `undo` takes back: all that one message changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    pub search: Option<Search>,
    pub taught: Vec<Lesson>,
    pub untaught: Vec<Lesson>,
    pub remarks: Option<String>,
    /// It cannot be taken back, and `undo` must not seem to do so.
    pub is_an_erasure: bool,
}

impl Step {
    pub fn has_lessons(&self) -> bool {
        !self.taught.is_empty() || !self.untaught.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SentList {
    people: Vec<PersonKey>,
    /// The sequence number of the message that it answered.
    answers: Option<i64>,
}

impl Session {
    /// The people whom the numbers in a message stand for: the list that its sender was reading.
    pub(super) fn list_seen_by(&self, input: &Input<'_>) -> &[PersonKey] {
        let had_arrived =
            |list: &&SentList| list.answers.zip(input.oldest_unanswered).is_none_or(|(own, oldest)| own < oldest);
        self.lists.iter().rfind(had_arrived).or(self.lists.last()).map_or(&[], |list| &list.people)
    }

    pub(super) fn send_list(&mut self, people: Vec<PersonKey>, input: &Input<'_>) {
        self.lists.drain(..self.lists.len().saturating_sub(EARLIER_LISTS));
        self.lists.push(SentList { people, answers: input.sequence });
    }

    pub(super) fn push_step(&mut self) {
        self.history.drain(..self.history.len().saturating_sub(UNDO_STEPS - 1));
        self.history.push(Step { search: self.search.clone(), ..Step::default() });
    }
}
