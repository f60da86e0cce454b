//! Selection rates and impact ratios by group, from a demographics table that scoring never sees.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::documents::cells::is_blank;
use crate::documents::table::{Row, Table};
use crate::text::{fold, is_protected_column, one_line};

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
        demographics.rows.iter().map(|row| fold(row.cell(column))).collect::<std::collections::HashSet<_>>().len()
            <= MOST_GROUPS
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
    let by_id: HashMap<String, &Row> = with_id.map(|row| (key(row.cell(id_column)), row)).collect();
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
            let cells = by_id
                .get(&key(id))
                .map(|row| columns.iter().map(|&column| row.cell(column)).collect::<Vec<_>>())
                .filter(|cells| !cells.iter().any(|cell| is_blank(cell)));
            let (people, selected) = groups
                .entry(cells.map_or(UNKNOWN.into(), |cells| one_line(&cells.join(" × ").to_lowercase(), 80)))
                .or_default();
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
