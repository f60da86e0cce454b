//! A message with an unknown skill or person is not carried out in part: it gets one sentence and changes nothing.

use anyhow::Result;

use super::Turn;
use crate::dialogue::action::{Action, Term, Who};
use crate::dialogue::reply::note;
use crate::dialogue::session::Step;
use crate::ranking::{Filter, Target};

fn is_too_long(filter: &Filter) -> bool {
    const LONGEST_CAREER_MONTHS: u16 = 60 * 12;
    matches!(filter, Filter::Years { months, .. } if *months > LONGEST_CAREER_MONTHS)
}

impl Turn<'_> {
    pub(super) fn is_valid(&mut self, actions: &[Action]) -> Result<bool> {
        for (index, action) in actions.iter().enumerate() {
            if !(self.knows_terms(actions, index) && self.knows_people(actions, index)?) {
                return Ok(false);
            }
            let refusal = match action {
                Action::Weight(_, value) if !(0.0..=1.0).contains(value) => note!("bad-weight"),
                Action::Years(years, _) if is_too_long(&Filter::years(*years, None)) => note!("bad-years"),
                Action::Search { query, .. } if query.filters.iter().any(is_too_long) => note!("bad-years"),
                Action::TeachKind { .. } | Action::TeachApart(..) | Action::Unteach { .. } | Action::Erase { .. }
                    if !self.input.is_administrator =>
                {
                    note!("administrators-only")
                }
                Action::Undo
                    if !self.input.is_administrator && self.session.history.last().is_some_and(Step::has_lessons) =>
                {
                    note!("administrators-only")
                }
                _ => continue,
            };
            self.say(refusal);
            return Ok(false);
        }
        Ok(true)
    }

    fn knows_terms(&mut self, actions: &[Action], index: usize) -> bool {
        let unknown = |term: &mut Term| if let Term::Unknown(typed) = term { Some(typed.clone()) } else { None };
        let Some(typed) = actions[index].clone().terms_mut().into_iter().find_map(unknown) else { return true };
        let nearest = self.nearest(&typed);
        let with = |target: &Target| {
            let mut actions = actions.to_vec();
            actions[index]
                .terms_mut()
                .into_iter()
                .filter(|term| **term == Term::Unknown(typed.clone()))
                .for_each(|term| *term = Term::Known(target.clone()));
            actions
        };
        self.session.question =
            nearest.iter().map(with).filter(|actions| actions.iter().all(Action::can_wait)).collect();
        let numbered: Vec<_> = nearest
            .iter()
            .zip(1_u32..)
            .map(|(target, number)| note!("numbered", number = number, item = target))
            .collect();
        self.say(note!("unknown-skill", typed = typed, nearest = numbered, count = self.session.question.len()));
        false
    }

    fn knows_people(&mut self, actions: &[Action], index: usize) -> Result<bool> {
        const MOST_NAMESAKES: usize = 5;
        for who in &actions[index].people() {
            let listed = self.session.list_seen_by(self.input).len();
            match (&who.people[..], who.number) {
                (&[key], _) if self.desk.person(key)?.is_some() => continue,
                ([_], _) => self.say(note!("person-gone")),
                ([], Some(_)) if listed == 0 => self.say(note!("no-list")),
                ([], Some(number)) => self.say(note!("no-such-number", number = number, last = listed)),
                ([], None) => self.say(note!("no-such-name")),
                (namesakes, _) if namesakes.len() > MOST_NAMESAKES || !actions.iter().all(Action::can_wait) => {
                    self.say(note!("many-namesakes"))
                }
                (namesakes, _) => {
                    let with = |&key| {
                        let mut actions = actions.to_vec();
                        actions[index]
                            .people_mut()
                            .iter_mut()
                            .filter(|other| *other == who)
                            .for_each(|other| *other = Who::person(key));
                        actions
                    };
                    self.clarify(namesakes.iter().map(with).collect(), None);
                }
            }
            return Ok(false);
        }
        Ok(true)
    }
}
