//! A submission's way to its verdict, as server-sent events or one poll at a time.

use std::convert::Infallible;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::response::IntoResponse;
use selloi_feedback::{Annotation, Feedback, Permission};
use selloi_store::{Event, State, Submission, Watch};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::app::blocking;
use crate::failure::{Failure, Outcome, Reply};
use crate::feedback::{self, Live, Renderer};
use crate::text::Text;
use crate::visit::Visit;

/// How often a waiting student's place in the queue is looked up. Results never wait for this.
const PLACE_INTERVAL: Duration = Duration::from_secs(1);
/// Proxies close a connection that stays silent.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

type Message = (&'static str, Value);

/// A submission's state and feedback for one reader, ready for a page.
pub struct Shown {
    pub html: String,
    /// For a screen reader to announce.
    words: String,
    pub accepted: bool,
    pub annotations: Vec<Annotation>,
}

impl Shown {
    pub async fn new(
        submission: &Submission,
        feedback: Feedback,
        reader: Permission,
        t: Text,
    ) -> Outcome<Self> {
        let (id, status) = (submission.id, submission.status);
        blocking(move || {
            if status == State::Cancelled {
                let words = t.status(status.as_str());
                let html =
                    format!(r#"<div class="verdict" data-status="unknown"><strong>{words}</strong></div>"#);
                return Self { html, words, accepted: false, annotations: Vec::new() };
            }
            let feedback = feedback.visible_to(reader);
            let words = format!("{}. {}", t.status(feedback.status.as_str()), feedback::tally(&feedback, t));
            let html = Renderer::new(id, t).verdict(&feedback);
            Self { html, words, accepted: feedback.accepted, annotations: feedback.annotations }
        })
        .await
    }

    /// The current verdict, if there is one.
    pub async fn stored(visit: &Visit, submission: &Submission, reader: Permission) -> Outcome<Option<Self>> {
        let Some(id) = submission.judgement_id else { return Ok(None) };
        Ok(Some(Self::new(submission, visit.store().judgement(id).await?.feedback, reader, visit.t).await?))
    }

    fn message(self, status: State) -> Message {
        let Self { html, words, accepted, annotations } = self;
        (
            "verdict",
            json!({ "status": status, "accepted": accepted, "text": words, "annotations": annotations, "html": html }),
        )
    }
}

async fn waiting(visit: &Visit, id: i64) -> Outcome<Message> {
    Ok(match visit.store().place_in_queue(id).await? {
        Some(ahead) => ("queued", json!({ "ahead": ahead, "text": visit.t.count("place-in-queue", ahead) })),
        None => running(visit.t),
    })
}

fn running(t: Text) -> Message {
    ("running", json!({ "text": t.status("running") }))
}

/// What the stream would say now, for a page that cannot have the stream.
pub async fn state(visit: Visit) -> Reply {
    let (submission, reader) = visit.submission().await?;
    let messages = match Shown::stored(&visit, &submission, reader).await? {
        Some(shown) => vec![shown.message(submission.status), ("end", json!({}))],
        None => vec![waiting(&visit, submission.id).await?],
    };
    let events: Value =
        messages.into_iter().map(|(event, data)| json!({ "event": event, "data": data })).collect();
    Ok(Json(events).into_response())
}

struct Stream {
    visit: Visit,
    submission: Submission,
    reader: Permission,
    watch: Watch,
    live: Option<Live>,
    /// The last word on the queue, while the submission is in it.
    place: Option<Message>,
    annotations: Vec<Annotation>,
    ended: bool,
}

pub async fn events(visit: Visit) -> Reply {
    let (submission, reader) = visit.submission().await?;
    let place = match submission.status {
        State::Queued => Some(waiting(&visit, submission.id).await?),
        State::Running => Some(running(visit.t)),
        State::Cancelled | State::Judged(_) => None,
    };
    let opening = format!("retry: 500\n\n{}", frames(place.clone().into_iter().collect()));
    let watch = visit.store().watch(submission.id);
    let stream =
        Stream { visit, submission, reader, watch, live: None, place, annotations: Vec::new(), ended: false };
    let rest = futures_util::stream::unfold(stream, |mut stream| async move {
        let mut stopping = stream.visit.app.stopping.clone();
        let next = tokio::select! {
            next = stream.next() => next,
            _ = stopping.wait_for(|stopping| *stopping) => Ok(None),
        };
        // Without its `end`, the browser connects again and misses nothing.
        let id = stream.submission.id;
        let messages = next
            .inspect_err(|failure| tracing::warn!(submission = id, ?failure, "a stream broke off"))
            .ok()??;
        Some((Ok::<_, Infallible>(frames(messages)), stream))
    });
    let body = futures_util::StreamExt::chain(futures_util::stream::iter([Ok(opening)]), rest);
    // nginx would otherwise collect the events and pass them on late.
    Ok(([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], Body::from_stream(body))
        .into_response())
}

/// No messages make a comment, which keeps the connection alive.
fn frames(messages: Vec<Message>) -> String {
    if messages.is_empty() {
        return ":\n\n".into();
    }
    messages.into_iter().map(|(event, data)| format!("event: {event}\ndata: {data}\n\n")).collect()
}

impl Stream {
    async fn next(&mut self) -> Outcome<Option<Vec<Message>>> {
        while !self.ended {
            let is_queued = self.place.as_ref().is_some_and(|(event, _)| *event == "queued");
            let messages =
                match timeout(if is_queued { PLACE_INTERVAL } else { KEEP_ALIVE }, self.watch.next()).await {
                    Ok(event) => self.tell(event?).await?,
                    Err(_) if is_queued => {
                        let now = Some(waiting(&self.visit, self.submission.id).await?);
                        let before = std::mem::replace(&mut self.place, now.clone());
                        return Ok(Some(
                            now.filter(|now| Some(now) != before.as_ref()).into_iter().collect(),
                        ));
                    }
                    Err(_) => return Ok(Some(Vec::new())),
                };
            if !messages.is_empty() {
                return Ok(Some(messages));
            }
        }
        Ok(None)
    }

    async fn tell(&mut self, event: Option<Event>) -> Outcome<Vec<Message>> {
        let (id, t) = (self.submission.id, self.visit.t);
        self.place = None;
        Ok(vec![match event {
            Some(Event::Started { .. }) => {
                self.live = Some(Live::new(id, self.reader, t));
                running(t)
            }
            Some(Event::Commands(commands)) => {
                let Some(live) = &mut self.live else { return Ok(Vec::new()) };
                let ended: Vec<_> = commands.iter().flat_map(|command| live.apply(command)).collect();
                if ended.is_empty() {
                    return Ok(Vec::new());
                }
                ("contexts", json!(ended))
            }
            Some(Event::Verdict(judgement)) => {
                // Only the submission knows whether it was cancelled, and then nothing has run.
                self.submission.status = State::Judged(judgement.feedback.status);
                if self.live.is_none() && judgement.version_id.is_none() {
                    self.submission = self.visit.store().submission(id).await?.ok_or(Failure::NotFound)?;
                }
                let shown = Shown::new(&self.submission, judgement.feedback, self.reader, t).await?;
                self.annotations.clone_from(&shown.annotations);
                shown.message(self.submission.status)
            }
            Some(Event::Annotations(late)) => {
                self.annotations.extend(late);
                (
                    "annotations",
                    json!({ "annotations": self.annotations, "html": feedback::notes(&self.annotations, t) }),
                )
            }
            None => {
                self.ended = true;
                ("end", json!({}))
            }
        }])
    }
}
