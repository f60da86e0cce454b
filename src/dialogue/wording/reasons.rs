//! The sentences that explain matches.

use super::message::{Candidate, MatchView};
use super::phrases::Phrases;
use crate::dialogue::reply::note;
use crate::ontology::SkillId;
use crate::pool::Person;
use crate::ranking::{Explanation, Found, Match, Query, Relation};

/// The adjective follows how narrow the shared group is.
const VERY_CLOSE: f32 = 0.85;
const CLOSE: f32 = 0.35;
/// A short reason names this many skills of each kind.
const NAMED: usize = 4;

impl Phrases<'_> {
    pub fn skill_label(&self, skill: SkillId) -> &str {
        self.vocabulary.ontology[skill].label_in(self.language)
    }

    pub fn found_label(&self, found: &Found) -> String {
        found.skill.map_or(&*found.written, |skill| self.skill_label(skill)).to_owned()
    }

    fn closeness(&self, found: &Found) -> f32 {
        match (found.relation, found.wanted.skill(self.vocabulary)) {
            (Relation::Near(ancestor), Some(wanted)) => self.vocabulary.ontology.relatedness(wanted, ancestor),
            _ => CLOSE,
        }
    }

    fn some_of(&self, labels: &[String]) -> String {
        match labels.len().checked_sub(NAMED).filter(|&more| more > 1) {
            Some(more) => self.text(&note!("and-more", items = labels[..NAMED].join(", "), count = more)),
            None => labels.join(", "),
        }
    }

    /// `None` where the resume has the very thing that was asked for.
    pub fn reason(&self, found: &Found) -> Option<String> {
        let (held, wanted) = (self.found_label(found), &found.wanted);
        Some(self.sentence(&match found.relation {
            Relation::Same if !found.supporting.is_empty() => {
                note!("supported", held = self.some_of(&found.supporting))
            }
            Relation::Same | Relation::Screened => return None,
            Relation::Narrower => note!("narrower", held = held, wanted = wanted),
            Relation::Implies => note!("implies", held = held, wanted = wanted),
            Relation::Broader => note!("broader", held = held, wanted = wanted),
            Relation::Accompanies => note!("accompanies", held = self.some_of(&found.supporting), wanted = wanted),
            Relation::Resembles => note!("resembles", held = held, wanted = wanted),
            Relation::Near(ancestor) => {
                let closeness = self.closeness(found);
                let degree = if closeness >= VERY_CLOSE {
                    "very"
                } else if closeness >= CLOSE {
                    "close"
                } else {
                    "loose"
                };
                let because = match self.vocabulary.ontology[ancestor].plural_in(self.language) {
                    Some(plural) => note!("both-are", plural = plural),
                    None => note!("both-under", group = self.skill_label(ancestor)),
                };
                note!("near", held = held, wanted = wanted, degree = degree, because = because)
            }
        }))
    }

    /// What the person has, their best near match, and what they lack. Heavier criteria are named first.
    pub fn short_reason(&self, query: &Query, explanation: &Explanation) -> String {
        let mut matches: Vec<_> =
            query.criteria.iter().zip(&explanation.matches).filter(|(criterion, _)| criterion.weight > 0).collect();
        matches.sort_by_key(|(criterion, _)| std::cmp::Reverse(criterion.weight));
        let screening = matches
            .extract_if(.., |(criterion, _)| matches!(criterion.target, crate::ranking::Target::Screening(_)))
            .next();
        let is_telling = |matched: &Match| {
            matched.found.as_ref().is_some_and(|found| match found.relation {
                Relation::Accompanies | Relation::Resembles => matched.score >= CLOSE,
                _ => self.closeness(found) >= CLOSE,
            })
        };
        let is_from_ontology =
            |found: &Match| found.found.as_ref().is_some_and(|found| matches!(found.relation, Relation::Near(_)));
        let nearest = matches.iter().rev().filter(|(_, found)| !found.is_met() && is_telling(found)).max_by(|a, b| {
            (is_from_ontology(a.1), a.1.points)
                .partial_cmp(&(is_from_ontology(b.1), b.1.points))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let has: Vec<String> = matches
            .iter()
            .filter(|(_, found)| found.is_met())
            .filter_map(|(_, found)| Some(self.label(&found.found.as_ref()?.wanted)))
            .collect();
        let lacks: Vec<String> = matches
            .iter()
            .filter(|(_, found)| !found.is_met())
            .map(|(criterion, _)| self.label(&criterion.target))
            .collect();
        let mut sentences = Vec::new();
        match has.len() {
            0 => {}
            count if lacks.is_empty() && count > NAMED => sentences.push(self.text(&note!("has-all", count = count))),
            _ => sentences.push(self.text(&note!("has", skills = self.some_of(&has)))),
        }
        sentences.extend(nearest.and_then(|(_, found)| self.reason(found.found.as_ref()?)));
        sentences.extend((!lacks.is_empty()).then(|| self.text(&note!("lacks", skills = self.some_of(&lacks)))));
        sentences.extend(
            screening.map(|(_, found)| self.text(&note!("screened-at", percent = super::percent(found.score)))),
        );
        sentences.join(" ")
    }

    pub fn match_view(&self, criterion: String, matched: &Match) -> MatchView {
        let found = matched.found.as_ref();
        let ancestor = found.and_then(|found| match found.relation {
            Relation::Near(ancestor) => Some(ancestor),
            Relation::Broader => found.skill,
            _ => None,
        });
        MatchView {
            criterion,
            found: found.map(|found| self.found_label(found)),
            score: matched.score,
            ancestor: ancestor.map(|ancestor| self.skill_label(ancestor).to_owned()),
            sentence: found.and_then(|found| self.reason(found)),
            supporting: found.map_or(Vec::new(), |found| found.supporting.clone()),
            quote: found.and_then(|found| found.quote.clone()),
        }
    }

    pub fn candidate(
        &self,
        query: &Query,
        number: Option<u32>,
        person: &Person,
        explanation: &Explanation,
    ) -> Candidate {
        let matches = query
            .criteria
            .iter()
            .zip(&explanation.matches)
            .map(|(criterion, matched)| self.match_view(criterion.target.id(), matched))
            .collect();
        // The parts are summed in another order than the ranking's, and must not differ from it in the last digit.
        Candidate {
            key: person.key,
            number,
            id: person.id.clone(),
            score: (explanation.score * 1e5).round() / 1e5,
            matches,
        }
    }
}
