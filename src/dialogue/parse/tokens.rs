//! A message as words, signs, numbers, skills and names.

use std::ops::Range;

use super::lexis::Lexis;
use super::numbers::{self, Number};
use crate::ontology::{Kind, SkillId};
use crate::pool::PersonKey;
use crate::ranking::Target;
use crate::skills::{Speller, Vocabulary};
use crate::text::{Case, Gap, Word, fold, words};

/// A shorter unknown word is more often a name or a rare word than a mistyped product.
const SHORTEST_RESPELLED: usize = 8;

const ABOUT_A_PERSON: &str = "shortlist mark why hide erase except preselectionne marque pourquoi masque efface sauf";

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub span: Range<usize>,
    /// Folded, and respelled if it was a slip.
    pub text: String,
    pub class: Class,
    /// A skill that these words could name if the request needs one: "go" in "add go".
    pub possible_skill: Option<Target>,
    pub is_capitalised: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Class {
    /// One of the words that requests are made of.
    Word,
    Unknown,
    Sign,
    Number(Number),
    Skill(Target),
    Person(PersonKey),
}

/// What the thread so far lets a message refer to.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub vocabulary: &'a Vocabulary,
    pub in_force: Vec<Target>,
    pub names: &'a [(PersonKey, String)],
}

impl Token {
    pub fn is(&self, list: &str) -> bool {
        matches!(self.class, Class::Word | Class::Unknown | Class::Sign | Class::Number(_))
            && list.split(' ').any(|word| word == self.text)
    }

    pub fn number(&self) -> Option<Number> {
        if let Class::Number(number) = self.class { Some(number) } else { None }
    }

    pub fn skill(&self) -> Option<&Target> {
        if let Class::Skill(target) = &self.class { Some(target) } else { None }
    }

    /// Does it end a clause?
    pub fn is_pause(&self) -> bool {
        self.class == Class::Sign && self.is(", . ; ! ? \n ( ) — |")
    }
}

/// Is any token one of the words in `list`?
pub(super) fn has(tokens: &[Token], list: &str) -> bool {
    tokens.iter().any(|token| token.is(list))
}

pub(super) fn tokens(text: &str, scope: &Scope<'_>, lexis: &Lexis) -> Vec<Token> {
    let written = words(text);
    let in_force: Vec<_> = scope
        .in_force
        .iter()
        .flat_map(|target| {
            names_of(target, scope.vocabulary).into_iter().map(move |name| (name.clone(), words(&name), target))
        })
        .collect();
    let reader = Reader { text, scope, lexis, in_force: &in_force };
    let mut tokens = Vec::new();
    let (mut at, mut done) = (0, 0);
    while at < written.len() {
        let start = written[at].span().start;
        let first = tokens.len();
        let is_dotted = written[at].dotted && text[..start].ends_with(" .");
        at += reader.read(&written[at..], &mut tokens);
        // The dot of ".net" ends no sentence.
        let end = tokens.get(first).map_or(start, |token: &Token| token.span.start).min(start - usize::from(is_dotted));
        let signs = signs(text, done..end.max(done), done > 0);
        done = tokens.last().map_or(start, |token| token.span.end);
        tokens.splice(first..first, signs);
    }
    tokens.extend(signs(text, done..text.len(), false));
    tokens
}

fn is_title_case(text: &str) -> bool {
    words(text).first().is_some_and(|word| word.case == Case::Title)
}

fn names_of(target: &Target, vocabulary: &Vocabulary) -> Vec<String> {
    match (target, target.skill(vocabulary)) {
        (Target::Phrase(text) | Target::Role(text), _) => vec![text.clone()],
        (_, Some(skill)) => vocabulary.ontology[skill].names.iter().map(|name| name.text.clone()).collect(),
        _ => vec![target.label(vocabulary, crate::text::Language::En)],
    }
}

fn signs(text: &str, span: Range<usize>, is_between_words: bool) -> Vec<Token> {
    let between = &text[span.clone()];
    let mut signs: Vec<Token> = Vec::new();
    for (offset, c) in between.char_indices() {
        let sign = match c {
            _ if is_between_words && matches!(between, "-" | "'" | "’" | "." | "_") => continue,
            '-' | '–' if between[..offset].ends_with(' ') && between[offset + c.len_utf8()..].starts_with(' ') => '—',
            '–' | '−' | '➖' => '-',
            '➕' => '+',
            '…' => '.',
            '‼' | '❗' => '!',
            '⬆' | '🔼' | '📈' => '↑',
            '⬇' | '🔽' | '📉' => '↓',
            '➡' | '⇒' => '→',
            '\n' => '\n',
            // Quotes, emphasis, variation selectors and skin tones carry no meaning.
            '"'
            | '\''
            | '“'
            | '”'
            | '‘'
            | '’'
            | '«'
            | '»'
            | '*'
            | '_'
            | '`'
            | '\u{fe0f}'
            | '\u{200d}'
            | '\u{1f3fb}'..='\u{1f3ff}' => continue,
            _ if c.is_whitespace() => continue,
            _ => c,
        };
        if signs.last().is_none_or(|last| !last.text.starts_with(sign)) {
            let start = span.start + offset;
            signs.push(Token {
                span: start..start + c.len_utf8(),
                text: sign.into(),
                class: Class::Sign,
                possible_skill: None,
                is_capitalised: false,
            });
        }
    }
    signs
}

struct Reader<'a> {
    text: &'a str,
    scope: &'a Scope<'a>,
    lexis: &'a Lexis,
    /// Each name of each criterion, also as words.
    in_force: &'a [(String, Vec<Word>, &'a Target)],
}

impl Reader<'_> {
    /// Reads one token, or a number and its unit, and returns how many words it took.
    fn read(&self, written: &[Word], tokens: &mut Vec<Token>) -> usize {
        let first = &written[0];
        let (named, person) = (self.skill(written), self.person(written, tokens));
        // Ada and Ruby are people where their surname follows, or where the request is about a person.
        let is_about_a_person = match &tokens[..] {
            [.., note, on] if on.is("on sur") => note.is("note notes"),
            before => before.last().is_some_and(|verb| verb.is(ABOUT_A_PERSON)),
        };
        let is_the_person = |&(_, length, _): &(Target, usize, bool)| {
            person.is_some_and(|(_, own)| own > length || (own == length && is_about_a_person))
        };
        let named = named.filter(|named| !is_the_person(named));
        let mut push = |span: Range<usize>, text: String, class, possible_skill| {
            tokens.push(Token {
                span,
                text,
                class,
                possible_skill,
                is_capitalised: !matches!(first.case, Case::Lower | Case::Number),
            })
        };
        let folded = fold(first.text(self.text));
        if let Some((target, length, true)) = named {
            let span = first.through(&written[length - 1]);
            // The dot of ".NET" is no full stop.
            let has_dot = first.dotted && !self.text[..span.start - 1].ends_with(char::is_alphanumeric);
            push(span.start - usize::from(has_dot)..span.end, folded, Class::Skill(target), None);
            return length;
        }
        if let Some((number, span, unit)) = numbers::read(self.text, written) {
            let end = unit.as_ref().unwrap_or(&span).end;
            push(span, folded, Class::Number(number), None);
            if let Some(unit) = unit {
                push(unit.clone(), fold(&self.text[unit]), Class::Word, None);
            }
            return written.iter().take_while(|word| word.span().start < end).count();
        }
        if let Some((key, length)) = person {
            push(first.through(&written[length - 1]), folded, Class::Person(key), None);
            return length;
        }
        // The "de" of "de-emphasise" is no French preposition, and turns its verb round.
        if let [_, verb, ..] = written
            && ["de", "un", "down"].contains(&folded.as_str())
            && first.gap != Gap::Tight
            && &self.text[first.span().end..verb.span().start] == "-"
        {
            push(first.through(verb), [folded, fold(verb.text(self.text))].concat(), Class::Word, None);
            return 2;
        }
        let folded = if folded == "&" { "and".into() } else { folded };
        if self.lexis.is_request_word(&folded) || named.is_some() {
            push(first.span(), folded, Class::Word, named.map(|(target, ..)| target));
        } else if let Some(target) = self.slip_for_criterion(&folded) {
            push(first.span(), folded, Class::Skill(target), None);
        } else if let Some(word) = self.lexis.respell(&folded) {
            push(first.span(), word.to_owned(), Class::Word, None);
        } else if let Some((skill, _)) = (folded.len() >= SHORTEST_RESPELLED)
            .then(|| self.scope.vocabulary.spelled(&folded))
            .flatten()
            .filter(|&(skill, _)| self.scope.vocabulary.ontology[skill].kind == Kind::Product)
        {
            push(first.span(), folded, Class::Skill(Target::of(skill, &self.scope.vocabulary.ontology)), None);
        } else {
            push(first.span(), folded, Class::Unknown, None);
        }
        1
    }

    /// The longest skill at the start of the words, how many it covers, and whether it is surely meant as one.
    fn skill(&self, written: &[Word]) -> Option<(Target, usize, bool)> {
        let vocabulary = self.scope.vocabulary;
        // "Type script" and "postgre sql".
        let joined = written
            .get(1)
            .map_or(Vec::new(), |next| words(&[written[0].text(self.text), next.text(self.text)].concat()));
        let own = self.in_force.iter().filter_map(|(_, name, target)| {
            let is_typed =
                written.len() >= name.len() && name.iter().zip(written).all(|(a, b)| a.singular == b.singular);
            let is_split = matches!((&joined[..], &name[..]), ([joined], [name]) if joined.form == name.form);
            ((is_typed && !name.is_empty()) || is_split)
                .then(|| ((*target).clone(), if is_split { 2 } else { name.len() }))
        });
        let own = own.max_by_key(|(_, length)| *length);
        let hit = vocabulary
            .lexicon
            .longest(written, |hit| hit.spelling.kind != Kind::Heading)
            .or_else(|| vocabulary.lexicon.without_version(self.text, &written[0], |_| true));
        let listed = |skill: SkillId, length: usize| match Target::of(skill, &vocabulary.ontology) {
            Target::Role(_) => Target::Role(self.text[written[0].through(&written[length - 1])].to_owned()),
            target => target,
        };
        let (target, length, is_in_force) = match (own, hit) {
            (Some((target, length)), hit) if hit.is_none_or(|hit| hit.length <= length) => (target, length, true),
            (_, hit) => hit.map(|hit| (listed(hit.spelling.skill, hit.length), hit.length, false))?,
        };
        let is_plain = |word: &Word| self.lexis.is_seldom_a_skill(&fold(word.text(self.text)));
        let stands_out = written[0].gap != Gap::Stop
            && matches!(written[0].case, Case::Title | Case::Mixed | Case::Upper)
            && self.text.contains(char::is_lowercase);
        let is_contraction = written[0].span().len() == 1
            && (self.text[written[0].span().end..].starts_with(['\'', '’'])
                || self.text[..written[0].span().start].ends_with(['\'', '’']));
        let is_label = is_in_force
            && target
                .label(vocabulary, crate::text::Language::En)
                .eq_ignore_ascii_case(&self.text[written[0].through(&written[length - 1])]);
        let is_product = hit.is_some_and(|hit| hit.spelling.kind == Kind::Product);
        // "Spring boot" is a product, and "the final cut" is not.
        let word_before = self.text[..written[0].span().start].split_whitespace().next_back();
        let follows_an_article = word_before.is_some_and(|word| ["the", "a", "our", "my"].contains(&&*fold(word)));
        let is_sure = !written[..length].iter().all(is_plain)
            || (written[0].dotted && self.text[..written[0].span().start].ends_with(" ."))
            || (is_in_force && length > 1)
            || (is_label && !self.lexis.is_common(&fold(written[0].text(self.text))))
            || ((stands_out || (length > 1 && !follows_an_article)) && is_product);
        (!is_contraction).then_some((target, length, is_sure))
    }

    fn slip_for_criterion(&self, typed: &str) -> Option<Target> {
        let names = self.in_force.iter().enumerate().map(|(position, (name, ..))| (name.as_str(), position));
        let position = (typed.len() >= 4).then(|| Speller::new(names).one_slip_from(typed).first().copied())??;
        Some(self.in_force[position].2.clone())
    }

    /// A run of words from the name of exactly one of the people in view.
    fn person(&self, written: &[Word], before: &[Token]) -> Option<(PersonKey, usize)> {
        let length_in = |name: &str| {
            let name = words(name);
            written
                .iter()
                .take_while(|word| word.span().len() > 1 && name.iter().any(|part| part.form == word.form))
                .count()
        };
        let mut matches: Vec<(usize, PersonKey)> = self
            .scope
            .names
            .iter()
            .map(|(key, name)| (length_in(name), *key))
            .filter(|&(length, _)| length > 0)
            .collect();
        matches.sort_unstable();
        let (length, key) = matches.pop()?;
        let is_a_word = length == 1
            && self.lexis.is_seldom_a_skill(&fold(written[0].text(self.text)))
            && (written[0].case == Case::Lower || written[0].gap == Gap::Stop);
        // "Ada Byron" is not the Ada Lovelace on the list.
        let is_another = written.get(length).is_some_and(|next| {
            next.gap == Gap::Space
                && next.case == Case::Title
                && !self.lexis.is_request_word(&fold(next.text(self.text)))
        });
        // Nor is "Sophie Martin" the Léo Martin.
        let is_a_given_name = |token: &Token, opens_a_sentence: bool| match token.class {
            Class::Unknown => true,
            Class::Word | Class::Skill(_) => !opens_a_sentence && is_title_case(&self.text[token.span.clone()]),
            _ => false,
        };
        let follows_another = length == 1
            && written[0].gap <= Gap::Space
            && before
                .split_last()
                .is_some_and(|(last, earlier)| is_a_given_name(last, earlier.last().is_none_or(Token::is_pause)));
        (matches.last().is_none_or(|&(other, _)| other < length) && !is_a_word && !is_another && !follows_another)
            .then_some((key, length))
    }
}
