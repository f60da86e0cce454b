//! Takes files into the pool. Reading runs on every core while one thread stores.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::{Workspace, now};
use crate::documents::people_table::{Layout, Meaning, is_usual_column};
use crate::documents::sources::{self, MEGABYTE, Source, Visitor, extension, stem};
use crate::documents::table::{MAX_TABLE_BYTES, Table, is_table};
use crate::documents::{Format, MAX_DOCUMENT_BYTES, Record, Resume, identity, json};
use crate::pool::{Arrival, ClaimedIds, Outcome, PersonKey};
use crate::skills::Vocabulary;

/// A batch is one transaction. It ends at either size.
const BATCH_BYTES: usize = 8 * MEGABYTE as usize;
const BATCH_ITEMS: usize = 10_000;
/// What a field takes in a record, beside its text.
const BYTES_A_CELL: usize = 64;
/// How long a running bot waits to see the people of a long import.
const INDEX_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Unchanged records of people who were erased at the end of their retention period.
    pub expired: usize,
    /// Records of someone already known from another file or row.
    pub merged: Vec<Named>,
    /// New people whose id was taken, with the one that they got.
    pub qualified: Vec<Named>,
    pub with_hidden_text: Vec<Location>,
    /// Files in a folder or zip that are of no type that can be read.
    pub skipped: Vec<String>,
    pub failed: Vec<Failure>,
    /// The size of the pool afterwards.
    pub people: usize,
    /// Whom each record became.
    #[serde(skip)]
    pub arrivals: Vec<(Option<u32>, PersonKey)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub path: Arc<str>,
    pub line: Option<u32>,
}

#[derive(Debug, Serialize)]
pub struct Named {
    #[serde(flatten)]
    pub location: Location,
    pub id: String,
}

#[derive(Debug, Serialize)]
pub struct Failure {
    #[serde(flatten)]
    pub location: Location,
    pub error: String,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", crate::text::one_line(&self.path, 200))?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}

/// What the reading thread hands on, to be finished on any core.
enum Raw {
    Line(String),
    Document(Vec<u8>),
    Record(Box<Record>),
    /// By its index. A record takes far more memory than a row, so each is made only for its batch.
    Row(Arc<(Table, Layout)>, usize),
    Skipped,
}

type Batch = Vec<(Location, Result<Option<(Arrival, bool)>>)>;

impl Workspace {
    /// `columns` gives tables' columns a meaning other than their usual one.
    pub fn import(&self, paths: &[PathBuf], columns: &[(Meaning, String)], progress: &ProgressBar) -> Result<Summary> {
        self.import_from(columns, |visit| sources::walk(paths, progress, visit))
    }

    /// Files that are not on disk. `origin` stands for the folder that they came from.
    pub fn import_files(&self, origin: &str, files: &[(String, Vec<u8>)], progress: &ProgressBar) -> Result<Summary> {
        progress.set_length(files.iter().map(|(_, bytes)| bytes.len() as u64).sum());
        self.import_from(&[], |visit| {
            files.iter().try_for_each(|(name, bytes)| {
                sources::walk_file(
                    name.clone(),
                    format!("{origin}/{name}"),
                    false,
                    bytes.len() as u64,
                    progress.wrap_read(Cursor::new(bytes)),
                    visit,
                )
            })
        })
    }

    fn import_from(
        &self,
        columns: &[(Meaning, String)],
        walk: impl FnOnce(&mut Visitor<'_>) -> Result<()>,
    ) -> Result<Summary> {
        let vocabulary = self.vocabulary()?;
        let (sender, batches) = sync_channel(1);
        let mut summary = std::thread::scope(|scope| {
            let storing = scope.spawn(|| self.store(batches.into_iter()));
            let mut reader =
                Reader { workspace: self, vocabulary: &vocabulary, columns, sender, pending: Vec::new(), bytes: 0 };
            let read = walk(&mut |name, source| reader.read(name, source)).and_then(|()| reader.flush());
            drop(reader);
            // If storing failed, reading stopped because of it.
            let summary = storing.join().map_err(|_| anyhow!("storing stopped unexpectedly"))??;
            read.map(|()| summary)
        })?;
        self.update_index(&crate::progress::steps("Indexing"))?;
        summary.people = self.pool.count()?;
        Ok(summary)
    }

    fn store(&self, batches: impl Iterator<Item = Batch>) -> Result<Summary> {
        let (mut summary, mut indexed, mut ids) = (Summary::default(), Instant::now(), ClaimedIds::default());
        for batch in batches {
            let (mut locations, mut arrivals) = (Vec::new(), Vec::new());
            for (location, read) in batch {
                match read.and_then(|read| read.map(|read| ids.claim(&read.0).map(|()| read)).transpose()) {
                    Ok(Some((arrival, has_hidden_text))) => {
                        summary.with_hidden_text.extend(has_hidden_text.then(|| location.clone()));
                        locations.push(location);
                        arrivals.push(arrival);
                    }
                    Ok(None) => summary.skipped.push(location.path.to_string()),
                    Err(error) => summary.failed.push(Failure { location, error: format!("{error:#}") }),
                }
            }
            for (location, (key, outcome)) in locations.into_iter().zip(self.pool.take_in(&arrivals, now())?) {
                summary.arrivals.extend((outcome != Outcome::Expired).then_some((location.line, key)));
                summary.added += usize::from(matches!(outcome, Outcome::Added | Outcome::Qualified(_)));
                match outcome {
                    Outcome::Added => {}
                    Outcome::Qualified(id) => summary.qualified.push(Named { location, id }),
                    Outcome::Updated => summary.updated += 1,
                    Outcome::Unchanged => summary.unchanged += 1,
                    Outcome::Expired => summary.expired += 1,
                    Outcome::Merged(id) => summary.merged.push(Named { location, id }),
                }
            }
            if indexed.elapsed() > INDEX_INTERVAL {
                self.update_index(&ProgressBar::hidden())?;
                indexed = Instant::now();
            }
        }
        Ok(summary)
    }

    /// One file that is one resume.
    pub fn read_resume(&self, name: &str, bytes: Vec<u8>, vocabulary: &Vocabulary) -> Result<Record> {
        let mut largest_text = String::new();
        let mut record = if matches!(extension(name).as_str(), "json" | "jsonl") {
            json::records(name, &sources::decode(&bytes))?.next().context("it holds no resume")??
        } else {
            let document = self.workers.document(name, &bytes)?;
            largest_text = document.largest_text;
            let original = (Format::of(name, &bytes) != Some(Format::Text)).then_some(bytes);
            Record {
                id: stem(name).to_owned(),
                own_key: None,
                resume: Resume { text: document.text, hidden_text: document.hidden, ..Resume::default() },
                original,
            }
        };
        identity::complete(&mut record.resume, &largest_text, vocabulary);
        Ok(record)
    }
}

struct Reader<'a> {
    workspace: &'a Workspace,
    vocabulary: &'a Vocabulary,
    columns: &'a [(Meaning, String)],
    sender: SyncSender<Batch>,
    pending: Vec<(Location, Arc<str>, Result<Raw>)>,
    bytes: usize,
}

impl Reader<'_> {
    fn read(&mut self, name: &str, source: Result<Source<'_>>) -> Result<()> {
        let path: Arc<str> = name.into();
        let origin: Arc<str> = source.as_ref().map_or("", |source| &source.origin).into();
        let (workspace, columns) = (self.workspace, self.columns);
        let mut push = |line, size, raw| self.push(Location { path: path.clone(), line }, origin.clone(), size, raw);
        let mut source = match source {
            Ok(source) => source,
            Err(error) => return push(None, 0, Err(error)),
        };
        match extension(name).as_str() {
            "jsonl" | "ndjson" => json::lines(source.reader).try_for_each(|(number, line)| {
                push(Some(number), line.as_ref().map_or(0, String::len), line.map(Raw::Line))
            }),
            "json" => {
                let text = match source.bytes(MAX_TABLE_BYTES) {
                    Ok(bytes) => sources::decode(&bytes),
                    Err(error) => return push(None, 0, Err(error)),
                };
                json::records(name, &text).unwrap_or_else(|error| Box::new(std::iter::once(Err(error)))).try_for_each(
                    |record| {
                        let size = record.as_ref().ok().and_then(|record| record.original.as_ref()).map_or(0, Vec::len);
                        let size = size + record.as_ref().map_or(0, |record| record.resume.text.len());
                        push(None, size, record.map(|record| Raw::Record(record.into())))
                    },
                )
            }
            _ if is_table(name) => match read_table(workspace, columns, name, &mut source) {
                Ok(table) => {
                    let table = Arc::new(table);
                    for (index, row) in table.0.rows.iter().enumerate() {
                        let size = row.cells.iter().map(|cell| cell.len() + BYTES_A_CELL).sum();
                        push(Some(row.line), size, Ok(Raw::Row(table.clone(), index)))?;
                    }
                    table.0.unread_sheets.iter().try_for_each(|sheet| {
                        push(None, 0, Err(anyhow!("its sheet \"{sheet}\" has other columns, and was not read; save it as a file of its own")))
                    })
                }
                Err(error) => push(None, 0, Err(error)),
            },
            "jpg" | "jpeg" | "png" | "tif" | "tiff" | "heic" => {
                push(None, 0, Err(anyhow!("it is a picture: a scan needs OCR first")))
            }
            _ if source.is_incidental && Format::of_name(name).is_none() => push(None, 0, Ok(Raw::Skipped)),
            _ => push(None, source.size as usize, source.bytes(MAX_DOCUMENT_BYTES).map(Raw::Document)),
        }
    }

    fn push(&mut self, location: Location, origin: Arc<str>, size: usize, raw: Result<Raw>) -> Result<()> {
        self.pending.push((location, origin, raw));
        self.bytes += size;
        if self.bytes >= BATCH_BYTES || self.pending.len() >= BATCH_ITEMS { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let (workspace, vocabulary) = (self.workspace, self.vocabulary);
        let finish = |path: &str, origin: Arc<str>, raw: Raw| {
            let is_complete = matches!(raw, Raw::Document(_));
            let mut record = match raw {
                Raw::Line(line) => json::record(json::parse(&line)?)?,
                Raw::Document(bytes) => workspace.read_resume(path, bytes, vocabulary)?,
                Raw::Record(record) => *record,
                Raw::Row(table, index) => table.1.record(path, &table.0, &table.0.rows[index])?,
                Raw::Skipped => return Ok(None),
            };
            if !is_complete && !record.resume.text.is_empty() {
                identity::complete(&mut record.resume, "", vocabulary);
            }
            let has_hidden_text = !record.resume.hidden_text.is_empty();
            Ok(Some((Arrival::new(origin, record)?, has_hidden_text)))
        };
        let batch = self
            .pending
            .par_drain(..)
            .map(|(location, origin, raw)| {
                let read = crate::contained(|| finish(&location.path, origin, raw?));
                (location, read.unwrap_or_else(|| Err(anyhow!("it is damaged in a way that stopped its reader"))))
            })
            .collect();
        self.bytes = 0;
        self.sender.send(batch).map_err(|_| anyhow!("storing has stopped"))
    }
}

fn read_table(
    workspace: &Workspace,
    columns: &[(Meaning, String)],
    name: &str,
    source: &mut Source<'_>,
) -> Result<(Table, Layout)> {
    let table = workspace.workers.table(name, &source.bytes(MAX_TABLE_BYTES)?, is_usual_column)?;
    let layout = Layout::of(&table, columns)?;
    ensure!(!table.rows.is_empty(), "it has a header and no rows");
    Ok((table, layout))
}
