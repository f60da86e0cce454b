//! The paper's simulated recruiter, who knows whom they want and types one request a turn until that person is listed.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use indicatif::ProgressBar;
use serde::Serialize;

use super::Career;
use super::trial::Trial;
use crate::engine::{Engine, Request, Seat};
use crate::ontology::SkillId;
use crate::pool::Analysis;
use crate::ranking::{Query, Scoring};
use crate::text::Language;

const POOL: usize = 100;
const MOST_POOLS: usize = 3;
const MOST_TURNS: usize = 100;

#[derive(Serialize)]
pub struct Simulation {
    pub conversations: usize,
    pub success_rate: f64,
    /// Over the successes. Pasting the offer is the first turn.
    pub average_turns: f64,
    /// The share of conversations that end with the person ranked, but below the five shown.
    pub low_rank_rate: f64,
    /// How many turns each success took.
    #[serde(skip)]
    pub turns: Vec<usize>,
}

enum Ending {
    Found { turns: usize },
    RankedLow,
    Unranked,
}

pub fn conversations(careers: usize) -> usize {
    if careers < POOL { careers } else { POOL * (careers / POOL).min(MOST_POOLS) }
}

pub fn simulate(careers: &[Career], scoring: Scoring, progress: &ProgressBar) -> Result<Simulation> {
    let conversations = conversations(careers.len());
    let pools = conversations.div_ceil(POOL);
    let mut endings = Vec::new();
    for first in 0..pools {
        // Spread over the file, which may be sorted by trade.
        let spread =
            (first..conversations).step_by(pools).map(|at| careers[at * careers.len() / conversations].clone());
        let careers: Vec<Career> = spread.collect();
        let trial = Trial::open(&careers, scoring)?;
        let recruiter = Recruiter::new(&trial)?;
        for (wanted, career) in careers.iter().enumerate() {
            endings.push(recruiter.converse(career, wanted)?);
            progress.inc(1);
        }
    }
    let turns: Vec<usize> = endings
        .iter()
        .filter_map(|ending| if let Ending::Found { turns } = ending { Some(*turns) } else { None })
        .collect();
    Ok(Simulation {
        conversations,
        success_rate: turns.len() as f64 / conversations as f64,
        average_turns: turns.iter().sum::<usize>() as f64 / turns.len().max(1) as f64,
        low_rank_rate: endings.iter().filter(|end| matches!(end, Ending::RankedLow)).count() as f64
            / conversations as f64,
        turns,
    })
}

struct Recruiter<'a> {
    trial: &'a Trial,
    engine: Engine,
    /// What each resume names.
    skills: Vec<BTreeSet<SkillId>>,
}

impl<'a> Recruiter<'a> {
    fn new(trial: &'a Trial) -> Result<Self> {
        let skills = |person| Analysis::of(person, &trial.ranker.vocabulary).skills.into_keys().collect();
        let engine = Engine::open(trial.workspace.clone(), Seat::Terminal)?;
        Ok(Self { trial, engine, skills: trial.people.iter().map(skills).collect() })
    }

    fn converse(&self, career: &Career, wanted: usize) -> Result<Ending> {
        let (mut text, mut query, mut shown) = (career.offer.whole_text(), Query::default(), Vec::new());
        let mut uses: HashMap<String, usize> = HashMap::new();
        for turns in 1..=MOST_TURNS {
            let answer = self.engine.answer(&Request::local(&wanted.to_string(), &text))?;
            if !answer.message.candidates.is_empty() {
                shown = answer.message.candidates.iter().filter_map(|listed| listed.id.parse().ok()).collect();
            }
            if shown.contains(&wanted) {
                return Ok(Ending::Found { turns });
            }
            query = answer.query.unwrap_or(query);
            // Among equal priorities, the request made least often, and then the first.
            let requests = self.requests(&query, wanted, &shown)?.into_iter().rev();
            let used = |text: &String| uses.get(text).copied().unwrap_or(0);
            let best = requests.max_by(|a, b| a.0.total_cmp(&b.0).then(used(&b.1).cmp(&used(&a.1))));
            let Some((_, best)) = best else { break };
            *uses.entry(best.clone()).or_default() += 1;
            text = best;
        }
        Ok(if self.trial.matches(&query, wanted)?.score > 0.0 { Ending::RankedLow } else { Ending::Unranked })
    }

    /// Every request that would help, with the paper's priority. Rarer skills come first.
    fn requests(&self, query: &Query, wanted: usize, shown: &[usize]) -> Result<Vec<(f32, String)>> {
        let (vocabulary, listed) = (&self.trial.ranker.vocabulary, shown.len().max(1) as f32);
        let mut own: Vec<SkillId> = self.skills[wanted].iter().copied().collect();
        own.retain(|&skill| query.criteria.iter().all(|asked| asked.target.skill(vocabulary) != Some(skill)));
        own.sort_by_cached_key(|&skill| self.trial.ranker.roster.holders(skill));
        let add = |skill: SkillId| {
            let has_it =
                |person: &&usize| self.skills[**person].iter().any(|&held| vocabulary.ontology.is_within(held, skill));
            let verb = if query.criteria.is_empty() { "find" } else { "add" };
            let having = shown.iter().filter(has_it).count() as f32;
            (listed / (having + 1.0), format!("{verb} {}", vocabulary.ontology[skill].label()))
        };
        let mut requests: Vec<(f32, String)> = own.into_iter().map(add).collect();
        let target = self.trial.matches(query, wanted)?;
        let others: Vec<_> = shown.iter().map(|&person| self.trial.matches(query, person)).collect::<Result<_>>()?;
        for (index, criterion) in query.criteria.iter().enumerate() {
            let having = others.iter().filter(|other| other.matches[index].is_met()).count() as f32;
            let label = criterion.target.label(vocabulary, Language::En);
            requests.push(if target.matches[index].is_met() {
                (listed / (having + 1.0), format!("more weight on {label}"))
            } else {
                (having / listed, format!("less weight on {label}"))
            });
        }
        Ok(requests)
    }
}
