//! Trains the message model on the examples in `models/messages/`. It is seeded and repeatable.

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::{Lattice, see};
use super::intent::{INTENTS, Intent};
use super::lexis::{Counts, Lexis};
use super::model::{Model, STEP, Scores, forbid_partial_chatter, forward, log_sum, meaning_scores};
use super::tokens::{Scope, tokens};
use crate::skills::Vocabulary;
use crate::skills::model::vectors::{DIMENSIONS, add_scaled};
use crate::text::{fold, words};

const PASSES: usize = 8;
const RATE: f32 = 0.12;
const DROPOUT: f64 = 0.3;
/// For each example, this many more are made by joining two at random.
const JOINED_SHARE: f32 = 0.4;
const LEAST_STEPS: f32 = 2.0;

/// A message, as its parts with their braces.
#[derive(Clone)]
pub(super) struct Example {
    pub parts: Vec<(Intent, String)>,
}

impl Example {
    pub fn parse(line: &str) -> Result<Self> {
        let part = |part: &str| {
            let (intent, text) = part.split_once(": ").context("a part has no intent")?;
            Ok((Intent::from_str(intent, false).map_err(|error| anyhow!(error))?, text.replace("\\n", "\n")))
        };
        Ok(Self { parts: line.split(" ¦ ").map(part).collect::<Result<_>>().with_context(|| line.to_owned())? })
    }

    /// The message as typed, and where each part after the first starts.
    pub fn typed(&self) -> (String, Vec<usize>) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for (_, part) in &self.parts {
            if !text.is_empty() {
                text.push(' ');
                starts.push(text.len());
            }
            text.push_str(&part.replace(['{', '}'], ""));
        }
        (text, starts)
    }
}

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
    examples.extend(joined(&examples, &mut rng));
    let lexis = Lexis::new(counts);
    let scope = Scope { vocabulary, in_force: Vec::new(), names: &[] };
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

fn joined(examples: &[Example], rng: &mut ChaCha8Rng) -> Vec<Example> {
    let is_short_request = |example: &&Example| matches!(&example.parts[..], [(intent, text)] if !matches!(intent, Intent::None | Intent::Search | Intent::Yes | Intent::No) && text.len() < 45);
    let short: Vec<&Example> = examples.iter().filter(is_short_request).collect();
    let join = |_| {
        let (mut one, mut other) = (short.choose(rng)?.parts[0].clone(), short.choose(rng)?.parts[0].clone());
        let (after, before) = *[
            (",", ""),
            (",", ""),
            (".", ""),
            ("", "and "),
            (",", "and "),
            ("", "et "),
            (",", "then "),
            ("\n", ""),
            ("", "+ "),
            (";", ""),
            (",", "but "),
        ]
        .choose(rng)?;
        one.1.push_str(after);
        other.1.insert_str(0, before);
        (one.0 != other.0).then(|| Example { parts: vec![one, other] })
    };
    (0..(examples.len() as f32 * JOINED_SHARE) as usize).filter_map(join).collect()
}

struct Lesson {
    lattice: Lattice,
    /// The right pieces, by position, and their intents.
    truth: Vec<(usize, Intent)>,
}

impl Lesson {
    fn new(example: &Example, scope: &Scope<'_>, lexis: &Lexis) -> Option<Self> {
        let (text, starts) = example.typed();
        let tokens = tokens(&text, scope, lexis);
        let first_token =
            |&start: &usize| tokens.iter().position(|token| token.span.start >= start && !token.is_pause());
        let inner: Vec<usize> = starts.iter().map(first_token).collect::<Option<_>>().filter(|_| !tokens.is_empty())?;
        let lattice = Lattice::new(&tokens, &see(&tokens, &scope.vocabulary.student), &inner);
        let edges = [&[0], &inner[..], &[tokens.len()]].concat();
        let piece = |edges: &[usize]| {
            lattice
                .pieces
                .iter()
                .position(|piece| [lattice.cuts[piece.cuts.start], lattice.cuts[piece.cuts.end]] == edges)
        };
        let truth = edges
            .windows(2)
            .zip(&example.parts)
            .map(|(edges, (intent, _))| Some((piece(edges)?, *intent)))
            .collect::<Option<_>>()?;
        let has_partial_chatter =
            example.parts.len() > 1 && example.parts.iter().any(|(intent, _)| *intent == Intent::None);
        (!has_partial_chatter).then_some(Self { lattice, truth })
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
            .flat_map(|lesson| lesson.truth.iter().flat_map(|&(piece, _)| &lesson.lattice.pieces[piece].features))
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
        forbid_partial_chatter(lattice, &mut scores);
        let before = forward(lattice, &scores);
        let mut after = vec![f32::MIN; lattice.cuts.len()];
        after[lattice.cuts.len() - 1] = 0.0;
        for (piece, scores) in lattice.pieces.iter().zip(&scores).rev() {
            after[piece.cuts.start] = log_sum(&[after[piece.cuts.start], log_sum(scores) + after[piece.cuts.end]]);
        }
        for (position, (piece, scores)) in lattice.pieces.iter().zip(&scores).enumerate() {
            let mut slopes =
                scores.map(|score| (before[piece.cuts.start] + score + after[piece.cuts.end] - after[0]).exp());
            lesson
                .truth
                .iter()
                .filter(|&&(right, _)| right == position)
                .for_each(|&(_, intent)| slopes[intent as usize] -= 1.0);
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
