//! From bytes to resumes, offers and tables.

pub mod cells;
pub mod dates;
mod formats;
mod gazetteer;
pub mod identity;
pub mod jobs;
pub mod json;
mod json_resume;
pub mod people_table;
mod resume;
pub mod sections;
pub mod sources;
pub mod spreadsheet;
pub mod table;
mod titles;
pub mod worker;

pub use formats::{Document, Format, MAX_DOCUMENT_BYTES, with_plain_line_ends};
pub use gazetteer::Gazetteer;
pub use resume::{Experience, Resume};

/// One person as one file describes them.
#[derive(Debug)]
pub struct Record {
    pub id: String,
    /// What tells it from the file's other records. `None` if it is the whole file.
    pub own_key: Option<String>,
    pub resume: Resume,
    /// The file itself, to hand back on request.
    pub original: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub id: String,
    pub title: Option<String>,
    pub text: String,
}

impl Offer {
    /// The title and then the text, as a recruiter would paste them.
    pub fn whole_text(&self) -> String {
        format!("{}\n\n{}", self.title.as_deref().unwrap_or_default(), self.text)
    }
}
