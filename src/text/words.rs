//! The one tokenizer. It keeps the symbols of C++ and C#, and remembers what stood between words.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};
use xxhash_rust::xxh3::xxh3_64;

/// A word of a text. Its three hashes ignore letter case, accents and ligatures.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    start: u32,
    end: u32,
    /// The word as written.
    pub form: u64,
    /// The word without a plural ending.
    pub singular: u64,
    /// The singular without a verb ending.
    pub stem: u64,
    /// What separates it from the word before.
    pub gap: Gap,
    pub case: Case,
    /// A full stop touches its first letter, as in ".NET".
    pub dotted: bool,
}

/// Separators, from the one that binds most to the one that binds least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// A hyphen, dot or apostrophe with no space.
    Tight,
    Space,
    Slash,
    /// A single line break, which may only be a wrapped line.
    Line,
    /// A comma, colon, bracket, bullet or dash.
    List,
    /// The end of a sentence or paragraph, or the start of the text.
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Case {
    Lower,
    /// Only the first letter is a capital.
    Title,
    Upper,
    Mixed,
    /// It starts with a digit.
    Number,
}

impl Word {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this word to the end of `last`.
    pub fn through(&self, last: &Word) -> Range<usize> {
        self.start as usize..last.end as usize
    }

    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.span()]
    }
}

/// Extends the hash of a run of words, which starts at 0, by one word.
pub fn hash_path(path: u64, word: u64) -> u64 {
    (path.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Lower case without accents or ligatures.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| fold_into(c, &mut folded));
    folded
}

fn fold_into(c: char, folded: &mut String) {
    match c {
        _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
        'ß' => folded.push_str("ss"),
        'œ' | 'Œ' => folded.push_str("oe"),
        'æ' | 'Æ' => folded.push_str("ae"),
        '♯' => folded.push('#'),
        _ if is_invisible(c) => {}
        _ => decompose_compatible(c, |part| {
            if !is_combining_mark(part) {
                folded.extend(part.to_lowercase());
            }
        }),
    }
}

/// Soft hyphens and zero-width characters, which editors leave inside words.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

/// Splits a text into words. An ampersand is the word "and".
pub fn words(text: &str) -> Vec<Word> {
    let mut found = Vec::with_capacity(text.len() / 6 + 1);
    let mut folded = String::new();
    let (mut at, mut gap_start) = (0, 0);
    while let Some(first) = text[at..].chars().next() {
        if !first.is_alphanumeric() && first != '&' {
            at += first.len_utf8();
            continue;
        }
        folded.clear();
        let (length, case) = read_word(&text[at..], &mut folded);
        let between = &text[gap_start..at];
        let [form, singular, stem] = hashes(&mut folded);
        found.push(Word {
            start: at as u32,
            end: (at + length) as u32,
            form,
            singular,
            stem,
            gap: if found.is_empty() { Gap::Stop } else { gap(between) },
            case,
            dotted: between.ends_with('.'),
        });
        at += length;
        gap_start = at;
    }
    found
}

fn read_word(text: &str, folded: &mut String) -> (usize, Case) {
    if text.starts_with('&') {
        folded.push_str("and");
        return (1, Case::Lower);
    }
    let (mut length, mut capitals, mut small) = (0, 0, 0);
    for c in text.chars() {
        let continues = c.is_alphanumeric() || (!c.is_ascii() && (is_combining_mark(c) || is_invisible(c)));
        if !continues {
            break;
        }
        capitals += usize::from(c.is_uppercase());
        small += usize::from(c.is_lowercase());
        length += c.len_utf8();
        fold_into(c, folded);
    }
    if !folded.ends_with(|c: char| c.is_ascii_digit()) {
        let symbols = trailing_symbols(&text[length..]);
        symbols.chars().for_each(|c| fold_into(c, folded));
        length += symbols.len();
    }
    let case = match (capitals, small) {
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => Case::Number,
        (0, _) => Case::Lower,
        (_, 0) => Case::Upper,
        (1, _) if text.starts_with(char::is_uppercase) => Case::Title,
        _ => Case::Mixed,
    };
    (length, case)
}

/// The "++" of C++, the "#" of C# and the "+" of Security+, but not the "+" of "Java+Spring".
fn trailing_symbols(rest: &str) -> &str {
    match rest.chars().next() {
        Some('+') if rest.starts_with("++") => &rest[..2],
        Some(symbol @ ('+' | '#' | '♯')) if !rest[symbol.len_utf8()..].starts_with(char::is_alphabetic) => {
            &rest[..symbol.len_utf8()]
        }
        _ => "",
    }
}

fn gap(between: &str) -> Gap {
    match between {
        " " => return Gap::Space,
        "" | "-" | "." | "'" | "’" | "_" | "‐" | "‑" | "·" => return Gap::Tight,
        _ => {}
    }
    // The dot of " .NET" belongs to the word that follows.
    let between = between.strip_suffix('.').unwrap_or(between);
    let lines = between.bytes().filter(|&byte| byte == b'\n').count();
    if lines > 1 {
        return Gap::Stop;
    }
    let is_hyphenated_wrap = lines == 1 && between.starts_with('-') && between[1..].trim().is_empty();
    let kind = |c: char| match c {
        '.' | '!' | '?' | '…' => Gap::Stop,
        '\n' => Gap::Line,
        '/' | '\\' => Gap::Slash,
        '-' if is_hyphenated_wrap => Gap::Line,
        '\t' => Gap::List,
        '*' if lines == 1 => Gap::List,
        '*' | '_' | '`' | '"' | '\'' | '“' | '”' | '‘' | '’' | '«' | '»' | '®' | '™' => Gap::Space,
        _ if c.is_whitespace() || is_invisible(c) => Gap::Space,
        _ => Gap::List,
    };
    between.chars().map(kind).max().unwrap_or(Gap::Space)
}

/// The endings are few and shared by the five languages: a full stemmer would merge "Angular" with "angle".
fn hashes(word: &mut String) -> [u64; 3] {
    let form = xxh3_64(word.as_bytes());
    if word.len() <= 3 {
        return [form; 3];
    }
    if (word.ends_with('s') && !word.ends_with("ss")) || word.ends_with("aux") {
        word.pop();
    }
    if word.len() > 4 {
        if word.ends_with("ie") {
            word.replace_range(word.len() - 2.., "y");
        } else if ["sse", "xe", "che", "she"].iter().any(|ending| word.ends_with(ending)) {
            word.pop();
        }
    }
    let singular = xxh3_64(word.as_bytes());
    let mut stem = word.as_bytes();
    if let Some(root) = stem.strip_suffix(b"ing").or(stem.strip_suffix(b"ed")).filter(|root| root.len() >= 3) {
        stem = root;
    }
    while let [.., before, last] = *stem
        && stem.len() > 3
        && (last == b'e' || (last == before && last.is_ascii_alphabetic()))
    {
        stem = &stem[..stem.len() - 1];
    }
    [form, singular, xxh3_64(stem)]
}

/// A fixed list of words, written as one string, that compares by [`Word::form`].
pub struct WordSet {
    list: &'static str,
    forms: OnceLock<FxHashSet<u64>>,
}

impl WordSet {
    pub const fn new(list: &'static str) -> Self {
        Self { list, forms: OnceLock::new() }
    }

    pub fn has(&self, word: &Word) -> bool {
        self.forms.get_or_init(|| words(self.list).iter().map(|word| word.form).collect()).contains(&word.form)
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    /// How many of its words occur, however often.
    pub fn count_in(&self, words: &[Word]) -> usize {
        words.iter().filter(|word| self.has(word)).map(|word| word.form).collect::<FxHashSet<_>>().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<&str> {
        words(text).iter().map(|word| word.text(text)).collect()
    }

    #[test]
    fn symbols_stay_with_their_word() {
        assert_eq!(pieces("C++17, C#/.NET, Java+Spring 5+"), ["C++", "17", "C#", "NET", "Java", "Spring", "5"]);
    }

    #[test]
    fn spelling_variants_share_a_hash() {
        let word = |text| words(text)[0];
        assert_eq!(word("Airﬂow").form, word("AIRFLOW").form);
        assert_eq!(word("se\u{301}curite\u{301}").form, word("sécu\u{ad}rité").form);
        assert_eq!(word("technologies").singular, word("technology").singular);
        assert_eq!(word("planning").stem, word("plans").stem);
        assert_ne!(word("accounting").singular, word("accounts").singular);
    }

    #[test]
    fn gaps_tell_lists_from_sentences() {
        let gaps: Vec<Gap> = words("a-b c/d\r\ne, f. g .NET").iter().map(|word| word.gap).collect();
        assert_eq!(gaps, [Gap::Stop, Gap::Tight, Gap::Space, Gap::Slash, Gap::Line, Gap::List, Gap::Stop, Gap::Space]);
    }
}
