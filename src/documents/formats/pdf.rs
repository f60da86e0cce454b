//! PDF, through pdf_oxide.

use std::cell::LazyCell;

use anyhow::{Context, Result, ensure};
use pdf_oxide::PdfDocument;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::{Color, TextChar, TextSpan};

use super::page::{Page, Piece};
use super::{Document, LEAST_POINTS, is_white};

const MAX_PAGES: usize = 200;

pub(super) fn read(bytes: Vec<u8>) -> Result<Document> {
    let pdf = PdfDocument::from_bytes(bytes).context("it is not a readable PDF")?;
    ensure!(!pdf.is_encrypted() || pdf.is_authenticated(), "it is protected by a password");
    let pages = pdf.page_count().context("it is not a readable PDF")?;
    ensure!(pages <= MAX_PAGES, "it has {pages} pages, and the limit is {MAX_PAGES}");
    let mut document = Document::default();
    for page in 0..pages {
        read_page(&pdf, page, &mut document).with_context(|| format!("page {} cannot be read", page + 1))?;
    }
    Ok(document)
}

fn read_page(pdf: &PdfDocument, number: usize, document: &mut Document) -> Result<()> {
    let mut spans = pdf.extract_spans(number)?;
    take_hidden(&mut spans, pdf, number)?.iter().for_each(|span| document.push(&span.text, true));
    let letters = LazyCell::new(|| pdf.extract_chars(number).unwrap_or_default());
    let is_upright = |span: &TextSpan| span.rotation_degrees.abs() < 10.0 && span.wmode == 0;
    let (upright, turned): (Vec<TextSpan>, Vec<TextSpan>) = spans.into_iter().partition(is_upright);
    let piece = |TextSpan { text, bbox, font_size, sequence, .. }| Piece {
        text,
        left: bbox.x,
        right: bbox.x + bbox.width,
        baseline: bbox.y,
        size: font_size.max(LEAST_POINTS),
        sequence,
    };
    let page = Page::new(upright.into_iter().map(piece).collect(), |piece| close_up(piece, &letters));
    if number == 0 {
        document.largest_text = page.largest_text();
    }
    page.write(&mut document.text);
    for span in turned {
        document.push(&span.text, false);
        document.end_line();
    }
    Ok(())
}

/// The library puts a space after each letter of "W O R K H I S T O R Y". Only the wider gaps are real.
fn close_up(piece: &mut Piece, letters: &[TextChar]) {
    let is_inside = |letter: &&TextChar| {
        (letter.origin_y - piece.baseline).abs() < piece.size / 3.0
            && (piece.left - 1.0..piece.right).contains(&letter.origin_x)
    };
    let (spaces, mut own): (Vec<&TextChar>, Vec<&TextChar>) =
        letters.iter().filter(is_inside).partition(|letter| letter.char.is_whitespace());
    // In a list such as "C R SQL", the spaces were typed.
    let is_typed = spaces.len() >= piece.text.matches(' ').count();
    if is_typed || own.len() != piece.text.chars().filter(|c| !c.is_whitespace()).count() {
        return;
    }
    own.sort_by(|a, b| a.origin_x.total_cmp(&b.origin_x));
    let gaps: Vec<f32> = own.windows(2).map(|pair| pair[1].origin_x - pair[0].origin_x - pair[0].bbox.width).collect();
    let mut sorted = gaps.clone();
    sorted.sort_by(f32::total_cmp);
    let word_gap = sorted[sorted.len() / 2] + piece.size / 5.0;
    let spaces = gaps.iter().map(|&gap| (gap > word_gap).then_some(' ')).chain([None]);
    piece.text = own.iter().zip(spaces).flat_map(|(letter, space)| [Some(letter.char), space]).flatten().collect();
}

/// Tiny text, and white text with neither a coloured shape nor a picture behind it.
fn take_hidden(spans: &mut Vec<TextSpan>, pdf: &PdfDocument, page: usize) -> Result<Vec<TextSpan>> {
    let is_white = |color: &Color| is_white([color.r, color.g, color.b].map(|channel| (channel * 255.0) as u8));
    let has_letters = |span: &TextSpan| span.text.contains(char::is_alphanumeric);
    let is_blank = |span: &TextSpan, backgrounds: &[Rect]| {
        let (x, y) = (span.bbox.x + span.bbox.width / 2.0, span.bbox.y + span.bbox.height / 3.0);
        let covers =
            |area: &Rect| (area.x..=area.x + area.width).contains(&x) && (area.y..=area.y + area.height).contains(&y);
        has_letters(span) && is_white(&span.color) && !backgrounds.iter().any(covers)
    };
    // Shapes and pictures are slow to read, so each is read only if some white text is still unaccounted for.
    let mut backgrounds = Vec::new();
    if spans.iter().any(|span| is_blank(span, &backgrounds)) {
        let shapes = pdf.extract_paths(page)?;
        let coloured = shapes.iter().filter(|shape| shape.fill_color.as_ref().is_some_and(|fill| !is_white(fill)));
        backgrounds.extend(coloured.map(|shape| shape.bbox));
    }
    if spans.iter().any(|span| is_blank(span, &backgrounds)) {
        backgrounds.extend(pdf.extract_images(page).unwrap_or_default().iter().filter_map(|picture| picture.bbox()));
    }
    let is_tiny = |span: &TextSpan| has_letters(span) && span.font_size.max(span.bbox.height) < LEAST_POINTS;
    Ok(spans.extract_if(.., |span| is_tiny(span) || is_blank(span, &backgrounds)).collect())
}
