//! `shortlister serve`: runs each platform on its own, and keeps the pool and the stores in order meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::hub::Hub;
use super::monitoring::{self, Metrics};
use super::platform::{Incoming, Place, Platform};
use crate::engine::Engine;
use crate::workspace::now;

const LOOK_FOR_CHANGES: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(60 * 60);
const STOPPING_TIME: Duration = Duration::from_secs(10);

/// What a platform is given to run with.
pub(super) struct Shared {
    pub engine: Arc<Engine>,
    pub metrics: Arc<Metrics>,
    pub stop: watch::Receiver<bool>,
}

impl Shared {
    /// Runs `listening` beside the hub until the server is told to stop.
    pub async fn run<P: Platform>(
        mut self,
        hub: Arc<Hub<P>>,
        listening: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let alerts = async {
            loop {
                tokio::time::sleep(LOOK_FOR_CHANGES).await;
                if let Err(error) = hub
                    .blocking(|engine| queue_alerts(engine, P::NAME))
                    .await
                    .and_then(|any| if any { hub.wake_all() } else { Ok(()) })
                {
                    tracing::error!("watched searches cannot be checked: {error:#}");
                }
            }
        };
        let outcome = tokio::select! {
            outcome = listening => outcome,
            () = alerts => Ok(()),
            _ = self.stop.wait_for(|stop| *stop) => Ok(()),
        };
        self.metrics.set_connected(P::NAME, false);
        _ = tokio::time::timeout(STOPPING_TIME, hub.stop()).await;
        outcome
    }
}

/// Both TLS back ends are linked, and rustls panics unless it is told which to use.
pub fn runtime() -> Result<tokio::runtime::Runtime> {
    _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    Ok(tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 << 20).build()?)
}

pub fn serve(engine: Engine) -> Result<()> {
    let engine = Arc::new(engine);
    let runtime = runtime()?;
    let outcome = runtime.block_on(run(engine));
    runtime.shutdown_background();
    outcome
}

async fn run(engine: Arc<Engine>) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let settings = engine.workspace.settings.clone();
    if settings.allow.is_empty() {
        tracing::warn!("the allow list is empty, so nobody gets answers; set SHORTLISTER_ALLOW");
    }
    if let Err(error) = super::control::listen(engine.clone()) {
        tracing::warn!("`backup` will need the bot to be stopped: {error:#}");
    }
    engine.workspace.journal.expire(now())?;
    engine.workspace.apply_retention()?;
    tracing::info!("people in the pool: {}", engine.workspace.ranker()?.roster.len());
    for chore in [keep_house, sweep] {
        let engine = engine.clone();
        std::thread::spawn(move || chore(&engine));
    }
    let (stop, stopped) = watch::channel(false);
    let (mut platforms, mut all_metrics) = (JoinSet::new(), Vec::new());
    let mut shared = |name: &'static str| {
        all_metrics.push((name, Arc::new(Metrics::default())));
        Shared { engine: engine.clone(), metrics: all_metrics[all_metrics.len() - 1].1.clone(), stop: stopped.clone() }
    };
    #[cfg(feature = "slack")]
    if settings.uses_slack()? {
        platforms.spawn(super::slack::run(shared(super::slack::Slack::NAME)));
    }
    #[cfg(feature = "matrix")]
    if settings.uses_matrix()? {
        platforms.spawn(super::matrix::run(shared(super::matrix::Matrix::NAME)));
    }
    if let Some(address) = settings.monitoring {
        let listener = tokio::net::TcpListener::bind(address.0)
            .await
            .with_context(|| format!("cannot listen on {} for monitoring", address.0))?;
        tokio::spawn(axum::serve(listener, monitoring::routes(all_metrics)).into_future());
    }
    loop {
        tokio::select! {
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
            ended = platforms.join_next() => match ended.map(|ended| ended.unwrap_or_else(|_| Err(anyhow!("a platform has stopped after a panic")))) {
                // One platform's failure does not stop the other.
                Some(Err(error)) if !platforms.is_empty() => tracing::error!("{error:#}"),
                Some(Err(error)) => return Err(error),
                Some(Ok(())) => {}
                None => bail!("this build has none of the platforms that are set up"),
            },
        }
    }
    tracing::info!("stopping");
    _ = stop.send(true);
    _ = tokio::time::timeout(STOPPING_TIME, platforms.join_all()).await;
    Ok(())
}

fn keep_house(engine: &Engine) {
    let mut tidied = Instant::now();
    loop {
        let is_due = tidied.elapsed() > TIDY_EVERY;
        if is_due {
            tidied = Instant::now();
        }
        if let Err(error) = if is_due { engine.tidy() } else { engine.tidy_if_grown() } {
            tracing::error!("the stores cannot be tidied: {error:#}");
            std::thread::sleep(10 * LOOK_FOR_CHANGES);
        }
        let started = Instant::now();
        if let Err(error) = engine.workspace.ranker().map(|ranker| ranker.warm_up()) {
            tracing::error!("the pool cannot be read, so searches use its last state: {error:#}");
            std::thread::sleep(10 * LOOK_FOR_CHANGES);
        }
        // During a long import, reloading takes half of one core at most.
        std::thread::sleep(LOOK_FOR_CHANGES.max(started.elapsed()));
    }
}

/// Finishes the erasures that chat has begun on a large pool.
fn sweep(engine: &Engine) {
    loop {
        if let Err(error) = engine.workspace.sweep() {
            tracing::error!("the traces of erased people cannot be cleared yet: {error:#}");
            // Each attempt may fill the disk again.
            std::thread::sleep(TIDY_EVERY / 6);
        }
        std::thread::sleep(LOOK_FOR_CHANGES);
    }
}

/// An alert is a message from the watcher, so it passes the same access check as any other.
fn queue_alerts(engine: &Engine, platform: &str) -> Result<bool> {
    let mut any = false;
    engine.check_watches(platform, |watched, key, action| {
        let Some(place) = Place::of_thread(&watched.thread, platform) else { return Ok(()) };
        let incoming =
            Incoming { key, place, sender: watched.owner.clone(), actions: Some(vec![action]), ..Incoming::default() };
        any |= engine.workspace.journal.enqueue(
            &incoming.key,
            &watched.thread,
            &serde_json::to_string(&incoming)?,
            now(),
        )?;
        Ok(())
    })?;
    Ok(any)
}
