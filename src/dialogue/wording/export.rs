//! The ranking as a spreadsheet, with reasons and the imported columns.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::message::Attachment;
use super::{Assessed, Writer, percent, shown_name};
use crate::dialogue::reply::note;
use crate::dialogue::status::without_the_unavailable;
use crate::pool::{Person, PersonKey};
use crate::text::is_protected_column;

/// Each row means reading a resume again.
const MOST_ROWS: usize = 10_000;

impl Writer<'_> {
    pub(super) fn export(&mut self, as_csv: bool, only_shortlist: bool, shortlist: &[PersonKey]) -> Result<()> {
        let in_effect = without_the_unavailable(self.query, self.desk)?;
        let ranked = self.ranker.rank_everyone(&in_effect, self.today)?;
        let ranked = ranked.into_iter().map(|ranked| self.ranker.roster.key_at(ranked.position));
        let mut keys: Vec<(Option<usize>, PersonKey)> = ranked
            .zip(1..)
            .map(|(key, rank)| (Some(rank), key))
            .filter(|(rank, key)| (!only_shortlist && *rank <= Some(MOST_ROWS)) || shortlist.contains(key))
            .collect();
        // Someone shortlisted before a filter was set has no rank now, and still belongs in the file.
        let unranked: Vec<_> = shortlist
            .iter()
            .filter(|key| keys.iter().all(|(_, listed)| listed != *key))
            .map(|&key| (None, key))
            .collect();
        keys.extend(unranked);
        let people: Vec<(Option<usize>, Person)> = keys
            .iter()
            .filter_map(|&(rank, key)| self.desk.person(key).transpose().map(|person| Ok((rank, person?))))
            .collect::<Result<_>>()?;
        let (ranker, query, today) = (self.ranker, self.query, self.today);
        let assessed: Vec<(Option<usize>, Assessed)> = people
            .into_par_iter()
            .map(|(rank, person)| Ok((rank, Assessed::new(person, ranker, query, today)?)))
            .collect::<Result<_>>()?;
        let is_blind = self.reply.is_blind;
        let columns: BTreeSet<&String> = assessed
            .iter()
            .flat_map(|(_, one)| one.person.resume.fields.keys())
            .filter(|column| !is_blind && !is_protected_column(column))
            .collect();
        let mut header: Vec<String> = self.text(note!("export-columns")).split(", ").map(str::to_owned).collect();
        header.extend(
            query
                .criteria
                .iter()
                .map(|criterion| format!("{} ({})", self.phrases.label(&criterion.target), criterion.weight)),
        );
        header.extend(columns.iter().map(|&column| column.clone()));
        let mut rows = vec![header];
        for (rank, one) in &assessed {
            let (person, remarks) = (&one.person, self.desk.remarks(one.person.key)?);
            let unless_blind = |text: Option<&str>| text.filter(|_| !is_blind).unwrap_or_default().to_owned();
            let notes: Vec<&str> =
                remarks.iter().filter(|remark| !remark.is_status).map(|remark| remark.text.as_str()).collect();
            let mut row = vec![
                rank.map_or(String::new(), |rank| rank.to_string()),
                unless_blind(Some(&person.id)),
                if is_blind { shown_name(person, self.reply) } else { person.resume.name.clone().unwrap_or_default() },
                percent(one.explanation.score).to_string(),
                self.phrases.short_reason(query, &one.explanation),
                if shortlist.contains(&person.key) { self.text(note!("yes")) } else { String::new() },
                remarks.iter().rfind(|remark| remark.is_status).map_or(String::new(), |remark| remark.text.clone()),
                unless_blind(Some(&notes.join("; "))),
                one.months.map_or(String::new(), |months| (months / 12).to_string()),
                unless_blind(person.resume.location.as_deref()),
                unless_blind(person.resume.email.as_deref()),
                unless_blind(person.resume.phone.as_deref()),
            ];
            row.extend(one.explanation.matches.iter().map(|matched| percent(matched.score).to_string()));
            row.extend(columns.iter().map(|&column| person.resume.fields.get(column).cloned().unwrap_or_default()));
            rows.push(row);
        }
        self.message.private_files.push(Attachment::spreadsheet(
            if only_shortlist { "shortlist" } else { "ranking" },
            &rows,
            as_csv,
        )?);
        self.say(&note!(if rows.len() > MOST_ROWS { "exported-first" } else { "exported" }, count = rows.len() - 1));
        Ok(())
    }
}
