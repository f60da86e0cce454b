//! The towns and the distance that a request names.

use std::ops::Range;

use super::model::Model;
use super::polarity::{Bound, bound, rules_out_place};
use super::requests::or_ask;
use super::slots::Request;
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Lift, Missing};
use crate::documents::dates::month_of_word;
use crate::ranking::Area;
use crate::text::{Town, one_line};

const LONGEST_NAME: usize = 5;
const KILOMETRES: &str = "km kms kilometres kilometers bornes";
const MILES: &str = "miles mile mi";
const MOST_PLACES: usize = 8;

impl Request<'_> {
    pub fn location(&self) -> Vec<Action> {
        let mut area = self.area(&self.place().map_or(Vec::new(), |place| self.listed_with(place)));
        let current = self.context().query.and_then(|query| query.area(area.is_excluded));
        if self.has("too also aussi egalement")
            && !self.has("far loin")
            && (current.is_some() || self.has("fine ok works marche"))
        {
            // Where no place is asked for, one more changes nothing.
            let Some(current) = current else { return vec![Action::Lift(Lift::Filters(Vec::new()))] };
            area.places.retain(|place| !current.places.contains(place));
            area = Area {
                places: [current.places.clone(), area.places].concat(),
                kilometres: area.kilometres.or(current.kilometres),
                ..area
            };
        }
        let is_named = !area.places.is_empty() || area.kilometres.is_some();
        or_ask(Vec::from_iter(is_named.then_some(Action::Location(area))), Missing::Place)
    }

    /// A town if one is named, else a run of capitalised or unknown words.
    pub fn place(&self) -> Option<Range<usize>> {
        let is_introduced = |at: usize| {
            self.tokens[..at].last().is_some_and(|token| token.is("in near around of a sur de d vers dans from to en"))
        };
        let is_replaced = |at: usize| match &self.tokens[..at] {
            [.., word, link] => word.is("instead lieu place rather plutot") && link.is("of de d than que"),
            _ => false,
        };
        let town = self
            .towns()
            .min_by_key(|run| (is_replaced(run.start), !is_introduced(run.start), std::cmp::Reverse(run.len())));
        town.or_else(|| {
            self.free_runs()
                .into_iter()
                .filter(|run| self.looks_named(run.start))
                .min_by_key(|run| (!is_introduced(run.start), !self.tokens[run.start].is_capitalised))
        })
    }

    /// The place, with the towns that are listed beside it as in "Lyon, Lille or Paris", in order.
    pub fn listed_with(&self, place: Range<usize>) -> Vec<Range<usize>> {
        let is_a_list = self.has("or ou nor ni and et /");
        let are_listed = |between: Range<usize>| {
            let links = &self.tokens[between];
            links.iter().any(|token| token.is("or ou nor ni and et / ,"))
                && links.iter().all(|token| token.is("or ou nor ni and et / , in a sur"))
        };
        let mut places = vec![place];
        while is_a_list && places.len() < MOST_PLACES {
            let (start, end) = (places[0].start, places[places.len() - 1].end);
            let is_next = |town: &Range<usize>| {
                (town.start >= end && are_listed(end..town.start)) || (town.end <= start && are_listed(town.end..start))
            };
            let Some(town) = self.towns().find(is_next) else { break };
            places.insert(if town.start >= end { places.len() } else { 0 }, town);
        }
        places
    }

    pub fn area(&self, places: &[Range<usize>]) -> Area {
        let distance = self.tokens.iter().position(|token| token.is(KILOMETRES) || token.is(MILES));
        let is_beyond = distance.is_some_and(|unit| bound(self.tokens, unit.saturating_sub(1)) == Some(Bound::Floor));
        Area {
            places: places.iter().map(|run| one_line(self.text(self.span_of(run)), 60)).collect(),
            kilometres: self.kilometres(),
            is_excluded: is_beyond || places.first().is_some_and(|first| rules_out_place(self.tokens, first.start)),
        }
    }

    /// The longest names first.
    fn towns(&self) -> impl Iterator<Item = Range<usize>> {
        let runs = (1..=LONGEST_NAME)
            .rev()
            .flat_map(|length| (0..(self.tokens.len() + 1).saturating_sub(length)).map(move |at| at..at + length));
        let is_wordy = |token: &Token| !matches!(token.class, Class::Sign | Class::Number(_));
        runs.filter(move |run| {
            self.tokens[run.clone()].iter().all(is_wordy)
                && run.clone().any(|at| self.looks_named(at))
                && Town::exists(self.text(self.span_of(run)))
        })
    }

    fn looks_named(&self, at: usize) -> bool {
        let (lexis, token) = (&Model::built_in().lexis, &self.tokens[at]);
        let stands_out = token.is_capitalised && (at > 0 || !lexis.is_common(&token.text));
        // March is a town too.
        (stands_out || !lexis.is_seldom_a_skill(&token.text)) && month_of_word(&token.text).is_none()
    }

    fn kilometres(&self) -> Option<u16> {
        self.amount_of(KILOMETRES)
            .or(self.amount_of(MILES).map(|miles| miles * 1.609))
            .map(|distance| distance.round() as u16)
    }
}
