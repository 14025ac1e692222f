//! The real `selloi` program, as a server or a worker.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Client, Process, free_port};

/// A program, with the data folder and the settings that all of its commands get.
#[derive(Clone)]
pub struct Installation {
    pub program: PathBuf,
    pub data: PathBuf,
    pub logs: PathBuf,
    pub environment: Vec<(String, String)>,
}

impl Installation {
    /// Its data and its logs go in `folder`.
    pub fn new(program: impl Into<PathBuf>, folder: &Path) -> Self {
        fs::create_dir_all(folder).expect("a folder");
        Self {
            program: program.into(),
            data: folder.join("data"),
            logs: folder.into(),
            environment: Vec::new(),
        }
    }

    pub fn with(mut self, variable: &str, value: impl ToString) -> Self {
        self.environment.push((variable.into(), value.to_string()));
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        // The developer's own settings must not point a test at real data.
        let own = std::env::vars_os()
            .map(|(name, _)| name)
            .filter(|name| name.to_string_lossy().starts_with("SELLOI_"));
        for name in own.filter(|name| name != "SELLOI_CACHE") {
            command.env_remove(name);
        }
        command.args(args).env("SELLOI_DATA", &self.data).envs(self.environment.iter().cloned());
        command
    }

    /// What a command printed: its standard output if it succeeded, else its errors.
    pub fn run(&self, args: &[&str]) -> Result<String, String> {
        let output = self.command(args).output().expect("selloi runs");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    /// An API token for that user, made with `role` if new.
    pub fn token(&self, name: &str, role: &str) -> String {
        self.run(&["token", name, "--role", role]).expect("a token")
    }

    /// Returns once the port is open.
    pub fn serve(&self, args: &[&str]) -> Node {
        let port = free_port();
        self.start(&[&["serve", "--listen", &format!("127.0.0.1:{port}")], args].concat(), port)
    }

    pub fn worker(&self, args: &[&str]) -> Node {
        self.start(&[&["worker"], args].concat(), 0)
    }

    fn start(&self, args: &[&str], port: u16) -> Node {
        let log = tempfile::Builder::new().prefix(args[0]).suffix(".log").tempfile_in(&self.logs);
        let (_, log) = log.expect("a log file").keep().expect("a log file");
        let mut command = self.command(args);
        Node { process: launch(&mut command, &log), port, command, log }
    }
}

pub struct Node {
    pub process: Process,
    /// Zero for a worker.
    pub port: u16,
    command: Command,
    log: PathBuf,
}

impl Node {
    /// Starts it again on the same port, once it has been stopped.
    pub fn start_again(&mut self) {
        self.process = launch(&mut self.command, &self.log);
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn client(&self, token: &str) -> Client {
        Client { url: self.url(), token: token.into() }
    }
}

fn launch(command: &mut Command, log: &Path) -> Process {
    let starts =
        |log: &str| log.matches("Selloi is serving").count() + log.matches("waiting for submissions").count();
    let earlier = starts(&String::from_utf8_lossy(&fs::read(log).unwrap_or_default()));
    let mut process = Process::start(command, log.into());
    process.await_ready(|process| starts(&process.log()) > earlier);
    process
}

/// A Python exercise for TESTed, named after its folder.
pub fn write_exercise(folder: &Path, suite: &str) {
    let config = serde_json::json!({
        "programming_language": "python",
        "description": { "names": { "en": folder.file_name().expect("a name").to_string_lossy() } },
        "evaluation": { "handler": "tested", "test_suite": "suite.yaml" },
    });
    fs::create_dir_all(folder.join("evaluation")).expect("a folder");
    fs::write(folder.join("evaluation/suite.yaml"), suite).expect("a suite");
    fs::write(folder.join("config.json"), config.to_string()).expect("a configuration");
}
