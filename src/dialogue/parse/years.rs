//! Minimums of experience, overall and in one skill.

use super::polarity::{Bound, bound};
use super::requests::or_ask;
use super::slots::{Request, YEARS};
use super::tokens::Token;
use crate::dialogue::action::{Action, Missing, Term};
use crate::ranking::Target;

impl Request<'_> {
    /// "5 years, including 2 of Docker" is two minimums.
    pub fn years(&self) -> Vec<Action> {
        let has_amount = |tokens: &[Token]| tokens.iter().any(|token| token.number().is_some());
        let splits = |&at: &usize| {
            self.tokens[at].is("including incl which dont")
                && has_amount(&self.tokens[..at])
                && has_amount(&self.tokens[at..])
        };
        match (1..self.tokens.len()).find(splits) {
            Some(at) => [self.part(0..at).years(), self.part(at..self.tokens.len()).years()].concat(),
            None if self.caps_years() => vec![Action::MostYears],
            None => self.minimums(),
        }
    }

    /// Does the request set a maximum of experience, rather than a minimum?
    pub fn caps_years(&self) -> bool {
        let unit = self.tokens.iter().position(|token| token.is(YEARS)).unwrap_or(self.tokens.len());
        let numbers = || (0..self.tokens.len()).filter(|&at| self.tokens[at].number().is_some());
        let amount = numbers().rfind(|&at| at < unit).or(numbers().next());
        // "3 to 5 years max" still has a minimum.
        let is_a_range = |at: usize| at >= 2 && self.tokens[at - 2].number().is_some();
        amount.is_some_and(|at| !is_a_range(at) && bound(self.tokens, at) == Some(Bound::Ceiling))
    }

    fn minimums(&self) -> Vec<Action> {
        let years = self
            .amount_of(YEARS)
            .or(self.amount_of("months mois").map(|months| months / 12.0))
            .or(self.amount().map(|(_, value)| value))
            .or(self.has(YEARS).then_some(1.0));
        let Some(years) = years else { return or_ask(Vec::new(), Missing::Value) };
        // A skill in another clause is part of the reason: "8 years, it's a tech lead role".
        let clause = self
            .tokens
            .split(Token::is_pause)
            .find(|clause| clause.iter().any(|token| token.number().is_some() || token.is(YEARS)))
            .unwrap_or(self.tokens);
        let is_skill = |target: &&Target| !matches!(target, Target::Role(_));
        let is_label = |clause: &&[Token]| clause.len() <= 3;
        let mut skills: Vec<&Target> = clause.iter().filter_map(Token::skill).filter(is_skill).collect();
        if skills.is_empty() {
            skills.extend(
                self.tokens.split(Token::is_pause).filter(is_label).flatten().filter_map(Token::skill).filter(is_skill),
            );
        }
        if skills.is_empty() {
            skills.extend(
                clause
                    .windows(2)
                    .filter(|pair| pair[0].is("of in with de en d"))
                    .filter_map(|pair| pair[1].possible_skill.as_ref())
                    .filter(|target| self.is_in_force(target)),
            );
        }
        // "4 years of Angular and 2 of Node"
        let own_years = |target: &Target| {
            let part = clause
                .split(|token| token.is("and et"))
                .skip(1)
                .find(|part| part.iter().any(|token| token.skill() == Some(target)))?;
            Some(part.iter().find_map(Token::number)?.value)
        };
        if skills.is_empty() {
            vec![Action::Years(years, None)]
        } else {
            skills
                .into_iter()
                .map(|target| Action::Years(own_years(target).unwrap_or(years), Some(Term::Known(target.clone()))))
                .collect()
        }
    }
}
