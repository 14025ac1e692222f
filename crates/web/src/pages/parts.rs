//! The parts of a submission's feedback that are fetched later.

use std::ops::Range;

use axum::response::{Html, IntoResponse};
use selloi_feedback::Context;

use super::submissions::PLAIN;
use crate::app::blocking;
use crate::exports::attachment;
use crate::failure::{Failure, Outcome, Reply};
use crate::feedback::{Diff, Renderer};
use crate::visit::Visit;

/// The contexts of the tab in the path, with its place. Tabs are counted as the visitor sees them.
async fn find_tab(visit: &Visit) -> Outcome<(Renderer, usize, Vec<Context>)> {
    let (submission, reader) = visit.submission().await?;
    let feedback = visit.store().judgement(submission.judgement_id.ok_or(Failure::NotFound)?).await?.feedback;
    let number = visit.id("tab")? as usize;
    let tab = feedback.visible_to(reader).tabs.into_iter().nth(number).ok_or(Failure::NotFound)?;
    Ok((Renderer::new(submission.id, visit.t), number, tab.contexts))
}

async fn find_context(visit: &Visit) -> Outcome<(Renderer, usize, usize, Context)> {
    let ((renderer, tab, contexts), number) = (find_tab(visit).await?, visit.id("context")? as usize);
    Ok((renderer, tab, number, contexts.into_iter().nth(number).ok_or(Failure::NotFound)?))
}

fn wanted(visit: &Visit) -> Outcome<Range<usize>> {
    Ok(visit.number("from")?.unwrap_or(0) as usize..visit.number("to")?.unwrap_or(i64::MAX) as usize)
}

/// More contexts of a long tab.
pub async fn tab(visit: Visit) -> Reply {
    let ((renderer, tab, contexts), wanted) = (find_tab(&visit).await?, wanted(&visit)?);
    Ok(Html(blocking(move || renderer.more(tab, &contexts, wanted)).await?).into_response())
}

pub async fn context(visit: Visit) -> Reply {
    let (renderer, tab, number, context) = find_context(&visit).await?;
    Ok(Html(blocking(move || renderer.inside(tab, number, &context)).await?).into_response())
}

/// More rows of a test's diff, or one of its sides as a file.
pub async fn output(visit: Visit) -> Reply {
    let (t, (renderer, tab, number, context), position) =
        (visit.t, find_context(&visit).await?, visit.id("test")?);
    let test = context
        .testcases
        .into_iter()
        .flat_map(|testcase| testcase.tests)
        .nth(position as usize)
        .ok_or(Failure::NotFound)?;
    match visit.field("side") {
        "generated" => {
            return Ok((attachment(PLAIN, &t.say("your-output"), "txt"), test.generated).into_response());
        }
        "expected" => {
            return Ok((attachment(PLAIN, &t.say("expected-output"), "txt"), test.expected).into_response());
        }
        _ => {}
    }
    let rows = wanted(&visit)?;
    let (fold, url) = (visit.field("fold") == "true", format!("{}/{position}", renderer.url(tab, number)));
    Ok(Html(blocking(move || Diff::new(&test.generated, &test.expected).rows(rows, fold, &url, t)).await?)
        .into_response())
}
