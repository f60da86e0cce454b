//! Standard output, for people or as JSON lines.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::text::printable;

pub(super) struct Output {
    pub is_json: bool,
    has_failures: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, has_failures: false }
    }

    /// One JSON line or, for a person, the text.
    pub fn print(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        let mut line = if self.is_json { serde_json::to_string(value)? } else { printable(text().trim_end()) };
        line.push('\n');
        Ok(std::io::stdout().lock().write_all(line.as_bytes())?)
    }

    /// Some input failed. The command goes on, and its exit status says so.
    pub fn fail(&mut self) {
        self.has_failures = true;
    }

    pub fn has_failures(&self) -> bool {
        self.has_failures
    }
}

/// Rows as columns of even width. The first column is flush left.
pub(super) fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let cell = |(column, (cell, &width)): (usize, (&String, &usize))| {
        if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
    };
    rows.iter().map(|row| row.iter().zip(&widths).enumerate().map(cell).collect::<String>() + "\n").collect()
}

/// The lines of standard input, blank ones included, so that each has its line of output.
pub(super) fn input_lines() -> impl Iterator<Item = Result<String>> {
    let input = std::io::BufReader::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(std::io::stdin()),
    );
    std::io::BufRead::split(input, b'\n')
        .map(|line| Ok(String::from_utf8_lossy(&line?).trim_end_matches('\r').to_owned()))
}
