//! Actions on candidates: hiding, shortlisting, remarks, and finding more like one.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::{Page, Turn};
use crate::dialogue::action::{Action, Typed, Who};
use crate::dialogue::desk::Remark;
use crate::dialogue::reply::{Part, note};
use crate::dialogue::status::{Status, without_the_unavailable};
use crate::ontology::SkillId;
use crate::pool::{Analysis, PersonKey};
use crate::ranking::{Criterion, Query, Target, UNKNOWN, USUAL_WEIGHT, YES};
use crate::text::one_line;

const LONGEST_SHORTLIST: usize = 1000;
const LONGEST_REMARK: usize = 2000;

impl Turn<'_> {
    pub(super) fn query_in_effect(&self) -> Result<Query> {
        without_the_unavailable(&self.search().query, self.desk)
    }

    pub(super) fn hide(&mut self, key: PersonKey) {
        self.change(note!("hidden", person = key), |search| {
            search.query.hidden.extend((!search.query.hidden.contains(&key)).then_some(key))
        });
    }

    pub(super) fn hide_those_sent(&mut self) -> Result<()> {
        let mut sent = Status::Sent.holders(self.desk)?;
        sent.retain(|key| !self.search().query.hidden.contains(key));
        self.change(note!("sent-hidden", count = sent.len()), |search| search.query.hidden.extend(sent));
        Ok(())
    }

    pub(super) fn shortlist(&mut self, key: PersonKey, is_kept: bool) {
        let shortlist = &self.search().shortlist;
        let outcome = match (is_kept, shortlist.contains(&key)) {
            (true, true) => "already-shortlisted",
            (false, false) => "not-shortlisted",
            (true, false) if shortlist.len() >= LONGEST_SHORTLIST => "shortlist-full",
            (true, false) => {
                self.search_mut().shortlist.push(key);
                "shortlisted"
            }
            (false, true) => {
                self.search_mut().shortlist.retain(|&other| other != key);
                "unshortlisted"
            }
        };
        self.say(note!(outcome, person = key, count = self.search().shortlist.len()));
    }

    /// `each` limits how many are taken for one value of a column.
    pub(super) fn shortlist_top(&mut self, count: u32, each: Option<&(u32, String)>) -> Result<()> {
        if let Some((_, column)) = each.filter(|(_, column)| !self.ranker.roster.columns().contains(column.as_str())) {
            self.say(note!("no-quota-column", column = column.as_str()));
            return Ok(());
        }
        let count = (count as usize).min(LONGEST_SHORTLIST.saturating_sub(self.search().shortlist.len()));
        let ranking = self.ranker.rank(
            &self.query_in_effect()?,
            if each.is_some() { 20 * count } else { count },
            self.input.today,
        )?;
        let (mut taken, mut by_value): (Vec<PersonKey>, HashMap<String, u32>) = Default::default();
        for key in ranking.people.iter().map(|ranked| self.ranker.roster.key_at(ranked.position)) {
            if taken.len() == count {
                break;
            }
            if let Some((most, column)) = each {
                let value =
                    self.desk.person(key)?.and_then(|person| Some(person.resume.fields.get(column)?.to_lowercase()));
                let so_far = by_value.entry(value.unwrap_or_default()).or_default();
                *so_far += 1;
                if *so_far > *most {
                    continue;
                }
            }
            taken.push(key);
        }
        let shortlist = &mut self.search_mut().shortlist;
        let newcomers: Vec<PersonKey> = taken.iter().copied().filter(|key| !shortlist.contains(key)).collect();
        shortlist.extend(newcomers);
        self.say(note!("top-shortlisted", taken = taken.len(), count = self.search().shortlist.len()));
        match each {
            Some((most, column)) => self.say(note!("quota-kept", count = *most, column = one_line(column, 40))),
            None if ranking.tied > 0 => self.say(note!("tied", count = ranking.tied, number = taken.len())),
            None => {}
        }
        Ok(())
    }

    pub(super) fn show_shortlist(&mut self) {
        match self.search().shortlist.clone() {
            empty if empty.is_empty() => self.say(note!("empty-shortlist")),
            shortlist => {
                // Numbers now stand for this list, since it is the one being read.
                self.session.send_list(shortlist.clone(), self.input);
                self.later_parts.push(Part::Shortlist(shortlist));
            }
        }
    }

    pub(super) fn summarise(&mut self) {
        let search = self.search();
        self.later_parts.push(Part::Summary(if search.shortlist.is_empty() {
            search.listed[search.page_start as usize..].to_vec()
        } else {
            search.shortlist.clone()
        }));
    }

    pub(super) fn remark(&mut self, key: PersonKey, typed: Typed, is_status: bool) -> Result<()> {
        let text = one_line(&self.input.text[typed.clone()], LONGEST_REMARK);
        let [is_unavailable, is_passed_over] =
            [Status::Unavailable, Status::PassedOver].map(|status| is_status && status.is_meant_by(&text));
        self.step().remarks = Some(self.desk.remark(key, &Remark { is_status, text })?);
        self.say(note!(if is_status { "marked" } else { "noted" }, person = key, text = typed));
        if is_unavailable {
            self.say(note!("no-longer-offered"));
            self.page = Some(Page::First);
        } else if is_passed_over && self.session.search.is_some() {
            self.hide(key);
        }
        Ok(())
    }

    pub(super) fn erase(&mut self, who: &Who, is_confirmed: bool) -> Result<()> {
        if is_confirmed {
            self.desk.erase(who.people[0])?;
            self.step().is_an_erasure = true;
            self.say(note!("erased"));
            self.show_effect(Some("erasure-under-way"))?;
        } else {
            self.clarify(vec![vec![Action::Erase { who: who.clone(), is_confirmed: true }]], None);
        }
        Ok(())
    }

    /// Adds the person's most telling skills: strong in their resume, and rare but not unique in the pool.
    pub(super) fn more_like(&mut self, key: PersonKey) -> Result<()> {
        const ADDED: usize = 3;
        let ranker = self.ranker.clone();
        let (ontology, person) =
            (&ranker.vocabulary.ontology, self.desk.person(key)?.context("the person was erased meanwhile")?);
        let wanted = self.search().query.skills(&ranker.vocabulary);
        let telling = |(&skill, evidence): (&SkillId, &crate::pool::Evidence)| {
            let holders = ranker.roster.holders(skill);
            let rarity = (ranker.roster.len() as f32 / (holders + 2) as f32).ln().max(0.1);
            (holders > 1 && ontology.is_worth_adding(skill, &wanted))
                .then_some((f32::from(evidence.strength) * rarity, skill))
        };
        let mut skills: Vec<(f32, SkillId)> =
            Analysis::of(&person, &ranker.vocabulary).skills.iter().filter_map(telling).collect();
        skills.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let targets: Vec<Target> =
            skills.into_iter().take(ADDED).map(|(_, skill)| Target::of(skill, ontology)).collect();
        if targets.is_empty() {
            self.say(note!("nothing-distinctive", person = key));
            return Ok(());
        }
        let added: Vec<Target> = targets
            .into_iter()
            .filter(|target| self.insert(Criterion::new(target.clone(), USUAL_WEIGHT)).is_some())
            .collect();
        self.change(note!("more-like", person = key, skills = added), |_| {});
        Ok(())
    }

    pub(super) fn why_not(&mut self, key: PersonKey) -> Result<()> {
        let (query, ranker) = (self.query_in_effect()?, self.ranker.clone());
        let Some(position) = ranker.roster.keys().position(|other| other == key) else {
            self.say(note!("why-not-unread", person = key));
            return Ok(());
        };
        let mut reasons = Vec::new();
        for filter in query.all_filters() {
            match ranker.verdicts(&filter, self.input.today)?.bytes[position] {
                YES => {}
                UNKNOWN if query.includes_unknown => {}
                UNKNOWN => reasons.push(note!("why-not-unknown", person = key, filter = &filter)),
                _ => reasons.push(note!("why-not-filter", person = key, filter = &filter)),
            }
        }
        if query.hidden.contains(&key) {
            reasons.push(note!(
                if self.search().query.hidden.contains(&key) { "why-not-hidden" } else { "why-not-unavailable" },
                person = key
            ));
        }
        if reasons.is_empty() {
            let ranking = ranker.rank(&query, usize::MAX, self.input.today)?;
            reasons.push(match ranking.people.iter().position(|ranked| ranked.position == position) {
                Some(index) => note!("why-not-rank", person = key, rank = index + 1, count = ranking.passing),
                None => note!("why-not-zero", person = key),
            });
        }
        reasons.into_iter().for_each(|reason| self.say(reason));
        self.later_parts.push(Part::Why { number: None, person: key });
        Ok(())
    }
}
