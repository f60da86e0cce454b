//! Writes rows as XLSX or CSV.

use anyhow::Result;

const LONGEST_CELL: usize = 32_000;

/// The first row is the header. No cell can become a formula.
pub fn write(rows: &[Vec<String>], as_csv: bool) -> Result<Vec<u8>> {
    // A phone number's leading zero or plus sign would be lost in a number.
    let number = |cell: &str| {
        cell.parse::<f64>().ok().filter(|number| cell.len() < 12 && number.is_finite() && number.to_string() == cell)
    };
    if as_csv {
        // The mark tells Excel that the file is UTF-8.
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        for row in rows {
            let is_formula = |cell: &str| {
                cell.starts_with(['\t', '\r'])
                    || cell.trim_start().starts_with(['=', '+', '-', '@']) && number(cell).is_none()
            };
            writer.write_record(
                row.iter().map(|cell| if is_formula(cell) { format!("'{cell}") } else { cell.clone() }),
            )?;
        }
        return Ok(writer.into_inner()?);
    }
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook
        .add_worksheet()
        .set_freeze_panes(1, 0)?
        .set_row_format(0, &rust_xlsxwriter::Format::new().set_bold())?;
    for (cells, row) in rows.iter().zip(0..) {
        for (cell, column) in cells.iter().zip(0..) {
            match number(cell) {
                Some(number) => sheet.write_number(row, column, number)?,
                None => sheet.write_string(row, column, &cell[..cell.floor_char_boundary(LONGEST_CELL)])?,
            };
        }
    }
    sheet.set_autofit_max_width(420).autofit();
    Ok(workbook.save_to_buffer()?)
}
