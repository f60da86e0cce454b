//! Importing other ontologies.

use proptest::prelude::*;
use serde_json::json;
use shortlister::ontology::{Ontology, outline};

use crate::fixtures::zip;
use crate::support::{Home, each, seeded};

fn linked(home: &Home, labels: &str) -> Vec<String> {
    each(&json!(home.run(&["link", "--json"], labels).lines()), "skill")
}

fn relation(home: &Home, wanted: &str, held: &str) -> serde_json::Value {
    home.run(&["ontology", "relate", "--json"], &format!("{wanted}\t{held}\n")).json()
}

/// A few invented concepts in ESCO's layout. Version 1.2 adds label columns and a language suffix to the relations.
fn write_esco(home: &Home, is_newer: bool) {
    let header = "conceptType,conceptUri,preferredLabel,altLabels";
    let skills = format!(
        "{header}\nKnowledgeSkillCompetence,http://e/skill/1,Python (computer programming),\"Python 3K\nPy3K\"\nKnowledgeSkillCompetence,http://e/skill/2,tune harpsichords,\nKnowledgeSkillCompetence,http://e/skill/3,restring lutes,\nKnowledgeSkillCompetence,http://e/skill/4,carve oboe reeds,"
    );
    let edges = [("skill/1", "g"), ("skill/2", "g"), ("skill/3", "g"), ("skill/4", "gone")];
    let relations = match is_newer {
        true => ["conceptType,conceptUri,conceptLabel,broaderType,broaderUri".into()]
            .into_iter()
            .chain(edges.map(|(child, parent)| format!("x,http://e/{child},x,x,http://e/{parent}")))
            .collect::<Vec<_>>(),
        false => ["conceptUri,broaderUri".into()]
            .into_iter()
            .chain(edges.map(|(child, parent)| format!("http://e/{child},http://e/{parent}")))
            .collect(),
    };
    let groups = format!("{header}\nSkillGroup,http://e/g,maintaining instruments,");
    let occupations = format!("{header}\nOccupation,http://e/occupation/1,lute maker,");
    home.write(
        "esco/en.zip",
        zip(&[
            ("skills_en.csv", skills.as_bytes()),
            ("skillGroups_en.csv", groups.as_bytes()),
            ("occupations_en.csv", occupations.as_bytes()),
        ]),
    );
    home.write(
        if is_newer { "esco/broaderRelationsSkillPillar_en.csv" } else { "esco/broaderRelationsSkillPillar.csv" },
        relations.join("\n"),
    );
    home.write(
        "esco/skills_fr.csv",
        format!("{header}\nKnowledgeSkillCompetence,http://e/skill/2,accorder des clavecins,"),
    );
}

#[test]
fn esco_merges_without_rescaling_or_replaces() {
    for is_newer in [false, true] {
        let home = Home::new();
        write_esco(&home, is_newer);
        let before = relation(&home, "Python", "Ruby");
        let summary = home.ok(&["ontology", "import", "esco"]).json();
        assert!(
            summary["imported"][0]["already_known"] == 2
                && summary["reattached"][0]["message"].as_str().unwrap().contains("carve oboe reeds"),
            "{summary}"
        );
        assert_eq!(relation(&home, "Python", "Ruby"), before);
        assert_eq!(relation(&home, "accorder des clavecins", "restring lutes")["ancestor"], "maintaining instruments");
        if is_newer {
            assert_eq!(linked(&home, "Python 3K\nDocker\n"), ["python", "docker"]);
        } else {
            home.ok(&["ontology", "import", "--replace", "esco"]);
            assert_eq!(
                linked(&home, "Python\nDocker\ntuning a harpsichord\n"),
                ["http://e/skill/1", "null", "http://e/skill/2"]
            );
        }
    }
}

#[test]
fn onet_skos_tables_and_outlines_all_import() {
    let home = Home::new();
    home.write("in/Technology Skills.txt", "O*NET-SOC Code\tExample\tCommodity Code\tCommodity Title\n1\tQuillbase\t43230001\tLedger software\n1\tInkwell Pro\t43230001\tLedger software\n1\tMicrosoft Excel\t43239901\tOther software");
    home.write("in/UNSPSC Reference.txt", "Commodity Code\tCommodity Title\tClass Code\tClass Title\n43230001\tLedger software\t43230000\tBusiness software");
    home.write("in/ours.ttl", "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<g> skos:prefLabel \"kiln firing\"@en ; skos:narrower <a> .\n<a> skos:prefLabel \"raku\"@en .\n<b> skos:prefLabel \"saggar\"@en ; skos:broader <g> .");
    home.write("in/ours.csv", "Skill;Parent;Category;Aliases\nZorblax;front-end frameworks;;ZBX\nWarpdesk;;house tools;\nWeftdesk;;house tools;");
    home.write("in/ours.skills", "* Gloomlang | in: scripting language | implies: Linux");
    assert_eq!(home.ok(&["ontology", "import", "in"]).json()["reattached"].as_array().unwrap().len(), 1);
    for (wanted, held, ancestor) in [
        ("Quillbase", "Inkwell Pro", "ledger software"),
        ("raku", "saggar", "kiln firing"),
        ("Angular", "ZBX", "front-end framework"),
        ("Warpdesk", "Weftdesk", "house tools"),
        ("Python", "Gloomlang", "scripting language"),
    ] {
        assert_eq!(relation(&home, wanted, held)["ancestor"], ancestor);
    }
    assert_eq!(home.ok(&["ontology", "show", "Gloomlang"]).json()["implies"], json!(["Linux"]));
}

#[test]
fn a_fault_in_a_companys_file_is_placed_and_changes_nothing() {
    let home = Home::new();
    for (name, text, expected) in [
        (
            "a.skills",
            "* Fine | in: SQL\n* Loop | in: Hoop\n* Hoop | in: Loop",
            "a.skills, line 3: the parents form a cycle: Loop, Hoop",
        ),
        ("b.csv", "skill,parent\nFine,SQL\n\nLost,Nowhere", "b.csv, line 4: \"Lost\" has the parent \"nowhere\""),
        (
            "c.ttl",
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<a> skos:prefLabel \"Fine\" ;\n skos:broader <z> .",
            "c.ttl, line 2",
        ),
    ] {
        home.write(name, text);
        let run = home.run(&["ontology", "import", name], "");
        assert!(run.status == 1 && run.stderr.contains(expected), "{}", run.stderr);
        assert_eq!(home.run(&["ontology", "show", "Hoop"], "").status, 1);
    }
}

#[test]
fn the_pool_is_linked_again_and_open_searches_survive() {
    let home = Home::with(&[
        json!({"id": "z", "text": "Built shops with Zorblax."}),
        json!({"id": "a", "skills": ["Angular"]}),
    ]);
    assert_eq!(each(&home.chat(&["find Angular"])[0]["candidates"], "id"), ["a"]);
    home.write("ours.skills", "* Zorblax | in: front-end framework");
    home.ok(&["ontology", "import", "ours.skills"]);
    let reply = &home.chat(&["top 5"])[0];
    assert!(reply["text"].as_str().unwrap().contains("Zorblax is close to Angular"), "{reply}");
    home.write("only.skills", "* Basketry | in: skill");
    home.ok(&["ontology", "import", "--replace", "only.skills"]);
    assert_eq!(each(&home.chat(&["top 5"])[0]["candidates"], "id"), ["a"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_outline_gives_a_graph_or_problems(text in r"(\n {0,4}[*=-] [a-d]| \| (in|implies|aka|fr): [a-d?;]{0,3}|\PC){0,20}") {
        match Ontology::build(outline::parse("t", &text).0) {
            Ok(ontology) => prop_assert!(ontology.skills().all(|skill| ontology.parents(skill).all(|parent| ontology.depth(parent) < ontology.depth(skill)))),
            Err(problems) => prop_assert!(problems.iter().all(|problem| problem.place.line > 0)),
        }
    }
}
