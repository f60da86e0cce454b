//! ESCO's CSV files, in the layouts of versions 1.1 and 1.2. Columns are found by name.

use std::collections::{BTreeMap, BTreeSet};

use super::kind_by_case;
use crate::documents::sources::stem;
use crate::documents::table::Table;
use crate::ontology::graph::ROLES_ID;
use crate::ontology::merge::Layer;
use crate::ontology::{Entry, Kind, Name, Place};
use crate::text::Language;

#[derive(Default)]
pub(super) struct Reader {
    concepts: BTreeMap<String, Entry>,
    parents: BTreeMap<String, BTreeSet<String>>,
    languages: BTreeSet<String>,
}

/// Files of the download that hold neither labels nor the hierarchy.
pub(super) fn is_unused(file: &str) -> bool {
    [
        "occupationSkillRelations",
        "skillSkillRelations",
        "conceptSchemes",
        "skillsHierarchy",
        "dictionary_",
        "greenShare",
    ]
    .iter()
    .any(|start| file.starts_with(start))
}

impl Reader {
    /// False if the table is not one of ESCO's.
    pub fn read(&mut self, file: &str, table: &Table) -> bool {
        let Some(uri) = table.column(&["concepturi"]) else { return is_unused(file) };
        if let Some(broader) = table.column(&["broaderuri"]) {
            for row in &table.rows {
                self.parents.entry(row.cell(uri).to_owned()).or_default().insert(row.cell(broader).to_owned());
            }
        } else if let Some(label) = table.column(&["preferredlabel"]) {
            self.read_concepts(file, table, uri, label);
        }
        true
    }

    fn read_concepts(&mut self, file: &str, table: &Table, uri: usize, label: usize) {
        let code = stem(file).rsplit_once('_').map_or("en", |(_, code)| code.get(..2).unwrap_or("en"));
        self.languages.insert(code.to_owned());
        let (language, file) = (Language::from_code(code), std::sync::Arc::<str>::from(file));
        let other_labels: Vec<usize> =
            ["altlabels", "hiddenlabels"].iter().filter_map(|key| table.column(&[key])).collect();
        let concept_type = table.column(&["concepttype"]);
        for row in table.rows.iter().filter(|row| !row.cell(label).is_empty() && row.cell(uri).starts_with("http")) {
            let preferred = Name::new(row.cell(label), language);
            let place = Place { file: file.clone(), line: row.line };
            let entry = self
                .concepts
                .entry(row.cell(uri).to_owned())
                .or_insert_with(|| Entry::new(row.cell(uri).to_owned(), Kind::Term, preferred.clone(), place));
            if language == Language::En && entry.names[0].language != Language::En {
                entry.names.insert(0, preferred.clone());
            }
            entry.kind = match concept_type.map(|column| row.cell(column)) {
                Some("SkillGroup" | "ISCOGroup") => Kind::Heading,
                Some("Occupation") => Kind::Term,
                _ if entry.names[0].language == Language::En => kind_by_case(entry.label()),
                _ => Kind::Term,
            };
            entry.add_name(preferred);
            for text in other_labels
                .iter()
                .flat_map(|&column| row.cell(column).split(['\n', '|']))
                .map(str::trim)
                .filter(|text| !text.is_empty())
            {
                // ESCO lists words such as "plan" and "design" among its other labels.
                entry.add_name(Name { ambiguous: !text.contains(' '), ..Name::new(text, language) });
            }
        }
    }

    pub fn finish(mut self) -> Layer {
        let is_occupation = |uri: &str| uri.contains("/occupation/") || uri.contains("/isco/");
        let has_occupations = self.concepts.keys().any(|uri| is_occupation(uri));
        let mut entries: Vec<Entry> = self.concepts.into_values().collect();
        for entry in &mut entries {
            entry.parents = self.parents.remove(&entry.id).unwrap_or_default().into_iter().collect();
            if is_occupation(&entry.id) {
                // Even one whose group is missing stays a role.
                entry.parents.push(ROLES_ID.into());
            }
        }
        if has_occupations {
            entries.push(Entry::new(
                ROLES_ID.into(),
                Kind::Heading,
                Name::new("job role", Language::En),
                Place::default(),
            ));
        }
        Layer { name: format!("ESCO ({})", Vec::from_iter(self.languages).join(", ")), is_official: true, entries }
    }
}
