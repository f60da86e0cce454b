//! Finds the name that a mistyped one was meant to be.

use rustc_hash::FxHashMap;

use crate::text::fold;

/// From each of these lengths on, one more slip is forgiven.
const FORGIVING_LENGTHS: [usize; 2] = [5, 12];
pub const MOST_SLIPS: usize = FORGIVING_LENGTHS.len();

/// Names by their first letter and length: a typo rarely changes the first, and barely the second.
pub struct Speller<T> {
    names: FxHashMap<(char, usize), Vec<Known<T>>>,
}

/// A name, how often it has each letter, and its meaning.
type Known<T> = (String, [u8; 32], T);

impl<T: Copy + PartialEq> Speller<T> {
    pub fn new<'a>(names: impl Iterator<Item = (&'a str, T)>) -> Self {
        let mut by_shape: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (name, meaning) in names {
            let name = squeeze(name);
            if let Some(first) = name.chars().next() {
                by_shape.entry((first, name.len())).or_default().push((name.clone(), letter_counts(&name), meaning));
            }
        }
        Self { names: by_shape }
    }

    /// The one meaning that `typed` is surely a slip for. Short names get no benefit of the doubt: Qwik is not Qlik.
    pub fn correct(&self, typed: &str) -> Option<T> {
        let typed = squeeze(typed);
        let allowed = FORGIVING_LENGTHS.iter().filter(|&&length| typed.len() >= length).count();
        // One letter for another turns a short product name into a different one more often than it is a slip.
        let is_slip =
            |name: &str| typed.len() >= 7 || name.len() != typed.len() || letter_counts(name) == letter_counts(&typed);
        let digits = |text: &str| text.chars().filter(|c| !c.is_alphabetic()).collect::<String>();
        let mut found = self.within(&typed, allowed);
        found.retain(|&(_, name, _)| is_slip(name) && digits(name) == digits(&typed));
        let &(least, _, meaning) = found.first()?;
        found.iter().all(|&(distance, _, other)| distance > least || other == meaning).then_some(meaning)
    }

    /// The meanings of the names that look most like `typed`, to suggest rather than to assume.
    pub fn resembling(&self, typed: &str) -> Vec<T> {
        let typed = squeeze(typed);
        self.within(&typed, (typed.len() / 3).clamp(1, 3)).into_iter().map(|(_, _, meaning)| meaning).collect()
    }

    /// The meanings of all names that are one letter from `typed`.
    pub fn one_slip_from(&self, typed: &str) -> Vec<T> {
        self.within(&squeeze(typed), 1).into_iter().map(|(_, _, meaning)| meaning).collect()
    }

    fn within(&self, typed: &str, allowed: usize) -> Vec<(usize, &str, T)> {
        let (Some(first), letters) = (typed.chars().next(), letter_counts(typed)) else { return Vec::new() };
        let lengths = typed.len().saturating_sub(allowed)..=typed.len() + allowed;
        // One slip changes the counts by two at most, which is far quicker to rule out than to measure.
        let difference =
            |other: &[u8; 32]| letters.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
        let alike = lengths
            .filter_map(|length| self.names.get(&(first, length)))
            .flatten()
            .filter(|(_, other, _)| difference(other) as usize <= 2 * allowed);
        let mut found: Vec<_> = alike
            .map(|(name, _, meaning)| (strsim::osa_distance(typed, name), name.as_str(), *meaning))
            .filter(|&(distance, ..)| distance <= allowed)
            .collect();
        found.sort_by_key(|&(distance, ..)| distance);
        found
    }
}

/// The first letter and the length that a [`Speller`] files the name under.
pub fn shape(name: &str) -> Option<(char, usize)> {
    let name = squeeze(name);
    Some((name.chars().next()?, name.len()))
}

/// The first letter of its [`shape`], without reading the rest.
pub fn initial(name: &str) -> Option<char> {
    name.split_inclusive(|_| true).find_map(|letter| squeeze(letter).chars().next())
}

fn squeeze(name: &str) -> String {
    let mut squeezed = fold(&name[..name.floor_char_boundary(200)]);
    squeezed.retain(|c| c.is_alphanumeric() || c == '+' || c == '#');
    squeezed
}

fn letter_counts(name: &str) -> [u8; 32] {
    let mut counts = [0_u8; 32];
    name.chars().map(|letter| letter as usize % 32).for_each(|at| counts[at] = counts[at].saturating_add(1));
    counts
}
