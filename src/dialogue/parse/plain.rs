//! The bot's own wordings, as its help and its suggestions give them. They never depend on the model's guess.

use super::intent::Intent;
use super::lessons::{COPULAS, group_of};
use super::model::Reading;
use super::tokens::{Class, Token};
use crate::ranking::Target;
use crate::skills::Vocabulary;
use crate::text::Town;

/// Each opens a request and is followed by a list of skills. A place in the phrase may have several words.
const OPENINGS: [(&[&str], Intent); 6] = [
    (&["add ajoute ajouter"], Intent::Add),
    (&["drop remove retire enleve supprime"], Intent::Drop),
    (&["more", "weight", "on"], Intent::Raise),
    (&["less", "weight", "on"], Intent::Lower),
    (&["plus", "de", "poids", "sur"], Intent::Raise),
    (&["moins", "de", "poids", "sur"], Intent::Lower),
];

/// `None` unless the whole message is in these wordings.
pub(super) fn reading(tokens: &[Token], vocabulary: &Vocabulary) -> Option<Reading> {
    let whole = |intent| Some(vec![(intent, 0..tokens.len())]);
    let parts = match tokens {
        [skill, number, percent] if skill.skill().is_some() && number.number().is_some() && percent.is("%") => {
            whole(Intent::Weight)
        }
        [new @ .., is, a, group] if is.is(COPULAS) && a.is("a an un une") && is_a_new_name(new) => {
            let group = group.skill().or(group_of(group, vocabulary));
            whole(Intent::TeachKind).filter(|_| matches!(group, Some(Target::Skill { .. })))
        }
        _ => lists(tokens),
    }?;
    Some(Reading { parts, probability: 1.0 })
}

fn is_a_new_name(tokens: &[Token]) -> bool {
    matches!(tokens, [first, rest @ ..] if first.class == Class::Unknown && rest.len() <= 2 && rest.iter().all(|token| token.is_capitalised))
}

fn lists(tokens: &[Token]) -> Option<Vec<(Intent, std::ops::Range<usize>)>> {
    let is_term = |token: &Token| {
        token.skill().is_some()
            || token.possible_skill.is_some()
            || (token.class == Class::Unknown && !Town::exists(&token.text))
    };
    let is_joint = |token: &Token| token.is(", . ; and et then puis");
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let opens = |words: &[&str], at: usize| {
            tokens.len() > at + words.len() && words.iter().zip(&tokens[at..]).all(|(word, token)| token.is(word))
        };
        let &(words, intent) = OPENINGS.iter().find(|(words, _)| opens(words, at))?;
        let (start, first) = (at, at + words.len());
        at = (first..tokens.len())
            .find(|&at| OPENINGS.iter().any(|(words, _)| opens(words, at)))
            .unwrap_or(tokens.len());
        // "Drop SQL, Java matters" goes on in other words, so each item is one term.
        let mut items = tokens[first..at].split(is_joint).filter(|item| !item.is_empty()).peekable();
        if items.peek().is_none() || !items.all(|item| matches!(item, [term] if is_term(term))) {
            return None;
        }
        parts.push((intent, start..at));
    }
    Some(parts)
}
