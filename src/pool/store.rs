//! The pool of people, in SQLite.

use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, ToSql, Transaction, TransactionBehavior, params};

use super::database;
use super::person::{Corrections, Person, PersonKey};
use crate::documents::Resume;
use crate::lock;
use crate::text::{fold, words};

pub const FILE: &str = "pool.sqlite";
const FORMAT: u32 = 1;

pub struct Pool {
    connection: Mutex<Connection>,
    /// Apart, so that searches go on while a large pool is rewritten.
    pub(super) writer: Mutex<Connection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revisions {
    /// Drawn when the pool is created, so that an index is never taken for another pool's.
    pub identity: i64,
    pub people: i64,
    pub ontology: i64,
}

/// A person as stored, so that the costly reading can happen on other threads.
pub struct StoredPerson {
    key: PersonKey,
    id: String,
    corrections: Option<String>,
    resumes: Vec<String>,
}

impl StoredPerson {
    pub fn read(self) -> Result<Person> {
        let damaged = || format!("the record of {} in {FILE} is damaged", self.id);
        let mut resume = Resume::default();
        for record in &self.resumes {
            resume.update(serde_json::from_str(record).with_context(damaged)?);
        }
        let corrections = self
            .corrections
            .as_deref()
            .map_or(Ok(Corrections::default()), serde_json::from_str)
            .with_context(damaged)?;
        Ok(Person { key: self.key, id: self.id, resume, corrections })
    }
}

impl Pool {
    pub fn open(folder: &Path) -> Result<Self> {
        let connect = || database::open(&folder.join(FILE), include_str!("pool.sql"), FORMAT).map(Mutex::new);
        Ok(Self { connection: connect()?, writer: connect()? })
    }

    pub(super) fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
    }

    pub(super) fn write<T>(&self, change: impl FnOnce(&Transaction<'_>) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.writer);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    pub fn revisions(&self) -> Result<Revisions> {
        let connection = self.connection();
        let mut query = connection.prepare_cached("SELECT identity, revision, ontology_revision FROM state")?;
        Ok(query
            .query_row([], |row| Ok(Revisions { identity: row.get(0)?, people: row.get(1)?, ontology: row.get(2)? }))?)
    }

    pub fn count(&self) -> Result<usize> {
        Ok(self.connection().query_row("SELECT count(*) FROM people", [], |row| row.get(0))?)
    }

    pub fn person(&self, key: PersonKey) -> Result<Option<Person>> {
        self.stored("p.key = ?1", [key])?.pop().map(StoredPerson::read).transpose()
    }

    pub fn id_of(&self, key: PersonKey) -> Result<Option<String>> {
        Ok(self
            .connection()
            .prepare_cached("SELECT id FROM people WHERE key = ?")?
            .query_row([key], |row| row.get(0))
            .optional()?)
    }

    /// The words of the person's name, folded and sorted.
    pub fn name_of(&self, key: PersonKey) -> Result<Option<String>> {
        let connection = self.connection();
        let mut query = connection
            .prepare_cached("SELECT name FROM records WHERE person = ? AND +name IS NOT NULL ORDER BY revision DESC")?;
        Ok(query.query_row([key], |row| row.get(0)).optional()?)
    }

    /// Calls `each` for everyone, in the order of their arrival.
    pub fn for_each(&self, mut each: impl FnMut(Person) -> Result<()>) -> Result<()> {
        let mut after = PersonKey(0);
        loop {
            let page =
                self.stored("p.key IN (SELECT key FROM people WHERE key > ? ORDER BY key LIMIT 1000)", [after])?;
            let Some(last) = page.last() else { return Ok(()) };
            after = last.key;
            page.into_iter().try_for_each(|stored| each(stored.read()?))?;
        }
    }

    /// The people whose last change has a revision in `after + 1 ..= until`.
    pub(super) fn changed(&self, after: i64, until: i64) -> Result<Vec<StoredPerson>> {
        self.stored("p.key IN (SELECT key FROM people WHERE revision > ?1 AND revision <= ?2)", [after, until])
    }

    pub(super) fn with_keys(&self, keys: &[PersonKey]) -> Result<Vec<StoredPerson>> {
        self.stored("p.key IN (SELECT value FROM json_each(?))", [serde_json::to_string(keys)?])
    }

    fn stored(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<StoredPerson>> {
        let connection = self.connection();
        let mut query = connection.prepare_cached(&format!("SELECT p.key, p.id, p.corrections, r.resume, r.revision FROM people p JOIN records r ON r.person = p.key WHERE {condition} ORDER BY p.key"))?;
        let mut rows = query.query(values)?;
        let (mut people, mut revisions): (Vec<StoredPerson>, Vec<i64>) = (Vec::new(), Vec::new());
        while let Some(row) = rows.next()? {
            let key = row.get(0)?;
            if people.last().is_none_or(|last| last.key != key) {
                people.push(StoredPerson { key, id: row.get(1)?, corrections: row.get(2)?, resumes: Vec::new() });
                revisions.clear();
            }
            // Sorting here spares SQLite from copying every resume into a sorter.
            let revision: i64 = row.get(4)?;
            let place = revisions.partition_point(|&earlier| earlier < revision);
            revisions.insert(place, revision);
            people.last_mut().expect("one was pushed").resumes.insert(place, row.get(3)?);
        }
        Ok(people)
    }

    pub(super) fn keys(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<PersonKey>> {
        Ok(self.connection().prepare_cached(query)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The people with this id or email address or, failing that, with this whole name.
    pub fn find_exactly(&self, who: &str) -> Result<Vec<PersonKey>> {
        let by_id = self.keys(
            "SELECT key FROM people WHERE id = ?1 UNION SELECT person FROM records WHERE email = ?2",
            [who, &fold(who.trim())],
        )?;
        if by_id.is_empty() {
            self.keys("SELECT DISTINCT person FROM records WHERE name = ? LIMIT 50", [name_key(who)])
        } else {
            Ok(by_id)
        }
    }

    /// Where nobody matches exactly, those with all these words in their name.
    pub fn find(&self, who: &str) -> Result<Vec<PersonKey>> {
        let (exact, name) = (self.find_exactly(who)?, name_key(who));
        if !exact.is_empty() || name.is_empty() {
            return Ok(exact);
        }
        let query = "SELECT DISTINCT person FROM records WHERE key IN (SELECT key FROM records WHERE name IS NOT NULL AND ' ' || replace(name, ' ', '  ') || ' ' LIKE ? LIMIT 50)";
        self.keys(query, [format!("% {} %", name.replace(' ', " % "))])
    }

    pub fn imported_before(&self, timestamp: i64) -> Result<Vec<PersonKey>> {
        self.keys("SELECT key FROM people WHERE imported_at < ?", [timestamp])
    }

    /// Every record of the person, with the file that it came from.
    pub fn records(&self, key: PersonKey) -> Result<Vec<(String, Resume)>> {
        let connection = self.connection();
        let mut query = connection.prepare_cached("SELECT origin, resume FROM records JOIN sources ON sources.key = source WHERE person = ? ORDER BY revision")?;
        let rows = query.query_map([key], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
        rows.map(|row| {
            row.map_err(Into::into).and_then(|(origin, resume)| Ok((origin, serde_json::from_str(&resume)?)))
        })
        .collect()
    }

    /// The person's files by name, newest first.
    pub fn originals(&self, key: PersonKey) -> Result<Vec<(String, Vec<u8>)>> {
        let connection = self.connection();
        let mut query = connection.prepare_cached("SELECT file_name, bytes FROM records JOIN originals ON record = key WHERE person = ? ORDER BY revision DESC")?;
        Ok(query.query_map([key], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    pub fn correct(&self, key: PersonKey, corrections: &Corrections) -> Result<()> {
        self.write(|transaction| {
            let revision = next_revision(transaction)?;
            transaction.execute(
                "UPDATE people SET corrections = ?, revision = ? WHERE key = ?",
                params![serde_json::to_string(corrections)?, revision, key],
            )?;
            Ok(())
        })
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        database::copy(&self.connection(), &folder.join(FILE))
    }

    pub fn is_sound(&self) -> Result<bool> {
        database::is_sound(&self.connection())
    }
}

pub(super) fn next_revision(transaction: &Transaction<'_>) -> Result<i64> {
    Ok(transaction.query_row("UPDATE state SET revision = revision + 1 RETURNING revision", [], |row| row.get(0))?)
}

/// A name's words, folded and sorted, so that "LOVELACE, Ada" is "Ada Lovelace".
pub(super) fn name_key(name: &str) -> String {
    let mut parts: Vec<String> = words(name).iter().map(|word| fold(word.text(name))).collect();
    parts.sort_unstable();
    parts.join(" ")
}

impl ToSql for PersonKey {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for PersonKey {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        u32::column_result(value).map(Self)
    }
}
