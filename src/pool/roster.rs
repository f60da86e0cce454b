//! The whole pool at one moment, in the form that ranking scans. A person's position is valid only within it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{Searcher, TantivyDocument};

use super::block::{BLOCK, Block, BlockBuilder, VACANT};
use super::index::{PHRASES, PROFILE};
use super::person::PersonKey;
use super::phrases::{Phrase, STRENGTH_BITS};
use super::profile::Profile;
use crate::ontology::{Ontology, SkillId};

pub struct Roster {
    pub blocks: Vec<Block>,
    searcher: Searcher,
    /// Each segment's first position, and its profiles.
    segments: Vec<(usize, StoreReader)>,
    positions: usize,
    highest_key: PersonKey,
}

impl Roster {
    pub(super) fn load(searcher: Searcher, ontology: &Ontology) -> Result<Self> {
        let mut roster = Self { blocks: Vec::new(), segments: Vec::new(), positions: 0, highest_key: VACANT, searcher };
        for segment in roster.searcher.segment_readers() {
            roster.segments.push((roster.positions, segment.get_store_reader(1)?));
            roster.positions += segment.max_doc() as usize;
        }
        roster.blocks = (0..roster.positions.div_ceil(BLOCK))
            .into_par_iter()
            .map(|block| roster.read_block(block * BLOCK, ontology))
            .collect::<Result<_>>()?;
        roster.highest_key = roster.keys().max().unwrap_or(VACANT);
        Ok(roster)
    }

    fn read_block(&self, first: usize, ontology: &Ontology) -> Result<Block> {
        let end = self.positions.min(first + BLOCK);
        let mut builder = BlockBuilder::new(ontology, end - first);
        for (segment, &(start, _)) in self.searcher.segment_readers().iter().zip(&self.segments) {
            let store = segment.get_store_reader(1)?;
            for doc in (first.max(start)..end.min(start + segment.max_doc() as usize))
                .map(|position| (position - start) as u32)
            {
                if segment.is_deleted(doc) {
                    builder.push(None);
                    continue;
                }
                let document = store.get(doc)?;
                let profile = profile(&document)?;
                ensure!(
                    profile.skills.iter().all(|held| held.skill.index() < ontology.node_count()),
                    "the index is of another ontology"
                );
                builder.push(Some(profile));
            }
        }
        Ok(builder.finish())
    }

    /// How many people it holds.
    pub fn len(&self) -> usize {
        self.searcher.num_docs() as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many positions it has, vacant ones included.
    pub fn positions(&self) -> usize {
        self.positions
    }

    pub fn key_at(&self, position: usize) -> PersonKey {
        self.blocks[position / BLOCK].keys[position % BLOCK]
    }

    pub fn tie_key_at(&self, position: usize) -> u32 {
        self.blocks[position / BLOCK].tie_keys[position % BLOCK]
    }

    /// The key at each position, [`VACANT`] included.
    pub fn keys(&self) -> impl Iterator<Item = PersonKey> {
        self.blocks.iter().flat_map(|block| &block.keys).copied()
    }

    /// `count` people chosen by their tie keys, so that the order of import does not matter.
    pub fn sample(&self, count: usize) -> Vec<PersonKey> {
        let tie_keys = self.blocks.iter().flat_map(|block| block.tie_keys.iter().copied());
        let mut people: Vec<(u32, PersonKey)> = tie_keys.zip(self.keys()).filter(|&(_, key)| key != VACANT).collect();
        if people.len() > count {
            people.select_nth_unstable(count);
            people.truncate(count);
        }
        people.sort_unstable();
        people.into_iter().map(|(_, key)| key).collect()
    }

    pub fn highest_key(&self) -> PersonKey {
        self.highest_key
    }

    /// The skills that the person at `position` has by name, with their strength.
    pub fn skills_at(&self, position: usize) -> Result<Vec<(SkillId, u8)>> {
        let (start, store) = &self.segments[self.segments.partition_point(|&(start, _)| start <= position) - 1];
        Ok(profile(&store.get((position - start) as u32)?)?
            .skills
            .iter()
            .map(|held| (held.skill, held.strength))
            .collect())
    }

    /// How many people have the skill or a narrower one.
    pub fn holders(&self, skill: SkillId) -> usize {
        self.blocks.iter().filter_map(|block| block.beneath.get(&skill)).map(|holders| holders.count()).sum()
    }

    /// The most widely held skills that are worth naming, and how many people have each.
    pub fn commonest(&self, ontology: &Ontology, count: usize) -> Vec<(SkillId, usize)> {
        let skills: Vec<SkillId> = ontology.skills().filter(|&skill| ontology.is_worth_suggesting(skill)).collect();
        let mut held: Vec<(SkillId, usize)> = skills
            .into_par_iter()
            .map(|skill| (skill, self.holders(skill)))
            .filter(|&(_, holders)| holders > 0)
            .collect();
        held.sort_by_key(|&(_, holders)| std::cmp::Reverse(holders));
        held.truncate(count);
        held
    }

    /// The names of the imported columns.
    pub fn columns(&self) -> BTreeSet<&str> {
        self.blocks
            .iter()
            .flat_map(|block| block.fields.keys())
            .map(String::as_str)
            .filter(|name| !name.is_empty())
            .collect()
    }

    pub fn has_phrase(&self, phrase: Phrase) -> Result<bool> {
        let mut is_used = false;
        self.for_phrase(phrase, |_, _, _| is_used = true).map(|()| is_used)
    }

    /// Calls `each` with a strength, a first position and the offsets from it of people who show the phrase so strongly.
    pub fn for_phrase(&self, phrase: Phrase, mut each: impl FnMut(u8, usize, &[u32])) -> Result<()> {
        for (segment, &(start, _)) in self.searcher.segment_readers().iter().zip(&self.segments) {
            let inverted = segment.inverted_index(PHRASES)?;
            let mut terms = inverted
                .terms()
                .range()
                .ge(phrase.0.to_be_bytes())
                .le((phrase.0 | STRENGTH_BITS).to_be_bytes())
                .into_stream()?;
            while let Some((term, found)) = terms.next() {
                let mut postings = inverted.read_block_postings_from_terminfo(found, IndexRecordOption::Basic)?;
                while !postings.docs().is_empty() {
                    each(term[term.len() - 1], start, postings.docs());
                    postings.advance();
                }
            }
        }
        Ok(())
    }
}

pub(super) fn profile(document: &TantivyDocument) -> Result<Profile<'_>> {
    Ok(postcard::from_bytes(
        document.get_first(PROFILE).and_then(|value| value.as_bytes()).context("a document has no profile")?,
    )?)
}
