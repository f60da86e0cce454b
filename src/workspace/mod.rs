//! One data folder: its stores, and a ranker that keeps up with them.

mod backup;
mod erasure;
pub mod faults;
pub mod import;
pub mod journal;
mod knowledge;
mod ontologies;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use indicatif::ProgressBar;

pub use ontologies::OntologySummary;

use self::journal::Journal;
use self::knowledge::Knowledge;
use crate::documents::dates::Today;
use crate::documents::worker::Workers;
use crate::lock;
use crate::pool::{Index, Pool, Revisions, Roster, Stamp, Survey};
use crate::ranking::Ranker;
use crate::settings::Settings;
use crate::skills::Vocabulary;

pub struct Workspace {
    pub settings: Settings,
    pub pool: Arc<Pool>,
    pub journal: Arc<Journal>,
    pub workers: Workers,
    index: Index,
    knowledge: Mutex<Option<Arc<Knowledge>>>,
    /// With the revisions that it reflects.
    ranker: Mutex<Option<(Revisions, Arc<Ranker>)>>,
    /// Held while a new ranker is built. The old one goes on answering.
    refreshing: Mutex<()>,
}

impl Workspace {
    pub fn open(settings: &Settings) -> Result<Self> {
        let folder = &settings.data;
        create_private_folder(folder).with_context(|| format!("cannot create the data folder {}", folder.display()))?;
        // The index is written after both stores, so with it there a missing store has been lost.
        for store in [crate::pool::FILE, journal::FILE].map(|name| folder.join(name)) {
            let is_lost = folder.join("index").exists() && !store.exists();
            anyhow::ensure!(!is_lost, "{} is missing; restore it with `shortlister restore`", store.display());
        }
        Ok(Self {
            pool: Arc::new(Pool::open(folder)?),
            journal: Arc::new(Journal::open(folder)?),
            workers: Workers::new(settings.reading),
            index: Index::at(folder),
            settings: settings.clone(),
            knowledge: Mutex::default(),
            ranker: Mutex::default(),
            refreshing: Mutex::default(),
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.settings.data.join(name)
    }

    fn knowledge(&self) -> Result<Arc<Knowledge>> {
        let revisions = self.pool.revisions()?;
        let mut known = lock(&self.knowledge);
        if let Some(current) = known.as_ref().filter(|known| known.revision == revisions.ontology) {
            return Ok(current.clone());
        }
        Ok(known.insert(Arc::new(Knowledge::load(self, revisions)?)).clone())
    }

    pub fn vocabulary(&self) -> Result<Arc<Vocabulary>> {
        Ok(self.knowledge()?.vocabulary.clone())
    }

    /// The last ranker built, without looking for changes.
    pub fn last_ranker(&self) -> Result<Arc<Ranker>> {
        let last = lock(&self.ranker).as_ref().map(|(_, ranker)| ranker.clone());
        last.map_or_else(|| self.ranker(), Ok)
    }

    /// A ranker for the pool and ontology as they are now or, during another process's import, as far as that has got.
    pub fn ranker(&self) -> Result<Arc<Ranker>> {
        let _alone = lock(&self.refreshing);
        let revisions = self.pool.revisions()?;
        let last = lock(&self.ranker).clone();
        if let Some((_, ranker)) = last.as_ref().filter(|(reflected, _)| *reflected == revisions) {
            return Ok(ranker.clone());
        }
        let knowledge = self.knowledge()?;
        let wanted = Stamp { basis: knowledge.basis.clone(), revision: revisions.people };
        let found = self.index.stamp();
        if found.as_ref() != Some(&wanted) {
            // An index of another ontology is of no use, so then the other writer is waited for.
            if let Some(index) = self.index.lock(found.as_ref().is_none_or(|found| found.basis != wanted.basis))? {
                index.catch_up(
                    &self.pool,
                    &knowledge.vocabulary,
                    &knowledge.basis,
                    &crate::progress::steps("Reading resumes"),
                )?;
            } else if let Some((_, ranker)) = last.filter(|(reflected, _)| {
                reflected.ontology == revisions.ontology && Some(reflected.people) == found.map(|found| found.revision)
            }) {
                return Ok(ranker);
            }
        }
        let (stamp, roster) =
            match self.index.load(&knowledge.vocabulary).ok().filter(|(stamp, _)| stamp.basis == wanted.basis) {
                Some(loaded) => loaded,
                None => {
                    self.rebuild_index()?;
                    self.index.load(&knowledge.vocabulary).context("the search index cannot be read")?
                }
            };
        let (pool, index, people) = (self.pool.clone(), self.index.clone(), stamp.revision);
        let take_survey = move |roster: &Roster, vocabulary: &Vocabulary| {
            index.survey(&stamp, vocabulary, || {
                let people = roster.sample(Survey::SIZE).into_iter().filter_map(|key| pool.person(key).transpose());
                Ok(Survey::of(&people.collect::<Result<Vec<_>>>()?, vocabulary))
            })
        };
        let ranker = Arc::new(Ranker::new(
            knowledge.vocabulary.clone(),
            roster,
            self.settings.scoring,
            &knowledge.lessons,
            self.journal.clone(),
            Box::new(take_survey),
        ));
        *lock(&self.ranker) = Some((Revisions { people, ontology: knowledge.revision, ..revisions }, ranker.clone()));
        Ok(ranker)
    }

    /// Brings the index on disk up to date, so that every process can see the changes.
    pub fn update_index(&self, progress: &ProgressBar) -> Result<()> {
        let index = self.index.lock(true)?.context("the index is locked")?;
        let knowledge = self.knowledge()?;
        index.catch_up(&self.pool, &knowledge.vocabulary, &knowledge.basis, progress)
    }

    /// The index is derived, so a damaged one is simply made again.
    pub fn rebuild_index(&self) -> Result<()> {
        self.index.lock(true)?.context("the index is locked")?.discard()?;
        self.update_index(&crate::progress::steps("Rebuilding the index"))
    }

    pub fn is_index_sound(&self) -> bool {
        self.index.stamp().is_none() || self.index.is_sound()
    }
}

pub fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Seconds since 1970.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

pub fn today() -> Today {
    Today(jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date())
}
