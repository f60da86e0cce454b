//! How much a shared ancestor says about two skills.

use super::{Ontology, SkillId};

const LANGUAGES_ID: &str = "spoken-language";

impl Ontology {
    /// The paper's similarity for two skills that meet at `ancestor`: its depth over the ontology's.
    pub fn depth_similarity(&self, ancestor: SkillId) -> f32 {
        f32::from(self.depth(ancestor)) / f32::from(self.max_depth())
    }

    /// The share of `wanted`'s information content that its `ancestor` carries.
    pub fn relatedness(&self, wanted: SkillId, ancestor: SkillId) -> f32 {
        (self.specificity(ancestor) / self.specificity(wanted).max(f32::EPSILON)).min(1.0)
    }

    /// The deepest node that both skills lie within.
    pub fn lowest_common_ancestor(&self, one: SkillId, other: SkillId) -> SkillId {
        let shared = self.lineage(one).iter().copied().filter(|&ancestor| self.is_within(other, ancestor));
        shared.max_by_key(|&ancestor| (self.depth(ancestor), ancestor)).unwrap_or(SkillId::ROOT)
    }

    /// The steps from `skill` up to `ancestor`, both included, by the first parent that leads there.
    pub fn path_up(&self, skill: SkillId, ancestor: SkillId) -> Vec<SkillId> {
        let step = |&current: &SkillId| {
            self.parents(current).find(|&parent| current != ancestor && self.is_within(parent, ancestor))
        };
        std::iter::successors(Some(skill), step).collect()
    }

    /// A narrow skill of a trade. The bot does not volunteer a language, which could stand for an origin, or a soft skill.
    pub fn is_worth_suggesting(&self, skill: SkillId) -> bool {
        self.specificity(skill) > 0.8
            && self.lineage(skill).iter().all(|&group| self.has_interchangeable_members(group))
    }

    /// Is it worth suggesting, and not asked for already through one of the `wanted` skills?
    pub fn is_worth_adding(&self, skill: SkillId, wanted: &[SkillId]) -> bool {
        let covers = |&known: &SkillId| {
            self.is_within(skill, known) || self.is_within(known, skill) || self.implied(known).contains(&skill)
        };
        self.is_worth_suggesting(skill) && !wanted.iter().any(covers)
    }

    /// Sharing a domain makes two skills no nearer: German does not stand in for Spanish, nor tact for rigour.
    pub fn has_interchangeable_members(&self, group: SkillId) -> bool {
        !matches!(self[group].id.as_str(), LANGUAGES_ID | "personal-skill" | super::graph::ROLES_ID)
    }

    pub fn is_a_language(&self, skill: SkillId) -> bool {
        self.find(LANGUAGES_ID).is_some_and(|languages| self.is_within(skill, languages))
    }
}
