//! The Slack tests' fault run at full size: 5,000 messages in 100 threads, through 50 kills.
#![expect(dead_code, reason = "the tests use the rest of their helpers")]

#[path = "../tests/it/slack/bot.rs"]
mod bot;
#[path = "../tests/it/slack/fake.rs"]
mod fake;
#[path = "../tests/it/slack/faults.rs"]
mod faults;
#[path = "../tests/it/support.rs"]
mod support;

use std::time::Duration;

fn main() {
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
