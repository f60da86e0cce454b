//! Evidence that several phrases give together: the words of a job title, or the words that go with a criterion.

use std::collections::BTreeMap;

use super::sample::Sample;
use crate::pool::Term;
use crate::pool::phrases::{Phrase, phrases};
use crate::skills::Vocabulary;
use crate::text::{Word, has_filler, words};

const COMPANIONS: usize = 30;
/// Half strength takes this many times the pool's mean evidence, so that a score means the same for every offer.
const HALF_OVER_MEAN: f32 = 2.5;
/// The lower this is, the more a part of a title, or of a career, earns.
const HALF_TITLE: f32 = 4.0;
/// The weights of a mix add up to about this.
const TOTAL_WEIGHT: f32 = 4096.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    pub members: Vec<(Phrase, u32)>,
    /// The weighted sum of strengths that earns half of `most`.
    half: f32,
    most: f32,
}

impl Mix {
    /// More evidence earns less and less.
    #[inline(always)]
    pub fn strength(&self, weighted_sum: u32) -> u8 {
        let sum = weighted_sum as i32 as f32;
        (self.most * sum / (sum + self.half)) as u8
    }

    /// In "Senior Payroll Manager", the word that says most about the trade weighs most.
    pub fn of_title(title: &str, sample: &Sample, vocabulary: &Vocabulary) -> Self {
        let weighed = |word: &[Word]| {
            let phrase = phrases(word).next()?.0.in_title();
            let weight = match sample.holders(Term::Phrase(phrase)) {
                // A small pool cannot tell, but the ontology knows "manager" for a word of many trades.
                _ if !sample.is_telling() && (has_filler(word) || vocabulary.lexicon.heads_roles(&word[0])) => 0.25,
                _ if !sample.is_telling() => 1.0,
                [] => 1e-3,
                _ => sample.topicality(Term::Phrase(phrase)).powi(3),
            };
            Some((phrase, weight))
        };
        let words = words(title).chunks(1).filter_map(weighed).collect::<BTreeMap<_, _>>().into_iter().collect();
        Self { members: normalised(words).0, half: HALF_TITLE * 255.0 * TOTAL_WEIGHT, most: 255.0 * (1.0 + HALF_TITLE) }
    }

    /// The phrases that go with a typed one in the pool.
    pub fn of_companions(phrase: Phrase, sample: &Sample) -> Option<Self> {
        let companions = sample.is_telling().then(|| sample.companions(Term::Phrase(phrase), COMPANIONS))?;
        let usual = sample.mean_sum(&companions);
        Self::around(companions, usual)
    }

    /// `usual` is the weighted sum of strengths that a person of the pool has on average.
    pub fn around(phrases: Vec<(Phrase, f32)>, usual: f32) -> Option<Self> {
        let (members, scale) = normalised(phrases);
        (!members.is_empty() && usual > 0.0).then_some(Self {
            members,
            half: HALF_OVER_MEAN * usual * scale,
            most: 255.0,
        })
    }
}

/// Whole weights, so that a column and an explanation add up to the very same sum, and the factor that made them.
fn normalised(weights: Vec<(Phrase, f32)>) -> (Vec<(Phrase, u32)>, f32) {
    let scale = TOTAL_WEIGHT / weights.iter().map(|(_, weight)| weight).sum::<f32>();
    (weights.into_iter().map(|(phrase, weight)| (phrase, (weight * scale).ceil() as u32)).collect(), scale)
}
