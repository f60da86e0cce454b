//! Criteria, scores, selection, and the explanation built from those same values.

mod columns;
mod demands;
mod explain;
pub mod fields;
mod filters;
mod mix;
mod offer;
mod query;
mod related;
mod sample;
mod scan;
mod sources;
mod wishes;

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use explain::{Explanation, Found, Match, Relation};
pub use filters::{NO, UNKNOWN, YES};
pub use query::{
    Aggregate, Area, Criterion, FULL_WEIGHT, Filter, ListId, MOST_CRITERIA, Query, Selection, Target, USUAL_WEIGHT,
};
pub use scan::{Ranked, Ranking};
pub use sources::{Basis, HAS_IT, Scoring};

use crate::documents::dates::Today;
use crate::ontology::{Lesson, SkillId};
use crate::pool::{PersonKey, Roster, Survey};
use crate::skills::Vocabulary;

/// Stored lists of people with a byte each: who came in one file, or their screening probabilities.
pub trait Lists: Send + Sync {
    fn values(&self, list: ListId) -> Result<FxHashMap<PersonKey, u8>>;
    fn value(&self, list: ListId, person: PersonKey) -> Result<Option<u8>>;
}

/// Surveys a sample of the roster's people, which takes their whole resumes.
pub type TakeSurvey = Box<dyn Fn(&Roster, &Vocabulary) -> Result<Survey> + Send + Sync>;

/// Ranks one state of the pool under one ontology. When either changes, a new ranker replaces it.
pub struct Ranker {
    pub vocabulary: Arc<Vocabulary>,
    pub roster: Roster,
    pub scoring: Scoring,
    /// Pairs that the team taught to be unlike.
    apart: Vec<(SkillId, SkillId)>,
    lists: Arc<dyn Lists>,
    take_survey: TakeSurvey,
    sample: OnceLock<sample::Sample>,
    cache: columns::Cache,
}

impl Ranker {
    pub fn new(
        vocabulary: Arc<Vocabulary>,
        roster: Roster,
        scoring: Scoring,
        lessons: &[Lesson],
        lists: Arc<dyn Lists>,
        take_survey: TakeSurvey,
    ) -> Self {
        let pair = |lesson: &Lesson| match lesson {
            Lesson::Apart(one, other) => vocabulary.named(one).zip(vocabulary.named(other)),
            Lesson::KindOf { .. } => None,
        };
        Self {
            apart: lessons.iter().filter_map(pair).collect(),
            cache: columns::Cache::new(roster.positions()),
            vocabulary,
            roster,
            scoring,
            lists,
            take_survey,
            sample: OnceLock::new(),
        }
    }

    /// Names the ontology and the lessons that it ranks with, for the decision log.
    pub fn ontology_version(&self) -> String {
        format!("{:08x}", FxBuildHasher.hash_one((self.vocabulary.digest, &self.apart)) as u32)
    }

    /// It is read when an offer, a role or a phrase first needs it.
    fn sample(&self) -> Result<&sample::Sample> {
        if let Some(sample) = self.sample.get() {
            return Ok(sample);
        }
        // Not built inside the lock: a thread that waits for rayon there may take up a job that needs the same lock.
        let sample = sample::Sample::new((self.take_survey)(&self.roster, &self.vocabulary)?);
        Ok(self.sample.get_or_init(|| sample))
    }

    /// Builds what the first offer or the first unknown word would otherwise wait for.
    pub fn warm_up(&self) {
        if self.sample.get().is_none() {
            _ = self.vocabulary.suggestions("warm up");
            _ = self.sample();
        }
    }

    /// The first `count` people. Nobody who scores 0 is among them.
    pub fn rank(&self, query: &Query, count: usize, today: Today) -> Result<Ranking> {
        let columns = self.columns(query)?;
        let verdicts: Vec<_> =
            query.all_filters().iter().map(|filter| self.verdicts(filter, today)).collect::<Result<_>>()?;
        let shown = (!query.hidden.is_empty()).then(|| self.all_but(&query.hidden));
        let weighted = columns
            .iter()
            .zip(&query.criteria)
            .map(|(column, criterion)| (&column.bytes[..], u16::from(criterion.weight.min(FULL_WEIGHT))));
        let verdicts = verdicts.iter().map(|column| &column.bytes[..]).chain(shown.as_deref()).collect();
        Ok(scan::Scan { query, columns: weighted.filter(|&(_, weight)| weight > 0).collect(), verdicts, count }
            .run(&self.roster))
    }

    /// Everyone who passes the filters, with those who score 0 last.
    pub fn rank_everyone(&self, query: &Query, today: Today) -> Result<Vec<Ranked>> {
        let mut people = self.rank(query, usize::MAX, today)?.people;
        let mut verdicts = self.all_but(&query.hidden);
        for filter in query.all_filters() {
            verdicts
                .iter_mut()
                .zip(&self.verdicts(&filter, today)?.bytes)
                .for_each(|(verdict, &own)| *verdict = own.min(*verdict));
        }
        people.iter().for_each(|ranked| verdicts[ranked.position] = NO);
        let least = if query.includes_unknown { UNKNOWN } else { YES };
        let mut rest: Vec<usize> = (0..verdicts.len()).filter(|&position| verdicts[position] >= least).collect();
        rest.sort_by_key(|&position| std::cmp::Reverse(self.roster.tie_key_at(position)));
        people.extend(rest.into_iter().map(|position| Ranked { position, score: 0.0 }));
        Ok(people)
    }

    /// Does a byte of a skill's column stand for having the skill itself?
    pub fn is_met(&self, score: u8) -> bool {
        f32::from(score) >= 255.0 * if self.scoring == Scoring::Paper { 1.0 } else { HAS_IT }
    }

    fn all_but(&self, hidden: &[PersonKey]) -> Vec<u8> {
        let hidden: rustc_hash::FxHashSet<PersonKey> = hidden.iter().copied().chain([crate::pool::VACANT]).collect();
        self.roster.keys().map(|key| if hidden.contains(&key) { NO } else { YES }).collect()
    }

    /// How many people have the thing itself.
    pub fn count_having(&self, target: &Target, today: Today) -> Result<usize> {
        let verdicts = self.verdicts(&Filter::With(target.clone()), today)?;
        Ok(verdicts
            .bytes
            .iter()
            .zip(self.roster.keys())
            .filter(|&(&verdict, key)| verdict == YES && key != crate::pool::VACANT)
            .count())
    }

    /// Empties the cache, so that a benchmark can time a new search.
    pub fn forget_columns(&self) {
        self.cache.clear();
    }
}
