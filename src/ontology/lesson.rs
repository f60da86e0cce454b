//! What recruiters teach the bot in chat.

use serde::{Deserialize, Serialize};

use super::merge::Layer;
use super::{Entry, Kind, Name, Place, id_of};
use crate::text::Language;

/// Skills are named by label, so that a lesson outlives a change of ontology.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lesson {
    /// "Qwik is a front-end framework."
    KindOf { skill: String, group: String },
    /// "Payroll is not close to HR administration."
    Apart(String, String),
}

impl Lesson {
    pub(super) const LAYER: &str = "lessons";

    /// The lessons that change the graph, as one more import.
    pub fn layer(lessons: &[Lesson]) -> Option<Layer> {
        let entry = |lesson: &Lesson| match lesson {
            Lesson::KindOf { skill, group } => {
                let place = Place { file: Self::LAYER.into(), line: 1 };
                Some(Entry {
                    parents: vec![id_of(group)],
                    ..Entry::new(id_of(skill), Kind::Product, Name::new(skill, Language::En), place)
                })
            }
            Lesson::Apart(..) => None,
        };
        let entries: Vec<Entry> = lessons.iter().filter_map(entry).collect();
        (!entries.is_empty()).then(|| Layer { name: Self::LAYER.into(), is_official: false, entries })
    }
}
