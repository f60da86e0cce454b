//! Splits a resume's text at its headings.

use std::ops::Range;

use crate::text::{WordSet, is_function_word, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The text before the first heading.
    Opening,
    Summary,
    Work,
    Education,
    Skills,
    /// Hobbies, references and personal details.
    Private,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub topic: Topic,
    /// Without the heading.
    pub span: Range<usize>,
}

/// A heading's topic is that of its first word listed here.
static TOPICS: [(Topic, WordSet); 6] = [
    (
        Topic::Work,
        WordSet::new(
            "experience experiences employment history parcours emplois berufserfahrung experiencia esperienza esperienze positions internships stages",
        ),
    ),
    (
        Topic::Education,
        WordSet::new(
            "education educational academic formation formations etudes diplomes ausbildung educacion formacion istruzione courses coursework certifications certification certificates licenses licences",
        ),
    ),
    (
        Topic::Skills,
        WordSet::new(
            "skills skill competencies competences qualifications highlights technologies expertise strengths languages langues kenntnisse habilidades competenze proficiencies stack",
        ),
    ),
    (Topic::Summary, WordSet::new("summary profile profil objective overview about")),
    (Topic::Private, WordSet::new("interests hobbies loisirs interet interets references civil")),
    (
        Topic::Other,
        WordSet::new(
            "accomplishments achievements awards honors honours publications presentations affiliations memberships information projects projets activities contact",
        ),
    ),
];
static QUALIFIERS: WordSet = WordSet::new(
    "professional professionnel professionnelle professionnelles work working career relevant related additional other \
     technical techniques key core personal selected recent executive background training teaching military volunteer \
     computer areas centres centre etat me laboral profesional lavorativa industry leadership clinical tools soft hard",
);

pub fn split(text: &str) -> Vec<Section> {
    let mut sections = vec![Section { topic: Topic::Opening, span: 0..text.len() }];
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(topic) = heading(line) {
            sections.last_mut().expect("there is an opening").span.end = start;
            sections.push(Section { topic, span: start + line.len()..text.len() });
        }
        start += line.len();
    }
    sections
}

pub fn heading(line: &str) -> Option<Topic> {
    const LONGEST: usize = 45;
    let line = line.trim();
    if line.len() > LONGEST || line.ends_with(['.', ',']) || line.starts_with(['-', '•']) {
        return None;
    }
    let is_letter_spaced = line.len() > 8 && line.split_whitespace().all(|piece| piece.chars().count() == 1);
    let words = if is_letter_spaced { words(&line.replace("  ", "\t").replace(' ', "")) } else { words(line) };
    let topic_of = |word| TOPICS.iter().find(|(_, set)| set.has(word)).map(|(topic, _)| *topic);
    let is_heading =
        words.iter().all(|word| topic_of(word).is_some() || QUALIFIERS.has(word) || is_function_word(word));
    let topic = words.iter().find_map(topic_of).filter(|_| is_heading)?;
    // "Technologies:" and "Achievements:" stand inside a job.
    (!line.ends_with(':')
        || !matches!(topic, Topic::Skills | Topic::Other)
        || words.len() > 1
        || line.to_lowercase().starts_with(['s', 'c']))
    .then_some(topic)
}
