//! One fictional resume in every format and layout, and the files that go wrong.

use serde_json::{Value, json};

use crate::fixtures::{column, docx, odt, paragraphs, pdf, zip};
use crate::support::{Home, each};

const CONTACT: [&str; 4] = ["Ines Carvalho", "ines.carvalho@example.org", "+33 6 12 34 56 78", "Lyon, France"];
const SKILLS: [&str; 5] = ["Skills", "Docker", "PostgreSQL", "Terraform", "Linux"];
const WORK: [&str; 10] = [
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

fn extract(files: &[(&str, Vec<u8>)]) -> Vec<Value> {
    let home = Home::new();
    files.iter().for_each(|(name, bytes)| drop(home.write(name, bytes)));
    home.run(&[&["extract", "--json"][..], &files.iter().map(|(name, _)| *name).collect::<Vec<_>>()].concat(), "")
        .lines()
}

fn skills(reading: &Value) -> Vec<String> {
    let mut skills = each(&reading["skills"], "label");
    skills.sort();
    skills
}

fn essentials(reading: &Value) -> Value {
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
fn every_format_and_layout_gives_the_same_person() {
    let lines = [&CONTACT[..], &SKILLS, &WORK].concat();
    let text = lines.join("\n");
    let wrapped = |open: &str, close: &str| lines.iter().map(|line| format!("{open}{line}{close}")).collect::<String>();
    let cell = |lines: &[&str]| format!("<w:tc>{}</w:tc>", paragraphs(lines));
    let sidebar = [&CONTACT[..], &SKILLS].concat();
    let readings = extract(&[
        ("plain.txt", text.clone().into()),
        (
            "windows.txt",
            [0xff, 0xfe]
                .into_iter()
                .chain(text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes))
                .collect(),
        ),
        (
            "cv.md",
            format!(
                "# {}",
                text.replace("\nSkills", "\n\n## Skills")
                    .replace("\nExperience", "\n\n## Experience")
                    .replace("Kafka", "**Kafka**")
            )
            .into(),
        ),
        ("cv.html", format!("<html><style>p {{ margin: 0 }}</style>{}</html>", wrapped("<p>", "</p>")).into()),
        ("rtf.doc", format!("{{\\rtf1\\ansi{{\\fonttbl{{\\f0 Swift;}}}}{}}}", wrapped("", "\\par\n")).into()),
        ("cv.odt", odt(&wrapped("<text:p>", "</text:p>"))),
        ("cv.docx", docx(&paragraphs(&lines[4..]), &paragraphs(&CONTACT))),
        ("table.dotx", docx(&format!("<w:tbl><w:tr>{}{}</w:tr></w:tbl>", cell(&sidebar), cell(&WORK)), "")),
        ("one-column.pdf", pdf(&[&column(50, &lines)])),
        ("two-columns.pdf", pdf(&[&[column(30, &sidebar), column(230, &WORK)].concat()])),
    ]);
    let jobs = json!([{"title": "Data engineer", "start": "2020-01", "end": "2022-12"}, {"title": "Web developer", "start": "2016-03", "end": "2019-12"}]);
    assert_eq!(
        essentials(&readings[0]).as_array().unwrap()[..5],
        [json!(CONTACT[0]), json!(CONTACT[1]), json!(CONTACT[2]), json!(CONTACT[3]), jobs]
    );
    assert!(
        ["Angular", "Docker", "Kafka", "Python"].iter().all(|skill| skills(&readings[0]).contains(&skill.to_string()))
    );
    for reading in &readings {
        assert_eq!(essentials(reading), essentials(&readings[0]), "{}: {}", reading["path"], reading["text"]);
    }
}

#[test]
fn linkedins_layout_gives_the_name_and_the_roles() {
    let sidebar = [
        "Contact",
        "ines.carvalho@example.org",
        "www.linkedin.com/in/example",
        "Top Skills",
        "Kafka",
        "Python",
        "Languages",
        "Portuguese",
    ];
    let main = [
        "Ines Carvalho",
        "Data Engineer at Brightwater",
        "Lyon, France",
        "Experience",
        "Brightwater",
        "Data Engineer",
        "January 2020 - Present (3 years)",
        "Lyon, France",
        "Larkspur",
        "Web Developer",
        "March 2016 - December 2019 (3 years 10 months)",
        "Education",
        "University of Lyon",
    ];
    let reading = &extract(&[("Profile.pdf", pdf(&[&[column(20, &sidebar), column(225, &main)].concat()]))])[0];
    assert_eq!(
        (&reading["name"], each(&reading["experiences"], "title")),
        (&json!("Ines Carvalho"), vec!["Data Engineer".into(), "Web Developer".into()]),
        "{}",
        reading["text"]
    );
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
    assert_eq!(reading["text"].as_str().unwrap().split_whitespace().collect::<Vec<_>>(), ["Python", "Kubernetes"]);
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
        ("c-garbled.txt", "\u{e001}\u{e002}\u{e003}a".repeat(50).into(), "garbled"),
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
fn a_parser_that_runs_too_long_is_stopped() {
    let home = Home::new();
    home.write("settings.toml", "[reading]\nseconds = 0");
    home.write("slow.odt", odt(&"<text:p>a</text:p>".repeat(300_000)));
    assert_eq!(home.run(&["extract", "slow.odt", "--json"], "").json()["error"], "reading it took more than 0 seconds");
}
