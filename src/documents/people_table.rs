//! A table with one person a row, as applicant tracking systems export it.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;

use super::cells::is_blank;
use super::formats::with_plain_line_ends;
use super::sources::stem;
use super::table::{Row, Table, column_key};
use super::{Experience, Record, Resume};
use crate::text::one_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Id,
    Name,
    FirstName,
    LastName,
    Email,
    Phone,
    Location,
    Title,
    Skills,
    Text,
    /// Kept to filter on and to export, and never scored.
    Field,
}

/// Column names as [`column_key`] writes them, likeliest first.
const USUAL_NAMES: [(Meaning, &str); 10] = [
    (Meaning::Id, "id candidateid applicantid personid candidatenumber identifiant reference ref matricule"),
    (
        Meaning::Name,
        "name fullname candidatename applicantname candidate applicant nomcomplet nomprenom prenomnom candidat",
    ),
    (Meaning::FirstName, "firstname givenname forename first prenom vorname"),
    (Meaning::LastName, "lastname surname familyname last nom nomdefamille nachname"),
    (
        Meaning::Email,
        "email emailaddress email1 emails primaryemail personalemail mail courriel adresseemail adressemail",
    ),
    (
        Meaning::Phone,
        "phone phonenumber phonenumbers mobile mobilephone cellphone phonecell telephone tel portable homephone phonehome workphone",
    ),
    (Meaning::Location, "location city town currentlocation ville localisation lieu address adresse"),
    (
        Meaning::Title,
        "title jobtitle currenttitle currentjobtitle currentposition currentrole headline position posteactuel poste titre metier",
    ),
    (
        Meaning::Skills,
        "skills keyskills skillset skill competences competencies technologies languages langues certifications",
    ),
    (
        Meaning::Text,
        "text resume resumetext resumestr cv cvtext summary profile profil experience workexperience education coursework internships projects texte parcours formation",
    ),
];

pub fn is_usual_column(key: &str) -> bool {
    USUAL_NAMES.iter().any(|(_, names)| names.split(' ').any(|name| name == key))
}

/// What each column of a table holds.
pub struct Layout {
    pub meanings: Vec<Meaning>,
}

impl Layout {
    /// `chosen` gives columns, by name, a meaning other than their usual one.
    pub fn of(table: &Table, chosen: &[(Meaning, String)]) -> Result<Self> {
        let mut meanings: Vec<Option<Meaning>> = vec![None; table.header.len()];
        for (meaning, name) in chosen {
            meanings[table.find(name)?] = Some(*meaning);
        }
        for (meaning, names) in USUAL_NAMES {
            for column in names.split(' ').filter_map(|name| table.column(&[name])) {
                let is_text = matches!(meaning, Meaning::Skills | Meaning::Text);
                let mut cells =
                    table.rows.iter().map(|row| row.cell(column)).filter(|cell| !is_blank(cell)).take(50).peekable();
                // "Experience" may be a number of years, "CV" a link, "Title" Mr or Ms, and "Reference" the job's.
                let is_something_else = cells.peek().is_some()
                    && match meaning {
                        Meaning::Text => cells.all(|cell| cell.split(' ').count() < 3 || cell.starts_with("http")),
                        Meaning::Title => cells.all(|cell| cell.len() <= 4),
                        Meaning::Id if column_key(&table.header[column]).starts_with("ref") => {
                            let mut seen = HashSet::new();
                            table
                                .rows
                                .iter()
                                .map(|row| row.cell(column))
                                .any(|cell| !is_blank(cell) && !seen.insert(cell))
                        }
                        _ => false,
                    };
                if meanings[column].is_none() && !is_something_else && (is_text || !meanings.contains(&Some(meaning))) {
                    meanings[column] = Some(meaning);
                }
            }
        }
        if meanings.contains(&Some(Meaning::LastName)) && !meanings.contains(&Some(Meaning::FirstName)) {
            let is_one_word = |column: usize| {
                table.rows.iter().filter(|row| row.cell(column).contains(' ')).count() * 2 < table.rows.len()
            };
            let name = meanings.iter().position(|meaning| *meaning == Some(Meaning::Name));
            name.into_iter()
                .filter(|&column| is_one_word(column))
                .for_each(|column| meanings[column] = Some(Meaning::FirstName));
        }
        ensure!(
            meanings.iter().any(Option::is_some),
            "none of its columns is a name, an email address, skills or a resume; say which is with --column, as in --column \"name={}\"",
            one_line(&table.header[0], 40)
        );
        Ok(Self { meanings: meanings.into_iter().map(|meaning| meaning.unwrap_or(Meaning::Field)).collect() })
    }

    pub fn record(&self, file: &str, table: &Table, row: &Row) -> Result<Record> {
        table.check_width(row)?;
        let cells = |wanted| {
            self.meanings
                .iter()
                .zip(&row.cells)
                .filter(move |(meaning, cell)| **meaning == wanted && !is_blank(cell))
                .map(|(_, cell)| cell.as_str())
        };
        let line = |wanted| cells(wanted).next().map(|cell| one_line(cell, 200));
        let parts: Vec<String> = [line(Meaning::FirstName), line(Meaning::LastName).or_else(|| line(Meaning::Name))]
            .into_iter()
            .flatten()
            .collect();
        let fields = self
            .meanings
            .iter()
            .zip(&table.header)
            .zip(&row.cells)
            .enumerate()
            .filter(|(_, ((meaning, _), cell))| **meaning == Meaning::Field && !is_blank(cell));
        let field_name =
            |column: usize, name: &String| if name.is_empty() { (column + 1).to_string() } else { name.clone() };
        let resume = Resume {
            name: line(Meaning::Name)
                .filter(|name| name.contains(' '))
                .or((!parts.is_empty()).then(|| parts.join(" "))),
            email: cells(Meaning::Email)
                .flat_map(|cell| cell.split([',', ';', ' ']))
                .find(|address| address.contains('@'))
                .map(|address| one_line(address, 200)),
            phone: line(Meaning::Phone),
            location: line(Meaning::Location),
            text: with_plain_line_ends(cells(Meaning::Text).collect::<Vec<_>>().join("\n\n")),
            skills: cells(Meaning::Skills).flat_map(split_labels).collect(),
            experiences: line(Meaning::Title)
                .map(|title| Experience { title: Some(title), ..Experience::default() })
                .into_iter()
                .collect(),
            fields: fields.map(|(column, ((_, name), cell))| (field_name(column, name), cell.clone())).collect(),
            hidden_text: String::new(),
        };
        let own_id = line(Meaning::Id);
        ensure!(
            row.cells.iter().filter(|cell| !is_blank(cell)).count() > 1 || table.header.len() == 1,
            "it has a single cell, so it is not read as a person"
        );
        let first = row.cells.iter().find(|cell| !is_blank(cell)).map(|cell| column_key(cell));
        let is_a_total =
            matches!(first.as_deref(), Some("total" | "totals" | "grandtotal" | "totaux" | "totalgeneral"));
        ensure!(!is_a_total, "it is a row of totals, so it is not read as a person");
        let own_key = own_id.clone().unwrap_or_else(|| resume.key_without_id(&row.cells.join("\t")));
        Ok(Record {
            id: own_id.unwrap_or_else(|| format!("{}-{}", stem(file), row.line)),
            own_key: Some(own_key),
            resume,
            original: None,
        })
    }
}

pub(super) fn split_labels(list: &str) -> Vec<String> {
    let labels = list
        .split([',', ';', '|', '\n', '•'])
        .map(|label| label.trim_matches(|c: char| c.is_whitespace() || "[]'\"".contains(c)));
    labels.filter(|label| !label.is_empty()).map(str::to_owned).collect()
}
