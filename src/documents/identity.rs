//! A resume's name, contact details and location, read from its text. What is in doubt stays unknown.

use std::sync::LazyLock;

use regex::Regex;

use super::resume::Resume;
use super::sections;
use crate::text::{Case, Gap, WordSet, one_line, words};

const OPENING_LINES: usize = 12;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Za-z0-9][A-Za-z0-9._%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"));
static PHONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\(?\+?[0-9][0-9 ().\u{a0}-]{7,20}[0-9]"));
static LABELLED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)^(?:full name|name|nom)\s*:\s*"));
static LABELLED_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:(?:location|address|adresse|residence|city|ville|localisation|domicile)\s*[:\t]|based in |living in |bas(?:é|ée) à )\s*",
    )
});
static NOT_NAMES: WordSet = WordSet::new(
    "curriculum vitae resume cv page contact senior junior lead of and the in at for street road avenue rue university inc ltd",
);
static PARTICLES: WordSet = WordSet::new("de du van von der den la le di da del al el bin ben");

/// What the reader of a name or place must rule out or can rely on.
pub trait Gazetteer {
    /// Does the text name a skill or a job role?
    fn is_trade(&self, text: &str) -> bool;
    /// Is the text a town's name?
    fn is_town(&self, text: &str) -> bool;
}

/// Fills in what the resume's own fields leave out.
pub fn complete(resume: &mut Resume, known: &impl Gazetteer) {
    let text = &resume.text;
    let opening: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(OPENING_LINES).collect();
    let email = EMAIL.find(text);
    // Contact details stand together, in a sidebar as often as at the top.
    let around_email = email.map_or("", |email| {
        &text[text.ceil_char_boundary(email.start().saturating_sub(150))..text.floor_char_boundary(email.end() + 150)]
    });
    let contact_lines = || opening.iter().copied().chain(around_email.lines());
    resume.email = resume.email.take().or_else(|| email.map(|email| email.as_str().to_owned()));
    resume.phone = resume.phone.take().or_else(|| contact_lines().find_map(phone));
    resume.name = resume.name.take().or_else(|| name(&opening, text, resume.email.as_deref(), known));
    resume.location = resume.location.take().or_else(|| {
        let before_sections = opening.iter().copied().take_while(|line| sections::heading(line).is_none());
        contact_lines().find_map(labelled_place).or_else(|| {
            before_sections.chain(around_email.lines()).find_map(|line| town(line, resume.name.as_deref(), known))
        })
    });
}

fn phone(line: &str) -> Option<String> {
    let is_phone = |number: &&str| {
        (9..=15).contains(&number.bytes().filter(u8::is_ascii_digit).count())
            && !super::dates::find(number).any(|dated| dated.is_range)
    };
    PHONE.find_iter(line).map(|number| number.as_str()).find(is_phone).map(|number| one_line(number, 30))
}

fn name(opening: &[&str], text: &str, email: Option<&str>, known: &impl Gazetteer) -> Option<String> {
    if let Some(labelled) =
        opening.iter().find_map(|line| Some(&line[LABELLED_NAME.find(line)?.end()..])).filter(|name| !name.is_empty())
    {
        return Some(one_line(labelled, 60));
    }
    let as_name = |line: &str| {
        let piece = cells(line).next()?.split(',').next()?.trim_matches(|c: char| !c.is_alphabetic());
        let written = words(piece);
        let is_name = (2..=5).contains(&written.len())
            && written.iter().any(|word| word.gap == Gap::Space)
            && written[1..].iter().all(|word| word.gap <= Gap::Space || word.gap == Gap::Stop)
            && written.iter().all(|word| {
                !NOT_NAMES.has(word) && word.case != Case::Number && (word.case != Case::Lower || PARTICLES.has(word))
            })
            // "Google HQ" is a workplace, where "ADA LI" and "Jean DUPONT" are people.
            && !(written[0].case == Case::Title && written.iter().any(|word| word.case == Case::Upper && word.span().len() == 2))
            && !piece.contains(['@', '&']);
        (is_name && sections::heading(piece).is_none()).then(|| one_line(piece, 60))
    };
    // A line that the email address spells out is the name wherever it stands, even for a Mr Baker.
    let mailbox = crate::text::fold(email.unwrap_or_default().split('@').next().unwrap_or_default());
    let is_in_mailbox = |name: &String| {
        crate::text::fold(name).rsplit(' ').next().is_some_and(|last| last.len() > 2 && mailbox.contains(last))
    };
    let by_mailbox = email.and_then(|_| text.lines().take(60).filter_map(as_name).find(is_in_mailbox));
    let top = opening.iter().take(3).take_while(|line| sections::heading(line).is_none());
    by_mailbox
        .or_else(|| top.filter_map(|line| as_name(line)).find(|name| !known.is_trade(name) && !known.is_town(name)))
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split(['|', '•', '·', '\t', '–', '—', '◦', '⋄'])
        .flat_map(|cell| cell.split("  "))
        .flat_map(|cell| cell.split(" - "))
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
}

fn labelled_place(line: &str) -> Option<String> {
    let label = LABELLED_PLACE.find(line)?;
    let is_email_label = line[..label.start()].to_lowercase().trim_end().ends_with("mail");
    let place = cells(&line[label.end()..]).next()?.split(". ").next()?.trim_end_matches('.');
    (!is_email_label && !place.contains(['@', ':']) && !place.starts_with(char::is_lowercase))
        .then(|| one_line(place, 80))
}

/// A short cell, one of whose comma-separated parts is a town.
fn town(line: &str, name: Option<&str>, known: &impl Gazetteer) -> Option<String> {
    let is_town = |part: &str| {
        let part = part.trim_matches(|c: char| !c.is_alphabetic());
        part.starts_with(char::is_uppercase)
            && !name.is_some_and(|name| name.contains(part))
            && known.is_town(part)
            && !known.is_trade(part)
    };
    // "Mobile:" is a label, and in a resume whose name is unknown a lone "Alice" may be that name.
    let is_address = |cell: &str| {
        cell.len() <= 70
            && !cell.contains(['@', ':', '+'])
            && (cell.contains(',') || (name.is_some() && cell != "Mobile"))
    };
    let cell = cells(line).find(|cell| is_address(cell) && cell.split(',').any(is_town))?;
    let from_town: Vec<&str> = cell.split(',').skip_while(|part| !is_town(part)).collect();
    Some(one_line(from_town.join(",").trim_matches(|c: char| !c.is_alphabetic()), 80))
}
