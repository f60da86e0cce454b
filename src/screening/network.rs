//! A network with one hidden layer, trained by back-propagation. With no hidden units it is logistic regression.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip, s};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

const BATCH: usize = 200;
const PASSES: usize = 10;
const FEWEST_STEPS: usize = 400;
const RATE: f32 = 0.02;
/// The strength of the prior that weights are small. Its pull fades as rows are added.
const PRIOR: f32 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    /// One column for each hidden unit, and a last one that leads straight to the output. The last row is the biases.
    first: Array2<f32>,
    second: Array1<f32>,
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Network {
    /// `inputs` should be normalised, and `outcomes` 0 or 1.
    pub fn train(inputs: &Array2<f32>, outcomes: &Array1<f32>, hidden: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut network = Self::random(inputs.ncols(), hidden, &mut rng);
        let zeros = Self { first: Array2::zeros(network.first.dim()), second: Array1::zeros(hidden) };
        let (mut momentum, mut squares) = (zeros.clone(), zeros);
        let mut order: Vec<usize> = (0..inputs.nrows()).collect();
        let batches = order.len().div_ceil(BATCH);
        let (steps, size) = (FEWEST_STEPS.max(PASSES * batches), order.len().div_ceil(batches));
        for step in 0..steps {
            if step % batches == 0 {
                order.shuffle(&mut rng);
            }
            let batch = order.chunks(size).nth(step % batches).unwrap_or(&order[..size]);
            let slopes = network.slopes(
                inputs.select(Axis(0), batch).view(),
                outcomes.select(Axis(0), batch).view(),
                PRIOR / order.len() as f32,
            );
            // Adam, with a rate that falls to nothing.
            let rate = RATE * (1.0 - step as f32 / steps as f32) * (1.0 - 0.999_f32.powi(step as i32 + 1)).sqrt()
                / (1.0 - 0.9_f32.powi(step as i32 + 1));
            let update = |weight: &mut f32, momentum: &mut f32, square: &mut f32, &slope: &f32| {
                *momentum += 0.1 * (slope - *momentum);
                *square += 0.001 * (slope * slope - *square);
                // The floor keeps idle units' numbers from becoming subnormal, which is slow.
                (*momentum, *square) = (*momentum + 1e-20, *square + 1e-20);
                *weight -= rate * *momentum / (square.sqrt() + 1e-8);
            };
            Zip::from(&mut network.first)
                .and(&mut momentum.first)
                .and(&mut squares.first)
                .and(&slopes.first)
                .for_each(update);
            Zip::from(&mut network.second)
                .and(&mut momentum.second)
                .and(&mut squares.second)
                .and(&slopes.second)
                .for_each(update);
        }
        network
    }

    fn random(width: usize, hidden: usize, rng: &mut ChaCha8Rng) -> Self {
        let reach = 1.0 / (width as f32).sqrt();
        Self {
            first: Array2::from_shape_simple_fn((width + 1, hidden + 1), || rng.random_range(-reach..reach)),
            second: Array1::from_shape_simple_fn(hidden, || rng.random_range(-0.3..0.3)),
        }
    }

    pub(super) fn has_width(&self, width: usize) -> bool {
        self.first.dim() == (width + 1, self.second.len() + 1)
    }

    /// The first layer's sums, and the output's.
    fn forward(&self, inputs: ArrayView2<'_, f32>) -> (Array2<f32>, Array1<f32>) {
        let sums = inputs.dot(&self.first.slice(s![..-1, ..])) + self.first.slice(s![-1, ..]);
        let logits = sums.map_axis(Axis(1), |sums| {
            sums[self.second.len()]
                + sums.iter().zip(&self.second).map(|(sum, weight)| sum.max(0.0) * weight).sum::<f32>()
        });
        (sums, logits)
    }

    pub fn probabilities(&self, inputs: ArrayView2<'_, f32>) -> Array1<f32> {
        self.forward(inputs).1.mapv_into(sigmoid)
    }

    /// The gradient of the mean cross-entropy plus `decay` times half the squared weights.
    fn slopes(&self, inputs: ArrayView2<'_, f32>, outcomes: ArrayView1<'_, f32>, decay: f32) -> Self {
        let (mut sums, logits) = self.forward(inputs);
        let errors = (logits.mapv_into(sigmoid) - outcomes) / inputs.nrows() as f32;
        let mut second = &self.second * (HIDDEN_PRIOR * decay);
        for (mut sums, &error) in sums.rows_mut().into_iter().zip(&errors) {
            for ((sum, slope), weight) in sums.iter_mut().zip(&mut second).zip(&self.second) {
                *slope += error * sum.max(0.0);
                *sum = if *sum > 0.0 { error * weight } else { 0.0 };
            }
            sums[self.second.len()] = error;
        }
        let mut first = &self.first * decay;
        first.slice_mut(s![.., ..-1]).mapv_inplace(|pull| pull * HIDDEN_PRIOR);
        first.slice_mut(s![..-1, ..]).scaled_add(1.0, &inputs.t().dot(&sums));
        first.slice_mut(s![-1, ..]).assign(&sums.sum_axis(Axis(0)));
        Self { first, second }
    }
}

/// Hidden units are held tighter, so that a few hundred rows bend the model only where they clearly must.
const HIDDEN_PRIOR: f32 = 4.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const DECAY: f32 = 0.01;
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let inputs = Array2::from_shape_simple_fn((12, 3), || rng.random_range(-2.0..2.0));
        let outcomes = Array1::from_shape_simple_fn(12, || f32::from(rng.random_bool(0.5)));
        let network = Network::random(3, 4, &mut rng);
        let loss = |network: &Network| {
            let entropy = network
                .probabilities(inputs.view())
                .iter()
                .zip(&outcomes)
                .map(|(p, y)| -(y * p + (1.0 - y) * (1.0 - p)).ln())
                .sum::<f32>()
                / 12.0;
            let squares = HIDDEN_PRIOR
                * (network.first.slice(s![..-1, ..-1]).pow2().sum() + network.second.pow2().sum())
                + network.first.slice(s![..-1, -1]).pow2().sum();
            entropy + DECAY * squares / 2.0
        };
        let slopes = network.slopes(inputs.view(), outcomes.view(), DECAY);
        for (index, slope) in slopes.first.iter().chain(&slopes.second).enumerate() {
            let loss_at = |step: f32| {
                let mut moved = network.clone();
                *moved.first.iter_mut().chain(&mut moved.second).nth(index).unwrap() += step;
                loss(&moved)
            };
            assert!(((loss_at(1e-3) - loss_at(-1e-3)) / 2e-3 - slope).abs() < 2e-3, "weight {index}");
        }
    }

    #[test]
    fn hidden_units_learn_what_a_line_cannot() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let inputs = Array2::from_shape_simple_fn((2000, 2), || rng.random_range(-2.0..2.0));
        let outcomes = inputs.map_axis(Axis(1), |row| f32::from(row[0] * row[1] > 0.0));
        let accuracy = |hidden| {
            (Network::train(&inputs, &outcomes, hidden, 1).probabilities(inputs.view()) - &outcomes)
                .mapv(|error| f32::from(error.abs() < 0.5))
                .mean()
                .unwrap()
        };
        assert!(accuracy(16) > 0.95 && accuracy(0) < 0.7);
    }
}
