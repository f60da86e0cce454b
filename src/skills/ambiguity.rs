//! Tells Go, React and Excel from go, react and excel.

use super::extract::{CONJUNCTIONS, Sighting};
use crate::ontology::{Kind, Ontology};
use crate::text::{Case, Gap, Language, Word, WordSet};

/// How many words away a sure skill of the same field still vouches for a doubtful one.
const NEARBY_WORDS: usize = 25;

static INTRODUCERS: WordSet =
    WordSet::new("in with using use used via need needs know knows knowledge en avec sous sur mit con maitrisez");
static ARTICLES: WordSet = WordSet::new("the a an le la du au un der die das el il");
static HYPHEN_SUFFIXES: WordSet = WordSet::new("based driven powered certified kenntnisse entwickler entwicklung js");
static TRADE_NOUNS: WordSet = WordSet::new(
    "developer developers dev devs engineer engineers programmer programming language framework experience expert \
     skills required developpeur developpeuse spreadsheets certified certification",
);
/// What follows one of these, when it has a capital, is a job title.
static RANKS: WordSet = WordSet::new("sous head executive pastry commis");
static SEASONS: WordSet = WordSet::new("spring summer fall autumn winter");

/// Removes the sightings of names that are ordinary words here.
pub(super) fn keep_meant(
    sightings: &mut Vec<Sighting>,
    ontology: &Ontology,
    text: &str,
    words: &[Word],
    language: Option<Language>,
) {
    let context = Context { sightings, ontology, text, words, capitalises_nouns: language == Some(Language::De) };
    let verdicts: Vec<bool> =
        (0..sightings.len()).map(|index| !sightings[index].hit.spelling.ambiguous || context.is_meant(index)).collect();
    let mut verdicts = verdicts.into_iter();
    sightings.retain(|_| verdicts.next().unwrap_or(false));
}

struct Context<'a> {
    sightings: &'a [Sighting],
    ontology: &'a Ontology,
    text: &'a str,
    words: &'a [Word],
    capitalises_nouns: bool,
}

impl Context<'_> {
    fn is_meant(&self, index: usize) -> bool {
        let sighting = &self.sightings[index];
        let first = &self.words[sighting.words.start];
        let previous = self.previous(sighting).filter(|_| first.gap <= Gap::Space);
        let next = self.words.get(sighting.words.end).filter(|next| next.gap <= Gap::Space);
        let is_season =
            SEASONS.has(first) && next.is_some_and(|next| next.case == Case::Number && next.span().len() == 4);
        let is_a_job = previous.is_some_and(|word| word.case != Case::Lower && RANKS.has(word));
        if is_season || is_a_job || self.is_part_of_another_word(index) {
            return false;
        }
        let is_vouched_for = self
            .neighbours(index, NEARBY_WORDS)
            .any(|other| !other.hit.spelling.ambiguous && self.share_a_field(sighting, other));
        // An ordinary term with a second sense has no capital to show which is meant.
        if sighting.hit.spelling.case == Case::Lower && sighting.hit.spelling.kind == Kind::Term {
            return is_vouched_for || self.words.len() == sighting.words.len();
        }
        let is_named = self.is_written_as_a_name(sighting);
        let is_short = sighting.words.len() == 1 && first.span().len() <= 2;
        if self.is_list_item(sighting) {
            let is_fellow = |other: &Sighting| {
                let is_credible = !other.hit.spelling.ambiguous || (is_named && self.is_written_as_a_name(other));
                is_credible && self.share_a_field(sighting, other)
            };
            let is_alone = self.words.len() == sighting.words.len();
            if is_alone
                || self.neighbours(index, 2).any(is_fellow)
                || (is_named
                    && (is_vouched_for
                        || (!is_short && first.gap != Gap::Stop && self.neighbours(index, 2).next().is_some())))
            {
                return true;
            }
        }
        if !is_named {
            return false;
        }
        let is_introduced =
            previous.is_some_and(|word| INTRODUCERS.has(word)) || next.is_some_and(|word| TRADE_NOUNS.has(word));
        // In "written in Go and Rust", two doubtful names vouch for each other.
        let is_named_fellow =
            |other: &Sighting| self.is_written_as_a_name(other) && self.share_a_field(sighting, other);
        let is_vouched_for = is_vouched_for || (is_introduced && self.neighbours(index, 2).any(is_named_fellow));
        let continues_a_title =
            |word: Option<&Word>| word.is_some_and(|word| word.case == Case::Title && word.gap != Gap::Stop);
        let touches_a_skill = self.neighbours(index, 0).next().is_some();
        if (continues_a_title(previous) || continues_a_title(next)) && !touches_a_skill {
            return is_introduced
                && (is_vouched_for || !is_short)
                && !next.is_some_and(|word| word.case == Case::Title && !TRADE_NOUNS.has(word));
        }
        let stands_out = previous.is_some() && !self.capitalises_nouns;
        if is_short || first.case == Case::Upper {
            return (is_vouched_for && (is_introduced || touches_a_skill || first.span().len() > 1 && stands_out))
                || (is_introduced && !is_short);
        }
        is_introduced
            || (is_vouched_for && (stands_out || touches_a_skill))
            || (stands_out && !previous.is_some_and(|word| ARTICLES.has(word)))
    }

    fn previous(&self, sighting: &Sighting) -> Option<&Word> {
        self.words[..sighting.words.start].last()
    }

    fn is_written_as_a_name(&self, sighting: &Sighting) -> bool {
        let written = self.words[sighting.words.start].case;
        written == Case::Upper
            || written == sighting.hit.spelling.case && written != Case::Lower
            || written == Case::Title && sighting.hit.spelling.case == Case::Lower
    }

    /// "Go-to-market", "C-level", "R&D" and the initial of "John R. Doe".
    fn is_part_of_another_word(&self, index: usize) -> bool {
        let sighting = &self.sightings[index];
        let (first, next) = (&self.words[sighting.words.start], self.words.get(sighting.words.end));
        let touches = |word: usize| {
            self.neighbours(index, 0).any(|other| other.words.contains(&word) && !other.hit.spelling.ambiguous)
        };
        let follows_an_elision = self.text[..first.span().start].ends_with(['\'', '’']) && first.span().len() > 1;
        let is_glued_before = first.gap == Gap::Tight && !follows_an_elision && !touches(sighting.words.start - 1);
        let is_glued_after = next.is_some_and(|next| {
            next.gap == Gap::Tight
                && !HYPHEN_SUFFIXES.has(next)
                && !touches(sighting.words.end)
                && (next.case != Case::Number || first.span().len() == 1)
        });
        let is_initial = first.span().len() == 1
            && first.gap == Gap::Space
            && self.text[first.span().end..].starts_with('.')
            && self.previous(sighting).is_some_and(|word| word.case != Case::Lower);
        is_glued_before || is_glued_after || is_initial
    }

    /// Nothing but separators, conjunctions or a version number stands beside it.
    fn is_list_item(&self, sighting: &Sighting) -> bool {
        let opens = self.words[sighting.words.start].gap > Gap::Space
            || self.previous(sighting).is_some_and(|word| CONJUNCTIONS.has(word));
        let mut after = self.words[sighting.words.end..]
            .iter()
            .take(4)
            .skip_while(|word| word.case == Case::Number && word.gap <= Gap::Space);
        opens && after.next().is_none_or(|next| next.gap > Gap::Space || CONJUNCTIONS.has(next))
    }

    /// The other sightings with at most `distance` words between them and this one.
    fn neighbours(&self, index: usize, distance: usize) -> impl Iterator<Item = &Sighting> {
        let own = &self.sightings[index].words;
        let before =
            self.sightings[..index].iter().rev().take_while(move |other| other.words.end + distance >= own.start);
        let after = self.sightings[index + 1..].iter().take_while(move |other| other.words.start <= own.end + distance);
        before.chain(after).filter(move |other| other.hit.spelling.skill != self.sightings[index].hit.spelling.skill)
    }

    fn share_a_field(&self, one: &Sighting, other: &Sighting) -> bool {
        self.ontology.share_a_field(one.hit.spelling.skill, other.hit.spelling.skill)
    }
}
