//! The encoders that place a text among the skills: a small student in every build, and BERT behind a feature.

#[cfg(feature = "bert")]
pub mod bert;
#[cfg(feature = "bert")]
pub mod classifier;
mod nearest;
pub mod student;
#[cfg(any(feature = "bert", test))]
pub mod training;
pub mod vectors;

pub use nearest::{Centres, Near, SkillSpace};

pub const DEFAULT_BERT: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
