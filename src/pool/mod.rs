//! The people: their records in SQLite, the evidence in their resumes, and the index derived from both.

mod analysis;
mod basis;
mod block;

pub mod database;
mod erasure;
mod index;
mod intake;
mod ontologies;
mod passages;
mod person;
pub mod phrases;
mod profile;
mod roster;
mod store;
mod survey;

pub use analysis::{Analysis, Evidence, FULL};
pub use basis::Basis;
pub use block::{BLOCK, Block, Holders, VACANT};
pub use index::{Index, IndexLock, Stamp};
pub use intake::{Arrival, ClaimedIds, Outcome};
pub use ontologies::OntologySources;
pub use passages::{Job, Period, Setting};
pub use person::{Corrections, Person, PersonKey};
pub use profile::LOCATION;
pub use roster::Roster;
pub use store::{FILE, Pool, Revisions};
pub use survey::{Survey, Term};
