//! The paper's deep baseline: BERT, fine-tuned to say whether an offer's and a resume's skill lists belong together.

use anyhow::Result;
use rand::prelude::*;
use tch::nn::{self, Module, OptimizerConfig};
use tch::{Reduction, Tensor};

use super::pairs::Pairs;
use super::{Career, FineTuning};
use crate::ontology::Ontology;
use crate::skills::Vocabulary;
use crate::skills::model::bert::Bert;

const BATCH: usize = 16;
const LEARNING_RATE: f64 = 5e-5;

pub fn scores(careers: &[Career], pairs: &Pairs, tuning: &FineTuning, seed: u32) -> Result<Vec<f32>> {
    let vocabulary = Vocabulary::new(Ontology::built_in());
    let bert = Bert::load(&tuning.model)?;
    let tokens = |pair: &super::pairs::Pair| {
        let (offer, resume) = (careers[pair.offer].offer.whole_text(), careers[pair.resume].resume.whole_text());
        bert.tokens((skill_list(&offer, &vocabulary), skill_list(&resume, &vocabulary)))
    };
    let tokens: Vec<Vec<i64>> = pairs.0.iter().map(tokens).collect::<Result<_>>()?;
    tch::manual_seed(seed.into());
    // The word embeddings are most of the weights, and a few hundred pairs cannot improve them.
    for (_, embeddings) in bert.weights.variables().iter().filter(|(name, _)| name.contains("word_embeddings")) {
        _ = embeddings.set_requires_grad(false);
    }
    let head = nn::linear(bert.weights.root() / "pair", bert.width as i64, 1, Default::default());
    let logits = |batch: &[usize], train: bool| {
        let batch: Vec<&[i64]> = batch.iter().map(|&pair| &tokens[pair][..]).collect();
        anyhow::Ok(head.forward(&bert.pooled(&batch, train)?).view(-1))
    };
    let mut optimiser = nn::AdamW::default().build(&bert.weights, LEARNING_RATE)?;
    let all: Vec<usize> = (0..tokens.len()).collect();
    let fitting: Vec<usize> = all.iter().copied().filter(|&pair| pairs.0[pair].is_for_fitting()).collect();
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed.into());
    let progress = crate::progress::steps("Fine-tuning BERT");
    progress.set_length(tuning.steps as u64);
    for step in progress.wrap_iter(0..tuning.steps) {
        let batch: Vec<usize> = fitting.sample(&mut rng, BATCH).copied().collect();
        let truth: Vec<f32> = batch.iter().map(|&pair| f32::from(pairs.0[pair].is_true())).collect();
        let truth = Tensor::from_slice(&truth);
        let loss =
            logits(&batch, true)?.binary_cross_entropy_with_logits::<Tensor>(&truth, None, None, Reduction::Mean);
        optimiser.set_lr(LEARNING_RATE * (1.0 - step as f64 / tuning.steps as f64));
        optimiser.backward_step_clip_norm(&loss, 1.0);
    }
    let mut scores = Vec::new();
    for batch in all.chunks(BATCH) {
        scores.extend(Vec::<f32>::try_from(tch::no_grad(|| logits(batch, false))?.sigmoid())?);
    }
    Ok(scores)
}

fn skill_list(text: &str, vocabulary: &Vocabulary) -> String {
    let mut labels: Vec<&str> = Vec::new();
    for mention in vocabulary.skills_in(text, &crate::text::words(text)) {
        let label = vocabulary.ontology[mention.skill].label();
        labels.extend((!labels.contains(&label)).then_some(label));
    }
    labels.join(", ")
}
