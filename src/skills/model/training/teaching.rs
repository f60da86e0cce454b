//! The student first learns to imitate the classifier, then also to pull one skill's labels together.

use indicatif::ProgressBar;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::head::as_vectors;
use super::loss::{hierarchical, through_normalising};
use super::{Label, SEED, batches, by_skill};
use crate::ontology::{Ontology, SkillId};
use crate::skills::model::student::{ROWS, Student, features};
use crate::skills::model::vectors::{DIMENSIONS, Vector, add_scaled, normalise};

const IMITATION_PASSES: usize = 4;
const JOINT_PASSES: usize = 30;
const RATE: f32 = 0.05;
/// The weight of staying near the classifier while labels are pulled together.
const IMITATION_WEIGHT: f32 = 6.0;
/// Leaving features out at random makes each of them useful on words that training never saw.
const DROPOUT: f64 = 0.2;

/// `texts` starts with the labels. The rest only teach the student to imitate. `targets` has a vector for each.
pub fn teach(
    ontology: &Ontology,
    labels: &[Label<'_>],
    texts: &[&str],
    targets: &[Vector],
    progress: &ProgressBar,
) -> Student {
    let mut rng = ChaCha8Rng::seed_from_u64(SEED);
    let mut pupil = Pupil {
        rows: (0..ROWS).map(|_| std::array::from_fn(|_| rng.random_range(-0.005..0.005))).collect(),
        squares: vec![1e-4; ROWS],
        features: texts.par_iter().map(|text| features(text)).collect(),
        targets,
    };
    let mut all: Vec<usize> =
        (0..texts.len()).filter(|&text| labels.get(text).is_none_or(|label| !label.is_held_out)).collect();
    progress.set_length((IMITATION_PASSES + JOINT_PASSES) as u64);
    for _ in progress.wrap_iter(0..IMITATION_PASSES) {
        all.shuffle(&mut rng);
        all.chunks(256).for_each(|batch| pupil.step(batch, &mut rng, |_| Vec::new()));
    }
    let skills = by_skill(labels);
    for _ in progress.wrap_iter(0..JOINT_PASSES) {
        for batch in batches(ontology, labels, &skills, &mut rng) {
            let batch_skills: Vec<SkillId> = batch.iter().map(|&[label, _]| labels[label].skill).collect();
            let mut texts: Vec<usize> = (0..2).flat_map(|side| batch.iter().map(move |pair| pair[side])).collect();
            texts.extend(all.sample(&mut rng, batch.len()));
            pupil.step(&texts, &mut rng, |units| {
                as_vectors(&hierarchical(ontology, &batch_skills, ndarray::aview2(&units[..2 * batch.len()])).1)
            });
        }
    }
    Student::quantise(&pupil.rows)
}

struct Pupil<'a> {
    rows: Vec<Vector>,
    /// Adagrad's sum of squared gradients, one for each row.
    squares: Vec<f32>,
    features: Vec<Vec<(u32, f32)>>,
    targets: &'a [Vector],
}

impl Pupil<'_> {
    /// `other_slopes` gives the gradient of a second loss for the first of the texts.
    fn step(&mut self, texts: &[usize], rng: &mut ChaCha8Rng, other_slopes: impl FnOnce(&[Vector]) -> Vec<Vector>) {
        let kept: Vec<Vec<(u32, f32)>> = texts
            .iter()
            .map(|&text| self.features[text].iter().copied().filter(|_| !rng.random_bool(DROPOUT)).collect())
            .collect();
        let encode = |features: &Vec<(u32, f32)>| {
            let mut vector = [0.0; DIMENSIONS];
            features.iter().for_each(|&(row, weight)| add_scaled(&mut vector, &self.rows[row as usize], weight));
            let length = normalise(&mut vector);
            (vector, length)
        };
        let (units, lengths): (Vec<Vector>, Vec<f32>) = kept.par_iter().map(encode).unzip();
        let mut slopes = other_slopes(&units);
        slopes.resize(texts.len(), [0.0; DIMENSIONS]);
        for (at, slope) in slopes.iter_mut().enumerate() {
            add_scaled(slope, &self.targets[texts[at]], -IMITATION_WEIGHT);
            through_normalising(slope, &units[at], lengths[at].max(1.0));
        }
        // Each half of the table is updated by one thread, in a fixed order, so the result is repeatable.
        let halves = self.rows.par_chunks_mut(ROWS / 2).zip(self.squares.par_chunks_mut(ROWS / 2)).enumerate();
        halves.for_each(|(half, (rows, squares))| {
            for (features, slope) in kept.iter().zip(&slopes) {
                let mean_square = slope.iter().map(|x| x * x).sum::<f32>() / DIMENSIONS as f32;
                for &(row, weight) in features.iter().filter(|&&(row, _)| row as usize / (ROWS / 2) == half) {
                    let row = row as usize % (ROWS / 2);
                    squares[row] += weight * weight * mean_square;
                    add_scaled(&mut rows[row], slope, -RATE * weight / squares[row].sqrt());
                }
            }
        });
    }
}
