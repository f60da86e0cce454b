//! Where a message may be cut into requests, and what the model sees of each piece.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::conditions::joins_a_range;
use super::numbers::Form;
use super::people::exception_in;
use super::tokens::{Class, Token};
use crate::ranking::Target;
use crate::skills::model::student::Student;
use crate::skills::model::vectors::{DIMENSIONS, Vector, add_scaled, normalise};
use crate::text::hash_path;

const MOST_CUTS: usize = 16;
pub(super) const CONJUNCTIONS: &str = "and then but also plus et puis mais ensuite";
pub(super) const NEGATIONS: &str =
    "not no t never dont isnt doesnt cant wont arent shouldnt nobody without ne n pas jamais sans aucun personne";

/// Words of like meaning share a feature, so that what is learned of one holds for the others.
const FAMILIES: &str = include_str!("../../../models/messages/families.list");

/// A run of tokens between two cuts.
pub(super) struct Piece {
    /// Positions among the cuts.
    pub cuts: Range<usize>,
    /// It is the whole message, or clauses that name no skill. Nothing else may be passed over as talk.
    pub may_be_chatter: bool,
    pub features: Vec<u32>,
    /// The student's vector of its words, for wordings that no example has.
    pub meaning: Vector,
}

pub(super) struct Lattice {
    /// Positions among the tokens, from 0 to their number.
    pub cuts: Vec<usize>,
    /// Ordered by their end.
    pub pieces: Vec<Piece>,
}

pub(super) struct Seen {
    shape: u64,
    is_word: bool,
    pub is_slot: bool,
    is_negation: bool,
    is_pause: bool,
    others: Vec<u64>,
    families: Vec<u64>,
    meaning: Option<Vector>,
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

pub(super) fn see(tokens: &[Token], student: &Student) -> Vec<Seen> {
    static BY_WORD: std::sync::LazyLock<rustc_hash::FxHashMap<&str, Vec<u64>>> = std::sync::LazyLock::new(|| {
        let mut by_word: rustc_hash::FxHashMap<&str, Vec<u64>> = Default::default();
        for (family, members) in FAMILIES.lines().filter_map(|line| line.split_once(": ")) {
            members.split(' ').for_each(|word| by_word.entry(word).or_default().push(hash(family) ^ 1));
        }
        by_word
    });
    let see = |token: &Token| {
        let shape = match &token.class {
            Class::Word | Class::Sign => token.text.as_str(),
            Class::Unknown => "<unknown>",
            Class::Skill(Target::Role(_)) => "<role>",
            Class::Skill(_) => "<skill>",
            Class::Person(_) => "<person>",
            Class::Number(number) => match number.form {
                Form::Spelled if token.is("one un une half") => token.text.as_str(),
                Form::Last => "<last>",
                Form::Ordinal => "<ordinal>",
                _ if number.value.fract() != 0.0 => "<fraction>",
                _ if number.value <= 5.0 => "<few>",
                _ if number.value <= 15.0 => "<several>",
                _ if number.value <= 100.0 => "<many>",
                _ => "<large>",
            },
        };
        let is_word = matches!(token.class, Class::Word | Class::Unknown);
        let mut others = Vec::new();
        if is_word && token.text.len() > 4 {
            others.extend([4, 6].map(|length| hash(&token.text[..token.text.floor_char_boundary(length)]) ^ 2));
        }
        // "Overvalued" and "de-emphasise" turn on their prefix.
        let prefix = ["over", "under", "down", "up", "de", "un", "sur", "sous"]
            .into_iter()
            .find(|prefix| is_word && token.text.len() > prefix.len() + 4 && token.text.starts_with(prefix));
        others.extend(prefix.map(|prefix| hash(prefix) ^ 3));
        others.extend(token.number().map(|_| hash("<number>")));
        others.extend(token.possible_skill.as_ref().map(|_| hash("<possible skill>")));
        others.extend((token.class == Class::Unknown && token.is_capitalised).then(|| hash("<name>")));
        others.extend(
            (token.class == Class::Unknown && token.text.len() > 2 && crate::text::Town::exists(&token.text))
                .then(|| hash("<town>")),
        );
        Seen {
            shape: hash(shape),
            is_word,
            is_slot: !is_word && token.class != Class::Sign,
            is_negation: token.is(NEGATIONS),
            is_pause: token.is_pause(),
            others,
            families: BY_WORD.get(token.text.as_str()).filter(|_| token.skill().is_none()).cloned().unwrap_or_default(),
            meaning: (is_word && token.text.len() > 3).then(|| student.encode(&token.text)),
        }
    };
    tokens.iter().map(see).collect()
}

/// Neither "between 45k and 60k" nor "everyone except 2" may be cut.
fn is_within_a_request(tokens: &[Token], at: usize) -> bool {
    joins_a_range(tokens, at) || exception_in(tokens) == Some(at)
}

impl Lattice {
    /// `also` adds cuts, as training does for those that its examples mark.
    pub fn new(tokens: &[Token], seen: &[Seen], also: &[usize]) -> Self {
        // The likeliest cuts come first: after a pause, at a conjunction, then after a skill or a number.
        let likelihood = |at: usize| match (&tokens[at - 1], &tokens[at]) {
            (_, next) if next.is_pause() || is_within_a_request(tokens, at) => None,
            (last, _) if last.is_pause() => Some(0),
            (last, _) if last.is(":") && seen[..at].iter().all(|token| !token.is_slot) => Some(0),
            (last, next) if next.is(CONJUNCTIONS) || (next.is("+ - /") && last.class != Class::Sign) => Some(1),
            (last, next)
                if (seen[at - 1].is_slot || (last.class == Class::Sign && !last.is("# + - / : = < >")))
                    && !next.is("% + : =") =>
            {
                Some(2)
            }
            _ => None,
        };
        let mut cuts: Vec<(u8, usize)> = (1..tokens.len()).filter_map(|at| Some((likelihood(at)?, at))).collect();
        cuts.sort_unstable();
        let mut cuts: Vec<usize> = cuts
            .into_iter()
            .take(MOST_CUTS)
            .map(|(_, at)| at)
            .chain([0, tokens.len()])
            .chain(also.iter().copied())
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        let spans = (1..cuts.len()).flat_map(|end| (0..end).map(move |start| start..end));
        let ends_a_clause =
            |cut: usize| cut == 0 || cut == tokens.len() || tokens[cut - 1].is_pause() || tokens[cut - 1].is(":");
        let piece = |span: Range<usize>| {
            let own = cuts[span.start]..cuts[span.end];
            let is_aside = ends_a_clause(own.start)
                && ends_a_clause(own.end)
                && tokens[own.clone()]
                    .iter()
                    .all(|token| token.skill().is_none_or(|skill| matches!(skill, Target::Role(_))));
            Piece { cuts: span, may_be_chatter: is_aside || own.len() == tokens.len(), ..Piece::of(seen, own) }
        };
        Self { pieces: spans.map(piece).collect(), cuts }
    }
}

impl Piece {
    pub fn of(message: &[Seen], span: Range<usize>) -> Self {
        const REACH: usize = 5;
        let seen = &message[span.clone()];
        let mut features = Vec::with_capacity(seen.len() * 14 + 12);
        let mut add =
            |kind: u64, one: u64, other: u64| features.push((hash_path(hash_path(kind, one), other) >> 32) as u32);
        let mut meaning = [0.0; DIMENSIONS];
        let content: Vec<&Seen> = seen.iter().filter(|token| !token.is_pause).collect();
        let mut slots: Vec<u64> = content.iter().filter(|token| token.is_slot).map(|token| token.shape).collect();
        slots.sort_unstable();
        let signature = slots.iter().take(3).fold(0, |path, &shape| hash_path(path, shape));
        let has_skill = u64::from(slots.contains(&hash("<skill>")));
        add(1, 0, 0);
        add(2, signature, 0);
        add(3, content.len().min(12) as u64 / 2, has_skill);
        add(4, u64::from(span.start == 0), u64::from(span.end == message.len()));
        add(5, seen[seen.len() - 1].shape, 0);
        if let [first, rest @ ..] = &content[..] {
            add(6, first.shape, 0);
            add(7, first.shape, rest.first().map_or(0, |second| second.shape));
            add(8, rest.last().unwrap_or(first).shape, 0);
            first.families.iter().for_each(|&family| add(9, family, has_skill));
        }
        if let Some(before) = span.start.checked_sub(1) {
            add(10, message[before].shape, 0);
            add(11, message[before].shape, seen[0].shape);
        }
        for (at, token) in seen.iter().enumerate() {
            let earlier = &seen[at.saturating_sub(REACH)..at];
            let clause = &earlier[earlier.iter().rposition(|token| token.is_pause).map_or(0, |pause| pause + 1)..];
            let is_negated = u64::from(clause.iter().any(|token| token.is_negation));
            add(12, token.shape, 0);
            token.others.iter().for_each(|&other| add(13, other, 0));
            if let Some(previous) = earlier.last() {
                add(14, previous.shape, token.shape);
            }
            if let [.., one, two] = earlier {
                add(15, hash_path(one.shape, two.shape), token.shape);
            }
            if token.is_word {
                add(16, token.shape, has_skill + 2 * is_negated);
            }
            for other in clause.iter().filter(|other| other.is_slot != token.is_slot) {
                add(17, other.shape, token.shape);
                other.families.iter().for_each(|&family| add(18, family, token.shape));
                token.families.iter().for_each(|&family| add(18, other.shape, family));
            }
            for &family in &token.families {
                add(19, family, is_negated);
                add(20, family, signature);
                seen[at.saturating_sub(2 * REACH)..at]
                    .iter()
                    .flat_map(|other| &other.families)
                    .for_each(|&other| add(21, other, family));
            }
            if let Some(vector) = &token.meaning {
                add_scaled(&mut meaning, vector, 1.0);
            }
        }
        features.sort_unstable();
        features.dedup();
        normalise(&mut meaning);
        Self { cuts: 0..0, may_be_chatter: true, features, meaning }
    }
}
