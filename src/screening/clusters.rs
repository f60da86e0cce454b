//! Fuzzy c-means: every row belongs to every cluster, to a degree.

use ndarray::{Array1, Array2, Axis};
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

const MOST_ROUNDS: usize = 100;
const SETTLED: f32 = 1e-3;

/// The fuzzifier is 1.5. With the textbook 2, centres collapse into one once there are more than a few columns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clusters {
    pub centres: Array2<f32>,
}

impl Clusters {
    pub fn fit(rows: &Array2<f32>, count: usize, rng: &mut ChaCha8Rng) -> Self {
        let mut clusters = Self { centres: rows.select(Axis(0), &[rng.random_range(0..rows.nrows())]) };
        // Each further centre starts at a row drawn in proportion to its distance from the others.
        while clusters.centres.nrows() < count {
            let nearest = clusters
                .distances(rows)
                .map_axis(Axis(1), |distances| distances.fold(f32::MAX, |least, &distance| least.min(distance)));
            let next = WeightedIndex::new(&nearest).map_or(0, |chances| chances.sample(rng));
            clusters.centres.push_row(rows.row(next)).expect("the widths agree");
        }
        for _ in 0..MOST_ROUNDS {
            let weights = clusters.memberships(rows).mapv(|degree| degree * degree.sqrt());
            let centres = weights.t().dot(rows) / (weights.sum_axis(Axis(0)) + 1e-12).insert_axis(Axis(1));
            let movement = (&centres - &clusters.centres).fold(0.0_f32, |most, step| most.max(step.abs()));
            clusters.centres = centres;
            if movement < SETTLED {
                break;
            }
        }
        clusters
    }

    /// Squared, from each row to each centre.
    fn distances(&self, rows: &Array2<f32>) -> Array2<f32> {
        let lengths = |points: &Array2<f32>| -> Array1<f32> { points.map_axis(Axis(1), |point| point.dot(&point)) };
        (rows.dot(&self.centres.t()) * -2.0 + lengths(&self.centres) + lengths(rows).insert_axis(Axis(1)))
            .mapv_into(|distance| distance.max(1e-6))
    }

    /// Each row's degrees add up to 1.
    pub fn memberships(&self, rows: &Array2<f32>) -> Array2<f32> {
        let closeness = self.distances(rows).mapv_into(|distance| 1.0 / (distance * distance));
        let totals = closeness.sum_axis(Axis(1)).insert_axis(Axis(1));
        closeness / totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planted_clusters_are_recovered() {
        let planted = [[-4.0, 0.0], [4.0, 1.0], [0.0, 6.0]];
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let rows =
            Array2::from_shape_fn((300, 2), |(row, column)| planted[row % 3][column] + rng.random_range(-1.0..1.0));
        let clusters = Clusters::fit(&rows, 3, &mut rng);
        for [x, y] in planted {
            assert!(
                clusters.centres.rows().into_iter().any(|centre| (centre[0] - x).hypot(centre[1] - y) < 0.2),
                "{:?}",
                clusters.centres
            );
        }
        assert!(
            clusters
                .memberships(&rows)
                .rows()
                .into_iter()
                .all(|degrees| (degrees.sum() - 1.0).abs() < 1e-4 && degrees.iter().any(|&degree| degree > 0.9))
        );
    }
}
