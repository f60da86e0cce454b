//! The paper's two pictures, laid out for a phone: an offer beside a resume, and a path through the ontology.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use resvg::usvg::{self, fontdb};

use super::message::Attachment;
use crate::text::{escape_markup, one_line};

const WIDTH: f32 = 390.0;
const SCALE: f32 = 2.0;
const MARGIN: f32 = 10.0;
const ROW: f32 = 54.0;
const BOX_HEIGHT: f32 = 44.0;
const INK: &str = "#1d2733";
const MET: (&str, &str) = ("#dff3e4", "#1f7a3d");
const NEAR: (&str, &str) = ("#fff1d6", "#a66300");
const PLAIN: (&str, &str) = ("#eef1f5", "#66717f");

/// SVG, which is cheap to make. It becomes a PNG only where it is sent.
#[derive(Clone, Debug)]
pub struct Picture {
    name: &'static str,
    svg: String,
}

pub(super) struct Pairing {
    pub wanted: String,
    pub weight: String,
    pub found: Option<String>,
    pub score: f32,
    pub is_met: bool,
}

impl Picture {
    pub(super) fn of_matches(titles: [String; 2], pairings: &[Pairing]) -> Self {
        const BOX_WIDTH: f32 = 146.0;
        const TOP: f32 = 34.0;
        let right = WIDTH - MARGIN - BOX_WIDTH;
        let mut body: String = titles
            .iter()
            .zip([MARGIN, right])
            .map(|(title, x)| text(x + BOX_WIDTH / 2.0, 22.0, 15.0, PLAIN.1, title))
            .collect();
        // One skill of the resume may meet several criteria. It stands beside the first.
        let row_of =
            |found: &String| pairings.iter().position(|pairing| pairing.found.as_ref() == Some(found)).unwrap_or(0);
        let mut scores = String::new();
        for (row, pairing) in pairings.iter().enumerate() {
            let (y, colours) = (
                TOP + ROW * row as f32,
                if pairing.is_met {
                    MET
                } else if pairing.found.is_some() {
                    NEAR
                } else {
                    PLAIN
                },
            );
            body.push_str(&labelled_box(MARGIN, y, BOX_WIDTH, colours, &pairing.wanted, Some(&pairing.weight)));
            let Some(found) = &pairing.found else { continue };
            let (from, start, end) =
                (MARGIN + BOX_WIDTH, y + BOX_HEIGHT / 2.0, TOP + ROW * row_of(found) as f32 + BOX_HEIGHT / 2.0);
            let (bend, dashes) = (from + 44.0, if pairing.is_met { "none" } else { "5 3" });
            body.push_str(&format!(r#"<path d="M{from} {start} H{bend} C{0} {start} {1} {end} {right} {end}" fill="none" stroke="{2}" stroke-width="{3}" stroke-dasharray="{dashes}"/>"#, bend + 22.0, right - 22.0, colours.1, 1.0 + 2.5 * pairing.score));
            scores.push_str(&text(
                from + 24.0,
                start - 6.0,
                13.0,
                colours.1,
                &format!("{}%", super::percent(pairing.score)),
            ));
            if row_of(found) == row {
                body.push_str(&labelled_box(right, y, BOX_WIDTH, colours, found, None));
            }
        }
        Self::new("match.png", TOP + ROW * pairings.len() as f32, &[body, scores].concat())
    }

    /// Both paths run from a skill up to the shared ancestor.
    pub(super) fn of_path(one: &[String], other: &[String]) -> Self {
        const BOX_WIDTH: f32 = 178.0;
        const STEP: f32 = 66.0;
        let top = (WIDTH - BOX_WIDTH) / 2.0;
        let mut body = String::new();
        let is_straight = one.len() == 1 || other.len() == 1;
        for (path, x) in [(one, MARGIN), (other, WIDTH - MARGIN - BOX_WIDTH)] {
            let x = if is_straight { top } else { x };
            for (level, label) in path.iter().rev().enumerate().skip(1) {
                let (y, above) = (MARGIN + STEP * level as f32, if level == 1 { top } else { x });
                body.push_str(&format!(
                    r#"<path d="M{} {} L{} {y}" stroke="{}" stroke-width="2"/>"#,
                    above + BOX_WIDTH / 2.0,
                    y - STEP + BOX_HEIGHT,
                    x + BOX_WIDTH / 2.0,
                    PLAIN.1
                ));
                body.push_str(&labelled_box(
                    x,
                    y,
                    BOX_WIDTH,
                    if level + 1 == path.len() { MET } else { PLAIN },
                    label,
                    None,
                ));
            }
        }
        body.push_str(&labelled_box(top, MARGIN, BOX_WIDTH, NEAR, one.last().map_or("", String::as_str), None));
        Self::new("path.png", STEP * one.len().max(other.len()) as f32, &body)
    }

    fn new(name: &'static str, height: f32, body: &str) -> Self {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="DejaVu Sans" text-anchor="middle"><rect width="100%" height="100%" fill="white"/>{body}</svg>"#
        );
        Self { name, svg }
    }

    pub fn png(&self) -> Result<Attachment> {
        // The font is compiled in, because servers often have none.
        static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
            let mut fonts = fontdb::Database::new();
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
            Arc::new(fonts)
        });
        let fonts = usvg::FontdbResolver::new(|| FONTS.clone());
        let tree = usvg::Tree::from_str(
            &self.svg,
            &usvg::Options::default(),
            &usvg::Resolvers { font: &fonts, ..Default::default() },
        )?;
        let mut pixels =
            resvg::tiny_skia::Pixmap::new((tree.size().width() * SCALE) as u32, (tree.size().height() * SCALE) as u32)
                .context("the picture is empty")?;
        resvg::render(&tree, usvg::Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
        Ok(Attachment { name: self.name.into(), bytes: pixels.encode_png()? })
    }
}

fn text(x: f32, y: f32, size: f32, colour: &str, content: &str) -> String {
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{}</text>"#,
        escape_markup(&content.replace(['\u{fffe}', '\u{ffff}'], ""))
    )
}

/// A long label takes two lines where there is no caption, and smaller type otherwise.
fn labelled_box(
    x: f32,
    y: f32,
    width: f32,
    (fill, stroke): (&str, &str),
    label: &str,
    caption: Option<&str>,
) -> String {
    const LETTER_WIDTH: f32 = 0.6;
    let label = one_line(label, 60);
    let fits = (width / (14.0 * LETTER_WIDTH)) as usize;
    let middle_space = label.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(label.len() / 2));
    let lines: Vec<&str> = middle_space
        .filter(|_| caption.is_none() && label.chars().count() > fits)
        .map_or(vec![&label], |at| vec![&label[..at], &label[at + 1..]]);
    let mut svg = format!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{BOX_HEIGHT}" rx="8" fill="{fill}" stroke="{stroke}"/>"#
    );
    let first = y + if lines.len() > 1 || caption.is_some() { 19.0 } else { 27.0 };
    for (line, offset) in lines.into_iter().zip([0.0, 17.0]) {
        let line = one_line(line, fits * 3 / 2 - 1);
        svg.push_str(&text(
            x + width / 2.0,
            first + offset,
            (14.0 * fits as f32 / line.chars().count() as f32).min(14.0),
            INK,
            &line,
        ));
    }
    svg.extend(caption.map(|caption| text(x + width / 2.0, first + 17.0, 11.0, PLAIN.1, caption)));
    svg
}
