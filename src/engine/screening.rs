//! Screening in chat: learning from one dropped table, and applying that to another.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::desk::StoreDesk;
use crate::dialogue::wording::{Attachment, predictions_beside};
use crate::dialogue::{Note, Processed, Report, note};
use crate::documents::people_table::{Layout, is_usual_column};
use crate::screening::{self, Kind, LeftOut, Model, Options, Prediction, possible_outcomes, usual_positive};
use crate::text::{Language, one_line, words};

const BORDERLINE: std::ops::RangeInclusive<f32> = 0.4..=0.6;
const BORDERLINE_SHOWN: usize = 10;

/// Where in the request the name stands, as whole words.
fn position_in(request: &str, name: &str) -> Option<usize> {
    let (asked, name) = (words(request), words(name));
    asked
        .windows(name.len().max(1))
        .rposition(|run| run.iter().map(|word| word.form).eq(name.iter().map(|word| word.form)))
}

impl StoreDesk<'_> {
    fn reporting(&self, succeeded: bool, notes: Vec<Note>, file: Option<Attachment>) -> Result<Processed> {
        Ok(Processed { succeeded, report: self.store_report(Report { notes, file })?, ..Processed::default() })
    }

    pub(super) fn learn(&self, upload: i64, name: &str, bytes: &[u8], request: &str) -> Result<Processed> {
        let table = self.workspace.workers.table(name, bytes, is_usual_column)?;
        let candidates = possible_outcomes(&table);
        let named =
            candidates.iter().filter_map(|(column, values)| Some((position_in(request, column)?, *column, values)));
        let Some((at, label, values)) =
            named.max_by_key(|&(at, column, _)| (!column.eq_ignore_ascii_case("outcome"), column.len(), at))
        else {
            return self.reporting(
                false,
                vec![note!(
                    "which-outcome",
                    columns = candidates.iter().take(12).map(|(column, _)| one_line(column, 30)).collect::<Vec<_>>()
                )],
                None,
            );
        };
        let asked = values
            .iter()
            .filter(|value| position_in(request, value).is_some_and(|place| place != at))
            .max_by_key(|value| value.len());
        let Some(positive) = asked.copied().or_else(|| usual_positive(values)) else {
            return self.reporting(
                false,
                vec![note!("which-positive", column = one_line(label, 30), value = one_line(values[0], 30))],
                None,
            );
        };
        let training = screening::train(
            &table,
            &Options {
                label: label.into(),
                positive: positive.into(),
                kind: None,
                seed: 0,
                keep: Vec::new(),
                ignore: Vec::new(),
            },
        )?;
        let model = &training.model;
        let [accuracy, baseline] =
            [model.kind, Kind::Majority].map(|kind| (100.0 * model.metrics(kind).accuracy).round() as usize);
        let mut notes = vec![note!(
            "learned",
            rows = model.rows,
            column = one_line(label, 30),
            value = one_line(positive, 30),
            accuracy = accuracy,
            baseline = baseline
        )];
        notes.extend((!model.left_out.is_empty()).then(|| {
            note!("columns-left-out", columns = model.left_out.iter().take(12).map(LeftOut::note).collect::<Vec<_>>())
        }));
        notes.push(note!(if model.beats_baseline { "no-table-to-screen" } else { "no-better-than-baseline" }));
        self.workspace.journal.set_model(upload, &serde_json::to_string(model)?)?;
        self.reporting(
            model.beats_baseline,
            notes,
            Some(Attachment { name: "screening-report.html".into(), bytes: training.report()?.into_bytes() }),
        )
    }

    /// Rows that describe people also join the pool, so that a search can count their result.
    pub(super) fn screen(&self, model: i64, files: &[(String, Vec<u8>)], language: Language) -> Result<Processed> {
        let model = Model::from_json(
            self.workspace.journal.model(model)?.context("its model is gone; drop in the past table again")?.as_bytes(),
        )?;
        let table = self.workspace.workers.table(&files[0].0, &files[0].1, is_usual_column)?;
        let predictions = model.predict(&table)?;
        let count = |is_counted: fn(&Prediction) -> bool| {
            predictions.iter().filter(|prediction| is_counted(prediction)).count()
        };
        let (first, later) = (count(|row| row.recommended == Some(true)), count(|row| row.recommended == Some(false)));
        let mut notes = vec![note!(
            "screened",
            rows = predictions.len(),
            recommended = first,
            later = later,
            incomplete = count(|row| !row.missing.is_empty())
        )];
        let borderline: Vec<u32> = predictions
            .iter()
            .filter(|row| row.probability.is_some_and(|probability| BORDERLINE.contains(&probability)))
            .map(|row| row.line)
            .collect();
        let shown: Vec<String> = borderline
            .iter()
            .take(BORDERLINE_SHOWN)
            .map(u32::to_string)
            .chain((borderline.len() > BORDERLINE_SHOWN).then(|| "…".into()))
            .collect();
        notes.extend((!borderline.is_empty()).then(|| note!("borderline", count = borderline.len(), rows = shown)));
        let mut list = None;
        if Layout::of(&table, &[]).is_ok() {
            let (summary, imported) = self.import(files)?;
            let by_line: HashMap<Option<u32>, u8> = predictions
                .iter()
                .filter_map(|row| Some((Some(row.line), (255.0 * row.probability?).round() as u8)))
                .collect();
            list = Some(self.workspace.journal.add_list(
                summary.arrivals.iter().map(|(line, key)| (*key, by_line.get(line).copied().unwrap_or(0))),
                Some(crate::workspace::now()),
            )?);
            notes.extend([note!("screening-hint")].into_iter().chain(imported));
        }
        notes.extend(
            predictions
                .iter()
                .filter_map(|row| row.error.as_deref())
                .take(5)
                .map(|error| super::uploads::failure(&files[0].0, error)),
        );
        Ok(Processed {
            list,
            ..self.reporting(
                true,
                notes,
                Some(Attachment::spreadsheet("screening", &predictions_beside(&table, &predictions, language), false)?),
            )?
        })
    }
}
