//! Why one person has their score, from the same sources that ranked them.

use anyhow::Result;

use super::Ranker;
use super::mix::Mix;
use super::query::{Aggregate, Query, Target};
use super::sources::{Basis, Source};
use crate::documents::dates::{Date, End};
use crate::ontology::SkillId;
use crate::pool::{Analysis, Evidence, Person, Setting};
use crate::text::one_line;

const LONGEST_WRITTEN: usize = 60;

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
    /// Other words of the resume that go with what was asked for and earn points, the weightiest first.
    pub supporting: Vec<String>,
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
    /// Other words, which stand beside the wanted ones in the offer or in the pool's resumes.
    Accompanies,
    /// A job title that has some of the wanted one's words.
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
        let columns = self.columns(query)?;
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
        self.best_match(wanted, &self.sources(wanted, &[])?, &person, &Analysis::of(&person, &self.vocabulary))
    }

    fn best_match(
        &self,
        target: &Target,
        sources: &[Source],
        person: &Person,
        analysis: &Analysis<'_>,
    ) -> Result<Match> {
        let mut best: Option<(u8, &Source, Option<Shown<'_>>)> = None;
        let mut bonus = None;
        for source in sources {
            let shown = self.shown(&source.basis, analysis);
            let strength = match &source.basis {
                Basis::List(list) => self.lists.value(*list, person.key)?.unwrap_or(0),
                Basis::Title(mix) | Basis::Around(mix) => {
                    mix.strength(parts(mix, analysis).map(|(part, _)| part).sum())
                }
                _ => shown.map_or(0, |(_, evidence)| evidence.strength),
            };
            let score = source.ramp.score(strength);
            if matches!(source.basis, Basis::Bonus(_)) {
                bonus = (score > 0).then_some((score, source, shown));
            } else if score > best.map_or(0, |(best, ..)| best) {
                best = Some((score, source, shown));
            }
        }
        let Some((_, source, shown)) = bonus.or(best) else {
            return Ok(Match { score: 0.0, points: 0.0, found: None });
        };
        let score = [best, bonus].iter().flatten().fold(0_u8, |sum, (score, ..)| sum.saturating_add(*score));
        let supporting = match best {
            Some((_, Source { basis: Basis::Around(mix), .. }, _)) => words_of(mix, analysis),
            _ => Vec::new(),
        };
        // A title that has every wanted word is the role itself, whichever source scored it highest.
        let has_it =
            || sources.iter().any(|other| other.basis.is_direct() && self.shown(&other.basis, analysis).is_some());
        let (skill, evidence) = (shown.and_then(|(skill, _)| skill), shown.map(|(_, evidence)| evidence));
        let relation = match source.basis {
            Basis::Skill(wanted) if skill != Some(wanted) => Relation::Narrower,
            Basis::Skill(_) | Basis::Words(_) | Basis::Bonus(_) => Relation::Same,
            Basis::Title(_) | Basis::Near { .. } if matches!(target, Target::Role(_)) && has_it() => Relation::Same,
            Basis::Title(_) => Relation::Resembles,
            Basis::Around(_) => Relation::Accompanies,
            Basis::Implied(_) => Relation::Implies,
            Basis::Near { ancestor, .. } if skill == Some(ancestor) => Relation::Broader,
            Basis::Near { ancestor, .. } => Relation::Near(ancestor),
            Basis::List(_) => Relation::Screened,
        };
        let found = Found {
            wanted: target.alternatives()[source.alternative].clone(),
            relation,
            skill,
            written: evidence.map_or(String::new(), |evidence| match source.basis {
                Basis::Title(_) => one_line(analysis.passages[evidence.passage].text, LONGEST_WRITTEN),
                _ => one_line(analysis.written(evidence), LONGEST_WRITTEN),
            }),
            supporting,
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
                    phrases.iter().map(|&phrase| analysis.phrase(phrase)).collect::<Option<_>>()?;
                all.into_iter().min_by_key(|evidence| evidence.strength).map(|evidence| (None, evidence))
            }
            Basis::Bonus(phrase) => analysis.phrase(*phrase).map(|evidence| (None, evidence)),
            Basis::Title(mix) | Basis::Around(mix) => {
                parts(mix, analysis).max_by_key(|&(part, _)| part).map(|(_, evidence)| (None, evidence))
            }
            Basis::List(_) => None,
        }
    }
}

type Shown<'a> = (Option<SkillId>, &'a Evidence);

/// What each of a mix's phrases that the resume has adds to its sum.
fn parts<'a>(mix: &Mix, analysis: &'a Analysis<'_>) -> impl Iterator<Item = (u32, &'a Evidence)> {
    let found = mix.members.iter().filter_map(|&(phrase, weight)| Some((weight, analysis.phrase(phrase)?)));
    found.map(|(weight, evidence)| (weight * u32::from(evidence.strength), evidence))
}

fn words_of(mix: &Mix, analysis: &Analysis<'_>) -> Vec<String> {
    let mut parts: Vec<(u32, &Evidence)> = parts(mix, analysis).collect();
    parts.sort_by_key(|&(part, _)| std::cmp::Reverse(part));
    let mut words: Vec<String> = Vec::new();
    for written in parts.into_iter().map(|(_, evidence)| one_line(analysis.written(evidence), LONGEST_WRITTEN)) {
        if !words.iter().any(|known| known.to_lowercase().contains(&written.to_lowercase())) {
            words.push(written);
        }
    }
    words
}
