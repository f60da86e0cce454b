//! What the resumes in an index were read with, and whose resume a lesson can change.
//!
//! A lesson adds a skill after all the others, so only those who may have written its name need to be read again.
//! The index finds them by their phrases, and by a few more terms called leads.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::phrases::{Phrase, phrases};
use crate::ontology::{Kind, Ontology, SkillId};
use crate::skills::{MOST_SLIPS, shape, unversioned, variants};
use crate::text::words;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// Stands for the pool, the code that reads resumes, and the ontology without its taught skills.
    digest: u64,
    first_taught: SkillId,
    taught: Vec<Taught>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Taught {
    names: Vec<String>,
    digest: u64,
}

#[derive(Hash)]
enum Lead {
    Holds(SkillId),
    /// The phrase is written with a version, as in "Qwik2".
    Versioned(Phrase),
    /// A label that the ontology lacks has this first letter and length, and may be misspelt.
    Shaped(char, usize),
}

impl Lead {
    fn term(self) -> Phrase {
        Phrase::new(digest(self))
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Basis {
    /// The skills from `first_taught` on come from lessons.
    pub fn new(ontology: &Ontology, first_taught: SkillId, pool_identity: i64) -> Self {
        // All that reading takes from a skill's place in the tree is its fields, and whether it is a role.
        let as_read = |skill: SkillId| {
            digest((
                skill,
                &ontology[skill].names,
                ontology[skill].kind,
                ontology.is_role(skill),
                ontology.fields(skill),
            ))
        };
        // A role's name changes what counts as a job title in anyone's resume.
        let general = ontology.skills().filter(|&skill| skill < first_taught || ontology.is_role(skill));
        let taught = ontology.skills().filter(|&skill| skill >= first_taught).map(|skill| Taught {
            names: ontology[skill].names.iter().map(|name| name.text.clone()).collect(),
            digest: as_read(skill),
        });
        Self {
            digest: digest((crate::BUILD_DIGEST, pool_identity, general.map(as_read).collect::<Vec<_>>())),
            first_taught,
            taught: taught.collect(),
        }
    }

    /// The leads to index a resume under.
    pub(super) fn leads<'a>(&'a self, analysis: &'a Analysis<'_>) -> impl Iterator<Item = Phrase> {
        let held = analysis.skills.keys().filter(|&&skill| skill >= self.first_taught).map(|&skill| Lead::Holds(skill));
        let versioned = (analysis.phrases.values())
            .filter_map(|evidence| longest_word(unversioned(analysis.written(evidence))?).map(Lead::Versioned));
        let shapes = analysis.unknown_labels.iter().filter_map(|label| shape(label.split('(').next()?));
        held.chain(versioned).chain(shapes.map(|(first, length)| Lead::Shaped(first, length))).map(Lead::term)
    }

    /// The terms that everyone has who reads differently now than under `earlier`. `None` if that could be anyone.
    pub(super) fn changes_since(&self, earlier: &Self) -> Option<Vec<Phrase>> {
        if self.digest != earlier.digest {
            return None;
        }
        let mut terms = Vec::new();
        for position in 0..self.taught.len().max(earlier.taught.len()) {
            let (now, before) = (self.taught.get(position), earlier.taught.get(position));
            if now == before {
                continue;
            }
            terms.push(Lead::Holds(SkillId(self.first_taught.0 + position as u32)).term());
            for name in now.into_iter().chain(before).flat_map(|taught| &taught.names) {
                for spelling in variants(name, &words(name), Kind::Product).iter().chain([name]) {
                    let word = longest_word(spelling)?;
                    terms.extend([word, Lead::Versioned(word).term()]);
                }
                let (first, length) = shape(name)?;
                let lengths = length.saturating_sub(MOST_SLIPS)..=length + MOST_SLIPS;
                terms.extend(lengths.map(|length| Lead::Shaped(first, length).term()));
            }
        }
        Some(terms)
    }
}

/// Of those that the index holds, since it is likely the rarest.
fn longest_word(text: &str) -> Option<Phrase> {
    let written = words(text);
    let alone = written.chunks(1).filter_map(|word| phrases(word).next());
    alone.max_by_key(|(_, span)| span.len()).map(|(phrase, _)| phrase)
}
