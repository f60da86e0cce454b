//! The five languages, told apart by their function words.

use serde::{Deserialize, Serialize};

use super::{Word, WordSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Fr,
    De,
    Es,
    It,
    /// Any other language of an imported ontology.
    Other,
}

static FUNCTION_WORDS: [WordSet; 5] = [
    WordSet::new(
        "the and of to in for with on at by from as is are was were be been being have has had will would can could \
         should may must this that these those it its we our you your they their i my an a or not but all any each \
         other such than then also into over under through within while which who what when where how if so both \
         more most very per etc including up out about across between do does did s t",
    ),
    WordSet::new(
        "le la les un une des du de d l et ou en au aux dans pour par avec sur sous sans chez est sont etre avez etes \
         vous votre vos nous notre nos je j mon ma mes ce cet cette ces qui que qu dont ne n pas plus se sa ses leur \
         leurs tout tous toute toutes ainsi afin il elle ils a sera serez serait",
    ),
    WordSet::new(
        "der die das den dem des ein eine einer einen und oder mit von vom fur im in zu zur zum bei auf aus als ist \
         sind wir sie ich ihre unser unsere nicht sowie werden uber",
    ),
    WordSet::new(
        "el la los las un una de del al y o en con para por que es son su sus se como mas sobre entre nuestro",
    ),
    WordSet::new(
        "il lo la gli le un una di del della dei delle degli e ed o in con per che nel nella al alla sono da su",
    ),
];

/// Is it an article, a preposition, a pronoun or the like, in any of the five languages?
pub fn is_function_word(word: &Word) -> bool {
    FUNCTION_WORDS.iter().any(|set| set.has(word))
}

impl Language {
    pub const FIVE: [Self; 5] = [Self::En, Self::Fr, Self::De, Self::Es, Self::It];

    pub fn code(self) -> &'static str {
        ["en", "fr", "de", "es", "it", "other"][self as usize]
    }

    pub fn from_code(code: &str) -> Self {
        let primary = code.split(['-', '_']).next().unwrap_or_default();
        Self::FIVE.into_iter().find(|language| language.code().eq_ignore_ascii_case(primary)).unwrap_or(Self::Other)
    }

    /// The language of a text, or `None` for one that shows too little, such as a list of skills.
    pub fn of(words: &[Word]) -> Option<Self> {
        let opening = &words[..words.len().min(160)];
        let mut counts = Self::FIVE.map(|language| {
            (opening.iter().filter(|word| FUNCTION_WORDS[language as usize].has(word)).count(), language)
        });
        counts.sort_unstable();
        let [.., (second, _), (most, language)] = counts;
        (most >= second + 2).then_some(language)
    }
}
