//! The kinds of model, trained together on the same normalised rows.

use ndarray::{Array1, Array2, Axis};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::clusters::Clusters;
use super::network::{Network, sigmoid};

const CLUSTERS: usize = 4;
const HIDDEN_UNITS: usize = 16;
/// Centres settle long before this many rows.
const MOST_CLUSTERED_ROWS: usize = 10_000;
/// One extreme value must not decide a row, so inputs stop this many standard deviations out.
const REACH: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Always the commoner outcome.
    #[value(skip)]
    Majority,
    Logistic,
    FuzzyCMeans,
    Network,
    /// The paper's combination: selected if fuzzy c-means or the network says so.
    Either,
    /// A network that also sees the fuzzy memberships.
    NeuroFuzzy,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Majority, Self::Logistic, Self::FuzzyCMeans, Self::Network, Self::Either, Self::NeuroFuzzy];

    pub fn name(self) -> &'static str {
        ["majority baseline", "logistic regression", "fuzzy c-means", "network", "neuro-fuzzy, either", "neuro-fuzzy"]
            [self as usize]
    }

    pub(super) fn recommends(self, score: f32, probability: f32) -> bool {
        if matches!(self, Self::Either | Self::Majority) { score >= 0.5 } else { probability >= 0.5 }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Fitted {
    pub means: Array1<f32>,
    pub spreads: Array1<f32>,
    pub clusters: Clusters,
    /// The share selected in each cluster, and among all rows.
    pub cluster_rates: Array1<f32>,
    rate: f32,
    logistic: Network,
    network: Network,
    neuro_fuzzy: Network,
}

impl Fitted {
    /// Everything, the normalisation included, comes from these rows alone.
    pub fn train(raw: &Array2<f32>, outcomes: &Array1<f32>, seed: u64) -> Self {
        let mean = |values: &mut dyn Iterator<Item = f32>| {
            let (sum, count) = values
                .filter(|value| !value.is_nan())
                .fold((0.0, 0.0_f64), |(sum, count), value| (sum + f64::from(value), count + 1.0));
            (sum / count.max(1.0)) as f32
        };
        let means = raw.map_axis(Axis(0), |column| mean(&mut column.iter().copied()));
        // A rare yes would otherwise stand many deviations out.
        let is_flag = |column: &ndarray::ArrayView1<'_, f32>| {
            column.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan())
        };
        let spread = |(column, centre): (ndarray::ArrayView1<'_, f32>, &f32)| {
            if is_flag(&column) {
                0.5
            } else {
                mean(&mut column.iter().map(|value| (value - centre).powi(2))).sqrt().max(1e-6)
            }
        };
        let spreads = raw.columns().into_iter().zip(&means).map(spread).collect();
        let inputs = normalise(raw, &means, &spreads);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let sample =
            rand::seq::index::sample(&mut rng, inputs.nrows(), inputs.nrows().min(MOST_CLUSTERED_ROWS)).into_vec();
        let clusters = Clusters::fit(&inputs.select(Axis(0), &sample), CLUSTERS, &mut rng);
        let memberships = clusters.memberships(&inputs);
        let plain =
            || (Network::train(&inputs, outcomes, 0, seed), Network::train(&inputs, outcomes, HIDDEN_UNITS, seed));
        let ((logistic, network), neuro_fuzzy) = rayon::join(plain, || {
            Network::train(&with_memberships(&inputs, &memberships), outcomes, HIDDEN_UNITS, seed)
        });
        let cluster_rates = memberships.t().dot(outcomes) / (memberships.sum_axis(Axis(0)) + 1e-9);
        Self {
            means,
            spreads,
            clusters,
            cluster_rates,
            rate: outcomes.mean().unwrap_or(0.0),
            logistic,
            network,
            neuro_fuzzy,
        }
    }

    /// Guards against a model file that was edited or cut.
    pub fn has_width(&self, width: usize) -> bool {
        let are_sized = [self.means.len(), self.spreads.len()] == [width; 2]
            && self.clusters.centres.dim() == (self.cluster_rates.len(), width);
        are_sized
            && self.logistic.has_width(width)
            && self.network.has_width(width)
            && self.neuro_fuzzy.has_width(width + self.cluster_rates.len())
    }

    pub fn normalised(&self, raw: &Array2<f32>) -> Array2<f32> {
        normalise(raw, &self.means, &self.spreads)
    }

    /// Between 0 and 1, and not yet calibrated.
    pub fn scores(&self, kind: Kind, raw: &Array2<f32>) -> Array1<f32> {
        let inputs = self.normalised(raw);
        let fuzzy = || self.clusters.memberships(&inputs).dot(&self.cluster_rates);
        match kind {
            Kind::Majority => Array1::from_elem(raw.nrows(), self.rate),
            Kind::Logistic => self.logistic.probabilities(inputs.view()),
            Kind::FuzzyCMeans => fuzzy(),
            Kind::Network => self.network.probabilities(inputs.view()),
            Kind::Either => fuzzy()
                .iter()
                .zip(self.network.probabilities(inputs.view()))
                .map(|(fuzzy, network)| fuzzy.max(network))
                .collect(),
            Kind::NeuroFuzzy => {
                self.neuro_fuzzy.probabilities(with_memberships(&inputs, &self.clusters.memberships(&inputs)).view())
            }
        }
    }
}

/// A missing value becomes the mean.
fn normalise(raw: &Array2<f32>, means: &Array1<f32>, spreads: &Array1<f32>) -> Array2<f32> {
    ((raw - means) / spreads).mapv_into(|value| if value.is_nan() { 0.0 } else { value.clamp(-REACH, REACH) })
}

fn with_memberships(inputs: &Array2<f32>, memberships: &Array2<f32>) -> Array2<f32> {
    ndarray::concatenate![Axis(1), *inputs, *memberships].as_standard_layout().into_owned()
}

/// Platt scaling: a slope and a shift on the log-odds, fitted on cross-validated scores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Calibration {
    slope: f32,
    shift: f32,
}

fn logit(score: f32) -> f32 {
    let score = score.clamp(1e-5, 1.0 - 1e-5);
    (score / (1.0 - score)).ln()
}

impl Calibration {
    /// By Newton's method, held towards no change, so that a constant score stays as it is.
    pub fn fit(scores: &[f32], outcomes: &Array1<f32>) -> Self {
        const PRIOR: f64 = 2.0;
        let mut fit = Self { slope: 1.0, shift: 0.0 };
        for _ in 0..25 {
            let (mut by_slope, mut by_shift) = (PRIOR * f64::from(fit.slope - 1.0), PRIOR * f64::from(fit.shift));
            let (mut slope_slope, mut slope_shift, mut shift_shift) = (PRIOR, 0.0, PRIOR);
            for (&score, &outcome) in scores.iter().zip(outcomes) {
                let (x, probability) = (f64::from(logit(score)), f64::from(fit.apply(score)));
                let (error, curvature) =
                    (probability - f64::from(outcome), (probability * (1.0 - probability)).max(0.02));
                (by_slope, by_shift) = (by_slope + error * x, by_shift + error);
                (slope_slope, slope_shift, shift_shift) =
                    (slope_slope + curvature * x * x, slope_shift + curvature * x, shift_shift + curvature);
            }
            let determinant = slope_slope * shift_shift - slope_shift * slope_shift;
            // A negative slope would turn the model's advice around.
            fit.slope =
                (fit.slope - ((shift_shift * by_slope - slope_shift * by_shift) / determinant) as f32).max(0.05);
            fit.shift -= ((slope_slope * by_shift - slope_shift * by_slope) / determinant) as f32;
        }
        fit
    }

    pub fn apply(self, score: f32) -> f32 {
        sigmoid(self.slope * logit(score) + self.shift)
    }
}
