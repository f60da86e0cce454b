//! A room's events as incoming messages.

use matrix_sdk::ruma::UserId;
use serde_json::{Value, json};

use super::Matrix;
use super::render::{Reactions, bare_emoji};
use crate::chat::platform::{Incoming, Place, Platform, RemoteFile};
use crate::workspace::journal::Journal;

/// Is it the event by which the bot last came into the room? Nothing before that is for it.
pub(super) fn is_entry(event: &Value, own_id: &str) -> bool {
    let before = event["unsigned"]["prev_content"]["membership"].as_str();
    event["type"] == "m.room.member"
        && event["state_key"] == own_id
        && (event["content"]["membership"] != "join" || !matches!(before, Some("invite" | "join")))
}

pub(super) struct Reader<'a> {
    pub journal: &'a Journal,
    pub own_id: &'a UserId,
    pub own_name: Option<String>,
    pub room: &'a str,
    pub is_direct: bool,
}

impl Reader<'_> {
    pub fn incoming(&self, event: &Value) -> Option<Incoming> {
        let (id, sender, content) = (event["event_id"].as_str()?, event["sender"].as_str()?, &event["content"]);
        if sender == self.own_id {
            return None;
        }
        let relation = &content["m.relates_to"];
        let replied_to = relation["m.in_reply_to"]["event_id"].as_str().filter(|_| relation["is_falling_back"] != true);
        // Clients without threads answer the bot with a plain reply.
        let own_thread = replied_to.and_then(|event| self.sent(event)).map(|(place, _)| place);
        let root = relation["event_id"].as_str().filter(|_| relation["rel_type"] == "m.thread").map(str::to_owned);
        let mut incoming = Incoming {
            key: format!("matrix {id}"),
            sender: sender.to_owned(),
            is_addressed: self.is_direct || own_thread.is_some(),
            ..Incoming::default()
        };
        let root = root.or(own_thread.and_then(|place| place.root)).or((!self.is_direct).then(|| id.to_owned()));
        incoming.place = Place { channel: self.room.to_owned(), root, is_direct: self.is_direct };
        match event["type"].as_str()? {
            "m.reaction" => {
                let (place, reactions) = self.sent(relation["event_id"].as_str()?)?;
                let emoji = bare_emoji(relation["key"].as_str()?);
                let (_, actions) = reactions.into_iter().find(|(key, _)| *key == emoji)?;
                Some(Incoming { place, actions: Some(actions), is_addressed: true, ..incoming })
            }
            "m.room.encrypted" if content["ciphertext"].is_string() => {
                Some(Incoming { notice: Some("cannot-decrypt".into()), ..incoming })
            }
            "m.room.message" if relation["rel_type"] == "m.replace" => {
                self.is_direct.then(|| Incoming { notice: Some("edit-ignored".into()), ..incoming })
            }
            "m.room.message" => self.message(content, incoming),
            _ => None,
        }
    }

    fn message(&self, content: &Value, mut incoming: Incoming) -> Option<Incoming> {
        let mut body = content["body"].as_str()?;
        match content["msgtype"].as_str()? {
            "m.text" => {}
            "m.file" | "m.image" if content["msgtype"] == "m.file" || incoming.is_addressed => {
                let name = content["filename"].as_str().unwrap_or(body);
                let source = if content["file"].is_object() { "file" } else { "url" };
                incoming.files.push(RemoteFile {
                    name: name.to_owned(),
                    handle: json!({source: content[source], "info": {"size": content["info"]["size"]}}),
                });
                body = if name == body { "" } else { body };
            }
            // Notices come from other bots.
            _ => return None,
        }
        if content["m.relates_to"]["m.in_reply_to"].is_object() && body.starts_with("> <") {
            body = body.split_once("\n\n").map_or("", |(_, reply)| reply);
        }
        let mentions_bot =
            content["m.mentions"]["user_ids"].as_array().is_some_and(|users| users.contains(&json!(self.own_id)));
        let rest = self.without_salutation(body.trim_start(), mentions_bot);
        incoming.is_addressed |= mentions_bot || rest.is_some() || body.contains(self.own_id.as_str());
        incoming.text = rest.unwrap_or(body).replace(self.own_id.as_str(), "");
        if let Some(name) = self.own_name.as_ref().filter(|_| mentions_bot && rest.is_none()) {
            incoming.text = incoming.text.replacen(name, "", 1);
        }
        Some(incoming)
    }

    /// The message after "Shortlister:" or "@shortlister".
    fn without_salutation<'b>(&self, body: &'b str, mentions_bot: bool) -> Option<&'b str> {
        let names = [Some(&self.own_id.as_str()[1..]), self.own_name.as_deref(), Some(self.own_id.localpart())];
        names.into_iter().flatten().find_map(|name| {
            let bare = body.trim_start_matches('@');
            let rest = bare.get(name.len()..).filter(|rest| {
                bare[..name.len()].eq_ignore_ascii_case(name) && !rest.starts_with(char::is_alphanumeric)
            })?;
            // "@shortlister-test" and "@shortlister:other.example" are other people.
            let is_longer_id = body.starts_with('@')
                && rest.strip_prefix([':', '-', '_', '.']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
                && name != &self.own_id.as_str()[1..];
            (!is_longer_id && (mentions_bot || body.starts_with('@') || rest.starts_with([':', ','])))
                .then(|| rest.trim_start_matches([':', ',']))
        })
    }

    /// Where one of the bot's own messages in this room stands, and what reactions to it mean.
    fn sent(&self, event: &str) -> Option<(Place, Reactions)> {
        let (thread, reactions) = self.journal.sent(event).ok()??;
        Some((
            Place::of_thread(&thread, Matrix::NAME).filter(|place| place.channel == self.room)?,
            serde_json::from_str(&reactions).ok()?,
        ))
    }
}
