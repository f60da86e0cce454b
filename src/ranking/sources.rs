//! The ways in which a person can meet a criterion, and what each is worth.
//! Both the ranking and its explanation are computed from this one list.

use serde::Deserialize;

use super::Ranker;
use super::query::{ListId, Target};
use crate::ontology::SkillId;
use crate::pool::phrases::{Phrase, parts_of};

/// What the weakest evidence of the skill itself scores. No near match reaches it.
pub const HAS_IT: f32 = 0.7;
/// A near match scores this share of its relatedness.
const NEAR: f32 = 0.85;
/// The share of a near match's score that does not depend on the evidence.
const NEAR_BASE: f32 = 0.6;
/// A broader group than this tells nothing about two skills.
const LEAST_RELATEDNESS: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Skills, roles and phrases, weighed by the evidence for them.
    #[default]
    Evidence,
    /// The paper's equations: skills alone, by the depth of their common ancestor.
    Paper,
}

/// Turns a strength of evidence into a score. Both are bytes, and 255 stands for 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    base: u8,
    gain: u8,
}

impl Ramp {
    pub const IDENTITY: Self = Self { base: 0, gain: u8::MAX };

    /// From `least` for the weakest evidence to `most` for the strongest.
    pub fn new(least: f32, most: f32) -> Self {
        let [least, most] = [least, most].map(|score| (score * 255.0).round() as u8);
        Self { base: least, gain: most - least }
    }

    #[inline(always)]
    pub fn score(self, strength: u8) -> u8 {
        let earned = (u16::from(strength) * (u16::from(self.gain) + 1)) >> 8;
        if strength == 0 { 0 } else { self.base.wrapping_add(earned as u8) }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Which member of an any-of group it serves, else 0.
    pub alternative: usize,
    pub basis: Basis,
    pub ramp: Ramp,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// The skill itself or a narrower one.
    Skill(SkillId),
    Implied(SkillId),
    /// Any skill within `branch`, which meets the wanted one at `ancestor`.
    Near {
        ancestor: SkillId,
        branch: SkillId,
    },
    /// All of these phrases.
    Words(Vec<Phrase>),
    List(ListId),
}

impl Basis {
    /// Does it show the thing itself? Filters look at nothing else.
    pub fn is_direct(&self) -> bool {
        !matches!(self, Self::Near { .. })
    }
}

impl Ranker {
    /// Direct sources come first, so that they explain a tie.
    pub fn sources(&self, target: &Target) -> Vec<Source> {
        let mut sources = Vec::new();
        for (alternative, target) in target.alternatives().iter().enumerate() {
            let mut add = |basis, ramp| sources.push(Source { alternative, basis, ramp });
            let own = if self.scoring == Scoring::Paper { Ramp::new(1.0, 1.0) } else { Ramp::new(HAS_IT, 1.0) };
            let skill = target.skill(&self.vocabulary);
            if let Some(skill) = skill {
                add(Basis::Skill(skill), own);
                if self.scoring != Scoring::Paper {
                    add(Basis::Implied(skill), own);
                }
                self.neighbours(skill, &mut add);
            }
            match target {
                Target::Skill { label: text, .. } | Target::Phrase(text) if skill.is_none() => {
                    add(Basis::Words(parts_of(text)), own)
                }
                Target::Role(title) => {
                    add(Basis::Words(parts_of(title).into_iter().map(Phrase::in_title).collect()), own)
                }
                Target::Screening(list) => add(Basis::List(*list), Ramp::IDENTITY),
                _ => {}
            }
        }
        sources.sort_by_key(|source| !source.basis.is_direct());
        sources
    }

    fn neighbours(&self, wanted: SkillId, add: &mut impl FnMut(Basis, Ramp)) {
        let ontology = &self.vocabulary.ontology;
        let taught_apart: Vec<SkillId> = self
            .apart
            .iter()
            .flat_map(|&(a, b)| [(a, b), (b, a)])
            .filter(|&(own, other)| ontology.is_within(wanted, own) && !ontology.is_within(wanted, other))
            .map(|(_, other)| other)
            .collect();
        let mut ancestors: Vec<SkillId> =
            ontology.lineage(wanted).iter().copied().filter(|&node| node != wanted && node != SkillId::ROOT).collect();
        ancestors.sort_by_key(|&ancestor| std::cmp::Reverse(ontology.depth(ancestor)));
        for ancestor in ancestors {
            let ramp = match self.scoring {
                Scoring::Paper => Ramp::new(ontology.depth_similarity(ancestor), ontology.depth_similarity(ancestor)),
                Scoring::Evidence
                    if ontology.relatedness(wanted, ancestor) < LEAST_RELATEDNESS
                        || !ontology.has_interchangeable_members(ancestor) =>
                {
                    continue;
                }
                Scoring::Evidence => {
                    let most = (NEAR * ontology.relatedness(wanted, ancestor)).min(HAS_IT - 0.01);
                    Ramp::new(NEAR_BASE * most, most)
                }
            };
            // A group that holds a skill taught to be unlike the wanted one is replaced by its other branches.
            let mut branches = vec![ancestor];
            while let Some(branch) = branches.pop() {
                if !taught_apart
                    .iter()
                    .any(|&other| ontology.is_within(other, branch) || ontology.is_within(branch, other))
                {
                    add(Basis::Near { ancestor, branch }, ramp);
                } else if !taught_apart.contains(&branch) {
                    branches.extend(ontology.children(branch));
                }
            }
        }
    }
}
