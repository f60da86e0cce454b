//! Filters as columns of verdicts. "The resume does not say" is a verdict of its own.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::Ranker;
use super::columns::{Column, Key};
use super::fields::Test;
use super::query::{Area, Filter, Target};
use super::sources::{Basis, Ramp, Source};
use crate::documents::cells;
use crate::documents::dates::Today;
use crate::documents::table::column_key;
use crate::ontology::SkillId;
use crate::pool::phrases::parts_of;
use crate::pool::{BLOCK, Block, LOCATION, Period};
use crate::text::{Town, Word, words};

/// Ordered so that several filters together give the least of their verdicts.
pub const NO: u8 = 0;
pub const UNKNOWN: u8 = 1;
pub const YES: u8 = 2;

/// "In Lyon" takes in its suburbs.
const SAME_TOWN_KM: u16 = 15;

const YEARS_COLUMNS: &str = "yearsofexperience yearsexperience experienceyears experienceinyears yearsofexp yearsexp yoe \
                             totalexperience experience anneesdexperience anneesexperience experienceannees experienceans";
const EMPLOYER_COLUMNS: &str = "employer currentemployer lastemployer previousemployer company currentcompany lastcompany \
                                previouscompany organisation organization employeur employeuractuel entreprise entrepriseactuelle societe";

fn verdict(holds: Option<bool>) -> u8 {
    holds.map_or(UNKNOWN, |holds| if holds { YES } else { NO })
}

impl Ranker {
    pub fn verdicts(&self, filter: &Filter, today: Today) -> Result<Arc<Column>> {
        let key = Key::Verdict(filter.clone(), today);
        if let Some(column) = self.cache.get(&key) {
            return Ok(column);
        }
        let bytes = match filter {
            Filter::With(target) => self.having(target, YES, NO)?,
            Filter::Without(target) => self.having(target, NO, YES)?,
            Filter::Years { months, skill } => {
                let mut bytes =
                    self.by_periods(skill.as_ref(), |periods| Some(Period::total(periods, today)? >= *months))?;
                // Where the jobs do not say, a table's own column may.
                for column in self.columns_named(YEARS_COLUMNS).filter(|_| skill.is_none()) {
                    let stated = self.by_field(column, |cell| Some(12.0 * cells::amount(cell)? >= f64::from(*months)));
                    bytes
                        .iter_mut()
                        .zip(stated)
                        .filter(|(own, _)| **own == UNKNOWN)
                        .for_each(|(own, stated)| *own = stated);
                }
                bytes
            }
            Filter::Recent { months, skill } => self.by_periods(Some(skill), |periods| {
                let last = periods.filter(|period| *period != Period::UNKNOWN).map(|period| period.end).max()?;
                Some(last > today.ordinal().saturating_sub(*months))
            })?,
            Filter::Place(area) => self.by_area(area),
            Filter::Field { column, test } => self.by_field(column, |value| test.holds(value, today)),
            Filter::NotFrom(employer) => {
                let named = Source { alternative: 0, basis: Basis::Words(parts_of(employer)), ramp: Ramp::IDENTITY };
                let (mut bytes, test) = (self.showing(vec![named], NO, YES)?, Test::Lacks(vec![employer.clone()]));
                for column in self.columns_named(EMPLOYER_COLUMNS) {
                    let stated = self.by_field(column, |cell| test.holds(cell, today));
                    bytes.iter_mut().zip(stated).filter(|&(_, stated)| stated == NO).for_each(|(own, _)| *own = NO);
                }
                bytes
            }
            Filter::Among(list) => {
                let members = self.lists.values(*list)?;
                self.roster.keys().map(|key| verdict(Some(members.contains_key(&key)))).collect()
            }
        };
        Ok(self.cache.put(key, Column { sources: Vec::new(), bytes }))
    }

    fn by_area(&self, area: &Area) -> Vec<u8> {
        let wanted: Vec<_> = area.places.iter().map(|name| (words(name), Town::in_address(name))).collect();
        let reach = f32::from(area.kilometres.unwrap_or(SAME_TOWN_KM));
        self.by_field(LOCATION, |address| {
            let (written, town) = (words(address), Town::in_address(address));
            let is_in = |(name, centre): &(Vec<Word>, Option<Town>)| match centre.zip(town) {
                Some((centre, town)) => Some(centre.kilometres_to(town) <= reach),
                // A country or region that the address leaves out, or a village that is on no list, is not a no.
                None => written
                    .windows(name.len().max(1))
                    .any(|run| run.iter().map(|word| word.form).eq(name.iter().map(|word| word.form)))
                    .then_some(true),
            };
            let is_inside = wanted.iter().map(is_in).max_by_key(|&holds| verdict(holds))??;
            Some(is_inside != area.is_excluded)
        })
    }

    /// The imported columns whose [`column_key`] is one of `keys`.
    fn columns_named(&self, keys: &'static str) -> impl Iterator<Item = &str> {
        self.roster.columns().into_iter().filter(|column| keys.split(' ').any(|key| key == column_key(column)))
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
