//! The classifier's trained layer, from BERT's embedding to the space that the skills are compared in.

use indicatif::ProgressBar;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::loss::{hierarchical, through_normalising};
use super::{Label, SEED, batches, by_skill};
use crate::ontology::{Ontology, SkillId};
use crate::skills::model::vectors::{DIMENSIONS, Vector, normalise};

const PASSES: usize = 12;
const RATE: f32 = 0.01;

pub struct Head {
    pub mean: Array1<f32>,
    pub projection: Array2<f32>,
}

impl Head {
    /// `embeddings` starts with one row for each label.
    pub fn train(
        ontology: &Ontology,
        labels: &[Label<'_>],
        embeddings: ArrayView2<'_, f32>,
        progress: &ProgressBar,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(SEED);
        let skills = by_skill(labels);
        let firsts = embeddings.select(Axis(0), &skills.iter().map(|own| own[0]).collect::<Vec<_>>());
        let mean = firsts.mean_axis(Axis(0)).expect("the ontology has skills");
        let mut projection = principal_axes(&(firsts - &mean), &mut rng);
        let mut squares = Array2::from_elem(projection.dim(), 1e-8_f32);
        progress.set_length(PASSES as u64);
        for _ in progress.wrap_iter(0..PASSES) {
            for batch in batches(ontology, labels, &skills, &mut rng) {
                let rows: Vec<usize> = (0..2).flat_map(|side| batch.iter().map(move |pair| pair[side])).collect();
                let inputs = embeddings.select(Axis(0), &rows) - &mean;
                let mut units = as_vectors(&inputs.dot(&projection));
                let lengths: Vec<f32> = units.iter_mut().map(|unit| normalise(unit)).collect();
                let batch_skills: Vec<SkillId> = batch.iter().map(|&[label, _]| labels[label].skill).collect();
                let mut slopes = as_vectors(&hierarchical(ontology, &batch_skills, ndarray::aview2(&units)).1);
                for ((slope, unit), length) in slopes.iter_mut().zip(&units).zip(lengths) {
                    through_normalising(slope, unit, length);
                }
                ndarray::azip!((weight in &mut projection, square in &mut squares, &slope in &inputs.t().dot(&ndarray::aview2(&slopes))) {
                    *square += slope * slope;
                    *weight -= RATE * slope / square.sqrt();
                });
            }
        }
        Self { mean, projection }
    }

    pub fn apply(&self, embeddings: ArrayView2<'_, f32>) -> Vec<Vector> {
        let mut vectors = as_vectors(&(embeddings.dot(&self.projection) - self.mean.dot(&self.projection)));
        vectors.iter_mut().for_each(|vector| _ = normalise(vector));
        vectors
    }
}

pub(super) fn as_vectors(matrix: &Array2<f32>) -> Vec<Vector> {
    matrix.rows().into_iter().map(|row| std::array::from_fn(|column| row[column])).collect()
}

/// An orthonormal basis of the directions in which the rows vary most, by subspace iteration.
fn principal_axes(centred: &Array2<f32>, rng: &mut ChaCha8Rng) -> Array2<f32> {
    let mut covariance = centred.t().dot(centred) / centred.nrows() as f32;
    // Keeps the basis whole when there are fewer rows than dimensions.
    covariance.diag_mut().map_inplace(|variance| *variance += 1e-3);
    let mut axes = Array2::from_shape_simple_fn((DIMENSIONS, centred.ncols()), || rng.random_range(-1.0..1.0));
    for _ in 0..20 {
        axes = axes.dot(&covariance);
        for index in 0..DIMENSIONS {
            let (done, mut rest) = axes.view_mut().split_at(Axis(0), index);
            let mut axis = rest.row_mut(0);
            for other in done.rows() {
                let shared = axis.dot(&other);
                axis.scaled_add(-shared, &other);
            }
            axis /= axis.dot(&axis).sqrt();
        }
    }
    axes.reversed_axes().as_standard_layout().into_owned()
}
