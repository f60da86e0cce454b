//! A home folder of its own for each test, and the ways to talk to the program in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::{Value, json};
use shortlister::dialogue::wording::plain_text;
use shortlister::engine::{Answer, Engine, Request, Seat};
use shortlister::settings::Settings;
use shortlister::workspace::Workspace;

pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/demo-resumes.jsonl");

pub struct Home(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}\n{}", self.stderr)))
            .collect()
    }

    pub fn json(&self) -> Value {
        self.lines().pop().unwrap_or_else(|| panic!("no output: {}", self.stderr))
    }
}

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With these JSON resumes in its pool.
    pub fn with(resumes: &[Value]) -> Self {
        let home = Self::new();
        home.write_lines("pool.jsonl", resumes);
        home.ok(&["import", "pool.jsonl"]);
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn write_lines(&self, name: &str, lines: &[Value]) -> PathBuf {
        self.write(name, lines.iter().map(|line| format!("{line}\n")).collect::<String>())
    }

    /// Nothing of the developer's own settings reaches it.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shortlister"));
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("SHORTLISTER_")) {
            command.env_remove(name);
        }
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("SHORTLISTER_DATA", self.path("data"))
            .env("SHORTLISTER_CONFIG", self.config());
        command
    }

    fn config(&self) -> PathBuf {
        if self.path("settings.toml").exists() { self.path("settings.toml") } else { self.write("settings.toml", "") }
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Run {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs a command with `--json` that must succeed.
    pub fn ok(&self, arguments: &[&str]) -> Run {
        let run = self.run(&[arguments, &["--json"]].concat(), "");
        assert_eq!(run.status, 0, "{arguments:?}: {}{}", run.stderr, run.stdout);
        run
    }

    /// One run of `chat --json`, on one thread.
    pub fn chat(&self, texts: &[&str]) -> Vec<Value> {
        let run = self.run(
            &["chat", "--json"],
            &texts.iter().map(|text| format!("{}\n", json!({"thread": "t", "text": text}))).collect::<String>(),
        );
        assert_eq!((run.status, run.lines().len()), (0, texts.len()), "{}", run.stderr);
        run.lines()
    }

    pub fn workspace(&self) -> Workspace {
        let environment = [("SHORTLISTER_DATA".to_owned(), self.path("data").to_string_lossy().into_owned())];
        Workspace::open(&Settings::load(Some(&self.config()), environment.into_iter()).unwrap()).unwrap()
    }

    pub fn engine(&self) -> Engine {
        Engine::open(Arc::new(self.workspace()), Seat::Terminal).unwrap()
    }

    /// The files in the data folder that hold the text, in any letter case.
    pub fn traces_of(&self, text: &str) -> Vec<PathBuf> {
        let pattern = regex::bytes::Regex::new(&format!("(?i){}", regex::escape(text))).unwrap();
        files_in(&self.path("data"))
            .into_iter()
            .filter(|path| std::fs::read(path).is_ok_and(|bytes| pattern.is_match(&bytes)))
            .collect()
    }
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().to_owned())
        .collect()
}

pub fn say(engine: &Engine, thread: &str, text: &str) -> Answer {
    engine.answer(&Request::local(thread, text)).unwrap()
}

pub fn text_of(answer: &Answer) -> String {
    plain_text(&answer.message.paragraphs)
}

/// One field of each item of a JSON list, as text.
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned))
        .collect()
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Waits for something that another process brings about. The limit only keeps a failure from hanging.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = attempt() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting for {what}");
}

/// Five fictional people who between them have exact, near and no matches for web skills.
pub fn web_team() -> Vec<Value> {
    vec![
        json!({"id": "near", "name": "Noor Haddad", "skills": ["SQL", "Python", "Flask"]}),
        json!({"id": "exact", "name": "Elio Marchetti", "email": "elio@example.org", "skills": ["MongoDB", "JavaScript", "Node.js", "Angular"]}),
        json!({"id": "angular", "name": "Anouk Peeters", "skills": ["Angular", "Docker"]}),
        json!({"id": "vue", "name": "Vikram Sandhu", "skills": ["Vue.js", "WordPress", "SQL"]}),
        json!({"id": "nurse", "name": "Nia Okoro", "skills": ["wound care"]}),
    ]
}
