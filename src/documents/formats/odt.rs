//! OpenDocument text: the XML in its zip, through roxmltree.

use std::collections::HashMap;
use std::io::{Cursor, read_to_string};

use anyhow::{Context, Result};
use roxmltree::Node;
use zip::ZipArchive;

use super::{Document, LEAST_POINTS, is_white};

#[derive(Clone, Copy, Default)]
struct Look {
    is_white: bool,
    is_tiny: bool,
    is_on_colour: bool,
}

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    const UNREADABLE: &str = "it is not a readable OpenDocument file";
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?;
    let mut part = |name| anyhow::Ok(read_to_string(archive.by_name(name)?)?);
    let (content, common) =
        (part("content.xml").context(UNREADABLE)?, part("styles.xml").unwrap_or_else(|_| "<none/>".into()));
    let (content, common) = (
        roxmltree::Document::parse(&content).context(UNREADABLE)?,
        roxmltree::Document::parse(&common).context(UNREADABLE)?,
    );
    let styles = common.descendants().chain(content.descendants()).filter(|node| node.has_tag_name("style"));
    let styles: HashMap<&str, Node<'_, '_>> =
        styles.filter_map(|style| Some((attribute(style, "name")?, style))).collect();
    let mut document = Document::default();
    let is_drawn = |node: Node<'_, '_>| node.has_tag_name("custom-shape") || node.has_tag_name("rect");
    let page =
        Look { is_on_colour: content.descendants().chain(common.descendants()).any(is_drawn), ..Look::default() };
    let margins = |names: [&'static str; 2]| {
        common.descendants().filter(move |node| names.iter().any(|&name| node.has_tag_name(name)))
    };
    let body = content.descendants().filter(|node| node.has_tag_name("body"));
    for node in margins(["header", "header-first"]).chain(body).chain(margins(["footer", "footer-first"])) {
        visit(node, page, &styles, &mut document);
    }
    Ok(document)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn visit(node: Node<'_, '_>, mut look: Look, styles: &HashMap<&str, Node<'_, '_>>, document: &mut Document) {
    let name = node.tag_name().name();
    match name {
        _ if node.is_text() => {
            return document
                .push(node.text().unwrap_or_default(), look.is_tiny || (look.is_white && !look.is_on_colour));
        }
        "s" => return document.push(" ", false),
        "tab" => return document.push("\t", false),
        "line-break" => return document.end_line(),
        "annotation" | "tracked-changes" | "binary-data" | "desc" => return,
        "text-box" => document.end_line(),
        _ => {}
    }
    let own = attribute(node, "style-name").and_then(|name| styles.get(name).copied());
    let parent = own.and_then(|style| styles.get(attribute(style, "parent-style-name")?).copied());
    for property in
        parent.into_iter().chain(own).flat_map(|style| style.children()).flat_map(|properties| properties.attributes())
    {
        let colour = u32::from_str_radix(property.value().trim_start_matches('#'), 16)
            .ok()
            .map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8));
        match property.name() {
            "color" => look.is_white = colour.is_some_and(is_white),
            "background-color" | "fill-color" => look.is_on_colour |= colour.is_some_and(|colour| !is_white(colour)),
            "font-size" => {
                look.is_tiny = property
                    .value()
                    .strip_suffix("pt")
                    .and_then(|size| size.parse::<f32>().ok())
                    .is_some_and(|size| size < LEAST_POINTS)
            }
            "display" => look.is_tiny |= property.value() == "none",
            _ => {}
        }
    }
    node.children().for_each(|child| visit(child, look, styles, document));
    if matches!(name, "p" | "h") {
        document.end_line();
    }
}
