//! The session engine: runs one turn against the stores, and commits it before anything is sent.

mod desk;
mod screening;
mod sessions;
mod uploads;

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;

pub use sessions::{InUse, Sessions};

use self::desk::StoreDesk;
use crate::dialogue::wording::{Message, word};
use crate::dialogue::{Action, Desk, Input, Reply, respond};
use crate::ranking::Query;
use crate::workspace::journal::{Decision, Watched};
use crate::workspace::{Workspace, now, today};

const DAY: i64 = 24 * 60 * 60;
/// A thread that has been silent this long starts afresh. Its named or shortlisted searches can still be reopened.
const SESSION_DAYS: i64 = 180;

/// Whose sessions an engine keeps. sled admits one process, so the bot and the terminal each have a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Server,
    Terminal,
}

impl Seat {
    pub fn store(self) -> &'static str {
        if self == Self::Server { "sessions" } else { "terminal-sessions" }
    }
}

pub struct Engine {
    pub workspace: Arc<Workspace>,
    pub sessions: Sessions,
    seat: Seat,
}

/// One message, as any adapter hands it over.
#[derive(Clone)]
pub struct Request {
    /// The same each time that the message is delivered.
    pub key: String,
    pub thread: String,
    pub sender: String,
    pub text: String,
    pub actions: Option<Vec<Action>>,
    /// Each file's name, and its bytes or why they could not be fetched.
    pub files: Vec<(String, Result<Vec<u8>, String>)>,
    pub is_addressed: bool,
    pub is_administrator: bool,
    pub sequence: Option<i64>,
    pub oldest_unanswered: Option<i64>,
    /// Long work reports here.
    pub progress: ProgressBar,
}

pub struct Answer {
    /// None if the message had already taken effect before a restart.
    pub actions: Vec<Action>,
    pub query: Option<Query>,
    pub message: Message,
}

impl Request {
    /// A message from someone at the machine, who may do everything.
    pub fn local(thread: &str, text: &str) -> Self {
        Self {
            key: format!("local:{}:{:x}", now(), rand::random::<u64>()),
            thread: thread.to_owned(),
            sender: "terminal".into(),
            text: text.to_owned(),
            actions: None,
            files: Vec::new(),
            is_addressed: false,
            is_administrator: true,
            sequence: None,
            oldest_unanswered: None,
            progress: ProgressBar::hidden(),
        }
    }
}

impl Engine {
    pub fn open(workspace: Arc<Workspace>, seat: Seat) -> Result<Self> {
        Ok(Self { sessions: Sessions::open(&workspace.path(seat.store()))?, workspace, seat })
    }

    /// Handling a message again after a crash gives the same reply and changes nothing more.
    pub fn answer(&self, request: &Request) -> Result<Answer> {
        let desk = self.store_desk(request)?;
        let (actions, reply) = match self.sessions.pending(&request.key)? {
            Some(reply) => (Vec::new(), reply),
            None => self.take_turn(request, &desk)?,
        };
        Ok(Answer { message: word(&reply, &request.text, &desk, today())?, actions, query: reply.query })
    }

    /// The stores as the request's sender sees them.
    pub fn desk<'a>(&'a self, request: &'a Request) -> Result<impl Desk + 'a> {
        self.store_desk(request)
    }

    fn store_desk<'a>(&'a self, request: &'a Request) -> Result<StoreDesk<'a>> {
        // The server refreshes its ranker in the background, so that no turn waits for that.
        let ranker = if self.seat == Seat::Server { self.workspace.last_ranker() } else { self.workspace.ranker() }?;
        Ok(StoreDesk::new(&self.workspace, request, ranker, self.seat))
    }

    fn take_turn(&self, request: &Request, desk: &StoreDesk<'_>) -> Result<(Vec<Action>, Reply)> {
        let mut session = self.sessions.session(&request.thread)?.unwrap_or_default();
        let input = Input {
            thread: &request.thread,
            text: &request.text,
            actions: request.actions.clone(),
            upload: (!request.files.is_empty()).then(|| desk.receive_files()).transpose()?,
            is_addressed: request.is_addressed,
            is_administrator: request.is_administrator,
            sequence: request.sequence,
            oldest_unanswered: request.oldest_unanswered,
            today: today(),
        };
        let outcome = respond(&mut session, &input, desk)?;
        if !outcome.actions.is_empty() {
            let concerned =
                |action: &Action| (action.name(), action.people().into_iter().flat_map(|who| who.people).collect());
            let changes_shortlist = outcome.actions.iter().any(|action| {
                matches!(
                    action,
                    Action::Shortlist(_) | Action::Unshortlist(_) | Action::ShortlistTop { .. } | Action::Undo
                )
            });
            let ranker = desk.ranker()?;
            let decision = Decision {
                at: now(),
                user: request.sender.clone(),
                thread: request.thread.clone(),
                actions: outcome.actions.iter().map(concerned).collect(),
                query: outcome.reply.query.clone(),
                results: outcome.listed,
                shortlist: session
                    .search
                    .iter()
                    .filter(|_| changes_shortlist)
                    .flat_map(|search| search.shortlist.clone())
                    .collect(),
                version: env!("CARGO_PKG_VERSION").into(),
                ontology: ranker.ontology_version(),
                scoring: format!("{:?}", self.workspace.settings.scoring).to_lowercase(),
            };
            self.workspace.journal.record_turn(
                &request.key,
                decision,
                session.search.as_ref(),
                ranker.roster.highest_key(),
            )?;
        }
        if !outcome.reply.parts.is_empty() {
            let pending = (self.seat == Seat::Server).then_some((request.key.as_str(), &outcome.reply));
            self.sessions.commit(&request.thread, &session, pending, now())?;
        }
        Ok((outcome.actions, outcome.reply))
    }

    /// Records that a message is answered, after which its text is gone and a redelivery is ignored.
    pub fn mark_answered(&self, key: &str, sequence: i64) -> Result<()> {
        self.workspace.journal.mark_answered(sequence)?;
        self.sessions.remove_pending(key)
    }

    /// Calls `alert`, with a key for it, for each of the platform's watched searches whose top a new person has entered.
    pub fn check_watches(
        &self,
        platform: &str,
        mut alert: impl FnMut(&Watched, String, Action) -> Result<()>,
    ) -> Result<()> {
        let (ranker, journal) = (self.workspace.last_ranker()?, &self.workspace.journal);
        let highest = ranker.roster.highest_key();
        for watched in
            journal.watches_behind(highest)?.into_iter().filter(|watched| watched.thread.starts_with(platform))
        {
            let search = &watched.search;
            let top = ranker
                .rank(&search.query, search.page_size as usize, today())?
                .people
                .into_iter()
                .map(|ranked| ranker.roster.key_at(ranked.position));
            let people: Vec<_> = top.filter(|key| *key > watched.seen_up_to && !search.listed.contains(key)).collect();
            if !people.is_empty() {
                alert(
                    &watched,
                    format!("alert {} {}", search.id, watched.seen_up_to.0),
                    Action::Announce { search: search.id, people },
                )?;
            }
            journal.advance_watch(search.id, highest)?;
        }
        Ok(())
    }

    pub fn tidy_if_grown(&self) -> Result<()> {
        if self.sessions.has_grown()? { self.tidy() } else { Ok(()) }
    }

    /// Drops what has expired, and gives the space back.
    pub fn tidy(&self) -> Result<()> {
        self.workspace.journal.expire(now())?;
        self.workspace.apply_retention()?;
        let journal = &self.workspace.journal;
        self.sessions.compact(now() - SESSION_DAYS * DAY, |message| journal.is_waiting(message).unwrap_or(true))
    }
}
