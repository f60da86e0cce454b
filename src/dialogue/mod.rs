//! The conversation: a message becomes actions, the actions a new session and a reply, and the reply words.
//!
//! Nothing here touches the network, the disk or the clock. What must be read or kept goes through [`Desk`].

mod action;
mod desk;
pub mod parse;
mod reply;
mod session;
mod status;
mod turn;
pub mod wording;

pub use action::{Action, Lift, Missing, Subject, Term, Who};
pub use desk::{Desk, Processed, Remark, Report, SavedSearch, Task, Upload, UploadKind};
pub(crate) use reply::note;
pub use reply::{Arg, Listing, Note, Part, Reply};
pub use session::{Search, Session};
pub use turn::{Input, Outcome, respond};
