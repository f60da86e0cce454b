//! The candidates that a request refers to, by number, by place in the list or by name.

use anyhow::Result;

use super::intent::Intent;
use super::numbers::Form;
use super::slots::{Request, YEARS};
use super::tokens::{Class, Token};
use crate::dialogue::action::Who;

const UNITS: &str =
    "% percent pct pour k km miles am pm h min mins minutes days weeks months mois jours semaines times fois x";

/// Where the "except" of "everyone except 2" stands.
pub(super) fn exception_in(tokens: &[Token]) -> Option<usize> {
    let is_all_but =
        |at: usize| tokens[at].is("but") && tokens[at - 1].is("all everyone everybody everything anywhere");
    (1..tokens.len())
        .find(|&at| tokens[at].is("except excepting excluding apart minus sauf hormis excepte") || is_all_but(at))
}

impl Request<'_> {
    /// The candidates referred to, with the position of each reference.
    pub fn people(&self) -> Result<Vec<(usize, Who)>> {
        let Some(except) = exception_in(self.tokens) else { return self.all_people() };
        let (mut people, left_out) =
            (self.part(0..except).all_people()?, self.part(except..self.tokens.len()).all_people()?);
        // Someone who cannot be told must not be taken for nobody.
        let is_free_text = matches!(self.intent, Intent::Note | Intent::Mark | Intent::Compare);
        if !is_free_text && (left_out.is_empty() || left_out.iter().any(|(_, who)| who.people.len() != 1)) {
            return Ok(left_out.into_iter().filter(|(_, who)| who.people.len() != 1).collect());
        }
        people.retain(|(_, who)| left_out.iter().all(|(_, other)| other.people != who.people));
        Ok(people)
    }

    fn all_people(&self) -> Result<Vec<(usize, Who)>> {
        let list = self.context().list;
        let numbered = |number: u32| Who {
            number: Some(number),
            people: number.checked_sub(1).and_then(|index| list.get(index as usize)).copied().into_iter().collect(),
        };
        let mut people: Vec<(usize, Who)> = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let (previous, next) = (self.tokens[..at].last(), self.tokens.get(at + 1));
            let follows = |list| previous.is_some_and(|previous| previous.is(list));
            let is_followed = |list| next.is_some_and(|next| next.is(list));
            let mut add = |numbers: std::ops::RangeInclusive<u32>| {
                people.extend(numbers.take(100).map(|number| (at, numbered(number))))
            };
            match (&token.class, token.number()) {
                // What cannot be undone is not settled by which namesake happens to be in view.
                (Class::Person(_), _)
                    if self.intent == Intent::Erase
                        && let namesakes @ [_, _, ..] =
                            &self.context().desk.find(self.text(token.span.clone()))?[..] =>
                {
                    people.push((at, Who { number: None, people: namesakes.to_vec() }))
                }
                (Class::Person(key), _) => people.push((
                    at,
                    Who {
                        number: list.iter().position(|listed| listed == key).map(|index| index as u32 + 1),
                        people: vec![*key],
                    },
                )),
                (_, Some(number)) if number.value.fract() == 0.0 && !is_followed(UNITS) && !is_followed(YEARS) => {
                    let (value, last) = (number.value as u32, list.len() as u32);
                    let is_marked = follows("# number no num candidate numero n candidat profil");
                    let is_count_next =
                        next.and_then(Token::number).is_some_and(|next| next.form == Form::Spelled && next.value > 1.0);
                    match number.form {
                        Form::Last if is_count_next || is_followed("week time month year night") => {}
                        Form::Ordinal if is_count_next || follows("a") => {}
                        Form::Last => add(last..=last),
                        _ if token.is("one") && follows("top") => add(1..=1),
                        _ if token.is("one un une")
                            && !is_marked
                            && !follows("and vs with le et against")
                            && !is_followed("and vs versus against") => {}
                        _ if follows("top first") || is_followed("premiers premieres") => add(1..=value),
                        _ if follows("last bottom") || is_followed("derniers dernieres") => {
                            add(last.saturating_sub(value) + 1..=last)
                        }
                        Form::Spelled if follows("les these those the") && !is_marked => {}
                        _ => match people.last().and_then(|(before, who)| {
                            who.number.filter(|_| self.intent != Intent::Compare && self.is_range(*before, at))
                        }) {
                            Some(from) => {
                                people.extend((from + 1..=value).take(100).map(|number| (at, numbered(number))))
                            }
                            None => people.push((at, numbered(value))),
                        },
                    }
                }
                _ => {}
            }
        }
        if !matches!(self.intent, Intent::Note | Intent::Mark) {
            people.extend(self.listed_names()?);
            people.sort_by_key(|&(at, _)| at);
        }
        if people.is_empty() {
            people.extend(self.person_by_name()?);
        }
        if people.is_empty() && self.has("top best meilleur") && !self.has("five") {
            people.push((0, numbered(1)));
        }
        if people.is_empty()
            && self.has("all everyone everybody tous tout")
            && matches!(self.intent, Intent::Shortlist | Intent::Hide)
        {
            people.extend((self.context().page_start + 1..=list.len() as u32).map(|number| (0, numbered(number))));
        }
        let mut distinct: Vec<(usize, Who)> = Vec::new();
        people
            .into_iter()
            .for_each(|person| distinct.extend(distinct.iter().all(|known| known.1 != person.1).then_some(person)));
        Ok(distinct)
    }

    fn is_range(&self, from: usize, to: usize) -> bool {
        let link =
            self.text(self.tokens[from].span.end..self.tokens[to].span.start).trim().trim_end_matches(['#', ' ']);
        matches!(link, "-" | "–" | "to" | "through" | "à")
    }

    /// The names in "2 and Paul Durand" or "Max Weber and Grant Hunter" that are not in view.
    fn listed_names(&self) -> Result<Vec<(usize, Who)>> {
        let is_a_joint = |at: usize| self.tokens.get(at).is_some_and(|token| token.is("and et vs versus"));
        let is_a_name = |at: usize| match self.tokens[at].class {
            Class::Unknown => true,
            Class::Word | Class::Skill(_) => at > 0 && self.tokens[at].is_capitalised && self.tokens[at].span.len() > 2,
            _ => false,
        };
        let places: Vec<usize> = (0..self.tokens.len()).filter(|&at| is_a_name(at)).collect();
        let mut people = Vec::new();
        for name in places.chunk_by(|before, at| before + 1 == *at).map(|run| run[0]..run[run.len() - 1] + 1) {
            if is_a_joint(name.end) || name.start.checked_sub(1).is_some_and(is_a_joint) {
                let found = self.context().desk.find(self.text(self.span_of(&name)))?;
                // A full name that nobody has is reported, where one stray word is passed over.
                let is_meant = !found.is_empty() || (name.len() > 1 && self.tokens[name.start].is_capitalised);
                people.extend(is_meant.then(|| (name.end - 1, Who { number: None, people: found })));
            }
        }
        Ok(people)
    }

    /// Someone who is not in view, looked up in the whole pool.
    fn person_by_name(&self) -> Result<Option<(usize, Who)>> {
        let mut runs = self.free_runs();
        runs.sort_by_key(|run| {
            std::cmp::Reverse(self.tokens[run.clone()].iter().filter(|token| token.is_capitalised).count())
        });
        // An id such as "demo-017" is several tokens.
        let ids = self
            .text(self.span())
            .split_whitespace()
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
            .filter(|word| word.contains(|c: char| !c.is_alphabetic()) && word.len() > 2);
        let capitalised: Vec<&str> = self.tokens[1..]
            .iter()
            .filter(|token| token.is_capitalised && token.span.len() > 2)
            .map(|token| self.text(token.span.clone()))
            .collect();
        let whole_name = capitalised.join(" ");
        let names = ids
            .map(|id| (0, id))
            .chain(runs.first().map(|run| (run.end - 1, whole_name.as_str())))
            .chain(runs.iter().take(2).map(|run| (run.end - 1, self.text(self.span_of(run)))));
        for (at, name) in names.filter(|(_, name)| !name.is_empty()).take(5) {
            let people = self.context().desk.find(name)?;
            if !people.is_empty() {
                return Ok(Some((at, Who { number: None, people })));
            }
            if capitalised.len() > 1 && name == whole_name {
                break;
            }
        }
        Ok(runs
            .first()
            .filter(|run| self.tokens[run.start].is_capitalised || self.intent == Intent::WhyNot)
            .map(|run| (run.end - 1, Who { number: None, people: Vec::new() })))
    }
}
