//! The code of a series as a zip, written while it is downloaded.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use axum::body::Body;
use axum::response::IntoResponse;
use selloi_store::{Listed, Page, Role, Selection, Series, Submission};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{attachment, file_name};
use crate::api::extension;
use crate::failure::Reply;
use crate::visit::Visit;

type Fault = Box<dyn std::error::Error + Send + Sync>;

/// Waits while the download lags, so memory stays bounded; fails once the visitor has gone.
struct Download(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .blocking_send(Ok(bytes.into()))
            .map(|()| bytes.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Each student's first accepted attempt, else their last; with `?all=true`, every attempt.
pub async fn code(visit: Visit) -> Reply {
    let (_, series) = visit.taught_series().await?;
    let exercises = visit.store().listed_in_series(visit.user()?.id, series.id).await?;
    let headers = attachment("application/zip", &series.name, "zip");
    let (sender, mut receiver) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        if let Err(fault) = write(&visit, &series, &exercises, Download(sender.clone())) {
            tracing::warn!(series = series.id, %fault, "an export broke off");
            // Breaks the download off, so that half an archive cannot pass for a whole one.
            let _ = sender.blocking_send(Err(io::Error::other(fault)));
        }
    });
    Ok((headers, Body::from_stream(futures_util::stream::poll_fn(move |task| receiver.poll_recv(task))))
        .into_response())
}

fn write(visit: &Visit, series: &Series, exercises: &[Listed], download: Download) -> Result<(), Fault> {
    let (store, runtime, locale) = (visit.store(), Handle::current(), visit.t.0);
    let standings = runtime.block_on(store.standings(series.id, Page::ALL, None))?;
    let best: HashMap<_, _> =
        standings.iter().map(|one| ((one.user_id, one.exercise_id), one.best_id)).collect();
    let mut zip = ZipWriter::new_stream(BufWriter::with_capacity(64 * 1024, download));
    for student in runtime.block_on(store.members(series.course_id, Role::Student, Page::ALL))? {
        for (number, Listed { exercise, language, .. }) in (1..).zip(exercises) {
            let Some(&Some(best_id)) = best.get(&(student.id, exercise.id)) else { continue };
            let submissions: Vec<Submission> = if visit.field("all") == "true" {
                let own = Selection {
                    user_id: Some(student.id),
                    course_id: Some(series.course_id),
                    exercise_id: Some(exercise.id),
                };
                runtime
                    .block_on(store.attempts(own, locale, Page::ALL))?
                    .into_iter()
                    .map(|attempt| attempt.submission)
                    .collect()
            } else {
                runtime.block_on(store.submission(best_id))?.into_iter().collect()
            };
            for submission in submissions {
                let is_late = series.deadline.is_some_and(|deadline| submission.created_at > deadline);
                let path = format!(
                    "{}/{number:02} {} #{} {}{}.{}",
                    file_name(&student.username),
                    file_name(exercise.name(locale)),
                    submission.id,
                    submission.status.as_str(),
                    if is_late { " late" } else { "" },
                    extension(submission.language.as_ref().unwrap_or(language)),
                );
                let at = jiff::tz::TimeZone::UTC.to_datetime(submission.created_at.0);
                let [month, day, hour, minute, second] =
                    [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i8::cast_unsigned);
                let at = zip::DateTime::from_date_and_time(
                    at.year().cast_unsigned(),
                    month,
                    day,
                    hour,
                    minute,
                    second,
                );
                zip.start_file(
                    path,
                    SimpleFileOptions::default().last_modified_time(at.unwrap_or_default()),
                )?;
                zip.write_all(runtime.block_on(store.code(submission.id))?.unwrap_or_default().as_bytes())?;
            }
        }
    }
    Ok(zip.finish()?.flush()?)
}
