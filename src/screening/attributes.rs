//! A table's cells as a model's inputs.

use anyhow::{Context, Result};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::documents::cells::{Notation, is_blank, yes_or_no};
use crate::documents::table::{Row, Table};
use crate::text::{fold, one_line};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attribute {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Values {
    Numbers,
    YesOrNo,
    /// One input for each.
    Levels(Vec<String>),
}

#[derive(Debug, Default)]
pub(super) struct Problems {
    /// Columns that are blank, or have a value that training never saw.
    pub missing: Vec<String>,
    pub error: Option<String>,
}

/// A value without its case, accents and spacing. Every spelling of yes is one, and so is every no.
pub(super) fn level(cell: &str) -> String {
    match yes_or_no(cell).filter(|_| cell.chars().all(char::is_alphanumeric)) {
        Some(answer) => if answer { "yes" } else { "no" }.into(),
        None => fold(cell).split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

impl Attribute {
    pub fn width(&self) -> usize {
        if let Values::Levels(levels) = &self.values { levels.len() } else { 1 }
    }
}

/// One line of inputs for each row, with NaN where a value is missing, and what is wrong with each row.
pub(super) fn encode(attributes: &[Attribute], table: &Table, rows: &[&Row]) -> Result<(Array2<f32>, Vec<Problems>)> {
    let mut inputs = Array2::from_elem((rows.len(), attributes.iter().map(Attribute::width).sum()), f32::NAN);
    let slid = |row: &&Row| Problems {
        error: table.check_width(row).err().map(|error| format!("line {}: {error}", row.line)),
        missing: Vec::new(),
    };
    let mut problems: Vec<Problems> = rows.iter().map(slid).collect();
    let mut first = 0;
    for attribute in attributes {
        let column = table.find(&attribute.name)?;
        let notation = match attribute.values {
            Values::Numbers => Notation::of(rows.iter().map(|row| row.cell(column)))
                .with_context(|| format!("in the column \"{}\"", attribute.name))?,
            _ => Notation::Point,
        };
        for (index, (row, problems)) in rows.iter().zip(&mut problems).enumerate() {
            let cell = row.cell(column);
            let mut unreadable = |expected: &str| {
                _ = problems.error.get_or_insert_with(|| {
                    format!(
                        "line {}: \"{}\" in the column \"{}\" is not {expected}",
                        row.line,
                        one_line(cell, 40),
                        attribute.name
                    )
                })
            };
            match &attribute.values {
                _ if is_blank(cell) => {}
                Values::Numbers => notation
                    .read(cell)
                    .filter(|number| number.abs() < 1e15)
                    .map_or_else(|| unreadable("a number"), |number| inputs[[index, first]] = number as f32),
                Values::YesOrNo => yes_or_no(cell)
                    .map_or_else(|| unreadable("yes or no"), |answer| inputs[[index, first]] = f32::from(answer)),
                Values::Levels(levels) => {
                    if let Ok(own) = levels.binary_search(&level(cell)) {
                        (0..levels.len()).for_each(|offset| inputs[[index, first + offset]] = f32::from(offset == own));
                    }
                }
            }
            problems.missing.extend(inputs[[index, first]].is_nan().then(|| attribute.name.clone()));
        }
        first += attribute.width();
    }
    Ok((inputs, problems))
}
