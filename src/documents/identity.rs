//! A resume's name, contact details and location, read from its text. What is in doubt stays unknown.

use std::sync::LazyLock;

use regex::Regex;

use super::Gazetteer;
use super::resume::Resume;
use super::sections::{self, Topic};
use crate::text::{Case, Gap, Town, WordSet, fold, has_filler, one_line, words};

const OPENING_LINES: usize = 12;
/// A sidebar may come before the name, and take this many lines.
const FIRST_PAGE_LINES: usize = 70;
const BODY: &[Topic] = &[Topic::Summary, Topic::Work];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Za-z0-9][A-Za-z0-9._%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"));
static PHONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\(?\+?[0-9][0-9 ().\u{a0}-]{7,20}[0-9]"));
static LABELLED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)^(?:full name|name|nom)\s*[:\t]\s*"));
static LABELLED_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:(?:location|address|adresse|residence|city|ville|localisation|domicile)\s*[:\t]|based in |living in |bas(?:é|ée) à )\s*",
    )
});
/// A postcode, a state or a department, before or after a town's name.
static AROUND_A_TOWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)^(?:[0-9]{4,6}|[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][A-Z]{2}) +| +\((?u:.)*|(?: +(?:[A-Z]{2,3}|[A-Z0-9-]*[0-9][A-Z0-9-]*))+$",
    )
});
static HONORIFIC: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:Dr|Prof|Mr|Mrs|Ms|Mme)\.? +"));
static ZIP_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)^ ?[A-Z]{2},? [0-9]{5}"));
static NOT_NAMES: WordSet = WordSet::new(
    "curriculum vitae resume cv page contact senior junior lead of and the in at for street road avenue rue university inc ltd \
     email phone personal",
);
static PARTICLES: WordSet = WordSet::new("de du van von der den la le di da del al el bin ben");

/// Fills in what the resume's own fields leave out. `largest_text` is what its first page prints largest.
pub fn complete(resume: &mut Resume, largest_text: &str, known: &impl Gazetteer) {
    let text = &resume.text;
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let email = EMAIL.find(text).map(|email| email.as_str());
    resume.email = resume.email.take().or(email.map(str::to_owned));
    let first_page = &lines[..lines.len().min(FIRST_PAGE_LINES)];
    resume.name = resume.name.take().or_else(|| name(first_page, largest_text, resume.email.as_deref(), known));
    // Contact details stand together, at the top or in a sidebar, and often beneath the name.
    let section_from = |first: usize, most: usize| {
        lines[first..].iter().copied().take(most).take_while(|line| sections::heading(line).is_none())
    };
    let at_email = email.and_then(|email| lines.iter().position(|line| line.contains(email)));
    let around_email = at_email.into_iter().flat_map(|at| {
        let above = lines[..at].iter().copied().rev().take(8).take_while(|line| sections::heading(line).is_none());
        section_from(at, 1).chain(above).chain(section_from(at + 1, 6))
    });
    let at_name = resume.name.as_ref().and_then(|name| first_page.iter().position(|line| line.starts_with(name)));
    let under_heading = heading_in(first_page, &[Topic::Contact]);
    let before_body = heading_in(first_page, BODY).map_or(&[][..], |body| &lines[body.saturating_sub(1)..body]);
    let contact_lines: Vec<&str> = (section_from(0, OPENING_LINES))
        .chain(around_email)
        .chain(under_heading.into_iter().flat_map(|at| section_from(at + 1, OPENING_LINES)))
        .chain(at_name.into_iter().flat_map(|at| section_from(at, 4)))
        .chain(before_body.iter().copied().filter(|line| line.matches(',').count() == 2))
        .collect();
    let with_opening = || contact_lines.iter().chain(lines.iter().take(OPENING_LINES)).copied();
    resume.phone = resume.phone.take().or_else(|| with_opening().find_map(phone));
    resume.location = resume.location.take().or_else(|| {
        let (labelled, town) =
            (with_opening().find_map(labelled_place), |line| town(line, resume.name.as_deref(), known));
        let is_a_street = |place: &&str| place.starts_with(|c: char| c.is_ascii_digit());
        (labelled.and_then(town))
            .or_else(|| labelled.filter(|place| !is_a_street(place)).map(|place| one_line(place, 80)))
            .or_else(|| contact_lines.iter().copied().find_map(town))
            .or_else(|| labelled.map(|place| one_line(place, 80)))
    });
}

fn phone(line: &str) -> Option<String> {
    let is_phone = |number: &&str| {
        (9..=15).contains(&number.bytes().filter(u8::is_ascii_digit).count())
            && !super::dates::find(number).any(|dated| dated.is_range)
    };
    PHONE.find_iter(line).map(|number| number.as_str()).find(is_phone).map(|number| one_line(number, 30))
}

fn name(lines: &[&str], largest_text: &str, email: Option<&str>, known: &impl Gazetteer) -> Option<String> {
    let mut labelled =
        lines.iter().take(OPENING_LINES).filter_map(|line| cells(&line[LABELLED_NAME.find(line)?.end()..]).next());
    if let Some(name) = labelled.next() {
        return Some(one_line(name, 60));
    }
    // A line that the email address spells out is the name wherever it stands, even for a Mr Baker.
    let mailbox = fold(email.unwrap_or_default().split('@').next().unwrap_or_default());
    let is_in_mailbox =
        |name: &String| fold(name).rsplit(' ').next().is_some_and(|last| last.len() > 2 && mailbox.contains(last));
    let is_a_person = |name: &String| !known.is_trade(name) && !known.is_a_title(name) && !Town::exists(name);
    let top: Vec<&str> = lines.iter().copied().take(3).take_while(|line| sections::heading(line).is_none()).collect();
    let on_two_lines =
        || top.get(..2).filter(|two| !two.iter().any(|line| line.contains(' '))).map(|two| two.join(" "));
    let has_contact_details = top.iter().any(|line| EMAIL.is_match(line) || phone(line).is_some());
    // Behind a sidebar, the name is the line above the headline, which the first real section follows.
    let body = heading_in(lines, BODY);
    let above_headline = || {
        let before = &lines[body?.saturating_sub(6)..body?];
        before.windows(2).filter(|pair| known.is_a_title(pair[1])).find_map(|pair| as_name(pair[0]).filter(is_a_person))
    };
    (as_name(largest_text).filter(|name| !known.is_a_title(name) || is_in_mailbox(name)))
        .or_else(|| email.and_then(|_| lines.iter().filter_map(|line| as_name(line)).find(is_in_mailbox)))
        .or_else(|| top.iter().filter_map(|line| as_name(line)).find(is_a_person))
        .or_else(|| as_name(&on_two_lines()?).filter(is_a_person))
        .or_else(above_headline)
        .or_else(|| as_name(lines.get(heading_in(lines, &[Topic::Contact])? + 1)?).filter(is_a_person))
        .or_else(|| as_name(top.first()?).filter(|name| has_contact_details && opens_with_a_given_name(name, known)))
}

/// "Paul Baker" and "Tom French" are people, where "Head Baker" and "Experienced Cook" are not.
fn opens_with_a_given_name(name: &str, known: &impl Gazetteer) -> bool {
    static PRAISE: WordSet = WordSet::new(
        "accomplished aspiring dedicated dynamic energetic enthusiastic experienced freelance hardworking motivated passionate reliable retired seasoned skilled talented",
    );
    matches!(&words(name)[..], [given, _] if !known.knows(given) && !PRAISE.has(given) && !has_filler(&[*given]))
        && !Town::exists(name)
}

fn heading_in(lines: &[&str], topics: &[Topic]) -> Option<usize> {
    lines.iter().position(|line| sections::heading(line).is_some_and(|topic| topics.contains(&topic)))
}

fn as_name(line: &str) -> Option<String> {
    let piece = cells(line).next()?.split(',').next()?.trim_matches(|c: char| !c.is_alphabetic());
    let piece = HONORIFIC.find(piece).map_or(piece, |honorific| &piece[honorific.end()..]);
    let mut written = words(piece);
    // "MPharm" and "PhD" are no part of it, where "McAllister" is.
    let is_a_degree = |word: &str| word.chars().take(2).all(char::is_uppercase) || word.ends_with(char::is_uppercase);
    let has_room = written.len() > 2;
    written.pop_if(|last| has_room && last.case == Case::Mixed && is_a_degree(last.text(piece)));
    let is_name = (2..=6).contains(&written.len())
        && written.iter().any(|word| word.gap == Gap::Space)
        && written[1..].iter().all(|word| word.gap <= Gap::Space || word.gap == Gap::Stop)
        && written.iter().all(|word| {
            !NOT_NAMES.has(word) && word.case != Case::Number && (word.case != Case::Lower || word.gap == Gap::Tight || PARTICLES.has(word))
        })
        // "Google HQ" is a workplace, where "ADA LI" and "Jean DUPONT" are people.
        && !(written[0].case == Case::Title && written.iter().any(|word| word.case == Case::Upper && word.span().len() == 2))
        && !piece.contains(['@', '&']);
    (is_name && sections::heading(piece).is_none())
        .then(|| one_line(&piece[..written[written.len() - 1].span().end], 60))
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    // Icons stand between contact details as often as bars do.
    let is_divider = |c: char| {
        "|•·\t–—◦⋄".contains(c) || matches!(c, '\u{2300}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}' | '\u{1f300}'..)
    };
    line.split(is_divider)
        .flat_map(|cell| cell.split("  "))
        .flat_map(|cell| cell.split(" - "))
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
}

fn labelled_place(line: &str) -> Option<&str> {
    let label = LABELLED_PLACE.find(line)?;
    let is_email_label = line[..label.start()].to_lowercase().trim_end().ends_with("mail");
    let place = cells(&line[label.end()..]).next()?.split(". ").next()?.trim_end_matches('.');
    (!is_email_label && !place.contains(['@', ':']) && !place.starts_with(char::is_lowercase)).then_some(place)
}

/// From the town on, in a short cell of which one comma-separated part is a town.
fn town(line: &str, name: Option<&str>, known: &impl Gazetteer) -> Option<String> {
    let in_cell = |cell: &str| {
        let parts: Vec<&str> = cell.split(',').collect();
        parts.iter().enumerate().find_map(|(at, part)| {
            let part = part.trim_matches(|c: char| !c.is_alphanumeric() && c != ')');
            let town = AROUND_A_TOWN.replace_all(part, "");
            // A small town is on no list, but its postcode shows what it is.
            let has_postcode =
                part.len() > 6 && part.as_bytes()[..5].iter().all(u8::is_ascii_digit) && parts.len() == at + 1
                    || parts.get(at + 1).is_some_and(|next| ZIP_CODE.is_match(next));
            // "Mobile" is a label, and in a resume whose name is unknown a lone "Alice" may be that name.
            let is_plain = parts.len() > 1 || (!town.starts_with("Mobile") && (town != part || name.is_some()));
            let is_town = town.starts_with(char::is_uppercase)
                && !name.is_some_and(|name| name.contains(&*town))
                && (has_postcode || is_plain && Town::exists(&town) && !known.is_trade(&town));
            let rest = parts[at + 1..].iter().map(|part| part.trim_end_matches(|c: char| !c.is_alphabetic()));
            is_town.then(|| {
                one_line(
                    &[&*town].into_iter().chain(rest.filter(|part| !part.is_empty())).collect::<Vec<_>>().join(","),
                    80,
                )
            })
        })
    };
    let line = EMAIL.replace_all(line, "|");
    let line = PHONE.replace_all(
        &line,
        |number: &regex::Captures<'_>| if phone(&number[0]).is_some() { "|".into() } else { number[0].to_owned() },
    );
    cells(&line).filter(|cell| cell.len() <= 70 && !cell.contains(['@', ':', '+'])).find_map(in_cell)
}
