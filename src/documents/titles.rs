//! Picks each job's title from the lines around its dates.

use std::collections::HashMap;

use super::Gazetteer;
use crate::text::Town;

const LONGEST_TITLE: usize = 80;

/// A piece of text that may be a job's title.
pub(super) struct Candidate<'a> {
    text: &'a str,
    /// Its line, counted from that of the dates, and its place in that line.
    spot: (i8, usize),
    is_a_title: bool,
}

pub(super) fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut pieces = vec![line];
    for separator in [",", "|", "\t", "•", "·", " - ", " – ", " — ", " / ", " at ", " chez ", " @ "] {
        pieces = pieces.into_iter().flat_map(|piece| piece.split(separator)).collect();
    }
    let tidy = |piece| {
        let piece = str::trim_start_matches(piece, |c: char| !c.is_alphanumeric() && c != '.');
        piece.trim_end_matches(|c: char| c.is_whitespace() || "(:;-–—*".contains(c))
    };
    pieces.into_iter().map(tidy).filter(|piece| piece.contains(char::is_alphabetic))
}

/// `lines` come likeliest first, each with its distance from the dates.
pub(super) fn candidates<'a>(lines: impl Iterator<Item = (i8, &'a str)>, known: &impl Gazetteer) -> Vec<Candidate<'a>> {
    let all = lines.flat_map(|(line, text)| pieces(text).enumerate().map(move |(place, text)| (text, (line, place))));
    all.filter(|(text, _)| text.len() <= LONGEST_TITLE)
        .map(|(text, spot)| Candidate { text, spot, is_a_title: known.is_a_title(text) })
        .collect()
}

/// One resume keeps one layout, so the titles that are plain to see show where the others stand.
pub(super) fn choose<'a>(jobs: &[Vec<Candidate<'a>>]) -> Vec<Option<&'a str>> {
    let mut votes: HashMap<(i8, usize), usize> = HashMap::new();
    jobs.iter().flatten().filter(|found| found.is_a_title).for_each(|found| *votes.entry(found.spot).or_default() += 1);
    let could_be_one = |found: &&Candidate<'_>| {
        found.is_a_title
            || found.text.starts_with(char::is_uppercase) && found.text.len() > 2 && !Town::exists(found.text)
    };
    let merit = |found: &&Candidate<'_>| {
        2 * votes.get(&found.spot).unwrap_or(&0) + if found.is_a_title { jobs.len() } else { 0 }
    };
    jobs.iter().map(|job| job.iter().rev().filter(could_be_one).max_by_key(merit).map(|found| found.text)).collect()
}
