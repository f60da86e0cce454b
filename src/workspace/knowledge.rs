//! The ontology in use: the built-in one, the imported ones and the team's lessons.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use super::Workspace;
use crate::documents::sources::walk;
use crate::documents::table::MAX_TABLE_BYTES;
use crate::ontology::import::Importer;
use crate::ontology::merge::{Layer, Merged, merge};
use crate::ontology::{Lesson, Ontology, Problem, builtin};
use crate::pool::{OntologySources, Revisions};
use crate::progress;
use crate::skills::Vocabulary;

const PROBLEMS_SHOWN: usize = 20;

pub(super) struct Knowledge {
    pub vocabulary: Arc<Vocabulary>,
    pub lessons: Vec<Lesson>,
    pub revision: i64,
    /// Changes whenever a resume could be read differently, which calls for a new index.
    pub basis: u64,
}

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

impl Knowledge {
    pub fn load(workspace: &Workspace, revisions: Revisions) -> Result<Self> {
        let sources = workspace.pool.ontology_sources()?;
        let lessons = sources.lessons.clone();
        let ontology = build(sources, usize::MAX).context("an imported ontology no longer fits the built-in one; run `shortlister ontology reset`, then import it again")?.ontology;
        let basis = basis(&ontology, revisions.identity);
        let vocabulary = Vocabulary::new(ontology);
        #[cfg(feature = "bert")]
        let vocabulary = vocabulary.with_classifier(&workspace.path(crate::skills::model::classifier::FILE))?;
        Ok(Self { vocabulary: Arc::new(vocabulary), lessons, revision: revisions.ontology, basis })
    }
}

fn build(sources: OntologySources, strict_from: usize) -> Result<Merged> {
    let base = if sources.uses_built_in { builtin::entries().0 } else { Vec::new() };
    let mut layers = sources.layers;
    let strict = strict_from..layers.len();
    layers.extend(Lesson::layer(&sources.lessons));
    merge(base, layers, strict).map_err(describe)
}

fn describe(problems: Vec<Problem>) -> anyhow::Error {
    let mut lines: Vec<String> = problems.iter().take(PROBLEMS_SHOWN).map(Problem::to_string).collect();
    lines.extend((problems.len() > PROBLEMS_SHOWN).then(|| format!("and {} more", problems.len() - PROBLEMS_SHOWN)));
    anyhow!(lines.join("\n"))
}

fn basis(ontology: &Ontology, pool_identity: i64) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    // `build.rs` digests the code that reads resumes.
    (env!("READER_DIGEST"), pool_identity).hash(&mut hasher);
    for skill in ontology.skills() {
        (&ontology[skill].names, ontology[skill].kind, ontology.lineage(skill)).hash(&mut hasher);
    }
    hasher.finish()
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

    /// The ontology in use, without the models that link to it.
    pub fn ontology(&self) -> Result<Ontology> {
        Ok(build(self.pool.ontology_sources()?, usize::MAX)?.ontology)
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

    /// False if the lesson would close a cycle.
    pub fn teach(&self, lesson: &Lesson) -> Result<bool> {
        let vocabulary = self.vocabulary()?;
        if let Lesson::KindOf { skill, group } = lesson
            && vocabulary
                .named(skill)
                .zip(vocabulary.named(group))
                .is_some_and(|(skill, group)| vocabulary.ontology.is_within(group, skill))
        {
            return Ok(false);
        }
        self.pool.teach(lesson)?;
        Ok(true)
    }

    /// Names the ontology in use, for the decision log.
    pub fn ontology_version(&self) -> Result<String> {
        let knowledge = self.knowledge()?;
        Ok(format!("{}-{:08x}", knowledge.revision, knowledge.basis as u32))
    }
}
