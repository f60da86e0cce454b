//! How much an offer wants what each of its words names, from its headings and its wording.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{Gap, Word, WordSet, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    /// Perks, legal notices and how to apply.
    Aside,
    /// What the company says of itself.
    Background,
    Welcome,
    Plain,
    Essential,
}

impl Demand {
    pub fn weight(self) -> u8 {
        [0, 25, 25, 50, 80][self as usize]
    }
}

static ESSENTIAL: WordSet = WordSet::new(
    "must required essential mandatory critical expert strong solid indispensable obligatoire imperatif imperative imperativement \
     exige exigee requis requise maitrise maitrisez erforderlich zwingend imprescindible",
);
static WELCOME: WordSet = WordSet::new(
    "preferred preferably desirable desired bonus nice ideally advantage advantageous asset helpful optional beneficial \
     idealement atout apprecie appreciee apprecies appreciees souhaite souhaitee souhaitable wunschenswert vorteil valorable",
);

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

/// A heading sets the demand until the next one. The first pattern that matches decides.
static HEADINGS: LazyLock<[(Regex, Demand); 4]> = LazyLock::new(|| {
    [
        (r"benefit|perks|we offer|on offer|our offer|you (ll |will )?get|in it for you|why (join|work)|compensation|salary|how to apply|to apply|application process|hiring process|avantages|nous (vous )?(offrons|proposons)|pourquoi nous|remuneration|salaire|processus de recrutement|horaires|wir bieten|ofrecemos|offriamo", Demand::Aside),
        (r"nice to have|preferred|desir|bonus|pluses|a plus|good to have|les plus|un plus|atouts", Demand::Welcome),
        (r"require|must|qualifi|skills|you have|you bring|about you|about the (role|job|position)|profil|looking for|responsib|duties|you (ll |will )?(do|be|need)|the role|your role|description|experience|stack|technolog|tasks|mission|competences|poste|taches|recherchons|aufgaben|requisit", Demand::Plain),
        (r"^about|who we are|our (company|story|culture|values)|company (overview|type|size)|industry|a propos|qui sommes|l entreprise|notre (entreprise|societe|groupe)|uber uns", Demand::Background),
    ]
    .map(|(text, demand)| (pattern(text), demand))
});
/// A sentence with one of these is an aside wherever it stands.
static ASIDES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"equal opportunit|without regard to|reasonable accommodation|affirmative action|\bwe offer\b|\bbenefits (include|package)|competitive (salary|pay|compensation|benefits)|401 ?k|equity (package|upside)|stock options|paid (time off|vacation|holidays)|dental (and )?(vision|insurance)|send (your|me|us) |apply (now|online|today|here)|\bclick (here|the|on)|\bword (copy|format)|your (\w+ )?(resume|cv)\b|drug (screen|test)|(pass|to|of) an? (\w+ )?background check|personal information|(medical|health|life) insurance (plan|coverage|and|for)|\bfree \w+ (lessons|classes|courses)|tickets? restaurants?|titres? restaurants?|\bmutuelle|nous (vous )?offrons|situation de handicap|envoyez |postulez",
    )
});
static BACKGROUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(is|are) (a|an|the|one of the) (\w+ ){0,3}(leading|leader|largest|provider|company|firm)\b|\bfounded in|headquartered|\b(est|sommes) (un|une|le) (\w+ ){0,2}(entreprise|societe|groupe|cabinet|agence|acteur|leader|reseau)\b|agence d (interim|emploi)|cabinet de recrutement",
    )
});

/// One demand for each word.
pub fn demands(text: &str, words: &[Word]) -> Vec<Demand> {
    const LONGEST_HEADING: usize = 7;
    let mut demands = Vec::with_capacity(words.len());
    let mut section = Demand::Plain;
    let between = |before: &Word, after: &Word| &text[before.span().end..after.span().start];
    let continues = |before: &Word, after: &Word| {
        after.gap < Gap::Line
            || (after.gap != Gap::Stop && !between(before, after).contains(['\n', ';', '•', '*', '·']))
    };
    for sentence in words.chunk_by(continues) {
        let folded = |words: &[Word]| words.iter().map(|word| fold(word.text(text))).collect::<Vec<_>>().join(" ");
        let after = |word: &Word| text[word.span().end..].trim_start_matches([' ', '\u{a0}', '*', '?', '\r']);
        let colon = sentence.iter().take(LONGEST_HEADING).position(|word| after(word).starts_with(':'));
        let before = &text[..sentence[0].span().start];
        let is_line = before.trim_end_matches([' ', '#', '*']).chars().next_back().is_none_or(|last| last == '\n')
            && after(&sentence[sentence.len() - 1]).starts_with('\n');
        let heading = colon.map(|colon| &sentence[..=colon]).or((is_line && sentence.len() <= 4).then_some(sentence));
        let announced = heading.map(folded).and_then(|heading| {
            HEADINGS.iter().find(|(pattern, _)| pattern.is_match(&heading)).map(|&(_, demand)| demand)
        });
        // A bare line such as "Benefits administration" is a duty, where "Benefits" and "Our benefits" are headings.
        let is_duty = colon.is_none() && announced == Some(Demand::Aside) && DUTIES.has_any(sentence);
        let announced = announced.filter(|_| !is_duty);
        // "Salary: 40k" speaks for its own line only.
        let is_inline = colon.is_some_and(|colon| colon + 1 < sentence.len());
        let own = announced.unwrap_or(section);
        if announced == Some(Demand::Plain) || !is_inline {
            section = own;
        }
        let whole = folded(sentence);
        match own {
            _ if ASIDES.is_match(&whole) => demands.resize(demands.len() + sentence.len(), Demand::Aside),
            Demand::Plain if BACKGROUND.is_match(&whole) => {
                demands.resize(demands.len() + sentence.len(), Demand::Background)
            }
            Demand::Plain => demands.extend(by_wording(text, sentence)),
            _ => demands.resize(demands.len() + sentence.len(), own),
        }
    }
    demands
}

static DUTIES: WordSet = WordSet::new(
    "administration management manager specialist analyst analysis enrollment coordinator administrator processing programs gestion",
);

/// "Java is a must, Docker a plus": a clause without its own cue takes the sentence's, if that has just one.
fn by_wording(text: &str, sentence: &[Word]) -> Vec<Demand> {
    const LONGEST_SENTENCE: usize = 45;
    let cue = |words: &[Word]| {
        let is_a_plus = words.windows(2).any(|pair| {
            pair[1].text(text).eq_ignore_ascii_case("plus")
                && ["a", "un", "big", "huge", "vrai"].contains(&fold(pair[0].text(text)).as_str())
        });
        if is_a_plus || WELCOME.has_any(words) {
            Some(Demand::Welcome)
        } else {
            ESSENTIAL.has_any(words).then_some(Demand::Essential)
        }
    };
    let clauses: Vec<&[Word]> = sentence.chunk_by(|_, word| word.gap < Gap::List).collect();
    let cues: Vec<Option<Demand>> =
        clauses.iter().map(|clause| cue(clause).filter(|_| clause.len() <= LONGEST_SENTENCE)).collect();
    let mut stated = cues.iter().flatten();
    let shared =
        stated.next().copied().filter(|first| stated.all(|other| other == first) && sentence.len() <= LONGEST_SENTENCE);
    clauses
        .iter()
        .zip(cues)
        .flat_map(|(clause, own)| std::iter::repeat_n(own.or(shared).unwrap_or(Demand::Plain), clause.len()))
        .collect()
}
