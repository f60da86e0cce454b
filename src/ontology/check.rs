//! What a hand-edited ontology should get right beyond being a graph.

use super::{Kind, Name, Ontology, Problem, ROOT_ID, SkillId};
use crate::text::{Language, hash_path, words};

impl Ontology {
    /// Orphans, names that two entries share, and missing labels, among the entries that `is_checked` picks.
    pub fn check(&self, is_checked: impl Fn(SkillId) -> bool) -> Vec<Problem> {
        let mut problems = Vec::new();
        let key = |name: &Name| {
            words(&name.text)
                .iter()
                .fold(u64::from(name.text.starts_with('.')), |path, word| hash_path(path, word.form))
        };
        let unchecked = self.skills().filter(|&skill| !is_checked(skill));
        let mut owners: rustc_hash::FxHashMap<u64, SkillId> =
            unchecked.flat_map(|skill| self[skill].names.iter().map(move |name| (key(name), skill))).collect();
        for skill in self.skills().filter(|&skill| is_checked(skill)) {
            let entry = &self[skill];
            let mut report = |fault: String| problems.push(entry.problem(format!("\"{}\" {fault}", entry.label())));
            if entry.parents.is_empty() {
                report(format!("has no parent; write \"in: {ROOT_ID}\" if it is a new domain"));
            }
            for name in &entry.names {
                let owner = *owners.entry(key(name)).or_insert(skill);
                if owner != skill {
                    report(format!(
                        "shares the name \"{}\" with \"{}\" ({}, line {})",
                        name.text,
                        self[owner].label(),
                        self[owner].place.file,
                        self[owner].place.line
                    ));
                }
            }
            // A company's own terms need only the languages that it works in.
            let is_built_in = entry.layer == 0;
            let is_group = self.children(skill).any(|child| self[child].layer == entry.layer);
            let untranslated = Language::FIVE.into_iter().filter(|&language| {
                is_built_in && entry.kind != Kind::Product && entry.translation(language).is_none()
            });
            let mut missing: Vec<&str> = untranslated.map(Language::code).collect();
            missing.extend((is_group && entry.plural.is_none()).then_some("plural"));
            missing.extend((is_group && is_built_in && entry.french_plural.is_none()).then_some("fr-plural"));
            if !missing.is_empty() {
                report(format!("lacks {}", missing.join(", ")));
            }
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::super::{builtin, outline};
    use super::*;

    #[test]
    fn the_built_in_ontology_is_sound() {
        let (entries, mut problems) = builtin::entries();
        let ontology = Ontology::build(entries).unwrap_or_else(|problems| panic!("{problems:#?}"));
        problems.extend(ontology.check(|_| true));
        assert_eq!(problems.iter().map(Problem::to_string).collect::<Vec<_>>(), [""; 0]);
        let roles = ontology.skills().filter(|&skill| ontology.is_role(skill)).count();
        assert!(roles >= 400 && ontology.node_count() - roles >= 3000);
    }

    #[test]
    fn each_kind_of_fault_is_found() {
        let faults = |text| -> Vec<String> {
            let problems = Ontology::build(outline::parse("t", text).0)
                .map_or_else(|problems| problems, |ontology| ontology.check(|_| true));
            problems.into_iter().map(|problem| problem.message).collect()
        };
        assert_eq!(faults("* A | in: B\n* B | in: A"), ["the parents form a cycle: A, B"]);
        assert_eq!(faults("* A | in: Z"), ["\"A\" has the parent \"z\", which is not in the ontology"]);
        assert!(faults("* A")[0].contains("has no parent"));
        assert!(faults("* A | in: skill\n* B | in: skill | aka: a")[0].contains("shares the name \"a\" with \"A\""));
        assert_eq!(faults("- a | in: skill | fr: a\n  * B"), ["\"a\" lacks de, es, it, plural, fr-plural"]);
    }
}
