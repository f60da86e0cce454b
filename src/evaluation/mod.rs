//! The first paper's experiments, on any set of careers: each person's latest job is an offer, and their earlier
//! jobs are the resume that should match it.

mod bm25;
mod careers;
#[cfg(feature = "bert")]
mod deep;
mod pairs;
mod recruiter;
mod report;
mod trial;

use anyhow::Result;
use indicatif::ProgressBar;
use serde::Serialize;

pub use careers::Career;
use pairs::{Pairs, Quality, Weightings};
use recruiter::Simulation;
use trial::{Coverage, Trial};

use crate::ranking::Scoring;

/// How the paper's deep baseline is fine-tuned.
pub struct FineTuning {
    pub model: String,
    pub steps: usize,
}

#[derive(Serialize)]
pub struct Evaluation {
    pub careers: usize,
    pub rankers: Vec<Outcome>,
}

/// A baseline has only the first two.
#[derive(Serialize)]
pub struct Outcome {
    pub name: &'static str,
    pub pairs: Quality,
    pub weightings: Option<Weightings>,
    pub selections: Vec<Coverage>,
    pub recruiter: Option<Simulation>,
}

impl Outcome {
    fn of_baseline(name: &'static str, pairs: Quality) -> Self {
        Self { name, pairs, weightings: None, selections: Vec::new(), recruiter: None }
    }
}

pub fn evaluate(
    careers: &[Career],
    seed: u32,
    deep: Option<&FineTuning>,
    progress: &ProgressBar,
) -> Result<Evaluation> {
    anyhow::ensure!(
        cfg!(feature = "bert") || deep.is_none(),
        "this build lacks the bert feature; docs/ontology.md says how to build it"
    );
    let pairs = Pairs::draw(careers.len(), seed);
    let mut rankers = Vec::new();
    progress.set_length(2 * recruiter::conversations(careers.len()) as u64);
    for (name, scoring) in [("default", Scoring::Evidence), ("paper", Scoring::Paper)] {
        let trial = Trial::open(careers, scoring)?;
        let queries = trial.queries(careers)?;
        let matches = pairs.map(|pair| trial.matches(&queries[pair.offer], pair.resume))?;
        let quality = Quality::of(&pairs, &matches.iter().map(|matches| matches.score).collect::<Vec<_>>());
        rankers.push(Outcome {
            name,
            weightings: Some(Weightings::of(&pairs, &matches, quality.threshold, seed)),
            pairs: quality,
            selections: trial.coverage(&queries, seed)?,
            recruiter: Some(recruiter::simulate(careers, scoring, progress)?),
        });
    }
    rankers.push(Outcome::of_baseline("BM25", Quality::of(&pairs, &bm25::scores(careers, &pairs)?)));
    #[cfg(feature = "bert")]
    if let Some(tuning) = deep {
        rankers.push(Outcome::of_baseline("BERT", Quality::of(&pairs, &deep::scores(careers, &pairs, tuning, seed)?)));
    }
    Ok(Evaluation { careers: careers.len(), rankers })
}
