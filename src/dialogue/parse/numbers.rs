//! Numbers in digits or in words, in English and French.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::{Case, Gap, Word, fold};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub value: f32,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Digits,
    Spelled,
    Ordinal,
    /// "The last one."
    Last,
}

const SPELLED: &str = "zero:0 one:1 two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10 eleven:11 twelve:12 fifteen:15 twenty:20 \
    thirty:30 forty:40 fifty:50 sixty:60 seventy:70 eighty:80 ninety:90 hundred:100 dozen:12 decade:10 couple:2 half:0.5 \
    un:1 une:1 deux:2 trois:3 quatre:4 cinq:5 sept:7 huit:8 neuf:9 dix:10 onze:11 douze:12 quinze:15 vingt:20 trente:30 quarante:40 \
    cinquante:50 soixante:60 dizaine:10 douzaine:12 vingtaine:20 moitie:0.5";
const ORDINALS: &str = "first:1 second:2 third:3 fourth:4 fifth:5 sixth:6 seventh:7 eighth:8 ninth:9 tenth:10 premier:1 premiere:1 \
    seconde:2 deuxieme:2 troisieme:3 quatrieme:4 cinquieme:5 sixieme:6 septieme:7 huitieme:8 neuvieme:9 dixieme:10";

fn value_in(list: &str, word: &str) -> Option<f32> {
    list.split(' ').find_map(|entry| entry.strip_prefix(word)?.strip_prefix(':')?.parse().ok())
}

/// The number at the start of the words, its place, and that of a unit written against it, as in "3yrs".
pub(super) fn read(text: &str, words: &[Word]) -> Option<(Number, Range<usize>, Option<Range<usize>>)> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(0,[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]+)?)(\p{Alphabetic}*)")
            .expect("the pattern is valid")
    });
    let first = words[0].span();
    if words[0].case != Case::Number {
        let folded = fold(&text[first.clone()]);
        let look_up = |list: &str| value_in(list, &folded);
        let last = ["last", "dernier", "derniere", "bottom"]
            .contains(&folded.as_str())
            .then_some(Number { value: 0.0, form: Form::Last });
        let number = look_up(SPELLED)
            .map(|value| Number { value, form: Form::Spelled })
            .or(look_up(ORDINALS).map(|value| Number { value, form: Form::Ordinal }))
            .or(last)?;
        // "Twenty five" and "dix-sept" are one number.
        let units =
            words.get(1).filter(|next| next.gap <= Gap::Space && number.value >= 10.0 && number.value % 10.0 == 0.0);
        let units = units.and_then(|next| Some((next, value_in(SPELLED, &fold(next.text(text)))?)));
        return Some(match units.filter(|(_, units)| (1.0..10.0).contains(units) && number.form == Form::Spelled) {
            Some((next, units)) => (Number { value: number.value + units, ..number }, words[0].through(next), None),
            None => (number, first, None),
        });
    }
    // "1,5" is two candidates, unless a unit follows.
    static DECIMAL_COMMA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^([0-9]+,[0-9])(?:(ans?|k)|\s(?:ans?|années?|k))\b").expect("the pattern is valid")
    });
    if let Some(found) = DECIMAL_COMMA.captures(&text[first.start..]) {
        let place = |part: regex::Match<'_>| first.start + part.start()..first.start + part.end();
        let value = found[1].replace(',', ".").parse().ok()?;
        return Some((Number { value, form: Form::Digits }, place(found.get(1)?), found.get(2).map(place)));
    }
    let found = DIGITS.captures(&text[first.start..])?;
    let (digits, unit) = (found.get(1)?, found.get(2)?);
    let is_fraction = words[0].dotted && !text[..first.start - 1].ends_with(char::is_alphanumeric);
    let plain = if digits.as_str().starts_with("0,") {
        digits.as_str().replace(',', ".")
    } else {
        digits.as_str().replace(',', "")
    };
    let value = if is_fraction { format!("0.{plain}") } else { plain }.parse().ok()?;
    let (start, end) = (first.start - usize::from(is_fraction), first.start + unit.end());
    if ["st", "nd", "rd", "th", "er", "ere", "e", "eme"].contains(&fold(unit.as_str()).as_str()) {
        return Some((Number { value, form: Form::Ordinal }, start..end, None));
    }
    Some((
        Number { value, form: Form::Digits },
        start..first.start + digits.end(),
        (!unit.is_empty()).then_some(first.start + unit.start()..end),
    ))
}
