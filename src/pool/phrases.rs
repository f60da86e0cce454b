//! The words and word pairs that the full-text index holds.

use std::ops::Range;

use crate::text::{Case, Gap, Word, WordSet, hash_path, is_function_word, is_protected};

/// The hash of one word or of two that follow one another. Its low bits are left for a strength.
///
/// Open searches store these, so a change to how words are hashed must leave most words' hashes as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Phrase(pub(super) u64);

pub(super) const STRENGTH_BITS: u64 = 0xff;

/// "Gestion de projet" and "point of sale" are pairs too.
static LINKS: WordSet = WordSet::new("of de d des du");

impl Phrase {
    pub(super) fn new(hash: u64) -> Self {
        Self(hash & !STRENGTH_BITS)
    }

    /// The same words, where they stand in a job title.
    pub fn in_title(self) -> Self {
        Self::new(hash_path(self.0, 1))
    }
}

/// Each word that carries meaning, followed by the pair that it ends, if any.
pub fn phrases(words: &[Word]) -> impl Iterator<Item = (Phrase, Range<usize>)> {
    let mut previous: Option<&Word> = None;
    words
        .iter()
        .flat_map(move |word| {
            let first = previous.take().filter(|_| word.gap <= Gap::Space);
            if is_function_word(word) || word.case == Case::Number || is_protected(word) {
                previous = first.filter(|_| LINKS.has(word));
                return [None, None];
            }
            previous = Some(word);
            let pair =
                first.map(|first| (Phrase::new(hash_path(hash_path(0, first.stem), word.stem)), first.through(word)));
            [Some((Phrase::new(word.singular), word.span())), pair]
        })
        .flatten()
}

/// What a resume must all contain to contain `text`: its pairs, and the words that belong to none.
pub fn parts_of(text: &str) -> Vec<Phrase> {
    let all: Vec<(Phrase, Range<usize>)> = phrases(&crate::text::words(text)).collect();
    let is_inside_another = |span: &Range<usize>| {
        all.iter().any(|(_, other)| other != span && other.start <= span.start && span.end <= other.end)
    };
    all.iter().filter(|(_, span)| !is_inside_another(span)).map(|(phrase, _)| *phrase).collect()
}
