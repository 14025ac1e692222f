//! A student's client for the API and the event stream.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

const PATIENCE: Duration = Duration::from_secs(120);

/// Runs a client's calls from a test that is not asynchronous.
pub fn block_on<T>(task: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime"));
    RUNTIME.block_on(task)
}

/// It follows no redirect and uses no proxy, so it stays on the server that it is sent to.
pub fn http() -> &'static reqwest::Client {
    static CLIENT: LazyLock<reqwest::Client> = LazyLock::new(|| {
        let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        builder.tls_certs_only([]).timeout(PATIENCE).build().expect("an HTTP client")
    });
    &CLIENT
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: String,
}

impl Client {
    pub fn get(&self, path: &str) -> RequestBuilder {
        http().get(format!("{}{path}", self.url)).header("Authorization", &self.token)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        http().post(format!("{}{path}", self.url)).header("Authorization", &self.token)
    }

    pub async fn json(&self, path: &str) -> Value {
        let response = self.get(path).send().await.and_then(Response::error_for_status);
        response.expect("an answer").json().await.expect("JSON")
    }

    /// The id of the exercise with that name, if it is on the first page.
    pub async fn exercise(&self, name: &str) -> Option<i64> {
        let listed = self.json("/activities.json").await;
        listed.as_array()?.iter().find(|exercise| exercise["name"] == name)?["id"].as_i64()
    }

    /// The submission's id, or why the hand-in was not acknowledged.
    pub async fn hand_in(&self, exercise_id: i64, code: &str) -> Result<i64, String> {
        let body = json!({ "submission": { "exercise_id": exercise_id, "code": code } });
        let response =
            self.post("/submissions.json").json(&body).send().await.map_err(|error| error.to_string())?;
        let (status, text) = (response.status(), response.text().await.map_err(|error| error.to_string())?);
        let id = serde_json::from_str::<Value>(&text).ok().and_then(|answer| answer["id"].as_i64());
        id.filter(|_| status == 200).ok_or(format!("{status}: {text}"))
    }

    /// The submission, once it has a verdict.
    pub async fn verdict(&self, id: i64) -> Value {
        let start = Instant::now();
        loop {
            let submission = self.json(&format!("/submissions/{id}.json")).await;
            if submission["status"] != "queued" && submission["status"] != "running" {
                return submission;
            }
            assert!(start.elapsed() < PATIENCE, "submission {id} gets no verdict");
        }
    }

    /// Hands in, and returns the verdict's status.
    pub async fn judge(&self, exercise_id: i64, code: &str) -> String {
        let id = self.hand_in(exercise_id, code).await.expect("an acknowledgement");
        self.verdict(id).await["status"].as_str().expect("a status").into()
    }

    pub async fn events(&self, id: i64) -> reqwest::Result<Events> {
        let response = self.get(&format!("/submissions/{id}/events")).send().await?.error_for_status()?;
        Ok(Events { response, unread: Vec::new() })
    }
}

pub struct Events {
    response: Response,
    unread: Vec<u8>,
}

impl Events {
    /// The next event's name and data, or `None` if the stream has ended or broken.
    pub async fn next(&mut self) -> Option<(String, String)> {
        let mut searched = 0;
        loop {
            let Some(end) = self.unread[searched..].windows(2).position(|pair| pair == b"\n\n") else {
                searched = self.unread.len().saturating_sub(1);
                self.unread.extend(self.response.chunk().await.ok()??);
                continue;
            };
            let block = String::from_utf8(self.unread.drain(..searched + end + 2).collect()).expect("UTF-8");
            searched = 0;
            let field = |name| {
                block.lines().filter_map(|line| line.strip_prefix(name)).map(str::trim).collect::<String>()
            };
            let (name, data) = (field("event:"), field("data:"));
            if !data.is_empty() {
                return Some((name, data));
            }
        }
    }

    /// Reads to the end, and returns the status that the stream gave.
    pub async fn verdict(mut self) -> Option<String> {
        let mut status = None;
        while let Some((name, data)) = self.next().await {
            if name == "verdict" {
                status =
                    serde_json::from_str::<Value>(&data).expect("JSON")["status"].as_str().map(String::from);
            }
        }
        status
    }
}
