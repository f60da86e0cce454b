//! Works out what files dropped into a chat are, and imports them or reads them as an offer.

use std::collections::HashSet;

use anyhow::Result;

use super::desk::StoreDesk;
use crate::dialogue::parse::reads_like_an_offer;
use crate::dialogue::{Desk, Note, Processed, Report, Task, Upload, UploadKind, note};
use crate::documents::Offer;
use crate::documents::people_table::{Layout, Meaning, is_usual_column};
use crate::documents::sections::{self, Topic};
use crate::documents::sources::extension;
use crate::documents::table::is_table;
use crate::pool::{Analysis, FULL, Person, VACANT};
use crate::text::{one_line, words};
use crate::workspace::import::Summary;
use crate::workspace::now;

const FAILURES_SHOWN: usize = 12;

pub(super) fn failure(file: &str, cause: &str) -> Note {
    note!("line", item = note!("file-failed", file = one_line(file, 80), cause = one_line(cause, 200)))
}

fn failures(all: Vec<Note>) -> impl Iterator<Item = Note> {
    let more = all
        .len()
        .checked_sub(FAILURES_SHOWN + 1)
        .map(|more| note!("line", item = note!("more-failures", count = more + 1)));
    all.into_iter().take(FAILURES_SHOWN).chain(more)
}

impl StoreDesk<'_> {
    pub(super) fn store_report(&self, report: Report) -> Result<Option<i64>> {
        (!report.notes.is_empty()).then(|| self.workspace.journal.add_report(&report, now())).transpose()
    }

    pub(super) fn receive_files(&self) -> Result<Upload> {
        let (mut files, mut notes) = (Vec::new(), Vec::new());
        for (name, fetched) in &self.request.files {
            match fetched {
                Ok(bytes) => files.push((name.clone(), bytes.clone())),
                Err(cause) => notes.push(failure(name, cause)),
            }
        }
        let kind = match &files[..] {
            [] => UploadKind::Unreadable,
            [(name, bytes)] if !matches!(extension(name).as_str(), "zip" | "json" | "jsonl" | "ndjson") => {
                let kind = if is_table(name) {
                    self.inspect_table(name, bytes, &mut notes)
                } else {
                    self.inspect_document(name, bytes)
                };
                kind.unwrap_or_else(|error| {
                    notes.push(failure(name, &format!("{error:#}")));
                    UploadKind::Unreadable
                })
            }
            _ => UploadKind::Resumes,
        };
        let id = self.workspace.journal.add_upload(
            &self.request.key,
            if kind == UploadKind::Unreadable { &[] } else { &files },
            now(),
        )?;
        Ok(Upload { id, kind, report: self.store_report(Report { notes, file: None })? })
    }

    fn inspect_document(&self, name: &str, bytes: &[u8]) -> Result<UploadKind> {
        let ranker = self.ranker()?;
        let person = Person::new(
            VACANT,
            String::new(),
            self.workspace.read_resume(name, bytes.to_vec(), &ranker.vocabulary)?.resume,
        );
        let text = &person.resume.text;
        let has_career = Analysis::of(&person, &ranker.vocabulary).jobs.iter().any(|job| job.end.is_some());
        let has_studies = sections::split(text).iter().any(|section| section.topic == Topic::Education);
        Ok(match (has_career, has_studies && person.resume.email.is_some(), reads_like_an_offer(&words(text))) {
            (true, true, _) | (true, _, false) | (_, true, false) => UploadKind::Resumes,
            (false, false, true) => UploadKind::Offer,
            _ => UploadKind::Document,
        })
    }

    fn inspect_table(&self, name: &str, bytes: &[u8], notes: &mut Vec<Note>) -> Result<UploadKind> {
        let table = self.workspace.workers.table(name, bytes, is_usual_column)?;
        let file = one_line(name, 80);
        let Ok(layout) = Layout::of(&table, &[]) else {
            notes.extend([note!("table-not-people", file = file, rows = table.rows.len()), note!("table-hint")]);
            return Ok(UploadKind::Table);
        };
        let (mut seen, mut duplicates, mut failed) = (HashSet::new(), 0_usize, Vec::new());
        for row in &table.rows {
            match layout.record(name, &table, row) {
                Ok(record) => duplicates += usize::from(!seen.insert(record.own_key)),
                Err(error) => failed.push(failure(&format!("{file}:{}", row.line), &error.to_string())),
            }
        }
        let understood = layout.meanings.iter().zip(&table.header).filter(|(meaning, _)| **meaning != Meaning::Field);
        let columns: Vec<Note> = understood
            .take(12)
            .map(|(meaning, column)| {
                note!("column-as", column = one_line(column, 30), meaning = format!("{meaning:?}"))
            })
            .collect();
        notes.push(note!(
            "table-seen",
            file = file,
            rows = table.rows.len(),
            kept = table.header.len() - columns.len(),
            columns = columns,
            duplicates = duplicates,
            failed = failed.len()
        ));
        notes.push(note!("table-hint"));
        notes.extend(failures(failed));
        Ok(UploadKind::Table)
    }

    pub(super) fn process_files(&self, upload: i64, files: &[(String, Vec<u8>)], task: Task<'_>) -> Result<Processed> {
        let (name, bytes) = &files[0];
        let processed = match task {
            Task::Import => {
                let (summary, notes) = self.import(files)?;
                let list =
                    self.workspace.journal.add_list(summary.arrivals.iter().map(|&(_, key)| (key, FULL)), None)?;
                return Ok(Processed {
                    succeeded: !summary.arrivals.is_empty(),
                    report: self.store_report(Report { notes, file: None })?,
                    list: Some(list),
                    offer: None,
                });
            }
            Task::ReadOffer => {
                let offer = |text| Processed {
                    succeeded: true,
                    offer: Some(Offer { text, ..Offer::default() }),
                    ..Processed::default()
                };
                self.workspace.workers.document(name, bytes).map(|document| offer(document.text))
            }
            Task::Learn { request } => self.learn(upload, name, bytes, request),
            Task::Screen { model, language } => self.screen(model, files, language),
        };
        processed.or_else(|error| {
            Ok(Processed {
                report: self.store_report(Report { notes: vec![failure(name, &format!("{error:#}"))], file: None })?,
                ..Processed::default()
            })
        })
    }

    pub(super) fn import(&self, files: &[(String, Vec<u8>)]) -> Result<(Summary, Vec<Note>)> {
        // Two uploads called "export.csv" may number different people alike, so each is a source of its own.
        let digest = files.iter().fold(0, |digest, (_, bytes)| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, digest));
        let summary =
            self.workspace.import_files(&format!("chat/{:08x}", digest as u32), files, &self.request.progress)?;
        self.refresh()?;
        let people: HashSet<_> = summary.arrivals.iter().map(|&(_, key)| key).collect();
        let failed = summary.failed.len() + summary.skipped.len();
        let mut notes = vec![note!(
            "imported",
            read = summary.arrivals.len() + failed,
            added = summary.added,
            updated = people.len().saturating_sub(summary.added),
            duplicates = summary.arrivals.len() - people.len(),
            failed = failed
        )];
        notes.extend((summary.expired > 0).then(|| note!("expired", count = summary.expired)));
        let hidden = summary.with_hidden_text.len();
        notes.extend((hidden > 0).then(|| note!("with-hidden-text", count = hidden)));
        let skipped = |file: &String| {
            note!("line", item = note!("file-failed", file = one_line(file, 80), cause = note!("not-a-known-type")))
        };
        let unread = summary.failed.iter().map(|failed| failure(&failed.location.to_string(), &failed.error));
        notes.extend(failures(unread.chain(summary.skipped.iter().map(skipped)).collect()));
        Ok((summary, notes))
    }
}
