//! Picks out of one request the skills and numbers that it is about.

use std::ops::Range;

use anyhow::Result;

use super::features::{Piece, Seen};
use super::intent::Intent;
use super::model::Model;
use super::numbers::Form;
use super::people::exception_in;
use super::tokens::{Class, Token, has};
use super::{Context, Parser};
use crate::dialogue::action::{Term, Typed};
use crate::ranking::Target;
use crate::text::{is_function_word, words};

const LIST_WORDS: &str = ", and or nor et ou ni / + & le la les l du de d des the both plus aussi also soit either";
pub(super) const YEARS: &str = "years year yrs yr y yoe ans an annees annee";

/// One request within a message.
pub(super) struct Request<'a> {
    pub parser: &'a Parser<'a>,
    pub intent: Intent,
    pub tokens: &'a [Token],
    pub seen: &'a [Seen],
}

impl Request<'_> {
    pub fn context(&self) -> &Context<'_> {
        self.parser.context
    }

    pub fn part(&self, span: Range<usize>) -> Self {
        Self { tokens: &self.tokens[span.clone()], seen: &self.seen[span], ..*self }
    }

    pub fn has(&self, list: &str) -> bool {
        has(self.tokens, list)
    }

    pub fn span(&self) -> Typed {
        self.tokens[0].span.start..self.tokens[self.tokens.len() - 1].span.end
    }

    pub fn text(&self, span: Typed) -> &str {
        &self.parser.text[span]
    }

    pub fn is_in_force(&self, target: &Target) -> bool {
        self.parser.scope.in_force.iter().any(|known| known.is_same(target))
    }

    /// Every skill named, in order. Job titles count only if nothing else does, as in "no PHP developers".
    pub fn all_skills(&self, at_least: usize) -> Result<Vec<Term>> {
        let mut found: Vec<(usize, Term)> =
            self.skill_positions().into_iter().map(|(at, target)| (at, Term::Known(target))).collect();
        if found.len() < at_least {
            found.extend(self.doubtful_terms()?.into_iter().take(at_least - found.len()));
            found.sort_by_key(|&(at, _)| at);
        }
        let mut terms: Vec<Term> = Vec::new();
        found.into_iter().for_each(|(_, term)| terms.extend((!terms.contains(&term)).then_some(term)));
        Ok(terms)
    }

    fn skill_positions(&self) -> Vec<(usize, Target)> {
        let all: Vec<(usize, Target)> =
            self.tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.skill()?.clone()))).collect();
        let is_title = |target: &Target| matches!(target, Target::Role(_));
        if all.iter().all(|(_, target)| is_title(target)) {
            all
        } else {
            all.into_iter().filter(|(_, target)| !is_title(target) || self.is_in_force(target)).collect()
        }
    }

    /// The list of skills that the request is about, without those that only its reason mentions.
    pub fn skills(&self) -> Result<Vec<Term>> {
        let is_about_all =
            |&at: &usize| self.tokens[..at].iter().any(|token| token.is("all everything others tout tous"));
        let Some(except) = exception_in(self.tokens)
            .filter(is_about_all)
            .filter(|_| matches!(self.intent, Intent::Drop | Intent::Lower | Intent::Raise | Intent::Optional))
        else {
            return self.named_skills();
        };
        let kept = self.part(except..self.tokens.len()).named_skills()?;
        // What is to be kept must be known, or it would go with the rest.
        if kept.is_empty() || kept.iter().any(|term| matches!(term, Term::Unknown(_))) {
            return Ok(kept.into_iter().filter(|term| matches!(term, Term::Unknown(_))).collect());
        }
        let criteria = self.context().query.into_iter().flat_map(|query| &query.criteria);
        let all = criteria.flat_map(|criterion| criterion.target.alternatives()).cloned().map(Term::Known);
        Ok(all.filter(|term| !kept.contains(term)).collect())
    }

    fn named_skills(&self) -> Result<Vec<Term>> {
        let mut lists: Vec<Vec<(usize, Term)>> = Vec::new();
        for (at, target) in self.skill_positions() {
            match lists.last_mut().filter(|list| self.are_listed_together(list[list.len() - 1].0, at)) {
                Some(list) => list.push((at, Term::Known(target))),
                None => lists.push(vec![(at, Term::Known(target))]),
            }
        }
        let wants_known = matches!(self.intent, Intent::Raise | Intent::Lower | Intent::Drop | Intent::Weight);
        let fit = |list: &Vec<(usize, Term)>| {
            let is_known = list.iter().any(|(_, term)| matches!(term, Term::Known(target) if self.is_in_force(target)));
            let suits = if wants_known { is_known } else { !is_known || self.intent != Intent::Add };
            self.support_around(list[0].0) + if suits { 6.0 } else { 0.0 } - 0.05 * list[0].0 as f32
        };
        let Some(mut best) = lists.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b))) else {
            let doubtful = self.doubtful_terms()?;
            let first = doubtful.first().map(|&(at, _)| at);
            let is_with_first = |&(at, _): &(usize, Term)| {
                first.is_some_and(|first| first == at || self.are_listed_together(first.min(at), first.max(at)))
            };
            return Ok(doubtful.into_iter().filter(is_with_first).map(|(_, term)| term).collect());
        };
        // In "add Docker and Qwik", the unknown name must not be lost in silence.
        let (first, last) = (best[0].0, best[best.len() - 1].0);
        let is_item = |at: usize| {
            self.tokens[at + 1..]
                .iter()
                .find(|token| token.class != Class::Unknown)
                .is_none_or(|next| next.is_pause() || next.is("and et or ou too please pls stp"))
        };
        let is_joined = |from: usize, to: usize| {
            self.are_listed_together(from, to)
                && self.tokens[from..to]
                    .iter()
                    .any(|token| token.is("and et or ou /") || (token.is(",") && self.tokens[to].is_capitalised))
        };
        if self.tokens.iter().any(|token| token.class == Class::Unknown || token.possible_skill.is_some()) {
            best.extend(self.doubtful_terms()?.into_iter().filter(|&(at, _)| {
                self.is_listed_alone(&self.tokens[at]) && (first..last).contains(&at)
                    || is_item(at) && ((at > last && is_joined(last, at)) || (at < first && is_joined(at, first)))
            }));
        }
        best.sort_by_key(|&(at, _)| at);
        best.dedup_by(|a, b| a.1 == b.1);
        Ok(best.into_iter().map(|(_, term)| term).collect())
    }

    /// A word such as "go" is a skill where it is a whole item of a list.
    fn is_listed_alone(&self, token: &Token) -> bool {
        let at = self.tokens.partition_point(|other| other.span.start < token.span.start);
        let separates = |other: Option<&Token>| other.is_some_and(|other| other.is(", and et or ou"));
        token.possible_skill.is_some() && separates(self.tokens[..at].last()) && separates(self.tokens.get(at + 1))
    }

    fn are_listed_together(&self, one: usize, other: usize) -> bool {
        self.tokens[one + 1..other].iter().all(|token| {
            token.is(LIST_WORDS) || token.is("on sur no pas") || token.skill().is_some() || self.is_listed_alone(token)
        })
    }

    /// How strongly the clause around a token speaks for the request's intent.
    fn support_around(&self, at: usize) -> f32 {
        let start = self.tokens[..at].iter().rposition(Token::is_pause).map_or(0, |pause| pause + 1);
        let end = self.tokens[at..].iter().position(Token::is_pause).map_or(self.tokens.len(), |pause| at + pause);
        let scores = Model::built_in().scores(&Piece::of(&self.seen[start..end], 0..end - start));
        scores[self.intent as usize] - super::model::log_sum(&scores)
    }

    /// Runs of words that requests are not made of.
    pub fn free_runs(&self) -> Vec<Range<usize>> {
        let lexis = &Model::built_in().lexis;
        let is_free = |token: &Token| match token.class {
            Class::Unknown => true,
            Class::Word => {
                !lexis.is_common(&token.text)
                    && !words(&token.text).iter().any(is_function_word)
                    && token.span.start > self.tokens[0].span.start
            }
            _ => false,
        };
        let mut runs: Vec<Range<usize>> = Vec::new();
        for at in (0..self.tokens.len()).filter(|&at| is_free(&self.tokens[at])) {
            match runs
                .last_mut()
                .filter(|run| run.end == at || (run.end + 1 == at && self.tokens[run.end].is("of de d a the")))
            {
                Some(run) => run.end = at + 1,
                None => runs.push(at..at + 1),
            }
        }
        runs
    }

    pub fn span_of(&self, run: &Range<usize>) -> Typed {
        self.tokens[run.start].span.start..self.tokens[run.end - 1].span.end
    }

    /// Words that may be a skill although nothing marks them as one, likeliest first.
    fn doubtful_terms(&self) -> Result<Vec<(usize, Term)>> {
        let mut terms: Vec<(u8, usize, Term)> = Vec::new();
        for run in self.free_runs() {
            let has_unknown = self.tokens[run.clone()].iter().any(|token| token.class == Class::Unknown);
            let term = self.parser.term(self.span_of(&run))?;
            let is_skill = matches!(term, Term::Known(Target::Skill { .. }));
            terms.push((
                if is_skill {
                    0
                } else if has_unknown {
                    2
                } else {
                    3
                },
                run.start,
                term,
            ));
        }
        for (at, token) in self.tokens.iter().enumerate().rev() {
            terms.extend(
                token
                    .possible_skill
                    .clone()
                    .filter(|_| terms.iter().all(|term| term.1 != at))
                    .map(|target| (u8::from(!self.is_in_force(&target)), at, Term::Known(target))),
            );
        }
        terms.sort_by_key(|&(doubt, ..)| doubt);
        Ok(terms.into_iter().map(|(_, at, term)| (at, term)).collect())
    }

    /// The first number that is not just an article.
    pub fn amount(&self) -> Option<(usize, f32)> {
        let amounts = self.tokens.iter().enumerate().filter_map(|(at, token)| {
            Some((at, token.number().filter(|number| matches!(number.form, Form::Digits | Form::Spelled))?.value))
        });
        amounts.min_by_key(|&(at, _)| self.tokens[at].is("one un une half"))
    }

    /// The ten of "five is too few, show ten", and of "ten instead of five".
    pub fn last_amount(&self) -> Option<u32> {
        self.tokens.windows(2).rev().find_map(|pair| {
            let number = pair[1].number().filter(|number| matches!(number.form, Form::Digits | Form::Spelled))?;
            let is_wanted = !pair[0].is("of than not de que pas") && !self.has("%") && !pair[1].is("one un une half");
            is_wanted.then_some(number.value as u32)
        })
    }

    /// The number just before one of these units, as in "3+ years" and "5 bonnes années".
    pub fn amount_of(&self, units: &str) -> Option<f32> {
        let unit = self.tokens.iter().position(|token| token.is(units))?;
        let before = &self.tokens[unit.saturating_sub(4)..unit];
        let numbers =
            before.iter().filter_map(|token| Some((token, token.number().filter(|number| number.form != Form::Last)?)));
        // "3-5 years" asks for three, and "one with 5 years" for five.
        numbers
            .map(|(token, number)| (token.is("one un une"), number.value))
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|(_, value)| value)
    }
}
