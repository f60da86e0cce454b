//! Where the grammar knows better than the model what a part of a message asks.

use std::ops::Range;

use super::Parser;
use super::conditions::{MONEY, Topic};
use super::intent::Intent;
use super::people::exception_in;
use super::polarity::{is_countermanded, waives};
use super::slots::YEARS;
use super::tokens::{Class, Token, has};
use crate::text::{is_protected, states_a_trait, words};

type Part = (Intent, Range<usize>);

impl Parser<'_> {
    pub(super) fn corrected(&self, parts: Vec<Part>) -> Vec<Part> {
        use Intent::{Field, Location, Mark, NotFrom, Note, Recent, Refuse, Years};
        let mut corrected: Vec<Part> = Vec::new();
        for (intent, span) in parts {
            let tokens = &self.tokens[span.clone()];
            let intent = self.intent_of(intent, tokens);
            // After a note or a status, "lives in Paris" is about that person.
            let describes = matches!(intent, Location | Field | Years | Recent | NotFrom | Refuse)
                && !tokens[0].is("and then also et puis only seulement");
            match corrected.last_mut() {
                Some((Note | Mark, remark)) if describes => remark.end = span.end,
                _ => corrected.push((intent, span)),
            }
        }
        corrected
    }

    fn intent_of(&self, guess: Intent, tokens: &[Token]) -> Intent {
        use Intent::{
            Add, AnyOf, Drop, Exclude, Field, Lift, Location, Raise, Refuse, Require, Shortlist, ShortlistTop, Years,
        };
        let has = |list| has(tokens, list);
        let names_a_trait =
            words(&self.text[tokens[0].span.start..tokens[tokens.len() - 1].span.end]).iter().any(is_protected);
        match guess {
            _ if is_countermanded(guess, tokens) => Intent::None,
            Add | Require | Raise | AnyOf if is_a_bare_ban(tokens) => Exclude,
            Field | Location if waives(tokens) && !has(MONEY) => Lift,
            // A country or its adjective is no language where the request is about nationality or the right to work.
            Add | Require | Location if has("right droit authorised authorized eligible") && has("work travailler") => {
                Field
            }
            Add | Require | Raise | Drop | Exclude | Field if tokens.iter().any(|token| self.is_a_trait(token)) => {
                Refuse
            }
            Location if has("born originally originaire originaires natif natifs") || is_born_in_french(tokens) => {
                Refuse
            }
            Years if has(Topic::Notice.asked()) => Field,
            Years if is_an_age(tokens) => Refuse,
            // "Nobody over 50k" is no age.
            Refuse if has(MONEY) && !names_a_trait => Field,
            ShortlistTop if exception_in(tokens).is_some() => Shortlist,
            guess => guess,
        }
    }

    /// Is it a skill's name that states a trait here, as "French" does in "French citizens"?
    pub(super) fn is_a_trait(&self, token: &Token) -> bool {
        let written = if token.skill().is_some() { words(self.text) } else { Vec::new() };
        written
            .iter()
            .position(|word| word.span().start == token.span.start)
            .is_some_and(|at| states_a_trait(&written, at))
    }
}

/// "No PHP" or "sans PHP ni Python", and nothing else.
fn is_a_bare_ban(tokens: &[Token]) -> bool {
    let mut rest =
        tokens.iter().filter(|token| token.class != Class::Sign).skip_while(|token| token.is("and but et mais"));
    // "No SQL, no interview" is a must, so its second "no" does not pass.
    rest.next().is_some_and(|first| first.is("no without exclude neither sans pas ni exclus"))
        && rest.all(|token| token.skill().is_some() || token.is("de d or nor ou ni and et people please stp"))
}

/// "Né à Lyon". Without its accent, the word would pass for a negation.
fn is_born_in_french(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[0].is("ne nes nee nees") && pair[1].is("a en au"))
}

/// "30 ans minimum" names no experience, and few would ask for that much.
fn is_an_age(tokens: &[Token]) -> bool {
    const ADULT: f32 = 21.0;
    let is_bare = |token: &Token| {
        token.class == Class::Sign
            || token.number().is_some()
            || token.is(YEARS)
            || token.is("at least au moins minimum min mini or ou more plus over old de")
    };
    tokens.iter().all(is_bare) && tokens.iter().filter_map(Token::number).any(|number| number.value >= ADULT)
}
