//! Actions on a search as a whole: starting, undoing, naming, reopening, watching.

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Page, Turn};
use crate::dialogue::action::{Action, Typed};
use crate::dialogue::desk::SavedSearch;
use crate::dialogue::reply::{Note, Part, note};
use crate::dialogue::session::{Search, USUAL_PAGE};
use crate::pool::PersonKey;
use crate::ranking::{MOST_CRITERIA, Query, Selection};
use crate::text::{Language, is_function_word, one_line, words};

/// More would pass the platforms' limits on one message. An export has everyone.
const LARGEST_PAGE: u32 = 20;

impl Turn<'_> {
    pub(super) fn start(&mut self, mut query: Query, unknown: &[Typed]) -> Result<()> {
        if self.ranker.roster.is_empty() {
            self.say(note!("empty-pool"));
            return Ok(());
        }
        let mention = |typed: &Typed| note!("left-out", typed = typed.clone(), nearest = self.nearest(typed));
        let mut left_out: Vec<Note> = unknown.iter().take(3).map(mention).collect();
        left_out
            .extend((query.criteria.len() > MOST_CRITERIA).then(|| note!("too-many-criteria", limit = MOST_CRITERIA)));
        query.criteria.truncate(MOST_CRITERIA);
        if query.criteria.is_empty() {
            self.say(left_out.into_iter().next().unwrap_or(note!("no-criteria")));
            return Ok(());
        }
        self.step();
        self.session.searches_started += 1;
        let id = (xxh3_64_with_seed(self.input.thread.as_bytes(), self.session.searches_started.into()) >> 1) as i64;
        self.session.search = Some(Search {
            id,
            first_criteria: query.criteria.clone(),
            first_filters: query.filters.clone(),
            query,
            page_size: USUAL_PAGE,
            ..Search::default()
        });
        (self.before, self.page) = (None, Some(Page::First));
        self.parts.push(Part::Understood);
        left_out.into_iter().for_each(|note| self.say(note));
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        self.has_step = false;
        let Some(step) = self.session.history.pop() else {
            self.say(note!("nothing-to-undo"));
            return Ok(());
        };
        if step.is_an_erasure {
            self.say(note!("erasure-is-final"));
            return Ok(());
        }
        step.taught.iter().try_for_each(|lesson| self.desk.unteach(lesson))?;
        step.untaught.iter().try_for_each(|lesson| self.desk.teach(lesson).map(drop))?;
        step.remarks.iter().try_for_each(|mark| self.desk.retract(mark))?;
        self.ranker = self.desk.ranker()?;
        self.session.search = step.search;
        self.say(note!(if step.remarks.is_none() { "undone" } else { "marks-undone" }));
        match &self.session.search {
            Some(_) => {
                self.parts.push(Part::Understood);
                self.page = Some(Page::Same);
            }
            None => self.session.send_list(Vec::new(), self.input),
        }
        Ok(())
    }

    pub(super) fn restart(&mut self) {
        self.change(note!("restarted", shortlisted = self.search().shortlist.len()), |search| {
            let (filters, brief) = (search.first_filters.clone(), search.query.brief.take());
            search.query = Query { filters, brief, ..Query::new(search.first_criteria.clone()) };
            search.page_size = USUAL_PAGE;
        });
        self.parts.push(Part::Understood);
    }

    /// Each draw has a number, by which it can be repeated.
    pub(super) fn select(&mut self, selection: Selection, seed: Option<u32>) {
        let seed = seed.unwrap_or(self.search().query.seed.wrapping_add(u32::from(selection != Selection::Top)));
        self.change(note!("selection", kind = format!("{selection:?}"), seed = seed.to_string()), |search| {
            (search.query.selection, search.query.seed) = (selection, seed)
        });
    }

    pub(super) fn show(&mut self, count: u32) {
        let size = count.clamp(1, LARGEST_PAGE);
        self.change(note!(if count > LARGEST_PAGE { "page-limited" } else { "page-size" }, count = size), |search| {
            search.page_size = size
        });
    }

    pub(super) fn blind(&mut self, is_blind: bool) {
        self.session.is_blind = is_blind;
        self.page = self.page.or(Some(Page::Same));
        self.say(note!(if is_blind { "blind-on" } else { "blind-off" }));
    }

    pub(super) fn watch(&mut self, is_watched: bool) {
        self.search_mut().is_watched = is_watched;
        self.say(note!(if is_watched { "watching" } else { "not-watching" }, count = self.search().page_size));
        if is_watched && self.input.sequence.is_none() {
            self.say(note!("no-alerts-here"));
        }
    }

    pub(super) fn announce(&mut self, search: i64, people: &[PersonKey]) {
        self.say(note!("newcomers", people = people.to_vec(), count = people.len()));
        match &self.session.search {
            Some(open) if open.id == search => self.page = Some(Page::First),
            _ => self.clarify(vec![vec![Action::ReopenById(search)]], None),
        }
    }

    pub(super) fn name(&mut self, typed: Typed) -> Result<()> {
        self.desk.name_search(self.search(), &one_line(&self.input.text[typed.clone()], 60))?;
        self.say(note!("named", name = typed));
        Ok(())
    }

    /// A search answers to the words of its name and, less strongly, of its place and criteria.
    pub(super) fn reopen(&mut self, typed: Typed) -> Result<()> {
        let asked: Vec<_> = words(&self.input.text[typed]).into_iter().filter(|word| !is_function_word(word)).collect();
        let shared =
            |text: &str| words(text).iter().filter(|own| asked.iter().any(|word| word.stem == own.stem)).count();
        let fit = |saved: &SavedSearch| {
            let query = &saved.search.query;
            let places = query.area(false).into_iter().flat_map(|area| &area.places).map(|name| 2 * shared(name));
            let labels = query.criteria.iter().map(|criterion| {
                [Language::En, Language::Fr]
                    .map(|language| shared(&criterion.target.label(&self.ranker.vocabulary, language)))
                    .into_iter()
                    .max()
                    .unwrap_or(0)
            });
            4 * shared(saved.name.as_deref().unwrap_or_default()) + places.chain(labels).sum::<usize>()
        };
        let best = self.desk.searches()?.into_iter().rev().max_by_key(fit).filter(|saved| fit(saved) > 0);
        self.open(best);
        Ok(())
    }

    pub(super) fn reopen_by_id(&mut self, id: i64) -> Result<()> {
        let saved = self.desk.searches()?.into_iter().find(|saved| saved.search.id == id);
        self.open(saved);
        Ok(())
    }

    fn open(&mut self, saved: Option<SavedSearch>) {
        let Some(SavedSearch { search, .. }) = saved else {
            self.say(note!("no-such-search"));
            return self.later_parts.push(Part::Searches);
        };
        self.step();
        self.say(note!("reopened", shortlisted = search.shortlist.len()));
        self.parts.push(Part::Understood);
        (self.before, self.session.search, self.page) = (Some(search.clone()), Some(search), Some(Page::First));
    }
}
