//! Backups, format versions and damage.

use std::fs;

use crate::support::{Home, each, files_in, web_team};

fn busy_home() -> Home {
    let home = Home::with(&web_team());
    home.write("ours.skills", "* Zorblax | in: front-end framework");
    home.ok(&["ontology", "import", "ours.skills"]);
    home.chat(&["find Angular, CMS, SQL", "drop CMS", "shortlist Anouk", "note on Anouk: call on Monday"]);
    home
}

/// What [`busy_home`] stored, and `tests/fixtures/format-1.zip` with it.
fn assert_whole(home: &Home) {
    assert_eq!(
        each(&serde_json::json!(home.ok(&["pool", "list"]).lines()), "id"),
        each(&serde_json::json!(web_team()), "id")
    );
    home.ok(&["ontology", "show", "Zorblax"]);
    assert_eq!(home.ok(&["log"]).lines().len(), 4);
    let replies = home.chat(&["show the shortlist", "restart"]);
    assert_eq!(
        (each(&replies[0]["criteria"], "id"), each(&replies[0]["candidates"], "id")),
        (vec!["angular".into(), "sql".into()], vec!["angular".into()])
    );
    assert!(
        replies[0]["text"].as_str().unwrap().contains("call on Monday")
            && replies[1]["criteria"].as_array().unwrap().len() == 3
    );
}

#[test]
fn a_backup_restores_whole_and_never_over_a_pool_unasked() {
    let (home, other) = (busy_home(), Home::with(&web_team()[..1]));
    home.ok(&["backup", "monday.zip"]);
    let backup = home.path("monday.zip").to_string_lossy().into_owned();
    assert!(other.run(&["restore", &backup], "").stderr.contains("--replace"));
    let bytes = fs::read(&backup).unwrap();
    other.write("cut.zip", &bytes[..bytes.len() / 2]);
    assert!(other.run(&["restore", "cut.zip", "--replace"], "").stderr.contains("nothing has changed"));
    assert_eq!(other.ok(&["pool", "list"]).lines().len(), 1);
    other.ok(&["restore", &backup, "--replace"]);
    assert_whole(&other);
}

#[test]
fn a_data_folder_of_format_1_opens_whole() {
    let home = Home::new();
    zip::ZipArchive::new(std::io::Cursor::new(include_bytes!("../fixtures/format-1.zip")))
        .unwrap()
        .extract(home.path(""))
        .unwrap();
    assert_whole(&home);
    home.write("rows.csv", "mark,test,referred,campus\n90,90,yes,North\n");
    assert_eq!(home.ok(&["screen", "predict", "model.json", "rows.csv"]).json()["recommended"], true);
}

#[test]
fn a_newer_or_damaged_store_is_refused_and_left_as_it_is() {
    let home = busy_home();
    for file in ["data/pool.sqlite", "data/journal.sqlite"] {
        let sound = fs::read(home.path(file)).unwrap();
        rusqlite::Connection::open(home.path(file)).unwrap().pragma_update(None, "user_version", 99).unwrap();
        assert!(home.run(&["pool", "list"], "").stderr.contains("written by a newer Shortlister"));
        for damage in [Vec::new(), vec![7; 5000]] {
            home.write(file, &damage);
            let run = home.run(&["import", "pool.jsonl"], "");
            assert!(run.status == 1 && run.stderr.contains("is damaged"), "{}", run.stderr);
            assert_eq!(fs::read(home.path(file)).unwrap(), damage);
        }
        home.write(file, sound);
    }
    files_in(&home.path("data/terminal-sessions"))
        .iter()
        .filter(|path| !path.ends_with("conf"))
        .for_each(|path| fs::write(path, "").unwrap());
    assert!(home.run(&["chat", "--json"], "").stderr.contains("terminal-sessions is damaged"));
    let findings = home.run(&["doctor", "--json"], "");
    assert!(
        findings.status == 1 && findings.lines().iter().filter(|finding| finding["ok"] == false).count() == 1,
        "{}",
        findings.stdout
    );
}

#[test]
fn a_damaged_index_is_made_again() {
    let home = busy_home();
    files_in(&home.path("data/index"))
        .iter()
        .filter(|path| path.extension().is_some_and(|kind| kind == "store"))
        .for_each(|path| fs::write(path, "junk").unwrap());
    home.write("data/ontology.cache", "junk of more than eight bytes");
    assert_whole(&home);
}

#[test]
fn tidying_keeps_open_searches() {
    let home = busy_home();
    home.engine().tidy().unwrap();
    assert_whole(&home);
}
