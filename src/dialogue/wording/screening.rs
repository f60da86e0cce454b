//! A screening's predictions in the recruiter's language.

use super::percent;
use super::phrases::sentence;
use crate::dialogue::reply::note;
use crate::documents::table::{Row, Table};
use crate::screening::{Move, Prediction};
use crate::text::Language;

/// The chance, and what moved it. Empty for a row that could not be read.
pub fn reason_for(prediction: &Prediction, language: Language) -> String {
    let Some(probability) = prediction.probability else { return String::new() };
    let describe = |Move { attribute, value, effect }: &Move| {
        let key = if *effect > 0.0 { "raises-chance" } else { "lowers-chance" };
        sentence(
            language,
            &note!(key, attribute = attribute.as_str(), value = value.as_str(), points = percent(effect.abs())),
        )
    };
    let moves: Vec<String> = prediction.moves.iter().map(describe).collect();
    sentence(language, &note!("chance", percent = percent(probability), count = moves.len(), moves = moves.join(", ")))
}

/// The table with the predictions before its own columns, likeliest first. The first row is the header.
pub fn predictions_beside(table: &Table, predictions: &[Prediction], language: Language) -> Vec<Vec<String>> {
    let mut pairs: Vec<(&Prediction, &Row)> = predictions.iter().zip(&table.rows).collect();
    pairs.sort_by(|a, b| b.0.probability.unwrap_or(2.0).total_cmp(&a.0.probability.unwrap_or(2.0)));
    let [later, first, columns] =
        ["read-later", "read-first", "screening-columns"].map(|key| sentence(language, &note!(key)));
    let row = |(prediction, row): (&Prediction, &Row)| {
        let own = [
            prediction.probability.map_or(String::new(), |probability| percent(probability).to_string()),
            prediction.recommended.map_or(String::new(), |is_first| if is_first { &first } else { &later }.clone()),
            prediction.error.clone().unwrap_or_else(|| reason_for(prediction, language)),
            prediction.missing.join(", "),
        ];
        own.into_iter().chain((0..table.header.len()).map(|column| row.cell(column).to_owned())).collect()
    };
    let header = columns.split(", ").map(str::to_owned).chain(table.header.iter().cloned()).collect();
    [header].into_iter().chain(pairs.into_iter().map(row)).collect()
}
