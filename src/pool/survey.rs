//! Which phrases and skills a sample of the pool shows. The people in it are only numbers.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::phrases::Phrase;
use super::{Analysis, Person};
use crate::ontology::SkillId;
use crate::skills::Vocabulary;

/// A phrase that fewer people use may be a name, and says nothing about the others.
const LEAST_HOLDERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Term {
    Phrase(Phrase),
    Skill(SkillId),
}

#[derive(Serialize, Deserialize)]
pub struct Survey {
    pub size: usize,
    /// In the order of the terms: who shows each, and how strongly.
    pub holders: Vec<(Term, Vec<(u16, u8)>)>,
}

impl Survey {
    /// A larger sample ranks no better, and takes longer to read.
    pub const SIZE: usize = 1500;

    pub fn of(people: &[Person], vocabulary: &Vocabulary) -> Self {
        let shown: Vec<Vec<(Term, u8)>> = people.par_iter().map(|person| terms(person, vocabulary)).collect();
        let mut all: FxHashMap<Term, Vec<(u16, u8)>> = FxHashMap::default();
        for (terms, person) in shown.iter().zip(0..) {
            for &(term, strength) in terms {
                let holders = all.entry(term).or_default();
                match holders.last_mut() {
                    Some((last, known)) if *last == person => *known = strength.max(*known),
                    _ => holders.push((person, strength)),
                }
            }
        }
        all.retain(|term, holders| matches!(term, Term::Skill(_)) || holders.len() >= LEAST_HOLDERS);
        let mut holders = Vec::from_iter(all);
        holders.sort_unstable_by_key(|&(term, _)| term);
        Self { size: people.len(), holders }
    }
}

fn terms(person: &Person, vocabulary: &Vocabulary) -> Vec<(Term, u8)> {
    let (analysis, ontology) = (Analysis::of(person, vocabulary), &vocabulary.ontology);
    let phrases = analysis.phrases.iter().chain(&analysis.title_phrases);
    let phrases = phrases.map(|(&phrase, evidence)| (Term::Phrase(phrase), evidence.strength));
    let skills = analysis.skills.iter().flat_map(|(&skill, evidence)| {
        let nodes = ontology.lineage(skill).iter().chain(ontology.implied(skill));
        nodes.map(|&node| (Term::Skill(node), evidence.strength))
    });
    phrases.chain(skills).collect()
}
