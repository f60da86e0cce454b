//! The words that go with an offer, shared out among its criteria.
//!
//! They are the offer's own, and those that set the resumes most like it apart from the rest of the pool.

use super::mix::Mix;
use super::query::{Brief, Target};
use super::sample::Sample;
use crate::pool::Term;
use crate::pool::phrases::{Phrase, parts_of};
use crate::skills::Vocabulary;

/// How many resumes count as like the offer, and how much more the likest of them count.
const LIKEST: usize = 200;
const SHARPNESS: f32 = 1.5;
const OWN_WORDS: usize = 120;
const POOL_WORDS: usize = 450;
/// Their share of the evidence that a person of the pool has on average.
const POOL_SHARE: f32 = 0.6;
/// A topic takes up to this many times an even share of the words.
const ROOM: f32 = 1.5;

type Weighed = (Phrase, f32);

pub fn related_words<'a>(brief: &'a Brief, vocabulary: &Vocabulary, sample: &Sample) -> Vec<(&'a Target, Mix)> {
    let mut own: Vec<Weighed> =
        brief.words.iter().map(|&(phrase, count)| (phrase, sample.distinctiveness(phrase, count))).collect();
    let from_pool = sample.typical_of(&sample.likest(&own, LIKEST, SHARPNESS), POOL_WORDS);
    own.truncate(OWN_WORDS);
    let topics: Vec<Option<Term>> = brief.topics.iter().map(|topic| term_of(topic, vocabulary)).collect();
    let mut shares = vec![Vec::new(); topics.len()];
    for (words, share) in [(own, 1.0 - POOL_SHARE), (from_pool, POOL_SHARE)] {
        let scale = share / sample.mean_sum(&words).max(f32::MIN_POSITIVE);
        for (&(phrase, weight), topic) in words.iter().zip(closest_topics(&words, &topics, sample)) {
            topic.into_iter().for_each(|topic| shares[topic].push((phrase, weight * scale)));
        }
    }
    // One yardstick serves all the topics, so a word earns the same whichever of them it went to.
    let usual = shares.iter().map(|words| sample.mean_sum(words)).sum::<f32>() / topics.len() as f32;
    brief.topics.iter().zip(shares).filter_map(|(topic, words)| Some((topic, Mix::around(words, usual)?))).collect()
}

fn term_of(topic: &Target, vocabulary: &Vocabulary) -> Option<Term> {
    match (topic, topic.skill(vocabulary)) {
        (_, Some(skill)) => Some(Term::Skill(skill)),
        (Target::Phrase(text), None) => parts_of(text).first().copied().map(Term::Phrase),
        _ => None,
    }
}

/// For each word in turn, the topic that the pool uses it with most, among those that do not have their fill yet.
/// A word that is too rare for the sample to tell goes to the topic with the most room.
fn closest_topics(words: &[Weighed], topics: &[Option<Term>], sample: &Sample) -> Vec<Option<usize>> {
    let terms = || words.iter().map(|&(phrase, _)| Term::Phrase(phrase));
    let correlations: Vec<Vec<f32>> = topics
        .iter()
        .map(|topic| topic.map_or(vec![-1.0; words.len()], |topic| sample.correlations(topic, terms())))
        .collect();
    let mut room = vec![(words.len() as f32 * ROOM / topics.len() as f32).ceil() as usize; topics.len()];
    let choose = |word: usize| {
        let open = (0..topics.len()).filter(|&topic| room[topic] > 0 && correlations[topic][word] >= 0.0);
        open.max_by(|&a, &b| correlations[a][word].total_cmp(&correlations[b][word]).then(room[a].cmp(&room[b])))
            .inspect(|&topic| room[topic] -= 1)
    };
    (0..words.len()).map(choose).collect()
}
