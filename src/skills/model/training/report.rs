//! Accuracy on labels left out of training, by language and by level of the ontology.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::{Label, classes};
use crate::ontology::{Kind, Ontology};
use crate::skills::model::vectors::{Packed, Vector, cosines, pack};
use crate::text::Language;

const LEVELS: u16 = 3;

#[derive(Debug, Serialize)]
pub struct Accuracy {
    pub language: Language,
    pub labels: usize,
    /// For depths 1 to 3, the share of labels whose predicted skill has a right ancestor there.
    pub levels: Vec<f32>,
    pub skill: f32,
}

/// `vectors` starts with one encoder's vector for each label.
pub fn accuracy(ontology: &Ontology, labels: &[Label<'_>], vectors: &[Vector]) -> Vec<Accuracy> {
    let (skills, packed): (Vec<_>, Vec<Packed>) =
        classes(ontology, labels, vectors).iter().map(|(skill, vector)| (*skill, pack(vector))).unzip();
    let is_tested = |label: &Label<'_>| {
        label.is_held_out && !ontology.is_role(label.skill) && ontology[label.skill].kind != Kind::Heading
    };
    let predict = |(label, vector): (&Label<'_>, &Vector)| {
        let mut best = (f32::MIN, 0);
        cosines(&pack(vector), &packed, |class, cosine| best = if cosine > best.0 { (cosine, class) } else { best });
        (label.language, label.skill, skills[best.1])
    };
    let mut by_language: BTreeMap<Language, Vec<_>> = BTreeMap::new();
    for (language, truth, guess) in
        labels.par_iter().zip(vectors).filter(|(label, _)| is_tested(label)).map(predict).collect::<Vec<_>>()
    {
        by_language.entry(language).or_default().push((truth, guess));
    }
    let share = |outcomes: Vec<bool>| {
        outcomes.iter().filter(|&&is_right| is_right).count() as f32 / outcomes.len().max(1) as f32
    };
    let summarise = |(language, pairs): (Language, Vec<_>)| {
        let at_level = |level| {
            let deep_enough = pairs.iter().filter(|&&(truth, _)| ontology.depth(truth) >= level);
            share(
                deep_enough
                    .map(|&(truth, guess)| {
                        ontology
                            .lineage(truth)
                            .iter()
                            .any(|&node| ontology.depth(node) == level && ontology.is_within(guess, node))
                    })
                    .collect(),
            )
        };
        Accuracy {
            language,
            labels: pairs.len(),
            levels: (1..=LEVELS).map(at_level).collect(),
            skill: share(pairs.iter().map(|(truth, guess)| truth == guess).collect()),
        }
    };
    by_language.into_iter().map(summarise).collect()
}
