//! Erasing people from every store.

use anyhow::{Context, Result};

use super::{Workspace, now};
use crate::pool::PersonKey;

const DAY: i64 = 24 * 60 * 60;

impl Workspace {
    /// Where the terminal chat saves exports, and keeps what was typed. Either may name anyone.
    pub const EXPORTS: &str = "exports";
    pub const HISTORY: &str = "history";

    /// The start of the name of the folder that `restore` unpacks into, which a kill would leave behind.
    pub(super) const RESTORING: &str = "restoring";
    /// It exists from the start of an erasure until its last trace is gone.
    const UNFINISHED: &str = "erasing";

    /// Afterwards no file in the data folder holds their name or text.
    pub fn forget(&self, keys: &[PersonKey]) -> Result<()> {
        let mut traces = Vec::new();
        for person in keys.iter().filter_map(|&key| self.pool.person(key).transpose()) {
            let resume = person?.resume;
            traces.extend([resume.name, resume.email].into_iter().flatten());
        }
        std::fs::write(self.path(Self::UNFINISHED), "")?;
        // The pool goes last: until it does, running the command again finds the person again.
        self.journal.erase(keys, &traces)?;
        for entry in std::fs::read_dir(&self.settings.data)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if [Self::EXPORTS, Self::HISTORY].contains(&name.as_str()) || name.starts_with(Self::RESTORING) {
                crate::remove(&entry.path())?;
            }
        }
        self.pool.erase(keys)?;
        self.update_index(&crate::progress::steps("Updating the index"))?;
        self.index.lock(true)?.context("the index is locked")?.purge()?;
        Ok(crate::remove(&self.path(Self::UNFINISHED))?)
    }

    /// Clears what an interrupted erasure left in the files.
    pub fn finish_erasing(&self) -> Result<()> {
        if self.path(Self::UNFINISHED).exists() { self.forget(&[]) } else { Ok(()) }
    }

    /// Erases those who are past the retention period, and returns how many.
    pub fn apply_retention(&self) -> Result<usize> {
        self.finish_erasing()?;
        let Some(days) = self.settings.retention_days else { return Ok(0) };
        let expired = self.pool.imported_before(now() - i64::from(days) * DAY)?;
        if !expired.is_empty() {
            self.forget(&expired)?;
        }
        Ok(expired.len())
    }
}
