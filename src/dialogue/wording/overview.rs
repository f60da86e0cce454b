//! Lists: of people, of criteria, of choices and of searches.

use anyhow::Result;

use super::message::Button;
use super::{Assessed, Writer, percent, shown_name};
use crate::dialogue::action::{Action, Who};
use crate::dialogue::desk::Remark;
use crate::dialogue::reply::{Arg, Listing, note};
use crate::pool::PersonKey;
use crate::ranking::{Aggregate, Criterion, Selection};
use crate::text::{capitalised, one_line};

/// A longer shortlist is read in an export.
const MOST_PEOPLE: usize = 20;
const MOST_SEARCHES: usize = 10;

impl Writer<'_> {
    pub(super) fn understood(&mut self) {
        let criteria = &self.query.criteria;
        let mut weights: Vec<u8> = criteria.iter().map(|criterion| criterion.weight).collect();
        weights.sort_unstable_by(|a, b| b.cmp(a));
        let usual = weights.get(weights.len() / 2).copied().unwrap_or(0);
        let label = |criterion: &Criterion| {
            if criterion.required {
                note!("required-label", skill = &criterion.target).into()
            } else {
                Arg::from(&criterion.target)
            }
        };
        let group = |order| {
            criteria.iter().filter(|criterion| criterion.weight.cmp(&usual) == order).map(label).collect::<Vec<Arg>>()
        };
        let (main, plain, minor) =
            (group(std::cmp::Ordering::Greater), group(std::cmp::Ordering::Equal), group(std::cmp::Ordering::Less));
        self.say(&if main.is_empty() {
            note!("looking-for", skills = plain)
        } else {
            note!("looking-above-all", main = main, skills = plain)
        });
        if !minor.is_empty() {
            self.say(&note!("counting-less", skills = minor));
        }
        if !self.query.filters.is_empty() {
            self.say(&note!("filters", filters = self.query.filters.iter().collect::<Vec<_>>()));
        }
    }

    pub(super) fn status(&mut self) {
        let query = self.query;
        let line = |criterion: &Criterion| {
            self.text(note!(
                if criterion.required { "status-required" } else { "status-criterion" },
                skill = &criterion.target,
                weight = criterion.weight
            ))
        };
        let mut lines: Vec<String> = [String::new()].into_iter().chain(query.criteria.iter().map(line)).collect();
        lines.extend(
            (!query.filters.is_empty())
                .then(|| self.text(note!("filters", filters = query.filters.iter().collect::<Vec<_>>()))),
        );
        lines.extend(query.includes_unknown.then(|| self.text(note!("unknown-included"))));
        lines.extend((!query.hidden.is_empty()).then(|| self.text(note!("status-hidden", count = query.hidden.len()))));
        lines.extend(
            (query.aggregate != Aggregate::Average)
                .then(|| self.text(note!("aggregate", kind = format!("{:?}", query.aggregate)))),
        );
        lines.extend((query.selection != Selection::Top).then(|| {
            self.text(note!("selection", kind = format!("{:?}", query.selection), seed = query.seed.to_string()))
        }));
        self.push(self.text(note!("status-title")), lines);
    }

    /// "#1 Ada Lovelace", and the facts that follow it on the line.
    pub(super) fn headline(&self, number: Option<u32>, assessed: &Assessed) -> (String, Vec<String>) {
        let name = shown_name(&assessed.person, self.reply);
        let mut facts = vec![String::new(), self.text(note!("score", percent = percent(assessed.explanation.score)))];
        facts.extend(
            assessed
                .person
                .resume
                .location
                .as_deref()
                .filter(|_| !self.reply.is_blind)
                .map(|place| one_line(place, 30)),
        );
        facts.extend(self.experience(assessed));
        (number.map_or(name.clone(), |number| format!("#{number} {name}")), facts)
    }

    fn experience(&self, assessed: &Assessed) -> Option<String> {
        assessed.months.map(|months| {
            self.text(if months < 12 {
                note!("months", count = months)
            } else {
                note!("short-years", count = months / 12)
            })
        })
    }

    /// The newest first, each cut to `length`. They may name the person, so a blind reply has none.
    pub(super) fn latest_notes(&self, remarks: &[Remark], count: usize, length: usize) -> Vec<String> {
        let notes = remarks.iter().rev().filter(|remark| !remark.is_status && !self.reply.is_blind).take(count);
        notes.map(|remark| self.text(note!("note-line", text = one_line(&remark.text, length)))).collect()
    }

    /// Two lines: who, and why. `extra` ends the first.
    fn entry(&mut self, number: u32, key: PersonKey, extra: Option<String>, with_notes: bool) -> Result<()> {
        let Some(assessed) = self.assess(key)? else {
            self.push(format!("#{number} "), [self.text(note!("erased-name"))]);
            return Ok(());
        };
        let (lead, mut facts) = self.headline(Some(number), &assessed);
        let remarks = self.desk.remarks(key)?;
        facts.extend(remarks.iter().rfind(|remark| remark.is_status).map(|remark| one_line(&remark.text, 30)));
        facts.extend(extra);
        let mut lines = vec![facts.join(" · "), self.phrases.short_reason(self.query, &assessed.explanation)];
        lines.extend(self.latest_notes(&remarks, if with_notes { 2 } else { 0 }, 100));
        let who = Who { number: Some(number), people: vec![key] };
        let buttons = [("button-why", Action::Explain(who.clone())), ("button-shortlist", Action::Shortlist(who))]
            .map(|(label, action)| Button { label: self.text(note!(label)), actions: vec![action] });
        self.push(lead, lines).buttons = buttons.into_iter().take(if with_notes { 1 } else { 2 }).collect();
        self.message.candidates.push(self.phrases.candidate(
            self.query,
            Some(number),
            &assessed.person,
            &assessed.explanation,
        ));
        Ok(())
    }

    pub(super) fn list(&mut self, listing: &Listing) -> Result<()> {
        for (&(key, before), number) in listing.people.iter().zip(listing.first_number..) {
            let movement = match before {
                _ if !listing.shows_moves => None,
                None => Some(self.text(note!("newly-listed"))),
                Some(before) if before > number => Some(format!("↑{}", before - number)),
                Some(before) => (before < number).then(|| format!("↓{}", number - before)),
            };
            self.entry(number, key, movement, false)?;
        }
        Ok(())
    }

    pub(super) fn shortlist(&mut self, people: &[PersonKey]) -> Result<()> {
        self.say(&note!("shortlist-title", count = people.len()));
        for (&key, number) in people.iter().zip(1..).take(MOST_PEOPLE) {
            self.entry(number, key, None, true)?;
        }
        self.say_rest(people.len());
        Ok(())
    }

    fn say_rest(&mut self, count: usize) {
        if count > MOST_PEOPLE {
            self.say(&note!("rest-in-export", count = count - MOST_PEOPLE));
        }
    }

    /// No name, place, employer, note or quotation: nothing that would lead a client to the person.
    pub(super) fn summary(&mut self, people: &[PersonKey]) -> Result<()> {
        self.is_mid_paragraph = false;
        self.say(&note!("summary-title", count = people.len()));
        for (&key, letter) in people.iter().zip('A'..).take(MOST_PEOPLE) {
            let Some(mut assessed) = self.assess(key)? else { continue };
            // A near match by words would quote the resume.
            assessed
                .explanation
                .matches
                .iter_mut()
                .filter(|matched| !matched.is_met())
                .for_each(|matched| _ = matched.found.take_if(|found| found.skill.is_none()));
            let facts: Vec<String> =
                [String::new(), self.text(note!("score", percent = percent(assessed.explanation.score)))]
                    .into_iter()
                    .chain(self.experience(&assessed))
                    .collect();
            self.push(
                self.text(note!("blind-name", number = letter.to_string())),
                [facts.join(" · "), self.phrases.short_reason(self.query, &assessed.explanation)],
            );
        }
        self.say_rest(people.len());
        Ok(())
    }

    pub(super) fn question(&mut self, choices: &[Vec<Action>]) {
        // Namesakes are told apart by their id.
        let id = |actions: &[Action]| {
            let who =
                actions.iter().flat_map(Action::people).find(|who| who.number.is_none() && !self.reply.is_blind)?;
            Some(format!(" ({})", one_line(&self.desk.person(*who.people.first()?).ok()??.id, 40)))
        };
        let describe = |actions: &Vec<Action>| {
            actions.iter().map(|action| self.phrases.command(action)).collect::<Vec<_>>().join(", ")
                + id(actions).unwrap_or_default().as_str()
        };
        let (lines, labels): (Vec<String>, Vec<String>) = match choices {
            [only] => {
                let key = match only[..] {
                    [Action::Erase { .. } | Action::Import | Action::ReopenById(_)] => "confirm",
                    _ => "did-you-mean",
                };
                (
                    vec![self.phrases.sentence(&note!(key, command = describe(only)))],
                    vec![capitalised(&self.text(note!("yes")))],
                )
            }
            _ => {
                let lines = choices
                    .iter()
                    .zip(1_u32..)
                    .map(|(choice, number)| self.text(note!("numbered", number = number, item = describe(choice))));
                (
                    [self.text(note!("which-one"))].into_iter().chain(lines).collect(),
                    (1..=choices.len()).map(|number| number.to_string()).collect(),
                )
            }
        };
        self.push(String::new(), lines).buttons =
            labels.into_iter().zip(choices).map(|(label, choice)| Button { label, actions: choice.clone() }).collect();
    }

    pub(super) fn searches(&mut self) -> Result<()> {
        let searches = self.desk.searches()?;
        self.say(&note!("searches", count = searches.len().min(MOST_SEARCHES)));
        for saved in searches.iter().take(MOST_SEARCHES) {
            let criteria: Vec<_> =
                saved.search.query.criteria.iter().take(3).map(|criterion| &criterion.target).collect();
            let line = note!(
                if saved.name.is_some() { "named-search" } else { "unnamed-search" },
                name = saved.name.clone().unwrap_or_default(),
                skills = criteria,
                count = saved.search.shortlist.len()
            );
            self.say(&note!("line", item = line));
        }
        Ok(())
    }
}
