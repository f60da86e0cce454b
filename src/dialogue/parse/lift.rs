//! Which filter a request wants lifted.

use super::conditions::Topic;
use super::people::exception_in;
use super::polarity::waives;
use super::slots::{Request, YEARS};
use crate::dialogue::action::{Action, Lift};
use crate::ranking::{Filter, Target};
use crate::text::words;

impl Request<'_> {
    /// The filters that the words point at; all of them if they ask for all; else a choice.
    pub fn lift(&self) -> Action {
        let filters = self.context().query.map_or(&[][..], |query| &query.filters);
        let names =
            |target: &Target| self.tokens.iter().any(|token| token.skill().is_some_and(|skill| skill.is_same(target)));
        let names_a_skill = self.tokens.iter().any(|token| token.skill().is_some());
        let mentions = |name: &str| {
            words(name).iter().any(|part| {
                words(self.text(self.span())).iter().any(|word| word.form == part.form && word.span().len() > 2)
            })
        };
        let is_meant = |filter: &&Filter| match filter {
            Filter::With(target) | Filter::Without(target) => names(target),
            Filter::Years { skill, .. } => {
                skill.as_ref().map_or(!names_a_skill, |skill| names(skill) || !names_a_skill)
                    && (self.has(YEARS) || self.has("experience xp seniority juniors anciennete") || names_a_skill)
            }
            Filter::Recent { skill, .. } => names(skill) || self.has("recent recently recency"),
            Filter::Place(area) => {
                area.places.iter().any(|name| mentions(name))
                    || self.has(
                        "location place anywhere remote distance radius city lieu localisation ville partout rayon",
                    )
            }
            Filter::Field { column, .. } => {
                mentions(column)
                    || Topic::ALL.iter().any(|topic| topic.fit(column).is_some() && self.has(topic.asked()))
            }
            Filter::NotFrom(name) => mentions(name) || self.has("employer client employeur"),
            Filter::Among(_) => self.has("file upload spreadsheet pool database everyone fichier vivier base"),
        };
        let is_an_exception = exception_in(self.tokens).is_some() && filters.iter().any(|filter| is_meant(&filter));
        let meant: Vec<Filter> = filters.iter().filter(|filter| is_meant(filter) != is_an_exception).cloned().collect();
        let lift = |filters: &[Filter]| Action::Lift(Lift::Filters(filters.to_vec()));
        match filters {
            _ if !meant.is_empty() || is_an_exception || waives(self.tokens) => lift(&meant),
            _ if self.has("hidden unhide masques") => Action::Lift(Lift::Hidden),
            [] => lift(&[]),
            _ if self.has("filters filtres all tous") => lift(filters),
            _ => Action::Clarify {
                choices: filters.chunks(1).take(5).map(|filter| vec![lift(filter)]).collect(),
                missing: None,
            },
        }
    }
}
