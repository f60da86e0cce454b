//! Runs the parsers of complex formats in other processes, so that a file that crashes, hangs or swells fails alone.

use std::io::{BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::formats::{Document, Format};
use super::sources::MEGABYTE;
use super::table::{self, Table};
use crate::lock;

/// The hidden subcommand that calls [`serve`].
pub const SUBCOMMAND: &str = "read-files";
/// With less, a worker may not even start.
const LEAST_MEGABYTES: u64 = 100;
const TIMED_OUT: i32 = 124;

#[derive(Clone, Copy, Debug, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// For reading one file.
    #[arg(long)]
    pub seconds: u64,
    #[arg(long)]
    pub megabytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { seconds: 30, megabytes: 1500 }
    }
}

#[derive(Serialize, Deserialize)]
enum Task {
    Document(Format),
    Spreadsheet,
}

/// Starts workers as threads ask for them, and keeps them for the next file.
pub struct Workers {
    limits: Limits,
    idle: Mutex<Vec<Worker>>,
}

struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Workers {
    pub fn new(limits: Limits) -> Self {
        Self { limits, idle: Mutex::default() }
    }

    pub fn document(&self, name: &str, bytes: &[u8]) -> Result<Document> {
        match Format::of(name, bytes) {
            Some(Format::Text) => Format::Text.read(bytes.to_vec()),
            Some(format) => self.run(&Task::Document(format), bytes),
            None => bail!(
                "its type is not one that can be read: use PDF, Word, OpenDocument, RTF, HTML, Markdown, text, JSON, CSV or XLSX"
            ),
        }
    }

    /// See [`Table::from_sheets`] for `is_expected`.
    pub fn table(&self, name: &str, bytes: &[u8], is_expected: impl Fn(&str) -> bool) -> Result<Table> {
        let sheets = if table::is_spreadsheet(name) {
            self.run(&Task::Spreadsheet, bytes)?
        } else {
            vec![(String::new(), table::delimited(&super::sources::decode(bytes))?)]
        };
        Table::from_sheets(sheets, is_expected)
    }

    fn run<T: DeserializeOwned>(&self, task: &Task, bytes: &[u8]) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut worker = idle.map_or_else(|| self.start().context("a process to read it cannot be started"), Ok)?;
        let requests = worker.process.stdin.as_mut().expect("it is piped");
        let sent = write_frame(requests, &postcard::to_stdvec(task)?).and_then(|()| write_frame(requests, bytes));
        if let Ok(answer) = sent.and_then(|()| read_frame(&mut worker.answers)) {
            lock(&self.idle).push(worker);
            return postcard::from_bytes::<Result<T, String>>(&answer)?.map_err(|cause| anyhow!(cause));
        }
        match worker.process.wait()?.code() {
            Some(TIMED_OUT) => bail!("reading it took more than {} seconds", self.limits.seconds),
            Some(_) if self.limits.megabytes >= LEAST_MEGABYTES => {
                bail!("it is damaged in a way that stopped its reader")
            }
            _ => {
                bail!("reading it needs more than {} MB of memory, or it is nested too deeply", self.limits.megabytes)
            }
        }
    }

    fn start(&self) -> Result<Worker> {
        // On Linux this is the running program even after an upgrade has replaced its file.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
        command.args([
            SUBCOMMAND,
            "--seconds",
            &self.limits.seconds.to_string(),
            "--megabytes",
            &self.limits.megabytes.to_string(),
        ]);
        // A parser of strangers' files has no use for the bot's tokens.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SHORTLISTER_")) {
            command.env_remove(name);
        }
        // The allocator would otherwise reserve a gigabyte at once, which counts against the limit.
        command.env("MIMALLOC_ARENA_RESERVE", "32MiB");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        Ok(Worker { answers: BufReader::new(process.stdout.take().expect("it is piped")), process })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The worker's side: answers requests on standard input until it closes.
pub fn serve(limits: Limits) -> Result<()> {
    #[cfg(unix)]
    {
        // A core dump would be one more copy of a resume.
        rlimit::setrlimit(rlimit::Resource::CORE, 0, 0)?;
        let (_, ceiling) = rlimit::getrlimit(rlimit::Resource::DATA)?;
        rlimit::setrlimit(rlimit::Resource::DATA, ceiling.min(limits.megabytes.saturating_mul(MEGABYTE)), ceiling)?;
    }
    let (started_or_finished, watched) = channel::<()>();
    std::thread::spawn(move || {
        while watched.recv().is_ok() {
            if watched.recv_timeout(Duration::from_secs(limits.seconds)) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(TIMED_OUT);
            }
        }
    });
    let (mut requests, mut answers) = (std::io::stdin().lock(), std::io::stdout().lock());
    while let Ok(task) = read_frame(&mut requests) {
        let bytes = read_frame(&mut requests)?;
        started_or_finished.send(())?;
        // Only the outermost message goes back, since a parser's own may quote the resume.
        let answer = match postcard::from_bytes(&task)? {
            Task::Document(format) => postcard::to_stdvec(&format.read(bytes).map_err(|error| error.to_string())),
            Task::Spreadsheet => postcard::to_stdvec(&table::sheets(&bytes).map_err(|error| error.to_string())),
        };
        started_or_finished.send(())?;
        write_frame(&mut answers, &answer?)?;
    }
    Ok(())
}

fn write_frame(pipe: &mut impl Write, bytes: &[u8]) -> std::io::Result<()> {
    pipe.write_all(&(bytes.len() as u64).to_le_bytes())?;
    pipe.write_all(bytes)?;
    pipe.flush()
}

fn read_frame(pipe: &mut impl Read) -> std::io::Result<Vec<u8>> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    let is_whole = pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)? as u64 == u64::from_le_bytes(length);
    if is_whole { Ok(bytes) } else { Err(std::io::ErrorKind::UnexpectedEof.into()) }
}
