//! Incoming messages, stored before they are acknowledged, and what the adapters must remember.

use anyhow::Result;
use rusqlite::params;

use super::Journal;

impl Journal {
    /// False if a message with this key has been here before.
    pub fn enqueue(&self, key: &str, thread: &str, content: &str, now: i64) -> Result<bool> {
        Ok(self.execute("INSERT INTO inbox (key, thread, at, content) SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (SELECT 1 FROM inbox WHERE key = ?1)", params![key, thread, now, content])? > 0)
    }

    /// The sequence number and content of the thread's oldest unanswered message.
    pub fn next_in(&self, thread: &str) -> Result<Option<(i64, String)>> {
        let query =
            "SELECT sequence, content FROM inbox WHERE thread = ? AND content IS NOT NULL ORDER BY sequence LIMIT 1";
        Ok(self.rows(query, [thread], |row| Ok((row.get(0)?, row.get(1)?)))?.pop())
    }

    /// The threads that have unanswered messages.
    pub fn waiting_threads(&self) -> Result<Vec<String>> {
        self.values("SELECT DISTINCT thread FROM inbox WHERE content IS NOT NULL", [])
    }

    /// How many of the thread's messages are unanswered, and the sequence number of the oldest.
    pub fn waiting_in(&self, thread: &str) -> Result<(usize, Option<i64>)> {
        let query = "SELECT count(*), min(sequence) FROM inbox WHERE thread = ? AND content IS NOT NULL";
        Ok(self.rows(query, [thread], |row| Ok((row.get(0)?, row.get(1)?)))?[0])
    }

    pub fn is_waiting(&self, key: &str) -> Result<bool> {
        Ok(!self.values::<i64>("SELECT 1 FROM inbox WHERE key = ? AND content IS NOT NULL", [key])?.is_empty())
    }

    pub fn mark_answered(&self, sequence: i64) -> Result<()> {
        self.execute("UPDATE inbox SET content = NULL WHERE sequence = ?", [sequence]).map(drop)
    }

    pub fn remember_sent(&self, key: &str, thread: &str, reactions: &str, now: i64) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO sent VALUES (?, ?, ?, ?)", params![key, thread, now, reactions]).map(drop)
    }

    /// The thread of one of the bot's messages, and what reactions to it mean.
    pub fn sent(&self, key: &str) -> Result<Option<(String, String)>> {
        Ok(self
            .rows("SELECT thread, reactions FROM sent WHERE key = ?", [key], |row| Ok((row.get(0)?, row.get(1)?)))?
            .pop())
    }

    pub fn cursor(&self, name: &str) -> Result<Option<String>> {
        Ok(self.values("SELECT value FROM cursors WHERE name = ?", [name])?.pop())
    }

    pub fn set_cursor(&self, name: &str, value: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", [name, value]).map(drop)
    }
}
