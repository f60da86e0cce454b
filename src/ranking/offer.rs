//! Chooses and weighs the criteria of a job offer.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::demands::Demand;
use super::query::{Brief, Criterion, FULL_WEIGHT, MOST_CRITERIA, Query, Target, USUAL_WEIGHT};
use super::sample::Sample;
use super::wishes::{Wish, is_an_advert, role_of, wishes};
use super::{Ranker, Scoring};
use crate::documents::Offer;
use crate::ontology::Kind;
use crate::pool::Term;
use crate::pool::phrases::Phrase;

/// What an offer is about shows in what these many resumes, the most like it, have in common.
const LIKEST: usize = 10;
/// A phrase that more of the pool uses tells nobody apart.
const COMMONEST_SHARE: f32 = 0.35;
const WORDS_KEPT: usize = 200;

impl Ranker {
    /// The offer's wording sets weights. Only a recruiter makes a criterion a filter.
    pub fn query_of(&self, offer: &Offer) -> Result<Query> {
        let is_an_advert = is_an_advert(offer);
        let mut wishes = wishes(offer, is_an_advert, &self.vocabulary);
        if self.scoring == Scoring::Paper {
            wishes.retain(|wish| matches!(wish.term, Term::Skill(_)));
            wishes.sort_by_key(|wish| std::cmp::Reverse((wish.demand, wish.count)));
            return Ok(Query::new(wishes.iter().take(MOST_CRITERIA).map(|wish| self.criterion(wish)).collect()));
        }
        let sample = self.sample()?;
        let is_usable = |wish: &Wish| matches!(wish.term, Term::Skill(_)) || !sample.holders(wish.term).is_empty();
        // Where the pool writes another language, the few words that it shares with the offer are false friends.
        let single = || wishes.iter().filter(|wish| !wish.is_a_pair);
        let shares_language = single().filter(|wish| is_usable(wish)).count() * 2 >= single().count();
        wishes.retain(|wish| shares_language || matches!(wish.term, Term::Skill(_)));
        let words = sample.is_telling().then(|| self.distinctive_words(&wishes, is_an_advert, sample)).transpose()?;
        wishes.retain(is_usable);
        if sample.is_telling() && is_an_advert {
            wishes.iter_mut().for_each(|wish| wish.reads_well &= stands_out_in_an_advert(wish, sample));
        }
        let role = role_of(offer, &self.vocabulary);
        let chosen = self.choose(&wishes, sample, MOST_CRITERIA - usize::from(role.is_some()));
        let mut criteria: Vec<Criterion> = chosen.iter().map(|wish| self.criterion(wish)).collect();
        let topics: Vec<Target> = criteria.iter().map(|criterion| criterion.target.clone()).collect();
        let brief = words.filter(|_| !topics.is_empty()).map(|words| Arc::new(Brief { topics, words }));
        if let Some(title) = role {
            add_role(title, &mut criteria);
        }
        Ok(Query { brief, ..Query::new(criteria) })
    }

    fn distinctive_words(&self, wishes: &[Wish], is_an_advert: bool, sample: &Sample) -> Result<Vec<(Phrase, u16)>> {
        let weighed = |wish: &Wish| {
            let is_noise = |phrase| is_an_advert && (wish.has_filler || sample.is_an_aside(phrase));
            let phrase = wish.phrase().filter(|&phrase| wish.demand > Demand::Background && !is_noise(phrase))?;
            Some((sample.distinctiveness(phrase, wish.count), phrase, wish.count))
        };
        let mut all: Vec<(f32, Phrase, u16)> = wishes.par_iter().filter_map(weighed).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut words = Vec::new();
        for (_, phrase, count) in all {
            // The rarest words are not in the sample, and are the most telling where someone does use them.
            if !sample.holders(Term::Phrase(phrase)).is_empty() || self.roster.has_phrase(phrase)? {
                words.push((phrase, count));
            }
            if words.len() == WORDS_KEPT {
                break;
            }
        }
        Ok(words)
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
        let weighed =
            |wish: &Wish| Some((wish.phrase()?, f32::from(wish.count).sqrt() * sample.rarity(wish.term).powi(2)));
        let likest = sample.likest(&wishes.iter().filter_map(weighed).collect::<Vec<_>>(), LIKEST, 2.0);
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
        // A named product or certificate is wanted even where nobody has it, since its neighbours count.
        let is_product =
            matches!(wish.term, Term::Skill(skill) if self.vocabulary.ontology[skill].kind == Kind::Product);
        let (preference, least_lift) = match (wish.term, sample.is_telling()) {
            _ if is_product => (1.5, 0.3),
            (Term::Skill(_), true) => (1.0, 1e-4),
            (Term::Skill(_), false) => (1.5, 0.1),
            _ if !wish.reads_well || share > COMMONEST_SHARE || wish.demand < Demand::Welcome => return 0.0,
            (_, true) => (if wish.is_a_pair { 1.3 } else { 1.0 }, 1e-4),
            (_, false) => (if wish.is_a_pair { 0.3 } else { 0.0 }, 0.0),
        };
        preference
            * f32::from(wish.demand.weight())
            * f32::from(wish.count).sqrt()
            * sample.rarity(wish.term)
            * if sample.is_telling() { sample.topicality(wish.term) } else { 1.0 }
            * lift.max(least_lift).sqrt()
    }
}

/// Most words of an advert are not about the work, so its phrases must prove more than those of a list of duties.
fn stands_out_in_an_advert(wish: &Wish, sample: &Sample) -> bool {
    let (least_count, least_holders, least_topicality) = match (wish.is_a_pair, wish.is_of_a_trade) {
        (true, true) => (2, 3, 0.25),
        (true, false) => (3, 5, 0.5),
        (false, _) => (3, 8, 1.0),
    };
    wish.count >= least_count
        && sample.holders(wish.term).len() >= least_holders
        && sample.topicality(wish.term) >= least_topicality
}

/// The role comes first. It weighs a fixed share of the rest, and never less than a plain criterion.
fn add_role(title: String, criteria: &mut Vec<Criterion>) {
    const SHARE_OF_REST: f32 = 0.3;
    let rest: f32 = criteria.iter().map(|criterion| f32::from(criterion.weight)).sum();
    let weight = (SHARE_OF_REST * rest).max(f32::from(USUAL_WEIGHT));
    let scale = (f32::from(FULL_WEIGHT) / weight).min(1.0);
    let rounded = |weight: f32| ((weight * scale / 5.0).round() as u8).max(1) * 5;
    criteria.iter_mut().for_each(|criterion| criterion.weight = rounded(f32::from(criterion.weight)));
    criteria.insert(0, Criterion::new(Target::Role(title), rounded(weight)));
}
