//! Judging again, and seeing what that changed.

use askama::Template;
use axum::Json;
use axum::response::IntoResponse;
use selloi_feedback::Permission;
use selloi_store::{Rejudge, RejudgeChange, Role, Scope};
use serde_json::json;

use super::courses::Heading;
use crate::failure::{Failure, Reply};
use crate::layout::{go_to, moment};
use crate::reach::allow;
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "rejudges.html")]
struct List<'a> {
    t: Text,
    heading: Heading<'a>,
    rejudges: Vec<Rejudge>,
}

#[derive(Template)]
#[template(path = "rejudge.html")]
struct Report {
    t: Text,
    rejudge: Rejudge,
    /// Each with the student's name and the exercise's.
    changes: Vec<(RejudgeChange, String, String)>,
    pager: String,
}

async fn start(visit: &Visit, course_id: Option<i64>, subject: String, scope: Scope) -> Reply {
    // A task of its own queues all of them, even if the teacher closes the page meanwhile.
    let (store, user_id) = (visit.store().clone(), visit.user()?.id);
    let queueing = tokio::spawn(async move { store.rejudge(user_id, course_id, &subject, scope).await });
    let id = queueing.await.map_err(Failure::internal)??;
    match visit.wants_page() {
        true => go_to(&format!("/rejudges/{id}")),
        false => {
            Ok(Json(json!({ "status": "ok", "id": id, "url": format!("{}/rejudges/{id}", visit.base()) }))
                .into_response())
        }
    }
}

async fn exercise_name(visit: &Visit, id: i64) -> Result<String, Failure> {
    Ok(visit.store().exercise(id).await?.ok_or(Failure::NotFound)?.name(visit.t.0).into())
}

pub async fn of_submission(visit: Visit) -> Reply {
    visit.guard_changing_get()?;
    let (submission, reader) = visit.submission().await?;
    allow(reader >= Permission::Staff)?;
    let subject = format!("{} #{}", exercise_name(&visit, submission.exercise_id).await?, submission.id);
    start(&visit, submission.course_id, subject, Scope::Submission(submission.id)).await
}

/// In one course; only an admin may leave the course out.
pub async fn of_exercise(visit: Visit) -> Reply {
    let course_id = visit.number("course_id")?;
    match course_id {
        Some(id) => drop(visit.taught_course(id).await?),
        None => allow(visit.is(Role::Admin))?,
    }
    let exercise_id =
        visit.number("activity_id")?.or(visit.number("exercise_id")?).ok_or(Failure::NotFound)?;
    start(
        &visit,
        course_id,
        exercise_name(&visit, exercise_id).await?,
        Scope::Exercise { exercise_id, course_id },
    )
    .await
}

pub async fn of_series(visit: Visit) -> Reply {
    let (course, series) = visit.taught_series().await?;
    start(&visit, Some(course.id), series.name, Scope::Series(series.id)).await
}

pub async fn list(visit: Visit) -> Reply {
    let (t, course) = (visit.t, &visit.taught_course(visit.id("course")?).await?);
    let list = List {
        t,
        heading: Heading { t, course, current: "/rejudges" },
        rejudges: visit.store().rejudges_of_course(course.id).await?,
    };
    Ok(visit.layout(&t.say("rejudges")).in_course(Some(course)).show(&list))
}

pub async fn show(visit: Visit) -> Reply {
    let (t, store, stretch) = (visit.t, visit.store(), visit.stretch(50)?);
    let rejudge = store.find_rejudge(visit.id("rejudge")?).await?.ok_or(Failure::NotFound)?;
    let course = match rejudge.course_id {
        Some(id) => Some(visit.taught_course(id).await?),
        None => allow(rejudge.user_id == visit.user()?.id || visit.is(Role::Admin)).map(|()| None)?,
    };
    let mut changes = Vec::new();
    for change in store.rejudge_changes(rejudge.id, stretch.size, stretch.offset).await? {
        let student = store.user(change.user_id).await?.ok_or(Failure::NotFound)?.name();
        let exercise = exercise_name(&visit, change.exercise_id).await?;
        changes.push((change, student, exercise));
    }
    let report = Report { t, rejudge, pager: visit.pager(stretch, changes.len()), changes };
    Ok(visit.layout(&t.say("rejudge")).in_course(course.as_ref()).show(&report))
}
