//! Trains the classifier on BERT's embeddings of the ontology's labels, and then the student on the classifier.
//! Both are seeded, and nothing here needs libtorch.

mod head;
mod loss;
mod report;
mod teaching;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

pub use head::Head;
pub use report::{Accuracy, accuracy};
pub use teaching::teach;

use super::vectors::{DIMENSIONS, Vector, add_scaled, normalise};
use crate::ontology::{Kind, Ontology, SkillId};
use crate::text::{Language, fold};

const SEED: u64 = 7;
const SKILLS_A_BATCH: usize = 512;

/// One name of one skill.
pub struct Label<'a> {
    pub text: &'a str,
    pub skill: SkillId,
    /// Among the skill's names.
    pub position: usize,
    pub language: Language,
    pub is_held_out: bool,
}

/// Every name once for each skill, so that "SQL" cannot be both trained and tested on.
/// With `hold_out`, a tenth of them is kept from training, never a skill's first.
pub fn labels(ontology: &Ontology, hold_out: bool) -> Vec<Label<'_>> {
    let mut rng = ChaCha8Rng::seed_from_u64(SEED);
    let mut labels = Vec::new();
    for skill in ontology.skills() {
        let mut seen = Vec::new();
        for (position, name) in ontology[skill].names.iter().enumerate() {
            if !seen.contains(&fold(&name.text)) {
                seen.push(fold(&name.text));
                labels.push(Label {
                    text: &name.text,
                    skill,
                    position,
                    language: name.language,
                    is_held_out: hold_out && position > 0 && rng.random_ratio(1, 10),
                });
            }
        }
    }
    labels
}

/// The positions in `labels` of each skill's training labels.
fn by_skill(labels: &[Label<'_>]) -> Vec<Vec<usize>> {
    let training: Vec<usize> = (0..labels.len()).filter(|&label| !labels[label].is_held_out).collect();
    training.chunk_by(|&a, &b| labels[a].skill == labels[b].skill).map(<[usize]>::to_vec).collect()
}

/// One pass over the skills, as batches of two labels of each.
/// Half of a batch comes from one part of the tree, since neighbours are the hardest to tell apart.
fn batches(
    ontology: &Ontology,
    labels: &[Label<'_>],
    skills: &[Vec<usize>],
    rng: &mut ChaCha8Rng,
) -> Vec<Vec<[usize; 2]>> {
    let pair = |own: &Vec<usize>, rng: &mut ChaCha8Rng| {
        let mut drawn = own.sample(rng, 2).copied();
        let first = drawn.next().expect("a skill has a label");
        [first, drawn.next().unwrap_or(first)]
    };
    let mut pairs: Vec<[usize; 2]> = skills.iter().map(|own| pair(own, rng)).collect();
    pairs.shuffle(rng);
    let (grouped, mixed) = pairs.split_at_mut(skills.len() / 2);
    grouped.sort_by_cached_key(|&[label, _]| {
        ontology.path_up(labels[label].skill, SkillId::ROOT).into_iter().rev().collect::<Vec<_>>()
    });
    let halves = grouped.chunks(SKILLS_A_BATCH / 2).zip(mixed.chunks(SKILLS_A_BATCH / 2));
    let mut batches: Vec<Vec<[usize; 2]>> = halves.map(|(grouped, mixed)| [grouped, mixed].concat()).collect();
    batches.shuffle(rng);
    batches
}

/// Each skill's weight vector: the centre of its training labels, among which the first counts most.
pub fn classes(ontology: &Ontology, labels: &[Label<'_>], vectors: &[Vector]) -> Vec<(SkillId, Vector)> {
    let centre = |own: Vec<usize>| {
        let mut centre = [0.0; DIMENSIONS];
        own.iter().for_each(|&label| {
            add_scaled(&mut centre, &vectors[label], if labels[label].position == 0 { 3.0 } else { 1.0 })
        });
        normalise(&mut centre);
        (labels[own[0]].skill, centre)
    };
    by_skill(labels)
        .into_iter()
        .map(centre)
        .filter(|&(skill, _)| !ontology.is_role(skill) && ontology[skill].kind != Kind::Heading)
        .collect()
}

/// Each word of the labels alone, so that the student also learns what words mean outside them.
pub fn single_words(labels: &[Label<'_>]) -> Vec<String> {
    let training = labels.iter().filter(|label| !label.is_held_out);
    let words = training.flat_map(|label| label.text.split(|c: char| !c.is_alphabetic())).filter(|word| word.len() > 2);
    Vec::from_iter(words.map(str::to_lowercase).collect::<std::collections::BTreeSet<_>>())
}
