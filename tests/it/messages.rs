//! Understanding: accuracy on labelled messages, and what must hold for any text.

use proptest::prelude::*;
use serde_json::{Value, json};
use shortlister::dialogue::Action;
use shortlister::engine::{Engine, Request};

use crate::support::{DEMO, Home, say, seeded, text_of};

const OPENING: &str = "find Angular, TypeScript, Node.js, SQL, CMS, Docker";

fn demo() -> (Home, Engine) {
    let home = Home::new();
    home.ok(&["import", DEMO]);
    let engine = home.engine();
    (home, engine)
}

/// What each message is taken to ask, each from the same open search.
fn understood(texts: impl Iterator<Item = String>) -> Vec<Vec<Action>> {
    use shortlister::dialogue::parse::{Context, parse};
    let (_home, engine) = demo();
    let opened = say(&engine, "t", OPENING);
    let (request, ranker) = (Request::local("t", ""), engine.workspace.ranker().unwrap());
    let list: Vec<_> = opened.message.candidates.iter().map(|candidate| candidate.key).collect();
    let desk = engine.desk(&request).unwrap();
    let context = Context {
        ranker: &ranker,
        desk: &desk,
        query: opened.query.as_ref(),
        list: &list,
        page_start: 0,
        names: &[],
        choices: 0,
        is_addressed: false,
        today: shortlister::workspace::today(),
    };
    texts.map(|text| parse(&text, &context).unwrap().actions).collect()
}

/// These messages were never trained on. A part may hold several actions, so runs of one kind count once.
#[test]
fn held_out_messages_get_the_right_kinds_of_action() {
    let parts = |line: &'static str| line.split(" ¦ ").map(|part| part.split_once(": ").unwrap());
    let lines: Vec<&str> = include_str!("../fixtures/held-out-messages.txt").lines().collect();
    let typed = lines.iter().map(|line| {
        parts(line).map(|(_, text)| text.replace(['{', '}'], "").replace("\\n", "\n")).collect::<Vec<_>>().join(" ")
    });
    let (mut right, mut wrong_changes) = (0, 0);
    for (line, actions) in lines.iter().zip(understood(typed)) {
        let kinds = |intent| match intent {
            "none" => vec![],
            "replace" | "instead" => vec!["drop", "add"],
            "average" | "min" | "max" => vec!["aggregate"],
            "top" | "sampled" => vec!["selection"],
            other => vec![other],
        };
        let (mut wanted, mut got): (Vec<&str>, Vec<String>) =
            (parts(line).flat_map(|(intent, _)| kinds(intent)).collect(), actions.iter().map(Action::name).collect());
        wanted.dedup();
        got.dedup();
        right += usize::from(got == wanted);
        wrong_changes += usize::from(
            actions.iter().any(|action| action.changes_something() && !wanted.contains(&action.name().as_str())),
        );
    }
    println!("of {}: {right} right, {wrong_changes} wrong changes", lines.len());
    assert!(
        right * 100 >= lines.len() * 83 && wrong_changes * 100 <= lines.len() * 2,
        "{right} right, {wrong_changes} wrong changes"
    );
}

#[test]
fn arguments_are_read_as_people_type_them() {
    let cases = [
        (
            "docker 40% and sql=0.2",
            json!([{"do": "weight", "skill": "Docker", "value": 0.4}, {"do": "weight", "skill": "SQL", "value": 0.2}]),
        ),
        (
            "mets Laravel à la place de Node",
            json!([{"do": "drop", "skill": "Node.js"}, {"do": "add", "skill": "Laravel"}]),
        ),
        (
            "add c++, go and .net",
            json!([{"do": "add", "skill": "C++"}, {"do": "add", "skill": "Go"}, {"do": "add", "skill": ".NET"}]),
        ),
        ("prioritise anguler", json!([{"do": "raise", "skill": "Angular"}])),
        ("3+ years of Java", json!([{"do": "years", "skill": "Java", "value": 3.0}])),
        ("3-5 years of Java", json!([{"do": "years", "skill": "Java", "value": 3.0}])),
        ("au moins 1,5 ans de Java", json!([{"do": "years", "skill": "Java", "value": 1.5}])),
        ("why the last one?", json!([{"do": "explain", "candidate": 5}])),
        ("shortlist 2-3", json!([{"do": "shortlist", "candidate": 2}, {"do": "shortlist", "candidate": 3}])),
        ("add Kafka and only under 35s", json!([{"do": "add", "skill": "Kafka"}, {"do": "refuse"}])),
        ("> drop SQL\n```\nadd Java\n```", json!([])),
        ("don't drop SQL", json!([])),
        ("nationality French", json!([{"do": "refuse"}])),
        ("top 500", json!([{"do": "show", "value": 500}])),
    ];
    for ((text, expected), actions) in cases.iter().zip(understood(cases.iter().map(|(text, _)| text.to_string()))) {
        assert_eq!(
            &actions.iter().map(|action| action.to_json(text, &crate::extraction::VOCABULARY)).collect::<Value>(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn every_step_that_the_bot_suggests_does_what_it_says_in_both_languages() {
    let (_home, engine) = demo();
    for (opening, later) in [
        ("find Angular, CMS, SQL", ["why #2", "shortlist 1", "show the shortlist"]),
        ("cherche Angular, CMS et SQL stp", ["pourquoi le 2", "présélectionne le 1", "montre ma sélection"]),
    ] {
        for depth in 0..=later.len() {
            let replay = |thread: &str| {
                [opening].iter().chain(&later[..depth]).map(|text| say(&engine, thread, text)).last().unwrap()
            };
            for step in replay(&format!("{opening} {depth}")).message.next_steps {
                let thread = format!("{opening} {depth} {}", step.label);
                replay(&thread);
                assert_eq!(say(&engine, &thread, &step.label).actions, step.actions, "{}", step.label);
            }
        }
    }
}

fn any_message() -> impl Strategy<Value = String> {
    let pieces = "add|drop|more|less|weight|on|not|must|find|why|note|mark|shortlist|hide|top|compare|years|in|within|km|under|is a|lift|Angular|SQL|Go|Lyon|Zorblax|retire|pas de|last|first|#?[0-9]{1,3}|[0-9.,]{1,12}";
    prop::string::string_regex(&format!(r"(({pieces}|[,:.%=+\n/?-]|\PC) ?){{0,9}}")).unwrap()
}

#[test]
fn any_text_gets_a_reply_or_silence_and_undo_restores_the_search() {
    let (_home, engine) = demo();
    let state = |thread: &str| {
        engine
            .sessions
            .session(thread)
            .unwrap()
            .unwrap()
            .search
            .map(|search| (search.query, search.shortlist, search.page_size))
    };
    let threads = std::cell::Cell::new(0);
    proptest!(seeded(250), |(text in any_message(), is_addressed: bool)| {
        let thread = threads.replace(threads.get() + 1).to_string();
        say(&engine, &thread, OPENING);
        let before = state(&thread);
        let answer = engine.answer(&Request { is_addressed, ..Request::local(&thread, &text) }).unwrap();
        prop_assert_eq!(text_of(&answer).is_empty(), answer.actions.is_empty() && !is_addressed);
        if state(&thread) != before && !answer.actions.contains(&Action::Undo) {
            say(&engine, &thread, "undo");
            prop_assert_eq!(state(&thread), before);
        }
    });
}
