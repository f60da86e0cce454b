//! A throwaway pool that holds the careers' resumes, under one scoring.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::Career;
use crate::pool::{Analysis, Person};
use crate::ranking::{Explanation, Query, Ranker, Scoring, Selection};
use crate::settings::Settings;
use crate::workspace::{Workspace, today};

const LISTED: usize = 10;

pub struct Trial {
    pub workspace: Arc<Workspace>,
    pub ranker: Arc<Ranker>,
    /// In the order of the careers.
    pub people: Vec<Person>,
    _folder: tempfile::TempDir,
}

/// How one selection spreads attention, when every offer lists ten people.
#[derive(Serialize)]
pub struct Coverage {
    pub selection: Selection,
    pub resumes: usize,
    pub mean_score: f64,
}

impl Trial {
    pub fn open(careers: &[Career], scoring: Scoring) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let workspace =
            Workspace::open(&Settings { data: folder.path().join("data"), scoring, ..Settings::default() })?;
        let line = |(id, career): (usize, &Career)| {
            format!("{}\n", serde_json::json!({"id": id, "experiences": career.resume.experiences}))
        };
        let lines: String = careers.iter().enumerate().map(line).collect();
        workspace.import_files("careers", &[("careers.jsonl".into(), lines.into_bytes())], &ProgressBar::hidden())?;
        let mut people = Vec::new();
        workspace.pool.for_each(|person| {
            people.push(person);
            Ok(())
        })?;
        people.sort_by_key(|person| person.id.parse::<usize>().ok());
        ensure!(people.len() == careers.len(), "only {} of {} careers have earlier jobs", people.len(), careers.len());
        Ok(Self { ranker: workspace.ranker()?, workspace: Arc::new(workspace), people, _folder: folder })
    }

    pub fn queries(&self, careers: &[Career]) -> Result<Vec<Query>> {
        self.ranker.warm_up();
        careers.par_iter().map(|career| self.ranker.query_of(&career.offer)).collect()
    }

    pub fn matches(&self, query: &Query, resume: usize) -> Result<Explanation> {
        let person = self.people.get(resume).context("the resume is not in the pool")?;
        self.ranker.explain(query, person, &Analysis::of(person, &self.ranker.vocabulary))
    }

    pub fn coverage(&self, queries: &[Query], seed: u32) -> Result<Vec<Coverage>> {
        let selections = [Selection::Top, Selection::Sampled, Selection::Exponential];
        let mut listed = selections.map(|_| Vec::new());
        for (query, number) in queries.iter().zip(0..) {
            for (selection, listed) in selections.into_iter().zip(&mut listed) {
                let query = Query { selection, seed: seed.wrapping_add(number), ..query.clone() };
                listed.extend(self.ranker.rank(&query, LISTED, today())?.people);
            }
        }
        let coverage = |(selection, listed): (Selection, Vec<crate::ranking::Ranked>)| Coverage {
            selection,
            resumes: listed.iter().map(|ranked| ranked.position).collect::<HashSet<_>>().len(),
            mean_score: listed.iter().map(|ranked| f64::from(ranked.score)).sum::<f64>() / listed.len().max(1) as f64,
        };
        Ok(selections.into_iter().zip(listed).map(coverage).collect())
    }
}
