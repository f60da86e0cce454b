//! Words, as every other module sees them: folded, hashed and tied to their place in the text.

mod filler;
mod language;
mod protected;
mod towns;
mod words;

pub use filler::has_filler;
pub use language::{Language, is_function_word};
pub use protected::{is_protected, is_protected_column, states_a_trait};
pub use towns::Town;
pub use words::{Case, Gap, Word, WordSet, fold, hash_path, words};

/// The text with its first letter in upper case, unless its first word sets its own case, as "iOS" does.
pub fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if !first_word.contains(char::is_uppercase) => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}

/// The text on one line, without control characters, cut to `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let is_break =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let pieces: Vec<&str> = text.split(is_break).filter(|piece| !piece.is_empty()).take(limit).collect();
    let line = pieces.join(" ");
    match line.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}

/// The words around `span`, within its line, as a short quotation.
pub fn quote(text: &str, span: std::ops::Range<usize>) -> String {
    const BEFORE: usize = 45;
    const AFTER: usize = 55;
    let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
    let mut start = text.ceil_char_boundary(span.start.saturating_sub(BEFORE).max(line_start));
    let mut end = text.floor_char_boundary((span.end + AFTER).min(line_end));
    if start > line_start {
        start = text[start..span.start].find(' ').map_or(span.start, |at| start + at);
    }
    if end < line_end {
        end = text[span.end..end].rfind(' ').map_or(span.end, |at| span.end + at);
    }
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", ellipsis(start > line_start), one_line(&text[start..end], 200), ellipsis(end < line_end))
}

/// A number to print, without the digits that widening it would add.
pub fn rounded(value: f32, places: i32) -> f64 {
    (f64::from(value) * 10_f64.powi(places)).round() / 10_f64.powi(places)
}

/// Text made safe to place between tags in HTML, SVG or a Slack message.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

/// "dateOfBirth" as three words.
pub fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    for c in name.chars() {
        spaced.extend((c.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' ').into_iter().chain([c]));
    }
    spaced
}
