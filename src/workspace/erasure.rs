//! Erasing people from every store.

use anyhow::{Context, Result, anyhow};

use super::{Workspace, now};
use crate::documents::Resume;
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
            traces.extend(traces_of(&resume));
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
            self.pool.mark_expired(&expired)?;
            self.forget(&expired)?;
        }
        Ok(expired.len())
    }
}

/// Patterns for the ways in which a colleague may have written the person's name, address and number.
fn traces_of(resume: &Resume) -> Vec<String> {
    const SHORTEST: usize = 4;
    let mut parts: Vec<String> = resume
        .name
        .iter()
        .flat_map(|name| name.split([' ', ',']))
        .filter(|part| !part.is_empty())
        .map(regex::escape)
        .collect();
    let mut traces = Vec::new();
    // Each turn puts another part first, as in "Lovelace, Ada".
    for _ in 0..parts.len().min(6) {
        traces.push(parts.join(r"[\s,]+"));
        parts.rotate_right(1);
    }
    // The last nine digits are the same with and without a country code.
    let digits: Vec<String> =
        resume.phone.iter().flat_map(|phone| phone.matches(|c: char| c.is_ascii_digit())).map(str::to_owned).collect();
    traces.extend(digits.last_chunk::<9>().map(|last| format!("[0-9]{{0,5}}{}", last.join("[ .()-]{0,2}"))));
    traces.extend(resume.email.as_deref().map(regex::escape));
    traces.retain(|trace| trace.len() >= SHORTEST);
    traces
}
