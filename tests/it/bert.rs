//! The `bert` feature, on the real model, which the first run downloads.

use serde_json::json;

use crate::evaluation::careers;
use crate::support::{Home, each};

#[test]
fn the_trained_classifier_links_a_new_wording_in_another_language() {
    let home = Home::new();
    home.write(
        "ours.skills",
        "- office work\n  - bookkeeping | fr: tenue des comptes\n  - payroll | fr: paie\n\
         - kitchen work\n  - baking bread | fr: cuire du pain\n  - washing dishes | fr: faire la vaisselle\n",
    );
    home.ok(&["ontology", "import", "--replace", "ours.skills"]);
    let train = |student: &str| {
        home.ok(&["model", "train", "--student", student]);
        std::fs::read(home.path(student)).unwrap()
    };
    assert!(train("first.bin") == train("second.bin"), "training is not repeatable");
    let links = home.run(&["link", "--json"], "Geschirr spülen\nhornear pan\n").lines();
    let likeliest: Vec<_> = links.iter().map(|link| link["nearest"][0]["label"].clone()).collect();
    assert_eq!(likeliest, [json!("washing dishes"), json!("baking bread")]);
}

#[test]
fn the_deep_baseline_is_fine_tuned_and_measured() {
    let home = Home::new();
    home.write_lines("careers.jsonl", &careers());
    let found = home.ok(&["eval", "careers.jsonl", "--bert-steps", "3"]).json();
    assert_eq!(each(&found["rankers"], "name"), ["default", "paper", "BM25", "BERT"]);
    let threshold = found["rankers"][3]["pairs"]["threshold"].as_f64().unwrap();
    assert!(threshold > 0.0 && threshold < 1.0, "{found}");
}
