//! Resumes and offers as JSON: one a line, a list of them, or one whole file.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::dates::{Date, End};
use super::formats::{MAX_DOCUMENT_BYTES, MAX_TEXT_BYTES, with_plain_line_ends};
use super::sources::{MEGABYTE, stem};
use super::{Experience, Offer, Record, Resume, json_resume};
use crate::text::one_line;

const MAX_LINE_BYTES: u64 = 5 * MEGABYTE;
const MAX_ITEMS: usize = 1_000_000;
const LONGEST_ID: usize = 200;

/// The lines that are not blank, with their numbers. One that is too long or not text is an error of its own.
pub fn lines(reader: impl Read) -> impl Iterator<Item = (u32, Result<String>)> {
    let mut reader = BufReader::with_capacity(
        1 << 16,
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader),
    );
    let mut is_broken = false;
    let read = move || {
        let mut line = Vec::new();
        match reader.by_ref().take(if is_broken { 0 } else { MAX_LINE_BYTES }).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                is_broken = reader.skip_until(b'\n').is_err();
                Some(Err(anyhow!("it is longer than {} MB", MAX_LINE_BYTES / MEGABYTE)))
            }
            Ok(_) => Some(String::from_utf8(line).map_err(|_| anyhow!("it is not UTF-8 text; save the file as UTF-8"))),
            Err(error) => {
                is_broken = true;
                Some(Err(error.into()))
            }
        }
    };
    (1..).zip(std::iter::from_fn(read)).filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
}

pub fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| match error.line() {
        1 => anyhow!("it is not valid JSON near column {}", error.column()),
        line => anyhow!("it is not valid JSON near line {line}, column {}", error.column()),
    })
}

/// The resumes of a `.json` file. A list is read one item at a time.
pub fn records<'a>(name: &'a str, text: &'a str) -> Result<Box<dyn Iterator<Item = Result<Record>> + 'a>> {
    let one = |text: &str, own_key: Option<String>| {
        ensure!(text.len() as u64 <= MAX_DOCUMENT_BYTES, "it is larger than {} MB", MAX_DOCUMENT_BYTES / MEGABYTE);
        let value = parse(text)?;
        let Some(resume) = json_resume::read(&value) else {
            let is_a_record = own_key.is_some() || value.get("id").is_some();
            ensure!(is_a_record, "it is neither a JSON Resume, a Europass CV nor a record with an id");
            return record(value);
        };
        let id = own_key.as_ref().map_or(stem(name).into(), |number| format!("{}-{number}", stem(name)));
        let own_key = own_key.map(|_| resume.key_without_id(text));
        Ok(Record { id, own_key, resume, original: Some(text.into()) })
    };
    let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) else {
        return Ok(Box::new(std::iter::once(Ok(one(text, None)?))));
    };
    ensure!(items.len() <= MAX_ITEMS, "it lists more than {MAX_ITEMS} records; save it as JSON Lines");
    Ok(Box::new(items.into_iter().zip(1..).map(move |(item, number): (_, u32)| {
        one(item.get(), Some(number.to_string())).with_context(|| format!("record {number}"))
    })))
}

pub fn record(value: Value) -> Result<Record> {
    let mut object = Object::new(value)?;
    let id = object.id()?.context("it has no \"id\"")?;
    let experiences = match object.0.remove("experiences").unwrap_or_default() {
        Value::Null => Vec::new(),
        Value::Array(all) => all
            .into_iter()
            .filter(|job| !job.is_null())
            .map(experience)
            .collect::<Result<_>>()
            .context("in \"experiences\"")?,
        _ => bail!("\"experiences\" is not a list"),
    };
    let mut resume = Resume {
        name: object.line("name")?,
        email: object.line("email")?,
        phone: object.line("phone")?,
        location: object.line("location")?,
        text: object.text("text")?.unwrap_or_default(),
        skills: object.labels()?,
        experiences,
        ..Resume::default()
    };
    let others = object.0.into_iter().filter(|(name, _)| !name.is_empty());
    resume.fields = others.filter_map(|(name, value)| Some((name, scalar(value)?))).collect();
    let is_bare = resume.text.is_empty() && resume.skills.is_empty() && resume.experiences.is_empty();
    if let Some((name, _)) = resume.fields.iter().find(|(_, value)| is_bare && value.len() > 300) {
        bail!(
            "it has no \"text\", \"skills\" or \"experiences\"; if \"{}\" is the resume, rename it \"text\"",
            one_line(name, 40)
        );
    }
    Ok(Record { own_key: Some(id.clone()), id, resume, original: None })
}

pub fn offer(value: Value, line: u32) -> Result<Offer> {
    let mut object = Object::new(value)?;
    let (title, text) = (object.line("title")?, object.text("text")?);
    ensure!(title.is_some() || text.is_some(), "it has no \"text\"");
    Ok(Offer { id: object.id()?.unwrap_or(line.to_string()), title, text: text.unwrap_or_default() })
}

fn experience(value: Value) -> Result<Experience> {
    let mut object = Object::new(value)?;
    let mut date = |name| object.0.remove(name).and_then(scalar);
    let (start, end) = (date("start").as_deref().and_then(Date::parse), date("end").as_deref().and_then(End::parse));
    Ok(Experience {
        title: object.line("title")?,
        start,
        end,
        text: object.text("text")?.unwrap_or_default(),
        skills: object.labels()?,
    })
}

fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text).filter(|text| !text.trim().is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

struct Object(Map<String, Value>);

impl Object {
    fn new(value: Value) -> Result<Self> {
        match value {
            Value::Object(fields)
                if fields.keys().all(|name| !name.starts_with(|c: char| c.is_uppercase() || c == ' ')) =>
            {
                Ok(Self(fields))
            }
            Value::Object(fields) => {
                Ok(Self(fields.into_iter().map(|(name, value)| (name.trim().to_lowercase(), value)).collect()))
            }
            _ => bail!("it is not a JSON object"),
        }
    }

    fn id(&mut self) -> Result<Option<String>> {
        let id = self.text("id")?.map(|id| id.trim().to_owned());
        ensure!(id.as_ref().is_none_or(|id| id.len() <= LONGEST_ID), "its id is longer than {LONGEST_ID} characters");
        Ok(id)
    }

    fn text(&mut self, name: &str) -> Result<Option<String>> {
        let value = self.0.remove(name).unwrap_or_default();
        ensure!(!value.is_array() && !value.is_object(), "\"{name}\" is not text");
        let text = scalar(value).map(with_plain_line_ends);
        ensure!(
            text.as_ref().is_none_or(|text| text.len() <= MAX_TEXT_BYTES),
            "\"{name}\" is longer than {MAX_TEXT_BYTES} characters"
        );
        Ok(text)
    }

    fn line(&mut self, name: &str) -> Result<Option<String>> {
        Ok(self.text(name)?.map(|text| one_line(&text, 200)))
    }

    fn labels(&mut self) -> Result<Vec<String>> {
        match self.0.remove("skills").unwrap_or_default() {
            Value::Array(labels) => {
                ensure!(
                    labels.iter().all(|label| !label.is_object() && !label.is_array()),
                    "\"skills\" is not a list of labels"
                );
                Ok(labels.into_iter().filter_map(scalar).collect())
            }
            Value::Object(_) => bail!("\"skills\" is not a list of labels"),
            other => Ok(scalar(other).map_or(Vec::new(), |list| super::people_table::split_labels(&list))),
        }
    }
}
