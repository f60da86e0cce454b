//! The real stores behind the dialogue's [`Desk`].

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;

use super::{Request, Seat};
use crate::dialogue::{Desk, Processed, Remark, Report, SavedSearch, Search, Task};
use crate::ontology::Lesson;
use crate::pool::{Person, PersonKey};
use crate::ranking::Ranker;
use crate::workspace::{Workspace, now};

/// Reading this many resumes again, or rewriting their stores, takes about a second.
const DONE_AT_ONCE: usize = 2000;

pub(super) struct StoreDesk<'a> {
    pub workspace: &'a Workspace,
    pub request: &'a Request,
    /// One turn sees one ranker, unless it changes the pool or the ontology itself.
    ranker: RefCell<Arc<Ranker>>,
    seat: Seat,
}

impl<'a> StoreDesk<'a> {
    pub fn new(workspace: &'a Workspace, request: &'a Request, ranker: Arc<Ranker>, seat: Seat) -> Self {
        Self { workspace, request, ranker: RefCell::new(ranker), seat }
    }

    pub fn refresh(&self) -> Result<()> {
        self.ranker.replace(self.workspace.ranker()?);
        Ok(())
    }

    /// After a lesson or an erasure, the server brings a large pool up to date in the background.
    fn catch_up(&self) -> Result<()> {
        if self.seat == Seat::Server && self.ranker.borrow().roster.len() > DONE_AT_ONCE {
            return Ok(());
        }
        self.workspace.sweep()?;
        self.refresh()
    }
}

impl Desk for StoreDesk<'_> {
    fn ranker(&self) -> Result<Arc<Ranker>> {
        Ok(self.ranker.borrow().clone())
    }

    fn person(&self, key: PersonKey) -> Result<Option<Person>> {
        self.workspace.pool.person(key)
    }

    fn name(&self, key: PersonKey) -> Result<Option<String>> {
        self.workspace.pool.name_of(key)
    }

    fn find(&self, who: &str) -> Result<Vec<PersonKey>> {
        self.workspace.pool.find(who)
    }

    fn original(&self, key: PersonKey) -> Result<Option<(String, Vec<u8>)>> {
        Ok(self.workspace.pool.originals(key)?.into_iter().next())
    }

    fn erase(&self, key: PersonKey) -> Result<()> {
        self.workspace.erase(&[key])?;
        self.catch_up()
    }

    fn remarks(&self, key: PersonKey) -> Result<Vec<Remark>> {
        Ok(self.workspace.journal.remarks(key)?.into_iter().map(|stored| stored.remark).collect())
    }

    fn statuses(&self) -> Result<Vec<(PersonKey, String)>> {
        self.workspace.journal.statuses()
    }

    fn remark(&self, key: PersonKey, remark: &Remark) -> Result<String> {
        self.workspace.journal.add_remark(key, remark, &self.request.sender, &self.request.key, now())?;
        Ok(self.request.key.clone())
    }

    fn retract(&self, mark: &str) -> Result<()> {
        self.workspace.journal.retract_remarks(mark)
    }

    fn lessons(&self) -> Result<Vec<Lesson>> {
        self.workspace.pool.lessons()
    }

    fn teach(&self, lesson: &Lesson) -> Result<bool> {
        let is_learned = self.workspace.teach(lesson)?;
        self.catch_up().map(|()| is_learned)
    }

    fn unteach(&self, lesson: &Lesson) -> Result<()> {
        self.workspace.pool.unteach(lesson)?;
        self.catch_up()
    }

    fn searches(&self) -> Result<Vec<SavedSearch>> {
        self.workspace.journal.searches(&self.request.sender, &self.request.thread)
    }

    fn name_search(&self, search: &Search, name: &str) -> Result<()> {
        self.workspace.journal.name_search(search, name, now())
    }

    fn process(&self, upload: i64, task: Task<'_>) -> Result<Option<Processed>> {
        let files = self.workspace.journal.upload_files(upload)?;
        (!files.is_empty()).then(|| self.process_files(upload, &files, task)).transpose()
    }

    fn report(&self, report: i64) -> Result<Report> {
        self.workspace.journal.report(report)
    }
}
