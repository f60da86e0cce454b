//! Finds the jobs in a resume's text, by their dates.

use std::ops::Range;

use super::dates::{self, Date, Dated, End};
use super::sections::{Section, Topic};
use super::{Gazetteer, titles};
use crate::text::{WordSet, words};

const LONGEST_HEADER: usize = 160;
const MOST_LINES_ABOVE: usize = 4;
static STUDIES: WordSet = WordSet::new(
    "bachelor bachelors master masters degree diploma bsc msc phd licence bts dut baccalaureat diplome gpa",
);

static SCHOOLS: WordSet = WordSet::new("college university universite lycee");

#[derive(Clone, Debug, PartialEq)]
pub struct FoundJob<'a> {
    pub start: Option<Date>,
    pub end: Option<End>,
    pub title: Option<&'a str>,
    /// The whole entry, header included.
    pub span: Range<usize>,
    /// The line with the dates.
    header: Range<usize>,
}

pub fn find<'a>(text: &'a str, sections: &[Section], known: &impl Gazetteer) -> Vec<FoundJob<'a>> {
    let has_work_heading = sections.iter().any(|section| section.topic == Topic::Work);
    let mut jobs = Vec::new();
    let mut follows_work = false;
    for section in sections {
        let is_work = section.topic == Topic::Work;
        let may_hold_jobs = !matches!(section.topic, Topic::Education | Topic::Private);
        let is_at_school = |job: &FoundJob<'_>| SCHOOLS.has_any(&words(&text[job.span.clone()]));
        // Under headings that are not known, projects and "Qualifications" still follow the jobs.
        if is_work || (!has_work_heading && may_hold_jobs && (jobs.is_empty() || section.topic != Topic::Other)) {
            let found = in_section(text, section.span.clone(), is_work, known);
            jobs.extend(found.into_iter().filter(|job| section.topic != Topic::Skills || !is_at_school(job)));
        } else if follows_work && may_hold_jobs {
            // "Accomplishments" may stand inside a job, and then the career goes on below it, further back in time.
            let oldest = jobs.last().and_then(|job: &FoundJob<'_>| job.start);
            let found = in_section(text, section.span.clone(), false, known);
            let goes_on = |job: &FoundJob<'_>| match (job.start, job.end, oldest) {
                (Some(start), Some(End::On(end)), Some(oldest)) => {
                    start.month.is_some() && start.ordinal() < oldest.ordinal() && end.year.abs_diff(oldest.year) <= 1
                }
                _ => false,
            };
            let is_a_job = |job: &FoundJob<'_>| goes_on(job) && !is_at_school(job);
            jobs.extend(found.first().is_some_and(is_a_job).then_some(found).into_iter().flatten());
        }
        follows_work = is_work || (follows_work && may_hold_jobs);
    }
    jobs
}

fn in_section<'a>(text: &'a str, section: Range<usize>, is_work: bool, known: &impl Gazetteer) -> Vec<FoundJob<'a>> {
    let headers = headers(text, &section, is_work, |line| known.names_a_role(line));
    if headers.is_empty() {
        return if is_work { undated(text, section, known) } else { Vec::new() };
    }
    let starts = starts(text, &section, &headers, is_work, known);
    let ends = starts[1..].iter().copied().chain([section.end]);
    let spans: Vec<Range<usize>> = starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
    let candidates = |((dated, line), span): (&Header, &Range<usize>)| {
        let own = [line.start..dated.span.start, dated.span.end..line.end].map(|part| (0, part));
        let above: Vec<Range<usize>> = line_spans(text, span.start..line.start).take(MOST_LINES_ABOVE).collect();
        // Counted from the top of the entry, which may be far from its dates.
        let above = (-(MOST_LINES_ABOVE as i8)..).zip(above);
        // A table may give the employer and the place a cell each before the title.
        let below = (1..).zip(line_spans(text, line.end..span.end).take(3));
        let lines = own.into_iter().chain(above).chain(below).map(|(distance, line)| (distance, &text[line]));
        titles::candidates(lines.filter(|(distance, line)| *distance == 0 || !is_an_item(line)), known)
    };
    let titles = titles::choose(&headers.iter().zip(&spans).map(candidates).collect::<Vec<_>>());
    let job = |(((dated, header), span), title): ((Header, _), _)| FoundJob {
        start: dated.start,
        end: dated.end,
        title,
        span,
        header,
    };
    headers.into_iter().zip(spans).zip(titles).map(job).collect()
}

/// Without dates, each line that opens with a title starts a job.
fn undated<'a>(text: &'a str, section: Range<usize>, known: &impl Gazetteer) -> Vec<FoundJob<'a>> {
    let mut jobs: Vec<FoundJob<'a>> = Vec::new();
    for line in line_spans(text, section.clone()) {
        let follows_a_title = jobs.last().is_some_and(|job| job.header.end + 1 == line.start);
        if let Some(title) = title_in(&text[line.clone()], known).filter(|_| !follows_a_title) {
            jobs.last_mut().into_iter().for_each(|job| job.span.end = line.start);
            jobs.push(FoundJob {
                start: None,
                end: None,
                title: Some(title),
                span: line.start..section.end,
                header: line,
            });
        }
    }
    jobs
}

/// The title in a line that could head an entry.
fn title_in<'a>(line: &'a str, known: &impl Gazetteer) -> Option<&'a str> {
    let is_a_heading = line.len() <= LONGEST_HEADER / 2 && !is_an_item(line) && !line.trim_end().ends_with('.');
    is_a_heading.then(|| titles::pieces(line).take(2).find(|piece| known.is_a_title(piece)))?
}

/// A bullet point or a paragraph, as opposed to a line of a header.
fn is_an_item(line: &str) -> bool {
    line.len() > LONGEST_HEADER || line.trim_start().starts_with(['•', '·', '◦', '▪', '●', '-', '–', '*', '\u{f0b7}'])
}

/// Where each entry starts. One resume keeps one layout, so its first job shows what stands above the dates.
fn starts(text: &str, section: &Range<usize>, headers: &[Header], is_work: bool, known: &impl Gazetteer) -> Vec<usize> {
    let above_first: Vec<Range<usize>> = line_spans(text, section.start..headers[0].1.start).collect();
    let has_title = |line: &Range<usize>| title_in(&text[line.clone()], known).is_some();
    // A table may have the dates in a cell after the whole description.
    let title_line = above_first.iter().take(2).position(has_title).filter(|_| {
        above_first.len() > 2 && line_spans(text, headers[headers.len() - 1].1.end..section.end).nth(2).is_none()
    });
    let usual = short_lines_before(text, section.start..headers[0].1.start).len();
    let usual = if is_work { usual } else { usual.min(2) };
    let floors = [section.start].into_iter().chain(headers.iter().map(|(_, line)| line.end));
    let start = |((_, line), floor): (&Header, usize)| {
        let by_title = title_line.and_then(|lines_before| {
            let between: Vec<Range<usize>> = line_spans(text, floor..line.start).collect();
            Some(between[between.iter().position(has_title)?.saturating_sub(lines_before)].start)
        });
        by_title
            .or_else(|| Some(short_lines_before(text, floor..line.start).iter().take(usual).next_back()?.start))
            .unwrap_or(line.start)
    };
    headers.iter().zip(floors).map(start).collect()
}

/// Dates that start a job, and the line that they stand in.
type Header = (Dated, Range<usize>);

fn headers(text: &str, section: &Range<usize>, is_work: bool, has_role: impl Fn(&str) -> bool) -> Vec<Header> {
    const MOST_DATES_A_LINE: usize = 12;
    let mut headers: Vec<Header> = Vec::new();
    let (mut line, mut dates_in_line) = (0..0, 0);
    for mut dated in dates::find(&text[section.clone()]) {
        dated.span = section.start + dated.span.start..section.start + dated.span.end;
        // Each date has its whole line looked at, so a line of thousands would take minutes.
        dates_in_line = if dated.span.end <= line.end { dates_in_line + 1 } else { 1 };
        if dates_in_line > MOST_DATES_A_LINE {
            continue;
        }
        line = lines_around(text, &dated.span, section);
        let is_new_line = headers.last().is_none_or(|(_, last)| last.end < line.start);
        if is_new_line && starts_a_job(text, &dated, &line, is_work, &has_role) {
            headers.push((dated, line.clone()));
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
            dates::is_precise(dated, text) || around.chain([line.clone()]).any(is_title)
        });
    }
    // An employer's own dates may stand right above those of the first of several jobs there.
    let is_an_employer = |pair: &[Header]| {
        let [(dated, line), (next, next_line)] = pair else { return false };
        text[line.end..next_line.start].trim().is_empty()
            && dated.end == next.end
            && text[line.start..dated.span.start].contains(char::is_alphabetic)
            && !has_role(&text[line.clone()])
            && has_role(&text[next_line.clone()])
    };
    let mut are_employers = headers.windows(2).map(is_an_employer).collect::<Vec<bool>>().into_iter();
    headers.retain(|_| are_employers.next() != Some(true));
    headers
}

fn starts_a_job(
    text: &str,
    dated: &Dated,
    line: &Range<usize>,
    is_work: bool,
    has_role: impl Fn(&str) -> bool,
) -> bool {
    let (before, after) = (&text[line.start..dated.span.start], &text[dated.span.end..line.end]);
    // What stands in other cells of the row says nothing about whether these dates are part of a sentence.
    let (before, after) = (before.rsplit('\t').next().unwrap_or(before), after.split('\t').next().unwrap_or(after));
    let has_letters = |part: &str| part.contains(char::is_alphabetic);
    let has_month = dates::is_precise(dated, text);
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
        let fits = has_role(&text[line.clone()]) && (has_month || is_at_an_edge)
            || has_month && (is_at_an_edge || plain_words(before) + plain_words(after) == 0);
        return is_work && (is_alone || is_header && fits);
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

/// The lines that could belong to a header, nearest first. They do not reach past an empty line.
fn short_lines_before(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let is_header = |line: &Range<usize>| {
        text[line.clone()].split('\t').all(|cell| cell.len() <= LONGEST_HEADER / 2) && !is_an_item(&text[line.clone()])
    };
    let mut lines: Vec<Range<usize>> =
        line_spans(text, span).rev().take(MOST_LINES_ABOVE).take_while(is_header).collect();
    let is_apart = |pair: &[Range<usize>]| pair[1].end + 1 < pair[0].start;
    lines.truncate(lines.windows(2).position(is_apart).map_or(MOST_LINES_ABOVE, |last| last + 1));
    lines
}

impl FoundJob<'_> {
    /// Some resumes list their jobs twice, once in brief and once in full.
    pub fn repeats(&self, earlier: &Self, text: &str) -> bool {
        let header = |job: &Self| text[job.header.clone()].trim();
        self.start.is_some()
            && self.end.is_some()
            && header(self) == header(earlier)
            && self.span.start > earlier.span.end
    }
}
