//! Scores every way to cut a message into requests and to name each: a semi-Markov conditional random field.

use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::features::{Lattice, Piece};
use super::intent::{INTENTS, Intent};
use super::lexis::Lexis;
use crate::skills::model::vectors::add_scaled;

/// Weights are stored as bytes, in steps of this size.
pub(super) const STEP: f32 = 1.0 / 40.0;
pub(super) type Scores = [f32; INTENTS];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Model<'a> {
    pub lexis: Lexis,
    /// Sorted records of six bytes: a feature as a big-endian `u32`, an intent, and a signed weight.
    #[serde(borrow)]
    pub weights: std::borrow::Cow<'a, [u8]>,
    /// For each dimension of the student's vector, one weight for each intent.
    pub by_meaning: Vec<f32>,
}

/// One way to read the whole message.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// Each request's intent and tokens.
    pub parts: Vec<(Intent, Range<usize>)>,
    pub probability: f32,
}

impl Model<'_> {
    pub fn built_in() -> &'static Model<'static> {
        static MODEL: LazyLock<Model<'static>> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../../../models/messages.bin")).expect("the built-in model is valid")
        });
        &MODEL
    }

    pub fn scores(&self, piece: &Piece) -> Scores {
        let mut scores = meaning_scores(&self.by_meaning, piece);
        let mut records = self.weights.as_chunks::<6>().0;
        let feature_of = |record: &[u8; 6]| u32::from_be_bytes([record[0], record[1], record[2], record[3]]);
        for &feature in &piece.features {
            records = &records[records.partition_point(|record| feature_of(record) < feature)..];
            records
                .iter()
                .take_while(|record| feature_of(record) == feature)
                .for_each(|record| scores[usize::from(record[4])] += STEP * f32::from(record[5] as i8));
        }
        scores
    }

    /// The likeliest readings, best first.
    pub fn readings(&self, lattice: &Lattice) -> Vec<Reading> {
        const BEAM: usize = 24;
        let mut scores: Vec<Scores> = lattice.pieces.iter().map(|piece| self.scores(piece)).collect();
        rule_out_chatter(lattice, &mut scores);
        let total = forward(lattice, &scores)[lattice.cuts.len() - 1];
        let mut beams: Vec<Vec<Reading>> = vec![Vec::new(); lattice.cuts.len()];
        // Until the end, `probability` holds the sum of the scores.
        beams[0].push(Reading { parts: Vec::new(), probability: 0.0 });
        for (piece, scores) in lattice.pieces.iter().zip(&scores) {
            let best = scores.iter().copied().fold(f32::MIN, f32::max);
            let tokens = lattice.cuts[piece.cuts.start]..lattice.cuts[piece.cuts.end];
            let (earlier, later) = beams.split_at_mut(piece.cuts.end);
            for (intent, score) in scores.iter().enumerate().filter(|(_, score)| **score > best - 5.0) {
                let extend = |reading: &Reading| Reading {
                    parts: [&reading.parts[..], &[(Intent::at(intent), tokens.clone())]].concat(),
                    probability: reading.probability + score,
                };
                later[0].extend(earlier[piece.cuts.start].iter().take(BEAM / 4).map(extend));
            }
            later[0].sort_by(|a, b| b.probability.total_cmp(&a.probability));
            later[0].truncate(BEAM);
        }
        let finish = |reading: Reading| Reading { probability: (reading.probability - total).exp(), ..reading };
        beams.pop().unwrap_or_default().into_iter().map(finish).collect()
    }
}

pub(super) fn meaning_scores(by_meaning: &[f32], piece: &Piece) -> Scores {
    let mut scores = [0.0; INTENTS];
    by_meaning.chunks(INTENTS).zip(piece.meaning).for_each(|(weights, x)| add_scaled(&mut scores, weights, x));
    scores
}

pub(super) fn rule_out_chatter(lattice: &Lattice, scores: &mut [Scores]) {
    for (_, scores) in lattice.pieces.iter().zip(scores).filter(|(piece, _)| !piece.may_be_chatter) {
        scores[Intent::None as usize] = -1e4;
    }
}

pub(super) fn log_sum(values: &[f32]) -> f32 {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    most + values.iter().map(|value| (value - most).exp()).sum::<f32>().ln()
}

/// For each cut, the log of the summed weight of all readings up to it.
pub(super) fn forward(lattice: &Lattice, scores: &[Scores]) -> Vec<f32> {
    let mut sums = vec![f32::MIN; lattice.cuts.len()];
    sums[0] = 0.0;
    for (piece, scores) in lattice.pieces.iter().zip(scores) {
        sums[piece.cuts.end] = log_sum(&[sums[piece.cuts.end], sums[piece.cuts.start] + log_sum(scores)]);
    }
    sums
}
