//! Screening, on invented applicants.

use rand::prelude::*;
use serde_json::json;

use crate::support::{Home, each};

/// Those with good marks and tests are hired, with some noise. `salary` is filled only for them.
pub fn applicants(count: usize, seed: u64) -> String {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let row = |id: usize| {
        let (mark, test, referred): (f32, f32, bool) =
            (rng.random_range(40.0..95.0), rng.random_range(40.0..95.0), rng.random_bool(0.3));
        let is_hired = mark + test + rng.random_range(-12.0..12.0) > 132.0;
        let (gender, campus) = (["F", "M"][id % 2], ["North", "South", "East"][id % 3]);
        format!(
            "{id},Applicant {id},{gender},{mark:.1},{test:.0},{},{campus},{},{}\n",
            if referred { "yes" } else { "no" },
            if is_hired { "41000" } else { "" },
            if is_hired { "yes" } else { "no" }
        )
    };
    ["id,name,gender,mark,test,referred,campus,salary,hired\n".to_owned()]
        .into_iter()
        .chain((1..=count).map(row))
        .collect()
}

const TRAIN: [&str; 9] =
    ["screen", "train", "past.csv", "--label", "hired", "--positive", "Yes", "--out", "model.json"];

#[test]
fn training_is_safe_repeatable_and_beats_the_baseline() {
    let home = Home::new();
    home.write("past.csv", applicants(100, 1));
    let summary = home.ok(&[&TRAIN[..], &["--report", "report.html", "--keep", "gender"]].concat()).json();
    assert_eq!(summary["inputs"], json!(["mark", "test", "referred", "campus"]));
    assert_eq!(each(&summary["left_out"], "reason"), ["identifier", "identifier", "protected", "gives_outcome_away"]);
    assert!(summary["beats_baseline"] == true && summary["models"].as_array().unwrap().len() == 6);
    let report = std::fs::read_to_string(home.path("report.html")).unwrap();
    assert!(report.matches("<svg").count() >= 6 && !report.contains("src=") && !report.contains("href="));
    let first = std::fs::read(home.path("model.json")).unwrap();
    home.write("past.csv", applicants(100, 1).replace(',', ";").replace('.', ","));
    home.ok(&TRAIN);
    assert_eq!(std::fs::read(home.path("model.json")).unwrap(), first);

    home.write("later.csv", applicants(200, 2));
    assert!(home.ok(&["screen", "evaluate", "model.json", "later.csv"]).json()["accuracy"].as_f64() > Some(0.8));
    home.write(
        "new.csv",
        "campus,referred,test,mark,note\nNorth,no,90,92,=1+1\nSouth,no,45,41,\nWest,yes,,80,\nNorth,no,9O,80,",
    );
    let run = home.run(&["screen", "predict", "model.json", "new.csv", "--out", "out.csv", "--json"], "");
    let rows = run.lines();
    assert_eq!(
        (run.status, &each(&json!(rows), "recommended")[..2], &rows[2]["missing"]),
        (1, &["true".to_owned(), "false".to_owned()][..], &json!(["test", "campus"]))
    );
    assert!(
        rows[0]["reason"].as_str().unwrap().contains("raises it by")
            && rows[3]["error"] == "line 5: \"9O\" in the column \"test\" is not a number"
    );
    assert!(std::fs::read_to_string(home.path("out.csv")).unwrap().contains(",'=1+1"));

    home.write("groups.csv", applicants(200, 2));
    let rates = json!(home.ok(&["audit", "groups.csv", "--model", "model.json", "--table", "later.csv"]).lines());
    assert_eq!(
        (each(&rates, "group"), each(&rates, "people")),
        (vec!["female".into(), "male".into()], vec!["100".into(), "100".into()])
    );
    assert!(each(&rates, "impact_ratio").contains(&"1.0".into()));
}

#[test]
fn each_unusable_table_gets_its_own_message() {
    let home = Home::new();
    for (table, expected) in [
        (applicants(12, 1), "12 rows with an outcome, and at least 30"),
        (applicants(60, 1).replace(",no\n", ",yes\n"), "nothing to tell apart"),
        (applicants(60, 1).replace("hired", "outcome"), "no column \"hired\""),
        (applicants(60, 1).replacen("Applicant 7,M,", "Applicant 7,M,about ", 1), "line 8: \"about"),
    ] {
        home.write("past.csv", table);
        let run = home.run(&TRAIN, "");
        assert!(run.status == 1 && run.stderr.contains(expected), "{}", run.stderr);
    }
}

#[test]
fn a_model_no_better_than_the_baseline_recommends_nobody() {
    let home = Home::new();
    let rows: String = (0..80_u32)
        .map(|row| format!("{},{}\n", row.wrapping_mul(2_654_435_761) % 97, if row % 4 == 0 { "no" } else { "yes" }))
        .collect();
    home.write("past.csv", format!("luck,hired\n{rows}"));
    assert_eq!(home.ok(&TRAIN).json()["beats_baseline"], false);
    let run = home.ok(&["screen", "predict", "model.json", "past.csv"]);
    assert!(
        run.stderr.contains("does not beat the majority baseline")
            && run.lines().iter().all(|row| row["recommended"].is_null())
    );
}

#[test]
fn logged_searches_are_audited_with_intersections_and_unknowns() {
    let home = Home::with(
        &[("a", "SQL"), ("b", "SQL"), ("c", "SQL"), ("d", "payroll"), ("e", "SQL")]
            .map(|(id, skill)| json!({"id": id, "skills": [skill]})),
    );
    home.chat(&["find SQL"]);
    home.write("groups.csv", "id,sex,ethnicity\na,F,X\nb,F,Y\nc,M,X\nd,M,Y\n");
    let rates = home.ok(&["audit", "groups.csv"]).lines();
    let by_sex = json!(rates.iter().filter(|rate| rate["attribute"] == "sex").collect::<Vec<_>>());
    assert_eq!(
        (each(&by_sex, "group"), each(&by_sex, "impact_ratio")),
        (["female", "male", "unknown"].map(String::from).into(), ["1.0", "0.5", "null"].map(String::from).into())
    );
    assert!(rates.iter().any(|rate| rate["group"] == "male × y" && rate["rate"] == 0.0));
}
