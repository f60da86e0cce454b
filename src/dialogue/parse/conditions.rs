//! Conditions on imported columns: "under 55k", "free by March", "degree = MSc".

use std::ops::Range;

use super::intent::Intent;
use super::polarity::{Bound, bound, is_negated};
use super::slots::{Request, YEARS};
use super::tokens::{Class, Token, has};
use crate::dialogue::action::{Action, Subject};
use crate::documents::cells;
use crate::documents::dates::month_of_word;
use crate::documents::table::column_key;
use crate::ranking::fields::{self, Test};
use crate::text::{one_line, words};

pub(super) const MONEY: &str = "k € £ $ euro euros eur pounds gbp dollars usd";

const CHANGES: &str = "raise increase bump lower reduce cut augmente monte baisse reduis";

/// A usual subject of conditions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    RightToWork,
    Notice,
    Availability,
    Pay,
    Contract,
}

impl Topic {
    pub const ALL: [Self; 5] = [Self::RightToWork, Self::Notice, Self::Availability, Self::Pay, Self::Contract];

    /// Its key in the catalogue.
    fn key(self) -> &'static str {
        ["subject-right-to-work", "subject-notice", "subject-availability", "subject-pay", "subject-contract"]
            [self as usize]
    }

    /// The words that ask about it.
    pub fn asked(self) -> &'static str {
        match self {
            Self::RightToWork => {
                "right rtw visa visas permit authorised authorized eligible sponsorship sponsor autorise autorisation sejour droit"
            }
            Self::Notice => "notice preavis",
            Self::Availability => {
                "available availability avail free start starts starting asap immediately ready dispo disponible disponibles disponibilite libre libres demarrer"
            }
            Self::Pay => {
                "salary budget pay rate k € £ $ euros pounds dollars expecting asking salaire pretentions remuneration tjm"
            }
            Self::Contract => {
                "contract contractor contractors perm permanent temp temps temporary interim freelance freelancers part cdi cdd contrat partiel alternance"
            }
        }
    }

    /// Among the details of a search, "start", "part" and "right" are as likely to be about the job.
    fn is_plainly_set_by(self, clause: &[Token]) -> bool {
        match self {
            Self::RightToWork => (has(clause, "right droit") && has(clause, "work travailler")) || has(clause, "rtw"),
            Self::Notice => true,
            Self::Availability => has(clause, "available dispo disponible disponibles asap immediately"),
            Self::Pay => {
                has(clause, MONEY)
                    || (has(clause, "salary salaire") && clause.iter().any(|token| token.number().is_some()))
            }
            Self::Contract => has(clause, "contractors perm permanent freelance freelancers cdi cdd"),
        }
    }

    /// How well a column's name says that it holds this, 0 being best.
    pub fn fit(self, column: &str) -> Option<usize> {
        let parts = match self {
            Self::RightToWork => "righttowork rtw permit authori autoris eligib visa sponsor sejour",
            Self::Notice => "notice preavis",
            Self::Availability => "availab dispo start notice preavis",
            Self::Pay => "salary salaire pay remun pretention compensation dayrate dailyrate tjm",
            Self::Contract => "contract contrat employmenttype jobtype opento",
        };
        parts.split(' ').position(|part| column_key(column).contains(part))
    }
}

fn month_in(clause: &[Token]) -> Option<u16> {
    clause.iter().filter(|token| token.skill().is_none()).find_map(|token| match token.text.as_str() {
        "q1" | "t1" => Some(3),
        "q2" | "t2" | "summer" | "ete" => Some(6),
        "q3" | "t3" | "rentree" | "autumn" | "automne" => Some(9),
        "q4" | "t4" | "christmas" | "noel" => Some(12),
        word => month_of_word(word),
    })
}

/// Is the token at `at` the "and" of "between 45k and 60k"?
pub(super) fn joins_a_range(tokens: &[Token], at: usize) -> bool {
    let before = tokens[..at].iter().rfind(|token| token.number().is_none() && !token.is(MONEY));
    tokens[at].is("and et") && before.is_some_and(|token| token.is("between entre"))
}

impl Request<'_> {
    pub fn conditions(&self) -> Vec<Action> {
        let (mut actions, mut start) = (Vec::new(), 0);
        for end in 0..=self.tokens.len() {
            let is_break = |token: &Token| {
                token.is_pause()
                    || (token.is("and et") && !joins_a_range(self.tokens, end))
                    || (self.intent == Intent::Search && token.is("with who avec qui"))
            };
            if self.tokens.get(end).is_none_or(is_break) {
                actions.extend((start < end).then(|| self.condition(&self.tokens[start..end])).into_iter().flatten());
                start = end + 1;
            }
        }
        if actions.is_empty() {
            actions = self.condition(self.tokens);
        }
        actions.dedup();
        actions
    }

    fn written(&self, tokens: &[Token]) -> &str {
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| self.text(first.span.start..last.span.end))
    }

    fn condition(&self, clause: &[Token]) -> Vec<Action> {
        let named = self.column_in(clause);
        let topic = (Topic::ALL.into_iter().find(|topic| has(clause, topic.asked())))
            .or(month_in(clause).map(|_| Topic::Availability))
            .filter(|topic| named.as_ref().is_none_or(|(column, _)| topic.fit(column).is_some()));
        if self.intent == Intent::Search && !topic.is_some_and(|topic| topic.is_plainly_set_by(clause)) {
            return Vec::new();
        }
        let on = |subject: Subject, tests: Vec<Test>| -> Vec<Action> {
            tests.into_iter().map(|test| Action::Field(subject.clone(), test)).collect()
        };
        let Some(topic) = topic else {
            let seems_to_name_one =
                has(clause, "= : column colonne") || clause.iter().any(|token| token.class == Class::Unknown);
            return match named {
                Some((column, name)) => on(Subject::Column(column), self.on_any_column(clause, name)),
                None if seems_to_name_one => on(Subject::Missing("subject-other".into()), vec![Test::Is(true)]),
                None => Vec::new(),
            };
        };
        let answer = named.as_ref().and_then(|(_, name)| cells::yes_or_no(&clause[name.end..].last()?.text));
        let column = named.map(|(column, _)| column).or_else(|| {
            let columns = self.context().ranker.roster.columns().into_iter();
            columns.filter_map(|column| Some((topic.fit(column)?, column))).min().map(|(_, column)| column.to_owned())
        });
        let age = (topic == Topic::Pay).then(|| age_in(clause)).flatten();
        let tests = match topic {
            Topic::RightToWork => vec![Test::Is(answer.unwrap_or_else(|| has_the_right(clause, column.as_deref())))],
            Topic::Notice => vec![Test::NoticeDays(self.longest_notice(clause))],
            Topic::Availability => Vec::from_iter(self.latest_start(clause).map(Test::By)),
            // "Raise the budget by 5k" names no budget.
            Topic::Pay if has(clause, "by de") && has(clause, CHANGES) && !has(clause, "to a") => Vec::new(),
            Topic::Pay => self.amounts(clause, age, Some(Bound::Ceiling)),
            Topic::Contract => Vec::from_iter(contract(clause, column.as_deref())),
        };
        let subject = column.map_or(Subject::Missing(topic.key().into()), Subject::Column);
        age.map(|_| Action::Refuse).into_iter().chain(on(subject, tests)).collect()
    }

    /// The condition on the column whose name stands at `name`.
    fn on_any_column(&self, clause: &[Token], name: Range<usize>) -> Vec<Test> {
        const LINKS: &str =
            "is isn t n not pas equals equal contains says of column colonne est contient a de just only";
        let amounts = self.amounts(clause, None, None);
        if !amounts.is_empty() {
            return amounts;
        }
        let value = (name.end..clause.len()).find(|&at| clause[at].class != Class::Sign && !clause[at].is(LINKS));
        let (before, value) = clause.split_at(value.unwrap_or(clause.len()));
        let is_wanted = !is_negated(before) && !has(before, "! ≠");
        // In "a Master's degree", the value comes first.
        let before_name = clause[1.min(name.start)..name.start].iter().rfind(|token| !token.is("s"));
        let before_name =
            before_name.filter(|token| value.is_empty() && (token.is_capitalised || token.class == Class::Unknown));
        let value = self.written(before_name.map_or(value, std::slice::from_ref));
        let values = || value.replace(" ou ", " or ").split(" or ").map(|value| one_line(value, 60)).collect();
        vec![match cells::yes_or_no(value).or(value.is_empty().then_some(true)) {
            Some(answer) => Test::Is(answer == is_wanted),
            None if is_wanted => Test::Has(values()),
            None => Test::Lacks(values()),
        }]
    }

    /// The bounds that the clause sets. `age` is the place of a number that is none, and `usual` what a bare amount is.
    fn amounts(&self, clause: &[Token], age: Option<usize>, usual: Option<Bound>) -> Vec<Test> {
        let is_amount =
            |at: &usize| clause[*at].number().is_some() && !clause[*at].is("one un une") && Some(*at) != age;
        // Of "3 years and 55k", the sum of money is meant.
        let is_money = |at: &usize| {
            clause[at.saturating_sub(1)..]
                .iter()
                .take(5)
                .take_while(|token| !token.is(YEARS))
                .any(|token| token.is(MONEY))
        };
        let amounts = || (0..clause.len()).filter(is_amount);
        let Some(first) = amounts().find(is_money).or_else(|| amounts().next()) else { return Vec::new() };
        let range = (first..clause.len()).find(|&at| joins_a_range(clause, at));
        let text = match range {
            Some(and) => format!("{}-{}", self.written(&clause[first..and]), self.written(&clause[and + 1..])),
            None => self.written(&clause[first..]).to_owned(),
        };
        let periods = if usual.is_some() && has(clause, "month monthly pcm mois mensuel") { 12.0 } else { 1.0 };
        let Some([lower, upper]) = cells::amounts(&text).map(|ends| ends.map(|end| (end * periods * 100.0) as i64))
        else {
            return Vec::new();
        };
        // The age's own comparison says nothing about the amount. In "nobody over 50 or over 60k", "nobody" covers both.
        let without_age = |(at, token): &(usize, &Token)| {
            age.is_none_or(|age| age < *at || age > at + 2) || is_negated(std::slice::from_ref(token))
        };
        let earlier = self.parser.earlier_negation(clause);
        let own: Vec<Token> = earlier
            .iter()
            .chain(clause.iter().enumerate().filter(without_age).map(|(_, token)| token))
            .cloned()
            .collect();
        let at = own.iter().position(|token| token.span == clause[first].span).unwrap_or(0);
        let is_open_ended = own[at..].iter().take(3).any(|token| token.is("+"));
        // A range is a floor at its lower end, and a ceiling at its upper.
        match bound(&own, at).or(is_open_ended.then_some(Bound::Floor)).or(usual) {
            _ if range.is_some() => vec![Test::AtLeast(lower), Test::AtMost(upper)],
            Some(Bound::Floor) => vec![Test::AtLeast(lower)],
            Some(Bound::Ceiling) => vec![Test::AtMost(upper)],
            None => Vec::new(),
        }
    }

    fn days(&self, clause: &[Token]) -> Option<u16> {
        let amount = clause.iter().find_map(Token::number).map_or(1.0, |number| number.value);
        fields::days(&format!("{amount} {}", self.written(clause))).map(|days| days.min(3650))
    }

    fn longest_notice(&self, clause: &[Token]) -> u16 {
        let amount = clause.iter().position(|token| token.number().is_some());
        // "No 3 month notice" turns that very period away.
        let is_refused = amount.is_some_and(|at| is_negated(&clause[..at]) && bound(clause, at).is_none());
        self.days(clause).unwrap_or(30).saturating_sub(is_refused.into())
    }

    /// `None` where the clause gives an earliest start, or a time that is not understood.
    fn latest_start(&self, clause: &[Token]) -> Option<u16> {
        let today = self.context().today;
        if has(clause, "after apres") && !is_negated(clause) {
            return None;
        }
        let Some(month) = month_in(clause) else {
            let days = self.days(clause).or((!has(clause, "by before avant ici")).then_some(0));
            return days.map(|days| today.after_days(days));
        };
        let numbers = || clause.iter().filter_map(Token::number).map(|number| number.value);
        let year = numbers().find(|year| (2000.0..2100.0).contains(year));
        let is_before_it = has(clause, "before avant")
            && !has(clause, "end mid late fin mi")
            && numbers().all(|day| day == 1.0 || Some(day) == year);
        Some(year.map_or(today.next(month), |year| year as u16 * 12 + month - 1) - u16::from(is_before_it))
    }

    /// The imported column with the longest name that stands in the tokens, and where.
    pub fn column_in(&self, tokens: &[Token]) -> Option<(String, Range<usize>)> {
        let columns = self.context().ranker.roster.columns();
        let runs = (1..=tokens.len().min(6))
            .rev()
            .flat_map(|length| (0..=tokens.len() - length).map(move |at| at..at + length));
        runs.filter(|run| tokens[run.start].class != Class::Sign && tokens[run.end - 1].class != Class::Sign).find_map(
            |run| {
                let key = column_key(self.text(tokens[run.start].span.start..tokens[run.end - 1].span.end));
                Some((columns.iter().find(|column| column_key(column) == key)?.to_string(), run))
            },
        )
    }
}

/// The place of the 30 in "under 30s on 40k": a bare number of a working age, compared, beside an amount of money.
fn age_in(clause: &[Token]) -> Option<usize> {
    let is = |at: Option<usize>, list| at.and_then(|at| clause.get(at)).is_some_and(|token| token.is(list));
    let is_money = |at: usize| is(at.checked_sub(1), MONEY) || is(Some(at + 1), MONEY);
    let numbers = || (0..clause.len()).filter_map(|at| Some((at, clause[at].number()?.value)));
    let is_an_age = |&(at, value): &(usize, f32)| {
        (16.0..=75.0).contains(&value)
            && !is_money(at)
            && is(at.checked_sub(1), "under over above below than de aged")
            && !is(Some(at + 1), "- — to a % days weeks months hours jours heures mois")
    };
    numbers().find(is_an_age).filter(|_| numbers().any(|(at, _)| is_money(at))).map(|(at, _)| at)
}

/// What the column must say. "Needs visa sponsorship" asks the opposite of "Right to work".
fn has_the_right(clause: &[Token], column: Option<&str>) -> bool {
    let asks_for_a_need = column.is_some_and(|column| {
        ["sponsor", "need", "besoin", "requir"].iter().any(|part| column_key(column).contains(part))
    });
    clause.last().is_some_and(|last| last.is("no non")) == asks_for_a_need
}

fn contract(clause: &[Token], column: Option<&str>) -> Option<Test> {
    const KINDS: [(&str, &str); 7] = [
        ("perm permanent cdi", "permanent perm cdi"),
        ("temp temps temporary interim", "temp temporary interim cdd"),
        ("cdd", "cdd temp temporary"),
        ("part partiel", "part partiel"),
        ("alternance", "alternance"),
        ("freelance freelancers contractor contractors", "freelance contractor contract"),
        ("contract", "contract contractor freelance cdd"),
    ];
    let named = (0..clause.len()).filter_map(|at| Some((at, KINDS.iter().find(|(asked, _)| clause[at].is(asked))?.1)));
    let mut named: Vec<(usize, &str)> = named.collect();
    // "Contract" may be the column's name and "temps" half of "temps partiel", so another kind goes before them.
    if named.iter().any(|&(at, _)| !clause[at].is("contract temps")) {
        named.retain(|&(at, _)| {
            !clause[at].is("contract temps") || clause[..at].last().is_some_and(|link| link.is("or nor"))
        });
    }
    let is_wanted = !is_negated(&clause[..named.first()?.0]);
    // In "perm not freelance", the second kind is no alternative.
    let ends = named.iter().position(|&(at, _)| clause[named[0].0..at].iter().any(|token| token.is("not no pas")));
    named.truncate(ends.unwrap_or(named.len()));
    // Each kind's usual name comes first, since a reply shows only a few.
    let spellings = (0..4)
        .flat_map(|nth| named.iter().filter_map(move |(_, spellings)| spellings.split(' ').nth(nth)))
        .map(str::to_owned);
    Some(match column {
        // A column named "Open to contract" holds yes or no.
        Some(column) if words(column).len() > 2 => Test::Is(is_wanted),
        _ if is_wanted => Test::Has(spellings.chain(["either".into(), "both".into()]).collect()),
        _ => Test::Lacks(spellings.collect()),
    })
}
