//! Importing other ontologies beside the built-in one, and going back to that alone.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Workspace;
use super::knowledge::{build, describe};
use crate::documents::sources::walk;
use crate::documents::table::MAX_TABLE_BYTES;
use crate::ontology::import::Importer;
use crate::ontology::merge::{Layer, Merged};
use crate::ontology::{Ontology, Problem};
use crate::progress;

#[derive(Debug, Serialize)]
pub struct OntologySummary {
    pub imported: Vec<ImportedLayer>,
    pub skills: usize,
    pub roles: usize,
    /// Parents that an official file names and does not have. Their children hang from the root.
    pub reattached: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct ImportedLayer {
    pub name: String,
    pub entries: usize,
    pub already_known: usize,
    /// It took the place of an earlier import of the same name.
    pub replaces: bool,
}

impl Workspace {
    /// On any fault the ontology stays as it was. `replace` leaves out the built-in ontology and earlier imports.
    pub fn import_ontology(&self, paths: &[PathBuf], replace: bool) -> Result<OntologySummary> {
        let new = self.read_ontologies(paths)?;
        let mut sources = self.pool.ontology_sources()?;
        sources.uses_built_in &= !replace;
        let earlier: Vec<String> = sources.layers.iter().map(|layer| layer.name.clone()).collect();
        sources.layers.retain(|old| !replace && new.iter().all(|layer| layer.name != old.name));
        let (first_new, uses_built_in) = (sources.layers.len(), sources.uses_built_in);
        sources.layers.extend(new);
        let layers = sources.layers.clone();
        let Merged { ontology, remarks, shared } = build(sources, first_new)?;
        self.pool.set_ontologies(uses_built_in, &layers)?;
        self.relink()?;
        let imported = layers.iter().zip(shared).skip(first_new).map(|(layer, already_known)| ImportedLayer {
            name: layer.name.clone(),
            entries: layer.entries.len(),
            already_known,
            replaces: earlier.contains(&layer.name),
        });
        let roles = ontology.skills().filter(|&skill| ontology.is_role(skill)).count();
        Ok(OntologySummary {
            imported: imported.collect(),
            skills: ontology.node_count() - 1 - roles,
            roles,
            reattached: remarks,
        })
    }

    /// The ontology that importing the files would give, and the number of its first new layer.
    pub fn try_ontology(&self, paths: &[PathBuf]) -> Result<(Ontology, u8)> {
        let (new, mut sources) = (self.read_ontologies(paths)?, self.pool.ontology_sources()?);
        sources.layers.retain(|old| new.iter().all(|layer| layer.name != old.name));
        let first_new = sources.layers.len();
        sources.layers.extend(new);
        Ok((build(sources, first_new)?.ontology, first_new as u8 + 1))
    }

    fn read_ontologies(&self, paths: &[PathBuf]) -> Result<Vec<Layer>> {
        let mut importer = Importer::default();
        walk(paths, &progress::bytes("Reading"), &mut |name, source| {
            let mut source = source.with_context(|| name.to_owned())?;
            if Importer::wants(name, source.is_incidental) {
                importer.read(
                    name,
                    &source.bytes(MAX_TABLE_BYTES).with_context(|| name.to_owned())?,
                    source.is_incidental,
                    &self.workers,
                )?;
            }
            Ok(())
        })?;
        let layers = importer.finish().map_err(describe)?;
        ensure!(
            !layers.is_empty(),
            "these files hold no skills; for ESCO 1.1, give both zips, since one has only the relations"
        );
        Ok(layers)
    }

    pub fn reset_ontology(&self) -> Result<()> {
        self.pool.set_ontologies(true, &[])?;
        self.relink()
    }

    fn relink(&self) -> Result<()> {
        if self.pool.revisions()?.people == 0 {
            Ok(())
        } else {
            self.update_index(&progress::steps("Linking the pool again"))
        }
    }
}
