//! Slack's payloads as incoming messages.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::chat::platform::{Incoming, Place, RemoteFile};

/// `None` for whatever a person did not just say or press.
pub(super) fn incoming(payload: &Value, bot: &str) -> Option<Incoming> {
    if payload["command"].is_string() {
        return command(payload, bot);
    }
    if payload["actions"].is_array() {
        return button(payload);
    }
    let event = &payload["event"];
    let channel = event["channel"].as_str()?;
    if event["subtype"] == "message_changed" {
        return edit(event, channel, bot);
    }
    let is_from_a_person = event["bot_id"].is_null()
        && event["user"] != bot
        && matches!(event["subtype"].as_str(), None | Some("file_share" | "thread_broadcast"));
    if !matches!(event["type"].as_str()?, "message" | "app_mention") || !is_from_a_person {
        return None;
    }
    let (sender, timestamp, text) =
        (event["user"].as_str()?, event["ts"].as_str()?, event["text"].as_str().unwrap_or_default());
    let place = place(channel, sender, event["thread_ts"].as_str(), timestamp);
    let file = |file: &Value| RemoteFile {
        name: file["name"].as_str().unwrap_or("file").to_owned(),
        handle: serde_json::json!({"id": file["id"], "url_private": file["url_private"]}),
    };
    Some(Incoming {
        // A mention arrives as two events, which share their channel and time.
        key: format!("slack {channel} {timestamp}"),
        sender: sender.to_owned(),
        text: plain_text(text, bot),
        files: event["files"].as_array().into_iter().flatten().map(file).collect(),
        is_addressed: place.is_direct || text.contains(&format!("<@{bot}>")) || text.contains(&format!("<@{bot}|")),
        place,
        ..Incoming::default()
    })
}

fn place(channel: &str, sender: &str, root: Option<&str>, own: &str) -> Place {
    if channel.starts_with('D') {
        return Place { channel: sender.to_owned(), root: root.map(str::to_owned), is_direct: true };
    }
    Place { channel: channel.to_owned(), root: Some(root.unwrap_or(own).to_owned()), is_direct: false }
}

/// An edit is never carried out. Previews and thread replies also arrive as edits, with the text unchanged.
fn edit(event: &Value, channel: &str, bot: &str) -> Option<Incoming> {
    let message = &event["message"];
    let (sender, timestamp) = (message["user"].as_str()?, message["ts"].as_str()?);
    let is_typed = message["bot_id"].is_null()
        && sender != bot
        && message["edited"].is_object()
        && message["text"] != event["previous_message"]["text"];
    (is_typed && channel.starts_with('D')).then(|| Incoming {
        key: format!("slack {channel} {timestamp} edited"),
        place: place(channel, sender, None, timestamp),
        sender: sender.to_owned(),
        is_addressed: true,
        notice: Some("edit-ignored".into()),
        ..Incoming::default()
    })
}

fn button(payload: &Value) -> Option<Incoming> {
    let (action, message, sender) = (&payload["actions"][0], &payload["message"], payload["user"]["id"].as_str()?);
    let channel = payload["channel"]["id"].as_str().or(payload["container"]["channel_id"].as_str())?;
    let timestamp = message["ts"].as_str().or(payload["container"]["message_ts"].as_str())?;
    Some(Incoming {
        key: format!(
            "slack {channel} {timestamp} {sender} {}",
            action["action_ts"].as_str().or(payload["trigger_id"].as_str())?
        ),
        place: place(
            channel,
            sender,
            message["thread_ts"].as_str().or(payload["container"]["thread_ts"].as_str()),
            timestamp,
        ),
        sender: sender.to_owned(),
        actions: Some(serde_json::from_str(action["value"].as_str()?).ok()?),
        is_addressed: true,
        ..Incoming::default()
    })
}

/// A slash command has no message to hang a thread from, so it goes on in the direct messages.
fn command(payload: &Value, bot: &str) -> Option<Incoming> {
    let sender = payload["user_id"].as_str()?;
    Some(Incoming {
        key: format!("slack command {}", payload["trigger_id"].as_str()?),
        place: Place { channel: sender.to_owned(), root: None, is_direct: true },
        sender: sender.to_owned(),
        text: plain_text(payload["text"].as_str().unwrap_or_default(), bot),
        is_addressed: true,
        ..Incoming::default()
    })
}

/// What the person typed: links as their labels, entities decoded once, no mention of the bot.
fn plain_text(text: &str, bot: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<([^<>|]*)(?:\|([^<>]*))?>|:([a-z+-][a-z0-9_+-]*):").expect("the pattern is valid")
    });
    let unwrap = |found: &Captures<'_>| match (
        found.get(1).map(|target| target.as_str()),
        found.get(2),
        found.get(3).map(|name| name.as_str()),
    ) {
        (Some(target), ..) if target.strip_prefix('@') == Some(bot) => String::new(),
        (Some(target), ..) if target.starts_with(['@', '!', '#']) => "@colleague".into(),
        (Some(target), label, _) => label.map_or(target, |label| label.as_str()).to_owned(),
        (.., Some("+1" | "thumbsup" | "white_check_mark")) => "👍".into(),
        (.., Some("-1" | "thumbsdown")) => "👎".into(),
        (.., Some("arrow_up" | "arrow_up_small" | "arrow_double_up")) => "↑".into(),
        (.., Some("arrow_down" | "arrow_down_small" | "arrow_double_down")) => "↓".into(),
        (.., Some("heavy_plus_sign")) => "+".into(),
        (.., Some("heavy_minus_sign")) => "-".into(),
        (.., Some(name @ ("one" | "two" | "three" | "four" | "five"))) => format!(" {name} "),
        _ => " ".into(),
    };
    MARKUP
        .replace_all(text, unwrap)
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
        .trim()
        .trim_start_matches([':', ','])
        .to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_is_unwrapped_and_entities_are_decoded_once() {
        let read = |text| super::plain_text(text, "UBOT");
        assert_eq!(read("<@UBOT>\u{a0}more weight on <http://ASP.NET|ASP.NET>"), "more weight on ASP.NET");
        assert_eq!(read("R&amp;D &amp;lt;b&gt;"), "R&D &lt;b>");
        assert_eq!(read(":+1::skin-tone-3:"), "👍");
    }
}
