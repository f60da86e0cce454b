//! Finds the skills and roles that a text names.

use std::ops::Range;

use super::ambiguity::keep_meant;
use super::lexicon::{Hit, Lexicon};
use super::negation::is_negated;
use crate::ontology::{Kind, Ontology, SkillId};
use crate::text::{Gap, Language, Word, WordSet, states_a_trait};

pub(super) static CONJUNCTIONS: WordSet = WordSet::new("and or et ou und oder y e");

/// A skill, and the words that show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub skill: SkillId,
    /// Positions among the text's words.
    pub words: Range<usize>,
    /// Positions among its bytes.
    pub span: Range<usize>,
}

/// A name in the text that may not be meant as a skill.
pub(super) struct Sighting {
    pub hit: Hit,
    pub words: Range<usize>,
}

pub(super) fn skills(ontology: &Ontology, lexicon: &Lexicon, text: &str, words: &[Word]) -> Vec<Mention> {
    let language = Language::of(words);
    let mut sightings = sight(lexicon, text, words, |hit| {
        // "Formation" in an English text is not the French for training.
        let is_foreign_word = hit.length == 1
            && hit.spelling.language != Language::En
            && language.is_some_and(|language| language != hit.spelling.language);
        !hit.spelling.is_role && hit.spelling.kind != Kind::Heading && !is_foreign_word
    });
    keep_meant(&mut sightings, ontology, text, words, language);
    let mut mentions: Vec<Mention> = Vec::with_capacity(sightings.len());
    let mut negated_until = None;
    for sighting in sightings {
        if is_negated(text, words, &sighting.words, negated_until) {
            negated_until = Some(sighting.words.end);
        } else if !states_a_trait(words, sighting.words.start) {
            mentions.push(mention(sighting, words));
        }
    }
    mentions
}

/// The roles in a job title, where no name is in doubt.
pub(super) fn roles(lexicon: &Lexicon, text: &str, words: &[Word]) -> Vec<Mention> {
    let sightings = sight(lexicon, text, words, |hit| hit.spelling.is_role && hit.spelling.kind != Kind::Heading);
    sightings.into_iter().map(|sighting| mention(sighting, words)).collect()
}

fn mention(sighting: Sighting, words: &[Word]) -> Mention {
    let (first, last) = (&words[sighting.words.start], &words[sighting.words.end - 1]);
    Mention { skill: sighting.hit.spelling.skill, span: first.through(last), words: sighting.words }
}

/// The longest name at each place, left to right.
fn sight(lexicon: &Lexicon, text: &str, words: &[Word], accept: impl Fn(&Hit) -> bool + Copy) -> Vec<Sighting> {
    let mut sightings: Vec<Sighting> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let hit = lexicon.longest(&words[at..], accept).or_else(|| lexicon.without_version(text, &words[at], accept));
        let Some(hit) = hit.filter(|_| !is_in_address(text, &words[at])) else {
            at += 1;
            continue;
        };
        let found = at..at + hit.length;
        let elided = |mut pair: [Word; 2], word: usize| {
            pair[1].gap = Gap::Space;
            lexicon
                .longest(&pair, |hit| hit.length == 2 && accept(hit))
                .map(|hit| Sighting { hit, words: word..word + 1 })
        };
        // "Unit and integration testing" and "accounts payable and receivable" each name two skills.
        if hit.length == 2
            && let Some(word) =
                coordinated_before(words, at).filter(|&word| sightings.last().is_none_or(|last| last.words.end <= word))
        {
            sightings.extend(elided([words[word], words[at + 1]], word));
        }
        sightings.push(Sighting { hit, words: found.clone() });
        if hit.length == 2
            && let Some(word) =
                coordinated_after(words, found.end).filter(|&word| lexicon.longest(&words[word..], accept).is_none())
        {
            sightings.extend(elided([words[at], words[word]], word));
        }
        at = found.end;
    }
    sightings
}

fn coordinated_before(words: &[Word], at: usize) -> Option<usize> {
    let before = at.checked_sub(1)?;
    match words[at].gap {
        Gap::Slash => Some(before),
        Gap::Space if CONJUNCTIONS.has(&words[before]) => before.checked_sub(1),
        _ => None,
    }
}

fn coordinated_after(words: &[Word], end: usize) -> Option<usize> {
    match words.get(end..)? {
        [next, ..] if next.gap == Gap::Slash => Some(end),
        [next, _, ..] if next.gap == Gap::Space && CONJUNCTIONS.has(next) => Some(end + 1),
        _ => None,
    }
}

/// A link to github.com or a mailbox at outlook.com shows no skill.
fn is_in_address(text: &str, word: &Word) -> bool {
    const REACH: usize = 80;
    let is_inside = |byte: &&u8| byte.is_ascii_graphic() && !b",;()<>|".contains(byte);
    let (before, after) = text.as_bytes().split_at(word.span().start);
    let start = before.len() - before.iter().rev().take(REACH).take_while(is_inside).count();
    let end = before.len() + after.iter().take(REACH).take_while(is_inside).count();
    end - start > word.span().len() + 3
        && ["@", "://", "www.", ".com", ".org/", ".fr/"].iter().any(|mark| text[start..end].contains(mark))
}
