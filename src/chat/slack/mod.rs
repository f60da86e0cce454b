//! Slack, by Socket Mode or by the Events API.

mod api;
mod blocks;
mod events;
mod http;
mod socket;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use self::api::Api;
use super::access::is_listed;
use super::hub::Hub;
use super::platform::{Audience, Failure, Incoming, Piece, Place, Platform, RemoteFile, persist};
use super::server::Shared;
use crate::dialogue::wording::Attachment;
use crate::lock;
use crate::settings::Settings;

/// A person who becomes a guest, or a channel that becomes shared, is noticed within this time.
const FACTS_LAST: Duration = Duration::from_secs(30);

const REFUSED: &str = "Slack refuses SHORTLISTER_SLACK_BOT_TOKEN";

pub struct Slack {
    api: Api,
    settings: Settings,
    /// The bot's own user, and its workspace and organisation.
    identity: Value,
    facts: Mutex<HashMap<String, (Instant, Value)>>,
}

pub(super) async fn run(mut shared: Shared) -> Result<()> {
    let settings = shared.engine.workspace.settings.clone();
    let api = Api::new(&settings.slack)?;
    let identity = tokio::select! {
        identity = persist("reaching Slack", || api.identity()) => identity.context(REFUSED)?,
        _ = shared.stop.wait_for(|stop| *stop) => return Ok(()),
    };
    let listen = settings.slack.listen;
    let hub = Hub::start(
        Slack { api, settings, identity, facts: Mutex::default() },
        shared.engine.clone(),
        shared.metrics.clone(),
    )?;
    let receiving = async {
        match listen {
            Some(address) => http::listen(hub.clone(), address.0).await,
            None => socket::listen(hub.clone()).await,
        }
    };
    let listening = async {
        tokio::select! {
            outcome = receiving => outcome,
            () = hub.platform.api.refusal.notified() => Err(anyhow!(REFUSED)),
        }
    };
    shared.run(hub.clone(), listening).await
}

/// What `doctor` reports: each finding, and how to mend it if it is a fault.
pub async fn diagnose(settings: &Settings) -> Result<Vec<Result<String, String>>> {
    Ok(Api::new(&settings.slack)?.diagnose(&settings.slack).await)
}

impl Hub<Slack> {
    /// Takes an event, a button press or a slash command, and returns what to acknowledge it with.
    async fn take(self: &Arc<Self>, payload: &Value) -> Result<Option<String>> {
        let bot = self.platform.identity["user_id"].as_str().unwrap_or_default();
        let Some(incoming) = events::incoming(payload, bot) else { return Ok(None) };
        let is_elsewhere = payload["command"].is_string()
            && !payload["channel_id"].as_str().is_some_and(|channel| channel.starts_with('D'));
        self.receive(incoming).await?;
        Ok(is_elsewhere.then(|| {
            crate::dialogue::wording::sentence(Default::default(), &crate::dialogue::note!("answering-privately"))
        }))
    }
}

impl Slack {
    /// The `user` or `channel` object of an id.
    async fn facts(&self, method: &str, kind: &'static str, id: &str) -> Result<Value, Failure> {
        if let Some((_, facts)) = lock(&self.facts).get(id).filter(|(fetched, _)| fetched.elapsed() < FACTS_LAST) {
            return Ok(facts.clone());
        }
        let facts = self.api.get(method, &[(kind, id)]).await?[kind].take();
        if !facts.is_object() {
            return Err(Failure::Lasting(anyhow!("{method} answered without a {kind}")));
        }
        let mut known = lock(&self.facts);
        known.retain(|_, (fetched, _)| fetched.elapsed() < FACTS_LAST);
        known.insert(id.to_owned(), (Instant::now(), facts.clone()));
        Ok(facts)
    }

    async fn post(&self, place: &Place, mut message: Value) -> Result<Value, Failure> {
        message["channel"] = json!(place.channel);
        if let Some(root) = &place.root {
            message["thread_ts"] = json!(root);
        }
        match self.api.post("chat.postMessage", message.clone()).await {
            // Slack has an undocumented limit on all blocks together. The text alone says the same.
            Err(Failure::Lasting(error)) if error.to_string().contains("blocks") => {
                message.as_object_mut().map(|message| message.remove("blocks"));
                self.api.post("chat.postMessage", message).await
            }
            posted => posted,
        }
    }

    async fn upload(&self, place: &Place, file: &Attachment) -> Result<(), Failure> {
        // A file needs the conversation's id, which posting to a person reveals without a further scope.
        let channel = match place.channel.starts_with(['U', 'W']) {
            true => self.post(place, blocks::plain(&format!("📎 {}", file.name))).await?["channel"].take(),
            false => json!(place.channel),
        };
        let ticket = self
            .api
            .get("files.getUploadURLExternal", &[("filename", &file.name), ("length", &file.bytes.len().to_string())])
            .await?;
        self.api.upload(ticket["upload_url"].as_str().unwrap_or_default(), file.bytes.clone()).await?;
        let mut completion = json!({"files": [{"id": ticket["file_id"], "title": file.name}], "channel_id": channel});
        if let Some(root) = &place.root {
            completion["thread_ts"] = json!(root);
        }
        self.api.post("files.completeUploadExternal", completion).await.map(drop)
    }
}

impl Platform for Slack {
    const NAME: &'static str = "slack";
    /// Slack cuts a message's text at 4,000 characters.
    const CAPACITY: usize = 3000;

    async fn audience(&self, incoming: &Incoming) -> Result<Audience, Failure> {
        if incoming.place.is_direct {
            return Ok(Audience { members: Some(vec![incoming.sender.clone()]), ..Audience::default() });
        }
        let mut audience = Audience::default();
        if is_listed(&self.settings, &incoming.place.channel) {
            let channel = self.facts("conversations.info", "channel", &incoming.place.channel).await?;
            audience.is_shared = channel["is_ext_shared"] == true || channel["is_pending_ext_shared"] == true;
            if !is_listed(&self.settings, &incoming.sender) {
                let user = self.facts("users.info", "user", &incoming.sender).await?;
                let organisation = &self.identity["enterprise_id"];
                let is_colleague = user["team_id"] == self.identity["team_id"]
                    || (organisation.is_string() && user["enterprise_user"]["enterprise_id"] == *organisation);
                audience.is_outsider = !is_colleague
                    || ["is_restricted", "is_ultra_restricted", "is_stranger", "is_bot"]
                        .iter()
                        .any(|flag| user[flag] == true);
            }
        }
        Ok(audience)
    }

    async fn fetch(&self, file: &RemoteFile) -> Result<(String, Vec<u8>), Failure> {
        // A file from a shared channel arrives as an id alone.
        let described = match file.handle["url_private"].is_string() {
            true => file.handle.clone(),
            false => {
                self.api.get("files.info", &[("file", file.handle["id"].as_str().unwrap_or_default())]).await?["file"]
                    .take()
            }
        };
        let name = described["name"].as_str().unwrap_or(&file.name).to_owned();
        let bytes = self.api.download(described["url_private"].as_str().unwrap_or_default(), &name).await?;
        Ok((name, bytes))
    }

    async fn private_place(&self, user: &str) -> Result<Place, Failure> {
        Ok(Place { channel: user.to_owned(), root: None, is_direct: true })
    }

    async fn send(&self, place: &Place, _thread: &str, _key: &str, piece: &Piece) -> Result<(), Failure> {
        match piece {
            Piece::Text { paragraphs, next_steps } => {
                self.post(place, blocks::message(paragraphs, next_steps)).await.map(drop)
            }
            Piece::File(file) => self.upload(place, file).await,
        }
    }
}
