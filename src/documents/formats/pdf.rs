//! PDF, through pdf_oxide.

use anyhow::{Context, Result, ensure};
use pdf_oxide::PdfDocument;
use pdf_oxide::converters::ConversionOptions;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::{Color, RectFilterMode, TextSpan};

use super::{Document, LEAST_POINTS, is_white};

const MAX_PAGES: usize = 200;

pub(super) fn read(bytes: Vec<u8>) -> Result<Document> {
    let pdf = PdfDocument::from_bytes(bytes).context("it is not a readable PDF")?;
    ensure!(!pdf.is_encrypted() || pdf.is_authenticated(), "it is protected by a password");
    let pages = pdf.page_count().context("it is not a readable PDF")?;
    ensure!(pages <= MAX_PAGES, "it has {pages} pages, and the limit is {MAX_PAGES}");
    let mut document = Document::default();
    for page in 0..pages {
        let unreadable = || format!("page {} cannot be read", page + 1);
        let hidden = hidden_spans(&pdf, page).with_context(unreadable)?;
        let margin = |Rect { x, y, width, height }: Rect| Rect {
            x: x - 0.1,
            y: y - 0.1,
            width: width + 0.2,
            height: height + 0.2,
        };
        let options = ConversionOptions {
            exclude_regions: hidden.iter().map(|span| margin(span.bbox)).collect(),
            exclude_regions_mode: RectFilterMode::FullyContained,
            extract_tables: false,
            ..Default::default()
        };
        document.push(&pdf.extract_text_with_options(page, &options).with_context(unreadable)?, false);
        document.end_line();
        hidden.iter().for_each(|span| document.push(&span.text, true));
    }
    Ok(document)
}

/// Tiny text, and white text with neither a coloured shape nor a picture behind it.
fn hidden_spans(pdf: &PdfDocument, page: usize) -> Result<Vec<TextSpan>> {
    let is_white = |color: &Color| is_white([color.r, color.g, color.b].map(|channel| (channel * 255.0) as u8));
    let is_tiny = |span: &TextSpan| span.font_size.max(span.bbox.height) < LEAST_POINTS;
    let mut spans = pdf.extract_spans(page)?;
    spans.retain(|span| span.text.contains(char::is_alphanumeric) && (is_tiny(span) || is_white(&span.color)));
    let covers = |area: &Rect, span: &TextSpan| {
        let (x, y) = (span.bbox.x + span.bbox.width / 2.0, span.bbox.y + span.bbox.height / 3.0);
        (area.x..=area.x + area.width).contains(&x) && (area.y..=area.y + area.height).contains(&y)
    };
    if !spans.iter().all(is_tiny) {
        let shapes = pdf.extract_paths(page)?;
        let coloured: Vec<Rect> = shapes
            .iter()
            .filter(|shape| shape.fill_color.as_ref().is_some_and(|fill| !is_white(fill)))
            .map(|shape| shape.bbox)
            .collect();
        spans.retain(|span| is_tiny(span) || !coloured.iter().any(|area| covers(area, span)));
    }
    if !spans.iter().all(is_tiny) {
        let pictures = pdf.extract_images(page).unwrap_or_default();
        spans.retain(|span| {
            is_tiny(span) || !pictures.iter().filter_map(|picture| picture.bbox()).any(|area| covers(area, span))
        });
    }
    Ok(spans)
}
