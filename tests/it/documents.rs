//! What is read from resumes, what is hidden in them, and the files that go wrong.

use serde_json::{Value, json};

use crate::fixtures::{column, docx, odt, paragraphs, pdf, zip};
use crate::support::{Home, each};

pub const CONTACT: [&str; 4] = ["Ines Carvalho", "ines.carvalho@example.org", "+33 6 12 34 56 78", "Lyon, France"];
pub const SKILLS: [&str; 5] = ["Skills", "Docker", "PostgreSQL", "Terraform", "Linux"];
pub const WORK: [&str; 10] = [
    "Experience",
    "Data engineer, Brightwater, Jan 2020 - Dec 2022",
    "Built pipelines with Kafka and Python for a retailer.",
    "Kept them running through the busiest weeks of the year.",
    "Web developer, Larkspur, March 2016 - December 2019",
    "Wrote a booking site in Angular for a chain of hotels.",
    "Looked after it for the following three seasons.",
    "Education",
    "Master of Science, University of Lyon, 2014 - 2016",
    "Thesis on the tides of the western Mediterranean.",
];

pub fn extract(files: &[(&str, Vec<u8>)]) -> Vec<Value> {
    let home = Home::new();
    files.iter().for_each(|(name, bytes)| drop(home.write(name, bytes)));
    home.run(&[&["extract", "--json"][..], &files.iter().map(|(name, _)| *name).collect::<Vec<_>>()].concat(), "")
        .lines()
}

pub fn skills(reading: &Value) -> Vec<String> {
    let mut skills = each(&reading["skills"], "label");
    skills.sort();
    skills
}

pub fn essentials(reading: &Value) -> Value {
    assert!(reading["error"].is_null(), "{reading}");
    json!([
        reading["name"],
        reading["email"],
        reading["phone"],
        reading["location"],
        reading["experiences"],
        skills(reading)
    ])
}

#[test]
fn json_resume_and_europass_give_fields() {
    let json_resume = json!({"basics": {"name": "Ines Carvalho", "location": {"city": "Lyon"}}, "work": [{"position": "Data engineer", "startDate": "2020-01-06", "highlights": ["Ran Kafka"]}], "skills": [{"keywords": ["Docker"]}]});
    let europass = json!({"SkillsPassport": {"LearnerInfo": {
        "Identification": {"PersonName": {"FirstName": "Ines", "Surname": "Carvalho"}, "ContactInfo": {"Address": {"Contact": {"Municipality": "Lyon"}}}},
        "WorkExperience": [{"Period": {"From": {"Year": 2020, "Month": 1}, "Current": true}, "Position": {"Label": "Data engineer"}, "Activities": "<p>Ran Kafka</p>"}],
        "Skills": {"Computer": {"Description": "Docker"}},
    }}});
    let readings = extract(&[("a.json", json_resume.to_string().into()), ("b.json", europass.to_string().into())]);
    let expected = json!(["Ines Carvalho", null, null, "Lyon", [{"title": "Data engineer", "start": "2020-01", "end": "present"}], ["Docker", "Kafka", "data engineering"]]);
    assert_eq!([essentials(&readings[0]), essentials(&readings[1])], [expected.clone(), expected]);
}

#[test]
fn a_text_box_is_read_once_on_its_own_line() {
    let content = format!("<w:txbxContent>{}</w:txbxContent>", paragraphs(&["Kubernetes"]));
    let choice = format!(
        r#"<mc:Choice Requires="wps"><w:drawing><wp:anchor><a:graphic><a:graphicData><wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice>"#
    );
    let body = format!(
        "<w:p><w:r><w:t>Python</w:t></w:r><w:r><mc:AlternateContent>{choice}<mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>"
    );
    let reading = &extract(&[("box.docx", docx(&body, ""))])[0];
    let lines = reading["text"].as_str().unwrap().lines().map(str::trim).filter(|line| !line.is_empty());
    assert_eq!(lines.collect::<Vec<_>>(), ["Python", "Kubernetes"]);
}

#[test]
fn a_ligature_in_a_pdf_is_its_letters() {
    let reading = &extract(&[("cv.pdf", pdf(&[&column(50, &[r"Ran Air\001ow and Snow\001ake for a retailer."])]))])[0];
    assert_eq!(skills(reading), ["Airflow", "Snowflake"], "{reading}");
}

#[test]
fn letter_spacing_does_not_split_a_word() {
    let reading = &extract(&[("spaced.pdf", pdf(&["BT /F1 12 Tf 2 Tc 50 800 Td (Software Engineering) Tj ET"]))])[0];
    assert!(reading["text"].as_str().unwrap().contains("Engineering"), "{reading}");
}

#[test]
fn hidden_text_is_flagged_and_not_scored_but_white_on_dark_counts() {
    let visible = column(200, &["Wrote services in Python."]);
    let hidden = "1 g BT /F1 10 Tf 200 400 Td (Kubernetes) Tj ET 0 g BT /F1 1 Tf 200 300 Td (Terraform) Tj ET";
    let white_run = r#"<w:p><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>Kubernetes</w:t></w:r></w:p>"#;
    let readings = extract(&[
        ("honest.pdf", pdf(&[&visible])),
        ("sidebar.pdf", pdf(&[&format!("0.1 g 0 0 150 842 re f 1 g {} 0 g {visible}", column(20, &["Kubernetes"]))])),
        ("hidden.pdf", pdf(&[&format!("{visible}{hidden}")])),
        ("hidden.docx", docx(&format!("{}{white_run}", paragraphs(&["Wrote services in Python."])), "")),
        (
            "hidden.odt",
            odt(
                r#"<text:p>Wrote services in Python.<text:span text:style-name="white">Kubernetes</text:span></text:p>"#,
            ),
        ),
        (
            "tiny.html",
            "<p>Wrote services in Python.</p><p style=\"margin:0; font-size:1px\">Kubernetes</p><p hidden>Helm</p>"
                .into(),
        ),
        ("hidden.html", "<p>Wrote services in Python.</p><p style='color:#fff'>Kubernetes</p>".into()),
        (
            "hidden.rtf",
            r"{\rtf1{\colortbl;\red255\green255\blue255;}Wrote services in Python.{\cf1 Kubernetes}}".into(),
        ),
    ]);
    assert_eq!(
        (skills(&readings[1]), &readings[1]["hidden_text"]),
        (vec!["Kubernetes".into(), "Python".into()], &Value::Null)
    );
    for reading in &readings[2..] {
        assert_eq!(each(&reading["skills"], "strength"), each(&readings[0]["skills"], "strength"), "{reading}");
        assert!(
            skills(reading) == ["Python"]
                && reading["hidden_text"].as_str().is_some_and(|hidden| hidden.contains("Kubernetes")),
            "{reading}"
        );
    }
}

#[test]
fn years_count_overlaps_once_and_unreadable_dates_stay_unknown() {
    let years = |jobs: &str| extract(&[("cv.txt", format!("Experience\n{jobs}").into())]).remove(0);
    assert_eq!(years("Nurse, 2019 - 2021\nNurse, 2016 - 2019\nNurse, 2014 - 2016")["years"], 7.0);
    let overlapping =
        years("Developer, janvier 2018 à décembre 2021\nPython\nConsultant, 01/2020 – 12/2020\nPython and Scala");
    assert_eq!(
        (each(&overlapping["skills"], "years"), each(&overlapping["skills"], "last_used")),
        (vec!["4.0".into(), "1.0".into()], vec!["2021-12".into(), "2020-12".into()])
    );
    assert_eq!(years("Developer, a long time ago\nPython")["years"], Value::Null);
}

#[test]
fn a_period_is_the_same_however_it_is_written() {
    let period = |dates: &str| {
        let reading = extract(&[("cv.txt", format!("Experience\nNurse, {dates}\nWound care.").into())]).remove(0);
        (json!([reading["experiences"][0]["start"], reading["experiences"][0]["end"]]), reading["years"].as_f64())
    };
    for dates in ["Jan 2020 - Mar 2022", "Jan 2020–Mar 2022", "Jan 2020 — Mar 2022", "Jan '20 to Mar '22"] {
        assert_eq!(period(dates).0, json!(["2020-01", "2022-03"]), "{dates}");
    }
    for dates in ["Jan 2020 to date", "Jan 2020 till date", "Jan 2020 - present"] {
        assert_eq!(period(dates).0, json!(["2020-01", "present"]), "{dates}");
    }
    for dates in ["14 - 2015", "2019 - 2016"] {
        assert!(period(dates).1.is_none_or(|years| (0.5..4.5).contains(&years)), "{dates}");
    }
}

#[test]
fn each_bad_file_fails_alone_with_its_cause() {
    let home = Home::new();
    home.write("settings.toml", "[reading]\nmegabytes = 200");
    let nested = (0..3).fold(zip(&[("cv.txt", b"Python")]), |inner, _| zip(&[("inner.zip", &inner)]));
    let mut bomb = zip(&[("big.txt", b"x")]);
    // The size that the zip's directory declares for its one file.
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    let files = [
        ("a-scan.pdf", pdf(&["0 0 100 100 re f"]), "it may be a scan"),
        ("b-broken.pdf", b"%PDF-1.4 and then nothing".into(), "not a readable PDF"),
        ("c-garbled.pdf", pdf(&[&column(50, &[&r"\002\002\002a".repeat(20)[..]; 4])]), "garbled"),
        ("d-long.pdf", pdf(&["BT /F1 9 Tf (x) Tj ET"; 201]), "201 pages"),
        ("e-swelling.odt", odt(&"<text:p/>".repeat(5_000_000)), "more than 200 MB of memory"),
        ("f-nested.zip", nested, "nested more than 3 deep"),
        ("g-bomb.zip", bomb, "expands to more than"),
        ("h-photo.jpg", vec![0xff, 0xd8], "it is a picture"),
    ];
    files.iter().for_each(|(name, bytes, _)| drop(home.write(&format!("in/{name}"), bytes)));
    home.write("in/z-good.zip", zip(&[("__MACOSX/._cv.pdf", b"junk"), ("cv.pdf", &pdf(&[&column(50, &WORK)]))]));
    let run = home.run(&["import", "in", "--json"], "");
    assert_eq!((run.status, &run.json()["added"]), (1, &json!(1)), "{}", run.stdout);
    assert_eq!(each(&run.json()["failed"], "error").len(), files.len());
    for (error, (name, _, cause)) in each(&run.json()["failed"], "error").iter().zip(&files) {
        assert!(error.contains(cause), "{name}: {error}");
    }
}

#[test]
fn a_parser_that_runs_too_long_is_stopped_and_the_import_goes_on() {
    let home = Home::new();
    home.write("settings.toml", "[reading]\nseconds = 0");
    home.write("slow.odt", odt(&"<text:p>a</text:p>".repeat(300_000)));
    home.write("then.jsonl", r#"{"id": 1, "skills": ["SQL"]}"#);
    let summary = home.run(&["import", "slow.odt", "then.jsonl", "--json"], "").json();
    assert_eq!(each(&summary["failed"], "error"), ["reading it took more than 0 seconds"]);
    assert_eq!(summary["added"], 1);
}

#[test]
fn a_surname_that_is_a_trade_or_a_language_is_a_name_and_no_skill() {
    let resume = |top: &str| {
        format!("{top}\nBordeaux | contact@example.org\nExperience\nWrote services in Python.").into_bytes()
    };
    let readings =
        extract(&[("a.txt", resume("Tom French")), ("b.txt", resume("Paul Baker")), ("c.txt", resume("Head Baker"))]);
    assert_eq!(each(&json!(readings), "name"), ["Tom French", "Paul Baker", "null"]);
    assert_eq!(skills(&readings[0]), ["Python"]);
}

#[test]
fn rtf_in_a_double_byte_code_page_is_decoded() {
    let readings = extract(&[("a.rtf", br"{\rtf1\ansi\ansicpg932 Python \'93\'8c\'8b\'9e}".to_vec())]);
    assert_eq!(readings[0]["text"].as_str().unwrap().trim(), "Python 東京");
}
