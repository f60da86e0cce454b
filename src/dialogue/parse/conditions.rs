//! Conditions on imported columns: "under 55k", "free by March", "degree = MSc". Also which filter to lift.

use std::ops::Range;

use super::slots::{Request, YEARS};
use super::tokens::{Class, Token};
use crate::dialogue::action::{Action, Lift, Subject};
use crate::documents::cells;
use crate::documents::table::column_key;
use crate::ranking::Filter;
use crate::ranking::fields::{self, Test};
use crate::text::{one_line, words};

const AT_LEAST: &str = "> ≥ least over above minimum min mini plus more higher";
const AT_MOST: &str = "< ≤ most under below max maximum less up cap within moins";
const MONTHS: [&str; 12] = [
    "january jan janvier",
    "february feb fevrier",
    "march mar mars",
    "april apr avril",
    "may mai",
    "june jun juin",
    "july jul juillet",
    "august aug aout",
    "september sep sept septembre rentree",
    "october oct octobre",
    "november nov novembre",
    "december dec decembre christmas noel",
];

/// A usual subject: its catalogue key, the words that ask about it, and parts of the names of columns that hold it.
struct Topic {
    key: &'static str,
    asked: &'static str,
    columns: &'static str,
}

const RIGHT_TO_WORK: Topic = Topic {
    key: "subject-right-to-work",
    asked: "right rtw visa visas permit authorised authorized eligible sponsorship sponsor autorise autorisation sejour droit",
    columns: "righttowork rtw permit authori autoris eligib visa sponsor sejour",
};
const NOTICE: Topic = Topic { key: "subject-notice", asked: "notice preavis", columns: "notice preavis" };
const AVAILABILITY: Topic = Topic {
    key: "subject-availability",
    asked: "available availability avail free start starts starting asap immediately ready dispo disponible disponibles disponibilite libre libres demarrer",
    columns: "availab dispo start notice preavis",
};
const PAY: Topic = Topic {
    key: "subject-pay",
    asked: "salary budget pay rate k € £ $ expecting asking salaire pretentions remuneration tjm",
    columns: "salary salaire pay remun pretention compensation dayrate dailyrate tjm",
};
const CONTRACT: Topic = Topic {
    key: "subject-contract",
    asked: "contract contractor contractors perm permanent temp temporary interim freelance part cdi cdd contrat partiel alternance",
    columns: "contract contrat employmenttype jobtype opento",
};
const TOPICS: [&Topic; 5] = [&RIGHT_TO_WORK, &NOTICE, &AVAILABILITY, &PAY, &CONTRACT];

impl Topic {
    fn holds(&self, column: &str) -> Option<usize> {
        self.columns.split(' ').position(|part| column_key(column).contains(part))
    }
}

impl Request<'_> {
    pub fn conditions(&self) -> Vec<Action> {
        let clauses =
            self.tokens.split(|token| token.is_pause() || token.is("and et")).filter(|clause| !clause.is_empty());
        let mut actions: Vec<Action> = clauses.filter_map(|clause| self.condition(clause)).collect();
        if actions.is_empty() {
            actions.extend(self.condition(self.tokens));
        }
        actions.dedup();
        actions
    }

    fn condition(&self, clause: &[Token]) -> Option<Action> {
        let has = |list| clause.iter().any(|token| token.is(list));
        let text = self.text(clause[0].span.start..clause[clause.len() - 1].span.end);
        // A range is a floor at its lower end, and a ceiling at its upper.
        let bound = |text: &str, is_least: bool| {
            let [lower, upper] = cells::amounts(text)?.map(|amount| (amount * 100.0) as i64);
            Some(if is_least { Test::AtLeast(lower) } else { Test::AtMost(upper) })
        };
        let is_negated = has("no not nobody pas personne too");
        let is_least = match (has(AT_LEAST), has(AT_MOST)) {
            _ if has("au") && has("moins") => true,
            (true, false) => !is_negated,
            (false, true) => is_negated && has("under below less moins <"),
            _ => false,
        };
        let has_month = MONTHS.iter().any(|names| has(names));
        let Some(topic) = TOPICS
            .into_iter()
            .find(|topic| has(topic.asked))
            .or(has_month.then_some(&AVAILABILITY))
            .filter(|topic| self.column_in(clause).is_none_or(|(column, _)| topic.holds(&column).is_some()))
        else {
            let Some((column, named)) = self.column_in(clause) else {
                return (has("= : column colonne") || clause.iter().any(|token| token.class == Class::Unknown))
                    .then(|| Action::Field(Subject::Missing("subject-other".into()), Test::Is(true)));
            };
            let is_link = |token: &&Token| {
                token.class == Class::Sign || token.is("is equals equal contains says of at least most over above under below column colonne est contient a de just only")
            };
            let value = clause[named.end..]
                .iter()
                .find(|token| !is_link(token))
                .map_or("", |token| self.text(token.span.start..clause[clause.len() - 1].span.end));
            let test = match bound(value, is_least).filter(|_| has(AT_LEAST) || has(AT_MOST) || is_negated) {
                Some(bound) => bound,
                None if value.is_empty() => Test::Is(!has("no not pas sans")),
                None => cells::yes_or_no(value).map_or_else(
                    || {
                        Test::Has(
                            value.replace(" ou ", " or ").split(" or ").map(|value| one_line(value, 60)).collect(),
                        )
                    },
                    Test::Is,
                ),
            };
            return Some(Action::Field(Subject::Column(column), test));
        };
        let columns = self.context().ranker.roster.columns();
        let column = self.column_in(clause).map(|(column, _)| column).or_else(|| {
            columns
                .iter()
                .filter_map(|column| Some((topic.holds(column)?, column.to_string())))
                .min()
                .map(|(_, column)| column)
        });
        let amount = clause.iter().find_map(Token::number).map(|number| number.value);
        let days = || fields::days(&format!("{} {text}", amount.unwrap_or(1.0))).map(|days| days.min(3650));
        let today = self.context().today;
        let test = match topic.key {
            key if key == RIGHT_TO_WORK.key
                && let Some((_, named)) = self.column_in(clause)
                && let Some(last) = clause[named.end..].last()
                && let Some(answer) = cells::yes_or_no(&last.text) =>
            {
                Test::Is(answer)
            }
            // "Needs visa sponsorship" asks the opposite of "Right to work".
            key if key == RIGHT_TO_WORK.key => Test::Is(
                clause.last().is_some_and(|last| last.is("no non"))
                    == column.as_deref().is_some_and(|column| {
                        ["sponsor", "need", "besoin", "requir"].iter().any(|part| column_key(column).contains(part))
                    }),
            ),
            key if key == NOTICE.key => Test::NoticeDays(days().unwrap_or(30)),
            key if key == PAY.key => bound(text, is_least)?,
            key if key == CONTRACT.key => {
                let kinds = [
                    ("perm permanent cdi", "permanent perm cdi"),
                    ("contract contractor contractors freelance", "contract contractor freelance cdd"),
                    ("temp temporary interim cdd", "temp temporary interim cdd"),
                    ("part partiel", "part partiel"),
                    ("alternance", "alternance"),
                ];
                let (_, spellings) = clause.iter().find_map(|token| kinds.iter().find(|(asked, _)| token.is(asked)))?;
                // A column named "Open to contract" holds yes or no.
                let is_question = column.as_deref().is_some_and(|column| words(column).len() > 2);
                if is_question {
                    Test::Is(true)
                } else {
                    Test::Has(spellings.split(' ').map(str::to_owned).chain(["either".into(), "both".into()]).collect())
                }
            }
            _ => match MONTHS.iter().position(|names| has(names)) {
                Some(month) => {
                    let numbers = || clause.iter().filter_map(Token::number).map(|number| number.value);
                    let year = numbers().find(|year| (2000.0..2100.0).contains(year));
                    let is_before_it = has("before avant") && numbers().all(|day| day == 1.0 || Some(day) == year);
                    let month = year.map_or(today.next(month as u16 + 1), |year| year as u16 * 12 + month as u16);
                    Test::By(month - u16::from(is_before_it))
                }
                None => Test::By(today.after_days(days().unwrap_or(0))),
            },
        };
        Some(Action::Field(column.map_or(Subject::Missing(topic.key.into()), Subject::Column), test))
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

    /// The filters that the words point at; all of them if they ask for all; else a choice.
    pub fn lift(&self) -> Action {
        let filters = self.context().query.map_or(&[][..], |query| &query.filters);
        let names = |target: &crate::ranking::Target| {
            self.tokens.iter().any(|token| token.skill().is_some_and(|skill| skill.is_same(target)))
        };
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
            Filter::Place { name, .. } => {
                mentions(name)
                    || self.has(
                        "location place anywhere remote distance radius city lieu localisation ville partout rayon",
                    )
            }
            Filter::Field { column, .. } => {
                mentions(column) || TOPICS.iter().any(|topic| topic.holds(column).is_some() && self.has(topic.asked))
            }
            Filter::NotFrom(name) => mentions(name) || self.has("employer client employeur"),
            Filter::Among(_) => self.has("file upload spreadsheet pool database everyone fichier vivier base"),
        };
        let meant: Vec<Filter> = filters.iter().filter(is_meant).cloned().collect();
        let lift = |filters: &[Filter]| Action::Lift(Lift::Filters(filters.to_vec()));
        match filters {
            _ if !meant.is_empty() => lift(&meant),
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
