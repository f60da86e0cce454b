//! The words that requests are made of, counted in the example messages.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::skills::Speller;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lexis {
    /// Sorted, so that the model file is the same each time it is trained.
    words: Vec<(String, Counts)>,
    #[serde(skip)]
    speller: OnceLock<Speller<usize>>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Counts {
    pub plain: u32,
    /// Within braces: as part of a skill, a place or a name.
    pub braced: u32,
    pub english: u32,
    pub french: u32,
}

impl Lexis {
    /// A word that was seen once is left out, so that training meets unknown words too.
    pub fn new(counts: FxHashMap<String, Counts>) -> Self {
        let mut words: Vec<(String, Counts)> = counts.into_iter().filter(|(_, counts)| counts.plain >= 2).collect();
        words.sort_by(|a, b| a.0.cmp(&b.0));
        Self { words, speller: OnceLock::new() }
    }

    fn counts(&self, word: &str) -> Counts {
        self.words
            .binary_search_by(|(known, _)| known.as_str().cmp(word))
            .map_or(Counts::default(), |at| self.words[at].1)
    }

    pub fn is_request_word(&self, word: &str) -> bool {
        self.counts(word).plain > 0
    }

    /// Is it more often part of a request than of what the request is about?
    pub fn is_seldom_a_skill(&self, word: &str) -> bool {
        let counts = self.counts(word);
        counts.plain > counts.braced
    }

    pub fn is_common(&self, word: &str) -> bool {
        let counts = self.counts(word);
        counts.plain >= 12 && counts.plain > 2 * counts.braced
    }

    /// The commonest request word that is one slip away.
    pub fn respell(&self, typed: &str) -> Option<&str> {
        const LEAST_USES: u32 = 6;
        let often = || {
            self.words
                .iter()
                .enumerate()
                .filter(|(_, (_, counts))| counts.plain >= LEAST_USES)
                .map(|(at, (word, _))| (word.as_str(), at))
        };
        let alike =
            (typed.len() >= 4).then(|| self.speller.get_or_init(|| Speller::new(often())).one_slip_from(typed))?;
        // Among short words, one letter for another makes a different word: "Lyon" is not "lion".
        let is_slip = |word: &str| {
            typed.len() >= 7 || word.len() > typed.len() || typed.chars().all(|letter| word.contains(letter))
        };
        alike
            .into_iter()
            .map(|at| &self.words[at])
            .filter(|(word, _)| is_slip(word))
            .max_by_key(|(_, counts)| counts.plain)
            .map(|(word, _)| word.as_str())
    }

    /// Above zero for a French word and below for an English one.
    pub fn frenchness(&self, word: &str) -> f32 {
        const ENGLISH_PER_FRENCH_EXAMPLE: f32 = 2.0;
        let Counts { english, french, .. } = self.counts(word);
        ((ENGLISH_PER_FRENCH_EXAMPLE * french as f32 + 1.0) / (english as f32 + 1.0)).ln()
    }
}
