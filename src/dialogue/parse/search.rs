//! A typed request for people: "find a payroll manager, Sage, Leeds, 3+ years".

use anyhow::Result;

use super::slots::{Request, YEARS};
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Term};
use crate::ranking::{Criterion, Filter, MOST_CRITERIA, Query, Target, USUAL_WEIGHT};
use crate::text::{Town, is_protected, one_line, words};

const MUST: &str = "must mandatory required essential obligatoire indispensable imperatif exige";
const WELCOME: &str = "bonus ideally optional desirable preferably preferred idealement atout optionnel";
const GENERIC_TITLES: &str = "dev devs developer developers engineer engineers developpeur developpeurs";

impl Request<'_> {
    pub fn search(&self) -> Result<Vec<Action>> {
        let (mut query, mut unknown) = (Query::default(), Vec::new());
        // What stands before a colon only announces the search, unless it names something.
        let colon = self
            .tokens
            .iter()
            .position(|token| token.is(":"))
            .filter(|&colon| self.tokens[..colon].iter().all(|token| token.skill().is_none() && !token.is("in a")));
        let mut start = colon.map_or(0, |colon| colon + 1);
        for tokens in self.tokens[start..].split_inclusive(|token| token.is_pause() || token.is(":")) {
            let seen = &self.seen[start..start + tokens.len()];
            let is_opening = start == 0;
            start += tokens.len();
            Request { tokens, seen, ..*self }.read_item(is_opening, &mut query, &mut unknown)?;
        }
        let has_trait = self.tokens.iter().any(|token| {
            token.skill().is_none()
                && !token.is("he she her his him il elle")
                && words(self.text(token.span.clone())).iter().any(is_protected)
        });
        unknown.extend(query.criteria.iter().skip(MOST_CRITERIA).map(|_| 0..0).take(1));
        query.criteria.truncate(MOST_CRITERIA);
        Ok([Action::Search { query, unknown }].into_iter().chain(has_trait.then_some(Action::Refuse)).collect())
    }

    /// Reads what stands between two commas.
    fn read_item(&self, is_opening: bool, query: &mut Query, unknown: &mut Vec<std::ops::Range<usize>>) -> Result<()> {
        let content =
            &self.tokens[..self.tokens.iter().rposition(|token| token.class != Class::Sign).map_or(0, |last| last + 1)];
        let content = &content[content
            .iter()
            .take_while(|token| token.class == Class::Sign || token.is("find cherche trouve search for me and et"))
            .count()..];
        let (Some(first), Some(last)) = (content.first(), content.last()) else { return Ok(()) };
        let whole = first.span.start..last.span.end;
        let vocabulary = self.parser.scope.vocabulary;
        if let Some(skill) =
            vocabulary.named(self.text(whole.clone())).filter(|&skill| !vocabulary.ontology.is_role(skill))
        {
            add(query, Criterion::new(Target::of(skill, &vocabulary.ontology), USUAL_WEIGHT));
            return Ok(());
        }
        let is_introduced = |at: usize| {
            self.tokens[..at].last().is_some_and(|token| token.is("in near around of a sur vers dans d de"))
                || self.tokens.get(at + 1).is_some_and(|token| token.is("based area"))
        };
        let is_place = |run: &std::ops::Range<usize>| {
            let is_free = self.tokens[run.clone()].iter().all(|token| token.skill().is_none());
            is_free
                && Town::exists(self.text(self.span_of(run)))
                && (is_introduced(run.start)
                    || self.span_of(run) == whole
                    || self.tokens[run.start].is_capitalised && run.start > 0)
        };
        let may_name_a_place = content.iter().any(|token| {
            token.class == Class::Unknown
                || (token.class == Class::Word && token.is_capitalised && token.span.start > 0)
        }) || self.has("in a near sur")
            || content.len() == 1 && first.skill().is_none();
        let place = may_name_a_place.then(|| self.place()).flatten().filter(is_place);
        if let Some(run) = &place {
            query.filters.push(Filter::Place {
                name: one_line(self.text(self.span_of(run)), 60),
                kilometres: self.kilometres(),
            });
        }
        let mut targets: Vec<(usize, Target)> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let is_beside_a_skill =
                |other: Option<&Token>| other.is_some_and(|other| other.skill().is_some() || other.is(GENERIC_TITLES));
            let is_listed = content.len() <= 2
                || self.tokens[..at].last().is_some_and(|before| before.is("and et with avec or ou /"))
                || is_beside_a_skill(self.tokens.get(at + 1));
            let possible = token.possible_skill.as_ref().filter(|target| {
                is_listed && at > 0 && !matches!(target, Target::Role(_)) && !token.is("search recherche")
            });
            targets.extend(token.skill().or(possible).map(|target| (at, target.clone())));
        }
        for run in self.free_runs().into_iter().chain(
            (!is_opening && targets.is_empty() && first.class == Class::Word && content.len() <= 3)
                .then_some(0..content.len()),
        ) {
            let tokens = &self.tokens[run.clone()];
            let is_taken = place.iter().any(|place| place.start < run.end && run.start < place.end)
                || targets.iter().any(|(at, _)| run.contains(at));
            let is_item = self.span_of(&run) == whole && tokens.iter().all(|token| token.number().is_none());
            if is_taken
                || !(is_item || tokens.iter().any(|token| token.class == Class::Unknown))
                || words(self.text(self.span_of(&run))).iter().any(is_protected)
            {
                continue;
            }
            match self.parser.term(self.span_of(&run))? {
                Term::Known(target) => targets.push((run.start, target)),
                Term::Unknown(typed) => unknown.push(typed),
            }
        }
        targets.sort_by_key(|&(at, _)| at);
        if let Some(years) = self.amount_of(YEARS) {
            let unit = self.tokens.iter().position(|token| token.is(YEARS)).unwrap_or(0);
            let skill = targets
                .iter()
                .find(|(at, target)| (unit..=unit + 2).contains(at) && !matches!(target, Target::Role(_)))
                .map(|(_, target)| target.clone());
            query.filters.push(Filter::Years { months: (years * 12.0) as u16, skill });
        }
        let is_welcome =
            self.has(WELCOME) || self.tokens.windows(2).any(|pair| pair[0].is("a un nice") && pair[1].is("plus to"));
        let (mut previous, mut is_excluded) = (None::<usize>, false);
        for (at, target) in targets {
            let between = &self.tokens[previous.map_or(0, |previous| previous + 1)..at];
            is_excluded = between.iter().rev().take(2).any(|token| token.is("no not without pas sans nor ni"))
                || (is_excluded && matches!(between, [link] if link.is("or ou /")));
            if is_excluded {
                query.filters.push(Filter::Without(target));
            } else if let Some(last) = query
                .criteria
                .last_mut()
                .filter(|_| previous.is_some() && matches!(between, [link] if link.is("or ou")))
            {
                last.target = Target::AnyOf([last.target.alternatives(), &[target]].concat());
            } else {
                let required = self.has(MUST) && !matches!(target, Target::Role(_));
                add(
                    query,
                    Criterion {
                        required,
                        ..Criterion::new(target, if is_welcome { USUAL_WEIGHT / 2 } else { USUAL_WEIGHT })
                    },
                );
            }
            previous = Some(at);
        }
        Ok(())
    }
}

fn add(query: &mut Query, criterion: Criterion) {
    if query.position(&criterion.target).is_none() {
        query.criteria.push(criterion);
    }
}
