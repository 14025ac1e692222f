//! Submissions: lists, and one with its feedback.

use std::time::Duration;

use askama::Template;
use axum::response::{Html, IntoResponse};
use selloi_feedback::Permission;
use selloi_store::{Attempt, Course, Page, Role, Selection, Submission, User};
use serde_json::{Value, json};

use super::courses::Heading;
use crate::api;
use crate::exports::attachment;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::moment;
use crate::reach::{activity_address, allow};
use crate::stream::Shown;
use crate::text::Text;
use crate::visit::Visit;

/// A client that polls hears of the verdict the moment that there is one.
const VERDICT_PATIENCE: Duration = Duration::from_secs(3);
pub(super) const PLAIN: &str = "text/plain; charset=utf-8";

#[derive(Template)]
#[template(path = "submissions.html")]
struct List<'a> {
    t: Text,
    heading: Option<Heading<'a>>,
    attempts: Vec<Attempt>,
    pager: String,
}

/// The list inside the exercise page.
#[derive(Template)]
#[template(path = "history.html")]
struct History<'a> {
    t: Text,
    attempts: Vec<Attempt>,
    /// The address of the whole list, if this is not all of it.
    more: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "submission.html")]
struct One<'a> {
    t: Text,
    submission: &'a Submission,
    name: &'a str,
    exercise_address: String,
    author: User,
    is_staff: bool,
    is_late: bool,
    others: Vec<Attempt>,
    start: Value,
    feedback: String,
}

/// What the address and its query ask for. Other people's work is for their teachers and for admins.
async fn selection(visit: &Visit) -> Outcome<(Selection, Option<Course>)> {
    let own = visit.user()?.id;
    let course_id = visit.optional_id("course")?.or(visit.number("course_id")?);
    let course = match course_id {
        Some(id) => Some(visit.course(id).await?),
        None => None,
    };
    let named_exercise = visit.optional_id("activity")?;
    let exercise_id = named_exercise.or(visit.number("activity_id")?).or(visit.number("exercise_id")?);
    let teaches = course.as_ref().is_some_and(|course| course.teaches);
    let is_of_class = teaches && !visit.param("course").is_empty() && named_exercise.is_none();
    let user_id = visit.optional_id("user")?.or(visit.number("user_id")?).or((!is_of_class).then_some(own));
    if let Some(id) = user_id.filter(|&id| id != own) {
        allow(teaches || visit.is(Role::Admin))?;
        visit.store().user(id).await?.ok_or(Failure::NotFound)?;
    }
    if let Some(id) = named_exercise {
        visit.store().exercise(id).await?.ok_or(Failure::NotFound)?;
    }
    Ok((Selection { user_id, course_id, exercise_id }, course))
}

pub async fn list(visit: Visit) -> Reply {
    let (t, (selection, course), stretch) =
        (visit.t, selection(&visit).await?, visit.stretch(api::PAGE_SIZE)?);
    let attempts = visit.store().attempts(selection, t.0, stretch).await?;
    if visit.wants_json() {
        return api::json(
            &visit,
            &attempts.iter().map(|one| api::Submission::new(&visit, &one.submission)).collect::<Vec<_>>(),
        );
    }
    if visit.field("part") == "history" {
        let more = visit.address().split('?').next().filter(|_| attempts.len() as i64 == stretch.size);
        return Ok(Html(History { t, attempts, more }.to_string()).into_response());
    }
    let heading = course.as_ref().map(|course| Heading { t, course, current: "/submissions" });
    let list = List { t, heading, pager: visit.pager(stretch, attempts.len()), attempts };
    Ok(visit.layout(&t.say("submissions")).in_course(course.as_ref()).show(&list))
}

pub async fn show(visit: Visit) -> Reply {
    let (t, store, (mut submission, reader)) = (visit.t, visit.store(), visit.submission().await?);
    if visit.wants_json() {
        if submission.status.is_waiting() {
            store.await_verdict(submission.id, VERDICT_PATIENCE).await?;
            submission = store.submission(submission.id).await?.ok_or(Failure::NotFound)?;
        }
        return api::json(&visit, &api::Submission::in_full(&visit, &submission, reader).await?);
    }
    let Submission { id, user_id, exercise_id, course_id, series_id, .. } = submission;
    let listed = store.listed(user_id, exercise_id, course_id).await?.ok_or(Failure::NotFound)?;
    let series = store.series(visit.user()?, series_id.unwrap_or(0)).await?.filter(|series| series.visible);
    let shown = Shown::stored(&visit, &submission, reader).await?;
    let same_work = Selection { user_id: Some(user_id), course_id, exercise_id: Some(exercise_id) };
    let mut others = store.attempts(same_work, t.0, Page { size: api::PAGE_SIZE, offset: 0 }).await?;
    others.retain(|other| other.submission.course_id == course_id);
    let start = json!({
        "id": id,
        "code": store.code(id).await?,
        "language": submission.language.as_ref().unwrap_or(&listed.language),
        "waiting": submission.status.is_waiting(),
        "annotations": shown.as_ref().map_or(&[][..], |shown| &shown.annotations),
    });
    let one = One {
        t,
        submission: &submission,
        name: listed.exercise.name(t.0),
        exercise_address: activity_address(course_id, series.as_ref().map(|series| series.id), exercise_id),
        author: store.user(user_id).await?.ok_or(Failure::NotFound)?,
        is_staff: reader >= Permission::Staff,
        is_late: series
            .and_then(|series| series.deadline)
            .is_some_and(|deadline| submission.created_at > deadline),
        others,
        start,
        feedback: shown.map(|shown| shown.html).unwrap_or_default(),
    };
    let course = visit.course_if_open(course_id).await?;
    Ok(visit.layout(one.name).workspace().in_course(course.as_ref()).script("js/submission.js").show(&one))
}

pub async fn download(visit: Visit) -> Reply {
    let (submission, _) = visit.submission().await?;
    let listed = visit
        .store()
        .listed(submission.user_id, submission.exercise_id, None)
        .await?
        .ok_or(Failure::NotFound)?;
    let extension = api::extension(submission.language.as_ref().unwrap_or(&listed.language));
    let code = visit.store().code(submission.id).await?.ok_or(Failure::NotFound)?;
    Ok((attachment(PLAIN, listed.exercise.name(visit.t.0), extension), code).into_response())
}
