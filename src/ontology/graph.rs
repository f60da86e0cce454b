//! The validated DAG, with everything that ranking asks of a node worked out once.

use std::ops::Index;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Kind, Name, Place, Problem, ROOT_ID};
use crate::text::Language;

/// Real ontologies stay under 15 levels. The limit keeps the lists of ancestors short.
const MAX_DEPTH: u16 = 40;
pub(super) const ROLES_ID: &str = "job-role";

/// A node's place in one loaded ontology. Stores that outlive the ontology keep [`Entry::id`] instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SkillId(pub u32);

impl SkillId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }
}

impl From<NodeIndex> for SkillId {
    fn from(node: NodeIndex) -> Self {
        Self(node.index() as u32)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ontology {
    /// An edge leads from a skill to a broader one.
    graph: DiGraph<Entry, ()>,
    by_id: FxHashMap<String, SkillId>,
    facts: Vec<Facts>,
    depth: u16,
    /// How many entries each layer has.
    layer_sizes: Vec<u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Facts {
    /// The node and all its ancestors, sorted.
    lineage: Vec<SkillId>,
    implied: Vec<SkillId>,
    fields: Vec<SkillId>,
    depth: u16,
    /// The node and its descendants from the same layer.
    family_size: u32,
    is_role: bool,
}

impl Ontology {
    /// The built-in ontology, which a test keeps free of problems.
    pub fn built_in() -> Self {
        Self::build(super::builtin::entries().0).expect("the built-in ontology is valid")
    }

    /// Fails on a repeated id, a missing parent or a cycle. An entry without a parent hangs from the root.
    pub fn build(entries: Vec<Entry>) -> Result<Self, Vec<Problem>> {
        let root = Entry::new(ROOT_ID.into(), Kind::Heading, Name::new(ROOT_ID, Language::En), Place::default());
        let mut graph: DiGraph<Entry, ()> = DiGraph::with_capacity(entries.len() + 1, entries.len() * 2);
        let mut by_id = FxHashMap::default();
        let mut problems = Vec::new();
        for entry in std::iter::once(root).chain(entries) {
            let skill = SkillId(graph.node_count() as u32);
            if let Some(first) = by_id.insert(entry.id.clone(), skill) {
                let first = &graph[first.node()].place;
                problems.push(entry.problem(format!(
                    "\"{}\" is already defined in {}, line {}",
                    entry.label(),
                    first.file,
                    first.line
                )));
            }
            for id in &entry.other_ids {
                by_id.entry(id.clone()).or_insert(skill);
            }
            graph.add_node(entry);
        }
        let mut implications = vec![Vec::new(); graph.node_count()];
        for node in graph.node_indices().skip(1) {
            let entry = &graph[node];
            let mut resolve = |ids: &[String], relation: &str| -> Vec<SkillId> {
                let missing = ids.iter().filter(|id| !by_id.contains_key(*id));
                problems.extend(missing.map(|id| {
                    entry.problem(format!("\"{}\" {relation} \"{id}\", which is not in the ontology", entry.label()))
                }));
                ids.iter().filter_map(|id| by_id.get(id).copied()).collect()
            };
            implications[node.index()] = resolve(&entry.implies, "implies");
            let mut parents = resolve(&entry.parents, "has the parent");
            if parents.is_empty() {
                parents.push(SkillId::ROOT);
            }
            // petgraph lists the newest edge first, and the first parent is the main one.
            for parent in parents.into_iter().rev() {
                graph.update_edge(node, parent.node(), ());
            }
        }
        let order = toposort(&graph, None).unwrap_or_else(|_| {
            problems.extend(cycles(&graph));
            Vec::new()
        });
        if !problems.is_empty() {
            return Err(problems);
        }
        let mut ontology = Self {
            facts: vec![Facts::default(); graph.node_count()],
            graph,
            by_id,
            depth: 1,
            layer_sizes: vec![0; 256],
        };
        for skill in order.into_iter().rev().map(SkillId::from) {
            ontology.settle(skill).map_err(|problem| vec![problem])?;
        }
        for skill in ontology.skills() {
            ontology.facts[skill.index()].implied = ontology.follow_implications(skill, &implications);
        }
        Ok(ontology)
    }

    /// Works out a node's facts from those of its parents.
    fn settle(&mut self, skill: SkillId) -> Result<(), Problem> {
        let mut facts = Facts { lineage: vec![skill], is_role: self[skill].id == ROLES_ID, ..Facts::default() };
        for parent in self.parents(skill) {
            let parent = &self.facts[parent.index()];
            facts.lineage.extend(&parent.lineage);
            facts.depth = facts.depth.max(parent.depth + 1);
            facts.is_role |= parent.is_role;
        }
        let entry = &self[skill];
        let own_parents =
            entry.parents[..entry.parents.len() - entry.taught_parents].iter().filter_map(|id| self.find(id));
        facts.fields = own_parents.flat_map(|parent| self.fields(parent)).copied().collect();
        facts.fields.extend((facts.fields.is_empty() && skill != SkillId::ROOT).then_some(skill));
        facts.fields.sort_unstable();
        facts.fields.dedup();
        if facts.depth > MAX_DEPTH {
            return Err(
                self[skill].problem(format!("\"{}\" lies more than {MAX_DEPTH} levels deep", self[skill].label()))
            );
        }
        facts.lineage.sort_unstable();
        facts.lineage.dedup();
        let layer = self[skill].layer;
        self.layer_sizes[usize::from(layer)] += 1;
        for &ancestor in &facts.lineage {
            self.facts[ancestor.index()].family_size += u32::from(self[ancestor].layer == layer);
        }
        facts.family_size = 1;
        self.depth = self.depth.max(facts.depth);
        self.facts[skill.index()] = facts;
        Ok(())
    }

    fn follow_implications(&self, skill: SkillId, direct: &[Vec<SkillId>]) -> Vec<SkillId> {
        let mut reached = vec![skill];
        let (mut next, mut seen) = (0, rustc_hash::FxHashSet::default());
        while let Some(&current) = reached.get(next) {
            for &implied in self.lineage(current).iter().flat_map(|ancestor| &direct[ancestor.index()]) {
                if implied != skill && seen.insert(implied) {
                    reached.push(implied);
                }
            }
            next += 1;
        }
        reached.retain(|&implied| !self.is_within(skill, implied));
        reached
    }

    /// The number of nodes, root included.
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// Every node but the root.
    pub fn skills(&self) -> impl Iterator<Item = SkillId> + use<> {
        (1..self.node_count() as u32).map(SkillId)
    }

    pub fn find(&self, id: &str) -> Option<SkillId> {
        self.by_id.get(id).copied()
    }

    pub fn parents(&self, skill: SkillId) -> impl Iterator<Item = SkillId> {
        self.graph.neighbors_directed(skill.node(), Outgoing).map(SkillId::from)
    }

    pub fn children(&self, skill: SkillId) -> impl Iterator<Item = SkillId> {
        self.graph.neighbors_directed(skill.node(), Incoming).map(SkillId::from)
    }

    /// The skill and all its ancestors.
    pub fn lineage(&self, skill: SkillId) -> &[SkillId] {
        &self.facts[skill.index()].lineage
    }

    /// Is `skill` the same as `group`, or more specific?
    pub fn is_within(&self, skill: SkillId, group: SkillId) -> bool {
        self.lineage(skill).binary_search(&group).is_ok()
    }

    /// What anyone with this skill also has, apart from its ancestors.
    pub fn implied(&self, skill: SkillId) -> &[SkillId] {
        &self.facts[skill.index()].implied
    }

    /// The topmost groups that it lies within. A lesson about a known skill adds none, so no resume reads differently.
    pub fn fields(&self, skill: SkillId) -> &[SkillId] {
        &self.facts[skill.index()].fields
    }

    pub fn share_a_field(&self, one: SkillId, other: SkillId) -> bool {
        self.fields(one).iter().any(|field| self.fields(other).contains(field))
    }

    /// The longest path from the root.
    pub fn depth(&self, skill: SkillId) -> u16 {
        self.facts[skill.index()].depth
    }

    pub fn max_depth(&self) -> u16 {
        self.depth
    }

    /// Is it a job title rather than a skill?
    pub fn is_role(&self, skill: SkillId) -> bool {
        self.facts[skill.index()].is_role
    }

    /// Information content: 1 for a leaf, 0 for a group that holds everything.
    ///
    /// Only entries of the node's own layer count, so an import rescales nothing that was there before.
    pub fn specificity(&self, skill: SkillId) -> f32 {
        // In a short company list, a group of three is still a narrow group.
        const SMALLEST_UNIVERSE: u32 = 1000;
        if skill == SkillId::ROOT {
            return 0.0;
        }
        let universe = self.layer_sizes[usize::from(self[skill].layer)].max(SMALLEST_UNIVERSE);
        1.0 - (self.facts[skill.index()].family_size as f32).ln() / (universe as f32).ln()
    }
}

impl Index<SkillId> for Ontology {
    type Output = Entry;

    fn index(&self, skill: SkillId) -> &Entry {
        &self.graph[skill.node()]
    }
}

fn cycles(graph: &DiGraph<Entry, ()>) -> Vec<Problem> {
    let is_cycle = |nodes: &Vec<NodeIndex>| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]);
    let describe = |mut nodes: Vec<NodeIndex>| {
        nodes.sort_unstable();
        let labels: Vec<&str> = nodes.iter().take(8).map(|&node| graph[node].label()).collect();
        graph[nodes[nodes.len() - 1]].problem(format!("the parents form a cycle: {}", labels.join(", ")))
    };
    kosaraju_scc(graph).into_iter().filter(is_cycle).map(describe).collect()
}
