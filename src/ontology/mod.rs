//! The skill graph: which skill is a kind of which, and what each one implies.

pub mod builtin;
mod check;
mod entry;
mod graph;
pub mod import;
mod lesson;
pub mod merge;
pub mod outline;
mod similarity;

pub use entry::{Entry, Kind, Name, Place, Problem, ROOT_ID, id_of};
pub use graph::{Ontology, SkillId};
pub use lesson::Lesson;
