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
    Contact,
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
static TOPICS: [(Topic, WordSet); 7] = [
    (
        Topic::Work,
        WordSet::new(
            "experience experiences employment history parcours emplois berufserfahrung experiencia esperienza esperienze positions internships stages worked jobs journey carriere appointments postes",
        ),
    ),
    (
        Topic::Education,
        WordSet::new(
            "education educational academic formation formations etudes diplomes ausbildung educacion formacion istruzione courses coursework certifications certification certificates licenses licences cursus scolarite habilitations studies",
        ),
    ),
    (
        Topic::Skills,
        WordSet::new(
            "skills skill competencies competences qualifications qualification highlights technologies expertise strengths languages langues kenntnisse habilidades competenze proficiencies stack atouts savoir outils toolbox",
        ),
    ),
    (Topic::Summary, WordSet::new("summary profile profil objective overview about statement propos bref objectif")),
    (Topic::Private, WordSet::new("interests hobbies loisirs interet interets references civil")),
    (
        Topic::Other,
        WordSet::new(
            "accomplishments achievements awards honors honours publications presentations affiliations memberships projects project projets activities volunteering involvement giving engagements benevolat associative distinctions",
        ),
    ),
    (Topic::Contact, WordSet::new("contact contacts contacter details information informations coordonnees touch")),
];
static QUALIFIERS: WordSet = WordSet::new(
    "professional professionnel professionnelle professionnelles work working career relevant related additional other \
     technical techniques key core personal selected recent executive background training teaching military volunteer \
     computer areas centres centre etat me laboral profesional lavorativa industry leadership clinical tools soft hard \
     record held travail where ve my mon mes get back community vie faire occupes personnels personnelles legal top sales research management",
);

static CAREER: WordSet = WordSet::new("career background record");
static EXPERIENCE: WordSet = WordSet::new("experience experiences history");
static AUDIENCES: WordSet = WordSet::new("user customer client guest patient employee candidate developer art");
static SKILL_HEADINGS: WordSet = WordSet::new("skills skill strengths savoir competencies competences competenze");
static AIMS: WordSet = WordSet::new("objective profile overview focus");

pub fn is_letter_spaced(line: &str) -> bool {
    // Kerning keeps a few pairs together, as in "E D U C AT I O N".
    let (pieces, letters) = (line.split_whitespace().count(), line.chars().filter(|c| !c.is_whitespace()).count());
    let is_long_or_loud = letters >= 6 || !line.contains(char::is_lowercase);
    pieces >= 3
        && 2 * letters <= 3 * pieces
        && is_long_or_loud
        && 4 * line.chars().filter(|c| c.is_alphabetic()).count() >= 3 * letters
}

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
    let words = if is_letter_spaced(line) { words(&line.replace("  ", "\t").replace(' ', "")) } else { words(line) };
    let topic_of = |word| TOPICS.iter().find(|(_, set)| set.has(word)).map(|(topic, _)| *topic);
    let others =
        words.iter().filter(|word| topic_of(word).is_none() && !QUALIFIERS.has(word) && !is_function_word(word));
    let is_heading = match others.count() {
        0 => true,
        // "SHOP EXPERIENCE" and "Expérience dans l'enseignement" name a trade, where "USER EXPERIENCE" is a skill.
        1 if !AUDIENCES.has_any(&words) => match &words[..] {
            [first, second, _, ..] if EXPERIENCE.has(first) => is_function_word(second) && line.starts_with("Expé"),
            [.., last] => EXPERIENCE.has(last) && !line.contains(char::is_lowercase),
            [] => false,
        },
        _ => false,
    };
    let topic = match words.iter().find_map(topic_of) {
        _ if !is_heading => return None,
        // "Career" and "Professional background" are made of qualifiers alone. So is "Work", but that is also a phone's label.
        None | Some(Topic::Summary) if CAREER.has_any(&words) && !AIMS.has_any(&words) && words.len() <= 2 => {
            Topic::Work
        }
        topic => topic?,
    };
    // "Technologies:" and "Achievements:" stand inside a job.
    let is_a_label = line.ends_with(':') && words.len() == 1 && matches!(topic, Topic::Skills | Topic::Other);
    (!is_a_label || SKILL_HEADINGS.has_any(&words)).then_some(topic)
}
