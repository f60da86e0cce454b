//! Removing people from the pool, and then every byte of theirs from its file.

use anyhow::Result;
use rusqlite::params;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::database;
use super::person::PersonKey;
use super::store::{Pool, next_revision};
use crate::lock;

/// Recognises a whole record from one file, and tells nothing to whoever lacks either.
pub(super) fn mark_of(origin: &str, digest: i64) -> i64 {
    xxh3_64_with_seed(origin.as_bytes(), digest as u64) as i64
}

impl Pool {
    /// So that importing the same files again, as a scheduled job does, does not bring these people back.
    pub fn mark_expired(&self, keys: &[PersonKey]) -> Result<()> {
        self.write(|transaction| {
            let mut records = transaction
                .prepare("SELECT origin, digest FROM records JOIN sources ON sources.key = source WHERE person = ?")?;
            for key in keys {
                for mark in records.query_map([key], |row| Ok(mark_of(row.get_ref(0)?.as_str()?, row.get(1)?)))? {
                    transaction.prepare_cached("INSERT OR IGNORE INTO expired VALUES (?)")?.execute([mark?])?;
                }
            }
            Ok(())
        })
    }

    /// SQLite overwrites the rows, but copies that it made while moving them stay until [`Pool::scrub`].
    pub fn erase(&self, keys: &[PersonKey]) -> Result<()> {
        self.write(|transaction| {
            let revision = next_revision(transaction)?;
            for key in keys {
                transaction.prepare_cached("DELETE FROM people WHERE key = ?")?.execute([key])?;
                transaction
                    .prepare_cached("INSERT OR REPLACE INTO erased VALUES (?, ?, false)")?
                    .execute(params![key, revision])?;
            }
            Ok(())
        })
    }

    pub(super) fn erased_since(&self, revision: i64) -> Result<Vec<PersonKey>> {
        self.keys("SELECT key FROM erased WHERE revision > ?", [revision])
    }

    /// The revision of the latest erasure whose traces may still be in some file.
    pub fn unswept(&self) -> Result<Option<i64>> {
        let connection = self.connection();
        let mut query = connection.prepare_cached("SELECT max(revision) FROM erased WHERE NOT is_swept")?;
        Ok(query.query_row([], |row| row.get(0))?)
    }

    pub fn scrub(&self) -> Result<()> {
        let writer = lock(&self.writer);
        // A file's name is often its person's.
        writer
            .execute("DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM records WHERE source = sources.key)", [])?;
        database::scrub(&writer)
    }

    pub fn mark_swept(&self, until: i64) -> Result<()> {
        lock(&self.writer)
            .execute("UPDATE erased SET is_swept = true WHERE NOT is_swept AND revision <= ?", [until])?;
        Ok(())
    }
}
