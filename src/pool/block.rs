//! A few thousand people, laid out by skill: for each ontology node, who has something beneath it and how strongly.

use rustc_hash::FxHashMap;

use super::passages::Period;
use super::person::PersonKey;
use super::profile::Profile;
use crate::ontology::{Ontology, SkillId};

/// A criterion's bytes for one block fit the processor's first cache.
pub const BLOCK: usize = 16_384;
/// Past one holder in this many people, a byte for everyone is quicker to scan than a list.
const DENSE_SHARE: usize = 16;
/// A longer value is prose, which nobody filters on.
const LONGEST_VALUE: usize = 200;

/// The key at the place of someone who was updated or erased.
pub const VACANT: PersonKey = PersonKey(0);

#[derive(Default)]
pub struct Block {
    pub keys: Vec<PersonKey>,
    pub tie_keys: Vec<u32>,
    pub has_vacancies: bool,
    /// Who has the skill or a narrower one.
    pub beneath: FxHashMap<SkillId, Holders>,
    /// Who has a skill that implies it.
    pub implying: FxHashMap<SkillId, Holders>,
    /// For each skill itself, the people who used it in known jobs, and a bit for each of those jobs.
    pub used_in: FxHashMap<SkillId, Vec<(u16, u32)>>,
    pub fields: FxHashMap<String, FieldValues>,
    periods: Vec<Period>,
    period_ends: Vec<u32>,
}

pub enum Holders {
    Sparse(Vec<(u16, u8)>),
    /// Everyone's strength, 0 for those who lack it.
    Dense(Vec<u8>),
}

/// One imported column. Each distinct value is kept, and so tested, once.
#[derive(Default)]
pub struct FieldValues {
    pub distinct: FxHashMap<Box<str>, u16>,
    pub people: Vec<(u16, u16)>,
}

impl Holders {
    fn raise(&mut self, offset: u16, strength: u8, size: usize) {
        match self {
            Self::Dense(all) => all[usize::from(offset)] = all[usize::from(offset)].max(strength),
            Self::Sparse(few) => {
                match few.last_mut() {
                    Some((last, known)) if *last == offset => *known = strength.max(*known),
                    _ => few.push((offset, strength)),
                }
                if few.len() > size / DENSE_SHARE {
                    let mut all = vec![0; size];
                    few.iter().for_each(|&(offset, strength)| all[usize::from(offset)] = strength);
                    *self = Self::Dense(all);
                }
            }
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Sparse(few) => few.len(),
            Self::Dense(all) => all.iter().filter(|&&strength| strength > 0).count(),
        }
    }
}

impl Block {
    pub fn periods(&self, offset: usize) -> &[Period] {
        let start = offset.checked_sub(1).map_or(0, |before| self.period_ends[before]);
        &self.periods[start as usize..self.period_ends[offset] as usize]
    }
}

pub(super) struct BlockBuilder<'a> {
    ontology: &'a Ontology,
    size: usize,
    block: Block,
    beneath: Vec<Holders>,
    implying: Vec<Holders>,
}

impl<'a> BlockBuilder<'a> {
    pub fn new(ontology: &'a Ontology, size: usize) -> Self {
        let nobody = || (0..ontology.node_count()).map(|_| Holders::Sparse(Vec::new())).collect();
        Self { ontology, size, block: Block::default(), beneath: nobody(), implying: nobody() }
    }

    pub fn push(&mut self, profile: Option<Profile<'_>>) {
        let block = &mut self.block;
        let offset = block.keys.len() as u16;
        block.keys.push(profile.as_ref().map_or(VACANT, |profile| profile.key));
        block.tie_keys.push(profile.as_ref().map_or(0, |profile| profile.tie_key));
        block.has_vacancies |= profile.is_none();
        if let Some(profile) = profile {
            for held in &profile.skills {
                // The root is first in every lineage, and says nothing.
                for node in &self.ontology.lineage(held.skill)[1..] {
                    self.beneath[node.index()].raise(offset, held.strength, self.size);
                }
                for node in self.ontology.implied(held.skill) {
                    self.implying[node.index()].raise(offset, held.strength, self.size);
                }
                if held.jobs != 0 {
                    block.used_in.entry(held.skill).or_default().push((offset, held.jobs));
                }
            }
            block.periods.extend(profile.periods);
            for (name, value) in profile.fields {
                if !block.fields.contains_key(name) {
                    block.fields.insert(name.to_owned(), FieldValues::default());
                }
                let column = block.fields.get_mut(name).expect("it was just inserted");
                let next = column.distinct.len() as u16;
                column.people.push((
                    offset,
                    *column.distinct.entry(value[..value.floor_char_boundary(LONGEST_VALUE)].into()).or_insert(next),
                ));
            }
        }
        block.period_ends.push(block.periods.len() as u32);
    }

    pub fn finish(self) -> Block {
        let held = |all: Vec<Holders>| {
            let tidy = |(mut holders, node): (Holders, u32)| {
                if let Holders::Sparse(few) = &mut holders {
                    few.first()?;
                    few.shrink_to_fit();
                }
                Some((SkillId(node), holders))
            };
            all.into_iter().zip(0..).filter_map(tidy).collect()
        };
        Block { beneath: held(self.beneath), implying: held(self.implying), ..self.block }
    }
}
