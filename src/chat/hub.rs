//! Stores each message before it is acknowledged, then answers each thread's messages in order, once each.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use tokio::task::spawn_blocking;

use super::MAX_FILE_BYTES;
use super::access::{self, Access};
use super::monitoring::Metrics;
use super::platform::{Incoming, Place, Platform, persist};
use crate::dialogue::wording::{Message, sentence};
use crate::dialogue::{Action, Note, note};
use crate::documents::sources::MEGABYTE;
use crate::engine::{Engine, Request};
use crate::lock;
use crate::workspace::{faults, now};

/// More unanswered messages than this in one thread is a loop or a flood.
const MOST_WAITING: usize = 500;
const MOST_FILES: usize = 20;
const FETCHING_TIME: Duration = Duration::from_secs(300);
const FIRST_PROGRESS: Duration = Duration::from_secs(3);
const LATER_PROGRESS: Duration = Duration::from_secs(30);
const STORE_RETRY: Duration = Duration::from_secs(5);

pub struct Hub<P> {
    pub platform: P,
    pub engine: Arc<Engine>,
    pub metrics: Arc<Metrics>,
    /// The threads being answered, and whether more has arrived in each since it last looked.
    busy: Mutex<HashMap<String, bool>>,
    is_stopping: AtomicBool,
}

impl<P: Platform> Hub<P> {
    /// Starts with whatever was left unanswered.
    pub fn start(platform: P, engine: Arc<Engine>, metrics: Arc<Metrics>) -> Result<Arc<Self>> {
        let hub =
            Arc::new(Self { platform, engine, metrics, busy: Mutex::default(), is_stopping: AtomicBool::new(false) });
        hub.wake_all()?;
        Ok(hub)
    }

    /// Once this returns, the message survives a crash and may be acknowledged.
    pub async fn receive(self: &Arc<Self>, incoming: Incoming) -> Result<()> {
        let (thread, engine) = (incoming.place.thread(P::NAME), self.engine.clone());
        let stored_in = thread.clone();
        if spawn_blocking(move || store(&engine, &stored_in, incoming)).await?? {
            self.metrics.received.fetch_add(1, Ordering::Relaxed);
            self.wake(thread);
        }
        Ok(())
    }

    /// Looks for messages that the bot has queued for itself.
    pub fn wake_all(self: &Arc<Self>) -> Result<()> {
        let threads = self.engine.workspace.journal.waiting_threads()?;
        threads
            .into_iter()
            .filter(|thread| Place::of_thread(thread, P::NAME).is_some())
            .for_each(|thread| self.wake(thread));
        Ok(())
    }

    /// Lets the replies in hand go out. The rest waits in the inbox for the next start.
    pub async fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        while !lock(&self.busy).is_empty() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    fn wake(self: &Arc<Self>, thread: String) {
        if lock(&self.busy).insert(thread.clone(), true).is_some() {
            return;
        }
        let hub = self.clone();
        tokio::spawn(async move {
            while hub.take_turn_or_leave(&thread) {
                let again = || _ = lock(&hub.busy).insert(thread.clone(), true);
                match hub.clone().answer_or_skip(thread.clone()).await {
                    Ok(false) => {}
                    Ok(true) => again(),
                    Err(error) => {
                        wait_for_the_stores(&error).await;
                        again();
                    }
                }
            }
        });
    }

    fn take_turn_or_leave(&self, thread: &str) -> bool {
        let mut busy = lock(&self.busy);
        let has_more = busy.insert(thread.to_owned(), false) == Some(true) && !self.is_stopping.load(Ordering::Relaxed);
        if !has_more {
            busy.remove(thread);
        }
        has_more
    }

    pub(super) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.engine.clone();
        spawn_blocking(move || work(&engine)).await?
    }

    /// Writes down that something was sent, however long that takes: starting the message afresh would send it again.
    pub(super) async fn record(&self, write: impl FnOnce(&Engine) -> Result<()> + Clone + Send + 'static) {
        while let Err(error) = self.blocking(write.clone()).await {
            wait_for_the_stores(&error).await;
        }
    }

    /// A message that makes a platform's library panic would do so at every attempt, and silence its thread.
    async fn answer_or_skip(self: Arc<Self>, thread: String) -> Result<bool> {
        let (hub, own) = (self.clone(), thread.clone());
        if let Ok(answered) = tokio::spawn(async move { hub.answer_next(&own).await }).await {
            return answered;
        }
        self.metrics.failed.fetch_add(1, Ordering::Relaxed);
        self.blocking(move |engine| {
            let journal = &engine.workspace.journal;
            journal.next_in(&thread)?.map_or(Ok(()), |(sequence, _)| journal.mark_answered(sequence)).map(|()| true)
        })
        .await
    }

    /// False if nothing was waiting.
    async fn answer_next(&self, thread: &str) -> Result<bool> {
        let (owned, started) = (thread.to_owned(), Instant::now());
        let Some((sequence, content)) = self.blocking(move |engine| engine.workspace.journal.next_in(&owned)).await?
        else {
            return Ok(false);
        };
        let incoming: Incoming = serde_json::from_str(&content).unwrap_or_default();
        let (message, has_erased) = self.reply_to(&incoming, thread, sequence).await?;
        self.deliver(&incoming, thread, message).await?;
        let finish = move |engine: &Engine| {
            engine.mark_answered(&incoming.key, sequence)?;
            // The request to erase someone names them.
            if has_erased { engine.workspace.journal.empty_log() } else { Ok(()) }
        };
        self.record(finish).await;
        self.metrics.record_answer(started.elapsed());
        Ok(true)
    }

    pub(super) fn saying(&self, thread: &str, note: &Note) -> Message {
        let language = self.engine.sessions.session(thread).ok().flatten().map(|session| session.language);
        Message::saying(sentence(language.unwrap_or_default(), note))
    }

    /// The reply, and whether the message erased someone.
    async fn reply_to(&self, incoming: &Incoming, thread: &str, sequence: i64) -> Result<(Message, bool)> {
        let settings = &self.engine.workspace.settings;
        let access = match persist("checking access", || self.platform.audience(incoming)).await {
            Ok(audience) => access::decide(settings, incoming, &audience),
            Err(error) => {
                tracing::error!("access cannot be checked, so it is refused: {error:#}");
                Access::NotInThisPlace
            }
        };
        let instead = match access {
            Access::Granted => incoming.notice.as_ref().map(|key| note!(key)),
            Access::NotThisPerson => Some(note!("no-access", id = incoming.sender.as_str())),
            Access::NotInThisPlace => Some(note!("no-access-here", id = incoming.place.channel.as_str())),
        };
        self.metrics.refused.fetch_add(u64::from(access != Access::Granted), Ordering::Relaxed);
        if let Some(note) = instead {
            return Ok((
                if incoming.is_addressed || access == Access::Granted {
                    self.saying(thread, &note)
                } else {
                    Message::default()
                },
                false,
            ));
        }
        let progress = ProgressBar::hidden();
        let work = async {
            let request = Request {
                key: incoming.key.clone(),
                thread: thread.to_owned(),
                sender: incoming.sender.clone(),
                text: incoming.text.clone(),
                actions: incoming.actions.clone(),
                files: self.fetch_files(incoming).await,
                is_addressed: incoming.is_addressed,
                is_administrator: access::is_administrator(settings, &incoming.sender),
                sequence: Some(sequence),
                oldest_unanswered: incoming.oldest_unanswered,
                progress: progress.clone(),
            };
            self.blocking(move |engine| engine.answer(&request)).await
        };
        let answered = tokio::select! {
            answered = work => answered,
            never = self.report_progress(incoming, thread, &progress) => never,
        };
        Ok(match answered {
            Ok(answer) => (answer.message, answer.actions.iter().any(|action| matches!(action, Action::Erase { .. }))),
            // Files may be what fills the disk, and would be fetched again at each attempt.
            Err(error) if faults::is_disk_full(&error) && incoming.files.is_empty() => return Err(error),
            Err(error) => {
                self.metrics.failed.fetch_add(1, Ordering::Relaxed);
                tracing::error!(
                    "a message could not be handled: {}",
                    if error.is::<tokio::task::JoinError>() {
                        "the turn panicked".into()
                    } else {
                        format!("{error:#}")
                    }
                );
                let has_taken_effect = self.engine.sessions.pending(&incoming.key)?.is_some();
                (self.saying(thread, &note!(if has_taken_effect { "reply-failed" } else { "internal-error" })), false)
            }
        })
    }

    async fn fetch_files(&self, incoming: &Incoming) -> Vec<(String, Result<Vec<u8>, String>)> {
        let (mut files, mut size) = (Vec::new(), 0);
        let too_much =
            || anyhow!("a message may have {} MB of files; send the rest in another", MAX_FILE_BYTES / MEGABYTE);
        for (index, file) in incoming.files.iter().enumerate() {
            let fetch = tokio::time::timeout(FETCHING_TIME, persist("fetching a file", || self.platform.fetch(file)));
            let fetched = match index {
                MOST_FILES.. => Err(anyhow!("a message may have {MOST_FILES} files; send a zip")),
                _ if size > MAX_FILE_BYTES => Err(too_much()),
                _ => fetch.await.unwrap_or_else(|_| Err(anyhow!("it could not be downloaded"))),
            };
            size += fetched.as_ref().map_or(0, |(_, bytes)| bytes.len() as u64);
            files.push(match fetched {
                Ok((name, _)) if size > MAX_FILE_BYTES => (name, Err(too_much().to_string())),
                Ok((name, bytes)) => (name, Ok(bytes)),
                Err(error) => (file.name.clone(), Err(error.to_string())),
            });
        }
        files
    }

    /// Never ends: it is dropped when the work is done.
    async fn report_progress<T>(&self, incoming: &Incoming, thread: &str, progress: &ProgressBar) -> T {
        tokio::time::sleep(FIRST_PROGRESS).await;
        let mut count = 0;
        loop {
            let percent = progress
                .length()
                .filter(|&length| length > 0)
                .map(|length| (100 * progress.position() / length).min(99) as usize);
            if incoming.is_addressed || percent.is_some() {
                let message = self
                    .saying(thread, &percent.map_or(note!("working"), |percent| note!("progress", percent = percent)));
                for piece in super::delivery::text_pieces(message.paragraphs, Vec::new(), P::CAPACITY) {
                    _ = self
                        .platform
                        .send(&incoming.place, thread, &format!("{} progress {count}", incoming.key), &piece)
                        .await;
                }
            }
            count += 1;
            tokio::time::sleep(LATER_PROGRESS).await;
        }
    }
}

async fn wait_for_the_stores(error: &anyhow::Error) {
    tracing::error!("a message waits until the stores work again: {}", faults::describe(error));
    tokio::time::sleep(STORE_RETRY).await;
}

/// False for a redelivery, and for talk in a thread that the bot has no part in, which is never written down.
fn store(engine: &Engine, thread: &str, mut incoming: Incoming) -> Result<bool> {
    let journal = &engine.workspace.journal;
    let waiting;
    (waiting, incoming.oldest_unanswered) = journal.waiting_in(thread)?;
    if !incoming.is_addressed && waiting == 0 && !engine.sessions.has_session(thread)? {
        return Ok(false);
    }
    if waiting >= MOST_WAITING {
        incoming = Incoming {
            key: format!("{thread} flood {}", now() / 600),
            notice: Some("too-many-messages".into()),
            text: String::new(),
            ..incoming
        };
    }
    journal.enqueue(&incoming.key, thread, &serde_json::to_string(&incoming)?, now())
}
