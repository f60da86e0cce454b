//! A probability for each row, and the attributes that moved it most.

use anyhow::Result;
use ndarray::{Array1, Array2, s};
use rayon::prelude::*;
use serde::Serialize;

use super::{Model, attributes};
use crate::documents::table::{Row, Table};
use crate::text::one_line;

const REASONS: usize = 3;
/// In points of probability.
const NOTABLE: f32 = 0.01;

#[derive(Debug, Serialize)]
pub struct Prediction {
    pub line: u32,
    /// `None` for a row with a cell that cannot be read.
    pub probability: Option<f32>,
    /// To be read first. `None` where there is no probability, or the model is no better than the baseline.
    pub recommended: Option<bool>,
    /// The largest first.
    pub moves: Vec<Move>,
    /// Attributes that were blank or new, and were taken as average.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What one attribute does to a row's probability.
#[derive(Debug, Serialize)]
pub struct Move {
    pub attribute: String,
    pub value: String,
    /// Against an average value. Below 0 where it lowers the probability.
    pub effect: f32,
}

impl Model {
    fn probabilities(&self, raw: &Array2<f32>) -> Array1<f32> {
        self.fitted.scores(self.kind, raw).mapv_into(|score| self.calibrations[self.kind as usize].apply(score))
    }

    /// For each attribute, how far each row's probability is from what it would be with an average value there.
    pub(super) fn effects(&self, raw: &Array2<f32>) -> Vec<Array1<f32>> {
        let actual = self.probabilities(raw);
        let effect = |index: usize| {
            let first: usize = self.attributes[..index].iter().map(attributes::Attribute::width).sum();
            let mut without = raw.clone();
            without.slice_mut(s![.., first..first + self.attributes[index].width()]).fill(f32::NAN);
            &actual - self.probabilities(&without)
        };
        (0..self.attributes.len()).into_par_iter().map(effect).collect()
    }

    /// One for each row, in their order.
    pub fn predict(&self, table: &Table) -> Result<Vec<Prediction>> {
        let rows: Vec<&Row> = table.rows.iter().collect();
        let (raw, problems) = attributes::encode(&self.attributes, table, &rows)?;
        let columns: Vec<usize> =
            self.attributes.iter().map(|attribute| table.find(&attribute.name)).collect::<Result<_>>()?;
        let (scores, effects) = (self.fitted.scores(self.kind, &raw), self.effects(&raw));
        let predict = |(index, problems): (usize, attributes::Problems)| {
            let probability =
                Some(self.calibrations[self.kind as usize].apply(scores[index])).filter(|_| problems.error.is_none());
            let mut moves: Vec<(f32, usize)> = effects
                .iter()
                .map(|effect| effect[index])
                .zip(0..)
                .filter(|(effect, _)| effect.abs() >= NOTABLE)
                .collect();
            moves.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
            let describe = |&(effect, attribute): &(f32, usize)| Move {
                attribute: self.attributes[attribute].name.clone(),
                value: one_line(rows[index].cell(columns[attribute]), 30),
                effect,
            };
            let recommended = probability
                .filter(|_| self.beats_baseline)
                .map(|probability| self.kind.recommends(scores[index], probability));
            Prediction {
                line: rows[index].line,
                probability,
                recommended,
                moves: moves.iter().take(REASONS).filter(|_| probability.is_some()).map(describe).collect(),
                missing: problems.missing,
                error: problems.error,
            }
        };
        Ok(problems.into_par_iter().enumerate().map(predict).collect())
    }
}
