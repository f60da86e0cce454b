//! Erasing people from every store.

use anyhow::{Context, Result, anyhow};

use super::{Workspace, now};
use crate::pool::PersonKey;

const DAY: i64 = 24 * 60 * 60;

impl Workspace {
    /// Where the terminal chat saves exports, and keeps what was typed. Either may name anyone.
    pub const EXPORTS: &str = "exports";
    pub const HISTORY: &str = "history";

    /// The start of the name of the folder that `restore` unpacks into, which a kill would leave behind.
    pub(super) const RESTORING: &str = "restoring";
    const SWEEPING: &str = "sweep.lock";

    /// Afterwards no file in the data folder holds their name or text.
    pub fn forget(&self, keys: &[PersonKey]) -> Result<()> {
        self.erase(keys)?;
        self.sweep()
    }

    /// Afterwards nothing shows them, but the stores' unused space may hold traces until [`Workspace::sweep`].
    pub fn erase(&self, keys: &[PersonKey]) -> Result<()> {
        let mut traces = Vec::new();
        for person in keys.iter().filter_map(|&key| self.pool.person(key).transpose()) {
            let resume = person?.resume;
            traces.extend([resume.name, resume.email].into_iter().flatten());
        }
        // The pool goes last: until it does, running the command again finds the person again.
        self.journal.erase(keys, &traces)?;
        for entry in std::fs::read_dir(&self.settings.data)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if [Self::EXPORTS, Self::HISTORY].contains(&name.as_str()) || name.starts_with(Self::RESTORING) {
                crate::remove(&entry.path())?;
            }
        }
        self.pool.erase(keys)
    }

    /// Rewrites every store, if anyone has been erased since that was last done.
    pub fn sweep(&self) -> Result<()> {
        if self.pool.unswept()?.is_none() {
            return Ok(());
        }
        let alone = std::fs::File::create(self.path(Self::SWEEPING))?;
        alone.lock()?;
        // Another process may have done it meanwhile.
        let Some(revision) = self.pool.unswept()? else { return Ok(()) };
        self.update_index(&crate::progress::steps("Updating the index"))?;
        let _spinner = crate::progress::spinner("Rewriting the stores");
        let purge = || self.index.lock(true)?.context("the index is locked")?.purge();
        std::thread::scope(|scope| {
            let purging = scope.spawn(purge);
            self.journal.scrub()?;
            self.pool.scrub()?;
            purging.join().map_err(|_| anyhow!("the index cannot be rewritten"))?
        })?;
        self.pool.mark_swept(revision)
    }

    /// Erases those who are past the retention period, and returns how many.
    pub fn apply_retention(&self) -> Result<usize> {
        self.sweep()?;
        let Some(days) = self.settings.retention_days else { return Ok(0) };
        let expired = self.pool.imported_before(now() - i64::from(days) * DAY)?;
        if !expired.is_empty() {
            self.forget(&expired)?;
        }
        Ok(expired.len())
    }
}
