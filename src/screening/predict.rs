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
    pub reason: String,
    /// Attributes that were blank or new, and were taken as average.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Model {
    fn probabilities(&self, raw: &Array2<f32>) -> Array1<f32> {
        self.fitted.scores(self.kind, raw).mapv_into(|score| self.calibration.apply(score))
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
            let probability = Some(self.calibration.apply(scores[index])).filter(|_| problems.error.is_none());
            let mut moves: Vec<(f32, usize)> = effects
                .iter()
                .map(|effect| effect[index])
                .zip(0..)
                .filter(|(effect, _)| effect.abs() >= NOTABLE)
                .collect();
            moves.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
            let describe = |&(effect, attribute): &(f32, usize)| {
                let (name, value) =
                    (&self.attributes[attribute].name, one_line(rows[index].cell(columns[attribute]), 30));
                format!(
                    "{name} ({value}) {} it by {:.0}",
                    if effect > 0.0 { "raises" } else { "lowers" },
                    100.0 * effect.abs()
                )
            };
            let reason = match (probability, &moves[..]) {
                (None, _) => String::new(),
                (Some(probability), []) => {
                    format!("The chance is {:.0}%, and no single attribute moves it much.", 100.0 * probability)
                }
                (Some(probability), _) => format!(
                    "The chance is {:.0}%: {} points.",
                    100.0 * probability,
                    moves.iter().take(REASONS).map(describe).collect::<Vec<_>>().join(", ")
                ),
            };
            let recommended = probability
                .filter(|_| self.beats_baseline)
                .map(|probability| self.kind.recommends(scores[index], probability));
            Prediction {
                line: rows[index].line,
                probability,
                recommended,
                reason,
                missing: problems.missing,
                error: problems.error,
            }
        };
        Ok(problems.into_par_iter().enumerate().map(predict).collect())
    }
}

impl Prediction {
    /// The table with the predictions before its own columns, likeliest first. The first row is the header.
    pub fn beside(predictions: &[Self], table: &Table) -> Vec<Vec<String>> {
        let mut pairs: Vec<(&Self, &Row)> = predictions.iter().zip(&table.rows).collect();
        pairs.sort_by(|a, b| b.0.probability.unwrap_or(2.0).total_cmp(&a.0.probability.unwrap_or(2.0)));
        let width = table.header.len();
        let row = |(prediction, row): (&Self, &Row)| {
            let advice =
                prediction.recommended.map_or("", |is_first| if is_first { "read first" } else { "read later" });
            let own = [
                prediction.probability.map_or(String::new(), |probability| format!("{:.0}", 100.0 * probability)),
                advice.into(),
                prediction.error.clone().unwrap_or(prediction.reason.clone()),
                prediction.missing.join(", "),
            ];
            own.into_iter().chain((0..width).map(|column| row.cell(column).to_owned())).collect()
        };
        let header = ["Chance %", "Advice", "Reason", "Missing"]
            .map(str::to_owned)
            .into_iter()
            .chain(table.header.iter().cloned())
            .collect();
        [header].into_iter().chain(pairs.into_iter().map(row)).collect()
    }
}
