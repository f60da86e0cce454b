//! Protected traits, which must never reach a score.

use super::{Gap, Word, WordSet};

static TRAITS: WordSet = WordSet::new(
    "he she him her his hers mr mrs ms miss mme mlle monsieur madame male female man men woman women gender sex homme \
     femme hommes femmes sexe transgender nonbinary gay lesbian bisexual lgbt lgbtq queer born birth birthday dob age aged \
     young younger older naissance jeune jeunes married divorced widowed husband wife mother father pregnant pregnancy \
     maternity paternity marie mariee celibataire enceinte maternite nationality nationalite ethnicity ethnic race racial \
     caucasian hispanic latino latina asian african arab black white religion religious christian catholic protestant muslim \
     islamic jewish hindu sikh buddhist atheist church mosque synagogue chretien catholique musulman musulmane juif juive \
     disabled disability handicap handicape handicapee rqth sorority fraternity",
);

/// Labels such as "Nationality:", whose value is a trait as well.
static LABELS: WordSet = WordSet::new(
    "nationality nationalite nationalitat staatsangehorigkeit nacionalidad nazionalita citizenship ethnicity origin origine \
     gender sex sexe religion birth birthday born dob naissance age marital familiale pronouns",
);

/// Does the word name sex, age, origin, religion, family or disability?
pub fn is_protected(word: &Word) -> bool {
    TRAITS.has(word)
}

/// Does the word at `at` state a trait, as "French" does in "Nationality: French" and in "French citizen"?
pub fn states_a_trait(words: &[Word], at: usize) -> bool {
    static FOLLOWERS: WordSet =
        WordSet::new("citizen citizens citizenship national nationals nationality origin descent passport passports");
    let follows_a_label = (at.saturating_sub(3)..at).any(|label| {
        LABELS.has(&words[label])
            && words[label + 1..=at].iter().skip(1).all(|word| word.gap <= Gap::Slash)
            && words[label + 1].gap != Gap::Stop
    });
    follows_a_label || words.get(at + 1).is_some_and(|next| next.gap <= Gap::Space && FOLLOWERS.has(next))
}

/// Does a table's column, by its name, hold a protected trait?
pub fn is_protected_column(name: &str) -> bool {
    static COLUMNS: WordSet = WordSet::new(
        "genre civilite salutation birthdate birthyear birthplace dateofbirth yob ages ethnie caste colour skin veteran \
         orientation sexual sexuelle children kids enfants dependents dependants health sante medical photo union syndicat \
         political faith grossesse native maternelle geschlecht alter edad sexo eta sesso",
    );
    // "MS" and "HS" in a column's name are degrees, and "he" or "her" no trait.
    let is_short_title = |word: &Word| word.span().len() <= 3 && !LABELS.has(word);
    static TWO_SENSES: WordSet = WordSet::new("health sante medical black white union native");
    static OF_A_TRADE: WordSet =
        WordSet::new("safety securite belt box billing coding device devices sales cloud react");
    let written = super::words(&super::spaced(name));
    // "Health and safety training" and "Black belt" are qualifications.
    let mut traits = written.iter().filter(|word| !(TWO_SENSES.has(word) && OF_A_TRADE.has_any(&written)));
    traits.any(|word| (TRAITS.has(word) && !is_short_title(word)) || LABELS.has(word) || COLUMNS.has(word))
}
