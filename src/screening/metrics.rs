//! How well probabilities and decisions fit the outcomes.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::thresholds;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Metrics {
    pub accuracy: f32,
    /// The chance that a selected row has a higher probability than another.
    pub auc: f32,
    /// The mean squared error of the probabilities.
    pub brier: f32,
    /// By outcome, then by recommendation. Index 1 is "selected".
    pub confusion: [[usize; 2]; 2],
}

impl Metrics {
    pub(super) fn of(probabilities: &[f32], decisions: impl Iterator<Item = bool>, outcomes: &Array1<f32>) -> Self {
        let mut confusion = [[0; 2]; 2];
        decisions
            .zip(outcomes)
            .for_each(|(decision, &outcome)| confusion[outcome as usize][usize::from(decision)] += 1);
        let count = outcomes.len() as f32;
        Self {
            accuracy: (confusion[0][0] + confusion[1][1]) as f32 / count,
            auc: roc(probabilities, outcomes)
                .windows(2)
                .map(|step| (step[1].0 - step[0].0) * (step[0].1 + step[1].1) / 2.0)
                .sum::<f64>() as f32,
            brier: probabilities
                .iter()
                .zip(outcomes)
                .map(|(probability, outcome)| (probability - outcome).powi(2))
                .sum::<f32>()
                / count,
            confusion,
        }
    }

    /// The best of five models beats a coin by chance alone, so the lead must pass one standard error.
    pub fn beats(&self, baseline: &Self) -> bool {
        let rows = self.confusion.as_flattened().iter().sum::<usize>() as f32;
        self.accuracy > baseline.accuracy + (baseline.accuracy * (1.0 - baseline.accuracy) / rows).sqrt()
    }
}

pub(super) fn roc(probabilities: &[f32], outcomes: &Array1<f32>) -> Vec<(f64, f64)> {
    thresholds::roc(&thresholds::reaching(
        outcomes.iter().map(|&outcome| outcome > 0.5).zip(probabilities.iter().copied()),
    ))
}
