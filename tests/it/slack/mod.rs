//! `serve` against a fake Slack. The labels B1 to B22 are those of the table in `docs/testing.md`.

mod bot;
mod fake;
mod faults;
mod operation;

use serde_json::{Value, json};

use self::bot::{Bot, direct, message, text};
use crate::fixtures::{column, pdf, zip};
use crate::support::{Home, eventually, web_team};

fn bot() -> Bot {
    Bot::start(Home::with(&web_team()), "")
}

#[test]
fn a_mention_starts_a_thread_that_colleagues_refine_without_one() {
    let bot = bot();
    let root = message("U1", "C1", None, "<@UBOT> find Angular, CMS, SQL");
    let first = bot.ask(&root);
    assert!(
        first["thread_ts"] == root["ts"]
            && text(&first).contains("Vue.js is close to Angular because both are front-end frameworks.")
    );
    assert!(
        text(&bot.ask(&message("U2", "C1", Some(&root), "more weight on Angular")))
            .starts_with("Angular now weighs 75")
    );
    assert!(text(&bot.ask(&message("UMEMBER", "C1", Some(&root), "drop CMS"))).starts_with("CMS dropped."));
    let ignored =
        [message("U1", "C1", Some(&root), "lunch at noon?"), message("U1", "C1", None, "drop the quokka budget")];
    assert_eq!(bot.replies_to(&ignored), [Value::Null; 0]);
    assert!(bot.home.traces_of("quokka").is_empty());
    assert!(
        text(&bot.ask(&message("U1", "C1", Some(&root), "<@UBOT> lunch at noon?"))).contains("nothing has changed")
    );
}

#[test]
fn b1_b2_b3_twin_events_previews_and_edits_cause_nothing_more() {
    let bot = bot();
    for order in [["message", "app_mention"], ["app_mention", "message"]] {
        let mention = message("U1", "C1", None, "<@UBOT> find SQL");
        let twin = |kind: &str| {
            let mut twin = mention.clone();
            twin["type"] = json!(kind);
            twin
        };
        assert_eq!(bot.replies_to(&[twin(order[0]), twin(order[1]), twin(order[0])]).len(), 1);
    }
    let question = direct("find SQL");
    bot.ask(&question);
    let changed = |message: Value| json!({"type": "message", "subtype": "message_changed", "channel": "D1", "ts": direct("")["ts"], "message": message, "previous_message": question});
    let preview = changed(json!({"ts": "9000.000001", "bot_id": "B1", "user": "UBOT", "text": "drop SQL"}));
    let own = json!({"type": "message", "channel": "D1", "ts": "9000.5", "bot_id": "B1", "text": "find Java"});
    assert_eq!(bot.replies_to(&[preview, changed(question.clone()), own]), [Value::Null; 0]);
    let edit = changed(
        json!({"ts": question["ts"], "user": "U1", "text": "find Java", "edited": {"user": "U1", "ts": "1.1"}}),
    );
    assert!(matches!(&bot.replies_to(&[edit])[..], [reply] if text(reply).starts_with("I do not act on edits")));
}

#[test]
fn b4_b5_b6_links_curly_quotes_and_no_break_spaces_read_as_plain_text() {
    let bot = bot();
    let root =
        message("U1", "C1", None, &"<@UBOT> find “Angular”, <http://ASP.NET|ASP.NET>, FP&amp;A".replace(' ', "\u{a0}"));
    assert!(text(&bot.ask(&root)).starts_with("Looking for Angular, ASP.NET, "));
    assert!(
        text(&bot.ask(&message("U1", "C1", Some(&root), "more weight on <http://ASP.NET|ASP.NET>")))
            .starts_with("ASP.NET now weighs 75")
    );
    assert!(
        text(&bot.ask(&message("U1", "C1", Some(&root), "Angular’s a must"))).starts_with("Angular is now required")
    );
}

#[test]
fn only_allowed_people_in_allowed_places_see_candidates() {
    let bot = bot();
    for (user, channel, expected) in [
        ("U9", "D9", "add U9"),
        ("UGUEST", "C1", "add UGUEST"),
        ("UFOREIGN", "C1", "add UFOREIGN"),
        ("U1", "C2", "add C2"),
        ("U1", "CSHARED", "I do not show candidates"),
    ] {
        let reply = bot.ask(&message(user, channel, None, "<@UBOT> find Angular"));
        assert!(
            text(&reply).contains(expected) && !reply.to_string().contains("Anouk"),
            "{user} in {channel}: {reply}"
        );
    }
    let root = message("U1", "C1", None, "<@UBOT> find Angular");
    let list = bot.ask(&root);
    assert!(text(&bot.press("UGUEST", &list, "Why?")).starts_with("You do not have access"));
    assert_eq!(bot.replies_to(&[message("UGUEST", "C1", Some(&root), "add SQL")]), [Value::Null; 0]);
    assert!(
        text(&bot.ask(&message("U2", "C1", Some(&root), "Zorblax is a front-end framework")))
            .starts_with("Only an administrator")
    );
}

#[test]
fn a_button_means_its_person_after_the_list_has_changed() {
    let bot = bot();
    let root = message("U1", "C1", None, "<@UBOT> find Python, Flask");
    let list = bot.ask(&root);
    assert!(text(&bot.ask(&message("U1", "C1", Some(&root), "new search: wound care"))).contains("#1 Nia Okoro"));
    assert!(text(&bot.press("U2", &list, "Shortlist")).starts_with("Noor Haddad is on the shortlist"));
    bot.press("U1", &list, "Why?");
    let (completion, picture) = eventually("the picture", || bot.slack.workspace().uploads.pop());
    assert!(picture.starts_with(b"\x89PNG") && completion["thread_ts"] == root["ts"]);
}

#[test]
fn a_number_typed_before_a_reshuffle_arrives_means_the_list_being_read() {
    let bot = bot();
    let root = message("U1", "C1", None, "<@UBOT> find Python, Flask");
    bot.ask(&root);
    bot.settle();
    // The rate limit holds the new list back while the second message arrives.
    bot.slack.workspace().rate_limit_every = Some(2);
    let replies = bot.replies_to(&[
        message("U1", "C1", Some(&root), "new search: wound care"),
        message("U2", "C1", Some(&root), "shortlist 1"),
    ]);
    assert!(text(&replies[1]).starts_with("Noor Haddad is on the shortlist"), "{}", replies[1]);
}

#[test]
fn contact_details_exports_and_slash_commands_stay_out_of_the_channel() {
    let bot = bot();
    let root = message("U2", "C1", None, "<@UBOT> find MongoDB");
    let replies = bot.replies_to(&[root.clone(), message("U2", "C1", Some(&root), "send me Elio's CV and export")]);
    let (private, public): (Vec<&Value>, Vec<&Value>) = replies.iter().partition(|post| post["channel"] == "D2");
    assert!(
        text(private[0]).contains("elio@example.org")
            && public.iter().all(|post| !post.to_string().contains("example.org"))
    );
    assert_eq!(
        bot.slack
            .workspace()
            .uploads
            .iter()
            .map(|(completion, _)| completion["channel_id"].clone())
            .collect::<Vec<_>>(),
        ["D2", "D2"]
    );
    let command = json!({"team_id": "T1", "channel_id": "C2", "user_id": "U1", "command": "/shortlister", "text": "find SQL", "trigger_id": "1", "response_url": bot.slack.url});
    let reply = bot.post_after(|| bot.slack.send("slash_commands", command), |_| true);
    assert!(reply["channel"] == "D1" && text(&reply).starts_with("Looking for SQL"));
}

#[test]
fn resume_text_cannot_ping_link_or_format() {
    let hostile = "<!channel> <http://evil.example|*x*>";
    let bot =
        Bot::start(Home::with(&[json!({"id": 1, "name": hostile, "text": format!("Angular {hostile} @here")})]), "");
    for reply in [bot.ask(&direct("find Angular")), bot.ask(&direct("why #1"))] {
        assert!(
            !text(&reply).contains('<')
                && text(&reply).contains("&lt;!channel&gt;")
                && reply["mrkdwn"] == false
                && reply["parse"] == "none"
        );
        assert!(!reply["blocks"].to_string().contains("mrkdwn") && reply["blocks"][0]["type"] == "rich_text");
    }
    assert!(!bot.log().contains("evil.example"));
}

fn dropping(bot: &Bot, name: &str, bytes: Vec<u8>, url: Option<&str>) -> Value {
    let mut event = direct("");
    let id = format!("F{}", bot.slack.workspace().files.len());
    bot.slack.workspace().files.insert(id.clone(), (name.into(), bytes));
    event["subtype"] = json!("file_share");
    event["files"] = url.map_or(
        json!([{"id": id, "file_access": "check_file_info"}]),
        |host| json!([{"id": id, "name": name, "url_private": format!("{host}/files/{id}")}]),
    );
    bot.ask(&event)
}

#[test]
fn b7_b9_files_are_fetched_from_slack_alone_and_a_sign_in_page_is_no_resume() {
    let bot = bot();
    let resume = pdf(&[&column(50, &["Ines Carvalho", "Experience", "Developer, 2019 - 2023", "Wrote Scala."])]);
    assert!(text(&dropping(&bot, "ines.pdf", resume.clone(), None)).starts_with("Read: 1. New: 1."));
    assert!(
        text(&dropping(
            &bot,
            "all.zip",
            zip(&[("bo.txt", b"Bo Lindgren\nScala"), ("bad.pdf", b"%PDF-")]),
            Some(&bot.slack.url)
        ))
        .contains("New: 1. Updated: 0. Duplicates: 0. Unreadable: 1.\n\"all.zip/bad.pdf")
    );
    let offer = "Scala developer\nResponsibilities and requirements: we are looking for experience with Scala.";
    assert!(text(&dropping(&bot, "offer.txt", offer.into(), Some(&bot.slack.url))).contains("Ines Carvalho"));
    let other_host = fake::FakeSlack::start();
    other_host.workspace().files.insert("F3".into(), ("x.pdf".into(), resume.clone()));
    assert!(text(&dropping(&bot, "x.pdf", resume.clone(), Some(&other_host.url))).contains("not stored at Slack"));
    bot.slack.workspace().lacks_file_scope = true;
    assert!(text(&dropping(&bot, "y.pdf", resume, Some(&bot.slack.url))).contains("files:read"));
    assert_eq!(bot.home.ok(&["pool", "list"]).lines().len(), 7);
}

#[test]
fn b8_b22_replies_keep_within_the_limits_with_0_1_and_500_people() {
    let skills = [
        "Angular",
        "Docker",
        "Kubernetes",
        "Terraform",
        "PostgreSQL",
        "TypeScript",
        "GraphQL",
        "Jenkins",
        "Kafka",
        "Redis",
        "Linux",
        "Python",
        "Scala",
        "Ansible",
        "Jira",
    ];
    let person = |id: usize| json!({"id": id, "name": "Wolfeschlegelsteinhausen & ".repeat(9), "location": "<".repeat(90), "text": format!("{} {}", skills[id % 9..].join(" & & & & & & & & & & "), if id == 0 { "payroll" } else { "" })});
    let bot = Bot::start(Home::with(&(0..500).map(person).collect::<Vec<_>>()), "");
    let requests = [
        "find wound care",
        "find payroll",
        &format!("find {}", skills.join(", ")),
        "top 500",
        "why #1",
        "shortlist the top 500",
        "show the shortlist",
    ];
    let replies = bot.replies_to(&requests.map(direct));
    assert!(
        replies.len() > requests.len()
            && text(&replies[0]).contains("Nobody")
            && text(replies.last().unwrap()).contains("And 480 more")
    );
    bot.slack.workspace().refuses_blocks = true;
    assert!(bot.ask(&direct("status"))["blocks"].is_null());
}

#[test]
fn b10_the_manifest_lets_people_write_to_the_bot() {
    let manifest: Value = serde_json::from_str(include_str!("../../../config/slack-manifest.json")).unwrap();
    assert_eq!(
        manifest["features"]["app_home"],
        json!({"messages_tab_enabled": true, "messages_tab_read_only_enabled": false})
    );
}

#[test]
fn a_lesson_or_an_erasure_on_a_large_pool_is_answered_at_once_and_finished_a_little_later() {
    let mut people: Vec<Value> = (0..2001).map(|id| json!({"id": id, "skills": ["payroll"]})).collect();
    people.push(json!({"id": "z", "name": "Ada Quill", "skills": ["Zorblax"]}));
    let bot = Bot::start(Home::with(&people), "");
    let reply = bot.ask(&direct("Zorblax is a front-end framework"));
    assert!(text(&reply).contains("lists take a moment"), "{reply}");
    eventually("the lesson", || {
        text(&bot.ask(&direct("new search: Angular"))).contains("Zorblax is close").then_some(())
    });
    crate::pool::add_marked_person(&bot.home);
    let replies = bot.replies_to(&[direct("erase Quenby Thistlewood for good"), direct("yes"), direct("top 5")]);
    assert!(text(&replies[1]).contains("last traces") && !text(&replies[2]).contains("Quenby"), "{replies:?}");
    let pool = bot.home.workspace().pool;
    eventually("the sweep", || pool.unswept().unwrap().is_none().then_some(()));
    crate::pool::assert_no_trace(&bot.home);
}
