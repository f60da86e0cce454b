//! Remarks on people, saved searches and the decision log.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Journal;
use crate::dialogue::{Remark, SavedSearch, Search};
use crate::pool::PersonKey;
use crate::ranking::Query;

const SEARCHES_OFFERED: usize = 300;

#[derive(Debug, Serialize)]
pub struct StoredRemark {
    #[serde(flatten)]
    pub remark: Remark,
    pub author: String,
    pub at: i64,
}

/// One turn of a conversation.
#[derive(Debug, Serialize, Deserialize)]
pub struct Decision {
    pub at: i64,
    pub user: String,
    pub thread: String,
    /// The names of the actions, each with the people it concerned.
    pub actions: Vec<(String, Vec<PersonKey>)>,
    /// Criteria, weights, filters and the seed of a draw.
    pub query: Option<Query>,
    /// The people listed, with their scores.
    pub results: Vec<(PersonKey, f32)>,
    pub shortlist: Vec<PersonKey>,
    pub version: String,
    pub ontology: String,
    pub scoring: String,
}

pub struct Watched {
    pub thread: String,
    pub owner: String,
    pub seen_up_to: PersonKey,
    pub search: Search,
}

impl Journal {
    pub fn add_remark(&self, person: PersonKey, remark: &Remark, author: &str, message: &str, now: i64) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO remarks VALUES (?, ?, ?, ?, ?, ?)",
            params![person, remark.is_status, remark.text, author, now, message],
        )
        .map(drop)
    }

    pub fn retract_remarks(&self, message: &str) -> Result<()> {
        self.execute("DELETE FROM remarks WHERE message = ?", [message]).map(drop)
    }

    pub fn remarks(&self, person: PersonKey) -> Result<Vec<StoredRemark>> {
        self.rows("SELECT is_status, text, author, at FROM remarks WHERE person = ? ORDER BY rowid", [person], |row| {
            Ok(StoredRemark {
                remark: Remark { is_status: row.get(0)?, text: row.get(1)? },
                author: row.get(2)?,
                at: row.get(3)?,
            })
        })
    }

    pub fn statuses(&self) -> Result<Vec<(PersonKey, String)>> {
        self.rows("SELECT person, text, max(rowid) FROM remarks WHERE is_status GROUP BY person", [], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })
    }

    /// Logs a turn, and saves its search so that it can be reopened. `highest_key` is where a new watch starts.
    pub fn record_turn(
        &self,
        message: &str,
        mut decision: Decision,
        search: Option<&Search>,
        highest_key: PersonKey,
    ) -> Result<()> {
        let brief = decision.query.as_mut().and_then(|query| query.brief.take());
        let brief = brief.as_ref().map(serde_json::to_string).transpose()?;
        let digest = brief.as_ref().map(|brief| xxh3_64(brief.as_bytes()) as i64);
        self.write_lightly(|connection| {
            let mut log = connection.prepare_cached("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?)")?;
            log.execute(params![message, decision.at, serde_json::to_string(&decision)?, digest])?;
            if brief.is_some() {
                connection.prepare_cached("INSERT OR IGNORE INTO briefs VALUES (?, ?)")?.execute(params![digest, brief])?;
            }
            let Some(search) = search else { return Ok(()) };
            let mut save = connection.prepare_cached(
                "INSERT INTO searches VALUES (?1, ?2, ?3, NULL, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET thread = ?2, at = ?4, is_kept = ?6, state = ?7,
                 owner = iif(owner = '' OR (watched_past IS NULL AND ?5 IS NOT NULL), ?3, owner), watched_past = iif(?5 IS NULL, NULL, coalesce(watched_past, ?5))",
            )?;
            let is_kept = search.is_watched || !search.shortlist.is_empty();
            save.execute(params![search.id, decision.thread, decision.user, decision.at, search.is_watched.then_some(highest_key), is_kept, serde_json::to_string(search)?])?;
            Ok(())
        })
    }

    pub fn name_search(&self, search: &Search, name: &str, now: i64) -> Result<()> {
        let statement =
            "INSERT INTO searches VALUES (?1, '', '', ?2, ?3, NULL, 1, ?4) ON CONFLICT DO UPDATE SET name = ?2";
        self.execute(statement, params![search.id, name, now, serde_json::to_string(search)?]).map(drop)
    }

    /// The named searches, and the others of this user or thread, latest first.
    pub fn searches(&self, user: &str, thread: &str) -> Result<Vec<SavedSearch>> {
        let query = "SELECT name, state FROM searches WHERE name IS NOT NULL OR owner = ? OR thread = ? ORDER BY name IS NULL, at DESC LIMIT ?";
        self.rows(query, params![user, thread, SEARCHES_OFFERED], |row| {
            Ok(SavedSearch { name: row.get(0)?, search: serde_json::from_str(row.get_ref(1)?.as_str()?)? })
        })
    }

    /// The watched searches that have not yet seen everyone up to `highest_key`.
    pub fn watches_behind(&self, highest_key: PersonKey) -> Result<Vec<Watched>> {
        self.rows(
            "SELECT thread, owner, watched_past, state FROM searches WHERE watched_past < ?",
            [highest_key],
            |row| {
                Ok(Watched {
                    thread: row.get(0)?,
                    owner: row.get(1)?,
                    seen_up_to: row.get(2)?,
                    search: serde_json::from_str(row.get_ref(3)?.as_str()?)?,
                })
            },
        )
    }

    pub fn advance_watch(&self, search: i64, highest_key: PersonKey) -> Result<()> {
        self.execute(
            "UPDATE searches SET watched_past = ? WHERE id = ? AND watched_past IS NOT NULL",
            params![highest_key, search],
        )
        .map(drop)
    }

    /// Calls `each` for every logged turn since `since`, oldest first.
    pub fn decisions(&self, since: i64, mut each: impl FnMut(Decision) -> Result<()>) -> Result<()> {
        let mut last = 0;
        loop {
            let query = "SELECT decisions.rowid, entry, briefs.brief FROM decisions LEFT JOIN briefs ON digest = decisions.brief
                         WHERE decisions.rowid > ? AND at >= ? ORDER BY decisions.rowid LIMIT 1000";
            let page: Vec<(i64, Decision)> = self.rows(query, [last, since], |row| {
                let mut decision: Decision = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
                if let Some((query, brief)) = decision.query.as_mut().zip(row.get_ref(2)?.as_str_or_null()?) {
                    query.brief = serde_json::from_str(brief)?;
                }
                Ok((row.get(0)?, decision))
            })?;
            let Some(&(end, _)) = page.last() else { return Ok(()) };
            page.into_iter().try_for_each(|(_, decision)| each(decision))?;
            last = end;
        }
    }
}
