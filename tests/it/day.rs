//! Three threads of a recruiter's day, as snapshots. Everyone in them is fictional.

use std::fmt::Write;

use shortlister::dialogue::wording::plain_text;
use shortlister::engine::{Engine, Request};

use crate::support::Home;

/// A message may end in ` @file`, which drops that file in.
fn transcript(home: &Home, engine: &Engine, thread: &str, messages: &[&str]) -> String {
    let mut transcript = String::new();
    for message in messages {
        let (text, file) = message.split_once('@').map_or((*message, None), |(text, file)| (text.trim(), Some(file)));
        let files =
            file.map(|name| (name.to_owned(), Ok(std::fs::read(home.path(name)).unwrap()))).into_iter().collect();
        let reply = engine.answer(&Request { files, ..Request::local(thread, text) }).unwrap().message;
        _ = writeln!(
            transcript,
            "> {}\n{}",
            message.replace('\n', "\n> "),
            plain_text(&reply.paragraphs).replace("\n\n", "\n")
        );
        reply
            .private
            .iter()
            .for_each(|paragraph| _ = writeln!(transcript, "[private] {}{}", paragraph.lead, paragraph.text));
        reply.private_files.iter().for_each(|file| _ = writeln!(transcript, "[private file] {}", file.name));
        reply.pictures.iter().for_each(|picture| _ = writeln!(transcript, "[picture] {}", picture.png().unwrap().name));
        transcript.push('\n');
    }
    transcript
}

fn pool(rows: &str) -> Home {
    let home = Home::new();
    home.write(
        "ats.csv",
        format!("Name|Email|Phone|City|Salary|Available from|Contract type|Resume\n{}", rows.replace("~", "\n")),
    );
    home.ok(&["import", "ats.csv"]);
    home
}

#[test]
fn an_it_role_from_the_clients_email_to_the_next_morning() {
    let home = pool(
        r#"Amara Diallo|amara@example.org|06 11 22 33 44|Lyon|52k|immediately|permanent|"Experience~Full-stack developer, 2018-03 - 2024-06~Built a booking site with Angular, TypeScript and Node.js on PostgreSQL, shipped in Docker."
Benoît Favre|benoit@example.org||Villeurbanne|48 000 €|immediately|permanent|"Experience~Front-end developer, 2020-01 - 2024-01~Rebuilt the shop in Vue.js and TypeScript, with Node.js, MySQL and Podman."
Chen Wei-Laurent|chen@example.org||Vienne, FR|50k|immediately|permanent|"Experience~Web developer, 2016-01 - 2023-12~Angular dashboards and WordPress sites on MySQL."
Dalia Haddad|dalia@example.org||Paris|65k|2099-01|permanent|"Experience~Full-stack developer, 2015-01 - 2024-01~Angular, Node.js, SQL and Drupal."
Emil Novak|emil@example.org||||||"Experience~Web developer, 2021-01 - 2023-01~Angular and Docker."
Farah Benali|farah@example.org||Lyon|45k|immediately|permanent|"Experience~Back-end developer, 2019-01 - 2024-01~Python, Flask and SQL.""#,
    );
    let engine = home.engine();
    let email = "Hi, we are looking for a full-stack developer to join the team. The role needs solid experience with Angular.\nRequirements: TypeScript, Node.js and SQL. Knowledge of Docker and a CMS would be a plus.";
    let today = [
        email,
        "angular is a must, drop cms",
        "vue or angular is fine",
        "why Benoît?",
        "within 30 km of Lyon, free by March, under 55k",
        "why isn't Dalia listed?",
        "compare 1 and 2",
        "shortlist 1 and 3",
        "send me #1's CV and number",
        "note on #1: one month's notice",
        "take #3 off the shortlist, counter-offered",
        "anonymised summary for the client",
        "watch this search",
    ];
    let day = transcript(&home, &engine, "lyon", &today)
        + transcript(
            &home,
            &engine,
            "morning",
            &["reopen the Lyon job, anyone new?", "show the shortlist", "plus de poids sur SQL, et pourquoi le 1 ?"],
        )
        .as_str();
    // "By March" depends on today's date.
    insta::assert_snapshot!(regex::Regex::new(r"by \d{4}-03").unwrap().replace_all(&day, "by next March"));
}

#[test]
fn a_payroll_role_with_an_empty_list_and_a_lesson() {
    let home = pool(
        r#"Gwen Ashworth|gwen@example.org||Leeds|38k|immediately|contract|"Experience~Payroll manager, Acme, 2017-01 - 2024-01~Ran payroll for 900 staff on ADP and led a team of four. CIPP qualified."
Harun Malik|harun@example.org||Leeds|41k|immediately|contract|"Experience~Payroll manager, Northgate, 2018-01 - 2024-01~Monthly payroll on ADP. CIPP diploma."
Isla Brennan|isla@example.org||Leeds|35k|immediately|permanent|"Experience~Payroll administrator, 2019-01 - 2024-01~Payroll in Sage and Excel."
Jonas Petit|jonas@example.org||Leeds|36k|immediately||"Experience~Payroll specialist, 2016-01 - 2024-01~Payroll and pensions in Xero. CIPP member."
Kemi Adeyemi|kemi@example.org||Leeds|30k|immediately|contract|"Experience~HR assistant, 2020-01 - 2024-01~Recruitment and onboarding.""#,
    );
    let messages = [
        "new search: payroll manager, Sage, Leeds",
        "CIPP qualified",
        "has led a team",
        "open to contract",
        "Sage is a must",
        "sage or adp",
        "payroll isn't the same as recruitment",
        "client wants under 40",
        "mark Harun as sent",
        "nobody from Northgate",
        "lift the contract filter",
        "compare 1 and 2",
        "shortlist 1, then export",
        "what have we taught you?",
        "status",
    ];
    insta::assert_snapshot!(transcript(&home, &home.engine(), "leeds", &messages));
}

#[test]
fn a_graduate_intake_from_one_spreadsheet() {
    let home = Home::new();
    let row = |id: usize| {
        format!(
            "Graduate {id},g{id}@example.org,{},{},{},{}\n",
            ["Python; SQL", "Python", "Java", "Excel"][id % 4],
            ["yes", "yes", "no", "", "yes"][id % 5],
            ["September", "immediately"][id % 2],
            ["North", "South", "East"][id % 3]
        )
    };
    let rows: String =
        (0..766).chain(0..23).map(row).chain((0..11).map(|id| format!("Slid {id},a,b,c,d,e,f\n"))).collect();
    home.write("intake.csv", format!("Name,Email,Skills,Right to work,Available,Office\n{rows}"));
    let messages = [
        "@intake.csv",
        "yes",
        "find Python, SQL",
        "only this file",
        "right to work = yes, available September",
        "how many have Python?",
        "give others a chance",
        "best first",
        "repeat draw 1",
        "shortlist the top 60, 20 per office",
        "hide the names",
        "export",
    ];
    let day = transcript(&home, &home.engine(), "intake", &messages);
    insta::assert_snapshot!(regex::Regex::new(r"by \d{4}-09").unwrap().replace_all(&day, "by next September"));
}

#[test]
fn an_intake_is_screened_and_counted_in_a_search() {
    let home = Home::new();
    home.write("past.csv", crate::screening::applicants(150, 1));
    home.write(
        "new.csv",
        crate::screening::applicants(30, 2)
            .replacen("salary,hired", "salary,skills", 1)
            .replace(",yes\n", ",SQL\n")
            .replace(",no\n", ",SQL\n"),
    );
    let day = transcript(
        &home,
        &home.engine(),
        "t",
        &[
            "@past.csv",
            "the outcome column is hired",
            "screen these @new.csv",
            "find SQL",
            "use the screening in the search",
        ],
    );
    for expected in [
        "salary (it gives the outcome away)",
        "Screened 30: read ",
        "[private file] screening.xlsx",
        "The screening result added.",
        "Has SQL. Screening: ",
    ] {
        assert!(day.contains(expected), "{expected} in {day}");
    }
}
