//! The exercise page, readings, and lists of both.

use askama::Template;
use axum::Json;
use axum::response::IntoResponse;
use selloi_store::{Course, Exercise, Listed, Page, Role, Selection, Series, Submission};
use serde_json::{Value, json};

use crate::api;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::{deadline, go_to};
use crate::progress::Progress;
use crate::reach::{Setting, activity_address, allow};
use crate::stream::Shown;
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "activities.html")]
struct Found<'a> {
    t: Text,
    words: &'a str,
    found: Vec<Listed>,
    shows_paths: bool,
    pager: String,
}

/// A neighbour in the series.
struct Step {
    address: String,
    name: String,
    progress: Progress,
    is_current: bool,
}

#[derive(Template)]
#[template(path = "exercise.html")]
struct Workspace<'a> {
    t: Text,
    user_id: i64,
    exercise: &'a Exercise,
    address: String,
    setting: &'a Setting,
    teaches: bool,
    problem: Option<&'a str>,
    frame: (String, String),
    steps: Vec<Step>,
    /// `None` for a reading.
    bench: Option<Bench>,
}

struct Bench {
    /// What `exercise.js` starts from.
    start: Value,
    /// Each with whether it is chosen.
    languages: Vec<(String, bool)>,
    feedback: Option<String>,
    is_done: bool,
}

impl Workspace<'_> {
    fn next(&self) -> Option<&Step> {
        self.steps.iter().skip_while(|step| !step.is_current).nth(1)
    }
}

async fn as_json(visit: &Visit, all: &[Listed], series: Option<&Series>) -> Reply {
    let mut activities = Vec::new();
    for listed in all {
        activities
            .push(api::Activity::new(visit, listed, series.map(|series| series.course_id), series).await?);
    }
    api::json(visit, &activities)
}

pub async fn of_series(visit: Visit) -> Reply {
    let (_, series) = visit.series().await?;
    if visit.wants_page() {
        return go_to(&format!("/series/{}", series.id));
    }
    let all = visit.store().listed_in_series(visit.user()?.id, series.id).await?;
    as_json(&visit, if visit.number("page")? > Some(1) { &[] } else { &all }, Some(&series)).await
}

pub async fn search(visit: Visit) -> Reply {
    let (t, words, stretch) = (visit.t, visit.field("filter"), visit.stretch(api::PAGE_SIZE)?);
    let found = visit.store().search_exercises(visit.user()?, words, stretch).await?;
    if visit.wants_json() {
        return as_json(&visit, &found, None).await;
    }
    let pager = visit.pager(stretch, found.len());
    Ok(visit.layout(&t.say("exercises")).show(&Found {
        t,
        words,
        found,
        shows_paths: visit.is(Role::Teacher),
        pager,
    }))
}

pub async fn show(visit: Visit) -> Reply {
    let ((exercise, setting), user, store) = (visit.activity().await?, visit.user()?, visit.store());
    if visit.wants_json() {
        let listed = store.listed(user.id, exercise.id, setting.course_id).await?.ok_or(Failure::NotFound)?;
        let series = setting.series.as_ref().filter(|_| !visit.param("series").is_empty());
        return api::json(&visit, &api::Activity::new(&visit, &listed, setting.course_id, series).await?);
    }
    // A student's work outside any course would never reach the teacher.
    if setting.course_id.is_none()
        && user.role == Role::Student
        && visit.field("attempt").is_empty()
        && let Some(series) = store.series_with_exercise(user, exercise.id).await?.first()
    {
        return go_to(&activity_address(Some(series.course_id), Some(series.id), exercise.id));
    }
    let course = visit.course_if_open(setting.course_id).await?;
    page(&visit, &exercise, &setting, course.as_ref()).await
}

async fn page(visit: &Visit, exercise: &Exercise, setting: &Setting, course: Option<&Course>) -> Reply {
    let (t, user) = (visit.t, visit.user()?);
    let mut layout = visit.layout(exercise.name(t.0)).workspace().in_course(course);
    let mut steps = Vec::new();
    if let Some(series) = &setting.series {
        layout = layout.below(&series.name, format!("/courses/{}#series-{}", series.course_id, series.id));
        steps.extend(visit.store().listed_in_series(user.id, series.id).await?.iter().map(|listed| Step {
            address: setting.address(listed.exercise.id),
            name: listed.exercise.name(t.0).into(),
            progress: Progress::of(listed, series.deadline),
            is_current: listed.exercise.id == exercise.id,
        }));
    }
    let workspace = Workspace {
        t,
        user_id: user.id,
        exercise,
        address: setting.address(exercise.id),
        setting,
        teaches: course.is_some_and(|course| course.teaches),
        problem: exercise.problem.as_deref().filter(|_| visit.is(Role::Teacher)),
        frame: visit.description_frame(exercise),
        steps,
        bench: if exercise.reading { None } else { Some(bench(visit, exercise, setting).await?) },
    };
    Ok(layout.script(if exercise.reading { "js/panes.js" } else { "js/exercise.js" }).show(&workspace))
}

/// The editor starts with the attempt that `?attempt=` names, else the last, else the boilerplate.
async fn bench(visit: &Visit, exercise: &Exercise, setting: &Setting) -> Outcome<Bench> {
    let (store, locale) = (visit.store(), visit.t.0);
    let own = Selection {
        user_id: Some(visit.user()?.id),
        course_id: setting.course_id,
        exercise_id: Some(exercise.id),
    };
    let last = store
        .attempts(own, locale, Page { size: 1, offset: 0 })
        .await?
        .pop()
        .map(|attempt| attempt.submission);
    let chosen = visit.number("attempt")?;
    let attempt: Option<Submission> = match chosen {
        Some(id) => Some(
            store
                .submission(id)
                .await?
                .filter(|found| found.exercise_id == exercise.id)
                .ok_or(Failure::NotFound)?,
        ),
        None => last.clone(),
    };
    let material = visit.app.material(exercise.version_id).await?;
    let boilerplate = material.boilerplate(locale).unwrap_or_default();
    let (code, shown) = match &attempt {
        Some(attempt) => {
            let reader = visit.reader_of(attempt).await?;
            (store.code(attempt.id).await?, Shown::stored(visit, attempt, reader).await?)
        }
        None => (None, None),
    };
    let start = json!({
        "boilerplate": boilerplate,
        "code": code.as_deref().unwrap_or(boilerplate),
        "latest": last.map(|last| last.id),
        "waiting": attempt.as_ref().filter(|attempt| attempt.status.is_waiting()).map(|attempt| attempt.id),
        "chosen": chosen.is_some(),
        "annotations": shown.as_ref().map_or(&[][..], |shown| &shown.annotations),
    });
    let language = attempt.and_then(|attempt| attempt.language);
    let languages = material
        .version
        .languages
        .iter()
        .map(|name| (name.clone(), Some(name) == language.as_ref()))
        .collect();
    Ok(Bench {
        start,
        languages,
        is_done: shown.as_ref().is_some_and(|shown| shown.accepted),
        feedback: shown.map(|shown| shown.html),
    })
}

pub async fn mark_as_read(visit: Visit) -> Reply {
    let exercise = if visit.param("activity").is_empty() {
        let body: Value = if visit.header("content-type").contains("json") && !visit.body.is_empty() {
            api::body(&visit)?
        } else {
            Value::Null
        };
        let named = body.get("activity_read_state").unwrap_or(&body)["activity_id"].clone();
        let id =
            serde_json::from_value::<api::Id>(named).unwrap_or_default().0.or(visit.number("activity_id")?);
        let exercise = visit.store().exercise(id.unwrap_or(0)).await?.ok_or(Failure::NotFound)?;
        visit.setting(&exercise, None, None).await.map(|_| exercise)?
    } else {
        visit.activity().await?.0
    };
    allow(exercise.reading)?;
    visit.store().mark_as_read(visit.user()?.id, exercise.id).await?;
    if visit.wants_page() { go_to(visit.next()) } else { Ok(Json(json!({ "status": "ok" })).into_response()) }
}
