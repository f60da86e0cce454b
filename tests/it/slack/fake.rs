//! A Slack on loopback: the Web API, Socket Mode and file hosts, with Slack's documented limits.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub const BOT_TOKEN: &str = "xoxb-loopback-secret";
pub const APP_TOKEN: &str = "xapp-loopback-secret";
/// Undocumented: 11,341 characters of blocks have been refused.
const ALL_BLOCKS: usize = 11_000;

pub struct FakeSlack {
    pub url: String,
    state: Arc<Mutex<Workspace>>,
    _runtime: tokio::runtime::Runtime,
}

#[derive(Default)]
pub struct Workspace {
    pub posts: Vec<Value>,
    /// Each completed upload, with its bytes.
    pub uploads: Vec<(Value, Vec<u8>)>,
    /// Files that people sent, by id: name and bytes.
    pub files: HashMap<String, (String, Vec<u8>)>,
    /// Envelopes not yet acknowledged, by id, and when each was last sent on a socket.
    pub unacknowledged: Vec<(String, Value, Option<Instant>)>,
    pub acknowledgements: Vec<(Value, Duration)>,
    /// Broken limits.
    pub violations: Vec<String>,
    pub connections: usize,
    /// Every so many posts, one is refused with 429.
    pub rate_limit_every: Option<usize>,
    pub refuses_blocks: bool,
    pub lacks_file_scope: bool,
    pub resets_connections: bool,
    pub has_revoked_token: bool,
    url: String,
    attempts: usize,
    envelopes: usize,
    received: HashMap<String, Vec<u8>>,
    sockets: Vec<UnboundedSender<Option<String>>>,
}

type Shared = State<Arc<Mutex<Workspace>>>;

impl FakeSlack {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(Workspace { url: url.clone(), ..Workspace::default() }));
        let routes = axum::Router::new()
            .route("/api/{method}", any(call))
            .route("/socket", get(connect))
            .route("/files/{id}", get(download))
            .route("/upload/{id}", post(upload));
        runtime.spawn(
            axum::serve(
                axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true)),
                routes.with_state(state.clone()),
            )
            .into_future(),
        );
        Self { url, state, _runtime: runtime }
    }

    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.state.lock().unwrap()
    }

    /// Like Slack, it sends the envelope again on each new connection until it is acknowledged.
    pub fn send(&self, kind: &str, payload: Value) {
        let mut workspace = self.workspace();
        workspace.envelopes += 1;
        let id = format!("envelope-{}", workspace.envelopes);
        let envelope = json!({"type": kind, "envelope_id": id, "accepts_response_payload": kind == "slash_commands", "payload": payload});
        let is_sent = workspace.sockets.iter().any(|socket| socket.send(Some(envelope.to_string())).is_ok());
        workspace.unacknowledged.push((id, envelope, is_sent.then(Instant::now)));
    }

    pub fn event(&self, event: Value) {
        self.send("events_api", callback(event));
    }

    /// The open connections stay open, and neither deliver nor answer pings any more.
    pub fn go_silent(&self) {
        self.workspace().sockets.drain(..).for_each(|socket| _ = socket.send(None));
    }
}

pub fn callback(event: Value) -> Value {
    json!({"type": "event_callback", "team_id": "T1", "api_app_id": "A1", "event_id": format!("Ev{}", rand::random::<u32>()), "event_time": 1, "event": event})
}

async fn call(
    State(state): Shared,
    Path(method): Path<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut workspace = state.lock().unwrap();
    let arguments: Value = serde_json::from_slice(&body)
        .unwrap_or_else(|_| url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).collect());
    let argument = |name: &str| arguments[name].as_str().unwrap_or_default().to_owned();
    let token = if method == "apps.connections.open" { APP_TOKEN } else { BOT_TOKEN };
    let mut answer = match method.as_str() {
        _ if headers["authorization"] != format!("Bearer {token}") => json!({"error": "invalid_auth"}),
        _ if workspace.has_revoked_token => json!({"error": "token_revoked"}),
        "auth.test" => json!({"user_id": "UBOT", "team_id": "T1"}),
        "apps.connections.open" => json!({"url": format!("{}/socket", workspace.url.replace("http", "ws"))}),
        "users.info" => {
            json!({"user": {"team_id": if argument("user") == "UFOREIGN" { "T2" } else { "T1" }, "is_restricted": argument("user") == "UGUEST"}})
        }
        "conversations.info" => json!({"channel": {"is_ext_shared": argument("channel") == "CSHARED"}}),
        "files.info" => {
            json!({"file": {"name": workspace.files[&argument("file")].0, "url_private": format!("{}/files/{}", workspace.url, argument("file"))}})
        }
        "files.getUploadURLExternal" => {
            json!({"upload_url": format!("{}/upload/F{}", workspace.url, workspace.received.len()), "file_id": format!("F{}", workspace.received.len())})
        }
        "files.completeUploadExternal" if !argument("channel_id").starts_with(['C', 'D']) => {
            json!({"error": "invalid_channel"})
        }
        "files.completeUploadExternal" => {
            let bytes = workspace.received[arguments["files"][0]["id"].as_str().unwrap()].clone();
            workspace.uploads.push((arguments.clone(), bytes));
            json!({})
        }
        "chat.postMessage" => {
            workspace.attempts += 1;
            if workspace.rate_limit_every.is_some_and(|every| workspace.attempts.is_multiple_of(every)) {
                return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response();
            }
            workspace.post(arguments.clone())
        }
        _ => json!({"error": "unknown_method"}),
    };
    answer["ok"] = json!(answer["error"].is_null());
    ([("content-type", "application/json"), ("x-oauth-scopes", "chat:write,im:history")], answer.to_string())
        .into_response()
}

impl Workspace {
    fn post(&mut self, mut message: Value) -> Value {
        if self.refuses_blocks && message["blocks"].is_array() {
            return json!({"error": "msg_blocks_too_long"});
        }
        if let Some(violation) = broken_limit(&message) {
            self.violations.push(violation.into());
            return json!({"error": "invalid_blocks"});
        }
        message["ts"] = json!(format!("9000.{:06}", self.posts.len()));
        // A message to a person lands in the bot's conversation with them.
        message["channel"] = json!(message["channel"].as_str().unwrap().replacen(
            'U',
            "D",
            usize::from(message["channel"].as_str().unwrap().starts_with('U'))
        ));
        self.posts.push(message.clone());
        message
    }
}

fn broken_limit(message: &Value) -> Option<&'static str> {
    let length = |value: &Value| value.as_str().map_or(0, |text| text.chars().count());
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let blocks = items(&message["blocks"]);
    let rows: Vec<Vec<Value>> =
        blocks.iter().filter(|block| block["type"] == "actions").map(|block| items(&block["elements"])).collect();
    let texts = blocks
        .iter()
        .filter(|block| block["type"] == "rich_text")
        .flat_map(|block| items(&block["elements"][0]["elements"]));
    let limits = [
        ((1..=4000).contains(&length(&message["text"])), "text of 1 to 4,000 characters"),
        (blocks.len() <= 50, "50 blocks"),
        (message["blocks"].to_string().len() <= ALL_BLOCKS, "all blocks together"),
        (texts.clone().all(|text| (1..=3000).contains(&length(&text["text"]))), "block text of 1 to 3,000 characters"),
        (rows.iter().all(|buttons| (1..=25).contains(&buttons.len())), "25 elements in a block"),
        (
            rows.iter()
                .flatten()
                .all(|button| (1..=75).contains(&length(&button["text"]["text"])) && length(&button["value"]) <= 2000),
            "a button's label and value",
        ),
        (
            rows.iter().all(|buttons| {
                buttons.iter().map(|button| button["action_id"].to_string()).collect::<HashSet<_>>().len()
                    == buttons.len()
            }),
            "unique action ids",
        ),
    ];
    limits.into_iter().find(|(holds, _)| !holds).map(|(_, limit)| limit)
}

async fn download(State(state): Shared, Path(id): Path<String>, headers: HeaderMap) -> Response {
    let workspace = state.lock().unwrap();
    if workspace.lacks_file_scope || headers["authorization"] != format!("Bearer {BOT_TOKEN}") {
        return ([("content-type", "text/html")], "<html>Sign in to Python</html>").into_response();
    }
    workspace.files[&id].1.clone().into_response()
}

async fn upload(State(state): Shared, Path(id): Path<String>, body: Bytes) {
    state.lock().unwrap().received.insert(id, body.into());
}

async fn connect(state: Shared, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(|socket| converse(state, socket))
}

async fn converse(State(state): Shared, mut socket: WebSocket) {
    let (sender, mut outgoing) = unbounded_channel();
    {
        let mut workspace = state.lock().unwrap();
        workspace.connections += 1;
        if workspace.resets_connections {
            return;
        }
        _ = sender.send(Some(json!({"type": "hello", "num_connections": 1, "connection_info": {"app_id": "A1"}, "debug_info": {"host": "fake"}}).to_string()));
        for (_, envelope, sent) in &mut workspace.unacknowledged {
            _ = sender.send(Some(envelope.to_string()));
            *sent = Some(Instant::now());
        }
        workspace.sockets.push(sender);
    }
    loop {
        tokio::select! {
            Some(frame) = outgoing.recv() => match frame {
                Some(frame) => _ = socket.send(Message::text(frame)).await,
                None => std::future::pending().await,
            },
            received = socket.recv() => match received {
                Some(Ok(Message::Text(text))) => {
                    let (acknowledgement, mut workspace) = (serde_json::from_str::<Value>(&text).unwrap(), state.lock().unwrap());
                    if let Some(position) = workspace.unacknowledged.iter().position(|(id, ..)| acknowledgement["envelope_id"] == *id) {
                        let (.., sent) = workspace.unacknowledged.remove(position);
                        workspace.acknowledgements.push((acknowledgement, sent.map_or(Duration::ZERO, |sent| sent.elapsed())));
                    }
                }
                Some(Ok(_)) => {}
                _ => return,
            },
        }
    }
}
