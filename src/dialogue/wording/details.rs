//! One or two people, or two skills, in full.

use anyhow::Result;

use super::message::{Attachment, Paragraph};
use super::picture::{Pairing, Picture};
use super::{Assessed, Writer, percent};
use crate::dialogue::reply::note;
use crate::documents::dates::End;
use crate::pool::PersonKey;
use crate::ranking::{Aggregate, Found, Match, Relation, Target};
use crate::text::{Language, capitalised, one_line};

impl Writer<'_> {
    pub(super) fn why(&mut self, number: Option<u32>, key: PersonKey) -> Result<()> {
        let Some(assessed) = self.assess(key)? else { return Ok(()) };
        let (lead, facts) = self.headline(number, &assessed);
        self.push(
            lead,
            [facts.join(" · "), self.text(note!("how-scored", kind = format!("{:?}", self.query.aggregate)))],
        );
        let mut matches: Vec<_> = self.query.criteria.iter().zip(&assessed.explanation.matches).collect();
        matches.sort_by(|a, b| b.1.points.total_cmp(&a.1.points));
        let total: u32 = self.query.criteria.iter().map(|criterion| u32::from(criterion.weight)).sum();
        for (criterion, matched) in matches.iter().filter(|(_, matched)| matched.found.is_some()) {
            let most = if self.query.aggregate == Aggregate::Average {
                f32::from(criterion.weight) / total.max(1) as f32
            } else {
                1.0
            };
            let [points, most] = [matched.points, most].map(|share| {
                format!("{:.1}", share * 100.0)
                    .replace('.', if self.reply.language == Language::Fr { "," } else { "." })
            });
            let mut lines = vec![format!(
                " · {}",
                self.text(note!("points", points = points, most = most, percent = percent(matched.score)))
            )];
            lines.extend(
                matched.found.iter().flat_map(|found| [self.phrases.reason(found), self.evidence(found)]).flatten(),
            );
            self.push(capitalised(&self.phrases.label(&criterion.target)), lines);
        }
        let lacking: Vec<&Target> = matches
            .iter()
            .filter(|(_, matched)| matched.found.is_none())
            .map(|(criterion, _)| &criterion.target)
            .collect();
        if !lacking.is_empty() {
            self.say(&note!("no-points", skills = lacking));
        }
        if !assessed.person.resume.hidden_text.is_empty() {
            self.say(&note!("hidden-text"));
        }
        let notes = self.latest_notes(&self.desk.remarks(key)?, 5, 500);
        if !notes.is_empty() {
            self.push(String::new(), notes);
        }
        let pairing = |(criterion, matched): &(&crate::ranking::Criterion, &Match)| Pairing {
            wanted: self.phrases.label(&criterion.target),
            weight: self.text(note!("weight-label", weight = criterion.weight)),
            found: matched.found.as_ref().map(|found| self.phrases.found_label(found)),
            score: matched.score,
            is_met: matched.is_met(),
        };
        let titles = [self.text(note!("picture-offer")), self.text(note!("picture-resume"))];
        self.message.pictures.push(Picture::of_matches(titles, &matches.iter().map(pairing).collect::<Vec<_>>()));
        if self.message.candidates.iter().all(|candidate| candidate.key != key) {
            self.message.candidates.push(self.phrases.candidate(
                self.query,
                number,
                &assessed.person,
                &assessed.explanation,
            ));
        }
        Ok(())
    }

    /// The resume's own words, with the dates of the job that they stand in.
    fn evidence(&self, found: &Found) -> Option<String> {
        let dates = found.period.0.map(|start| match found.period.1 {
            Some(End::On(end)) => self.text(note!("period", start = start.to_string(), end = end.to_string())),
            Some(End::Present) => self.text(note!("since", start = start.to_string())),
            None => start.to_string(),
        });
        let words = match &found.quote {
            _ if found.relation == Relation::Screened => return None,
            // The words around a skill may name the person or their employer.
            Some(_) if self.reply.is_blind => note!("quoted", text = found.written.as_str()),
            Some(quote) => note!("quoted", text = quote.as_str()),
            None => note!("in-skills-field", text = found.written.as_str()),
        };
        let words = self.text(words);
        Some(dates.map_or(words.clone(), |dates| format!("{words} ({dates})")))
    }

    pub(super) fn compare(&mut self, people: &[(Option<u32>, PersonKey)]) -> Result<()> {
        const NOTABLE: f32 = 0.1;
        let assessed: Vec<(Option<u32>, Assessed)> = people
            .iter()
            .filter_map(|&(number, key)| self.assess(key).transpose().map(|assessed| Ok((number, assessed?))))
            .collect::<Result<_>>()?;
        let criteria = || self.query.criteria.iter().enumerate();
        let matches_of = |index: usize| assessed.iter().map(move |(_, one)| &one.explanation.matches[index]);
        for (number, one) in &assessed {
            let is_ahead = |index: usize| {
                let own = &one.explanation.matches[index];
                matches_of(index).any(|other| own.score > other.score + NOTABLE || (own.is_met() && !other.is_met()))
            };
            let edge = |(index, criterion): (usize, &crate::ranking::Criterion)| {
                let own = &one.explanation.matches[index];
                let found = own.found.as_ref().filter(|_| is_ahead(index))?;
                Some(if own.is_met() {
                    self.phrases.label(&criterion.target)
                } else {
                    self.text(note!("by-way-of", skill = &criterion.target, held = self.phrases.found_label(found)))
                })
            };
            let edges: Vec<String> = criteria().filter_map(edge).collect();
            let (lead, facts) = self.headline(*number, one);
            self.push(lead, [facts.join(" · "), self.text(note!("ahead-on", count = edges.len(), skills = edges))]);
            self.message.candidates.push(self.phrases.candidate(self.query, *number, &one.person, &one.explanation));
        }
        for (key, is_met) in [("all-have", true), ("none-has", false)] {
            let shared: Vec<Target> = self
                .query
                .criteria
                .iter()
                .enumerate()
                .filter(|&(index, _)| matches_of(index).all(|matched| matched.is_met() == is_met))
                .map(|(_, criterion)| criterion.target.clone())
                .collect();
            if !shared.is_empty() {
                self.say(&note!(key, skills = shared, count = assessed.len()));
            }
        }
        Ok(())
    }

    pub(super) fn relate(&mut self, wanted: &Target, held: &Target) -> Result<()> {
        let vocabulary = &self.ranker.vocabulary;
        let matched = self.ranker.relate(wanted, &held.label(vocabulary, Language::En))?;
        let verdict = match &matched.found {
            Some(found) => self
                .phrases
                .reason(found)
                .unwrap_or_else(|| self.phrases.sentence(&note!("same-skill", held = held, wanted = wanted))),
            None => self.phrases.sentence(&note!("unrelated", held = held, wanted = wanted)),
        };
        let mut lines = vec![
            verdict,
            self.text(note!("would-score", held = held, wanted = wanted, percent = percent(matched.score))),
        ];
        if let Some((wanted, held)) = wanted.skill(vocabulary).zip(held.skill(vocabulary)) {
            let ontology = &vocabulary.ontology;
            let ancestor = match matched.found.map(|found| found.relation) {
                Some(Relation::Near(ancestor)) => ancestor,
                _ => ontology.lowest_common_ancestor(wanted, held),
            };
            let [up, down] = [held, wanted].map(|skill| {
                ontology
                    .path_up(skill, ancestor)
                    .into_iter()
                    .map(|step| self.phrases.skill_label(step).to_owned())
                    .collect::<Vec<_>>()
            });
            let descent: String = down.iter().rev().skip(1).map(|label| format!(" ← {label}")).collect();
            lines.push(up.join(" → ") + descent.as_str());
            self.message.pictures.push(Picture::of_path(&up, &down));
        }
        self.push(String::new(), lines);
        Ok(())
    }

    pub(super) fn contact(&mut self, key: PersonKey) -> Result<()> {
        let Some(person) = self.desk.person(key)? else { return Ok(()) };
        let resume = &person.resume;
        let details: Vec<&str> =
            [&resume.email, &resume.phone, &resume.location].into_iter().flatten().map(String::as_str).collect();
        let text = if details.is_empty() { self.text(note!("no-contact-details")) } else { details.join("\n") };
        self.message.private.push(Paragraph {
            lead: one_line(person.display_name(), 80),
            text: format!("\n{text}"),
            buttons: Vec::new(),
        });
        let (name, bytes) =
            self.desk.original(key)?.unwrap_or_else(|| ("resume.txt".into(), resume.whole_text().into_bytes()));
        self.message.private_files.push(Attachment { name, bytes });
        self.say(&note!("sent-privately", person = key));
        Ok(())
    }
}
