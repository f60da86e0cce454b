//! What the hub needs from a chat platform.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::dialogue::Action;
use crate::dialogue::wording::{Attachment, Button, Paragraph};

pub trait Platform: Send + Sync + 'static {
    /// The first word of its threads' and messages' keys.
    const NAME: &'static str;
    /// The most bytes of text in one message.
    const CAPACITY: usize;

    /// Who would read a reply.
    fn audience(&self, incoming: &Incoming) -> impl Future<Output = Result<Audience, Failure>> + Send;
    /// Its name and its bytes.
    fn fetch(&self, file: &RemoteFile) -> impl Future<Output = Result<(String, Vec<u8>), Failure>> + Send;
    /// Where to reach one person alone.
    fn private_place(&self, user: &str) -> impl Future<Output = Result<Place, Failure>> + Send;
    /// `key` is the same on every attempt, and `thread` is that of the session.
    fn send(
        &self,
        place: &Place,
        thread: &str,
        key: &str,
        piece: &Piece,
    ) -> impl Future<Output = Result<(), Failure>> + Send;
}

/// A message, a button press or a reaction, as it waits in the inbox.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Incoming {
    /// The same for every delivery of it.
    pub key: String,
    pub place: Place,
    pub sender: String,
    pub text: String,
    pub actions: Option<Vec<Action>>,
    pub files: Vec<RemoteFile>,
    pub is_addressed: bool,
    /// A key of the catalogue. The bot says that, rather than read the message.
    pub notice: Option<String>,
    /// The hub fills it in. It tells which list the sender can have been reading.
    pub oldest_unanswered: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// A channel or a room. A Slack direct message goes by its person's id.
    pub channel: String,
    /// The root of the thread to answer in.
    pub root: Option<String>,
    /// The whole conversation is one session, whatever its threads.
    pub is_direct: bool,
}

impl Place {
    /// The key of its session.
    pub fn thread(&self, platform: &str) -> String {
        match self.root.as_ref().filter(|_| !self.is_direct) {
            Some(root) => format!("{platform} {} {root}", self.channel),
            None => format!("{platform} {}", self.channel),
        }
    }

    /// `None` for another platform's thread.
    pub fn of_thread(thread: &str, platform: &str) -> Option<Self> {
        let mut parts = thread.strip_prefix(platform)?.strip_prefix(' ')?.split(' ');
        let (channel, root) = (parts.next()?.to_owned(), parts.next().map(str::to_owned));
        Some(Self { channel, is_direct: root.is_none(), root })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RemoteFile {
    pub name: String,
    /// What the platform needs to fetch it.
    pub handle: serde_json::Value,
}

#[derive(Clone, Debug, Default)]
pub struct Audience {
    /// The sender is a guest, or from another organisation.
    pub is_outsider: bool,
    /// Another organisation can read the place.
    pub is_shared: bool,
    /// Everyone else who can read it, where that is known.
    pub members: Option<Vec<String>>,
}

/// One message on the platform.
#[derive(Clone, Debug)]
pub enum Piece {
    Text { paragraphs: Vec<Paragraph>, next_steps: Vec<Button> },
    File(Attachment),
}

#[derive(Debug)]
pub enum Failure {
    /// Worth another attempt, after the given wait if the platform named one.
    Passing(anyhow::Error, Option<Duration>),
    Lasting(anyhow::Error),
}

impl Failure {
    pub fn cause(self) -> anyhow::Error {
        let (Self::Passing(cause, _) | Self::Lasting(cause)) = self;
        cause
    }
}

/// Tries until it works or fails for good, waiting longer each time.
pub async fn persist<T, F: Future<Output = Result<T, Failure>>>(
    task: &str,
    attempt: impl Fn() -> F,
) -> anyhow::Result<T> {
    const LONGEST_WAIT: Duration = Duration::from_secs(30);
    let mut wait = Duration::from_millis(250);
    loop {
        match attempt().await {
            Ok(done) => return Ok(done),
            Err(Failure::Lasting(cause)) => return Err(cause),
            Err(Failure::Passing(cause, asked)) => {
                tracing::warn!("{task} failed, and will be tried again: {cause:#}");
                tokio::time::sleep(asked.unwrap_or(wait)).await;
                wait = LONGEST_WAIT.min(wait * 2);
            }
        }
    }
}
