//! A reply as Block Kit. Rich text is literal, so nothing from a resume can ping, link or format.

use serde_json::{Value, json};

use crate::dialogue::wording::{Button, Paragraph, plain_text};
use crate::text::{escape_markup, one_line};

const LONGEST_LABEL: usize = 70;
const LONGEST_TEXT: usize = 4000;
const LONGEST_VALUE: usize = 2000;

/// The text is what a notification shows.
pub(super) fn plain(text: &str) -> Value {
    // Escaping can make a text several times as long. The blocks hold all of it.
    let mut escaped = escape_markup(text);
    if let Some((end, _)) = escaped.char_indices().nth(LONGEST_TEXT) {
        escaped.truncate(escaped[..end].rfind(['\n', ' ', '&']).unwrap_or(end).max(1));
    }
    json!({"text": escaped, "mrkdwn": false, "parse": "none", "unfurl_links": false, "unfurl_media": false})
}

pub(super) fn message(paragraphs: &[Paragraph], next_steps: &[Button]) -> Value {
    let mut blocks = Vec::new();
    for run in paragraphs.split_inclusive(|paragraph| !paragraph.buttons.is_empty()) {
        let mut elements = Vec::new();
        for (index, paragraph) in run.iter().enumerate() {
            elements.extend((index > 0).then(|| json!({"type": "text", "text": "\n\n"})));
            elements.extend(
                (!paragraph.lead.is_empty())
                    .then(|| json!({"type": "text", "text": paragraph.lead, "style": {"bold": true}})),
            );
            elements.extend((!paragraph.text.is_empty()).then(|| json!({"type": "text", "text": paragraph.text})));
        }
        blocks.push(json!({"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}));
        blocks.extend(buttons(&run[run.len() - 1].buttons));
    }
    blocks.extend(buttons(next_steps));
    let mut message = plain(&plain_text(paragraphs));
    message["blocks"] = json!(blocks);
    message
}

/// A button carries its actions, and so the person's key: it means the same after the list has changed.
fn buttons(buttons: &[Button]) -> Option<Value> {
    let element = |(index, button): (usize, &Button)| {
        let value = serde_json::to_string(&button.actions).ok().filter(|value| value.len() <= LONGEST_VALUE)?;
        Some(
            json!({"type": "button", "action_id": format!("button-{index}"), "text": {"type": "plain_text", "text": one_line(&button.label, LONGEST_LABEL), "emoji": false}, "value": value}),
        )
    };
    let elements: Vec<Value> = buttons.iter().enumerate().filter_map(element).collect();
    (!elements.is_empty()).then(|| json!({"type": "actions", "elements": elements}))
}
