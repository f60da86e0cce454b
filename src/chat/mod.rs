//! Slack, Matrix and the terminal. They translate and render; access, de-duplication and delivery are written once.

#[cfg(feature = "server")]
mod access;
pub mod control;
#[cfg(feature = "server")]
mod delivery;
#[cfg(feature = "server")]
mod hub;
#[cfg(feature = "matrix")]
pub mod matrix;
#[cfg(feature = "server")]
mod monitoring;
#[cfg(feature = "server")]
mod platform;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "slack")]
pub mod slack;
pub mod terminal;

/// Larger intakes go through `shortlister import`.
const MAX_FILE_BYTES: u64 = 200 * crate::documents::sources::MEGABYTE;
