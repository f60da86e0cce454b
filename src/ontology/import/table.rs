//! A company's own list of skills, one a row.

use std::collections::HashMap;

use crate::documents::table::Table;
use crate::ontology::{Entry, Kind, Name, Place, Problem, ROOT_ID, id_of};
use crate::text::Language;

const LABEL: &[&str] = &["skill", "label", "name", "skillname", "competence", "competency", "libelle", "nom"];
const ID: &[&str] = &["id", "code", "skillid"];
const PARENTS: &[&str] = &["parent", "parents", "parentid", "broader", "in"];
/// Unlike a parent, a category needs no row of its own.
const CATEGORY: &[&str] = &["category", "group", "categorie", "groupe", "family", "famille"];
const ALIASES: &[&str] = &["aliases", "alias", "aka", "synonyms", "synonymes", "altlabels"];
const IMPLIES: &[&str] = &["implies"];
const PLURAL: &[&str] = &["plural"];

pub(super) fn is_known_column(key: &str) -> bool {
    [LABEL, ID, PARENTS, CATEGORY, ALIASES].iter().any(|keys| keys.contains(&key))
}

/// `None` if no column holds labels.
pub(super) fn parse(file: &str, table: &Table) -> Option<(Vec<Entry>, Vec<Problem>)> {
    let label = table.column(LABEL)?;
    let [id, parents, category, aliases, implies, plural] =
        [ID, PARENTS, CATEGORY, ALIASES, IMPLIES, PLURAL].map(|keys| table.column(keys));
    let translations: Vec<(Language, usize)> =
        Language::FIVE.into_iter().filter_map(|language| Some((language, table.column(&[language.code()])?))).collect();
    let by_own_id: HashMap<&str, &str> =
        table.rows.iter().filter_map(|row| Some((row.cell(id?), row.cell(label)))).collect();
    let file = std::sync::Arc::<str>::from(file);
    let (mut entries, mut categories, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for row in &table.rows {
        let place = Place { file: file.clone(), line: row.line };
        let values = |column: Option<usize>| {
            column
                .map_or("", |column| row.cell(column))
                .split([';', '|', '\n'])
                .map(str::trim)
                .filter(|value| !value.is_empty())
        };
        let references = |column| values(column).map(|value| id_of(by_own_id.get(value).unwrap_or(&value)));
        let new = |label: &str| Entry::new(id_of(label), Kind::Term, Name::marked(label, Language::En), place.clone());
        if let Err(error) = table.check_width(row) {
            problems.push(place.problem(error.to_string()));
        } else if !row.cell(label).contains(char::is_alphanumeric) {
            problems.push(place.problem("the row names no skill".into()));
        } else {
            let mut entry = Entry {
                // "SQL" in the category "SQL" is that category.
                parents: references(parents)
                    .chain(references(category).filter(|id| *id != id_of(row.cell(label))))
                    .collect(),
                implies: references(implies).collect(),
                ..new(row.cell(label))
            };
            entry.plural = values(plural).next().map(str::to_owned);
            values(aliases)
                .flat_map(|list| list.split(','))
                .for_each(|alias| entry.add_name(Name::marked(alias, Language::En)));
            for &(language, column) in &translations {
                values(Some(column)).for_each(|text| entry.add_name(Name::marked(text, language)));
            }
            let is_new = |value: &&str| !by_own_id.contains_key(value) && id_of(value) != ROOT_ID;
            categories.extend(values(category).filter(is_new).map(new));
            entries.push(entry);
        }
    }
    entries.extend(categories);
    Some((entries, problems))
}
