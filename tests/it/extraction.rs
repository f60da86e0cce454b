//! The kinds of text that keyword matchers get wrong.

use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::{Value, json};
use shortlister::documents::{Offer, Resume};
use shortlister::ontology::Ontology;
use shortlister::pool::{Analysis, Person, PersonKey};
use shortlister::skills::Vocabulary;
use shortlister::text::words;

use crate::support::{Home, say, seeded, text_of, web_team};

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(Ontology::built_in()));

fn skills(text: &str) -> Vec<&'static str> {
    VOCABULARY.skills_in(text, &words(text)).iter().map(|mention| VOCABULARY.ontology[mention.skill].label()).collect()
}

#[test]
fn names_are_found_whole_and_ordinary_words_are_not() {
    for (text, expected) in [
        ("C++, C#, .NET and Node.js.", &["C++", "C#", ".NET", "Node.js"][..]),
        ("R&D lead, C-level contacts, John R. Doe", &[]),
        ("Languages: C, R, Java", &["C", "R", "Java"]),
        ("JavaScript, a reactive page", &["JavaScript"]),
        ("Go to the services in Go and Rust", &["Go", "Rust"]),
        ("react quickly, swift service, spring menu", &[]),
        ("Sous Chef since Spring 2015", &[]),
        ("Cloud (GCP, AWS), CI/CD, machine\nlearning", &["Google Cloud", "AWS", "CI/CD", "machine learning"]),
        ("built a distributed system", &["distributed system"]),
        ("*ASP.NET* and “Angular”", &["ASP.NET", "Angular"]),
        ("No degree needed. Python required", &["Python"]),
        ("PHP is no longer required", &[]),
        ("No experience with Java or Scala, but not only Rust and Kotlin", &["Rust", "Kotlin"]),
        ("lives in Leeds", &[]),
        ("unit and integration testing", &["unit testing", "integration testing"]),
        ("see github.com/someone or write to someone@outlook.com", &[]),
    ] {
        let mut found = skills(text);
        found.retain(|label| *label != "cloud computing");
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn evidence_keeps_its_place_across_ligatures() {
    let text = "Pipelines in Airﬂow feeding Snowﬂake.";
    let quoted: Vec<&str> =
        VOCABULARY.skills_in(text, &words(text)).into_iter().map(|mention| &text[mention.span]).collect();
    assert_eq!(quoted, ["Airﬂow", "Snowﬂake"]);
}

#[test]
fn the_traps_are_read_rightly() {
    let home = Home::with(&web_team());
    let ranker = home.workspace().ranker().unwrap();
    for line in include_str!("../fixtures/traps.jsonl").lines() {
        let trap: Value = serde_json::from_str(line).unwrap();
        let text = trap["text"].as_str().unwrap();
        let found: Vec<_> = match trap["kind"] == "offer" {
            true => ranker
                .query_of(&Offer { text: text.into(), ..Offer::default() })
                .unwrap()
                .criteria
                .iter()
                .filter_map(|criterion| criterion.target.skill(&VOCABULARY))
                .collect(),
            false => VOCABULARY.skills_in(text, &words(text)).iter().map(|mention| mention.skill).collect(),
        };
        for (key, is_wanted) in [("has", true), ("lacks", false)] {
            for label in trap[key].as_array().unwrap() {
                assert_eq!(
                    found.contains(&VOCABULARY.named(label.as_str().unwrap()).unwrap()),
                    is_wanted,
                    "{label} in {text}"
                );
            }
        }
    }
}

#[test]
fn a_qualified_label_counts_and_a_french_twin_scores_the_same() {
    let job = |id: &str, title: &str, text: &str| json!({"id": id, "experiences": [{"title": title, "start": "2019-01", "end": "2023-06", "text": text}]});
    let home = Home::with(&[
        job("en", "Accountant", "Payroll and project management."),
        job("fr", "Comptable", "Paie et gestion de projet."),
        json!({"id": "label", "skills": ["Python (primary)"]}),
    ]);
    let engine = home.engine();
    let listed = say(&engine, "a", "find accountant, payroll, project management").message.candidates;
    assert!(listed.len() == 2 && listed[0].score == listed[1].score, "{listed:#?}");
    assert_eq!(say(&engine, "b", "find Python").message.candidates[0].score, 1.0);
    assert!(text_of(&say(&engine, "c", "new search: somebody nice for the team")).contains("no skill"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_read_without_a_panic(text in r"(IDS/IPS|50lbs|C\+\+|\.NET|Go|R|no|and|or|unit|accounts|payable|testing|[ ,./&'’\n-]|\PC){0,30}") {
        for mention in VOCABULARY.skills_in(&text, &words(&text)) {
            prop_assert!(text.get(mention.span).is_some_and(|quoted| !quoted.is_empty()));
        }
    }

    #[test]
    fn any_resume_is_analysed_whatever_stands_beside_the_name(
        text in r"((Ada Byron|Ada|project management|Go|R|and|not|\nExperience\n|Developer|2019 - 2021|05/2018|\nSkills\n)[ ,./'\n-]){0,14}",
    ) {
        let resume = Resume { name: Some("Ada Byron".into()), text, ..Resume::default() };
        let person = Person::new(PersonKey(1), String::new(), resume);
        let analysis = Analysis::of(&person, &VOCABULARY);
        for evidence in analysis.skills.values().chain(analysis.phrases.values()) {
            prop_assert!(!analysis.written(evidence).contains("Ada Byron") && evidence.strength > 0);
        }
    }
}
