//! Telling an offer's own resume from another's.

use anyhow::Result;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::ranking::Explanation;
use crate::thresholds;

const WEIGHTINGS: usize = 1000;

#[derive(Clone, Copy)]
pub struct Pair {
    pub offer: usize,
    pub resume: usize,
}

impl Pair {
    pub fn is_true(self) -> bool {
        self.offer == self.resume
    }

    /// Even careers fit the threshold and train the deep baseline. Odd ones are measured.
    pub fn is_for_fitting(self) -> bool {
        self.offer.is_multiple_of(2)
    }
}

pub struct Pairs(pub Vec<Pair>);

impl Pairs {
    /// For each offer, its own resume and one other from the same split.
    pub fn draw(careers: usize, seed: u32) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed.into());
        let both = |offer: usize| {
            let split = (careers - offer % 2).div_ceil(2);
            let other = offer % 2 + 2 * ((offer / 2 + rng.random_range(1..split)) % split);
            [offer, other].map(|resume| Pair { offer, resume })
        };
        Self((0..careers).flat_map(both).collect())
    }

    pub fn map<T: Send>(&self, each: impl Fn(Pair) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.0.par_iter().map(|&pair| each(pair)).collect()
    }

    fn split<'a, T>(&'a self, values: &'a [T], is_for_fitting: bool) -> impl Iterator<Item = (bool, &'a T)> {
        let own = self.0.iter().zip(values).filter(move |(pair, _)| pair.is_for_fitting() == is_for_fitting);
        own.map(|(pair, value)| (pair.is_true(), value))
    }
}

#[derive(Serialize)]
pub struct Quality {
    pub threshold: f32,
    pub accuracy: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// False and true positive rates, as the threshold falls.
    #[serde(skip)]
    pub curve: Vec<(f64, f64)>,
}

impl Quality {
    pub fn of(pairs: &Pairs, scores: &[f32]) -> Self {
        let reaching = |is_for_fitting| {
            thresholds::reaching(pairs.split(scores, is_for_fitting).map(|(is_true, &score)| (is_true, score)))
        };
        let fitted = reaching(true);
        let best = fitted.iter().max_by(|(_, a), (_, b)| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let threshold = best.map_or(0.0, |&(score, _)| score);
        let steps = reaching(false);
        let [falses, trues] = steps.last().map_or([1.0; 2], |&(_, counts)| counts);
        let [wrong, right] = steps.iter().rfind(|(score, _)| *score >= threshold).map_or([0.0; 2], |step| step.1);
        Self {
            threshold,
            accuracy: (right + falses - wrong) / (falses + trues),
            precision: right / (right + wrong).max(1.0),
            recall: right / trues,
            f1: 2.0 * right / (right + wrong + trues),
            curve: thresholds::roc(&steps),
        }
    }
}

/// Accuracy when the criteria get random weights.
#[derive(Serialize)]
pub struct Weightings {
    pub mean: f64,
    /// Each pair gets its best weighting, which only someone who knows the answer could pick.
    pub oracle: f64,
}

impl Weightings {
    pub fn of(pairs: &Pairs, explanations: &[Explanation], threshold: f32, seed: u32) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed.into());
        let mut score = |explanation: &Explanation| {
            let weighed = explanation.matches.iter().map(|matched| (rng.random::<f32>(), matched.score));
            let (sum, total) =
                weighed.fold((0.0, 0.0), |(sum, total), (weight, score)| (sum + weight * score, total + weight));
            sum / f32::max(total, f32::EPSILON)
        };
        let right: Vec<usize> = (pairs.split(explanations, false))
            .map(|(is_true, found)| (0..WEIGHTINGS).filter(|_| (score(found) >= threshold) == is_true).count())
            .collect();
        Self {
            mean: right.iter().sum::<usize>() as f64 / (right.len() * WEIGHTINGS) as f64,
            oracle: right.iter().filter(|&&count| count > 0).count() as f64 / right.len() as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_comes_from_the_other_split() {
        // True, then false, for offers 0 to 3. The even offers put the threshold at 0.6.
        let quality = Quality::of(&Pairs::draw(4, 1), &[0.9, 0.2, 0.7, 0.65, 0.6, 0.1, 0.5, 0.3]);
        assert_eq!((quality.threshold, quality.accuracy, quality.precision, quality.recall), (0.6, 0.5, 0.5, 0.5));
    }
}
