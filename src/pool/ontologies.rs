//! Imported ontologies and the team's lessons, kept beside the people so that one backup holds both.

use anyhow::{Context, Result};
use rusqlite::Transaction;

use super::store::{FILE, Pool};
use crate::ontology::Lesson;
use crate::ontology::merge::Layer;

/// Everything that the ontology in use is made from.
#[derive(Clone, Default)]
pub struct OntologySources {
    pub uses_built_in: bool,
    pub layers: Vec<Layer>,
    pub lessons: Vec<Lesson>,
}

impl Pool {
    pub fn ontology_sources(&self) -> Result<OntologySources> {
        let uses_built_in = self.connection().query_row("SELECT uses_built_in FROM state", [], |row| row.get(0))?;
        Ok(OntologySources {
            uses_built_in,
            layers: self.all("SELECT layer FROM ontologies ORDER BY key")?,
            lessons: self.lessons()?,
        })
    }

    /// Drawn anew with each change to the imported ontologies, so that it tells them apart even across a restore.
    pub fn imports_stamp(&self) -> Result<i64> {
        Ok(self.connection().query_row("SELECT imports_stamp FROM state", [], |row| row.get(0))?)
    }

    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        self.all("SELECT lesson FROM lessons ORDER BY key")
    }

    fn all<T: serde::de::DeserializeOwned>(&self, query: &str) -> Result<Vec<T>> {
        let connection = self.connection();
        let mut query = connection.prepare(query)?;
        let read = |row: &rusqlite::Row<'_>| {
            serde_json::from_str(row.get_ref(0)?.as_str()?)
                .with_context(|| format!("the ontology in {FILE} is damaged"))
        };
        query.query_and_then([], read)?.collect()
    }

    /// Replaces the imported ontologies. Lessons stay.
    pub fn set_ontologies(&self, uses_built_in: bool, layers: &[Layer]) -> Result<()> {
        self.change_ontology(|transaction| {
            transaction.execute("DELETE FROM ontologies", [])?;
            for layer in layers {
                transaction.execute(
                    "INSERT OR REPLACE INTO ontologies (name, layer) VALUES (?, ?)",
                    [&layer.name, &serde_json::to_string(layer)?],
                )?;
            }
            Ok(transaction.execute("UPDATE state SET uses_built_in = ?, imports_stamp = random()", [uses_built_in])?)
        })
    }

    pub fn teach(&self, lesson: &Lesson) -> Result<()> {
        self.change_ontology(|transaction| {
            Ok(transaction
                .execute("INSERT OR IGNORE INTO lessons (lesson) VALUES (?)", [serde_json::to_string(lesson)?])?)
        })
    }

    pub fn unteach(&self, lesson: &Lesson) -> Result<()> {
        self.change_ontology(|transaction| {
            Ok(transaction.execute("DELETE FROM lessons WHERE lesson = ?", [serde_json::to_string(lesson)?])?)
        })
    }

    fn change_ontology(&self, change: impl FnOnce(&Transaction<'_>) -> Result<usize>) -> Result<()> {
        self.write(|transaction| {
            if change(transaction)? > 0 {
                transaction.execute("UPDATE state SET ontology_revision = ontology_revision + 1", [])?;
            }
            Ok(())
        })
    }
}
