//! A worded reply, for any platform. All of its text is plain: adapters escape it and add their own markup.

use serde::{Deserialize, Serialize};

use crate::dialogue::Action;
use crate::pool::PersonKey;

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
