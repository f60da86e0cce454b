//! Why one person has their score, from the same sources that ranked them.

use anyhow::Result;

use super::Ranker;
use super::query::{Aggregate, Query, Target};
use super::sources::{Basis, Source};
use crate::documents::dates::{Date, End};
use crate::ontology::SkillId;
use crate::pool::{Analysis, Evidence, Person, Setting};

#[derive(Clone, Debug)]
pub struct Explanation {
    pub score: f32,
    /// One for each criterion, in their order.
    pub matches: Vec<Match>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub score: f32,
    /// Its part of the person's score. The parts add up to it.
    pub points: f32,
    pub found: Option<Found>,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// The criterion's target or, in an any-of group, the member that was met.
    pub wanted: Target,
    pub relation: Relation,
    pub skill: Option<SkillId>,
    /// As the resume writes it.
    pub written: String,
    /// The words around it. A structured field has none.
    pub quote: Option<String>,
    pub period: (Option<Date>, Option<End>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    Narrower,
    Implies,
    /// The resume names only a group that the wanted skill belongs to.
    Broader,
    /// Both lie within this group.
    Near(SkillId),
    /// Other words, which the pool's resumes often have beside the wanted ones.
    Accompanies,
    /// A job title that the encoder finds similar.
    Resembles,
    Screened,
}

impl Match {
    /// Does the person have the thing itself?
    pub fn is_met(&self) -> bool {
        self.found
            .as_ref()
            .is_some_and(|found| matches!(found.relation, Relation::Same | Relation::Narrower | Relation::Implies))
    }
}

impl Ranker {
    pub fn explain(&self, query: &Query, person: &Person, analysis: &Analysis<'_>) -> Result<Explanation> {
        let columns = self.columns(query.criteria.iter().map(|criterion| &criterion.target))?;
        let each = query
            .criteria
            .iter()
            .zip(&columns)
            .map(|(criterion, column)| self.best_match(&criterion.target, &column.sources, person, analysis));
        let mut matches: Vec<Match> = each.collect::<Result<_>>()?;
        let weights: Vec<f32> = query.criteria.iter().map(|criterion| f32::from(criterion.weight)).collect();
        let counted = matches.iter_mut().zip(&weights).filter(|(_, weight)| **weight > 0.0);
        let deciding = match query.aggregate {
            Aggregate::Average => {
                counted.for_each(|(found, weight)| found.points = found.score * weight / weights.iter().sum::<f32>());
                None
            }
            Aggregate::Min => counted.min_by(|a, b| a.0.score.total_cmp(&b.0.score)),
            Aggregate::Max => counted.max_by(|a, b| a.0.score.total_cmp(&b.0.score)),
        };
        if let Some((found, _)) = deciding {
            found.points = found.score;
        }
        Ok(Explanation { score: matches.iter().map(|found| found.points).sum(), matches })
    }

    /// How a profile with only `held` would meet `wanted`.
    pub fn relate(&self, wanted: &Target, held: &str) -> Result<Match> {
        let resume = crate::documents::Resume { skills: vec![held.to_owned()], ..Default::default() };
        let person = Person::new(crate::pool::VACANT, String::new(), resume);
        self.best_match(wanted, &self.sources(wanted), &person, &Analysis::of(&person, &self.vocabulary))
    }

    fn best_match(
        &self,
        target: &Target,
        sources: &[Source],
        person: &Person,
        analysis: &Analysis<'_>,
    ) -> Result<Match> {
        let mut best: Option<(u8, &Source, Option<Shown<'_>>)> = None;
        for source in sources {
            let shown = self.shown(&source.basis, analysis);
            let strength = match source.basis {
                Basis::List(list) => self.lists.value(list, person.key)?.unwrap_or(0),
                _ => shown.map_or(0, |(_, evidence)| evidence.strength),
            };
            let score = source.ramp.score(strength);
            if score > best.map_or(0, |(best, ..)| best) {
                best = Some((score, source, shown));
            }
        }
        let Some((score, source, shown)) = best else { return Ok(Match { score: 0.0, points: 0.0, found: None }) };
        let (skill, evidence) = (shown.and_then(|(skill, _)| skill), shown.map(|(_, evidence)| evidence));
        let relation = match source.basis {
            Basis::Skill(wanted) if skill != Some(wanted) => Relation::Narrower,
            Basis::Skill(_) | Basis::Words(_) => Relation::Same,
            Basis::Implied(_) => Relation::Implies,
            Basis::Near { ancestor, .. } if skill == Some(ancestor) => Relation::Broader,
            Basis::Near { ancestor, .. } => Relation::Near(ancestor),
            Basis::List(_) => Relation::Screened,
        };
        let found = Found {
            wanted: target.alternatives()[source.alternative].clone(),
            relation,
            skill,
            written: evidence.map_or(String::new(), |evidence| crate::text::one_line(analysis.written(evidence), 60)),
            quote: evidence
                .filter(|evidence| analysis.passages[evidence.passage].setting != Setting::Label)
                .map(|evidence| analysis.quote(evidence)),
            period: evidence
                .and_then(|evidence| analysis.job_of(evidence))
                .map_or((None, None), |job| (job.start, job.end)),
        };
        Ok(Match { score: f32::from(score) / 255.0, points: 0.0, found: Some(found) })
    }

    /// The strongest evidence that the resume has for a source.
    fn shown<'a>(&self, basis: &Basis, analysis: &'a Analysis<'_>) -> Option<Shown<'a>> {
        let ontology = &self.vocabulary.ontology;
        let strongest = |counts: &dyn Fn(SkillId) -> bool, preferred: Option<SkillId>| {
            let held = analysis.skills.iter().filter(|(skill, _)| counts(**skill));
            held.max_by_key(|(skill, evidence)| {
                (evidence.strength, Some(**skill) == preferred, ontology.depth(**skill), **skill)
            })
            .map(|(&skill, evidence)| (Some(skill), evidence))
        };
        match basis {
            Basis::Skill(wanted) => strongest(&|held| ontology.is_within(held, *wanted), Some(*wanted)),
            Basis::Implied(wanted) => strongest(&|held| ontology.implied(held).contains(wanted), None),
            Basis::Near { branch, .. } => strongest(&|held| ontology.is_within(held, *branch), None),
            Basis::Words(phrases) => {
                let all: Vec<&Evidence> =
                    phrases.iter().map(|phrase| analysis.phrases.get(phrase)).collect::<Option<_>>()?;
                all.into_iter().min_by_key(|evidence| evidence.strength).map(|evidence| (None, evidence))
            }
            Basis::List(_) => None,
        }
    }
}

type Shown<'a> = (Option<SkillId>, &'a Evidence);
