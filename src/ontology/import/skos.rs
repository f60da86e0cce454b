//! SKOS concepts in Turtle: their labels, and `broader` or `narrower` links.

use std::collections::BTreeMap;

use oxrdf::{Term, Triple};
use oxttl::TurtleParser;

use crate::ontology::{Entry, Kind, Name, Place, Problem};
use crate::text::Language;

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";

#[derive(Default)]
struct Concept {
    line: u32,
    preferred: Vec<Name>,
    others: Vec<Name>,
    parents: Vec<String>,
    is_scheme: bool,
}

pub(super) fn parse(file: &str, text: &str) -> (Vec<Entry>, Vec<Problem>) {
    let file = std::sync::Arc::<str>::from(file);
    let place = |line| Place { file: file.clone(), line };
    let mut parser = TurtleParser::new().with_base_iri("skos:/").expect("the base is valid").low_level();
    let mut concepts = BTreeMap::new();
    // Feeding one line at a time tells on which line each statement stands.
    for (line, number) in text.split_inclusive('\n').map(Some).chain([None]).zip(1..) {
        match line {
            Some(line) => parser.extend_from_slice(line.as_bytes()),
            None => parser.end(),
        }
        while let Some(parsed) = parser.parse_next() {
            match parsed {
                Ok(triple) => note(&mut concepts, triple, number),
                Err(error) => {
                    return (
                        Vec::new(),
                        vec![place(error.location().start.line as u32 + 1).problem(error.message().to_owned())],
                    );
                }
            }
        }
    }
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for (id, mut concept) in concepts.into_iter().filter(|(_, concept)| !concept.is_scheme) {
        concept.preferred.sort_by_key(|name| name.language);
        let mut names = concept.preferred.into_iter().chain(concept.others);
        let Some(label) = names.next() else {
            problems.push(place(concept.line).problem(format!("<{id}> has no skos:prefLabel")));
            continue;
        };
        let mut entry = Entry { parents: concept.parents, ..Entry::new(id, Kind::Term, label, place(concept.line)) };
        names.for_each(|name| entry.add_name(name));
        entries.push(entry);
    }
    (entries, problems)
}

fn note(concepts: &mut BTreeMap<String, Concept>, triple: Triple, line: u32) {
    let id = |term: String| term.trim_matches(['<', '>']).to_owned();
    let (subject, object) = (id(triple.subject.to_string()), id(triple.object.to_string()));
    let property = triple.predicate.as_str().strip_prefix(SKOS).unwrap_or_default();
    let is_scheme = object.strip_prefix(SKOS).is_some_and(|class| matches!(class, "ConceptScheme" | "Collection"));
    if !is_scheme && !matches!(property, "prefLabel" | "altLabel" | "hiddenLabel" | "broader" | "narrower") {
        return;
    }
    let (about, other) = if property == "narrower" { (object, subject) } else { (subject, object) };
    let concept = concepts.entry(about).or_insert_with(|| Concept { line, ..Concept::default() });
    match triple.object {
        _ if is_scheme => concept.is_scheme = true,
        Term::Literal(literal) => {
            let name = Name::new(literal.value(), Language::from_code(literal.language().unwrap_or("en")));
            if property == "prefLabel" { &mut concept.preferred } else { &mut concept.others }.push(name);
        }
        _ => concept.parents.push(other),
    }
}
