//! Each thread's session, and each reply not yet delivered, in sled.
//!
//! Values are JSON, compressed: a session holds its search once more for each step that `undo` can take back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::dialogue::{Reply, Session};

const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "format";
/// The bytes that the store held when it was written.
const SIZE_KEY: &str = "size";
const DEAD_BYTES: u64 = 32 << 20;
const SESSION: &str = "session ";
const PENDING: &str = "pending ";
const CACHE_BYTES: u64 = 16 << 20;

pub struct Sessions {
    /// Written to only while the store is copied or replaced. `None` after a failure, until it is opened again.
    db: RwLock<Option<sled::Db>>,
    folder: PathBuf,
    _lock: File,
}

/// Another process has the store open.
#[derive(Debug, thiserror::Error)]
#[error("{0} is in use by another Shortlister process")]
pub struct InUse(PathBuf);

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    at: i64,
    session: T,
}

impl Sessions {
    /// The right to open or replace the store, until the file is dropped.
    pub fn lock(folder: &Path) -> Result<File> {
        let lock = File::create(folder.with_extension("lock"))?;
        // A process that was just killed may hold the lock a moment longer.
        let is_locked =
            (0..20).any(|_| lock.try_lock().inspect_err(|_| std::thread::sleep(Duration::from_millis(25))).is_ok());
        ensure!(is_locked, InUse(folder.to_owned()));
        Ok(lock)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let lock = Self::lock(folder)?;
        if !folder.exists() && !folder.with_extension("new").exists() {
            write_store(folder, [(FORMAT_KEY.into(), FORMAT.to_string())].into_iter().map(Ok))?;
        }
        Ok(Self { db: RwLock::new(Some(open_checked(folder)?)), folder: folder.to_owned(), _lock: lock })
    }

    /// After one failed write, sled refuses everything until it is opened again, even once the disk has room.
    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T> {
        loop {
            let shared = self.db.read().unwrap_or_else(PoisonError::into_inner);
            if let Some(db) = &*shared {
                let outcome = work(db);
                drop(shared);
                return Ok(outcome.inspect_err(|_| *self.db.write().unwrap_or_else(PoisonError::into_inner) = None)?);
            }
            drop(shared);
            drop(self.exclusively()?);
        }
    }

    /// The store, open, while nothing else uses it.
    fn exclusively(&self) -> Result<RwLockWriteGuard<'_, Option<sled::Db>>> {
        let mut db = self.db.write().unwrap_or_else(PoisonError::into_inner);
        if db.is_none() {
            *db = Some(open_checked(&self.folder)?);
        }
        Ok(db)
    }

    fn get<T: DeserializeOwned>(&self, prefix: &str, key: &str) -> Result<Option<T>> {
        let value = self.with(|db| db.get([prefix, key].concat()))?;
        value.map(|value| unpack(&value).with_context(|| damaged(&self.folder))).transpose()
    }

    pub fn session(&self, thread: &str) -> Result<Option<Session>> {
        Ok(self.get::<Stored<Session>>(SESSION, thread)?.map(|stored| stored.session))
    }

    pub fn has_session(&self, thread: &str) -> Result<bool> {
        self.with(|db| db.contains_key([SESSION, thread].concat()))
    }

    /// The reply to a message that has taken effect and is not yet known to be answered.
    pub fn pending(&self, message: &str) -> Result<Option<Reply>> {
        self.get(PENDING, message)
    }

    /// Writes the session, the key of the message that caused it and its reply, all or none, and flushes.
    pub fn commit(&self, thread: &str, session: &Session, pending: Option<(&str, &Reply)>, now: i64) -> Result<()> {
        let mut batch = sled::Batch::default();
        batch.insert([SESSION, thread].concat().as_str(), pack(&Stored { at: now, session })?);
        if let Some((message, reply)) = pending {
            batch.insert([PENDING, message].concat().as_str(), pack(reply)?);
        }
        self.with(|db| db.apply_batch(batch).and_then(|()| db.flush())).map(drop)
    }

    pub fn remove_pending(&self, message: &str) -> Result<()> {
        self.with(|db| db.remove([PENDING, message].concat())).map(drop)
    }

    /// Every key and value, at one moment.
    pub fn export(&self) -> Result<Vec<(String, String)>> {
        self.exclusively()?.iter().flat_map(entries).collect()
    }

    /// Makes a store at `folder`, which must not exist, from an export.
    pub fn restore(folder: &Path, export: Vec<(String, String)>) -> Result<()> {
        write_store(folder, export.into_iter().map(Ok))?;
        open_checked(folder).map(drop)
    }

    /// sled's log grows with every turn, whatever it holds. Is most of it dead space by now?
    pub fn has_grown(&self) -> Result<bool> {
        let size = self.with(|db| db.size_on_disk())?;
        Ok(size > DEAD_BYTES && size > DEAD_BYTES + 4 * self.get::<u64>("", SIZE_KEY)?.unwrap_or(0))
    }

    /// Copies the store without its dead space, the sessions last used before `oldest`, and replies that `is_waiting` disowns.
    pub fn compact(&self, oldest: i64, is_waiting: impl Fn(&str) -> bool) -> Result<()> {
        let mut db = self.exclusively()?;
        let is_kept = |(key, value): &(String, String)| match key.strip_prefix(PENDING) {
            Some(message) => is_waiting(message),
            None => serde_json::from_str::<Stored<serde::de::IgnoredAny>>(value)
                .ok()
                .is_none_or(|stored| stored.at >= oldest),
        };
        let (new, old) = (self.folder.with_extension("new"), self.folder.with_extension("old"));
        crate::remove(&new).and_then(|()| crate::remove(&old))?;
        write_store(&new, db.iter().flat_map(entries).filter(|entry| entry.as_ref().ok().is_none_or(is_kept)))?;
        // The old handle must close first, or it could write a snapshot into the new folder.
        *db = None;
        fs::rename(&self.folder, &old)?;
        *db = Some(open_checked(&self.folder)?);
        Ok(fs::remove_dir_all(&old)?)
    }
}

fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(compress_prepend_size(&serde_json::to_vec(value)?))
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(&decompress_size_prepended(bytes)?)?)
}

fn entries(db: &sled::Db) -> impl Iterator<Item = Result<(String, String)>> + use<> {
    db.iter().map(|entry| {
        entry.map_err(Into::into).and_then(|(key, value)| {
            Ok((String::from_utf8(key.to_vec())?, String::from_utf8(decompress_size_prepended(&value)?)?))
        })
    })
}

fn damaged(folder: &Path) -> String {
    format!(
        "{} is damaged; restore it with `shortlister restore`, or move it away to start without the open searches",
        folder.display()
    )
}

fn open_store(folder: &Path) -> sled::Result<sled::Db> {
    let open = || sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).open();
    // sled's own lock can outlive the handle that took it.
    for _ in 0..100 {
        match open() {
            Err(sled::Error::Io(error)) if error.to_string().starts_with("could not acquire lock") => {
                std::thread::sleep(Duration::from_millis(20))
            }
            opened => return opened,
        }
    }
    open()
}

/// The store appears whole or not at all, so one without a format is always damaged.
fn write_store(folder: &Path, entries: impl Iterator<Item = Result<(String, String)>>) -> Result<()> {
    let draft = folder.with_extension("draft");
    crate::remove(&draft)?;
    let db = open_store(&draft)?;
    let mut size = 0;
    for entry in entries {
        let (key, value) = entry?;
        let value = compress_prepend_size(value.as_bytes());
        size += key.len() + value.len();
        db.insert(key, value)?;
    }
    db.insert(SIZE_KEY, pack(&size)?)?;
    db.flush()?;
    drop(db);
    Ok(fs::rename(&draft, folder)?)
}

fn open_checked(folder: &Path) -> Result<sled::Db> {
    // `compact` moves the old copy away, and the new one takes its place here, also after a kill.
    if !folder.exists() {
        fs::rename(folder.with_extension("new"), folder).with_context(|| damaged(folder))?;
    }
    // A kill during opening leaves a partial snapshot, which sled would take for a whole one.
    for entry in fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "generating"))
    {
        fs::remove_file(entry.path())?;
    }
    let db = open_store(folder).map_err(|error| match error {
        sled::Error::Io(error) => anyhow!(error).context(format!("cannot open {}", folder.display())),
        _ => anyhow!(damaged(folder)),
    })?;
    match db.get(FORMAT_KEY).ok().flatten().and_then(|format| unpack::<u32>(&format).ok()) {
        Some(FORMAT) => Ok(db),
        Some(found) if found > FORMAT => bail!(
            "{} was written by a newer Shortlister (format {found}, where this one reads {FORMAT}); upgrade Shortlister",
            folder.display()
        ),
        _ => bail!(damaged(folder)),
    }
}
