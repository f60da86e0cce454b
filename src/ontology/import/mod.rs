//! Reads other ontologies: ESCO, O*NET, SKOS, and a company's own table or outline.

mod esco;
mod onet;
mod skos;
mod table;

use anyhow::{Context, Result, bail, ensure};

use super::merge::Layer;
use super::{Kind, Problem, outline};
use crate::documents::sources::{decode, extension, file_name};
use crate::documents::table::is_table;
use crate::documents::with_plain_line_ends;
use crate::documents::worker::Workers;

/// Gathers files, in any order, into layers. ESCO and O*NET each come as several files.
#[derive(Default)]
pub struct Importer {
    esco: esco::Reader,
    onet: onet::Reader,
    own: Vec<Layer>,
    problems: Vec<Problem>,
}

impl Importer {
    /// `is_incidental` is for a file that came along in a folder or zip, and is passed over if it is no ontology.
    pub fn wants(name: &str, is_incidental: bool) -> bool {
        let is_known_type = is_table(name) || matches!(extension(name).as_str(), "skills" | "ttl" | "txt");
        !is_incidental || (is_known_type && !esco::is_unused(file_name(name)))
    }

    pub fn read(&mut self, name: &str, bytes: &[u8], is_incidental: bool, workers: &Workers) -> Result<()> {
        let file = file_name(name);
        let (entries, problems) = match extension(name).as_str() {
            "skills" => outline::parse(file, &with_plain_line_ends(decode(bytes))),
            "ttl" => skos::parse(file, &decode(bytes)),
            kind if kind == "txt" || is_table(name) => {
                let table = workers
                    .table(name, bytes, table::is_known_column)
                    .with_context(|| format!("cannot read {file}"))?;
                if self.esco.read(file, &table) || self.onet.read(file, &table) {
                    return Ok(());
                }
                match table::parse(file, &table) {
                    Some(parsed) => parsed,
                    None if is_incidental => return Ok(()),
                    None => bail!("{file} has no column named skill, label or name"),
                }
            }
            _ => {
                bail!("{file} is not an ontology: give a .skills, .ttl, .csv or .xlsx file, or ESCO's or O*NET's files")
            }
        };
        ensure!(
            self.own.iter().all(|layer| layer.name != file),
            "two files are called {file}, and an import goes by its name; rename one"
        );
        self.problems.extend(problems);
        self.own.push(Layer { name: file.to_owned(), is_official: false, entries });
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Layer>, Vec<Problem>> {
        if !self.problems.is_empty() {
            return Err(self.problems);
        }
        Ok([self.esco.finish(), self.onet.finish()]
            .into_iter()
            .chain(self.own)
            .filter(|layer| !layer.entries.is_empty())
            .collect())
    }
}

/// Lists that write ordinary terms in lower case mark their products with a capital.
fn kind_by_case(label: &str) -> Kind {
    if label.starts_with(char::is_lowercase) { Kind::Term } else { Kind::Product }
}
