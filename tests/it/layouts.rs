//! One fictional resume in every format and layout.

use rand::prelude::*;
use serde_json::json;

use crate::documents::{CONTACT, SKILLS, WORK, essentials, extract, skills};
use crate::fixtures::{column, docx, odt, paragraphs, pdf, text_at};
use crate::support::each;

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
        ("template.ott", odt(&wrapped("<text:p>", "</text:p>"))),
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
        "+33 6 12 34 56 78 (Mobile)",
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
        (&reading["name"], &reading["location"], each(&reading["experiences"], "title")),
        (&json!("Ines Carvalho"), &json!("Lyon, France"), vec!["Data Engineer".into(), "Web Developer".into()]),
        "{}",
        reading["text"]
    );
}

#[test]
fn the_order_in_which_a_pdf_draws_its_lines_does_not_matter() {
    let sidebar = [&CONTACT[1..], &SKILLS].concat();
    let drawn = [column(30, &sidebar), text_at(230, 820, 20, CONTACT[0]), column(230, &WORK)].concat();
    let shuffled = |seed| {
        let mut lines: Vec<&str> = drawn.lines().collect();
        lines.shuffle(&mut StdRng::seed_from_u64(seed));
        pdf(&[&lines.join("\n")])
    };
    let plain = [&CONTACT[..], &SKILLS, &WORK].concat().join("\n");
    let readings =
        extract(&[("a.txt", plain.into()), ("b.pdf", shuffled(1)), ("c.pdf", shuffled(2)), ("d.pdf", shuffled(3))]);
    for reading in &readings {
        assert_eq!(essentials(reading), essentials(&readings[0]), "{}", reading["text"]);
    }
}

#[test]
fn dates_in_a_margin_stay_with_their_job() {
    let jobs =
        [("Jan 2020 -", "Dec 2022", "Data engineer", WORK[2]), ("Mar 2016 -", "Dec 2019", "Web developer", WORK[5])];
    let entry = |((from, to, title, duty), y): (&(&str, &str, &str, &str), u32)| {
        let lines =
            [(40, y, from), (40, y - 13, to), (140, y, title), (140, y - 13, &"Brightwater"), (140, y - 26, duty)];
        lines.map(|(x, y, text)| text_at(x, y, 10, text)).concat()
    };
    let page =
        [column(40, &[CONTACT[0], CONTACT[1], "", "Experience"]), jobs.iter().zip([735, 680]).map(entry).collect()]
            .concat();
    let reading = &extract(&[("cv.pdf", pdf(&[&page]))])[0];
    assert_eq!(
        reading["experiences"],
        json!([{"title": "Data engineer", "start": "2020-01", "end": "2022-12"}, {"title": "Web developer", "start": "2016-03", "end": "2019-12"}]),
        "{}",
        reading["text"]
    );
}

#[test]
fn dates_at_the_right_edge_do_not_join_the_columns_below_them() {
    let left = ["Experience", "Data engineer", "Brightwater", "Web developer", "Larkspur", "Education", "MSc", "Lyon"];
    let right = ["", "", "", "", "", "Skills", "Docker", "Linux"].iter().zip(0..).filter(|(line, _)| !line.is_empty());
    let page = [
        column(40, &left),
        text_at(460, 786, 10, "Jan 2020 - Dec 2022"),
        text_at(460, 758, 10, "Mar 2016 - Dec 2019"),
        right.map(|(line, row)| text_at(300, 800 - 14 * row, 10, line)).collect(),
    ];
    let reading = &extract(&[("cv.pdf", pdf(&[&page.concat()]))])[0];
    assert_eq!(each(&reading["experiences"], "start"), ["2020-01", "2016-03"], "{}", reading["text"]);
}

#[test]
fn a_title_in_the_last_cell_of_a_row_is_found() {
    let row = |cells: [&str; 4]| format!("<tr><td>{}</td></tr>", cells.join("</td><td>"));
    let rows = [
        row(["05/2018 to date", "Brightwater", "Chester", "Delivery Driver"]),
        row(["02/2009 to 04/2018", "Larkspur", "Leeds", "Warehouse Operative"]),
    ];
    let reading = &extract(&[("cv.html", format!("<h2>Experience</h2><table>{}</table>", rows.concat()).into())])[0];
    assert_eq!(
        each(&reading["experiences"], "title"),
        ["Delivery Driver", "Warehouse Operative"],
        "{}",
        reading["text"]
    );
}
