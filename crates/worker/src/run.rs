//! One job, from its claim to its stored verdict.

use std::sync::Arc;
use std::time::{Duration, Instant};

use selloi_feedback::{Feedback, Status};
use selloi_store::{Job, MAX_TRIES, Recorded, Reporter, Verdict};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::sleep;

use crate::admission::Ticket;
use crate::dispatch::Phase;
use crate::{Outcome, Unavailable, Worker};

const LATE_NOTES_WITHIN: Duration = Duration::from_secs(20);
/// How long a job outwaits a database or a bundle store that is away.
const PATIENCE: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// While it lives, the worker renews the job's lease.
struct Lease<'a>(&'a Worker, i64);

impl<'a> Lease<'a> {
    fn keep(worker: &'a Worker, job: &Job) -> Self {
        worker.leases().insert(job.run);
        Self(worker, job.run)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.0.leases().remove(&self.1);
        self.0.ended.send_replace(());
    }
}

pub(crate) async fn to_the_end(worker: Arc<Worker>, job: Job, ticket: Ticket) {
    let (lease, job) = (Lease::keep(&worker, &job), Arc::new(job));
    let reporter = Arc::new(worker.store.reporter(&job));
    let mut phase = worker.phase.subscribe();
    let give_back_at = if job.background { Phase::Finishing } else { Phase::Stopped };
    let mut outcome = tokio::select! {
        outcome = ticket.during(judge(&worker, &job, &reporter)) => outcome,
        never = worker.store.share_progress(&reporter), if !job.background => match never {},
        () = async { drop(phase.wait_for(|phase| *phase >= give_back_at).await) } => {
            match worker.store.release(&job).await {
                Ok(()) => tracing::info!("gave the submission back"),
                Err(error) => tracing::warn!(%error, "cannot give the submission back"),
            }
            return;
        }
    };

    let cleaning = outcome.cleaning.take().map(spawn_blocking);
    let started = Instant::now();
    let Some(judgement_id) = record(&worker, &job, &outcome).await else { return };
    let recording = started.elapsed();
    drop((lease, reporter));
    log(&job, &outcome, recording);
    if let Err(error) = follow_up(&worker, &job, judgement_id, outcome, recording, cleaning).await {
        tracing::warn!(%error, "cannot store what followed the verdict");
    }
}

async fn judge(worker: &Worker, job: &Arc<Job>, reporter: &Arc<Reporter>) -> Outcome {
    let failed = |cause: String| Outcome::from(Feedback::internal_error(&cause, job.locale));
    if job.tries > MAX_TRIES {
        return failed(format!(
            "Judging began {MAX_TRIES} times, and each time the worker died or fell silent."
        ));
    }
    let started = Instant::now();
    loop {
        let (judges, job, reporter) = (worker.judges.clone(), job.clone(), reporter.clone());
        let span = tracing::Span::current();
        let attempt = move || span.in_scope(|| judges.judge(&job, &mut |command| reporter.report(command)));
        match spawn_blocking(attempt).await {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(Unavailable(cause))) if started.elapsed() < PATIENCE => {
                tracing::warn!(cause, "cannot get the exercise's files yet");
                sleep(RETRY_PAUSE * 5).await;
            }
            Ok(Err(Unavailable(cause))) => {
                return failed(format!("The exercise's files cannot be had: {cause}"));
            }
            Err(panic) => return failed(format!("The judge failed: {panic}")),
        }
    }
}

async fn record(worker: &Worker, job: &Job, outcome: &Outcome) -> Option<i64> {
    let verdict = Verdict {
        feedback: &outcome.feedback,
        judge_version: outcome.judge_version.as_deref(),
        preparing: outcome.preparing,
        running: outcome.running,
        notes_within: outcome.late_notes.as_ref().map(|_| LATE_NOTES_WITHIN),
    };
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        match worker.store.record(job, &verdict).await {
            Ok(Recorded::As { judgement_id }) => return Some(judgement_id),
            Ok(Recorded::LeaseLost) => break,
            Err(error) => tracing::warn!(%error, "cannot record the verdict yet"),
        }
        sleep(RETRY_PAUSE).await;
    }
    tracing::warn!("dropped a verdict: the lease is lost, and another run decides");
    None
}

async fn follow_up(
    worker: &Worker,
    job: &Job,
    judgement_id: i64,
    outcome: Outcome,
    recording: Duration,
    cleaning: Option<JoinHandle<Duration>>,
) -> selloi_store::Result<()> {
    if let Some(notes) = outcome.late_notes {
        let notes = spawn_blocking(notes).await.unwrap_or_default();
        worker.store.record_late_notes(job, judgement_id, &notes).await?;
    }
    if job.background {
        return Ok(());
    }
    let cleaning = match cleaning {
        Some(cleaning) => cleaning.await.ok(),
        None => None,
    };
    worker.store.note_aftermath(job.submission_id, recording, cleaning).await
}

fn log(job: &Job, outcome: &Outcome, recording: Duration) {
    let status = outcome.feedback.status;
    let milliseconds = |duration: Duration| duration.as_micros() as f64 / 1000.0;
    tracing::info!(
        exercise = job.version.exercise_id,
        status = <&str>::from(status),
        rejudge = job.background,
        queued_ms = milliseconds(job.queued),
        preparing_ms = milliseconds(outcome.preparing),
        running_ms = milliseconds(outcome.running),
        recording_ms = milliseconds(recording),
        "judged"
    );
    if status == Status::InternalError {
        tracing::error!(messages = ?outcome.feedback.messages, "internal error");
    }
}
