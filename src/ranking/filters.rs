//! Filters as columns of verdicts. "The resume does not say" is a verdict of its own.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::Ranker;
use super::columns::{Column, Key};
use super::query::{Filter, Target};
use super::sources::{Basis, Ramp, Source};
use crate::documents::dates::Date;
use crate::ontology::SkillId;
use crate::pool::phrases::parts_of;
use crate::pool::{BLOCK, Block, LOCATION, Period};
use crate::text::{Town, words};

/// Ordered so that several filters together give the least of their verdicts.
pub const NO: u8 = 0;
pub const UNKNOWN: u8 = 1;
pub const YES: u8 = 2;

/// "In Lyon" takes in its suburbs.
const SAME_TOWN_KM: u16 = 15;

fn verdict(holds: Option<bool>) -> u8 {
    holds.map_or(UNKNOWN, |holds| if holds { YES } else { NO })
}

impl Ranker {
    pub fn verdicts(&self, filter: &Filter, today: Date) -> Result<Arc<Column>> {
        let key = Key::Verdict(filter.clone(), today.ordinal());
        if let Some(column) = self.cache.get(&key) {
            return Ok(column);
        }
        let bytes = match filter {
            Filter::With(target) => self.having(target, YES, NO)?,
            Filter::Without(target) => self.having(target, NO, YES)?,
            Filter::Years { months, skill } => {
                self.by_periods(skill.as_ref(), |periods| Some(Period::total(periods, today)? >= *months))?
            }
            Filter::Recent { months, skill } => self.by_periods(Some(skill), |periods| {
                let last = periods.filter(|period| *period != Period::UNKNOWN).map(|period| period.end).max()?;
                Some(last > today.ordinal().saturating_sub(*months))
            })?,
            Filter::Place { name, kilometres } => {
                let (wanted, centre) = (words(name), Town::in_address(name));
                let reach = f32::from(kilometres.unwrap_or(SAME_TOWN_KM));
                self.by_field(LOCATION, |address| {
                    let names_it = || {
                        words(address)
                            .windows(wanted.len().max(1))
                            .any(|run| run.iter().map(|word| word.form).eq(wanted.iter().map(|word| word.form)))
                    };
                    match centre.zip(Town::in_address(address)) {
                        Some((centre, town)) => Some(centre.kilometres_to(town) <= reach),
                        // A country or region that the address leaves out, or a village that is on no list, is not a no.
                        None => names_it().then_some(true),
                    }
                })
            }
            Filter::Field { column, test } => self.by_field(column, |value| test.holds(value, today)),
            Filter::NotFrom(employer) => self.showing(
                vec![Source { alternative: 0, basis: Basis::Words(parts_of(employer)), ramp: Ramp::IDENTITY }],
                NO,
                YES,
            )?,
            Filter::Among(list) => {
                let members = self.lists.values(*list)?;
                self.roster.keys().map(|key| verdict(Some(members.contains_key(&key)))).collect()
            }
        };
        Ok(self.cache.put(key, Column { sources: Vec::new(), bytes }))
    }

    fn having(&self, target: &Target, with: u8, without: u8) -> Result<Vec<u8>> {
        self.showing(
            self.sources(target, &[])?.into_iter().filter(|source| source.basis.is_direct()).collect(),
            with,
            without,
        )
    }

    fn showing(&self, sources: Vec<Source>, with: u8, without: u8) -> Result<Vec<u8>> {
        let mut bytes = self.build(vec![sources])?.remove(0).bytes;
        bytes.iter_mut().for_each(|byte| *byte = if *byte > 0 { with } else { without });
        Ok(bytes)
    }

    fn by_field(&self, column: &str, test: impl Fn(&str) -> Option<bool> + Sync) -> Vec<u8> {
        let mut bytes = vec![UNKNOWN; self.roster.positions()];
        bytes.par_chunks_mut(BLOCK).zip(&self.roster.blocks).for_each(|(bytes, block)| {
            let Some(values) = block.fields.get(column) else { return };
            let mut verdicts = vec![UNKNOWN; values.distinct.len()];
            values.distinct.iter().for_each(|(value, &code)| verdicts[usize::from(code)] = verdict(test(value)));
            values.people.iter().for_each(|&(offset, code)| bytes[usize::from(offset)] = verdicts[usize::from(code)]);
        });
        bytes
    }

    /// Tests the periods of the jobs in which each person used `skill`, or of all their jobs.
    fn by_periods(
        &self,
        skill: Option<&Target>,
        test: impl Fn(&mut dyn Iterator<Item = Period>) -> Option<bool> + Sync,
    ) -> Result<Vec<u8>> {
        let mut bytes =
            skill.map_or(Ok(vec![UNKNOWN; self.roster.positions()]), |skill| self.having(skill, UNKNOWN, NO))?;
        let wanted: Option<Vec<SkillId>> = skill
            .map(|skill| skill.alternatives().iter().filter_map(|target| target.skill(&self.vocabulary)).collect());
        bytes.par_chunks_mut(BLOCK).zip(&self.roster.blocks).for_each(|(bytes, block)| {
            let jobs = wanted.as_ref().map(|wanted| self.jobs_using(wanted, block));
            for (offset, byte) in bytes.iter_mut().enumerate().filter(|(_, byte)| **byte == UNKNOWN) {
                let counts = |job: usize| jobs.as_ref().is_none_or(|jobs| job < 32 && jobs[offset] >> job & 1 == 1);
                let periods = || {
                    block.periods(offset).iter().enumerate().filter(|&(job, _)| counts(job)).map(|(_, &period)| period)
                };
                // A job without dates may be the one that makes up the difference.
                *byte = verdict(
                    test(&mut periods()).filter(|&holds| holds || periods().all(|period| period != Period::UNKNOWN)),
                );
            }
        });
        Ok(bytes)
    }

    /// For each person of the block, a bit for each job that shows one of the skills.
    fn jobs_using(&self, wanted: &[SkillId], block: &Block) -> Vec<u32> {
        let ontology = &self.vocabulary.ontology;
        let shows = |held: SkillId| {
            wanted.iter().any(|&wanted| ontology.is_within(held, wanted) || ontology.implied(held).contains(&wanted))
        };
        let mut jobs = vec![0; block.keys.len()];
        for &(offset, used_in) in block.used_in.iter().filter(|(held, _)| shows(**held)).flat_map(|(_, people)| people)
        {
            jobs[usize::from(offset)] |= used_in;
        }
        jobs
    }
}
