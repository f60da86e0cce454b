//! The paper's objective: from a label, predict its skill and each of its ancestors.

use ndarray::{Array2, ArrayView2, s};
use rustc_hash::FxHashMap;

use crate::ontology::{Ontology, SkillId};

const SHARPNESS: f32 = 16.0;
/// The weight of all the ancestors together, against 1 for the skill.
const ANCESTORS_WEIGHT: f32 = 0.5;

/// The loss and its gradient. Rows `0..n` and `n..2n` of `vectors` are two labels of each of the `n` skills.
///
/// A label picks among the batch's skills by softmax. An ancestor's probability is that of the skills beneath it.
pub(super) fn hierarchical(
    ontology: &Ontology,
    skills: &[SkillId],
    vectors: ArrayView2<'_, f32>,
) -> (f32, Array2<f32>) {
    let count = skills.len();
    let (asked, offered) = (vectors.slice(s![..count, ..]), vectors.slice(s![count.., ..]));
    let mut beneath: FxHashMap<SkillId, Vec<usize>> = FxHashMap::default();
    for (column, &skill) in skills.iter().enumerate() {
        ontology.lineage(skill).iter().for_each(|&ancestor| beneath.entry(ancestor).or_default().push(column));
    }
    let mut slopes = asked.dot(&offered.t());
    let (mut loss, mut chances) = (0.0, vec![0.0; count]);
    for (row, mut slope) in slopes.rows_mut().into_iter().enumerate() {
        chances.iter_mut().zip(&slope).for_each(|(chance, cosine)| *chance = (SHARPNESS * (cosine - 1.0)).exp());
        let total: f32 = chances.iter().sum();
        let ancestors: Vec<&[usize]> = ontology
            .lineage(skills[row])
            .iter()
            .filter(|&&node| node != skills[row] && node != SkillId::ROOT)
            .map(|node| &beneath[node][..])
            .collect();
        let each = ANCESTORS_WEIGHT / ancestors.len().max(1) as f32;
        let all_weights = 1.0 + each * ancestors.len() as f32;
        slope.iter_mut().zip(&chances).for_each(|(slope, chance)| *slope = all_weights * chance / total);
        for (members, weight) in ancestors.into_iter().map(|members| (members, each)).chain([(&[row][..], 1.0)]) {
            let within: f32 = members.iter().map(|&column| chances[column]).sum();
            loss -= weight * (within / total).ln();
            members.iter().for_each(|&column| slope[column] -= weight * chances[column] / within);
        }
    }
    slopes *= SHARPNESS;
    (loss, ndarray::concatenate![ndarray::Axis(0), slopes.dot(&offered), slopes.t().dot(&asked)])
}

/// Turns the gradient at a unit vector into the gradient before it was normalised from `length`.
pub(super) fn through_normalising(gradient: &mut [f32], unit: &[f32], length: f32) {
    let along: f32 = gradient.iter().zip(unit).map(|(g, u)| g * u).sum();
    gradient.iter_mut().zip(unit).for_each(|(g, u)| *g = (*g - along * u) / length);
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::ontology::outline;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let ontology = Ontology::build(outline::parse("t", "* A\n  * B\n  * C\n* D").0).unwrap();
        let skills: Vec<SkillId> = ontology.skills().collect();
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let vectors = Array2::from_shape_simple_fn((8, 3), || rng.random_range(-0.3..0.3));
        let (_, gradient) = hierarchical(&ontology, &skills, vectors.view());
        for (at, &slope) in gradient.indexed_iter() {
            let loss_at = |step: f32| {
                let mut moved = vectors.clone();
                moved[at] += step;
                hierarchical(&ontology, &skills, moved.view()).0
            };
            assert!(((loss_at(1e-3) - loss_at(-1e-3)) / 2e-3 - slope).abs() < 0.02);
        }
    }
}
