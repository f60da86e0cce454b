//! A worded reply, for any platform. All of its text is plain: adapters escape it and add their own markup.

use serde::{Deserialize, Serialize};

use super::phrases::Phrases;
use crate::dialogue::Action;
use crate::pool::PersonKey;
use crate::ranking::{Criterion, Query};
use crate::skills::Vocabulary;
use crate::text::Language;

#[derive(Clone, Debug, Default)]
pub struct Message {
    /// None when the bot stays silent.
    pub paragraphs: Vec<Paragraph>,
    /// The last paragraph offers these in words. A platform with buttons may offer them so as well.
    pub next_steps: Vec<Button>,
    pub pictures: Vec<super::Picture>,
    /// Contact details and exports, for the one who asked and nobody else.
    pub private: Vec<Paragraph>,
    pub private_files: Vec<Attachment>,
    /// The people shown, with every match behind their score.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    /// Shown in bold, at the start of the first line.
    pub lead: String,
    pub text: String,
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug)]
pub struct Button {
    pub label: String,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    #[serde(skip)]
    pub key: PersonKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    pub id: String,
    pub score: f32,
    pub matches: Vec<MatchView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MatchView {
    pub criterion: String,
    pub found: Option<String>,
    pub score: f32,
    pub ancestor: Option<String>,
    pub sentence: Option<String>,
    /// Every other word of the resume that earns points here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supporting: Vec<String>,
    pub quote: Option<String>,
}

impl Paragraph {
    pub fn plain(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Message {
    pub fn saying(text: String) -> Self {
        Self { paragraphs: vec![Paragraph::plain(text)], ..Self::default() }
    }
}

pub fn plain_text(paragraphs: &[Paragraph]) -> String {
    paragraphs
        .iter()
        .map(|paragraph| [paragraph.lead.as_str(), &paragraph.text].concat())
        .collect::<Vec<_>>()
        .join("\n\n")
}

impl Attachment {
    pub fn spreadsheet(stem: &str, rows: &[Vec<String>], as_csv: bool) -> anyhow::Result<Self> {
        let name = format!("{stem}.{}", if as_csv { "csv" } else { "xlsx" });
        Ok(Self { name, bytes: crate::documents::spreadsheet::write(rows, as_csv)? })
    }
}

/// A criterion as `--json` prints it.
#[derive(Serialize)]
pub struct CriterionView {
    pub id: String,
    pub label: String,
    pub weight: f64,
    pub required: bool,
}

impl CriterionView {
    pub fn of(query: Option<&Query>, vocabulary: &Vocabulary) -> Vec<Self> {
        let phrases = Phrases::impersonal(Language::En, vocabulary);
        let view = |criterion: &Criterion| Self {
            id: criterion.target.id(),
            label: phrases.label(&criterion.target),
            weight: f64::from(criterion.weight) / 100.0,
            required: criterion.required,
        };
        query.iter().flat_map(|query| &query.criteria).map(view).collect()
    }
}
