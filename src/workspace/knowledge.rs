//! The ontology in use: the built-in one, the imported ones and the team's lessons.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use xxhash_rust::xxh3::xxh3_64;

use super::Workspace;
use crate::derived::Derived;
use crate::ontology::merge::{Merged, merge};
use crate::ontology::{Lesson, Ontology, Problem, SkillId, builtin, id_of};
use crate::pool::{Basis, OntologySources, Revisions};
use crate::skills::model::Centres;
use crate::skills::{Lexicon, Vocabulary};

const PROBLEMS_SHOWN: usize = 20;
const UNFIT: &str =
    "an imported ontology no longer fits the built-in one; run `shortlister ontology reset`, then import it again";

pub(super) struct Knowledge {
    pub vocabulary: Arc<Vocabulary>,
    pub lessons: Vec<Lesson>,
    pub revision: i64,
    pub basis: Basis,
}

impl Knowledge {
    /// With ESCO, building the ontology would be most of the time that a command takes, so it is kept.
    pub fn load(workspace: &Workspace, revisions: Revisions) -> Result<Self> {
        let (pool, lessons) = (&workspace.pool, workspace.pool.lessons()?);
        let sources = (crate::BUILD_DIGEST, revisions.identity, pool.imports_stamp()?, Lesson::layer(&lessons));
        let key = xxh3_64(&postcard::to_stdvec(&sources)?);
        let [kept, kept_centres] =
            ["ontology.cache", "centres.cache"].map(|name| Derived { path: workspace.path(name), key });
        let (ontology, lexicon, basis) = match kept.read() {
            Some(parts) => parts,
            None => {
                let sources = pool.ontology_sources()?;
                let last_import = sources.layers.len();
                let ontology = build_with_lessons_that_fit(sources)?;
                let imported = ontology.skills().filter(|&skill| usize::from(ontology[skill].layer) <= last_import);
                let basis = Basis::new(&ontology, SkillId(imported.count() as u32 + 1), revisions.identity);
                let lexicon = Lexicon::new(&ontology);
                // Another process may have changed the ontology after its key was taken.
                if pool.revisions()?.ontology != revisions.ontology {
                    return Self::load(workspace, pool.revisions()?);
                }
                kept.keep((ontology, lexicon, basis))
            }
        };
        let keep_centres =
            move |work_out: &dyn Fn() -> Centres| kept_centres.read().unwrap_or_else(|| kept_centres.keep(work_out()));
        let vocabulary = Vocabulary::from_parts(lexicon, ontology, key, Box::new(keep_centres));
        #[cfg(feature = "bert")]
        let vocabulary = vocabulary.with_classifier(&workspace.path(crate::skills::model::classifier::FILE))?;
        Ok(Self { vocabulary: Arc::new(vocabulary), lessons, revision: revisions.ontology, basis })
    }
}

pub(super) fn build(sources: OntologySources, strict_from: usize) -> Result<Merged> {
    let base = if sources.uses_built_in { builtin::entries().0 } else { Vec::new() };
    let mut layers = sources.layers;
    let strict = strict_from..layers.len();
    layers.extend(Lesson::layer(&sources.lessons));
    merge(base, layers, strict).map_err(describe)
}

/// Two lessons given at once, or a new built-in ontology, can still close a cycle. That must not put the pool out of reach.
fn build_with_lessons_that_fit(mut sources: OntologySources) -> Result<Ontology> {
    let mut built = build(sources.clone(), usize::MAX);
    if built.is_err() {
        let lessons = std::mem::take(&mut sources.lessons);
        built = build(sources.clone(), usize::MAX);
        for lesson in lessons {
            sources.lessons.push(lesson);
            match build(sources.clone(), usize::MAX) {
                Ok(with_it) => built = Ok(with_it),
                Err(_) => _ = sources.lessons.pop(),
            }
        }
    }
    Ok(built.context(UNFIT)?.ontology)
}

fn closes_a_cycle(lesson: &Lesson, earlier: &[Lesson], vocabulary: &Vocabulary) -> bool {
    let Lesson::KindOf { skill, group } = lesson else { return false };
    let holds_the_group = |label: &str| {
        let named = vocabulary.named(label).zip(vocabulary.named(group));
        id_of(label) == id_of(group) || named.is_some_and(|(node, group)| vocabulary.ontology.is_within(group, node))
    };
    // A lesson keeps its group's name after the lesson that made that group is taken back.
    let is_beneath = |other: &Lesson| matches!(other, Lesson::KindOf { skill: member, group } if id_of(group) == id_of(skill) && holds_the_group(member));
    holds_the_group(skill) || earlier.iter().any(is_beneath)
}

pub(super) fn describe(problems: Vec<Problem>) -> anyhow::Error {
    let mut lines: Vec<String> = problems.iter().take(PROBLEMS_SHOWN).map(Problem::to_string).collect();
    lines.extend((problems.len() > PROBLEMS_SHOWN).then(|| format!("and {} more", problems.len() - PROBLEMS_SHOWN)));
    anyhow!(lines.join("\n"))
}

impl Workspace {
    /// The ontology in use, without the models that link to it.
    pub fn ontology(&self) -> Result<Ontology> {
        build_with_lessons_that_fit(self.pool.ontology_sources()?)
    }

    /// False if the lesson would close a cycle.
    pub fn teach(&self, lesson: &Lesson) -> Result<bool> {
        if closes_a_cycle(lesson, &self.pool.lessons()?, &*self.vocabulary()?) {
            return Ok(false);
        }
        self.pool.teach(lesson)?;
        Ok(true)
    }
}
