//! Screens a large intake from a team's past decisions, with fuzzy c-means, a neural network and their combinations.
//!
//! It recommends whom to read first. It rejects no one.

mod attributes;
pub mod audit;
mod clusters;
mod columns;
mod learners;
mod metrics;
mod network;
mod predict;
mod report;

use anyhow::{Context, Result, bail, ensure};
use ndarray::{Array1, Array2, Axis};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use columns::{LeftOut, possible_outcomes, usual_positive};
pub use learners::Kind;
pub use metrics::Metrics;
pub use predict::{Move, Prediction};

use self::attributes::Attribute;
use self::learners::{Calibration, Fitted};
use crate::documents::table::Table;

const FORMAT: u32 = 1;
const FEWEST_ROWS: usize = 30;
const FEWEST_OF_A_CLASS: usize = 8;
const FOLDS: usize = 5;
/// Small tables are cross-validated several times, since one split of them says little.
const ROWS_WORTH_REPEATING: usize = 1000;

#[derive(Clone, Debug)]
pub struct Options {
    pub label: String,
    pub positive: String,
    /// `None` keeps the best.
    pub kind: Option<Kind>,
    pub seed: u64,
    /// Columns to use although they look like identifiers or give-aways. Protected ones cannot be kept.
    pub keep: Vec<String>,
    pub ignore: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
    format: u32,
    pub label: String,
    pub positive: String,
    pub rows: usize,
    /// Rows with no outcome, which taught nothing.
    pub rows_without_outcome: usize,
    pub left_out: Vec<LeftOut>,
    pub kind: Kind,
    /// On rows that each model had not seen. The first is the majority baseline.
    pub comparison: Vec<(Kind, Metrics)>,
    pub beats_baseline: bool,
    attributes: Vec<Attribute>,
    fitted: Fitted,
    /// One for each kind.
    calibrations: Vec<Calibration>,
}

/// A model with what its report is drawn from.
pub struct Training {
    pub model: Model,
    inputs: Array2<f32>,
    outcomes: Array1<f32>,
    /// Each kind's cross-validated probability for each row.
    held_out: Vec<Vec<f32>>,
}

pub fn train(table: &Table, options: &Options) -> Result<Training> {
    let label = table.find(&options.label)?;
    let (rows, outcomes) = columns::outcomes(table, label, &options.positive)?;
    let selected = outcomes.iter().filter(|&&outcome| outcome).count();
    ensure!(
        rows.len() >= FEWEST_ROWS,
        "the table has {} rows with an outcome, and at least {FEWEST_ROWS} are needed",
        rows.len()
    );
    ensure!(
        selected < rows.len(),
        "every row has \"{}\" in \"{}\", so there is nothing to tell apart",
        options.positive,
        options.label
    );
    let rarer = selected.min(rows.len() - selected);
    ensure!(
        rarer >= FEWEST_OF_A_CLASS,
        "the rarer outcome of \"{}\" has {rarer} rows, and at least {FEWEST_OF_A_CLASS} are needed",
        options.label
    );
    let (attributes, left_out) = columns::choose(table, &rows, &outcomes, label, options)?;
    if attributes.is_empty() {
        bail!(
            "no column is left to learn from: {}",
            left_out.iter().map(LeftOut::to_string).collect::<Vec<_>>().join("; ")
        );
    }
    let (raw, problems) = attributes::encode(&attributes, table, &rows)?;
    if let Some(error) = problems.into_iter().find_map(|problems| problems.error) {
        bail!(error);
    }
    let outcomes: Array1<f32> = outcomes.into_iter().map(f32::from).collect();
    let scores = cross_validate(&raw, &outcomes, options.seed);
    let calibrations: Vec<Calibration> = scores.iter().map(|scores| Calibration::fit(scores, &outcomes)).collect();
    let measured = Kind::ALL.map(|kind| measure(kind, &scores[kind as usize], calibrations[kind as usize], &outcomes));
    let (held_out, comparison): (Vec<Vec<f32>>, Vec<(Kind, Metrics)>) = measured.into_iter().unzip();
    // Squared error ranks models more steadily than accuracy does on a few hundred rows.
    let best = comparison[1..]
        .iter()
        .min_by(|a, b| a.1.brier.total_cmp(&b.1.brier))
        .map_or(Kind::NeuroFuzzy, |(kind, _)| *kind);
    let kind = options.kind.unwrap_or(best);
    let model = Model {
        format: FORMAT,
        label: table.header[label].clone(),
        positive: options.positive.clone(),
        rows: rows.len(),
        rows_without_outcome: table.rows.len() - rows.len(),
        left_out,
        kind,
        beats_baseline: comparison[kind as usize].1.beats(&comparison[Kind::Majority as usize].1),
        comparison,
        attributes,
        fitted: Fitted::train(&raw, &outcomes, options.seed),
        calibrations,
    };
    Ok(Training { model, inputs: raw, outcomes, held_out })
}

/// Each row's probability, and how well they and the recommendations agree with the outcomes.
fn measure(
    kind: Kind,
    scores: &[f32],
    calibration: Calibration,
    outcomes: &Array1<f32>,
) -> (Vec<f32>, (Kind, Metrics)) {
    let probabilities: Vec<f32> = scores.iter().map(|&score| calibration.apply(score)).collect();
    let decisions = scores.iter().zip(&probabilities).map(|(&score, &probability)| kind.recommends(score, probability));
    let metrics = Metrics::of(&probabilities, decisions, outcomes);
    (probabilities, (kind, metrics))
}

/// For each kind, each row's score from models that did not see it. Folds keep the outcomes' proportions.
fn cross_validate(raw: &Array2<f32>, outcomes: &Array1<f32>, seed: u64) -> Vec<Vec<f32>> {
    let repeats = if outcomes.len() < ROWS_WORTH_REPEATING { 3 } else { 1 };
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut splits: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
    for _ in 0..repeats {
        let mut order: Vec<usize> = (0..outcomes.len()).collect();
        order.shuffle(&mut rng);
        order.sort_by_key(|&row| outcomes[row] > 0.5);
        let part = |fold, is_held: bool| {
            order
                .iter()
                .enumerate()
                .filter(|(place, _)| (place % FOLDS == fold) == is_held)
                .map(|(_, &row)| row)
                .collect()
        };
        splits.extend((0..FOLDS).map(|fold| (part(fold, false), part(fold, true))));
    }
    let score = |(training, held): &(Vec<usize>, Vec<usize>)| {
        let fitted = Fitted::train(&raw.select(Axis(0), training), &outcomes.select(Axis(0), training), seed);
        Kind::ALL.map(|kind| fitted.scores(kind, &raw.select(Axis(0), held)))
    };
    let mut scores = vec![vec![0.0; outcomes.len()]; Kind::ALL.len()];
    for ((_, held), by_kind) in splits.iter().zip(splits.par_iter().map(score).collect::<Vec<_>>()) {
        for (all, own) in scores.iter_mut().zip(by_kind) {
            held.iter().zip(own).for_each(|(&row, score)| all[row] += score / repeats as f32);
        }
    }
    scores
}

impl Model {
    pub fn from_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        const NOT_A_MODEL: &str = "it is not a screening model, or it is damaged";
        let format = serde_json::from_slice::<Versioned>(json).context(NOT_A_MODEL)?.format;
        ensure!(
            format <= FORMAT,
            "it was written by a newer Shortlister (format {format}, where this one reads {FORMAT})"
        );
        let model: Self = serde_json::from_slice(json).context(NOT_A_MODEL)?;
        ensure!(
            model.fitted.has_width(model.attributes.iter().map(Attribute::width).sum())
                && [model.comparison.len(), model.calibrations.len()] == [Kind::ALL.len(); 2],
            NOT_A_MODEL
        );
        Ok(model)
    }

    pub fn inputs(&self) -> Vec<&str> {
        self.attributes.iter().map(|attribute| attribute.name.as_str()).collect()
    }

    pub fn metrics(&self, kind: Kind) -> &Metrics {
        &self.comparison[kind as usize].1
    }

    /// Every kind's figures on another table with known outcomes, as the paper tests them.
    pub fn evaluate(&self, table: &Table) -> Result<Vec<(Kind, Metrics)>> {
        let (rows, outcomes) = columns::outcomes(table, table.find(&self.label)?, &self.positive)?;
        let (raw, problems) = attributes::encode(&self.attributes, table, &rows)?;
        if let Some(error) = problems.into_iter().find_map(|problems| problems.error) {
            bail!(error);
        }
        let outcomes: Array1<f32> = outcomes.into_iter().map(f32::from).collect();
        let scores = |kind| self.fitted.scores(kind, &raw).to_vec();
        Ok(Kind::ALL.map(|kind| measure(kind, &scores(kind), self.calibrations[kind as usize], &outcomes).1).into())
    }
}
