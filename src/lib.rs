//! Shortlister ranks a team's own resumes against a job offer, and explains every point.
//!
//! A message flows one way: adapter ([`chat`]), parser and actions ([`dialogue`]), session engine ([`engine`]),
//! [`ranking`] and its explanation, reply, adapter. `docs/architecture.md` has the map.

// The Matrix SDK's futures nest deeply.
#![recursion_limit = "256"]

pub mod chat;
pub mod cli;
mod derived;
pub mod dialogue;
pub mod documents;
pub mod engine;
pub mod evaluation;
pub mod ontology;
pub mod pool;
mod progress;
pub mod ranking;
mod report;
pub mod screening;
pub mod settings;
pub mod skills;
pub mod text;
mod thresholds;
pub mod workspace;

/// Changes with the code and data that read resumes. See `build.rs`.
pub(crate) const BUILD_DIGEST: &str = env!("BUILD_DIGEST");

/// Locks a mutex. A panic costs one request, so it must not poison what the next one needs.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// `None` if the work panics, so that one odd input does not stop the others.
pub(crate) fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

/// Removes a file or a folder, if it is there.
pub(crate) fn remove(path: &std::path::Path) -> std::io::Result<()> {
    match if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) } {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Property tests run the same cases every time.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
