//! From a message to actions.
//!
//! The message becomes tokens, in which skills, numbers and names are marked. A small trained model cuts it into
//! requests and gives each an intent, with a probability. A grammar then fills in each request's arguments.

mod conditions;
mod corrections;
mod examples;
mod features;
mod intent;
mod lessons;
mod lexis;
mod lift;
mod model;
mod notes;
mod numbers;
mod offers;
mod people;
mod places;
mod plain;
mod polarity;
mod requests;
mod search;
mod slots;
mod tokens;
mod training;
mod years;

use anyhow::Result;

pub use offers::reads_like_an_offer;
pub use training::train;

use self::features::{Lattice, Seen, see};
use self::intent::Intent;
use self::model::{Model, Reading};
use self::slots::Request;
use self::tokens::{Class, Scope, Token};
use super::Desk;
use super::action::{Action, Lift, Term, Typed};
use crate::documents::dates::Today;
use crate::pool::PersonKey;
use crate::ranking::{Filter, Query, Ranker, Target};
use crate::text::{Language, is_protected, one_line, words};

/// Slack's own limit is 40,000 characters.
pub const LONGEST_MESSAGE: usize = 100_000;
/// A longer message is a pasted document or a conversation between colleagues.
const MOST_REQUEST_WORDS: usize = 70;
/// Further on, a "note:" is part of a pasted text.
const MOST_WORDS_BEFORE_A_NOTE: usize = 20;
/// Below this probability a change is asked about rather than made.
const SURE: f32 = 0.5;
/// Below this a guess is not worth a question.
const WORTH_ASKING: f32 = 0.15;
const PRONOUNS: &str = "it that them him her lui elle le la l ca";

/// What a message is read against.
pub struct Context<'a> {
    pub ranker: &'a Ranker,
    pub desk: &'a dyn Desk,
    pub query: Option<&'a Query>,
    /// The people whom the numbers stand for, and where the page in view starts.
    pub list: &'a [PersonKey],
    pub page_start: u32,
    pub names: &'a [(PersonKey, String)],
    /// How many choices the open question has.
    pub choices: usize,
    pub is_addressed: bool,
    pub today: Today,
}

#[derive(Debug, Default)]
pub struct Understood {
    /// None for chatter.
    pub actions: Vec<Action>,
    /// `None` if the message does not show it.
    pub language: Option<Language>,
}

pub fn parse(message: &str, context: &Context<'_>) -> Result<Understood> {
    let text = without_quotations(message);
    let in_force = context.query.into_iter().flat_map(|query| {
        let excluded = query
            .filters
            .iter()
            .filter_map(|filter| if let Filter::Without(target) = filter { Some(target) } else { None });
        query.criteria.iter().flat_map(|criterion| criterion.target.alternatives()).chain(excluded)
    });
    let scope =
        Scope { vocabulary: &context.ranker.vocabulary, in_force: in_force.cloned().collect(), names: context.names };
    let parser = Parser { text: &text, tokens: &[], context, scope };
    let notes = parser.notes()?.filter(|(start, _)| words(&text[..*start]).len() <= MOST_WORDS_BEFORE_A_NOTE);
    // An offer is often pasted as a quotation.
    if notes.is_none()
        && let Some(understood) = parser.offer(message)?
    {
        return Ok(understood);
    }
    let (end, notes) = notes.unwrap_or((text.len(), Vec::new()));
    if words(&text[..end]).len() > MOST_REQUEST_WORDS {
        return Ok(Understood::default());
    }
    let lexis = &Model::built_in().lexis;
    let mut tokens = tokens::tokens(&text[..end], &parser.scope, lexis);
    tokens.truncate(3 * MOST_REQUEST_WORDS);
    let frenchness: f32 =
        tokens.iter().filter(|token| token.class == Class::Word).map(|token| lexis.frenchness(&token.text)).sum();
    let language = (frenchness.abs() > 2.5).then_some(if frenchness > 0.0 { Language::Fr } else { Language::En });
    let parser = Parser { tokens: &tokens, ..parser };
    Ok(Understood { actions: [parser.actions()?, notes].concat(), language })
}

struct Parser<'a> {
    text: &'a str,
    /// Those of the whole message, once it is known to hold requests.
    tokens: &'a [Token],
    context: &'a Context<'a>,
    scope: Scope<'a>,
}

impl Parser<'_> {
    fn actions(&self) -> Result<Vec<Action>> {
        let tokens = self.tokens;
        let content: Vec<&Token> = tokens.iter().filter(|token| token.class != Class::Sign).collect();
        if let Some(answer) = self.answer(tokens, &content) {
            return Ok(vec![answer]);
        }
        if tokens.is_empty() {
            return Ok(Vec::new());
        }
        if let asked @ [_, ..] = &self.request_for_notes(tokens)?[..] {
            return Ok(asked.to_vec());
        }
        let seen = see(tokens, &self.scope.vocabulary.student);
        let as_search = || Request { parser: self, intent: Intent::Search, tokens, seen: &seen }.search();
        let is_term =
            |token: &&Token| token.skill().is_some() || token.class == Class::Unknown || token.possible_skill.is_some();
        if matches!(&content[..], [verb, first, ..] if verb.is("find cherche trouve") && is_term(first) && !first.is("more other"))
        {
            return as_search();
        }
        if matches!(&content[..], [new, search, _, ..] if new.is("new nouvelle") && search.is("search recherche") && self.text[search.span.end..].trim_start().starts_with(':'))
        {
            return as_search();
        }
        let meanings = self.meanings(tokens, &seen)?;
        let (best, probability) = meanings.first().cloned().unwrap_or_default();
        // Before any search, skills that are named to the bot can only start one.
        let refines = |action: &Action| {
            matches!(
                action,
                Action::Add(_)
                    | Action::Require(_)
                    | Action::AnyOf(_)
                    | Action::Years(..)
                    | Action::Location(_)
                    | Action::Clarify { .. }
            )
        };
        let is_opening = self.context.query.is_none() && (self.context.is_addressed || content.iter().all(is_term));
        if is_opening
            && content.iter().any(|token| token.skill().is_some())
            && (best.iter().all(refines) || probability < SURE)
        {
            return as_search();
        }
        let is_question = |actions: &[Action]| actions.iter().any(|action| matches!(action, Action::Clarify { .. }));
        // A request about someone unknown is refused as a whole, so it changes nothing either.
        let names_a_stranger =
            |actions: &[Action]| actions.iter().flat_map(Action::people).any(|who| who.people.is_empty());
        let is_harmless =
            !best.iter().any(Action::changes_something) || (names_a_stranger(&best) && self.context.is_addressed);
        let is_sure = probability >= SURE || (probability >= WORTH_ASKING && is_harmless);
        if is_sure && !(best.is_empty() && self.context.is_addressed) {
            return Ok(if is_question(&best) && probability < SURE && !self.context.is_addressed {
                Vec::new()
            } else {
                best
            });
        }
        let is_worth_asking = |(actions, probability): &(Vec<Action>, f32)| {
            *probability >= WORTH_ASKING
                && !actions.is_empty()
                && !is_question(actions)
                && !names_a_stranger(actions)
                && !actions.iter().any(|action| {
                    matches!(action, Action::Refuse | Action::MostYears)
                        || *action == Action::Lift(Lift::Filters(Vec::new()))
                })
                && actions.iter().all(Action::can_wait)
        };
        let choices: Vec<Vec<Action>> =
            meanings.into_iter().filter(is_worth_asking).take(2).map(|(actions, _)| actions).collect();
        Ok(if choices.is_empty() { Vec::new() } else { vec![Action::Clarify { choices, missing: None }] })
    }

    fn answer(&self, tokens: &[Token], content: &[&Token]) -> Option<Action> {
        let choices = Some(self.context.choices).filter(|&choices| choices > 0)?;
        match content {
            [] if choices == 1 && tokens.iter().any(|token| token.is("👍 ✅ 👌")) => Some(Action::Answer(Some(0))),
            [word] if word.is("y ok okay sure") => Some(Action::Answer(Some(0))),
            [word] => word
                .number()
                .map(|number| number.value as usize)
                .filter(|choice| (1..=choices).contains(choice))
                .map(|choice| Action::Answer(Some(choice - 1))),
            _ => None,
        }
    }

    /// What the message may ask, likeliest first. Readings that differ only in where they cut count as one.
    fn meanings(&self, tokens: &[Token], seen: &[Seen]) -> Result<Vec<(Vec<Action>, f32)>> {
        const NEGLIGIBLE: f32 = 0.02;
        // The model knows wordings, and the grammar whether their arguments are there.
        const INCOMPLETE: f32 = 0.1;
        let mut meanings: Vec<(Vec<Action>, f32)> = Vec::new();
        let mut total = 1.0;
        let by_model = || Model::built_in().readings(&Lattice::new(tokens, seen, &[]));
        for Reading { parts, mut probability } in
            plain::reading(tokens, self.scope.vocabulary).map_or_else(by_model, |plain| vec![plain])
        {
            if probability < NEGLIGIBLE * total && !meanings.is_empty() {
                break;
            }
            let mut actions = Vec::new();
            let mut earlier = 0;
            for (intent, span) in self.corrected(parts) {
                let read = |span: std::ops::Range<usize>| {
                    Request { parser: self, intent, tokens: &tokens[span.clone()], seen: &seen[span] }.actions()
                };
                let own = read(span.clone())?;
                // In "save the first and find more like them", the person is in the part before.
                let refers_back = matches!(own[..], [Action::Clarify { missing: Some(_), .. }])
                    && tokens[span.clone()].iter().any(|token| token.is(PRONOUNS));
                actions.extend(if refers_back { read(earlier..span.end)? } else { own });
                earlier = span.start;
            }
            actions.dedup();
            if actions.iter().any(|action| matches!(action, Action::Clarify { missing: Some(_), .. })) {
                total -= probability * (1.0 - INCOMPLETE);
                probability *= INCOMPLETE;
            }
            match meanings.iter_mut().find(|(known, _)| *known == actions) {
                Some((_, sum)) => *sum += probability,
                None => meanings.push((actions, probability)),
            }
        }
        meanings.iter_mut().for_each(|(_, probability)| *probability /= total.max(NEGLIGIBLE));
        meanings.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(meanings)
    }

    /// The "nobody" before a clause that goes on with "or", and that the model cut off from it.
    fn earlier_negation(&self, clause: &[Token]) -> Option<Token> {
        let start = self.tokens.partition_point(|token| token.span.start < clause[0].span.start);
        let (whole, at) = clause[0].is("or nor ou ni").then(|| polarity::clause_around(self.tokens, start))?;
        whole[..at].iter().find(|token| polarity::is_negated(std::slice::from_ref(token))).cloned()
    }

    /// Typed words as a criterion: a skill by name or spelling, else words that some resume has, else the model's link.
    fn term(&self, typed: Typed) -> Result<Term> {
        let (text, ranker) = (&self.text[typed.clone()], self.context.ranker);
        let (vocabulary, phrase) = (&ranker.vocabulary, Target::Phrase(one_line(text, 60)));
        let as_target = |skill| Term::Known(Target::of(skill, &vocabulary.ontology));
        if let Some((skill, _)) = vocabulary.spelled(text) {
            return Ok(as_target(skill));
        }
        if words(text).iter().any(is_protected) {
            return Ok(Term::Unknown(typed));
        }
        if let Some((skill, _)) = (words(text).len() > 1).then(|| vocabulary.link(text).skill).flatten() {
            return Ok(as_target(skill));
        }
        Ok(if ranker.count_having(&phrase, self.context.today)? > 0 {
            Term::Known(phrase)
        } else {
            Term::Unknown(typed)
        })
    }
}

/// Blanks quoted lines and code blocks, which never give commands. Every other byte keeps its place.
fn without_quotations(message: &str) -> String {
    let mut is_in_code = false;
    let blank = |line: &str| {
        let fences = line.matches("```").count();
        let is_quoted = is_in_code || fences > 0 || line.trim_start().starts_with("> ");
        is_in_code ^= fences % 2 == 1;
        if is_quoted { " ".repeat(line.len()) } else { line.to_owned() }
    };
    message.split_inclusive('\n').map(blank).collect()
}
