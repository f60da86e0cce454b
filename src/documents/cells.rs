//! Numbers and answers as people type them into cells.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::dates::{Date, Today};
use crate::text::fold;

pub fn yes_or_no(cell: &str) -> Option<bool> {
    match fold(cell).split(|c: char| c.is_whitespace() || ",.;(!".contains(c)).next()? {
        "yes" | "y" | "true" | "1" | "oui" | "o" | "vrai" | "ja" | "si" | "x" | "✓" => Some(true),
        "no" | "n" | "false" | "0" | "non" | "faux" | "nein" => Some(false),
        _ => None,
    }
}

/// Is it one of the ways to say that a value is missing?
pub fn is_blank(cell: &str) -> bool {
    cell.len() <= 7
        && matches!(
            cell.to_ascii_lowercase().as_str(),
            "" | "-" | "–" | "—" | "?" | "na" | "n/a" | "#n/a" | "nan" | "null" | "unknown"
        )
}

/// The first amount in a text: "£55,000", "55 k€" and "55-60k" all give 55000.
pub fn amount(text: &str) -> Option<f64> {
    amounts(text).map(|[lower, _]| lower)
}

/// Both ends of the first range in a text. A single amount is both.
pub fn amounts(text: &str) -> Option<[f64; 2]> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        let amount = r"([1-9][0-9]{0,2}(?:[,. '\u{a0}\u{202f}][0-9]{3})+|[0-9]+)(?:[.,]([0-9]+))?(\s?k(?:\b|e))?";
        Regex::new(&format!(r"(?i){amount}(?:\s?[€£$]?\s?(?:[-–—à]|to)\s?[€£$]?{amount})?"))
            .expect("the pattern is valid")
    });
    // A spreadsheet may save 45000 as 4.5E+04.
    if let Some(number) =
        text.contains("E+").then(|| Notation::Point.read(text).or(Notation::Comma.read(text))).flatten()
    {
        return Some([number; 2]);
    }
    let found = RANGE.captures(text)?;
    let end = |group: usize| {
        let whole: String = found.get(group)?.as_str().chars().filter(char::is_ascii_digit).collect();
        let value: f64 = format!("{whole}.{}", found.get(group + 1).map_or("0", |part| part.as_str())).parse().ok()?;
        // In "55-60k", one "k" serves both ends.
        let is_thousands = found.get(group + 2).is_some() || (value < 1000.0 && found.get(6).is_some());
        Some(if is_thousands { value * 1000.0 } else { value })
    };
    let lower = end(1)?;
    Some([lower, end(4).map_or(lower, |upper| upper.max(lower))])
}

/// A date that lost its format in a spreadsheet, and is left as a count of days: 46461 is 15 March 2027.
pub fn serial_date(cell: &str) -> Option<Date> {
    const FIRST_OF_2000: u16 = 36_526;
    let days = cell.trim().parse::<u16>().ok().filter(|&days| days >= FIRST_OF_2000)?;
    Some(Date::from_ordinal(Today(jiff::civil::date(1899, 12, 30)).after_days(days)))
}

/// What a column of numbers puts before its decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Point,
    Comma,
}

impl Notation {
    /// From the first cell that can be read in only one way. Fails if "1,234" is all there is to go by.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (mut doubtful, mut is_round) = (None, false);
        for cell in cells.filter(|cell| cell.contains([',', '.'])) {
            match (Self::Point.read(cell), Self::Comma.read(cell)) {
                (Some(_), None) => return Ok(Self::Point),
                (None, Some(_)) => return Ok(Self::Comma),
                (Some(number), Some(_)) if cell.contains(',') => {
                    doubtful = doubtful.or(Some(cell));
                    // Nobody writes decimals as 55,000.
                    is_round |= number % 100.0 == 0.0;
                }
                _ => {}
            }
        }
        match doubtful.filter(|_| !is_round) {
            Some(cell) => bail!(
                "\"{cell}\" could be thousands or decimals; save the numbers without a thousands separator, or as XLSX"
            ),
            None => Ok(Self::Point),
        }
    }

    /// A whole cell as a number. A currency or percent sign may go with it.
    pub fn read(self, cell: &str) -> Option<f64> {
        let bare = cell.trim_matches(|c: char| c.is_whitespace() || "$€£₹%".contains(c)).replace('−', "-");
        let (decimal, thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = bare.split_once(decimal).unwrap_or((&bare, ""));
        let groups: Vec<&str> = whole.split([thousands, ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let is_grouped_well = groups.len() == 1
            || (groups[0].len() <= 4
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3));
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        plain.parse().ok().filter(|number: &f64| is_grouped_well && number.is_finite())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn amounts_are_read_in_any_spelling() {
        for text in [
            "55000",
            "£55,000.00",
            "55 000 €",
            "55.000",
            "55k",
            "5.5E+04",
            "5,50E+04",
            "55 K€",
            "55-60k",
            "55–60k",
            "55 to 60 K",
            "under 55k please",
        ] {
            assert_eq!(super::amount(text), Some(55_000.0), "{text}");
        }
        assert_eq!(super::amounts("£45k - £55,000"), Some([45_000.0, 55_000.0]));
        assert_eq!(super::amount("3,5"), Some(3.5));
        assert_eq!(super::amount("30 km"), Some(30.0));
        assert_eq!(super::amount("negotiable"), None);
    }

    #[test]
    fn a_count_of_days_is_a_date() {
        assert_eq!(super::serial_date("46461"), super::Date::parse("2027-03"));
        assert_eq!(super::serial_date("2027"), None);
    }
}
