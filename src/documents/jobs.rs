//! Finds the jobs in a resume's text, by their dates.

use std::ops::Range;

use super::dates::{self, Date, Dated, End};
use super::sections::{Section, Topic};
use crate::text::{WordSet, words};

const LONGEST_HEADER: usize = 160;
static STUDIES: WordSet = WordSet::new(
    "bachelor bachelors master masters degree diploma bsc msc phd licence bts dut baccalaureat diplome gpa",
);

#[derive(Clone, Debug, PartialEq)]
pub struct FoundJob {
    pub start: Option<Date>,
    pub end: Option<End>,
    /// The places where the title may stand, likeliest first.
    pub title_places: Vec<Range<usize>>,
    /// The whole entry, header included.
    pub span: Range<usize>,
    /// The line with the dates.
    header: Range<usize>,
}

/// `has_role` says whether a line names a job title.
pub fn find(text: &str, sections: &[Section], has_role: impl Fn(&str) -> bool) -> Vec<FoundJob> {
    let has_work_heading = sections.iter().any(|section| section.topic == Topic::Work);
    let mut jobs = Vec::new();
    let mut follows_work = false;
    for section in sections {
        let is_work = section.topic == Topic::Work;
        let may_hold_jobs = !matches!(section.topic, Topic::Education | Topic::Private);
        if is_work || (!has_work_heading && may_hold_jobs) {
            jobs.extend(in_section(text, section.span.clone(), is_work, &has_role));
        } else if follows_work && may_hold_jobs {
            // "Accomplishments" may stand inside a job, and then the career goes on below it, further back in time.
            let oldest = jobs.last().and_then(|job: &FoundJob| job.start);
            let found = in_section(text, section.span.clone(), false, &has_role);
            let goes_on = |job: &FoundJob| match (job.start, job.end, oldest) {
                (Some(start), Some(End::On(end)), Some(oldest)) => {
                    start.month.is_some() && start.ordinal() < oldest.ordinal() && end.year.abs_diff(oldest.year) <= 1
                }
                _ => false,
            };
            jobs.extend(found.first().is_some_and(goes_on).then_some(found).into_iter().flatten());
        }
        follows_work = is_work || (follows_work && may_hold_jobs);
    }
    jobs
}

fn in_section(text: &str, section: Range<usize>, is_work: bool, has_role: impl Fn(&str) -> bool) -> Vec<FoundJob> {
    let mut headers: Vec<(Dated, Range<usize>)> = Vec::new();
    for mut dated in dates::find(&text[section.clone()]) {
        dated.span = section.start + dated.span.start..section.start + dated.span.end;
        let line = lines_around(text, &dated.span, &section);
        let is_new_line = headers.last().is_none_or(|(_, last)| last.end < line.start);
        if is_new_line && starts_a_job(text, &dated, &line, is_work, &has_role) {
            headers.push((dated, line));
        }
    }
    // Where jobs have full dates, a bare year starts one only beside a title.
    let is_full = |dated: &Dated| dated.is_range && dated.start.is_some_and(|start| start.month.is_some());
    if headers.iter().filter(|(dated, _)| is_full(dated)).count() * 2 >= headers.len() {
        headers.retain(|(dated, line)| {
            let is_bare = !text[line.start..dated.span.start].contains(char::is_alphabetic);
            let around = short_lines_before(text, section.start..line.start).into_iter().take(1);
            let around = around.chain(line_spans(text, line.end..section.end).take(2)).filter(|_| is_bare);
            let is_title = |line: Range<usize>| {
                line.len() <= LONGEST_HEADER * 2 / 3
                    && !text[line.clone()].trim_end().ends_with('.')
                    && has_role(&text[line])
            };
            dated.start.is_some_and(|start| start.month.is_some()) || around.chain([line.clone()]).any(is_title)
        });
    }
    // One resume keeps one layout, so its first job shows how many lines stand above the dates.
    let lines_above = headers
        .first()
        .filter(|_| is_work)
        .map_or(0, |(_, line)| short_lines_before(text, section.start..line.start).len());
    let mut jobs: Vec<FoundJob> = Vec::with_capacity(headers.len());
    let mut floor = section.start;
    for (dated, line) in headers {
        let mut above = short_lines_before(text, floor..line.start);
        above.truncate(lines_above);
        let start = above.last().map_or(line.start, |line| line.start);
        if let Some(previous) = jobs.last_mut() {
            previous.span.end = start;
        }
        let mut title_places = vec![line.start..dated.span.start, dated.span.end..line.end];
        title_places.extend(above.into_iter().rev());
        title_places
            .extend(line_spans(text, line.end..section.end).take(2).take_while(|line| line.len() <= LONGEST_HEADER));
        floor = line.end;
        jobs.push(FoundJob {
            start: dated.start,
            end: dated.end,
            title_places,
            span: start..section.end,
            header: line,
        });
    }
    jobs
}

fn starts_a_job(
    text: &str,
    dated: &Dated,
    line: &Range<usize>,
    is_work: bool,
    has_role: impl Fn(&str) -> bool,
) -> bool {
    let (before, after) = (&text[line.start..dated.span.start], &text[dated.span.end..line.end]);
    let has_letters = |part: &str| part.contains(char::is_alphabetic);
    let has_month = dated.start.is_some_and(|start| start.month.is_some());
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    // "...grew sales in 2012 and 2013" is prose.
    let is_prose = last_word.starts_with(char::is_lowercase)
        && !matches!(last_word, "from" | "de" | "du")
        && after.trim_start().starts_with(|c: char| c.is_lowercase() || c == '.');
    let is_plain_word = |word: &&str| word.len() > 3 && word.starts_with(char::is_lowercase);
    let plain_words = |part: &str| part.split_whitespace().filter(is_plain_word).count();
    // So is "Ran the purchasing desk during the move from May 2013 - July 2013." A header may be in lower case, though.
    let ends_a_sentence = text[line.clone()].trim_end().ends_with('.');
    let is_sentence = has_letters(before)
        && last_word.starts_with(char::is_lowercase)
        && match plain_words(before) {
            0 => false,
            1 | 2 => (ends_a_sentence || !has_month) && !has_role(before),
            _ => ends_a_sentence || !has_role(before) || !has_month,
        };
    if before.len() > LONGEST_HEADER || is_prose || is_sentence {
        return false;
    }
    if !dated.is_range {
        let is_at_an_edge = !has_letters(before) || !has_letters(after);
        let is_header = line.len() <= LONGEST_HEADER
            && !text[line.clone()].trim_end().ends_with(['.', ')'])
            && !last_word.starts_with(char::is_lowercase);
        let is_alone = !has_letters(before) && !has_letters(after);
        return is_work
            && is_header
            && (is_alone
                || has_role(&text[line.clone()]) && (has_month || is_at_an_edge)
                || has_month && (is_at_an_edge || plain_words(before) + plain_words(after) == 0));
    }
    let is_header = !has_letters(before) || line.len() <= LONGEST_HEADER || has_month;
    is_header && (is_work || !STUDIES.has_any(&words(&text[line.clone()])))
}

fn lines_around(text: &str, span: &Range<usize>, section: &Range<usize>) -> Range<usize> {
    let start = text[section.start..span.start].rfind('\n').map_or(section.start, |at| section.start + at + 1);
    start..text[span.end..section.end].find('\n').map_or(section.end, |at| span.end + at)
}

fn line_spans(text: &str, span: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let lines = text[span].split('\n').filter(|line| !line.trim().is_empty());
    lines.map(|line| {
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        start..start + line.len()
    })
}

/// Up to two lines that could belong to a header, nearest first.
fn short_lines_before(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let is_header = |line: &Range<usize>| {
        line.len() <= LONGEST_HEADER / 2 && text[line.clone()].trim_start().starts_with(char::is_alphanumeric)
    };
    line_spans(text, span).rev().take(2).take_while(is_header).collect()
}

impl FoundJob {
    /// Some resumes list their jobs twice, once in brief and once in full.
    pub fn repeats(&self, earlier: &Self, text: &str) -> bool {
        let header = |job: &Self| text[job.header.clone()].trim();
        self.start.is_some()
            && self.end.is_some()
            && header(self) == header(earlier)
            && self.span.start > earlier.span.end
    }

    /// The part of the header that names a role or, failing that, its first words.
    pub fn title<'a>(&self, text: &'a str, has_role: impl Fn(&str) -> bool) -> Option<&'a str> {
        const SEPARATORS: [&str; 9] = [",", "|", "\t", " - ", " – ", " — ", " at ", " chez ", " @ "];
        let mut pieces: Vec<&str> = self.title_places.iter().map(|place| &text[place.clone()]).collect();
        for separator in SEPARATORS {
            pieces = pieces.into_iter().flat_map(|piece| piece.split(separator)).collect();
        }
        let tidy = |piece: &'a str| {
            piece
                .trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.')
                .trim_end_matches(|c: char| c.is_whitespace() || "(:;-–—*".contains(c))
        };
        let mut pieces = pieces
            .into_iter()
            .map(tidy)
            .filter(|piece| piece.contains(char::is_alphabetic) && piece.len() <= LONGEST_HEADER / 2);
        let could_be_one = |piece: &&str| {
            piece.starts_with(char::is_uppercase) && piece.len() > 2 && !crate::text::Town::exists(piece)
        };
        pieces.clone().find(|piece| has_role(piece)).or_else(|| pieces.find(could_be_one))
    }
}
