//! The real binary, serving the fake Slack.

use std::process::Child;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::fake::{APP_TOKEN, BOT_TOKEN, FakeSlack};
use crate::support::{Home, eventually};

pub struct Bot {
    pub home: Home,
    pub slack: FakeSlack,
    pub process: Child,
}

/// A new message in a channel, a thread or, for a channel that starts with D, a direct message.
pub fn message(user: &str, channel: &str, root: Option<&Value>, text: &str) -> Value {
    static CLOCK: AtomicU32 = AtomicU32::new(1);
    let mut event = json!({"type": "message", "user": user, "channel": channel, "text": text, "ts": format!("1000.{:06}", CLOCK.fetch_add(1, Ordering::Relaxed))});
    if let Some(root) = root {
        event["thread_ts"] = root["ts"].clone();
    }
    event
}

pub fn direct(text: &str) -> Value {
    message("U1", "D1", None, text)
}

pub fn text(post: &Value) -> &str {
    post["text"].as_str().unwrap()
}

impl Bot {
    /// `U1` and `U2` are allowed, and so are the channels `C1` and `CSHARED`. `settings` adds to the Slack table.
    pub fn start(home: Home, settings: &str) -> Self {
        let slack = FakeSlack::start();
        let tokens =
            format!("api_url = \"{}/api\"\nbot_token = \"{BOT_TOKEN}\"\napp_token = \"{APP_TOKEN}\"", slack.url);
        home.write("settings.toml", format!("allow = [\"U1\", \"U2\", \"C1\", \"CSHARED\"]\nadministrators = [\"U1\"]\n[slack]\n{tokens}\n{settings}"));
        Self { process: Self::spawn(&home), home, slack }
    }

    fn spawn(home: &Home) -> Child {
        let log = std::fs::File::options().create(true).append(true).open(home.path("log")).unwrap();
        home.command(&["serve"]).env("RUST_LOG", "trace").stderr(log).spawn().unwrap()
    }

    pub fn kill_and_restart(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = Self::spawn(&self.home);
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path("log")).unwrap()
    }

    /// The first post after `act` that `is_wanted`.
    pub fn post_after(&self, act: impl FnOnce(), is_wanted: impl Fn(&Value) -> bool) -> Value {
        let before = self.slack.workspace().posts.len();
        act();
        eventually("a reply", || {
            self.slack.workspace().posts[before..]
                .iter()
                .find(|post| !text(post).starts_with("Working on it") && is_wanted(post))
                .cloned()
        })
    }

    pub fn ask(&self, event: &Value) -> Value {
        self.post_after(|| self.slack.event(event.clone()), |_| true)
    }

    /// Waits until everything sent has been stored and answered.
    pub fn settle(&self) {
        let journal = self.home.workspace().journal;
        eventually("quiet", || {
            (self.slack.workspace().unacknowledged.is_empty() && journal.waiting_threads().unwrap().is_empty())
                .then_some(())
        });
    }

    /// The replies that the events get, all told.
    pub fn replies_to(&self, events: &[Value]) -> Vec<Value> {
        self.settle();
        let before = self.slack.workspace().posts.len();
        events.iter().for_each(|event| self.slack.event(event.clone()));
        self.settle();
        self.slack.workspace().posts[before..]
            .iter()
            .filter(|post| !text(post).starts_with("Working on it"))
            .cloned()
            .collect()
    }

    pub fn press(&self, user: &str, post: &Value, label: &str) -> Value {
        let buttons = post["blocks"].as_array().unwrap().iter().flat_map(|block| block["elements"].as_array().unwrap());
        let button = buttons
            .into_iter()
            .find(|button| button["text"]["text"] == label)
            .unwrap_or_else(|| panic!("no button {label} in {post}"));
        let payload = json!({
            "type": "block_actions", "team": {"id": "T1"}, "user": {"id": user}, "api_app_id": "A1", "trigger_id": "t", "channel": {"id": post["channel"]},
            "container": {"type": "message", "message_ts": post["ts"], "channel_id": post["channel"]},
            "message": {"ts": post["ts"], "thread_ts": post["thread_ts"], "text": ""},
            "actions": [{"type": "button", "action_id": button["action_id"], "value": button["value"], "action_ts": direct("")["ts"]}],
        });
        self.post_after(|| self.slack.send("interactive", payload), |_| true)
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        } else {
            assert_eq!(self.slack.workspace().violations, [""; 0]);
            assert!(!self.log().contains("loopback-secret") && !self.log().contains("panic"), "{}", self.log());
        }
    }
}
