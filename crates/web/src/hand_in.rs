//! Code on its way in: hand-ins, and runs on the student's own input.

use std::time::Duration;

use askama::Template;
use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use selloi_store::{Exercise, HandIn, MAX_CODE_BYTES, Refusal, Role};
use serde::Deserialize;
use serde_json::json;

use crate::api::{self, Id};
use crate::failure::{Failure, Outcome, Reply};
use crate::feedback::error_with_links;
use crate::markup::Escaped;
use crate::reach::{Setting, allow};
use crate::text::Text;
use crate::visit::Visit;
use crate::{NotTried, TriedOut, TryOut};

/// Bytes shown of each stream of a try-out.
const SHOWN: usize = 64 * 1024;

#[derive(Deserialize, utoipa::ToSchema)]
pub struct HandInRequest {
    #[schema(inline)]
    submission: Work,
    /// Standard input, for a try-out.
    #[serde(default)]
    input: String,
}

#[derive(Deserialize, utoipa::ToSchema)]
struct Work {
    code: String,
    #[schema(value_type = i64)]
    #[serde(default)]
    exercise_id: Id,
    #[schema(value_type = Option<i64>)]
    #[serde(default)]
    course_id: Id,
    #[schema(value_type = Option<i64>)]
    #[serde(default)]
    series_id: Id,
    /// One of the activity's `languages`.
    language: Option<String>,
}

/// A refusal as Dodona words it: a field and its fault. Then the key of the words for people.
struct Rejection(&'static str, &'static str, &'static str);

const NOT_PERMITTED: Rejection = Rejection("exercise", "not permitted", "exercise-closed");

impl Rejection {
    fn reply(self, t: Text) -> Reply {
        let Self(field, fault, key) = self;
        let body = json!({ "status": "failed", "errors": { field: [fault] }, "error": t.say(key) });
        Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(body)).into_response())
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooLong => Self("code", "too long", "code-too-long"),
            Refusal::TooManyWaiting => Self("submission", "rate limited", "too-many-waiting"),
            Refusal::Overloaded => Self("submission", "rate limited", "overloaded"),
        }
    }
}

/// Finds the exercise, and drops from the work a language that is only the default.
async fn check(visit: &Visit, work: &mut Work) -> Outcome<Result<(Exercise, Setting), Rejection>> {
    let Some(exercise) = visit.store().exercise(work.exercise_id.0.unwrap_or(0)).await? else {
        return Ok(Err(Rejection("exercise", "must exist", "not-found")));
    };
    let setting = match visit.setting(&exercise, work.course_id.0, work.series_id.0).await {
        Err(Failure::Forbidden) => return Ok(Err(NOT_PERMITTED)),
        other => other?,
    };
    let material = visit.app.material(exercise.version_id).await?;
    if exercise.reading || material.files.is_none() {
        return Ok(Err(NOT_PERMITTED));
    }
    work.language.take_if(|language| language.is_empty() || *language == material.version.language);
    if work.language.as_ref().is_some_and(|language| !material.version.languages.contains(language)) {
        return Ok(Err(Rejection("language", "not permitted", "language-refused")));
    }
    Ok(Ok((exercise, setting)))
}

pub async fn submit(visit: Visit) -> Reply {
    let HandInRequest { submission: mut work, .. } = api::body(&visit)?;
    let (exercise, Setting { course_id, series }) = match check(&visit, &mut work).await? {
        Ok(found) => found,
        Err(rejection) => return rejection.reply(visit.t),
    };
    let user = visit.user()?;
    // An open course has no list of students until they start working in it.
    if let Some(series) = series.as_ref().filter(|series| !series.enrolled && user.role == Role::Student) {
        visit.store().enrol(series.course_id, user.id).await?;
    }
    let Work { code, language, .. } = work;
    let series_id = series.map(|series| series.id);
    let hand_in = HandIn {
        user_id: user.id,
        exercise_id: exercise.id,
        course_id,
        series_id,
        code,
        language,
        locale: visit.t.0,
    };
    match visit.store().hand_in(hand_in).await? {
        Ok(id) => {
            let url = format!("{}/submissions/{id}.json", visit.base());
            Ok(Json(api::Receipt { status: "ok", id, exercise_id: exercise.id, course_id, url })
                .into_response())
        }
        Err(refusal) => Rejection::from(refusal).reply(visit.t),
    }
}

#[derive(Template)]
#[template(path = "try_out.html")]
struct Tried {
    t: Text,
    run: TriedOut,
}

impl Tried {
    fn shown(&self, output: &str, is_error: bool) -> String {
        let start = &output[..output.floor_char_boundary(SHOWN)];
        let html = if is_error { error_with_links(start) } else { Escaped(start).to_string() };
        html + if start.len() < output.len() { "…" } else { "" }
    }
}

pub async fn try_out(visit: Visit) -> Reply {
    let (t, user) = (visit.t, visit.user()?);
    let HandInRequest { submission: mut work, input } = api::body(&visit)?;
    let exercise = match check(&visit, &mut work).await? {
        Ok(_) if work.code.len() >= MAX_CODE_BYTES => return Rejection::from(Refusal::TooLong).reply(t),
        Ok((exercise, _)) => exercise,
        Err(rejection) => return rejection.reply(t),
    };
    let version = visit.app.material(exercise.version_id).await?.version.clone();
    // A terminal ends the last line that is typed; a text box does not.
    let input = if input.is_empty() || input.ends_with('\n') { input } else { input + "\n" };
    let run =
        TryOut { user_id: user.id, version, code: work.code, language: work.language, locale: t.0, input };
    match visit.app.backend.try_out(run).await {
        Ok(run) => Ok(Json(json!({ "html": Tried { t, run }.to_string() })).into_response()),
        Err(NotTried::Busy) => Err(Failure::Refused(StatusCode::TOO_MANY_REQUESTS, t.say("try-out-busy"))),
        Err(NotTried::Failed(cause)) => {
            tracing::warn!(exercise = exercise.id, cause, "a try-out could not run");
            let cause = if visit.is(Role::Teacher) { cause.as_str() } else { "" };
            Err(Failure::invalid(format!("{} {cause}", t.say("try-out-failed"))))
        }
    }
}

pub async fn cancel(visit: Visit) -> Reply {
    let (submission, _) = visit.submission().await?;
    allow(submission.user_id == visit.user()?.id)?;
    let cancelled = visit.store().cancel(submission.id, &visit.t.status("unknown")).await?;
    Ok(Json(json!({ "cancelled": cancelled })).into_response())
}

/// The page reports how long the verdict took to appear.
pub async fn shown(visit: Visit) -> Reply {
    let ((submission, _), user) = (visit.submission().await?, visit.user()?);
    allow(submission.user_id == user.id)?;
    let after = Duration::from_millis(visit.number("milliseconds")?.unwrap_or(0).clamp(0, 3_600_000) as u64);
    visit.store().note_on_screen(submission.id, user.id, after).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}
