//! A reply before it is worded. Like a session, it holds no name and no resume text.

use serde::{Deserialize, Serialize};

use super::action::{Action, Typed};
use crate::pool::PersonKey;
use crate::ranking::{Filter, Query, Target};
use crate::text::Language;

/// Builds a [`Note`] from a key of the catalogue and its arguments.
macro_rules! note {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::dialogue::Note { key: $key.into(), args: vec![$((stringify!($name).into(), $value.into())),*] }
    };
}
pub(crate) use note;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub language: Language,
    pub is_blind: bool,
    /// The query now in force.
    pub query: Option<Query>,
    /// None when the bot stays silent.
    pub parts: Vec<Part>,
    pub next_steps: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Say(Note),
    /// The criteria and filters, in a sentence.
    Understood,
    List(Listing),
    Why {
        number: Option<u32>,
        person: PersonKey,
    },
    Compare(Vec<(Option<u32>, PersonKey)>),
    Relate(Target, Target),
    Status,
    Question(Vec<Vec<Action>>),
    Shortlist(Vec<PersonKey>),
    Summary(Vec<PersonKey>),
    Contact(PersonKey),
    /// Everyone who passes the filters, or only the shortlist.
    Export {
        as_csv: bool,
        only_shortlist: bool,
        shortlist: Vec<PersonKey>,
    },
    Searches,
    Report(i64),
}

/// One sentence of the catalogue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub key: String,
    pub args: Vec<(String, Arg)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arg {
    Text(String),
    Number(usize),
    Target(Target),
    Filter(Filter),
    Person(PersonKey),
    Typed(Typed),
    Note(Box<Note>),
    List(Vec<Arg>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub first_number: u32,
    /// Each person with their number in the list before, if they were in it.
    pub people: Vec<(PersonKey, Option<u32>)>,
    pub shows_moves: bool,
}

macro_rules! arg_from {
    ($($source:ty => |$value:ident| $arg:expr),* $(,)?) => {
        $(impl From<$source> for Arg {
            fn from($value: $source) -> Self {
                $arg
            }
        })*
    };
}

arg_from! {
    String => |text| Self::Text(text),
    &str => |text| Self::Text(text.into()),
    usize => |number| Self::Number(number),
    u32 => |number| Self::Number(number as usize),
    u16 => |number| Self::Number(number.into()),
    u8 => |number| Self::Number(number.into()),
    Target => |target| Self::Target(target),
    &Target => |target| Self::Target(target.clone()),
    &Filter => |filter| Self::Filter(filter.clone()),
    PersonKey => |key| Self::Person(key),
    Typed => |typed| Self::Typed(typed),
    Note => |note| Self::Note(Box::new(note)),
}

impl<T: Into<Arg>> From<Vec<T>> for Arg {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
