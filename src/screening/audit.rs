//! Selection rates and impact ratios by group, from a demographics table that scoring never sees.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::documents::cells::is_blank;
use crate::documents::table::{Row, Table, column_key};
use crate::text::{WordSet, fold, is_protected_column, one_line, words};

/// New York City's rules let a smaller group be left out of the ratios. It is still counted.
const SMALLEST_SHARE: f64 = 0.02;
const UNKNOWN: &str = "unknown";
const MOST_GROUPS: usize = 30;

#[derive(Debug, Serialize)]
pub struct GroupRate {
    /// A column, or several joined by " × ".
    pub attribute: String,
    pub group: String,
    pub people: usize,
    pub selected: usize,
    pub rate: f64,
    /// The rate over the best group's. `None` for the unknown and for very small groups.
    pub impact_ratio: Option<f64>,
}

/// `outcomes` says, for each person's id, whether they were selected. `by` names columns; without it, the protected ones are used.
pub fn rates(
    outcomes: &[(String, bool)],
    demographics: &Table,
    id_column: usize,
    by: &[String],
) -> Result<Vec<GroupRate>> {
    let has_few_groups = |column: usize| {
        let groups: HashSet<_> = demographics.rows.iter().map(|row| group_of(demographics, row, column)).collect();
        groups.len() <= MOST_GROUPS
    };
    let usual = (0..demographics.header.len()).filter(|&column| {
        column != id_column && is_protected_column(&demographics.header[column]) && has_few_groups(column)
    });
    let columns: Vec<usize> = if by.is_empty() {
        usual.collect()
    } else {
        by.iter().map(|name| demographics.find(name)).collect::<Result<_>>()?
    };
    ensure!(
        !columns.is_empty(),
        "the demographics table has no column such as sex or ethnicity; name the groups' columns with --by"
    );
    // Letter case tells two ids apart, and never two email addresses.
    let key = |id: &str| if id.contains('@') { fold(id) } else { id.to_owned() };
    let with_id = demographics.rows.iter().filter(|row| !is_blank(row.cell(id_column)));
    let mut by_id: HashMap<String, &Row> = HashMap::new();
    for row in with_id {
        let Some(earlier) = by_id.insert(key(row.cell(id_column)), row) else { continue };
        ensure!(
            columns
                .iter()
                .all(|&column| group_of(demographics, earlier, column) == group_of(demographics, row, column)),
            "lines {} and {} put one id in different groups",
            earlier.line,
            row.line
        );
    }
    ensure!(
        outcomes.iter().any(|(id, _)| by_id.contains_key(&key(id))),
        "no id in the column \"{}\" is that of a person assessed",
        demographics.header[id_column]
    );
    let singles = columns.iter().map(|&column| vec![column]);
    let pairs = columns
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| columns[index + 1..].iter().map(move |&other| vec![one, other]));
    let mut rates = Vec::new();
    for columns in singles.chain(pairs) {
        let mut groups: BTreeMap<String, (usize, usize)> = BTreeMap::new();
        for (id, is_selected) in outcomes {
            let own = by_id.get(&key(id)).and_then(|row| {
                columns.iter().map(|&column| group_of(demographics, row, column)).collect::<Option<Vec<_>>>()
            });
            let (people, selected) = groups.entry(own.map_or(UNKNOWN.into(), |own| own.join(" × "))).or_default();
            (*people, *selected) = (*people + 1, *selected + usize::from(*is_selected));
        }
        let counts =
            |group: &str, people: usize| group != UNKNOWN && people as f64 >= SMALLEST_SHARE * outcomes.len() as f64;
        let rate = |&(people, selected): &(usize, usize)| selected as f64 / people as f64;
        let best = groups
            .iter()
            .filter(|(group, tally)| counts(group, tally.0))
            .map(|(_, tally)| rate(tally))
            .fold(0.0, f64::max);
        let attribute =
            columns.iter().map(|&column| demographics.header[column].as_str()).collect::<Vec<_>>().join(" × ");
        rates.extend(groups.into_iter().map(|(group, tally)| {
            let impact_ratio = (counts(&group, tally.0) && best > 0.0).then(|| rate(&tally) / best);
            GroupRate {
                attribute: attribute.clone(),
                group,
                people: tally.0,
                selected: tally.1,
                rate: rate(&tally),
                impact_ratio,
            }
        }));
    }
    Ok(rates)
}

/// `None` where the person did not say. Ages come in decades, and each sex under one spelling.
fn group_of(table: &Table, row: &Row, column: usize) -> Option<String> {
    static DECLINES: WordSet =
        WordSet::new("prefer decline declined undisclosed disclose unspecified wish souhaite renseigne");
    let (cell, name) = (one_line(&row.cell(column).to_lowercase(), 40), column_key(&table.header[column]));
    if is_blank(&cell) || DECLINES.has_any(&words(&cell)) {
        return None;
    }
    let is_sex = ["sex", "gender", "genre"].iter().any(|word| name.contains(word));
    Some(match (cell.as_str(), cell.parse::<u8>()) {
        (_, Ok(age @ 14..)) if name == "age" => format!("{} to {}", age / 10 * 10, u16::from(age / 10 * 10) + 9),
        ("f" | "w" | "woman" | "femme", _) if is_sex => "female".into(),
        ("m" | "h" | "man" | "homme", _) if is_sex => "male".into(),
        _ => cell,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(rows: &[&str]) -> Result<Vec<String>> {
        let row = |(text, line): (&&str, u32)| Row { line, cells: text.split(',').map(str::to_owned).collect() };
        let header = ["Id", "Sex", "Age"].map(str::to_owned).into();
        let table = Table { header, rows: rows.iter().zip(2..).map(row).collect(), ..Table::default() };
        let outcomes: Vec<_> = table.rows.iter().map(|row| (row.cell(0).to_owned(), true)).collect();
        let singles = rates(&outcomes, &table, 0, &[])?.into_iter().filter(|rate| !rate.attribute.contains('×'));
        Ok(singles.map(|rate| format!("{} {}", rate.group, rate.people)).collect())
    }

    #[test]
    fn spellings_share_a_group_and_a_refusal_has_none() {
        let found = groups(&["a,F,28", "b,female,21", "c,M,44", "d,Prefer not to say,"]).unwrap();
        assert_eq!(found, ["female 2", "male 1", "unknown 1", "20 to 29 2", "40 to 49 1", "unknown 1"]);
        assert_eq!(
            groups(&["a,F,28", "a,M,28"]).unwrap_err().to_string(),
            "lines 2 and 3 put one id in different groups"
        );
    }
}
