//! Chooses and weighs the criteria of a job offer.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Ranker;
use super::demands::{Demand, demands};
use super::query::{Criterion, MOST_CRITERIA, Target};
use crate::documents::Offer;
use crate::ontology::SkillId;
use crate::text::words;

impl Ranker {
    /// The offer's wording sets weights. Only a recruiter makes a criterion a filter.
    pub fn criteria_of(&self, offer: &Offer) -> Result<Vec<Criterion>> {
        let ontology = &self.vocabulary.ontology;
        let text = format!("{}\n\n{}", offer.title.as_deref().unwrap_or_default(), offer.text);
        let written = words(&text);
        let demands = demands(&text, &written);
        let mut skills: FxHashMap<SkillId, (Demand, usize)> = FxHashMap::default();
        for mention in self.vocabulary.skills_in(&text, &written) {
            let (demand, count) = skills.entry(mention.skill).or_insert((Demand::Aside, 0));
            (*demand, *count) = (demands[mention.words.start].max(*demand), *count + 1);
        }
        let mut ranked: Vec<(f32, SkillId, u8)> = skills
            .into_iter()
            .filter(|(_, (demand, _))| *demand != Demand::Aside)
            .map(|(skill, (demand, count))| {
                (
                    f32::from(demand.weight()) * ontology.specificity(skill) * (count as f32).sqrt(),
                    skill,
                    demand.weight(),
                )
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        Ok(ranked
            .into_iter()
            .take(MOST_CRITERIA)
            .map(|(_, skill, weight)| Criterion::new(Target::of(skill, ontology), weight))
            .collect())
    }
}
