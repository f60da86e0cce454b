//! The search index, in tantivy. It is derived from the pool and the ontology, and catches up with both by itself.
//!
//! One document a person: a stored profile, and one term for each phrase, with its strength in the low bits.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tantivy::collector::DocSetCollector;
use tantivy::indexer::IndexWriterOptions;
use tantivy::query::TermSetQuery;
use tantivy::schema::{BytesOptions, Field, NumericOptions, Schema};
use tantivy::store::Compressor;
use tantivy::{IndexSettings, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term};

use super::analysis::Analysis;
use super::basis::Basis;
use super::person::PersonKey;
use super::phrases::{Phrase, STRENGTH_BITS};
use super::profile::Profile;
use super::roster::{Roster, profile};
use super::store::{Pool, StoredPerson};
use super::survey::Survey;
use crate::derived::Derived;
use crate::skills::Vocabulary;

pub(super) const KEY: Field = Field::from_field_id(0);
pub(super) const PHRASES: Field = Field::from_field_id(1);
pub(super) const PROFILE: Field = Field::from_field_id(2);

/// Kept beside tantivy's files, because taking it again would be most of the time that a `rank` takes.
const SURVEY: &str = "survey";
const PEOPLE_A_BATCH: usize = 2_000;
const WRITER_MEMORY: usize = 300 << 20;

#[derive(Clone)]
pub struct Index {
    folder: PathBuf,
}

/// What an index was made from. It is committed together with the documents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub basis: Basis,
    pub revision: i64,
}

impl Index {
    pub fn at(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("index") }
    }

    /// `None` if there is no usable index.
    pub fn stamp(&self) -> Option<Stamp> {
        stamp_of(&tantivy::Index::open_in_dir(&self.folder).ok()?)
    }

    /// The right to write. `None` if another process has it and `wait` is false.
    pub fn lock(&self, wait: bool) -> Result<Option<IndexLock<'_>>> {
        let file = File::create(self.folder.with_extension("lock")).context("cannot write in the data folder")?;
        match if wait { file.lock().map_err(fs::TryLockError::Error) } else { file.try_lock() } {
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            locked => Ok(locked.map(|()| Some(IndexLock { folder: &self.folder, _file: file }))?),
        }
    }

    pub fn load(&self, vocabulary: &Vocabulary) -> Result<(Stamp, Roster)> {
        // Tantivy panics on some files that are cut short.
        crate::contained(|| self.read(vocabulary)).context("the index is damaged")?
    }

    fn read(&self, vocabulary: &Vocabulary) -> Result<(Stamp, Roster)> {
        let index = tantivy::Index::open_in_dir(&self.folder)?;
        // Read first, the stamp may be older than the documents but never newer.
        let stamp = stamp_of(&index).context("the index has no stamp")?;
        Ok((stamp, Roster::load(searcher(&index)?, &vocabulary.ontology)?))
    }

    /// The survey of the pool as it was at `stamp`: the one that is kept, or else a new one from `take`.
    pub fn survey(
        &self,
        stamp: &Stamp,
        vocabulary: &Vocabulary,
        take: impl FnOnce() -> Result<Survey>,
    ) -> Result<Survey> {
        let kept = Derived { path: self.folder.join(SURVEY), key: vocabulary.digest ^ stamp.revision as u64 };
        if let Some(survey) = kept.read() {
            return Ok(survey);
        }
        let survey = take()?;
        // Under the lock, so that it cannot outlive an erasure.
        Ok(match self.lock(false) {
            Ok(Some(_lock)) if self.stamp().as_ref() == Some(stamp) => kept.keep(survey),
            _ => survey,
        })
    }

    /// Does every file still have the checksum that it was written with?
    pub fn is_sound(&self) -> bool {
        tantivy::Index::open_in_dir(&self.folder)
            .and_then(|index| index.validate_checksum())
            .is_ok_and(|damaged| damaged.is_empty())
    }
}

fn stamp_of(index: &tantivy::Index) -> Option<Stamp> {
    serde_json::from_str(&index.load_metas().ok()?.payload?).ok()
}

fn searcher(index: &tantivy::Index) -> Result<Searcher> {
    Ok(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher())
}

pub struct IndexLock<'a> {
    folder: &'a Path,
    _file: File,
}

impl IndexLock<'_> {
    pub fn discard(&self) -> Result<()> {
        Ok(crate::remove(self.folder)?)
    }

    /// Reads everyone who changed since the index was written, and everyone whom a change of `basis` can affect.
    pub fn catch_up(&self, pool: &Pool, vocabulary: &Vocabulary, basis: &Basis, progress: &ProgressBar) -> Result<()> {
        let existing = tantivy::Index::open_in_dir(self.folder).ok().and_then(|index| Some((stamp_of(&index)?, index)));
        let wanted = Stamp { basis: basis.clone(), revision: pool.revisions()?.people };
        let until = wanted.revision;
        let (from, affected, index) = match existing {
            Some((stamp, _)) if stamp == wanted => return Ok(()),
            Some((stamp, index))
                if stamp.revision <= until
                    && let Some(terms) = basis.changes_since(&stamp.basis) =>
            {
                (stamp.revision, people_with(&terms, &index)?, index)
            }
            _ => (0, Vec::new(), self.create()?),
        };
        crate::remove(&self.folder.join(SURVEY))?;
        let options = IndexWriterOptions::builder()
            .num_worker_threads(1)
            .num_merge_threads(1)
            .memory_budget_per_thread(WRITER_MEMORY)
            .build();
        let mut writer: IndexWriter = index.writer_with_options(options)?;
        let highest_known = if from == 0 { PersonKey(0) } else { highest_key(&index)? };
        let forget = |key: PersonKey| {
            (key <= highest_known).then(|| writer.delete_term(Term::from_field_u64(KEY, key.0.into())))
        };
        pool.erased_since(from)?.into_iter().for_each(|key| _ = forget(key));
        let changed = (from..until).step_by(PEOPLE_A_BATCH);
        progress.set_length((changed.clone().count() + affected.len().div_ceil(PEOPLE_A_BATCH)) as u64);
        let changed = changed.map(|start| pool.changed(start, until.min(start + PEOPLE_A_BATCH as i64)));
        for people in changed.chain(affected.chunks(PEOPLE_A_BATCH).map(|keys| pool.with_keys(keys))) {
            let documents: Vec<_> =
                people?.into_par_iter().map(|person| document(person, vocabulary, basis)).collect::<Result<_>>()?;
            documents.iter().for_each(|(key, _)| _ = forget(*key));
            writer.run(documents.into_iter().map(|(_, document)| tantivy::indexer::UserOperation::Add(document)))?;
            progress.inc(1);
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(&wanted)?);
        commit.commit()?;
        Ok(writer.wait_merging_threads()?)
    }

    fn create(&self) -> Result<tantivy::Index> {
        self.discard()?;
        fs::create_dir_all(self.folder)?;
        let mut schema = Schema::builder();
        schema.add_u64_field("key", NumericOptions::default().set_indexed());
        schema.add_u64_field("phrases", NumericOptions::default().set_indexed());
        schema.add_bytes_field("profile", BytesOptions::default().set_stored());
        // Profiles are small, and are all read at start: compression would only slow that down.
        let settings = IndexSettings {
            docstore_compression: Compressor::None,
            docstore_compress_dedicated_thread: false,
            docstore_blocksize: 4096,
            ..Default::default()
        };
        Ok(tantivy::Index::builder().schema(schema.build()).settings(settings).create_in_dir(self.folder)?)
    }

    /// Rewrites the segments that still hold deleted documents, and removes the old files.
    pub fn purge(&self) -> Result<()> {
        let index = tantivy::Index::open_in_dir(self.folder)?;
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY)?;
        writer.set_merge_policy(Box::new(tantivy::merge_policy::NoMergePolicy));
        let stale: Vec<_> = index
            .searchable_segment_metas()?
            .iter()
            .filter(|segment| segment.has_deletes())
            .map(|segment| segment.id())
            .collect();
        for segment in stale {
            writer.merge(&[segment]).wait()?;
        }
        writer.garbage_collect_files().wait()?;
        Ok(writer.wait_merging_threads()?)
    }
}

/// Those who have any of the phrases, however strongly.
fn people_with(phrases: &[Phrase], index: &tantivy::Index) -> Result<Vec<PersonKey>> {
    let terms = phrases.iter().flat_map(|phrase| phrase.0..=phrase.0 | STRENGTH_BITS);
    let searcher = searcher(index)?;
    let found =
        searcher.search(&TermSetQuery::new(terms.map(|term| Term::from_field_u64(PHRASES, term))), &DocSetCollector)?;
    found.into_iter().map(|address| Ok(profile(&searcher.doc(address)?)?.key)).collect()
}

/// Keys only rise, so anyone above this one is new and has no old document to delete.
fn highest_key(index: &tantivy::Index) -> Result<PersonKey> {
    let mut highest = 0;
    for segment in index.searchable_segments()? {
        let keys = tantivy::SegmentReader::open(&segment)?.inverted_index(KEY)?;
        let mut last = Vec::new();
        keys.terms().ord_to_term(keys.terms().num_terms().saturating_sub(1) as u64, &mut last)?;
        highest = highest.max(last.try_into().map_or(0, u64::from_be_bytes));
    }
    Ok(PersonKey(highest as u32))
}

fn document(person: StoredPerson, vocabulary: &Vocabulary, basis: &Basis) -> Result<(PersonKey, TantivyDocument)> {
    let person = person.read()?;
    let analysis = Analysis::of(&person, vocabulary);
    let profile = postcard::to_stdvec(&Profile::new(&person, &analysis))?;
    let mut document = TantivyDocument::with_capacity(profile.len() + 16 + 8 * analysis.phrases.len());
    document.add_u64(KEY, person.key.0.into());
    for (phrase, evidence) in analysis.phrases.iter().chain(&analysis.title_phrases) {
        document.add_u64(PHRASES, phrase.0 | u64::from(evidence.strength));
    }
    basis.leads(&analysis).for_each(|lead| document.add_u64(PHRASES, lead.0));
    document.add_bytes(PROFILE, &profile);
    Ok((person.key, document))
}
