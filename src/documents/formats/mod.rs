//! The text of a document, with what a reader would not see set apart.

mod html;
mod odt;
mod page;
mod pdf;
mod rtf;
mod word;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::sources::{MEGABYTE, decode, extension};

pub const MAX_DOCUMENT_BYTES: u64 = 50 * MEGABYTE;
/// About 250 pages.
pub(super) const MAX_TEXT_BYTES: usize = 1_000_000;
/// Smaller type cannot be read on paper.
const LEAST_POINTS: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Pdf,
    Docx,
    Doc,
    Odt,
    Rtf,
    Html,
    Markdown,
    Text,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    pub hidden: String,
    /// What the first page prints largest, where the format tells.
    pub largest_text: String,
}

impl Format {
    pub fn of_name(name: &str) -> Option<Self> {
        Some(match extension(name).as_str() {
            "pdf" => Self::Pdf,
            "docx" | "dotx" | "docm" | "dotm" => Self::Docx,
            "doc" | "dot" => Self::Doc,
            "odt" | "ott" => Self::Odt,
            "rtf" => Self::Rtf,
            "html" | "htm" => Self::Html,
            "md" | "markdown" => Self::Markdown,
            "txt" | "text" => Self::Text,
            _ => return None,
        })
    }

    /// The first bytes outrank the name: job boards save RTF and HTML as ".doc".
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let named = Self::of_name(name);
        Some(match bytes {
            [b'%', b'P', b'D', b'F', ..] => Self::Pdf,
            [b'{', b'\\', b'r', b't', b'f', ..] => Self::Rtf,
            [0xd0, 0xcf, 0x11, 0xe0, ..] if named == Some(Self::Doc) || named == Some(Self::Docx) => Self::Doc,
            [b'P', b'K', ..] if named == Some(Self::Doc) => Self::Docx,
            [b'<', ..] if named == Some(Self::Doc) => Self::Html,
            _ => named?,
        })
    }

    /// This may panic, hang or exhaust memory on a bad file. [`super::worker`] contains that.
    pub(super) fn read(self, bytes: Vec<u8>) -> Result<Document> {
        let mut document = match self {
            Self::Pdf => pdf::read(bytes)?,
            Self::Docx => word::read(bytes, office_oxide::DocumentFormat::Docx)?,
            Self::Doc => word::read(bytes, office_oxide::DocumentFormat::Doc)?,
            Self::Odt => odt::read(&bytes)?,
            Self::Rtf => rtf::read(&bytes)?,
            Self::Html => html::read(&decode(&bytes))?,
            Self::Markdown => html::read_markdown(&decode(&bytes))?,
            Self::Text => Document { text: decode(&bytes), ..Document::default() },
        };
        ensure!(
            document.text.len() + document.hidden.len() <= MAX_TEXT_BYTES,
            "it has more than {MAX_TEXT_BYTES} characters, far more than a resume"
        );
        document.text = with_plain_line_ends(document.text);
        document.hidden = document.hidden.trim().to_owned();
        let count = |is_counted: fn(char) -> bool| document.text.chars().filter(|&c| is_counted(c)).count();
        let letters = count(char::is_alphabetic);
        if letters == 0 {
            bail!(if self == Self::Pdf {
                "it has no text: it may be a scan, which needs OCR first"
            } else {
                "it has no text"
            });
        }
        let garbage =
            count(|c| matches!(c, '\u{fffd}' | '\u{e000}'..='\u{f8ff}') || (c.is_control() && !c.is_whitespace()));
        ensure!(
            garbage * 4 < letters && count(|c| c.is_ascii_punctuation() && !"-_.=*|+".contains(c)) < letters + 20,
            "its text is garbled; save it again from the original"
        );
        Ok(document)
    }
}

pub fn with_plain_line_ends(text: String) -> String {
    const OTHER_ENDS: [char; 5] = ['\r', '\u{b}', '\u{c}', '\u{2028}', '\u{2029}'];
    if text.contains(OTHER_ENDS) { text.replace("\r\n", "\n").replace(OTHER_ENDS, "\n") } else { text }
}

impl Document {
    fn push(&mut self, text: &str, is_hidden: bool) {
        if is_hidden && !text.trim().is_empty() {
            self.hidden.extend([text, " "]);
        } else {
            self.text.push_str(text);
        }
    }

    fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}

fn is_white(rgb: [u8; 3]) -> bool {
    rgb.iter().all(|&channel| channel >= 240)
}
