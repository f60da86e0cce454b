//! What a recruiter is looking for. Sessions store these types, so they hold no name and no resume text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fields::Test;
use crate::ontology::{Kind, Ontology, SkillId};
use crate::pool::PersonKey;
use crate::pool::phrases::Phrase;
use crate::skills::Vocabulary;
use crate::text::Language;

/// More would not fit a phone, nor a recruiter's head.
pub const MOST_CRITERIA: usize = 15;
pub const FULL_WEIGHT: u8 = 100;
pub const USUAL_WEIGHT: u8 = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Query {
    pub criteria: Vec<Criterion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brief: Option<Arc<Brief>>,
    pub filters: Vec<Filter>,
    /// People whose resume says nothing about a filter pass it.
    pub includes_unknown: bool,
    pub hidden: Vec<PersonKey>,
    pub aggregate: Aggregate,
    pub selection: Selection,
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub target: Target,
    /// In percent.
    pub weight: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
}

/// What a search keeps of the offer that it began with.
#[derive(Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Brief {
    /// The skills and phrases that became its first criteria.
    pub topics: Vec<Target>,
    /// Its phrases that some resume uses too, with how often it does, the most distinctive first.
    /// They are hashes, since a rare one may be a name.
    pub words: Vec<(Phrase, u16)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The label finds it again if the id leaves the ontology.
    Skill {
        id: String,
        label: String,
    },
    /// Words that the ontology lacks.
    Phrase(String),
    /// A job title.
    Role(String),
    AnyOf(Vec<Target>),
    /// The probabilities of a screening.
    Screening(ListId),
}

/// Names a stored list of people with a value each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// Stands for a required criterion. It is not stored.
    With(Target),
    Without(Target),
    Years {
        months: u16,
        skill: Option<Target>,
    },
    Recent {
        months: u16,
        skill: Target,
    },
    Place(Area),
    Field {
        column: String,
        test: Test,
    },
    /// Leaves out those whose resume names this employer.
    NotFrom(String),
    /// The people of one uploaded file.
    Among(ListId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    /// Any one of them will do.
    pub places: Vec<String>,
    pub kilometres: Option<u16>,
    pub is_excluded: bool,
}

impl Filter {
    pub fn years(years: f32, skill: Option<Target>) -> Self {
        Self::Years { months: (years * 12.0).round() as u16, skill }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Aggregate {
    #[default]
    Average,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    #[default]
    Top,
    /// Drawn in proportion to the score.
    Sampled,
    /// Drawn in proportion to its exponential.
    Exponential,
}

impl Query {
    pub fn new(criteria: Vec<Criterion>) -> Self {
        Self { criteria, ..Self::default() }
    }

    pub fn position(&self, target: &Target) -> Option<usize> {
        self.criteria.iter().position(|criterion| criterion.target.is_same(target))
    }

    /// The ontology's nodes for its criteria.
    pub fn skills(&self, vocabulary: &Vocabulary) -> Vec<SkillId> {
        let targets = self.criteria.iter().flat_map(|criterion| criterion.target.alternatives());
        targets.filter_map(|target| target.skill(vocabulary)).collect()
    }

    /// The area that people must live in or, with `is_excluded`, outside of.
    pub fn area(&self, is_excluded: bool) -> Option<&Area> {
        self.filters.iter().find_map(|filter| match filter {
            Filter::Place(area) if area.is_excluded == is_excluded => Some(area),
            _ => None,
        })
    }

    /// Removes one of [`Query::all_filters`].
    pub fn lift(&mut self, filter: &Filter) {
        self.filters.retain(|other| other != filter);
        self.criteria.iter_mut().for_each(|criterion| {
            criterion.required &= !matches!(filter, Filter::With(target) if *target == criterion.target)
        });
    }

    /// The must-haves, then the other filters.
    pub fn all_filters(&self) -> Vec<Filter> {
        let required = self.criteria.iter().filter(|criterion| criterion.required);
        required.map(|criterion| Filter::With(criterion.target.clone())).chain(self.filters.iter().cloned()).collect()
    }
}

impl Criterion {
    pub fn new(target: Target, weight: u8) -> Self {
        Self { target, weight, required: false }
    }
}

impl Target {
    pub fn of(skill: SkillId, ontology: &Ontology) -> Self {
        let entry = &ontology[skill];
        if ontology.is_role(skill) {
            Self::Role(entry.label().into())
        } else {
            Self::Skill { id: entry.id.clone(), label: entry.label().into() }
        }
    }

    /// The ontology's node for it, if there is one today.
    pub fn skill(&self, vocabulary: &Vocabulary) -> Option<SkillId> {
        match self {
            Self::Skill { id, label } => vocabulary.ontology.find(id).or_else(|| vocabulary.named(label)),
            Self::Phrase(text) => vocabulary.named(text),
            Self::Role(title) => {
                vocabulary.named(title).filter(|&skill| vocabulary.ontology[skill].kind != Kind::Product)
            }
            Self::AnyOf(_) | Self::Screening(_) => None,
        }
    }

    /// Itself, or the members of an any-of group.
    pub fn alternatives(&self) -> &[Target] {
        if let Self::AnyOf(members) = self { members } else { std::slice::from_ref(self) }
    }

    pub fn id(&self) -> String {
        let slug = |text| crate::ontology::id_of(&crate::text::fold(text));
        match self {
            Self::Skill { id, .. } => id.clone(),
            Self::Phrase(text) => format!("phrase:{}", slug(text)),
            Self::Role(title) => format!("role:{}", slug(title)),
            Self::AnyOf(members) => format!("any:{}", members.iter().map(Self::id).collect::<Vec<_>>().join("|")),
            Self::Screening(_) => "screening".into(),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_kind = std::mem::discriminant(self) == std::mem::discriminant(other);
        self == other || (is_same_kind && !matches!(self, Self::Skill { .. }) && self.id() == other.id())
    }

    pub fn label(&self, vocabulary: &Vocabulary, language: Language) -> String {
        match self {
            Self::Skill { label, .. } => self
                .skill(vocabulary)
                .map_or(label.as_str(), |skill| vocabulary.ontology[skill].label_in(language))
                .into(),
            Self::Phrase(text) | Self::Role(text) => text.clone(),
            Self::AnyOf(members) => {
                members.iter().map(|member| member.label(vocabulary, language)).collect::<Vec<_>>().join(" / ")
            }
            Self::Screening(_) => "screening".into(),
        }
    }
}
