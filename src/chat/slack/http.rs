//! The Events API: events, buttons and slash commands as signed HTTP requests.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use serde_json::Value;
use slack_morphism::signature_verifier::SlackEventSignatureVerifier;

use super::Slack;
use crate::chat::hub::Hub;
use crate::chat::platform::Platform;

pub(super) async fn listen(hub: Arc<Hub<Slack>>, address: SocketAddr) -> Result<()> {
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address} for Slack"))?;
    hub.metrics.set_connected(Slack::NAME, true);
    Ok(axum::serve(listener, Router::new().route("/slack/events", post(handle)).with_state(hub)).await?)
}

/// The signature covers a timestamp, which must be within five minutes. A replay inside them is a redelivery.
async fn handle(State(hub): State<Arc<Hub<Slack>>>, headers: HeaderMap, body: String) -> Result<String, StatusCode> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).ok_or(StatusCode::UNAUTHORIZED);
    let secret = hub.platform.settings.slack.signing_secret.as_ref().ok_or(StatusCode::UNAUTHORIZED)?;
    let verifier = SlackEventSignatureVerifier::new(&secret.reveal().into());
    verifier
        .verify(header("x-slack-signature")?, &body, header("x-slack-request-timestamp")?)
        .map_err(|_| StatusCode::UNAUTHORIZED)?;
    let payload = payload(&body).ok_or(StatusCode::BAD_REQUEST)?;
    if payload["type"] == "url_verification" {
        return Ok(payload["challenge"].as_str().unwrap_or_default().to_owned());
    }
    hub.take(&payload).await.map(Option::unwrap_or_default).map_err(|error| {
        tracing::error!("a message cannot be stored, so Slack will send it again: {error:#}");
        StatusCode::INTERNAL_SERVER_ERROR
    })
}

/// Events come as JSON, commands as a form, and buttons as JSON within a form.
fn payload(body: &str) -> Option<Value> {
    if body.starts_with('{') {
        return serde_json::from_str(body).ok();
    }
    let form: Value = url::form_urlencoded::parse(body.as_bytes()).collect();
    form["payload"].as_str().map_or(Some(form.clone()), |inner| serde_json::from_str(inner).ok())
}
