//! A person in the pool.

use serde::{Deserialize, Serialize};

use crate::documents::Resume;

/// A number that is never reused and says nothing about the person. Sessions and logs hold only this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PersonKey(pub u32);

#[derive(Clone, Debug, Serialize)]
pub struct Person {
    #[serde(skip)]
    pub key: PersonKey,
    /// The id that users see.
    pub id: String,
    #[serde(flatten)]
    pub resume: Resume,
    pub corrections: Corrections,
}

/// A recruiter's changes to a person's skills. Imports leave them alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections {
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

impl Person {
    pub fn new(key: PersonKey, id: String, resume: Resume) -> Self {
        Self { key, id, resume, corrections: Corrections::default() }
    }

    /// Breaks ties. It depends on the id alone, so neither import order nor the alphabet favours anyone.
    pub fn tie_key(&self) -> u32 {
        xxhash_rust::xxh3::xxh3_64(self.id.as_bytes()) as u32
    }

    pub fn display_name(&self) -> &str {
        self.resume.name.as_deref().unwrap_or(&self.id)
    }
}
