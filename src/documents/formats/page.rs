//! Puts the text of a printed page in the order in which a person reads it.
//!
//! A PDF only says where each piece stands. Columns are read one after the other, while dates beside a job stay on
//! its line, after a tab.

use std::sync::LazyLock;

use regex::Regex;

use crate::documents::{dates, sections};

/// Text on one line. The origin is the page's bottom left corner.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Its place in the file, which most programs write in the order of reading.
    pub sequence: usize,
}

/// These four are in font sizes.
const WORD_GAP: f32 = 0.12;
const CELL_GAP: f32 = 0.65;
const LINE_SLACK: f32 = 0.45;
const PARAGRAPH_GAP: f32 = 1.75;
const FEWEST_COLUMN_LINES: usize = 3;

pub(super) struct Page {
    cells: Vec<Piece>,
}

impl Page {
    /// `close_up` is given the text that has a space after each letter.
    pub fn new(pieces: Vec<Piece>, close_up: impl FnMut(&mut Piece)) -> Self {
        let mut cells: Vec<Piece> = rows(pieces).into_iter().flat_map(cells).collect();
        cells.iter_mut().filter(|cell| has_spaced_letters(&cell.text)).for_each(close_up);
        join_wrapped(&mut cells);
        Self { cells }
    }

    /// What stands in larger type than the rest, which on a resume is the name.
    pub fn largest_text(&self) -> String {
        let worded = || self.cells.iter().filter(|cell| cell.text.chars().filter(|c| c.is_alphabetic()).count() > 1);
        let largest = worded().map(|cell| cell.size).fold(0.0, f32::max);
        let lines: Vec<&str> = worded().filter(|cell| cell.size > 0.95 * largest).map(|cell| &*cell.text).collect();
        if lines.len() <= 2 { lines.join(" ") } else { String::new() }
    }

    pub fn write(self, text: &mut String) {
        let mut regions = vec![self.cells];
        while let Some(region) = regions.pop() {
            match Gutter::best_in(&region) {
                Some(gutter) => regions.extend(gutter.split(region).into_iter().rev()),
                None => write_rows(region, text),
            }
        }
    }
}

/// From top to bottom, each from left to right.
fn rows(mut pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    pieces.sort_by(|a, b| b.baseline.total_cmp(&a.baseline));
    let mut rows: Vec<Vec<Piece>> = Vec::new();
    for piece in pieces {
        match rows.last_mut().filter(|row| is_level(&row[0], &piece)) {
            Some(row) => row.push(piece),
            None => rows.push(vec![piece]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by(|a, b| a.left.total_cmp(&b.left)));
    rows
}

/// A row's pieces, joined where they nearly touch.
fn cells(row: Vec<Piece>) -> Vec<Piece> {
    let mut cells: Vec<Piece> = Vec::new();
    for piece in row {
        let is_blank = piece.text.trim().is_empty();
        match cells.last_mut() {
            Some(cell) if is_blank => cell.text.push(' '),
            // A bullet belongs to its text, however far that is indented.
            Some(cell) if piece.left - cell.right < if is_a_mark(&cell.text) { 3.0 } else { CELL_GAP } * piece.size => {
                let space = if piece.left - cell.right > WORD_GAP * piece.size { " " } else { "" };
                cell.size = if is_a_mark(&cell.text) { piece.size } else { cell.size.max(piece.size) };
                cell.text.extend([space, &piece.text]);
                cell.right = cell.right.max(piece.right);
            }
            _ => cells.extend((!is_blank).then_some(piece)),
        }
    }
    cells.iter_mut().for_each(|cell| cell.text = cell.text.split_whitespace().collect::<Vec<_>>().join(" "));
    cells
}

fn has_spaced_letters(text: &str) -> bool {
    static SPACED_YEAR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[12] [09] [0-9] [0-9]").expect("the pattern is valid"));
    sections::is_letter_spaced(text) || SPACED_YEAR.is_match(text)
}

fn is_a_mark(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
}

/// Puts a period or a heading that a narrow column has wrapped on one line again.
fn join_wrapped(cells: &mut Vec<Piece>) {
    const LONGEST: usize = 30;
    let mut upper = 0;
    while upper < cells.len() {
        let own = &cells[upper];
        let near =
            cells[upper + 1..].iter().take_while(|below| own.baseline - below.baseline < PARAGRAPH_GAP * own.size);
        let is_beneath = |below: &Piece| below.left < own.right && own.left < below.right;
        let lower = near.into_iter().position(is_beneath).map(|offset| upper + 1 + offset);
        let is_rest = |&lower: &usize| {
            let below = &cells[lower];
            let whole = format!("{} {}", own.text, below.text);
            let is_a_heading =
                own.size == below.size && sections::heading(&own.text).is_none() && sections::heading(&whole).is_some();
            let is_across =
                |dated: dates::Dated| dated.span.start < own.text.len() && dated.span.end > own.text.len() + 1;
            below.text.len() <= LONGEST && (is_a_heading || dates::find(&whole).any(is_across))
        };
        match lower.filter(|_| own.text.len() <= LONGEST).filter(is_rest) {
            Some(lower) => {
                let below = cells.remove(lower);
                cells[upper].text.extend([" ", &below.text]);
            }
            None => upper += 1,
        }
    }
}

/// An upright strip that no text crosses, between two columns.
struct Gutter {
    x: f32,
    top: f32,
    bottom: f32,
}

impl Gutter {
    /// `cells` run from top to bottom.
    fn best_in(cells: &[Piece]) -> Option<Self> {
        let mut lefts: Vec<f32> = cells.iter().map(|cell| cell.left).collect();
        lefts.sort_by(f32::total_cmp);
        let edges = lefts.chunk_by(|a, b| b - a < 1.0).filter(|edge| edge.len() > 1).skip(1);
        let candidates = edges.flat_map(|edge| {
            let x = edge[0] - 1.0;
            let spanning = rows_with_far_dates(cells, x);
            let crosses =
                move |cell: &Piece| cell.left < x && cell.right > x || spanning.iter().any(|date| is_level(date, cell));
            cells.split(crosses).filter_map(move |band| {
                let gutter = Self { x, top: band.first()?.baseline, bottom: band.last()?.baseline };
                Some((merit(band, x)?, gutter))
            })
        });
        candidates.min_by_key(|&(merit, _)| std::cmp::Reverse(merit)).map(|(_, gutter)| gutter)
    }

    /// Above, left, right and below.
    fn split(&self, cells: Vec<Piece>) -> [Vec<Piece>; 4] {
        let mut parts: [Vec<Piece>; 4] = Default::default();
        for cell in cells {
            let part = match cell.baseline {
                y if y > self.top => 0,
                y if y < self.bottom => 3,
                _ => 1 + usize::from(cell.left >= self.x),
            };
            parts[part].push(cell);
        }
        parts
    }
}

fn is_level(one: &Piece, other: &Piece) -> bool {
    (one.baseline - other.baseline).abs() <= LINE_SLACK * one.size.min(other.size)
}

/// Dates that stand alone far to the right of `x` belong to the title on their left, whatever columns lie below.
fn rows_with_far_dates(cells: &[Piece], x: f32) -> Vec<&Piece> {
    const FAR: f32 = 4.0;
    let stands_apart = |&[before, date]: &[&Piece; 2]| {
        before.right < x
            && date.left > x + FAR * date.size
            && dates::find(&date.text).any(|dated| dated.span.len() == date.text.len())
    };
    let ends_of_rows = cells.chunk_by(is_level).filter_map(|row| row.last_chunk().map(<[Piece; 2]>::each_ref));
    ends_of_rows.filter(stands_apart).map(|[_, date]| date).collect()
}

/// `None` unless both sides of `x` are columns in their own right: each has headings, or the file holds them apart.
fn merit(band: &[Piece], x: f32) -> Option<(usize, usize)> {
    let (left, right): (Vec<&Piece>, Vec<&Piece>) = band.iter().partition(|cell| cell.left < x);
    if left.len().min(right.len()) < FEWEST_COLUMN_LINES {
        return None;
    }
    let mut in_file: Vec<&Piece> = band.iter().collect();
    in_file.sort_by_key(|cell| cell.sequence);
    let crossings = in_file.windows(2).filter(|pair| (pair[0].left < x) != (pair[1].left < x)).count();
    let headings = |side: &[&Piece]| side.iter().filter(|cell| sections::heading(&cell.text).is_some()).count();
    let has_headings = headings(&left) > 0 && headings(&right) > 0;
    let dated = |side: &[&Piece]| side.iter().filter(|cell| dates::find(&cell.text).next().is_some()).count();
    let length = |side: &[&Piece]| side.iter().map(|cell| cell.text.len()).sum::<usize>();
    // Some files hold the dates of all their jobs apart from the rest, too.
    let is_margin = |side: &[&Piece], other: &[&Piece]| dated(side) > dated(other) && length(side) < length(other);
    let is_apart = match has_headings {
        true => crossings <= 3,
        false => crossings <= 2 && !is_margin(&left, &right) && !is_margin(&right, &left),
    };
    let flush = right.iter().filter(|cell| cell.left < x + 3.0).count();
    // A few lines can be apart in the file by chance.
    (is_apart || has_headings).then_some((band.len() * if is_apart { 2 } else { 1 }, flush))
}

fn write_rows(cells: Vec<Piece>, text: &mut String) {
    let mut above = None;
    for row in rows(cells) {
        if !text.is_empty() && above.is_none_or(|above: f32| above - row[0].baseline > PARAGRAPH_GAP * row[0].size) {
            text.push('\n');
        }
        above = Some(row[0].baseline);
        for (cell, place) in row.iter().zip(1..) {
            let ends_line = place == row.len() || (place == 1 && sections::heading(&cell.text).is_some());
            text.extend([cell.text.as_str(), if ends_line { "\n" } else { "\t" }]);
        }
    }
}
