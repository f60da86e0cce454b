//! The main job, through the real binary.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Home, each, web_team};

fn score_of(reply: &Value, id: &str) -> f64 {
    reply["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .find(|candidate| candidate["id"] == id)
        .map_or(0.0, |candidate| candidate["score"].as_f64().unwrap())
}

#[test]
fn the_papers_example_is_explained_from_the_ontology() {
    let reply = &Home::with(&web_team()).chat(&["find Mongo, JavaScript, Node, Angular"])[0];
    assert_eq!(score_of(reply, "exact"), 1.0);
    assert!((0.3..0.7).contains(&score_of(reply, "near")));
    assert_eq!(score_of(reply, "nurse"), 0.0);
    let near = reply["candidates"].as_array().unwrap().iter().find(|candidate| candidate["id"] == "near").unwrap();
    assert_eq!(
        each(&near["matches"], "sentence")[0],
        "SQL is close to MongoDB because both are database management systems."
    );
    assert!(
        reply["text"].as_str().unwrap().contains("Vue.js is close to Angular because both are front-end frameworks.")
    );
}

#[test]
fn refinements_change_the_weights_and_undo_takes_them_back() {
    let replies = Home::with(&web_team()).chat(&[
        "find Angular, CMS, SQL",
        "more weight on Angular, drop CMS and add Docker",
        "less weight on SQL",
        "undo",
        "undo",
        "add Docker",
        "restart",
    ]);
    let state = |index: usize| {
        each(&replies[index]["criteria"], "id")
            .into_iter()
            .zip(each(&replies[index]["criteria"], "weight"))
            .map(|(id, weight)| format!("{id} {weight}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(state(1), ["angular 0.75", "sql 0.5", "docker 0.5"]);
    assert_eq!(state(2), ["angular 0.75", "sql 0.25", "docker 0.5"]);
    assert_eq!((state(3), state(4), state(6)), (state(1), state(0), state(0)));
    assert_eq!(replies[4]["candidates"], replies[0]["candidates"]);
}

#[test]
fn a_search_outlives_kill_9() {
    let home = Home::with(&web_team());
    let mut bot = home.command(&["chat", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(bot.stdout.take().unwrap()).lines();
    for text in ["find Angular, CMS, SQL", "drop CMS"] {
        writeln!(bot.stdin.as_ref().unwrap(), "{}", json!({"thread": "t", "text": text})).unwrap();
        replies.next().unwrap().unwrap();
    }
    bot.kill().unwrap();
    bot.wait().unwrap();
    // A kill while sled opens leaves this behind.
    home.write("data/terminal-sessions/snap.0000000000000001.generating", "");
    let replies = home.chat(&["status", "undo"]);
    assert_eq!(each(&replies[0]["criteria"], "id"), ["angular", "sql"]);
    assert_eq!(each(&replies[1]["criteria"], "id"), ["angular", "cms", "sql"]);
}

#[test]
fn bad_input_gets_one_sentence_and_changes_nothing() {
    let replies = Home::with(&web_team()).chat(&[
        "find Angular, SQL",
        "drop SQL and add Kubrnts",
        "why #9",
        "docker 250%",
        "lunch anyone?",
    ]);
    let text = |index: usize| replies[index]["text"].as_str().unwrap();
    assert!(text(1).starts_with("I do not know \"Kubrnts\"") && text(1).contains("Kubernetes"), "{}", text(1));
    assert_eq!(text(2), "There is no #9: the list runs from 1 to 4. Nothing has changed.");
    assert!(text(3).starts_with("A weight lies between"));
    assert_eq!((text(4), &replies[4]["actions"]), ("", &json!([])));
    assert!(replies.iter().all(|reply| reply["criteria"] == replies[0]["criteria"]));
}

#[test]
fn a_number_answers_the_question_about_an_unknown_skill() {
    let replies = Home::with(&web_team()).chat(&["find Angular, SQL", "add Kubrnts", "1"]);
    assert_eq!(each(&replies[2]["criteria"], "id"), ["angular", "sql", "kubernetes"]);
}

#[test]
fn an_empty_pool_and_a_wrong_setting_are_named() {
    let home = Home::new();
    assert!(home.chat(&["find SQL"])[0]["text"].as_str().unwrap().starts_with("The pool is empty."));
    home.write("settings.toml", "scoring = \"best\"");
    let run = home.run(&["chat"], "");
    assert!(run.status == 2 && run.stderr.contains("line 1, scoring"), "{}", run.stderr);
}

#[test]
fn the_demo_leaves_the_users_pool_alone_and_the_manual_shows_what_it_says() {
    [include_str!("../../README.md"), include_str!("../../docs/recruiters.md")]
        .into_iter()
        .for_each(assert_shows_the_demo);
}

fn assert_shows_the_demo(page: &str) {
    let home = Home::new();
    let shown = page.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let typed: String =
        shown.lines().filter_map(|line| line.strip_prefix("> ")).map(|line| format!("{line}\n")).collect();
    let run = home.run(&["chat", "--demo"], &typed);
    assert!(run.stdout.contains("100 fictional resumes. Try: find Angular, CMS, SQL"));
    for line in shown.lines().filter(|line| !line.starts_with("> ") && *line != "…") {
        assert!(run.stdout.contains(line), "the demo does not say: {line}\n{}", run.stdout);
    }
    assert!(!home.path("data").exists());
}

#[test]
fn a_pasted_offer_gives_weighted_criteria_without_its_perks() {
    let offer = "Front-end developer\n\nWe are looking for a developer to join our team of twelve.\n\nRequirements:\n- Angular is essential\n- Some SQL\n- Docker would be a plus\n\nBenefits:\n- free German lessons\n- first aid course";
    let reply = &Home::with(&web_team()).chat(&[offer])[0];
    let weight = |id: &str| {
        reply["criteria"]
            .as_array()
            .unwrap()
            .iter()
            .find(|criterion| criterion["id"] == id)
            .map(|criterion| criterion["weight"].as_f64().unwrap())
    };
    assert!(weight("angular") > weight("sql") && weight("sql") > weight("docker") && weight("docker").is_some());
    assert_eq!((weight("german"), weight("first-aid")), (None, None));
    assert!(each(&reply["criteria"], "required").iter().all(|required| required == "false"));
}

#[test]
fn rank_link_and_relate_answer_one_line_for_each() {
    let home = Home::with(&web_team());
    home.write("offers.jsonl", "{\"id\": 7, \"text\": \"We need Angular and SQL.\"}\nnot json\n");
    let ranked = home.run(&["rank", "offers.jsonl", "--top", "all", "--explain", "--json"], "");
    assert_eq!((ranked.status, ranked.lines().len(), &ranked.lines()[0]["offer"]), (1, 2, &json!("7")));
    assert_eq!(each(&ranked.lines()[0]["candidates"], "id").last().unwrap(), "nurse");
    let links = json!(
        home.run(
            &["link", "--json"],
            "Postgres\nkubernets\n\nserver-side development\ndéveloppement côté serveur\nZorblax\nkeeping the books\n"
        )
        .lines()
    );
    assert_eq!(
        each(&links, "skill"),
        ["postgresql", "kubernetes", "null", "back-end-development", "back-end-development", "null", "bookkeeping"]
    );
    assert_eq!(each(&links, "via"), ["label", "spelling", "null", "label", "label", "null", "model"]);
    let relations = json!(
        home.run(&["ontology", "relate", "--json"], "Python\tDjango\nAngular\tVue.js\nSQL\twound care\n").lines()
    );
    assert_eq!(
        each(&relations, "sentence"),
        ["Django implies Python.", "Vue.js is close to Angular because both are front-end frameworks.", "null"]
    );
    let alone = &home.chat(&["find Angular"])[0];
    assert!((score_of(alone, "vue") - relations[1]["similarity"].as_f64().unwrap()).abs() < 1e-3);
}

#[test]
fn conditions_keep_their_direction() {
    let home = Home::new();
    let rows = "Ada Quill,SQL,45k,no\nBo Lindgren,SQL,70k,yes\n";
    home.write("t.csv", format!("Name,Skills,Salary,Needs sponsorship\n{rows}"));
    home.ok(&["import", "t.csv"]);
    for (condition, expected) in [
        ("nobody over 50k", "Ada Quill"),
        ("salary under 40-50k", "Ada Quill"),
        ("salary at least 60k", "Bo Lindgren"),
        ("no sponsorship", "Ada Quill"),
    ] {
        let reply = home.chat(&["new search: SQL", condition]).remove(1);
        let text = reply["text"].as_str().unwrap();
        assert!(text.contains(&format!("#1 {expected}")) && !text.contains("#2"), "{condition}: {text}");
    }
}

#[test]
fn a_long_note_is_kept_whole_and_is_not_taken_for_an_offer() {
    let note = "we spoke for an hour about the role and its requirements, and she is looking for a team with strong \
                experience of Java, Kafka and Python, a salary near ours, and a start after the summer at the earliest";
    let home = Home::with(&web_team());
    let replies = home.chat(&["find Angular", &format!("note on #1: {note}"), "status"]);
    assert_eq!(each(&replies[2]["criteria"], "id"), ["angular"]);
    assert!(!home.traces_of(note).is_empty(), "{}", replies[1]["text"]);
}
