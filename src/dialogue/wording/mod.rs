//! Words a reply when it is sent, with the names and quotations that sessions never hold.

mod catalogue;
mod details;
mod export;
mod message;
mod overview;
mod phrases;
mod picture;
mod reasons;
mod screening;

use anyhow::Result;

pub use message::{Attachment, Button, Candidate, CriterionView, MatchView, Message, Paragraph, plain_text};
pub use phrases::{Phrases, sentence};
pub use picture::Picture;
pub use screening::{predictions_beside, reason_for};

use super::desk::Desk;
use super::reply::{Note, Part, Reply, note};
use crate::documents::dates::Today;
use crate::pool::{Analysis, Period, Person, PersonKey};
use crate::ranking::{Explanation, Query, Ranker};

/// `typed` is the message that is being answered.
pub fn word(reply: &Reply, typed: &str, desk: &dyn Desk, today: Today) -> Result<Message> {
    let ranker = desk.ranker()?;
    let name_of = |key: PersonKey| desk.person(key).ok().flatten().map(|person| shown_name(&person, reply));
    let phrases = Phrases { language: reply.language, vocabulary: &ranker.vocabulary, typed, name_of: &name_of };
    let no_query = Query::default();
    let mut writer = Writer {
        reply,
        query: reply.query.as_ref().unwrap_or(&no_query),
        ranker: &ranker,
        desk,
        phrases,
        today,
        message: Message::default(),
        is_mid_paragraph: false,
    };
    for part in &reply.parts {
        writer.part(part)?;
    }
    writer.next_steps();
    Ok(writer.message)
}

fn shown_name(person: &Person, reply: &Reply) -> String {
    match &person.resume.name {
        _ if reply.is_blind => sentence(reply.language, &note!("blind-name", number = person.key.0.to_string())),
        Some(name) => crate::text::one_line(name, 50),
        None => sentence(reply.language, &note!("nameless", id = crate::text::one_line(&person.id, 50))),
    }
}

struct Writer<'a> {
    reply: &'a Reply,
    query: &'a Query,
    ranker: &'a Ranker,
    desk: &'a dyn Desk,
    phrases: Phrases<'a>,
    today: Today,
    message: Message,
    /// The last paragraph is of sentences, and the next may join it.
    is_mid_paragraph: bool,
}

/// A person with what the reply may say of them.
struct Assessed {
    person: Person,
    explanation: Explanation,
    months: Option<u16>,
}

impl Writer<'_> {
    fn part(&mut self, part: &Part) -> Result<()> {
        match part {
            Part::Say(note) => self.say(note),
            Part::Understood => self.understood(),
            Part::List(listing) => self.list(listing)?,
            Part::Why { number, person } => self.why(*number, *person)?,
            Part::Compare(people) => self.compare(people)?,
            Part::Relate(wanted, held) => self.relate(wanted, held)?,
            Part::Status => self.status(),
            Part::Question(choices) => self.question(choices),
            Part::Shortlist(people) => self.shortlist(people)?,
            Part::Summary(people) => self.summary(people)?,
            Part::Contact(person) => self.contact(*person)?,
            Part::Export { as_csv, only_shortlist, shortlist } => self.export(*as_csv, *only_shortlist, shortlist)?,
            Part::Searches => self.searches()?,
            Part::Report(report) => {
                let report = self.desk.report(*report)?;
                report.notes.iter().for_each(|note| self.say(note));
                self.message.private_files.extend(report.file);
            }
        }
        Ok(())
    }

    fn say(&mut self, note: &Note) {
        let text = self.phrases.sentence(note);
        match self.message.paragraphs.last_mut().filter(|_| self.is_mid_paragraph) {
            Some(paragraph) => paragraph.text.extend([if note.key == "line" { "\n" } else { " " }, &text]),
            None => self.message.paragraphs.push(Paragraph::plain(text)),
        }
        self.is_mid_paragraph = true;
    }

    fn push(&mut self, lead: String, lines: impl IntoIterator<Item = String>) -> &mut Paragraph {
        self.is_mid_paragraph = false;
        self.message.paragraphs.push(Paragraph { lead, text: Vec::from_iter(lines).join("\n"), buttons: Vec::new() });
        self.message.paragraphs.last_mut().expect("it was just pushed")
    }

    fn text(&self, note: Note) -> String {
        self.phrases.text(&note)
    }

    /// `None` for someone who has been erased since.
    fn assess(&self, key: PersonKey) -> Result<Option<Assessed>> {
        self.desk.person(key)?.map(|person| Assessed::new(person, self.ranker, self.query, self.today)).transpose()
    }

    fn next_steps(&mut self) {
        let button =
            |action: &super::Action| Button { label: self.phrases.command(action), actions: vec![action.clone()] };
        let buttons: Vec<Button> = self.reply.next_steps.iter().map(button).collect();
        if !buttons.is_empty() {
            let quoted: Vec<String> =
                buttons.iter().map(|button| self.text(note!("quoted", text = button.label.as_str()))).collect();
            self.push(String::new(), [self.text(note!("try", steps = self.phrases.join(quoted, "or")))]);
            self.message.next_steps = buttons;
        }
    }
}

impl Assessed {
    fn new(person: Person, ranker: &Ranker, query: &Query, today: Today) -> Result<Self> {
        let analysis = Analysis::of(&person, &ranker.vocabulary);
        let (explanation, months) = (
            ranker.explain(query, &person, &analysis)?,
            Period::total(analysis.jobs.iter().map(|job| job.period()), today),
        );
        Ok(Self { person, explanation, months })
    }
}

fn percent(share: f32) -> usize {
    (share * 100.0).round() as usize
}
