//! Notes, filters and actions in the recruiter's language.

use fluent_bundle::{FluentArgs, FluentValue};

use super::catalogue;
use crate::dialogue::action::{Action, Lift, Subject, Term, Who};
use crate::dialogue::reply::{Arg, Note, note};
use crate::documents::dates::Date;
use crate::pool::PersonKey;
use crate::ranking::fields::Test;
use crate::ranking::{Area, Filter, Target};
use crate::skills::Vocabulary;
use crate::text::{Language, capitalised, one_line};

/// A note whose arguments are all text and numbers.
pub fn sentence(language: Language, note: &Note) -> String {
    format(language, note, &|_| String::new())
}

fn format(language: Language, note: &Note, other: &dyn Fn(&Arg) -> String) -> String {
    let value = |arg: &Arg| match arg {
        Arg::Number(number) => FluentValue::from(*number),
        Arg::Text(text) => text.clone().into(),
        _ => other(arg).into(),
    };
    catalogue::sentence(
        language,
        &note.key,
        &note.args.iter().map(|(name, arg)| (name.as_str(), value(arg))).collect::<FluentArgs<'_>>(),
    )
}

#[derive(Clone, Copy)]
pub struct Phrases<'a> {
    pub language: Language,
    pub vocabulary: &'a Vocabulary,
    /// The message being answered.
    pub typed: &'a str,
    pub name_of: &'a (dyn Fn(PersonKey) -> Option<String> + 'a),
}

impl<'a> Phrases<'a> {
    /// For wording matches, which name nobody.
    pub fn impersonal(language: Language, vocabulary: &'a Vocabulary) -> Self {
        Self { language, vocabulary, typed: "", name_of: &|_| None }
    }

    pub fn text(&self, note: &Note) -> String {
        format(self.language, note, &|arg| self.arg(arg))
    }

    pub fn sentence(&self, note: &Note) -> String {
        capitalised(&self.text(note))
    }

    fn arg(&self, arg: &Arg) -> String {
        match arg {
            Arg::Text(text) => text.clone(),
            Arg::Number(number) => number.to_string(),
            Arg::Target(target) => self.label(target),
            Arg::Filter(filter) => self.text(&self.filter(filter)),
            Arg::Person(key) => (self.name_of)(*key).unwrap_or_else(|| self.text(&note!("erased-name"))),
            Arg::Typed(typed) => one_line(self.typed.get(typed.clone()).unwrap_or_default(), 120),
            Arg::Note(note) => self.text(note),
            Arg::List(items) => items.iter().map(|item| self.arg(item)).collect::<Vec<_>>().join(", "),
        }
    }

    pub fn label(&self, target: &Target) -> String {
        match target {
            Target::AnyOf(members) => self.join(members.iter().map(|member| self.label(member)).collect(), "or"),
            Target::Screening(_) => self.text(&note!("screening-label")),
            _ => target.label(self.vocabulary, self.language),
        }
    }

    /// "A, B or C", where `key` names the last link.
    pub fn join(&self, mut items: Vec<String>, key: &str) -> String {
        match items.pop() {
            Some(last) if !items.is_empty() => self.text(&note!(key, others = items.join(", "), last = last)),
            last => last.unwrap_or_default(),
        }
    }

    fn filter(&self, filter: &Filter) -> Note {
        let duration = |months: u16| {
            if months.is_multiple_of(12) {
                note!("years", count = months / 12)
            } else {
                note!("months", count = months)
            }
        };
        let amount = |hundredths: i64| (hundredths as f64 / 100.0).to_string();
        match filter {
            Filter::With(skill) => note!("filter-with", skill = skill),
            Filter::Without(skill) => note!("filter-without", skill = skill),
            Filter::Years { months, skill: None } => note!("filter-years", time = duration(*months)),
            Filter::Years { months, skill: Some(skill) } => {
                note!("filter-skill-years", time = duration(*months), skill = skill)
            }
            Filter::Recent { months, skill } => note!("filter-recent", time = duration(*months), skill = skill),
            Filter::Place(Area { places, kilometres, is_excluded }) => {
                let place = self.join(places.clone(), "or");
                let inside = match kilometres {
                    Some(distance) => note!("filter-distance", place = place, distance = *distance),
                    None => note!("filter-place", place = place),
                };
                if *is_excluded { note!("not", item = inside) } else { inside }
            }
            Filter::NotFrom(employer) => note!("filter-employer", employer = employer.as_str()),
            Filter::Among(_) => note!("filter-file"),
            Filter::Field { column, test } => {
                let some_of = |values: &[String]| values[..values.len().min(3)].join(" / ");
                let condition = match test {
                    Test::Has(values) => some_of(values).into(),
                    Test::Lacks(values) => note!("not", item = some_of(values)).into(),
                    Test::Is(value) => note!(if *value { "yes" } else { "no" }).into(),
                    Test::AtMost(most) => note!("at-most", value = amount(*most)).into(),
                    Test::AtLeast(least) => note!("at-least", value = amount(*least)).into(),
                    Test::By(month) => note!("by-month", month = Date::from_ordinal(*month).to_string()).into(),
                    Test::NoticeDays(days) => Arg::from(note!("at-most", value = note!("days", count = *days))),
                };
                note!("filter-field", column = one_line(column, 40), condition = condition)
            }
        }
    }

    /// What a recruiter could type to ask for it.
    pub fn command(&self, action: &Action) -> String {
        let mut copy = action.clone();
        let known = |term: &mut Term| if let Term::Known(target) = term { Some(self.label(target)) } else { None };
        let skills: Vec<String> = copy.terms_mut().into_iter().filter_map(known).collect();
        let person = |who: &Who| match (who.number, who.people.first()) {
            (Some(number), _) if !matches!(action, Action::Erase { .. }) => format!("#{number}"),
            (_, key) => key.map_or(String::new(), |&key| self.arg(&Arg::Person(key))),
        };
        let people: Vec<String> = action.people().iter().map(person).collect();
        let value: Arg = match action {
            Action::Search { query, .. } => {
                query.criteria.iter().map(|criterion| &criterion.target).collect::<Vec<_>>().into()
            }
            Action::Weight(_, weight) => super::percent(*weight).into(),
            Action::Years(years, term) => {
                let skill =
                    term.iter().find_map(|term| if let Term::Known(skill) = term { Some(skill.clone()) } else { None });
                (&Filter::years(*years, skill)).into()
            }
            Action::Location(area) => (&Filter::Place(area.clone())).into(),
            Action::Field(Subject::Column(column), test) => {
                (&Filter::Field { column: column.clone(), test: test.clone() }).into()
            }
            Action::Field(Subject::Missing(subject), _) => note!(subject).into(),
            Action::Lift(Lift::Filters(filters)) => filters.iter().collect::<Vec<_>>().into(),
            Action::Lift(Lift::Hidden) => note!("hidden-people").into(),
            Action::NotFrom(employers) => employers.clone().into(),
            Action::TeachKind { skill, .. } => skill.as_str().into(),
            Action::Aggregate(kind) => format!("{kind:?}").into(),
            Action::Selection(kind) | Action::Draw(kind, _) => format!("{kind:?}").into(),
            Action::Show(count) | Action::ShortlistTop { count, .. } => (*count).into(),
            Action::Blind(flag) | Action::Watch(flag) | Action::Export { only_shortlist: flag, .. } => {
                flag.to_string().into()
            }
            _ => "".into(),
        };
        let link = if matches!(action, Action::AnyOf(_)) { "or" } else { "and" };
        self.text(&note!(
            format!("do-{}", action.name()),
            skill = self.join(skills, link),
            who = self.join(people, "and"),
            value = value
        ))
    }
}
