//! The ways in which a person can meet a criterion, and what each is worth.
//! Both the ranking and its explanation are computed from this one list.

use anyhow::Result;
use serde::Deserialize;

use super::Ranker;
use super::mix::Mix;
use super::query::{ListId, Target};
use crate::ontology::{Kind, SkillId};
use crate::pool::phrases::{Phrase, parts_of};

/// What the weakest evidence of the skill itself scores. No near match reaches it.
pub const HAS_IT: f32 = 0.7;
/// A near match scores this share of its relatedness.
const NEAR: f32 = 0.85;
const OF_TYPED_SKILL: Neighbours = Neighbours { shares: [0.6, 1.0], least_relatedness: 0.05 };
const OF_OFFERS_PRODUCT: Neighbours = Neighbours { shares: [0.6, 1.0], least_relatedness: 0.3 };
/// Another general skill tells less than another product does, and another role less again.
const OF_OFFERS_SKILL: Neighbours = Neighbours { shares: [0.04, 0.4], least_relatedness: 0.3 };
const OF_ROLE: Neighbours = Neighbours { shares: [0.06, 0.25], least_relatedness: 0.5 };
/// What a title scores that names the same role among other words.
const PARTLY_THE_ROLE: [f32; 2] = [0.06, 0.5];
/// The most that the words around a criterion can score.
const AROUND: f32 = 0.68;
/// They stay below a close neighbour of a product: Vue.js says more about Angular than the words of its trade do.
const AROUND_A_PRODUCT: f32 = 0.4;
/// What the weakest evidence of an offer's phrase adds to that.
const FAINT_PHRASE: f32 = 0.12;
/// What a short time in the wanted role scores.
const BRIEF_ROLE: f32 = 0.1;

/// How much the neighbours of a criterion count.
#[derive(Clone, Copy)]
struct Neighbours {
    /// The share of a near match's score that the weakest and the strongest evidence earn.
    shares: [f32; 2],
    /// A broader group tells nothing.
    least_relatedness: f32,
}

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
    /// An offer's phrase itself. Its score is added to that of the words around it.
    Bonus(Phrase),
    /// Some of a job title's words.
    Title(Mix),
    /// Other words that go with the wanted ones.
    Around(Mix),
    List(ListId),
}

impl Basis {
    /// Does it show the thing itself? Filters look at nothing else.
    pub fn is_direct(&self) -> bool {
        !matches!(self, Self::Near { .. } | Self::Title(_) | Self::Around(_))
    }
}

impl Ranker {
    /// `related` has the words that go with each topic of the offer. Direct sources come first, to explain a tie.
    pub fn sources(&self, target: &Target, related: &[(&Target, Mix)]) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        for (alternative, member) in target.alternatives().iter().enumerate() {
            let mut add = |basis, ramp| sources.push(Source { alternative, basis, ramp });
            let around = related.iter().find(|(topic, _)| *topic == member).map(|(_, mix)| mix.clone());
            match (member, member.skill(&self.vocabulary)) {
                (Target::Screening(list), _) => add(Basis::List(*list), Ramp::IDENTITY),
                (_, Some(skill)) if self.scoring == Scoring::Paper => {
                    add(Basis::Skill(skill), Ramp::new(1.0, 1.0));
                    self.neighbours(skill, OF_TYPED_SKILL, &mut add);
                }
                (Target::Role(title), role) => self.role_sources(title, role, &mut add)?,
                (_, Some(skill)) => {
                    add(Basis::Skill(skill), Ramp::new(HAS_IT, 1.0));
                    add(Basis::Implied(skill), Ramp::new(HAS_IT, 1.0));
                    // A typed skill rests on the ontology alone.
                    let (neighbours, most) = match self.vocabulary.ontology[skill].kind {
                        _ if around.is_none() => (OF_TYPED_SKILL, 0.0),
                        Kind::Product => (OF_OFFERS_PRODUCT, AROUND_A_PRODUCT),
                        _ => (OF_OFFERS_SKILL, AROUND),
                    };
                    self.neighbours(skill, neighbours, &mut add);
                    around.into_iter().for_each(|mix| add(Basis::Around(mix), Ramp::new(0.0, most)));
                }
                (Target::Skill { label: text, .. } | Target::Phrase(text), None) => {
                    self.phrase_sources(text, around, &mut add)?;
                }
                (Target::AnyOf(_), None) => {}
            }
        }
        sources.sort_by_key(|source| !source.basis.is_direct());
        Ok(sources)
    }

    fn phrase_sources(&self, text: &str, mut around: Option<Mix>, add: &mut impl FnMut(Basis, Ramp)) -> Result<()> {
        let parts = parts_of(text);
        match parts[..] {
            _ if self.scoring == Scoring::Paper => add(Basis::Words(parts), Ramp::new(1.0, 1.0)),
            // Picked from an offer, a phrase names a topic, and may be in a resume by chance.
            [phrase] if around.is_some() => add(Basis::Bonus(phrase), Ramp::new(FAINT_PHRASE, 1.0 - AROUND)),
            _ => {
                if let [phrase] = parts[..] {
                    around = Mix::of_companions(phrase, self.sample()?);
                }
                add(Basis::Words(parts), Ramp::new(HAS_IT, 1.0));
            }
        }
        around.into_iter().for_each(|mix| add(Basis::Around(mix), Ramp::new(0.0, AROUND)));
        Ok(())
    }

    /// A title counts by its words, and through the ontology for synonyms and other languages.
    fn role_sources(&self, title: &str, role: Option<SkillId>, add: &mut impl FnMut(Basis, Ramp)) -> Result<()> {
        add(Basis::Words(parts_of(title).into_iter().map(Phrase::in_title).collect()), Ramp::new(BRIEF_ROLE, 1.0));
        add(Basis::Title(Mix::of_title(title, self.sample()?, &self.vocabulary)), Ramp::IDENTITY);
        if let Some(role) = role {
            add(Basis::Skill(role), Ramp::new(BRIEF_ROLE, 1.0));
            self.neighbours(role, OF_ROLE, add);
        } else if let Some(named) = self.vocabulary.roles_in(title, &crate::text::words(title)).first() {
            // "Senior Java developer" is no role of the ontology, but it names one.
            let [least, most] = PARTLY_THE_ROLE;
            add(Basis::Near { ancestor: named.skill, branch: named.skill }, Ramp::new(least, most));
        }
        Ok(())
    }

    fn neighbours(&self, wanted: SkillId, neighbours: Neighbours, add: &mut impl FnMut(Basis, Ramp)) {
        let Neighbours { shares, least_relatedness } = neighbours;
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
                    if ontology.relatedness(wanted, ancestor) < least_relatedness
                        || !ontology.has_interchangeable_members(ancestor) =>
                {
                    continue;
                }
                Scoring::Evidence => {
                    let full = (NEAR * ontology.relatedness(wanted, ancestor)).min(HAS_IT - 0.01);
                    Ramp::new(shares[0] * full, shares[1] * full)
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
