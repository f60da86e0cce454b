//! Which way a request points. The model tells what it is about, and reads "under 5 years" as it does "over 5 years".

use super::conditions::Topic;
use super::features::NEGATIONS;
use super::intent::Intent;
use super::tokens::{Token, has};

/// They turn away the people that the clause describes, as a negation does.
const REJECTIONS: &str = "exclude excluding remove drop skip hide reject avoid ditch bin out nothing none too \
                          vire virer exclus exclure ecarte ecarter retire enleve evite elimine rien trop";
const LESS: &str = "< ≤ less fewer under below moins sous";
const MORE: &str = "> ≥ more over above higher greater longer further farther beyond plus dessus";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Floor,
    Ceiling,
}

/// The clause that the token at `at` stands in, and its place there.
pub(super) fn clause_around(tokens: &[Token], at: usize) -> (&[Token], usize) {
    let is_break = |token: &Token| token.is_pause() || token.is("but so because mais donc car");
    let start = tokens[..at].iter().rposition(is_break).map_or(0, |before| before + 1);
    let end = tokens[at..].iter().position(is_break).map_or(tokens.len(), |after| at + after.max(1));
    (&tokens[start..end], at - start)
}

/// Do the words turn their statement round? Two negations cancel out.
pub(super) fn is_negated(tokens: &[Token]) -> bool {
    // "Filter out" is one rejection.
    (negations_in(tokens) + usize::from(has(tokens, REJECTIONS))) % 2 == 1
}

/// "Ne … pas" is one, and so are "neither … nor" and "ni … ni".
fn negations_in(tokens: &[Token]) -> usize {
    let plain = tokens.iter().filter(|token| (token.is(NEGATIONS) && !token.is("ne n")) || token.is("neither")).count();
    plain.max(usize::from(has(tokens, "ni")))
}

/// Does it do away with a condition, as "freelancers are fine" and "pas forcément à Lyon" do?
pub(super) fn waives(tokens: &[Token]) -> bool {
    let is_waived = |at: usize| {
        let before = &tokens[at.saturating_sub(3)..at];
        let is_a_need = tokens[at].is(
            "need needed required necessary necessarily matter forcement besoin obligatoire obligatoirement necessaire",
        );
        is_a_need && has(before, "no not t pas")
    };
    let has = |list| has(tokens, list);
    let is_tolerated = has("fine ok okay acceptable welcome") && has(Topic::Contract.asked()) && !has("only");
    // "Doesn't need sponsorship" is a condition, not the lack of one.
    let is_about_sponsoring = has("sponsorship sponsor") && !has("can");
    ((0..tokens.len()).any(is_waived) && !is_about_sponsoring && !has("but mais"))
        || is_tolerated
        || (has("can") && has("sponsor") && !is_negated(tokens))
}

/// What the amount at `at` is, if the words around it say.
pub(super) fn bound(tokens: &[Token], at: usize) -> Option<Bound> {
    let (clause, at) = clause_around(tokens, at);
    let has = |list| has(clause, list);
    if has("within") {
        return Some(if negations_in(&clause[..at]) % 2 == 1 { Bound::Floor } else { Bound::Ceiling });
    }
    let pair_in = |tokens: &[Token], one, other| tokens.windows(2).any(|pair| pair[0].is(one) && pair[1].is(other));
    let (has_pair, ends_in) =
        (|one, other| pair_in(clause, one, other), |words| pair_in(&clause[at..], "or ou and et", words));
    if has("least min minimum mini") || has_pair("au", "moins") || ends_in("more over above up plus") {
        return Some(Bound::Floor);
    }
    if has("max maximum maxi cap capped tops jusqu")
        || has_pair("at", "most")
        || has_pair("up", "to")
        || has_pair("au", "plus")
        || ends_in("less fewer under below moins")
    {
        return Some(Bound::Ceiling);
    }
    // In "12 years under their belt", nothing is compared.
    let comparison = clause[..at].iter().rev().take(6).find(|token| token.is(LESS) || token.is(MORE))?;
    Some(if comparison.is(LESS) == is_negated(clause) { Bound::Floor } else { Bound::Ceiling })
}

/// "Not in Paris" and "outside Paris" turn away the place at `at`, and "nobody outside Paris" asks for it.
pub(super) fn rules_out_place(tokens: &[Token], at: usize) -> bool {
    const LINKS: &str = "in of from near around based living located live people candidates anyone one \
                         a de d du en sur dans pres base bases gens profils les";
    let is_too_far = |run: &[Token]| run[0].is("is est are sont c") && run[1].is("too trop") && run[2].is("far loin");
    if tokens[at..].windows(3).take(3).any(is_too_far) {
        return true;
    }
    let Some(word) = tokens[..at].iter().rposition(|token| !token.is(LINKS)) else { return false };
    let is_exception =
        tokens[word].is("but") && tokens[..word].last().is_some_and(|token| token.is("anywhere everywhere"));
    if is_exception {
        return true;
    }
    let (clause, own) = clause_around(tokens, word);
    let turns_away = tokens[word].is("outside except sauf hors dehors") || is_negated(&tokens[word..=word]);
    let others = clause[..own].iter().chain(&clause[own + 1..]).filter(|token| !token.is("ni"));
    turns_away && !is_negated(&others.cloned().collect::<Vec<_>>())
}

/// Does the request say not to do the very thing that it names, as "don't shortlist 2" does?
pub(super) fn is_countermanded(intent: Intent, tokens: &[Token]) -> bool {
    let verbs = match intent {
        Intent::Shortlist | Intent::ShortlistTop => {
            "shortlist save add put star bookmark preselectionne preselectionner selectionne ajoute retiens"
        }
        Intent::Unshortlist => "unshortlist remove take drop retire enleve",
        Intent::Hide => "hide remove drop dismiss masque masquer cache retire ecarte",
        Intent::Mark => "mark flag tag set record marque marquer mets passe",
        Intent::Erase => "erase delete remove forget purge efface effacer supprime supprimer",
        Intent::Similar if tokens.windows(2).any(|pair| pair[0].is("fewer less moins") && pair[1].is("like comme")) => {
            return true;
        }
        Intent::Similar => "like comme",
        Intent::Watch => "watch surveille",
        Intent::Unwatch => "stop cancel arrete coupe",
        Intent::Blind => "hide anonymise masque cache",
        Intent::Lift => "lift remove clear leve enleve retire",
        Intent::Export => "export exporte exporter",
        Intent::Undo => "undo annule annuler",
        Intent::Restart => "restart reset recommence",
        _ => return false,
    };
    let Some(verb) = tokens.iter().position(|token| token.is(verbs)) else { return false };
    let (clause, verb) = clause_around(tokens, verb);
    let (before, after) = clause.split_at(verb);
    let is_negated_after = after.get(1).is_some_and(|next| next.is("pas jamais"));
    let negations = negations_in(before) + usize::from(is_negated_after);
    let is_beside = before.iter().rev().take(3).any(|token| token.is("not t dont never no pas")) || is_negated_after;
    is_beside && negations % 2 == 1 && !has(before, "why pourquoi forget oublie just juste")
}
