//! Which phrases and skills a sample of the pool shows. The people in it are only numbers.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::phrases::Phrase;
use super::{Analysis, Person};
use crate::ontology::{Ontology, SkillId};
use crate::skills::Vocabulary;
use crate::text::{Case, Word, has_filler, words};

/// A phrase that fewer people use may be a name, and says nothing about the others.
const LEAST_HOLDERS: usize = 3;
/// How many people's way of writing a phrase shows whether it is a name.
const WRITINGS_READ: usize = 12;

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
    /// The phrases that say nothing about someone's work, in order. They never earn points as related words.
    pub asides: Vec<Phrase>,
}

impl Survey {
    /// A larger sample ranks no better, and takes longer to read.
    pub const SIZE: usize = 1500;

    pub fn of(people: &[Person], vocabulary: &Vocabulary) -> Self {
        let analyses: Vec<Analysis<'_>> = people.par_iter().map(|person| Analysis::of(person, vocabulary)).collect();
        let mut all: FxHashMap<Term, Vec<(u16, u8)>> = FxHashMap::default();
        for (analysis, person) in analyses.iter().zip(0..) {
            for (term, strength) in terms(analysis, &vocabulary.ontology) {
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
        let aside = |(term, holders): &(Term, Vec<(u16, u8)>)| {
            let &Term::Phrase(phrase) = term else { return None };
            let users = holders.iter().take(WRITINGS_READ).map(|&(person, _)| &analyses[usize::from(person)]);
            let writings = users.filter_map(|analysis| Some(analysis.written(analysis.phrase(phrase)?)));
            is_an_aside(&writings.collect::<Vec<_>>(), vocabulary).then_some(phrase)
        };
        Self { size: people.len(), asides: holders.par_iter().filter_map(aside).collect(), holders }
    }
}

fn terms<'a>(analysis: &'a Analysis<'_>, ontology: &'a Ontology) -> impl Iterator<Item = (Term, u8)> {
    let phrases = analysis.phrases.iter().chain(&analysis.title_phrases);
    let phrases = phrases.map(|(&phrase, evidence)| (Term::Phrase(phrase), evidence.strength));
    let skills = analysis.skills.iter().flat_map(|(&skill, evidence)| {
        let nodes = ontology.lineage(skill).iter().chain(ontology.implied(skill));
        nodes.map(|&node| (Term::Skill(node), evidence.strength))
    });
    phrases.chain(skills)
}

/// Filler says nothing. A language, a place, a school or an employer may say where someone comes from.
fn is_an_aside(writings: &[&str], vocabulary: &Vocabulary) -> bool {
    let Some(first) = writings.first() else { return false };
    let written = words(first);
    let is_a_language = |word: &Word| {
        vocabulary.lexicon.whole(&[*word]).is_some_and(|hit| vocabulary.ontology.is_a_language(hit.spelling.skill))
    };
    let is_a_name = |(at, word): (usize, &Word)| {
        let is_lower = |writing: &&&str| words(writing).get(at).is_some_and(|word| word.case == Case::Lower);
        !vocabulary.lexicon.knows(word) && writings.iter().filter(is_lower).count() * 4 < writings.len()
    };
    has_filler(&written) || written.iter().any(is_a_language) || written.iter().enumerate().any(is_a_name)
}
