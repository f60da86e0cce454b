//! Dates as resumes write them, in English and French.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text::fold;

const YEARS: Range<u16> = 1940..2100;
const MONTH: &str = r"jan(?:uary|vier|v)?|feb(?:ruary)?|f(?:e|é|É)v(?:rier|r)?|mar(?:ch|s)?|apr(?:il)?|avr(?:il)?|ma[yi]|june?|juin|july?|juil(?:let|l)?|aug(?:ust)?|ao(?:u|û|Û)t|sep(?:tember|tembre|t)?|oct(?:ober|obre)?|nov(?:ember|embre)?|d(?:e|é|É)c(?:ember|embre)?";
const SEASON: &str = "spring|summer|fall|autumn|winter|printemps|(?:e|é|É)t(?:e|é|É)|automne|hiver";
const NOW: &str = r"present|pr(?:é|É)sent|current(?:ly)?|now|today|date|ongoing|aujourd(?:'|’)hui|auj|ce jour|actuel(?:lement)?|en cours|en poste|maintenant";
const BEFORE_NOW: &str = r"(?:to|till|until|à|a)\s";

static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    let year = r"(?:19|20)\d\d";
    let date = format!(
        r"(?:(?:{SEASON})\s{year}|(?:\d\d?\s)?(?:{MONTH})\.?,?\s{{0,2}}(?:\d\d?,\s)?(?:{year}|(?:'|’)\d\d)|(?:\d\d?[/.]){{1,2}}\s?{year}|\d\d-{year}|\d\d?/\d\d|{year}[-/.](?:0[1-9]|1[0-2])(?:-\d\d)?\b|{year}(?: (?:{MONTH})\b)?)"
    );
    let dash = r"(?:\s{0,4}(?:-+|‐|‑|‒|–|—|−|→|~)\s{0,4}|\s{1,4}(?:/|to|till|until|through|à|au|jusqu(?:'|’)(?:à|en))\s{1,4}|  )";
    let end = format!(r"(?:{date}|(?:{BEFORE_NOW})?(?:{NOW})|\d\d)");
    // Bytes that are not ASCII count as word boundaries, which keeps the search on the fast automaton.
    let pattern = format!(
        r"(?i-u)(?:\b|(?m:^))(?:(?:since|depuis)\s(?P<since>{date})|(?P<start>{date}|(?:{MONTH})\.?)(?:{dash})(?P<end>{end})|(?P<alone>{date}))\b"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Date {
    pub year: u16,
    pub month: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Present,
    #[serde(untagged)]
    On(Date),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Today(pub jiff::civil::Date);

/// A date or a range of dates in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Dated {
    pub span: Range<usize>,
    pub start: Option<Date>,
    pub end: Option<End>,
    pub is_range: bool,
}

impl Date {
    /// `None` for anything impossible.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_among(text, || None)
    }

    /// `is_day_first` says how the same writer orders the numbers of other dates, if they show it.
    fn parse_among(text: &str, is_day_first: impl Fn() -> Option<bool>) -> Option<Self> {
        let text = fold(text);
        let numbers: Vec<&str> =
            text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).take(3).collect();
        let number = |digits: &str| digits.parse::<u16>().ok();
        let short_year = |digits: &str| {
            number(digits).filter(|_| digits.len() == 2).map(|year| year + if year < 50 { 2000 } else { 1900 })
        };
        let (year, month) = match (month_named(&text), &numbers[..]) {
            (Some(month), _) => (
                numbers
                    .iter()
                    .find(|digits| digits.len() == 4)
                    .map_or_else(|| short_year(numbers.last()?), |digits| number(digits))?,
                Some(month),
            ),
            (None, [year]) => (number(year)?, None),
            (None, [year, month, ..]) if year.len() == 4 => (number(year)?, Some(number(month)?)),
            (None, [month, year]) => (short_year(year).or(number(year))?, Some(number(month)?)),
            // In 03/04/2020 alone the month is unknown, since either number could be the day.
            (None, [one, other, year]) => {
                let (one, other) = (number(one)?, number(other)?);
                let plain = (one.max(other) > 12 || one == other).then_some(one.min(other));
                (number(year)?, plain.or_else(|| Some(if is_day_first()? { other } else { one })))
            }
            _ => return None,
        };
        (YEARS.contains(&year) && month.is_none_or(|month| (1..=12).contains(&month)))
            .then_some(Self { year, month: month.map(|month| month as u8) })
    }

    pub fn from_ordinal(ordinal: u16) -> Self {
        Self { year: ordinal / 12, month: Some((ordinal % 12) as u8 + 1) }
    }

    /// Months since year 0. A bare year counts as its January.
    pub fn ordinal(self) -> u16 {
        self.year * 12 + u16::from(self.month.unwrap_or(1)) - 1
    }
}

impl Today {
    /// Its month, as [`Date::ordinal`] counts it.
    pub fn ordinal(self) -> u16 {
        Date { year: self.0.year() as u16, month: Some(self.0.month() as u8) }.ordinal()
    }

    /// The ordinal of the next month with this number, this one included.
    pub fn next(self, month: u16) -> u16 {
        self.ordinal() + (month + 11 - self.ordinal() % 12) % 12
    }

    /// The ordinal of the month that so many days from now fall in.
    pub fn after_days(self, days: u16) -> u16 {
        Self(self.0.saturating_add(jiff::Span::new().days(days))).ordinal()
    }
}

impl End {
    pub fn parse(text: &str) -> Option<Self> {
        static IS_NOW: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!(r"(?i-u)^(?:{BEFORE_NOW})?(?:{NOW})$")).expect("the pattern is valid")
        });
        Date::parse(text)
            .map(Self::On)
            .or_else(|| IS_NOW.is_match(text.trim().trim_end_matches('.')).then_some(Self::Present))
    }
}

/// The month that a folded text names, from 1 to 12.
pub fn month_named(folded: &str) -> Option<u16> {
    const STARTS: [&[&str]; 12] = [
        &["jan"],
        &["feb", "fev"],
        &["mar"],
        &["apr", "avr"],
        &["may", "mai"],
        &["jun", "juin"],
        &["jul", "juil"],
        &["aug", "aou"],
        &["sep"],
        &["oct"],
        &["nov"],
        &["dec"],
    ];
    let word = folded.trim_start_matches(|c: char| !c.is_alphabetic());
    STARTS
        .iter()
        .zip(1..)
        .find(|(starts, _)| starts.iter().any(|start| word.starts_with(start)))
        .map(|(_, month)| month)
}

/// The month that a whole word is the name of, from 1 to 12.
pub fn month_of_word(folded: &str) -> Option<u16> {
    static IS_A_MONTH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("(?-u)^(?:{MONTH})$")).expect("the pattern is valid"));
    month_named(folded).filter(|_| IS_A_MONTH.is_match(folded))
}

/// From the text's first date that can be read in only one way.
fn is_day_first(text: &str) -> Option<bool> {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b(?:(1[3-9]|[23]\d)[/.]\d\d?|\d\d?[/.](?:1[3-9]|[23]\d))[/.](?:19|20)\d\d")
            .expect("the pattern is valid")
    });
    PLAIN.captures(text).map(|date| date.get(1).is_some())
}

/// Does it start with a month or a season, rather than a bare year?
pub fn is_precise(dated: &Dated, text: &str) -> bool {
    static SEASONS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("(?i-u)^(?:{SEASON})")).expect("the pattern is valid"));
    dated.start.is_some_and(|start| start.month.is_some() || SEASONS.is_match(&text[dated.span.clone()]))
}

/// Every date and range in the text. A range that runs backwards has unknown dates.
pub fn find(text: &str) -> impl Iterator<Item = Dated> {
    let order = OnceCell::new();
    PERIOD.captures_iter(text).filter_map(move |found| {
        let parse = |date: &str| Date::parse_among(date, || *order.get_or_init(|| is_day_first(text)));
        let span = found.get(0)?.range();
        let part = |name| found.name(name).map(|part| part.as_str());
        if let Some(alone) = part("alone") {
            // "10/12" alone is more often a fraction than a month.
            return (alone.len() == 4 || alone.len() > 5).then(|| Some(Dated { span, start: Some(parse(alone)?), end: None, is_range: false }))?;
        }
        if let Some(since) = part("since") {
            return Some(Dated { span, start: parse(since), end: Some(End::Present), is_range: true });
        }
        let (start_text, end_text) = (part("start")?, part("end")?);
        let (mut start, mut end) = (parse(start_text), parse(end_text).map(End::On).or_else(|| End::parse(end_text)));
        match (start, end) {
            // "2015-18"
            (Some(Date { year, month: None }), None) => end = Date::parse(&format!("{}{end_text}", year / 100)).map(End::On),
            // "March to June 2020"
            (None, Some(End::On(Date { year, month: Some(_) }))) => start = Date::parse(&format!("{start_text} {year}")).filter(|_| !start_text.contains(|c: char| c.is_ascii_digit())),
            _ => {}
        }
        let (first, last) = (start?, end?);
        let is_backwards = matches!(last, End::On(last) if last.year < first.year || last.month.is_some() && last.ordinal() < first.ordinal());
        Some(Dated { span, start: start.filter(|_| !is_backwards), end: end.filter(|_| !is_backwards), is_range: true })
    })
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.year)?;
        self.month.map_or(Ok(()), |month| write!(f, "-{month:02}"))
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.to_string()
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not a date")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> String {
        let show =
            |dated: Dated| serde_json::to_string(&(dated.start, dated.end)).unwrap().replace(['"', '[', ']'], "");
        find(text).map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ranges_are_read_as_people_write_them() {
        for (text, expected) in [
            ("Jan 2019 - March 2021", "2019-01,2021-03"),
            ("2019–2021", "2019,2021"),
            ("2019 — 2021", "2019,2021"),
            ("2019-2021", "2019,2021"),
            ("2015-18", "2015,2018"),
            ("Jan '22 to date", "2022-01,present"),
            ("03/2020 till date", "2020-03,present"),
            ("2020-03 – 2021-11", "2020-03,2021-11"),
            ("de février 2018 à août 2020", "2018-02,2020-08"),
            ("Déc. 2021 - aujourd’hui", "2021-12,present"),
            ("depuis sept. 2023", "2023-09,present"),
            ("March to June 2020", "2020-03,2020-06"),
            ("April 2015\nto\nCurrent", "2015-04,present"),
            ("25/03/2020 - 03/04/2021", "2020-03,2021-04"),
            ("05/03/2020 - 03/04/2021", "2020,2021"),
            ("Fall 2022 – Spring 2023", "2022,2023"),
            ("Été 2019", "2019,null"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn impossible_dates_are_unknown() {
        assert_eq!(read("2021 - 2015"), "null,null");
        assert_eq!(read("14 - 2015"), "2015,null");
        assert_eq!(Date::parse("2020-13"), None);
        assert_eq!(Date::parse("0000"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn no_text_gives_a_backward_or_absurd_range(text in r"(20[0-3][0-9]|[0-9]{1,4}|Jan|août|present|[-–/.' ]|to|\PC){0,12}") {
            for dated in find(&text) {
                prop_assert!(text.get(dated.span).is_some());
                if let (Some(start), Some(End::On(end))) = (dated.start, dated.end) {
                    prop_assert!(start.year <= end.year && YEARS.contains(&start.year) && YEARS.contains(&end.year));
                }
            }
        }
    }
}
