//! A criterion as one byte for each person, built from its sources and kept for the next refinement.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use lru::LruCache;
use multiversion::multiversion;
use rayon::prelude::*;

use super::Ranker;
use super::mix::Mix;
use super::query::{Criterion, Filter, Query, Target};
use super::related::related_words;
use super::sources::{Basis, Ramp, Source};
use crate::documents::dates::Today;
use crate::lock;
use crate::pool::{BLOCK, Block, Holders};

/// The cache holds this many columns, within the two sizes below.
const CACHED_COLUMNS: usize = 64;
const CACHE_BYTES: std::ops::RangeInclusive<usize> = 4 << 20..=256 << 20;

#[derive(Default)]
pub struct Column {
    pub sources: Vec<Source>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// With the digest of the offer that it came from, if any.
    Score(Target, Option<u64>),
    /// With the day, since years of experience grow.
    Verdict(Filter, Today),
}

pub(super) struct Cache(Mutex<LruCache<Key, Arc<Column>>>);

impl Cache {
    pub fn new(positions: usize) -> Self {
        // Sources and keys take room too, which matters for a small pool.
        let size = positions + 2048;
        let columns = (CACHED_COLUMNS * size).clamp(*CACHE_BYTES.start(), *CACHE_BYTES.end()) / size;
        Self(Mutex::new(LruCache::sparse(columns.max(1).try_into().expect("it is not zero"))))
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Column>> {
        lock(&self.0).get(key).cloned()
    }

    pub fn put(&self, key: Key, column: Column) -> Arc<Column> {
        let column = Arc::new(column);
        lock(&self.0).put(key, column.clone());
        column
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Ranker {
    /// The scores for each criterion.
    pub fn columns(&self, query: &Query) -> Result<Vec<Arc<Column>>> {
        let brief = query.brief.as_deref().map(|brief| (brief, rustc_hash::FxBuildHasher.hash_one(brief)));
        let key = |target: &Target| {
            let own =
                brief.filter(|(brief, _)| target.alternatives().iter().any(|member| brief.topics.contains(member)));
            Key::Score(target.clone(), own.map(|(_, digest)| digest))
        };
        let keys: Vec<(&Criterion, Key)> =
            query.criteria.iter().map(|criterion| (criterion, key(&criterion.target))).collect();
        let cached: Vec<Option<Arc<Column>>> = keys.iter().map(|(_, key)| self.cache.get(key)).collect();
        let missing = keys.iter().zip(&cached).filter(|(_, cached)| cached.is_none()).map(|(key, _)| key);
        let related = match brief.filter(|_| missing.clone().any(|(_, key)| matches!(key, Key::Score(_, Some(_))))) {
            Some((brief, _)) => related_words(brief, &self.vocabulary, self.sample()?),
            None => Vec::new(),
        };
        let sources = missing.map(|(criterion, _)| self.sources(&criterion.target, &related));
        let mut built = self.build(sources.collect::<Result<_>>()?)?.into_iter();
        let take = |((_, key), cached): ((_, Key), Option<Arc<Column>>)| {
            cached.unwrap_or_else(|| self.cache.put(key, built.next().expect("each missing one was built")))
        };
        Ok(keys.into_iter().zip(cached).map(take).collect())
    }

    /// Builds the columns together, block by block, so that the groups they share are read from memory once.
    pub(super) fn build(&self, all_sources: Vec<Vec<Source>>) -> Result<Vec<Column>> {
        if all_sources.is_empty() {
            return Ok(Vec::new());
        }
        let mut columns: Vec<Column> =
            all_sources.into_par_iter().map(|sources| self.started_column(sources)).collect::<Result<_>>()?;
        let mut by_block: Vec<Vec<(&[Source], &mut [u8])>> =
            self.roster.blocks.iter().map(|_| Vec::with_capacity(columns.len())).collect();
        for Column { sources, bytes } in &mut columns {
            by_block.iter_mut().zip(bytes.chunks_mut(BLOCK)).for_each(|(parts, bytes)| parts.push((sources, bytes)));
        }
        by_block.into_par_iter().zip(&self.roster.blocks).for_each(|(parts, block)| {
            parts.into_iter().for_each(|(sources, bytes)| raise_by_skills(bytes, block, sources))
        });
        Ok(columns)
    }

    /// A column with the sources applied that are not kept by block.
    fn started_column(&self, sources: Vec<Source>) -> Result<Column> {
        let mut bytes = vec![0_u8; self.roster.positions()];
        // Backwards, so that the words themselves are added on top of those that go with them.
        for source in sources.iter().rev() {
            match &source.basis {
                Basis::Words(phrases) => self.raise_by_words(&mut bytes, phrases, source.ramp)?,
                Basis::Bonus(phrase) => self.roster.for_phrase(*phrase, |strength, first, people| {
                    let (bonus, bytes) = (source.ramp.score(strength), &mut bytes[first..]);
                    people.iter().for_each(|&at| bytes[at as usize] = bytes[at as usize].saturating_add(bonus));
                })?,
                Basis::Title(mix) | Basis::Around(mix) => self.raise_by_mix(&mut bytes, mix, source.ramp)?,
                Basis::List(list) => {
                    let values = self.lists.values(*list)?;
                    raise(
                        &mut bytes,
                        &self.roster.keys().map(|key| values.get(&key).copied().unwrap_or(0)).collect::<Vec<u8>>(),
                        source.ramp,
                    );
                }
                Basis::Skill(_) | Basis::Implied(_) | Basis::Near { .. } => {}
            }
        }
        Ok(Column { sources, bytes })
    }

    fn raise_by_mix(&self, bytes: &mut [u8], mix: &Mix, ramp: Ramp) -> Result<()> {
        let mut sums = vec![0_u32; bytes.len()];
        for &(phrase, weight) in &mix.members {
            self.roster.for_phrase(phrase, |strength, first, people| {
                let (part, sums) = (weight * u32::from(strength), &mut sums[first..]);
                people.iter().for_each(|&person| sums[person as usize] += part);
            })?;
        }
        raise_by_sums(bytes, &sums, mix, ramp);
        Ok(())
    }

    /// Several phrases together are as strong as the weakest.
    fn raise_by_words(&self, bytes: &mut [u8], phrases: &[crate::pool::phrases::Phrase], ramp: Ramp) -> Result<()> {
        let spread = |bytes: &mut [u8], phrase, ramp: Ramp| {
            self.roster.for_phrase(phrase, |strength, first, people| {
                let (score, bytes) = (ramp.score(strength), &mut bytes[first..]);
                people.iter().for_each(|&person| bytes[person as usize] = bytes[person as usize].max(score));
            })
        };
        match phrases {
            [] => Ok(()),
            &[phrase] => spread(bytes, phrase, ramp),
            _ => {
                let mut weakest = vec![u8::MAX; bytes.len()];
                for &phrase in phrases {
                    let mut strengths = vec![0; bytes.len()];
                    spread(&mut strengths, phrase, Ramp::IDENTITY)?;
                    weakest.iter_mut().zip(strengths).for_each(|(weakest, strength)| *weakest = strength.min(*weakest));
                }
                raise(bytes, &weakest, ramp);
                Ok(())
            }
        }
    }
}

fn raise_by_skills(bytes: &mut [u8], block: &Block, sources: &[Source]) {
    for source in sources {
        let holders = match source.basis {
            Basis::Skill(node) | Basis::Near { branch: node, .. } => block.beneath.get(&node),
            Basis::Implied(node) => block.implying.get(&node),
            _ => None,
        };
        match holders {
            Some(Holders::Dense(strengths)) => raise(bytes, strengths, source.ramp),
            Some(Holders::Sparse(few)) => {
                for &(offset, strength) in few {
                    let byte = &mut bytes[usize::from(offset)];
                    *byte = source.ramp.score(strength).max(*byte);
                }
            }
            None => {}
        }
    }
}

#[multiversion(targets = "simd")]
fn raise(bytes: &mut [u8], strengths: &[u8], ramp: Ramp) {
    bytes.iter_mut().zip(strengths).for_each(|(byte, &strength)| *byte = ramp.score(strength).max(*byte));
}

#[multiversion(targets = "simd")]
fn raise_by_sums(bytes: &mut [u8], sums: &[u32], mix: &Mix, ramp: Ramp) {
    bytes.iter_mut().zip(sums).for_each(|(byte, &sum)| *byte = ramp.score(mix.strength(sum)).max(*byte));
}
