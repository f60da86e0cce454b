//! HTML through html2text, and Markdown by way of HTML.

use anyhow::{Context, Result};
use html2text::Colour;
use html2text::render::RichAnnotation;
use pulldown_cmark::{Event, Options, Parser};

use super::{Document, MAX_TEXT_BYTES, is_white};

pub(super) fn read(html: &str) -> Result<Document> {
    let layout = html2text::config::rich().use_doc_css().raw_mode(true).allow_width_overflow();
    let mut document = Document::default();
    for line in layout.lines_from_read(html.as_bytes(), MAX_TEXT_BYTES).context("it is not readable HTML")? {
        for piece in line.tagged_strings() {
            let is_white = |colour: &Colour| is_white([colour.r, colour.g, colour.b]);
            let (mut is_white_text, mut is_on_colour) = (false, false);
            for annotation in &piece.tag {
                match annotation {
                    RichAnnotation::Colour(colour) => is_white_text = is_white(colour),
                    RichAnnotation::BgColour(colour) => is_on_colour = !is_white(colour),
                    _ => {}
                }
            }
            if !piece.tag.iter().any(|annotation| matches!(annotation, RichAnnotation::Image(_))) {
                let is_heading_mark =
                    document.text.chars().next_back().is_none_or(|last| last == '\n') && piece.s.starts_with('#');
                document.push(
                    if is_heading_mark { piece.s.trim_start_matches(['#', ' ']) } else { &piece.s },
                    is_white_text && !is_on_colour,
                );
            }
        }
        document.end_line();
    }
    Ok(document)
}

pub(super) fn read_markdown(markdown: &str) -> Result<Document> {
    // Resumes put a title and its dates on lines of their own, without a blank line between.
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES)
        .map(|event| if event == Event::SoftBreak { Event::HardBreak } else { event });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    read(&html)
}
