//! Who an arriving record is, tables, and imports that are interrupted.

use serde_json::{Value, json};

use crate::support::{Home, each, eventually};

fn counts(summary: &Value) -> [u64; 4] {
    let count = |key: &str| summary[key].as_u64().unwrap_or_else(|| summary[key].as_array().unwrap().len() as u64);
    ["added", "updated", "unchanged", "merged"].map(count)
}

#[test]
fn a_broken_line_is_named_and_the_others_go_in() {
    let home = Home::new();
    let good = json!({"id": 1, "skills": ["SQL", "Zorblax"], "experiences": [{"title": null, "start": "2020-13", "end": "present"}]});
    home.write("pool.jsonl", format!("\u{feff}{good}\r\n{{\"id\": 2, \"text\": \r\n\r\n{{\"name\": \"No Id\"}}\r\n{{\"id\": \"3\", \"text\": \"Python\"}}"));
    let run = home.run(&["import", "pool.jsonl", "--json"], "");
    assert_eq!(
        (run.status, counts(&run.json()), each(&run.json()["failed"], "line")),
        (1, [2, 0, 0, 0], vec!["2".into(), "4".into()])
    );
    assert_eq!(home.ok(&["pool", "show", "1"]).json()["experiences"][0]["start"], Value::Null);
    assert_eq!(home.chat(&["find Zorblax"])[0]["candidates"][0]["score"], 1.0);
}

#[test]
fn importing_again_updates_and_never_overwrites_someone_else() {
    let home = Home::with(&[
        json!({"id": 1, "name": "Ada Quill", "skills": ["SQL"]}),
        json!({"id": 2, "name": "Ada Quill", "skills": ["SQL"]}),
    ]);
    home.write_lines(
        "pool.jsonl",
        &[
            json!({"id": 1, "name": "Ada Quill", "skills": ["Rust"]}),
            json!({"id": 2, "name": "Ada Quill", "skills": ["SQL"]}),
        ],
    );
    assert_eq!(counts(&home.ok(&["import", "pool.jsonl"]).json()), [0, 1, 1, 0]);
    home.write_lines("agency.jsonl", &[json!({"id": 1, "name": "Bo Lindgren", "skills": ["Java"]})]);
    assert_eq!(each(&home.ok(&["import", "agency.jsonl"]).json()["qualified"], "id"), ["agency:1"]);
    for (name, skill) in [("Cleo Marsh", "Scala"), ("Dev Anand-Price", "Kotlin")] {
        home.write("cv.txt", format!("{name}\nWrites {skill}."));
        assert_eq!(counts(&home.ok(&["import", "cv.txt"]).json()), [1, 0, 0, 0]);
    }
    assert_eq!(
        each(&json!(home.ok(&["pool", "list"]).lines()), "name"),
        ["Ada Quill", "Ada Quill", "Bo Lindgren", "Cleo Marsh", "Dev Anand-Price"]
    );
    assert_eq!(each(&home.chat(&["find Rust", "Rust is a must"])[1]["candidates"], "id"), ["1"]);
}

#[test]
fn a_row_and_a_cv_of_one_person_are_merged() {
    let home = Home::new();
    home.write("ada.txt", "Ada Quill\nADA@example.org\n\nExperience\nDeveloper, 2019 - 2023\nKafka");
    home.write(
        "export.csv",
        "First Name,Last Name,Email,Salary\nAda,Quill,ada@example.org,55k\nBo,Lindgren,ada@example.org,60k\n",
    );
    let summary = home.ok(&["import", "ada.txt", "export.csv"]).json();
    assert_eq!((counts(&summary), each(&summary["merged"], "id")), ([2, 0, 0, 1], vec!["ada".into()]));
    let ada = home.ok(&["pool", "show", "Ada Quill"]).json();
    assert_eq!((&ada["fields"]["Salary"], each(&ada["skills"], "label")), (&json!("55k"), vec!["Kafka".into()]));
}

#[test]
fn a_table_gives_the_same_person_however_it_was_saved() {
    let rows = [
        ["Applicants, spring", "", "", ""],
        ["", "", "", ""],
        ["FULL NAME", "Key Skills", "City", "Office"],
        ["Zoé Quill", "SQL; Docker", "Lyon", "North"],
    ];
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    let files: [(&str, Vec<u8>); 4] = [
        ("t.csv", "full_name,skills,location,Office\nZoé Quill,\"SQL, Docker\",Lyon,North".into()),
        ("t.csv", b"Nom complet;Comp\xe9tences;Ville;Office\r\n;;;\r\nZo\xe9 Quill;SQL, Docker;Lyon;North\r\n".into()),
        ("t.tsv", rows.map(|row| row.join("\t")).join("\n").into()),
        ("t.xlsx", workbook.save_to_buffer().unwrap()),
    ];
    for (name, bytes) in files {
        let home = Home::new();
        home.write(name, bytes);
        home.ok(&["import", name]);
        let person = home.ok(&["pool", "show", "zoe quill"]).json();
        assert_eq!(
            json!([person["name"], person["location"], person["fields"], each(&person["skills"], "id")]),
            json!(["Zoé Quill", "Lyon", {"Office": "North"}, ["sql", "docker"]]),
            "{name}"
        );
    }
}

#[test]
fn unknown_columns_are_named_and_can_be_mapped() {
    let home = Home::new();
    home.write("t.csv", "Who,Tags\nAda Quill,SQL\nBo,SQL,Java\n");
    assert!(
        each(&home.run(&["import", "t.csv", "--json"], "").json()["failed"], "error")[0]
            .contains("--column \"name=Who\"")
    );
    let summary =
        home.run(&["import", "t.csv", "--column", "name=Who", "--column", "skills=tags", "--json"], "").json();
    assert!(summary["added"] == 1 && summary["failed"][0]["line"] == 3, "{summary}");
}

#[test]
fn a_killed_import_is_finished_by_running_it_again() {
    const PEOPLE: usize = 25_000;
    let home = Home::new();
    home.write_lines("pool.jsonl", &(0..PEOPLE).map(|id| json!({"id": id, "skills": ["SQL"]})).collect::<Vec<_>>());
    let workspace = home.workspace();
    let mut import = home.command(&["import", "pool.jsonl"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually("the first batch", || (workspace.pool.count().unwrap() > 0).then_some(()));
    import.kill().unwrap();
    import.wait().unwrap();
    assert!(workspace.pool.is_sound().unwrap());
    let summary = home.ok(&["import", "pool.jsonl"]).json();
    assert!(summary["unchanged"].as_u64() > Some(0) && summary["people"] == PEOPLE);
    assert_eq!(workspace.ranker().unwrap().roster.len(), PEOPLE);
}

#[test]
fn sheets_with_the_same_columns_are_all_read_and_another_is_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (sheet, rows) in [
        ("North", [["Name", "Skills"], ["Ada Quill", "SQL"]]),
        ("South", [["Name", "Skills"], ["Bo Lindgren", "Java"]]),
        ("Referrals", [["Name", "Email"], ["Cleo Marsh", "cleo@example.org"]]),
    ] {
        workbook.add_worksheet().set_name(sheet).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    let home = Home::new();
    home.write("t.xlsx", workbook.save_to_buffer().unwrap());
    let run = home.run(&["import", "t.xlsx", "--json"], "");
    assert!(run.json()["added"] == 2 && run.stdout.contains("Referrals"), "{}", run.stdout);
}

#[test]
fn a_row_of_totals_or_a_footer_is_nobody() {
    let home = Home::new();
    home.write("t.csv", "Id,Name,Salary\n1,Ada Quill,40000\nGrand total,,40000\nExported on Monday,,\n");
    let summary = home.run(&["import", "t.csv", "--json"], "").json();
    assert_eq!((counts(&summary), each(&summary["failed"], "line")), ([1, 0, 0, 0], vec!["3".into(), "4".into()]));
}

#[test]
fn two_people_under_one_id_in_one_file_do_not_overwrite_each_other() {
    let home = Home::new();
    home.write("t.csv", "Id,Name,Skills\n7,Ada Quill,SQL\n7,Bo Lindgren,Java\n");
    let summary = home.run(&["import", "t.csv", "--json"], "").json();
    assert_eq!((counts(&summary), each(&summary["failed"], "line")), ([1, 0, 0, 0], vec!["3".into()]));
    assert_eq!(home.ok(&["pool", "show", "7"]).json()["name"], "Ada Quill");
}

#[test]
fn a_list_of_json_resumes_gives_one_person_each_in_any_order() {
    let resume = |name: &str| json!({"basics": {"name": name, "email": format!("{name}@example.org")}, "skills": [{"name": "SQL"}]});
    let home = Home::new();
    home.write("all.json", json!([resume("Ada"), resume("Bo")]).to_string());
    assert_eq!(counts(&home.ok(&["import", "all.json"]).json()), [2, 0, 0, 0]);
    home.write("all.json", json!([resume("Cleo"), resume("Bo"), resume("Ada")]).to_string());
    assert_eq!(home.ok(&["import", "all.json"]).json()["people"], 3);
}

#[test]
fn an_id_that_the_next_export_gives_to_someone_else_overwrites_nobody() {
    let home = Home::new();
    for rows in ["1,Ansel Brightwater\n2,Ada Quill", "1,Corwin Ashgrove\n2,Ada Lindgren"] {
        home.write("week.csv", format!("Id,Name\n{rows}\n"));
        home.ok(&["import", "week.csv"]);
    }
    let people = json!(home.ok(&["pool", "list"]).lines());
    assert_eq!(each(&people, "name"), ["Ansel Brightwater", "Ada Lindgren", "Corwin Ashgrove"]);
}
