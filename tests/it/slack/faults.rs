//! Many threads at once, through kills, redeliveries and rate limits. The benchmark runs it at full size.

use std::collections::HashMap;
use std::time::Duration;

use rand::prelude::*;
use serde_json::Value;

use super::bot::{Bot, message, text};
use crate::support::{Home, eventually, web_team};

pub struct Outcome {
    pub lost: usize,
    pub applied_twice: usize,
    /// Replies that a kill between posting and recording made appear again.
    pub repeated_replies: usize,
    pub acknowledgements: Vec<Duration>,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "lost {}, applied twice {}, replies repeated {}",
            self.lost, self.applied_twice, self.repeated_replies
        )
    }
}

/// Each message sets a weight, and its reply says the weight before. A lost or repeated change breaks that chain.
pub fn conversations(threads: usize, turns: usize) -> Vec<Value> {
    let roots: Vec<Value> = (0..threads).map(|_| message("U1", "C1", None, "<@UBOT> find Angular, SQL")).collect();
    let later = (1..turns).flat_map(|turn| {
        roots.iter().map(move |root| message(["U1", "U2"][turn % 2], "C1", Some(root), &format!("set SQL to {turn}%")))
    });
    roots.iter().cloned().chain(later).collect()
}

pub fn run(threads: usize, turns: usize, kills: usize, pace: Duration) -> Outcome {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut bot = Bot::start(Home::with(&web_team()), "");
    bot.slack.workspace().rate_limit_every = Some(41);
    let events = conversations(threads, turns);
    let doomed = rand::seq::index::sample(&mut rng, events.len(), kills).into_vec();
    for (index, event) in events.iter().enumerate() {
        bot.slack.event(event.clone());
        if rng.random_ratio(1, 10) {
            bot.slack.event(events[rng.random_range(0..=index)].clone());
        }
        std::thread::sleep(pace);
        if doomed.contains(&index) {
            bot.kill_and_restart();
            eventually("the restart", || bot.slack.workspace().unacknowledged.is_empty().then_some(()));
        }
    }
    outcome(&bot, &events[..threads], turns)
}

/// What became of the [`conversations`] that start with `roots`.
pub fn outcome(bot: &Bot, roots: &[Value], turns: usize) -> Outcome {
    bot.settle();
    let workspace = bot.slack.workspace();
    let mut replies: HashMap<(String, String), usize> = HashMap::new();
    for post in workspace.posts.iter().filter(|post| !text(post).starts_with("Working on it")) {
        *replies
            .entry((post["thread_ts"].to_string(), text(post).split('.').next().unwrap().to_owned()))
            .or_default() += 1;
    }
    let opening = |turn: usize| match turn {
        0 => "Looking for Angular, SQL".to_owned(),
        _ => format!("SQL now weighs {turn} (was {})", if turn == 1 { 50 } else { turn - 1 }),
    };
    let expected: Vec<(String, String)> =
        roots.iter().flat_map(|root| (0..turns).map(|turn| (root["ts"].to_string(), opening(turn)))).collect();
    let counts: Vec<Option<usize>> = expected.iter().map(|reply| replies.remove(reply)).collect();
    Outcome {
        lost: counts.iter().filter(|count| count.is_none()).count(),
        applied_twice: replies.len(),
        repeated_replies: counts.iter().flatten().map(|count| count - 1).sum(),
        acknowledgements: workspace.acknowledgements.iter().map(|(_, time)| *time).collect(),
    }
}
