//! Correcting, handing over and erasing a person's data.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::fixtures::{column, pdf};
use crate::support::{Home, each, files_in, web_team};

/// Adds a fictional person, by file and by table row, whose every detail is easy to search for.
pub fn add_marked_person(home: &Home) {
    home.write(
        "in/Quenby Thistlewood.pdf",
        pdf(&[&column(
            50,
            &[
                "Quenby Thistlewood",
                "quenby@example.org",
                "Experience",
                "Marmaladeologist, 2019 - 2023",
                "Angular at Zanzibarium.",
            ],
        )]),
    );
    home.write(
        "in/export.csv",
        "Name,Email,Office\nQuenby Thistlewood,quenby@example.org,Ouagadougouville\nBo Lindgren,bo@example.org,North",
    );
    home.ok(&["import", "in"]);
}

pub fn assert_no_trace(home: &Home) {
    for trace in ["Quenby", "Thistlewood", "Marmaladeologist", "Zanzibarium", "Ouagadougouville", "xylophones"] {
        assert_eq!(home.traces_of(trace), Vec::<std::path::PathBuf>::new(), "{trace}");
    }
}

#[test]
fn forgetting_leaves_no_trace_in_any_file() {
    let home = Home::with(&web_team());
    add_marked_person(&home);
    let replies = home.chat(&[
        "find Angular",
        "why isn't Quenby Thistlewood listed?",
        "note on Quenby: plays xylophones",
        "note on #1: worked with Quenby Thistlewood, filed as Thistlewood, Quenby",
        "shortlist Quenby",
        "export as csv",
    ]);
    assert!(
        replies[4]["text"].as_str().unwrap().starts_with("Quenby Thistlewood is on the shortlist"),
        "{}",
        replies[4]
    );
    assert!(!home.traces_of("xylophones").is_empty() && !home.traces_of("Ouagadougouville").is_empty());
    assert_eq!(home.run(&["pool", "forget", "Quenby"], "").status, 1);
    home.ok(&["pool", "forget", "quenby@example.org"]);
    assert_no_trace(&home);
    assert!(home.chat(&["show the shortlist"])[0]["text"].as_str().unwrap().contains("someone who has been erased"));
    // Sessions are stored compressed, where a search of the files could miss a word.
    let session = json!(home.engine().sessions.session("t").unwrap().unwrap()).to_string();
    assert!(!session.contains("Quenby") && !session.contains("xylophones"), "{session}");
    assert!(home.ok(&["log"]).stdout.contains("erased-6"));
    assert_eq!(home.ok(&["pool", "stats"]).json()["people"], 6);
}

#[test]
fn people_past_the_retention_period_are_erased() {
    let home = Home::with(&web_team());
    add_marked_person(&home);
    rusqlite::Connection::open(home.path("data/pool.sqlite"))
        .unwrap()
        .execute("UPDATE people SET imported_at = imported_at - 31 * 86400 WHERE key = 6", [])
        .unwrap();
    home.write("settings.toml", "retention_days = 30");
    home.chat(&["find Angular"]);
    assert_eq!(home.ok(&["import", "in"]).json()["expired"], 2);
    assert_no_trace(&home);
    assert_eq!(home.ok(&["pool", "list"]).lines().len(), 6);
}

#[test]
fn a_correction_survives_a_new_import() {
    let home = Home::with(&[json!({"id": "a", "text": "Java and Jenkins"})]);
    home.ok(&["pool", "correct", "a", "--add", "docker", "--remove", "Java"]);
    home.write_lines("pool.jsonl", &[json!({"id": "a", "text": "Java, Jenkins and Scala"})]);
    home.ok(&["import", "pool.jsonl"]);
    assert_eq!(each(&home.ok(&["pool", "show", "a"]).json()["skills"], "id"), ["docker", "jenkins", "scala"]);
}

#[test]
fn a_person_can_be_given_everything_held_about_them() {
    let home = Home::with(&web_team());
    add_marked_person(&home);
    home.chat(&["find Angular", "note on Quenby: plays xylophones"]);
    home.ok(&["pool", "export", "Quenby Thistlewood", "--out", "q.zip"]);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(home.path("q.zip")).unwrap()).unwrap();
    assert!(archive.by_name("files/1-Quenby Thistlewood.pdf").is_ok());
    let held: Value = serde_json::from_reader(archive.by_name("person.json").unwrap()).unwrap();
    assert_eq!(
        (each(&held["notes"], "text"), each(&held["rankings"], "reasons")[0].as_str()),
        (vec!["plays xylophones".into()], "Has Angular.")
    );
    assert!(held["records"].as_array().unwrap().len() == 2 && !held.to_string().contains("Elio"));
}

#[test]
fn data_files_are_private_to_their_owner() {
    let home = Home::with(&web_team());
    home.chat(&["find Angular", "export"]);
    for path in files_in(&home.path("data")).into_iter().chain([home.path("data")]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn an_erasure_that_was_cut_short_is_finished_at_the_next_start() {
    let home = Home::with(&web_team());
    add_marked_person(&home);
    let workspace = home.workspace();
    workspace.erase(&workspace.pool.find("Quenby").unwrap()).unwrap();
    assert!(!home.traces_of("Thistlewood").is_empty());
    home.chat(&["find Angular"]);
    assert_no_trace(&home);
}
