//! "No experience with Kubernetes" and "PHP is no longer required" name a skill without claiming or asking for it.

use std::ops::Range;

use super::extract::CONJUNCTIONS;
use crate::text::{Gap, Word, WordSet};

static NEGATORS: WordSet =
    WordSet::new("no not never without nor t pas sans aucun aucune jamais ni kein keine ohne sin senza nessuna");
/// The only words that may stand between a negator and the skill that it denies.
static BRIDGES: WordSet = WordSet::new(
    "experience exposure knowledge background prior previous professional commercial real any much with in of on to yet \
     used use using worked work need needed have has know familiar experienced require requiring for looking d de en \
     avec sur l connaissance connaissances besoin encore utilise erfahrung kenntnisse mit experiencia esperienza con",
);
static AUXILIARIES: WordSet = WordSet::new("is are experience knowledge skills will be n ne est sont ist sind");
static DENIALS: WordSet = WordSet::new("no not longer isn aren t pas plus non nicht mehr");
static DEMANDS: WordSet =
    WordSet::new("required needed necessary used relevant requis requise necessaire exige exigee erforderlich");
static CONCESSIONS: WordSet = WordSet::new("but though although mais aber plus bonus preferred helpful atout");

/// `negated_until` is where the last negated skill ended: a denial runs on over "or" and "nor".
pub(super) fn is_negated(text: &str, words: &[Word], skill: &Range<usize>, negated_until: Option<usize>) -> bool {
    is_denied_before(text, words, skill.start, negated_until) || is_denied_after(&words[skill.end..])
}

fn is_denied_before(text: &str, words: &[Word], start: usize, negated_until: Option<usize>) -> bool {
    const REACH: usize = 6;
    static ALTERNATIVES: WordSet = WordSet::new("or nor ou ni oder");
    if let Some(end) = negated_until {
        let runs_on = match words.get(end..=start).unwrap_or_default() {
            [skill] => skill.gap == Gap::Slash,
            [link, _] => link.gap == Gap::Space && ALTERNATIVES.has(link),
            _ => false,
        };
        if runs_on {
            return true;
        }
    }
    for at in (start.saturating_sub(REACH)..start).rev() {
        let word = &words[at];
        if words[at + 1].gap > Gap::Space {
            return false;
        }
        if NEGATORS.has(word) {
            // A lone "t" counts only in "don't", and "no-code" or "No SQL" among other databases is a name.
            let is_contraction = text[..word.span().start].ends_with(['\'', '’']);
            let is_name =
                at + 1 == start && (words[start].gap == Gap::Tight || word.gap == Gap::List && word.text(text) == "No");
            return (word.span().len() > 1 || is_contraction) && !is_name;
        }
        if !BRIDGES.has(word) {
            return false;
        }
    }
    false
}

fn is_denied_after(after: &[Word]) -> bool {
    const REACH: usize = 14;
    let sentence =
        &after[..after.iter().take(REACH).take_while(|word| !matches!(word.gap, Gap::Stop | Gap::Line)).count()];
    let auxiliaries = sentence.iter().take_while(|word| AUXILIARIES.has(word)).count();
    let denials = sentence[auxiliaries..].iter().take_while(|word| DENIALS.has(word)).count();
    match &sentence[auxiliaries + denials..] {
        [demand, rest @ ..] if denials > 0 && DEMANDS.has(demand) => {
            // "Not required, but a plus" still asks for it.
            !CONCESSIONS.has_any(rest) || rest.first().is_some_and(|word| CONJUNCTIONS.has(word))
        }
        _ => false,
    }
}
