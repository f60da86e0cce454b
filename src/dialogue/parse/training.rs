//! Trains the message model on the examples in `models/messages/`. It is seeded and repeatable.

use anyhow::Result;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::examples::{Example, LISTED_NAME, disturbed, joined, varied};
use super::features::{Lattice, see};
use super::intent::{INTENTS, Intent};
use super::lexis::{Counts, Lexis};
use super::model::{Model, STEP, Scores, forward, log_sum, meaning_scores, rule_out_chatter};
use super::tokens::{Scope, tokens};
use crate::pool::PersonKey;
use crate::skills::Vocabulary;
use crate::skills::model::vectors::{DIMENSIONS, add_scaled};
use crate::text::{fold, words};

const PASSES: usize = 8;
const RATE: f32 = 0.12;
const DROPOUT: f64 = 0.3;
const LEAST_STEPS: f32 = 2.0;

/// The bytes of `models/messages.bin`, from each file's name and text.
pub fn train(files: &[(String, String)], vocabulary: &Vocabulary) -> Result<Vec<u8>> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut examples, mut counts) = (Vec::new(), FxHashMap::default());
    for (name, text) in files {
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let example = Example::parse(line)?;
            count_words(&example, name, &mut counts);
            examples.push(example);
        }
    }
    examples.extend([joined(&examples, &mut rng), disturbed(&examples, &mut rng)].concat());
    examples.extend(examples.iter().filter_map(|example| varied(example, &mut rng)).collect::<Vec<_>>());
    let lexis = Lexis::new(counts);
    let names = [(PersonKey(1), LISTED_NAME.to_owned())];
    let scope = Scope { vocabulary, in_force: Vec::new(), names: &names };
    let mut lessons: Vec<Lesson> =
        examples.par_iter().filter_map(|example| Lesson::new(example, &scope, &lexis)).collect();
    let mut learner = Learner::new(&mut lessons);
    for _ in 0..PASSES {
        lessons.shuffle(&mut rng);
        lessons.iter().for_each(|lesson| learner.step(lesson, &mut rng));
    }
    Ok(postcard::to_stdvec(&learner.finish(lexis))?)
}

fn count_words(example: &Example, file: &str, counts: &mut FxHashMap<String, Counts>) {
    for (_, part) in &example.parts {
        for (index, run) in part.split(['{', '}']).enumerate() {
            for word in words(run) {
                let counts = counts.entry(fold(word.text(run))).or_default();
                let is_plain = index % 2 == 0;
                *if is_plain { &mut counts.plain } else { &mut counts.braced } += 1;
                counts.english += u32::from(is_plain && file.starts_with("en-"));
                counts.french += u32::from(is_plain && file.starts_with("fr-"));
            }
        }
    }
}

/// Pieces, by position, with their intents.
type Labelling = Vec<(usize, Intent)>;

struct Lesson {
    lattice: Lattice,
    /// For each part, the right ways to label it. The examples do not mark where a request ends and its reason starts.
    truth: Vec<Vec<Labelling>>,
}

impl Lesson {
    fn new(example: &Example, scope: &Scope<'_>, lexis: &Lexis) -> Option<Self> {
        let (text, starts) = example.typed();
        let tokens = tokens(&text, scope, lexis);
        let first_token =
            |&start: &usize| tokens.iter().position(|token| token.span.start >= start && !token.is_pause());
        let inner: Vec<usize> = starts.iter().map(first_token).collect::<Option<_>>().filter(|_| !tokens.is_empty())?;
        let seen = see(&tokens, &scope.vocabulary.student);
        let lattice = Lattice::new(&tokens, &seen, &inner);
        let labelled = |start: usize, end: usize, intent: Intent| {
            let position = lattice
                .pieces
                .iter()
                .position(|piece| (lattice.cuts[piece.cuts.start], lattice.cuts[piece.cuts.end]) == (start, end));
            let allowed =
                position.filter(|&position| intent != Intent::None || lattice.pieces[position].may_be_chatter);
            if start == end { Some(Vec::new()) } else { Some(vec![(allowed?, intent)]) }
        };
        let has_slot = |span: std::ops::Range<usize>| seen[span].iter().any(|token| token.is_slot);
        let ways = |(edges, &(intent, _)): (&[usize], &(Intent, String))| {
            let cuts = || lattice.cuts.iter().copied().filter(|cut| (edges[0]..=edges[1]).contains(cut));
            let cores = cuts().flat_map(|start| cuts().filter(move |&end| end > start).map(move |end| (start, end)));
            let cores = cores.filter(|&(start, end)| {
                [start, end] == edges
                    || (!intent.has_free_text() && has_slot(start..end) == has_slot(edges[0]..edges[1]))
            });
            let way = |(start, end)| {
                Some(
                    [
                        labelled(edges[0], start, Intent::None)?,
                        labelled(start, end, intent)?,
                        labelled(end, edges[1], Intent::None)?,
                    ]
                    .concat(),
                )
            };
            let mut ways: Vec<Labelling> = cores.filter_map(way).collect();
            ways.sort_by_key(|way| way.iter().map(|&(piece, _)| piece).collect::<Vec<_>>());
            ways.dedup();
            (!ways.is_empty()).then_some(ways)
        };
        let truth = [&[0], &inner[..], &[tokens.len()]]
            .concat()
            .windows(2)
            .zip(&example.parts)
            .map(ways)
            .collect::<Option<_>>()?;
        Some(Self { lattice, truth })
    }

    /// How likely each piece is to have its intent, among the right labellings alone.
    fn expected(&self, scores: &[Scores]) -> Vec<(usize, Intent, f32)> {
        let mut expected = Vec::new();
        for ways in &self.truth {
            let totals: Vec<f32> = ways
                .iter()
                .map(|way| way.iter().map(|&(piece, intent)| scores[piece][intent as usize]).sum())
                .collect();
            let all = log_sum(&totals);
            expected.extend(
                ways.iter().zip(totals).flat_map(|(way, total)| {
                    way.iter().map(move |&(piece, intent)| (piece, intent, (total - all).exp()))
                }),
            );
        }
        expected
    }
}

/// Adagrad, with one step size for each feature.
struct Learner {
    features: Vec<u32>,
    weights: Vec<Scores>,
    squares: Vec<f32>,
    by_meaning: Vec<f32>,
}

impl Learner {
    /// Numbers the features that some right piece has, and rewrites the lessons in those numbers.
    fn new(lessons: &mut [Lesson]) -> Self {
        let mut features: Vec<u32> = lessons
            .iter()
            .flat_map(|lesson| {
                lesson.truth.iter().flatten().flatten().flat_map(|&(piece, _)| &lesson.lattice.pieces[piece].features)
            })
            .copied()
            .collect();
        features.sort_unstable();
        features.dedup();
        let numbers: FxHashMap<u32, u32> = features.iter().copied().zip(0..).collect();
        for piece in lessons.iter_mut().flat_map(|lesson| &mut lesson.lattice.pieces) {
            piece.features = piece.features.iter().filter_map(|feature| numbers.get(feature)).copied().collect();
        }
        Self {
            weights: vec![[0.0; INTENTS]; features.len()],
            squares: vec![0.5; features.len()],
            by_meaning: vec![0.0; DIMENSIONS * INTENTS],
            features,
        }
    }

    fn step(&mut self, lesson: &Lesson, rng: &mut ChaCha8Rng) {
        let lattice = &lesson.lattice;
        // The same features are left out of every piece, so that the pieces stay comparable.
        let salt: u32 = rng.random::<u32>() | 1;
        let is_kept = |feature: &&u32| {
            f64::from(feature.wrapping_mul(salt).rotate_left(13).wrapping_mul(0x9e37_79b1))
                >= DROPOUT * f64::from(u32::MAX)
        };
        let score = |piece: &super::features::Piece| {
            let mut scores = meaning_scores(&self.by_meaning, piece);
            piece.features.iter().filter(is_kept).for_each(|&feature| {
                add_scaled(&mut scores, &self.weights[feature as usize], 1.0 / (1.0 - DROPOUT as f32))
            });
            scores
        };
        let mut scores: Vec<Scores> = lattice.pieces.iter().map(score).collect();
        rule_out_chatter(lattice, &mut scores);
        let (before, expected) = (forward(lattice, &scores), lesson.expected(&scores));
        let mut after = vec![f32::MIN; lattice.cuts.len()];
        after[lattice.cuts.len() - 1] = 0.0;
        for (piece, scores) in lattice.pieces.iter().zip(&scores).rev() {
            after[piece.cuts.start] = log_sum(&[after[piece.cuts.start], log_sum(scores) + after[piece.cuts.end]]);
        }
        for (position, (piece, scores)) in lattice.pieces.iter().zip(&scores).enumerate() {
            let mut slopes =
                scores.map(|score| (before[piece.cuts.start] + score + after[piece.cuts.end] - after[0]).exp());
            expected
                .iter()
                .filter(|&&(right, ..)| right == position)
                .for_each(|&(_, intent, share)| slopes[intent as usize] -= share);
            let square: f32 = slopes.iter().map(|slope| slope * slope).sum();
            if square < 1e-5 {
                continue;
            }
            for &feature in piece.features.iter().filter(is_kept) {
                self.squares[feature as usize] += square;
                add_scaled(
                    &mut self.weights[feature as usize],
                    &slopes,
                    -RATE * 2.0 / self.squares[feature as usize].sqrt(),
                );
            }
            self.by_meaning
                .chunks_mut(INTENTS)
                .zip(piece.meaning)
                .for_each(|(weights, x)| add_scaled(weights, &slopes, -RATE * x));
        }
    }

    fn finish(self, lexis: Lexis) -> Model<'static> {
        let mut records = Vec::new();
        for (feature, weights) in self.features.iter().zip(&self.weights) {
            for (intent, steps) in weights
                .iter()
                .map(|weight| (weight / STEP).round())
                .enumerate()
                .filter(|(_, steps)| steps.abs() >= LEAST_STEPS)
            {
                records.extend(feature.to_be_bytes().into_iter().chain([intent as u8, steps as i8 as u8]));
            }
        }
        Model { lexis, weights: records.into(), by_meaning: self.by_meaning }
    }
}
