//! The real bot against the tests' fake Slack: faults, timings and a long run. docs/figures.md has the results.
#![expect(dead_code, reason = "the tests use the rest of their helpers")]

#[path = "../tests/it/slack/bot.rs"]
mod bot;
#[path = "../tests/it/slack/fake.rs"]
mod fake;
#[path = "../tests/it/slack/faults.rs"]
mod faults;
#[path = "../tests/it/support.rs"]
mod support;

use std::path::Path;
use std::time::{Duration, Instant};

use bot::{Bot, message, text};
use serde_json::Value;
use support::{Home, files_in};

const ACTIONS: &str = include_str!("actions.txt");

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["faults"] => faults(),
        ["timings", data, offers] => timings(&serving(data), offers),
        ["soak", data] => soak(&serving(data)),
        _ => eprintln!("usage: faults | timings DATA OFFERS.jsonl | soak DATA"),
    }
}

fn serving(data: &str) -> Bot {
    let home = Home::new();
    std::os::unix::fs::symlink(Path::new(data).canonicalize().unwrap(), home.path("data")).unwrap();
    Bot::start(home, "")
}

/// From the first event's leaving Slack to the last reply's reaching it.
fn exchange(bot: &Bot, events: &[Value]) -> Duration {
    bot.slack.workspace().posts.clear();
    let start = Instant::now();
    events.iter().for_each(|event| bot.slack.event(event.clone()));
    let is_a_reply = |post: &&Value| !text(post).starts_with("Working on it");
    while bot.slack.workspace().posts.iter().filter(is_a_reply).count() < events.len() {
        std::thread::sleep(Duration::from_micros(200 * events.len() as u64));
    }
    start.elapsed()
}

/// A message that no earlier run on the same data folder has sent.
fn fresh(root: Option<&Value>, text: &str) -> Value {
    let mut event = message("U1", "C1", root, &format!("<@UBOT> {text}"));
    event["ts"] = event["ts"].as_str().unwrap().replace("1000.", &format!("{}.", std::process::id())).into();
    event
}

/// Each action as the median of seven threads.
fn timings(bot: &Bot, offers: &str) {
    let offers = std::fs::read_to_string(offers).unwrap();
    let pasted =
        |line| format!("new search: {}", serde_json::from_str::<Value>(line).unwrap()["text"].as_str().unwrap());
    let roots: Vec<Value> = offers.lines().take(7).map(|line| fresh(None, &pasted(line))).collect();
    println!("{:8.0?}  first reply", exchange(bot, &[fresh(None, "find Python, SQL")]));
    let report = |name: &str, events: &[Value]| {
        let time = |event: &Value| {
            // People do not type at once, and a picture may still be on its way.
            std::thread::sleep(Duration::from_millis(100));
            exchange(bot, std::slice::from_ref(event))
        };
        let mut times: Vec<Duration> = events.iter().map(time).collect();
        times.sort();
        println!("{:8.1?}  {name} (slowest {:.0?})", times[times.len() / 2], times[times.len() - 1]);
    };
    report("a pasted offer", &roots);
    for action in ACTIONS.lines() {
        report(action, &roots.iter().map(|root| fresh(Some(root), action)).collect::<Vec<_>>());
    }
    println!("{}", footprint(bot));
}

/// 100,000 turns in 2,000 threads.
fn soak(bot: &Bot) {
    let actions: Vec<&str> = ACTIONS.lines().take(5).collect();
    let roots: Vec<Value> = (0..2000).map(|_| fresh(None, actions[0])).collect();
    for round in 0..50 {
        for roots in roots.chunks(20) {
            let next = |root: &Value| {
                if round == 0 { root.clone() } else { fresh(Some(root), actions[round % actions.len()]) }
            };
            exchange(bot, &roots.iter().map(next).collect::<Vec<_>>());
        }
        if round % 5 == 4 {
            println!("{} turns: {}", (round + 1) * roots.len(), footprint(bot));
        }
    }
}

fn footprint(bot: &Bot) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.process.id())).unwrap();
    let memory =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<u64>().ok());
    let megabytes = |name: &str| {
        let files = files_in(&bot.home.path("data")).into_iter().filter(|path| path.to_string_lossy().contains(name));
        files.filter_map(|path| Some(path.metadata().ok()?.len())).sum::<u64>() >> 20
    };
    let (sessions, journal) = (megabytes("/sessions"), megabytes("/journal"));
    format!("memory {} MB, sessions {sessions} MB, journal {journal} MB", memory.unwrap() >> 10)
}

/// 5,000 messages in 100 threads, through 50 kills.
fn faults() {
    let mut outcome = faults::run(100, 50, 50, Duration::from_millis(10));
    outcome.acknowledgements.sort();
    println!(
        "lost {}, applied twice {}, replies repeated {}, 99% acknowledged within {:.1?}",
        outcome.lost,
        outcome.applied_twice,
        outcome.repeated_replies,
        outcome.acknowledgements[outcome.acknowledgements.len() * 99 / 100]
    );
}
