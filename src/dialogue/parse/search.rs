//! A typed request for people: "find a payroll manager, Sage, Leeds, 3+ years".

use anyhow::Result;

use super::Context;
use super::intent::Intent;
use super::polarity::{is_negated, waives};
use super::slots::{Request, YEARS};
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Subject, Term, Typed};
use crate::ontology::{Kind, SkillId};
use crate::ranking::{Area, Criterion, Filter, Query, Target, USUAL_WEIGHT};
use crate::text::{Town, is_protected, words};

const MUST: &str = "must mandatory required essential obligatoire indispensable imperatif exige";
const WELCOME: &str = "bonus ideally optional desirable preferably preferred idealement atout optionnel";
const GENERIC_TITLES: &str = "dev devs developer developers engineer engineers developpeur developpeurs";

#[derive(Default)]
struct Draft {
    query: Query,
    unknown: Vec<Typed>,
    declined: Vec<Action>,
}

impl Request<'_> {
    pub fn search(&self) -> Result<Vec<Action>> {
        let mut draft = Draft::default();
        // What stands before a colon only announces the search, unless it names something.
        let colon = self
            .tokens
            .iter()
            .position(|token| token.is(":"))
            .filter(|&colon| self.tokens[..colon].iter().all(|token| token.skill().is_none() && !token.is("in a")));
        let mut start = colon.map_or(0, |colon| colon + 1);
        for tokens in self.tokens[start..].split_inclusive(|token| token.is_pause() || token.is(":")) {
            let item = Request { intent: Intent::Search, ..self.part(start..start + tokens.len()) };
            item.read_item(start == 0, &mut draft)?;
            start += tokens.len();
        }
        let has_trait = self.tokens.iter().any(|token| {
            let is_a_word_for_one = || words(self.text(token.span.clone())).iter().any(is_protected);
            self.parser.is_a_trait(token)
                || (token.skill().is_none() && !token.is("he she her his him il elle") && is_a_word_for_one())
        });
        let Draft { mut query, unknown, declined } = draft;
        self.prefer_roles(&mut query)?;
        Ok([Action::Search { query, unknown, declined }]
            .into_iter()
            .chain(has_trait.then_some(Action::Refuse))
            .collect())
    }

    /// "Chef" is the tool only beside another skill of its field or, alone, where the pool knows it better than the job.
    fn prefer_roles(&self, query: &mut Query) -> Result<()> {
        let Context { ranker, today, .. } = *self.context();
        let (vocabulary, ontology) = (&ranker.vocabulary, &ranker.vocabulary.ontology);
        let all = query.skills(vocabulary);
        for criterion in &mut query.criteria {
            let Some(skill) = criterion.target.skill(vocabulary) else { continue };
            let name = &ontology[skill].names[0];
            let is_a_job = ontology[skill].kind == Kind::Product
                && name.ambiguous
                && matches!(&words(&name.text)[..], [word] if vocabulary.lexicon.heads_roles(word));
            let is_a_fellow = |&other: &SkillId| other != skill && ontology.share_a_field(skill, other);
            let role = Target::Role(name.text.to_lowercase());
            if is_a_job
                && !all.iter().any(is_a_fellow)
                && (all.len() > 1 || ranker.count_having(&role, today)? > ranker.roster.holders(skill))
            {
                criterion.target = role;
            }
        }
        Ok(())
    }

    /// Reads what stands between two commas.
    fn read_item(&self, is_opening: bool, draft: &mut Draft) -> Result<()> {
        let Draft { query, unknown, declined } = draft;
        let content =
            &self.tokens[..self.tokens.iter().rposition(|token| token.class != Class::Sign).map_or(0, |last| last + 1)];
        let opens = |token: &&Token| token.class == Class::Sign || token.is("find cherche trouve search for me and et");
        let item = content.iter().take_while(opens).count()..content.len();
        let content = &content[item.clone()];
        let (Some(first), Some(last)) = (content.first(), content.last()) else { return Ok(()) };
        let whole = first.span.start..last.span.end;
        let vocabulary = self.parser.scope.vocabulary;
        if let Some(skill) =
            vocabulary.named(self.text(whole.clone())).filter(|&skill| !vocabulary.ontology.is_role(skill))
        {
            add(query, Criterion::new(Target::of(skill, &vocabulary.ontology), USUAL_WEIGHT));
            return Ok(());
        }
        if waives(self.tokens) && content.iter().all(|token| token.skill().is_none()) {
            return Ok(());
        }
        let conditions = self.conditions();
        let employer = self.tokens.windows(2).position(|pair| {
            pair[0].is("from chez") && pair[1].class == Class::Unknown && !Town::exists(&pair[1].text)
        });
        let employers = employer
            .filter(|&at| is_negated(&self.tokens[..at]))
            .map_or(Vec::new(), |at| self.part(at..self.tokens.len()).employers());
        let is_a_condition = !conditions.is_empty() || !employers.is_empty();
        for action in conditions.into_iter().chain(employers) {
            match action {
                Action::Field(Subject::Column(column), test) => query.filters.push(Filter::Field { column, test }),
                Action::NotFrom(names) => query.filters.extend(names.into_iter().map(Filter::NotFrom)),
                other => declined.push(other),
            }
        }
        let is_introduced = |at: usize| {
            self.tokens[..at].last().is_some_and(|token| token.is("in near around of a sur vers dans d de"))
                || self.tokens.get(at + 1).is_some_and(|token| token.is("based area"))
        };
        let is_the_whole_item = |places: Vec<std::ops::Range<usize>>| {
            self.span_of(&(places[0].start..places[places.len() - 1].end)) == whole
        };
        let is_place = |run: &std::ops::Range<usize>| {
            let is_free = self.tokens[run.clone()].iter().all(|token| token.skill().is_none());
            is_free
                && Town::exists(self.text(self.span_of(run)))
                && (is_introduced(run.start)
                    || is_the_whole_item(self.listed_with(run.clone()))
                    || self.tokens[run.start].is_capitalised && run.start > 0)
        };
        let may_name_a_place = content.iter().any(|token| {
            token.class == Class::Unknown
                || (token.class == Class::Word && token.is_capitalised && token.span.start > 0)
        }) || self.has("in a near sur")
            || content.len() == 1 && first.skill().is_none();
        let place = may_name_a_place.then(|| self.place()).flatten().filter(is_place);
        let places = place.map_or(Vec::new(), |place| self.listed_with(place));
        if !places.is_empty() {
            add_area(query, self.area(&places));
        }
        let mut targets: Vec<(usize, Target)> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let is_beside_a_skill =
                |other: Option<&Token>| other.is_some_and(|other| other.skill().is_some() || other.is(GENERIC_TITLES));
            let is_listed = content.len() <= 2
                || self.tokens[..at].last().is_some_and(|before| before.is("and et with avec or ou /"))
                || is_beside_a_skill(self.tokens.get(at + 1));
            let possible = token.possible_skill.as_ref().filter(|target| {
                is_listed
                    && at > 0
                    && !is_a_condition
                    && !matches!(target, Target::Role(_))
                    && !token.is("search recherche")
            });
            let meant = token.skill().filter(|_| !self.parser.is_a_trait(token)).or(possible);
            targets.extend(meant.map(|target| (at, target.clone())));
        }
        for run in self.free_runs().into_iter().chain(
            (!is_opening && targets.is_empty() && first.class == Class::Word && content.len() <= 3).then_some(item),
        ) {
            let tokens = &self.tokens[run.clone()];
            let is_taken = places.iter().any(|place| place.start < run.end && run.start < place.end)
                || targets.iter().any(|(at, _)| run.contains(at));
            let is_item = self.span_of(&run) == whole && tokens.iter().all(|token| token.number().is_none());
            if is_taken
                || (is_a_condition && (targets.is_empty() || employer.is_some_and(|at| at < run.start)))
                || !(is_item || tokens.iter().any(|token| token.class == Class::Unknown))
                || words(self.text(self.span_of(&run))).iter().any(is_protected)
                || self.tokens[..run.start].last().is_some_and(|before| self.parser.is_a_trait(before))
            {
                continue;
            }
            match self.parser.term(self.span_of(&run))? {
                Term::Known(target) => targets.push((run.start, target)),
                Term::Unknown(typed) => unknown.push(typed),
            }
        }
        targets.sort_by_key(|&(at, _)| at);
        let years = self.amount_of(YEARS);
        if years.is_some() && self.caps_years() {
            declined.push(Action::MostYears);
        } else if let Some(years) = years {
            let unit = self.tokens.iter().position(|token| token.is(YEARS)).unwrap_or(0);
            let skill = targets
                .iter()
                .find(|(at, target)| (unit..=unit + 2).contains(at) && !matches!(target, Target::Role(_)))
                .map(|(_, target)| target.clone());
            query.filters.push(Filter::years(years, skill));
        }
        let must = self.tokens.iter().position(|token| token.is(MUST));
        let is_no_must =
            must.is_some_and(|at| self.tokens[at.saturating_sub(2)..at].iter().any(|token| token.is("not t non pas")));
        let is_welcome = is_no_must
            || self.has(WELCOME)
            || self.tokens.windows(2).any(|pair| pair[0].is("a un nice") && pair[1].is("plus to"));
        let (mut previous, mut last_added, mut is_excluded) = (None::<usize>, None::<usize>, false);
        for (at, target) in targets {
            let between = &self.tokens[previous.map_or(0, |previous| previous + 1)..at];
            is_excluded = between.iter().rev().take(2).any(|token| token.is("no not without pas sans nor ni"))
                || (is_excluded && matches!(between, [link] if link.is("or ou /")));
            if is_excluded {
                query.filters.push(Filter::Without(target));
            } else if let Some(last) = last_added.filter(|_| matches!(between, [link] if link.is("or ou"))) {
                let last = &mut query.criteria[last];
                last.target = Target::AnyOf([last.target.alternatives(), &[target]].concat());
            } else {
                let required = must.is_some() && !is_no_must && !matches!(target, Target::Role(_));
                let weight = if is_welcome { USUAL_WEIGHT / 2 } else { USUAL_WEIGHT };
                last_added = Some(add(query, Criterion { required, ..Criterion::new(target, weight) }));
            }
            previous = Some(at);
        }
        Ok(())
    }
}

/// Returns its position.
fn add(query: &mut Query, criterion: Criterion) -> usize {
    query.position(&criterion.target).unwrap_or_else(|| {
        query.criteria.push(criterion);
        query.criteria.len() - 1
    })
}

/// In "Java, Lyon, Paris", nobody has to live in both.
fn add_area(query: &mut Query, area: Area) {
    let earlier = query.filters.iter_mut().find_map(|filter| match filter {
        Filter::Place(earlier) if earlier.is_excluded == area.is_excluded => Some(earlier),
        _ => None,
    });
    match earlier {
        Some(earlier) => earlier.places.extend(area.places),
        None => query.filters.push(Filter::Place(area)),
    }
}
