//! Decides whether an arriving record is a new person, an update, or someone already known from another file.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::{OptionalExtension, Transaction, params};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::block::VACANT;
use super::erasure::mark_of;
use super::person::PersonKey;
use super::store::{Pool, name_key};
use crate::documents::sources::{file_name, stem};
use crate::documents::{Record, Resume};
use crate::text::fold;

/// Two people may well share a shorter text, such as "see attached".
const DISTINCTIVE_TEXT: usize = 300;
const MAX_RECORD_BYTES: usize = 6 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Added,
    /// Added under this id, because another source uses the record's own for someone else.
    Qualified(String),
    Updated,
    Unchanged,
    /// The same record from the same file was erased at the end of its retention period, and stays out.
    Expired,
    /// It describes the person with this id, who came from another file or an earlier row.
    Merged(String),
}

/// A record with everything worked out that needs no database.
pub struct Arrival {
    origin: Arc<str>,
    pub id: String,
    own_key: String,
    is_document: bool,
    resume: String,
    identity: Identity,
    original: Option<Vec<u8>>,
}

#[derive(Default)]
struct Identity {
    digest: i64,
    text_digest: Option<i64>,
    email: Option<String>,
    phone: Option<String>,
    name: Option<String>,
}

const IDENTITY_COLUMNS: &str = "person, records.key, digest, text_digest, email, phone, name";

struct Known {
    person: PersonKey,
    record: i64,
    identity: Identity,
}

impl Arrival {
    pub fn new(origin: Arc<str>, record: Record) -> Result<Self> {
        let resume = serde_json::to_string(&record.resume)?;
        ensure!(
            resume.len() <= MAX_RECORD_BYTES,
            "it has more than {} MB of text, far more than a resume",
            MAX_RECORD_BYTES >> 20
        );
        let identity = Identity::of(&record.resume, &resume);
        Ok(Self {
            origin,
            id: record.id,
            is_document: record.own_key.is_none(),
            own_key: record.own_key.unwrap_or_default(),
            resume,
            identity,
            original: record.original,
        })
    }
}

/// The name that each id of each file has gone with, during one import.
#[derive(Default)]
pub struct ClaimedIds(FxHashMap<u64, Box<str>>);

impl ClaimedIds {
    /// Fails where a file gives one id to two people, since the second would take the place of the first.
    pub fn claim(&mut self, arrival: &Arrival) -> Result<()> {
        let Some(name) = arrival.identity.name.as_deref().filter(|_| !arrival.is_document) else { return Ok(()) };
        let id = xxh3_64_with_seed(arrival.own_key.as_bytes(), xxh3_64(arrival.origin.as_bytes()));
        let first = self.0.entry(id).or_insert_with(|| name.into());
        ensure!(is_one_name(first, name), "someone else in this file already has the id {}", arrival.id);
        Ok(())
    }
}

/// One may add a middle name to the other.
fn is_one_name(one: &str, other: &str) -> bool {
    let is_within = |short: &str, long: &str| short.split(' ').all(|part| long.split(' ').any(|other| other == part));
    is_within(one, other) || is_within(other, one)
}

impl Identity {
    fn of(resume: &Resume, json: &str) -> Self {
        // The last nine digits are the same with and without a country code.
        let phone = |number: &str| number.chars().rev().filter(char::is_ascii_digit).take(9).collect::<String>();
        Self {
            digest: xxh3_64(json.as_bytes()) as i64,
            text_digest: (resume.text.len() >= DISTINCTIVE_TEXT).then(|| xxh3_64(resume.text.as_bytes()) as i64),
            email: resume.email.as_deref().map(fold),
            phone: resume.phone.as_deref().map(phone).filter(|digits| digits.len() == 9),
            name: resume.name.as_deref().map(name_key).filter(|name| !name.is_empty()),
        }
    }

    /// `None` if either name is unknown.
    fn shares_name(&self, other: &Self) -> Option<bool> {
        Some(is_one_name(self.name.as_deref()?, other.name.as_deref()?))
    }

    fn is_same_person(&self, other: &Self, shares_id: bool) -> bool {
        let shares = |one: &Option<String>, other: &Option<String>| Some(one.as_ref()? == other.as_ref()?);
        let (email, name) = (shares(&self.email, &other.email), self.shares_name(other));
        // An agency's address stands on many people's CVs, so a name that differs outweighs it.
        if name == Some(false) {
            return false;
        }
        email == Some(true)
            || (name == Some(true) && shares(&self.phone, &other.phone) == Some(true))
            || (email.is_none() && self.text_digest.is_some() && self.text_digest == other.text_digest)
            || (shares_id && (self.digest == other.digest || (name == Some(true) && email.is_none())))
    }

    /// An id says more than a file's name: whoever has it may have married, so one shared name or address is enough.
    fn is_someone_else(&self, other: &Self, is_document: bool) -> bool {
        let shares_email = self.email.as_ref().zip(other.email.as_ref()).map(|(own, other)| own == other);
        if is_document {
            return self.shares_name(other).or(shares_email) == Some(false);
        }
        let shares_no_word =
            |(own, other): (&str, &str)| own.split(' ').all(|part| other.split(' ').all(|word| word != part));
        shares_email != Some(true) && self.name.as_deref().zip(other.name.as_deref()).is_some_and(shares_no_word)
    }
}

impl Pool {
    /// Stores all of the arrivals or none.
    pub fn take_in(&self, arrivals: &[Arrival], now: i64) -> Result<Vec<(PersonKey, Outcome)>> {
        self.write(|transaction| {
            let revision = transaction.query_row("SELECT revision FROM state", [], |row| row.get(0))?;
            let mut intake = Intake { transaction, revision, now, source: None };
            let outcomes = arrivals.iter().map(|arrival| intake.take(arrival)).collect::<Result<_>>()?;
            transaction.execute("UPDATE state SET revision = ?", [intake.revision])?;
            Ok(outcomes)
        })
    }
}

struct Intake<'a> {
    transaction: &'a Transaction<'a>,
    revision: i64,
    now: i64,
    source: Option<(Arc<str>, i64)>,
}

impl Intake<'_> {
    fn take(&mut self, arrival: &Arrival) -> Result<(PersonKey, Outcome)> {
        let mut expired = self.transaction.prepare_cached("SELECT 1 FROM expired WHERE mark = ?")?;
        if expired.exists([mark_of(&arrival.origin, arrival.identity.digest)])? {
            return Ok((VACANT, Outcome::Expired));
        }
        let source = self.source(&arrival.origin)?;
        let earlier = self.known("source = ?1 AND own_key = ?2", params![source, arrival.own_key])?.pop();
        match earlier {
            Some(earlier) if earlier.identity.digest == arrival.identity.digest => {
                return Ok((earlier.person, Outcome::Unchanged));
            }
            // "cv.pdf" or the row with the id 1 is now another person's. The first stays, detached from the file.
            Some(earlier) if earlier.identity.is_someone_else(&arrival.identity, arrival.is_document) => {
                self.transaction
                    .execute("UPDATE records SET own_key = char(10) || key WHERE key = ?", [earlier.record])?;
            }
            Some(earlier) => {
                self.transaction.prepare_cached("DELETE FROM records WHERE key = ?")?.execute([earlier.record])?;
                return self.add_record(earlier.person, source, arrival, Outcome::Updated);
            }
            None => {}
        }
        let holder = self.holder(&arrival.id)?;
        if let Some(person) = self.same_person(arrival, source, holder)? {
            let id = self
                .transaction
                .prepare_cached("SELECT id FROM people WHERE key = ?")?
                .query_row([person], |row| row.get(0))?;
            return self.add_record(person, source, arrival, Outcome::Merged(id));
        }
        let (id, outcome) = match holder {
            None => (arrival.id.clone(), Outcome::Added),
            Some(_) => self.qualified_id(arrival).map(|id| (id.clone(), Outcome::Qualified(id)))?,
        };
        let mut insert =
            self.transaction.prepare_cached("INSERT INTO people (id, revision, imported_at) VALUES (?, ?, ?)")?;
        let person = PersonKey(u32::try_from(insert.insert(params![id, self.revision + 1, self.now])?)?);
        self.add_record(person, source, arrival, outcome)
    }

    fn source(&mut self, origin: &Arc<str>) -> Result<i64> {
        if let Some((_, key)) = self.source.as_ref().filter(|(last, _)| last == origin) {
            return Ok(*key);
        }
        let mut upsert = self.transaction.prepare_cached(
            "INSERT INTO sources (origin) VALUES (?) ON CONFLICT DO UPDATE SET origin = origin RETURNING key",
        )?;
        let key = upsert.query_row([&**origin], |row| row.get(0))?;
        self.source = Some((origin.clone(), key));
        Ok(key)
    }

    fn known(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Known>> {
        let mut query = self
            .transaction
            .prepare_cached(&format!("SELECT {IDENTITY_COLUMNS} FROM records WHERE {condition} LIMIT 20"))?;
        let identity = |row: &rusqlite::Row<'_>| {
            Ok::<_, rusqlite::Error>(Identity {
                digest: row.get(2)?,
                text_digest: row.get(3)?,
                email: row.get(4)?,
                phone: row.get(5)?,
                name: row.get(6)?,
            })
        };
        Ok(query
            .query_map(values, |row| Ok(Known { person: row.get(0)?, record: row.get(1)?, identity: identity(row)? }))?
            .collect::<Result<_, _>>()?)
    }

    fn holder(&self, id: &str) -> Result<Option<PersonKey>> {
        Ok(self
            .transaction
            .prepare_cached("SELECT key FROM people WHERE id = ?")?
            .query_row([id], |row| row.get(0))
            .optional()?)
    }

    fn same_person(&self, arrival: &Arrival, source: i64, holder: Option<PersonKey>) -> Result<Option<PersonKey>> {
        let own = &arrival.identity;
        // Records of one file with different ids are different people, whatever they share.
        let has_own_id = !arrival.is_document && arrival.own_key == arrival.id;
        let clues: [(&str, Option<rusqlite::types::Value>); 4] = [
            ("person = ?", holder.map(|key| i64::from(key.0).into())),
            ("email = ?", own.email.clone().map(Into::into)),
            ("text_digest = ?", own.text_digest.map(Into::into)),
            ("name = ?", own.name.clone().filter(|_| own.phone.is_some()).map(Into::into)),
        ];
        for (condition, value) in clues.into_iter().filter_map(|(condition, value)| Some((condition, value?))) {
            for known in self.known(condition, [value])? {
                let is_in_this_file = || {
                    self.transaction
                        .prepare_cached("SELECT 1 FROM records WHERE person = ? AND +source = ?")?
                        .exists(params![known.person, source])
                };
                if own.is_same_person(&known.identity, holder == Some(known.person))
                    && !(has_own_id && is_in_this_file()?)
                {
                    return Ok(Some(known.person));
                }
            }
        }
        Ok(None)
    }

    fn qualified_id(&self, arrival: &Arrival) -> Result<String> {
        let folder =
            arrival.origin.strip_suffix(file_name(&arrival.origin)).unwrap_or_default().trim_end_matches(['/', '\\']);
        let qualified =
            format!("{}:{}", if arrival.is_document { file_name(folder) } else { stem(&arrival.origin) }, arrival.id);
        if self.holder(&qualified)?.is_none() {
            return Ok(qualified);
        }
        Ok(format!("{qualified}:{}", self.revision + 1))
    }

    fn add_record(
        &mut self,
        person: PersonKey,
        source: i64,
        arrival: &Arrival,
        outcome: Outcome,
    ) -> Result<(PersonKey, Outcome)> {
        self.revision += 1;
        let Identity { digest, text_digest, email, phone, name } = &arrival.identity;
        let mut insert =
            self.transaction.prepare_cached("INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        let record = insert.insert(params![
            person,
            source,
            arrival.own_key,
            self.revision,
            digest,
            text_digest,
            email,
            phone,
            name,
            arrival.resume
        ])?;
        if let Some(bytes) = &arrival.original {
            self.transaction.prepare_cached("INSERT INTO originals VALUES (?, ?, ?)")?.execute(params![
                record,
                file_name(&arrival.origin),
                bytes
            ])?;
        }
        if matches!(outcome, Outcome::Updated | Outcome::Merged(_)) {
            self.transaction
                .prepare_cached("UPDATE people SET revision = ?, imported_at = ? WHERE key = ?")?
                .execute(params![self.revision, self.now, person])?;
        }
        Ok((person, outcome))
    }
}
