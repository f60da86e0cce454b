//! From a message to actions.
//!
//! The message becomes tokens, in which skills, numbers and names are marked. A small trained model cuts it into
//! requests and gives each an intent, with a probability. A grammar then fills in each request's arguments.

mod conditions;
mod examples;
mod features;
mod intent;
mod lexis;
mod model;
mod numbers;
mod plain;
mod requests;
mod search;
mod slots;
mod tokens;
mod training;

use anyhow::Result;

pub use training::train;

use self::features::{Lattice, Seen, see};
use self::intent::Intent;
use self::model::{Model, Reading};
use self::slots::Request;
use self::tokens::{Class, Scope, Token};
use super::Desk;
use super::action::{Action, Term, Typed};
use crate::documents::Offer;
use crate::documents::dates::Date;
use crate::pool::PersonKey;
use crate::ranking::{Filter, Query, Ranker, Target};
use crate::text::{Gap, Language, Word, WordSet, is_protected, one_line, states_a_trait, words};

/// Slack's own limit is 40,000 characters.
pub const LONGEST_MESSAGE: usize = 100_000;
/// A longer message is a pasted document or a conversation between colleagues.
const MOST_REQUEST_WORDS: usize = 70;
const FEWEST_OFFER_WORDS: usize = 28;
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
    pub today: Date,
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
    let parser = Parser { text: &text, context, scope };
    if let Some(understood) = parser.long_note()? {
        return Ok(understood);
    }
    // An offer is often pasted as a quotation.
    if let Some(understood) = parser.offer(message)? {
        return Ok(understood);
    }
    if words(&text).len() > MOST_REQUEST_WORDS {
        return Ok(Understood::default());
    }
    let lexis = &Model::built_in().lexis;
    let mut tokens = tokens::tokens(&text, &parser.scope, lexis);
    tokens.truncate(3 * MOST_REQUEST_WORDS);
    let frenchness: f32 =
        tokens.iter().filter(|token| token.class == Class::Word).map(|token| lexis.frenchness(&token.text)).sum();
    let language = (frenchness.abs() > 2.5).then_some(if frenchness > 0.0 { Language::Fr } else { Language::En });
    Ok(Understood { actions: parser.actions(&tokens)?, language })
}

struct Parser<'a> {
    text: &'a str,
    context: &'a Context<'a>,
    scope: Scope<'a>,
}

impl Parser<'_> {
    fn actions(&self, tokens: &[Token]) -> Result<Vec<Action>> {
        let content: Vec<&Token> = tokens.iter().filter(|token| token.class != Class::Sign).collect();
        if let Some(answer) = self.answer(tokens, &content) {
            return Ok(vec![answer]);
        }
        if tokens.is_empty() {
            return Ok(Vec::new());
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
                    | Action::Location { .. }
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
        let is_sure =
            probability >= SURE || (probability >= WORTH_ASKING && !best.iter().any(Action::changes_something));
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
        for Reading { parts, mut probability } in plain::reading(tokens).map_or_else(by_model, |plain| vec![plain]) {
            if probability < NEGLIGIBLE * total && !meanings.is_empty() {
                break;
            }
            let mut actions = Vec::new();
            let mut earlier = 0;
            for (intent, span) in parts {
                let intent = self.corrected(intent, &tokens[span.clone()]);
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

    /// A country or its adjective is no language where the request is about nationality or the right to work.
    fn corrected(&self, intent: Intent, tokens: &[Token]) -> Intent {
        use Intent::{Add, Drop, Exclude, Field, Location, Raise, Refuse, Require};
        let has = |list| tokens.iter().any(|token| token.is(list));
        let written = words(&self.text[tokens[0].span.start..tokens[tokens.len() - 1].span.end]);
        let is_a_trait = |(at, word): (usize, &Word)| {
            states_a_trait(&written, at)
                && tokens.iter().any(|token| {
                    token.skill().is_some() && token.span.start == tokens[0].span.start + word.span().start
                })
        };
        match intent {
            Add | Require | Location if has("right droit authorised authorized eligible") && has("work travailler") => {
                Field
            }
            Add | Require | Raise | Drop | Exclude | Field if written.iter().enumerate().any(is_a_trait) => Refuse,
            // "Nobody over 50k" is no age.
            Refuse if has("k € $ £") && !written.iter().any(is_protected) => Field,
            intent => intent,
        }
    }

    /// "Note on #2: …" with too much after the colon to be read as requests, or to be told from an offer.
    fn long_note(&self) -> Result<Option<Understood>> {
        static NOTE: WordSet = WordSet::new("note notes");
        let Some((opening, rest)) = self.text.split_once(':').filter(|(opening, _)| opening.len() < 60) else {
            return Ok(None);
        };
        if !NOTE.has_any(&words(opening)) || words(self.text).len() < FEWEST_OFFER_WORDS {
            return Ok(None);
        }
        let tokens = tokens::tokens(opening, &self.scope, &Model::built_in().lexis);
        let seen = see(&tokens, &self.scope.vocabulary.student);
        let people = Request { parser: self, intent: Intent::Note, tokens: &tokens, seen: &seen }.people()?;
        let typed = self.text.len() - rest.trim_start().len()..self.text.len();
        let actions: Vec<Action> = (people.into_iter().filter(|(_, who)| !who.people.is_empty()))
            .map(|(_, who)| Action::Note(who, typed.clone()))
            .collect();
        Ok((!actions.is_empty()).then_some(Understood { actions, language: None }))
    }

    /// A search, if the message is a pasted job offer.
    fn offer(&self, message: &str) -> Result<Option<Understood>> {
        let written = words(message);
        if written.len() < FEWEST_OFFER_WORDS {
            return Ok(None);
        }
        let announcement =
            message.split_once(':').filter(|(before, _)| before.len() < 40 && ANNOUNCEMENTS.has_any(&words(before)));
        let is_short = written.len() <= MOST_REQUEST_WORDS;
        let is_for_the_bot =
            announcement.is_some() || (self.context.is_addressed && (!is_short || self.context.query.is_none()));
        let is_a_list = written.iter().filter(|word| word.gap == Gap::List).count() * 3 > written.len();
        if !(is_for_the_bot || reads_like_an_offer(&written)) || (is_short && is_a_list && !message.contains('\n')) {
            return Ok(None);
        }
        let text = announcement.map_or(message, |(_, offer)| offer);
        let query = self.context.ranker.query_of(&Offer { text: text.to_owned(), ..Offer::default() })?;
        let language = Language::of(&written)
            .filter(|language| *language == Language::Fr && self.context.query.is_none() && announcement.is_none());
        Ok((is_for_the_bot || query.criteria.len() >= 3)
            .then(|| Understood { actions: vec![Action::Search { query, unknown: Vec::new() }], language }))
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

pub fn reads_like_an_offer(written: &[Word]) -> bool {
    OFFER_WORDS.count_in(written) >= 3 + TALK_WORDS.count_in(written)
}

static ANNOUNCEMENTS: WordSet = WordSet::new("search recherche offer offre jd find cherche");
static OFFER_WORDS: WordSet = WordSet::new(
    "responsibilities requirements required qualifications experience skills seeking looking hiring position role candidate duties \
     knowledge ability proficient proficiency degree years preferred benefits salary join apply missions mission profil poste \
     competences recherche recherchons recrute recrutons maitrise maitrisez connaissance diplome cdi cdd vous votre",
);
static TALK_WORDS: WordSet = WordSet::new("he she him his yesterday lol haha drop weight shortlist hier lui mdr");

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
