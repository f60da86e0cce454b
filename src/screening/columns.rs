//! Decides which columns a model may learn from.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Options;
use super::attributes::{Attribute, Values, level};
use crate::documents::cells::{Notation, is_blank, yes_or_no};
use crate::documents::table::{Row, Table};
use crate::text::{WordSet, is_protected_column, one_line, spaced, words};

const MOST_LEVELS: usize = 40;
/// One column that is right this often for both outcomes is a copy or a consequence of the outcome.
const GIVE_AWAY: f32 = 0.98;

static IDENTIFIERS: WordSet = WordSet::new(
    "id uuid name names firstname lastname surname fullname nom prenom email mail phone mobile telephone address adresse zip zipcode \
     postcode postal url linkedin ssn passport rownames index roll matricule identifiant",
);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    pub column: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Protected,
    Identifier,
    GivesOutcomeAway,
    FreeText,
    Constant,
    Ignored,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::dialogue::wording::sentence(Default::default(), &self.note()))
    }
}

impl LeftOut {
    pub fn note(&self) -> crate::dialogue::Note {
        crate::dialogue::note!(
            "column-left-out",
            column = one_line(&self.column, 40),
            reason = format!("{:?}", self.reason)
        )
    }
}

/// Each distinct value as first written, by its [`level`], with its count.
fn levels<'a>(cells: impl Iterator<Item = &'a str>) -> BTreeMap<String, (&'a str, usize)> {
    let mut levels = BTreeMap::new();
    cells.filter(|cell| !is_blank(cell)).for_each(|cell| levels.entry(level(cell)).or_insert((cell, 0)).1 += 1);
    levels
}

/// The columns that could be an outcome, each with its values.
pub fn possible_outcomes(table: &Table) -> Vec<(&str, Vec<&str>)> {
    let values = |column| {
        levels(table.rows.iter().map(|row| row.cell(column))).into_values().map(|(value, _)| value).collect::<Vec<_>>()
    };
    table
        .header
        .iter()
        .enumerate()
        .map(|(column, name)| (name.as_str(), values(column)))
        .filter(|(name, values)| (2..=6).contains(&values.len()) && !is_protected_column(name))
        .collect()
}

/// The value that plainly means "selected", if just one does.
pub fn usual_positive<'a>(values: &[&'a str]) -> Option<&'a str> {
    static SELECTED: WordSet = WordSet::new(
        "selected hired placed accepted accept admitted pass passed offer offered shortlisted retenu retenue embauche admis recrute",
    );
    let mut positive = values
        .iter()
        .filter(|value| yes_or_no(value) == Some(true) || matches!(&words(value)[..], [word] if SELECTED.has(word)));
    positive.next().copied().filter(|_| positive.next().is_none())
}

/// The rows that have an outcome, and whether each is the positive one.
pub(super) fn outcomes<'a>(table: &'a Table, label: usize, positive: &str) -> Result<(Vec<&'a Row>, Vec<bool>)> {
    const UNDECIDED: [&str; 8] =
        ["pending", "tbd", "undecided", "in progress", "in process", "on hold", "en cours", "en attente"];
    let is_decided = |cell: &str| !is_blank(cell) && !UNDECIDED.contains(&level(cell).as_str());
    let rows: Vec<&Row> = table.rows.iter().filter(|row| is_decided(row.cell(label))).collect();
    let outcomes: Vec<bool> = rows.iter().map(|row| level(row.cell(label)) == level(positive)).collect();
    let values = || {
        levels(rows.iter().map(|row| row.cell(label)))
            .into_values()
            .take(8)
            .map(|(value, _)| one_line(value, 30))
            .collect::<Vec<_>>()
            .join(", ")
    };
    ensure!(
        outcomes.contains(&true),
        "no row has \"{positive}\" in \"{}\"; its values are {}",
        table.header[label],
        values()
    );
    Ok((rows, outcomes))
}

pub(super) fn choose(
    table: &Table,
    rows: &[&Row],
    outcomes: &[bool],
    label: usize,
    options: &Options,
) -> Result<(Vec<Attribute>, Vec<LeftOut>)> {
    let named = |names: &[String]| names.iter().map(|name| table.find(name)).collect::<Result<BTreeSet<usize>>>();
    let (kept, ignored) = (named(&options.keep)?, named(&options.ignore)?);
    let (mut attributes, mut left_out) = (Vec::new(), Vec::new());
    for (column, name) in table.header.iter().enumerate().filter(|&(column, _)| column != label) {
        let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).collect();
        let levels = levels(cells.iter().copied());
        let is_checked = !kept.contains(&column);
        let verdict = if is_protected_column(name) || holds_a_trait(&levels) {
            Err(Reason::Protected)
        } else if ignored.contains(&column) {
            Err(Reason::Ignored)
        } else if is_checked && is_identifier(name, &cells) {
            Err(Reason::Identifier)
        } else if is_checked && gives_away(&cells, outcomes, levels.len()) {
            Err(Reason::GivesOutcomeAway)
        } else {
            values(&levels)
        };
        match verdict {
            Ok(values) => attributes.push(Attribute { name: name.clone(), values }),
            Err(reason) => left_out.push(LeftOut { column: name.clone(), reason }),
        }
    }
    Ok((attributes, left_out))
}

/// A column of "M" and "F" is one of sex, whatever it is called.
fn holds_a_trait(levels: &BTreeMap<String, (&str, usize)>) -> bool {
    let names_one = |value: &&String| matches!(&words(value)[..], [word] if crate::text::is_protected(word) && word.span().len() > 2);
    let has = |value: &str| levels.contains_key(value);
    (levels.len() <= 3 && has("f") && (has("m") || has("h")))
        || (levels.len() <= 12 && levels.keys().filter(names_one).count() >= 2)
}

fn is_identifier(name: &str, cells: &[&str]) -> bool {
    let numbers: Option<Vec<i64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    let counts_rows = numbers.is_some_and(|mut numbers| {
        let is_rising =
            numbers.is_sorted_by(|a, b| a < b) && numbers[numbers.len() - 1] - numbers[0] < 2 * numbers.len() as i64;
        numbers.sort_unstable();
        is_rising || numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    });
    let name = spaced(name);
    let parts = words(&name);
    counts_rows
        || parts.is_empty()
        || IDENTIFIERS.has_any(&parts)
        || (parts.len() > 1
            && name.to_lowercase().trim_end_matches('.').ends_with("no")
            && parts[parts.len() - 1].span().len() == 2)
}

/// Does being blank, being one of some values, or passing one threshold tell the outcome?
fn gives_away(cells: &[&str], outcomes: &[bool], level_count: usize) -> bool {
    let totals = [false, true].map(|class| outcomes.iter().filter(|&&outcome| outcome == class).count() as f32);
    let by_groups = |group: &dyn Fn(&str) -> String| {
        let mut shares: BTreeMap<String, [f32; 2]> = BTreeMap::new();
        cells.iter().zip(outcomes).for_each(|(cell, &outcome)| {
            shares.entry(group(cell)).or_default()[usize::from(outcome)] += 1.0 / totals[usize::from(outcome)]
        });
        shares.values().map(|[no, yes]| no.max(*yes)).sum::<f32>() / 2.0
    };
    let notation = Notation::of(cells.iter().copied()).unwrap_or_default();
    let mut numbers: Vec<(f64, bool)> =
        cells.iter().zip(outcomes).filter_map(|(cell, &outcome)| Some((notation.read(cell)?, outcome))).collect();
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut lead = 0.0_f32;
    let widest_lead = numbers.chunk_by(|a, b| a.0 == b.0).fold(0.0_f32, |widest, equal| {
        lead += equal.iter().map(|&(_, outcome)| if outcome { 1.0 / totals[1] } else { -1.0 / totals[0] }).sum::<f32>();
        widest.max(lead.abs())
    });
    by_groups(&|cell| is_blank(cell).to_string()) >= GIVE_AWAY
        || (level_count <= cells.len() / 8 && by_groups(&level) >= GIVE_AWAY)
        || (1.0 + widest_lead) / 2.0 >= GIVE_AWAY
}

fn values(levels: &BTreeMap<String, (&str, usize)>) -> Result<Values, Reason> {
    // A word that recurs among numbers is an answer, as in "some". One that stands alone is a slip, and is reported.
    const RECURS: usize = 4;
    let count = |is_counted: &dyn Fn(&str, usize) -> bool| {
        levels.values().filter(|&&(cell, count)| is_counted(cell, count)).map(|(_, count)| count).sum::<usize>()
    };
    let is_number = |cell: &str| Notation::Point.read(cell).or(Notation::Comma.read(cell)).is_some();
    let (filled, numeric) = (count(&|_, _| true), count(&|cell, _| is_number(cell)));
    let has_answers = levels.len() <= MOST_LEVELS && count(&|cell, count| !is_number(cell) && count >= RECURS) > 0;
    match levels.len() {
        0 | 1 => Err(Reason::Constant),
        2 if levels.contains_key("yes") && levels.contains_key("no") => Ok(Values::YesOrNo),
        _ if numeric * 5 >= filled * 4 && !has_answers => Ok(Values::Numbers),
        distinct if distinct <= MOST_LEVELS && distinct * 3 <= filled => {
            Ok(Values::Levels(levels.keys().cloned().collect()))
        }
        _ => Err(Reason::FreeText),
    }
}
