//! Tells a full disk and a damaged store from other errors.

use crate::pool::database::{is_corruption, is_lack_of_space};

fn has_cause(error: &anyhow::Error, is_of_kind: fn(&rusqlite::Error) -> bool) -> bool {
    error.chain().any(|cause| cause.downcast_ref().is_some_and(is_of_kind))
}

pub fn is_disk_full(error: &anyhow::Error) -> bool {
    // The index and the sessions pass the system's error on as text.
    has_cause(error, is_lack_of_space) || format!("{error:#}").contains("No space left on device")
}

/// The error with its causes and, where a store is at fault, what to do about it.
pub fn describe(error: &anyhow::Error) -> String {
    if is_disk_full(error) {
        format!("the disk is full; free some space ({error:#})")
    } else if has_cause(error, is_corruption) {
        format!("{error:#}; `shortlister doctor` says which store is damaged")
    } else {
        format!("{error:#}")
    }
}
