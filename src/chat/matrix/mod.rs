//! Matrix, in plain and in encrypted rooms.

mod events;
mod login;
mod render;
mod sync;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use matrix_sdk::attachment::{AttachmentConfig, AttachmentInfo, BaseFileInfo, BaseImageInfo};
use matrix_sdk::media::{MediaFormat, MediaRequestParameters};
use matrix_sdk::room::reply::{EnforceThread, Reply};
use matrix_sdk::ruma::events::Mentions;
use matrix_sdk::ruma::events::room::MediaSource;
use matrix_sdk::ruma::events::room::join_rules::JoinRule;
use matrix_sdk::ruma::events::room::message::{AddMentions, ReplyWithinThread};
use matrix_sdk::ruma::{EventId, OwnedTransactionId, RoomId, UInt, UserId};
use matrix_sdk::{Client, Room, RoomMemberships};

pub use login::diagnose;

use super::MAX_FILE_BYTES;
use super::hub::Hub;
use super::platform::{Audience, Failure, Incoming, Piece, Place, Platform, RemoteFile, persist};
use super::server::Shared;
use crate::documents::sources::MEGABYTE;
use crate::workspace::journal::Journal;
use crate::workspace::now;

pub struct Matrix {
    client: Client,
    journal: Arc<Journal>,
}

pub(super) async fn run(mut shared: Shared) -> Result<()> {
    let workspace = shared.engine.workspace.clone();
    let connect = async {
        let client = persist("reaching Matrix", || login::connect(&workspace.settings)).await?;
        // The hub starts on what was left unanswered, and must know who is in each room by now.
        persist("syncing with Matrix", || sync::sync(&client, Duration::ZERO)).await?;
        anyhow::Ok(client)
    };
    let client = tokio::select! {
        client = connect => client.context("cannot log in to Matrix")?,
        _ = shared.stop.wait_for(|stop| *stop) => return Ok(()),
    };
    let hub = Hub::start(
        Matrix { client, journal: workspace.journal.clone() },
        shared.engine.clone(),
        shared.metrics.clone(),
    )?;
    shared.run(hub.clone(), sync::listen(hub)).await
}

/// A refusal by the server stays one. Anything else, such as a dropped connection, may pass.
fn failure(error: impl Into<matrix_sdk::Error>) -> Failure {
    let error = error.into();
    let is_lasting = match &error {
        matrix_sdk::Error::Http(http) => http
            .as_client_api_error()
            .is_some_and(|refusal| refusal.status_code.is_client_error() && refusal.status_code != 429),
        _ => true,
    };
    if is_lasting { Failure::Lasting(error.into()) } else { Failure::Passing(error.into(), None) }
}

/// A reply waits in the inbox for the next login, rather than being lost with this one.
fn failure_to_send(error: matrix_sdk::Error) -> Failure {
    if error.as_client_api_error().is_some_and(|refusal| refusal.status_code == 401) {
        return Failure::Passing(error.into(), None);
    }
    failure(error)
}

fn lasting(error: impl Into<anyhow::Error>) -> Failure {
    Failure::Lasting(error.into())
}

/// Can people read the room without being invited? Then it does not matter who is in it now.
fn is_open(room: &Room) -> bool {
    room.join_rule().is_some_and(|rule| !matches!(rule, JoinRule::Invite | JoinRule::Knock | JoinRule::Private))
        || room.history_visibility().is_some_and(|visibility| visibility.as_str() == "world_readable")
}

/// Clients show a file's size, and lay a picture out, before they download it.
fn file_info(bytes: &[u8]) -> AttachmentInfo {
    let size = UInt::new(bytes.len() as u64);
    if !bytes.starts_with(b"\x89PNG") {
        return AttachmentInfo::File(BaseFileInfo { size });
    }
    let number_at = |start: usize| Some(UInt::from(u32::from_be_bytes(*bytes.get(start..)?.first_chunk()?)));
    AttachmentInfo::Image(BaseImageInfo { width: number_at(16), height: number_at(20), size, ..Default::default() })
}

impl Matrix {
    fn own_id(&self) -> &UserId {
        self.client.user_id().expect("the client is logged in")
    }

    fn room(&self, id: &str) -> Result<Room, Failure> {
        self.client
            .get_room(&RoomId::parse(id).map_err(lasting)?)
            .ok_or_else(|| lasting(anyhow!("the bot is not in the room {id}")))
    }

    /// Those who are invited count, since they may read the history once they join.
    async fn others_in(&self, room: &Room) -> Result<Vec<String>, Failure> {
        let members = room.members(RoomMemberships::ACTIVE).await.map_err(failure)?;
        Ok(members
            .iter()
            .map(|member| member.user_id())
            .filter(|&id| id != self.own_id())
            .map(UserId::to_string)
            .collect())
    }
}

impl Platform for Matrix {
    const NAME: &'static str = "matrix";
    /// An encrypted event holds about 48,000 bytes, of which the HTML may take five times the text.
    const CAPACITY: usize = 6000;

    async fn audience(&self, incoming: &Incoming) -> Result<Audience, Failure> {
        let room = self.room(&incoming.place.channel)?;
        Ok(Audience { members: Some(self.others_in(&room).await?).filter(|_| !is_open(&room)), ..Audience::default() })
    }

    async fn fetch(&self, file: &RemoteFile) -> Result<(String, Vec<u8>), Failure> {
        let check = |size: u64| match size > MAX_FILE_BYTES {
            true => Err(lasting(anyhow!("it is larger than {} MB", MAX_FILE_BYTES / MEGABYTE))),
            false => Ok(()),
        };
        check(file.handle["info"]["size"].as_u64().unwrap_or(0))?;
        let source: MediaSource = serde_json::from_value(file.handle.clone())
            .map_err(|_| lasting(anyhow!("its message does not say where it is")))?;
        // Past the SDK's cache, where an erased person's file would stay.
        let bytes = self
            .client
            .media()
            .get_media_content(&MediaRequestParameters { source, format: MediaFormat::File }, false)
            .await
            .map_err(|error| match failure(error) {
                Failure::Lasting(cause) => lasting(cause.context("it could not be downloaded or decrypted")),
                passing => passing,
            })?;
        check(bytes.len() as u64)?;
        Ok((file.name.clone(), bytes))
    }

    async fn private_place(&self, user: &str) -> Result<Place, Failure> {
        let place = |room: &Room| Place { channel: room.room_id().to_string(), root: None, is_direct: true };
        for room in self.client.joined_rooms().iter().filter(|room| room.active_members_count() <= 2 && !is_open(room))
        {
            if self.others_in(room).await? == [user] {
                return Ok(place(room));
            }
        }
        Ok(place(&self.client.create_dm(&UserId::parse(user).map_err(lasting)?).await.map_err(failure)?))
    }

    async fn send(&self, place: &Place, thread: &str, key: &str, piece: &Piece) -> Result<(), Failure> {
        let room = self.room(&place.channel)?;
        // The server answers a repeated transaction with the first event, so a retry never shows twice.
        let transaction = OwnedTransactionId::from(format!("{:x}", xxhash_rust::xxh3::xxh3_128(key.as_bytes())));
        let (event, reactions) = match piece {
            Piece::Text { paragraphs, next_steps } => {
                let sent = room
                    .send_raw("m.room.message", render::content(paragraphs, place.root.as_deref()))
                    .with_transaction_id(&transaction)
                    .await
                    .map_err(failure_to_send)?;
                (sent.response.event_id, render::reactions(paragraphs, next_steps))
            }
            Piece::File(file) => {
                let in_thread = |root| Reply {
                    event_id: root,
                    enforce_thread: EnforceThread::Threaded(ReplyWithinThread::No),
                    add_mentions: AddMentions::No,
                };
                let reply = place.root.as_deref().map(EventId::parse).transpose().map_err(lasting)?.map(in_thread);
                let config = AttachmentConfig {
                    txn_id: Some(transaction),
                    info: Some(file_info(&file.bytes)),
                    mentions: Some(Mentions::new()),
                    reply,
                    ..AttachmentConfig::new()
                };
                let kind = mime_guess::from_path(&file.name).first_or_octet_stream();
                (
                    room.send_attachment(file.name.as_str(), &kind, file.bytes.clone(), config)
                        .await
                        .map_err(failure_to_send)?
                        .event_id,
                    Vec::new(),
                )
            }
        };
        let reactions = serde_json::to_string(&reactions).map_err(lasting)?;
        tokio::task::block_in_place(|| self.journal.remember_sent(event.as_str(), thread, &reactions, now()))
            .map_err(|error| Failure::Passing(error, None))
    }
}
