//! Ranks the search and says what the list means: how many match, who is missing, and why it is empty.

use anyhow::Result;

use super::{Page, Turn};
use crate::dialogue::action::{Action, Lift};
use crate::dialogue::reply::{Listing, Part, note};
use crate::pool::PersonKey;
use crate::ranking::{Filter, Query, Ranking};

/// The people beyond the page whom the next steps are chosen to tell apart.
const LOOKAHEAD: usize = 50;
/// Paging stops here, since a session keeps the list.
const DEEPEST: usize = 500;

type Scored = (PersonKey, f32);

impl Turn<'_> {
    /// Returns the people listed, and the next steps to offer.
    pub(super) fn list(&mut self, page: Page) -> Result<(Vec<Scored>, Vec<Action>)> {
        let mut query = self.query_in_effect()?;
        let search = self.search();
        let size = search.page_size as usize;
        let kept = match page {
            Page::First => 0,
            Page::Same => search.page_start as usize,
            Page::Next => search.listed.len(),
        };
        // Earlier pages keep their numbers, whoever has joined the pool since.
        let earlier = search.listed[..kept].to_vec();
        let mut ranking = self.ranker.rank(&query, kept + size + LOOKAHEAD, self.input.today)?;
        let shows_unknown = ranking.passing == 0 && ranking.unknown > 0;
        if shows_unknown {
            query.includes_unknown = true;
            ranking = self.ranker.rank(&query, kept + size + LOOKAHEAD, self.input.today)?;
        }
        let roster = &self.ranker.roster;
        ranking.people.retain(|ranked| !earlier.contains(&roster.key_at(ranked.position)));
        let shown: Vec<Scored> =
            ranking.people.iter().take(size).map(|ranked| (roster.key_at(ranked.position), ranked.score)).collect();
        if page == Page::Next && (shown.is_empty() || kept >= DEEPEST) {
            self.say(note!(if shown.is_empty() { "no-more" } else { "too-deep" }));
            return Ok((Vec::new(), Vec::new()));
        }
        let before = self.before.take().filter(|before| before.id == self.search().id && page != Page::Next);
        let number_before =
            |key| before.as_ref()?.listed.iter().position(|&other| other == key).map(|index| index as u32 + 1);
        let listing = Listing {
            first_number: kept as u32 + 1,
            people: shown.iter().map(|&(key, _)| (key, number_before(key))).collect(),
            shows_moves: before.is_some(),
        };
        let search = self.session.search.as_mut().expect("a search is listed");
        (search.listed, search.page_start, search.passing) =
            ([earlier, shown.iter().map(|&(key, _)| key).collect()].concat(), kept as u32, ranking.passing);
        let listed = search.listed.clone();
        self.session.send_list(listed, self.input);
        if shown.is_empty() {
            return Ok((shown, self.explain_emptiness(&query, &ranking)?));
        }
        if shows_unknown {
            self.say(note!("only-unknown", count = ranking.passing));
        } else if page != Page::Next {
            self.count(&query, &ranking, before.map(|before| before.passing));
        }
        self.parts.push(Part::List(listing));
        self.mention_ties(&query, &ranking, kept, size);
        Ok((shown, self.steps_for(&query, &ranking, size)?))
    }

    fn count(&mut self, query: &Query, ranking: &Ranking, passing_before: Option<usize>) {
        let (passing, good) = (ranking.passing, ranking.good);
        self.say(match passing_before.filter(|&before| before != passing) {
            _ if query.all_filters().is_empty() => note!("count-all", count = passing, good = good),
            Some(before) => note!("count-changed", count = passing, before = before, good = good),
            None => note!("count-filtered", count = passing, good = good),
        });
        if ranking.unknown > 0 {
            self.say(note!(
                if query.includes_unknown { "count-unknown-among" } else { "count-unknown" },
                count = ranking.unknown
            ));
        }
    }

    fn mention_ties(&mut self, query: &Query, ranking: &Ranking, kept: usize, size: usize) {
        const MANY: usize = 3;
        let Some(last) = ranking.people.get(size - 1).filter(|_| query.selection == crate::ranking::Selection::Top)
        else {
            return;
        };
        let ahead = ranking.people[size..].iter().take_while(|ranked| ranked.score == last.score).count();
        let tied = ahead + if size + ahead == ranking.people.len() { ranking.tied } else { 0 };
        if tied >= MANY {
            self.parts.push(Part::Say(note!("tied", count = tied, number = kept + size)));
        }
    }

    /// Names the filters that would let people through if lifted, and offers to lift them.
    fn explain_emptiness(&mut self, query: &Query, ranking: &Ranking) -> Result<Vec<Action>> {
        if ranking.passing > 0 || query.all_filters().is_empty() {
            self.say(note!("nobody-scores"));
            return Ok(vec![Action::Undo]);
        }
        let mut gains: Vec<(usize, Filter)> = Vec::new();
        for filter in query.all_filters() {
            let mut without = query.clone();
            without.lift(&filter);
            let ranking = self.ranker.rank(&without, 1, self.input.today)?;
            gains.push((if ranking.passing > 0 { ranking.passing } else { ranking.unknown }, filter));
        }
        gains.retain(|&(count, _)| count > 0);
        gains.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        gains.truncate(2);
        self.say(note!(if gains.is_empty() { "nobody-whatever-is-lifted" } else { "nobody-passes" }));
        let lift = |(count, filter): (usize, Filter)| {
            self.say(note!("without-filter", filter = &filter, count = count));
            if let Filter::With(target) = filter {
                Action::Optional(crate::dialogue::Term::Known(target))
            } else {
                Action::Lift(Lift::Filters(vec![filter]))
            }
        };
        Ok(gains.into_iter().map(lift).chain([Action::Undo]).collect())
    }
}
