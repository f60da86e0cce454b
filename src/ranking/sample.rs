//! What a sample of the pool says about words: how rare and how topical they are, and which go together.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::pool::phrases::Phrase;
use crate::pool::{Survey, Term};

/// Among fewer people, words go together mostly by chance.
const TELLING_SIZE: usize = 200;
const HOLDERS_COMPARED: usize = 120;

/// The people of the sample who show one term, and how strongly.
struct Usage {
    holders: Vec<(u16, u8)>,
    topicality: OnceLock<f32>,
}

pub struct Sample {
    usages: FxHashMap<Term, Usage>,
    /// The phrases, with how many people use each.
    common: Vec<(Phrase, f32)>,
    asides: Vec<Phrase>,
    /// For each person, their phrases as a TF-IDF vector of length 1.
    vectors: Vec<Vec<(u32, f32)>>,
    mean_vector: Vec<f32>,
    usual_likeness: f32,
}

impl Sample {
    pub fn new(Survey { size, holders, asides }: Survey) -> Self {
        let (mut common, mut vectors) = (Vec::new(), vec![Vec::new(); size]);
        for (term, holders) in &holders {
            let &Term::Phrase(phrase) = term else { continue };
            let entry = (common.len() as u32, (size as f32 / holders.len() as f32).ln());
            holders.iter().for_each(|&(person, _)| vectors[usize::from(person)].push(entry));
            common.push((phrase, holders.len() as f32));
        }
        let mut mean_vector = vec![0.0; common.len()];
        for vector in &mut vectors {
            let length = vector.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1e-6);
            for (index, value) in vector {
                *value /= length;
                mean_vector[*index as usize] += *value / size as f32;
            }
        }
        let usages = holders.into_iter().map(|(term, holders)| (term, Usage { holders, topicality: OnceLock::new() }));
        let mut sample = Self { usages: usages.collect(), common, asides, vectors, mean_vector, usual_likeness: 1.0 };
        sample.usual_likeness = sample.likeness(&(0..size as u16).collect::<Vec<_>>()).max(1e-6);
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

    /// Is it filler or a name, rather than a word for some work?
    pub fn is_an_aside(&self, phrase: Phrase) -> bool {
        self.asides.binary_search(&phrase).is_ok()
    }

    /// The inverse document frequency.
    pub fn rarity(&self, term: Term) -> f32 {
        ((self.size() + 2) as f32 / self.holders(term).len().max(1) as f32).ln()
    }

    /// The weighted sum of the phrases' strengths, on average over the people.
    pub fn mean_sum(&self, phrases: &[(Phrase, f32)]) -> f32 {
        let total = |phrase| self.holders(Term::Phrase(phrase)).iter().map(|held| u32::from(held.1)).sum::<u32>();
        phrases.iter().map(|&(phrase, weight)| weight * total(phrase) as f32).sum::<f32>() / self.size().max(1) as f32
    }

    /// How much a phrase says about a text that uses it `count` times.
    pub fn distinctiveness(&self, phrase: Phrase, count: u16) -> f32 {
        let term = Term::Phrase(phrase);
        f32::from(count).sqrt() * self.rarity(term).powi(2) * self.topicality(term).powf(0.25)
    }

    /// A weight for each person. They add up to 1 over the `count` who show the phrases most, and are 0 elsewhere.
    pub fn likest(&self, phrases: &[(Phrase, f32)], count: usize, sharpness: f32) -> Vec<f32> {
        let mut likeness = vec![0.0_f32; self.size()];
        for &(phrase, weight) in phrases {
            for &(person, strength) in self.holders(Term::Phrase(phrase)) {
                likeness[usize::from(person)] += weight * f32::from(strength);
            }
        }
        let mut sorted = likeness.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let floor = sorted.get(count).copied().unwrap_or(0.0);
        likeness.iter_mut().for_each(|value| *value = if *value > floor { value.powf(sharpness) } else { 0.0 });
        let total = likeness.iter().sum::<f32>().max(1e-6);
        likeness.into_iter().map(|value| value / total).collect()
    }

    /// The phrases that the people, each with their weight, use most beyond what everyone does. The weightiest first.
    pub fn typical_of(&self, people: &[f32], most: usize) -> Vec<(Phrase, f32)> {
        // Or one person's own words would come back as evidence for them.
        const FEWEST_PEOPLE: u16 = 3;
        let mut uses = vec![(0_u16, 0.0); self.common.len()];
        for (vector, weight) in self.vectors.iter().zip(people).filter(|(_, weight)| **weight > 0.0) {
            for &(index, value) in vector {
                let (count, sum) = &mut uses[index as usize];
                (*count, *sum) = (*count + 1, *sum + weight * value);
            }
        }
        let excess = (self.common.iter().zip(uses).zip(&self.mean_vector))
            .filter(|((_, (count, _)), _)| *count >= FEWEST_PEOPLE)
            .map(|((&(phrase, holders), (_, sum)), mean)| {
                (phrase, (sum - mean) * (self.size() as f32 / holders).ln().powf(1.5))
            });
        self.weightiest(excess, most)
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
        let shared = self.common.iter().zip(together);
        let shared = shared.filter(|&(&(phrase, _), both)| both >= 2 && Term::Phrase(phrase) != term);
        self.weightiest(shared.map(correlation), most)
    }

    /// For each of `others`, how much more often than by chance it is shown together with `term`, from -1 to 1.
    pub fn correlations(&self, term: Term, others: impl Iterator<Item = Term> + Clone) -> Vec<f32> {
        let own = self.holders(term).len() as f32;
        let correlation = |(both, other): (usize, Term)| {
            let count = self.holders(other).len() as f32;
            (both as f32 - own * count / self.size() as f32) / ((own + 1.0) * count.max(1.0)).sqrt()
        };
        self.overlaps(term, others.clone()).into_iter().zip(others).map(correlation).collect()
    }

    /// For each of `others`, how many of its holders also show `term`.
    pub fn overlaps(&self, term: Term, others: impl Iterator<Item = Term>) -> Vec<usize> {
        let mut shows = vec![false; self.size()];
        self.holders(term).iter().for_each(|&(person, _)| shows[usize::from(person)] = true);
        others
            .map(|other| self.holders(other).iter().filter(|(person, _)| shows[usize::from(*person)]).count())
            .collect()
    }

    fn weightiest(&self, phrases: impl Iterator<Item = (Phrase, f32)>, most: usize) -> Vec<(Phrase, f32)> {
        let order = |a: &(Phrase, f32), b: &(Phrase, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        let mut found: Vec<(Phrase, f32)> =
            phrases.filter(|&(phrase, weight)| weight > 0.0 && !self.is_an_aside(phrase)).collect();
        if found.len() > most {
            found.select_nth_unstable_by(most, order);
            found.truncate(most);
        }
        found.sort_unstable_by(order);
        found
    }
}
