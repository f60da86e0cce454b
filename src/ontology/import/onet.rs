//! O*NET's Technology Skills, grouped by its UNSPSC Reference where that is given.

use std::collections::BTreeMap;

use crate::documents::table::Table;
use crate::ontology::merge::Layer;
use crate::ontology::{Entry, Kind, Name, Place, id_of};
use crate::text::Language;

/// From narrow to broad.
const LEVELS: [&str; 4] = ["commodity", "class", "family", "segment"];

#[derive(Default)]
pub(super) struct Reader {
    entries: BTreeMap<String, Entry>,
    /// The whole reference. Only the groups that hold a technology are kept.
    reference: BTreeMap<String, Entry>,
}

impl Reader {
    /// False if the table is not one of O*NET's.
    pub fn read(&mut self, file: &str, table: &Table) -> bool {
        let columns =
            |level: &&str| table.column(&[&format!("{level}code")]).zip(table.column(&[&format!("{level}title")]));
        let levels: Vec<(usize, usize)> = LEVELS.iter().map_while(columns).collect();
        let (example, file) = (table.column(&["example"]), std::sync::Arc::<str>::from(file));
        for row in table.rows.iter().filter(|_| !levels.is_empty()) {
            let place = Place { file: file.clone(), line: row.line };
            let group_id = |level: usize| levels.get(level).map(|&(code, _)| format!("unspsc:{}", row.cell(code)));
            let groups = if example.is_some() { &mut self.entries } else { &mut self.reference };
            for (level, &(_, title)) in levels.iter().enumerate() {
                let id = group_id(level).unwrap_or_default();
                let label = Name::new(&row.cell(title).to_lowercase(), Language::En);
                groups.entry(id.clone()).or_insert_with(|| Entry {
                    parents: group_id(level + 1).into_iter().collect(),
                    ..Entry::new(id, Kind::Heading, label, place.clone())
                });
            }
            if let Some(label) = example.map(|column| row.cell(column)).filter(|label| !label.is_empty()) {
                let id = format!("onet:{}", id_of(label));
                let name = Name { ambiguous: !label.contains(' '), ..Name::new(label, Language::En) };
                let entry =
                    self.entries.entry(id.clone()).or_insert_with(|| Entry::new(id, Kind::Product, name, place));
                entry.parents.extend(group_id(0).filter(|parent| !entry.parents.contains(parent)));
            }
        }
        !levels.is_empty()
    }

    pub fn finish(mut self) -> Layer {
        let mut wanted: Vec<String> = self.entries.keys().filter(|id| id.starts_with("unspsc:")).cloned().collect();
        let has_reference = !self.reference.is_empty();
        while let Some(id) = wanted.pop() {
            if let Some(group) = self.reference.remove(&id) {
                wanted.extend(group.parents.clone());
                self.entries.insert(id, group);
            } else if let Some(group) = self
                .entries
                .get_mut(&id)
                .filter(|group| has_reference && group.parents.is_empty() && !id.ends_with("000000"))
            {
                // A commodity's class is its code with the last two digits at zero.
                let class = format!("{}00", id.get(..id.len() - 2).unwrap_or_default());
                group.parents.push(class.clone());
                wanted.push(class);
            }
        }
        Layer { name: "O*NET".into(), is_official: true, entries: self.entries.into_values().collect() }
    }
}
