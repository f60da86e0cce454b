//! Turns one request, whose intent is known, into actions.

use anyhow::Result;

use super::intent::Intent;
use super::slots::{Request, YEARS};
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Missing, Term, Typed, Who};
use crate::ranking::{Aggregate, Selection};
use crate::text::one_line;

/// What "recently" means when no period is given.
const RECENT_MONTHS: u16 = 24;
const NOTE_WORDS: &str = "note notes noter comment remark commentaire remarque annotate jot down add a an as on to for that une en sur pour que le la : — , - one";
const MARK_WORDS: &str = "mark marked set flag tag log record status statut stage update move to as is be s one comme en a au est le la = : → — - , pls please stp again now";
const NAME_WORDS: &str = "name call label save title rename bookmark this it the search as one nomme appelle enregistre renomme cette recherche ca sous comme nom : = pls please stp";

impl Request<'_> {
    pub fn actions(&self) -> Result<Vec<Action>> {
        let for_skills = |action: fn(Term) -> Action| {
            anyhow::Ok(or_ask(self.skills()?.into_iter().map(action).collect(), Missing::Skill))
        };
        let for_people = |action: fn(Who) -> Action| {
            anyhow::Ok(or_ask(self.people()?.into_iter().map(|(_, who)| action(who)).collect(), Missing::Person))
        };
        let for_pair = |action: fn(Term, Term) -> Vec<Action>| {
            let mut terms = self.all_skills(2)?.into_iter();
            anyhow::Ok(or_ask(
                terms.next().zip(terms.next()).map_or(Vec::new(), |(one, other)| action(one, other)),
                Missing::Skill,
            ))
        };
        let for_amount = |action: &dyn Fn(u32) -> Action| {
            or_ask(self.amount().map(|(_, value)| action(value as u32)).into_iter().collect(), Missing::Value)
        };
        Ok(match self.intent {
            Intent::None => Vec::new(),
            Intent::Search => self.search()?,
            Intent::Raise => for_skills(Action::Raise)?,
            Intent::Lower => for_skills(Action::Lower)?,
            Intent::Add => for_skills(Action::Add)?,
            Intent::Drop => for_skills(Action::Drop)?,
            Intent::Require => for_skills(Action::Require)?,
            Intent::Optional => for_skills(Action::Optional)?,
            Intent::Exclude => for_skills(Action::Exclude)?,
            Intent::Replace | Intent::Instead => self.replacement()?,
            Intent::Weight => self.weights()?,
            Intent::AnyOf => or_ask(
                Some(self.all_skills(2)?).filter(|terms| terms.len() > 1).map(Action::AnyOf).into_iter().collect(),
                Missing::Skill,
            ),
            Intent::Relate => for_pair(|one, other| vec![Action::Relate(one, other)])?,
            Intent::TeachApart => for_pair(|one, other| vec![Action::TeachApart(one, other)])?,
            Intent::TeachKind => self.kinds(),
            Intent::Years => self.years(),
            Intent::Recent => {
                let months = self
                    .amount_of(YEARS)
                    .map(|years| years * 12.0)
                    .or(self.amount_of("months mois"))
                    .or(self.has(YEARS).then_some(12.0));
                or_ask(
                    self.skills()?
                        .into_iter()
                        .map(|term| Action::Recent(term, months.map_or(RECENT_MONTHS, |months| months as u16)))
                        .collect(),
                    Missing::Skill,
                )
            }
            Intent::Location => self.location(),
            Intent::Field => or_ask(self.conditions(), Missing::Value),
            Intent::NotFrom => self.employers(),
            Intent::Lift => vec![self.lift()],
            Intent::Show => {
                self.last_amount().map_or_else(|| for_amount(&Action::Show), |count| vec![Action::Show(count)])
            }
            Intent::ShortlistTop => for_amount(&|count| Action::ShortlistTop { count, each: self.quota() }),
            Intent::Explain => for_people(Action::Explain)?,
            Intent::WhyNot => for_people(Action::WhyNot)?,
            Intent::Similar => for_people(Action::Similar)?,
            Intent::Hide => for_people(Action::Hide)?,
            Intent::Shortlist => match &self.people()?[..] {
                [(_, old), (_, new)] if self.has("replace swap remplace") => {
                    vec![Action::Unshortlist(old.clone()), Action::Shortlist(new.clone())]
                }
                _ => for_people(Action::Shortlist)?,
            },
            Intent::Unshortlist => for_people(Action::Unshortlist)?,
            Intent::Contact => for_people(Action::Contact)?,
            Intent::Erase => for_people(|who| Action::Erase { who, is_confirmed: false })?,
            Intent::Compare => {
                let people: Vec<Who> = self.people()?.into_iter().map(|(_, who)| who).collect();
                or_ask((people.len() > 1).then_some(Action::Compare(people)).into_iter().collect(), Missing::Person)
            }
            Intent::Note => self.about_people(NOTE_WORDS, Action::Note)?,
            Intent::Mark => self.marks()?,
            Intent::Name => or_ask(
                self.trimmed(self.after_last("as sous :"), NAME_WORDS).map(Action::Name).into_iter().collect(),
                Missing::Value,
            ),
            Intent::Unteach => {
                let about = self
                    .tokens
                    .iter()
                    .find(|token| token.skill().is_some() || token.class == Class::Unknown)
                    .map(|token| self.text(token.span.clone()).to_owned());
                let number = self
                    .tokens
                    .iter()
                    .filter(|token| !token.is("one un une"))
                    .find_map(Token::number)
                    .map(|number| number.value as u32)
                    .filter(|&number| number > 0);
                vec![Action::Unteach { number, about }]
            }
            Intent::Insights => vec![Action::Insights(self.all_skills(0)?)],
            Intent::Export => vec![Action::Export {
                as_csv: self.text(self.span()).to_lowercase().contains("csv"),
                only_shortlist: self.has("shortlist shortlisted selection preselection saved picks"),
            }],
            Intent::Reopen => vec![Action::Reopen(self.span())],
            Intent::Outcome => vec![Action::Outcome(self.span())],
            Intent::OnlyFile => vec![Action::OnlyFile],
            Intent::IncludeUnknown => vec![Action::IncludeUnknown],
            Intent::Average => vec![Action::Aggregate(Aggregate::Average)],
            Intent::Min => vec![Action::Aggregate(Aggregate::Min)],
            Intent::Max => vec![Action::Aggregate(Aggregate::Max)],
            Intent::Top => vec![Action::Selection(Selection::Top)],
            Intent::Sampled => {
                let selection = if self.has("exponential exponentially exponentiel exponentielle") {
                    Selection::Exponential
                } else {
                    Selection::Sampled
                };
                let seed = self.tokens.windows(2).find_map(|pair| {
                    pair[1].number().filter(|_| pair[0].is("draw tirage seed") && !pair[1].is("one un"))
                });
                vec![
                    seed.filter(|_| self.has("repeat again same refais refaire seed"))
                        .map_or(Action::Selection(selection), |seed| Action::Draw(selection, seed.value as u32)),
                ]
            }
            Intent::More => vec![Action::More],
            Intent::ShowShortlist => vec![Action::ShowShortlist],
            Intent::Summary => vec![Action::Summary],
            Intent::Blind | Intent::Unblind => vec![Action::Blind(self.intent == Intent::Blind)],
            Intent::Watch | Intent::Unwatch => vec![Action::Watch(self.intent == Intent::Watch)],
            Intent::Undo => vec![Action::Undo],
            Intent::Restart => vec![Action::Restart],
            Intent::Status => vec![Action::Status],
            Intent::Help => vec![Action::Help],
            Intent::Searches => vec![Action::Searches],
            Intent::Lessons => vec![Action::Lessons],
            Intent::Screen => vec![Action::Screen],
            Intent::UseScreening => vec![Action::UseScreening],
            Intent::Refuse => vec![Action::Refuse],
            // Without a question, yes and no are said to a colleague.
            Intent::Yes | Intent::No if self.context().choices == 0 => Vec::new(),
            Intent::Yes => vec![Action::Answer(Some(0))],
            Intent::No => vec![Action::Answer(None)],
        })
    }

    /// Whichever is a criterion now is the old one, however the sentence is turned.
    fn replacement(&self) -> Result<Vec<Action>> {
        let mut terms = self.all_skills(2)?;
        if self.intent == Intent::Instead {
            terms.reverse();
        }
        let (mut old, mut new): (Vec<Term>, Vec<Term>) =
            terms.iter().cloned().partition(|term| matches!(term, Term::Known(target) if self.is_in_force(target)));
        if old.is_empty() || new.is_empty() {
            (old, new) = (terms.iter().take(1).cloned().collect(), terms.into_iter().skip(1).take(1).collect());
        }
        let actions =
            old.into_iter().filter(|_| !new.is_empty()).map(Action::Drop).chain(new.iter().cloned().map(Action::Add));
        Ok(or_ask(actions.collect(), Missing::Skill))
    }

    fn weights(&self) -> Result<Vec<Action>> {
        let amounts: Vec<(usize, f32)> = self
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| !token.is("one un une"))
            .filter_map(|(at, token)| Some((at, token.number()?.value)))
            .collect();
        let is_percent = self.has("% percent pct cent pourcent");
        let value = match amounts[..] {
            [] if self.has("full max maximum fond one") => 1.0,
            [] if self.has("quarter quart") => 0.25,
            [] => return Ok(or_ask(Vec::new(), Missing::Value)),
            [(at, part), (_, whole)] if whole > 0.0 && self.tokens[at + 1].is("/ out sur") => part / whole,
            // "From 50 down to 30" ends on the new weight.
            [.., (_, value)] if is_percent || value > 10.0 => value / 100.0,
            [.., (_, value)] if value > 1.0 => value / 10.0,
            [.., (_, value)] => value,
        };
        let is_added = |term: &Term| {
            self.has("add include ajoute rajoute") && !matches!(term, Term::Known(target) if self.is_in_force(target))
        };
        let actions = |term: Term| {
            is_added(&term).then(|| Action::Add(term.clone())).into_iter().chain([Action::Weight(term, value)])
        };
        Ok(or_ask(self.skills()?.into_iter().flat_map(actions).collect(), Missing::Skill))
    }

    pub fn employers(&self) -> Vec<Action> {
        let is_name = |token: &Token| {
            token.class == Class::Unknown
                || token.skill().is_some()
                || (token.is_capitalised && token.span.start > self.span().start)
        };
        let runs = self.tokens.split(|token| !is_name(token)).filter(|run| !run.is_empty());
        let names: Vec<String> =
            runs.map(|run| one_line(self.text(run[0].span.start..run[run.len() - 1].span.end), 60)).collect();
        let mut actions: Vec<Action> =
            self.has("sent submitted envoye envoyes presentes").then_some(Action::NotSentBefore).into_iter().collect();
        actions.push(if names.is_empty() {
            Action::Clarify { choices: Vec::new(), missing: Some(Missing::Employer) }
        } else {
            Action::NotFrom(names)
        });
        if actions.len() > 1 && !self.has("from worked work chez ex") {
            actions.truncate(1);
        }
        actions
    }

    /// The "20 per office" of "shortlist the top 60, 20 per office".
    fn quota(&self) -> Option<(u32, String)> {
        let at = self.tokens.iter().position(|token| token.is("per each par chaque"))?;
        let column = self
            .column_in(&self.tokens[at + 1..])
            .map_or_else(|| Some(self.tokens.get(at + 1)?.text.clone()), |(column, _)| Some(column))?;
        Some((self.tokens[..at].iter().rev().find_map(Token::number)?.value as u32, column))
    }

    /// "Mark 1 as contacted, 3 as interviewed" gives each their own.
    fn marks(&self) -> Result<Vec<Action>> {
        let places: Vec<usize> = (0..self.tokens.len()).filter(|&at| self.tokens[at].is("as comme")).collect();
        let pause = places.get(..2).and_then(|two| (two[0]..two[1]).find(|&at| self.tokens[at].is(", ; and et")));
        match pause {
            Some(at) if !self.part(at..places[1]).people()?.is_empty() => {
                Ok([self.part(0..at).marks()?, self.part(at + 1..self.tokens.len()).marks()?].concat())
            }
            _ => self.about_people(MARK_WORDS, Action::Mark),
        }
    }

    /// A note or status is what is left once the person and the words of the request are taken away.
    fn about_people(&self, request_words: &str, action: fn(Who, Typed) -> Action) -> Result<Vec<Action>> {
        let mut people = self.people()?;
        let Some(&(first, _)) = people.first() else { return Ok(or_ask(Vec::new(), Missing::Person)) };
        people.retain(|&(at, _)| {
            self.tokens[first..at].iter().all(|token| {
                token.number().is_some() || token.is("# , and et le") || matches!(token.class, Class::Person(_))
            })
        });
        let last = people[people.len() - 1].0;
        let after = &self.tokens[last + 1..];
        let after = after.iter().take(6).position(|token| token.is(":")).map_or(after, |colon| &after[colon + 1..]);
        let after = if self.intent == Intent::Mark {
            after
                .split(|token| token.is_pause())
                .find(|clause| self.trimmed(clause, request_words).is_some())
                .unwrap_or_default()
        } else {
            after
        };
        // All of "as to be hired" is the status.
        let is_verbatim = self.intent == Intent::Mark && after.first().is_some_and(|word| word.is("as comme"));
        let text = self
            .trimmed(after, if is_verbatim { "as comme" } else { request_words })
            .or_else(|| self.trimmed(self.tokens[..first].split(|token| token.is("— :")).next()?, request_words));
        Ok(or_ask(people.into_iter().filter_map(|(_, who)| Some(action(who, text.clone()?))).collect(), Missing::Value))
    }

    fn after_last(&self, markers: &str) -> &[Token] {
        self.tokens.iter().rposition(|token| token.is(markers)).map_or(self.tokens, |marker| &self.tokens[marker + 1..])
    }

    fn trimmed(&self, tokens: &[Token], request_words: &str) -> Option<Typed> {
        // "One" ends "the last one", and also starts "one month's notice".
        let is_request_word = |at: usize| {
            tokens[at].is(request_words)
                && !(tokens[at].is("one a") && self.text(0..tokens[at].span.start).trim_end().ends_with(':'))
        };
        let first = (0..tokens.len()).find(|&at| !is_request_word(at) && tokens[at].class != Class::Sign)?;
        let last = tokens
            .iter()
            .rposition(|token| (token.class != Class::Sign || token.is("% € )")) && !token.is("pls please stp svp"))?;
        (first <= last).then(|| tokens[first].span.start..tokens[last].span.end)
    }
}

pub(super) fn or_ask(actions: Vec<Action>, missing: Missing) -> Vec<Action> {
    if actions.is_empty() { vec![Action::Clarify { choices: Vec::new(), missing: Some(missing) }] } else { actions }
}
