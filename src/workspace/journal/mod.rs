//! What conversations leave behind and may have to be erased: messages, notes, uploads and the decision log.
//!
//! It is a SQLite file of its own, so that a long import never delays the acknowledging of a message.

mod inbox;
mod records;
mod uploads;

use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use rusqlite::Connection;

pub use records::{Decision, StoredRemark, Watched};

use crate::lock;
use crate::pool::{PersonKey, database};

pub const FILE: &str = "journal.sqlite";
const FORMAT: u32 = 1;
const DAY: i64 = 24 * 60 * 60;
/// Slack redelivers for a day at most, and people reply to messages for longer.
const MESSAGE_DAYS: i64 = 30;
const UPLOAD_DAYS: i64 = 2;
/// The AI Act asks deployers to keep logs for six months at least.
const LOG_DAYS: i64 = 400;
const IDLE_SEARCH_DAYS: i64 = 90;

pub struct Journal {
    connection: Mutex<Connection>,
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { connection: Mutex::new(database::open(&folder.join(FILE), include_str!("journal.sql"), FORMAT)?) })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
    }

    fn execute(&self, statement: &str, values: impl rusqlite::Params) -> Result<usize> {
        Ok(self.connection().prepare_cached(statement)?.execute(values)?)
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection().prepare_cached(query)?.query_and_then(values, read)?.collect()
    }

    fn values<T: rusqlite::types::FromSql>(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<T>> {
        self.rows(query, values, |row| Ok(row.get(0)?))
    }

    /// A change that survives a crash of the program but does not wait for the disk, so a power cut may lose it.
    fn write_lightly(&self, change: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        let mut connection = self.connection();
        connection.execute_batch("PRAGMA synchronous = NORMAL")?;
        let written = connection
            .transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)
            .map_err(Into::into)
            .and_then(|transaction| {
                change(&transaction)?;
                Ok(transaction.commit()?)
            });
        connection.execute_batch("PRAGMA synchronous = FULL")?;
        written
    }

    /// Removes what is too old to be needed, so that the file stops growing.
    pub fn expire(&self, now: i64) -> Result<()> {
        for (statement, days) in [
            ("DELETE FROM inbox WHERE at < ? AND content IS NULL", MESSAGE_DAYS),
            ("DELETE FROM sent WHERE at < ?", MESSAGE_DAYS),
            ("DELETE FROM upload_files WHERE upload IN (SELECT id FROM uploads WHERE at < ?)", UPLOAD_DAYS),
            ("DELETE FROM uploads WHERE at < ? AND model IS NULL", UPLOAD_DAYS),
            ("DELETE FROM reports WHERE at < ?", UPLOAD_DAYS),
            ("DELETE FROM decisions WHERE at < ?", LOG_DAYS),
            ("DELETE FROM searches WHERE at < ? AND name IS NULL AND NOT is_kept", IDLE_SEARCH_DAYS),
        ] {
            self.execute(statement, [now - days * DAY])?;
        }
        self.execute("DELETE FROM briefs WHERE digest NOT IN (SELECT brief FROM decisions WHERE brief IS NOT NULL)", [])
            .map(drop)
    }

    /// Removes the people's remarks, every upload and report, and whatever matches one of the patterns in `traces` from what colleagues wrote.
    pub fn erase(&self, keys: &[PersonKey], traces: &[String]) -> Result<()> {
        let mut connection = self.connection();
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        transaction.execute_batch("DELETE FROM upload_files; DELETE FROM reports")?;
        for key in keys {
            transaction.prepare_cached("DELETE FROM remarks WHERE person = ?")?.execute([key])?;
            transaction.prepare_cached("DELETE FROM list_members WHERE person = ?")?.execute([key])?;
        }
        for some in traces.chunks(200) {
            let pattern = regex::Regex::new(&format!(r"(?i)\b(?:{})\b", some.join("|")))?;
            for (table, column) in [("remarks", "text"), ("searches", "name")] {
                let mut texts =
                    transaction.prepare(&format!("SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL"))?;
                for (row, text) in texts
                    .query_map([], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))?
                    .collect::<Result<Vec<_>, _>>()?
                {
                    if pattern.is_match(&text) {
                        transaction.execute(
                            &format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"),
                            rusqlite::params![pattern.replace_all(&text, "[erased]"), row],
                        )?;
                    }
                }
            }
        }
        Ok(transaction.commit()?)
    }

    pub fn scrub(&self) -> Result<()> {
        database::scrub(&self.connection())
    }

    /// Deleted rows are overwritten in the file, and linger only in its log.
    pub fn empty_log(&self) -> Result<()> {
        database::empty_log(&self.connection())
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        database::copy(&self.connection(), &folder.join(FILE))
    }

    pub fn is_sound(&self) -> Result<bool> {
        database::is_sound(&self.connection())
    }
}
