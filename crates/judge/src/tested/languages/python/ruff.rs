//! Ruff stays running as a language server: starting it costs thirty times what linting a submission does.

use std::sync::Arc;

use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::{Mount, Pool, Process, Program, Sandbox};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::lint::LINT_LIMITS;
use crate::site::{Site, program};
use crate::{Error, Result};

/// Likely mistakes and plainly simpler ways, for beginners. Nothing on layout, names or imports with `*`.
const RULES: &str = "F E711 E712 E713 E714 E722 W605 A001 A002 B002 B006 B012 B015 B016 B018 B020 B025 B033 \
                     PLE PLR0124 PLR0133 PLR1714 PLR5501 PLW0120 PLW0127 PLW0604 SIM103 SIM201 SIM202 SIM208";
const IGNORED: [&str; 3] = ["F403", "F405", "F541"];
const DOCUMENT: &str = "file:///home/runner/workdir/submission.py";
/// A server that has grown past this is replaced.
const MAX_MEMORY: u64 = 200 << 20;

pub struct Ruff(Pool<Server, Error>);

struct Server {
    sandbox: Sandbox,
    process: Process,
    unread: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    code: String,
    code_description: Option<Link>,
    message: String,
    range: Range,
}

#[derive(Deserialize)]
struct Link {
    href: String,
}

#[derive(Deserialize)]
struct Range {
    start: Place,
    end: Place,
}

#[derive(Deserialize)]
struct Place {
    line: u32,
    character: u32,
}

impl Ruff {
    pub fn new(site: &Arc<Site>, toolchain: Mount) -> Arc<Self> {
        Arc::new(Self(site.pool(move |site| Server::start(site, std::slice::from_ref(&toolchain)))))
    }

    /// A server that fails is dropped, and the next submission starts another.
    pub fn notes(&self, code: &str) -> Result<Vec<Annotation>> {
        let mut server = self.0.take()?;
        server.sandbox.limit(&LINT_LIMITS)?;
        let opened = json!({ "uri": DOCUMENT, "languageId": "python", "version": 1, "text": code });
        let named = json!({ "textDocument": { "uri": DOCUMENT } });
        server.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": opened } }));
        let mut answer = server.ask("textDocument/diagnostic", &named)?;
        server.send(json!({ "method": "textDocument/didClose", "params": named }));
        let findings: Vec<Finding> =
            serde_json::from_value(answer["result"]["items"].take()).map_err(unreadable)?;
        if server.sandbox.memory_in_use()? <= MAX_MEMORY {
            self.0.put(server);
        }
        Ok(findings.into_iter().map(Annotation::from).collect())
    }
}

impl Server {
    fn start(site: &Site, toolchain: &[Mount]) -> Result<Self> {
        let sandbox = site.sandbox(toolchain)?;
        let process = sandbox
            .spawn(&Program { commands_on_stdin: true, ..program(toolchain, &["ruff", "server"], &[]) })?;
        let mut server = Self { sandbox, process, unread: Vec::new() };
        let settings = json!({
            // Python itself reports those.
            "showSyntaxErrors": false,
            "configurationPreference": "editorOnly",
            "configuration": { "target-version": "py312" },
            "lint": { "select": RULES.split_whitespace().collect::<Vec<_>>(), "ignore": IGNORED },
        });
        let capabilities =
            json!({ "general": { "positionEncodings": ["utf-32"] }, "textDocument": { "diagnostic": {} } });
        server.ask(
            "initialize",
            &json!({ "capabilities": capabilities, "initializationOptions": { "settings": settings } }),
        )?;
        server.send(json!({ "method": "initialized", "params": {} }));
        Ok(server)
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.process.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// The answer to a request. What the server says unasked is skipped.
    fn ask(&mut self, method: &str, params: &Value) -> Result<Value> {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            while let Some(body) = self.take_message() {
                let message: Value = serde_json::from_slice(&body).map_err(unreadable)?;
                if message.get("method").is_none() {
                    return Ok(message);
                }
            }
            if let Some(event) = self.sandbox.wait_for_stdout(&mut self.process)? {
                return Err(Error::Runtime(format!("Ruff ended with {event:?}")));
            }
            self.unread.extend(self.process.take_output().stdout);
        }
    }

    /// The body of the first message, if all of it has come.
    fn take_message(&mut self) -> Option<Vec<u8>> {
        let start = self.unread.windows(4).position(|bytes| bytes == b"\r\n\r\n")? + 4;
        let header = std::str::from_utf8(&self.unread[..start]).ok()?;
        let length: usize = header.strip_prefix("Content-Length:")?.trim().parse().ok()?;
        (self.unread.len() - start >= length)
            .then(|| self.unread.drain(..start + length).skip(start).collect())
    }
}

impl From<Finding> for Annotation {
    fn from(Finding { code, code_description, message, range: Range { start, end } }: Finding) -> Self {
        let is_mistake = ["F", "B", "PLE"].iter().any(|family| code.starts_with(family));
        Annotation {
            row: start.line,
            rows: Some(end.line.saturating_sub(start.line) + 1),
            column: Some(start.character),
            columns: (start.line == end.line).then(|| end.character.saturating_sub(start.character)),
            text: message.lines().next().unwrap_or_default().into(),
            severity: if is_mistake { Severity::Warning } else { Severity::Info },
            external_url: code_description.map(|link| link.href),
        }
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::Runtime(format!("Ruff's answer: {error}"))
}
