//! Chooses and weighs the criteria of a job offer.

use anyhow::Result;
use rayon::prelude::*;

use super::demands::Demand;
use super::mix::distinctiveness;
use super::query::{Criterion, FULL_WEIGHT, MOST_CRITERIA, Target, USUAL_WEIGHT};
use super::sample::{Sample, Term};
use super::wishes::{Wish, is_an_advert, role_of, wishes};
use super::{Ranker, Scoring};
use crate::documents::Offer;
use crate::ontology::Kind;

/// What an offer is about shows in what these many resumes, the most like it, have in common.
const LIKEST: usize = 10;
/// A phrase that more of the pool uses tells nobody apart.
const COMMONEST_SHARE: f32 = 0.35;
const OFFER_WORDS_A_CRITERION: usize = 10;

impl Ranker {
    /// The offer's wording sets weights. Only a recruiter makes a criterion a filter.
    pub fn criteria_of(&self, offer: &Offer) -> Result<Vec<Criterion>> {
        let mut wishes = wishes(offer, &self.vocabulary);
        if self.scoring == Scoring::Paper {
            wishes.retain(|wish| matches!(wish.term, Term::Skill(_)));
            wishes.sort_by_key(|wish| std::cmp::Reverse((wish.demand, wish.count)));
            return Ok(wishes.iter().take(MOST_CRITERIA).map(|wish| self.criterion(wish)).collect());
        }
        let sample = self.sample()?;
        let is_usable = |wish: &Wish| matches!(wish.term, Term::Skill(_)) || !sample.holders(wish.term).is_empty();
        // Where the pool writes another language, the few words that it shares with the offer are false friends.
        let single = || wishes.iter().filter(|wish| !wish.text.contains(' '));
        let shares_language = single().filter(|wish| is_usable(wish)).count() * 2 >= single().count();
        wishes.retain(|wish| is_usable(wish) && (shares_language || matches!(wish.term, Term::Skill(_))));
        if sample.is_telling() && is_an_advert(offer) {
            wishes.iter_mut().for_each(|wish| wish.reads_well &= stands_out_in_an_advert(wish, sample));
        }
        let role = role_of(offer, &self.vocabulary);
        let chosen = self.choose(&wishes, sample, MOST_CRITERIA - usize::from(role.is_some()));
        let mut criteria: Vec<Criterion> = chosen.iter().map(|wish| self.criterion(wish)).collect();
        if sample.is_telling() {
            share_out(&wishes, &chosen, &mut criteria, sample);
        }
        if let Some(title) = role {
            add_role(title, &mut criteria);
        }
        Ok(criteria)
    }

    fn criterion(&self, wish: &Wish) -> Criterion {
        let target = match wish.term {
            Term::Skill(skill) => Target::of(skill, &self.vocabulary.ontology),
            _ => Target::Phrase(wish.text.clone()),
        };
        Criterion::new(target, wish.demand.weight())
    }

    /// The wishes that are rarest and most topical, without two that pick out the same people.
    fn choose<'a>(&self, wishes: &'a [Wish], sample: &Sample, most: usize) -> Vec<&'a Wish> {
        let likest = likest(wishes, sample);
        let mut values: Vec<f32> = wishes.par_iter().map(|wish| self.value(wish, &likest, sample)).collect();
        let mut chosen = Vec::new();
        while chosen.len() < most {
            let best = (0..wishes.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b]));
            let Some(best) = best.filter(|&best| values[best] > 0.0) else { break };
            let own = sample.holders(wishes[best].term).len();
            let overlaps = sample.overlaps(wishes[best].term, wishes.iter().map(|wish| wish.term));
            for ((value, wish), both) in values.iter_mut().zip(wishes).zip(overlaps) {
                let is_phrase = matches!(wish.term, Term::Phrase(_));
                if is_phrase && both as f32 > 0.95 * own.min(sample.holders(wish.term).len()) as f32 {
                    *value = 0.0;
                }
            }
            values[best] = 0.0;
            chosen.push(&wishes[best]);
        }
        chosen
    }

    fn value(&self, wish: &Wish, likest: &[f32], sample: &Sample) -> f32 {
        let holders = sample.holders(wish.term);
        let share = holders.len() as f32 / sample.size().max(1) as f32;
        let lift = holders.iter().map(|&(person, _)| likest[usize::from(person)]).sum::<f32>() - share;
        let (preference, least_lift) = match wish.term {
            // A named product or certificate is wanted even where nobody has it, since its neighbours count.
            Term::Skill(skill) if self.vocabulary.ontology[skill].kind == Kind::Product => (1.5, 0.3),
            Term::Skill(_) => (1.5, if sample.is_telling() { 1e-4 } else { 0.1 }),
            _ if !wish.reads_well || share > COMMONEST_SHARE || wish.demand < Demand::Welcome => return 0.0,
            _ if !sample.is_telling() => (if wish.text.contains(' ') { 0.3 } else { 0.0 }, 0.0),
            _ => (if wish.text.contains(' ') { 1.3 } else { 1.0 }, 1e-4),
        };
        preference
            * f32::from(wish.demand.weight())
            * f32::from(wish.count).sqrt()
            * sample.rarity(wish.term)
            * if sample.is_telling() { sample.topicality(wish.term).powf(0.6) } else { 1.0 }
            * lift.max(least_lift).sqrt()
    }
}

/// Most words of an advert are not about the work, so its phrases must prove more than those of a list of duties.
fn stands_out_in_an_advert(wish: &Wish, sample: &Sample) -> bool {
    let (least_count, least_holders, least_topicality) = match (wish.text.contains(' '), wish.is_of_a_trade) {
        (true, true) => (1, 3, 0.1),
        (true, false) => (2, 5, 0.4),
        (false, true) => (2, 8, 0.4),
        (false, false) => (3, 10, 0.9),
    };
    wish.count >= least_count
        && sample.holders(wish.term).len() >= least_holders
        && sample.topicality(wish.term) >= least_topicality
}

/// A weight for each person of the sample: they add up to 1 over those most like the offer, and are 0 elsewhere.
fn likest(wishes: &[Wish], sample: &Sample) -> Vec<f32> {
    let mut likeness = vec![0.0_f32; sample.size()];
    for wish in wishes.iter().filter(|wish| matches!(wish.term, Term::Phrase(_))) {
        let weight = f32::from(wish.count).sqrt() * sample.rarity(wish.term).powi(2);
        for &(person, strength) in sample.holders(wish.term) {
            likeness[usize::from(person)] += weight * f32::from(strength);
        }
    }
    let mut sorted = likeness.clone();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    let floor = sorted.get(LIKEST).copied().unwrap_or(0.0);
    likeness.iter_mut().for_each(|value| *value = if *value > floor { value.powi(2) } else { 0.0 });
    let total = likeness.iter().sum::<f32>().max(1e-6);
    likeness.into_iter().map(|value| value / total).collect()
}

/// Gives each of the offer's other phrases to the criterion that it goes with best.
fn share_out(wishes: &[Wish], chosen: &[&Wish], criteria: &mut [Criterion], sample: &Sample) {
    let weighed = |wish| match wish {
        &Wish { term: Term::Phrase(phrase), count, demand, .. } if demand > Demand::Background => {
            Some((wish, f32::from(count).sqrt() * distinctiveness(phrase, sample)))
        }
        _ => None,
    };
    let mut phrases: Vec<(&Wish, f32)> = wishes.par_iter().filter_map(weighed).collect();
    phrases.sort_by(|a, b| b.1.total_cmp(&a.1));
    let overlaps: Vec<Vec<usize>> =
        chosen.iter().map(|wish| sample.overlaps(wish.term, phrases.iter().map(|(wish, _)| wish.term))).collect();
    for (index, (phrase, _)) in phrases.iter().enumerate() {
        let count = sample.holders(phrase.term).len() as f32;
        let correlation = |criterion: usize| {
            let own = sample.holders(chosen[criterion].term).len() as f32 + 1.0;
            (overlaps[criterion][index] as f32 - own * count / sample.size() as f32) / (own * count).sqrt()
        };
        let best = (0..chosen.len())
            .filter(|&at| criteria[at].offer_words.len() < OFFER_WORDS_A_CRITERION && chosen[at].term != phrase.term)
            .map(|at| (at, correlation(at)))
            .filter(|&(_, correlation)| correlation < 0.9)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((at, _)) = best {
            criteria[at].offer_words.push(phrase.text.clone());
        }
    }
}

/// The role comes first. It weighs a fixed share of the rest, and never less than a plain criterion.
fn add_role(title: String, criteria: &mut Vec<Criterion>) {
    const SHARE_OF_REST: f32 = 0.25;
    let rest: f32 = criteria.iter().map(|criterion| f32::from(criterion.weight)).sum();
    let weight = (SHARE_OF_REST * rest).max(f32::from(USUAL_WEIGHT));
    let scale = (f32::from(FULL_WEIGHT) / weight).min(1.0);
    let rounded = |weight: f32| ((weight * scale / 5.0).round() as u8).max(1) * 5;
    criteria.iter_mut().for_each(|criterion| criterion.weight = rounded(f32::from(criterion.weight)));
    criteria.insert(0, Criterion::new(Target::Role(title), rounded(weight)));
}
