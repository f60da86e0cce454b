//! Reads careers from JSON Lines.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::documents::{Offer, Resume, json};

/// Two splits, each with a wrong resume to draw and more people than a list shows.
const FEWEST: usize = 12;

#[derive(Clone)]
pub struct Career {
    pub offer: Offer,
    pub resume: Resume,
}

impl Career {
    /// Each line has the job `latest` and the list of jobs `earlier`.
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>> {
        let read = |(number, line): (u32, Result<String>)| {
            line.and_then(|line| Self::read(&line, number)).with_context(|| format!("line {number}"))
        };
        let careers: Vec<Self> = json::lines(bytes).map(read).collect::<Result<_>>()?;
        ensure!(careers.len() >= FEWEST, "it has {} careers, and the experiments need {FEWEST}", careers.len());
        Ok(careers)
    }

    fn read(line: &str, number: u32) -> Result<Self> {
        let value = json::parse(line)?;
        let field = |name| value.get(name).cloned().with_context(|| format!("it has no \"{name}\""));
        Ok(Self {
            offer: json::offer(field("latest")?, number).context("\"latest\"")?,
            resume: json::record(json!({"id": number, "experiences": field("earlier")?}))?.resume,
        })
    }
}
