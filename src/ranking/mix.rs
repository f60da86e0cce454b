//! Evidence that several phrases give together: the words of a job title, or the words that go with a criterion.

use super::sample::{Sample, Term};
use crate::pool::phrases::{Phrase, parts_of, single_words};

const COMPANIONS: usize = 30;
/// The offer's words give this share of the evidence around a criterion, and the pool's the rest.
const OFFER_SHARE: f32 = 0.6;
/// Half strength takes this many times the pool's mean evidence, so that a score means the same for every offer.
const HALF_OVER_MEAN: f32 = 2.5;
/// The lower this is, the more a part of a title, or of a career, earns.
const HALF_TITLE: f32 = 0.6;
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
    pub fn of_title(title: &str, sample: &Sample) -> Self {
        let weight = |word: Phrase| match sample.holders(Term::Phrase(word)) {
            _ if !sample.is_telling() => sample.rarity(Term::Phrase(word)),
            [] => 1e-3,
            _ => sample.topicality(Term::Phrase(word)).powi(2),
        };
        let words = single_words(title).into_iter().map(Phrase::in_title).map(|word| (word, weight(word))).collect();
        Self { members: normalised(words).0, half: HALF_TITLE * 255.0 * TOTAL_WEIGHT, most: 255.0 * (1.0 + HALF_TITLE) }
    }

    /// The phrases that go with `term` in the pool, and those that stand beside it in the offer.
    pub fn around(term: Option<Term>, offer_words: &[String], sample: &Sample) -> Option<Self> {
        if !sample.is_telling() {
            return None;
        }
        let from_pool = term.map_or(Vec::new(), |term| sample.companions(term, COMPANIONS));
        let from_offer: Vec<(Phrase, f32)> = (offer_words.iter().flat_map(|words| parts_of(words)))
            .map(|phrase| (phrase, distinctiveness(phrase, sample)))
            .collect();
        let mean = |members: &[(Phrase, f32)]| {
            members.iter().map(|&(phrase, weight)| weight * sample.mean_strength(Term::Phrase(phrase))).sum::<f32>()
        };
        let mut members = Vec::new();
        for (part, share) in [(from_pool, 1.0 - OFFER_SHARE), (from_offer, OFFER_SHARE)] {
            let mean = mean(&part);
            members.extend(part.iter().filter(|_| mean > 0.0).map(|&(phrase, weight)| (phrase, weight * share / mean)));
        }
        let mean = mean(&members);
        let (members, scale) = normalised(members);
        (mean > 0.0).then_some(Self { members, half: HALF_OVER_MEAN * mean * scale, most: 255.0 })
    }
}

pub fn distinctiveness(phrase: Phrase, sample: &Sample) -> f32 {
    sample.rarity(Term::Phrase(phrase)).powi(2) * sample.topicality(Term::Phrase(phrase)).powf(0.7)
}

/// Whole weights, so that a column and an explanation add up to the very same sum, and the factor that made them.
fn normalised(weights: Vec<(Phrase, f32)>) -> (Vec<(Phrase, u32)>, f32) {
    let scale = TOTAL_WEIGHT / weights.iter().map(|(_, weight)| weight).sum::<f32>();
    (weights.into_iter().map(|(phrase, weight)| (phrase, (weight * scale).ceil() as u32)).collect(), scale)
}
