//! Keeping the bot running: broken connections, signals, monitoring, and other commands beside it.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use hmac::{KeyInit, Mac};
use serde_json::json;

use super::bot::{Bot, direct, text};
use super::fake::callback;
use super::{bot, faults};
use crate::pool::{add_marked_person, assert_no_trace};
use crate::support::{Home, eventually, web_team};

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn http(port: u16, request: &str, headers: &str, body: &str) -> String {
    let mut stream = eventually("the port", || TcpStream::connect(("127.0.0.1", port)).ok());
    write!(
        stream,
        "{request} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn no_message_is_lost_or_applied_twice_through_kills_redeliveries_and_rate_limits() {
    const KILLS: usize = 4;
    let outcome = faults::run(5, 14, KILLS, Duration::from_millis(30));
    assert_eq!((outcome.lost, outcome.applied_twice), (0, 0));
    assert!(outcome.repeated_replies <= KILLS * 5 && outcome.acknowledgements.len() >= 70);
}

#[test]
fn b12_b13_reset_and_silent_connections_are_replaced_without_a_tight_loop() {
    let bot = Bot::start(Home::with(&web_team()), "ping_seconds = 1");
    bot.ask(&direct("find SQL"));
    let before = eventually("both sockets", || Some(bot.slack.workspace().connections).filter(|&count| count == 2));
    bot.slack.workspace().resets_connections = true;
    bot.slack.go_silent();
    eventually("a new connection", || (bot.slack.workspace().connections > before).then_some(()));
    std::thread::sleep(Duration::from_secs(2));
    bot.slack.workspace().resets_connections = false;
    assert!(text(&bot.ask(&direct("add Docker"))).starts_with("Docker added"));
    assert!(bot.slack.workspace().connections < 20 && bot.log().lines().count() < 20);
}

#[test]
fn b11_with_matrix_set_and_down_slack_goes_on_and_health_says_so() {
    let (port, mut bot) = (free_port(), bot());
    let settings = std::fs::read_to_string(bot.home.path("settings.toml")).unwrap();
    // HTTPS, so that both platforms build their real TLS clients. Nothing listens there.
    let matrix = if cfg!(feature = "matrix") {
        format!(
            "[matrix]\nhomeserver = \"https://127.0.0.1:{}\"\nuser = \"bot\"\npassword = \"loopback-secret\"",
            free_port()
        )
    } else {
        String::new()
    };
    bot.home.write("settings.toml", format!("monitoring = {port}\n{settings}\n{matrix}"));
    bot.kill_and_restart();
    bot.replies_to(&[direct("find SQL")]);
    assert!(http(port, "GET /health", "", "").ends_with(if matrix.is_empty() {
        "ok\n"
    } else {
        "not connected: matrix\n"
    }));
    assert!(http(port, "GET /metrics", "", "").contains("shortlister_messages_received_total{platform=\"slack\"} 1"));
    rustix::process::kill_process(rustix::process::Pid::from_child(&bot.process), rustix::process::Signal::TERM)
        .unwrap();
    assert!(bot.process.wait().unwrap().success());
}

#[test]
fn the_events_api_takes_only_fresh_signed_requests_and_each_once() {
    let port = free_port();
    let bot = Bot::start(Home::with(&web_team()), &format!("listen = {port}\nsigning_secret = \"signing\""));
    let send = |secret: &str, age: i64, body: &str| {
        let time = shortlister::workspace::now() - age;
        let signature = hmac::Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes())
            .unwrap()
            .chain_update(format!("v0:{time}:{body}"))
            .finalize()
            .into_bytes();
        let signature: String = signature.iter().map(|byte| format!("{byte:02x}")).collect();
        http(
            port,
            "POST /slack/events",
            &format!("x-slack-request-timestamp: {time}\r\nx-slack-signature: v0={signature}\r\n"),
            body,
        )
    };
    assert!(send("signing", 0, &json!({"type": "url_verification", "challenge": "abc"}).to_string()).ends_with("abc"));
    let (refused, event) = (callback(direct("find Java")).to_string(), callback(direct("find SQL")).to_string());
    let statuses = [
        send("wrong", 0, &refused),
        send("signing", 400, &refused),
        send("signing", 0, &event),
        send("signing", 0, &event),
    ]
    .map(|response| response[9..12].to_owned());
    assert_eq!(statuses, ["401", "401", "200", "200"]);
    send("signing", 0, "command=%2Fshortlister&text=add+Docker&user_id=U1&channel_id=D1&trigger_id=1");
    bot.settle();
    let openings: Vec<String> = bot
        .slack
        .workspace()
        .posts
        .iter()
        .map(|post| text(post).split('.').next().unwrap().to_owned())
        .filter(|opening| !opening.starts_with("Working"))
        .collect();
    assert_eq!(openings, ["Looking for SQL", "Docker added"]);
}

#[test]
fn import_backup_and_forget_work_beside_the_running_bot() {
    let bot = bot();
    bot.replies_to(&[direct("find Angular"), direct("watch this search")]);
    let alert = bot.post_after(|| add_marked_person(&bot.home), |_| true);
    assert!(
        text(&alert).starts_with("A new resume has entered the top of a search that you watch: Quenby Thistlewood."),
        "{alert}"
    );
    bot.replies_to(&[direct("note on Quenby Thistlewood: plays xylophones"), direct("why Quenby?")]);
    bot.home.ok(&["backup", "backup.zip"]);
    bot.home.ok(&["pool", "forget", "Quenby Thistlewood"]);
    assert_no_trace(&bot.home);
    assert!(!text(&bot.ask(&direct("top 5"))).contains("Quenby"));

    let elsewhere = Home::new();
    elsewhere.ok(&["restore", &bot.home.path("backup.zip").to_string_lossy()]);
    let restored = Bot::start(elsewhere, "");
    assert!(text(&restored.ask(&direct("top 5"))).contains("Quenby"));
    restored.replies_to(&[direct("erase Quenby Thistlewood for good"), direct("yes")]);
    eventually("the log to be emptied", || restored.home.traces_of("Thistlewood").is_empty().then_some(()));
    assert_no_trace(&restored.home);
}

#[test]
fn doctor_names_missing_scopes_and_wrong_tokens() {
    let bot = bot();
    let faults = |run: crate::support::Run| {
        run.lines()
            .into_iter()
            .filter(|finding| finding["ok"] == false)
            .map(|finding| finding["message"].to_string())
            .collect::<Vec<_>>()
    };
    assert!(
        matches!(&faults(bot.home.run(&["doctor", "--json"], ""))[..], [fault] if fault.contains("lacks the scopes") && fault.contains("files:read"))
    );
    let other = Home::new();
    other.write(
        "settings.toml",
        std::fs::read_to_string(bot.home.path("settings.toml")).unwrap().replace("xoxb-", "xoxb-wrong"),
    );
    assert!(faults(other.run(&["doctor", "--json"], ""))[0].contains("SHORTLISTER_SLACK_BOT_TOKEN"));
    let refused = other.run(&["serve"], "");
    assert!(refused.status == 1 && refused.stderr.contains("Slack refuses SHORTLISTER_SLACK_BOT_TOKEN"));
}

#[test]
fn a_reply_outlasts_a_revoked_token() {
    let mut bot = bot();
    bot.replies_to(&[direct("find SQL")]);
    bot.slack.workspace().has_revoked_token = true;
    bot.slack.event(direct("add Docker"));
    eventually("the refusal", || bot.log().contains("token_revoked").then_some(()));
    bot.process.kill().unwrap();
    bot.slack.workspace().has_revoked_token = false;
    bot.kill_and_restart();
    bot.settle();
    assert!(text(bot.slack.workspace().posts.last().unwrap()).starts_with("Docker added"));
}
