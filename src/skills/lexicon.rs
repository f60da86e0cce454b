//! Every name in the ontology, as a trie over words. It says which names start at a word, not whether they are meant.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::ontology::{Kind, Name, Ontology, SkillId};
use crate::text::{Case, Gap, Language, Word, WordSet, hash_path, is_function_word, words};

const NONE: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub struct Lexicon {
    /// Keyed by the hash of the stems so far.
    nodes: FxHashMap<u64, Node>,
    spellings: Vec<Spelling>,
    stems: FxHashSet<u64>,
    /// For each noun that a role's name is built on, how many names are.
    role_nouns: FxHashMap<u64, u16>,
}

#[derive(Serialize, Deserialize)]
struct Node {
    first: u32,
    continues: bool,
}

/// One way to write one skill.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spelling {
    pub skill: SkillId,
    pub kind: Kind,
    pub is_role: bool,
    pub language: Language,
    pub ambiguous: bool,
    /// The case of its first word.
    pub case: Case,
    dotted: bool,
    origin: Origin,
    forms: u64,
    singulars: u64,
    /// "Windows" is not found by "window".
    ends_in_plural: bool,
    next: u32,
}

/// When two skills share a spelling, the earlier origin wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Origin {
    Label,
    Alias,
    Derived,
}

/// A name found at the start of some words.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub spelling: Spelling,
    /// How many words it covers.
    pub length: usize,
    /// It was written exactly so, without another ending.
    pub is_exact: bool,
}

impl Lexicon {
    pub fn new(ontology: &Ontology) -> Self {
        let names = ontology.skills().map(|skill| ontology[skill].names.len()).sum::<usize>();
        let mut lexicon = Self {
            nodes: FxHashMap::default(),
            spellings: Vec::with_capacity(names * 3 / 2),
            stems: FxHashSet::default(),
            role_nouns: FxHashMap::default(),
        };
        lexicon.nodes.reserve(names * 2);
        for skill in ontology.skills() {
            let entry = &ontology[skill];
            for (position, name) in entry.names.iter().enumerate() {
                let origin = if position == 0 { Origin::Label } else { Origin::Alias };
                let written = words(&name.text);
                lexicon.insert(ontology, skill, name, &written, origin);
                if let Some(noun) =
                    noun_of(name, &written).filter(|_| ontology.is_role(skill) && entry.kind != Kind::Heading)
                {
                    let count = lexicon.role_nouns.entry(noun.form).or_default();
                    *count = count.saturating_add(1);
                }
                for variant in variants(&name.text, &written, entry.kind) {
                    lexicon.insert(ontology, skill, name, &words(&variant), Origin::Derived);
                }
            }
        }
        lexicon
    }

    fn insert(&mut self, ontology: &Ontology, skill: SkillId, name: &Name, written: &[Word], origin: Origin) {
        let Some((last, leading)) = written.split_last() else { return };
        let empty = || Node { first: NONE, continues: false };
        self.stems.extend(written.iter().map(|word| word.stem));
        let mut path = 0;
        for word in leading {
            path = hash_path(path, word.stem);
            self.nodes.entry(path).or_insert_with(empty).continues = true;
        }
        let node = self.nodes.entry(hash_path(path, last.stem)).or_insert_with(empty);
        self.spellings.push(Spelling {
            skill,
            kind: ontology[skill].kind,
            is_role: ontology.is_role(skill),
            language: name.language,
            ambiguous: name.ambiguous,
            case: written[0].case,
            dotted: written[0].dotted,
            origin,
            forms: written.iter().fold(0, |path, word| hash_path(path, word.form)),
            singulars: written.iter().fold(0, |path, word| hash_path(path, word.singular)),
            ends_in_plural: last.form != last.singular,
            next: node.first,
        });
        node.first = self.spellings.len() as u32 - 1;
    }

    /// Is the word part of any name?
    pub fn knows(&self, word: &Word) -> bool {
        self.stems.contains(&word.stem)
    }

    /// Is it a noun that several roles are built on, such as "operative" or "chargée"?
    pub fn heads_roles(&self, word: &Word) -> bool {
        static RANKS: WordSet = WordSet::new(
            "intern trainee apprentice volunteer founder owner president head lead stagiaire alternant alternante apprenti apprentie",
        );
        self.role_nouns.get(&word.form).is_some_and(|&names| names >= 2) || RANKS.has(word)
    }

    /// The longest name at the start of `words` that `accept` allows, within one run of text.
    pub fn longest(&self, words: &[Word], accept: impl Fn(&Hit) -> bool) -> Option<Hit> {
        self.walk(words, joins_a_name, accept)
    }

    /// The name that is all of `words`, whatever separates them.
    pub fn whole(&self, words: &[Word]) -> Option<Hit> {
        self.walk(words, |_| true, |hit| hit.length == words.len())
    }

    /// "HTML5", "Python3" and "Java8+" name their product.
    pub fn without_version(&self, text: &str, word: &Word, accept: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let mut bare = words(unversioned(word.text(text)).filter(|_| word.case != Case::Number)?);
        bare.first_mut()?.dotted = word.dotted;
        self.longest(&bare, |hit| hit.spelling.kind == Kind::Product && accept(hit))
    }

    fn walk(&self, words: &[Word], joins: impl Fn(&Word) -> bool, accept: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let (mut stems, mut forms, mut singulars) = (0, 0, 0);
        let mut longest = None;
        for (word, length) in words.iter().zip(1..) {
            if length > 1 && !joins(word) {
                break;
            }
            stems = hash_path(stems, word.stem);
            let Some(node) = self.nodes.get(&stems) else { break };
            (forms, singulars) = (hash_path(forms, word.form), hash_path(singulars, word.singular));
            let fits = |spelling: &&Spelling| {
                // One word keeps its ending, since "accounts" is not "accounting". Several may be inflected.
                let is_inflected_term =
                    spelling.kind != Kind::Product && (length > 1 || spelling.singulars == singulars);
                let is_plural = spelling.singulars == singulars && !spelling.ends_in_plural;
                // An acronym keeps its capitals in the plural: "APIs" and "apis" are one, but "Leeds" is not LEED.
                let is_a_name =
                    spelling.case == Case::Upper && spelling.kind == Kind::Product && word.case == Case::Title;
                let is_plural = is_plural && !(is_a_name && length == 1);
                (words[0].dotted || !spelling.dotted) && (spelling.forms == forms || is_plural || is_inflected_term)
            };
            let chain = std::iter::successors(self.spellings.get(node.first as usize), |spelling| {
                self.spellings.get(spelling.next as usize)
            });
            let hits = chain.filter(fits).map(|&spelling| Hit { spelling, length, is_exact: spelling.forms == forms });
            let preference = |hit: &Hit| {
                let spelling = &hit.spelling;
                (
                    !hit.is_exact,
                    spelling.singulars != singulars,
                    spelling.origin,
                    spelling.is_role,
                    spelling.language,
                    spelling.skill,
                )
            };
            longest = hits.filter(&accept).min_by_key(preference).or(longest);
            if !node.continues {
                break;
            }
        }
        longest
    }
}

/// "HTML" for "HTML5", and `None` for a word that has no version.
pub fn unversioned(written: &str) -> Option<&str> {
    const SHORTEST_NAME: usize = 3;
    let name = written.trim_end_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '#');
    (SHORTEST_NAME..written.len()).contains(&name.len()).then_some(name)
}

/// The last word in English, and the first in French. "Head of sales" has neither there.
fn noun_of<'a>(name: &Name, written: &'a [Word]) -> Option<&'a Word> {
    match name.language {
        Language::En => written.last().filter(|_| written.len() > 1 && !written.iter().any(is_function_word)),
        Language::Fr => written.first().filter(|word| word.case == Case::Lower),
        _ => None,
    }
}

/// A line break inside a name is a wrapped line only if the next word has no capital.
fn joins_a_name(word: &Word) -> bool {
    word.gap <= Gap::Slash || (word.gap == Gap::Line && word.case == Case::Lower)
}

/// "Node.js" is also written "nodejs", and "Python (computer programming)" without its qualifier.
pub fn variants(name: &str, written: &[Word], kind: Kind) -> Vec<String> {
    const SHORTEST_JOINED: usize = 5;
    if let Some((bare, _)) = name.split_once(" (").filter(|_| name.ends_with(')')) {
        return vec![bare.to_owned()];
    }
    let mut variants = Vec::new();
    if written.len() < 2 || name.contains(['&', '\'', '’']) {
        return variants;
    }
    if written.iter().any(|word| word.gap == Gap::Tight) {
        variants.push(name.replace(['-', '.', '_'], ""));
    }
    if kind == Kind::Product && written.len() <= 3 && name.contains([' ', '/']) {
        variants.push(name.replace([' ', '/', '-', '.'], ""));
    }
    variants.retain(|variant| {
        variant.len() >= SHORTEST_JOINED || name.starts_with(char::is_uppercase) && variant.len() == SHORTEST_JOINED - 1
    });
    variants
}
