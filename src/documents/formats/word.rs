//! DOCX and DOC, through office_oxide.

use std::io::Cursor;

use anyhow::{Context, Result};
use office_oxide::DocumentFormat;
use office_oxide::ir::{Element, HeaderFooter, InlineContent, List, Section};

use super::{Document, LEAST_POINTS, is_white};

pub(super) fn read(bytes: Vec<u8>, format: DocumentFormat) -> Result<Document> {
    let file =
        office_oxide::Document::from_reader(Cursor::new(bytes), format).context("it is not a readable Word file")?;
    let mut document = Document::default();
    let mut margins_seen: Vec<&HeaderFooter> = Vec::new();
    let ir = file.to_ir();
    for section in &ir.sections {
        let Section {
            header, first_page_header, even_page_header, footer, first_page_footer, even_page_footer, ..
        } = section;
        let parts = [first_page_header, header, even_page_header, first_page_footer, footer, even_page_footer];
        // A drawn shape may be a coloured sidebar, and where it lies is not known.
        let margin_elements = parts.iter().copied().flatten().flat_map(|part| &part.content);
        let is_on_colour = is_coloured(section.background_rgb)
            || section.elements.iter().chain(margin_elements).any(|element| matches!(element, Element::Shape(_)));
        for (index, part) in parts.into_iter().enumerate() {
            if index == parts.len() / 2 {
                elements(&section.elements, is_on_colour, &mut document);
            }
            if let Some(part) = part.as_ref().filter(|part| !margins_seen.contains(part)) {
                elements(&part.content, is_on_colour, &mut document);
                margins_seen.push(part);
            }
        }
    }
    Ok(document)
}

fn is_coloured(background: Option<[u8; 3]>) -> bool {
    background.is_some_and(|colour| !is_white(colour))
}

fn elements(all: &[Element], is_on_colour: bool, document: &mut Document) {
    for element in all {
        match element {
            Element::Heading(heading) => {
                line(&heading.content, is_on_colour || is_coloured(heading.background_color), document)
            }
            Element::Paragraph(paragraph) => {
                line(&paragraph.content, is_on_colour || is_coloured(paragraph.background_color), document)
            }
            Element::Table(table) => {
                for cell in table.rows.iter().flat_map(|row| &row.cells) {
                    elements(&cell.content, is_on_colour || is_coloured(cell.background_color), document);
                }
            }
            Element::List(list) => items(list, is_on_colour, document),
            // The library does not give a text box's fill.
            Element::TextBox(text_box) => elements(&text_box.content, true, document),
            _ => {}
        }
    }
}

fn items(list: &List, is_on_colour: bool, document: &mut Document) {
    for item in &list.items {
        document.push("• ", false);
        elements(&item.content, is_on_colour, document);
        if let Some(nested) = &item.nested {
            items(nested, is_on_colour, document);
        }
    }
}

fn line(content: &[InlineContent], is_on_colour: bool, document: &mut Document) {
    for piece in content {
        match piece {
            InlineContent::Text(span) => {
                let is_tiny = span.font_size_half_pt.is_some_and(|size| (size as f32) < 2.0 * LEAST_POINTS);
                document.push(
                    &span.text,
                    is_tiny || (span.color.is_some_and(is_white) && !is_on_colour && !is_coloured(span.highlight)),
                );
            }
            InlineContent::LineBreak => document.end_line(),
            _ => {}
        }
    }
    document.end_line();
}
