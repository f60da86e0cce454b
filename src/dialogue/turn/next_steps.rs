//! The two or three next steps that end a reply, computed from the people shown.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Turn;
use crate::dialogue::action::{Action, Term, Who};
use crate::ontology::SkillId;
use crate::ranking::{FULL_WEIGHT, MOST_CRITERIA, Query, Ranking, Target};

impl Turn<'_> {
    /// `ranking` holds the page, and the people after it.
    pub(super) fn steps_for(&self, query: &Query, ranking: &Ranking, page_size: usize) -> Result<Vec<Action>> {
        let search = self.search();
        let first =
            Who { number: Some(search.page_start + 1), people: vec![search.listed[search.page_start as usize]] };
        let mut steps = vec![Action::Explain(first)];
        steps.extend((ranking.unknown > 0 && !query.includes_unknown).then_some(Action::IncludeUnknown));
        match self.reweighting(query, ranking, page_size)? {
            Some(step) => steps.push(step),
            None => steps.extend(self.splitting_skill(query, ranking)?.map(|target| Action::Add(Term::Known(target)))),
        }
        steps.push(if ranking.people.len() > page_size { Action::More } else { Action::Status });
        steps.truncate(3);
        Ok(steps)
    }

    /// More weight on a skill that all those shown lack and others have, or less on one that everyone near the top has.
    fn reweighting(&self, query: &Query, ranking: &Ranking, page_size: usize) -> Result<Option<Action>> {
        let columns = self.ranker.columns(query)?;
        let (shown, after) = ranking.people.split_at(page_size.min(ranking.people.len()));
        let mut lower = None;
        for (criterion, column) in query
            .criteria
            .iter()
            .zip(&columns)
            .filter(|(criterion, _)| matches!(criterion.target, Target::Skill { .. } | Target::Phrase(_)))
        {
            let has_it = |ranked: &crate::ranking::Ranked| self.ranker.is_met(column.bytes[ranked.position]);
            let term = Term::Known(criterion.target.clone());
            if !shown.iter().any(has_it) && after.iter().any(has_it) && criterion.weight < FULL_WEIGHT {
                return Ok(Some(Action::Raise(term)));
            }
            if ranking.people.iter().all(has_it)
                && !after.is_empty()
                && !criterion.required
                && criterion.weight > 25
                && query.criteria.len() > 3
            {
                lower = lower.or(Some(Action::Lower(term)));
            }
        }
        Ok(lower)
    }

    /// The skill that comes nearest to halving the people in and just after the list.
    fn splitting_skill(&self, query: &Query, ranking: &Ranking) -> Result<Option<Target>> {
        let vocabulary = &self.ranker.vocabulary;
        let ontology = &vocabulary.ontology;
        let wanted = query.skills(vocabulary);
        let mut holders: FxHashMap<SkillId, usize> = FxHashMap::default();
        for ranked in ranking.people.iter().filter(|_| query.criteria.len() < MOST_CRITERIA) {
            // Those far down a small pool's list are in other trades.
            if ranked.score >= ranking.people[0].score / 2.0 {
                self.ranker
                    .roster
                    .skills_at(ranked.position)?
                    .into_iter()
                    .for_each(|(skill, _)| *holders.entry(skill).or_default() += 1);
            }
        }
        let candidates =
            holders.into_iter().filter(|&(skill, count)| count > 1 && ontology.is_worth_adding(skill, &wanted));
        Ok(candidates
            .min_by_key(|&(skill, count)| ((2 * count).abs_diff(ranking.people.len()), skill))
            .map(|(skill, _)| Target::of(skill, ontology)))
    }

    /// After a reply without a list.
    pub(super) fn steps_after(&self, actions: &[Action]) -> Vec<Action> {
        match actions.last().filter(|_| self.has_step || !self.later_parts.is_empty()) {
            Some(Action::Explain(who)) => {
                vec![Action::Shortlist(who.clone()), Action::Similar(who.clone()), Action::Hide(who.clone())]
            }
            Some(Action::Shortlist(_) | Action::ShortlistTop { .. }) => vec![Action::ShowShortlist, Action::More],
            Some(Action::ShowShortlist) => {
                vec![Action::Summary, Action::Export { as_csv: false, only_shortlist: true }]
            }
            _ => Vec::new(),
        }
    }
}
