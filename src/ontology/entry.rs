//! A skill as a file describes it, before it joins the graph.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::Language;

/// The id of the one root, which no file lists.
pub const ROOT_ID: &str = "skill";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub kind: Kind,
    /// Never empty. The first name is the label, and the first of each language its translation.
    pub names: Vec<Name>,
    pub plural: Option<String>,
    pub french_plural: Option<String>,
    pub parents: Vec<String>,
    /// How many of the last parents a lesson gave it.
    #[serde(default)]
    pub taught_parents: usize,
    pub implies: Vec<String>,
    /// The ids that it had in ontologies merged into it.
    pub other_ids: Vec<String>,
    pub place: Place,
    /// 0 for the built-in ontology, then one number for each import.
    pub layer: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// The same name in every language.
    Product,
    Term,
    /// Too broad to look for in a text.
    Heading,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub language: Language,
    /// It is also an ordinary word.
    pub ambiguous: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: std::sync::Arc<str>,
    pub line: u32,
}

/// A fault in an ontology's files.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl Entry {
    pub fn new(id: String, kind: Kind, label: Name, place: Place) -> Self {
        Self {
            id,
            kind,
            names: vec![label],
            plural: None,
            french_plural: None,
            parents: Vec::new(),
            taught_parents: 0,
            implies: Vec::new(),
            other_ids: Vec::new(),
            place,
            layer: 0,
        }
    }

    pub fn label(&self) -> &str {
        &self.names[0].text
    }

    pub fn add_name(&mut self, name: Name) {
        if !self
            .names
            .iter()
            .any(|known| known.language == name.language && known.text.eq_ignore_ascii_case(&name.text))
        {
            self.names.push(name);
        }
    }

    pub fn translation(&self, language: Language) -> Option<&str> {
        self.names.iter().find(|name| name.language == language).map(|name| name.text.as_str())
    }

    pub fn label_in(&self, language: Language) -> &str {
        self.translation(language).filter(|_| self.kind != Kind::Product).unwrap_or(self.label())
    }

    /// The words that follow "both are".
    pub fn plural_in(&self, language: Language) -> Option<&str> {
        if language == Language::Fr { self.french_plural.as_deref() } else { self.plural.as_deref() }
    }

    pub fn problem(&self, message: String) -> Problem {
        self.place.problem(message)
    }
}

impl Name {
    pub fn new(text: &str, language: Language) -> Self {
        Self { text: text.trim().to_owned(), language, ambiguous: false }
    }

    /// Reads the `?` that marks an ambiguous name.
    pub fn marked(text: &str, language: Language) -> Self {
        Self { ambiguous: text.ends_with('?'), ..Self::new(text.trim_end_matches('?'), language) }
    }
}

impl Place {
    pub fn problem(&self, message: String) -> Problem {
        Problem { place: self.clone(), message }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}: {}", self.place.file, self.place.line, self.message)
    }
}

/// The id that a label gives its entry.
pub fn id_of(label: &str) -> String {
    let mut id = String::with_capacity(label.len());
    for word in label.trim().trim_end_matches('?').split_whitespace() {
        if !id.is_empty() {
            id.push('-');
        }
        id.extend(word.chars().flat_map(char::to_lowercase));
    }
    id
}
