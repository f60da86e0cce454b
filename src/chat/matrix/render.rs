//! A reply as a Matrix message, in the few tags that Element X shows, with reactions in place of buttons.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::dialogue::Action;
use crate::dialogue::wording::{Button, Paragraph, plain_text};
use crate::text::escape_markup;

pub(super) fn content(paragraphs: &[Paragraph], root: Option<&str>) -> Value {
    let paragraph = |paragraph: &Paragraph| {
        let lead = if paragraph.lead.is_empty() { String::new() } else { format!("<b>{}</b>", html(&paragraph.lead)) };
        format!("<p>{lead}{}</p>", html(&paragraph.text))
    };
    // Empty mentions switch off the push rules that look for "@room" in the text. A notice would not notify at all.
    let mut content = json!({
        "msgtype": "m.text",
        "body": plain_text(paragraphs),
        "format": "org.matrix.custom.html",
        "formatted_body": paragraphs.iter().map(paragraph).collect::<String>(),
        "m.mentions": {},
    });
    if let Some(root) = root {
        content["m.relates_to"] = json!({"rel_type": "m.thread", "event_id": root, "is_falling_back": true, "m.in_reply_to": {"event_id": root}});
    }
    content
}

/// Clients make links and pills of addresses in plain text, but not within code.
fn html(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\S*(?:://|@\w|\w\.\p{Alphabetic}{2}|matrix:)\S*").expect("the pattern is valid"));
    let as_code = |found: &Captures<'_>| {
        let is_library = found[0]
            .trim_end_matches([',', '.', ':'])
            .strip_suffix(".js")
            .is_some_and(|name| name.chars().all(char::is_alphanumeric));
        if is_library { found[0].to_owned() } else { format!("<code>{}</code>", &found[0]) }
    };
    ADDRESS.replace_all(&escape_markup(text), as_code).replace('\n', "<br>")
}

/// Without the variation selector and the skin tone, which clients add as they please.
pub(super) fn bare_emoji(key: &str) -> String {
    key.chars().filter(|c| !matches!(c, '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}')).collect()
}

/// What each reaction to a message would ask for.
pub(super) type Reactions = Vec<(String, Vec<Action>)>;

pub(super) fn reactions(paragraphs: &[Paragraph], next_steps: &[Button]) -> Reactions {
    let keycap = |number: usize| if number == 10 { "🔟".to_owned() } else { format!("{number}\u{20e3}") };
    let mut reactions = Vec::new();
    for buttons in paragraphs.iter().map(|paragraph| &paragraph.buttons[..]) {
        match buttons {
            [Button { actions, .. }, ..]
                if let [Action::Explain(who)] = &actions[..]
                    && let Some(number) = who.number =>
            {
                reactions.push((keycap(number as usize), actions.clone()))
            }
            [yes] => reactions.push(("👍".to_owned(), yes.actions.clone())),
            choices => reactions
                .extend(choices.iter().zip(1..).map(|(choice, number)| (keycap(number), choice.actions.clone()))),
        }
    }
    let emoji = |step: &Button| match step.actions[..] {
        [Action::Shortlist(_)] => Some("👍"),
        [Action::Hide(_)] => Some("👎"),
        [Action::More] => Some("➡"),
        _ => None,
    };
    reactions.extend(next_steps.iter().filter_map(|step| Some((emoji(step)?.to_owned(), step.actions.clone()))));
    reactions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resume_text_stays_text() {
        assert_eq!(
            html("<b>Vue.js</b>\n@room see evil.example"),
            "<code>&lt;b&gt;Vue.js&lt;/b&gt;</code><br><code>@room</code> see <code>evil.example</code>"
        );
        assert_eq!(html("Has Vue.js, SQL."), "Has Vue.js, SQL.");
    }

    #[test]
    fn thumbs_mean_the_same_however_they_are_drawn() {
        assert!(["👍", "👍\u{fe0f}", "👍🏽"].iter().all(|thumb| bare_emoji(thumb) == "👍"));
    }
}
