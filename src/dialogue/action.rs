//! What a message asks for, as data.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::pool::PersonKey;
use crate::ranking::fields::Test;
use crate::ranking::{Aggregate, Area, Query, Selection, Target};
use crate::skills::Vocabulary;
use crate::text::{Language, rounded};

/// A place in the recruiter's message. Free text may name a person, so sessions keep its place and not its words.
pub type Typed = Range<usize>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Search {
        query: Query,
        /// The terms that neither the ontology nor any resume has.
        unknown: Vec<Typed>,
        /// The details that cannot become filters. Each action only says why.
        declined: Vec<Action>,
    },
    Raise(Term),
    Lower(Term),
    Add(Term),
    Drop(Term),
    Weight(Term, f32),
    Require(Term),
    Optional(Term),
    Exclude(Term),
    AnyOf(Vec<Term>),
    Relate(Term, Term),
    Years(f32, Option<Term>),
    Recent(Term, u16),
    /// Without a place, the distance is from the one in force.
    Location(Area),
    Field(Subject, Test),
    NotFrom(Vec<String>),
    NotSentBefore,
    OnlyFile,
    Lift(Lift),
    IncludeUnknown,
    Aggregate(Aggregate),
    Selection(Selection),
    /// Repeats the draw with this number.
    Draw(Selection, u32),
    Show(u32),
    More,
    Explain(Who),
    WhyNot(Who),
    Similar(Who),
    Hide(Who),
    Compare(Vec<Who>),
    Shortlist(Who),
    Unshortlist(Who),
    ShortlistTop {
        count: u32,
        each: Option<(u32, String)>,
    },
    ShowShortlist,
    Note(Who, Typed),
    Mark(Who, Typed),
    Contact(Who),
    Export {
        as_csv: bool,
        only_shortlist: bool,
    },
    Summary,
    Blind(bool),
    Undo,
    Restart,
    Status,
    Insights(Vec<Term>),
    Help,
    Name(Typed),
    Reopen(Typed),
    ReopenById(i64),
    Searches,
    Watch(bool),
    /// From the bot itself: these new people have entered the top of a watched search.
    Announce {
        search: i64,
        people: Vec<PersonKey>,
    },
    TeachKind {
        skill: String,
        group: Term,
    },
    TeachApart(Term, Term),
    Lessons,
    /// By its number in the list, by a skill that it names, or else the last.
    Unteach {
        number: Option<u32>,
        about: Option<String>,
    },
    Erase {
        who: Who,
        is_confirmed: bool,
    },
    /// Add the uploaded files to the pool.
    Import,
    /// Search with the uploaded document as the offer.
    SearchUpload,
    Outcome(Typed),
    Screen,
    UseScreening,
    Refuse,
    /// A maximum of experience, which is declined since it stands in for age.
    MostYears,
    /// Yes to the open question, or the number of one of its choices.
    Answer(Option<usize>),
    /// Ask whether one of these was meant. With none, ask for what is missing.
    Clarify {
        choices: Vec<Vec<Action>>,
        missing: Option<Missing>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Known(Target),
    Unknown(Typed),
}

/// A candidate, tied to a person as soon as the message is read, so that a reshuffle cannot change who is meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Who {
    pub number: Option<u32>,
    /// One if the reference is clear.
    pub people: Vec<PersonKey>,
}

/// The imported column that a condition is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Column(String),
    /// No column holds it. The text is a key of the catalogue.
    Missing(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lift {
    Filters(Vec<crate::ranking::Filter>),
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    Skill,
    Person,
    Value,
    Place,
    Employer,
}

impl Who {
    pub fn person(key: PersonKey) -> Self {
        Self { number: None, people: vec![key] }
    }
}

impl Action {
    /// Could a wrong guess cost the recruiter something?
    pub fn changes_something(&self) -> bool {
        use Action::*;
        !matches!(
            self,
            Relate(..)
                | Explain(_)
                | WhyNot(_)
                | Compare(_)
                | ShowShortlist
                | Status
                | Insights(_)
                | Help
                | Searches
                | Lessons
                | Refuse
                | MostYears
                | Clarify { .. }
                | Note(..)
                | Name(_)
                | Reopen(_)
                | Outcome(_)
        )
    }

    /// Can it be kept for a later "yes"? One that points into its message cannot.
    pub fn can_wait(&self) -> bool {
        let points_at_text =
            matches!(self, Self::Note(..) | Self::Mark(..) | Self::Name(_) | Self::Reopen(_) | Self::Outcome(_))
                || matches!(self, Self::Search { unknown, .. } if !unknown.is_empty());
        !points_at_text && self.clone().terms_mut().iter().all(|term| matches!(term, Term::Known(_)))
    }

    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        use Action::*;
        match self {
            Raise(term)
            | Lower(term)
            | Add(term)
            | Drop(term)
            | Weight(term, _)
            | Require(term)
            | Optional(term)
            | Exclude(term)
            | Recent(term, _)
            | TeachKind { group: term, .. } => vec![term],
            Years(_, term) => term.iter_mut().collect(),
            AnyOf(terms) | Insights(terms) => terms.iter_mut().collect(),
            Relate(one, other) | TeachApart(one, other) => vec![one, other],
            _ => Vec::new(),
        }
    }

    pub fn people(&self) -> Vec<Who> {
        self.clone().people_mut().to_vec()
    }

    pub fn people_mut(&mut self) -> &mut [Who] {
        use Action::*;
        match self {
            Explain(who)
            | WhyNot(who)
            | Similar(who)
            | Hide(who)
            | Shortlist(who)
            | Unshortlist(who)
            | Note(who, _)
            | Mark(who, _)
            | Contact(who)
            | Erase { who, .. } => std::slice::from_mut(who),
            Compare(all) => all,
            _ => &mut [],
        }
    }

    /// Its name in JSON output and in the catalogue.
    pub fn name(&self) -> String {
        match serde_json::to_value(self) {
            Ok(Value::Object(tagged)) => tagged.into_iter().next().map(|(name, _)| name).unwrap_or_default(),
            other => other.ok().and_then(|value| Some(value.as_str()?.to_owned())).unwrap_or_default(),
        }
    }

    /// The form that `chat --json` prints. `message` is the text that was read.
    pub fn to_json(&self, message: &str, vocabulary: &Vocabulary) -> Value {
        let label = |term: &Term| match term {
            Term::Known(target) => target.label(vocabulary, Language::En),
            Term::Unknown(typed) => message.get(typed.clone()).unwrap_or_default().to_owned(),
        };
        let mut this = self.clone();
        let skills: Vec<String> = this.terms_mut().into_iter().map(|term| label(term)).collect();
        let numbers: Vec<Option<u32>> = self.people().iter().map(|who| who.number).collect();
        let mut json = match self {
            Self::Insights(_) => json!({"about": skills}),
            Self::AnyOf(_) | Self::Relate(..) | Self::TeachApart(..) => json!({"skills": skills}),
            Self::Compare(_) => json!({"candidates": numbers}),
            _ if !skills.is_empty() => json!({"skill": skills[0]}),
            _ if !numbers.is_empty() => json!({"candidate": numbers[0]}),
            Self::Location(Area { places, kilometres, is_excluded }) => {
                json!({"place": (!places.is_empty()).then(|| places.join(" / ")), "kilometres": kilometres, "excluded": is_excluded})
            }
            _ => json!({}),
        };
        let value = match self {
            Self::Weight(_, value) | Self::Years(value, _) => json!(rounded(*value, 3)),
            Self::Aggregate(value) => json!(value),
            Self::Selection(value) => json!(value),
            Self::Show(value) | Self::ShortlistTop { count: value, .. } => json!(value),
            Self::Blind(value) | Self::Watch(value) => json!(value),
            _ => Value::Null,
        };
        if !value.is_null() {
            json["value"] = value;
        }
        json["do"] = json!(self.name());
        json
    }
}
