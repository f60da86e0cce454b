//! Actions that set and lift filters.

use std::mem::discriminant;

use super::{Turn, target};
use crate::dialogue::action::{Action, Lift, Missing, Subject};
use crate::dialogue::reply::note;
use crate::ranking::fields::Test;
use crate::ranking::{Area, Filter};
use crate::text::Town;

const MOST_FILTERS: usize = 30;

impl Turn<'_> {
    pub(super) fn filter(&mut self, action: &Action) {
        match action {
            Action::Years(years, term) => {
                let skill = term.as_ref().map(target);
                skill.into_iter().for_each(|skill| self.count_too(skill));
                self.add_filter(Filter::years(*years, skill.cloned()));
            }
            Action::Recent(term, months) => {
                self.count_too(target(term));
                self.add_filter(Filter::Recent { months: *months, skill: target(term).clone() });
            }
            Action::Location(area) => self.locate(area.clone()),
            Action::Field(Subject::Column(column), test) => {
                self.add_filter(Filter::Field { column: column.clone(), test: test.clone() })
            }
            Action::Field(Subject::Missing(subject), _) => {
                let columns: Vec<String> =
                    self.ranker.roster.columns().into_iter().take(12).map(str::to_owned).collect();
                self.say(note!("no-such-column", subject = note!(subject), count = columns.len(), columns = columns));
            }
            Action::NotFrom(employers) => {
                employers.iter().for_each(|employer| self.add_filter(Filter::NotFrom(employer.clone())))
            }
            Action::OnlyFile => match self.session.imported {
                Some(list) => self.add_filter(Filter::Among(list)),
                None => self.say(note!("no-file")),
            },
            _ => unreachable!("it sets no filter"),
        }
    }

    fn locate(&mut self, mut area: Area) {
        if area.places.is_empty() {
            area.places = self.search().query.area(false).map_or(Vec::new(), |current| current.places.clone());
        }
        match area.places.iter().find(|name| area.kilometres.is_some() && Town::in_address(name).is_none()) {
            Some(name) => self.say(note!("unknown-town", place = name.as_str())),
            None if area.places.is_empty() => self.clarify(Vec::new(), Some(Missing::Place)),
            None => self.add_filter(Filter::Place(area)),
        }
    }

    /// A skill that is filtered on is scored too, so that the reasons show it.
    fn count_too(&mut self, skill: &crate::ranking::Target) {
        if !self
            .search()
            .query
            .criteria
            .iter()
            .any(|criterion| criterion.target.alternatives().iter().any(|member| member.is_same(skill)))
        {
            self.add(skill);
        }
    }

    /// A new place, budget or minimum replaces the old one.
    pub(super) fn add_filter(&mut self, new: Filter) {
        let is_replaced = |old: &Filter| match (old, &new) {
            (Filter::Years { skill: old, .. }, Filter::Years { skill: new, .. }) => old == new,
            (Filter::Recent { skill: old, .. }, Filter::Recent { skill: new, .. }) => old == new,
            (Filter::Field { column: old, test: old_test }, Filter::Field { column: new, test }) => {
                let is_a_choice = |test: &Test| matches!(test, Test::Has(_) | Test::Lacks(_));
                old == new
                    && (discriminant(old_test) == discriminant(test) || (is_a_choice(old_test) && is_a_choice(test)))
            }
            (Filter::Place(old), Filter::Place(new)) => {
                !(old.is_excluded || new.is_excluded) || old.places.iter().all(|place| new.places.contains(place))
            }
            (Filter::Among(_), Filter::Among(_)) => true,
            _ => *old == new,
        };
        if self.search().query.filters.iter().filter(|old| !is_replaced(old)).count() >= MOST_FILTERS {
            return self.say(note!("too-many-filters", limit = MOST_FILTERS));
        }
        self.change(note!("filter-added", filter = &new), |search| {
            search.query.filters.retain(|old| !is_replaced(old));
            search.query.filters.push(new.clone());
        });
    }

    pub(super) fn remove_filter(&mut self, filter: &Filter) {
        self.change(note!("filter-lifted", filter = filter), |search| search.query.lift(filter));
    }

    pub(super) fn lift(&mut self, lift: &Lift) {
        match lift {
            Lift::Hidden => self.change(note!("unhidden", count = self.search().query.hidden.len()), |search| {
                search.query.hidden.clear()
            }),
            Lift::Filters(filters) if filters.is_empty() => self.say(note!("no-filters")),
            Lift::Filters(filters) => filters.iter().for_each(|filter| self.remove_filter(filter)),
        }
    }
}
