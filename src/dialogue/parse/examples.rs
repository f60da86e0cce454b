//! The labelled messages that the model learns from, and the variations that are made of them.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use super::intent::Intent;

/// For each example, this many more are made by joining two at random.
const JOINED_SHARE: f32 = 0.4;
/// A fictional person who is on the list during training.
pub(super) const LISTED_NAME: &str = "Quillon Vashti";
const SKILLS: [&str; 12] = [
    "Docker",
    "Kafka",
    "payroll",
    "C++",
    "go",
    ".net",
    "SQL",
    "Excel",
    "project management",
    "Redis",
    "SAP",
    "Zorblax",
];

/// A message, as its parts with their braces.
#[derive(Clone)]
pub(super) struct Example {
    pub parts: Vec<(Intent, String)>,
}

impl Example {
    pub fn parse(line: &str) -> Result<Self> {
        let part = |part: &str| {
            let (intent, text) = part.split_once(": ").context("a part has no intent")?;
            Ok((Intent::from_str(intent, false).map_err(|error| anyhow!(error))?, text.replace("\\n", "\n")))
        };
        Ok(Self { parts: line.split(" ¦ ").map(part).collect::<Result<_>>().with_context(|| line.to_owned())? })
    }

    /// The message as typed, and where each part after the first starts.
    pub fn typed(&self) -> (String, Vec<usize>) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for (_, part) in &self.parts {
            if !text.is_empty() {
                text.push(' ');
                starts.push(text.len());
            }
            text.push_str(&part.replace(['{', '}'], ""));
        }
        (text, starts)
    }
}

pub(super) fn joined(examples: &[Example], rng: &mut ChaCha8Rng) -> Vec<Example> {
    let is_short_request = |example: &&Example| matches!(&example.parts[..], [(intent, text)] if !matches!(intent, Intent::None | Intent::Search | Intent::Yes | Intent::No) && text.len() < 45);
    let short: Vec<&Example> = examples.iter().filter(is_short_request).collect();
    let join = |_| {
        let (mut one, mut other) = (short.choose(rng)?.parts[0].clone(), short.choose(rng)?.parts[0].clone());
        let (after, before) = *[
            (",", ""),
            (",", ""),
            (".", ""),
            ("", "and "),
            (",", "and "),
            ("", "et "),
            (",", "then "),
            ("\n", ""),
            ("", "+ "),
            (";", ""),
            (",", "but "),
        ]
        .choose(rng)?;
        one.1.push_str(after);
        other.1.insert_str(0, before);
        (one.0 != other.0).then(|| Example { parts: vec![one, other] })
    };
    (0..(examples.len() as f32 * JOINED_SHARE) as usize).filter_map(join).collect()
}

/// Requests with a colleague's talk before or after them.
pub(super) fn disturbed(examples: &[Example], rng: &mut ChaCha8Rng) -> Vec<Example> {
    let is_talk = |example: &&Example| matches!(&example.parts[..], [(Intent::None, text)] if !text.contains('{') && !text.contains(|c: char| c.is_ascii_digit()));
    let talk: Vec<&Example> = examples.iter().filter(is_talk).collect();
    let disturb = |example: &Example| {
        let (mut parts, mut aside) = (example.parts.clone(), talk.choose(rng)?.parts[0].clone());
        let (last, pause) = (parts.len() - 1, *[",", ",", ".", " -"].choose(rng)?);
        match rng.random_range(0..20) {
            _ if matches!(parts[0].0, Intent::None | Intent::Yes | Intent::No)
                || parts.iter().any(|(intent, _)| intent.has_free_text()) =>
            {
                return None;
            }
            0 | 1 => {
                aside.1.push_str(pause);
                parts.insert(0, aside);
            }
            2 | 3 => {
                parts[last].1.push_str(pause);
                parts.push(aside);
            }
            _ => return None,
        }
        Some(Example { parts })
    };
    examples.iter().filter_map(disturb).collect()
}

/// The same request about a listed person by name, a larger number, a longer list, or an unheard-of skill.
pub(super) fn varied(example: &Example, rng: &mut ChaCha8Rng) -> Option<Example> {
    use Intent::*;
    static PERSON: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\p{Lu}[^}]*\}|(?:number |candidate |le |#)?#?\b\d\b").expect("the pattern is valid")
    });
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("the pattern is valid"));
    let mut parts = example.parts.clone();
    let (intent, text) = parts.choose_mut(rng)?;
    let first_braces = text.find('{').zip(text.find('}')).map(|(open, close)| open..close + 1);
    let (span, other) = match intent {
        Explain | WhyNot | Similar | Hide | Compare | Shortlist | Unshortlist | Note | Mark | Contact | Erase => {
            (PERSON.find(text)?.range(), format!("{{{}}}", [LISTED_NAME, "Quillon", "vashti"].choose(rng)?))
        }
        // Colleagues talk about the people on the list too.
        None if rng.random_ratio(1, 2) => {
            (PERSON.find(text).filter(|_| !text.contains('{'))?.range(), "{Quillon}".into())
        }
        Show | ShortlistTop => (NUMBER.find(text)?.range(), [30, 50, 200, 500].choose(rng)?.to_string()),
        Search | Add | Drop | Require if rng.random_ratio(1, 6) => {
            let count = rng.random_range(2..if *intent == Search { 10 } else { 4 });
            let skills: Vec<String> = SKILLS.sample(rng, count + 1).map(|skill| format!("{{{skill}}}")).collect();
            (first_braces?, format!("{}{} {}", skills[1..].join(", "), [",", " and"].choose(rng)?, skills[0]))
        }
        Add | Drop | Raise | Lower | Require | Optional | Exclude | Weight | TeachKind if rng.random_ratio(1, 5) => {
            (first_braces?, ["Zorblax", "zorblax"].choose(rng)?.to_string())
        }
        _ => return Option::None,
    };
    text.replace_range(span, &other);
    Some(Example { parts })
}
