//! Files dropped into a chat, and what came of them: reports, screening models and lists of people.

use anyhow::Result;
use rusqlite::params;
use rustc_hash::FxHashMap;

use super::Journal;
use crate::dialogue::Report;
use crate::dialogue::wording::Attachment;
use crate::pool::PersonKey;
use crate::ranking::{ListId, Lists};

impl Journal {
    pub fn add_upload(&self, message: &str, files: &[(String, Vec<u8>)], now: i64) -> Result<i64> {
        let mut connection = self.connection();
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        transaction.execute("DELETE FROM uploads WHERE message = ?", [message])?;
        let id =
            transaction.prepare("INSERT INTO uploads (message, at) VALUES (?, ?)")?.insert(params![message, now])?;
        for (name, bytes) in files {
            transaction.execute("INSERT INTO upload_files VALUES (?, ?, ?)", params![id, name, bytes])?;
        }
        transaction.commit()?;
        Ok(id)
    }

    /// None once they have expired.
    pub fn upload_files(&self, upload: i64) -> Result<Vec<(String, Vec<u8>)>> {
        self.rows("SELECT name, bytes FROM upload_files WHERE upload = ? ORDER BY rowid", [upload], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    pub fn set_model(&self, upload: i64, model: &str) -> Result<()> {
        self.execute("UPDATE uploads SET model = ? WHERE id = ?", params![model, upload]).map(drop)
    }

    pub fn model(&self, upload: i64) -> Result<Option<String>> {
        Ok(self.values("SELECT model FROM uploads WHERE id = ? AND model IS NOT NULL", [upload])?.pop())
    }

    pub fn add_report(&self, report: &Report, now: i64) -> Result<i64> {
        let stored = (serde_json::to_string(&report.notes)?, &report.file);
        Ok(self.values(
            "INSERT INTO reports (at, report) VALUES (?, ?) RETURNING id",
            params![now, postcard::to_stdvec(&stored)?],
        )?[0])
    }

    /// An empty one once it has expired.
    pub fn report(&self, id: i64) -> Result<Report> {
        let Some(bytes) = self.values::<Vec<u8>>("SELECT report FROM reports WHERE id = ?", [id])?.pop() else {
            return Ok(Report::default());
        };
        let (notes, file): (&str, Option<Attachment>) = postcard::from_bytes(&bytes)?;
        Ok(Report { notes: serde_json::from_str(notes)?, file })
    }

    /// When the person was screened, each time with the probability that they got.
    pub fn screenings(&self, person: PersonKey) -> Result<Vec<(i64, f32)>> {
        let query = "SELECT screened_at, value / 255.0 FROM lists JOIN list_members ON list = id AND person = ? WHERE screened_at IS NOT NULL";
        self.rows(query, [person], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn add_list(&self, members: impl Iterator<Item = (PersonKey, u8)>, screened_at: Option<i64>) -> Result<ListId> {
        let mut connection = self.connection();
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let id = transaction.prepare("INSERT INTO lists (screened_at) VALUES (?)")?.insert([screened_at])?;
        for (person, value) in members {
            transaction
                .prepare_cached("INSERT OR REPLACE INTO list_members VALUES (?, ?, ?)")?
                .execute(params![id, person, value])?;
        }
        transaction.commit()?;
        Ok(ListId(id))
    }
}

impl Lists for Journal {
    fn values(&self, list: ListId) -> Result<FxHashMap<PersonKey, u8>> {
        Ok(self
            .rows("SELECT person, value FROM list_members WHERE list = ?", [list.0], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?
            .into_iter()
            .collect())
    }

    fn value(&self, list: ListId, person: PersonKey) -> Result<Option<u8>> {
        Ok(Journal::values(
            self,
            "SELECT value FROM list_members WHERE list = ? AND person = ?",
            params![list.0, person],
        )?
        .pop())
    }
}
