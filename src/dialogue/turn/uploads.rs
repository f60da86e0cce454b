//! Files dropped into the chat: resumes, an offer, or a table to import, learn from or screen.

use anyhow::Result;

use super::{Page, Turn};
use crate::dialogue::action::Action;
use crate::dialogue::desk::{Task, Upload, UploadKind};
use crate::dialogue::reply::{Part, note};

impl Turn<'_> {
    /// Puts what the files call for before what their caption asks.
    pub(super) fn receive(&mut self, upload: Upload, mut caption: Vec<Action>) -> Vec<Action> {
        self.session.upload = Some(upload);
        let is_for_screening = caption.iter().any(|action| matches!(action, Action::Outcome(_) | Action::Screen));
        let asks_for_people =
            caption.iter().any(|action| matches!(action, Action::Search { query, .. } if query.criteria.is_empty()));
        caption.retain(|action| {
            !matches!(action, Action::Clarify { .. } | Action::Answer(_))
                && !matches!(action, Action::Search { query, .. } if query.criteria.is_empty())
        });
        let ask = |choices: &[Action]| Action::Clarify {
            choices: choices.iter().map(|choice| vec![choice.clone()]).collect(),
            missing: None,
        };
        if upload.kind == UploadKind::Table && is_for_screening {
            return caption;
        }
        self.parts.extend(upload.report.map(Part::Report));
        let first = match upload.kind {
            UploadKind::Unreadable => return Vec::new(),
            UploadKind::Resumes => Action::Import,
            UploadKind::Offer => Action::SearchUpload,
            UploadKind::Document if asks_for_people => Action::SearchUpload,
            UploadKind::Document => return vec![ask(&[Action::Import, Action::SearchUpload])],
            // A table may be last year's applicants, so it joins the pool only on request.
            UploadKind::Table if caption.contains(&Action::OnlyFile) => Action::Import,
            UploadKind::Table if self.session.model.is_some() => return vec![ask(&[Action::Import, Action::Screen])],
            UploadKind::Table => return vec![ask(&[Action::Import])],
        };
        [vec![first], caption].concat()
    }

    pub(super) fn process_upload(&mut self, action: &Action) -> Result<()> {
        let task = match (action, self.session.model) {
            (Action::Import, _) => Task::Import,
            (Action::SearchUpload, _) => Task::ReadOffer,
            (Action::Outcome(typed), _) => Task::Learn { request: &self.input.text[typed.clone()] },
            (_, Some(model)) if self.session.upload.is_some_and(|upload| upload.id != model) => {
                Task::Screen { model, language: self.session.language }
            }
            (_, model) => {
                self.say(note!(if model.is_some() { "no-table-to-screen" } else { "no-model" }));
                return Ok(());
            }
        };
        let upload = self.session.upload.map(|upload| upload.id);
        let Some(processed) = upload.map_or(Ok(None), |upload| self.desk.process(upload, task))? else {
            self.say(note!("no-file"));
            return Ok(());
        };
        self.parts.extend(processed.report.map(Part::Report));
        self.ranker = self.desk.ranker()?;
        match action {
            _ if !processed.succeeded => {}
            Action::Import => (self.session.imported, self.page) = (processed.list, Some(Page::First)),
            Action::Outcome(_) => self.session.model = upload,
            Action::Screen => (self.session.screened, self.session.imported) = (processed.list, processed.list),
            _ => self.start(self.ranker.query_of(&processed.offer.unwrap_or_default())?, &[])?,
        }
        Ok(())
    }
}
