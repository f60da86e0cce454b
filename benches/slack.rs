//! The real bot against the tests' fake Slack: faults, timings, a long run, large uploads and a full disk. docs/figures.md has the results.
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
        ["uploads"] => uploads(),
        ["full-disk", folder] => full_disk(Path::new(folder)),
        _ => eprintln!(
            "usage: faults | timings DATA OFFERS.jsonl | soak DATA | uploads | full-disk FOLDER_ON_A_SMALL_DISK"
        ),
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

/// 100,000 turns in 10,000 open threads. The journal is aged as if they came at 100 a day.
fn soak(bot: &Bot) {
    const TURNS_A_DAY: usize = 100;
    const TURNS_A_REPORT: usize = 5000;
    let actions: Vec<&str> = ACTIONS.lines().take(5).collect();
    let roots: Vec<Value> = (0..10_000).map(|_| fresh(None, actions[0])).collect();
    let later = (1..10).flat_map(|round| roots.iter().map(move |root| (round, root)));
    let later = later.map(|(round, root)| fresh(Some(root), actions[round % actions.len()]));
    let events: Vec<Value> = roots.iter().cloned().chain(later).collect();
    for (events, reports) in events.chunks(TURNS_A_REPORT).zip(1..) {
        events.chunks(20).for_each(|together| _ = exchange(bot, together));
        age_journal(bot, TURNS_A_REPORT / TURNS_A_DAY);
        println!("{} turns: {}", reports * TURNS_A_REPORT, footprint(bot));
    }
}

/// Moves every entry into the past, and expires what the bot's hourly tidying would.
fn age_journal(bot: &Bot, days: usize) {
    let journal = rusqlite::Connection::open(bot.home.path("data/journal.sqlite")).unwrap();
    for table in ["inbox", "sent", "decisions", "searches"] {
        journal.execute(&format!("UPDATE {table} SET at = at - ? * 86400"), [days]).unwrap();
    }
    bot.home.workspace().journal.expire(shortlister::workspace::now()).unwrap();
}

/// Fills the folder's disk in mid-conversation, and frees it again. Each round leaves a little more room.
fn full_disk(folder: &Path) {
    const THREADS: usize = 5;
    // By then the journal reuses its log, so that the sessions may be the first to run out of room.
    const BEFORE: usize = 45;
    const TURNS: usize = 80;
    for room in [0, 20_000, 100_000, 400_000] {
        let scratch = tempfile::tempdir_in(folder).unwrap();
        let home = Home::new();
        std::os::unix::fs::symlink(scratch.path(), home.path("data")).unwrap();
        home.write_lines("pool.jsonl", &support::web_team());
        home.ok(&["import", "pool.jsonl"]);
        let (mut bot, events) = (Bot::start(home, ""), faults::conversations(THREADS, TURNS));
        let mut rounds = events.chunks(THREADS);
        rounds.by_ref().take(BEFORE).for_each(|round| _ = bot.replies_to(round));
        let mut ballast = tempfile::tempfile_in(folder).unwrap();
        while std::io::Write::write_all(&mut ballast, &[0; 4096]).is_ok() {}
        ballast.set_len(ballast.metadata().unwrap().len() - room).unwrap();
        let mut sent = Vec::new();
        // People wait for an answer before they go on.
        for round in rounds.by_ref().take(TURNS - BEFORE - 2) {
            let posts = bot.slack.workspace().posts.len();
            sent = round.to_vec();
            round.iter().for_each(|event| bot.slack.event(event.clone()));
            std::thread::sleep(Duration::from_millis(300));
            if bot.slack.workspace().posts.len() < posts + THREADS {
                break;
            }
        }
        std::thread::sleep(Duration::from_secs(6));
        drop(ballast);
        // Slack sends again what was not acknowledged.
        bot.slack.workspace().unacknowledged.clear();
        bot.replies_to(&sent);
        bot.replies_to(rounds.next().unwrap());
        bot.kill_and_restart();
        rounds.for_each(|round| _ = bot.replies_to(round));
        let outcome = faults::outcome(&bot, &events[..THREADS], TURNS);
        let complaints = bot.log().lines().filter(|line| line.contains("the disk is full")).count();
        println!("{room} bytes free: {outcome}; the log says {complaints} times that the disk is full");
    }
}

/// The limits on one message's files, just below and far above.
fn uploads() {
    for (count, megabytes) in [(20, 9), (1, 199), (200, 1), (20, 150), (1, 1000)] {
        let bot = Bot::start(Home::new(), "");
        let content = [&b"<p>Python</p><!--"[..], &vec![b'x'; megabytes << 20]].concat();
        bot.slack.workspace().files.insert("F1".into(), ("cv.html".into(), content));
        let mut event = bot::direct("");
        event["files"] = vec![serde_json::json!({"id": "F1"}); count].into();
        let time = exchange(&bot, &[event]);
        let said: String = text(&bot.slack.workspace().posts.pop().unwrap()).chars().take(170).collect();
        println!("{count} of {megabytes} MB: {time:.1?}, peak {} MB: {said:?}", megabytes_of(&bot, "VmHWM:"));
    }
}

/// One line of the kernel's account of the bot's memory.
fn megabytes_of(bot: &Bot, line: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.process.id())).unwrap();
    status.split(line).nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap() >> 10
}

fn footprint(bot: &Bot) -> String {
    let megabytes = |name: &str| {
        let files = files_in(&bot.home.path("data")).into_iter().filter(|path| path.to_string_lossy().contains(name));
        files.filter_map(|path| Some(path.metadata().ok()?.len())).sum::<u64>() >> 20
    };
    let (sessions, journal) = (megabytes("/sessions"), megabytes("/journal"));
    format!("memory {} MB, sessions {sessions} MB, journal {journal} MB", megabytes_of(bot, "VmRSS:"))
}

/// 5,000 messages in 100 threads, through 50 kills.
fn faults() {
    let mut outcome = faults::run(100, 50, 50, Duration::from_millis(10));
    outcome.acknowledgements.sort();
    let most = outcome.acknowledgements[outcome.acknowledgements.len() * 99 / 100];
    println!("{outcome}, 99% acknowledged within {most:.1?}");
}
