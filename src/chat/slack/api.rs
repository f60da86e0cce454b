//! Slack's Web API and its file hosts.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use hyper_rustls::HttpsConnectorBuilder;
use serde_json::Value;
use slack_morphism::errors::SlackClientError;
use slack_morphism::prelude::{SlackApiToken, SlackClient, SlackClientHyperConnector, SlackHyperClient};
use tokio::sync::Notify;
use url::Url;

use crate::chat::MAX_FILE_BYTES;
use crate::chat::platform::Failure;
use crate::documents::Format;
use crate::documents::sources::MEGABYTE;
use crate::settings::{self, Secret};

const USUAL_URL: &str = "https://slack.com/api";
const CALL_TIME: Duration = Duration::from_secs(20);
const PASSING_ERRORS: [&str; 5] =
    ["ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"];

const TOKEN_ERRORS: [&str; 5] = ["invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"];

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct TokenRefused(String);

pub(super) struct Api {
    /// Slack has stopped accepting the bot's token.
    pub refusal: Notify,
    pub client: Arc<SlackHyperClient>,
    token: SlackApiToken,
    url: Url,
    files: reqwest::Client,
}

pub(super) fn token(secret: Option<&Secret>) -> SlackApiToken {
    SlackApiToken::new(secret.map_or("", Secret::reveal).into())
}

impl Api {
    pub fn new(settings: &settings::Slack) -> Result<Self> {
        let url = settings.api_url.clone().map_or_else(|| Url::parse(USUAL_URL), |url| Ok(url.0))?;
        // The settings allow plain HTTP only on loopback.
        let connector = HttpsConnectorBuilder::new()
            .with_provider_and_native_roots(rustls::crypto::aws_lc_rs::default_provider())
            .context("this machine has no CA certificates")?
            .https_or_http()
            .enable_http1()
            .build();
        let connector =
            SlackClientHyperConnector::with_connector(connector).with_slack_api_url(url.as_str().trim_end_matches('/'));
        // A redirect could lead the token to another host.
        let files = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CALL_TIME)
            .read_timeout(CALL_TIME)
            .build()?;
        Ok(Self {
            refusal: Notify::new(),
            client: Arc::new(SlackClient::new(connector)),
            token: token(settings.bot_token.as_ref()),
            url,
            files,
        })
    }

    pub async fn post(&self, method: &str, body: Value) -> Result<Value, Failure> {
        self.post_as(&self.token, method, body).await.map_err(|failure| self.outlasting_the_token(failure))
    }

    /// The bot's own user, workspace and organisation.
    pub async fn identity(&self) -> Result<Value, Failure> {
        self.post_as(&self.token, "auth.test", serde_json::json!({})).await
    }

    /// A message waits in the inbox for the next token, rather than being lost with this one.
    fn outlasting_the_token(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Lasting(cause) if cause.is::<TokenRefused>() => {
                self.refusal.notify_one();
                Failure::Passing(cause, None)
            }
            other => other,
        }
    }

    pub async fn post_as(&self, token: &SlackApiToken, method: &str, body: Value) -> Result<Value, Failure> {
        checked(method, self.client.open_session(token).http_session_api.http_post(method, &body, None)).await
    }

    pub async fn get(&self, method: &str, parameters: &[(&str, &str)]) -> Result<Value, Failure> {
        let mut url = Url::parse(&format!("{}/{method}", self.url.as_str().trim_end_matches('/')))
            .map_err(|error| Failure::Lasting(error.into()))?;
        url.query_pairs_mut().extend_pairs(parameters);
        checked(method, self.client.open_session(&self.token).http_session_api.http_get_uri::<_, (), ()>(url, None))
            .await
            .map_err(|failure| self.outlasting_the_token(failure))
    }

    /// Slack's API host, or one beneath it such as files.slack.com.
    fn own_url(&self, text: &str) -> Result<Url, Failure> {
        let is_own = |url: &Url| {
            let is_beneath = self
                .url
                .domain()
                .zip(url.domain())
                .is_some_and(|(own, other)| other.strip_suffix(own).is_some_and(|prefix| prefix.ends_with('.')));
            url.origin() == self.url.origin() || (is_beneath && url.scheme() == "https")
        };
        Url::parse(text).ok().filter(is_own).ok_or_else(|| {
            Failure::Lasting(anyhow!("it is not stored at Slack; upload the file itself rather than a link"))
        })
    }

    pub async fn download(&self, url: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let mut response =
            self.files.get(self.own_url(url)?).bearer_auth(&self.token.token_value.0).send().await.map_err(passing)?;
        let is_page =
            response.headers().get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
                && Format::of_name(name) != Some(Format::Html);
        if response.status().is_server_error() || response.status() == 429 {
            return Err(Failure::Passing(anyhow!("Slack answered {}", response.status()), None));
        }
        if !response.status().is_success() || is_page {
            return Err(Failure::Lasting(anyhow!("Slack did not hand it over; the app needs the files:read scope")));
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(passing)? {
            bytes.extend(chunk);
            if response.content_length().unwrap_or(0).max(bytes.len() as u64) > MAX_FILE_BYTES {
                return Err(Failure::Lasting(anyhow!("it is larger than {} MB", MAX_FILE_BYTES / MEGABYTE)));
            }
        }
        Ok(bytes)
    }

    pub async fn upload(&self, url: &str, bytes: Vec<u8>) -> Result<(), Failure> {
        match self.files.post(self.own_url(url)?).body(bytes).send().await.map_err(passing)?.status() {
            status if status.is_success() => Ok(()),
            status if status.is_server_error() || status == 429 => {
                Err(Failure::Passing(anyhow!("Slack answered {status} to an upload"), None))
            }
            status => Err(Failure::Lasting(anyhow!("Slack answered {status} to an upload"))),
        }
    }

    pub async fn diagnose(&self, settings: &settings::Slack) -> Vec<Result<String, String>> {
        let refused = |setting: &str, mend: &str, failure: Failure| {
            format!("Slack does not accept {setting} ({:#}). {mend}", failure.cause())
        };
        let mut findings = vec![match self.identity().await {
            Ok(identity) => Ok(format!("Slack knows the bot as {}", identity["user_id"].as_str().unwrap_or_default())),
            Err(failure) => {
                return vec![Err(refused(
                    "SHORTLISTER_SLACK_BOT_TOKEN",
                    "Copy the xoxb- token from the app's OAuth & Permissions page.",
                    failure,
                ))];
            }
        }];
        findings.push(self.check_scopes().await);
        if settings.listen.is_none() {
            let opened =
                self.post_as(&token(settings.app_token.as_ref()), "apps.connections.open", serde_json::json!({})).await;
            findings.push(opened.map(|_| "Socket Mode is available".into()).map_err(|failure| {
                refused(
                    "SHORTLISTER_SLACK_APP_TOKEN",
                    "Make an xapp- token with connections:write on the app's Basic Information page.",
                    failure,
                )
            }));
        }
        findings
    }

    /// Slack lists a token's scopes only in a header, which the client library does not pass on.
    async fn check_scopes(&self) -> Result<String, String> {
        let manifest: Value =
            serde_json::from_str(include_str!("../../../config/slack-manifest.json")).expect("the manifest is valid");
        let response = self
            .files
            .post(format!("{}/auth.test", self.url.as_str().trim_end_matches('/')))
            .bearer_auth(&self.token.token_value.0)
            .send()
            .await;
        let granted = response
            .ok()
            .and_then(|response| Some(response.headers().get("x-oauth-scopes")?.to_str().ok()?.to_owned()))
            .ok_or("Slack did not list the bot's scopes. Compare them with config/slack-manifest.json.")?;
        let needed =
            manifest["oauth_config"]["scopes"]["bot"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let missing: Vec<&str> = needed.filter(|scope| !granted.split(',').any(|have| have.trim() == *scope)).collect();
        if missing.is_empty() {
            Ok("The bot has every scope".into())
        } else {
            Err(format!(
                "The bot lacks the scopes {}. Add them under OAuth & Permissions, and install the app again.",
                missing.join(", ")
            ))
        }
    }
}

fn passing(error: reqwest::Error) -> Failure {
    Failure::Passing(error.without_url().into(), None)
}

/// The library's errors carry whole bodies, which may hold resume text, so only their codes go on.
async fn checked(method: &str, call: impl Future<Output = Result<Value, SlackClientError>>) -> Result<Value, Failure> {
    let failed = |cause: &dyn std::fmt::Display| anyhow!("{method}: {cause}");
    match tokio::time::timeout(CALL_TIME, call).await {
        Ok(Ok(answer)) if answer["ok"] == true => Ok(answer),
        Ok(Err(SlackClientError::RateLimitError(error))) => {
            Err(Failure::Passing(failed(&"rate limited"), error.retry_after))
        }
        Ok(Err(SlackClientError::ApiError(error))) if PASSING_ERRORS.contains(&error.code.as_str()) => {
            Err(Failure::Passing(failed(&error.code), None))
        }
        Ok(Err(SlackClientError::ApiError(error))) if TOKEN_ERRORS.contains(&error.code.as_str()) => {
            Err(Failure::Lasting(TokenRefused(failed(&error.code).to_string()).into()))
        }
        Ok(Err(SlackClientError::ApiError(error))) => Err(Failure::Lasting(failed(&error.code))),
        Ok(Err(SlackClientError::HttpError(error))) if error.status_code.is_client_error() => {
            Err(Failure::Lasting(failed(&error.status_code)))
        }
        Ok(_) => Err(Failure::Passing(failed(&"no proper answer"), None)),
        Err(_) => Err(Failure::Passing(failed(&"no answer in time"), None)),
    }
}
