//! Everything that an offer might be asking for: its role, its skills and its phrases.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::demands::{Demand, demands};
use crate::documents::Offer;
use crate::ontology::Kind;
use crate::pool::Term;
use crate::pool::phrases::{Phrase, phrases};
use crate::skills::Vocabulary;
use crate::text::{Case, Gap, Word, WordSet, has_filler, one_line, words};

const LONGEST_TITLE: usize = 80;

pub struct Wish {
    pub term: Term,
    /// A phrase as it would be shown.
    pub text: String,
    pub count: u16,
    pub demand: Demand,
    /// Could a recruiter have picked these words as a criterion?
    pub reads_well: bool,
    /// Is each word in some name of the ontology?
    pub is_of_a_trade: bool,
    pub is_a_pair: bool,
    pub has_filler: bool,
}

impl Wish {
    pub fn phrase(&self) -> Option<Phrase> {
        if let Term::Phrase(phrase) = self.term { Some(phrase) } else { None }
    }
}

/// A pair that starts with one of these is a piece of a sentence.
static VERBS: WordSet = WordSet::new(
    "assist assisting build configure configuring create creating cutting deliver delivering develop developing drive driving get help helping helps implement \
     implementing improve improving leading maintain maintaining manage managing meet perform performing prepare preparing \
     supporting take taking",
);

/// In the order of their first mention. What stands only among perks and notices is left out.
pub fn wishes(offer: &Offer, is_an_advert: bool, vocabulary: &Vocabulary) -> Vec<Wish> {
    let title = offer.title.as_deref().unwrap_or_default();
    let text = offer.whole_text();
    let written = words(&text);
    let demands = demands(&text, &written);
    let (mut wishes, mut places) = (Vec::<Wish>::new(), FxHashMap::default());
    let mut add = |term, span: Range<usize>, own: Range<usize>, reads_well: bool| {
        let demand = demands[own.start];
        if demand == Demand::Aside {
            return;
        }
        let place = *places.entry(term).or_insert(wishes.len());
        if place == wishes.len() {
            let is_of_a_trade = written[own.clone()].iter().all(|word| vocabulary.lexicon.knows(word));
            let has_filler = has_filler(&written[own.clone()]);
            let text = shown(&text, span.clone(), &written[own]);
            let is_a_pair = text.contains(' ');
            wishes.push(Wish { term, text, count: 0, demand, reads_well: false, is_of_a_trade, is_a_pair, has_filler });
        }
        let wish = &mut wishes[place];
        wish.count = wish.count.saturating_add(if span.start < title.len() { 2 } else { 1 });
        (wish.demand, wish.reads_well) = (wish.demand.max(demand), wish.reads_well || reads_well);
    };
    let mut in_skill = vec![false; written.len()];
    let roles = if is_an_advert { vocabulary.roles_in(&text, &written) } else { Vec::new() };
    for mention in vocabulary.skills_in(&text, &written) {
        in_skill[mention.words.clone()].fill(true);
        // An advert's "full-stack developer" is its role, and not full-stack development over again.
        let role = roles.get(roles.partition_point(|role| role.words.end < mention.words.end));
        let is_in_a_role = role.is_some_and(|role| role.words.start <= mention.words.start);
        if !is_in_a_role || vocabulary.ontology[mention.skill].kind == Kind::Product {
            add(Term::Skill(mention.skill), mention.span, mention.words, true);
        }
    }
    for (phrase, span) in phrases(&written) {
        let own = written.partition_point(|word| word.span().start < span.start)
            ..written.partition_point(|word| word.span().start < span.end);
        // "End developer" is a piece of "front-end developer".
        let is_torn = [own.start, own.end].iter().any(|&at| written.get(at).is_some_and(|word| word.gap == Gap::Tight));
        let is_a_piece = is_torn && own.len() > 1 || in_skill[own.clone()].contains(&true);
        // In an advert, "engineer" and "project manager" are the job itself or its colleagues.
        let is_a_job = is_an_advert && vocabulary.lexicon.heads_roles(&written[own.end - 1]);
        let is_an_order = is_an_advert && VERBS.has(&written[own.start]);
        let reads_well = !(is_a_piece || is_a_job || is_an_order)
            && reads_well(&text, &written[own.clone()])
            && vocabulary.named(&text[span.clone()]).is_none();
        add(Term::Phrase(phrase), span, own, reads_well);
    }
    wishes
}

/// Does it speak to applicants, rather than only list the duties?
pub fn is_an_advert(offer: &Offer) -> bool {
    static CUES: WordSet = WordSet::new(
        "we our you your apply applicants candidate preferred qualifications requirements must salary benefits seeking \
         looking join nous notre vous votre profil poste candidat salaire",
    );
    CUES.count_in(&words(&offer.text)) >= 3
}

fn reads_well(text: &str, words: &[Word]) -> bool {
    let is_verb_or_adverb = |word: &Word| {
        let word = word.text(text).to_lowercase();
        word.len() > 4 && ["ed", "ly", "ez"].iter().any(|ending| word.ends_with(ending))
    };
    let has_a_verb = words.iter().any(is_verb_or_adverb) || (words.len() > 1 && VERBS.has(&words[0]));
    words.iter().map(|word| word.span().len()).sum::<usize>() >= 3 && !has_filler(words) && !has_a_verb
}

/// In lower case, short acronyms apart.
fn shown(text: &str, span: Range<usize>, words: &[Word]) -> String {
    let has_acronym = words.iter().any(|word| word.case == Case::Upper && word.span().len() <= 4);
    let written = one_line(&text[span], LONGEST_TITLE);
    if has_acronym { written } else { written.to_lowercase() }
}

/// The offer's title, or a first line that reads as one, or the first role that its opening names.
pub fn role_of(offer: &Offer, vocabulary: &Vocabulary) -> Option<String> {
    const OPENING_BYTES: usize = 300;
    const LONGEST_TITLE_WORDS: usize = 6;
    static PRONOUNS: WordSet = WordSet::new("we our you nous notre vous");
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)\([^)]*\)|\bhf\b|\b[hfmwd] ?/ ?[hfmwd]( ?/ ?[dx])?\b|^\W*(job title|title|role|position|poste) ?:|[#*]|<[^>]*>|\b\d{3,}\b|\b(cdi|cdd)\b.*$|\sà\s.*$|\s(?-i:(in|at) [A-Z]{2}|in [A-Z]\w+( [A-Z]\w+)?, ?[A-Z]{2})\b.*$|^(urgent|immediate|hiring|wanted)( \w+)?( for|:)",
        )
        .expect("the pattern is valid")
    });
    let cleaned = |title: &str| {
        let title = NOISE.replace_all(title, "");
        // "Acme | Data engineer - Lyon": the part that names a role is the title.
        let parts = || title.split(['|', '–', '—']).flat_map(|part| part.split(" - "));
        let part = parts().find(|part| vocabulary.names_a_role(part)).unwrap_or(&title);
        one_line(part.trim_matches([' ', '-', ',', ':', '.']), LONGEST_TITLE)
    };
    let opening = &offer.text[..offer.text.floor_char_boundary(OPENING_BYTES)];
    let first_line = || {
        let line = cleaned(opening.trim_start().lines().next()?);
        let written = words(&line);
        // "Nous recherchons un développeur" is a sentence.
        (written.len() <= LONGEST_TITLE_WORDS && !PRONOUNS.has_any(&written) && vocabulary.names_a_role(&line))
            .then_some(line)
    };
    let first_named = || {
        let mention = vocabulary.roles_in(opening, &words(opening)).into_iter().next()?;
        Some(one_line(&opening[mention.span], LONGEST_TITLE))
    };
    let title = offer.title.as_deref().map(cleaned).filter(|title| phrases(&words(title)).next().is_some());
    title.or_else(first_line).or_else(first_named)
}
