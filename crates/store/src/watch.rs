//! A submission's feedback as it grows, from whichever process judges it.

use std::collections::VecDeque;
use std::time::Duration;

use selloi_feedback::{Annotation, Command};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::group_commit::{Change, Group};
use crate::hub::{Channel, Live, Notice, Reporter};
use crate::{Judgement, Result, Store, Time};

/// How long a lost notice can delay a stream.
const SAFETY_NET: Duration = Duration::from_secs(2);
/// Feedback goes to other processes at most this often. The verdict never waits for it.
const SHARING_INTERVAL: Duration = Duration::from_millis(30);
/// After this many commands, a stream takes the rest of its run in batches, at that same interval.
const UNBATCHED: usize = 500;

#[derive(Clone, Debug)]
pub enum Event {
    /// A run begins. After a crash another follows, and earlier commands no longer count.
    Started {
        run: i64,
    },
    /// The run's next commands, unfiltered. The verdict may come before all of them have.
    Commands(Vec<Command>),
    /// The stored verdict, with all of the feedback. Its late notes follow as `Annotations`.
    Verdict(Box<Judgement>),
    Annotations(Vec<Annotation>),
}

enum Stage {
    Judging,
    AwaitingNotes { judgement_id: i64 },
    Ended,
}

pub struct Watch {
    store: Store,
    channel: Channel,
    live: watch::Receiver<Live>,
    /// The count of notices when the database was last read.
    notices_read: Option<u64>,
    run: Option<i64>,
    position: usize,
    next_batch: Instant,
    stage: Stage,
    ready: VecDeque<Event>,
}

impl Store {
    /// Always starts from the beginning, so a client that reconnects misses nothing.
    pub fn watch(&self, submission_id: i64) -> Watch {
        let channel = self.hub.join(submission_id);
        Watch {
            store: self.clone(),
            live: channel.live().subscribe(),
            channel,
            notices_read: None,
            run: None,
            position: 0,
            next_batch: Instant::now(),
            stage: Stage::Judging,
            ready: VecDeque::new(),
        }
    }

    /// Returns true once the submission has a verdict (or does not exist), or false after `patience`.
    pub async fn await_verdict(&self, submission_id: i64, patience: Duration) -> Result<bool> {
        let channel = self.hub.join(submission_id);
        let mut notices = channel.live().borrow().notices.subscribe();
        let wait = async {
            loop {
                notices.mark_unchanged();
                let waiting =
                    sqlx::query("SELECT id FROM submissions WHERE id = $1 AND judgement_id IS NULL");
                if waiting.bind(submission_id).fetch_optional(&self.readers).await?.is_none() {
                    return Ok(true);
                }
                let _ = timeout(SAFETY_NET, notices.changed()).await;
            }
        };
        timeout(patience, wait).await.unwrap_or(Ok(false))
    }

    /// Copies a run's feedback to the database for other processes. Drop it when the run ends.
    pub async fn share_progress(&self, reporter: &Reporter) -> std::convert::Infallible {
        if !self.is_shared() {
            return std::future::pending().await;
        }
        let (submission_id, run) = (reporter.channel.submission_id, reporter.run);
        let mut live = reporter.channel.live().subscribe();
        let mut shared = None;
        loop {
            sleep(SHARING_INTERVAL).await;
            let position = shared.unwrap_or(0);
            let news =
                |live: &Live| live.run == Some(run) && (shared.is_none() || live.commands.len() > position);
            let Ok(commands) = live.wait_for(news).await.map(|live| live.commands[position..].to_vec())
            else {
                continue;
            };
            let end = position + commands.len();
            let progress = Progress { submission_id, run, position: position as i64, commands };
            if self.lanes.commit(submission_id, progress).await.is_ok() {
                shared = Some(end);
            }
        }
    }
}

impl Watch {
    /// `None` after the last event, or for an unknown submission. Safe to cancel, and to call
    /// again after an error.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(Some(event));
            }
            self.await_batch().await;
            let notices = *self.live.borrow_and_update().notices.borrow();
            match self.stage {
                Stage::Ended => return Ok(None),
                _ if self.notices_read != Some(notices) => {
                    self.read_database().await?;
                    self.notices_read = Some(notices);
                    continue;
                }
                Stage::Judging => self.read_local_run(),
                Stage::AwaitingNotes { .. } => {}
            }
            if self.ready.is_empty() && timeout(SAFETY_NET, self.live.changed()).await.is_err() {
                self.notices_read = None;
            }
        }
    }

    /// An event for each of thousands of quick tests would take the processor from the run itself.
    /// A notice, such as that of the verdict, ends the wait.
    async fn await_batch(&self) {
        if matches!(self.stage, Stage::Judging) && self.position > UNBATCHED {
            let mut notices = self.live.borrow().notices.subscribe();
            let unread = notices.wait_for(|count| Some(*count) != self.notices_read);
            let _ = timeout_at(self.next_batch, unread).await;
        }
    }

    fn read_local_run(&mut self) {
        let live = self.live.clone();
        let live = live.borrow();
        if let Some(run) = live.run {
            self.advance(run, 0, &live.commands);
        }
    }

    async fn read_database(&mut self) -> Result<()> {
        if let Stage::AwaitingNotes { judgement_id } = self.stage {
            let (notes, due) = self.store.late_notes(judgement_id).await?;
            self.follow_notes(judgement_id, notes, due);
            return Ok(());
        }
        let submission_id = self.channel.submission_id;
        let current =
            sqlx::query_scalar::<_, Option<i64>>("SELECT judgement_id FROM submissions WHERE id = $1");
        match current.bind(submission_id).fetch_optional(&self.store.readers).await? {
            None => self.stage = Stage::Ended,
            Some(None) if self.store.is_shared() && self.live.borrow().run.is_none() => {
                self.read_remote_run().await?
            }
            Some(None) => {}
            Some(Some(judgement_id)) => {
                let (judgement, notes, due) = self.store.judgement_and_notes(judgement_id).await?;
                self.ready.push_back(Event::Verdict(Box::new(judgement)));
                self.follow_notes(judgement_id, notes, due);
            }
        }
        Ok(())
    }

    fn follow_notes(&mut self, judgement_id: i64, notes: Option<Vec<Annotation>>, due: Option<Time>) {
        // If the worker died, the notes never come, and their due time ends the stream.
        let coming = notes.is_none() && due.is_some_and(|due| due > Time::now());
        self.stage = if coming { Stage::AwaitingNotes { judgement_id } } else { Stage::Ended };
        self.ready.extend(notes.map(Event::Annotations));
    }

    async fn read_remote_run(&mut self) -> Result<()> {
        let parts: Vec<(i64, i64, String)> = sqlx::query_as(
            "SELECT run, position, commands FROM progress JOIN queue USING (submission_id, run)
             WHERE submission_id = $1 AND (run <> $2 OR position >= $3) ORDER BY position",
        )
        .bind(self.channel.submission_id)
        .bind(self.run.unwrap_or(-1))
        .bind(self.position as i64)
        .fetch_all(&self.store.readers)
        .await?;
        for (run, position, commands) in parts {
            self.advance(run, position as usize, &serde_json::from_str::<Vec<Command>>(&commands)?);
        }
        Ok(())
    }

    /// Passes on what is new in `commands`, which begin at `position` in their run.
    fn advance(&mut self, run: i64, position: usize, commands: &[Command]) {
        if self.run != Some(run) {
            (self.run, self.position) = (Some(run), 0);
            self.ready.push_back(Event::Started { run });
        }
        let new =
            self.position.checked_sub(position).and_then(|seen| commands.get(seen..)).unwrap_or_default();
        if !new.is_empty() {
            (self.position, self.next_batch) = (self.position + new.len(), Instant::now() + SHARING_INTERVAL);
            self.ready.push_back(Event::Commands(new.to_vec()));
        }
    }
}

struct Progress {
    submission_id: i64,
    run: i64,
    position: i64,
    commands: Vec<Command>,
}

impl Change for Progress {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        sqlx::query(
            "INSERT INTO progress SELECT submission_id, run, $3, $4 FROM queue WHERE submission_id = $1 AND run = $2
             ON CONFLICT (submission_id, run, position) DO UPDATE SET commands = excluded.commands",
        )
        .bind(self.submission_id)
        .bind(self.run)
        .bind(self.position)
        .bind(serde_json::to_string(&self.commands)?)
        .execute(&mut *group.tx)
        .await?;
        group.notices.push(Notice::Feedback(self.submission_id));
        Ok(())
    }
}
