//! Follows the rooms. A sync only says where something happened: events are then read back to the bot's own cursor.
//!
//! The SDK saves its sync token before anything is handled, and a sync may leave events out, so neither is relied on.
//! Nothing later than the sync is read, so a message is never judged by an older list of the room's members.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use matrix_sdk::config::SyncSettings;
use matrix_sdk::room::MessagesOptions;
use matrix_sdk::ruma::OwnedRoomId;
use matrix_sdk::ruma::api::client::membership::leave_room;
use matrix_sdk::sync::SyncResponse;
use matrix_sdk::{Client, Room};
use serde_json::Value;
use tokio::task::block_in_place;

use super::events::{Reader, is_entry};
use super::{Matrix, failure, is_open};
use crate::chat::access::is_listed;
use crate::chat::hub::Hub;
use crate::chat::platform::{Failure, Platform, persist};
use crate::dialogue::note;
use crate::dialogue::wording::sentence;

const LONG_POLL: Duration = Duration::from_secs(30);
/// While some room is still to be read again.
const SHORT_POLL: Duration = Duration::from_millis(500);
/// A message's key may arrive a moment after the message.
const KEY_PATIENCE: Duration = Duration::from_secs(5);
const MOST_MISSED_EVENTS: usize = 20_000;

pub(super) async fn sync(client: &Client, wait: Duration) -> Result<SyncResponse, Failure> {
    client.sync_once(SyncSettings::new().timeout(wait)).await.map_err(failure)
}

pub(super) async fn listen(hub: Arc<Hub<Matrix>>) -> Result<()> {
    let (client, journal) = (&hub.platform.client, &hub.platform.journal);
    let first_start = format!("matrix started {}", hub.platform.own_id());
    let mut follower = Follower { hub: &hub, undecrypted: HashMap::new() };
    let mut answering = BTreeSet::<OwnedRoomId>::new();
    let mut behind: BTreeSet<OwnedRoomId> =
        client.joined_rooms().iter().map(|room| room.room_id().to_owned()).collect();
    let mut wait = Duration::ZERO;
    loop {
        let attempt =
            || async { sync(client, wait).await.inspect_err(|_| hub.metrics.set_connected(Matrix::NAME, false)) };
        let response = persist("syncing with Matrix", attempt)
            .await
            .context("Matrix has ended the bot's session; start it again to log in")?;
        if journal.cursor(&first_start)?.is_none() {
            // What was said before the bot first ran was not said to it.
            for room in client.joined_rooms() {
                let latest = persist("reading a room", || page(&room, &response.next_batch, 1))
                    .await
                    .ok()
                    .and_then(|(events, _)| Some(events.first()?["event_id"].as_str()?.to_owned()));
                latest.map_or(Ok(()), |event| journal.set_cursor(room.room_id().as_str(), &event))?;
            }
            journal.set_cursor(&first_start, "")?;
        }
        hub.metrics.set_connected(Matrix::NAME, true);
        behind.extend(
            response
                .rooms
                .joined
                .iter()
                .filter(|(_, update)| !update.timeline.events.is_empty())
                .map(|(id, _)| id.clone()),
        );
        let mut unfinished = BTreeSet::new();
        let invited = client.invited_rooms();
        // A room is among these only in the sync that brings its invitation.
        answering
            .retain(|id| !response.rooms.invited.contains_key(id) && invited.iter().any(|room| room.room_id() == id));
        for room in invited.into_iter().filter(|room| answering.insert(room.room_id().to_owned())) {
            // On a task of its own, since joining through a slow server would hold up every other room.
            tokio::spawn(answer_invitation(hub.clone(), room));
        }
        for room in behind.iter().filter_map(|id| client.get_room(id)) {
            match follower.catch_up(&room, &response.next_batch).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(Failure::Passing(error, _)) => tracing::warn!("a room will be read again: {error:#}"),
                Err(Failure::Lasting(error)) => {
                    tracing::warn!("a room cannot be read: {error:#}");
                    continue;
                }
            }
            unfinished.insert(room.room_id().to_owned());
        }
        behind = unfinished;
        wait = if behind.is_empty() { LONG_POLL } else { SHORT_POLL };
    }
}

async fn answer_invitation(hub: Arc<Hub<Matrix>>, room: Room) {
    let settings = &hub.engine.workspace.settings;
    let attempt = || async {
        let inviter = room.invite_details().await.map_err(failure)?.inviter_id.to_string();
        if is_listed(settings, &inviter) || is_listed(settings, room.room_id().as_str()) {
            return room.join().await.map_err(failure);
        }
        let mut refusal = leave_room::v3::Request::new(room.room_id().to_owned());
        refusal.reason = Some(sentence(Default::default(), &note!("no-access", id = inviter)));
        hub.platform.client.send(refusal).await.map(drop).map_err(failure)
    };
    if let Err(error) = persist("answering an invitation", attempt).await {
        tracing::warn!("an invitation cannot be answered: {error:#}");
    }
}

/// Events, newest first and decrypted where that is possible, and where the next page starts.
async fn page(room: &Room, from: &str, limit: u32) -> Result<(Vec<Value>, Option<String>), Failure> {
    let mut options = MessagesOptions::backward();
    (options.from, options.limit) = (Some(from.to_owned()), limit.into());
    let page = room.messages(options).await.map_err(failure)?;
    Ok((page.chunk.iter().filter_map(|event| serde_json::from_str(event.raw().json().get()).ok()).collect(), page.end))
}

struct Follower<'a> {
    hub: &'a Arc<Hub<Matrix>>,
    /// For each room, since when it has been waiting for a key.
    undecrypted: HashMap<OwnedRoomId, Instant>,
}

impl Follower<'_> {
    /// Stores every event since the cursor, or since the bot's latest invitation. False if some must wait for a key.
    async fn catch_up(&mut self, room: &Room, synced_to: &str) -> Result<bool, Failure> {
        let stored = |error| Failure::Passing(error, None);
        let (matrix, room_id) = (&self.hub.platform, room.room_id());
        let cursor = block_in_place(|| matrix.journal.cursor(room_id.as_str())).map_err(stored)?;
        let is_known = |event: &Value| {
            event["event_id"].as_str() == cursor.as_deref() || is_entry(event, matrix.own_id().as_str())
        };
        let (mut missed, mut from, mut limit) = (Vec::new(), synced_to.to_owned(), 5);
        while missed.len() < MOST_MISSED_EVENTS {
            let (events, next) = page(room, &from, limit).await?;
            let next = next.filter(|_| !events.iter().any(is_known));
            missed.extend(events.into_iter().take_while(|event| !is_known(event)));
            let Some(next) = next else { break };
            (from, limit) = (next, 100);
        }
        if missed.len() >= MOST_MISSED_EVENTS {
            tracing::warn!("{room_id} had more than {MOST_MISSED_EVENTS} new events, and the oldest are passed over");
        }
        let own_name = room
            .get_member_no_sync(matrix.own_id())
            .await
            .ok()
            .flatten()
            .and_then(|member| member.display_name().map(str::to_owned));
        let reader = Reader {
            journal: &matrix.journal,
            own_id: matrix.own_id(),
            own_name,
            room: room_id.as_str(),
            is_direct: matrix.others_in(room).await?.len() == 1 && !is_open(room),
        };
        let (mut last, mut is_whole) = (None, true);
        for event in missed.iter().rev() {
            let is_sealed = event["type"] == "m.room.encrypted"
                && event["content"]["ciphertext"].is_string()
                && event["sender"] != matrix.own_id().as_str();
            if is_sealed
                && self.undecrypted.entry(room_id.to_owned()).or_insert_with(Instant::now).elapsed() < KEY_PATIENCE
            {
                is_whole = false;
                break;
            }
            if let Some(incoming) = block_in_place(|| reader.incoming(event)) {
                self.hub.receive(incoming).await.map_err(stored)?;
            }
            last = event["event_id"].as_str();
        }
        if is_whole {
            self.undecrypted.remove(room_id);
        }
        block_in_place(|| last.map_or(Ok(()), |last| matrix.journal.set_cursor(room_id.as_str(), last)))
            .map_err(stored)?;
        Ok(is_whole)
    }
}
