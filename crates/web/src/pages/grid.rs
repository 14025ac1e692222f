//! The live grid of students by exercises.

use std::collections::HashMap;
use std::time::Duration;

use askama::Template;
use axum::Json;
use axum::response::IntoResponse;
use selloi_store::{Course, Listed, Page, Role, Series, Standing, Time, User};
use serde_json::{Value, json};

use crate::failure::{Outcome, Reply};
use crate::layout::deadline;
use crate::progress::Progress;
use crate::text::Text;
use crate::visit::Visit;

/// Students are shown a page at a time, so that a grid has about this many cells at most.
const CELLS: usize = 3000;
/// A verdict is stamped a little before it commits, and perhaps by another machine's clock.
const OVERLAP: Duration = Duration::from_secs(5);

#[derive(Template)]
#[template(path = "grid.html")]
struct Grid<'a> {
    t: Text,
    course: &'a Course,
    series: &'a Series,
    /// Each with how many of the students shown have solved it.
    columns: Vec<(&'a Listed, usize)>,
    rows: Vec<(User, String)>,
    page: &'a str,
    since: i64,
    pager: String,
}

struct Cells<'a> {
    series: &'a Series,
    words: [String; 4],
}

impl<'a> Cells<'a> {
    fn new(series: &'a Series, t: Text) -> Self {
        Self { series, words: [t.say("read"), t.status("wrong"), t.status("late"), t.status("correct")] }
    }

    /// The sign of the status and the number of attempts, as a link to the attempt that counts.
    fn render(&self, &Standing { user_id, attempts, best_id, solved_at, .. }: &Standing) -> String {
        let progress = Progress::new(true, solved_at, self.series.deadline);
        let (status, class) = (progress.as_str(), if progress.is_done() { " class=solved" } else { "" });
        match best_id {
            Some(id) => format!(
                r#"<a href=/submissions/{id} data-status={status}{class} title="{}">{attempts}</a>"#,
                self.words[progress as usize]
            ),
            None => format!(
                r#"<a href=/users/{user_id} data-status={status}{class} title="{}"></a>"#,
                self.words[0]
            ),
        }
    }
}

async fn frame(visit: &Visit, series: &Series) -> Outcome<(Vec<Listed>, Page, i64)> {
    let activities = visit.store().listed_in_series(visit.user()?.id, series.id).await?;
    let students = visit.stretch((CELLS / activities.len().max(1)).clamp(20, 500) as i64)?;
    Ok((activities, students, Time::now().minus(OVERLAP).0.as_millisecond()))
}

pub async fn show(visit: Visit) -> Reply {
    let (t, (course, series)) = (visit.t, visit.taught_series().await?);
    let (activities, stretch, since) = frame(&visit, &series).await?;
    let standings = visit.store().standings(series.id, stretch, None).await?;
    let standings: HashMap<_, _> =
        standings.iter().map(|one| ((one.user_id, one.exercise_id), one)).collect();
    let cells = Cells::new(&series, t);
    let mut columns: Vec<_> = activities.iter().map(|listed| (listed, 0)).collect();
    let mut rows = Vec::new();
    for student in visit.store().members(course.id, Role::Student, stretch).await? {
        let mut html = String::new();
        for (listed, solved) in &mut columns {
            html += "<td>";
            if let Some(standing) = standings.get(&(student.id, listed.exercise.id)) {
                html += &cells.render(standing);
                *solved += usize::from(standing.solved_at.is_some());
            }
        }
        rows.push((student, html));
    }
    let pager = visit.pager(stretch, rows.len());
    let grid =
        Grid { t, course: &course, series: &series, columns, rows, page: visit.field("page"), since, pager };
    Ok(visit
        .layout(&series.name)
        .wide()
        .in_course(Some(&course))
        .style("css/grid.css")
        .script("js/grid.js")
        .show(&grid))
}

pub async fn changes(visit: Visit) -> Reply {
    let (_, series) = visit.taught_series().await?;
    let (activities, stretch, now) = frame(&visit, &series).await?;
    let since = visit.number("since")?.and_then(|at| jiff::Timestamp::from_millisecond(at).ok()).map(Time);
    let columns: HashMap<_, _> =
        activities.iter().enumerate().map(|(at, listed)| (listed.exercise.id, at)).collect();
    let cells = Cells::new(&series, visit.t);
    let standings = visit.store().standings(series.id, stretch, since).await?;
    let cell = |one: &Standing| {
        Some(
            json!({ "user": one.user_id, "column": columns.get(&one.exercise_id)?, "html": cells.render(one) }),
        )
    };
    Ok(Json(json!({ "since": now, "cells": standings.iter().filter_map(cell).collect::<Value>() }))
        .into_response())
}
