//! HTML through html2text, and Markdown by way of HTML.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use html2text::Colour;
use html2text::render::RichAnnotation;
use pulldown_cmark::{Event, Options, Parser};
use regex::Regex;

use super::{Document, MAX_TEXT_BYTES, is_white};

pub(super) fn read(html: &str) -> Result<Document> {
    // A style sheet holds a title and its dates apart, where the source has nothing between them.
    static TOUCHING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([^\s>])((?:</?(?:span|b|strong|em|i|time)(?:\s[^>]*)?>)+(?:\p{Lu}\p{Ll}|(?:19|20)[0-9]{2}|[0-9]{2}[/.]))")
            .expect("the pattern is valid")
    });
    // html2text passes on colours alone, so text that a style makes tiny or clear is made white.
    // Only an element of plain text counts, since a box of size 0 may hold parts that set their own.
    static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
        let unseen = r"font-size:\s*(?:[0-2](?:\.[0-9]+)?p[xt]|0\w*)|opacity:\s*0|visibility:\s*hidden";
        Regex::new(&format!(r#"(?i)style="(?:[^"]*[; ])?(?:{unseen})\s*(?:[;!][^"]*)?"([^<>]*>[^<]+</)"#))
            .expect("the pattern is valid")
    });
    let html = TOUCHING.replace_all(html, "$1 $2");
    let html = UNSEEN.replace_all(&html, r#"style="color:#fff;background-color:#fff"$1"#);
    let layout = html2text::config::rich()
        .add_agent_css("[hidden] { display: none }")?
        .use_doc_css()
        .raw_mode(true)
        .allow_width_overflow();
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
