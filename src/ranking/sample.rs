//! What a sample of the pool says about words: how rare and how topical they are, and which go together.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::ontology::SkillId;
use crate::pool::phrases::Phrase;
use crate::pool::{Analysis, Person};
use crate::skills::Vocabulary;

/// A larger sample ranks no better, and takes longer to read.
pub const SAMPLE_SIZE: usize = 1500;
/// Among fewer people, words go together mostly by chance.
const TELLING_SIZE: usize = 200;
/// A phrase that fewer people use may be a name, and says nothing about the others.
const LEAST_HOLDERS: usize = 3;
const HOLDERS_COMPARED: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Phrase(Phrase),
    Skill(SkillId),
}

/// The people of the sample who show one term, and how strongly.
pub struct Usage {
    pub holders: Vec<(u16, u8)>,
    topicality: OnceLock<f32>,
}

pub struct Sample {
    usages: FxHashMap<Term, Usage>,
    /// The phrases that enough people use, with how many do.
    common: Vec<(Phrase, f32)>,
    /// For each person, their common phrases as a TF-IDF vector of length 1.
    vectors: Vec<Vec<(u32, f32)>>,
    usual_likeness: f32,
}

impl Sample {
    pub fn of(people: &[Person], vocabulary: &Vocabulary) -> Self {
        let shown: Vec<Vec<(Term, u8)>> = people.par_iter().map(|person| terms(person, vocabulary)).collect();
        let mut usages: FxHashMap<Term, Usage> = FxHashMap::default();
        for (terms, person) in shown.iter().zip(0..) {
            for &(term, strength) in terms {
                let usage = usages.entry(term).or_insert(Usage { holders: Vec::new(), topicality: OnceLock::new() });
                match usage.holders.last_mut() {
                    Some((last, known)) if *last == person => *known = strength.max(*known),
                    _ => usage.holders.push((person, strength)),
                }
            }
        }
        usages.retain(|term, usage| !matches!(term, Term::Phrase(_)) || usage.holders.len() >= LEAST_HOLDERS);
        let phrase_of = |(term, usage): (&Term, &Usage)| match term {
            Term::Phrase(phrase) => Some((*phrase, usage.holders.len() as f32)),
            _ => None,
        };
        let mut common: Vec<(Phrase, f32)> = usages.iter().filter_map(phrase_of).collect();
        common.sort_unstable_by_key(|&(phrase, _)| phrase);
        let mut vectors = vec![Vec::new(); people.len()];
        for (&(phrase, count), index) in common.iter().zip(0..) {
            let rarity = (people.len() as f32 / count).ln();
            for &(person, _) in &usages[&Term::Phrase(phrase)].holders {
                vectors[usize::from(person)].push((index, rarity));
            }
        }
        for vector in &mut vectors {
            let length = vector.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1e-6);
            vector.iter_mut().for_each(|(_, value)| *value /= length);
        }
        let mut sample = Self { usages, common, vectors, usual_likeness: 1.0 };
        sample.usual_likeness = sample.likeness(&(0..people.len() as u16).collect::<Vec<_>>()).max(1e-6);
        sample
    }

    pub fn size(&self) -> usize {
        self.vectors.len()
    }

    /// Is it large enough to show which words go together?
    pub fn is_telling(&self) -> bool {
        self.size() >= TELLING_SIZE && !self.common.is_empty()
    }

    pub fn holders(&self, term: Term) -> &[(u16, u8)] {
        self.usages.get(&term).map_or(&[], |usage| &usage.holders)
    }

    /// The inverse document frequency.
    pub fn rarity(&self, term: Term) -> f32 {
        ((self.size() + 2) as f32 / self.holders(term).len().max(1) as f32).ln()
    }

    pub fn mean_strength(&self, term: Term) -> f32 {
        self.holders(term).iter().map(|&(_, strength)| f32::from(strength)).sum::<f32>() / self.size().max(1) as f32
    }

    /// How much more alike its holders' resumes are than any two: high for "payroll", near 0 for "ensure".
    pub fn topicality(&self, term: Term) -> f32 {
        const UNSEEN: f32 = 0.3;
        let Some(usage) = self.usages.get(&term) else { return UNSEEN };
        *usage.topicality.get_or_init(|| {
            let people: Vec<u16> = usage.holders.iter().take(HOLDERS_COMPARED).map(|&(person, _)| person).collect();
            let count = usage.holders.len() as f32;
            (self.likeness(&people) / self.usual_likeness - 1.0).max(0.0) * count / (count + 3.0) + 0.02
        })
    }

    /// The mean cosine between two of the people.
    fn likeness(&self, people: &[u16]) -> f32 {
        let mut sum = vec![0.0; self.common.len()];
        let mut products = 0.0;
        for &(index, value) in people.iter().flat_map(|&person| &self.vectors[usize::from(person)]) {
            products += sum[index as usize] * value;
            sum[index as usize] += value;
        }
        2.0 * products / (people.len() * people.len().saturating_sub(1)).max(1) as f32
    }

    /// The phrases whose use goes most closely with the term's, each with its correlation.
    pub fn companions(&self, term: Term, most: usize) -> Vec<(Phrase, f32)> {
        let (holders, size) = (self.holders(term), self.size() as f32);
        let mut together = vec![0_u16; self.common.len()];
        for &(index, _) in holders.iter().flat_map(|&(person, _)| &self.vectors[usize::from(person)]) {
            together[index as usize] += 1;
        }
        let own = holders.len() as f32;
        // One shared resume is taken off, and a few are added below: a rare phrase otherwise wins by luck.
        let correlation = |(&(phrase, count), both): (&(Phrase, f32), u16)| {
            let spread = ((count + 3.0) * (1.0 - count / size) * own * (1.0 - own / size)).sqrt().max(1e-3);
            (phrase, (f32::from(both) - 1.0 - count * own / size) / spread)
        };
        let mut found: Vec<(Phrase, f32)> = (self.common.iter().zip(together))
            .filter(|&(&(phrase, _), both)| both >= 2 && Term::Phrase(phrase) != term)
            .map(correlation)
            .filter(|&(_, correlation)| correlation > 0.0)
            .collect();
        if found.len() > most {
            found.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            found.truncate(most);
        }
        found
    }

    /// For each of `others`, how many of its holders also show `term`.
    pub fn overlaps(&self, term: Term, others: impl Iterator<Item = Term>) -> Vec<usize> {
        let mut shows = vec![false; self.size()];
        self.holders(term).iter().for_each(|&(person, _)| shows[usize::from(person)] = true);
        others
            .map(|other| self.holders(other).iter().filter(|(person, _)| shows[usize::from(*person)]).count())
            .collect()
    }
}

fn terms(person: &Person, vocabulary: &Vocabulary) -> Vec<(Term, u8)> {
    let (analysis, ontology) = (Analysis::of(person, vocabulary), &vocabulary.ontology);
    let phrases = analysis.phrases.iter().chain(&analysis.title_phrases);
    let phrases = phrases.map(|(&phrase, evidence)| (Term::Phrase(phrase), evidence.strength));
    let skills = analysis.skills.iter().flat_map(|(&skill, evidence)| {
        ontology
            .lineage(skill)
            .iter()
            .chain(ontology.implied(skill))
            .map(|&node| (Term::Skill(node), evidence.strength))
    });
    phrases.chain(skills).collect()
}
