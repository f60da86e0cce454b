//! Tells a pasted job offer from requests, and from talk between colleagues.

use anyhow::Result;

use super::{MOST_REQUEST_WORDS, Parser, Understood};
use crate::dialogue::action::Action;
use crate::documents::{Gazetteer, Offer};
use crate::text::{Case, Gap, Language, Word, WordSet, is_function_word, words};

const FEWEST_WORDS: usize = 28;
const FEWEST_WORDS_UNDER_A_TITLE: usize = 16;
const FEWEST_SIGNS: usize = 3;

impl Parser<'_> {
    /// A search, if the message is a pasted job offer.
    pub(super) fn offer(&self, message: &str) -> Result<Option<Understood>> {
        let written = words(message);
        let has_title = self.opens_with_a_title(message, &written);
        if written.len() < if has_title { FEWEST_WORDS_UNDER_A_TITLE } else { FEWEST_WORDS } {
            return Ok(None);
        }
        let announcement =
            message.split_once(':').filter(|(before, _)| before.len() < 40 && ANNOUNCEMENTS.has_any(&words(before)));
        let is_short = written.len() <= MOST_REQUEST_WORDS;
        let is_for_the_bot =
            announcement.is_some() || (self.context.is_addressed && (!is_short || self.context.query.is_none()));
        let count = |gap| written.iter().filter(|word| word.gap == gap).count();
        // One sentence with many commas is a typed search, whose details are filters.
        let is_a_list = count(Gap::List) * 3 > written.len() || (count(Gap::List) >= 4 && count(Gap::Stop) == 1);
        let is_an_offer = reads_like_an_offer(&written) || (has_title && signs_of_an_offer(&written) > 0);
        if !(is_for_the_bot || is_an_offer) || (is_short && is_a_list && !message.contains('\n')) {
            return Ok(None);
        }
        let text = announcement.map_or(message, |(_, offer)| offer);
        let query = self.context.ranker.query_of(&Offer { text: text.to_owned(), ..Offer::default() })?;
        let language = Language::of(&written)
            .filter(|language| *language == Language::Fr && self.context.query.is_none() && announcement.is_none());
        Ok((is_for_the_bot || query.criteria.len() >= 3).then(|| Understood {
            actions: vec![Action::Search { query, unknown: Vec::new(), declined: Vec::new() }],
            language,
        }))
    }

    /// Is the first line or sentence a job title, as in "Staff Nurse - ICU, Manchester"?
    fn opens_with_a_title(&self, message: &str, written: &[Word]) -> bool {
        let Some(opening) = written
            .chunk_by(|before, word| {
                word.gap != Gap::Stop && !message[before.span().end..word.span().start].contains('\n')
            })
            .next()
        else {
            return false;
        };
        let (first, last) = (&opening[0], &opening[opening.len() - 1]);
        let is_a_request = is_function_word(first) || ANNOUNCEMENTS.has_any(opening) || TALK_WORDS.has_any(opening);
        first.case != Case::Lower && !is_a_request && self.scope.vocabulary.is_a_title(&message[first.through(last)])
    }
}

pub fn reads_like_an_offer(written: &[Word]) -> bool {
    signs_of_an_offer(written) >= FEWEST_SIGNS
}

fn signs_of_an_offer(written: &[Word]) -> usize {
    OFFER_WORDS.count_in(written).saturating_sub(TALK_WORDS.count_in(written))
}

static ANNOUNCEMENTS: WordSet = WordSet::new("search recherche offer offre jd find cherche");
static OFFER_WORDS: WordSet = WordSet::new(
    "responsibilities requirements required qualifications experience skills seeking looking hiring position role candidate duties \
     knowledge ability proficient proficiency degree years preferred benefits salary join apply missions mission profil poste \
     competences recherche recherchons recrute recrutons maitrise maitrisez connaissance diplome cdi cdd vous votre",
);
static TALK_WORDS: WordSet = WordSet::new("he she him his yesterday lol haha drop weight shortlist hier lui mdr");
