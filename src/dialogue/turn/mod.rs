//! One turn: carries out a message's actions on a session, and builds the reply.

mod criteria;
mod filters;
mod insights;
mod knowledge;
mod listing;
mod next_steps;
mod people;
mod searches;
mod uploads;
mod validation;

use std::sync::Arc;

use anyhow::Result;

use super::action::{Action, Missing, Term, Typed};
use super::desk::{Desk, Upload};
use super::parse::{Context, LONGEST_MESSAGE, parse};
use super::reply::{Note, Part, Reply, note};
use super::session::{Search, Session, Step};
use crate::documents::dates::Today;
use crate::pool::PersonKey;
use crate::ranking::{Ranker, Target};

/// One message, from whichever platform.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    pub thread: &'a str,
    pub text: &'a str,
    /// What a button or a reaction stands for. The text is then not read.
    pub actions: Option<Vec<Action>>,
    pub upload: Option<Upload>,
    /// It mentions the bot or is a direct message, so it is never left unanswered.
    pub is_addressed: bool,
    pub is_administrator: bool,
    /// Its place in the order of arrival. `None` where messages cannot overtake replies.
    pub sequence: Option<i64>,
    /// The place of the thread's oldest message that still had no reply when this one arrived.
    pub oldest_unanswered: Option<i64>,
    pub today: Today,
}

#[derive(Debug)]
pub struct Outcome {
    /// What the message was understood to ask.
    pub actions: Vec<Action>,
    pub reply: Reply,
    /// The people whom this turn listed, with their scores.
    pub listed: Vec<(PersonKey, f32)>,
}

pub fn respond(session: &mut Session, input: &Input<'_>, desk: &dyn Desk) -> Result<Outcome> {
    let mut turn = Turn {
        ranker: desk.ranker()?,
        before: session.search.clone(),
        session,
        input,
        desk,
        parts: Vec::new(),
        later_parts: Vec::new(),
        page: None,
        has_step: false,
    };
    let mut actions = turn.understand()?;
    if let Some(upload) = input.upload {
        actions = turn.receive(upload, actions);
    }
    if !actions.is_empty() {
        let question = std::mem::take(&mut turn.session.question);
        if let [Action::Answer(choice)] = actions[..] {
            match choice.and_then(|choice| question.get(choice)) {
                Some(chosen) => actions = chosen.clone(),
                None => turn.say(note!("cancelled")),
            }
        }
    }
    if turn.is_valid(&actions)? {
        for (index, action) in actions.iter().enumerate() {
            turn.apply(action, &actions[index + 1..])?;
        }
    }
    if turn.parts.is_empty() && actions.is_empty() && input.is_addressed {
        turn.say(note!(if turn.session.search.is_some() { "not-understood" } else { "how-to-start" }));
    }
    turn.finish(actions)
}

/// Which page the turn ends on.
#[derive(Clone, Copy, PartialEq)]
enum Page {
    First,
    Same,
    Next,
}

struct Turn<'a> {
    session: &'a mut Session,
    input: &'a Input<'a>,
    desk: &'a dyn Desk,
    ranker: Arc<Ranker>,
    /// The search as it stood, to tell who moved.
    before: Option<Search>,
    /// What comes before the list, and after it.
    parts: Vec<Part>,
    later_parts: Vec<Part>,
    page: Option<Page>,
    has_step: bool,
}

impl Turn<'_> {
    fn understand(&mut self) -> Result<Vec<Action>> {
        const NAMES_IN_VIEW: usize = 20;
        if let Some(actions) = &self.input.actions {
            return Ok(actions.clone());
        }
        if self.input.text.len() > LONGEST_MESSAGE {
            self.say(note!("too-long", limit = LONGEST_MESSAGE));
            return Ok(Vec::new());
        }
        let (list, search) = (self.session.list_seen_by(self.input), self.session.search.as_ref());
        let in_view = list
            .iter()
            .rev()
            .take(NAMES_IN_VIEW)
            .chain(search.iter().flat_map(|search| search.shortlist.iter().rev().take(NAMES_IN_VIEW)));
        let mut names: Vec<(PersonKey, String)> = Vec::new();
        for &key in in_view {
            if names.iter().all(|(known, _)| *known != key) {
                names.extend(self.desk.name(key)?.map(|name| (key, name)));
            }
        }
        let context = Context {
            ranker: &self.ranker,
            desk: self.desk,
            query: search.map(|search| &search.query),
            list,
            page_start: search.map_or(0, |search| search.page_start),
            names: &names,
            choices: self.session.question.len(),
            is_addressed: self.input.is_addressed,
            today: self.input.today,
        };
        let understood = parse(self.input.text, &context)?;
        if let Some(language) =
            understood.language.filter(|_| !understood.actions.is_empty() || self.input.is_addressed)
        {
            self.session.language = language;
        }
        Ok(understood.actions)
    }

    fn apply(&mut self, action: &Action, later: &[Action]) -> Result<()> {
        use Action::*;
        let needs_no_search = matches!(
            action,
            Search { .. }
                | Relate(..)
                | Undo
                | Insights(_)
                | Help
                | Reopen(_)
                | ReopenById(_)
                | Announce { .. }
                | Searches
                | TeachKind { .. }
                | TeachApart(..)
                | Lessons
                | Unteach { .. }
                | Erase { .. }
                | Note(..)
                | Mark(..)
                | Contact(_)
                | Blind(_)
                | Import
                | SearchUpload
                | Outcome(_)
                | Screen
                | Refuse
                | MostYears
                | Answer(_)
                | Clarify { .. }
        );
        if self.session.search.is_none() && !needs_no_search {
            self.say(note!("no-search"));
            return Ok(());
        }
        match action {
            Search { query, unknown, declined } => {
                self.start(query.clone(), unknown)?;
                declined.iter().try_for_each(|action| self.apply(action, &[]))?;
            }
            Raise(term) => self.raise(target(term)),
            Lower(term) => self.lower(target(term)),
            Add(term) => self.add(target(term)),
            Drop(term) => self.drop(target(term), later.iter().any(|action| matches!(action, Add(_)))),
            Weight(term, value) => self.weigh(target(term), *value),
            Require(term) => self.require(target(term)),
            Optional(term) => self.make_optional(target(term)),
            Exclude(term) => self.exclude(target(term)),
            AnyOf(terms) => self.accept_any(terms.iter().map(target).collect()),
            UseScreening => self.use_screening(),
            Years(..) | Recent(..) | Location(_) | Field(..) | NotFrom(_) | OnlyFile => self.filter(action),
            NotSentBefore => self.hide_those_sent()?,
            Lift(lift) => self.lift(lift),
            IncludeUnknown => self.change(note!("unknown-included"), |search| search.query.includes_unknown = true),
            Aggregate(aggregate) => self.change(note!("aggregate", kind = format!("{aggregate:?}")), |search| {
                search.query.aggregate = *aggregate
            }),
            Selection(selection) => self.select(*selection, None),
            Draw(selection, seed) => self.select(*selection, Some(*seed)),
            Show(count) => self.show(*count),
            More => self.page = self.page.or(Some(Page::Next)),
            Explain(who) => self.later_parts.push(Part::Why { number: who.number, person: who.people[0] }),
            Compare(all) => self
                .later_parts
                .push(Part::Compare(all.iter().take(4).map(|who| (who.number, who.people[0])).collect())),
            Relate(one, other) => self.later_parts.push(Part::Relate(target(other).clone(), target(one).clone())),
            WhyNot(who) => self.why_not(who.people[0])?,
            Similar(who) => self.more_like(who.people[0])?,
            Hide(who) => self.hide(who.people[0]),
            Shortlist(who) => self.shortlist(who.people[0], true),
            Unshortlist(who) => self.shortlist(who.people[0], false),
            ShortlistTop { count, each } => self.shortlist_top(*count, each.as_ref())?,
            ShowShortlist => self.show_shortlist(),
            Note(who, typed) | Mark(who, typed) => {
                self.remark(who.people[0], typed.clone(), matches!(action, Mark(..)))?
            }
            Contact(who) => self.later_parts.push(Part::Contact(who.people[0])),
            Erase { who, is_confirmed } => self.erase(who, *is_confirmed)?,
            Export { only_shortlist: true, .. } if self.search().shortlist.is_empty() => {
                self.say(note!("empty-shortlist"))
            }
            Export { as_csv, only_shortlist } => self.later_parts.push(Part::Export {
                as_csv: *as_csv,
                only_shortlist: *only_shortlist,
                shortlist: self.search().shortlist.clone(),
            }),
            Summary => self.summarise(),
            Blind(is_blind) => self.blind(*is_blind),
            Undo => self.undo()?,
            Restart => self.restart(),
            Status => self.later_parts.push(Part::Status),
            Insights(terms) => self.insights(&terms.iter().map(target).collect::<Vec<_>>())?,
            Help => self.say(note!("help")),
            Name(typed) => self.name(typed.clone())?,
            Reopen(typed) => self.reopen(typed.clone())?,
            ReopenById(id) => self.reopen_by_id(*id)?,
            Searches => self.later_parts.push(Part::Searches),
            Watch(is_watched) => self.watch(*is_watched),
            Announce { search, people } => self.announce(*search, people),
            TeachKind { .. } | TeachApart(..) => self.teach(action)?,
            Lessons => self.list_lessons()?,
            Unteach { number, about } => self.unteach(*number, about.as_deref())?,
            Import | SearchUpload | Outcome(_) | Screen => self.process_upload(action)?,
            Refuse => self.say(note!("refused")),
            MostYears => self.say(note!("most-years")),
            Answer(_) => {}
            Clarify { choices, missing } => self.clarify(choices.clone(), *missing),
        }
        Ok(())
    }

    /// Lists the people again after a change to the pool or the ontology, or says `meanwhile` if that is still under way.
    fn show_effect(&mut self, meanwhile: Option<&'static str>) -> Result<()> {
        let ranker = self.desk.ranker()?;
        match meanwhile.filter(|_| Arc::ptr_eq(&ranker, &self.ranker)) {
            Some(key) => self.say(note!(key)),
            None => (self.ranker, self.page) = (ranker, Some(Page::First)),
        }
        Ok(())
    }

    fn say(&mut self, note: Note) {
        let part = Part::Say(note);
        if self.parts.last() != Some(&part) {
            self.parts.push(part);
        }
    }

    /// The skills to offer for words that name none.
    fn nearest(&self, typed: &Typed) -> Vec<Target> {
        let vocabulary = &self.ranker.vocabulary;
        let skills = vocabulary.suggestions(&self.input.text[typed.clone()]);
        skills.into_iter().map(|skill| Target::of(skill, &vocabulary.ontology)).collect()
    }

    fn clarify(&mut self, choices: Vec<Vec<Action>>, missing: Option<Missing>) {
        match missing {
            Some(missing) => self.say(note!("missing", what = format!("{missing:?}"))),
            None => {
                self.later_parts.push(Part::Question(choices.clone()));
                self.session.question = choices;
            }
        }
    }

    /// Only for actions that [`Turn::apply`] lets through with a search open.
    fn search(&self) -> &Search {
        self.session.search.as_ref().expect("the action needs a search")
    }

    /// The step that `undo` will take back, opened by the message's first change.
    fn step(&mut self) -> &mut Step {
        if !std::mem::replace(&mut self.has_step, true) {
            self.session.push_step();
        }
        self.session.history.last_mut().expect("one was pushed")
    }

    fn search_mut(&mut self) -> &mut Search {
        self.step();
        self.session.search.as_mut().expect("the action needs a search")
    }

    /// Makes a change that calls for a new list.
    fn change(&mut self, note: Note, change: impl FnOnce(&mut Search)) {
        change(self.search_mut());
        self.page = Some(Page::First);
        self.say(note);
    }

    fn finish(mut self, actions: Vec<Action>) -> Result<Outcome> {
        let (listed, mut next_steps) = match self.page.filter(|_| self.session.search.is_some()) {
            Some(page) => self.list(page)?,
            None => (Vec::new(), self.steps_after(&actions)),
        };
        // A step that changed nothing would make the next "undo" seem to do nothing.
        let is_idle = |step: &Step| {
            step.search == self.session.search && !step.has_lessons() && step.remarks.is_none() && !step.is_an_erasure
        };
        if self.has_step && self.session.history.last().is_some_and(is_idle) {
            self.session.history.pop();
        }
        if !self.session.question.is_empty() {
            next_steps.clear();
        }
        self.parts.append(&mut self.later_parts);
        let query = self.session.search.as_ref().map(|search| search.query.clone());
        Ok(Outcome {
            actions,
            listed,
            reply: Reply {
                language: self.session.language,
                is_blind: self.session.is_blind,
                query,
                parts: self.parts,
                next_steps,
            },
        })
    }
}

/// Validation has refused every message with an unknown term.
fn target(term: &Term) -> &Target {
    match term {
        Term::Known(target) => target,
        Term::Unknown(_) => unreachable!("the message was validated"),
    }
}
