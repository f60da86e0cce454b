//! Socket Mode. The library acknowledges an envelope when its callback returns, and so after it is stored.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use slack_morphism::errors::SlackClientError;
use slack_morphism::prelude::*;

use super::{Slack, api};
use crate::chat::hub::Hub;
use crate::chat::platform::{Platform, persist};

const USUAL_PING_SECONDS: u64 = 10;
const MISSED_PINGS: u64 = 3;
const RECONNECT_SECONDS: u64 = 2;

type Client = Arc<SlackHyperClient>;

pub(super) async fn listen(hub: Arc<Hub<Slack>>) -> Result<()> {
    let (api, settings) = (&hub.platform.api, &hub.platform.settings.slack);
    let token = api::token(settings.app_token.as_ref());
    // The library would retry a wrong token for ever, in silence.
    persist("reaching Slack", || api.post_as(&token, "apps.connections.open", serde_json::json!({})))
        .await
        .context("Slack refuses SHORTLISTER_SLACK_APP_TOKEN")?;
    let config = SlackClientSocketModeConfig::new()
        .with_initial_backoff_in_seconds(1)
        .with_reconnect_timeout_in_seconds(RECONNECT_SECONDS)
        .with_ping_interval_in_seconds(settings.ping_seconds.unwrap_or(USUAL_PING_SECONDS).max(1))
        .with_ping_failure_threshold_times(MISSED_PINGS);
    let environment = SlackClientEventsListenerEnvironment::new(api.client.clone())
        .with_error_handler(on_error)
        .with_user_state(hub.clone());
    let callbacks = SlackSocketModeListenerCallbacks::new()
        .with_hello_events(on_hello)
        .with_push_events(on_event)
        .with_interaction_events(on_event)
        .with_command_events(on_command);
    let listener = SlackClientSocketModeListener::new(&config, Arc::new(environment), callbacks);
    listener.listen_for(&token).await?;
    listener.start().await;
    std::future::pending().await
}

async fn hub_of(state: &SlackClientEventsUserState) -> Arc<Hub<Slack>> {
    state.read().await.get_user_state::<Arc<Hub<Slack>>>().expect("it was set at the start").clone()
}

/// Generic, because the library does not export the event's type.
async fn on_hello<E>(_: E, _: Client, state: SlackClientEventsUserState) {
    hub_of(&state).await.metrics.set_connected(Slack::NAME, true);
}

async fn take(payload: impl Serialize, state: &SlackClientEventsUserState) -> UserCallbackResult<Option<String>> {
    let (payload, hub) = (serde_json::to_value(payload)?, hub_of(state).await);
    hub.metrics.set_connected(Slack::NAME, true);
    Ok(hub.take(&payload).await.inspect_err(|error| {
        tracing::error!(
            "a message cannot be stored, so Slack will send it again: {}",
            crate::workspace::faults::describe(error)
        )
    })?)
}

async fn on_event<E: Serialize>(event: E, _: Client, state: SlackClientEventsUserState) -> UserCallbackResult<()> {
    take(event, &state).await.map(drop)
}

async fn on_command(
    event: SlackCommandEvent,
    _: Client,
    state: SlackClientEventsUserState,
) -> UserCallbackResult<SlackCommandEventResponse> {
    Ok(SlackCommandEventResponse::new(SlackMessageContent::new().opt_text(take(event, &state).await?)))
}

/// The error itself is not logged, since it may hold a whole message.
fn on_error(
    error: Box<dyn std::error::Error + Send + Sync>,
    _: Client,
    state: SlackClientEventsUserState,
) -> HttpStatusCode {
    if let Some(SlackClientError::SocketModeProtocolError(_)) = error.downcast_ref() {
        if let Some(hub) = state.try_read().ok().and_then(|state| state.get_user_state::<Arc<Hub<Slack>>>().cloned()) {
            hub.metrics.set_connected(Slack::NAME, false);
        }
        // The library reconnects as soon as this returns, which would make a tight loop of a broken network.
        tokio::task::block_in_place(|| std::thread::sleep(Duration::from_secs(1)));
    }
    HttpStatusCode::INTERNAL_SERVER_ERROR
}
