//! Lays imported ontologies over the built-in one, so that Python stays one skill.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::graph::ROLES_ID;
use super::{Entry, Kind, Lesson, Ontology, Problem, ROOT_ID, id_of};
use crate::text::{hash_path, words};

/// One import, kept as it was read, because the built-in ontology beneath it changes with releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    /// Its faults are not the user's to mend: a missing parent is mentioned rather than refused.
    pub is_official: bool,
    pub entries: Vec<Entry>,
}

pub struct Merged {
    pub ontology: Ontology,
    /// Links that were left out because their other end is missing.
    pub remarks: Vec<Problem>,
    /// How many of each layer's entries were already there.
    pub shared: Vec<usize>,
}

/// The layers in `strict` are new, and fail on a missing parent unless they are official.
pub fn merge(base: Vec<Entry>, layers: Vec<Layer>, strict: std::ops::Range<usize>) -> Result<Merged, Vec<Problem>> {
    let mut merger = Merger::default();
    let has_layers = !layers.is_empty();
    let base_roles = role_ids(if has_layers { &base } else { &[] });
    for entry in base {
        let is_role = base_roles.contains(&entry.id);
        merger.entries.push(entry);
        if has_layers {
            merger.register(merger.entries.len() - 1, is_role);
        }
    }
    let is_strict: Vec<bool> =
        layers.iter().enumerate().map(|(index, layer)| strict.contains(&index) && !layer.is_official).collect();
    let lessons = layers.iter().position(|layer| layer.name == Lesson::LAYER);
    let mut links = Vec::new();
    let shared =
        layers.into_iter().enumerate().map(|(index, layer)| merger.add_layer(layer, index, &mut links)).collect();
    let (mut remarks, mut problems) = (Vec::new(), Vec::new());
    for link in links {
        let target = merger.find(&link.target).map(|target| merger.entries[target].id.clone());
        let entry = &mut merger.entries[link.entry];
        match target {
            Some(id) if id == entry.id && link.is_from_merged => {}
            Some(id) => {
                entry.taught_parents += usize::from(link.is_from_merged && Some(link.layer) == lessons);
                if link.is_parent { &mut entry.parents } else { &mut entry.implies }.push(id)
            }
            None if link.target == ROOT_ID => {
                entry.parents.extend((link.is_parent && !link.is_from_merged).then_some(link.target));
            }
            None => {
                let relation = if link.is_parent { "has the parent" } else { "implies" };
                let problem = link.place.problem(format!(
                    "\"{}\" {relation} \"{}\", which is not in the ontology",
                    entry.label(),
                    link.target
                ));
                if is_strict[link.layer] { &mut problems } else { &mut remarks }.push(problem);
            }
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    Ok(Merged { ontology: Ontology::build(merger.entries)?, remarks, shared })
}

#[derive(Default)]
struct Merger {
    entries: Vec<Entry>,
    by_id: FxHashMap<String, usize>,
    /// Keyed by the name's words, and whether it names a role.
    by_name: FxHashMap<(u64, bool), (usize, bool)>,
}

/// A parent or implication, resolved once every layer is in.
struct Link {
    entry: usize,
    target: String,
    is_parent: bool,
    is_from_merged: bool,
    layer: usize,
    place: super::Place,
}

impl Merger {
    fn add_layer(&mut self, layer: Layer, index: usize, links: &mut Vec<Link>) -> usize {
        let roles = role_ids(&layer.entries);
        let (mut added, mut shared) = (Vec::new(), 0);
        let first_new = self.entries.len();
        for mut entry in layer.entries {
            let is_role = roles.contains(&entry.id);
            let (mut parents, implies, place) =
                (std::mem::take(&mut entry.parents), std::mem::take(&mut entry.implies), entry.place.clone());
            let (position, is_merged) = match self.twin(&entry, is_role, layer.is_official) {
                Some(position) => {
                    // An official list does not move a known skill, which would change every similarity around it.
                    if layer.is_official && self.entries[position].layer == 0 {
                        parents.clear();
                    }
                    shared += usize::from(position < first_new);
                    self.absorb(position, entry, layer.is_official);
                    (position, position < first_new)
                }
                None => {
                    entry.layer = (index + 1).min(255) as u8;
                    self.by_id.insert(entry.id.clone(), self.entries.len());
                    self.entries.push(entry);
                    (self.entries.len() - 1, false)
                }
            };
            added.push((position, is_role));
            let targets = parents.into_iter().map(|id| (id, true)).chain(implies.into_iter().map(|id| (id, false)));
            links.extend(targets.map(|(target, is_parent)| Link {
                entry: position,
                target,
                is_parent,
                is_from_merged: is_merged,
                layer: index,
                place: place.clone(),
            }));
        }
        // Only now, since two entries of one layer that share a name are two skills.
        added.into_iter().for_each(|(position, is_role)| self.register(position, is_role));
        shared
    }

    fn register(&mut self, position: usize, is_role: bool) {
        let entry = &self.entries[position];
        self.by_id.insert(entry.id.clone(), position);
        // ESCO's other labels are too loose to merge on.
        let names = if entry.id.starts_with("http") { &entry.names[..1] } else { &entry.names[..] };
        for name in names.iter().filter(|name| name.language == entry.names[0].language) {
            self.by_name.entry((name_key(&name.text), is_role)).or_insert((position, name.ambiguous));
        }
    }

    fn twin(&self, entry: &Entry, is_role: bool, is_official: bool) -> Option<usize> {
        self.by_id.get(&entry.id).copied().or_else(|| {
            let &(position, is_ambiguous) = self.by_name.get(&(name_key(entry.label()), is_role))?;
            let is_name = |kind| kind == Kind::Product;
            let is_same_sense =
                !is_ambiguous || !is_official || is_name(entry.kind) == is_name(self.entries[position].kind);
            (is_same_sense && !(is_official && entry.kind == Kind::Heading)).then_some(position)
        })
    }

    fn absorb(&mut self, position: usize, twin: Entry, is_official: bool) {
        let entry = &mut self.entries[position];
        if !self.by_id.contains_key(&twin.id) {
            self.by_id.insert(twin.id.clone(), position);
            entry.other_ids.push(twin.id);
        }
        for mut name in twin.names {
            name.ambiguous |= is_official && entry.names[0].ambiguous;
            entry.add_name(name);
        }
        entry.plural = twin.plural.or(entry.plural.take());
        entry.french_plural = twin.french_plural.or(entry.french_plural.take());
        if !is_official && entry.layer == 0 {
            // A cycle that the new file closes is then reported in that file.
            entry.place = twin.place;
        }
    }

    /// By id, or by any name, as a company's file may call a known parent by its alias.
    fn find(&self, id: &str) -> Option<usize> {
        let by_name = |is_role| self.by_name.get(&(name_key(id), is_role)).map(|&(position, _)| position);
        self.by_id
            .get(id)
            .or_else(|| self.by_id.get(&id_of(id)))
            .copied()
            .or_else(|| by_name(false))
            .or_else(|| by_name(true))
    }
}

/// Without a qualifier, as in "Python (computer programming)" or its id.
fn name_key(name: &str) -> u64 {
    let bare = name.split_once(" (").or(name.split_once("-(")).map_or(name, |(bare, _)| bare);
    words(bare).iter().fold(0, |path, word| hash_path(path, word.singular))
}

fn role_ids(entries: &[Entry]) -> FxHashSet<String> {
    // Outlines list parents first, and ESCO's occupations all name the top of the roles.
    let mut roles = FxHashSet::from_iter([ROLES_ID.to_owned()]);
    for entry in entries {
        if entry.parents.iter().any(|parent| roles.contains(parent)) {
            roles.insert(entry.id.clone());
        }
    }
    roles
}
