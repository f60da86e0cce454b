//! CSV, TSV and spreadsheets, as people save them: any separator, empty rows, a title above the header.

use std::collections::HashSet;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use calamine::{Data, Reader};

use super::sources::{MEGABYTE, extension};
use crate::text::{fold, one_line};

pub const MAX_TABLE_BYTES: u64 = 250 * MEGABYTE;
const MAX_COLUMNS: usize = 2_000;
/// A cell takes some thirty bytes of memory, however short it is.
const MAX_CELLS: usize = 30_000_000;
/// How far down the header may stand, and how many rows show the separator.
const OPENING_ROWS: usize = 30;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// The workbook's other sheets that look like such a table too, and have other columns.
    pub unread_sheets: Vec<String>,
}

/// A name, which a text file lacks, and rows.
pub(super) type Sheet = (String, Vec<Row>);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Row {
    /// As an editor or spreadsheet numbers it.
    pub line: u32,
    /// Trimmed, without the empty cells at the end.
    pub cells: Vec<String>,
}

impl Row {
    fn new(line: u32, cells: impl Iterator<Item = String>) -> Option<Self> {
        let mut cells: Vec<String> = cells.collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Self { line, cells })
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub fn is_spreadsheet(name: &str) -> bool {
    matches!(extension(name).as_str(), "xlsx" | "xlsm" | "xls" | "ods")
}

pub fn is_table(name: &str) -> bool {
    is_spreadsheet(name) || matches!(extension(name).as_str(), "csv" | "tsv")
}

/// A column's name without case, accents or punctuation: "First Name" and "first_name" are one.
pub fn column_key(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Table {
    /// `is_expected` says whether a [`column_key`] is one that the caller knows, which helps to find the header.
    /// Sheets with the same header follow one another, and their rows are numbered on.
    pub(super) fn from_sheets(sheets: Vec<Sheet>, is_expected: impl Fn(&str) -> bool) -> Result<Self> {
        let known =
            |cells: &[String]| cells.iter().filter(|cell| cell.len() < 100 && is_expected(&column_key(cell))).count();
        let with_header = |(name, mut rows): Sheet| {
            let opening = &rows[..rows.len().min(OPENING_ROWS)];
            let widest = opening.iter().map(Row::filled).max()?;
            let is_wide = |row: &Row| row.filled() * 2 > widest;
            let (at, _) = opening
                .iter()
                .enumerate()
                .max_by_key(|&(at, row)| (is_wide(row), known(&row.cells).min(3), std::cmp::Reverse(at)))?;
            let header = rows.drain(..=at).next_back()?.cells;
            // Exports that were pasted together repeat their header.
            rows.retain(|row| row.cells != header);
            Some((name, header, rows))
        };
        let sheets: Vec<_> = sheets.into_iter().filter_map(with_header).collect();
        let best = sheets.iter().rev().max_by_key(|(_, header, rows)| (known(header), rows.len()));
        let mut table = Self { header: best.context("the table is empty")?.1.clone(), ..Self::default() };
        ensure!(table.header.len() <= MAX_COLUMNS, "the table has more than {MAX_COLUMNS} columns");
        for (name, header, rows) in sheets {
            if header.iter().map(|name| column_key(name)).eq(table.header.iter().map(|name| column_key(name))) {
                let before = table.rows.last().map_or(0, |row| row.line);
                table.rows.extend(rows.into_iter().map(|row| Row { line: before + row.line, ..row }));
            } else if known(&header) > 1 && !rows.is_empty() {
                table.unread_sheets.push(name);
            }
        }
        // A column with another's name is told apart by its number.
        let mut names = HashSet::new();
        for (name, number) in table.header.iter_mut().zip(1..) {
            if !names.insert(name.clone()) {
                *name = format!("{name} {number}").trim().to_owned();
            }
        }
        Ok(table)
    }

    /// The column that a user names.
    pub fn find(&self, name: &str) -> Result<usize> {
        let exact = self.header.iter().position(|column| column == name);
        exact.or_else(|| self.column(&[&column_key(name)])).with_context(|| {
            format!("the table has no column \"{name}\"; its columns are {}", one_line(&self.header.join(", "), 400))
        })
    }

    /// The first of `keys` that is a column's [`column_key`].
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|key| self.header.iter().position(|name| column_key(name) == *key))
    }

    /// Fails for a row with more cells than the header, whose values may have slid into the wrong columns.
    pub fn check_width(&self, row: &Row) -> Result<()> {
        ensure!(
            row.cells.len() <= self.header.len(),
            "it has {} cells where the header has {}; put quotes around values that contain the separator",
            row.cells.len(),
            self.header.len()
        );
        Ok(())
    }
}

pub(super) fn delimited(text: &str) -> Result<Vec<Row>> {
    let reader = |separator: u8| {
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
    };
    let rows = |separator: u8| reader(separator).into_records().map_while(Result::ok);
    // The right separator gives the most rows of one same width, and leaves no half of a quoted cell.
    let agreement = |&separator: &u8| {
        let opening: Vec<csv::StringRecord> = rows(separator).take(OPENING_ROWS).collect();
        let torn = opening.iter().filter(|row| row.iter().any(|cell| cell.matches('"').count() % 2 == 1)).count();
        let widths: Vec<usize> = opening.iter().map(|row| row.len()).filter(|&width| width > 1).collect();
        let alike = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().map(|width| (OPENING_ROWS + alike(width) - torn, *width)).max()
    };
    let separator = [b'|', b';', b'\t', b','].into_iter().max_by_key(agreement).unwrap_or(b',');
    // Counted before any is kept, so that refusing takes no memory.
    let (mut counter, mut record, mut cells) = (reader(separator), csv::ByteRecord::new(), 0);
    while counter.read_byte_record(&mut record)? {
        cells += record.len();
        ensure!(cells <= MAX_CELLS, "the table has more than {} million cells", MAX_CELLS / 1_000_000);
    }
    let (mut all, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in rows(separator) {
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches('\n').count() as u32;
        counted = start;
        all.extend(Row::new(line, record.iter().map(|cell| cell.trim().to_owned())));
    }
    // An unclosed quote takes in the rest of the file as one cell.
    if let Some(last) = all
        .last()
        .filter(|_| text[counted..].matches('"').count() % 2 == 1 && text[counted..].trim_end().contains('\n'))
    {
        bail!("a quote opened on line {} is never closed", last.line);
    }
    all.retain(|row| !(row.line == 1 && row.cells[0].starts_with("sep=")));
    Ok(all)
}

pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).context("it is not a readable spreadsheet")?;
    let rows = |(name, range): (String, calamine::Range<Data>)| {
        let first_line = range.start().map_or(1, |(row, _)| row + 1);
        let rows = range.rows().zip(first_line..);
        (name, rows.filter_map(|(cells, line)| Row::new(line, cells.iter().map(cell_text))).collect())
    };
    Ok(workbook.worksheets().into_iter().map(rows).collect())
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::DateTime(date) if date.is_datetime() => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::Error(_) => String::new(),
        other => other.to_string().trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Table> {
        Table::from_sheets(vec![(String::new(), delimited(text)?)], |key| key == "name")
    }

    #[test]
    fn separators_titles_and_empty_rows_change_nothing() {
        for text in [
            "Name,Skills,City\nAda,\"SQL, Go\",Lyon\n",
            "Name;Skills;City\r\n;;\r\n Ada ;SQL, Go;Lyon;\r\n",
            "Applicants, spring\n\nName\tSkills\tCity\nAda\tSQL, Go\tLyon",
            "sep=;\nName;Skills;City\nName;Skills;City\nAda;SQL, Go;Lyon",
        ] {
            let table = read(text).unwrap();
            assert_eq!(table.header, ["Name", "Skills", "City"], "{text}");
            assert_eq!(
                table.rows.iter().map(|row| row.cells.join("|")).collect::<Vec<_>>(),
                ["Ada|SQL, Go|Lyon"],
                "{text}"
            );
        }
    }

    #[test]
    fn an_unclosed_quote_is_named() {
        assert_eq!(
            read("name,city\n\n\"Ada,Lyon\nBo,Nice\n").unwrap_err().to_string(),
            "a quote opened on line 3 is never closed"
        );
    }
}
