//! Conditions on imported columns, whose cells people fill in as they please.

use serde::{Deserialize, Serialize};

use crate::documents::cells;
use crate::documents::dates::{Date, Today, month_named};
use crate::text::{Word, WordSet, fold, words};

static AT_ONCE: WordSet =
    WordSet::new("immediate immediately now asap none immediat immediatement maintenant suite aucun");

static RATES: WordSet =
    WordSet::new("day daily pd d hour hourly ph hr h week weekly month monthly pcm jour j tjm heure mois");
/// For a year, in hundredths.
const LEAST_SALARY: i64 = 15_000 * 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// The cell has all the words of one of these.
    Has(Vec<String>),
    /// It has the words of none of these.
    Lacks(Vec<String>),
    Is(bool),
    /// In hundredths.
    AtMost(i64),
    AtLeast(i64),
    /// Free to start by the end of this month, as [`Date::ordinal`] counts it.
    By(u16),
    NoticeDays(u16),
}

impl Test {
    /// `None` where the cell does not say.
    pub fn holds(&self, cell: &str, today: Today) -> Option<bool> {
        let hundredths = |bound: i64| {
            let amount = (cells::amount(cell)? * 100.0).round() as i64;
            // "550/day" is neither under nor over a salary of 55k.
            (bound < LEAST_SALARY || amount >= LEAST_SALARY || !RATES.has_any(&words(cell))).then_some(amount)
        };
        let has_one = |values: &[String]| {
            let written = words(cell);
            let is_written = |wanted: &Word| written.iter().any(|word| word.singular == wanted.singular);
            values.iter().any(|value| words(value).iter().all(is_written))
        };
        match self {
            Self::Has(values) => Some(has_one(values)),
            Self::Lacks(values) => Some(!has_one(values)),
            Self::Is(wanted) => Some(cells::yes_or_no(cell)? == *wanted),
            Self::AtMost(most) => Some(hundredths(*most)? <= *most),
            Self::AtLeast(least) => Some(hundredths(*least)? >= *least),
            Self::NoticeDays(most) => Some(days(cell)? <= *most),
            Self::By(month) => {
                if let Some(days) = days(cell) {
                    return Some(today.after_days(days) <= *month);
                }
                match Date::parse(cell).or_else(|| cells::serial_date(cell)) {
                    Some(date) if date.month.is_some() => Some(date.ordinal() <= *month),
                    Some(date) => (date.year != month / 12).then_some(date.year < month / 12),
                    None => Some(today.next(month_named(&fold(cell))?) <= *month),
                }
            }
        }
    }
}

/// "4 weeks", "1 mois" or "immediately".
pub fn days(text: &str) -> Option<u16> {
    const UNITS: [(&str, f64); 6] =
        [("day", 1.0), ("jour", 1.0), ("week", 7.0), ("semaine", 7.0), ("month", 30.0), ("mois", 30.0)];
    let folded = fold(text);
    match UNITS.iter().find(|(unit, _)| folded.contains(unit)) {
        Some((_, days)) => Some((cells::amount(text).unwrap_or(1.0) * days) as u16),
        None => AT_ONCE.has_any(&words(text)).then_some(0),
    }
}
