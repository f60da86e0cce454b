//! The paper's classifier: BERT, a trained projection, and one weight vector for each skill.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use ndarray::Array2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::bert::Bert;
use super::nearest::Near;
use super::training::Head;
use super::vectors::{DIMENSIONS, Packed, Vector, cosines, pack};
use crate::ontology::{Ontology, SkillId};

/// In the data folder.
pub const FILE: &str = "classifier.bin";
const FORMAT: u32 = 1;
/// The classifier's part in a blend. Alone it links worse than the student, but it makes other mistakes.
const SHARE: f32 = 0.3;

#[derive(Serialize, Deserialize)]
pub struct Weights {
    format: u32,
    /// The BERT model beneath it: a name or a folder.
    source: String,
    mean: Vec<f32>,
    projection: Vec<f32>,
    /// By skill id, so that it outlives changes to the ontology.
    classes: Vec<(String, Vec<i8>)>,
}

impl Weights {
    pub fn new(source: &str, head: &Head, ontology: &Ontology, classes: &[(SkillId, Vector)]) -> Self {
        let classes =
            classes.iter().map(|(skill, vector)| (ontology[*skill].id.clone(), pack(vector).to_vec())).collect();
        Self {
            format: FORMAT,
            source: source.into(),
            mean: head.mean.to_vec(),
            projection: head.projection.iter().copied().collect(),
            classes,
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(self)?)
    }
}

pub struct Classifier {
    bert: Mutex<Bert>,
    head: Head,
    skills: Vec<SkillId>,
    classes: Vec<Packed>,
}

impl Classifier {
    pub fn load(file: &Path, ontology: &Ontology) -> Result<Self> {
        let damaged =
            || format!("{} is not a classifier of this version; run `shortlister model train` again", file.display());
        let weights: Weights = postcard::from_bytes(&std::fs::read(file)?).with_context(damaged)?;
        ensure!(weights.format == FORMAT, damaged());
        let projection =
            Array2::from_shape_vec((weights.mean.len(), DIMENSIONS), weights.projection).with_context(damaged)?;
        let (skills, classes) = weights
            .classes
            .into_iter()
            .filter_map(|(id, vector)| Some((ontology.find(&id)?, Packed::try_from(vector).ok()?)))
            .unzip();
        Ok(Self {
            bert: Mutex::new(Bert::load(&weights.source)?),
            head: Head { mean: weights.mean.into(), projection },
            skills,
            classes,
        })
    }

    /// Mixes the classifier's view into the student's nearest skills, and adds its own favourites.
    pub fn blend(&self, text: &str, nearest: &mut Vec<Near>) -> Result<()> {
        const FAVOURITES: usize = 10;
        let embedding =
            self.bert.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).embed(&[text], &ProgressBar::hidden())?;
        let mut scores: Vec<(SkillId, f32)> = Vec::with_capacity(self.skills.len());
        cosines(&pack(&self.head.apply(embedding.view())[0]), &self.classes, |class, cosine| {
            scores.push((self.skills[class], cosine))
        });
        scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let floor = nearest.last().map_or(0.0, |last| last.closeness);
        for &(skill, _) in scores.iter().take(FAVOURITES) {
            if !nearest.iter().any(|near| near.skill == skill) {
                nearest.push(Near { skill, closeness: floor });
            }
        }
        let scores: FxHashMap<SkillId, f32> = scores.into_iter().collect();
        for near in nearest.iter_mut() {
            near.closeness += scores.get(&near.skill).map_or(0.0, |score| SHARE * (score - near.closeness));
        }
        nearest.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
        Ok(())
    }
}
