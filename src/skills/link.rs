//! Links a label to a skill: by its name, then by spelling, then by the model.

use serde::Serialize;

use super::Vocabulary;
use super::model::Near;
use crate::ontology::{Kind, SkillId};
use crate::text::words;

/// The closeness at which a skill and "none of them" are equally likely.
const DOUBT: f32 = 0.66;
const SHARPNESS: f32 = 25.0;
/// A group must be likelier than this, and narrower, to be worth naming.
const SURE_GROUP: f32 = 0.7;
const NARROW_GROUP: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Label,
    Spelling,
    Model,
}

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub skill: Option<(SkillId, Via)>,
    /// The narrowest group that the model is sure of, where it is not sure of a skill.
    pub ancestor: Option<SkillId>,
    /// Skills and their confidence, likeliest first.
    pub nearest: Vec<(SkillId, f32)>,
    /// The likeliest skill's ancestors and their confidence, narrowest first.
    pub ancestors: Vec<(SkillId, f32)>,
}

impl Vocabulary {
    /// The skill or role that the ontology lists under this name.
    pub fn named(&self, label: &str) -> Option<SkillId> {
        self.lexicon.whole(&words(label)).map(|hit| hit.spelling.skill)
    }

    /// The first two steps of linking, which need no model.
    pub fn spelled(&self, label: &str) -> Option<(SkillId, Via)> {
        if let Some(skill) = self.named(label) {
            return Some((skill, Via::Label));
        }
        // "Python (primary)", "Angular 14" and "PHP7"
        let bare = label.split('(').next().unwrap_or(label);
        let mut written = words(bare);
        let unversioned = written.iter().rposition(|word| word.case != crate::text::Case::Number)? + 1;
        let is_product = |skill: &SkillId| unversioned == written.len() || self.ontology[*skill].kind == Kind::Product;
        let by_name = self.lexicon.whole(&written[..unversioned]).map(|hit| hit.spelling.skill).filter(is_product);
        written.truncate(unversioned);
        let by_stem = || {
            if let [word] = &written[..] {
                self.lexicon.without_version(bare, word, |_| true).map(|hit| hit.spelling.skill)
            } else {
                None
            }
        };
        by_name.or_else(by_stem).or_else(|| self.speller(bare).correct(bare)).map(|skill| (skill, Via::Spelling))
    }

    pub fn link(&self, label: &str) -> Link {
        if words(label).is_empty() {
            return Link::default();
        }
        let near = self.near(label);
        let weight = |closeness: f32| (SHARPNESS * (closeness - DOUBT)).exp();
        let total = 1.0 + near.iter().map(|near| weight(near.closeness)).sum::<f32>();
        let mut link = Link {
            skill: self.spelled(label),
            nearest: near.iter().map(|near| (near.skill, weight(near.closeness) / total)).collect(),
            ..Link::default()
        };
        if let Some((skill, _)) = link.skill {
            link.nearest.retain(|&(other, _)| other != skill);
            link.nearest.iter_mut().for_each(|(_, confidence)| *confidence = 0.0);
            link.nearest.insert(0, (skill, 1.0));
        }
        let Some(&(likeliest, _)) = link.nearest.first() else { return link };
        let ontology = &self.ontology;
        let within = |group| {
            link.nearest
                .iter()
                .filter(|&&(skill, _)| ontology.is_within(skill, group))
                .map(|(_, confidence)| confidence)
                .sum::<f32>()
        };
        link.ancestors = ontology
            .lineage(likeliest)
            .iter()
            .filter(|&&group| group != likeliest && group != SkillId::ROOT)
            .map(|&group| (group, within(group)))
            .collect();
        link.ancestors.sort_by_key(|&(group, _)| std::cmp::Reverse(ontology.depth(group)));
        if link.skill.is_none() {
            link.skill = self.is_sure(label, &near[0]).then_some((likeliest, Via::Model));
        }
        if link.skill.is_none() && self.has_known_words(label) {
            link.ancestor = link
                .ancestors
                .iter()
                .find(|&&(group, confidence)| confidence >= SURE_GROUP && ontology.specificity(group) >= NARROW_GROUP)
                .map(|&(group, _)| group);
        }
        link
    }

    fn is_sure(&self, label: &str, best: &Near) -> bool {
        if self.ontology[best.skill].kind == Kind::Product {
            // A product is linked only where it is named, so an unknown one never becomes its lookalike.
            let written = words(label);
            return (0..written.len()).any(|at| {
                self.lexicon
                    .longest(&written[at..], |hit| hit.spelling.skill == best.skill && !hit.spelling.ambiguous)
                    .is_some()
            });
        }
        best.closeness >= DOUBT && self.has_known_words(label)
    }

    /// One word that the ontology has nowhere is likelier a product than a new wording.
    fn has_known_words(&self, label: &str) -> bool {
        match &words(label)[..] {
            [word] => self.lexicon.knows(word),
            _ => true,
        }
    }

    /// Names to offer for a label that could not be linked.
    pub fn suggestions(&self, label: &str) -> Vec<SkillId> {
        let mut skills = self.speller(label).resembling(label);
        skills.extend(self.near(label).iter().map(|near| near.skill));
        let mut distinct = Vec::new();
        skills
            .into_iter()
            .filter(|skill| {
                !distinct.contains(skill) && {
                    distinct.push(*skill);
                    true
                }
            })
            .take(3)
            .collect()
    }
}
