//! "Note on #2: …". What follows the colon is the note, whatever it says, so the model never sees it.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::Parser;
use super::features::see;
use super::intent::Intent;
use super::model::Model;
use super::slots::Request;
use super::tokens::{Token, has, tokens};
use crate::dialogue::action::{Action, Who};

/// From the start of a clause to the colon.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"(?:(?:and|et|then|puis|please|add|ajoute|a|une|quick)\s+)*";
    Regex::new(&format!(r"(?i)(?:^|[\n,;.]|\s(?:and|et)\b)\s*({lead}notes?\b[^:\n]{{1,50}}):"))
        .expect("the pattern is valid")
});

impl Parser<'_> {
    /// Where the first note starts, and the notes. `None` if the message has none in this form.
    pub(super) fn notes(&self) -> Result<Option<(usize, Vec<Action>)>> {
        const MOST_NOTES: usize = 30;
        let mut openings = Vec::new();
        for found in OPENING.captures_iter(self.text).take(MOST_NOTES) {
            let opening = tokens(&found[1], &self.scope, &Model::built_in().lexis);
            let parser = Parser { text: &found[1], scope: self.scope.clone(), ..*self };
            // "Note for Sarah" may be meant for a colleague, where "note on Sarah" is about someone who may be unknown.
            let is_about = opening.iter().any(|token| token.is("on about re sur"));
            let mut people = parser.people_in(&opening)?;
            people.retain(|who| is_about || !who.people.is_empty());
            openings.extend((!people.is_empty()).then(|| (found.get_match().range(), people)));
        }
        let ends = openings.iter().skip(1).map(|(next, _)| next.start).chain([self.text.len()]);
        let mut notes = Vec::new();
        for ((opening, people), end) in openings.iter().zip(ends) {
            let written = &self.text[opening.end..end];
            let typed = end - written.trim_start().len()..opening.end + written.trim_end().len();
            notes.extend(
                people.iter().filter(|_| !typed.is_empty()).map(|who| Action::Note(who.clone(), typed.clone())),
            );
        }
        Ok(openings.first().filter(|_| !notes.is_empty()).map(|(first, _)| (first.start, notes)))
    }

    /// "Show the notes on #2" is answered as "why #2" is, which lists them.
    pub(super) fn request_for_notes(&self, tokens: &[Token]) -> Result<Vec<Action>> {
        let has = |list| has(tokens, list);
        let is_asked = has("notes") && tokens[0].is("show what list read see any montre affiche voir quelles");
        let people = if is_asked { self.people_in(tokens)? } else { Vec::new() };
        Ok(people.into_iter().map(Action::Explain).collect())
    }

    fn people_in(&self, tokens: &[Token]) -> Result<Vec<Who>> {
        let seen = see(tokens, &self.scope.vocabulary.student);
        let people = Request { parser: self, intent: Intent::Note, tokens, seen: &seen }.people()?;
        Ok(people.into_iter().map(|(_, who)| who).collect())
    }
}
