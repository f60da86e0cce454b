//! The conversation in a terminal, for a person or, as JSON lines, for a script.

use std::io::{BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rustyline::error::ReadlineError;
use serde::Serialize;
use serde_json::{Value, json};

use super::MAX_FILE_BYTES;
use crate::dialogue::wording::{Attachment, CriterionView, Message, Paragraph, plain_text};
use crate::documents::sources::{Source, file_name};
use crate::engine::{Answer, Engine, Request};
use crate::workspace::{Workspace, create_private_folder};

const TURNS_BETWEEN_TIDYING: u32 = 500;

pub struct Terminal<'a> {
    pub engine: &'a Engine,
    /// Where exports and pictures are saved. Without it, exports go to the data folder and pictures are not drawn.
    pub files: Option<PathBuf>,
}

impl Terminal<'_> {
    /// One reply for each line. False if any line could not be read.
    pub fn answer_json(&self, input: impl BufRead, output: &mut impl Write) -> Result<bool> {
        let mut is_all_read = true;
        for (number, line) in crate::documents::json::lines(input) {
            let reply = match line.and_then(|line| request_of(&line)) {
                Ok(request) => self.reply_json(&request)?,
                Err(error) => {
                    is_all_read = false;
                    let error = format!("line {number}: {error:#}");
                    json!({"text": error, "error": error, "actions": [], "criteria": [], "candidates": []}).to_string()
                }
            };
            output.write_all((reply + "\n").as_bytes())?;
            output.flush()?;
            if number.is_multiple_of(TURNS_BETWEEN_TIDYING) {
                self.engine.tidy_if_grown()?;
            }
        }
        Ok(is_all_read)
    }

    fn reply_json(&self, request: &Request) -> Result<String> {
        #[derive(Serialize)]
        struct Reply<'a> {
            text: String,
            actions: Vec<Value>,
            criteria: Vec<CriterionView>,
            candidates: &'a [crate::dialogue::wording::Candidate],
            #[serde(skip_serializing_if = "Vec::is_empty")]
            files: Vec<PathBuf>,
        }
        let Answer { actions, query, message } = self.engine.answer(request)?;
        let vocabulary = &self.engine.workspace.last_ranker()?.vocabulary;
        Ok(serde_json::to_string(&Reply {
            text: plain_text(&[&message.paragraphs[..], &message.private].concat()),
            actions: actions.iter().map(|action| action.to_json(&request.text, vocabulary)).collect(),
            criteria: CriterionView::of(query.as_ref(), vocabulary),
            candidates: &message.candidates,
            files: self.save_files(&message)?,
        })?)
    }

    /// With line editing and history. A pasted offer is one message, and a line that is a file's path drops that file in.
    pub fn converse(&self, thread: &str, greeting: &str) -> Result<()> {
        let mut editor = rustyline::DefaultEditor::new()?;
        let history = self.engine.workspace.path(Workspace::HISTORY);
        _ = editor.load_history(&history);
        let mut output = std::io::stdout();
        writeln!(output, "{greeting}\n")?;
        loop {
            let line = match editor.readline("> ") {
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(error.into()),
            };
            match line.trim() {
                "" => continue,
                "exit" | "quit" => return Ok(()),
                _ => {}
            }
            let path = Some(Path::new(line.trim().trim_matches(['\'', '"'])))
                .filter(|path| path.extension().is_some() && path.is_file());
            let mut request = Request {
                is_addressed: true,
                progress: crate::progress::steps("Working"),
                ..Request::local(thread, if path.is_some() { "" } else { &line })
            };
            request.files.extend(path.map(read_file));
            editor.add_history_entry(&line)?;
            let answer = self.engine.answer(&request)?;
            request.progress.finish_and_clear();
            if answer
                .actions
                .iter()
                .any(|action| matches!(action, crate::dialogue::Action::Erase { is_confirmed: true, .. }))
            {
                editor.clear_history()?;
            }
            _ = editor.append_history(&history);
            writeln!(output)?;
            for paragraph in answer.message.paragraphs.iter().chain(&answer.message.private) {
                writeln!(output, "{}\n", styled(paragraph, output.is_terminal()))?;
            }
            self.save_files(&answer.message)?
                .iter()
                .try_for_each(|path| writeln!(output, "Saved {}\n", path.display()))?;
        }
    }

    fn save_files(&self, message: &Message) -> Result<Vec<PathBuf>> {
        let pictures: Vec<Attachment> = message
            .pictures
            .iter()
            .filter(|_| self.files.is_some())
            .map(|picture| picture.png())
            .collect::<Result<_>>()?;
        let folder = self.files.clone().unwrap_or_else(|| self.engine.workspace.path(Workspace::EXPORTS));
        let save = |file: &Attachment| {
            create_private_folder(&folder)?;
            // A file of the same name may be another person's, or an export with someone's edits.
            let names = (1..).map(|copy| {
                folder.join(if copy == 1 {
                    file_name(&file.name).to_owned()
                } else {
                    format!("{copy}-{}", file_name(&file.name))
                })
            });
            let path = names.into_iter().find(|path| !path.exists()).expect("the names never end");
            std::fs::write(&path, &file.bytes).map(|()| path)
        };
        message
            .private_files
            .iter()
            .chain(&pictures)
            .map(save)
            .collect::<Result<_, _>>()
            .with_context(|| format!("cannot save in {}", folder.display()))
    }
}

fn request_of(line: &str) -> Result<Request> {
    let value = crate::documents::json::parse(line)?;
    let thread = match &value["thread"] {
        Value::Null => String::new(),
        thread => thread.as_str().map_or_else(|| thread.to_string(), str::to_owned),
    };
    let files: Vec<_> = value["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(|path| read_file(Path::new(path)))
        .collect();
    let text = value["text"].as_str().or((!files.is_empty()).then_some("")).context("it has no \"text\"")?;
    Ok(Request {
        files,
        is_addressed: value["addressed"] == true,
        progress: ProgressBar::hidden(),
        ..Request::local(&thread, text)
    })
}

fn read_file(path: &Path) -> (String, Result<Vec<u8>, String>) {
    let name = file_name(&path.to_string_lossy()).to_owned();
    (name, Source::read_path(path, MAX_FILE_BYTES).map_err(|error| error.root_cause().to_string()))
}

/// Control characters in a resume must not reach the terminal, where they would be commands.
fn styled(paragraph: &Paragraph, is_terminal: bool) -> String {
    let [lead, text] = [&paragraph.lead, &paragraph.text].map(|text| crate::text::printable(text));
    if is_terminal && !lead.is_empty() { format!("\x1b[1m{lead}\x1b[0m{text}") } else { lead + text.as_str() }
}
