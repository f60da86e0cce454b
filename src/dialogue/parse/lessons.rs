//! "Qwik and Marko are front-end frameworks": which skills are taught to be of which group.

use super::requests::or_ask;
use super::slots::Request;
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Missing, Term};
use crate::ranking::Target;
use crate::skills::Vocabulary;
use crate::text::{Language, one_line};

pub(super) const COPULAS: &str = "is are est sont";

/// The skill that the token names, even as an everyday word such as "database", if others come under it.
pub(super) fn group_of<'a>(token: &'a Token, vocabulary: &Vocabulary) -> Option<&'a Target> {
    let target = token.skill().or(token.possible_skill.as_ref())?;
    vocabulary.ontology.children(target.skill(vocabulary)?).next().map(|_| target)
}

impl Request<'_> {
    pub fn kinds(&self) -> Vec<Action> {
        let vocabulary = self.parser.scope.vocabulary;
        // Without "is" or "are", the group may be named first.
        let copula = self.tokens.iter().skip(1).position(|token| token.is(COPULAS)).map(|at| at + 1);
        let named = || self.tokens.iter().enumerate().skip(copula.unwrap_or(0)).rev();
        let group = (named()
            .find_map(|(at, token)| Some((at, group_of(token, vocabulary).filter(|_| token.skill().is_some())?))))
        .or_else(|| named().find_map(|(at, token)| Some((at, token.skill().filter(|_| at > 0)?))))
        .or_else(|| named().find_map(|(at, token)| Some((at, group_of(token, vocabulary).filter(|_| at > 0)?))));
        let Some((group_at, group)) = group else { return or_ask(Vec::new(), Missing::Skill) };
        let is_a_name = |at: usize| {
            let token = &self.tokens[at];
            let stands_out = (token.is_capitalised && at > 0) || (at == 0 && copula == Some(1));
            at != group_at && (token.class == Class::Unknown || token.skill().is_some() || stands_out)
        };
        // "Acme Payroll" is one new name, and says nothing about payroll.
        let places: Vec<usize> = (0..self.tokens.len()).filter(|&at| is_a_name(at)).collect();
        let teach = |name: &[usize]| {
            let known = self.tokens[name[0]].skill().filter(|_| name.len() == 1);
            let written = || one_line(self.text(self.span_of(&(name[0]..name[name.len() - 1] + 1))), 60);
            let skill = known.map_or_else(written, |skill| skill.label(vocabulary, Language::En));
            Action::TeachKind { skill, group: Term::Known(group.clone()) }
        };
        or_ask(places.chunk_by(|before, at| before + 1 == *at).map(teach).collect(), Missing::Skill)
    }
}
