//! In a pool that is large enough to learn from, the words that go with an offer count too.

use rand::prelude::*;
use serde_json::{Value, json};
use shortlister::documents::Offer;
use shortlister::pool::Analysis;
use shortlister::workspace::today;

use crate::support::Home;

const OFFER: &str = "Baker\nBaking bread and pastry. Shaping dough.";
/// Each trade has its own words, and its people happen to share a town and a language.
const TRADES: [(&str, &str, &str); 4] = [
    ("baking bread pastry dough oven sourdough croissant flour", "Zorbleton", "Portuguese"),
    ("welding steel pipe torch grinder seam plate alloy", "Quillby", "Polish"),
    ("payroll ledger invoice audit accrual budget tax journal", "Marshwick", "German"),
    ("triage ward wound dressing injection patient chart dose", "Larkmouth", "Italian"),
];

fn pool() -> Home {
    let mut random = StdRng::seed_from_u64(1);
    let resume = |id: usize| {
        let (words, town, language) = TRADES[id % TRADES.len()];
        let own: Vec<&str> = words.split(' ').filter(|_| random.random_bool(0.6)).collect();
        json!({"id": id, "text": format!("Worked on {} in {town}. Fluent {language}.", own.join(", "))})
    };
    let mut resumes: Vec<Value> = (0..240).map(resume).collect();
    resumes.extend([
        json!({"id": "related", "text": "Worked on sourdough, croissant, flour."}),
        json!({"id": "neighbour", "text": "Lives in Zorbleton. Fluent Portuguese."}),
    ]);
    Home::with(&resumes)
}

#[test]
fn related_words_earn_explained_points_and_towns_and_languages_earn_none() {
    let home = pool();
    let workspace = home.workspace();
    let ranker = workspace.ranker().unwrap();
    let query = ranker.query_of(&Offer { text: OFFER.into(), ..Offer::default() }).unwrap();
    for ranked in ranker.rank_everyone(&query, today()).unwrap() {
        let person = workspace.pool.person(ranker.roster.key_at(ranked.position)).unwrap().unwrap();
        let explanation = ranker.explain(&query, &person, &Analysis::of(&person, &ranker.vocabulary)).unwrap();
        assert!((explanation.score - ranked.score).abs() < 1e-5, "{}", person.id);
        let shown = explanation.matches.iter().flat_map(|matched| &matched.found).flat_map(|found| &found.supporting);
        match person.id.as_str() {
            "related" => assert!(ranked.score > 0.05 && shown.into_iter().any(|word| word == "sourdough")),
            "neighbour" => assert_eq!(ranked.score, 0.0),
            _ => {}
        }
    }
}

#[test]
fn what_was_learned_from_a_person_goes_when_they_are_erased() {
    let home = pool();
    home.write("offer.txt", OFFER);
    home.ok(&["rank", "offer.txt"]);
    let learned = std::fs::read(home.path("data/index/survey")).unwrap();
    home.ok(&["pool", "forget", "related"]);
    assert_ne!(std::fs::read(home.path("data/index/survey")).ok(), Some(learned));
}
